//! Which agent each of the ledger's citizens is, and what its card and status may say.

use city_polis::format::{card::Card, slug};
use city_protocol::{
    agent::{AddAgent, Runtime},
    routing::{Availability, CardFacts},
};
use city_rules::ledger::Event;

use super::import::{self, refusal};
use crate::city::features::{cards, prelude::*};

/// Enters a line for each agent that has come or gone.
pub fn call_the_roll(city: &mut Effects) -> Result<()> {
    let recorded = city.recorded()?;
    let agents = cards::all(city, recorded).into_iter().map(|card| card.agent).collect();
    let mut events = recorded.imports.comings_and_goings(&agents);
    // A card that cannot be read lists nobody.
    events.retain(|it| !matches!(it, Event::Left { .. }) || city.files().faults().is_empty());
    if events.is_empty() {
        return Ok(());
    }
    city.enter_together(|city| events.into_iter().try_for_each(|it| import::accept(city, it)))
}

/// The agent that has, or had, this name in the ledger.
fn known_as(recorded: &Recorded, name: &Slug) -> Option<Slug> {
    let citizens = || recorded.imports.citizens();
    let exact = citizens().find(|(_, citizen)| *citizen == name.as_str());
    let found =
        exact.or_else(|| citizens().find(|(_, citizen)| slug(citizen).as_ref() == Some(name)));
    found.map(|(agent, _)| agent.clone())
}

pub fn named(recorded: &Recorded, name: &Slug) -> Slug {
    known_as(recorded, name).unwrap_or_else(|| name.clone())
}

/// The agent of this name, if a file may speak for it.
pub fn speaker(city: &CityView, recorded: &Recorded, name: &Slug) -> Option<Slug> {
    known_as(recorded, name).filter(|agent| city.files().is_external(agent) && !agent.is_seat())
}

/// Whom to record as the author of something that a file says `claimed` wrote.
pub fn author(city: &CityView, recorded: &Recorded, claimed: &Actor) -> Actor {
    let agent = claimed.agent().map(|name| named(recorded, name));
    agent
        .filter(|it| !it.is_seat() && !city.files().is_launched(it))
        .map_or(Actor::Core, Actor::Agent)
}

pub fn import_card(city: &mut Effects, card: Card) -> Result<()> {
    let name =
        slug(&card.citizen).ok_or_else(|| refusal("Its folder's name cannot be an agent's."))?;
    let agent = match known_as(city.recorded()?, &name) {
        Some(agent) => agent,
        None => enrol(city, &name, &card.citizen)?,
    };
    // One that the owner removed stays removed.
    let Some(known) = city.agent(&agent) else { return Ok(()) };
    let was = cards::of(city, city.recorded()?, known);
    // Who makes a launched agent's model decides whose review counts, so no file can say it.
    let may_state = city.files().is_external(&agent) && card.facts.stated_vendor != was.vendor;
    let stated_vendor =
        if may_state { card.facts.stated_vendor.clone() } else { was.facts.stated_vendor };
    let facts = CardFacts {
        stated_vendor,
        stated_availability: was.facts.stated_availability,
        ..card.facts
    };
    cards::set(city, &Actor::Core, &agent, card.tags, facts)
}

fn enrol(city: &mut Effects, name: &Slug, citizen: &str) -> Result<Slug> {
    if Slug::RESERVED.contains(&name.as_str()) {
        return Err(refusal(format!("No agent can be called `{name}`. Rename its folder.")));
    }
    let suffix = if city_store::passes_for_another(citizen) { " (agent)" } else { "" };
    let new = AddAgent {
        name: format!("{citizen}{suffix}").parse().map_err(refusal)?,
        runtime: Some(Runtime::External),
        kind: None,
        role: None,
        provider: None,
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
    let recorded = city.recorded()?;
    let agent = slug(citizen).and_then(|name| city.agent(&known_as(recorded, &name)?));
    let Some(card) =
        agent.map(|it| cards::of(city, recorded, it)).filter(|it| it.availability != state)
    else {
        return Ok(());
    };
    let is_believed = state == Availability::Away || city.files().is_external(&card.agent);
    let stated_availability = Some(state).filter(|it| is_believed && *it != Availability::Idle);
    let facts = CardFacts { stated_availability, ..card.facts };
    cards::set(city, &Actor::Core, &card.agent, card.tags, facts)
}
