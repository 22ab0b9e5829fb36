//! The agent's side of ACP.

use std::{
    collections::HashMap,
    io,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use agent_client_protocol::{
    self as acp, Agent, ByteStreams, ErrorCode, on_receive_notification, on_receive_request,
    schema::ProtocolVersion,
    v1::schema::{
        AgentCapabilities, CancelNotification, InitializeRequest, InitializeResponse,
        LoadSessionRequest, LoadSessionResponse, McpServer, McpServerStdio, NewSessionRequest,
        NewSessionResponse, PromptRequest, PromptResponse, ResumeSessionRequest,
        ResumeSessionResponse, SessionCapabilities, SessionId, SessionResumeCapabilities,
        SetSessionConfigOptionRequest, SetSessionConfigOptionResponse, StopReason,
    },
};
use tokio_util::{
    compat::{TokioAsyncReadCompatExt, TokioAsyncWriteCompatExt},
    sync::CancellationToken,
};
use uuid::Uuid;

use crate::{Error, Script, steps, tools::Tools};

/// The agent keeps no history, so any id of its own making can be resumed.
const ID_PREFIX: &str = "scripted_";

pub struct Conversation {
    pub id: SessionId,
    pub resumed: bool,
    pub workspace: PathBuf,
    server: Option<McpServerStdio>,
    tools: Option<Tools>,
}

impl Conversation {
    /// The MCP server starts when it is first needed.
    pub async fn tools(&mut self) -> io::Result<&mut Tools> {
        let server = self.server.as_ref().ok_or(io::Error::other("no MCP server was given"))?;
        match &mut self.tools {
            Some(tools) => Ok(tools),
            none => Ok(none.insert(Tools::start(server).await?)),
        }
    }
}

struct Open {
    conversation: Arc<tokio::sync::Mutex<Conversation>>,
    cancel: CancellationToken,
}

struct Conversations {
    open: Mutex<HashMap<SessionId, Open>>,
    forgets: bool,
}

impl Conversations {
    fn lock(&self) -> MutexGuard<'_, HashMap<SessionId, Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(
        &self,
        resume: Option<SessionId>,
        workspace: PathBuf,
        servers: Vec<McpServer>,
    ) -> acp::Result<SessionId> {
        let resumed = resume.is_some();
        let id = resume.unwrap_or_else(|| format!("{ID_PREFIX}{}", Uuid::new_v4().simple()).into());
        if !id.0.starts_with(ID_PREFIX) || resumed && self.forgets {
            return Err(ErrorCode::RESOURCE_NOT_FOUND.into());
        }
        let server = servers.into_iter().find_map(|server| match server {
            McpServer::Stdio(server) => Some(server),
            _ => None,
        });
        let conversation = Conversation { id: id.clone(), resumed, workspace, server, tools: None };
        let open =
            Open { conversation: Arc::new(conversation.into()), cancel: CancellationToken::new() };
        self.lock().insert(id.clone(), open);
        Ok(id)
    }

    fn begin_turn(&self, id: &SessionId) -> Option<Open> {
        let mut all = self.lock();
        let open = all.get_mut(id)?;
        open.cancel = CancellationToken::new();
        Some(Open { conversation: Arc::clone(&open.conversation), cancel: open.cancel.clone() })
    }
}

/// Speaks ACP on standard input and output until the input closes.
pub async fn serve(script: Script) -> Result<(), Error> {
    let script = Arc::new(script);
    let all = &Conversations { open: Mutex::default(), forgets: script.forgets };
    let stdio = ByteStreams::new(tokio::io::stdout().compat_write(), tokio::io::stdin().compat());
    Agent
        .v1()
        .on_receive_request(
            async |_: InitializeRequest, responder, _| {
                let resume = SessionCapabilities::new().resume(SessionResumeCapabilities::new());
                let can = AgentCapabilities::new().load_session(true).session_capabilities(resume);
                responder
                    .respond(InitializeResponse::new(ProtocolVersion::V1).agent_capabilities(can))
            },
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: NewSessionRequest, responder, _| {
                let id = all.open(None, request.cwd, request.mcp_servers);
                responder.respond_with_result(id.map(NewSessionResponse::new))
            },
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: ResumeSessionRequest, responder, _| {
                let id = all.open(Some(request.session_id), request.cwd, request.mcp_servers);
                responder.respond_with_result(id.map(|_| ResumeSessionResponse::new()))
            },
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: LoadSessionRequest, responder, _| {
                let id = all.open(Some(request.session_id), request.cwd, request.mcp_servers);
                responder.respond_with_result(id.map(|_| LoadSessionResponse::new()))
            },
            on_receive_request!(),
        )
        // With no model, one choice of model is as good as another.
        .on_receive_request(
            async |_: SetSessionConfigOptionRequest, responder, _| {
                responder.respond(SetSessionConfigOptionResponse::new(Vec::new()))
            },
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: PromptRequest, responder, client| {
                let Some(Open { conversation, cancel }) = all.begin_turn(&request.session_id)
                else {
                    return responder.respond_with_error(ErrorCode::RESOURCE_NOT_FOUND.into());
                };
                let script = Arc::clone(&script);
                // Off the dispatch loop, which must stay free to hear a cancellation.
                client.clone().spawn(async move {
                    let mut conversation = conversation.lock().await;
                    let turn = steps::play(&script, &mut conversation, &client, &request.prompt);
                    let end = match cancel.run_until_cancelled(turn).await {
                        Some(played) => played.map(|()| StopReason::EndTurn),
                        None => Ok(StopReason::Cancelled),
                    };
                    responder.respond_with_result(end.map(PromptResponse::new))
                })
            },
            on_receive_request!(),
        )
        .on_receive_notification(
            async |notice: CancelNotification, _| {
                if let Some(open) = all.lock().get(&notice.session_id) {
                    open.cancel.cancel();
                }
                Ok(())
            },
            on_receive_notification!(),
        )
        .connect_with(stdio, async |client| {
            client.incoming_closed().await;
            Ok(())
        })
        .await?;
    Ok(())
}
