//! A launch's gate, before its ports are chosen.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    net::{Ipv6Addr, SocketAddr},
};

use city_gate::{Entrance, Gate, Key, Owner, Permits, Setup, address_of};
use city_protocol::{Result, frame::variable, network::Address, permission::Approvals};
use tokio::task::JoinSet;
use url::Url;
use uuid::Uuid;

use super::{Inside, Joined, LOOPBACK, Network, settings::Settings};
use crate::{Launch, Program, ToolServer};

pub struct Draft {
    gate: Gate,
    launch: Launch,
    program: Program,
    /// With the address that the runtime would have sent it to.
    key: Option<(Key, Url)>,
    /// What is on this computer, at the same addresses as outside.
    pub bridges: BTreeMap<SocketAddr, Entrance>,
}

impl Draft {
    pub fn new(launch: &Launch, program: &Program, tools: Option<&ToolServer>) -> Result<Self> {
        let settings = Settings::read(launch, program);
        let key = settings.key(launch, format!("city-hall-{}", Uuid::new_v4().simple()))?;
        let mut provider = settings.provider(key.as_ref().map(|(key, _)| &key.provider));
        // Whatever else its settings name is not for this agent to use.
        if launch.provider.is_some() || launch.private {
            let unused = std::mem::take(&mut provider.addresses);
            provider.telemetry.extend(unused.iter().map(Address::label));
        }
        let unasked = launch.approvals == Some(Approvals::Never);
        let permits = Permits { grants: launch.grants.clone(), unasked, private: launch.private };

        let local = permits.local_addresses().chain(provider.addresses.iter().cloned());
        let local = local.filter(|_| !launch.private);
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

    pub fn entrances(&self) -> impl Iterator<Item = Entrance> {
        [Entrance::Proxy]
            .into_iter()
            .chain(self.key.iter().map(|(key, _)| Entrance::Key(key.clone())))
    }

    /// `addresses` begins with one for each of its entrances.
    pub fn join(self, addresses: &[SocketAddr]) -> Joined {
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
        let network = Network { gate, started: None, tasks: JoinSet::new() };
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
