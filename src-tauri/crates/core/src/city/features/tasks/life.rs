//! A task's life, in order: it is opened, given to an agent, claimed with a plan, reviewed, worked
//! on and handed in, checked, and settled. Then its lesson is filed.
//!
//! [`city_rules::task`] says which step is allowed when. This takes each one in a real city.

use city_protocol::{
    Note,
    commands::Returns,
    committee::{Lapse, Submission},
    lesson::FileLesson,
    routing::RouteOptions,
    task::{
        CheckTask, ClaimTask, OpenTask, ReviewPlan, SettleTask, Submit, Submitted, TaskMoved,
        TaskStatus, TaskStep,
    },
};
use city_rules::{
    lesson::Filing,
    task::{Context, Event, Tasks, Unlearnt, choose_judge, note, with_guardrails},
    text::cut,
};

use super::{briefs, judges, needs, opening, results};
use crate::city::features::{
    lessons,
    prelude::*,
    routing,
    worktrees::{self, GuardrailRuns},
};

/// After this long, the owner hears that a review or a check is still not done.
const SECONDS_TO_JUDGE: u32 = 30 * 60;
const MAX_LESSON_CHARS: usize = 2000;

pub fn open_task(city: &mut Effects, caller: &Caller, input: OpenTask) -> Result<TaskId> {
    open(city, caller, input, None)
}

/// Opens one that changes no file, and whose work the core checks and settles itself.
pub fn open_for_core(city: &mut Effects, caller: &Caller, input: OpenTask) -> Result<TaskId> {
    open(city, caller, input, Some(Actor::Core))
}

fn open(
    city: &mut Effects,
    caller: &Caller,
    input: OpenTask,
    checker: Option<Actor>,
) -> Result<TaskId> {
    let opened = city.enact(caller, |city, recorded| {
        let mut opening = opening::read(city, recorded, caller, input)?;
        opening.intent.checker = checker.or(opening.intent.checker);
        let guardrails = lessons::guardrails_for(city, recorded, &opening.intent.tags);
        let owner = opening.owner.clone();
        recorded.tasks.open((&caller.actor, city.now()), opening, &guardrails, |task| {
            let routing = routing::route(city, task, &RouteOptions::default()).ok()?;
            Some(Tasks::abridged(routing, owner.as_ref()?))
        })
    });
    Ok(opened?.task_id().clone())
}

/// Gives it to an agent by name. The router's own choice is kept beside that.
pub fn assign(city: &mut Effects, caller: &Caller, id: &TaskId, name: &str) -> Result<()> {
    let agent = city.files().agent(name)?.slug.clone();
    let assigned = city.enact(caller, |city, recorded| {
        let routing = routing::route(city, recorded.tasks.find(id)?, &RouteOptions::default());
        recorded.tasks.assign(id, agent, routing.ok(), false)
    });
    assigned.map(drop)
}

/// Takes the step that a task needs from the core, if it needs one: finds it an agent, a reviewer or
/// a checker, or returns work that failed a guardrail.
pub fn advance(city: &mut Effects, id: &TaskId) -> Result<()> {
    let recorded @ Recorded { tasks, .. } = city.recorded()?;
    let task = tasks.find(id)?;
    let Some(wait) = task.waiting.as_ref().filter(|_| task.deliberation_id.is_none()) else {
        return Ok(());
    };
    let is_there = |actor: &Actor| actor.agent().is_none_or(|agent| city.agent(agent).is_some());
    if task.status == TaskStatus::Submitted
        && let GuardrailRuns::Failed(runs) = worktrees::guardrail_runs(city, recorded, task)
    {
        let reason = note(&runs.join("\n\n"));
        city.enter(&Actor::Core, Event::Returned { task_id: id.clone(), check: None, reason })?;
        logged(briefs::tell_chair(city, id, &Actor::Core));
        return Ok(());
    }
    let event = match wait.step {
        _ if wait.actor.as_ref().is_some_and(is_there) => return Ok(()),
        _ if needs::hindrance(city, recorded, task).is_some() => return Ok(()),
        TaskStep::Review | TaskStep::Check => {
            tasks.appoint(id, choose_judge(task, &judges::candidates(city, recorded, task)))?
        }
        TaskStep::Assign if task.routed => {
            // Nothing could wake an external agent, so only a person gives one a task.
            let externals =
                city.files().roster().into_iter().filter(|it| city.files().is_external(&it.slug));
            let checker = task.intent.checker.as_ref().and_then(Actor::agent).cloned();
            let except = externals.map(|agent| agent.slug).chain(checker).collect();
            let routing =
                routing::route(city, task, &RouteOptions { except, ..RouteOptions::default() })?;
            let Some(agent) = routing.recommendation.clone() else { return Ok(()) };
            tasks.assign(id, agent, Some(routing), true)?
        }
        _ => return Ok(()),
    };
    city.enter(&Actor::Core, event)
}

