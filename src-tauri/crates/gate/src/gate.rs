//! One cage's gate, and the ports on which it listens.

mod connection;
#[cfg(test)]
mod tests;

use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Duration,
};

use city_protocol::network::{Address, Passage, Visit};
use tokio::{net::TcpListener, task::JoinSet, time::sleep};

use crate::{
    Key, Owner, Provider, Proxies, Usher, dial::Dialler, rules::Rules, tally::Tally, tls::Tls,
};

/// On one port. More wait until one has ended, so a command cannot crowd out the bus.
const MAX_CONNECTIONS: usize = 256;
/// For when the computer is out of file descriptors.
const BEFORE_NEXT_TRY: Duration = Duration::from_millis(100);
const BETWEEN_REPORTS: Duration = Duration::from_millis(500);

pub struct Setup {
    pub provider: Provider,
    pub owner: Owner,
    pub proxies: Proxies,
    /// Files of certificates that the owner trusts, beside the system's.
    pub authorities: Vec<PathBuf>,
}

/// What a port in the cage leads to.
#[derive(Clone)]
pub enum Entrance {
    /// An HTTP proxy.
    Proxy,
    /// The provider, with a key added.
    Key(Key),
    /// One address on this computer, for as long as that is the provider's or is granted.
    Bridge(Address),
    /// City Hall's own bus, which knows each caller by its token.
    Bus(Address),
}

/// Who has made a connection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Runtime,
    /// Anything that the runtime has started.
    Command,
    /// This system cannot tell them apart.
    Unknown,
}

/// Given a connection's two ends, the caller's first.
pub type Identify = Arc<dyn Fn(SocketAddr, SocketAddr) -> Caller + Send + Sync>;

#[derive(Clone)]
pub struct Gate(Arc<Parts>);

struct Parts {
    rules: Rules,
    dialler: Dialler,
    tally: Tally,
    owner: Mutex<Owner>,
    usher: OnceLock<Arc<dyn Usher>>,
}

impl Gate {
    pub fn new(Setup { provider, owner, proxies, authorities }: Setup) -> Self {
        let dialler = Dialler { proxies, tls: Tls::new(authorities) };
        Self(Arc::new(Parts {
            rules: Rules::new(provider, owner.clone()),
            owner: Mutex::new(owner),
            dialler,
            tally: Tally::default(),
            usher: OnceLock::new(),
        }))
    }

    /// Only the first counts.
    pub fn appoint(&self, usher: Arc<dyn Usher>) {
        self.0.usher.get_or_init(|| usher);
    }

    /// Serves until it is dropped, which ends its connections.
    pub async fn serve(self, listener: TcpListener, entrance: Entrance, identify: Identify) {
        let mut connections = JoinSet::new();
        loop {
            tokio::select! {
                Some(_) = connections.join_next() => {}
                accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS => {
                    let Ok((stream, _)) = accepted else {
                        sleep(BEFORE_NEXT_TRY).await;
                        continue;
                    };
                    let (gate, entrance) = (self.0.clone(), entrance.clone());
                    connections.spawn(connection::serve(gate, stream, entrance, identify.clone()));
                }
            }
        }
    }

    pub fn begin_turn(&self) {
        self.0.tally.begin_turn();
        self.0.rules.begin_turn();
    }

    /// Withdraws the open questions, and closes what was allowed only once.
    pub fn end_turn(&self) {
        for host in self.0.rules.end_turn() {
            self.0.tally.add(&host, Passage::Refused, 0);
        }
    }

    /// For the rest of the turn, since the owner has just allowed its web tool to go there.
    pub fn open_for_runtime(&self, host: &str) {
        self.0.rules.open_for_runtime(host);
    }

    /// Tells the owner what has passed since they were last told, and gives the same.
    pub fn report(&self) -> Vec<Visit> {
        // Under the lock, so that a turn's end cannot overtake a report that was taken before it.
        let owner = self.0.owner.lock().unwrap_or_else(PoisonError::into_inner);
        let visits = self.0.tally.take();
        if !visits.is_empty() {
            (owner.tell)(visits.clone());
        }
        visits
    }

    /// Reports as things happen, but not for every piece of a stream. It never ends.
    pub async fn keep_reporting(self) {
        loop {
            self.0.tally.grown().await;
            self.report();
            sleep(BETWEEN_REPORTS).await;
        }
    }
}
