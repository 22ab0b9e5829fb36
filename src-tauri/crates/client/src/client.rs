//! Calls that outlast a dropped connection.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use city_protocol::{
    Code, Command, Error, Json, Result,
    frame::{ClientFrame, Request, Welcome},
};
use serde_json::Value;
use tokio::sync::Mutex;

use crate::{
    Events, Hello,
    connection::{Connection, encode, request, unreachable, unreadable},
    home::listed_endpoint,
    start::{POLL, reach},
};

/// How often one request is sent, so that a request that kills the core does not do so for ever.
const SENDINGS: u32 = 3;
const CLOSING_PAUSE: Duration = Duration::from_millis(100);
/// How long an agent waits for the owner to bring a lost core back.
const RETURN_PATIENCE: Duration = Duration::from_secs(5);

/// How a client comes by the core's address.
enum Route {
    /// It was told.
    Given { url: String },
    /// It reads the address, and never the token, from `core.json`.
    Listed { home: PathBuf },
    /// It is the owner's, and starts the core if it must.
    Started { home: PathBuf, program: PathBuf },
}

impl Route {
    async fn open(&self, hello: &Hello) -> Result<Connection> {
        match self {
            Self::Given { url } => Connection::open(url, hello.clone()).await,
            Self::Listed { home } => {
                let core = listed_endpoint(home).ok_or_else(|| unreachable("it is not running"))?;
                Connection::open(&core.url, hello.clone()).await
            }
            Self::Started { home, program } => {
                Ok(reach(home, std::process::Command::new(program), hello).await?.connection)
            }
        }
    }

    async fn reopen(&self, hello: &Hello) -> Result<Connection> {
        let deadline = Instant::now() + RETURN_PATIENCE;
        loop {
            let opened = self.open(hello).await;
            let may_return = matches!(self, Self::Listed { .. }) && Instant::now() < deadline;
            match opened {
                Err(error) if error.code == Code::Unavailable && may_return => {}
                opened => return opened,
            }
            tokio::time::sleep(POLL).await;
        }
    }
}

struct Line {
    route: Route,
    hello: Hello,
    welcome: Welcome,
    connection: Mutex<Connection>,
}

/// A client of the bus. Clones share one connection, and their calls may overlap.
///
/// When the connection drops, the next call opens another. A request that had no reply is sent
/// again under the same id, which the core takes as one command.
#[derive(Clone)]
pub struct Client {
    line: Arc<Line>,
    city: Option<String>,
    acting_as: Option<String>,
    sync: Option<bool>,
}

impl Client {
    /// A client of the core at this address, and of no other.
    pub async fn connect(url: &str, hello: Hello) -> Result<Self> {
        Self::over(Route::Given { url: url.to_owned() }, hello).await
    }

    /// The owner's client, which starts `program serve` whenever no core answers.
    pub async fn owner(
        home: &Path,
        program: &Path,
        owner: Option<String>,
        watch: bool,
    ) -> Result<Self> {
        let route = Route::Started { home: home.to_owned(), program: program.to_owned() };
        Self::over(route, Hello { token: String::new(), owner, watch }).await
    }

    /// An external agent's client. It follows the core through a restart, and never starts it.
    pub async fn agent(home: &Path, hello: Hello) -> Result<Self> {
        Self::over(Route::Listed { home: home.to_owned() }, hello).await
    }

    async fn over(route: Route, hello: Hello) -> Result<Self> {
        let connection = route.open(&hello).await?;
        let welcome = connection.welcome.clone();
        let line = Line { route, hello, welcome, connection: Mutex::new(connection) };
        Ok(Self { line: Arc::new(line), city: None, acting_as: None, sync: None })
    }

    /// Who the core took this client to be.
    pub fn welcome(&self) -> &Welcome {
        &self.line.welcome
    }

    /// The same client, for the city with this id, name, slug or absolute path.
    #[must_use]
    pub fn in_city(&self, city: impl Into<String>) -> Self {
        Self { city: Some(city.into()), ..self.clone() }
    }

    /// The owner's client, acting for an `external` agent.
    #[must_use]
    pub fn acting_as(&self, agent: impl Into<String>) -> Self {
        Self { acting_as: Some(agent.into()), ..self.clone() }
    }

    /// The same client, acting for nobody else.
    #[must_use]
    pub fn as_itself(&self) -> Self {
        Self { acting_as: None, ..self.clone() }
    }

    /// The same client, each of whose requests sees all edits to the ledger's files.
    #[must_use]
    pub fn syncing(&self) -> Self {
        Self { sync: Some(true), ..self.clone() }
    }

    pub async fn call<C: Command>(&self, input: &C::Input) -> Result<C::Reply> {
        let input = serde_json::to_value(input).map_err(|cause| {
            Error::new(
                Code::InvalidInput,
                format!("The input could not be sent: {cause}."),
                "Use names and paths that are valid Unicode.",
            )
        })?;
        let reply = self.exchange(self.request(C::NAME, input)).await?;
        serde_json::from_str(reply.get()).map_err(unreadable)
    }

    pub async fn call_raw(&self, command: &str, input: Value) -> Result<Value> {
        self.send(self.request(command, input)).await
    }

    /// Sends a request just as it is: its own id, city and agent apply.
    pub async fn send(&self, request: Request) -> Result<Value> {
        serde_json::from_str(self.exchange(request).await?.get()).map_err(unreadable)
    }

    fn request(&self, command: &str, input: Value) -> Request {
        let (city, acting_as) = (self.city.clone(), self.acting_as.clone());
        Request { city, acting_as, sync: self.sync, ..request(command, input) }
    }

    async fn exchange(&self, request: Request) -> Result<Json> {
        let id = request.id.clone();
        let frame = encode(&ClientFrame::Request(request))?;
        for sending in 1..=SENDINGS {
            match self.connection().await?.exchange(&id, frame.clone()).await {
                // A stopping core's cities may say so just before the connection drops.
                Some(Err(error)) if error.code == Code::Unavailable && sending < SENDINGS => {
                    tokio::time::sleep(CLOSING_PAUSE).await;
                }
                Some(reply) => return reply,
                None => {}
            }
        }
        Err(Error::new(
            Code::Unavailable,
            "The core dropped the connection each time, so the command may or may not be done.",
            "Look at `agents-city status` and `agents-city logs` before you try again.",
        )
        .owner_message("City Hall lost its connection, so that may or may not have been done.")
        .owner_hint("Look whether it was, before you try again."))
    }

    /// The events from now on, for a client that said `watch`. Ask for them before reading the
    /// state that they change, so that nothing falls between the two.
    pub async fn events(&self) -> Result<Events> {
        Ok(Events::new(self.clone(), self.connection().await?.subscribe()))
    }

    pub(crate) async fn connection(&self) -> Result<Connection> {
        let Line { route, hello, connection, .. } = &*self.line;
        let mut connection = connection.lock().await;
        if !connection.is_open() {
            // Unboxed, this would be part of every call's future.
            *connection = Box::pin(route.reopen(hello)).await?;
        }
        Ok(connection.clone())
    }
}
