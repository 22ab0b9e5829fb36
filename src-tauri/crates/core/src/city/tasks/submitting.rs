//! Handing in work, and the guardrails that it must pass.

use city_protocol::{
    Code, ConversationId, DeliberationId, Error, Result,
    committee::{Step, Submission, Verdict},
    task::{Hindrance, Submit, Submitted, Task, TaskStep},
};
use city_rules::{
    committee::{Committee, Verb},
    task::{advice, with_guardrails},
};
use city_store::database::Mail;

use super::{meant, moved, needs::hindrance, step};
use crate::city::{Caller, Writer, worktrees::GuardrailRuns};

pub fn submit(city: &mut Writer, caller: &Caller, input: Submit) -> Result<Submitted> {
    let id = meant(caller, input.task_id.as_ref())?;
    let committee = city.committees.iter().find(|(_, sitting)| {
        sitting.committee.latest_decision().is_some_and(|it| it.task_id.as_ref() == Some(&id))
    });
    if let Some(committee) = committee.map(|(committee, _)| committee.clone()) {
        let mounts = city.result_mounts(&caller.slug(), &input.files)?;
        let moved = city.verb(caller, Some(committee), Verb::Submit(input, mounts));
        return moved.map(Submitted::Committee);
    }

    step(city, caller, &id, |city, tasks, context| {
        let task = tasks.find(&id)?;
        let guardrails = city.guardrails_for(&task.intent.tags);
        let done = with_guardrails(&task.title, &task.done, &guardrails);
        tasks.submit(context, &id, done, |agent| {
            let reader =
                city.library.reader(city.reach(agent, Some(&ConversationId::of_task(&id))));
            Ok(Submission {
                citations: reader.check_citations(input.evidence.iter().map(|text| &**text)),
                mounts: city.result_mounts(agent, &input.files)?,
                summary: input.summary,
                files: input.files,
                evidence: input.evidence,
                submitted_by: caller.actor.clone(),
                submitted_at: context.at,
            })
        })
    })?;
    moved(city, caller, &id).map(Submitted::Task)
}

/// Whether each guardrail's command that bears on a task has passed on its latest work.
pub fn is_guarded(city: &Writer, task: &Task) -> bool {
    if task.submission.is_some() {
        return city.guardrail_runs(task) == GuardrailRuns::Passed;
    }
    // Work comes to its check only after the commands have passed.
    let was_checked = task.tries.last().is_some_and(|it| it.check.is_some());
    let guardrails = city.guardrails_for(&task.intent.tags);
    (was_checked && task.step() == Some(TaskStep::Decide))
        || guardrails.iter().all(|guardrail| guardrail.command.is_none())
}

impl Writer {
    /// The task that a committee's latest decision became.
    pub(in crate::city) fn task_of_committee(&self, committee: &Committee) -> Option<&Task> {
        self.annals().ok()?.tasks.get(committee.latest_decision()?.task_id.as_ref()?)
    }

    /// Whether a committee's step must wait for something that holds up its task.
    pub(in crate::city) fn is_held_back(&self, mail: &Mail) -> bool {
        let Some((committee, duty)) = self.duty_of(mail) else { return false };
        let has_task = committee.latest_decision().is_some_and(|it| it.task_id.is_some());
        match (duty.step, self.task_of_committee(committee)) {
            (Step::Execute, Some(task)) => hindrance(self, task).is_some(),
            (Step::Verify, Some(task)) => self.guardrail_runs(task) == GuardrailRuns::Pending,
            // Its worktree and its guardrails cannot be known.
            (Step::Execute | Step::Verify, None) => has_task,
            _ => false,
        }
    }

    /// Refuses a committee's verb that its task does not allow.
    pub(in crate::city) fn check_against_task(
        &self,
        caller: &Caller,
        committee: &DeliberationId,
        verb: &Verb,
    ) -> Result<()> {
        if matches!(verb, Verb::Submit(..) | Verb::Verify(_)) {
            self.annals()?;
        }
        let task =
            self.committees.get(committee).and_then(|it| self.task_of_committee(&it.committee));
        let Some(task) = task else { return Ok(()) };
        match (verb, hindrance(self, task)) {
            (Verb::Submit(..), held @ Some(Hindrance::Handoff)) => {
                let message = format!("Task {} cannot go on yet.", task.id);
                Err(Error::new(Code::WrongState, message, advice(task, held, &caller.actor)))
            }
            (Verb::Verify(it), Some(Hindrance::Guardrails | Hindrance::Hitch))
                if it.result == Verdict::Pass =>
            {
                let message = "A guardrail's command has not passed on this work.";
                let hint = "If it is still running, wait. If it has failed, fail the work.";
                Err(Error::new(Code::WrongState, message, hint))
            }
            _ => Ok(()),
        }
    }
}
