//! What a runtime reports, and what becomes of an envelope when its turn ends.

use std::time::Instant;

use city_protocol::{
    Code, Error, Result, Slug,
    committee::{Lapse, Step},
    conversation::{EntryBody, Outcome},
};
use city_runtimes::TurnEnd;
use city_store::database::{Bookmark, Mail, Purpose};

use super::{
    Writer,
    desk::{Halt, Turn},
    mailbox::clipped,
};
use crate::{logged, session::Report};

/// How often in a row an envelope is delivered again to a runtime that died on it.
const MAX_CRASHES: u32 = 2;

impl Writer {
    pub(super) fn report(&mut self, agent: &Slug, report: Report) {
        match report {
            Report::Awoke { bookmark, forgot } => {
                self.keep_bookmark(agent, bookmark);
                let turn = self.desks.get(agent).and_then(|desk| desk.turn.as_ref());
                if let Some(turn) = turn.filter(|_| forgot) {
                    let text = "The conversation could not be resumed, so it goes on from a recap.";
                    self.notice(&turn.mail, text);
                }
            }
            Report::Progress(progress) => _ = logged(self.progress(agent, progress)),
            Report::Ended { end, bookmark } => {
                self.keep_bookmark(agent, bookmark);
                self.end_turn(agent, end);
            }
        }
    }

    fn keep_bookmark(&self, agent: &Slug, id: Option<String>) {
        let awake = self.desks.get(agent).and_then(|desk| desk.awake.as_ref());
        if let Some((awake, id)) = awake.zip(id) {
            let bookmark = Bookmark { runtime: awake.launch.runtime.clone(), id };
            logged(self.database.set_bookmark(agent, &awake.conversation, &bookmark));
        }
    }

    pub(super) fn end_turn(&mut self, agent: &Slug, end: Result<TurnEnd>) {
        self.close_entries(agent);
        let Some(desk) = self.desks.get_mut(agent) else { return };
        let Some(turn) = desk.turn.take() else { return };
        self.changed = true;
        // After anything but a clean end, the runtime cannot be relied on for another turn.
        desk.awake.take_if(|_| !matches!(end, Ok(TurnEnd::Finished)));
        desk.awake.iter_mut().for_each(|awake| awake.last_used = Instant::now());
        let died = matches!(&end, Err(error) if error.code == Code::Unavailable);
        let again = died && turn.halt.is_none() && desk.crashes < MAX_CRASHES;
        desk.crashes = if again { desk.crashes + 1 } else { 0 };

        logged(match (turn.halt, end) {
            _ if again && !self.is_spent(&turn.mail) => Ok(()),
            (None, Ok(TurnEnd::Finished)) => self.finished(turn),
            (None, Err(error)) => self.failed(&turn.mail, error),
            (halt, _) => self.stopped(&turn.mail, halt.unwrap_or(Halt::Owner)),
        });
    }

    fn finished(&mut self, turn: Turn) -> Result<()> {
        let desk = self.desks.entry(turn.mail.to.clone()).or_default();
        desk.trouble = None;
        let heard: Vec<_> = desk.mails().filter(|it| turn.news.contains(&it.id)).cloned().collect();
        for news in heard {
            logged(self.finish(&news, Outcome::Done { text: String::new() }));
        }

        let (mail, said) = (turn.mail, turn.said.trim());
        let unpaid = self.duty_of(&mail).is_some_and(|(_, duty)| duty.step != Step::Consider);
        if unpaid && !mail.reminded {
            return self.update_mail(Mail { reminded: true, begun: false, ..mail });
        }
        self.lapse_duty(&mail, Lapse::NoCall, &clipped(said));
        // A committee's words are in its transcript, which knows when they are sealed.
        let text = if mail.committee().is_some() { "" } else { said };
        self.finish(&mail, Outcome::Done { text: text.to_owned() })
    }

    fn failed(&mut self, mail: &Mail, error: Error) -> Result<()> {
        tracing::warn!(agent = %mail.to, code = %error.code, "a turn failed");
        logged(self.add_entry(
            &mail.to,
            &mail.conversation,
            EntryBody::Failed { error: error.clone() },
        ));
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

    fn stopped(&mut self, mail: &Mail, why: Halt) -> Result<()> {
        match why {
            Halt::Owner => self.notice(mail, "Stopped."),
            Halt::Moot => self.notice(mail, "Stopped, because the committee went on."),
            // An agent that has become external finds the envelope in its mailbox.
            Halt::Gone if !self.is_spent(mail) => return Ok(()),
            Halt::Gone => {}
        }
        self.lapse_duty(mail, Lapse::Stopped, "");
        self.finish(mail, Outcome::Stopped)
    }

    pub(super) fn lapse_duty(&mut self, mail: &Mail, why: Lapse, detail: &str) {
        if let Purpose::Duty { committee, seq } = &mail.purpose {
            self.lapse(committee, &mail.to, *seq, why, detail);
        }
    }
}
