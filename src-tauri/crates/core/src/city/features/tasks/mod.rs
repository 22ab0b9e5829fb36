//! The commands about tasks. [`life`] has their steps in order.

mod briefs;
mod hooks;
mod judges;
mod life;
mod needs;
mod opening;
mod results;

use std::cmp::Reverse;

use city_protocol::{
    commands::{Returns, TasksCall},
    task::{ListTasks, OpenTask, Submit, Submitted, TaskMoved, TaskState},
};
use city_rules::task;

use super::prelude::*;
pub use hooks::TasksFeature;
pub use life::{open_for_core, open_task, send_back};
pub use needs::{hindrance, waiting};
pub use results::result_mounts;

/// Hands in the work of a task that a committee decided on.
type SubmitToCommittee =
    fn(&mut Effects, &Caller, DeliberationId, (Submit, Returns<Submitted>)) -> Result<Reply>;

pub fn answer_tasks(
    city: &mut Effects,
    caller: &Caller,
    call: TasksCall,
    to_committee: SubmitToCommittee,
) -> Result<Reply> {
    use TasksCall::*;
    let (id, reply) = match call {
        TaskList(input, reply) => return listed(reply, list_tasks(city, caller, &input)?),
        TaskShow(input, reply) => {
            let task = needs::shown(city, city.recorded()?, caller.task(city, &input.task_id)?);
            return reply.with(task).map(Reply::Now);
        }
        TaskOpen(input, reply) => (life::open_task(city, caller, input)?, reply),
        // Only the owner and the chair set the city's own agents to work, since that spends the budget.
        TaskPropose(input, _) if input.agent.is_some() || input.checker.is_some() => {
            let message = "Only the owner or the chair can say who does a task, or who checks it.";
            return Err(Error::new(Code::Forbidden, message, "Leave that out. You can claim it."));
        }
        TaskPropose(it, reply) => {
            (life::open_task(city, caller, OpenTask { hold: Some(true), ..it })?, reply)
        }
        TaskEdit(input, reply) => {
            let read = |text: &str| (!text.is_empty()).then(|| opening::deadline(text)).transpose();
            let due = input.deadline.as_deref().map(read).transpose()?;
            city.enact(caller, |_, it| {
                it.tasks.edit(&input.task_id, due, input.depends_on, input.cost_ceiling)
            })?;
            (input.task_id, reply)
        }
        TaskAssign(input, reply) => {
            life::assign(city, caller, &input.task_id, &input.agent)?;
            (input.task_id, reply)
        }
        TaskAppoint(input, reply) => {
            let judge = judges::called(city, &input.agent)?;
            city.enact(caller, |_, recorded| recorded.tasks.appoint(&input.task_id, judge))?;
            (input.task_id, reply)
        }
        TaskClaim(input, reply) => (life::claim(city, caller, input)?, reply),
        TaskReview(input, reply) => (life::review(city, caller, input)?, reply),
        TaskSubmit(input, reply) => {
            let id = caller.task_id(input.task_id.as_ref())?;
            let committee = city.committees().iter().find(|(_, loaded)| {
                loaded
                    .committee
                    .latest_decision()
                    .is_some_and(|it| it.task_id.as_ref() == Some(&id))
            });
            return match committee.map(|(committee, _)| committee.clone()) {
                Some(committee) => to_committee(city, caller, committee, (input, reply)),
                None => life::submit(city, caller, id, (input, reply)),
            };
        }
        TaskCheck(input, reply) => return life::check(city, caller, input, reply),
        TaskSettle(input, reply) => (life::settle(city, caller, input)?, reply),
        TaskRetry(input, reply) => {
            send_back(city, caller, &input.task_id, input.reason.unwrap_or_default())?;
            (input.task_id, reply)
        }
        TaskAbandon(it, reply) => {
            (life::abandon(city, caller, &it.task_id, it.reason.unwrap_or_default())?, reply)
        }
    };
    reply.with(moved(city, caller, &id)?).map(Reply::Now)
}

fn list_tasks(city: &CityView, caller: &Caller, input: &ListTasks) -> Result<Vec<Task>> {
    /// Each costs an agent tokens.
    const FINISHED_FOR_AN_AGENT: u32 = 10;
    let recorded @ Recorded { tasks: all, .. } = city.recorded()?;
    let wanted = |task: &&Task| {
        input.state.is_none_or(|state| state == task.status.into())
            && (input.motion.is_none() || input.motion == task.intent.motion)
            && caller.may_see(city, task)
    };
    let finished = all.iter().filter(|_| input.state != Some(TaskState::Open));
    let mut tasks: Vec<_> = finished.filter(|task| task.is_over()).filter(wanted).collect();
    if let Some(most) = input.finished.or(caller.is_driven.then_some(FINISHED_FOR_AN_AGENT)) {
        tasks.sort_by_cached_key(|task| Reverse(task.updated_at));
        tasks.truncate(most as usize);
    }
    tasks.extend(all.unfinished().filter(wanted));
    tasks.sort_by_cached_key(|task| Reverse(task.opened_at));
    Ok(page(tasks, input.skip, input.limit)
        .map(|task| needs::shown(city, recorded, task))
        .collect())
}

/// Says how the task stands once the core has done what follows.
fn moved(city: &mut Effects, caller: &Caller, id: &TaskId) -> Result<TaskMoved> {
    life::advance(city, id)?;
    let task = city.recorded()?.tasks.find(id)?;
    let hindrance = needs::hindrance(city, city.recorded()?, task);
    let mut next = task::advice(task, hindrance, &caller.actor);
    let asked = task.waiting.as_ref().and_then(|wait| wait.actor.as_ref());
    if caller.is_driven && (asked != Some(&caller.actor) || hindrance.is_some()) {
        next.push_str(" End your turn: you are woken if you are needed.");
    }
    let Task { id, title, status, owner, .. } = task;
    let (id, title, status, owner) = (id.clone(), title.clone(), *status, owner.clone());
    Ok(TaskMoved { id, title, status, owner, next })
}
