//! What a runtime reports, and what becomes of an envelope when its turn ends.

use city_protocol::{citation::Citation, committee::Lapse};
use city_rules::text::clipped;
use city_runtimes::TurnEnd;
use city_store::database::Correction;
use jiff::Timestamp;

use super::{obligations::lapsed, prelude::*, slot::is_outage, turn::PastTurn};
use crate::{session::Report, words::render};

impl Turns {
    pub fn report(&mut self, city: &Base, agent: &Slug, report: Report) {
        let slot = self.slots.entry(agent.clone()).or_default();
        match report {
            Report::Awoke { bookmark, forgot, uncaged, keyboard } => {
                slot.process.keep_bookmark(city, agent, bookmark);
                let is_news = slot.process.awoke(keyboard, uncaged.is_some());
                city.overview_changed();
                let is_told = slot.overflows() > 0;
                let Some(turn) = slot.turn_mut() else { return };
                turn.heard_from();
                let notice = |text: &str| transcript::notice(city, turn.mail(), text);
                if let Some(why) = uncaged.filter(|_| is_news && !city.plays_the_demo(agent)) {
                    notice(&format!("It runs with no cage. {}", why.message));
                }
                if forgot && !is_told && !city.files.is_terminal(agent) {
                    notice("The conversation could not be resumed, so it goes on from a recap.");
                }
            }
            Report::Output(text) => super::terminal::show(city, agent, &mut slot.process, text),
            Report::Progress(progress) => _ = logged(slot.take_in(city, &mut self.meter, progress)),
            Report::Used(within, items) => {
                _ = logged(slot.add_to_receipt(city, agent, &within, items))
            }
            Report::Changed(change) => _ = logged(transcript::show_change(city, &change)),
            Report::Notice(text) => {
                if let Some(turn) = slot.turn() {
                    transcript::notice(city, turn.mail(), &text);
                }
            }
            Report::Ended { end, bookmark } => {
                slot.process.keep_bookmark(city, agent, bookmark);
                let finished = slot.turn_mut().filter(|_| matches!(end, Ok(TurnEnd::Finished)));
                if !finished.is_some_and(|turn| turn.finish_saying(city)) {
                    logged(self.end_turn(city, agent, end));
                }
            }
        }
    }

    /// Ends the turns that waited only for their citations to be checked.
    pub fn end_checked_turns(&mut self, city: &Base) {
        let turns = self.slots.values().filter_map(AgentSlot::turn);
        let over = turns.filter(|turn| turn.is_said() && !turn.awaits_check(city));
        for agent in over.map(|turn| turn.mail().to.clone()).collect::<Vec<_>>() {
            logged(self.end_turn(city, &agent, Ok(TurnEnd::Finished)));
        }
    }

    /// An answer whose citations fail gets one more turn, if that can begin at once.
    fn correction(&self, city: &Base, mail: &Mail, said: &str) -> Option<Correction> {
        let is_answer = mail.conversation.is_chat()
            && mail.obligation().is_none_or(|it| !it.owes_call)
            && self.is_in_mailbox(mail)
            && !self.is_spent(city, mail);
        if !is_answer || mail.correction.is_some() || self.meter.paused(city).is_some() {
            return None;
        }
        let mut failed = transcript::citations_in(city, mail, said);
        failed.retain(Citation::fails);
        let context = json!({ "failed": failed, "then": "answer" });
        let prompt = (!failed.is_empty()).then(|| render("citations.md", context))?;
        Some(Correction { said: said.to_owned(), prompt: logged(prompt)? })
    }

    fn end_turn(&mut self, city: &Base, agent: &Slug, end: Result<TurnEnd>) -> Result<()> {
        let Some((turn, again)) = self.slot(agent).end_turn(city, &end) else { return Ok(()) };
        city.overview_changed();
        let is_free = !turn.worked && !matches!(end, Ok(TurnEnd::Finished | TurnEnd::Stopped));
        if let Some(id) = turn.counted.filter(|_| is_free) {
            logged(self.meter.discount_turn(city, &turn.mail, id));
        }
        match (turn.halt, end) {
            _ if again && !self.is_spent(city, &turn.mail) => Ok(()),
            (None | Some(Halt::Paused | Halt::Revoked(_)), Ok(TurnEnd::Finished)) => {
                self.finished(city, turn)
            }
            (None, Ok(TurnEnd::Limited { until })) => self.limited(city, turn, until),
            (None, Err(error)) if is_outage(&error) => self.outage(city, turn, error),
            (None, Err(error)) if error.code == Code::ContextFull => {
                self.overflowed(city, turn, error)
            }
            (None, Err(error)) => self.failed(city, &turn.mail, error),
            (halt, _) => self.stopped(city, &turn.mail, halt.unwrap_or(Halt::Owner)),
        }
    }

