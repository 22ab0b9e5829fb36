//! Tasks as the ledger's files tell of them. A file approves nothing, and undoes nothing.

use city_protocol::task::{Intent, Settlement, Task, TaskState, TaskStatus};

use super::{Event, Tasks, judging::verdict_of};
use crate::prelude::*;

/// This shape is stored: add to it, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outside {
    pub id: TaskId,
    pub title: Text,
    pub opened_by: Actor,
    pub opened_at: Time,
    pub owner: Option<Slug>,
    pub state: TaskState,
    pub done: List,
    /// Only its goal, tags, deadline, cost ceiling and stakes are taken.
    pub intent: Intent,
    pub settled_at: Option<Time>,
    pub quality: Option<u8>,
    pub minutes: Option<u32>,
    /// Why it was abandoned.
    pub reason: Note,
}

impl Outside {
    pub(super) fn ending(&self) -> Option<TaskStatus> {
        match self.state {
            TaskState::Open => None,
            TaskState::Settled => Some(TaskStatus::Settled),
            TaskState::Abandoned => Some(TaskStatus::Abandoned),
        }
    }

    pub(super) fn settlement(&self) -> Option<Settlement> {
        // The ledger's format counts a contract with no score as middling.
        let quality = self.quality.unwrap_or(3).clamp(1, 5);
        (self.state == TaskState::Settled).then(|| Settlement {
            result: verdict_of(quality),
            outcome: Note::default(),
            quality: Some(quality),
            minutes: self.minutes,
            what_worked: Note::default(),
            what_bit: Note::default(),
            criteria: Vec::new(),
            evidence: List::default(),
            citations: Vec::new(),
            lesson: Note::default(),
            scored_by: self.owner.clone().map_or(self.opened_by.clone(), Actor::from),
            verified: false,
            at: self.settled_at.unwrap_or(self.opened_at),
        })
    }

    fn agrees_with(&self, task: &Task) -> bool {
        (&self.title, &self.owner, &self.done, &self.intent, self.state)
            == (&task.title, &task.owner, &task.done, &task.intent, task.status.into())
    }
}

impl Tasks {
    /// What the journal may take from a file, if it lacks that. A file cannot give work to an agent
    /// that the core launches, nor touch what such an agent has.
    pub fn import(&self, mut file: Outside, is_launched: impl Fn(&Slug) -> bool) -> Option<Event> {
        let known = self.get(&file.id);
        let was = known.map(|task| task.intent.clone()).unwrap_or_default();
        let Intent { goal, tags, deadline, cost_ceiling, stakes, .. } = file.intent;
        file.intent = Intent { goal, tags, deadline, cost_ceiling, stakes, ..was };
        let is_history = known.is_none() && file.state != TaskState::Open;
        file.owner.take_if(|owner| !is_history && is_launched(owner));
        file.owner.take_if(|owner| Actor::from(owner.clone()).agent().is_none());
        let Some(task) = known else {
            // The owner's name and the core's are believed only from their own tokens.
            if file.opened_by.may_chair() {
                file.opened_by = Actor::Core;
            }
            return Some(Event::Imported(Box::new(file)));
        };

        let is_ours = task.deliberation_id.is_some()
            || task.routed
            || task.owner.as_ref().is_some_and(&is_launched);
        if is_ours || task.is_over() || task.status == TaskStatus::Submitted {
            return None;
        }
        // What was asked for is fixed once someone has taken it on, or if the chair asked for it.
        if task.owner.is_some() || task.opened_by.may_chair() {
            (file.title, file.done) = (task.title.clone(), task.done.clone());
            file.intent = task.intent.clone();
        }
        file.intent.stakes = file.intent.stakes.max(task.intent.stakes);
        file.owner = task.owner.clone().or(file.owner);
        let unreviewed = task.needs_sign_off() || file.intent.stakes > task.intent.stakes;
        if file.state == TaskState::Settled && (unreviewed || self.dependency(task).is_some()) {
            file.state = TaskState::Open;
        }
        (!file.agrees_with(task)).then(|| Event::Imported(Box::new(file)))
    }
}
