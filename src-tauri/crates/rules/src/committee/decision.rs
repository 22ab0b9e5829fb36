//! The decision, its execution and its check.

use city_protocol::{
    DecisionId,
    agent::{Agent, Runtime},
    committee::{
        Authority, Because, Citation, Close, Closure, Decide, Decision, Holder, Reassign, Status,
        Step, Submission, Verification, Verify,
    },
    task::Submit,
};
use sha2::{Digest, Sha256};

use super::{Committee, Context, Event};
use crate::prelude::*;

impl Committee {
    pub(super) fn decide(&self, context: &Context, input: Decide) -> Result<Event> {
        let actor = context.actor;
        self.chair(actor)?;
        self.only_in(context, "decide", &[Status::Deliberating])?;
        if self.record.floor.active.is_some() || self.pending_requests().next().is_some() {
            let message = "The floor is not clear: a member holds it, or has asked for it.";
            return Err(self.refuse(context, Code::WrongState, message));
        }
        let executes = self.record.brief.authority == Authority::Execute;
        let named = context.named("executor", input.executor.as_ref(), &Slug::seat());
        let executor = match (named, &input.executor) {
            // Nobody is asked to do the work, so it may be left to someone outside the city.
            (Err(refusal), Some(name)) if !executes => outsider(name).ok_or(refusal)?,
            (named, _) => named?,
        };
        let checker = context.checker(&input.verifier)?;
        let mut names = context.independent(&executor, &checker, executes)?;
        let owner = input.owner.map_or_else(|| "The owner".parse(), Ok).map_err(Error::internal)?;
        if let Some(name) = input.executor.filter(|_| !self.record.names.contains_key(&executor)) {
            names.entry(executor.clone()).or_insert_with(|| name.to_string());
        }
        let decision = Decision {
            id: DecisionId::from_random(context.random),
            outcome: input.outcome,
            rationale: input.rationale,
            owner,
            executor,
            verifier: slug_of(&checker),
            verification_question: input.verification_question,
            citations: context.citations.to_vec(),
            selected_evidence: input.selected_evidence,
            decisive_contributors: self.contributors(context, &input.decisive_contributors)?,
            rejected_options: input.rejected_options,
            dissent: input.dissent,
            reopen_if: input.reopen_if,
            decided_by: actor.clone(),
            decided_at: context.at,
            owner_verifies: checker == Actor::Owner,
            closing_words: input.closing_words.and_then(|it| it.parse().ok()),
            task_id: executes.then(|| TaskId::from_random(context.random)),
            submission: None,
            verification: None,
        };
        Ok(Event::Decided { decision: Box::new(decision), names })
    }

