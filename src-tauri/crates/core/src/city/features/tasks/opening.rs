//! Reads what is asked of a new task against the city as it is.

use city_protocol::{
    Actor, Code, Error, Result, TaskId, Time,
    routing::RouteOptions,
    task::{EditTask, Intent, OpenTask},
};
use city_rules::task::{Opening, Tasks};
use jiff::{civil, tz::TimeZone};

use crate::city::{
    access::Caller,
    effects::Effects,
    features::{lessons, routing},
    view::CityView,
};

pub fn open_task(city: &mut Effects, caller: &Caller, input: OpenTask) -> Result<TaskId> {
    let opened = city.enact(caller, |city, recorded| {
        if let Some(motion) = &input.motion {
            recorded.motions.is_adopted(motion)?;
        }
        let owner = input.agent.map(|name| city.files().agent(&name).map(|it| it.slug.clone()));
        let owner = owner.transpose()?;
        let is_guest = caller.actor.agent().is_some_and(|it| !it.is_seat() && city.is_external(it));
        let can_wake = routing::cards(city).iter().any(|card| city.is_launched(&card.agent));
        let intent = Intent {
            goal: input.goal.unwrap_or_default(),
            tags: input.tags,
            deadline: input.deadline.as_deref().map(deadline).transpose()?,
            cost_ceiling: input.cost_ceiling.unwrap_or_default(),
            stakes: input.stakes.unwrap_or_default(),
            depends_on: input.depends_on,
            motion: input.motion,
            mounts: input.mounts,
            handoff: input.handoff,
            base: input.base,
            checker: input.checker.map(|name| judge(city, &name)).transpose()?,
        };
        let guardrails = lessons::guardrails_for(city, recorded, &intent.tags);
        let opening = Opening {
            title: input.title,
            done: input.done,
            intent,
            origin: caller.conversation.clone().filter(|_| caller.actor == Actor::seat()),
            depth: caller.depth,
            routed: can_wake && !is_guest && input.hold != Some(true),
            owner: owner.clone(),
        };
        recorded.tasks.open((&caller.actor, city.now()), opening, &guardrails, |task| {
            let routing = routing::route(city, task, &RouteOptions::default()).ok()?;
            Some(Tasks::abridged(routing, owner.as_ref()?))
        })
    });
    Ok(opened?.task_id().clone())
}

/// Only the owner and the chair set the city's own agents to work, since that spends the budget.
pub fn propose(city: &mut Effects, caller: &Caller, input: OpenTask) -> Result<TaskId> {
    if input.agent.is_some() || input.checker.is_some() {
        let message = "Only the owner or the chair can say who does a task, or who checks it.";
        return Err(Error::new(Code::Forbidden, message, "Leave that out. You can claim it."));
    }
    open_task(city, caller, OpenTask { hold: Some(true), ..input })
}

pub fn edit(city: &mut Effects, caller: &Caller, input: EditTask) -> Result<TaskId> {
    let read = |text: &str| (!text.is_empty()).then(|| deadline(text)).transpose();
    let due = input.deadline.as_deref().map(read).transpose()?;
    city.enact(caller, |_, recorded| recorded.tasks.edit(&input.task_id, due, input.depends_on))?;
    Ok(input.task_id)
}

/// An agent, or the owner.
pub fn judge(city: &CityView, name: &str) -> Result<Actor> {
    if name.eq_ignore_ascii_case(Actor::Owner.as_str()) {
        return Ok(Actor::Owner);
    }
    Ok(Actor::Agent(city.files().agent(name)?.slug.clone()))
}

/// A time with no offset is local, and a day alone lasts until its end.
fn deadline(text: &str) -> Result<Time> {
    let local = || {
        let at = match text.contains(':') {
            true => text.parse::<civil::DateTime>()?,
            false => text.parse::<civil::Date>()?.at(23, 59, 59, 0),
        };
        TimeZone::system().to_timestamp(at)
    };
    text.parse::<jiff::Timestamp>().or_else(|_| local()).map(Time::from).map_err(|_| {
        let text: String = text.chars().take(80).collect();
        let message = format!("`deadline` was refused: `{text}` is not a date.");
        Error::new(Code::InvalidInput, message, "Write it as 2027-01-31, or 2027-01-31 17:00.")
    })
}
