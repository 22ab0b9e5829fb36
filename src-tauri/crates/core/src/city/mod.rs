//! A city's writer: the one thread that changes it. A slow or broken city so blocks no other.

mod access;
mod adoption;
mod agents;
mod amendments;
mod annals;
mod attachments;
mod budget;
mod chains;
mod changes;
mod committees;
mod conversations;
mod deadlines;
mod deliveries;
mod desk;
mod dispatch;
mod documents;
mod endings;
mod errands;
mod gates;
mod handle;
mod handoffs;
mod knowledge;
mod ledger;
mod lessons;
mod mailbox;
mod map;
mod motions;
mod office;
mod permissions;
mod powers;
mod prompts;
mod reach;
mod readable;
mod receipts;
mod records;
mod reservations;
mod revoking;
mod roads;
mod routines;
mod routing;
mod schedule;
mod search;
mod setbacks;
mod talk;
mod tasks;
mod terminal;
mod transcript;
mod turns;
mod uncaged;
mod worktrees;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant},
};

use city_library::Library;
use city_protocol::{
    Actor, Code, DeliberationId, EnvelopeId, Error, Result, Slug, Time,
    city::Fault,
    frame::{Event, Request},
};
use city_store::{CityFiles, database::Database};
use notify::RecommendedWatcher;
use serde_json::Value;
use tokio::{
    runtime::Handle,
    sync::{mpsc, oneshot},
};

use crate::{
    gauge::Hold,
    hub::{Hub, Place},
    logged, now,
    session::Report,
};
pub use access::{Caller, Credential, forbidden, token_city, unknown_token};
use budget::Meter;
pub use changes::{Fence, Plan, Recorder, Watch, protection};
use desk::Desk;
use dispatch::Reply;
pub use handle::{CityHandle, unavailable};
pub use ledger::repository_of;
use records::Sitting;
pub use setbacks::accept;
pub use worktrees::GitGuard;

/// How often an idle writer wakes, to back up its database.
const ROUNDS: Duration = Duration::from_secs(60 * 60);

pub enum Message {
    /// What is to be done in the writer, now that some work elsewhere has ended.
    Sequel(Box<dyn FnOnce(&mut Writer) + Send>),
    Request {
        credential: Credential,
        request: Request,
        reply: oneshot::Sender<Result<Value>>,
    },
    /// A request that comes back, now that the documents which it cites have been read.
    Prepared {
        credential: Credential,
        request: Request,
        reply: oneshot::Sender<Result<Value>>,
    },
    Identify {
        token: String,
        reply: oneshot::Sender<Result<Caller>>,
    },
    Report {
        agent: Slug,
        report: Report,
    },
    /// The city's files may have been edited by hand.
    Refresh,
    /// The folder of domains or of roles was made, moved or replaced.
    Reshelved,
    /// The owner's clients should look again: at a guide, or at something that all cities share.
    Nudge,
    Close,
}

pub struct Writer {
    hub: Arc<Hub>,
    place: Place,
    runtime: Handle,
    /// For the tasks that report back.
    inbox: mpsc::Sender<Message>,
    files: CityFiles,
    database: Database,
    library: Arc<Library>,
    salt: String,
    committees: BTreeMap<DeliberationId, Sitting>,
    book: Option<annals::Book>,
    /// The errands that were owed when the offices were last asked.
    owed: BTreeSet<EnvelopeId>,
    /// When an office next has something to do.
    offices_due: Option<Time>,
    /// The journals that cannot be trusted, by name.
    damaged: BTreeMap<String, Fault>,
    setbacks: setbacks::Setbacks,
    desks: BTreeMap<Slug, Desk>,
    gates: gates::Gates,
    adoption: adoption::Memory,
    changes: changes::Memory,
    roads: roads::Memory,
    motions: motions::Memory,
    handoffs: handoffs::Memory,
    ledger: ledger::Memory,
    worktrees: worktrees::Memory,
    routing: routing::Memory,
    uncaged: uncaged::Memory,
    programs: revoking::Programs,
    meter: Meter,
    /// The depth of the envelopes that the message in hand gives rise to.
    depth: u32,
    /// Whether the overview has changed since the owner's clients last heard so.
    changed: bool,
    busy: Option<Hold>,
    next_round: Instant,
    watcher: Option<RecommendedWatcher>,
}

