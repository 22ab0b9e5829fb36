//! Whose turn begins next, who makes way, and who has fallen silent.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use city_protocol::Slug;
use city_rules::errand::Haste;
use city_store::database::{Mail, Purpose};

use super::{
    Message, Writer,
    desk::{Desk, Halt},
};
use crate::{
    now,
    room::{Standing, Urgency},
};

/// A runtime holds hundreds of megabytes, and waking one takes seconds.
const SLEEP_AFTER: Duration = Duration::from_secs(60);
/// A stalled turn may be a long build, so it loses its place only after this many times as long.
const STALLS_BEFORE_LEAVING: u32 = 15;
/// A wait for a time of day is cut into these, since the steady clock stops while a laptop sleeps.
pub const GLANCE: Duration = Duration::from_secs(60);

impl Writer {
    pub(super) fn begin_turns(&mut self) {
        let with_mail = self.desks.iter().filter(|(_, desk)| !desk.mailbox.is_empty());
        let mut failed = false;
        for agent in with_mail.map(|(agent, _)| agent.clone()).collect::<Vec<_>>() {
            while let Some(mail) = self.next_mail(&agent).cloned()
                && self.claim_place(&agent)
            {
                if let Err(error) = self.begin_turn(mail) {
                    self.end_turn(&agent, Err(error));
                    failed = true;
                }
            }
        }
        // The chair may have been told of it.
        if failed {
            self.begin_turns();
        }
    }

    /// The envelope for which the agent needs only a place.
    pub(super) fn next_mail(&self, agent: &Slug) -> Option<&Mail> {
        let desk = self.desks.get(agent)?;
        let held_up = desk.turn.is_some() || desk.asked().next().is_some() || desk.is_limited();
        if held_up || self.hub.stopping.is_cancelled() {
            return None;
        }
        let may_start = || self.is_launched(agent) && self.may_start(agent);
        self.first_mail(desk).filter(|_| may_start() && self.paused().is_none())
    }

    pub(super) fn first_mail<'a>(&self, desk: &'a Desk) -> Option<&'a Mail> {
        let ready = |mail: &&Mail| {
            let waits = mail.reminded && self.awaits_answer(mail);
            self.is_deliverable(mail)
                && !self.is_too_deep(mail)
                && !self.is_held_back(mail)
                && !waits
        };
        let first = desk.waiting().filter(|mail| mail.haste() == Haste::First).find(ready);
        first.or_else(|| desk.waiting().find(ready))
    }

    /// A chair that has asked an agent something is right to end its turn, so its reminder waits.
    fn awaits_answer(&self, duty: &Mail) -> bool {
        let mut mails = self.desks.values().flat_map(Desk::mails);
        duty.to.is_seat()
            && mails.any(|mail| match &mail.purpose {
                Purpose::Question { reply_to, .. } => reply_to.as_ref() == Some(&duty.conversation),
                Purpose::Answer { .. } => mail.conversation == duty.conversation,
                _ => false,
            })
    }

    fn claim_place(&mut self, agent: &Slug) -> bool {
        let desk = self.desks.entry(agent.clone()).or_default();
        let urgency = match desk.waiting().any(|it| it.conversation.is_with_owner()) {
            true if agent.is_seat() => Urgency::Chair,
            true => Urgency::Owner,
            false => Urgency::Nobody,
        };
        match &desk.ticket {
            Some(ticket) if ticket.claim(urgency) => return true,
            Some(ticket) if ticket.standing() != Standing::Leaving => return false,
            _ => desk.leave(),
        }
        let inbox = self.inbox.clone();
        let ticket = self.hub.room.queue(urgency, move || _ = inbox.try_send(Message::Nudge));
        self.changed = true;
        desk.ticket.insert(Arc::new(ticket)).claim(urgency)
    }

    /// Tells the room what each runtime is doing, and sends away those that are idle or in the
    /// way. Gives the time at which that will next change by itself.
    pub(super) fn make_way(&mut self) -> Option<Instant> {
        let seconds = self.hub.machine.preferences.settings().stalled_after_seconds;
        let stall = Duration::from_secs(seconds.into());
        let holders = self.desks.iter().filter(|(_, desk)| desk.ticket.is_some());
        let holders: Vec<_> = holders.map(|(agent, _)| agent.clone()).collect();
        let mut due = Vec::new();
        for agent in holders {
            let has_mail = self.next_mail(&agent).is_some();
            let Some(desk) = self.desks.get_mut(&agent) else { continue };
            let Some(ticket) = desk.ticket.clone() else { continue };
            if let Some(turn) = &mut desk.turn {
                let silence = turn.permissions.is_empty().then(|| turn.heard.elapsed());
                let stalled = silence.is_some_and(|silence| silence >= stall);
                self.changed |= std::mem::replace(&mut turn.stalled, stalled) != stalled;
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
                    desk.halt(leaving);
                }
                let heard = desk.turn.iter().map(|turn| turn.heard);
                due.extend(heard.flat_map(|at| [at + stall, at + stall * STALLS_BEFORE_LEAVING]));
            } else if !has_mail {
                let bedtime = desk.awake.as_ref().map(|awake| awake.last_used + SLEEP_AFTER);
                match bedtime.filter(|bedtime| *bedtime > Instant::now()) {
                    Some(bedtime) if ticket.stand(Standing::Idle) == Standing::Idle => {
                        due.push(bedtime);
                    }
                    _ => desk.leave(),
                }
            }
        }
        due.into_iter().filter(|due| *due > Instant::now()).min()
    }

    /// Ends the waits that are over, and gives the time to look again at those that are not.
    pub(super) fn end_waits(&mut self) -> Option<Instant> {
        self.turn_the_day();
        let mut next = self.paused().map(|_| GLANCE);
        for desk in self.desks.values_mut() {
            self.changed |= desk.forget_moot_requests();
            self.changed |= desk.limited_until.take_if(|until| *until <= now()).is_some();
            if let Some(until) = desk.limited_until {
                let left = jiff::Timestamp::now().duration_until(until.into()).unsigned_abs();
                next = Some(next.unwrap_or(GLANCE).min(left));
            }
        }
        next.map(|wait| Instant::now() + wait).into_iter().chain(self.show_streams()).min()
    }

    /// Whether there is work that will go on with no word from anyone.
    pub(super) fn has_work(&self) -> bool {
        self.desks.iter().any(|(agent, desk)| {
            let rests = desk.is_limited() && desk.waiting().next().is_some();
            desk.turn.is_some() || desk.parked.is_some() || rests || self.next_mail(agent).is_some()
        })
    }
}
