//! Tasks, from their opening to their settlement.

mod briefs;
mod hooks;
mod needs;
mod opening;
mod results;
mod submitting;

use std::cmp::Reverse;

use city_protocol::{
    Actor, Code, ConversationId, DeliberationId, Error, Note, Result, Slug, TaskId,
    commands::TasksCall,
    routing::{RouteOptions, Routing},
    task::{ListTasks, Task, TaskMoved, TaskState},
};
use city_rules::task::{self, Context, Event, Tasks};

use super::{citations, page::page, routing};
use crate::city::{
    access::Caller,
    effects::Effects,
    slow::{Reply, later},
    view::CityView,
};
pub use hooks::TasksFeature;
pub use needs::waiting;
pub use opening::open_task;
pub use submitting::{check_against_task, is_held_back, task_of_committee};

pub fn answer_tasks(city: &mut Effects, caller: &Caller, call: TasksCall) -> Result<Reply> {
    use TasksCall::*;
    let (id, reply) = match call {
        TaskList(input, reply) => {
            // All of them are many megabytes, which the writer has no time to encode.
            let tasks = list_tasks(city, caller, &input)?;
            return later(move || reply.with(tasks));
        }
        TaskShow(input, reply) => {
            return reply.with(task(city, caller, &input.task_id)?).map(Reply::Now);
        }
        TaskSubmit(input, reply) => return submitting::submit(city, caller, input, reply),
        TaskOpen(input, reply) => (opening::open_task(city, caller, input)?, reply),
        TaskPropose(input, reply) => (opening::propose(city, caller, input)?, reply),
        TaskEdit(input, reply) => (opening::edit(city, caller, input)?, reply),
        TaskAssign(input, reply) => {
            let agent = city.files().agent(&input.agent)?.slug.clone();
            assign_task(city, caller, &input.task_id, agent, None)?;
            (input.task_id, reply)
        }
        TaskAppoint(input, reply) => {
            let judge = opening::judge(city, &input.agent)?;
            city.enact(caller, |_, recorded| recorded.tasks.appoint(&input.task_id, judge))?;
            (input.task_id, reply)
        }
        TaskClaim(input, reply) => {
            let id = meant(caller, input.task_id.as_ref())?;
            step(city, caller, &id, |_, tasks, context| tasks.claim(context, &id, input))?;
            (id, reply)
        }
        TaskReview(input, reply) => {
            let id = meant(caller, input.task_id.as_ref())?;
            step(city, caller, &id, |city, tasks, context| {
                let task = tasks.find(&id)?;
                tasks.review(context, &id, input, |it| hooks::is_weaker(city, task, it))
            })?;
            (id, reply)
        }
        TaskCheck(input, reply) => {
            let id = meant(caller, input.task_id.as_ref())?;
            let within = ConversationId::of_task(&id);
            let evidence = input.evidence.iter().map(ToString::to_string).collect();
            return citations::with_citations(
                city,
                caller,
                (&caller.slug(), &within),
                evidence,
                move |city, caller, cited| {
                    step(city, caller, &id, |_, tasks, it| tasks.check(it, &id, input, cited))?;
                    reply.with(moved(city, caller, &id)?).map(Reply::Now)
                },
            );
        }
        TaskSettle(input, reply) => {
            let id = input.task_id.clone();
            step(city, caller, &id, |city, tasks, context| {
                tasks.settle(context, input, submitting::is_guarded(city, tasks.find(&id)?)?)
            })?;
            (id, reply)
        }
        TaskRetry(input, reply) => {
            send_back(city, caller, &input.task_id, input.reason.unwrap_or_default())?;
            (input.task_id, reply)
        }
        TaskAbandon(input, reply) => {
            let (id, reason) = (input.task_id, input.reason.unwrap_or_default());
            step(city, caller, &id, |_, tasks, context| tasks.abandon(context, &id, reason))?;
            (id, reply)
        }
    };
    reply.with(moved(city, caller, &id)?).map(Reply::Now)
}

