//! The checks that many verbs share, and refusals that name the legal next moves.

use city_protocol::{
    agent::Agent,
    committee::{Holder, Status, Step},
};

use super::{Committee, Context, MAX_FAILED_VERIFICATIONS, MAX_RETRIES};
use crate::prelude::*;

impl<'a> Context<'a> {
    /// Refuses a field. An agent is also told its name, which the owner's forms do not show.
    pub(super) fn invalid(&self, field: &str, message: &str, hint: impl Into<String>) -> Error {
        let field = format!("`{field}`");
        if *self.actor == Actor::Owner || message.contains(&field) {
            return Error::new(Code::InvalidInput, message, hint);
        }
        Error::new(Code::InvalidInput, format!("{field} was refused. {message}"), hint)
    }

    /// The owner knows an agent by its name, and other agents by its slug.
    pub(super) fn call(&self, slug: &Slug) -> String {
        let agent = self.roster.iter().find(|agent| agent.slug == *slug);
        let named = agent.filter(|_| *self.actor == Actor::Owner);
        named.map_or_else(|| format!("`{slug}`"), |agent| agent.name.clone())
    }

    pub(super) fn choose_from<'s>(&self, slugs: impl Iterator<Item = &'s Slug>) -> String {
        let choices: Vec<_> = slugs.map(|slug| self.call(slug)).collect();
        format!("Choose from: {}.", choices.join(", "))
    }

    /// The agent, or the seat, that a field names by slug or by name.
    pub(super) fn agent(&self, field: &str, query: &str) -> Result<&'a Agent> {
        let lower = query.to_lowercase();
        let by_slug = self.roster.iter().find(|agent| agent.slug.as_str() == query);
        let by_name = || self.roster.iter().find(|agent| agent.name.to_lowercase() == lower);
        by_slug.or_else(by_name).ok_or_else(|| {
            let message = format!("The city has no agent called “{query:.80}”.");
            let hint = self.choose_from(self.roster.iter().map(|agent| &agent.slug));
            self.invalid(field, &message, hint)
        })
    }
}

impl Committee {
    pub(super) fn refuse(
        &self,
        context: &Context,
        code: Code,
        message: impl Into<String>,
    ) -> Error {
        Error::new(code, message, self.advice(context.actor, context.roster))
    }

    pub(super) fn only_in(&self, context: &Context, verb: &str, legal: &[Status]) -> Result<()> {
        let status = self.record.status;
        if legal.contains(&status) {
            return Ok(());
        }
        let message = match context.actor {
            Actor::Owner => format!("That cannot be done now: the committee {}.", doing(status)),
            _ => format!("`{verb}` is not possible while the committee's status is {status}."),
        };
        Err(self.refuse(context, Code::WrongState, message))
    }

    pub(super) fn chair(&self, actor: &Actor) -> Result<()> {
        match actor {
            Actor::Owner => Ok(()),
            _ if !actor.may_chair() => Err(only_the_chair()),
            _ if self.record.chair == Holder::Owner => Err(Error::new(
                Code::Forbidden,
                "The owner has taken this committee's chair.",
                "End your turn: you are woken if it is handed back.",
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn member<'a>(&self, context: &Context<'a>) -> Result<&'a Slug> {
        let member =
            context.actor.agent().filter(|agent| self.record.brief.participants.contains(agent));
        member.ok_or_else(|| {
            self.refuse(context, Code::Forbidden, "Only this committee's participants can do that.")
        })
    }

    /// Whether `actor` owes a step. The owner may take one that the seat owes.
    pub(super) fn owed_by(&self, actor: &Actor, step: Step) -> bool {
        self.record.waiting.iter().any(|duty| {
            duty.step == step
                && (duty.actor == *actor || (*actor == Actor::Owner && duty.actor.may_chair()))
        })
    }

    pub(super) fn failed_too_often(&self) -> bool {
        self.record.status == Status::VerificationFailed
            && self.record.progress.failed_verifications >= MAX_FAILED_VERIFICATIONS
    }

    pub(super) fn owner_may_accept(&self, actor: &Actor) -> bool {
        *actor == Actor::Owner && self.failed_too_often()
    }

    pub(super) fn has_last_word(&self, actor: &Actor) -> Result<()> {
        if *actor != Actor::Owner && self.failed_too_often() {
            return Err(owners_call("Three verifications have failed, so the owner decides."));
        }
        Ok(())
    }

    pub(super) fn may_retry(&self, actor: &Actor) -> Result<()> {
        if *actor != Actor::Owner && self.record.progress.retries >= MAX_RETRIES {
            return Err(owners_call("The chair has asked again or reassigned as often as it may."));
        }
        Ok(())
    }
}

/// Completes "The committee …".
fn doing(status: Status) -> &'static str {
    match status {
        Status::Collecting => "is collecting positions",
        Status::Review => "is waiting for its synthesis",
        Status::Deliberating => "is deliberating",
        Status::Executing => "is waiting for the work to be done",
        Status::Verifying => "is waiting for its verifier",
        Status::Verified => "has passed its check",
        Status::VerificationFailed => "has failed its check",
        Status::Closed => "is closed",
        Status::Cancelled => "is cancelled",
    }
}

pub(super) fn only_the_chair() -> Error {
    Error::new(Code::Forbidden, "Only the chair can do that.", "Leave this step to the chair.")
}

fn owners_call(message: &str) -> Error {
    Error::new(Code::Forbidden, message, "Go on without it, or end your turn: the owner is told.")
}
