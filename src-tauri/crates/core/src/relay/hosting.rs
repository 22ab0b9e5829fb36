//! The relay that this computer runs for a household or an office, and who is let in to it.

use std::sync::Mutex;

use city_protocol::{
    frame,
    road::{Admission, AdmitToRelay, HostedRelay, HostingState, JoinRelay, StartRelay},
};
use city_roads::{Credential, Membership, relay::Relay};
use city_store::{files, spoken_slug};

use super::{
    Account, Visit,
    server::{self, Server},
};
use crate::{hub::Hub, prelude::*};

/// While this file is in the relay's folder, each new core starts the relay.
const WANTED: &str = "started";

#[derive(Default)]
pub struct Hosting {
    server: Mutex<Option<Server>>,
    /// Held while it is started, stopped or told of a person.
    changing: tokio::sync::Mutex<()>,
}

pub fn folder(hub: &Hub) -> PathBuf {
    frame::runtime_folder(&hub.config.home).join("relay")
}

fn is_wanted(hub: &Hub) -> bool {
    folder(hub).join(WANTED).exists()
}

pub fn resume(hub: &Arc<Hub>) {
    if is_wanted(hub) {
        launch(hub);
    }
}

/// Where others reach an owner's relay. Its own host knows it only by loopback.
pub fn public_servers(hub: &Hub, membership: Membership) -> Vec<String> {
    let ours = Relay::open(&folder(hub)).ok().filter(|it| *it.id() == membership.relay);
    ours.map_or(membership.servers, |relay| relay.servers_for_guests())
}

fn launch(hub: &Arc<Hub>) {
    *locked(&hub.hosting.server) = Some(Server::start(hub));
}

async fn halt(hub: &Hub) {
    let server = locked(&hub.hosting.server).take();
    if let Some(server) = server {
        server.stop().await;
    }
}

async fn restart(hub: &Arc<Hub>) {
    halt(hub).await;
    launch(hub);
    hub.nudge_cities();
}

fn condition(hub: &Hub) -> server::Condition {
    let server = locked(&hub.hosting.server);
    server.as_ref().map_or((HostingState::Off, None), |it| it.condition.borrow().clone())
}

/// Waits for the server to run or fail. False if it was stopped meanwhile.
async fn comes_up(hub: &Hub) -> Result<bool> {
    let watched = locked(&hub.hosting.server).as_ref().map(|it| it.condition.clone());
    let Some(mut watched) = watched else { return Ok(false) };
    let settled = watched.wait_for(|it| it.0 == HostingState::Running || it.1.is_some()).await;
    settled.map_or(Ok(false), |it| it.1.clone().map_or(Ok(true), Err))
}

/// Nothing, if this computer has never run one.
fn existing(hub: &Hub) -> Result<Option<Relay>> {
    Relay::is_in(&folder(hub)).then(|| Relay::open(&folder(hub))).transpose()
}

fn open(hub: &Hub) -> Result<Relay> {
    if !Relay::is_in(&folder(hub)) {
        let message = "This computer runs no relay.";
        return Err(Error::new(Code::WrongState, message, "Start one first."));
    }
    Relay::household(&folder(hub), None)
}

impl Visit {
    pub(super) async fn hosted(&self) -> Result<HostedRelay> {
        self.blocking(|hub, owner| {
            let (state, problem) = condition(hub);
            let relay = existing(hub)?;
            let membership = Account::read(hub, owner)?.and_then(|account| account.membership);
            let people = relay.iter().flat_map(Relay::owners).filter(|name| name != owner);
            Ok(HostedRelay {
                state,
                problem,
                installed: server::find(hub).is_some(),
                network: relay.as_ref().is_some_and(Relay::is_on_network),
                addresses: relay.iter().flat_map(Relay::addresses).collect(),
                people: people.collect(),
                joined: relay.as_ref().zip(membership).is_some_and(|(it, on)| *it.id() == on.relay),
            })
        })
        .await
    }

    /// One that was off and does not come up is left off. One that was in use goes on trying.
    pub(super) async fn start(&self, input: StartRelay) -> Result<HostedRelay> {
        let StartRelay { network, join, in_file } = input;
        let alone = self.hub.hosting.changing.lock().await;
        let found = move |hub: &Hub, _: &Slug| {
            let was_wanted = is_wanted(hub);
            let was_on_network = existing(hub)?.is_some_and(|it| it.is_on_network());
            let relay = Relay::household(&folder(hub), network)?;
            files::write_private(&folder(hub).join(WANTED), b"")?;
            Ok((was_wanted, relay.is_on_network() != was_on_network))
        };
        let (was_wanted, has_moved) = self.blocking(found).await?;
        if has_moved || matches!(condition(&self.hub).0, HostingState::Off | HostingState::Failed) {
            restart(&self.hub).await;
        }
        drop(alone);

        let is_up = comes_up(&self.hub).await;
        if is_up.is_err() && !was_wanted {
            self.turn_off().await?;
        }
        let (is_up, mut hosted) = (is_up?, self.hosted().await?);
        if is_up && join == Some(true) && !hosted.joined {
            let credential = self.let_in(self.owner.clone(), true).await?.line();
            self.join(JoinRelay { credential, in_file, no_tls: None }).await?;
            hosted.joined = true;
        } else if let Some(line) = self.hub.lines.find(&self.owner) {
            // It need not sit out the pause between its tries.
            line.hurry();
        }
        Ok(hosted)
    }

    pub(super) async fn stop(&self) -> Result<HostedRelay> {
        self.turn_off().await?;
        self.hosted().await
    }

    async fn turn_off(&self) -> Result<()> {
        let _alone = self.hub.hosting.changing.lock().await;
        halt(&self.hub).await;
        self.hub.nudge_cities();
        files::remove_file(&folder(&self.hub).join(WANTED))
    }

    pub(super) async fn admit(&self, input: AdmitToRelay) -> Result<Admission> {
        let (name, replace) = (spoken_slug(&input.name, "guest"), input.replace == Some(true));
        if name == self.owner || (!replace && self.hosted().await?.people.contains(&name)) {
            return Err(Error::new(
                Code::Conflict,
                format!("Someone on this relay is called {} already.", input.name.trim()),
                "Use another name, such as their first and last.",
            ));
        }
        let credential = self.let_in(name.clone(), replace).await?;
        Ok(Admission { name, message: credential.message() })
    }

    pub(super) async fn revoke(&self, name: Slug) -> Result<HostedRelay> {
        self.change_people(move |relay| relay.revoke(&name)).await?;
        self.hosted().await
    }

    async fn let_in(&self, name: Slug, replace: bool) -> Result<Credential> {
        let is_host = name == self.owner;
        self.change_people(move |relay| {
            if replace && relay.owners().contains(&name) {
                relay.revoke(&name)?;
            }
            if is_host { relay.add_owner(name) } else { relay.add_guest(name) }
        })
        .await
    }

    /// Returns once the change holds. A server that cannot be told of it is started again.
    async fn change_people<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Relay) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let _alone = self.hub.hosting.changing.lock().await;
        let changed = self.blocking(|hub, _| {
            let mut relay = open(hub)?;
            change(&mut relay).map(|made| (relay, made))
        });
        let (relay, made) = changed.await?;
        if logged(relay.reload().await).is_none() && condition(&self.hub).0 != HostingState::Off {
            restart(&self.hub).await;
            logged(comes_up(&self.hub).await);
        }
        self.hub.nudge_cities();
        Ok(made)
    }
}
