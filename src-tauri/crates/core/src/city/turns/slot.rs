//! What the writer holds for each agent: its mailbox, its runtime and its one turn.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Instant,
};

use city_protocol::{
    ConversationId, EnvelopeId, Error, Time,
    agent::ToolKind,
    city::{Answer, Permission},
    conversation::Entry,
};
use city_runtimes::Launch;
use city_store::database::{Mail, Purpose, TurnId};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;

use super::{receipts::OpenReceipt, terminal::Screen};
use crate::{
    city::clock::Clock,
    gauge::Hold,
    room::{Standing, Ticket},
    session::Order,
};

#[derive(Default)]
pub struct AgentSlot {
    /// Oldest first. An envelope stays here all through its turn.
    pub mailbox: VecDeque<Queued>,
    pub awake: Option<Awake>,
    /// The task that tends, or last tended, its runtime.
    pub session: Option<JoinHandle<()>>,
    pub turn: Option<Turn>,
    pub receipt: Option<OpenReceipt>,
    pub trouble: Option<Error>,
    /// How often in a row its runtime has died in mid-turn.
    pub crashes: u32,
    /// How often in a row it has met a rate limit.
    pub limits: u32,
    pub limited_until: Option<Time>,
    /// Its place among the runtimes that are awake, or in the queue for one.
    pub ticket: Option<Arc<Ticket>>,
    pub parked: Option<Parked>,
    /// What the owner answered while it was parked. Each is good for the same request, once.
    pub answers: Vec<(Permission, Answer)>,
    /// Whether the owner has been told that it runs with no cage.
    pub told_uncaged: bool,
}

/// A turn that waited for the owner, and was ended to free its place. It is taken again once the
/// owner has answered.
pub struct Parked {
    pub envelope: EnvelopeId,
    pub asked: Vec<Permission>,
}

pub struct Queued {
    pub mail: Mail,
    /// No deadline is counted from before this.
    pub since: Instant,
    /// Its turn is over, but it is still owed. It stays for its deadline, or a retry.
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
    /// Cancelled when its runtime is killed for having more than it may now have.
    pub cut: CancellationToken,
    pub last_used: Instant,
    /// The owner's programs and secrets as they were when it woke, and whether there was a cage.
    pub machine: (u32, bool),
    pub screen: Option<Screen>,
}

pub struct Turn {
    pub mail: Mail,
    /// Whether what it is for was still owed, when that was last asked.
    pub is_wanted: bool,
    /// The news that its prompt carried.
    pub news: Vec<EnvelopeId>,
    pub started_at: Time,
    /// When it began, moved on by any time spent waiting for the owner.
    pub timed_from: Instant,
    pub clock: Clock,
    pub stop: CancellationToken,
    pub done: CancellationToken,
    pub halt: Option<Halt>,
    /// Its line in the usage.
    pub counted: Option<TurnId>,
    /// Whether a model has been seen to work on it.
    pub worked: bool,
    /// When it last gave a sign of life.
    pub heard: Instant,
    pub stalled: bool,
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
    pub _running: Hold,
}

/// Why the core stopped a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Owner,
    /// What it was asked for is no longer owed.
    Moot,
    /// The agent was removed, or is no longer launched by the core.
    Gone,
    /// The city was paused. The turn is taken again when it resumes.
    Paused,
    /// Something that it had was taken back, as these words say. The turn is taken again.
    Revoked(&'static str),
    Parked,
    /// It had long been silent, and its place was wanted.
    Silent,
}

impl AgentSlot {
    pub fn mails(&self) -> impl Iterator<Item = &Mail> {
        self.mailbox.iter().map(|queued| &queued.mail)
    }

    pub fn queued(&mut self, id: &EnvelopeId) -> Option<&mut Queued> {
        self.mailbox.iter_mut().find(|queued| queued.mail.id == *id)
    }

    /// The envelopes that wait for a turn, oldest first.
    pub fn waiting(&self) -> impl Iterator<Item = &Mail> {
        let mails = self.mailbox.iter().filter(|queued| !queued.held).map(|queued| &queued.mail);
        mails.filter(|mail| mail.wakes() && !self.is_working_on(&mail.id))
    }

    /// Its requests that wait for the owner.
    pub fn asked(&self) -> impl Iterator<Item = &Permission> {
        let live = self.turn.iter().flat_map(|turn| &turn.permissions).map(|(asked, _)| asked);
        live.chain(self.parked.iter().flat_map(|parked| &parked.asked))
    }

    pub fn is_limited(&self) -> bool {
        self.limited_until.is_some()
    }

    pub fn halt(&mut self, why: Halt) {
        let Some(turn) = &mut self.turn else { return };
        if why == Halt::Parked && turn.halt.is_none() {
            let asked = turn.permissions.iter().map(|(asked, _)| asked.clone()).collect();
            self.parked = Some(Parked { envelope: turn.mail.id.clone(), asked });
        }
        turn.halt(why);
    }

    /// Drops a parked turn whose envelope has been finished, and says whether there was one.
    pub fn forget_moot_requests(&mut self) -> bool {
        let mailbox = &self.mailbox;
        let moot = self.parked.take_if(|it| mailbox.iter().all(|at| at.mail.id != it.envelope));
        moot.inspect(|_| self.answers.clear()).is_some()
    }

    /// Its answers to what the chair asked in this conversation no longer go back.
    pub fn answer_nobody_in(&mut self, conversation: &ConversationId) {
        let in_hand = self.turn.iter_mut().map(|turn| &mut turn.mail);
        for mail in self.mailbox.iter_mut().map(|queued| &mut queued.mail).chain(in_hand) {
            if let Purpose::Question { reply_to, .. } = &mut mail.purpose {
                reply_to.take_if(|it| it == conversation);
            }
        }
    }

    /// Sends its runtime to sleep, and gives up its place.
    pub fn leave(&mut self) {
        self.awake = None;
        self.ticket.take().map(|ticket| ticket.stand(Standing::Leaving));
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
            self.timed_from += self.clock.since(since);
            self.heard = self.clock.instant();
        }
    }
}