    /// Looks in the record and not the roster, since a member may have left the city.
    pub(super) fn known_as<'a>(&self, among: &'a [Slug], query: &str) -> Option<&'a Slug> {
        let named = |slug: &&Slug| {
            self.record.names.get(*slug).is_some_and(|it| it.to_lowercase() == query.to_lowercase())
        };
        among.iter().find(|slug| slug.as_str() == query).or(among.iter().find(named))
    }

    fn contributors(&self, context: &Context, queries: &[Text]) -> Result<Vec<Slug>> {
        let mut known = self.record.brief.participants.clone();
        known.push(Slug::seat());
        let mut contributors = Vec::new();
        for query in queries {
            let slug = self.known_as(&known, query).ok_or_else(|| {
                let message = "Decisive evidence must come from a member or the chair.";
                context.invalid("decisiveContributors", message, context.choose_from(known.iter()))
            })?;
            if !contributors.contains(slug) {
                contributors.push(slug.clone());
            }
        }
        Ok(contributors)
    }

    /// All that its record says was cited. A sealed position is not in the record.
    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        let record = &self.record;
        let floors = record.earlier_rounds.iter().map(|round| &round.floor).chain([&record.floor]);
        (record.positions.values().map(|position| &position.citations))
            .chain(floors.clone().flat_map(|floor| &floor.requests).map(|it| &it.citations))
            .chain(floors.flat_map(|floor| &floor.replies).map(|it| &it.citations))
            .chain(record.decisions.iter().map(|it| &it.citations))
            .chain(record.decisions.iter().flat_map(|it| &it.submission).map(|it| &it.citations))
            .chain(record.decisions.iter().flat_map(|it| &it.verification).map(|it| &it.citations))
            .flatten()
    }

    pub(super) fn submit(
        &self,
        context: &Context,
        input: Submit,
        mounts: Vec<Slug>,
    ) -> Result<Event> {
        let actor = context.actor;
        self.only_in(context, "task submit", &[Status::Executing])?;
        if !self.owed_by(actor, Step::Execute) {
            return Err(self.refuse(context, Code::Forbidden, "Only the executor can submit."));
        }
        Ok(Event::Submitted(Box::new(Submission {
            summary: input.summary,
            files: input.files,
            evidence: input.evidence,
            citations: context.citations.to_vec(),
            mounts,
            submitted_by: actor.clone(),
            submitted_at: context.at,
        })))
    }

    pub(super) fn verify(&self, context: &Context, input: Verify) -> Result<Event> {
        let actor = context.actor;
        self.only_in(context, "verify", &[Status::Verifying])?;
        if !self.owed_by(actor, Step::Verify) {
            let message = "Only the verifier that the decision names can give the verdict.";
            return Err(self.refuse(context, Code::Forbidden, message));
        }
        if let Some(given) = input.quality {
            crate::task::checked_quality(given.into(), input.result)?;
        }
        Ok(Event::Verified(Box::new(Verification {
            result: input.result,
            evidence: input.evidence,
            citations: context.citations.to_vec(),
            checks: input.checks,
            residual_risks: input.residual_risks,
            quality: input.quality,
            lesson: input.lesson,
            verified_by: actor.clone(),
            verified_at: context.at,
        })))
    }

    pub(super) fn reassign(&self, context: &Context, input: Reassign) -> Result<Event> {
        let (actor, status) = (context.actor, self.record.status);
        self.chair(actor)?;
        self.only_in(context, "reassign", &[Status::Executing, Status::Verifying])?;
        self.may_retry(actor)?;
        let Some(decision) = self.latest_decision() else {
            return Err(self.refuse(context, Code::WrongState, "Nothing has been decided."));
        };
        if !self.has_stand_in(context.roster) {
            let message = "The city has nobody else who could take this on.";
            return Err(self.refuse(context, Code::WrongState, message));
        }
        let executor = context.named("executor", input.executor.as_ref(), &decision.executor)?;
        let checker = input.verifier.map(|query| context.checker(&query)).transpose()?;
        let checker = checker.unwrap_or_else(|| verifier_of(decision));
        if executor != decision.executor && status != Status::Executing {
            let message = "The executor cannot change once the check has begun.";
            return Err(context.invalid("executor", message, "Name only a verifier."));
        }
        if executor == decision.executor && checker == verifier_of(decision) {
            let hint = "Name someone else, or remind the same agent.";
            return Err(context.invalid("verifier", "Nobody new is named.", hint));
        }
        let names = context.independent(&executor, &checker, decision.task_id.is_some())?;
        let (verifier, owner_verifies) = (slug_of(&checker), checker == Actor::Owner);
        Ok(Event::Reassigned { executor, verifier, reason: input.reason, names, owner_verifies })
    }

    /// Whether `reassign` has anyone to name.
    pub(super) fn has_stand_in(&self, roster: &[Agent]) -> bool {
        let Some(Decision { executor, verifier, .. }) = self.latest_decision() else {
            return false;
        };
        let mut agents = roster.iter().map(|agent| &agent.slug);
        match self.record.status {
            // Any two agents can at least change places.
            Status::Executing => agents.any(|it| it != executor || it != verifier),
            Status::Verifying => {
                agents.any(|it| it != verifier && (it != executor || roster.len() == 1))
            }
            _ => false,
        }
    }

    pub(super) fn replan(&self, context: &Context, input: Because) -> Result<Event> {
        let actor = context.actor;
        self.chair(actor)?;
        self.only_in(context, "replan", &[Status::VerificationFailed])?;
        self.has_last_word(actor)?;
        Ok(Event::Replanned { reason: input.reason })
    }

    pub(super) fn close(&self, context: &Context, input: Close) -> Result<Event> {
        let actor = context.actor;
        self.chair(actor)?;
        if !self.owner_may_accept(actor) {
            self.only_in(context, "close", &[Status::Verified])?;
        }
        Ok(Event::Closed(Box::new(Closure {
            summary: input.summary,
            learnings: input.learnings,
            followups: input.followups,
            verified: self.record.status == Status::Verified,
            closed_by: actor.clone(),
            closed_at: context.at,
            residual_risks: Vec::new(),
        })))
    }

    /// A pass closes the committee with the words that were left with its decision, unless the
    /// owner has since taken the chair from the seat that wrote them.
    pub(super) fn close_as_left(&self) -> Option<Event> {
        let decision = self.latest_decision().filter(|_| self.record.status == Status::Verified)?;
        let (words, check) = (decision.closing_words.as_ref()?, decision.verification.as_ref()?);
        let stands = decision.decided_by == Actor::Owner || self.record.chair == Holder::Seat;
        stands.then(|| {
            Event::Closed(Box::new(Closure {
                summary: words.clone(),
                learnings: List::default(),
                followups: List::default(),
                verified: true,
                closed_by: decision.decided_by.clone(),
                closed_at: check.verified_at,
                residual_risks: check.residual_risks.to_vec(),
            }))
        })
    }
}

