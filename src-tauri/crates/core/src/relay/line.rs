//! An owner's line to the relay. Each city with a remote road holds it, and it closes with the last.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, Weak},
};

use city_roads::{Connection, Keys, Opened};
use city_rules::road::{Parcel, Remote};
use tokio::{
    runtime::Handle,
    sync::{Notify, watch},
    time::timeout,
};
use tokio_util::task::AbortOnDropHandle;

use super::Account;
use crate::{
    hub::{Hub, blocking},
    prelude::*,
};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Lines(Mutex<HashMap<Slug, Weak<Line>>>);

pub struct Line {
    state: watch::Sender<State>,
    hurry: Arc<Notify>,
    task: Mutex<Option<AbortOnDropHandle<()>>>,
}

#[derive(Clone)]
pub enum State {
    Opening,
    Open(Arc<Session>),
    Closed(Error),
}

pub struct Session {
    connection: Connection,
    keys: Arc<Keys>,
}

impl Lines {
    fn all(&self) -> MutexGuard<'_, HashMap<Slug, Weak<Line>>> {
        locked(&self.0)
    }

    pub fn find(&self, owner: &Slug) -> Option<Arc<Line>> {
        self.all().get(owner)?.upgrade()
    }

    pub fn hold(&self, hub: &Arc<Hub>, owner: &Slug, runtime: &Handle) -> Arc<Line> {
        let mut all = self.all();
        all.get(owner).and_then(Weak::upgrade).unwrap_or_else(|| {
            let line = Line {
                state: watch::Sender::new(State::Opening),
                hurry: Arc::default(),
                task: Mutex::default(),
            };
            let line = Arc::new(line);
            line.restart(hub, owner, runtime);
            all.insert(owner.clone(), Arc::downgrade(&line));
            line
        })
    }
}

impl Line {
    pub fn state(&self) -> State {
        self.state.borrow().clone()
    }

    /// Drops the connection, and asks the keychain again.
    pub fn restart(&self, hub: &Arc<Hub>, owner: &Slug, runtime: &Handle) {
        let mut task = locked(&self.task);
        task.take();
        self.state.send_replace(State::Opening);
        let tending = Tending {
            hub: hub.clone(),
            owner: owner.clone(),
            state: self.state.clone(),
            hurry: self.hurry.clone(),
        };
        *task = Some(AbortOnDropHandle::new(runtime.spawn(tending.run())));
    }

    /// Ends the pause before its next try.
    pub fn hurry(&self) {
        self.hurry.notify_one();
    }

    /// Waits for the first try to succeed or fail.
    pub async fn tried(&self) {
        self.state.subscribe().wait_for(|it| !matches!(it, State::Opening)).await.ok();
    }
}

impl Session {
    pub async fn post(
        &self,
        from: &CityId,
        to: &str,
        remote: &Remote,
        parcel: Parcel,
    ) -> Result<()> {
        self.connection.post(&remote.mailbox, self.keys.seal(from, to, &remote.keys, parcel)?).await
    }
}

struct Tending {
    hub: Arc<Hub>,
    owner: Slug,
    state: watch::Sender<State>,
    hurry: Arc<Notify>,
}

impl Tending {
    async fn run(self) {
        let (hub, owner) = (self.hub.clone(), self.owner.clone());
        let (credential, keys) = match blocking(move || Account::unlock(&hub, &owner)).await {
            Ok((credential, keys)) => (credential, Arc::new(keys)),
            // Only the owner has it try again, since each try may put a password prompt before them.
            Err(error) => return self.set(State::Closed(error)),
        };
        let mut pause = FIRST_PAUSE;
        loop {
            let error = match Connection::open(&credential).await {
                Ok(connection) => {
                    pause = FIRST_PAUSE;
                    let session = Arc::new(Session { connection, keys: keys.clone() });
                    self.set(State::Open(session.clone()));
                    let Err(error) = self.collect(&session).await;
                    error
                }
                Err(error) => error,
            };
            self.set(State::Closed(error));
            timeout(pause, self.hurry.notified()).await.ok();
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    fn set(&self, state: State) {
        let former = self.state.send_replace(state.clone());
        match (former, state) {
            (State::Closed(former), State::Closed(error)) if former == error => return,
            (_, State::Closed(error)) => tracing::warn!("{}", error.message),
            _ => {}
        }
        self.hub.nudge_cities();
    }

    /// What no city takes is let go all the same, so that it holds up nothing behind it. Its sender
    /// keeps it until there is a receipt.
    async fn collect(&self, session: &Session) -> Result<std::convert::Infallible> {
        loop {
            let delivery = session.connection.next().await?;
            let taken = match session.keys.open(delivery.bytes()) {
                Some(opened) => self.hand_over(opened).await,
                None => Err(Error::new(Code::Damaged, "It was altered, or is not for us.", "")),
            };
            if self.hub.stopping.is_cancelled() {
                std::future::pending::<()>().await;
            }
            if let Err(error) = taken {
                tracing::warn!("a parcel from the relay was refused: {}", error.message);
            }
            session.connection.take(delivery).await?;
        }
    }

    async fn hand_over(&self, opened: Opened) -> Result<()> {
        let city = self.hub.city(&self.owner, Some(opened.recipient().to_string())).await?;
        city.visit(|city| crate::city::take_sealed(city, opened)).await
    }
}
