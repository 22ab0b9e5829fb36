//! The deadline of each committee step, and of each errand that has one.
//!
//! It is counted from the start of the agent's turn, so that time in a queue costs nothing. A step
//! that waits behind another turn is counted from that turn's start, so that a hung chat cannot
//! stall a committee. Time spent waiting for the owner, for a place or in a pause is not counted.

use std::time::{Duration, Instant};

use city_protocol::{
    committee::{Duty, Lapse},
    usage::Pause,
};
use city_rules::committee::Committee;
use city_store::database::{Mail, Purpose};

use super::Writer;

impl Writer {
    /// The step that an envelope asks for, if it is still owed.
    pub(super) fn duty_of(&self, mail: &Mail) -> Option<(&Committee, &Duty)> {
        let Purpose::Duty { committee, seq } = &mail.purpose else { return None };
        let committee = &self.committees.get(committee)?.committee;
        Some((committee, committee.duty(&mail.to, *seq)?))
    }

    fn seconds_for(&self, mail: &Mail) -> Option<u32> {
        if let Some(errand) = self.errand_of(mail) {
            return errand.seconds;
        }
        let (committee, _) = self.duty_of(mail).filter(|(_, it)| it.overdue.is_none())?;
        (!self.is_held_back(mail)).then_some(committee.record().brief.deadline_seconds)
    }

    fn deadlines(&self) -> impl Iterator<Item = (Instant, &Mail)> {
        let paused = self.paused();
        let timed = self.desks.iter().filter(move |(agent, desk)| match &desk.turn {
            Some(turn) => turn.paused.is_none(),
            // An external seat is the owner, whose absence is shown and never timed.
            None if self.is_external(agent) => !agent.is_seat() && paused != Some(Pause::Owner),
            None if !self.may_start(agent) => false,
            None => paused.is_none() && desk.parked.is_none() && self.next_mail(agent).is_none(),
        });
        timed.flat_map(move |(_, desk)| {
            desk.mailbox.iter().filter(|queued| !self.is_too_deep(&queued.mail)).filter_map(
                move |queued| {
                    let allowed = Duration::from_secs(self.seconds_for(&queued.mail)?.into());
                    let start =
                        desk.turn.iter().map(|turn| turn.clock).fold(queued.since, Instant::max);
                    Some((start + allowed, &queued.mail))
                },
            )
        })
    }

    pub(super) fn next_deadline(&self) -> Option<Instant> {
        self.deadlines().map(|(due, _)| due).min()
    }

    /// A turn is not stopped for being late: the chair is told, and chooses.
    pub(super) fn enforce_deadlines(&mut self) {
        let now = Instant::now();
        let missed = self.deadlines().filter(|(due, _)| *due <= now).map(|(_, mail)| mail.clone());
        for mail in missed.collect::<Vec<_>>() {
            self.lapse_duty(&mail, Lapse::Deadline, "");
            // If that could not be recorded, it is tried a deadline later and not at once.
            let desk = self.desks.get_mut(&mail.to);
            desk.and_then(|desk| desk.queued(&mail.id)).into_iter().for_each(|it| it.since = now);
        }
    }
}
