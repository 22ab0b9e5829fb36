//! Capability cards: ratings from the city's card, facts from the journal, and who is free.

use std::collections::BTreeMap;

use city_protocol::{
    Actor, Code, Error, Result, Slug, TaskId,
    agent::{Agent, Runtime},
    routing::{Availability, Card, CardFacts, SetCard, StampedCard, Tag},
    task::TaskStep,
};
use city_rules::routing::{Event, edited_card, vendor_of};

use crate::city::{Caller, Writer};

type Commitments<'a> = BTreeMap<&'a Slug, Availability>;

impl Writer {
    /// Those who can be given tasks. The chair is one if it has tags, or has nobody else.
    pub(in crate::city) fn cards(&self) -> Vec<Card> {
        self.cards_apart_from(None)
    }

    /// As if nobody were busy with this task.
    pub(super) fn cards_apart_from(&self, task: Option<&TaskId>) -> Vec<Card> {
        let (seat, agents) = (self.files.seat(), self.files.agents());
        let alone = agents.is_empty() && seat.runtime != Runtime::External;
        let seat = Some(seat).filter(|seat| alone || !seat.tags.is_empty());
        let busy = self.commitments(task);
        agents.iter().chain(seat).map(|agent| self.card_with(agent, &busy)).collect()
    }

    pub(in crate::city) fn card(&self, agent: &Agent) -> Card {
        self.card_with(agent, &self.commitments(None))
    }

    pub(in crate::city) fn vendor(&self, agent: &Slug) -> Option<String> {
        let agent = self.agent(agent)?;
        let seen = || vendor_of(&agent.runtime, agent.model.as_deref()).map(str::to_owned);
        self.card_facts(&agent.slug).and_then(|facts| facts.stated_vendor.clone()).or_else(seen)
    }

    pub(in crate::city) fn card_facts(&self, agent: &Slug) -> Option<&CardFacts> {
        self.annals().ok()?.cards.facts(agent)
    }

    fn card_with(&self, agent: &Agent, busy: &Commitments) -> Card {
        let facts = self.card_facts(&agent.slug).cloned().unwrap_or_default();
        let stated = facts.stated_availability.filter(|it| *it != Availability::Idle);
        let tags = agent.tags.iter().filter_map(|(tag, &it)| Some((tag.parse().ok()?, it)));
        Card {
            agent: agent.slug.clone(),
            name: agent.name.clone(),
            tags: tags.collect(),
            vendor: self.vendor(&agent.slug),
            availability: (stated.or_else(|| self.stoppage(&agent.slug)))
                .or(busy.get(&agent.slug).copied())
                .unwrap_or_default(),
            facts,
        }
    }

    /// Only what keeps an agent from starting now. A crash in the past does not.
    fn stoppage(&self, agent: &Slug) -> Option<Availability> {
        let desk = self.desks.get(agent)?;
        match desk.trouble.as_ref().map(|trouble| trouble.code) {
            Some(Code::RuntimeMissing | Code::SignedOut | Code::TooOld | Code::CageFailed) => {
                Some(Availability::Blocked)
            }
            _ => desk.is_limited().then_some(Availability::Hindered),
        }
    }

    fn commitments(&self, apart_from: Option<&TaskId>) -> Commitments<'_> {
        let mut busy = Commitments::new();
        let Ok(annals) = self.annals() else { return busy };
        for task in annals.tasks.unfinished().filter(|task| Some(&task.id) != apart_from) {
            let Some(wait) = &task.waiting else { continue };
            let Some(agent) = wait.actor.as_ref().and_then(Actor::agent) else { continue };
            let doing = match wait.step {
                TaskStep::Review | TaskStep::Check => Availability::Reviewing,
                _ if annals.handoffs.blocks(&task.id) => Availability::Hindered,
                _ => Availability::Working,
            };
            busy.entry(agent).and_modify(|was| *was = doing.max(*was)).or_insert(doing);
        }
        busy
    }

    pub(super) fn stamped(&self, card: Card) -> Result<StampedCard> {
        Ok(StampedCard { content_hash: self.card_hash(&card)?, card })
    }

    pub(super) fn edit_card(&mut self, caller: &Caller, input: SetCard) -> Result<StampedCard> {
        let was = self.card(self.files.agent(&input.agent)?);
        let Card { agent, tags, facts, .. } = edited_card(was, input)?;
        self.set_card(&caller.actor, &agent, tags, facts)?;
        self.stamped(self.card(self.files.agent(agent.as_str())?))
    }

    /// Nothing is entered if the card already says this.
    pub(in crate::city) fn set_card(
        &mut self,
        by: &Actor,
        agent: &Slug,
        tags: BTreeMap<Tag, u8>,
        facts: CardFacts,
    ) -> Result<()> {
        self.annals()?;
        let was = self.agent(agent).map(|agent| self.card(agent));
        let was = was.ok_or_else(|| Error::internal(format!("{agent} has no card")))?;
        if was.tags != tags {
            let ratings = tags.iter().map(|(tag, &rating)| (tag.to_string(), rating)).collect();
            self.edit(|files| files.rate(agent, &ratings))?;
        } else if was.facts == facts {
            return Ok(());
        }
        self.enter(by, Event::CardSet { agent: agent.clone(), tags, facts })
    }
}
