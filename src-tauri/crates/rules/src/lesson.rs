//! Lessons and guardrails, and the packet that brings them to a task.

mod filing;
pub mod packet;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use city_protocol::{
    GuardrailId, LessonId,
    lesson::{Guardrail, Lesson},
    routing::Tags,
};

use crate::prelude::*;
pub use filing::Filing;
pub(crate) use filing::check_length;

/// These shapes are stored: add to them, and change nothing. Each holds the whole of its record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "lesson.set")]
    Lesson { change: Change, lesson: Lesson },
    #[serde(rename = "guardrail.set")]
    Guardrail { change: Change, guardrail: Guardrail },
}

impl Event {
    pub fn lesson(self) -> Result<Lesson> {
        let Self::Lesson { lesson, .. } = self else {
            return Err(Error::internal("the event holds no lesson"));
        };
        Ok(lesson)
    }

    pub fn guardrail(self) -> Result<Guardrail> {
        let Self::Guardrail { guardrail, .. } = self else {
            return Err(Error::internal("the event holds no guardrail"));
        };
        Ok(guardrail)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Filed,
    Imported,
    Edited,
    Retired,
    Restored,
    Approved,
    Declined,
}

#[derive(Debug, Clone, Default)]
pub struct Lessons {
    lessons: BTreeMap<LessonId, Lesson>,
    guardrails: BTreeMap<GuardrailId, Guardrail>,
    cited: BTreeSet<TaskId>,
}

/// A record without tags reaches every task, and a task without tags is reached by every record.
fn reaches(record: &Tags, task: &Tags) -> bool {
    record.is_empty() || task.is_empty() || !record.is_disjoint(task)
}

impl Lessons {
    /// Retired ones too.
    pub fn lessons(&self) -> impl Iterator<Item = &Lesson> {
        self.lessons.values()
    }

    /// Retired ones too.
    pub fn guardrails(&self) -> impl Iterator<Item = &Guardrail> {
        self.guardrails.values()
    }

    pub fn lesson(&self, id: &LessonId) -> Result<&Lesson> {
        self.lessons.get(id).ok_or_else(|| missing("lesson", id.as_str()))
    }

    pub fn guardrail(&self, id: &GuardrailId) -> Result<&Guardrail> {
        self.guardrails.get(id).ok_or_else(|| missing("guardrail", id.as_str()))
    }

    /// Those that share a tag first, then the weightiest, then the newest.
    pub fn lessons_for(&self, tags: &Tags) -> Vec<&Lesson> {
        let mut lessons: Vec<_> =
            self.lessons().filter(|it| !it.retired && reaches(&it.tags, tags)).collect();
        lessons.sort_by_key(|it| (it.tags.is_disjoint(tags), Reverse((it.impact, it.filed_at))));
        lessons
    }

    /// Oldest first.
    pub fn guardrails_for(&self, tags: &Tags) -> Vec<&Guardrail> {
        let mut guardrails: Vec<_> =
            self.guardrails().filter(|it| !it.retired && reaches(&it.tags, tags)).collect();
        guardrails.sort_by_key(|it| it.filed_at);
        guardrails
    }

    /// Whether a lesson or a guardrail came from this task.
    pub fn cites(&self, task: &TaskId) -> bool {
        self.cited.contains(task)
    }
}

fn missing(what: &str, id: &str) -> Error {
    let hint = format!("List the {what}s to find its id.");
    Error::new(Code::NotFound, format!("There is no {what} `{id}`."), hint)
}

impl Projection for Lessons {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match record.event {
            Event::Lesson { lesson, .. } => {
                self.cited.extend(lesson.tasks.iter().cloned());
                self.lessons.insert(lesson.id.clone(), lesson.clone());
            }
            Event::Guardrail { guardrail, .. } => {
                self.cited.extend(guardrail.task_id.clone());
                self.guardrails.insert(guardrail.id.clone(), guardrail.clone());
            }
        }
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        let (change, what, matter, note) = match event {
            Event::Lesson { change, lesson } => {
                (change, "lesson", Matter::Lesson(lesson.id.clone()), lesson.title.clone())
            }
            Event::Guardrail { change, guardrail } => {
                let matter = Matter::Guardrail(guardrail.id.clone());
                (change, "guardrail", matter, filing::heading(&guardrail.text))
            }
        };
        let verb = match change {
            Change::Filed => "filed",
            Change::Imported => "imported",
            Change::Edited => "edited",
            Change::Retired => "retired",
            Change::Restored => "restored",
            Change::Approved => "approved command of",
            Change::Declined => "declined command of",
        };
        Some(Deed::new(format!("{verb} {what}"), matter, note))
    }
}
