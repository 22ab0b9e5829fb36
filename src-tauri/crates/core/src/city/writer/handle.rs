//! How the rest of the core reaches a city's writer.

use std::thread;

use city_protocol::{
    city::Overview,
    frame::{Request, Topic},
};
use tokio::{
    runtime::Handle,
    sync::{mpsc, oneshot},
};

use super::{Writer, city_commands};
use crate::{
    city::{
        Message, OpenCity,
        access::{Caller, Credential},
        effects::Effects,
        pending::Pending,
        programs,
    },
    cutoff::Switch,
    hub::{CityLocation, Hub},
    prelude::*,
};

const QUEUE: usize = 1024;

#[derive(Clone)]
pub struct CityHandle {
    location: Arc<CityLocation>,
    inbox: mpsc::Sender<Message>,
}

impl CityHandle {
    /// Starts a writer, once the city's `former` one, if any, has closed and `between` is done.
    pub fn start(
        hub: Arc<Hub>,
        location: CityLocation,
        former: Option<Self>,
        between: impl FnOnce() + Send + 'static,
    ) -> Result<Self> {
        let (sender, mut inbox) = mpsc::channel(QUEUE);
        let city = Self { location: Arc::new(location.clone()), inbox: sender.clone() };
        sender.try_send(Message::Refresh).ok();
        let runtime = Handle::current();
        let write = move || {
            if let Some(former) = former {
                runtime.block_on(former.close());
            }
            between();
            // A city that cannot be opened is tried again at each message, and says why not.
            while let Some(message) = inbox.blocking_recv() {
                match (Writer::open(&hub, &location, &runtime, &sender), message) {
                    (Ok(writer), message) => return writer.run(message, &mut inbox),
                    (Err(error), Message::Request { reply, .. }) => _ = reply.send(Err(error)),
                    (Err(error), Message::Visit(visit)) => visit(Err(error)),
                    (Err(_), Message::Close) => return,
                    (Err(error), _) => tracing::error!("{error}"),
                }
            }
        };
        thread::Builder::new().name("city".to_owned()).spawn(write).map_err(Error::internal)?;
        Ok(city)
    }

    pub fn location(&self) -> &CityLocation {
        &self.location
    }

    pub fn is_alive(&self) -> bool {
        !self.inbox.is_closed()
    }

    /// Whether the writer runs, and its folder has not been moved from under it.
    pub fn is_there(&self) -> bool {
        self.is_alive() && self.location.path.exists()
    }

    /// The request is queued at once, before the reply is waited for.
    pub fn request(
        &self,
        credential: Credential,
        request: Request,
    ) -> impl Future<Output = Result<Json>> + use<> {
        let (reply, replied) = oneshot::channel();
        self.inbox.try_send(Message::Request { credential, request, reply }).ok();
        async { replied.await.map_err(|_| unavailable())? }
    }

    pub async fn identify(&self, token: String) -> Result<Caller> {
        self.run(move |city| city.turns.identify(city, &token)).await
    }

    /// The city as it stands, and all that waits for the owner in it.
    pub async fn needs(&self) -> Result<(Overview, Vec<Pending>)> {
        self.run(|city| Ok(city_commands::overview(city))).await
    }

    /// Has a feature do something in the writer, and gives its result.
    pub async fn visit<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Effects) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(|city| act(city.effects())).await
    }

    /// Kills each program that has more than it would be given now, and gives all that are dying.
    pub async fn revoke(&self) -> Result<Vec<Switch>> {
        self.run(|city| Ok(programs::revoke_taken(city))).await
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut OpenCity) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, replied) = oneshot::channel();
        let visit = move |city: Result<&mut OpenCity>| _ = reply.send(city.and_then(act));
        self.inbox.send(Message::Visit(Box::new(visit))).await.ok();
        replied.await.map_err(|_| unavailable())?
    }

    pub fn nudge(&self) {
        self.inbox.try_send(Message::Changed(Topic::Settings)).ok();
    }

    pub fn resume_indexing(&self) {
        let visit = |city: Result<&mut OpenCity>| _ = city.map(|city| city.resume_indexing());
        self.inbox.try_send(Message::Visit(Box::new(visit))).ok();
    }

    /// Returns once the writer has let go of the city's files.
    pub async fn close(&self) {
        self.inbox.send(Message::Close).await.ok();
        self.inbox.closed().await;
    }
}

pub fn unavailable() -> Error {
    Error::new(Code::Unavailable, "This city is busy or closing.", "Try again in a moment.")
}