fn list_tasks(city: &CityView, caller: &Caller, input: &ListTasks) -> Result<Vec<Task>> {
    /// Each costs an agent tokens.
    const FINISHED_FOR_AN_AGENT: u32 = 10;
    let all = &city.recorded()?.tasks;
    let wanted = |task: &&Task| {
        input.state.is_none_or(|state| state == task.status.into())
            && (input.motion.is_none() || input.motion == task.intent.motion)
            && may_see(city, caller, task)
    };
    let finished = all.iter().filter(|_| input.state != Some(TaskState::Open));
    let mut tasks: Vec<_> = finished.filter(|task| task.is_over()).filter(wanted).collect();
    if let Some(most) = input.finished.or(caller.is_driven.then_some(FINISHED_FOR_AN_AGENT)) {
        tasks.sort_by_cached_key(|task| Reverse(task.updated_at));
        tasks.truncate(most as usize);
    }
    tasks.extend(all.unfinished().filter(wanted));
    tasks.sort_by_cached_key(|task| Reverse(task.opened_at));
    Ok(page(tasks, input.skip, input.limit).map(|task| needs::shown(city, task)).collect())
}

pub fn task(city: &CityView, caller: &Caller, id: &TaskId) -> Result<Task> {
    visible(city, caller, id).map(|task| needs::shown(city, task))
}

/// With a `routing`, the agent is the router's choice. Without, it was named.
pub fn assign_task(
    city: &mut Effects,
    caller: &Caller,
    id: &TaskId,
    agent: Slug,
    routing: Option<Routing>,
) -> Result<()> {
    let assigned = city.enact(caller, |city, recorded| {
        let (task, routed) = (recorded.tasks.find(id)?, routing.is_some());
        let routing = routing.or_else(|| routing::route(city, task, &RouteOptions::default()).ok());
        recorded.tasks.assign(id, agent, routing, routed)
    });
    assigned.map(drop)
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

pub fn follow_with_tasks(city: &mut Effects, id: &DeliberationId) -> Result<()> {
    let next = |city: &CityView| {
        city.recorded().ok()?.tasks.follow(city.committees().get(id)?.committee.record())
    };
    while let Some(event) = next(city) {
        city.enter(&Actor::Core, event)?;
    }
    Ok(())
}

/// A committee's task is as private as that committee. Any other is the whole city's business.
fn may_see(city: &CityView, caller: &Caller, task: &Task) -> bool {
    let sees =
        |id| city.committees().get(id).is_some_and(|it| it.committee.is_visible_to(&caller.actor));
    caller.actor.may_chair() || task.deliberation_id.as_ref().is_none_or(sees)
}

fn visible<'a>(city: &'a CityView, caller: &Caller, id: &TaskId) -> Result<&'a Task> {
    let task = city.recorded()?.tasks.get(id);
    task.filter(|task| may_see(city, caller, task)).ok_or_else(|| task::missing(id))
}

/// The task that the caller names, or was woken for.
pub(super) fn meant(caller: &Caller, named: Option<&TaskId>) -> Result<TaskId> {
    named.cloned().or_else(|| caller.conversation.as_ref()?.task()).ok_or_else(|| {
        Error::new(Code::InvalidInput, "`taskId` is missing.", "List the tasks to find its id.")
    })
}

/// Enters the caller's step on a task, if its rule allows it.
fn step(
    city: &mut Effects,
    caller: &Caller,
    id: &TaskId,
    rule: impl FnOnce(&CityView, &Tasks, &Context) -> Result<Event>,
) -> Result<()> {
    city.enact(caller, |city, recorded| {
        let hindrance = needs::hindrance(city, visible(city, caller, id)?);
        let context =
            Context { actor: &caller.actor, at: city.now(), roster: &city.roster(), hindrance };
        rule(city, &recorded.tasks, &context)
    })?;
    briefs::tell_chair(city, id, &caller.actor);
    Ok(())
}

/// Says how the task stands once the core has done what follows.
fn moved(city: &mut Effects, caller: &Caller, id: &TaskId) -> Result<TaskMoved> {
    hooks::advance(city, id)?;
    let task = city.recorded()?.tasks.find(id)?;
    let hindrance = needs::hindrance(city, task);
    let mut next = task::advice(task, hindrance, &caller.actor);
    let asked = task.waiting.as_ref().and_then(|wait| wait.actor.as_ref());
    if caller.is_driven && (asked != Some(&caller.actor) || hindrance.is_some()) {
        next.push_str(" End your turn: you are woken if you are needed.");
    }
    let Task { id, title, status, owner, .. } = task;
    Ok(TaskMoved {
        id: id.clone(),
        title: title.clone(),
        status: *status,
        owner: owner.clone(),
        next,
    })
}
