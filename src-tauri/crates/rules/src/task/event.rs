//! What the journal holds of tasks, and the chronicle's line for each.

use city_protocol::{
    DecisionId, DeliberationId,
    committee::{Lapse, Submission, Verdict},
    routing::Routing,
    task::{Intent, Review, ReviewDecision, Settlement, Task, TaskStatus, TaskStep},
};

use super::Outside;
use crate::{prelude::*, text::cut};

const MAX_NOTE_CHARS: usize = 120;

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "task.open")]
    Opened {
        task_id: TaskId,
        title: Text,
        owner: Option<Slug>,
        done: List,
        deliberation_id: Option<DeliberationId>,
        decision_id: Option<DecisionId>,
        intent: Box<Intent>,
        origin: Option<ConversationId>,
        depth: u32,
        routed: bool,
        /// What the router said, though `owner` was named.
        routing: Option<Box<Routing>>,
    },
    #[serde(rename = "task.edit")]
    Edited { task_id: TaskId, intent: Box<Intent> },
    #[serde(rename = "task.assign")]
    Assigned {
        task_id: TaskId,
        owner: Slug,
        routing: Option<Box<Routing>>,
        /// Whether the router chose it.
        routed: bool,
    },
    #[serde(rename = "task.claim")]
    Claimed { task_id: TaskId, owner: Slug, plan: Note, minutes: Option<u32> },
    /// Someone is asked for the review or the check that the task waits for.
    #[serde(rename = "task.appoint")]
    Appointed { task_id: TaskId, judge: Actor },
    #[serde(rename = "task.review")]
    Reviewed { task_id: TaskId, review: Box<Review> },
    #[serde(rename = "task.submit")]
    Submitted {
        task_id: TaskId,
        submission: Box<Submission>,
        /// The criteria, if the guardrails have changed them.
        done: Option<List>,
    },
    /// The work goes back to its agent.
    #[serde(rename = "task.return")]
    Returned { task_id: TaskId, check: Option<Box<Settlement>>, reason: Note },
    #[serde(rename = "task.retry")]
    Retried { task_id: TaskId, reason: Note },
    #[serde(rename = "task.lapse")]
    Lapsed { task_id: TaskId, why: Lapse, detail: String },
    #[serde(rename = "task.settle")]
    Settled {
        task_id: TaskId,
        result: Verdict,
        settlement: Option<Box<Settlement>>,
        /// An external agent that settles a task which nobody had.
        owner: Option<Slug>,
    },
    #[serde(rename = "task.abandon")]
    Abandoned { task_id: TaskId, reason: Note },
    /// The lesson that was due first has been filed.
    #[serde(rename = "task.learn")]
    Learnt { task_id: TaskId },
    #[serde(rename = "task.import")]
    Imported(Box<Outside>),
}

impl Event {
    pub fn task_id(&self) -> &TaskId {
        match self {
            Self::Opened { task_id, .. }
            | Self::Edited { task_id, .. }
            | Self::Assigned { task_id, .. }
            | Self::Claimed { task_id, .. }
            | Self::Appointed { task_id, .. }
            | Self::Reviewed { task_id, .. }
            | Self::Submitted { task_id, .. }
            | Self::Returned { task_id, .. }
            | Self::Retried { task_id, .. }
            | Self::Lapsed { task_id, .. }
            | Self::Settled { task_id, .. }
            | Self::Abandoned { task_id, .. }
            | Self::Learnt { task_id } => task_id,
            Self::Imported(outside) => &outside.id,
        }
    }

    /// `task` is as this event left it.
    pub(super) fn deed(&self, task: &Task) -> Option<Deed> {
        let title = || task.title.to_string();
        let (verb, note) = match self {
            Self::Opened { .. } => ("opened contract", title()),
            Self::Edited { .. } => ("edited contract", title()),
            Self::Assigned { owner, routed: true, .. } => {
                ("routed contract", format!("to {owner}"))
            }
            Self::Assigned { owner, routing, .. } => {
                match routing.as_ref().and_then(|it| it.recommendation.as_ref()) {
                    Some(chosen) if chosen != owner => {
                        ("overrode routing", format!("to {owner}, not {chosen}"))
                    }
                    _ => ("assigned contract", format!("to {owner}")),
                }
            }
            Self::Claimed { .. } => ("claimed contract", title()),
            Self::Appointed { judge, .. } if task.step() == Some(TaskStep::Review) => {
                ("requested review", format!("by {judge}"))
            }
            Self::Appointed { judge, .. } => ("requested check", format!("by {judge}")),
            Self::Reviewed { review, .. } => {
                let verb = match review.decision {
                    ReviewDecision::SignedOff => "signed off",
                    ReviewDecision::RequestedChanges => "requested changes",
                    ReviewDecision::Rejected => "rejected review",
                };
                (verb, if review.weaker { "weaker: not another vendor" } else { "" }.to_owned())
            }
            Self::Submitted { .. } => ("submitted contract", title()),
            Self::Returned { check: Some(check), .. } => ("failed contract", score(check)),
            Self::Returned { .. } => ("returned contract", title()),
            Self::Retried { .. } => ("asked again", title()),
            Self::Lapsed { why, .. } => ("stalled contract", why.as_str().replace('_', " ")),
            Self::Settled { result, settlement, .. } => {
                ("settled contract", settlement.as_deref().map_or(result.to_string(), score))
            }
            Self::Abandoned { .. } => ("abandoned contract", title()),
            Self::Learnt { .. } => return None,
            Self::Imported(_) if task.status == TaskStatus::Settled => {
                ("imported contract", "settled, unverified".to_owned())
            }
            Self::Imported(_) => ("imported contract", task.status.to_string()),
        };
        // Every agent reads the chronicle, and not all of them may see a committee.
        let note = note.lines().next().filter(|_| task.deliberation_id.is_none());
        let note = cut(note.unwrap_or_default(), MAX_NOTE_CHARS);
        Some(Deed::new(verb, Matter::Task(task.id.clone()), note))
    }
}

fn score(settlement: &Settlement) -> String {
    let quality = settlement.quality.map(|quality| format!(", quality {quality}"));
    let unverified = if settlement.verified { "" } else { ", unverified" };
    format!("{}{}{unverified}", settlement.result, quality.unwrap_or_default())
}
