//! Keeps the task that a decision became level with its committee.

use city_protocol::{
    committee::{Decision, Deliberation, Status, Verification},
    task::{Settlement, TaskStatus},
};

use super::{Event, Tasks, judging::minutes_taken};
use crate::prelude::*;

impl Tasks {
    /// The next event that brings the tasks level with a committee. The core asks until there is
    /// none, so a crash between the two journals repairs itself.
    pub fn follow(&self, committee: &Deliberation) -> Option<Event> {
        committee.decisions.iter().find_map(|decision| self.follow_decision(committee, decision))
    }

    fn follow_decision(&self, committee: &Deliberation, decision: &Decision) -> Option<Event> {
        let (task_id, owner) = (decision.task_id.clone()?, decision.executor.clone());
        let Some(task) = self.get(&task_id) else {
            return Some(Event::Opened {
                task_id,
                title: decision.outcome.clone(),
                owner: Some(owner),
                done: (*committee.brief.definition_of_done).clone(),
                deliberation_id: Some(committee.id.clone()),
                decision_id: Some(decision.id.clone()),
                intent: Box::default(),
                origin: None,
                depth: 0,
                routed: false,
                routing: None,
            });
        };
        match (task.status, &decision.submission, &decision.verification) {
            (TaskStatus::Settled | TaskStatus::Abandoned, ..) => None,
            _ if task.owner.as_ref() != Some(&owner) => {
                Some(Event::Assigned { task_id, owner, routing: None, routed: false })
            }
            (TaskStatus::Open | TaskStatus::Claimed, Some(submission), _) => {
                let submission = Box::new(submission.clone());
                Some(Event::Submitted { task_id, submission, done: None })
            }
            (_, _, Some(check)) => {
                let settlement =
                    Settlement { minutes: minutes_taken(task), ..settlement(decision, check) };
                let settlement = Some(Box::new(settlement));
                Some(Event::Settled { task_id, result: check.result, settlement, owner: None })
            }
            _ => (committee.status == Status::Cancelled)
                .then(|| Event::Abandoned { task_id, reason: Note::default() }),
        }
    }
}

fn settlement(decision: &Decision, check: &Verification) -> Settlement {
    Settlement {
        result: check.result,
        outcome: decision
            .submission
            .as_ref()
            .map(|it| it.summary.clone().into())
            .unwrap_or_default(),
        quality: check.quality,
        minutes: None,
        what_worked: Note::default(),
        what_bit: Note::default(),
        criteria: Vec::new(),
        evidence: (*check.evidence).clone(),
        citations: check.citations.clone(),
        lesson: check.lesson.clone().map(Note::from).unwrap_or_default(),
        scored_by: check.verified_by.clone(),
        verified: check.verified_by.agent() != Some(&decision.executor),
        at: check.verified_at,
    }
}
