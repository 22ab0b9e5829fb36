//! Claude Code, over its stream-json protocol.

mod stream;
mod tools;
mod wire;

use std::{collections::BTreeMap, path::Path};

use city_protocol::{Result, agent::Runtime};
use serde_json::{Value, json};
use tokio::process::Command;
use uuid::Uuid;

use self::wire::{Line, Reply, Wire};
use crate::{
    Launch, Started, ToolServer,
    driver::{Driver, Hangup},
    failure,
    process::Process,
    running::Running,
};

const RUNTIME: &Runtime = &Runtime::Claude;

pub async fn start(
    command: impl Fn() -> Result<Command>,
    launch: &Launch,
    tools: &ToolServer,
    mut resume: Option<&str>,
) -> Result<Started> {
    let role = launch.write_role().await?;
    loop {
        let id = resume.map_or_else(|| Uuid::new_v4().to_string(), str::to_owned);
        let mut command = command()?;
        configure(&mut command, launch, &role);
        command.arg(format!("--{}={id}", if resume.is_some() { "resume" } else { "session-id" }));
        let (mut process, pipes) =
            Process::spawn(command).map_err(|cause| failure::could_not(RUNTIME, "start", cause))?;

        let mut wire = Wire(pipes);
        match introduce(&mut wire, tools).await {
            Ok(()) => {
                let driver = Driver::spawn(|link| stream::drive(wire, link));
                let session = Box::new(Running::new(launch, id, process, driver));
                return Ok(Started { session, resumed: resume.is_some() });
            }
            Err(Setback::GaveUp(_)) if resume.is_some() => resume = None,
            Err(Setback::GaveUp(cause) | Setback::Refused(cause)) => {
                return Err(failure::could_not(RUNTIME, "start", cause));
            }
            Err(Setback::Gone(hangup)) => return Err(hangup.explain(RUNTIME, &mut process).await),
        }
    }
}

fn configure(command: &mut Command, launch: &Launch, role: &Path) {
    // An `ask` rule outranks any `allow` in the user's settings, and the read-only commands that
    // Claude Code would run unasked. A hook could answer in the owner's place, and memory would
    // carry one conversation into another.
    let settings = json!({
        "permissions": { "ask": tools::BUILT_IN },
        "disableAllHooks": true,
        "autoMemoryEnabled": false,
    });
    command
        .args(["--print", "--verbose", "--include-partial-messages", "--strict-mcp-config"])
        .args(["--input-format", "stream-json", "--output-format", "stream-json"])
        .args(["--permission-prompt-tool", "stdio", "--permission-mode", "manual"])
        .args(["--tools", &tools::BUILT_IN.join(",")])
        .args(["--allowedTools", &format!("mcp__{}", ToolServer::NAME)])
        .args(["--settings", &settings.to_string()])
        // With a snapshot, a resumed conversation keeps the role that it began with.
        .args(["--system-prompt-snapshot", "off", "--append-system-prompt-file"])
        .arg(role)
        .args(launch.model.iter().map(|model| format!("--model={model}")))
        .env("ENABLE_TOOL_SEARCH", "false")
        // A background command starts a turn of its own when it ends.
        .env("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
}

enum Setback {
    /// It ended before it began, as it does when the conversation to resume is not there.
    GaveUp(String),
    Refused(String),
    Gone(Hangup),
}

async fn introduce(wire: &mut Wire, tools: &ToolServer) -> Result<(), Setback> {
    request(wire, json!({ "subtype": "initialize" })).await?;
    let server = json!({
        "type": "stdio",
        "command": tools.command.to_string_lossy(),
        "args": tools.args,
        "env": tools.env.iter().cloned().collect::<BTreeMap<_, _>>(),
        "alwaysLoad": true,
    });
    let servers = json!({ "subtype": "mcp_set_servers", "servers": { ToolServer::NAME: server } });
    match request(wire, servers).await?["errors"][ToolServer::NAME].as_str() {
        Some(cause) => Err(Setback::Refused(format!("the city's tools did not load ({cause})"))),
        None => Ok(()),
    }
}

async fn request(wire: &mut Wire, request: Value) -> Result<Value, Setback> {
    // If it has already exited, the reason is still to be read.
    let _ = wire.control(request).await;
    loop {
        match wire.receive().await.map_err(Setback::Gone)? {
            Line::ControlResponse { response: Reply::Success { response } } => return Ok(response),
            Line::ControlResponse { response: Reply::Error { error } } => {
                return Err(Setback::Refused(error));
            }
            Line::Result(outcome) => return Err(Setback::GaveUp(outcome.cause())),
            _ => {}
        }
    }
}
