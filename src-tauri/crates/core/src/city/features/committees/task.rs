//! The task that a committee's decision becomes.

use city_protocol::{
    commands::Returns,
    committee::{Step, Verdict},
    task::{Hindrance, Submit, Submitted},
};
use city_rules::{
    committee::{Committee, Verb},
    task::advice,
};

use crate::city::features::{
    prelude::*,
    tasks::{self, hindrance},
    worktrees::{self, GuardrailRuns},
};

/// That of its latest decision.
pub fn of<'a>(city: &'a CityView, committee: &Committee) -> Result<Option<&'a Task>> {
    let id = committee.latest_decision().and_then(|it| it.task_id.as_ref());
    id.map_or(Ok(None), |id| Ok(city.recorded()?.tasks.get(id)))
}

/// Brings the committee's tasks level with it.
pub fn follow(city: &mut Effects, id: &DeliberationId) -> Result<()> {
    while let Some(loaded) = city.committees().get(id)
        && let Some(event) = city.recorded()?.tasks.follow(loaded.committee.record())
    {
        city.enter(&Actor::Core, event)?;
    }
    Ok(())
}

/// Hands in the work of a committee's task, which is a step of that committee.
pub fn submit(
    city: &mut Effects,
    caller: &Caller,
    id: DeliberationId,
    (input, reply): (Submit, Returns<Submitted>),
) -> Result<Reply> {
    let mounts = tasks::result_mounts(city, &caller.slug(), &input.files)?;
    let reply = |moved| reply.with(Submitted::Committee(moved));
    super::verb(city, caller, Some(id), Verb::Submit(input, mounts), reply)
}

/// Whether a committee's step must wait for something that holds up its task.
pub fn holds_back(city: &CityView, committee: &Committee, step: Step) -> Result<bool> {
    let has_task = committee.latest_decision().is_some_and(|it| it.task_id.is_some());
    if !has_task || !matches!(step, Step::Execute | Step::Verify) {
        return Ok(false);
    }
    let recorded = city.recorded()?;
    Ok(of(city, committee)?.is_none_or(|task| match step {
        Step::Execute => hindrance(city, recorded, task).is_some(),
        _ => worktrees::guardrail_runs(city, recorded, task) == GuardrailRuns::Pending,
    }))
}

/// Refuses a committee's verb that its task does not allow.
pub fn check(city: &CityView, caller: &Caller, committee: &Committee, verb: &Verb) -> Result<()> {
    if !matches!(verb, Verb::Submit(..) | Verb::Verify(_)) {
        return Ok(());
    }
    let (recorded, Some(task)) = (city.recorded()?, of(city, committee)?) else { return Ok(()) };
    match (verb, hindrance(city, recorded, task)) {
        (Verb::Submit(..), held @ Some(Hindrance::Handoff)) => {
            let message = format!("Task {} cannot go on yet.", task.id);
            Err(Error::new(Code::WrongState, message, advice(task, held, &caller.actor)))
        }
        (Verb::Verify(it), Some(Hindrance::Guardrails | Hindrance::JobFailed))
            if it.result == Verdict::Pass =>
        {
            let message = "A guardrail's command has not passed on this work.";
            let hint = "If it is still running, wait. If it has failed, fail the work.";
            Err(Error::new(Code::WrongState, message, hint))
        }
        _ => Ok(()),
    }
}
