//! Any agent that speaks the Agent Client Protocol, version 1.

mod calls;
mod connection;
pub mod opencode;
mod turns;

use agent_client_protocol::{
    self as acp, ErrorCode,
    schema::ProtocolVersion,
    v1::schema::{
        EnvVariable, Implementation, InitializeRequest, LoadSessionRequest, McpServer,
        McpServerStdio, NewSessionRequest, ResumeSessionRequest, SessionId,
        SetSessionConfigOptionRequest,
    },
};
use city_protocol::{Error, Result, VERSION, agent::Runtime};
use tokio::process::Command;

use self::connection::Connection;
use crate::{
    Launch, Started, ToolServer,
    driver::{Driver, Hangup},
    failure,
    process::Process,
    running::Running,
};

/// `preface` is the role, for an agent that can only be given it in its first prompt.
pub async fn start(
    command: Command,
    launch: &Launch,
    tools: &ToolServer,
    resume: Option<&str>,
    preface: Option<&str>,
) -> Result<Started> {
    let runtime = launch.runtime.clone();
    let (mut process, pipes) =
        Process::spawn(command).map_err(|cause| failure::could_not(&runtime, "start", cause))?;
    let opening = async {
        let mut connection = Connection::open(pipes).await?;
        let (id, resumed) = open(&mut connection, launch, tools, resume).await?;
        Ok((connection, id, resumed))
    };
    let (connection, id, resumed) = match opening.await {
        Ok(opened) => opened,
        Err(Setback::Refused(doing, cause)) => return Err(explain(&runtime, &doing, &cause)),
        Err(Setback::Gone(hangup)) => return Err(hangup.explain(&runtime, &mut process).await),
    };

    let conversation = id.to_string();
    let preface = preface.filter(|role| !role.is_empty()).map(str::to_owned);
    let driver = Driver::spawn(|link| turns::drive(connection, link, runtime, id, preface));
    Ok(Started { session: Box::new(Running::new(launch, conversation, process, driver)), resumed })
}

enum Setback {
    /// What it could not do, and its answer.
    Refused(String, acp::Error),
    Gone(Hangup),
}

impl From<Hangup> for Setback {
    fn from(hangup: Hangup) -> Self {
        Self::Gone(hangup)
    }
}

async fn open(
    connection: &mut Connection,
    launch: &Launch,
    tools: &ToolServer,
    resume: Option<&str>,
) -> Result<(SessionId, bool), Setback> {
    let refused = |cause| Setback::Refused("start".to_owned(), cause);
    let hello = InitializeRequest::new(ProtocolVersion::V1)
        .client_info(Implementation::new("city-hall", VERSION));
    let can = connection.request(hello).await?.map_err(refused)?.agent_capabilities;

    let env = tools.env.iter().map(|(name, value)| EnvVariable::new(name, value)).collect();
    let server = McpServerStdio::new(ToolServer::NAME, &tools.command);
    let servers = vec![McpServer::Stdio(server.args(tools.args.clone()).env(env))];
    let folders: Vec<_> = (launch.folders.iter().map(|folder| folder.path.clone()))
        .filter(|path| can.session_capabilities.additional_directories.is_some() && path.is_dir())
        .collect();

    let resumed = match resume.map(|id| SessionId::new(id.to_owned())) {
        Some(id) if can.session_capabilities.resume.is_some() => {
            let request = ResumeSessionRequest::new(id.clone(), &launch.workspace)
                .mcp_servers(servers.clone())
                .additional_directories(folders.clone());
            connection.request(request).await?.ok().map(|_| id)
        }
        Some(id) if can.load_session => {
            let request = LoadSessionRequest::new(id.clone(), &launch.workspace)
                .mcp_servers(servers.clone())
                .additional_directories(folders.clone());
            connection.request(request).await?.ok().map(|_| id)
        }
        _ => None,
    };
    let id = match resumed.clone() {
        Some(id) => id,
        None => {
            let request = NewSessionRequest::new(&launch.workspace)
                .mcp_servers(servers)
                .additional_directories(folders);
            connection.request(request).await?.map_err(refused)?.session_id
        }
    };

    if let Some(model) = &launch.model {
        let request = SetSessionConfigOptionRequest::new(id.clone(), "model", model.as_str());
        let refused = |cause| Setback::Refused(format!("use the model `{model}`"), cause);
        connection.request(request).await?.map_err(refused)?;
    }
    Ok((id, resumed.is_some()))
}

fn explain(runtime: &Runtime, doing: &str, cause: &acp::Error) -> Error {
    // Some agents pass on the HTTP status as the code.
    if cause.code == ErrorCode::AUTH_REQUIRED || cause.code.value() == 401 {
        return failure::signed_out(runtime);
    }
    let detail = cause.data.as_ref().and_then(|data| data.as_str());
    let message = detail.unwrap_or(cause.message.trim_start_matches("Internal error: "));
    failure::could_not(runtime, doing, message)
}
