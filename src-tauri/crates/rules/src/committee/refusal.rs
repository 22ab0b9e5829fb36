//! The checks that many verbs share, and refusals that name the legal next moves.

use city_protocol::{
    Actor, Code, Error, Result, Slug,
    agent::Agent,
    committee::{FloorStatus, Holder, Status, Step},
};

use super::{Committee, Context, MAX_FAILED_VERIFICATIONS, MAX_RETRIES};

pub(super) fn invalid(field: &str, problem: &str, hint: impl Into<String>) -> Error {
    Error::new(Code::InvalidInput, format!("`{field}` was refused: {problem}."), hint)
}

impl<'a> Context<'a> {
    /// The agent, or the seat, that a field names by slug or by name.
    pub(super) fn agent(&self, field: &str, query: &str) -> Result<&'a Agent> {
        let lower = query.to_lowercase();
        let by_slug = self.roster.iter().find(|agent| agent.slug.as_str() == query);
        let by_name = || self.roster.iter().find(|agent| agent.name.to_lowercase() == lower);
        by_slug.or_else(by_name).ok_or_else(|| {
            let query: String = query.chars().take(80).collect();
            let slugs: Vec<_> = self.roster.iter().map(|agent| agent.slug.as_str()).collect();
            let hint = format!("This city has: {}.", slugs.join(", "));
            invalid(field, &format!("the city has no agent `{query}`"), hint)
        })
    }
}

impl Committee {
    /// What `actor` should do now, as a sentence.
    pub fn advice(&self, actor: &Actor) -> String {
        let owes = |wanted: &Actor| self.record.waiting.iter().any(|duty| duty.actor == *wanted);
        let moves = self.moves(actor).join(", ");
        match actor {
            _ if moves.is_empty() && self.record.status.is_over() => "It is over.".to_owned(),
            _ if moves.is_empty() => "You have no move now. End your turn.".to_owned(),
            Actor::Agent(_) if !owes(actor) => {
                format!("End your turn: you are woken when you are needed. Still legal: {moves}.")
            }
            _ => format!("Legal next moves: {moves}."),
        }
    }

    /// The verbs that `actor` could use now, given the right fields.
    pub fn moves(&self, actor: &Actor) -> Vec<&'static str> {
        use Status::*;
        let record = &self.record;
        let (status, floor) = (record.status, &record.floor);
        let chairs = self.chair(actor).is_ok();
        let retries = chairs && self.may_retry(actor).is_ok();
        let last_word = chairs && self.has_last_word(actor).is_ok();
        let member = actor.agent().filter(|agent| record.brief.participants.contains(agent));
        let owes = |step| self.owed_by(actor, step);
        let pending = floor.requests.iter().any(|request| request.status == FloorStatus::Pending);
        let nothing_to_reveal = status == Collecting && record.sealed.is_empty();
        let open_floor = chairs && status == Deliberating;
        [
            ("respond", owes(Step::Respond)),
            ("reveal", chairs && status == Collecting),
            ("synthesize", chairs && (status == Review || nothing_to_reveal)),
            ("floor-request", member.is_some_and(|member| self.may_ask_for_floor(member))),
            ("floor-pass", owes(Step::Consider)),
            ("floor-grant", open_floor && pending && floor.active.is_none()),
            ("floor-deny", open_floor && pending),
            ("floor-revoke", open_floor && floor.active.is_some()),
            ("reply", owes(Step::Reply)),
            ("decide", open_floor && !pending && floor.active.is_none()),
            ("task submit", owes(Step::Execute)),
            ("verify", owes(Step::Verify)),
            ("reassign", retries && matches!(status, Executing | Verifying)),
            ("remind", retries && record.waiting.iter().any(|duty| duty.overdue.is_some())),
            ("replan", last_word && status == VerificationFailed),
            ("close", chairs && (status == Verified || self.owner_may_accept(actor))),
            ("cancel", last_word && !status.is_over()),
            ("reopen", actor.may_chair() && status.is_over() && !record.decisions.is_empty()),
        ]
        .into_iter()
        .filter_map(|(verb, legal)| legal.then_some(verb))
        .collect()
    }

    pub(super) fn refuse(&self, actor: &Actor, code: Code, message: impl Into<String>) -> Error {
        Error::new(code, message, self.advice(actor))
    }

    pub(super) fn only_in(&self, actor: &Actor, verb: &str, legal: &[Status]) -> Result<()> {
        let status = self.record.status;
        if legal.contains(&status) {
            return Ok(());
        }
        let message = format!("`{verb}` is not possible while the committee's status is {status}.");
        Err(self.refuse(actor, Code::WrongState, message))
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

    pub(super) fn member<'a>(&self, actor: &'a Actor) -> Result<&'a Slug> {
        let member = actor.agent().filter(|agent| self.record.brief.participants.contains(agent));
        member.ok_or_else(|| {
            self.refuse(actor, Code::Forbidden, "Only this committee's participants can do that.")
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

pub(super) fn only_the_chair() -> Error {
    Error::new(Code::Forbidden, "Only the chair can do that.", "Leave this step to the chair.")
}

fn owners_call(message: &str) -> Error {
    Error::new(Code::Forbidden, message, "Go on without it, or end your turn: the owner is told.")
}
