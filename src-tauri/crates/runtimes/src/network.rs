//! A cage's network: its gate, and the ports in the cage that lead there.

#[cfg(target_os = "linux")]
mod callers;
mod gated;
#[cfg(target_os = "linux")]
mod handover;
mod inside;
mod providers;
mod settings;

use std::{
    collections::BTreeMap,
    ffi::OsString,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
    path::Path,
    sync::Arc,
};

use city_gate::{Caller, Entrance, Gate, Key, Owner, Permits, Setup, address_of};
use city_protocol::{
    Code, Error, Result,
    frame::variable,
    leave::{Approvals, Grant},
    network::Address,
};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
};
use url::Url;
use uuid::Uuid;

use self::settings::Settings;
pub use self::{gated::Gated, inside::Inside};
use crate::{Launch, Program, ToolServer};

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
/// In a network of the cage's own: below the ports that Linux hands out, and no known service's.
const FIRST_PORT: u16 = 29_170;
/// How many ports an agent has for its own servers, where it shares this computer's loopback.
const OWN_PORTS: usize = 8;

/// Dropping it closes the gate, with every connection.
pub struct Network {
    gate: Gate,
    started: Option<mpsc::Sender<oneshot::Sender<()>>>,
    ports: JoinSet<()>,
}

/// A launch and its program as they are behind the gate.
pub struct Joined {
    pub network: Network,
    pub launch: Launch,
    pub program: Program,
    /// The ports on this computer's own loopback that the cage must let through.
    pub ports: Vec<u16>,
}

/// Ends the gate's turn when it is dropped.
pub struct Running<'a>(&'a Gate);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.end_turn();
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
        fence: &Path,
    ) -> Result<Joined> {
        let draft = Draft::new(launch, program, tools)?;
        let mut entrances = draft.bridges.clone();
        let free = (FIRST_PORT..).map(|port| SocketAddr::new(LOOPBACK, port));
        let free: Vec<_> = free.filter(|it| !entrances.contains_key(it)).take(2).collect();
        entrances.extend(free.iter().copied().zip(draft.entrances()));
        let handover = handover::Handover::new(entrances).map_err(unopened)?;

        let mut joined = draft.join(&free);
        joined.program = handover.fenced(&joined.program, fence);
        joined.launch.grants.push(Grant::Socket { path: handover.socket.clone() });
        let (Network { gate, started, ports }, (tell, told)) =
            (&mut joined.network, mpsc::channel(1));
        *started = Some(tell);
        ports.spawn(handover.serve(gate.clone(), launch.runtime.is_named(), told));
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
        let Network { gate, ports, .. } = &mut joined.network;
        for (listener, entrance) in listeners.into_iter().zip(entrances) {
            ports.spawn(gate.clone().serve(listener, entrance, Arc::new(|_, _| Caller::Unknown)));
        }
        Ok(joined)
    }

    /// To be called before the first prompt. No process that comes later counts as the runtime.
    pub async fn started(&mut self) {
        let (done, settled) = oneshot::channel();
        if let Some(started) = self.started.take()
            && started.send(done).await.is_ok()
        {
            settled.await.ok();
        }
    }

    pub fn begin_turn(&self) -> Running<'_> {
        self.gate.begin_turn();
        Running(&self.gate)
    }

    /// What has passed, a line for each host, for a command that has no turn to report it in.
    pub fn receipt(&self) -> String {
        use city_protocol::network::{Passage, Visit};
        let line = |Visit { host, passage, sent }| match passage {
            Passage::Provider | Passage::Reached => {
                format!("\nCity Hall: it reached {host}, and sent {sent} bytes.")
            }
            Passage::Refused | Passage::Telemetry => {
                format!("\nCity Hall: it was not allowed to reach {host}.")
            }
        };
        self.gate.visits().into_iter().map(line).collect()
    }
}

/// A gate whose ports are not yet chosen.
struct Draft {
    gate: Gate,
    launch: Launch,
    program: Program,
    /// With the address that the runtime would have sent it to.
    key: Option<(Key, Url)>,
    /// What is on this computer, at the same addresses as outside.
    bridges: BTreeMap<SocketAddr, Entrance>,
}

impl Draft {
    fn new(launch: &Launch, program: &Program, tools: Option<&ToolServer>) -> Result<Self> {
        let settings = Settings::read(launch, program);
        let key = settings.key(launch, format!("city-hall-{}", Uuid::new_v4().simple()))?;
        let provider = settings.provider(key.as_ref().map(|(key, _)| &key.provider));
        let unasked = launch.approvals == Some(Approvals::Never);
        let permits = Permits { grants: launch.grants.clone(), unasked };

        let local = permits.local_addresses().chain(provider.addresses.iter().cloned());
        let local = local.map(|address| (address.clone(), Entrance::Bridge(address)));
        let bus = tools.and_then(bus).map(|address| (address.clone(), Entrance::Bus(address)));
        let mut bridges = BTreeMap::new();
        for (address, entrance) in bus.into_iter().chain(local).filter(|(it, _)| it.is_loopback()) {
            for place in places(&address) {
                bridges.entry(place).or_insert_with(|| entrance.clone());
            }
        }

        let owner = launch.owner.clone().unwrap_or_else(|| Owner::absent(permits));
        let (proxies, authorities) = (settings.proxies(), settings.authorities());
        let gate = Gate::new(Setup { provider, owner, proxies, authorities });
        let mut program = program.clone();
        program.variables.extend(settings.handed_on);
        Ok(Self { gate, launch: launch.clone(), program, key, bridges })
    }

    fn entrances(&self) -> impl Iterator<Item = Entrance> {
        [Entrance::Proxy]
            .into_iter()
            .chain(self.key.iter().map(|(key, _)| Entrance::Key(key.clone())))
    }

    /// `addresses` begins with one for each of its entrances.
    fn join(self, addresses: &[SocketAddr]) -> Joined {
        let Self { gate, mut launch, mut program, key, .. } = self;
        let key_address = key
            .as_ref()
            .zip(addresses.get(1))
            .and_then(|((_, url), port)| Url::parse(&format!("http://{port}{}", url.path())).ok());
        launch.key = key.map(|(key, _)| key.stand_in.into());
        let proxy = addresses.first().copied();
        launch.inside = Inside { gate: Some(gate.clone()), proxy, key_address };
        for (name, value) in launch.inside.variables() {
            // Java's options are a list, to which the owner may have granted more.
            let theirs =
                program.variables.get(&OsString::from(&name)).filter(|_| name.ends_with("_OPTS"));
            let value = theirs.map_or(value.clone(), |it| format!("{} {value}", it.display()));
            program.variables.insert(name.into(), value.into());
        }
        let network = Network { gate, started: None, ports: JoinSet::new() };
        Joined { network, launch, program, ports: Vec::new() }
    }
}

fn bus(tools: &ToolServer) -> Option<Address> {
    let (_, url) = tools.env.iter().find(|(name, _)| name == variable::BUS)?;
    address_of(&url.parse().ok()?)
}

/// Where a program in the cage may look for an address on this computer.
fn places(address: &Address) -> impl Iterator<Item = SocketAddr> {
    let usual = [LOOPBACK, Ipv6Addr::LOCALHOST.into()];
    let named = address.ip().filter(|ip| ip.is_loopback() && !usual.contains(ip));
    named.map_or(usual.to_vec(), |ip| vec![ip]).into_iter().map(|ip| (ip, address.port()).into())
}

fn unopened(cause: io::Error) -> Error {
    let message = format!("The agent's way to the network could not be opened ({cause}).");
    Error::new(Code::CageFailed, message, "Close some programs, then try again.")
}
