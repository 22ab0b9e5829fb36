//! What a runtime reports, and what becomes of an envelope when its turn ends.

use std::time::{Duration, Instant};

use city_protocol::{
    Code, Error, Result, Slug, Time,
    committee::{Lapse, Step},
    conversation::{EntryBody, Outcome},
};
use city_rules::errand::Ending;
use city_runtimes::TurnEnd;
use city_store::database::{Bookmark, Mail, Purpose};

use super::{
    Writer,
    desk::{Halt, Turn},
    mailbox::clipped,
    terminal::Screen,
};
use crate::{logged, session::Report};

/// How often in a row an envelope is delivered again to a runtime that died on it.
const MAX_CRASHES: u32 = 2;
/// How often in a row a rate limit is waited out.
const MAX_LIMITS: u32 = 6;
/// The first wait after a limit with no stated reset. Each is twice the last.
const FIRST_WAIT: Duration = Duration::from_secs(30);

impl Writer {
    pub(super) fn report(&mut self, agent: &Slug, report: Report) {
        match report {
            Report::Awoke { bookmark, forgot, uncaged, keyboard } => {
                self.keep_bookmark(agent, bookmark);
                let Some(desk) = self.desks.get_mut(agent) else { return };
                let told = std::mem::replace(&mut desk.told_uncaged, uncaged.is_some());
                if let Some(awake) = &mut desk.awake {
                    awake.screen = keyboard.map(Screen::new);
                    awake.machine.1 |= uncaged.is_some();
                }
                self.changed = true;
                let Some(turn) = &mut desk.turn else { return };
                turn.heard = Instant::now();
                let mail = turn.mail.clone();
                if let Some(why) = uncaged.filter(|_| !told && !self.plays_the_demo(agent)) {
                    self.notice(&mail, &format!("It runs with no cage. {}", why.message));
                }
                if forgot && !self.is_terminal(agent) {
                    let text = "The conversation could not be resumed, so it goes on from a recap.";
                    self.notice(&mail, text);
                }
            }
            Report::Output(text) => self.show_output(agent, text),
            Report::Progress(progress) => _ = logged(self.progress(agent, progress)),
            Report::Watched(recorder, fence) => {
                if let Some(word) = self.changes.watched(agent, recorder, &fence) {
                    self.report(agent, Report::Notice(word));
                }
            }
            Report::Changed(change) => _ = logged(self.show_change(&change)),
            Report::Notice(text) => {
                let turn = self.desks.get(agent).and_then(|desk| desk.turn.as_ref());
                turn.into_iter().for_each(|turn| self.notice(&turn.mail, &text));
            }
            Report::Ended { end, bookmark } => {
                self.keep_bookmark(agent, bookmark);
                self.end_turn(agent, end);
            }
        }
    }

    fn keep_bookmark(&self, agent: &Slug, id: Option<String>) {
        let awake = self.desks.get(agent).and_then(|desk| desk.awake.as_ref());
        let Some((awake, id)) = awake.zip(id) else { return };
        let kept = logged(self.database.bookmark(agent, &awake.conversation)).flatten();
        if kept.is_none_or(|kept| kept.id != id) {
            let bookmark = Bookmark { runtime: awake.launch.runtime.clone(), id, cost: 0.0 };
            logged(self.database.set_bookmark(agent, &awake.conversation, &bookmark));
        }
    }

    pub(super) fn end_turn(&mut self, agent: &Slug, end: Result<TurnEnd>) {
        self.close_entries(agent);
        let Some(desk) = self.desks.get_mut(agent) else { return };
        let Some(turn) = desk.turn.take() else { return };
        self.changed = true;
        // After anything but a clean end, the runtime cannot be relied on for another turn.
        let is_clean = matches!(end, Ok(TurnEnd::Finished));
        desk.awake.take_if(|_| !is_clean || turn.halt == Some(Halt::Paused));
        desk.awake.iter_mut().for_each(|awake| awake.last_used = Instant::now());
        let died = matches!(&end, Err(error) if error.code == Code::Unavailable);
        let again = died && turn.halt.is_none() && desk.crashes < MAX_CRASHES;
        desk.crashes = if again { desk.crashes + 1 } else { 0 };
        let limited = matches!(end, Ok(TurnEnd::Limited { .. }));
        desk.limits = if limited { desk.limits + 1 } else { 0 };
        if turn.halt != Some(Halt::Parked) {
            desk.parked = None;
            desk.answers.clear();
        }
        if !turn.worked && !matches!(end, Ok(TurnEnd::Finished | TurnEnd::Stopped)) {
            self.discount_turn(&turn);
        }

        logged(match (turn.halt, end) {
            _ if again && !self.is_spent(&turn.mail) => Ok(()),
            (None | Some(Halt::Paused | Halt::Revoked(_)), Ok(TurnEnd::Finished)) => {
                self.finished(turn)
            }
            (None, Ok(TurnEnd::Limited { until })) => self.limited(turn, until),
            (None, Err(error)) => self.failed(&turn.mail, error),
            (halt, _) => self.stopped(&turn.mail, halt.unwrap_or(Halt::Owner)),
        });
    }

