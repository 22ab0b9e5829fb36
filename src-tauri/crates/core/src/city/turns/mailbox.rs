//! Each agent's first-in, first-out mailbox.

use std::time::Duration;

use city_protocol::{
    Actor, EnvelopeId, MAX_TEXT_CHARS, Result, Slug,
    conversation::{EntryBody, EnvelopeKind, Outcome},
    frame::Event,
};
use city_rules::obligation::{Ending, Obligation};
use city_store::database::{Durability, Mail, Purpose};

use super::{external, obligations, slot::Queued, transcript};
use crate::{
    city::{OpenCity, features::FEATURES},
    logged, now, random,
};

pub fn load_mail(city: &mut OpenCity) -> Result<()> {
    for mail in city.database.unfinished_mail()? {
        if mail.begun {
            logged(transcript::close_entries_left(city, &mail));
        }
        post(city, mail);
    }
    Ok(())
}

/// Puts a stored envelope in its mailbox, and tells an external agent that is listening.
pub fn post(city: &mut OpenCity, mail: Mail) {
    let mut since = city.clock.instant();
    if city.is_external(&mail.to) {
        // It has no turn whose start we see, so its time runs from sending, across restarts.
        let age = city.clock.timestamp().duration_since(mail.sent_at.into());
        since = since.checked_sub(age.try_into().unwrap_or(Duration::ZERO)).unwrap_or(since);
        if let Ok(envelope) = external::envelope_of(city, &mail) {
            city.hub.publish(
                &city.location,
                Actor::Agent(mail.to.clone()),
                Event::Envelope { envelope },
            );
        }
    }
    city.turns
        .slots
        .entry(mail.to.clone())
        .or_default()
        .mailbox
        .push_back(Queued::new(mail, since));
    city.changed = true;
}

pub fn is_in_mailbox(city: &OpenCity, mail: &Mail) -> bool {
    city.turns.slots.get(&mail.to).is_some_and(|slot| slot.mails().any(|other| other.id == mail.id))
}

pub fn take_out(city: &mut OpenCity, mail: &Mail) {
    if let Some(slot) = city.turns.slots.get_mut(&mail.to) {
        slot.mailbox.retain(|queued| queued.mail.id != mail.id);
        city.changed = true;
    }
}

/// Stores a change to an envelope that stays where it is.
pub fn update_mail(city: &mut OpenCity, mail: Mail) -> Result<()> {
    let slot = city.turns.slots.get_mut(&mail.to);
    let Some(queued) = slot.and_then(|slot| slot.queued(&mail.id)) else { return Ok(()) };
    *queued = Queued::new(mail, city.clock.instant());
    city.database.put_mail(&queued.mail)
}

/// Finishes an envelope, and takes the answer to whoever asked.
pub fn finish(city: &mut OpenCity, mail: &Mail, outcome: Outcome) -> Result<()> {
    if !is_in_mailbox(city, mail) {
        return Ok(());
    }
    if let (Some(Obligation { owes_call: false, .. }), Outcome::Done { text }) =
        (mail.obligation(), &outcome)
    {
        obligations::end_obligation(city, mail, Ending::Heard { said: clipped(text) });
    }
    if obligations::obligation_of(city, mail)
        .is_some_and(|obligation| !obligations::is_overdue(city, obligation))
    {
        if let Some(queued) = city.turns.slots.get_mut(&mail.to).and_then(|it| it.queued(&mail.id))
        {
            queued.held = true;
        }
        return Ok(());
    }
    admit(city, mail);
    take_out(city, mail);
    let answer = answer_to(mail, &outcome);
    let durability = match mail.purpose {
        Purpose::Question { .. } | Purpose::Answer { .. } => Durability::Synced,
        _ => Durability::Derived,
    };
    let stored = city.database.transaction(durability, |database| {
        if let Some(answer) = &answer {
            store_talk(city, answer)?;
        }
        database.finish_mail(&mail.id, &outcome)
    });
    if let Some(answer) = answer {
        post(city, answer);
    }
    if mail.kind == EnvelopeKind::Question && mail.from == Actor::Owner {
        city.tell_owner(Event::Finished { envelope_id: mail.id.clone(), outcome });
    }
    stored
}

