//! Tasks. Each comes from a decision with authority `execute`, and follows that committee.

use std::collections::BTreeMap;

use city_protocol::{
    DecisionId, DeliberationId, List, Slug, TaskId, Text,
    committee::{Decision, Deliberation, Status, Submission, Verdict},
    task::{Task, TaskStatus},
};
use serde::{Deserialize, Serialize};

use crate::{
    Record,
    annals::{Chapter, Deed},
};

/// What the city's journal holds. These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "task.open")]
    Opened {
        task_id: TaskId,
        title: Text,
        owner: Slug,
        done: List,
        deliberation_id: Option<DeliberationId>,
        decision_id: Option<DecisionId>,
    },
    #[serde(rename = "task.assign")]
    Assigned { task_id: TaskId, owner: Slug },
    #[serde(rename = "task.submit")]
    Submitted { task_id: TaskId, submission: Box<Submission> },
    #[serde(rename = "task.settle")]
    Settled { task_id: TaskId, result: Verdict },
    #[serde(rename = "task.abandon")]
    Abandoned { task_id: TaskId },
}

#[derive(Debug, Clone, Default)]
pub struct Tasks(BTreeMap<TaskId, Task>);

impl Tasks {
    pub fn get(&self, id: &TaskId) -> Option<&Task> {
        self.0.get(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Task> {
        self.0.values()
    }
}

impl Chapter for Tasks {
    type Event = Event;

    fn deed(&self, _: &Event) -> Option<Deed> {
        None
    }

    fn apply(&mut self, record: &Record<&Event>) {
        let mut update = |id, change: &dyn Fn(&mut Task)| {
            if let Some(task) = self.0.get_mut(id) {
                change(task);
                task.updated_at = record.at;
            }
        };
        match record.event {
            Event::Assigned { task_id, owner } => {
                update(task_id, &|task| task.owner = owner.clone())
            }
            Event::Submitted { task_id, submission } => update(task_id, &|task| {
                (task.status, task.submission) =
                    (TaskStatus::Submitted, Some((**submission).clone()));
            }),
            Event::Settled { task_id, result } => update(task_id, &|task| {
                (task.status, task.result) = (TaskStatus::Settled, Some(*result));
            }),
            Event::Abandoned { task_id } => {
                update(task_id, &|task| task.status = TaskStatus::Abandoned);
            }
            Event::Opened { task_id, title, owner, done, deliberation_id, decision_id } => {
                let task = Task {
                    id: task_id.clone(),
                    title: title.clone(),
                    status: TaskStatus::Open,
                    owner: owner.clone(),
                    done: done.clone(),
                    deliberation_id: deliberation_id.clone(),
                    decision_id: decision_id.clone(),
                    submission: None,
                    result: None,
                    opened_at: record.at,
                    updated_at: record.at,
                };
                self.0.insert(task_id.clone(), task);
            }
        }
    }
}

impl Tasks {
    /// The next event that brings the tasks level with a committee. The core asks until there is
    /// none, so a crash between the two journals repairs itself.
    pub fn follow(&self, committee: &Deliberation) -> Option<Event> {
        committee.decisions.iter().find_map(|decision| self.follow_decision(committee, decision))
    }

    fn follow_decision(&self, committee: &Deliberation, decision: &Decision) -> Option<Event> {
        let task_id = decision.task_id.clone()?;
        let Some(task) = self.get(&task_id) else {
            return Some(Event::Opened {
                task_id,
                title: decision.outcome.clone(),
                owner: decision.executor.clone(),
                done: (*committee.brief.definition_of_done).clone(),
                deliberation_id: Some(committee.id.clone()),
                decision_id: Some(decision.id.clone()),
            });
        };
        match (task.status, &decision.submission, &decision.verification) {
            (TaskStatus::Settled | TaskStatus::Abandoned, ..) => None,
            _ if task.owner != decision.executor => {
                Some(Event::Assigned { task_id, owner: decision.executor.clone() })
            }
            (TaskStatus::Open, Some(submission), _) => {
                Some(Event::Submitted { task_id, submission: Box::new(submission.clone()) })
            }
            (_, _, Some(check)) => Some(Event::Settled { task_id, result: check.result }),
            _ => (committee.status == Status::Cancelled).then_some(Event::Abandoned { task_id }),
        }
    }
}
