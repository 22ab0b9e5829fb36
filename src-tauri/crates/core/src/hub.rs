//! What all connections and cities share: the open cities, and the news that they publish.

use std::{
    collections::{HashMap, HashSet},
    sync::{Mutex, atomic::AtomicU64},
};

use axum::extract::ws::Utf8Bytes;
use city_documents::Worker;
use city_protocol::{
    city::{City, Fault},
    frame::{self, CoreFrame, Event},
};
use city_store::{Home, Whereabouts, owner_slug};
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, broadcast};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Config, bus::Browsers, city::CityHandle, cutoff, demo, gauge::Gauge, machine::Machine,
    prelude::*, replies::Replies, room::Room, secret,
};

/// A client that is this far behind the news is disconnected.
const NEWS_BACKLOG: usize = 4096;
const CLOSING_TIME: Duration = Duration::from_secs(10);

pub struct Hub {
    pub config: Config,
    pub port: u16,
    pub owner_token: String,
    pub machine: Arc<Machine>,
    pub installs: crate::install::Installs,
    pub downloads: crate::models::Downloads,
    pub sign_ins: crate::sign_in::SignIns,
    pub lines: crate::relay::Lines,
    pub hosting: crate::relay::Hosting,
    pub worker: Arc<Worker>,
    pub room: Room,
    pub replies: Replies,
    pub browsers: Browsers,
    /// Clients, turns and deadlines: the reasons for the core to stay.
    pub busy: Gauge,
    pub turns: Gauge,
    pub stopping: CancellationToken,
    /// Every runtime that is awake, and the relay's server.
    pub sessions: TaskTracker,
    /// Held while a city is made, moved or selected.
    pub rearranging: tokio::sync::Mutex<()>,
    /// Held while a relay is joined or left.
    pub joining: tokio::sync::Mutex<()>,
    /// Rung when a city's name, place or icon may have changed.
    pub cities_changed: Notify,
    /// How often an open city has been renamed.
    pub renamings: AtomicU64,
    cities: Mutex<HashMap<CityId, CityHandle>>,
    /// The city that the last selection led to. The command line names none, and asks many times.
    selected: Mutex<Option<((PathBuf, String), CityId)>>,
    /// The demos that this core has started.
    demos: Mutex<HashSet<CityId>>,
    news: broadcast::Sender<Arc<News>>,
}

/// An event, encoded once for all who may hear it.
#[derive(Debug)]
pub struct News {
    pub city: CityId,
    pub audience: Actor,
    pub frame: Utf8Bytes,
}

/// Where a city is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CityLocation {
    pub id: CityId,
    pub owner: Slug,
    pub path: PathBuf,
}

impl From<&City> for CityLocation {
    fn from(City { id, owner, path, .. }: &City) -> Self {
        Self { id: id.clone(), owner: owner.clone(), path: path.clone() }
    }
}

impl Hub {
    pub fn new(config: Config, port: u16) -> Self {
        let machine = Arc::new(Machine::new(&config));
        Self {
            room: Room::new(machine.preferences.settings().max_awake),
            machine,
            worker: Arc::new(Worker::new(config.worker.clone())),
            installs: Default::default(),
            downloads: Default::default(),
            sign_ins: Default::default(),
            lines: Default::default(),
            hosting: Default::default(),
            renamings: Default::default(),
            joining: Default::default(),
            replies: Replies::new(frame::runtime_folder(&config.home).join("replies.json")),
            config,
            port,
            owner_token: secret(),
            browsers: Browsers::default(),
            busy: Gauge::default(),
            turns: Gauge::default(),
            stopping: CancellationToken::new(),
            sessions: TaskTracker::new(),
            rearranging: Default::default(),
            cities_changed: Notify::new(),
            cities: Default::default(),
            selected: Default::default(),
            demos: Default::default(),
            news: broadcast::Sender::new(NEWS_BACKLOG),
        }
    }

    pub fn bus_url(&self) -> String {
        format!("ws://127.0.0.1:{}/bus", self.port)
    }

