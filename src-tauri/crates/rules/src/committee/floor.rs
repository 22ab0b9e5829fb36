//! The floor: one member at a time, one reply for each grant.

use city_protocol::{
    FloorId,
    committee::{
        Basis, Because, DenyFloor, FloorReply, FloorRequest, FloorStatus, GrantFloor, RequestFloor,
        Speak, Status,
    },
};

use super::{Committee, Context, Event};
use crate::prelude::*;

impl Committee {
    pub(super) fn request_floor(&self, context: &Context, input: RequestFloor) -> Result<Event> {
        let member = self.member(context)?;
        self.only_in(context, "floor-request", &[Status::Deliberating])?;
        if self.has_open_request(member) {
            let message = "You already have a request open.";
            return Err(self.refuse(context, Code::Conflict, message));
        }
        let corrects = input.basis == Basis::Misrepresented;
        if corrects && !self.may_correct(member) {
            let message = "`misrepresented` needs a position of yours, and can be raised once for \
                           each synthesis.";
            return Err(self.refuse(context, Code::Conflict, message));
        }
        if !corrects && self.rebuttals_left(member) == 0 {
            let limit = self.record.brief.max_rebuttals;
            let message = format!("You have no reply left: the brief allows {limit}.");
            return Err(self.refuse(context, Code::Conflict, message));
        }
        if !corrects && input.evidence.is_empty() {
            let hint = "Give the evidence that you would speak to.";
            return Err(context.invalid("evidence", "No evidence is given.", hint));
        }
        Ok(Event::FloorRequested(Box::new(FloorRequest {
            id: FloorId::from_random(context.random),
            actor: member.clone(),
            basis: input.basis,
            reason: input.reason,
            evidence: input.evidence,
            citations: context.citations.to_vec(),
            position: self.record.positions.get(member).filter(|_| corrects).cloned(),
            status: FloorStatus::Pending,
            requested_at: context.at,
            decided_at: None,
            decision_reason: None,
        })))
    }

    pub(super) fn pass(&self, context: &Context) -> Result<Event> {
        let member = self.member(context)?;
        self.only_in(context, "floor-pass", &[Status::Deliberating])?;
        if !self.may_pass(member) {
            return Err(self.refuse(
                context,
                Code::WrongState,
                "Nobody is waiting for you to pass.",
            ));
        }
        Ok(Event::Passed { member: member.clone() })
    }

    pub(super) fn grant_floor(&self, context: &Context, input: GrantFloor) -> Result<Event> {
        self.chair(context.actor)?;
        self.only_in(context, "floor-grant", &[Status::Deliberating])?;
        if let Some(active) = &self.record.floor.active {
            let message = format!("{} holds the floor.", context.call(&active.actor));
            return Err(self.refuse(context, Code::WrongState, message));
        }
        self.pending(context, &input.request_id)?;
        Ok(Event::FloorGranted { request_id: input.request_id })
    }

    pub(super) fn deny_floor(&self, context: &Context, input: DenyFloor) -> Result<Event> {
        self.chair(context.actor)?;
        self.only_in(context, "floor-deny", &[Status::Deliberating])?;
        self.pending(context, &input.request_id)?;
        Ok(Event::FloorDenied { request_id: input.request_id, reason: input.reason })
    }

    pub(super) fn revoke_floor(&self, context: &Context, input: Because) -> Result<Event> {
        self.chair(context.actor)?;
        let Some(active) = &self.record.floor.active else {
            return Err(self.refuse(context, Code::WrongState, "Nobody holds the floor."));
        };
        Ok(Event::FloorRevoked { request_id: active.request_id.clone(), reason: input.reason })
    }

    pub(super) fn reply(&self, context: &Context, input: Speak) -> Result<Event> {
        let member = self.member(context)?;
        let held = self.record.floor.active.as_ref().filter(|active| active.actor == *member);
        let Some(active) = held else {
            return Err(self.refuse(context, Code::WrongState, "You do not hold the floor."));
        };
        Ok(Event::Replied(Box::new(FloorReply {
            request_id: active.request_id.clone(),
            actor: member.clone(),
            claim: input.claim,
            evidence: input.evidence,
            citations: context.citations.to_vec(),
            consequence: input.consequence,
            replied_at: context.at,
        })))
    }

    pub(super) fn pending_requests(&self) -> impl Iterator<Item = &FloorRequest> {
        self.record.floor.requests.iter().filter(|request| request.status == FloorStatus::Pending)
    }

    fn pending(&self, context: &Context, id: &FloorId) -> Result<()> {
        let pending: Vec<_> = self.pending_requests().map(|request| request.id.as_str()).collect();
        let hint = match pending.as_slice() {
            pending if pending.contains(&id.as_str()) => return Ok(()),
            [] => "No request is pending.".to_owned(),
            _ if *context.actor == Actor::Owner => "Choose one that is still open.".to_owned(),
            pending => format!("Pending: {}.", pending.join(", ")),
        };
        Err(context.invalid("requestId", "That request for the floor is not pending.", hint))
    }

    /// A member that had the synthesis only as news may answer it as if it had been asked.
    pub(super) fn may_pass(&self, member: &Slug) -> bool {
        let record = &self.record;
        let woken = record.synthesis.as_ref().and_then(|it| it.woken.as_ref());
        let was_spared = woken.is_some_and(|woken| !woken.contains(member));
        record.status == Status::Deliberating
            && (record.floor.considering.contains(member) || was_spared)
    }

    pub(super) fn may_ask_for_floor(&self, member: &Slug) -> bool {
        self.record.status == Status::Deliberating
            && !self.has_open_request(member)
            && (self.rebuttals_left(member) > 0 || self.may_correct(member))
    }

    pub(super) fn has_open_request(&self, member: &Slug) -> bool {
        self.requests_of(member)
            .any(|request| matches!(request.status, FloorStatus::Pending | FloorStatus::Granted))
    }

    /// Only replies that were spoken count, and a correction is free.
    pub fn rebuttals_left(&self, member: &Slug) -> u32 {
        let spoken = self.requests_of(member).filter(|request| {
            request.status == FloorStatus::Used && request.basis != Basis::Misrepresented
        });
        self.record.brief.max_rebuttals.saturating_sub(spoken.count() as u32)
    }

    fn may_correct(&self, member: &Slug) -> bool {
        self.record.positions.contains_key(member)
            && self.requests_of(member).all(|request| request.basis != Basis::Misrepresented)
    }

    fn requests_of(&self, member: &Slug) -> impl Iterator<Item = &FloorRequest> {
        self.record.floor.requests.iter().filter(move |request| request.actor == *member)
    }
}
