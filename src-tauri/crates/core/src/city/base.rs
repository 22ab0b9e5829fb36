//! What an open city's turns and features both stand on. Only the writer changes it.

use std::cell::Cell;

use city_documents::Worker;
use city_protocol::frame::{Event, Topic};
use city_store::{Attachments, CityFiles, database::Database};
use tokio::{runtime::Handle, sync::mpsc};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{Message, clock::Clock, journals::Journals, topics::Topics, unchecked::Unchecked};
use crate::{
    demo,
    hub::{CityLocation, Hub},
    machine::Machine,
    prelude::*,
};

pub struct Base {
    pub hub: Arc<Hub>,
    pub location: CityLocation,
    pub private_folder: PathBuf,
    /// For the tasks that report back.
    pub inbox: mpsc::Sender<Message>,
    pub clock: Clock,
    pub files: CityFiles,
    pub database: Database,
    pub journals: Journals,
    /// Whether the overview has changed since the owner's clients last heard so.
    pub changed: Cell<bool>,
    pub topics: Topics,
    pub unchecked: Unchecked,
}

/// What a feature may use of this computer, on any thread.
#[derive(Clone)]
pub struct Computer {
    pub machine: Arc<Machine>,
    pub worker: Arc<Worker>,
    pub runtime: Handle,
    /// The core waits for these as it stops.
    pub tasks: TaskTracker,
    pub stopping: CancellationToken,
    pub home: PathBuf,
    /// The home folder that holds this city, which for a demo is one of its own.
    pub city_home: PathBuf,
    pub user_home: PathBuf,
}

impl Computer {
    pub fn of(hub: &Hub, city: &CityId, runtime: &Handle) -> Self {
        Self {
            machine: hub.machine.clone(),
            worker: hub.worker.clone(),
            runtime: runtime.clone(),
            tasks: hub.sessions.clone(),
            stopping: hub.stopping.clone(),
            home: hub.config.home.clone(),
            city_home: hub.root_of(city),
            user_home: hub.config.user_home.clone(),
        }
    }
}

impl Base {
    /// Has the features attend again, and the owner's clients look again.
    pub fn overview_changed(&self) {
        self.changed.set(true);
    }

    /// The same, when more than the overview has changed.
    pub fn mark_changed(&self, topic: Topic, id: Option<&str>) {
        self.overview_changed();
        self.topics.note(topic, id);
    }

    /// Sets something that the overview shows.
    pub fn change<T: PartialEq>(&self, shown: &mut T, to: T) {
        if std::mem::replace(shown, to) != *shown {
            self.overview_changed();
        }
    }

    pub fn tell_owner(&self, event: Event) {
        self.hub.publish(&self.location, Actor::Owner, event);
    }

    pub fn attachments(&self) -> Attachments {
        Attachments::of(&self.private_folder)
    }

    /// A demo's own home folder lies inside the owner's, which is as private from it.
    pub fn hidden(&self) -> Vec<PathBuf> {
        let mut hidden = self.files.hidden();
        hidden.extend(self.hub.is_demo(&self.location.id).then(|| self.hub.config.home.clone()));
        hidden
    }

    /// An external seat that no program has joined is the owner.
    pub fn owner_is_seat(&self) -> Result<bool> {
        Ok(self.files.is_external(&Slug::seat())
            && (self.files.city().private || self.database.token(&Slug::seat())?.is_none()))
    }

    /// On a computer that has no cage, work waits until the owner has agreed to do without.
    pub fn may_start(&self, agent: &Slug) -> bool {
        self.hub.machine.lets_programs_run() || self.plays_the_demo(agent)
    }

    pub fn plays_the_demo(&self, agent: &Slug) -> bool {
        self.files.find(agent).is_some_and(|it| demo::is_scripted(&self.hub, &self.location.id, it))
    }

    /// An agent as the owner is told of it: whatever its card says, no cage means not caged.
    pub fn as_it_runs(&self, agent: Agent) -> Agent {
        Agent { caged: agent.caged && !self.hub.machine.lacks_cage(), ..agent }
    }
}