    fn limited(&mut self, city: &Base, turn: PastTurn, stated: Option<Time>) -> Result<()> {
        let PastTurn { mail, worked, .. } = turn;
        let Some(until) = self.slot(&mail.to).wait_out_limit(city.clock.timestamp(), stated) else {
            let message = "Its provider keeps refusing, because of a rate limit or a spent quota.";
            let hint = "Check your plan's usage and try again, or choose another model for it.";
            return self.failed(city, &mail, Error::new(Code::RateLimited, message, hint));
        };
        let text =
            format!("It met its provider's rate limit, and tries again at {}.", local(until));
        self.try_again(city, &mail, worked, &text)
    }

    fn outage(&mut self, city: &Base, turn: PastTurn, error: Error) -> Result<()> {
        let PastTurn { mail, worked, .. } = turn;
        let Some(until) = self.slot(&mail.to).wait_out(city.clock.timestamp(), &error) else {
            return self.failed(city, &mail, error);
        };
        let text = format!("{} It tries again at {}.", error.message, local(until));
        self.try_again(city, &mail, worked, &text)
    }

    /// The runtime's conversation would fail every later message too, so it is given up.
    fn overflowed(&mut self, city: &Base, turn: PastTurn, error: Error) -> Result<()> {
        let PastTurn { mail, worked, .. } = turn;
        logged(city.database.drop_bookmark(&mail.to, &mail.conversation));
        let text = match self.slot(&mail.to).overflows() {
            1 => "The conversation no longer fits its model, so it goes on from a recap.",
            // Work that has filled a fresh context would only be paid for again.
            2 if !worked => "That was still too long, so it goes on from a shorter recap.",
            _ => {
                self.slot(&mail.to).forget_overflows();
                return self.failed(city, &mail, error);
            }
        };
        self.try_again(city, &mail, worked, text)
    }

    /// Whether the agent's last recap was itself too long.
    pub fn needs_short_recap(&self, agent: &Slug) -> bool {
        self.slots.get(agent).is_some_and(|slot| slot.overflows() > 1)
    }

    fn try_again(&mut self, city: &Base, mail: &Mail, worked: bool, notice: &str) -> Result<()> {
        if self.is_spent(city, mail) {
            return self.finish(city, mail, Outcome::Stopped);
        }
        transcript::notice(city, mail, notice);
        self.slot(&mail.to).queue.update(city, &mail.id, |it| it.begun = mail.begun || worked)
    }

    fn finished(&mut self, city: &Base, turn: PastTurn) -> Result<()> {
        let PastTurn { mail, news, said, .. } = turn;
        self.slot(&mail.to).set_trouble(None);
        let heard = self.mail_for(&mail.to).filter(|it| news.contains(&it.id)).cloned();
        for news in heard.collect::<Vec<_>>() {
            logged(self.done(city, &news, String::new()));
        }

        if let Some(correction) = self.correction(city, &mail, &said) {
            let text = "Not all that it cited held, so it was asked to put that right.";
            transcript::notice(city, &mail, text);
            let again = |it: &mut Mail| (it.correction, it.begun) = (Some(correction), false);
            return self.slot(&mail.to).queue.update(city, &mail.id, again);
        }

        let unpaid = self.obligation_of(&mail).is_some_and(|it| it.owes_call);
        if self.is_blocked(&mail) || (unpaid && !mail.reminded) {
            let reminded = mail.reminded || !self.is_blocked(&mail);
            let again = |it: &mut Mail| (it.reminded, it.begun) = (reminded, false);
            return self.slot(&mail.to).queue.update(city, &mail.id, again);
        }
        // A committee's words are in its transcript, which knows when they are sealed.
        let text = if mail.committee().is_some() { String::new() } else { said.clone() };
        match unpaid {
            true => self.end(
                city,
                &mail,
                lapsed(Lapse::NoCall, &clipped(&said)),
                Outcome::Done { text },
            ),
            false => self.done(city, &mail, text),
        }
    }

