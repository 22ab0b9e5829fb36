//! Reads what is asked of a new task against the city as it is.

use city_protocol::task::{Intent, OpenTask};
use city_rules::task::Opening;
use jiff::{civil, tz::TimeZone};

use crate::city::features::{cards, prelude::*};

pub fn read(
    city: &CityView,
    recorded: &Recorded,
    caller: &Caller,
    input: OpenTask,
) -> Result<Opening> {
    if let Some(motion) = &input.motion {
        recorded.motions.is_adopted(motion)?;
    }
    let owner = input.agent.map(|name| city.files().agent(&name).map(|it| it.slug.clone()));
    let owner = owner.transpose()?;
    let is_guest =
        caller.actor.agent().is_some_and(|it| !it.is_seat() && city.files().is_external(it));
    let can_wake =
        cards::all(city, recorded).iter().any(|card| city.files().is_launched(&card.agent));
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
        checker: input.checker.map(|name| super::judges::called(city, &name)).transpose()?,
    };
    Ok(Opening {
        title: input.title,
        done: input.done,
        intent,
        origin: caller.conversation.clone().filter(|_| caller.actor == Actor::seat()),
        depth: caller.depth,
        routed: can_wake && !is_guest && input.hold != Some(true),
        owner,
    })
}

/// A time with no offset is local, and a day alone lasts until its end.
pub fn deadline(text: &str) -> Result<Time> {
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
            .at("deadline", format!("“{text}” is not a date."))
    })
}
