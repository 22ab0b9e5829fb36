//! The envelopes that follow from an event.

use city_protocol::{
    DeliberationId, FloorId,
    committee::{Holder, Step},
    conversation::EnvelopeKind as Kind,
};

use super::{Committee, Event};
use crate::{
    obligation::{Haste, Obligation},
    prelude::*,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Delivery {
    pub to: Slug,
    pub kind: Kind,
    pub conversation: ConversationId,
    /// Whether it asks for a step. One that does not is news, and wakes nobody.
    pub owed: bool,
}

impl Delivery {
    /// The step that it asks for in `committee`, where it arose at the event `seq`.
    pub fn into_obligation(self, committee: DeliberationId, seq: u32, from: Actor) -> Obligation {
        Obligation {
            matter: Matter::Committee(committee),
            kind: self.kind,
            seq,
            from,
            to: self.to,
            conversation: self.conversation,
            haste: Haste::Wakes,
            // To say nothing on the floor is to pass.
            owes_call: step_asked_by(self.kind) != Some(Step::Consider),
            seconds: None,
            bounded: false,
        }
    }
}

impl Committee {
    /// What to deliver for `event`, which must be the last one applied.
    pub fn deliveries(&self, event: &Event) -> Vec<Delivery> {
        let here = ConversationId::of_committee(&self.record.id);
        let task = self.latest_decision().and_then(|decision| decision.task_id.as_ref());
        let duties = self.record.waiting.iter().filter(|duty| duty.seq == self.seq);
        let duties: Vec<_> = duties
            .filter_map(|duty| {
                let task = task.filter(|_| duty.step == Step::Execute);
                Some(Delivery {
                    to: duty.actor.agent()?.clone(),
                    kind: asks_for(duty.step, event),
                    conversation: task.map_or_else(|| here.clone(), ConversationId::of_task),
                    owed: true,
                })
            })
            .collect();

        let mut deliveries: Vec<_> = (self.news(event).into_iter())
            .filter(|(to, kind)| !duties.iter().any(|duty| duty.to == *to && duty.kind == *kind))
            .filter(|(to, _)| !to.is_seat() || self.record.chair == Holder::Seat)
            .map(|(to, kind)| Delivery { to, kind, conversation: here.clone(), owed: false })
            .collect();
        deliveries.extend(self.report(event));
        deliveries.extend(duties);
        deliveries
    }

    fn news(&self, event: &Event) -> Vec<(Slug, Kind)> {
        let members = || self.record.brief.participants.iter().cloned();
        let to_members = |kind| members().map(|member| (member, kind)).collect();
        let to_seat = |kind| vec![(Slug::seat(), kind)];
        let to_requester = |id: &FloorId, kind| {
            let requests = self.record.floor.requests.iter().filter(|request| request.id == *id);
            requests.map(|request| (request.actor.clone(), kind)).collect()
        };
        match event {
            Event::Sealed { .. } if !self.missing().is_empty() => to_seat(Kind::PositionReceived),
            Event::Synthesized(_) => to_members(Kind::Synthesis),
            Event::FloorRequested(_) => to_seat(Kind::FloorRequested),
            Event::FloorDenied { request_id, .. } => to_requester(request_id, Kind::FloorDenied),
            Event::FloorRevoked { request_id, .. } => to_requester(request_id, Kind::FloorRevoked),
            Event::Replied(reply) => (members().filter(|member| *member != reply.actor))
                .map(|member| (member, Kind::ReplyHeard))
                .chain(to_seat(Kind::ReplyReceived))
                .collect(),
            Event::Verified(_) if self.failed_too_often() => to_seat(Kind::VerificationFailed),
            Event::Lapsed { agent, .. } if !agent.is_seat() => to_seat(Kind::Overdue),
            Event::Closed(_) => to_members(Kind::Closed),
            Event::Cancelled { .. } => to_members(Kind::Cancelled),
            _ => Vec::new(),
        }
    }

    /// The result goes back to the conversation in which the seat was asked.
    fn report(&self, event: &Event) -> Option<Delivery> {
        let kind = match event {
            Event::Closed(_) => Kind::Closed,
            Event::Cancelled { .. } => Kind::Cancelled,
            _ => return None,
        };
        let origin = self.record.origin.clone().filter(|_| self.record.opened_by == Actor::seat());
        Some(Delivery { to: Slug::seat(), kind, conversation: origin?, owed: false })
    }
}

fn asks_for(step: Step, event: &Event) -> Kind {
    match step {
        Step::Respond => Kind::Assignment,
        Step::Synthesize => Kind::PositionsReady,
        Step::Consider if matches!(event, Event::Replied(_)) => Kind::ReplyHeard,
        Step::Consider => Kind::Synthesis,
        Step::RuleOnFloor => Kind::FloorRequested,
        Step::Reply => Kind::FloorGranted,
        Step::Decide => Kind::FloorQuiet,
        Step::Execute => Kind::TaskAssigned,
        Step::Verify => Kind::VerificationAssigned,
        Step::Replan => Kind::VerificationFailed,
        Step::Close => Kind::VerificationPassed,
        Step::Unblock => Kind::Overdue,
    }
}

/// The step that an owed envelope of this kind asks for.
pub fn step_asked_by(kind: Kind) -> Option<Step> {
    Some(match kind {
        Kind::Assignment => Step::Respond,
        Kind::PositionsReady => Step::Synthesize,
        Kind::ReplyHeard | Kind::Synthesis => Step::Consider,
        Kind::FloorRequested => Step::RuleOnFloor,
        Kind::FloorGranted => Step::Reply,
        Kind::FloorQuiet => Step::Decide,
        Kind::TaskAssigned => Step::Execute,
        Kind::VerificationAssigned => Step::Verify,
        Kind::VerificationFailed => Step::Replan,
        Kind::VerificationPassed => Step::Close,
        Kind::Overdue => Step::Unblock,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_is_known_by_its_envelope() {
        let event = Event::Passed { member: Slug::seat() };
        for &step in Step::ALL {
            assert_eq!(step_asked_by(asks_for(step, &event)), Some(step));
        }
    }
}
