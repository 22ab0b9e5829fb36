//! What holds a task up, and when that is for the owner to mend.

use city_protocol::{
    Actor, Slug,
    committee::Lapse,
    matter::{Matter, Pending},
    task::{Hindrance, Task, TaskStep, Wait},
};
use city_rules::text::cut;

use crate::{
    city::{
        features::worktrees::{self, GuardrailRuns},
        view::CityView,
    },
    now,
};

const MAX_DETAIL_CHARS: usize = 200;

pub fn hindrance(city: &CityView, task: &Task) -> Option<Hindrance> {
    let recorded = city.recorded().ok()?;
    let chore = |it| {
        if worktrees::failed_job(city, recorded, task).is_some() {
            Hindrance::JobFailed
        } else {
            it
        }
    };
    match task.step()? {
        step @ (TaskStep::Assign | TaskStep::Plan | TaskStep::Work) => (recorded
            .tasks
            .dependency(task))
        .or_else(|| recorded.handoffs.blocks(&task.id).then_some(Hindrance::Handoff))
        .or_else(|| {
            let lacks_one = step == TaskStep::Work && !worktrees::is_workplace_ready(city, task);
            lacks_one.then(|| chore(Hindrance::Workplace))
        }),
        TaskStep::Check => (worktrees::guardrail_runs(city, task) != GuardrailRuns::Passed)
            .then(|| chore(Hindrance::Guardrails)),
        TaskStep::Review | TaskStep::Decide => None,
    }
}

/// A task with all that follows from the rest of the city.
pub fn shown(city: &CityView, task: &Task) -> Task {
    Task { waiting: waiting(city, task), ..task.clone() }
}

pub fn waiting(city: &CityView, task: &Task) -> Option<Wait> {
    let hindrance = hindrance(city, task);
    task.waiting.as_ref().map(|wait| Wait {
        lapse: lapse(city, task, wait),
        hindrance,
        overdue: is_overdue(task),
        needs_owner: hindrance == Some(Hindrance::JobFailed) || need(city, task).is_some(),
        ..wait.clone()
    })
}

pub fn pending(city: &CityView, task: &Task) -> Option<Pending> {
    let (key, title) = need(city, task)?;
    Some(Pending {
        matter: Matter::Task(task.id.clone()),
        key: format!("task/{}/{key}", task.id),
        title: title.to_owned(),
        detail: cut(task.title.lines().next().unwrap_or_default(), MAX_DETAIL_CHARS),
    })
}

fn is_overdue(task: &Task) -> bool {
    task.intent.deadline.is_some_and(|deadline| deadline <= now())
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
    city.mail_for(agent).any(|(mail, held)| {
        !held && mail.obligation().is_some_and(|obligation| obligation.matter == matter)
    })
}

/// A committee speaks for its own task.
fn need(city: &CityView, task: &Task) -> Option<(String, &'static str)> {
    let wait = task.waiting.as_ref().filter(|_| task.deliberation_id.is_none())?;
    let title = match (hindrance(city, task), wait.step, &wait.actor) {
        (Some(Hindrance::FailedDependency), ..) => Some("A task waits for one that did not pass"),
        (Some(_), ..) => None,
        (_, TaskStep::Decide, _) => Some("A task needs your decision"),
        (_, TaskStep::Assign, _) => task.routed.then_some("No agent can take a task"),
        (_, TaskStep::Review, Some(Actor::Owner)) => Some("A plan waits for your review"),
        (_, TaskStep::Check, Some(Actor::Owner)) => Some("Finished work waits for your check"),
        _ => lapse(city, task, wait).map(|_| "A task has stalled"),
    };
    let late = task.intent.deadline.filter(|_| is_overdue(task));
    (title.map(|title| (wait.seq.to_string(), title)))
        .or(late.map(|deadline| (deadline.to_string(), "A task is overdue")))
}
