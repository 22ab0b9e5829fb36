//! As much of an MCP client as it takes to list and call tools.

use std::{io, process::Stdio};

use agent_client_protocol::v1::schema::McpServerStdio;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
};

pub struct Tools {
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    requests: u64,
    _server: Child,
}

impl Tools {
    pub async fn start(server: &McpServerStdio) -> io::Result<Self> {
        let mut child = Command::new(&server.command)
            .args(&server.args)
            .envs(server.env.iter().map(|variable| (&variable.name, &variable.value)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let (Some(input), Some(output)) = (child.stdin.take(), child.stdout.take()) else {
            unreachable!("both streams are piped");
        };
        let output = BufReader::new(output).lines();
        let mut tools = Self { input, output, requests: 0, _server: child };
        let hello = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": { "name": "scripted-agent", "version": env!("CARGO_PKG_VERSION") },
        });
        tools.request("initialize", hello).await?.map_err(io::Error::other)?;
        tools.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).await?;
        Ok(tools)
    }

    /// The text of the result, or of the refusal. Like a model, it can call only a tool that is
    /// listed, and as its schema allows. An `unlisted` call goes round that, as a shell could.
    pub async fn call(
        &mut self,
        tool: &str,
        input: Value,
        unlisted: bool,
    ) -> io::Result<Result<String, String>> {
        let list = self.request("tools/list", json!({})).await?.map_err(io::Error::other)?;
        match items(&list["tools"]).find(|listed| listed["name"] == tool) {
            _ if unlisted => {}
            None => return Ok(Err(format!("`{tool}` is not among the tools that were offered"))),
            Some(listed) => {
                if let Some(why) = crate::forbidden(&listed["inputSchema"], &input) {
                    return Ok(Err(format!("it was not sent, since its schema forbids it: {why}")));
                }
            }
        }
        let result =
            self.request("tools/call", json!({ "name": tool, "arguments": input })).await?;
        Ok(result.and_then(|result| {
            let text = items(&result["content"]).filter_map(|it| it["text"].as_str()).collect();
            if result["isError"] == true { Err(text) } else { Ok(text) }
        }))
    }

    async fn request(&mut self, method: &str, params: Value) -> io::Result<Result<Value, String>> {
        self.requests += 1;
        let id = self.requests;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
            .await?;
        while let Some(line) = self.output.next_line().await? {
            let mut reply: Value = serde_json::from_str(&line)?;
            if reply["id"] == id && reply["method"].is_null() {
                return Ok(match reply["error"]["message"].as_str() {
                    Some(message) => Err(message.to_owned()),
                    None => Ok(reply["result"].take()),
                });
            }
        }
        Err(io::Error::other("the MCP server exited"))
    }

    async fn send(&mut self, message: Value) -> io::Result<()> {
        self.input.write_all(format!("{message}\n").as_bytes()).await
    }
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