pub(super) fn verifier_of(decision: &Decision) -> Actor {
    if decision.owner_verifies { Actor::Owner } else { Actor::Agent(decision.verifier.clone()) }
}

/// The record names the owner's part by the seat.
fn slug_of(actor: &Actor) -> Slug {
    actor.agent().cloned().unwrap_or_else(Slug::seat)
}

/// The slug under which the record names an executor that is not an agent.
fn outsider(name: &str) -> Option<Slug> {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let slug: String = slug.to_lowercase().chars().take(80).collect();
    let by_hash = || format!("outside-{:.8}", hex::encode(Sha256::digest(name))).parse().ok();
    slug.parse().ok().filter(|_| name.is_ascii()).or_else(by_hash)
}

impl Context<'_> {
    fn named(&self, field: &str, query: Option<&Text>, default: &Slug) -> Result<Slug> {
        query.map_or(Ok(default), |query| Ok(&self.agent(field, query)?.slug)).cloned()
    }

    /// The verifier that a field names. Only the owner can volunteer the owner.
    fn checker(&self, query: &str) -> Result<Actor> {
        if *self.actor == Actor::Owner && query == Actor::Owner.as_str() {
            return Ok(Actor::Owner);
        }
        Ok(Actor::Agent(self.agent("verifier", query)?.slug.clone()))
    }

    /// Refuses a verifier who would check their own work, and gives the names of the two.
    fn independent(
        &self,
        executor: &Slug,
        checker: &Actor,
        executes: bool,
    ) -> Result<BTreeMap<Slug, String>> {
        let others = || self.roster.iter().map(|agent| &agent.slug).filter(|it| *it != executor);
        let verifier = &slug_of(checker);
        // With no runtime in the seat, its work is the owner's.
        let is_owners = |it: &Agent| it.slug.is_seat() && it.runtime == Runtime::External;
        let is_apart = *checker == Actor::Owner && !(executes && self.roster.iter().any(is_owners));
        if executor == verifier && !is_apart && others().next().is_some() {
            let message = match executes || !executor.is_seat() {
                true => format!(
                    "{} is the executor, and so cannot be the verifier.",
                    self.call(executor)
                ),
                false => "The chair cannot check its own decision.".to_owned(),
            };
            return Err(self.invalid("verifier", &message, self.choose_from(others())));
        }
        let both = self.roster.iter().filter(|one| [executor, verifier].contains(&&one.slug));
        Ok(both.map(|agent| (agent.slug.clone(), agent.name.clone())).collect())
    }
}
