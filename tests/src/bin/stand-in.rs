//! What the drivers' tests start, so that they need no core.
//!
//! `stand-in agent FILE` is the scripted agent. `stand-in tools` is an MCP server with one tool,
//! `echo`, which answers with its `text` and the token in its environment, and refuses no text.
//! Like `agents-city-runner`, it is also each runtime's keeper, fence and seal.

use std::{env, error::Error, fs, io, process::ExitCode};

use serde_json::{Value, json};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    #[cfg(target_os = "linux")]
    {
        use city_runtimes::{fence, keeper, seal};
        let words: Vec<_> = env::args_os().collect();
        let served = keeper::serve(&words).or_else(|| fence::serve(&words));
        if let Some(code) = served.or_else(|| seal::serve(&words)) {
            return Ok(code);
        }
    }
    serve().map(|()| ExitCode::SUCCESS)
}

#[tokio::main(flavor = "current_thread")]
async fn serve() -> Result<(), Box<dyn Error>> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [mode, file] if mode == "agent" => {
            Ok(city_scripted::serve(fs::read_to_string(file)?.parse()?).await?)
        }
        [mode] if mode == "tools" => serve_tools(),
        _ => Err("usage: stand-in agent FILE | stand-in tools".into()),
    }
}

fn serve_tools() -> Result<(), Box<dyn Error>> {
    let token = env::var("TOKEN")?;
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let Some(id) = request.get("id") else { continue };
        let (key, value) = match result(&request, &token) {
            Some(result) => ("result", result),
            None => ("error", json!({ "code": -32601, "message": "no such method" })),
        };
        println!("{}", json!({ "jsonrpc": "2.0", "id": id, key: value }));
    }
    Ok(())
}

fn result(request: &Value, token: &str) -> Option<Value> {
    Some(match request["method"].as_str()? {
        "initialize" => json!({
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "city", "version": "0" },
        }),
        "tools/list" => json!({ "tools": [{
            "name": "echo",
            "description": "Says it back.",
            "inputSchema": { "type": "object", "properties": { "text": { "type": "string" } } },
        }] }),
        "tools/call" => {
            let given = request["params"]["arguments"]["text"].as_str();
            let text = given.map_or("no text".to_owned(), |text| format!("{text} from {token}"));
            json!({ "content": [{ "type": "text", "text": text }], "isError": given.is_none() })
        }
        _ => return None,
    })
}
