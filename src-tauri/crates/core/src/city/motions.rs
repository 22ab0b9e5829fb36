//! Questions that the team argues in rounds, and votes on.

mod office;

use std::collections::BTreeMap;

use city_protocol::{
    Actor, ConversationId, Error, Result, Slug, Text,
    commands::MotionsCall,
    conversation::EnvelopeKind,
    matter::Matter,
    motion::{MotionRole, MotionSummary},
};
use city_rules::{
    errand::Haste,
    motion::{Event, Motions, Voice, summary},
};
use city_store::spoken_slug;
pub use office::MotionsOffice;
use serde_json::json;

use super::{Caller, Reply, Writer};
use crate::{logged, now, words::render};

#[derive(Default)]
pub struct Memory {
    /// The last event that the files in `motions/` hold.
    written: u32,
}

impl Writer {
    pub(super) fn answer_motions(&mut self, caller: &Caller, call: MotionsCall) -> Result<Reply> {
        use MotionsCall::*;
        let voice = Voice {
            actor: caller.actor.clone(),
            launched: caller.actor.agent().is_some_and(|agent| self.is_launched(agent)),
            owner_chairs: self.is_external(&Slug::seat()),
        };
        let now = match call {
            MotionRaise(input, reply) => {
                self.refresh();
                let raiser = (&caller.actor, caller.conversation.clone(), now());
                reply.with(self.step_motion(caller, |city, motions| {
                    motions.raise(raiser, caller.depth, input, |name| city.cast(name))
                })?)
            }
            MotionSpeak(input, reply) => {
                let role = self.role_called(input.role.as_ref());
                reply
                    .with(self.step_motion(caller, |_, it| it.speak(&voice, role.as_ref(), input))?)
            }
            MotionCastVote(input, reply) => {
                let role = self.role_called(input.role.as_ref());
                reply.with(self.step_motion(caller, |_, it| it.vote(&voice, role.as_ref(), input))?)
            }
            MotionClose(input, reply) => {
                reply.with(self.step_motion(caller, |_, it| it.close(&voice, input))?)
            }
            MotionSkip(input, reply) => {
                reply.with(self.step_motion(caller, |_, it| it.skip(&input.motion_id))?)
            }
            MotionGet(input, reply) => {
                reply.with(self.annals()?.motions.get(&input.motion_id)?.clone())
            }
            MotionList(input, reply) => {
                let all = self.annals()?.motions.iter();
                let wanted = all.filter(|it| input.status.is_none_or(|status| status == it.status));
                reply.with(wanted.map(summary).collect())
            }
            MotionDefaultsGet(_, reply) => reply.with(self.annals()?.motions.defaults().clone()),
            MotionDefaultsSet(input, reply) => {
                self.enact(caller, |_, annals| annals.motions.set_defaults(input))?;
                reply.with(self.annals()?.motions.defaults().clone())
            }
        };
        now.map(Reply::Now)
    }

    fn step_motion(
        &mut self,
        caller: &Caller,
        rule: impl FnOnce(&Self, &Motions) -> Result<Event>,
    ) -> Result<MotionSummary> {
        self.check_unsealed(caller)?;
        let event = self.enact(caller, |city, annals| rule(city, &annals.motions))?;
        logged(self.announce_result(&event));
        let id = event.id().ok_or_else(|| Error::internal("a step has no motion"))?;
        self.annals()?.motions.get(id).map(summary)
    }

    /// The agent of that name, or else a role that someone has to voice.
    fn cast(&self, name: &str) -> MotionRole {
        let role = spoken_slug(name, "role");
        match self.files.agent(name).ok().or_else(|| self.agent(&role)) {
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

    fn role_called(&self, name: Option<&Text>) -> Option<Slug> {
        name.map(|name| self.cast(name).role)
    }

    /// Tells the raiser of a motion that someone else has closed.
    fn announce_result(&mut self, event: &Event) -> Result<()> {
        let Event::Closed { id, .. } = event else { return Ok(()) };
        let depth = self.annals()?.motions.depth(id).max(self.depth);
        let motion = self.annals()?.motions.get(id)?;
        let raiser = motion.raised_by.agent().filter(|it| self.agent(it).is_some()).cloned();
        let raiser = raiser.filter(|_| motion.closed_by.as_ref() != Some(&motion.raised_by));
        let Some(raiser) = raiser else { return Ok(()) };
        let conversation = motion.origin.clone().unwrap_or_else(ConversationId::main);
        let text = render("motions/result.md", json!({ "m": motion }))?;
        self.at_depth(depth, |city| {
            city.tell(&raiser, conversation, EnvelopeKind::MotionNews, Haste::Wakes, text)
        })
    }

    fn write_motions(&mut self) -> Result<()> {
        for matter in self.matters_since(self.motions.written)? {
            let Matter::Motion(id) = matter else { continue };
            let motion = self.annals()?.motions.get(id)?;
            let names: BTreeMap<_, _> =
                motion.participants.iter().map(|it| (&it.role, &it.name)).collect();
            let text = render("motions/record.md", json!({ "m": motion, "names": names }))?;
            self.write_readable("motions", id.as_str(), &text)?;
        }
        self.motions.written = self.last_seq();
        Ok(())
    }
}
