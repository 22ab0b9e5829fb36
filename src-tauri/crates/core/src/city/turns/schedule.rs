//! Whose turn begins next, who makes way, and what waits for the owner's word to go on.
//!
//! An envelope's depth is the number of turns since the owner's word. One that is too deep waits for
//! the owner, so that no chain of turns runs all night.

use city_protocol::{
    committee::Lapse,
    usage::{AnswerChain, Chain},
};
use city_rules::obligation::Haste;
use city_runtimes::Launch;

use super::{obligations::lapsed, prelude::*};
use crate::{
    city::clock::GLANCE,
    room::Urgency,
    session::{Awakening, TurnPlan},
};

impl Turns {
    /// Begins the turn of an agent that has mail and a place. Gives its envelope, and the news that
    /// is read out with it. It must then be [delivered](Self::deliver), or ended.
    pub fn begin_next(&mut self, city: &Base) -> Option<(Mail, Vec<Mail>)> {
        let ready = self.slots.keys().filter_map(|agent| self.next_mail(city, agent));
        let mut ready = ready.cloned().collect::<Vec<_>>().into_iter();
        let mail = ready.find(|mail| self.slot(&mail.to).claim_place(city))?;
        Some(self.slot(&mail.to).begin_turn(city, &mail))
    }

    /// Whether the runtime that is awake can take this turn.
    pub fn is_awake_for(
        &self,
        city: &Base,
        mail: &Mail,
        launch: &Launch,
        withheld: &[&str],
    ) -> bool {
        let slot = self.slots.get(&mail.to);
        slot.is_some_and(|slot| {
            slot.process.is_awake_with(city, &mail.conversation, launch)
                && slot.process.lacks_only(withheld)
        })
    }

    /// Whether a message sent to the agent now would begin its turn at once.
    pub fn is_free(&self, city: &Base, agent: &Slug) -> bool {
        let is_busy = |slot: &AgentSlot| {
            slot.turn().is_some()
                || slot.waiting().next().is_some()
                || slot.limited_until().is_some()
        };
        !self.slots.get(agent).is_some_and(is_busy)
            && city.files.is_launched(agent)
            && city.may_start(agent)
            && self.meter.paused(city).is_none()
            && !city.hub.stopping.is_cancelled()
    }

    /// Keeps a runtime that is awake for a message to come. If there is none, says whether a place
    /// was free to start one in, and takes it.
    pub fn make_room(
        &mut self,
        city: &Base,
        (agent, conversation): (&Slug, &ConversationId),
        launch: &Launch,
    ) -> bool {
        let process = &mut self.slot(agent).process;
        if process.is_awake_with(city, conversation, launch) {
            process.used_at(city.clock.instant());
            return false;
        }
        let has_place = process.claim(city, Urgency::Nobody);
        if !has_place {
            process.give_up_place();
        }
        has_place
    }

    pub fn take_ahead(&mut self, agent: &Slug) -> bool {
        self.slot(agent).process.take_ahead()
    }

    pub fn wake(&mut self, city: &Base, session: Awakening) -> Result<()> {
        let slot = self.slots.entry(session.agent.clone()).or_default();
        slot.process.wake(city, &self.launcher, session)
    }

    pub fn deliver(&mut self, city: &Base, agent: &Slug, plan: TurnPlan) -> Result<()> {
        self.slots.entry(agent.clone()).or_default().deliver(city, &mut self.meter, plan)
    }

    /// The envelope for which the agent needs only a place.
    pub(super) fn next_mail(&self, city: &Base, agent: &Slug) -> Option<&Mail> {
        let slot = self.slots.get(agent)?;
        let held_up = slot.turn().is_some() || slot.asked().next().is_some();
        if held_up || slot.limited_until().is_some() || city.hub.stopping.is_cancelled() {
            return None;
        }
        // An external agent's mail can pile up, and is not looked through.
        slot.waiting().next().filter(|_| city.files.is_launched(agent))?;
        let may_start = || city.may_start(agent) && self.meter.paused(city).is_none();
        self.first_mail(city, agent).filter(|_| may_start())
    }

    pub(super) fn first_mail(&self, city: &Base, agent: &Slug) -> Option<&Mail> {
        let is_ready = |mail: &&Mail| {
            let waits = is_too_deep(city, mail) || (mail.reminded && self.awaits_answer(mail));
            self.is_deliverable(city, mail) && !self.is_blocked(mail) && !waits
        };
        let ready = self.slots.get(agent)?.waiting().filter(is_ready);
        ready.min_by_key(|mail| mail.haste() != Haste::First)
    }

    /// A chair that has asked an agent something is right to end its turn, so its reminder waits.
    fn awaits_answer(&self, duty: &Mail) -> bool {
        duty.to.is_seat()
            && self.all_mail().any(|mail| match &mail.purpose {
                Purpose::Question { reply_to, .. } => reply_to.as_ref() == Some(&duty.conversation),
                Purpose::Answer { .. } => mail.conversation == duty.conversation,
                _ => false,
            })
    }

