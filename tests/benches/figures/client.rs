//! What `agents-city` costs to start, and to keep for each awake agent.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
};

use city_protocol::frame::variable;
use city_tests::sandbox::{Sandbox, program};
use serde_json::{Value, json};

use crate::{
    idle::Process,
    timing::{self, compare, report},
};

const LIMIT: (&str, f64) = ("the limit", 5e6 / 1024.0 / 1024.0);

pub fn run() {
    let sandbox = Sandbox::with_city();
    let [mut ours, mut nothing] =
        [program("agents-city"), "/bin/true".into()].map(|it| sandbox.command(it));
    ours.arg("--version");
    compare(
        "agents-city --version",
        || timing::program(&mut ours),
        ("/bin/true", || timing::program(&mut nothing)),
        2.0,
    );

    let start = |number| tools(&sandbox, &sandbox.add_external(&format!("agent-{number}")));
    let mut servers = vec![start(0)];
    report("agents-city mcp, alone", "MiB", memory(&servers[0]), LIMIT, 1.0);
    servers.extend((1..8).map(start));
    let each = servers.iter().map(memory).sum::<f64>() / servers.len() as f64;
    report("agents-city mcp, each of eight", "MiB", each, LIMIT, 1.0);
    for mut server in servers {
        // This closes its input first, at which it exits.
        server.wait().unwrap();
    }
}

fn memory(server: &Child) -> f64 {
    Process::read(server.id()).unwrap().mebibytes
}

/// An agent's MCP server, once it has listed its tools and carried a call.
fn tools(sandbox: &Sandbox, token: &str) -> Child {
    let mut command = sandbox.command(program("agents-city"));
    command.arg("mcp").env(variable::TOKEN, token).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let (input, output) = (server.stdin.as_mut().unwrap(), server.stdout.as_mut().unwrap());
    let mut lines = BufReader::new(output).lines();
    let client = json!({ "name": "bench", "version": "1" });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    for message in [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }),
        json!({ "jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": { "name": "task_list" } }),
    ] {
        writeln!(input, "{message}").unwrap();
        if message.get("id").is_some() {
            let reply: Value = lines.next().unwrap().unwrap().parse().unwrap();
            assert!(reply["result"].is_object() && reply["result"]["isError"] != true, "{reply}");
        }
    }
    server
}
