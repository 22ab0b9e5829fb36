//! Giving, taking, handing in and giving up a task.

use city_protocol::{
    committee::{Lapse, Submission},
    routing::{Routing, Score},
    task::{ClaimTask, Hindrance, Task, TaskStatus, TaskStep},
};

use super::{Context, Event, Tasks, invalid, refuse};
use crate::prelude::*;

/// A routing is kept with this many of its scores, and those of the agents that it names.
const KEPT_SCORES: usize = 5;
/// Each is kept with this many of its lessons, the newest, so that it does not grow with the city.
const KEPT_LESSONS: usize = 5;

impl Tasks {
    /// `routed` says that `owner` is the router's choice, and was not named.
    pub fn assign(
        &self,
        id: &TaskId,
        owner: Slug,
        routing: Option<Routing>,
        routed: bool,
    ) -> Result<Event> {
        let task = self.live(id)?;
        if task.status == TaskStatus::Submitted {
            let message = format!("Task {id} has been handed in, and waits for its check.");
            return Err(Error::new(Code::WrongState, message, "Check it, or send it back first."));
        }
        if task.status == TaskStatus::Claimed && task.owner.as_ref() == Some(&owner) {
            let message = format!("`{owner}` has already claimed task {id}.");
            return Err(Error::new(Code::Conflict, message, "Name another agent, or ask again."));
        }
        if routed && task.intent.checker.as_ref().and_then(Actor::agent) == Some(&owner) {
            let message = format!("The router chose `{owner}`, who is to check task {id}.");
            return Err(Error::new(Code::Conflict, message, "Give it to an agent by name."));
        }
        let routing = routing.map(|routing| Box::new(Self::abridged(routing, &owner)));
        Ok(Event::Assigned { task_id: id.clone(), owner, routing, routed })
    }

    pub fn abridged(mut routing: Routing, owner: &Slug) -> Routing {
        let scores = routing.scores.into_iter().enumerate().filter(|(rank, score)| {
            *rank < KEPT_SCORES
                || [Some(owner), routing.recommendation.as_ref()].contains(&Some(&score.agent))
        });
        routing.scores = scores.map(|(_, score)| score).collect();
        for Score { lessons, .. } in &mut routing.scores {
            lessons.drain(..lessons.len().saturating_sub(KEPT_LESSONS));
        }
        routing
    }

    pub fn claim(&self, context: &Context, id: &TaskId, input: ClaimTask) -> Result<Event> {
        let Some(agent) = context.actor.agent() else {
            let hint = "Assign it to an agent, or act for an external one with `--as AGENT`.";
            return Err(Error::new(Code::Forbidden, "Only an agent can claim a task.", hint));
        };
        let task = match self.get(id).filter(|task| context.owns(task) && !task.is_over()) {
            Some(task) => task,
            None => self.live(id).and_then(|task| free_to_take(task, context))?,
        };
        unhindered(task, context)?;
        if !matches!(task.step(), Some(TaskStep::Assign | TaskStep::Plan | TaskStep::Work))
            && context.owns(task)
        {
            let message = format!("You have already claimed task {id}.");
            return Err(refuse(task, context, Code::WrongState, message));
        }
        let plan = input.plan.unwrap_or_default();
        let was_sent_back = context.owns(task) && task.status == TaskStatus::Claimed;
        if plan.is_empty()
            && task.needs_sign_off()
            && (was_sent_back || !context.is_external(context.actor))
        {
            let why = "the stakes are high, so there must be a plan to review";
            return Err(invalid("plan", why, "Say what you will do, and what could go wrong."));
        }
        Ok(Event::Claimed {
            task_id: id.clone(),
            owner: agent.clone(),
            plan,
            minutes: input.minutes,
        })
    }

