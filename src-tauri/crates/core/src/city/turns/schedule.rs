//! Whose turn begins next, who makes way, and who has fallen silent.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use city_protocol::Slug;
use city_rules::obligation::Haste;
use city_store::database::{Mail, Purpose};

use super::{
    budget, chains, endings, mailbox, obligations,
    slot::{AgentSlot, Halt},
    starting, uncaged,
};
use crate::{
    city::{Message, OpenCity, clock::GLANCE},
    room::{Standing, Urgency},
};

/// A runtime holds hundreds of megabytes, and waking one takes seconds.
const SLEEP_AFTER: Duration = Duration::from_secs(60);
/// A stalled turn may be a long build, so it loses its place only after this many times as long.
const STALLS_BEFORE_LEAVING: u32 = 15;

pub fn begin_turns(city: &mut OpenCity) {
    let with_mail = city.turns.slots.iter().filter(|(_, slot)| !slot.mailbox.is_empty());
    let mut failed = false;
    for agent in with_mail.map(|(agent, _)| agent.clone()).collect::<Vec<_>>() {
        while let Some(mail) = next_mail(city, &agent).cloned()
            && claim_place(city, &agent)
        {
            if let Err(error) = starting::begin_turn(city, mail) {
                endings::end_turn(city, &agent, Err(error));
                failed = true;
            }
        }
    }
    // The chair may have been told of it.
    if failed {
        begin_turns(city);
    }
}

/// The envelope for which the agent needs only a place.
pub fn next_mail<'a>(city: &'a OpenCity, agent: &Slug) -> Option<&'a Mail> {
    let slot = city.turns.slots.get(agent)?;
    let held_up = slot.turn.is_some() || slot.asked().next().is_some() || slot.is_limited();
    if held_up || city.hub.stopping.is_cancelled() {
        return None;
    }
    let may_start = || city.is_launched(agent) && uncaged::may_start(city, agent);
    first_mail(city, slot).filter(|_| may_start() && budget::paused(city).is_none())
}

pub fn first_mail<'a>(city: &OpenCity, slot: &'a AgentSlot) -> Option<&'a Mail> {
    let ready = |mail: &&Mail| {
        let waits = mail.reminded && awaits_answer(city, mail);
        mailbox::is_deliverable(city, mail)
            && !chains::is_too_deep(city, mail)
            && !obligations::is_blocked(city, mail)
            && !waits
    };
    let first = slot.waiting().filter(|mail| mail.haste() == Haste::First).find(ready);
    first.or_else(|| slot.waiting().find(ready))
}

/// A chair that has asked an agent something is right to end its turn, so its reminder waits.
fn awaits_answer(city: &OpenCity, duty: &Mail) -> bool {
    let mut mails = city.turns.slots.values().flat_map(AgentSlot::mails);
    duty.to.is_seat()
        && mails.any(|mail| match &mail.purpose {
            Purpose::Question { reply_to, .. } => reply_to.as_ref() == Some(&duty.conversation),
            Purpose::Answer { .. } => mail.conversation == duty.conversation,
            _ => false,
        })
}

fn claim_place(city: &mut OpenCity, agent: &Slug) -> bool {
    let slot = city.turns.slots.entry(agent.clone()).or_default();
    let urgency = match slot.waiting().any(|it| it.conversation.is_with_owner()) {
        true if agent.is_seat() => Urgency::Chair,
        true => Urgency::Owner,
        false => Urgency::Nobody,
    };
    match &slot.ticket {
        Some(ticket) if ticket.claim(urgency) => return true,
        Some(ticket) if ticket.standing() != Standing::Leaving => return false,
        _ => slot.leave(),
    }
    let inbox = city.inbox.clone();
    let ticket = city.hub.room.queue(urgency, move || _ = inbox.try_send(Message::Nudge));
    city.changed = true;
    slot.ticket.insert(Arc::new(ticket)).claim(urgency)
}

/// Tells the room what each runtime is doing, and sends away those that are idle or in the
/// way. Gives the time at which that will next change by itself.
pub fn make_way(city: &mut OpenCity) -> Option<Instant> {
    let seconds = city.hub.machine.preferences.settings().stalled_after_seconds;
    let stall = Duration::from_secs(seconds.into());
    let holders = city.turns.slots.iter().filter(|(_, slot)| slot.ticket.is_some());
    let holders: Vec<_> = holders.map(|(agent, _)| agent.clone()).collect();
    let mut due = Vec::new();
    for agent in holders {
        let has_mail = next_mail(city, &agent).is_some();
        let Some(slot) = city.turns.slots.get_mut(&agent) else { continue };
        let Some(ticket) = slot.ticket.clone() else { continue };
        if let Some(turn) = &mut slot.turn {
            let silence = turn.permissions.is_empty().then(|| city.clock.since(turn.heard));
            let stalled = silence.is_some_and(|silence| silence >= stall);
            city.changed |= std::mem::replace(&mut turn.stalled, stalled) != stalled;
            let (leaving, standing) = match silence {
                None => (Halt::Parked, Standing::Aside { may_leave: true }),
                Some(silence) if stalled => {
                    let may_leave = silence >= stall * STALLS_BEFORE_LEAVING;
                    (Halt::Silent, Standing::Aside { may_leave })
                }
                Some(_) => (Halt::Parked, Standing::Working),
            };
            // One that has gone back to work since it was asked to leave finishes first.
            if ticket.stand(standing) == Standing::Leaving && standing != Standing::Working {
                slot.halt(leaving);
            }
            let heard = slot.turn.iter().map(|turn| turn.heard);
            due.extend(heard.flat_map(|at| [at + stall, at + stall * STALLS_BEFORE_LEAVING]));
        } else if !has_mail {
            let bedtime = slot.awake.as_ref().map(|awake| awake.last_used + SLEEP_AFTER);
            match bedtime.filter(|bedtime| *bedtime > city.clock.instant()) {
                Some(bedtime) if ticket.stand(Standing::Idle) == Standing::Idle => {
                    due.push(bedtime);
                }
                _ => slot.leave(),
            }
        }
    }
    due.into_iter().filter(|due| *due > city.clock.instant()).min()
}

/// Ends the waits that are over, and gives the time to look again at those that are not.
pub fn end_waits(city: &mut OpenCity) -> Option<Instant> {
    budget::turn_the_day(city);
    let mut next = budget::paused(city).map(|_| GLANCE);
    for slot in city.turns.slots.values_mut() {
        city.changed |= slot.forget_moot_requests();
        city.changed |= slot.limited_until.take_if(|until| *until <= city.clock.now()).is_some();
        if let Some(until) = slot.limited_until {
            let left = city.clock.timestamp().duration_until(until.into()).unsigned_abs();
            next = Some(next.unwrap_or(GLANCE).min(left));
        }
    }
    next.map(|wait| city.clock.instant() + wait)
}

/// Whether there is work that will go on with no word from anyone.
pub fn has_work(city: &OpenCity) -> bool {
    city.turns.slots.iter().any(|(agent, slot)| {
        let rests = slot.is_limited() && slot.waiting().next().is_some();
        slot.turn.is_some() || slot.parked.is_some() || rests || next_mail(city, agent).is_some()
    })
}
