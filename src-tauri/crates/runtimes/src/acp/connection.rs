//! The JSON-RPC connection to an ACP agent, as one ordered queue of what the agent says.

use agent_client_protocol::{
    self as acp, Agent, Client, JsonRpcRequest, Lines, UntypedMessage, on_receive_notification,
    on_receive_request,
    v1::{
        ConnectionTo, Responder,
        schema::{
            PromptRequest, RequestPermissionRequest, RequestPermissionResponse,
            SessionNotification, SessionUpdate,
        },
    },
};
use futures_util::StreamExt;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    driver::{Hangup, QUEUE},
    process::Pipes,
};

pub enum Incoming {
    Update(Box<SessionUpdate>),
    Permission(Box<RequestPermissionRequest>, Responder<RequestPermissionResponse>),
    /// Untyped, because the library keeps a turn's usage behind an unstable feature.
    Answered(acp::Result<Value>),
}

pub struct Connection {
    pub agent: ConnectionTo<Agent>,
    incoming: mpsc::Receiver<Incoming>,
    /// Weak, so that the queue closes with the connection.
    queue: mpsc::WeakSender<Incoming>,
    _task: AbortOnDropHandle<()>,
}

impl Connection {
    pub async fn open(pipes: Pipes) -> Result<Self, Hangup> {
        let (queue, incoming) = mpsc::channel(QUEUE);
        let (connected, agent) = oneshot::channel();
        let weak = queue.downgrade();
        let task = AbortOnDropHandle::new(tokio::spawn(async {
            if let Err(cause) = run(pipes, queue, connected).await {
                tracing::debug!(%cause, "an ACP connection failed");
            }
        }));
        Ok(Self { agent: agent.await.map_err(|_| Hangup)?, incoming, queue: weak, _task: task })
    }

    pub async fn receive(&mut self) -> Result<Incoming, Hangup> {
        match self.incoming.recv().await.ok_or(Hangup)? {
            Incoming::Answered(Err(cause)) if is_hangup(&cause) => Err(Hangup),
            incoming => Ok(incoming),
        }
    }

    /// A request outside a turn. What the agent says meanwhile, such as the replay of a loaded
    /// conversation, is dropped.
    pub async fn request<R: JsonRpcRequest>(
        &mut self,
        request: R,
    ) -> Result<acp::Result<R::Response>, Hangup> {
        let mut response = std::pin::pin!(self.agent.send_request(request).block_task());
        let response = loop {
            tokio::select! {
                biased;
                Some(_) = self.incoming.recv() => {}
                response = &mut response => break response,
            }
        };
        while self.incoming.try_recv().is_ok() {}
        match response {
            Err(cause) if is_hangup(&cause) => Err(Hangup),
            response => Ok(response),
        }
    }

    /// The answer joins the queue, behind every update of its turn.
    pub fn prompt(&self, request: PromptRequest) -> Result<(), Hangup> {
        let queue = self.queue.upgrade().ok_or(Hangup)?;
        let request = UntypedMessage::new("session/prompt", request).map_err(|_| Hangup)?;
        let sent = self.agent.prepare_request(request).on_receiving_result(async move |answer| {
            let _ = queue.send(Incoming::Answered(answer)).await;
            Ok(())
        });
        sent.map_err(|_| Hangup)
    }
}

fn is_hangup(cause: &acp::Error) -> bool {
    acp::is_incoming_transport_closed(cause) || acp::is_connection_terminated(cause)
}

async fn run(
    pipes: Pipes,
    queue: mpsc::Sender<Incoming>,
    connected: oneshot::Sender<ConnectionTo<Agent>>,
) -> acp::Result<()> {
    let (updates, permissions) = (queue.clone(), queue.clone());
    // The library's own queues have no bound, so reading waits for room in ours.
    let output = pipes.output.then(move |line| {
        let queue = queue.clone();
        async move {
            let _ = queue.reserve().await;
            line
        }
    });
    Client
        .v1()
        .on_receive_notification(
            async move |notice: SessionNotification, _| {
                let _ = updates.send(Incoming::Update(Box::new(notice.update))).await;
                Ok(())
            },
            on_receive_notification!(),
        )
        .on_receive_request(
            async move |request: RequestPermissionRequest, responder, _| {
                let _ = permissions.send(Incoming::Permission(Box::new(request), responder)).await;
                Ok(())
            },
            on_receive_request!(),
        )
        .connect_with(Lines::new(pipes.input, output), async |agent: ConnectionTo<Agent>| {
            let _ = connected.send(agent.clone());
            agent.incoming_closed().await;
            Ok(())
        })
        .await
}
