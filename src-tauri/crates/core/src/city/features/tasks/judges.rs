//! Who may review a task's plan, or check its work.

use city_protocol::{
    routing::{Availability, Card},
    task::TaskStep,
};
use city_rules::task::Candidate;

use crate::city::features::{cards, prelude::*};

pub fn candidates(city: &CityView, recorded: &Recorded, task: &Task) -> Vec<Candidate> {
    // The chair judges only when it is asked for by name.
    let is_wished =
        task.step() == Some(TaskStep::Check) && task.intent.checker == Some(Actor::seat());
    let agents = city.files().agents().iter().chain(is_wished.then(|| city.files().seat()));
    let cards = agents.map(|agent| cards::of(city, recorded, agent));
    let present = cards.filter(|card| card.availability != Availability::Away);
    let fit = |card: &Card| {
        task.intent.tags.iter().map(|tag| card.tags.get(tag).map_or(0, |&it| u32::from(it))).sum()
    };
    let candidate = |card: Card| Candidate {
        other_vendor: !is_weaker(city, recorded, task, &Actor::Agent(card.agent.clone())),
        launched: city.files().is_launched(&card.agent),
        able: city.turns().trouble(&card.agent).is_none()
            && !city.turns().is_rate_limited(&card.agent),
        fit: fit(&card),
        agent: card.agent,
    };
    present.map(candidate).collect()
}

/// Whether a reviewer is an agent whose model is not known to be by another vendor.
pub fn is_weaker(city: &CityView, recorded: &Recorded, task: &Task, reviewer: &Actor) -> bool {
    let vendor = |agent| cards::vendor(recorded, city.agent(agent)?);
    let theirs = task.owner.as_ref().and_then(vendor);
    reviewer.agent().is_some_and(|reviewer| {
        theirs.zip(vendor(reviewer)).is_none_or(|(a, b)| a.eq_ignore_ascii_case(&b))
    })
}

/// An agent, or the owner.
pub fn called(city: &CityView, name: &str) -> Result<Actor> {
    if name.eq_ignore_ascii_case(Actor::Owner.as_str()) {
        return Ok(Actor::Owner);
    }
    Ok(Actor::Agent(city.files().agent(name)?.slug.clone()))
}