    /// Tells the room what each runtime is doing, and sends away those that are idle or in the
    /// way. Gives the time at which that will next change by itself.
    pub fn make_way(&mut self, city: &Base) -> Option<Instant> {
        let seconds = city.hub.machine.preferences.settings().stalled_after_seconds;
        let holders = self.slots.iter().filter(|(_, slot)| slot.process.has_place());
        let holders: Vec<_> = holders.map(|(agent, _)| agent.clone()).collect();
        let due = holders.iter().filter_map(|agent| match self.turn_of(agent) {
            Some(_) => self.slot(agent).make_way(city, Duration::from_secs(seconds.into())),
            None if self.next_mail(city, agent).is_some() => None,
            None => self.slot(agent).process.idle(city.clock.instant()),
        });
        due.min()
    }

    /// Ends the waits that are over, and gives the time to look again at those that are not.
    pub fn end_waits(&mut self, city: &Base) -> Option<Instant> {
        self.meter.turn_the_day(city);
        self.slots.values_mut().for_each(|slot| slot.end_waits(city));
        let limits = self.slots.values().filter_map(AgentSlot::limited_until);
        let pause = self.meter.paused(city).map(|_| city.clock.instant() + GLANCE);
        limits.map(|until| city.clock.next_glance_at(until)).chain(pause).min()
    }

    /// Whether there is work that will go on with no word from anyone.
    pub fn has_work(&self, city: &Base) -> bool {
        self.slots.iter().any(|(agent, slot)| {
            let rests = slot.limited_until().is_some() && slot.waiting().next().is_some();
            slot.turn().is_some()
                || slot.is_parked()
                || rests
                || self.next_mail(city, agent).is_some()
        })
    }

    pub fn pause(&mut self, city: &Base) -> Result<()> {
        for slot in self.slots.values_mut() {
            match slot.turn() {
                Some(_) => slot.halt(Halt::Paused),
                None => slot.process.sleep(),
            }
        }
        self.meter.pause(city)
    }

    pub fn resume(&mut self, city: &Base) -> Result<()> {
        if self.meter.resume(city)? {
            let now = city.clock.instant();
            self.slots.values_mut().for_each(|slot| slot.queue.restart_deadlines(now, |_| true));
        }
        Ok(())
    }

    /// The depth of whatever an agent sends now.
    pub fn depth_after(&self, agent: &Slug) -> u32 {
        // An external agent shows no turn, so it is taken to answer the deepest that it holds.
        let deepest = || self.mail_for(agent).map(|mail| mail.depth).max();
        let cause = self.turn_of(agent).map(|turn| turn.mail().depth).or_else(deepest);
        cause.unwrap_or(0).saturating_add(1)
    }

    fn too_deep<'a>(&'a self, city: &'a Base) -> impl Iterator<Item = &'a Mail> {
        self.slots.values().flat_map(AgentSlot::waiting).filter(|mail| is_too_deep(city, mail))
    }

    pub fn chains(&self, city: &Base) -> Vec<Chain> {
        let chain = |mail: &Mail| Chain {
            envelope_id: mail.id.clone(),
            agent: mail.to.clone(),
            conversation: mail.conversation.clone(),
            depth: mail.depth,
        };
        self.too_deep(city).map(chain).collect()
    }

    /// Letting one of a committee's envelopes go on lets them all: it is one question.
    pub fn answer_chain(&mut self, city: &Base, input: &AnswerChain) -> Result<()> {
        let mut mails: Vec<_> = self.too_deep(city).cloned().collect();
        let Some(mail) = mails.iter().find(|it| it.id == input.envelope_id).cloned() else {
            let hint = "It was answered already, or its work has ended.";
            return Err(Error::new(Code::NotFound, "That chain is no longer waiting.", hint));
        };
        if input.answer == Answer::Allow {
            let committee = mail.committee();
            mails.retain(|it| {
                it.id == mail.id || (committee.is_some() && it.committee() == committee)
            });
            let go_on = |it: Mail| self.slot(&it.to).queue.update(city, &it.id, |it| it.depth = 0);
            return mails.into_iter().try_for_each(go_on);
        }
        transcript::notice(city, &mail, "You ended this chain of turns.");
        // Telling the chair would begin it again.
        self.slot(&mail.to).queue.answer_nobody(|id, _| *id == mail.id);
        self.end(city, &mail, lapsed(Lapse::Stopped, ""), Outcome::Stopped)
    }
}

pub fn is_too_deep(city: &Base, mail: &Mail) -> bool {
    mail.wakes() && mail.depth >= city.files.budget().depth && city.files.is_launched(&mail.to)
}
