//! The record of a committee, in the shape of `state.json`.
//!
//! It never holds a sealed position, so it can be shown whole to anyone who may see the committee.

use std::{collections::BTreeMap, path::PathBuf};

use super::{Authority, Basis, FloorStatus, Holder, Lapse, Stance, Status, Step, Verdict};
pub use crate::citation::Citation;
use crate::{
    Actor, CityId, ConversationId, DecisionId, DeliberationId, FloorId, List, NonEmpty, Note, Slug,
    TaskId, Text, Time,
};

pub const SCHEMA: &str = "agents-city/deliberation@1";

wire! {
    pub struct Deliberation {
        pub schema: String,
        pub id: DeliberationId,
        pub status: Status,
        pub created_at: Time,
        pub updated_at: Time,
        pub city: CityRef,
        pub parent: Option<DeliberationId>,
        /// The parent's reopen condition that came true.
        pub reopened_by: Option<Text>,
        pub opened_by: Actor,
        /// The seat's conversation from which it was opened.
        pub origin: Option<ConversationId>,
        pub chair: Holder,
        pub brief: Brief,
        /// Each participant's name.
        pub participant_repos: BTreeMap<Slug, String>,
        pub participant_roles: BTreeMap<Slug, Slug>,
        /// The name of everyone who has had a part, executors and verifiers too.
        pub names: BTreeMap<Slug, String>,
        /// Who has given a position.
        pub sealed: BTreeMap<Slug, Seal>,
        pub reveal: Option<Reveal>,
        /// Empty until the reveal.
        pub positions: BTreeMap<Slug, Position>,
        pub synthesis: Option<Synthesis>,
        pub floor: Floor,
        /// What each replan cleared, oldest first. Round N ended with decision N.
        pub earlier_rounds: Vec<Round>,
        pub decisions: Vec<Decision>,
        pub closure: Option<Closure>,
        pub cancellation: Option<Cancellation>,
        /// What it waits for. Empty only when it is over.
        pub waiting: Vec<Duty>,
        /// Missed deadlines, changes of chair and the like, oldest first.
        pub incidents: Vec<Incident>,
        pub progress: Progress,
    }

    pub struct CityRef {
        pub id: CityId,
        pub address: String,
        pub name: String,
    }

    pub struct Brief {
        pub question: Text,
        pub desired_outcome: Text,
        pub context: Note,
        pub constraints: List,
        pub definition_of_done: NonEmpty,
        pub authority: Authority,
        pub participants: Vec<Slug>,
        pub max_rebuttals: u32,
        pub deadline_seconds: u32,
        /// The answers to choose among. None, or at least two.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<Text>>", optional)]
        pub options: Vec<Text>,
        /// Every synthesis wakes every member that gave a position.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        pub hears_everyone: bool,
    }

    pub struct Seal {
        /// The salted hash of the position.
        pub digest: String,
        pub sealed_at: Time,
    }

    pub struct Reveal {
        /// Why collection ended early. Empty when everyone answered.
        pub reason: Note,
        pub missing: Vec<Slug>,
        pub revealed_at: Time,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<SoleEvidence>>", optional)]
        pub sole_evidence: Vec<SoleEvidence>,
    }

    /// A found citation of a passage that no other member cited, in a file that none could read.
    pub struct SoleEvidence {
        pub member: Slug,
        pub reference: String,
    }

    pub struct Position {
        pub stance: Stance,
        /// The brief's option that the member advises.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub option: Option<Text>,
        pub recommendation: Note,
        /// Why the member abstained.
        pub reason: Note,
        pub evidence: List,
        #[serde(rename = "onlyICanSee")]
        pub only_i_can_see: List,
        pub citations: Vec<Citation>,
        pub expected_impact: Note,
        pub visible_when: Note,
        pub withdraw_if: Note,
        pub risks: List,
        pub unknowns: List,
        pub submitted_at: Time,
    }

    pub struct Synthesis {
        pub summary: Text,
        pub agreements: List,
        pub conflicts: List,
        pub unknowns: List,
        pub missing: Vec<Slug>,
        pub proceed_without: Note,
        pub published_by: Actor,
        pub published_at: Time,
        /// The option, or else the stance, that the evidence points to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub favours: Option<Text>,
        /// Who was asked to answer it. If this is absent, everyone who gave a position was.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub woken: Option<Vec<Slug>>,
    }

    #[derive(Default)]
    pub struct Floor {
        pub requests: Vec<FloorRequest>,
        pub active: Option<ActiveFloor>,
        pub replies: Vec<FloorReply>,
        /// Members who have yet to ask for the floor or pass.
        pub considering: Vec<Slug>,
    }

    pub struct FloorRequest {
        pub id: FloorId,
        pub actor: Slug,
        pub basis: Basis,
        pub reason: Text,
        pub evidence: List,
        pub citations: Vec<Citation>,
        /// The member's own position, when it says that it was misrepresented.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub position: Option<Position>,
        pub status: FloorStatus,
        pub requested_at: Time,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub decided_at: Option<Time>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub decision_reason: Option<Text>,
    }

    pub struct ActiveFloor {
        pub request_id: FloorId,
        pub actor: Slug,
        pub granted_at: Time,
    }

    pub struct FloorReply {
        pub request_id: FloorId,
        pub actor: Slug,
        pub claim: Text,
        pub evidence: NonEmpty,
        pub citations: Vec<Citation>,
        pub consequence: Text,
        pub replied_at: Time,
    }

    pub struct Round {
        pub synthesis: Option<Synthesis>,
        pub floor: Floor,
        pub replan_reason: Text,
        pub replanned_by: Actor,
        pub replanned_at: Time,
    }

    pub struct Decision {
        pub id: DecisionId,
        pub outcome: Text,
        pub rationale: Text,
        /// Who answers for the result.
        pub owner: Text,
        /// Asked to do the work only if there is a `taskId`.
        pub executor: Slug,
        pub verifier: Slug,
        pub verification_question: Text,
        pub selected_evidence: NonEmpty,
        pub citations: Vec<Citation>,
        pub decisive_contributors: Vec<Slug>,
        pub rejected_options: List,
        pub dissent: List,
        pub reopen_if: NonEmpty,
        pub decided_by: Actor,
        pub decided_at: Time,
        /// The verdict is the owner's to give. `verifier` is then `seat`, which is not asked.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        pub owner_verifies: bool,
        /// The summary with which a pass closes the committee.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub closing_words: Option<Text>,
        /// With authority `execute`, the task that it became.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub task_id: Option<TaskId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub submission: Option<Submission>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub verification: Option<Verification>,
    }

    pub struct Submission {
        pub summary: Text,
        pub files: List,
        pub evidence: List,
        pub citations: Vec<Citation>,
        /// The executor's mounts that hold the result. The verifier may read them for its check.
        pub mounts: Vec<Slug>,
        pub submitted_by: Actor,
        pub submitted_at: Time,
    }

    pub struct Verification {
        pub result: Verdict,
        pub evidence: NonEmpty,
        pub citations: Vec<Citation>,
        pub checks: NonEmpty,
        pub residual_risks: List,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub quality: Option<u8>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub lesson: Option<Text>,
        pub verified_by: Actor,
        pub verified_at: Time,
    }

    pub struct Closure {
        pub summary: Text,
        pub learnings: List,
        pub followups: List,
        /// False when the owner accepted a decision that failed its check.
        pub verified: bool,
        pub closed_by: Actor,
        pub closed_at: Time,
        /// The verifier's, when the summary was written before the check.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<Text>>", optional)]
        pub residual_risks: Vec<Text>,
    }

    pub struct Cancellation {
        pub reason: Text,
        pub cancelled_by: Actor,
        pub cancelled_at: Time,
    }

    /// A step that someone owes.
    pub struct Duty {
        pub actor: Actor,
        pub step: Step,
        /// The number of the event at which it arose.
        pub seq: u32,
        pub since: Time,
        pub overdue: Option<Lapse>,
    }

    pub struct Incident {
        pub at: Time,
        /// A sentence, by the core.
        pub text: String,
        /// The reason that was given, or the last words of an agent that made no call.
        pub detail: String,
    }

    pub struct Progress {
        pub revision: u32,
        pub failed_verifications: u32,
        /// How often the seat has asked again or named someone else.
        pub retries: u32,
    }

    /// A committee in a list.
    pub struct Summary {
        pub id: DeliberationId,
        /// The same as `id`, under the name that the verbs' replies use.
        pub deliberation_id: DeliberationId,
        pub status: Status,
        pub question: Text,
        pub authority: Authority,
        pub participants: Vec<Slug>,
        /// The latest decision.
        pub outcome: Option<Text>,
        pub waiting: Vec<Duty>,
        /// Nothing moves until the owner acts.
        pub needs_owner: bool,
        pub created_at: Time,
        pub updated_at: Time,
    }

    pub struct History {
        /// The last eight, newest first.
        pub decisions: Vec<PastDecision>,
        /// For each agent, the decisions to which it was decisive.
        pub contributions: BTreeMap<Slug, u32>,
    }

    pub struct PastDecision {
        pub deliberation_id: DeliberationId,
        pub question: Text,
        pub outcome: Text,
        pub result: Option<Verdict>,
        pub decisive_contributors: Vec<Slug>,
        pub reopen_if: NonEmpty,
        pub decided_at: Time,
    }

    pub struct Act {
        pub markdown: String,
        pub path: PathBuf,
    }
}