/// The step that a task waits for, as its agent is asked for it.
pub fn obligation(city: &CityView, recorded: &Recorded, task: &Task) -> Option<Obligation> {
    let wait = task.waiting.as_ref().filter(|_| task.deliberation_id.is_none())?;
    let to = wait.actor.as_ref()?.agent()?.clone();
    let (kind, seconds) = match wait.step {
        TaskStep::Plan => (EnvelopeKind::TaskPlan, None),
        TaskStep::Work => (EnvelopeKind::TaskAssigned, None),
        TaskStep::Review => (EnvelopeKind::TaskReview, Some(SECONDS_TO_JUDGE)),
        TaskStep::Check => (EnvelopeKind::TaskCheck, Some(SECONDS_TO_JUDGE)),
        TaskStep::Assign | TaskStep::Decide => return None,
    };
    needs::hindrance(city, recorded, task).is_none().then(|| Obligation {
        matter: Matter::Task(task.id.clone()),
        kind,
        seq: wait.seq,
        from: task.opened_by.clone(),
        to,
        conversation: ConversationId::of_task(&task.id),
        haste: Haste::Wakes,
        owes_call: true,
        seconds: seconds.filter(|_| wait.lapse.is_none()),
        bounded: true,
    })
}

/// The agent did not take the step that it was asked for.
pub fn lapse(
    city: &mut Effects,
    id: &TaskId,
    owed: &Obligation,
    why: Lapse,
    said: String,
) -> Result<()> {
    if let Some(event) = city.recorded()?.tasks.lapse(id, owed.seq, why, said) {
        city.enter(&Actor::Core, event)?;
        logged(briefs::tell_chair(city, id, &Actor::Agent(owed.to.clone())));
    }
    Ok(())
}

pub fn claim(city: &mut Effects, caller: &Caller, input: ClaimTask) -> Result<TaskId> {
    let id = caller.task_id(input.task_id.as_ref())?;
    step(city, caller, &id, |_, recorded, context| recorded.tasks.claim(context, &id, input))
}

pub fn review(city: &mut Effects, caller: &Caller, input: ReviewPlan) -> Result<TaskId> {
    let id = caller.task_id(input.task_id.as_ref())?;
    step(city, caller, &id, |city, recorded, context| {
        let task = recorded.tasks.find(&id)?;
        recorded.tasks.review(context, &id, input, |it| judges::is_weaker(city, recorded, task, it))
    })
}

/// Hands in its work.
pub fn submit(
    city: &mut Effects,
    caller: &Caller,
    id: TaskId,
    (input, reply): (Submit, Returns<Submitted>),
) -> Result<Reply> {
    step(city, caller, &id, |city, recorded, context| {
        let task = recorded.tasks.find(&id)?;
        let guardrails = lessons::guardrails_for(city, recorded, &task.intent.tags);
        let done = with_guardrails(&task.title, &task.done, &guardrails);
        recorded.tasks.submit(context, &id, done, |agent| {
            Ok(Submission {
                citations: caller.citations(),
                mounts: results::result_mounts(city, agent, &input.files)?,
                summary: input.summary,
                files: input.files,
                evidence: input.evidence,
                submitted_by: caller.actor.clone(),
                submitted_at: context.at,
            })
        })
    })?;
    reply.with(Submitted::Task(super::moved(city, caller, &id)?)).map(Reply::Now)
}

