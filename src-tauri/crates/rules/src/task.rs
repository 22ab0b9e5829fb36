//! Tasks. One that comes from a decision with authority `execute` follows that committee. Any other
//! goes by the rules here.

mod apply;
mod event;
mod follow;
mod import;
mod judging;
pub(crate) mod naming;
mod opening;
mod steps;
#[cfg(test)]
mod tests;

use city_protocol::{
    agent::{Agent, Runtime},
    committee::Verdict,
    routing::Tags,
    task::{Hindrance, Task, TaskState, TaskStep},
};

use crate::prelude::*;
pub use event::Event;
pub use import::Outside;
pub use judging::{Candidate, checked_quality, choose_judge};
pub use opening::{GUARDRAIL, MAX_TITLE_CHARS, Opening, with_guardrails};

/// After this many failed checks, or plans sent back, the owner decides what follows.
pub const MAX_SETBACKS: u32 = 2;
/// The lowest quality with which a task that is only scored has passed.
pub const PASS_MARK: u8 = 3;

#[derive(Debug, Clone, Default)]
pub struct Tasks {
    all: BTreeMap<TaskId, Task>,
    unfinished: BTreeSet<TaskId>,
    abandoned: BTreeSet<TaskId>,
    outcomes: Vec<Outcome>,
    unlearnt: Vec<Unlearnt>,
    /// Of those that the chair opened.
    depths: BTreeMap<TaskId, u32>,
}

/// A score for an agent's work. A crash or a rate limit gives none.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    pub task_id: TaskId,
    pub agent: Slug,
    pub tags: Tags,
    pub quality: u8,
    /// Whether someone other than the agent gave it, and the core saw them do so.
    pub verified: bool,
    /// False for a failed check, after which the task went on.
    pub settles: bool,
    pub at: Time,
}

/// A lesson that a check or a settlement calls for, and that is yet to be filed.
#[derive(Debug, Clone, PartialEq)]
pub struct Unlearnt {
    pub task_id: TaskId,
    pub by: Actor,
    pub text: Note,
    /// The agent whose work someone else found wanting, and said why.
    pub failed: Option<Slug>,
    /// Whether it holds no more than that the task failed.
    pub bare: bool,
}

/// Who takes a step, and when.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    pub actor: &'a Actor,
    pub at: Time,
    pub roster: &'a [Agent],
    /// What holds the task up.
    pub hindrance: Option<Hindrance>,
}

impl Context<'_> {
    fn is_external(&self, actor: &Actor) -> bool {
        let mut externals = self.roster.iter().filter(|agent| agent.runtime == Runtime::External);
        externals.any(|agent| actor.agent() == Some(&agent.slug))
    }

    fn owns(&self, task: &Task) -> bool {
        task.owner.is_some() && task.owner.as_ref() == self.actor.agent()
    }
}

impl Tasks {
    pub fn get(&self, id: &TaskId) -> Option<&Task> {
        self.all.get(id)
    }

