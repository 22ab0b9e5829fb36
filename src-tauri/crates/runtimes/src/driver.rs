//! What a driver and its session say to each other.
//!
//! A driver is a task that owns the runtime's pipes. It takes [`Order`]s, gives [`Event`]s, and
//! ends when the runtime's output does.

use city_protocol::{Error, Result, agent::Runtime, conversation::ToolStatus};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use crate::{Tokens, TurnEnd, action::Action, failure, process::Process};

pub const QUEUE: usize = 64;

pub enum Order {
    Prompt(String),
    Interrupt,
}

pub enum Event {
    Text(String),
    Tool {
        id: String,
        action: Action,
        status: ToolStatus,
    },
    /// The runtime waits for permission to act. Dropping `ruling` denies it.
    Request {
        action: Action,
        ruling: oneshot::Sender<Ruling>,
    },
    Tokens(Tokens),
    Cost(f64),
    Alive,
    End(Result<TurnEnd>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Allowed,
    Denied,
    ReadOnly,
    Hidden,
}

impl Ruling {
    /// What the model is told of a refusal, where the runtime can pass that on.
    pub fn reason(self) -> Option<&'static str> {
        Some(match self {
            Self::Allowed => return None,
            Self::Denied => "The owner did not allow this. Carry on without it, and say so.",
            Self::ReadOnly => "You may read this folder but not change it. Do not try another way.",
            Self::Hidden => "This place is, or holds, one that is closed to you. Leave that out.",
        })
    }
}

/// The session's end. Dropping it closes the runtime's input.
pub struct Driver {
    pub orders: mpsc::Sender<Order>,
    pub events: mpsc::Receiver<Event>,
    _task: AbortOnDropHandle<()>,
}

/// The driver's end.
pub struct Link {
    pub orders: mpsc::Receiver<Order>,
    pub events: mpsc::Sender<Event>,
}

/// Puts a tool call to the session. One that is never ruled on is denied.
pub async fn ask(
    events: &mpsc::Sender<Event>,
    action: Action,
) -> Result<impl Future<Output = Ruling> + use<>, Hangup> {
    let (ruling, ruled) = oneshot::channel();
    events.send(Event::Request { action, ruling }).await?;
    Ok(async { ruled.await.unwrap_or(Ruling::Denied) })
}

impl Driver {
    pub fn spawn<F>(drive: impl FnOnce(Link) -> F) -> Self
    where
        F: Future<Output = Result<(), Hangup>> + Send + 'static,
    {
        let (orders, order_queue) = mpsc::channel(QUEUE);
        let (event_queue, events) = mpsc::channel(QUEUE);
        let driving = drive(Link { orders: order_queue, events: event_queue });
        // The session learns of a hang-up from the closed queue.
        let task = tokio::spawn(async { _ = driving.await });
        Self { orders, events, _task: AbortOnDropHandle::new(task) }
    }
}

/// The runtime or the session has gone.
pub struct Hangup;

impl<T> From<mpsc::error::SendError<T>> for Hangup {
    fn from(_: mpsc::error::SendError<T>) -> Self {
        Self
    }
}

impl From<std::io::Error> for Hangup {
    fn from(cause: std::io::Error) -> Self {
        tracing::debug!(%cause, "a runtime's pipe failed");
        Self
    }
}

impl Hangup {
    pub async fn explain(self, runtime: &Runtime, process: &mut Process) -> Error {
        failure::died(runtime, &process.last_words().await)
    }
}
