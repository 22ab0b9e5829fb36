//! An open city. One thread, its writer, changes it, so a slow or broken city blocks no other.
//!
//! Each part keeps its own state private: [`journals`], [`turns`] and each of the [`features`].
//! A feature is never given an [`OpenCity`], only a [`CityView`] of it or its [`Effects`].

mod access;
mod arrival;
mod clock;
mod effects;
mod features;
mod journals;
mod reach;
mod roster;
mod setbacks;
mod slow;
mod topics;
mod turns;
mod view;
mod writer;

use std::sync::Arc;

use city_library::Library;
use city_protocol::{
    Actor, Code, Error, Result, Slug, Time,
    frame::{Event, Request, Topic},
};
use city_store::{CityFiles, database::Database};
use tokio::{
    runtime::Handle,
    sync::{mpsc, oneshot},
};

use crate::{
    hub::{CityLocation, Hub},
    logged,
    session::Report,
};
pub use access::{Caller, Credential, forbidden, token_city, unknown_token};
use arrival::Arrival;
use clock::Clock;
use features::{FEATURES, Memories};
pub use features::{
    changes::{Fence, Plan, Recorder, Watch, protection},
    ledger::{check_ledger_move, level_ledger, move_ledger, repository_of},
    roads::take_sealed,
    worktrees::GitGuard,
};
use journals::Journals;

use slow::ReplyTo;
use topics::Topics;
use turns::Turns;
pub use writer::{CityHandle, accept, unavailable};

pub enum Message {
    /// What is to be done in the writer, now that some work elsewhere has ended.
    Sequel(Box<dyn FnOnce(&mut OpenCity) + Send>),
    Request {
        credential: Credential,
        request: Request,
        reply: ReplyTo,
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
    GuidesMoved,
    /// Something outside the writer has changed: a guide, or what all cities share.
    Changed(Topic),
    /// Something may have become due.
    Nudge,
    Close,
}

pub struct OpenCity {
    hub: Arc<Hub>,
    location: CityLocation,
    runtime: Handle,
    /// For the tasks that report back.
    inbox: mpsc::Sender<Message>,
    clock: Clock,
    files: CityFiles,
    arrival: Arrival,
    database: Database,
    library: Arc<Library>,
    journals: Journals,
    turns: Turns,
    features: Memories,
    /// When a feature next has something to do.
    due: Option<Time>,
    /// Whether the overview has changed since the owner's clients last heard so.
    changed: bool,
    topics: Topics,
}

impl OpenCity {
    fn open(
        hub: &Arc<Hub>,
        location: &CityLocation,
        runtime: &Handle,
        inbox: &mpsc::Sender<Message>,
        clock: Clock,
        launcher: turns::Launcher,
    ) -> Result<Self> {
        let mut files = hub.home_of(&location.id, &location.owner).open(&location.path)?;
        if files.city().id != location.id {
            let message = format!("{} now holds another city.", location.path.display());
            return Err(Error::new(Code::NotFound, message, "Choose the city again."));
        }
        let private = hub.private_folder(&location.id);
        let is_new_here = !private.exists();
        let arrival = Arrival::of(&files)?;
        let database = files.open_database(is_new_here)?;
        let hidden = [files.hidden(), vec![hub.config.home.clone()]].concat();
        Ok(Self {
            hub: hub.clone(),
            location: location.clone(),
            runtime: runtime.clone(),
            inbox: inbox.clone(),
            library: Library::new(private.join("library"), hidden, hub.worker.clone()),
            journals: Journals::new(location.path.clone(), database.salt()?),
            turns: Turns::new(&database, inbox.clone(), &clock, launcher)?,
            features: Memories::default(),
            due: None,
            changed: true,
            topics: Topics::default(),
            clock,
            files,
            arrival,
            database,
        })
    }

    /// Loads each journal that is not yet loaded, and has the features catch up with them.
    fn load_journals(&mut self) -> Result<()> {
        self.changed = true;
        self.topics.note_all();
        self.journals.load(&self.database)?;
        FEATURES.iter().for_each(|feature| feature.journals_loaded(self.effects()));
        Ok(())
    }

    /// Brings every feature, and then the mailboxes, level with what `mover` has just done.
    fn attend(&mut self, mover: &Actor) {
        self.due = None;
        if self.files.city().writable && self.journals.recorded().is_ok() {
            let mut seen = None;
            while seen.replace(self.journals.last_seq()) != Some(self.journals.last_seq()) {
                let due = FEATURES.iter().filter_map(|it| logged(it.attend(self.effects()))?);
                self.due = due.min();
            }
        }
        turns::level_obligations(self, mover);
    }

    /// Has the features attend again, and the owner's clients look again at this.
    fn mark_changed(&mut self, topic: Topic, id: Option<&str>) {
        self.changed = true;
        self.topics.note(topic, id);
    }

    fn tell_owner(&self, event: Event) {
        self.hub.publish(&self.location, Actor::Owner, event);
    }
}