    /// `done` is its criteria, with the guardrails that are now in force.
    pub fn submit(
        &self,
        context: &Context,
        id: &TaskId,
        done: List,
        submission: impl FnOnce(&Slug) -> Result<Submission>,
    ) -> Result<Event> {
        let task = self.live(id)?;
        let may = context.owns(task) || *context.actor == Actor::Owner;
        let Some(agent) = task.owner.as_ref().filter(|_| may) else {
            let message = "Only the task's agent can submit it.";
            return Err(refuse(task, context, Code::Forbidden, message));
        };
        signed_off(task, context)?;
        unhindered(task, context)?;
        if task.step() != Some(TaskStep::Work) {
            let message = format!("Task {id} is not waiting for work.");
            return Err(refuse(task, context, Code::WrongState, message));
        }
        let done = Some(done).filter(|done| *done != task.done);
        Ok(Event::Submitted { task_id: id.clone(), submission: Box::new(submission(agent)?), done })
    }

    /// The owner's request for another try: at the work if it was handed in, or else at the step.
    pub fn retry(&self, id: &TaskId, reason: Note) -> Result<Event> {
        let (task, task_id) = (self.own(id)?, id.clone());
        if task.owner.is_none() {
            let message = format!("Task {id} has no agent to ask.");
            return Err(Error::new(Code::WrongState, message, "Give it to one."));
        }
        match (task.status, reason.is_empty()) {
            (TaskStatus::Settled, true) => {
                Err(invalid("reason", "the task is settled", "Say what should change."))
            }
            (TaskStatus::Settled | TaskStatus::Submitted, false) => {
                Ok(Event::Returned { task_id, check: None, reason })
            }
            _ => self.live(id).map(|_| Event::Retried { task_id, reason }),
        }
    }

    pub fn abandon(&self, context: &Context, id: &TaskId, reason: Note) -> Result<Event> {
        let task = self.live(id)?;
        let from_a_file = task.opened_by == Actor::Core && !task.routed;
        let put_it_up = task.owner.is_none() && (task.opened_by == *context.actor || from_a_file);
        let is_theirs = context.is_external(context.actor) && (context.owns(task) || put_it_up);
        if !context.actor.may_chair() && !is_theirs {
            let message = "Only the owner, the chair or its own external agent can abandon a task.";
            return Err(Error::new(
                Code::Forbidden,
                message,
                "Say in your reply why it should be.",
            ));
        }
        Ok(Event::Abandoned { task_id: id.clone(), reason })
    }

    /// The event for a step that arose at `seq` and was not taken, unless that is known already.
    pub fn lapse(&self, id: &TaskId, seq: u32, why: Lapse, detail: String) -> Option<Event> {
        let wait = self.get(id)?.waiting.as_ref().filter(|wait| wait.seq == seq)?;
        let is_news = wait.lapse.is_none() || (wait.lapse != Some(why) && why != Lapse::Deadline);
        is_news.then(|| Event::Lapsed { task_id: id.clone(), why, detail })
    }
}

/// The router's choice of an external agent is advice, until that agent claims the task.
fn free_to_take<'a>(task: &'a Task, context: &Context) -> Result<&'a Task> {
    let Some((owner, assignment)) = task.owner.as_ref().zip(task.assignment.as_ref()) else {
        return match context.is_external(context.actor) {
            true => Ok(task),
            false => Err(refuse(task, context, Code::Forbidden, "This task was not given to you.")),
        };
    };
    let both_external = [&Actor::Agent(owner.clone()), context.actor];
    let both_external = both_external.into_iter().all(|actor| context.is_external(actor));
    if task.status == TaskStatus::Open && !assignment.named && both_external {
        return Ok(task);
    }
    let message = format!("Task {} is already held by `{owner}`.", task.id);
    Err(Error::new(Code::Conflict, message, "Take another, or ask the owner to reassign it."))
}

pub(super) fn signed_off(task: &Task, context: &Context) -> Result<()> {
    if !task.needs_sign_off() {
        return Ok(());
    }
    let message = format!("Task {} has high stakes, and its review has not signed off.", task.id);
    Err(refuse(task, context, Code::WrongState, message))
}

pub(super) fn unhindered(task: &Task, context: &Context) -> Result<()> {
    match context.hindrance {
        None | Some(Hindrance::Workplace) => Ok(()),
        Some(_) => {
            let message = format!("Task {} cannot go on yet.", task.id);
            Err(refuse(task, context, Code::WrongState, message))
        }
    }
}
