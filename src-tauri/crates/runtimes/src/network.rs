//! A cage's network: its gate, and the ports in the cage that lead there.

#[cfg(target_os = "linux")]
mod callers;
mod draft;
mod gated;
#[cfg(target_os = "linux")]
mod handover;
mod inside;
mod noticed;
mod providers;
mod settings;

use std::{
    collections::BTreeSet,
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
};

use city_gate::{Caller, Gate};
use city_protocol::{Code, Error, Result, network::Passage};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
};

use self::draft::Draft;
pub use self::{
    gated::Gated,
    inside::Inside,
    noticed::{KeyPlaces, Noticed},
};
use crate::{Launch, Program, ToolServer};

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
/// In a network of the cage's own: below the ports that Linux hands out, and no known service's.
#[cfg(target_os = "linux")]
const FIRST_PORT: u16 = 29_170;
/// How many ports an agent has for its own servers, where it shares this computer's loopback.
const OWN_PORTS: usize = 8;

/// Dropping it closes the gate, with every connection.
pub struct Network {
    gate: Gate,
    started: Option<mpsc::Sender<oneshot::Sender<()>>>,
    tasks: JoinSet<()>,
}

/// A launch and its program as they are behind the gate.
pub struct Joined {
    pub network: Network,
    pub launch: Launch,
    pub program: Program,
    /// The ports on this computer's own loopback that the cage must let through.
    pub ports: Vec<u16>,
}

/// Ends the gate's turn when it is dropped, as a terminal's turn is.
pub struct Turn<'a>(&'a Gate);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.end_turn();
        self.0.report();
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        self.tasks.abort_all();
        self.conclude();
    }
}

impl Network {
    /// For a cage with a loopback of its own, in which `fence` opens the ports. It blocks, to read
    /// the runtime's settings.
    #[cfg(target_os = "linux")]
    pub fn apart(
        launch: &Launch,
        program: &Program,
        tools: Option<&ToolServer>,
        fence: &std::path::Path,
    ) -> Result<Joined> {
        let draft = Draft::new(launch, program, tools)?;
        let mut entrances = draft.bridges.clone();
        let free = (FIRST_PORT..).map(|port| SocketAddr::new(LOOPBACK, port));
        let free: Vec<_> = free.filter(|it| !entrances.contains_key(it)).take(2).collect();
        entrances.extend(free.iter().copied().zip(draft.entrances()));
        let handover = handover::Handover::new(entrances).map_err(unopened)?;

        let mut joined = draft.join(&free);
        joined.program = handover.fenced(&joined.program, fence);
        joined
            .launch
            .grants
            .push(city_protocol::permission::Grant::Socket { path: handover.socket.clone() });
        let (Network { gate, started, tasks }, (tell, told)) =
            (&mut joined.network, mpsc::channel(1));
        *started = Some(tell);
        tasks.spawn(handover.serve(gate.clone(), launch.runtime.is_named(), told));
        Ok(joined)
    }

    /// For a cage that shares this computer's loopback, and is kept to some of its ports. It blocks.
    pub fn shared(
        launch: &Launch,
        program: &Program,
        tools: Option<&ToolServer>,
    ) -> Result<Joined> {
        let draft = Draft::new(launch, program, tools)?;
        let (entrances, bridges) = (Vec::from_iter(draft.entrances()), draft.bridges.clone());
        let bind = |_| {
            let listener = TcpListener::bind((LOOPBACK, 0))?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?, tokio::net::TcpListener::from_std(listener)?))
        };
        let bound =
            (0..entrances.len() + OWN_PORTS).map(bind).collect::<io::Result<(Vec<_>, Vec<_>)>>();
        let (addresses, listeners) = bound.map_err(unopened)?;

        let mut joined = draft.join(&addresses);
        let own: Vec<_> =
            addresses[entrances.len()..].iter().map(|it| it.port().to_string()).collect();
        let own = [("PORT", own[0].clone()), ("CITY_PORTS", own.join(" "))];
        joined.program.variables.extend(own.map(|(name, value)| (name.into(), value.into())));
        joined.ports = addresses.iter().chain(bridges.keys()).map(SocketAddr::port).collect();
        let mut seen = BTreeSet::new();
        joined.ports.retain(|&port| seen.insert(port));
        let Network { gate, tasks, .. } = &mut joined.network;
        for (listener, entrance) in listeners.into_iter().zip(entrances) {
            tasks.spawn(gate.clone().serve(listener, entrance, Arc::new(|_, _| Caller::Unknown)));
        }
        Ok(joined)
    }

    /// To be called before the first prompt. No process that comes later counts as the runtime.
    pub async fn started(&mut self) {
        self.tasks.spawn(self.gate.clone().keep_reporting());
        let (done, settled) = oneshot::channel();
        if let Some(started) = self.started.take()
            && started.send(done).await.is_ok()
        {
            settled.await.ok();
        }
    }

    pub fn appoint(&self, usher: Arc<dyn city_gate::Usher>) {
        self.gate.appoint(usher);
    }

    pub fn begin_turn(&self) -> Turn<'_> {
        self.gate.begin_turn();
        Turn(&self.gate)
    }

    /// For a program that has ended and took no turns: a sentence for each host that it was refused.
    pub fn conclude(&self) -> Vec<String> {
        self.gate.end_turn();
        let refused = self.gate.report().into_iter().filter(|it| it.passage == Passage::Refused);
        refused.map(|it| format!("It was not allowed to reach {}.", it.host)).collect()
    }
}

fn unopened(cause: io::Error) -> Error {
    let message = format!("The agent's way to the network could not be opened ({cause}).");
    Error::new(Code::CageFailed, message, "Close some programs, then try again.")
}