    pub fn find(&self, id: &TaskId) -> Result<&Task> {
        self.get(id).ok_or_else(|| missing(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Task> {
        self.all.values()
    }

    /// Those that are neither settled nor abandoned.
    pub fn unfinished(&self) -> impl Iterator<Item = &Task> {
        self.unfinished.iter().filter_map(|id| self.get(id))
    }

    pub fn count(&self, state: TaskState) -> usize {
        match state {
            TaskState::Open => self.unfinished.len(),
            TaskState::Settled => self.all.len() - self.unfinished.len() - self.abandoned.len(),
            TaskState::Abandoned => self.abandoned.len(),
        }
    }

    /// In the journal's order. It only grows.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    pub fn unlearnt(&self) -> Option<&Unlearnt> {
        self.unlearnt.first()
    }

    /// How deep in a chain of turns the chair opened it. Its news goes on from there, so that the
    /// chair cannot answer each task's end with another task for ever.
    pub fn depth(&self, id: &TaskId) -> u32 {
        self.depths.get(id).copied().unwrap_or_default()
    }

    /// The tasks that it depends on, and that have not passed.
    pub fn awaited<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = &'a Task> {
        let earlier = task.intent.depends_on.iter().filter_map(|id| self.get(id));
        earlier.filter(|it| it.result != Some(Verdict::Pass))
    }

    pub fn dependency(&self, task: &Task) -> Option<Hindrance> {
        let hindrance = |earlier: &Task| match earlier.is_over() {
            true => Hindrance::FailedDependency,
            false => Hindrance::Dependency,
        };
        self.awaited(task).map(hindrance).max()
    }

    /// Whether its agent may work on it, as far as the tasks know.
    pub fn is_ready(&self, task: &Task) -> bool {
        task.step() == Some(TaskStep::Work) && self.dependency(task).is_none()
    }

    /// A task that goes by the rules here, and is not over.
    fn live(&self, id: &TaskId) -> Result<&Task> {
        let task = self.own(id)?;
        if task.is_over() {
            let message = format!("Task {id} is already {}.", task.status);
            return Err(Error::new(Code::WrongState, message, "Open a new task for more work."));
        }
        Ok(task)
    }

    fn own(&self, id: &TaskId) -> Result<&Task> {
        let task = self.find(id)?;
        if let Some(committee) = &task.deliberation_id {
            let message = format!("Task {id} follows committee {committee}.");
            let hint = "Its agent submits it. All else is done in the committee.";
            return Err(Error::new(Code::WrongState, message, hint));
        }
        Ok(task)
    }
}

pub fn missing(id: &TaskId) -> Error {
    let message = format!("There is no task {id} that you can see.");
    Error::new(Code::NotFound, message, "List the tasks to find its id.")
}

/// What happens next, as a sentence for whoever has just moved or been refused.
pub fn advice(task: &Task, hindrance: Option<Hindrance>, reader: &Actor) -> String {
    let Some(wait) = &task.waiting else { return format!("It is {}.", task.status) };
    if let Some(hindrance) = hindrance {
        return match hindrance {
            Hindrance::Dependency => "It waits for the tasks that it depends on.",
            Hindrance::FailedDependency => "A task that it depends on has not passed.",
            Hindrance::Handoff => "It waits for the answer to a handoff.",
            Hindrance::Workplace => "It waits for its folders to be made ready.",
            Hindrance::Guardrails => "It waits for its guardrails' commands to pass.",
            Hindrance::JobFailed => {
                "Something has failed in its workplace, and waits for the owner."
            }
        }
        .to_owned();
    }
    let (what, how) = match wait.step {
        TaskStep::Assign => return "It waits to be routed, assigned or claimed.".to_owned(),
        TaskStep::Decide => return "The owner decides what follows.".to_owned(),
        TaskStep::Plan => ("plan", "Give your plan with `task_claim`, and start nothing."),
        TaskStep::Review => ("review", "Review the plan with `task_review`."),
        TaskStep::Work => ("work", "Do the work, then call `task_submit`."),
        TaskStep::Check => ("check", "Check it with `task_check`."),
    };
    match &wait.actor {
        Some(Actor::Owner) if *reader == Actor::Owner => format!("It waits for your {what}."),
        Some(actor) if actor == reader => how.to_owned(),
        Some(actor) => format!("It waits for the {what} of `{actor}`."),
        None => format!("It waits for a {what}."),
    }
}

fn refuse(task: &Task, context: &Context, code: Code, message: impl Into<String>) -> Error {
    Error::new(code, message, advice(task, context.hindrance, context.actor))
}

fn invalid(field: &str, why: impl std::fmt::Display, hint: &str) -> Error {
    Error::new(Code::InvalidInput, format!("`{field}` was refused: {why}."), hint)
}

/// The core's own words, which may quote more than a note can hold.
pub fn note(text: &str) -> Note {
    crate::text::cut(text, city_protocol::MAX_TEXT_CHARS).parse().unwrap_or_default()
}
