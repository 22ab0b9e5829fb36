//! What holds a task up, and when that is for the owner to mend.

use city_protocol::{
    committee::Lapse,
    task::{Hindrance, TaskStep, Wait},
};
use city_rules::text::cut;

use crate::city::features::{
    lessons,
    prelude::*,
    worktrees::{self, GuardrailRuns},
};

const MAX_DETAIL_CHARS: usize = 200;

pub fn hindrance(city: &CityView, recorded: &Recorded, task: &Task) -> Option<Hindrance> {
    let or_failed = |it| {
        if worktrees::failed_job(city, recorded, task).is_some() {
            Hindrance::JobFailed
        } else {
            it
        }
    };
    match task.step()? {
        step @ (TaskStep::Assign | TaskStep::Plan | TaskStep::Work) => {
            let handoff = || recorded.handoffs.blocks(&task.id).then_some(Hindrance::Handoff);
            recorded.tasks.dependency(task).or_else(handoff).or_else(|| {
                let lacks_one =
                    step == TaskStep::Work && !worktrees::is_workplace_ready(city, recorded, task);
                lacks_one.then(|| or_failed(Hindrance::Workplace))
            })
        }
        TaskStep::Check => (worktrees::guardrail_runs(city, recorded, task)
            != GuardrailRuns::Passed)
            .then(|| or_failed(Hindrance::Guardrails)),
        TaskStep::Review | TaskStep::Decide => None,
    }
}

/// A task with all that follows from the rest of the city.
pub fn shown(city: &CityView, recorded: &Recorded, task: &Task) -> Task {
    Task { waiting: waiting(city, recorded, task), ..task.clone() }
}

pub fn waiting(city: &CityView, recorded: &Recorded, task: &Task) -> Option<Wait> {
    let hindrance = hindrance(city, recorded, task);
    task.waiting.as_ref().map(|wait| Wait {
        lapse: lapse(city, task, wait),
        hindrance,
        overdue: is_overdue(city, task),
        needs_owner: hindrance == Some(Hindrance::JobFailed)
            || need(city, recorded, task).is_some(),
        ..wait.clone()
    })
}

pub fn pending(city: &CityView, recorded: &Recorded, task: &Task) -> Option<Pending> {
    let (key, title) = need(city, recorded, task)?;
    let detail = cut(task.title.lines().next().unwrap_or_default(), MAX_DETAIL_CHARS);
    let key = format!("task/{}/{key}", task.id);
    Some(Pending::about(Matter::Task(task.id.clone()), key, title, detail))
}

fn is_overdue(city: &CityView, task: &Task) -> bool {
    task.intent.deadline.is_some_and(|deadline| deadline <= city.now())
}

/// Why the step has not been taken, unless the agent is at it again.
fn lapse(city: &CityView, task: &Task, wait: &Wait) -> Option<Lapse> {
    let agent = wait.actor.as_ref()?.agent()?;
    if city.agent(agent).is_none() {
        return Some(Lapse::Removed);
    }
    wait.lapse.filter(|lapse| *lapse == Lapse::Deadline || !is_at_it(city, agent, task))
}

fn is_at_it(city: &CityView, agent: &Slug, task: &Task) -> bool {
    let matter = Matter::Task(task.id.clone());
    city.turns()
        .live_mail_for(agent)
        .any(|it| it.obligation().is_some_and(|it| it.matter == matter))
}

/// A committee speaks for its own task.
fn need(city: &CityView, recorded: &Recorded, task: &Task) -> Option<(String, &'static str)> {
    let wait = task.waiting.as_ref().filter(|_| task.deliberation_id.is_none())?;
    let title = match (hindrance(city, recorded, task), wait.step, &wait.actor) {
        (Some(Hindrance::FailedDependency), ..) => Some("A task waits for one that did not pass"),
        (Some(_), ..) => None,
        (_, TaskStep::Decide, _) => Some("A task needs your decision"),
        (_, TaskStep::Assign, _) => task.routed.then_some("No agent can take a task"),
        (_, TaskStep::Review, Some(Actor::Owner)) => Some("A plan waits for your review"),
        (_, TaskStep::Check, Some(Actor::Owner)) => Some("Finished work waits for your check"),
        _ => lapse(city, task, wait).map(|_| "A task has stalled"),
    };
    let late = task.intent.deadline.filter(|_| is_overdue(city, task));
    (title.map(|title| (wait.seq.to_string(), title)))
        .or(late.map(|deadline| (deadline.to_string(), "A task is overdue")))
}

/// Whether each guardrail's command that bears on a task has passed on its latest work.
pub fn is_guarded(city: &CityView, recorded: &Recorded, task: &Task) -> bool {
    if task.submission.is_some() {
        return worktrees::guardrail_runs(city, recorded, task) == GuardrailRuns::Passed;
    }
    // Work comes to its check only after the commands have passed.
    let was_checked = task.tries.last().is_some_and(|it| it.check.is_some());
    let guardrails = lessons::guardrails_for(city, recorded, &task.intent.tags);
    (was_checked && task.step() == Some(TaskStep::Decide))
        || guardrails.iter().all(|guardrail| guardrail.command.is_none())
}
