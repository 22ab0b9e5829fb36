//! Who owes what. A committee that is not over always waits for someone, and when an agent fails
//! it, the wait passes to the chair and from there to the owner.

use city_protocol::{
    agent::Agent,
    committee::{Duty, Holder, Lapse, Status, Step},
};

use super::{Committee, Event, Vault, decision::verifier_of};
use crate::prelude::*;

impl Committee {
    /// The duty of `agent` that arose at event `seq`, if it is still owed.
    pub fn duty(&self, agent: &Slug, seq: u32) -> Option<&Duty> {
        self.record.waiting.iter().find(|duty| duty.seq == seq && duty.actor.agent() == Some(agent))
    }

    /// The event for a duty that `agent` did not do, unless it is done or already known as late.
    pub fn lapse(&self, agent: &Slug, seq: u32, lapse: Lapse, detail: &str) -> Option<Event> {
        let step = self.duty(agent, seq).filter(|duty| duty.overdue.is_none())?.step;
        if step == Step::Consider && lapse == Lapse::NoCall {
            return Some(Event::Passed { member: agent.clone() });
        }
        // What a member says in place of a position is very likely its position.
        let detail = if self.hides(agent) { "" } else { detail };
        Some(Event::Lapsed { agent: agent.clone(), step, lapse, detail: detail.to_owned() })
    }

    /// The next event that follows with no command. The core asks after every change and at
    /// start-up, until there is none, so a crash between two events repairs itself.
    pub fn follow_up(&self, vault: &Vault, roster: &[Agent]) -> Option<Event> {
        self.follow_vault(vault, roster).or_else(|| self.close_as_left()).or_else(|| {
            self.record.waiting.iter().find_map(|duty| {
                let agent = duty.actor.agent()?;
                let gone = roster.iter().all(|known| known.slug != *agent);
                gone.then(|| self.lapse(agent, duty.seq, Lapse::Removed, "")).flatten()
            })
        })
    }

    /// Brings `waiting` in line with the state. A duty that goes on keeps its number and its age.
    pub(super) fn settle_duties(&mut self, at: Time) {
        let before = std::mem::take(&mut self.record.waiting);
        let duty = |(actor, step): (Actor, Step)| {
            let same = before.iter().find(|duty| duty.actor == actor && duty.step == step);
            same.cloned().unwrap_or(Duty { actor, step, seq: self.seq, since: at, overdue: None })
        };
        let mut waiting: Vec<_> = self.agents_steps().into_iter().map(duty).collect();
        waiting.extend(self.chairs_step(&waiting).map(duty));
        self.record.waiting = waiting;
    }

    fn agents_steps(&self) -> Vec<(Actor, Step)> {
        let floor = &self.record.floor;
        let owes = |step| move |agent: Slug| (Actor::Agent(agent), step);
        let decision = self.latest_decision().into_iter();
        match self.record.status {
            Status::Collecting => self.missing().into_iter().map(owes(Step::Respond)).collect(),
            Status::Deliberating => {
                let speaker = floor.active.iter().map(|active| active.actor.clone());
                let others = floor.considering.iter().cloned().map(owes(Step::Consider));
                speaker.map(owes(Step::Reply)).chain(others).collect()
            }
            Status::Executing => {
                decision.map(|it| it.executor.clone()).map(owes(Step::Execute)).collect()
            }
            Status::Verifying => decision.map(|it| (verifier_of(it), Step::Verify)).collect(),
            _ => Vec::new(),
        }
    }

    fn chairs_step(&self, agents: &[Duty]) -> Option<(Actor, Step)> {
        let chair = match self.record.chair {
            Holder::Seat => Actor::seat(),
            Holder::Owner => Actor::Owner,
        };
        let mut needed = agents.iter().filter(|duty| duty.step != Step::Consider).peekable();
        let stuck = needed.peek().is_some() && needed.all(|duty| duty.overdue.is_some());
        let floor_is_free = self.record.floor.active.is_none();
        let step = match self.record.status {
            Status::Executing | Status::Verifying if stuck => {
                let seat_failed = agents.iter().any(|duty| duty.actor == Actor::seat());
                let seat_can_help = !seat_failed && self.may_retry(&chair).is_ok();
                return Some((if seat_can_help { chair } else { Actor::Owner }, Step::Unblock));
            }
            _ if stuck => Step::Unblock,
            _ if self.failed_too_often() => return Some((Actor::Owner, Step::Replan)),
            Status::Review => Step::Synthesize,
            Status::Deliberating if floor_is_free && self.pending_requests().next().is_some() => {
                Step::RuleOnFloor
            }
            Status::Deliberating if agents.is_empty() => Step::Decide,
            Status::VerificationFailed => Step::Replan,
            Status::Verified => Step::Close,
            _ => return None,
        };
        Some((chair, step))
    }
}
