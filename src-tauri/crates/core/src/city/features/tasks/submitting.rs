//! Handing in work, and the guardrails that it must pass.

use city_protocol::{
    Code, ConversationId, DeliberationId, Error, Result,
    commands::Returns,
    committee::{Step, Submission, Verdict},
    task::{Hindrance, Submit, Submitted, Task, TaskStep},
};
use city_rules::{
    committee::{Committee, Verb},
    task::{advice, with_guardrails},
};

use super::{meant, moved, needs::hindrance, results, step};
use crate::city::{
    access::Caller,
    effects::Effects,
    features::{
        citations, committees, lessons,
        worktrees::{self, GuardrailRuns},
    },
    slow::Reply,
    view::CityView,
};

pub fn submit(
    city: &mut Effects,
    caller: &Caller,
    input: Submit,
    reply: Returns<Submitted>,
) -> Result<Reply> {
    let id = meant(caller, input.task_id.as_ref())?;
    let committee = city.committees().iter().find(|(_, loaded)| {
        loaded.committee.latest_decision().is_some_and(|it| it.task_id.as_ref() == Some(&id))
    });
    if let Some(committee) = committee.map(|(committee, _)| committee.clone()) {
        let mounts = results::result_mounts(city, &caller.slug(), &input.files)?;
        let reply = |moved| reply.with(Submitted::Committee(moved));
        return committees::verb(city, caller, Some(committee), Verb::Submit(input, mounts), reply);
    }

    let agent = city.recorded()?.tasks.get(&id).and_then(|task| task.owner.clone());
    let (agent, within) = (agent.unwrap_or_else(|| caller.slug()), ConversationId::of_task(&id));
    let evidence = input.evidence.iter().map(ToString::to_string).collect();
    citations::with_citations(
        city,
        caller,
        (&agent, &within),
        evidence,
        move |city, caller, citations| {
            step(city, caller, &id, |city, tasks, context| {
                let task = tasks.find(&id)?;
                let guardrails = lessons::guardrails_for(city, city.recorded()?, &task.intent.tags);
                let done = with_guardrails(&task.title, &task.done, &guardrails);
                tasks.submit(context, &id, done, |agent| {
                    Ok(Submission {
                        citations,
                        mounts: results::result_mounts(city, agent, &input.files)?,
                        summary: input.summary,
                        files: input.files,
                        evidence: input.evidence,
                        submitted_by: caller.actor.clone(),
                        submitted_at: context.at,
                    })
                })
            })?;
            reply.with(Submitted::Task(moved(city, caller, &id)?)).map(Reply::Now)
        },
    )
}

/// Whether each guardrail's command that bears on a task has passed on its latest work.
pub fn is_guarded(city: &CityView, task: &Task) -> Result<bool> {
    if task.submission.is_some() {
        return Ok(worktrees::guardrail_runs(city, task) == GuardrailRuns::Passed);
    }
    // Work comes to its check only after the commands have passed.
    let was_checked = task.tries.last().is_some_and(|it| it.check.is_some());
    let guardrails = lessons::guardrails_for(city, city.recorded()?, &task.intent.tags);
    Ok((was_checked && task.step() == Some(TaskStep::Decide))
        || guardrails.iter().all(|guardrail| guardrail.command.is_none()))
}

/// The task that a committee's latest decision became.
pub fn task_of_committee<'a>(city: &'a CityView, committee: &Committee) -> Option<&'a Task> {
    city.recorded().ok()?.tasks.get(committee.latest_decision()?.task_id.as_ref()?)
}

/// Whether a committee's step must wait for something that holds up its task.
pub fn is_held_back(city: &CityView, committee: &Committee, step: Step) -> bool {
    let has_task = committee.latest_decision().is_some_and(|it| it.task_id.is_some());
    match (step, task_of_committee(city, committee)) {
        (Step::Execute, Some(task)) => hindrance(city, task).is_some(),
        (Step::Verify, Some(task)) => {
            worktrees::guardrail_runs(city, task) == GuardrailRuns::Pending
        }
        // Its worktree and its guardrails cannot be known.
        (Step::Execute | Step::Verify, None) => has_task,
        _ => false,
    }
}

/// Refuses a committee's verb that its task does not allow.
pub fn check_against_task(
    city: &CityView,
    caller: &Caller,
    committee: &DeliberationId,
    verb: &Verb,
) -> Result<()> {
    if matches!(verb, Verb::Submit(..) | Verb::Verify(_)) {
        city.recorded()?;
    }
    let task =
        city.committees().get(committee).and_then(|it| task_of_committee(city, &it.committee));
    let Some(task) = task else { return Ok(()) };
    match (verb, hindrance(city, task)) {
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
