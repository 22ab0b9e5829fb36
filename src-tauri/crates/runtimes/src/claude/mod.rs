//! Claude Code, over its stream-json protocol.

mod hello;
mod keyed;
mod stream;
mod tools;
mod wire;

use std::{path::Path, time::Duration};

use city_protocol::{Error, Result, agent::Runtime};
use serde_json::{Map, Value, json};
use tokio::process::Command;
use uuid::Uuid;

use self::wire::{Line, Reply, Wire};
use crate::{
    Launch, Started, ToolServer,
    driver::{Driver, Hangup},
    equipment::{Server, skill_names},
    failure,
    inquiry::{self, Inquiry},
    process::{Patient, Process},
    renewal,
    running::Running,
};

const RUNTIME: &Runtime = &Runtime::Claude;
const LEAVING_LIMIT: Duration = Duration::from_secs(3);

pub async fn inquire(mut command: Command, launch: &Launch) -> Result<Inquiry> {
    command.args(["--no-session-persistence", "--settings", r#"{"disableAllHooks":true}"#]);
    let (mut process, mut wire) = spawn(command, launch)?;
    let found = match request(&mut wire, json!({ "subtype": "initialize" })).await {
        Ok(hello) => describe(launch, &hello, None),
        Err(setback) => Err(setback.explain(process.process()).await),
    };
    if !launch.caged {
        process.process().end(LEAVING_LIMIT, || drop(wire)).await;
    }
    found
}

pub async fn start(
    command: impl Fn() -> Result<Command>,
    launch: &Launch,
    servers: &[Server],
    mut resume: Option<&str>,
) -> Result<Started> {
    let role = launch.write_role().await?;
    loop {
        let id = resume.map_or_else(|| Uuid::new_v4().to_string(), str::to_owned);
        let mut command = command()?;
        configure(&mut command, launch, servers, &role);
        command.arg(format!("--{}={id}", if resume.is_some() { "resume" } else { "session-id" }));
        let (mut process, mut wire) = spawn(command, launch)?;
        match introduce(&mut wire, launch, servers).await {
            Ok(()) => {
                let driver = Driver::spawn(|link| stream::drive(wire, link));
                let session = Box::new(Running::new(launch, id, process.started(), driver));
                return Ok(Started { session, resumed: resume.is_some(), terminal: None });
            }
            Err(Setback::GaveUp(_)) if resume.is_some() => resume = None,
            Err(setback) => return Err(setback.explain(process.process()).await),
        }
    }
}

fn spawn(mut command: Command, launch: &Launch) -> Result<(Patient, Wire)> {
    let lock = (!launch.caged).then(|| renewal::claudes_lock(&command));
    command.args(["--print", "--verbose", "--strict-mcp-config"]).args([
        "--input-format",
        "stream-json",
        "--output-format",
        "stream-json",
    ]);
    let (process, pipes) =
        Process::spawn(command).map_err(|cause| failure::could_not(RUNTIME, "start", cause))?;
    Ok((Patient::new(process, lock), Wire(pipes)))
}

fn describe(launch: &Launch, hello: &Value, chosen: Option<&str>) -> Result<Inquiry> {
    let account = inquiry::given_key(launch).or_else(|| hello::payer(hello));
    let account = account.ok_or_else(|| failure::signed_out(RUNTIME))?;
    Ok(Inquiry { account, models: hello::models(hello, chosen) })
}

fn configure(command: &mut Command, launch: &Launch, servers: &[Server], role: &Path) {
    // An `ask` rule outranks any `allow` in the user's settings, and the read-only commands that
    // Claude Code would run unasked. A hook could answer in the owner's place, and memory would
    // carry one conversation into another.
    let theirs = servers.iter().filter(|server| !server.is_city());
    let built_in = tools::BUILT_IN.iter().filter(|&&it| it != "Skill" || !launch.skills.is_empty());
    let built_in: Vec<_> = built_in.map(|&tool| tool.to_owned()).collect();
    let ask = built_in.iter().cloned().chain(theirs.map(|it| format!("mcp__{}", it.name)));
    let mut settings = json!({
        "permissions": { "ask": ask.collect::<Vec<_>>() },
        // A command in its own sandbox is never asked about, and that cannot start in the cage.
        "sandbox": { "enabled": false, "autoAllowBashIfSandboxed": false },
        "disableAllHooks": true,
        "autoMemoryEnabled": false,
        // A proxy in the user's settings is behind the gate, and must not take its place.
        "env": launch.inside.variables(),
    });
    if launch.inside.key_address().is_some() {
        // That check goes to Anthropic's own host, to which a runtime with a given key has no way.
        settings["skipWebFetchPreflight"] = true.into();
    }
    command
        .arg("--include-partial-messages")
        .args(["--permission-prompt-tool", "stdio", "--permission-mode", "manual"])
        .args(["--tools", &built_in.join(",")])
        .args(["--allowedTools", &format!("mcp__{}", ToolServer::NAME)])
        .args(["--settings", &settings.to_string()])
        // With a snapshot, a resumed conversation keeps the role that it began with.
        .args(["--system-prompt-snapshot", "off", "--append-system-prompt-file"])
        .arg(role)
        .args(launch.effort.iter().map(|effort| format!("--effort={effort}")))
        .args(keyed::own_model(launch).map(|model| format!("--model={model}")))
        .env("ENABLE_TOOL_SEARCH", "false")
        // A background command starts a turn of its own when it ends.
        .env("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
}

enum Setback {
    /// It ended before it began, as it does when the conversation to resume is not there.
    GaveUp(String),
    Refused(String),
    Unfit(Error),
    Gone(Hangup),
}

impl Setback {
    async fn explain(self, process: &mut Process) -> Error {
        match self {
            Self::GaveUp(cause) | Self::Refused(cause) => {
                failure::could_not(RUNTIME, "start", cause)
            }
            Self::Unfit(error) => error,
            Self::Gone(hangup) => hangup.explain(RUNTIME, process).await,
        }
    }
}

async fn introduce(wire: &mut Wire, launch: &Launch, servers: &[Server]) -> Result<(), Setback> {
    let hello = json!({ "subtype": "initialize", "skills": skill_names(launch) });
    let hello = request(wire, hello).await?;
    describe(launch, &hello, launch.model.as_deref())
        .and_then(|it| inquiry::check_choice(launch, &it.models))
        .map_err(Setback::Unfit)?;
    if let Some(key) = &launch.key {
        // In the environment, a key in the user's settings would outrank it.
        let mut env = launch.inside.variables();
        env.extend(keyed::variables(launch, key));
        let settings = json!({ "env": env });
        request(wire, json!({ "subtype": "apply_flag_settings", "settings": settings })).await?;
    }
    // Not on the command line, where any model would join the list that it is checked against.
    if let Some(model) = launch.model.as_ref().filter(|_| launch.provider.is_none()) {
        request(wire, json!({ "subtype": "set_model", "model": model })).await?;
    }

    let entry = |server: &Server| {
        let entry = json!({
            "type": "stdio",
            "command": server.command.to_string_lossy(),
            "args": server.args,
            "env": server.env,
            "alwaysLoad": true,
        });
        (server.name.clone(), entry)
    };
    let servers: Map<_, _> = servers.iter().map(entry).collect();
    let loaded = request(wire, json!({ "subtype": "mcp_set_servers", "servers": servers })).await?;
    match loaded["errors"].as_object().and_then(|errors| errors.iter().next()) {
        Some((name, cause)) => {
            Err(Setback::Refused(format!("the MCP server `{name}` did not load ({cause})")))
        }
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
