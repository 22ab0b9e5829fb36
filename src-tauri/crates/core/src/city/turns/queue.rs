//! One agent's envelopes, oldest first. Each stays here all through its turn.

use std::collections::VecDeque;

use super::prelude::*;

#[derive(Default)]
pub struct Queue(VecDeque<Queued>);

struct Queued {
    mail: Mail,
    /// No deadline is counted from before this.
    since: Instant,
    /// Its turn is over, but it is still owed. It stays for its deadline, or a retry.
    held: bool,
    /// It is a committee's news, which an external agent has read since the core started.
    shown: bool,
}

impl Queue {
    pub fn mails(&self) -> impl Iterator<Item = &Mail> {
        self.0.iter().map(|queued| &queued.mail)
    }

    pub fn unheld(&self) -> impl Iterator<Item = &Mail> {
        self.0.iter().filter(|queued| !queued.held).map(|queued| &queued.mail)
    }

    pub fn unshown(&self) -> impl Iterator<Item = &Mail> {
        self.0.iter().filter(|queued| !queued.shown).map(|queued| &queued.mail)
    }

    pub fn mark_shown(&mut self, id: &EnvelopeId) {
        if let Some(queued) = self.find(id) {
            queued.shown = true;
        }
    }

    /// Each envelope, with the earliest moment from which its deadline is counted.
    pub fn timed(&self) -> impl Iterator<Item = (&Mail, Instant)> {
        self.0.iter().map(|queued| (&queued.mail, queued.since))
    }

    pub fn has(&self, id: &EnvelopeId) -> bool {
        self.mails().any(|mail| mail.id == *id)
    }

    fn find(&mut self, id: &EnvelopeId) -> Option<&mut Queued> {
        self.0.iter_mut().find(|queued| queued.mail.id == *id)
    }

    pub fn push(&mut self, mail: Mail, since: Instant) {
        self.0.push_back(Queued { mail, since, held: false, shown: false });
    }

    pub fn remove(&mut self, id: &EnvelopeId) {
        self.0.retain(|queued| queued.mail.id != *id);
    }

    /// Stores a change to an envelope that stays where it is, and waits for a turn again.
    pub fn update(
        &mut self,
        city: &Base,
        id: &EnvelopeId,
        change: impl FnOnce(&mut Mail),
    ) -> Result<()> {
        let Some(queued) = self.find(id) else { return Ok(()) };
        change(&mut queued.mail);
        (queued.since, queued.held) = (city.clock.instant(), false);
        city.database.put_mail(&queued.mail)
    }

    pub fn hold(&mut self, id: &EnvelopeId) {
        if let Some(queued) = self.find(id) {
            queued.held = true;
        }
    }

    /// Has each obligation that was held delivered as if for the first time.
    pub fn release(&mut self, now: Instant) {
        for queued in self.0.iter_mut().filter(|it| it.held && it.mail.obligation().is_some()) {
            (queued.mail.reminded, queued.since, queued.held) = (false, now, false);
        }
    }

    pub fn restart_deadlines(&mut self, now: Instant, of: impl Fn(&Mail) -> bool) {
        self.0.iter_mut().filter(|it| of(&it.mail)).for_each(|queued| queued.since = now);
    }

    /// Gives a queued message its entry, now that it is next, and returns the envelope as it then is.
    pub fn admit(&mut self, city: &Base, mail: &Mail) -> Mail {
        let Some(Queued { mail: kept, .. }) = self.find(&mail.id) else { return mail.clone() };
        let Purpose::Question { queued: queued @ true, .. } = &mut kept.purpose else {
            return mail.clone();
        };
        *queued = false;
        logged(city.database.transaction(Durability::Derived, |_| store(city, kept)));
        kept.clone()
    }

    /// The answers to these of the chair's questions no longer go back to it.
    pub fn answer_nobody(&mut self, of: impl Fn(&EnvelopeId, &ConversationId) -> bool) {
        for Queued { mail: Mail { id, purpose, .. }, .. } in &mut self.0 {
            if let Purpose::Question { reply_to, .. } = purpose {
                reply_to.take_if(|asked_in| of(id, asked_in));
            }
        }
    }
}

/// Stores an envelope. A question or an answer gets its entry too, unless it is queued.
pub fn store(city: &Base, mail: &Mail) -> Result<()> {
    let Mail { to, conversation, from, kind, .. } = mail;
    let receive = |text: &str, attachments, citations| {
        let (from, text) = (from.clone(), text.to_owned());
        let body = EntryBody::Received { from, kind: *kind, text, attachments, citations };
        transcript::add_entry(city, to, conversation, body).map(drop)
    };
    match &mail.purpose {
        Purpose::Question { queued: true, .. } => {
            city.database.touch_conversation(to, conversation, city.clock.now(), None)?;
        }
        Purpose::Question { text, attachments, .. } => receive(text, attachments.clone(), None)?,
        Purpose::Answer { text, citations } => {
            receive(text, Vec::new(), Some(citations.clone()).filter(|it| !it.is_empty()))?;
        }
        Purpose::Obligation { .. } | Purpose::Word { .. } => {}
    }
    city.database.put_mail(mail)
}
