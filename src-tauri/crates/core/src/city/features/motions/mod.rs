//! Questions that the team argues in rounds, and votes on.

mod hooks;

use city_protocol::{
    commands::MotionsCall,
    motion::{MotionRole, MotionStatus, MotionSummary},
};
use city_rules::motion::{Event, Motions, Voice, summary};
use city_store::spoken_slug;

use super::prelude::*;
pub use hooks::MotionsFeature;

pub fn answer_motions(city: &mut Effects, caller: &Caller, call: MotionsCall) -> Result<Reply> {
    use MotionsCall::*;
    let voice = Voice {
        actor: caller.actor.clone(),
        launched: caller.actor.agent().is_some_and(|agent| city.files().is_launched(agent)),
        owner_chairs: city.files().is_external(&Slug::seat()),
    };
    let now = match call {
        MotionRaise(input, reply) => {
            city.refresh();
            let raiser = (&caller.actor, caller.conversation.clone(), city.now());
            reply.with(step_motion(city, caller, |city, motions| {
                motions.raise(raiser, caller.depth, input, |name| cast(city, name))
            })?)
        }
        MotionSpeak(input, reply) => {
            let role = role_called(city, input.role.as_ref());
            reply.with(step_motion(city, caller, |_, it| it.speak(&voice, role.as_ref(), input))?)
        }
        MotionCastVote(input, reply) => {
            let role = role_called(city, input.role.as_ref());
            reply.with(step_motion(city, caller, |_, it| it.vote(&voice, role.as_ref(), input))?)
        }
        MotionClose(input, reply) => {
            reply.with(step_motion(city, caller, |_, it| it.close(&voice, input))?)
        }
        MotionSkip(input, reply) => {
            reply.with(step_motion(city, caller, |_, it| it.skip(&input.motion_id))?)
        }
        MotionGet(input, reply) => {
            reply.with(city.recorded()?.motions.get(&input.motion_id)?.clone())
        }
        MotionList(input, reply) => {
            let all = city.recorded()?.motions.iter();
            let wanted = all.filter(|it| {
                input.status.is_none_or(|status| status == it.status)
                    && input.open.is_none_or(|open| open == (it.status == MotionStatus::Open))
            });
            reply.with(page(wanted, input.skip, input.limit).map(summary).collect())
        }
        MotionDefaultsGet(_, reply) => reply.with(city.recorded()?.motions.defaults().clone()),
        MotionDefaultsSet(input, reply) => {
            city.enact(caller, |_, recorded| recorded.motions.set_defaults(input))?;
            reply.with(city.recorded()?.motions.defaults().clone())
        }
    };
    now.map(Reply::Now)
}

fn step_motion(
    city: &mut Effects,
    caller: &Caller,
    rule: impl FnOnce(&CityView, &Motions) -> Result<Event>,
) -> Result<MotionSummary> {
    caller.check_unsealed(city)?;
    let event = city.enact(caller, |city, recorded| rule(city, &recorded.motions))?;
    logged(announce_result(city, &event));
    let id = event.id().ok_or_else(|| Error::internal("the event names no motion"))?;
    city.recorded()?.motions.get(id).map(summary)
}

/// The agent of that name, or else a role that someone has to voice.
fn cast(city: &CityView, name: &str) -> MotionRole {
    let role = spoken_slug(name, "role");
    match city.files().agent(name).ok().or_else(|| city.agent(&role)) {
        Some(agent) => MotionRole {
            role: agent.slug.clone(),
            name: agent.name.clone(),
            is_agent: true,
            voice: Some(Actor::Agent(agent.slug.clone())),
        },
        None => MotionRole {
            name: name.split_whitespace().collect::<Vec<_>>().join(" "),
            is_agent: false,
            voice: Some(Actor::from(role.clone())).filter(|it| *it == Actor::Owner),
            role,
        },
    }
}

fn role_called(city: &CityView, name: Option<&Text>) -> Option<Slug> {
    name.map(|name| cast(city, name).role)
}

/// Tells the raiser of a motion that someone else has closed.
fn announce_result(city: &mut Effects, event: &Event) -> Result<()> {
    let Event::Closed { id, .. } = event else { return Ok(()) };
    let depth = city.recorded()?.motions.depth(id);
    let motion = city.recorded()?.motions.get(id)?;
    let raiser = motion.raised_by.agent().filter(|it| city.agent(it).is_some()).cloned();
    let raiser = raiser.filter(|_| motion.closed_by.as_ref() != Some(&motion.raised_by));
    let Some(to) = raiser else { return Ok(()) };
    let conversation = motion.origin.clone().unwrap_or_else(ConversationId::main);
    let text = render("motions/result.md", json!({ "m": motion }))?;
    let (kind, haste) = (EnvelopeKind::MotionNews, Haste::Wakes);
    city.tell(Word { to, conversation, kind, haste, text, depth })
}