/// Stores a question or an answer, with its entry unless it is queued.
pub fn store_talk(city: &OpenCity, mail: &Mail) -> Result<()> {
    let (text, attachments) = match &mail.purpose {
        Purpose::Question { queued: true, .. } => {
            city.database.touch_conversation(
                &mail.to,
                &mail.conversation,
                city.clock.now(),
                None,
            )?;
            return city.database.put_mail(mail);
        }
        Purpose::Question { text, attachments, .. } => (text.clone(), attachments.clone()),
        Purpose::Answer { text } => (text.clone(), Vec::new()),
        _ => return city.database.put_mail(mail),
    };
    let body = EntryBody::Received { from: mail.from.clone(), kind: mail.kind, text, attachments };
    transcript::add_entry(city, &mail.to, &mail.conversation, body)?;
    city.database.put_mail(mail)
}

/// Gives a queued message its entry, now that it is next, and returns the envelope as it then is.
pub fn admit(city: &mut OpenCity, mail: &Mail) -> Mail {
    let slot = city.turns.slots.get_mut(&mail.to);
    let Some(Queued { mail: kept, .. }) = slot.and_then(|slot| slot.queued(&mail.id)) else {
        return mail.clone();
    };
    let Purpose::Question { queued: queued @ true, .. } = &mut kept.purpose else {
        return mail.clone();
    };
    *queued = false;
    let mail = kept.clone();
    logged(city.database.transaction(Durability::Derived, |_| store_talk(city, &mail)));
    mail
}

/// Delivers again what an agent failed on, and asks again wherever it is overdue.
pub fn retry(city: &mut OpenCity, query: &str) -> Result<()> {
    let agent = city.files.agent(query)?.slug.clone();
    let slot = city.turns.slots.entry(agent.clone()).or_default();
    (slot.trouble, slot.limited_until) = (None, None);
    for queued in slot.mailbox.iter_mut().filter(|it| it.held && it.mail.obligation().is_some()) {
        *queued =
            Queued::new(Mail { reminded: false, ..queued.mail.clone() }, city.clock.instant());
    }
    for mail in city.database.failed_mail(&agent)? {
        let mail = Mail { begun: false, depth: 0, ..mail };
        city.database.transaction(Durability::Synced, |database| database.put_mail(&mail))?;
        post(city, mail);
    }
    FEATURES.iter().try_for_each(|feature| feature.retry(city.effects(), &agent))
}

/// An envelope whose journal is damaged waits until that is put right.
pub fn is_deliverable(city: &OpenCity, mail: &Mail) -> bool {
    let is_current = match (mail.obligation(), mail.committee()) {
        (Some(obligation), _) => {
            city.journals.can_read(&obligation.matter) && !obligations::is_spent(city, mail)
        }
        (None, Some(id)) => city.journals.committees().contains_key(id),
        (None, None) => return true,
    };
    // The city's journal has the constitution that a launch is given, and the guardrails.
    let is_bound = || city.is_launched(&mail.to) || obligations::is_blocked(city, mail);
    is_current && (city.journals.recorded().is_ok() || !is_bound())
}

/// The envelope that takes the end of one of the chair's questions back to it.
fn answer_to(question: &Mail, outcome: &Outcome) -> Option<Mail> {
    let Purpose::Question { reply_to: Some(conversation), .. } = &question.purpose else {
        return None;
    };
    let agent = &question.to;
    let (from, text) = match outcome {
        Outcome::Done { text } if text.is_empty() => {
            (Actor::Core, format!("`{agent}` said nothing."))
        }
        Outcome::Done { text } => (Actor::Agent(agent.clone()), clipped(text)),
        Outcome::Failed { error } => {
            (Actor::Core, format!("`{agent}` could not answer. {}", error.message))
        }
        _ => (Actor::Core, format!("`{agent}` was stopped before it answered.")),
    };
    Some(Mail {
        id: EnvelopeId::from_random(random()),
        kind: EnvelopeKind::Answer,
        from,
        to: Slug::seat(),
        conversation: conversation.clone(),
        sent_at: now(),
        purpose: Purpose::Answer { text },
        begun: false,
        reminded: false,
        depth: question.depth.saturating_add(1),
    })
}

/// Holds an agent's own words to the limit of any text on the bus. Its transcript has them whole.
pub fn clipped(text: &str) -> String {
    const MARK: &str = " [cut short]";
    if text.chars().count() <= MAX_TEXT_CHARS {
        return text.to_owned();
    }
    text.chars().take(MAX_TEXT_CHARS - MARK.len()).chain(MARK.chars()).collect()
}