    pub fn owner(&self, named: Option<&str>) -> Slug {
        owner_slug(named.unwrap_or(&self.config.owner))
    }

    pub fn home(&self, owner: &Slug) -> Home {
        self.home_at(self.config.home.clone(), owner)
    }

    fn home_at(&self, root: PathBuf, owner: &Slug) -> Home {
        let bus = self.config.variable("DBUS_SESSION_BUS_ADDRESS").unwrap_or_default();
        Home::new(root, owner.clone(), self.config.user_home.clone()).with_session_bus(bus)
    }

    /// Whether a city is our own demo. Only the core's memory says so, which no folder can claim.
    pub fn is_demo(&self, city: &CityId) -> bool {
        locked(&self.demos).contains(city)
    }

    /// Gives the id of a demo that is about to be built.
    pub fn begin_demo(&self) -> CityId {
        let id = CityId::demo(random());
        locked(&self.demos).insert(id.clone());
        id
    }

    /// A demo has a home folder of its own, so that it leaves no trace in the owner's.
    pub fn root_of(&self, city: &CityId) -> PathBuf {
        if self.is_demo(city) {
            demo::root(&self.config.home, city)
        } else {
            self.config.home.clone()
        }
    }

    pub fn home_of(&self, city: &CityId, owner: &Slug) -> Home {
        self.home_at(self.root_of(city), owner).of_demo(self.is_demo(city))
    }

    /// The folder of a city's database.
    pub fn private_folder(&self, city: &CityId) -> PathBuf {
        frame::runtime_folder(&self.root_of(city)).join("cities").join(city.as_str())
    }

    pub fn open_city(&self, id: &CityId) -> Option<CityHandle> {
        locked(&self.cities).get(id).cloned()
    }

    pub fn demos(&self, owner: &Slug) -> Vec<CityLocation> {
        let cities = locked(&self.cities);
        let all = cities.values().map(CityHandle::location);
        all.filter(|it| self.is_demo(&it.id) && it.owner == *owner).cloned().collect()
    }

    /// The writer of the city that `query` names, or of the selected city.
    pub async fn city(self: &Arc<Self>, owner: &Slug, query: Option<String>) -> Result<CityHandle> {
        let selection = query.is_none().then(|| self.home(owner).selection()).flatten();
        let selected = || locked(&self.selected);
        let known = match &query {
            Some(query) => query.parse().ok(),
            None => {
                selected().clone().filter(|it| Some(&it.0) == selection.as_ref()).map(|it| it.1)
            }
        };
        let known = known.and_then(|id| self.open_city(&id));
        if let Some(open) = known.filter(|it| it.location().owner == *owner && it.is_there()) {
            return Ok(open);
        }
        let (hub, owner) = (self.clone(), owner.clone());
        let open = blocking(move || hub.open(&hub.home(&owner).chosen(query.as_deref())?)).await?;
        if let Some(selection) = selection.filter(|(path, _)| *path == open.location().path) {
            *selected() = Some((selection, open.location().id.clone()));
        }
        Ok(open)
    }

    pub fn open(self: &Arc<Self>, city: &City) -> Result<CityHandle> {
        self.open_at(city.into())
    }

    fn open_at(self: &Arc<Self>, location: CityLocation) -> Result<CityHandle> {
        let mut cities = locked(&self.cities);
        let former = match cities.get(&location.id) {
            Some(open) if *open.location() == location && open.is_alive() => {
                return Ok(open.clone());
            }
            Some(open) if open.location().path != location.path && open.is_there() => {
                return Err(twins(open.location(), &location));
            }
            former => former.cloned(),
        };
        let city = CityHandle::start(self.clone(), location.clone(), former, || ())?;
        cities.insert(location.id, city.clone());
        Ok(city)
    }