impl Writer {
    fn open(
        hub: &Arc<Hub>,
        place: &Place,
        runtime: &Handle,
        inbox: &mpsc::Sender<Message>,
    ) -> Result<Self> {
        let cage_tried = runtime.spawn(uncaged::try_cage(hub.clone()));
        let mut files = hub.home_of(&place.id, &place.owner).open(&place.path)?;
        if files.city().id != place.id {
            let message = format!("{} now holds another city.", place.path.display());
            return Err(Error::new(Code::NotFound, message, "Choose the city again."));
        }
        let is_new_here = !hub.private_folder(&place.id).exists();
        let adoption = adoption::Memory::arrive(&files)?;
        let database = files.open_database(is_new_here)?;
        let mut writer = Self {
            hub: hub.clone(),
            place: place.clone(),
            runtime: runtime.clone(),
            inbox: inbox.clone(),
            library: documents::library(hub, place, &files),
            watcher: knowledge::watch(&files, inbox.clone()),
            files,
            salt: database.salt()?,
            meter: Meter::read(&database)?,
            depth: 0,
            database,
            committees: BTreeMap::new(),
            book: None,
            owed: BTreeSet::new(),
            offices_due: None,
            damaged: BTreeMap::new(),
            setbacks: Default::default(),
            desks: BTreeMap::new(),
            gates: gates::Gates::new(inbox.clone()),
            adoption,
            changes: Default::default(),
            roads: Default::default(),
            motions: Default::default(),
            handoffs: Default::default(),
            ledger: Default::default(),
            worktrees: Default::default(),
            routing: Default::default(),
            uncaged: Default::default(),
            programs: Default::default(),
            changed: true,
            busy: None,
            next_round: Instant::now(),
        };
        writer.watch_shelves();
        writer.load_mail()?;
        writer.load_journals()?;
        writer.recover_changes();
        runtime.block_on(cage_tried).ok();
        writer.attend(&Actor::Core);
        Ok(writer)
    }

    fn run(mut self, first: Message, inbox: &mut mpsc::Receiver<Message>) {
        let mut next = Some(first);
        loop {
            setbacks::keep_database_sound(&mut self);
            match next {
                Some(Message::Request { credential, request, reply }) => {
                    self.prepare(credential, request, reply);
                }
                Some(Message::Prepared { credential, request, reply }) => {
                    self.answer(&credential, request, reply);
                }
                Some(Message::Sequel(sequel)) => sequel(&mut self),
                Some(Message::Identify { token, reply }) => {
                    reply.send(self.identify(&token)).ok();
                }
                Some(Message::Report { agent, report }) => self.report(&agent, report),
                Some(Message::Refresh) => self.refresh(),
                Some(Message::Reshelved) => {
                    self.watch_shelves();
                    self.changed = true;
                }
                Some(Message::Nudge) => self.changed = true,
                Some(Message::Close) => {
                    self.library.close();
                    self.leave_desks();
                    // A city that is reset, restored or archived takes back all that it gave.
                    if !self.hub.stopping.is_cancelled() {
                        self.runtime.block_on(crate::cutoff::until_gone(self.programs.kill_all()));
                    }
                    logged(self.database.back_up());
                    return;
                }
                None => {}
            }
            let wake = self.advance();
            let message = async { tokio::time::timeout_at(wake.into(), inbox.recv()).await };
            next = self.runtime.block_on(message).ok().flatten();
        }
    }

    /// Does all that is due, and says when more will be.
    fn advance(&mut self) -> Instant {
        let (mut deadline, wait) = (None, self.end_waits());
        if self.changed || self.offices_due.is_some_and(|due| due <= now()) {
            self.attend(&Actor::Core);
        }
        self.revoke_if_due();
        self.end_terminal_turns();
        if self.files.city().writable {
            // A step whose turn can begin now is not late, however long it has queued.
            self.begin_turns();
            self.enforce_deadlines();
            self.begin_turns();
            deadline = self.next_deadline();
        }
        let bedtime = self.make_way();
        if self.next_round <= Instant::now() {
            logged(self.database.back_up());
            self.next_round = Instant::now() + ROUNDS;
        }
        setbacks::keep_database_sound(self);

        let working = deadline.is_some() || self.has_work() || self.keeps_watch();
        if working != self.busy.is_some() {
            self.busy = working.then(|| self.hub.busy.hold());
        }
        if std::mem::take(&mut self.changed) {
            self.gates.follow(&self.files);
            self.tell_owner(Event::CityChanged);
        }
        [deadline, bedtime, wait, self.next_attendance(), self.programs.next_look()]
            .into_iter()
            .flatten()
            .fold(self.next_round, Instant::min)
    }

    fn tell_owner(&self, event: Event) {
        self.hub.publish(&self.place, Actor::Owner, event);
    }
}
