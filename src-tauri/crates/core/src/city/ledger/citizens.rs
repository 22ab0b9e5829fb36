//! Which agent each of the ledger's citizens is, and what its card and status may say.

use city_polis::format::{card::Card, slug};
use city_protocol::{
    Actor, Result, Slug,
    agent::{AddAgent, Runtime},
    routing::{Availability, CardFacts},
};
use city_rules::ledger::Event;

use super::import::refusal;
use crate::city::Writer;

impl Writer {
    /// Enters a line for each agent that has come or gone.
    pub(super) fn call_the_roll(&mut self) -> Result<()> {
        let agents = self.cards().into_iter().map(|card| card.agent).collect();
        let mut events = self.annals()?.imports.comings_and_goings(&agents);
        // A card that cannot be read lists nobody.
        events.retain(|it| self.files.faults().is_empty() || !matches!(it, Event::Left { .. }));
        if events.is_empty() {
            return Ok(());
        }
        self.enter_together(|city| events.into_iter().try_for_each(|it| city.take(it)))
    }

    /// The agent that has, or had, this name in the ledger.
    fn known_as(&self, name: &Slug) -> Option<Slug> {
        let citizens = || self.annals().into_iter().flat_map(|annals| annals.imports.citizens());
        let exact = citizens().find(|(_, citizen)| *citizen == name.as_str());
        let found =
            exact.or_else(|| citizens().find(|(_, citizen)| slug(citizen).as_ref() == Some(name)));
        found.map(|(agent, _)| agent.clone())
    }

    pub(super) fn named(&self, name: &Slug) -> Slug {
        self.known_as(name).unwrap_or_else(|| name.clone())
    }

    /// The agent of this name, if a file may speak for it.
    pub(super) fn speaker(&self, name: &Slug) -> Option<Slug> {
        self.known_as(name).filter(|agent| self.is_external(agent) && !agent.is_seat())
    }

    /// Whom to record as the author of something that a file says `claimed` wrote.
    pub(super) fn author(&self, claimed: &Actor) -> Actor {
        let agent = claimed.agent().map(|name| self.named(name));
        agent.filter(|it| !it.is_seat() && !self.is_launched(it)).map_or(Actor::Core, Actor::Agent)
    }

    pub(super) fn import_card(&mut self, card: Card) -> Result<()> {
        let name = slug(&card.citizen)
            .ok_or_else(|| refusal("Its folder's name cannot be an agent's."))?;
        let agent = match self.known_as(&name) {
            Some(agent) => agent,
            None => self.enrol(&name, &card.citizen)?,
        };
        // One that the owner removed stays removed.
        let Some(was) = self.agent(&agent).map(|agent| self.card(agent)) else { return Ok(()) };
        // Who makes a launched agent's model decides whose review counts, so no file can say it.
        let may_state = self.is_external(&agent) && card.facts.stated_vendor != was.vendor;
        let stated_vendor =
            if may_state { card.facts.stated_vendor.clone() } else { was.facts.stated_vendor };
        let facts = CardFacts {
            stated_vendor,
            stated_availability: was.facts.stated_availability,
            ..card.facts
        };
        self.set_card(&Actor::Core, &agent, card.tags, facts)
    }

    fn enrol(&mut self, name: &Slug, citizen: &str) -> Result<Slug> {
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
        let agent = self.edit(|files| files.add_agent(&new))?.slug;
        self.take(Event::Joined { agent: agent.clone(), citizen: citizen.to_owned() })?;
        Ok(agent)
    }

    pub(super) fn import_status(&mut self, citizen: &str, state: Availability) -> Result<()> {
        let agent = slug(citizen).and_then(|name| self.agent(&self.known_as(&name)?));
        let Some(card) = agent.map(|it| self.card(it)).filter(|it| it.availability != state) else {
            return Ok(());
        };
        let is_believed = state == Availability::Away || self.is_external(&card.agent);
        let stated_availability = Some(state).filter(|it| is_believed && *it != Availability::Idle);
        self.set_card(
            &Actor::Core,
            &card.agent,
            card.tags,
            CardFacts { stated_availability, ..card.facts },
        )
    }
}
