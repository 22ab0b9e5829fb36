//! Capability cards: ratings from the city's card, facts from the journal, and who is free.

use city_protocol::{
    agent::Runtime,
    routing::{Availability, Card, CardFacts, Tag},
    task::TaskStep,
};
use city_rules::routing::{Event, vendor_of};

use super::prelude::*;

type Commitments<'a> = BTreeMap<&'a Slug, Availability>;

/// Those who can be given tasks. The chair is one if it has tags, or has nobody else.
pub fn all(city: &CityView, recorded: &Recorded) -> Vec<Card> {
    apart_from(city, recorded, None)
}

/// As if nobody were busy with this task.
pub fn apart_from(city: &CityView, recorded: &Recorded, task: Option<&TaskId>) -> Vec<Card> {
    let (seat, agents) = (city.files().seat(), city.files().agents());
    let alone = agents.is_empty() && seat.runtime != Runtime::External;
    let seat = Some(seat).filter(|seat| alone || !seat.tags.is_empty());
    let busy = commitments(recorded, task);
    agents.iter().chain(seat).map(|agent| card_with(city, recorded, agent, &busy)).collect()
}

pub fn of(city: &CityView, recorded: &Recorded, agent: &Agent) -> Card {
    card_with(city, recorded, agent, &commitments(recorded, None))
}

pub fn vendor(recorded: &Recorded, agent: &Agent) -> Option<String> {
    let seen = || vendor_of(&agent.runtime, agent.model.as_deref()).map(str::to_owned);
    recorded.cards.facts(&agent.slug).and_then(|facts| facts.stated_vendor.clone()).or_else(seen)
}

fn card_with(city: &CityView, recorded: &Recorded, agent: &Agent, busy: &Commitments) -> Card {
    let facts = recorded.cards.facts(&agent.slug).cloned().unwrap_or_default();
    let stated = facts.stated_availability.filter(|it| *it != Availability::Idle);
    let tags = agent.tags.iter().filter_map(|(tag, &it)| Some((tag.parse().ok()?, it)));
    Card {
        agent: agent.slug.clone(),
        name: agent.name.clone(),
        tags: tags.collect(),
        vendor: vendor(recorded, agent),
        availability: (stated.or_else(|| stoppage(city, &agent.slug)))
            .or(busy.get(&agent.slug).copied())
            .unwrap_or_default(),
        facts,
    }
}

/// Only what keeps an agent from starting now. A crash in the past does not.
fn stoppage(city: &CityView, agent: &Slug) -> Option<Availability> {
    match city.turns().trouble(agent).map(|trouble| trouble.code) {
        Some(
            Code::RuntimeMissing
            | Code::SignedOut
            | Code::TooOld
            | Code::CageFailed
            | Code::NoCredit
            | Code::ModelGone
            | Code::AccountRefused,
        ) => Some(Availability::Blocked),
        _ => city.turns().is_rate_limited(agent).then_some(Availability::Hindered),
    }
}

fn commitments<'a>(recorded: &'a Recorded, apart_from: Option<&TaskId>) -> Commitments<'a> {
    let mut busy = Commitments::new();

    for task in recorded.tasks.unfinished().filter(|task| Some(&task.id) != apart_from) {
        let Some(wait) = &task.waiting else { continue };
        let Some(agent) = wait.actor.as_ref().and_then(Actor::agent) else { continue };
        let doing = match wait.step {
            TaskStep::Review | TaskStep::Check => Availability::Reviewing,
            _ if recorded.handoffs.blocks(&task.id) => Availability::Hindered,
            _ => Availability::Working,
        };
        busy.entry(agent).and_modify(|was| *was = doing.max(*was)).or_insert(doing);
    }
    busy
}

/// Nothing is entered if the card already says this.
pub fn set(
    city: &mut Effects,
    by: &Actor,
    agent: &Slug,
    tags: BTreeMap<Tag, u8>,
    facts: CardFacts,
) -> Result<()> {
    let recorded = city.recorded()?;
    let was = city.agent(agent).map(|agent| of(city, recorded, agent));
    let was = was.ok_or_else(|| Error::internal(format!("{agent} has no card")))?;
    if was.tags != tags {
        let ratings = tags.iter().map(|(tag, &rating)| (tag.to_string(), rating)).collect();
        city.edit(|files| files.rate(agent, &ratings))?;
    } else if was.facts == facts {
        return Ok(());
    }
    city.enter(by, Event::CardSet { agent: agent.clone(), tags, facts })
}