pub fn check(
    city: &mut Effects,
    caller: &Caller,
    input: CheckTask,
    reply: Returns<TaskMoved>,
) -> Result<Reply> {
    let id = caller.task_id(input.task_id.as_ref())?;
    step(city, caller, &id, |_, it, context| {
        it.tasks.check(context, &id, input, caller.citations())
    })?;
    reply.with(super::moved(city, caller, &id)?).map(Reply::Now)
}

/// The owner asks for another try.
pub fn send_back(city: &mut Effects, caller: &Caller, id: &TaskId, reason: Note) -> Result<()> {
    city.enact(caller, |_, recorded| recorded.tasks.retry(id, reason))?;
    // Asking again is how the owner says that whatever stopped the agent is put right.
    let asked = city.recorded()?.tasks.find(id)?.waiting.as_ref();
    let asked = asked.and_then(|wait| wait.actor.as_ref()?.agent()).cloned();
    if let Some(agent) = asked {
        city.clear_trouble(&agent);
    }
    Ok(())
}

pub fn settle(city: &mut Effects, caller: &Caller, input: SettleTask) -> Result<TaskId> {
    let id = input.task_id.clone();
    step(city, caller, &id, |city, recorded, context| {
        let is_guarded = needs::is_guarded(city, recorded, recorded.tasks.find(&id)?);
        recorded.tasks.settle(context, input, is_guarded)
    })
}

pub fn abandon(city: &mut Effects, caller: &Caller, id: &TaskId, reason: Note) -> Result<TaskId> {
    step(city, caller, id, |_, recorded, context| recorded.tasks.abandon(context, id, reason))
}

pub fn file_lesson(city: &mut Effects, unlearnt: Unlearnt) -> Result<()> {
    let Unlearnt { task_id, by, text, failed, bare } = unlearnt;
    let (recorded, text) = (city.recorded()?, cut(&text, MAX_LESSON_CHARS));
    // It may have been filed just before a crash, or by hand.
    let is_filed = recorded.lessons.cites(&task_id)
        && (bare
            || recorded.lessons.lessons().any(|it| it.tasks.contains(&task_id) && it.text == text));
    if !is_filed {
        let task = Some((&task_id, &recorded.tasks.find(&task_id)?.intent.tags));
        let lesson = FileLesson {
            text: text.parse().map_err(Error::internal)?,
            title: None,
            tags: None,
            task_id: Some(task_id.clone()),
            impact: bare.then_some(1),
            effects: Vec::new(),
        };
        let filing = Filing { by: &by, at: city.now(), task, failed: failed.as_ref() };
        let filed = recorded.lessons.file(&filing, lesson)?;
        city.enter(&by, filed)?;
    }
    city.enter(&Actor::Core, Event::Learnt { task_id })
}

/// Enters the caller's step on a task, if its rule allows it.
fn step(
    city: &mut Effects,
    caller: &Caller,
    id: &TaskId,
    rule: impl FnOnce(&CityView, &Recorded, &Context) -> Result<Event>,
) -> Result<TaskId> {
    city.enact(caller, |city, recorded| {
        let hindrance = needs::hindrance(city, recorded, caller.task(city, id)?);
        let (actor, at, roster) = (&caller.actor, city.now(), &city.files().roster());
        rule(city, recorded, &Context { actor, at, roster, hindrance })
    })?;
    logged(briefs::tell_chair(city, id, &caller.actor));
    Ok(id.clone())
}
