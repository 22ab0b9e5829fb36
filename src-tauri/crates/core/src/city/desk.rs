//! What the writer holds for each agent: its mailbox, its runtime and its one turn.

use std::{
    collections::{HashMap, VecDeque},
    time::Instant,
};

use city_protocol::{
    ConversationId, EnvelopeId, Error, Time,
    agent::ToolKind,
    city::{Answer, Permission},
    committee::Step,
    conversation::Entry,
};
use city_runtimes::Launch;
use city_store::database::Mail;
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;

use crate::{gauge::Hold, session::Order};

#[derive(Default)]
pub struct Desk {
    /// Oldest first. An envelope stays here all through its turn.
    pub mailbox: VecDeque<Queued>,
    pub awake: Option<Awake>,
    /// The task that tends, or last tended, its runtime.
    pub session: Option<JoinHandle<()>>,
    pub turn: Option<Turn>,
    pub trouble: Option<Error>,
    /// How often in a row its runtime has died in mid-turn.
    pub crashes: u32,
}

pub struct Queued {
    pub mail: Mail,
    /// No deadline is counted from before this.
    pub since: Instant,
    /// Its turn is over, but its lapse could not be recorded. It stays for its deadline alone.
    pub held: bool,
}

impl Queued {
    pub fn new(mail: Mail, since: Instant) -> Self {
        Self { mail, since, held: false }
    }
}

/// Dropping it sends the runtime to sleep, and ends its token.
pub struct Awake {
    pub token: String,
    pub conversation: ConversationId,
    pub launch: Launch,
    pub orders: mpsc::Sender<Order>,
    pub last_used: Instant,
}

pub struct Turn {
    pub mail: Mail,
    /// The committee step that it is for.
    pub step: Option<Step>,
    /// The news that its prompt carried.
    pub news: Vec<EnvelopeId>,
    pub started_at: Time,
    /// When it began, moved on by any time spent waiting for the owner.
    pub clock: Instant,
    pub stop: CancellationToken,
    pub halt: Option<Halt>,
    /// All that it has said.
    pub said: String,
    /// The entry into which text is streaming. It is stored when it is complete.
    pub saying: Option<Entry>,
    /// The entries of the tools that are running, by the runtime's id for each.
    pub tools: HashMap<String, Entry>,
    pub doing: Option<ToolKind>,
    pub permissions: Vec<(Permission, oneshot::Sender<Answer>)>,
    /// Since when it has been waiting for the owner.
    pub paused: Option<Instant>,
    pub _counted: Hold,
}

/// Why the core stopped a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Owner,
    /// The committee has gone on without it.
    Moot,
    /// The agent was removed, or is no longer launched by the core.
    Gone,
}

impl Desk {
    pub fn mails(&self) -> impl Iterator<Item = &Mail> {
        self.mailbox.iter().map(|queued| &queued.mail)
    }

    pub fn queued(&mut self, id: &EnvelopeId) -> Option<&mut Queued> {
        self.mailbox.iter_mut().find(|queued| queued.mail.id == *id)
    }

    pub fn is_working_on(&self, id: &EnvelopeId) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.mail.id == *id)
    }
}

impl Turn {
    /// Asks the runtime to stop. The turn ends when it has.
    pub fn halt(&mut self, why: Halt) {
        self.halt.get_or_insert(why);
        self.stop.cancel();
        self.permissions.clear();
        self.resume_clock();
    }

    pub fn resume_clock(&mut self) {
        if let Some(since) = self.paused.take_if(|_| self.permissions.is_empty()) {
            self.clock += since.elapsed();
        }
    }
}