    /// Does work on a city's files while no writer has them. Its requests wait for the next one.
    pub async fn while_closed<T: Send + 'static>(
        self: &Arc<Self>,
        city: &City,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (done, outcome) = tokio::sync::oneshot::channel();
        {
            let mut cities = locked(&self.cities);
            let former = cities.get(&city.id).cloned();
            let between = move || _ = done.send(work());
            cities.insert(
                city.id.clone(),
                CityHandle::start(self.clone(), city.into(), former, between)?,
            );
        }
        outcome.await.map_err(Error::internal)?
    }

    /// Closes the writers whose folders have gone, so that a backup can take such a city's place.
    pub async fn close_vanished(&self) {
        let gone: Vec<_> =
            locked(&self.cities).extract_if(|_, it| !it.location().path.exists()).collect();
        futures_util::future::join_all(gone.iter().map(|(_, city)| city.close())).await;
    }

    /// Opens each city that an earlier core served, so that its unfinished work goes on.
    pub fn reopen_cities(self: &Arc<Self>) {
        for Whereabouts { id, owner, path, .. } in self.home(&self.owner(None)).whereabouts() {
            if path.exists() {
                logged(self.open_at(CityLocation { id, owner, path }));
            }
        }
    }

    /// Reads `settings.json` again, which may have been edited by hand, and says what is wrong in it.
    pub fn settings_faults(&self) -> Vec<Fault> {
        let preferences = &self.machine.preferences;
        if preferences.reload() {
            self.room.set_limit(preferences.settings().max_awake);
            self.nudge_cities();
        }
        preferences.faults()
    }

    /// Has every city look again at what holds for the whole home folder.
    pub fn nudge_cities(&self) {
        locked(&self.cities).values().for_each(CityHandle::nudge);
    }

    /// Has every open city take up the work on its documents that waited for a model.
    pub fn resume_indexing(&self) {
        locked(&self.cities).values().for_each(CityHandle::resume_indexing);
    }

    /// [`Self::nudge_cities`], returning once each program that has lost something by it has gone.
    pub async fn revoke_in_cities(&self) {
        self.nudge_cities();
        let cities: Vec<_> = locked(&self.cities).values().cloned().collect();
        let revoked = cities.iter().map(async |city| {
            cutoff::until_gone(city.revoke().await.unwrap_or_default()).await;
        });
        // A city on a disk that hangs revokes when it next can.
        tokio::time::timeout(CLOSING_TIME, futures_util::future::join_all(revoked)).await.ok();
    }

    pub fn forget(&self, city: &CityId) {
        locked(&self.cities).remove(city);
        locked(&self.demos).remove(city);
    }

    pub fn publish(&self, location: &CityLocation, audience: Actor, event: Event) {
        if matches!(event, Event::CitiesChanged) {
            self.cities_changed.notify_one();
        }
        if !self.is_watched() {
            return;
        }
        let frame = CoreFrame::Event { city: location.id.clone(), event };
        if let Some(frame) = logged(serde_json::to_string(&frame).map_err(Error::internal)) {
            let city = location.id.clone();
            self.news.send(Arc::new(News { city, audience, frame: frame.into() })).ok();
        }
    }

    pub fn is_watched(&self) -> bool {
        self.news.receiver_count() > 0
    }

    pub fn news(&self) -> broadcast::Receiver<Arc<News>> {
        self.news.subscribe()
    }

    /// Closes every city, and waits for their runtimes to end.
    pub async fn close(&self) {
        self.stopping.cancel();
        let cities: Vec<_> = locked(&self.cities).drain().map(|(_, city)| city).collect();
        let closed = async {
            futures_util::future::join_all(cities.iter().map(CityHandle::close)).await;
            self.sessions.close();
            self.sessions.wait().await;
        };
        if tokio::time::timeout(CLOSING_TIME, closed).await.is_err() {
            tracing::warn!("a city or a runtime did not close in time");
        }
        self.machine.host.finish_renewals().await;
    }
}

fn twins(open: &CityLocation, other: &CityLocation) -> Error {
    let (open, other) = (open.path.display(), other.path.display());
    Error::new(
        Code::Conflict,
        format!("{other} has the same id as {open}, so one is a copy of the other."),
        "Move the copy away, or give it another `id` in its city.yml.",
    )
    .owner_message(format!("{other} and {open} are copies of one city."))
    .owner_hint("Move the copy out of your cities' folder.")
}

/// Runs file work off the threads that serve the bus.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}
