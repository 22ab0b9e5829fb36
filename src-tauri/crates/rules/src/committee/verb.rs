//! The one way in which a command changes a committee.

use city_protocol::{
    committee::{
        Because, Close, Decide, DenyFloor, GrantFloor, Holder, Reassign, RequestFloor, Respond,
        Speak, Synthesize, Verify,
    },
    task::Submit,
};

use super::{Committee, Context, Event, Sealed};
use crate::prelude::*;

#[derive(Debug, Clone)]
pub enum Verb {
    Respond(Respond),
    Reveal(Because),
    Synthesize(Synthesize),
    RequestFloor(RequestFloor),
    Pass,
    GrantFloor(GrantFloor),
    DenyFloor(DenyFloor),
    RevokeFloor(Because),
    Reply(Speak),
    Decide(Decide),
    /// With the executor's mounts that hold the result.
    Submit(Submit, Vec<Slug>),
    Verify(Verify),
    Reassign(Reassign),
    Remind,
    Replan(Because),
    Close(Close),
    Cancel(Because),
    TakeChair(Holder),
}

/// An accepted verb.
#[derive(Debug, Clone)]
pub struct Ruling {
    pub event: Event,
    /// A position that must be in the vault before the event is stored.
    pub seal: Option<(Slug, Sealed)>,
}

impl Committee {
    pub fn rule(&self, context: &Context, verb: Verb) -> Result<Ruling> {
        if self.record.status.is_over() {
            let message = format!("This committee is {}.", self.record.status);
            return Err(self.refuse(context, Code::WrongState, message));
        }
        let event = match verb {
            Verb::Respond(input) => return self.respond(context, input),
            Verb::Reveal(input) => self.reveal(context, input),
            Verb::Synthesize(input) => self.synthesize(context, input),
            Verb::RequestFloor(input) => self.request_floor(context, input),
            Verb::Pass => self.pass(context),
            Verb::GrantFloor(input) => self.grant_floor(context, input),
            Verb::DenyFloor(input) => self.deny_floor(context, input),
            Verb::RevokeFloor(input) => self.revoke_floor(context, input),
            Verb::Reply(input) => self.reply(context, input),
            Verb::Decide(input) => self.decide(context, input),
            Verb::Submit(input, mounts) => self.submit(context, input, mounts),
            Verb::Verify(input) => self.verify(context, input),
            Verb::Reassign(input) => self.reassign(context, input),
            Verb::Remind => self.remind(context),
            Verb::Replan(input) => self.replan(context, input),
            Verb::Close(input) => self.close(context, input),
            Verb::Cancel(input) => self.cancel(context, input),
            Verb::TakeChair(holder) => self.take_chair(context, holder),
        }?;
        Ok(Ruling { event, seal: None })
    }

    fn remind(&self, context: &Context) -> Result<Event> {
        let actor = context.actor;
        self.chair(actor)?;
        self.may_retry(actor)?;
        if self.record.waiting.iter().all(|duty| duty.overdue.is_none()) {
            return Err(self.refuse(context, Code::WrongState, "Nobody is overdue."));
        }
        Ok(Event::Reminded {})
    }

    fn cancel(&self, context: &Context, input: Because) -> Result<Event> {
        let actor = context.actor;
        self.chair(actor)?;
        self.has_last_word(actor)?;
        Ok(Event::Cancelled { reason: input.reason })
    }

    fn take_chair(&self, context: &Context, holder: Holder) -> Result<Event> {
        if *context.actor != Actor::Owner {
            return Err(self.refuse(
                context,
                Code::Forbidden,
                "Only the owner can move the chair.",
            ));
        }
        if self.record.chair == holder {
            let message = match holder {
                Holder::Owner => "You already hold the chair.",
                Holder::Seat => "The chair has already been handed back.",
            };
            return Err(self.refuse(context, Code::WrongState, message));
        }
        Ok(Event::ChairTaken { holder })
    }
}
