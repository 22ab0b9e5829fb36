//! What a runtime reports, and what becomes of an envelope when its turn ends.

use std::time::Duration;

use city_protocol::{
    Code, Error, Result, Slug, Time,
    committee::Lapse,
    conversation::{EntryBody, Outcome},
};
use city_rules::obligation::Ending;
use city_runtimes::TurnEnd;
use city_store::database::{Bookmark, Mail};

use super::{
    budget,
    mailbox::{self, clipped},
    obligations, progress,
    slot::{Halt, Turn},
    terminal::{self, Screen},
    transcript, uncaged,
};
use crate::{
    city::{OpenCity, features::changes},
    logged,
    session::Report,
};

/// How often in a row an envelope is delivered again to a runtime that died on it.
const MAX_CRASHES: u32 = 2;
/// How often in a row a rate limit is waited out.
const MAX_LIMITS: u32 = 6;
/// The first wait after a limit with no stated reset. Each is twice the last.
const FIRST_WAIT: Duration = Duration::from_secs(30);

pub fn report(city: &mut OpenCity, agent: &Slug, report: Report) {
    match report {
        Report::Awoke { bookmark, forgot, uncaged, keyboard } => {
            keep_bookmark(city, agent, bookmark);
            let Some(slot) = city.turns.slots.get_mut(agent) else { return };
            let told = std::mem::replace(&mut slot.told_uncaged, uncaged.is_some());
            if let Some(awake) = &mut slot.awake {
                awake.screen = keyboard.map(Screen::new);
                awake.machine.1 |= uncaged.is_some();
            }
            city.changed = true;
            let Some(turn) = &mut slot.turn else { return };
            turn.heard = city.clock.instant();
            let mail = turn.mail.clone();
            if let Some(why) = uncaged.filter(|_| !told && !uncaged::plays_the_demo(city, agent)) {
                transcript::notice(city, &mail, &format!("It runs with no cage. {}", why.message));
            }
            if forgot && !city.is_terminal(agent) {
                let text = "The conversation could not be resumed, so it goes on from a recap.";
                transcript::notice(city, &mail, text);
            }
        }
        Report::Output(text) => terminal::show_output(city, agent, text),
        Report::Progress(progress) => _ = logged(progress::note_progress(city, agent, progress)),
        Report::Watched(recorder, fence) => {
            if let Some(word) = changes::watched(city.effects(), agent, recorder, &fence) {
                self::report(city, agent, Report::Notice(word));
            }
        }
        Report::Changed(change) => _ = logged(transcript::show_change(city, &change)),
        Report::Notice(text) => {
            if let Some(turn) = city.turns.slots.get(agent).and_then(|slot| slot.turn.as_ref()) {
                transcript::notice(city, &turn.mail, &text);
            }
        }
        Report::Ended { end, bookmark } => {
            keep_bookmark(city, agent, bookmark);
            end_turn(city, agent, end);
        }
    }
}

fn keep_bookmark(city: &OpenCity, agent: &Slug, id: Option<String>) {
    let awake = city.turns.slots.get(agent).and_then(|slot| slot.awake.as_ref());
    let Some((awake, id)) = awake.zip(id) else { return };
    let kept = logged(city.database.bookmark(agent, &awake.conversation)).flatten();
    if kept.is_none_or(|kept| kept.id != id) {
        let bookmark = Bookmark { runtime: awake.launch.runtime.clone(), id, cost: 0.0 };
        logged(city.database.set_bookmark(agent, &awake.conversation, &bookmark));
    }
}

pub fn end_turn(city: &mut OpenCity, agent: &Slug, end: Result<TurnEnd>) {
    progress::close_entries(city, agent);
    let Some(slot) = city.turns.slots.get_mut(agent) else { return };
    let Some(turn) = slot.turn.take() else { return };
    city.changed = true;
    // After anything but a clean end, the runtime cannot be relied on for another turn.
    let is_clean = matches!(end, Ok(TurnEnd::Finished));
    slot.awake.take_if(|_| !is_clean || turn.halt == Some(Halt::Paused));
    if let Some(awake) = &mut slot.awake {
        awake.last_used = city.clock.instant();
    }
    let died = matches!(&end, Err(error) if error.code == Code::Unavailable);
    let again = died && turn.halt.is_none() && slot.crashes < MAX_CRASHES;
    slot.crashes = if again { slot.crashes + 1 } else { 0 };
    let limited = matches!(end, Ok(TurnEnd::Limited { .. }));
    slot.limits = if limited { slot.limits + 1 } else { 0 };
    if turn.halt != Some(Halt::Parked) {
        slot.parked = None;
        slot.answers.clear();
    }
    if !turn.worked && !matches!(end, Ok(TurnEnd::Finished | TurnEnd::Stopped)) {
        budget::discount_turn(city, &turn);
    }

    logged(match (turn.halt, end) {
        _ if again && !obligations::is_spent(city, &turn.mail) => Ok(()),
        (None | Some(Halt::Paused | Halt::Revoked(_)), Ok(TurnEnd::Finished)) => {
            finished(city, turn)
        }
        (None, Ok(TurnEnd::Limited { until })) => self::limited(city, turn, until),
        (None, Err(error)) => failed(city, &turn.mail, error),
        (halt, _) => stopped(city, &turn.mail, halt.unwrap_or(Halt::Owner)),
    });
}

