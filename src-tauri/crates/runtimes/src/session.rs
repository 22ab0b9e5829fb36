//! A running agent, whichever program it runs on.

use async_trait::async_trait;
use city_protocol::{
    Error, Result, Time, agent::ToolKind, city::Answer, conversation::ToolStatus,
    permission::Allowance,
};
use serde::Deserialize;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::{Doing, Terminal};

pub struct Started {
    pub session: Box<dyn Session>,
    /// False for a new conversation, also when the one that was asked for no longer exists.
    pub resumed: bool,
    /// The screen and keyboard of a `terminal:` runtime.
    pub terminal: Option<Terminal>,
}

/// One process that holds one conversation. Dropping it kills the process and its children.
#[async_trait]
pub trait Session: Send {
    /// The id to resume this conversation with.
    fn conversation(&self) -> Option<&str>;

    /// Whether its sign-in has changed since it started, so that it must be started again.
    fn is_outdated(&self) -> bool {
        false
    }

    /// Sends a prompt and reports what follows until the agent has finished.
    ///
    /// `stop` ends the turn within five seconds. A runtime that ignores it is killed, and later
    /// turns then fail with `Code::Unavailable`.
    async fn turn(
        &mut self,
        prompt: &str,
        progress: mpsc::Sender<Progress>,
        stop: CancellationToken,
    ) -> Result<TurnEnd>;

    /// Asks the process to leave, then kills whatever is left.
    async fn close(self: Box<Self>);

    /// Kills the process and its children with no warning, and returns when they have gone.
    async fn kill(self: Box<Self>);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TurnEnd {
    Finished,
    Stopped,
    /// The provider's rate limit cut it short, and may have said when it resets.
    Limited {
        until: Option<Time>,
    },
}

#[derive(Debug)]
pub enum Progress {
    /// The next piece of the reply.
    Text(String),
    /// A tool call, which replaces any earlier one with the same `id`. A city tool's title has none
    /// of its arguments, because they may hold a sealed position.
    Tool { id: String, kind: ToolKind, title: String, status: ToolStatus },
    /// For whoever watches the agent's folders.
    Doing(Doing),
    /// A question for the owner. Several may be open at once, and dropping `answer` denies.
    /// Requests that one "Always allow" should cover have equal allowances.
    Permission {
        kind: ToolKind,
        title: String,
        detail: String,
        allowance: Option<Allowance>,
        answer: oneshot::Sender<Answer>,
    },
    /// Something that it tried was refused, which the owner may want to allow.
    Refused(Error),
    /// Tokens that no earlier report has counted.
    Tokens(Tokens),
    /// What the whole conversation has cost so far, in US dollars.
    Cost(f64),
    /// A sign of life with nothing to show, such as thinking.
    Alive,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub struct Tokens {
    /// Without `cached`.
    pub input: u64,
    /// Input that was read from the provider's cache.
    pub cached: u64,
    pub output: u64,
}

impl Tokens {
    /// Raises a running count to `total`, and returns what that added, if anything.
    pub(crate) fn raise_to(&mut self, total: Self) -> Option<Self> {
        let more = Self {
            input: total.input.saturating_sub(self.input),
            cached: total.cached.saturating_sub(self.cached),
            output: total.output.saturating_sub(self.output),
        };
        self.add(more);
        (more != Self::default()).then_some(more)
    }

    pub fn add(&mut self, more: Self) {
        self.input = self.input.saturating_add(more.input);
        self.cached = self.cached.saturating_add(more.cached);
        self.output = self.output.saturating_add(more.output);
    }
}
