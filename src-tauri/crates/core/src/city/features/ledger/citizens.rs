//! Which agent each of the ledger's citizens is, and what its card and status may say.

use city_polis::format::{card::Card, slug};
use city_protocol::{
    Actor, Result, Slug,
    agent::{AddAgent, Runtime},
    routing::{Availability, CardFacts},
};
use city_rules::ledger::Event;

use super::import::{self, refusal};
use crate::city::{effects::Effects, features::routing, view::CityView};

/// Enters a line for each agent that has come or gone.
pub fn call_the_roll(city: &mut Effects) -> Result<()> {
    let agents = routing::cards(city).into_iter().map(|card| card.agent).collect();
    let mut events = city.recorded()?.imports.comings_and_goings(&agents);
    // A card that cannot be read lists nobody.
    events.retain(|it| city.files().faults().is_empty() || !matches!(it, Event::Left { .. }));
    if events.is_empty() {
        return Ok(());
    }
    city.enter_together(|city| events.into_iter().try_for_each(|it| import::accept(city, it)))
}

/// The agent that has, or had, this name in the ledger.
fn known_as(city: &CityView, name: &Slug) -> Option<Slug> {
    let citizens = || city.recorded().into_iter().flat_map(|recorded| recorded.imports.citizens());
    let exact = citizens().find(|(_, citizen)| *citizen == name.as_str());
    let found =
        exact.or_else(|| citizens().find(|(_, citizen)| slug(citizen).as_ref() == Some(name)));
    found.map(|(agent, _)| agent.clone())
}

pub fn named(city: &CityView, name: &Slug) -> Slug {
    known_as(city, name).unwrap_or_else(|| name.clone())
}

/// The agent of this name, if a file may speak for it.
pub fn speaker(city: &CityView, name: &Slug) -> Option<Slug> {
    known_as(city, name).filter(|agent| city.is_external(agent) && !agent.is_seat())
}

/// Whom to record as the author of something that a file says `claimed` wrote.
pub fn author(city: &CityView, claimed: &Actor) -> Actor {
    let agent = claimed.agent().map(|name| named(city, name));
    agent.filter(|it| !it.is_seat() && !city.is_launched(it)).map_or(Actor::Core, Actor::Agent)
}

pub fn import_card(city: &mut Effects, card: Card) -> Result<()> {
    let name =
        slug(&card.citizen).ok_or_else(|| refusal("Its folder's name cannot be an agent's."))?;
    let agent = match known_as(city, &name) {
        Some(agent) => agent,
        None => enrol(city, &name, &card.citizen)?,
    };
    // One that the owner removed stays removed.
    let Some(was) = city.agent(&agent).map(|agent| routing::card(city, agent)) else {
        return Ok(());
    };
    // Who makes a launched agent's model decides whose review counts, so no file can say it.
    let may_state = city.is_external(&agent) && card.facts.stated_vendor != was.vendor;
    let stated_vendor =
        if may_state { card.facts.stated_vendor.clone() } else { was.facts.stated_vendor };
    let facts = CardFacts {
        stated_vendor,
        stated_availability: was.facts.stated_availability,
        ..card.facts
    };
    routing::set_card(city, &Actor::Core, &agent, card.tags, facts)
}

fn enrol(city: &mut Effects, name: &Slug, citizen: &str) -> Result<Slug> {
    if Slug::RESERVED.contains(&name.as_str()) {
        return Err(refusal(format!("No agent can be called `{name}`. Rename its folder.")));
    }
    let new = AddAgent {
        name: citizen.parse().map_err(refusal)?,
        runtime: Some(Runtime::External),
        kind: None,
        role: None,
        model: None,
        effort: None,
        approvals: None,
        tags: Default::default(),
        mounts: Vec::new(),
    };
    let agent = city.edit(|files| files.add_agent(&new))?.slug;
    import::accept(city, Event::Joined { agent: agent.clone(), citizen: citizen.to_owned() })?;
    Ok(agent)
}

pub fn import_status(city: &mut Effects, citizen: &str, state: Availability) -> Result<()> {
    let agent = slug(citizen).and_then(|name| city.agent(&known_as(city, &name)?));
    let Some(card) = agent.map(|it| routing::card(city, it)).filter(|it| it.availability != state)
    else {
        return Ok(());
    };
    let is_believed = state == Availability::Away || city.is_external(&card.agent);
    let stated_availability = Some(state).filter(|it| is_believed && *it != Availability::Idle);
    routing::set_card(
        city,
        &Actor::Core,
        &card.agent,
        card.tags,
        CardFacts { stated_availability, ..card.facts },
    )
}