    fn failed(&mut self, city: &Base, mail: &Mail, error: Error) -> Result<()> {
        let Mail { to, conversation, .. } = mail;
        tracing::warn!(agent = %to, code = %error.code, "a turn failed");
        let body = EntryBody::Failed { error: error.clone() };
        logged(transcript::add_entry(city, to, conversation, body));
        if let Some(agent) = city.files.find(to).filter(|_| error.code == Code::SignedOut) {
            city.hub.machine.doubt(&agent.runtime);
        }
        if !self.is_spent(city, mail) {
            let mut trouble = error.clone();
            // The error quotes the dead runtime's last output, which may hold its position.
            if error.code == Code::Unavailable && city.journals.is_sealed(to, conversation) {
                trouble =
                    trouble.with_message("It stopped unexpectedly. What it last said is sealed.");
            }
            self.slot(to).fail_on(mail, trouble);
        }
        self.end(city, mail, lapsed(Lapse::Failed, &error.message), Outcome::Failed { error })
    }

    fn stopped(&mut self, city: &Base, mail: &Mail, why: Halt) -> Result<()> {
        self.slot(&mail.to).queue.admit(city, mail);
        let notice = |text: &str| transcript::notice(city, mail, text);
        match why {
            Halt::Owner => notice("Stopped."),
            Halt::Moot if mail.committee().is_some() => {
                notice("Stopped, because the committee went on.")
            }
            Halt::Moot => notice("Stopped, because this is no longer wanted."),
            Halt::Silent => {
                let message = "It said nothing for a long time, and others were waiting to work.";
                let hint = "Check that your plan has usage left, then try again.";
                return self.failed(city, mail, Error::new(Code::RuntimeFailed, message, hint));
            }
            Halt::Revoked(why) => notice(&format!("Stopped at once, because {why}.")),
            Halt::Gone | Halt::Paused | Halt::Parked => {}
        }
        // It stays for another turn. An agent that has become external finds it in its mailbox.
        if !matches!(why, Halt::Owner | Halt::Moot) && !self.is_spent(city, mail) {
            return Ok(());
        }
        self.end(city, mail, lapsed(Lapse::Stopped, ""), Outcome::Stopped)
    }

    /// Stops the agent's turn or, if it has none, the one that it is waiting to take.
    pub fn stop(&mut self, city: &Base, agent: &Slug) -> Result<()> {
        if self.turn_of(agent).is_some() {
            self.slot(agent).halt(Halt::Owner);
            return Ok(());
        }
        let next = self.first_mail(city, agent).filter(|_| city.files.is_launched(agent)).cloned();
        next.map_or(Ok(()), |mail| self.stopped(city, &mail, Halt::Owner))
    }

    /// Stops every runtime and finishes no envelope, so that the next core delivers them again.
    pub fn stop_all(&mut self, city: &Base) {
        for mut slot in std::mem::take(&mut self.slots).into_values() {
            slot.halt(Halt::Gone);
            slot.close_turn(city);
        }
    }

    /// One of the agent's runtimes was killed, because something that it had was taken back.
    pub fn revoked(&mut self, agent: &Slug, why: &'static str) {
        // It may be an earlier runtime of the agent's, which was still closing.
        if self.slot(agent).process.forget_if_killed() {
            self.slot(agent).halt(Halt::Revoked(why));
        }
    }

    /// Whether the agent has done what its turn is for, and is left to finish its sentence.
    pub fn is_finishing(&self, city: &Base, agent: &Slug) -> bool {
        self.turn_of(agent).is_some_and(|it| !it.is_halted() && self.is_spent(city, it.mail()))
    }

    /// A terminal cannot say that it has finished. It has when it has made the call that it owes.
    pub fn end_terminal_turns(&self, city: &Base) {
        for turn in self.slots.values().filter_map(AgentSlot::turn).filter(|it| !it.is_halted()) {
            let mail = turn.mail();
            if city.files.is_terminal(&mail.to)
                && (self.is_spent(city, mail) || !self.is_in_mailbox(mail))
            {
                turn.declare_done();
            }
        }
    }

    /// An external agent's way to end its turn.
    pub fn finish_by_hand(
        &mut self,
        city: &Base,
        mail: &Mail,
        text: String,
        cited: Vec<Citation>,
    ) -> Result<()> {
        self.slot(&mail.to).queue.admit(city, mail);
        if !text.is_empty() {
            let body = EntryBody::Said { text: text.clone(), citations: Some(cited) };
            logged(transcript::add_entry(city, &mail.to, &mail.conversation, body));
        } else if matches!(mail.purpose, Purpose::Question { .. }) {
            let message = "`text` is missing: this envelope is a question.";
            return Err(Error::new(Code::InvalidInput, message, "Give your answer."));
        }
        self.done(city, mail, text)
    }
}

fn local(time: Time) -> String {
    crate::words::local(Timestamp::from(time), "%H:%M on %-d %B")
}
