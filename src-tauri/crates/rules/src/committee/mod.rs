//! The committee: brief, sealed positions, synthesis, floor, decision and verification.

mod advice;
mod apply;
mod decision;
mod deliveries;
mod duties;
mod event;
mod floor;
mod opening;
mod options;
mod positions;
mod refusal;
mod sole_evidence;
mod verb;

use city_protocol::{
    agent::Agent,
    committee::{Citation, Decision, Deliberation, History, PastDecision, Summary},
};

use crate::prelude::*;
pub use deliveries::{Delivery, step_asked_by};
pub use event::{Event, Opening};
pub use opening::{open, reopen};
pub use positions::Sealed;
pub use verb::{Ruling, Verb};

/// After this many failed verifications, only the owner can go on.
pub const MAX_FAILED_VERIFICATIONS: u32 = 3;

/// How often the seat may ask again or name someone else in one committee. Without a limit, a
/// model could spend the owner's subscription on an agent that will never answer.
pub const MAX_RETRIES: u32 = 4;

/// The positions that the core keeps out of sight until the reveal.
pub type Vault = BTreeMap<Slug, Sealed>;

/// All that a rule knows of the world outside its committee.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    pub actor: &'a Actor,
    pub at: Time,
    /// The source of any id or salt that the rule needs.
    pub random: u128,
    /// The city's agents, with its seat.
    pub roster: &'a [Agent],
    pub vault: &'a Vault,
    /// The result of checking [`Verb::evidence`] against the actor's mounts.
    pub citations: &'a [Citation],
}

/// A committee's state.
#[derive(Debug, Clone, PartialEq)]
pub struct Committee {
    record: Deliberation,
    seq: u32,
}

impl Committee {
    pub fn record(&self) -> &Deliberation {
        &self.record
    }

    /// The number of the last event applied.
    pub fn seq(&self) -> u32 {
        self.seq
    }

    pub fn latest_decision(&self) -> Option<&Decision> {
        self.record.decisions.last()
    }

    pub fn is_visible_to(&self, actor: &Actor) -> bool {
        actor.may_chair()
            || actor.agent().is_some_and(|agent| {
                self.record.brief.participants.contains(agent)
                    || self.latest_decision().is_some_and(|last| {
                        last.verifier == *agent
                            || (last.executor == *agent && last.task_id.is_some())
                    })
            })
    }

    /// Whether what `agent` says and does here must stay hidden. That lasts until the reveal, and
    /// so for ever if the committee is cancelled first.
    pub fn hides(&self, agent: &Slug) -> bool {
        self.record.reveal.is_none() && self.record.brief.participants.contains(agent)
    }

    /// `seat_is_external` means that the seat's duties fall to the owner.
    pub fn summary(&self, seat_is_external: bool) -> Summary {
        let record = &self.record;
        let needs_owner = record.waiting.iter().any(|duty| {
            duty.actor == Actor::Owner
                || (duty.actor == Actor::seat() && (seat_is_external || duty.overdue.is_some()))
        });
        Summary {
            id: record.id.clone(),
            deliberation_id: record.id.clone(),
            status: record.status,
            question: record.brief.question.clone(),
            authority: record.brief.authority,
            participants: record.brief.participants.clone(),
            outcome: self.latest_decision().map(|decision| decision.outcome.clone()),
            waiting: record.waiting.clone(),
            needs_owner,
            created_at: record.created_at,
            updated_at: record.updated_at,
        }
    }

    /// What to call an actor in a sentence.
    pub fn name_of<'a>(&'a self, actor: &'a Actor) -> &'a str {
        match actor {
            Actor::Owner => "The owner",
            Actor::Core => "City Hall",
            Actor::Agent(slug) => self.record.names.get(slug).map_or(slug.as_str(), String::as_str),
        }
    }
}

pub fn history<'a>(committees: impl IntoIterator<Item = &'a Committee>) -> History {
    let mut decisions: Vec<_> = committees
        .into_iter()
        .flat_map(|Committee { record, .. }| record.decisions.iter().map(move |one| (record, one)))
        .collect();
    let mut contributions = BTreeMap::new();
    for agent in decisions.iter().flat_map(|(_, decision)| &decision.decisive_contributors) {
        *contributions.entry(agent.clone()).or_default() += 1;
    }
    decisions.sort_by_key(|(_, decision)| decision.decided_at);
    let decisions = decisions.iter().rev().take(8).map(|(record, decision)| PastDecision {
        deliberation_id: record.id.clone(),
        question: record.brief.question.clone(),
        outcome: decision.outcome.clone(),
        result: decision.verification.as_ref().map(|verification| verification.result),
        decisive_contributors: decision.decisive_contributors.clone(),
        reopen_if: decision.reopen_if.clone(),
        decided_at: decision.decided_at,
    });
    History { decisions: decisions.collect(), contributions }
}
