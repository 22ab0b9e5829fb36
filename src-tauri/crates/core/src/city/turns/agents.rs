//! What each agent is doing, and stopping it.

use city_protocol::{
    Actor, ConversationId, Result, Slug,
    agent::{self, Agent, AgentStatus, Presence, Runtime},
};
use city_store::CityFiles;

use super::{
    budget, chains, endings, schedule,
    slot::{AgentSlot, Halt},
    uncaged,
};
use crate::{
    city::{
        OpenCity,
        access::{Caller, unknown_token},
    },
    logged,
};

/// An edit that is a change to one agent, which is then shown to the owner.
pub fn edit_agent(
    city: &mut OpenCity,
    change: impl FnOnce(&mut CityFiles) -> Result<Agent>,
) -> Result<Agent> {
    city.edit(change).map(|agent| uncaged::as_it_runs(city, agent))
}

/// Lets go of what belonged to agents that have left, or that now run on something else.
pub fn follow_roster(city: &mut OpenCity, before: &[Agent]) {
    for was in before {
        let runtime = city.agent(&was.slug).map(|agent| agent.runtime.clone());

        if runtime.as_ref() == Some(&was.runtime) {
            continue;
        }
        let launched = city.is_launched(&was.slug);
        if launched {
            logged(city.database.revoke_token(&was.slug));
        }
        let slot = city.turns.slots.entry(was.slug.clone()).or_default();
        (slot.trouble, slot.limited_until, slot.parked) = (None, None, None);
        if !launched {
            slot.halt(Halt::Gone);
            slot.awake = None;
        }
    }
}

pub fn status(city: &OpenCity, agent: &Agent) -> AgentStatus {
    let unused = AgentSlot::default();
    let slot = city.turns.slots.get(&agent.slug).unwrap_or(&unused);
    let has_mail = slot.waiting().next().is_some();
    AgentStatus {
        presence: match &slot.turn {
            _ if slot.asked().next().is_some() => Presence::NeedsYou,
            _ if city.turns.gates.is_asking(&agent.slug) => Presence::NeedsYou,
            Some(turn) if turn.stalled => Presence::Stalled,
            Some(_) => Presence::Working,
            None if agent.runtime == Runtime::External => Presence::External,
            None if uncaged::awaits_agreement(city, &agent.slug) => Presence::NeedsYou,
            None if has_mail && budget::paused(city).is_some() => Presence::Paused,
            None if has_mail && slot.is_limited() => Presence::Limited,
            None if schedule::next_mail(city, &agent.slug).is_some() => Presence::Queued,
            None if slot.waiting().any(|mail| chains::is_too_deep(city, mail)) => {
                Presence::NeedsYou
            }
            None if slot.trouble.is_some() => Presence::Trouble,
            None => Presence::Asleep,
        },
        agent: uncaged::as_it_runs(city, agent.clone()),
        turn: slot.turn.as_ref().map(|turn| agent::Turn {
            conversation: turn.mail.conversation.clone(),
            started_at: turn.started_at,
            doing: turn.doing,
            silent_since: (turn.stalled)
                .then(|| (city.clock.timestamp() - city.clock.since(turn.heard)).into()),
        }),
        queued: slot.waiting().count() as u32,
        trouble: slot.trouble.clone(),
        limited_until: slot.limited_until,
    }
}

/// Stops the agent's turn or, if it has none, the one that it is waiting to take.
pub fn stop(city: &mut OpenCity, query: &str) -> Result<()> {
    let agent = city.files.agent(query)?.slug.clone();
    let slot = city.turns.slots.entry(agent.clone()).or_default();
    if let Some(turn) = &mut slot.turn {
        turn.halt = Some(Halt::Owner);
        turn.halt(Halt::Owner);
        return Ok(());
    }
    let next = city.turns.slots.get(&agent).and_then(|slot| schedule::first_mail(city, slot));
    let next = next.filter(|_| city.is_launched(&agent)).cloned();
    next.map_or(Ok(()), |mail| endings::stopped(city, &mail, Halt::Owner))
}

pub fn clear_trouble(city: &mut OpenCity, agent: &Slug) {
    if let Some(slot) = city.turns.slots.get_mut(agent) {
        slot.trouble = None;
    }
}

/// Sends to sleep each runtime that is awake for this conversation, and has no turn.
pub fn sleep_idle_in(city: &mut OpenCity, conversation: &ConversationId) {
    for slot in city.turns.slots.values_mut().filter(|slot| slot.turn.is_none()) {
        if slot.awake.as_ref().is_some_and(|awake| awake.conversation == *conversation) {
            slot.leave();
        }
    }
}

pub fn identify(city: &OpenCity, token: &str) -> Result<Caller> {
    let launched = city.turns.slots.iter().find_map(|(agent, slot)| {
        let awake = slot.awake.as_ref().filter(|awake| awake.token == token)?;
        let caller = Caller::new(Actor::Agent(agent.clone()), Some(awake.conversation.clone()));
        Some(Caller { is_driven: !city.is_terminal(agent), ..caller })
    });
    if let Some(caller) = launched {
        return Ok(caller);
    }
    let holder = city.database.token_holder(token)?.filter(|agent| city.is_external(agent));
    holder.map(|agent| Caller::new(Actor::Agent(agent), None)).ok_or_else(unknown_token)
}
