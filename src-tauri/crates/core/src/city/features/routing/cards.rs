//! Capability cards: ratings from the city's card, facts from the journal, and who is free.

use std::collections::BTreeMap;

use city_protocol::{
    Actor, Code, Error, Result, Slug, TaskId,
    agent::{Agent, Runtime},
    routing::{Availability, Card, CardFacts, SetCard, StampedCard, Tag},
    task::TaskStep,
};
use city_rules::routing::{Event, edited_card, vendor_of};

use crate::city::{access::Caller, effects::Effects, features::ledger, view::CityView};

type Commitments<'a> = BTreeMap<&'a Slug, Availability>;

/// Those who can be given tasks. The chair is one if it has tags, or has nobody else.
pub fn cards(city: &CityView) -> Vec<Card> {
    cards_apart_from(city, None)
}

/// As if nobody were busy with this task.
pub fn cards_apart_from(city: &CityView, task: Option<&TaskId>) -> Vec<Card> {
    let (seat, agents) = (city.files().seat(), city.files().agents());
    let alone = agents.is_empty() && seat.runtime != Runtime::External;
    let seat = Some(seat).filter(|seat| alone || !seat.tags.is_empty());
    let busy = commitments(city, task);
    agents.iter().chain(seat).map(|agent| card_with(city, agent, &busy)).collect()
}

pub fn card(city: &CityView, agent: &Agent) -> Card {
    card_with(city, agent, &commitments(city, None))
}

pub fn vendor(city: &CityView, agent: &Slug) -> Option<String> {
    let agent = city.agent(agent)?;
    let seen = || vendor_of(&agent.runtime, agent.model.as_deref()).map(str::to_owned);
    card_facts(city, &agent.slug).and_then(|facts| facts.stated_vendor.clone()).or_else(seen)
}

pub fn card_facts<'a>(city: &'a CityView, agent: &Slug) -> Option<&'a CardFacts> {
    city.recorded().ok()?.cards.facts(agent)
}

fn card_with(city: &CityView, agent: &Agent, busy: &Commitments) -> Card {
    let facts = card_facts(city, &agent.slug).cloned().unwrap_or_default();
    let stated = facts.stated_availability.filter(|it| *it != Availability::Idle);
    let tags = agent.tags.iter().filter_map(|(tag, &it)| Some((tag.parse().ok()?, it)));
    Card {
        agent: agent.slug.clone(),
        name: agent.name.clone(),
        tags: tags.collect(),
        vendor: self::vendor(city, &agent.slug),
        availability: (stated.or_else(|| stoppage(city, &agent.slug)))
            .or(busy.get(&agent.slug).copied())
            .unwrap_or_default(),
        facts,
    }
}

/// Only what keeps an agent from starting now. A crash in the past does not.
fn stoppage(city: &CityView, agent: &Slug) -> Option<Availability> {
    match city.trouble(agent).map(|trouble| trouble.code) {
        Some(Code::RuntimeMissing | Code::SignedOut | Code::TooOld | Code::CageFailed) => {
            Some(Availability::Blocked)
        }
        _ => city.is_rate_limited(agent).then_some(Availability::Hindered),
    }
}

fn commitments<'a>(city: &'a CityView, apart_from: Option<&TaskId>) -> Commitments<'a> {
    let mut busy = Commitments::new();
    let Ok(recorded) = city.recorded() else { return busy };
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

pub fn stamped(city: &CityView, card: Card) -> Result<StampedCard> {
    Ok(StampedCard { content_hash: ledger::card_hash(city, &card)?, card })
}

pub fn edit_card(city: &mut Effects, caller: &Caller, input: SetCard) -> Result<StampedCard> {
    let was = card(city, city.files().agent(&input.agent)?);
    let Card { agent, tags, facts, .. } = edited_card(was, input)?;
    set_card(city, &caller.actor, &agent, tags, facts)?;
    stamped(city, card(city, city.files().agent(agent.as_str())?))
}

/// Nothing is entered if the card already says this.
pub fn set_card(
    city: &mut Effects,
    by: &Actor,
    agent: &Slug,
    tags: BTreeMap<Tag, u8>,
    facts: CardFacts,
) -> Result<()> {
    city.recorded()?;
    let was = city.agent(agent).map(|agent| card(city, agent));
    let was = was.ok_or_else(|| Error::internal(format!("{agent} has no card")))?;
    if was.tags != tags {
        let ratings = tags.iter().map(|(tag, &rating)| (tag.to_string(), rating)).collect();
        city.edit(|files| files.rate(agent, &ratings))?;
    } else if was.facts == facts {
        return Ok(());
    }
    city.enter(by, Event::CardSet { agent: agent.clone(), tags, facts })
}
