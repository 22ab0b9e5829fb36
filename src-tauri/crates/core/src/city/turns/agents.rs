//! What each agent is doing, what of that waits for the owner, and who is calling.

use city_protocol::{
    agent::{AgentStatus, Presence, Runtime},
    overview::NeedSubject,
    usage::Pause,
};

use super::{permissions, prelude::*, schedule::is_too_deep};
use crate::city::{
    access::{Caller, NO_OUTSIDERS, unknown_token},
    pending::Pending,
};

impl Turns {
    pub fn status(&self, city: &Base, agent: &Agent) -> AgentStatus {
        let (unused, slug) = (AgentSlot::default(), &agent.slug);
        let slot = self.slots.get(slug).unwrap_or(&unused);
        let has_mail = slot.waiting().next().is_some();
        let asked = slot.asked().chain(self.gates.asked()).any(|it| it.agent == *slug);
        AgentStatus {
            presence: match slot.turn() {
                _ if asked => Presence::NeedsYou,
                Some(turn) if turn.is_stalled() => Presence::Stalled,
                Some(_) => Presence::Working,
                None if agent.runtime == Runtime::External => Presence::External,
                None if self.awaits_agreement(city, slug) => Presence::NeedsYou,
                None if has_mail && self.meter.paused(city).is_some() => Presence::Paused,
                None if has_mail && slot.limited_until().is_some() => Presence::Limited,
                None if self.next_mail(city, slug).is_some() => Presence::Queued,
                None if slot.waiting().any(|mail| is_too_deep(city, mail)) => Presence::NeedsYou,
                None if slot.trouble().is_some() => Presence::Trouble,
                None => Presence::Asleep,
            },
            agent: city.as_it_runs(agent.clone()),
            turn: slot.turn().map(Turn::shown),
            queued: slot.waiting().count() as u32,
            trouble: slot.trouble().cloned(),
            limited_until: slot.limited_until(),
        }
    }

    /// Whether it has work that waits for the owner's word on the cage.
    fn awaits_agreement(&self, city: &Base, agent: &Slug) -> bool {
        city.hub.machine.awaits_agreement()
            && city.files.is_launched(agent)
            && !city.plays_the_demo(agent)
            && self.first_mail(city, agent).is_some()
    }

    pub fn pending(&self, city: &Base) -> Vec<Pending> {
        let mut all = Vec::new();
        if self.meter.paused(city) == Some(Pause::Budget) {
            let detail = "The city is paused. Resuming allows as much again today.";
            all.push(Pending::new(
                NeedSubject::Budget,
                "budget",
                "Today’s budget is spent",
                detail,
            ));
        }
        all.extend(self.permissions().into_iter().map(|it| permissions::pending(city, it)));
        for chain in self.chains(city) {
            let (key, next) = (chain.envelope_id.to_string(), city.files.name_of(&chain.agent));
            let detail = format!(
                "They have woken each other {} times with no word from you. {next} is next.",
                chain.depth
            );
            all.push(Pending::new(
                NeedSubject::Chain { chain },
                key,
                "Should your agents go on?",
                detail,
            ));
        }
        all.extend(self.slots.keys().any(|it| self.awaits_agreement(city, it)).then(Pending::cage));
        let is_amiss = |it: &&Agent| {
            self.trouble(&it.slug).is_some() || self.turn_of(&it.slug).is_some_and(Turn::is_stalled)
        };
        for agent @ Agent { slug, name, .. } in city.files.everyone().filter(is_amiss) {
            let AgentStatus { presence, turn, trouble, .. } = self.status(city, agent);
            if let Some(turn) = turn.filter(|_| presence == Presence::Stalled) {
                let (about, since) = (NeedSubject::Stall { agent: slug.clone() }, turn.started_at);
                let (key, title) =
                    (format!("stall/{slug}/{since}"), format!("{name} has gone silent"));
                let detail = "It may be busy with a long job. You can wait, or stop it.";
                all.push(Pending::new(about, key, title, detail));
            }
            if let Some(error) = trouble.filter(|_| presence != Presence::Limited) {
                let (key, title) = (format!("failure/{slug}"), format!("{name} could not finish"));
                let about = NeedSubject::Failure { agent: slug.clone(), error: error.clone() };
                all.push(Pending::new(about, key, title, error.message));
            }
        }
        all
    }

    /// The requests that wait for the owner, oldest first.
    pub fn permissions(&self) -> Vec<Permission> {
        let in_turns = self.slots.values().flat_map(AgentSlot::asked);
        let mut all: Vec<_> = in_turns.chain(self.gates.asked()).cloned().collect();
        all.sort_by_key(|permission| permission.asked_at);
        all
    }

    pub fn answer(&mut self, asked: &Permission, answer: Answer) {
        self.gates.answer(&asked.id, answer);
        self.slot(&asked.agent).answer(&asked.id, answer);
    }

    /// Answers the requests that an "Always allow" has come to cover.
    pub fn answer_covered(&mut self, city: &Base) {
        for asked in self.permissions() {
            if let Some(answer) = permissions::standing_answer(city, &asked) {
                self.answer(&asked, answer);
            }
        }
    }

    pub fn identify(&self, city: &Base, token: &str) -> Result<Caller> {
        if let Some((agent, slot)) = self.slots.iter().find(|it| it.1.process.has_token(token)) {
            let caller =
                Caller::new(Actor::Agent(agent.clone()), slot.process.conversation().cloned());
            return Ok(Caller { is_driven: !city.files.is_terminal(agent), ..caller });
        }
        let holder = city.database.token_holder(token)?.filter(|it| city.files.is_external(it));
        let agent = holder.ok_or_else(unknown_token)?;
        city.files.refuse_if_private(NO_OUTSIDERS).and(Ok(Caller::new(Actor::Agent(agent), None)))
    }

    /// Lets go of what belonged to agents that have left, or that now run on something else.
    pub fn follow_roster(&mut self, city: &Base, before: &[Agent]) {
        for Agent { slug, runtime, .. } in before {
            if city.files.find(slug).is_none_or(|agent| agent.runtime != *runtime) {
                let is_launched = city.files.is_launched(slug);
                is_launched.then(|| logged(city.database.revoke_token(slug)));
                self.slot(slug).forget_runtime(is_launched);
            }
        }
    }

    /// Fails all the mail of an agent that the owner has removed.
    pub fn dismiss(&mut self, city: &Base, agent: &Agent) -> Result<()> {
        let message = format!("{} was removed from the city.", agent.name);
        let error = Error::new(Code::NotFound, message, "Ask another agent.");
        self.finish_all(city, &agent.slug, &Outcome::Failed { error }, |_| true)
    }

    pub fn clear_trouble(&mut self, agent: &Slug) {
        self.slot(agent).set_trouble(None);
    }

    /// Sends to sleep each runtime that is awake for this conversation, and has no turn.
    pub fn sleep_idle_in(&mut self, conversation: &ConversationId) {
        let idle = self.slots.values_mut().filter(|slot| slot.turn().is_none());
        idle.for_each(|slot| slot.sleep_if_in(conversation));
    }
}
