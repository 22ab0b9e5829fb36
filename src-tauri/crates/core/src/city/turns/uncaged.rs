//! No cage, no start: on a computer that has none, work waits until the owner has agreed.

use std::{sync::Arc, time::Duration};

use city_protocol::{Slug, agent::Agent};

use super::schedule;
use crate::{city::OpenCity, demo, hub::Hub};

/// How long the opening of a city waits to learn whether there is a cage.
const PATIENCE: Duration = Duration::from_secs(3);

/// Nothing starts, and nothing true can be said of an agent, until the cage has been tried.
pub async fn try_cage(hub: Arc<Hub>) {
    if hub.machine.host.known_cage().is_none() {
        let trying = tokio::spawn(async move {
            hub.machine.cage().await;
            hub.nudge_cities();
        });
        tokio::time::timeout(PATIENCE, trying).await.ok();
    }
}

pub fn may_start(city: &OpenCity, agent: &Slug) -> bool {
    city.hub.machine.lets_programs_run() || plays_the_demo(city, agent)
}

/// Whether it has work that waits for the owner's word on the cage.
pub fn awaits_agreement(city: &OpenCity, agent: &Slug) -> bool {
    city.hub.machine.awaits_agreement()
        && city.is_launched(agent)
        && !plays_the_demo(city, agent)
        && city
            .turns
            .slots
            .get(agent)
            .is_some_and(|slot| schedule::first_mail(city, slot).is_some())
}

/// An agent as the owner is told of it: whatever its card says, no cage means not caged.
pub fn as_it_runs(city: &OpenCity, agent: Agent) -> Agent {
    Agent { caged: agent.caged && !city.hub.machine.lacks_cage(), ..agent }
}

pub fn plays_the_demo(city: &OpenCity, agent: &Slug) -> bool {
    city.agent(agent).is_some_and(|agent| demo::is_scripted(&city.hub, &city.location.id, agent))
}

/// Whether any agent has work that waits for the owner's word on the cage.
pub fn anyone_awaits_agreement(city: &OpenCity) -> bool {
    city.turns.slots.keys().any(|agent| awaits_agreement(city, agent))
}