fn limited(
    city: &mut OpenCity,
    Turn { mail, worked, .. }: Turn,
    stated: Option<Time>,
) -> Result<()> {
    let slot = city.turns.slots.entry(mail.to.clone()).or_default();
    if slot.limits > MAX_LIMITS {
        slot.limits = 0;
        let message = "Its provider keeps refusing, because of a rate limit or a spent quota.";
        let hint = "Check your plan's usage and try again, or choose another model for it.";
        return failed(city, &mail, Error::new(Code::RateLimited, message, hint));
    }
    let now = city.clock.timestamp();
    let backed_off = || Time::from(now + FIRST_WAIT * (1 << (slot.limits - 1)));
    // A reset that has already come is a reason to try again, but not to do so in a loop.
    let stated = stated.filter(|until| slot.limits == 1 || *until > now.into());
    let until = stated.unwrap_or_else(backed_off);
    slot.limited_until = Some(until);
    if obligations::is_spent(city, &mail) {
        return mailbox::finish(city, &mail, Outcome::Stopped);
    }
    let local = jiff::Timestamp::from(until).to_zoned_datetime(jiff::tz::TimeZone::system());
    let at = local.strftime("%H:%M on %-d %B");
    transcript::notice(
        city,
        &mail,
        &format!("It met its provider's rate limit, and tries again at {at}."),
    );
    mailbox::update_mail(city, Mail { begun: mail.begun || worked, ..mail })
}

fn finished(city: &mut OpenCity, turn: Turn) -> Result<()> {
    let slot = city.turns.slots.entry(turn.mail.to.clone()).or_default();
    slot.trouble = None;
    let heard: Vec<_> = slot.mails().filter(|it| turn.news.contains(&it.id)).cloned().collect();
    for news in heard {
        logged(mailbox::finish(city, &news, Outcome::Done { text: String::new() }));
    }

    let (mail, said) = (turn.mail, turn.said.trim());
    let unpaid =
        obligations::obligation_of(city, &mail).is_some_and(|obligation| obligation.owes_call);
    if obligations::is_blocked(city, &mail) {
        return mailbox::update_mail(city, Mail { begun: false, ..mail });
    }
    if unpaid && !mail.reminded {
        return mailbox::update_mail(city, Mail { reminded: true, begun: false, ..mail });
    }
    if unpaid {
        lapse_obligation(city, &mail, Lapse::NoCall, &clipped(said));
    }
    // A committee's words are in its transcript, which knows when they are sealed.
    let text = if mail.committee().is_some() { "" } else { said };
    mailbox::finish(city, &mail, Outcome::Done { text: text.to_owned() })
}

fn failed(city: &mut OpenCity, mail: &Mail, error: Error) -> Result<()> {
    mailbox::admit(city, mail);
    tracing::warn!(agent = %mail.to, code = %error.code, "a turn failed");
    logged(transcript::add_entry(
        city,
        &mail.to,
        &mail.conversation,
        EntryBody::Failed { error: error.clone() },
    ));
    if let Some(agent) = city.agent(&mail.to).filter(|_| error.code == Code::SignedOut) {
        city.hub.machine.doubt(&agent.runtime);
    }
    if !obligations::is_spent(city, mail) {
        let mut trouble = error.clone();
        // The error quotes the dead runtime's last output, which may hold its position.
        if error.code == Code::Unavailable
            && transcript::is_sealed(city, &mail.to, &mail.conversation)
        {
            trouble.message = "It stopped unexpectedly. What it last said is sealed.".into();
        }
        city.turns.slots.entry(mail.to.clone()).or_default().trouble = Some(trouble);
    }
    lapse_obligation(city, mail, Lapse::Failed, &error.message);
    mailbox::finish(city, mail, Outcome::Failed { error })
}

pub fn stopped(city: &mut OpenCity, mail: &Mail, why: Halt) -> Result<()> {
    mailbox::admit(city, mail);
    match why {
        Halt::Owner => transcript::notice(city, mail, "Stopped."),
        Halt::Moot if mail.committee().is_none() => {
            transcript::notice(city, mail, "Stopped, because this is no longer wanted.");
        }
        Halt::Moot => transcript::notice(city, mail, "Stopped, because the committee went on."),
        Halt::Silent => {
            let message = "It said nothing for a long time, and others were waiting to work.";
            let hint = "Check that your plan has usage left, then try again.";
            return failed(city, mail, Error::new(Code::RuntimeFailed, message, hint));
        }
        Halt::Revoked(why) => {
            transcript::notice(city, mail, &format!("Stopped at once, because {why}."));
            if !obligations::is_spent(city, mail) {
                return Ok(());
            }
        }
        // It stays for another turn. An agent that has become external finds it in its mailbox.
        Halt::Gone | Halt::Paused | Halt::Parked if !obligations::is_spent(city, mail) => {
            return Ok(());
        }
        Halt::Gone | Halt::Paused | Halt::Parked => {}
    }
    lapse_obligation(city, mail, Lapse::Stopped, "");
    mailbox::finish(city, mail, Outcome::Stopped)
}

pub fn lapse_obligation(city: &mut OpenCity, mail: &Mail, why: Lapse, detail: &str) {
    obligations::end_obligation(city, mail, Ending::Lapsed { why, detail: detail.to_owned() });
}