    fn limited(&mut self, Turn { mail, worked, .. }: Turn, stated: Option<Time>) -> Result<()> {
        let desk = self.desks.entry(mail.to.clone()).or_default();
        if desk.limits > MAX_LIMITS {
            desk.limits = 0;
            let message = "Its provider keeps refusing, because of a rate limit or a spent quota.";
            let hint = "Check your plan's usage and try again, or choose another model for it.";
            return self.failed(&mail, Error::new(Code::RateLimited, message, hint));
        }
        let now = jiff::Timestamp::now();
        let backed_off = || Time::from(now + FIRST_WAIT * (1 << (desk.limits - 1)));
        // A reset that has already come is a reason to try again, but not to do so in a loop.
        let stated = stated.filter(|until| desk.limits == 1 || *until > now.into());
        let until = stated.unwrap_or_else(backed_off);
        desk.limited_until = Some(until);
        if self.is_spent(&mail) {
            return self.finish(&mail, Outcome::Stopped);
        }
        let local = jiff::Timestamp::from(until).to_zoned_datetime(jiff::tz::TimeZone::system());
        let at = local.strftime("%H:%M on %-d %B");
        self.notice(&mail, &format!("It met its provider's rate limit, and tries again at {at}."));
        self.update_mail(Mail { begun: mail.begun || worked, ..mail })
    }

    fn finished(&mut self, turn: Turn) -> Result<()> {
        let desk = self.desks.entry(turn.mail.to.clone()).or_default();
        desk.trouble = None;
        let heard: Vec<_> = desk.mails().filter(|it| turn.news.contains(&it.id)).cloned().collect();
        for news in heard {
            logged(self.finish(&news, Outcome::Done { text: String::new() }));
        }

        let (mail, said) = (turn.mail, turn.said.trim());
        let unpaid = self.duty_of(&mail).is_some_and(|(_, duty)| duty.step != Step::Consider)
            || self.errand_of(&mail).is_some_and(|errand| errand.owes_call);
        if self.is_held_back(&mail) {
            return self.update_mail(Mail { begun: false, ..mail });
        }
        if unpaid && !mail.reminded {
            return self.update_mail(Mail { reminded: true, begun: false, ..mail });
        }
        if unpaid || mail.errand().is_none() {
            self.lapse_duty(&mail, Lapse::NoCall, &clipped(said));
        }
        // A committee's words are in its transcript, which knows when they are sealed.
        let text = if mail.committee().is_some() { "" } else { said };
        self.finish(&mail, Outcome::Done { text: text.to_owned() })
    }

    fn failed(&mut self, mail: &Mail, error: Error) -> Result<()> {
        self.admit(mail);
        tracing::warn!(agent = %mail.to, code = %error.code, "a turn failed");
        logged(self.add_entry(
            &mail.to,
            &mail.conversation,
            EntryBody::Failed { error: error.clone() },
        ));
        if let Some(agent) = self.agent(&mail.to).filter(|_| error.code == Code::SignedOut) {
            self.hub.machine.doubt(&agent.runtime);
        }
        if !self.is_spent(mail) {
            let mut trouble = error.clone();
            // The error quotes the dead runtime's last output, which may hold its position.
            if error.code == Code::Unavailable && self.is_sealed(&mail.to, &mail.conversation) {
                trouble.message = "It stopped unexpectedly. What it last said is sealed.".into();
            }
            self.desks.entry(mail.to.clone()).or_default().trouble = Some(trouble);
        }
        self.lapse_duty(mail, Lapse::Failed, &error.message);
        self.finish(mail, Outcome::Failed { error })
    }

    pub(super) fn stopped(&mut self, mail: &Mail, why: Halt) -> Result<()> {
        self.admit(mail);
        match why {
            Halt::Owner => self.notice(mail, "Stopped."),
            Halt::Moot if mail.errand().is_some() => {
                self.notice(mail, "Stopped, because this is no longer wanted.");
            }
            Halt::Moot => self.notice(mail, "Stopped, because the committee went on."),
            Halt::Silent => {
                let message = "It said nothing for a long time, and others were waiting to work.";
                let hint = "Check that your plan has usage left, then try again.";
                return self.failed(mail, Error::new(Code::RuntimeFailed, message, hint));
            }
            Halt::Revoked(why) => {
                self.notice(mail, &format!("Stopped at once, because {why}."));
                if !self.is_spent(mail) {
                    return Ok(());
                }
            }
            // It stays for another turn. An agent that has become external finds it in its mailbox.
            Halt::Gone | Halt::Paused | Halt::Parked if !self.is_spent(mail) => return Ok(()),
            Halt::Gone | Halt::Paused | Halt::Parked => {}
        }
        self.lapse_duty(mail, Lapse::Stopped, "");
        self.finish(mail, Outcome::Stopped)
    }

    pub(super) fn lapse_duty(&mut self, mail: &Mail, why: Lapse, detail: &str) {
        self.end_errand(mail, Ending::Lapsed { why, detail: detail.to_owned() });
        if let Purpose::Duty { committee, seq } = &mail.purpose {
            self.at_depth(mail.depth.saturating_add(1), |city| {
                city.lapse(committee, &mail.to, *seq, why, detail);
            });
        }
    }
}
