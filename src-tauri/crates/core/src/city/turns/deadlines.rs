//! The deadline of each obligation that has one.
//!
//! It is counted from the start of the agent's turn, so that time in a queue costs nothing. A step
//! that waits behind another turn is counted from that turn's start, so that a hung chat cannot
//! stall a committee. Time spent waiting for the owner, for a place or in a pause is not counted.

use std::time::{Duration, Instant};

use city_protocol::{committee::Lapse, usage::Pause};
use city_store::database::Mail;

use super::{budget, chains, endings, obligations, schedule, uncaged};
use crate::city::OpenCity;

fn seconds_for(city: &OpenCity, mail: &Mail) -> Option<u32> {
    let obligation = obligations::obligation_of(city, mail)?;
    obligation.seconds.filter(|_| {
        !obligations::is_overdue(city, obligation) && !obligations::is_blocked(city, mail)
    })
}

fn deadlines(city: &OpenCity) -> impl Iterator<Item = (Instant, &Mail)> {
    let paused = budget::paused(city);
    let timed = city.turns.slots.iter().filter(move |(agent, slot)| match &slot.turn {
        Some(turn) => turn.paused.is_none(),
        // An external seat is the owner, whose absence is shown and never timed.
        None if city.is_external(agent) => !agent.is_seat() && paused != Some(Pause::Owner),
        None if !uncaged::may_start(city, agent) => false,
        None => {
            paused.is_none() && slot.parked.is_none() && schedule::next_mail(city, agent).is_none()
        }
    });
    timed.flat_map(move |(_, slot)| {
        slot.mailbox.iter().filter(|queued| !chains::is_too_deep(city, &queued.mail)).filter_map(
            move |queued| {
                let allowed = Duration::from_secs(seconds_for(city, &queued.mail)?.into());
                let start =
                    slot.turn.iter().map(|turn| turn.timed_from).fold(queued.since, Instant::max);
                Some((start + allowed, &queued.mail))
            },
        )
    })
}

pub fn next_deadline(city: &OpenCity) -> Option<Instant> {
    deadlines(city).map(|(due, _)| due).min()
}

/// A turn is not stopped for being late: the chair is told, and chooses.
pub fn enforce_deadlines(city: &mut OpenCity) {
    let now = city.clock.instant();
    let missed = deadlines(city).filter(|(due, _)| *due <= now).map(|(_, mail)| mail.clone());
    for mail in missed.collect::<Vec<_>>() {
        endings::lapse_obligation(city, &mail, Lapse::Deadline, "");
        // If that could not be recorded, it is tried a deadline later and not at once.
        if let Some(queued) = city.turns.slots.get_mut(&mail.to).and_then(|it| it.queued(&mail.id))
        {
            queued.since = now;
        }
    }
}
