//! An open city. One thread, its writer, changes it, so a slow or broken city blocks no other.
//!
//! Each part keeps its own state private: [`journals`], [`turns`], [`programs`] and each of the
//! [`features`]. A feature is never given an [`OpenCity`], only a [`view`] of it or its [`effects`].

mod access;
mod arrival;
mod attending;
mod base;
mod checking;
mod clock;
mod effects;
mod features;
mod journals;
#[cfg(test)]
mod layers;
mod pending;
mod programs;
mod reach;
mod roster;
mod setbacks;
mod slow;
mod topics;
mod turns;
mod unchecked;
mod view;
mod waking;
mod writer;

use city_library::Library;
use city_protocol::frame::{Request, Topic};
use tokio::{runtime::Handle, sync::mpsc};

use crate::{
    hub::{CityLocation, Hub},
    prelude::*,
    session::Report,
};
pub use access::{Credential, forbidden, token_city, unknown_token};
use arrival::Arrival;
pub use base::Base;
use base::Computer;
use clock::Clock;
use features::Memories;
pub use features::{
    changes::{Fence, Plan, Recorder, Watch, protection, watched},
    ledger::{check_ledger_move, level_ledger, move_ledger},
    ledger_folder::repository_of,
    roads::take_sealed,
    worktrees::GitGuard,
};
use journals::Journals;
pub use pending::Pending;
use programs::Programs;
pub use slow::Remote;
use slow::ReplyTo;
use turns::Turns;
pub use writer::{CityHandle, accept, unavailable};

pub enum Message {
    /// What is to be done in the writer. If the city cannot be opened, it is told why.
    Visit(Visit),
    Request {
        credential: Credential,
        request: Request,
        reply: ReplyTo,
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

type Visit = Box<dyn FnOnce(Result<&mut OpenCity>) + Send>;

impl Message {
    /// What is to be done in the writer, now that some work elsewhere has ended.
    fn then(act: impl FnOnce(&mut OpenCity) + Send + 'static) -> Self {
        Self::Visit(Box::new(|city| _ = logged(city).map(act)))
    }

    fn for_turns(act: impl FnOnce(&mut Turns, &Base) + Send + 'static) -> Self {
        Self::then(|city| act(&mut city.turns, &city.base))
    }
}

pub struct OpenCity {
    base: Base,
    computer: Computer,
    arrival: Arrival,
    library: Arc<Library>,
    turns: Turns,
    programs: Programs,
    features: Memories,
    /// When a feature next has something to do.
    due: Option<Time>,
}

impl std::ops::Deref for OpenCity {
    type Target = Base;

    fn deref(&self) -> &Base {
        &self.base
    }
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
        let library = Library::new(private.join("library"), hidden, hub.worker.clone());
        let base = Base {
            hub: hub.clone(),
            location: location.clone(),
            private_folder: private,
            inbox: inbox.clone(),
            journals: Journals::new(location.path.clone(), database.salt()?),
            changed: true.into(),
            topics: Default::default(),
            unchecked: Default::default(),
            clock,
            files,
            database,
        };
        Ok(Self {
            computer: Computer::of(hub, &location.id, runtime),
            turns: Turns::load(&base, launcher)?,
            programs: Programs::default(),
            features: Memories::new(hub),
            due: None,
            base,
            arrival,
            library,
        })
    }
}
