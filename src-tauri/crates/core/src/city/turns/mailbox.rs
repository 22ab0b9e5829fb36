//! Putting envelopes in mailboxes, and finishing them.

use city_protocol::{committee::Moved, conversation::EnvelopeKind};
use city_rules::{obligation::Haste, text::clipped};
use city_store::database::Database;

use super::{prelude::*, queue::store};
use crate::city::journals::LoadedCommittee;

/// Something that the core tells an agent once. A crash may lose it, so nothing may depend on it.
pub struct Word {
    pub to: Slug,
    pub conversation: ConversationId,
    pub kind: EnvelopeKind,
    pub haste: Haste,
    pub text: String,
    /// That of the matter which it is about, if that is deeper than the message in hand.
    pub depth: u32,
}

/// What follows once from one of a committee's events.
pub struct Announcement {
    pub news: Vec<Mail>,
    /// For the seat's conversation from which the committee was opened.
    pub entry: Option<(ConversationId, EntryBody)>,
    /// The reply to repeat, should the request be sent again.
    pub reply: Option<(String, Moved)>,
}

impl Turns {
    /// An envelope from the core, sent now.
    pub(super) fn new_mail(
        &self,
        city: &Base,
        kind: EnvelopeKind,
        (to, conversation): (Slug, ConversationId),
        purpose: Purpose,
    ) -> Mail {
        let (id, from, sent_at) =
            (EnvelopeId::from_random(random()), Actor::Core, city.clock.now());
        let (begun, reminded, depth) = (false, false, self.depth);
        Mail {
            id,
            kind,
            from,
            to,
            conversation,
            sent_at,
            purpose,
            begun,
            reminded,
            depth,
            correction: None,
        }
    }

    /// Puts a stored envelope in its mailbox.
    pub(super) fn post(&mut self, city: &Base, mail: Mail) {
        let mut since = city.clock.instant();
        if city.files.is_external(&mail.to) {
            // It has no turn whose start we see, so its time runs from sending, across restarts.
            let age = city.clock.timestamp().duration_since(mail.sent_at.into());
            since = since.checked_sub(age.try_into().unwrap_or(Duration::ZERO)).unwrap_or(since);
            self.untold.push(mail.clone());
        }
        self.slot(&mail.to).queue.push(mail, since);
        city.overview_changed();
    }

    /// What has been posted to external agents since this was last asked.
    pub fn take_untold(&mut self) -> Vec<Mail> {
        std::mem::take(&mut self.untold)
    }

    /// What an external agent is given when it reads its mailbox.
    pub fn to_read(&self, city: &Base, agent: &Slug) -> Vec<Mail> {
        let mails = self.slots.get(agent).into_iter().flat_map(|slot| slot.queue.unshown());
        mails.filter(|mail| self.is_deliverable(city, mail)).cloned().collect()
    }

    /// A committee's news is given once. It stays in the mailbox, so it can still be finished.
    pub fn note_read(&mut self, mails: &[Mail]) {
        for news in mails.iter().filter(|mail| mail.committee().is_some() && !mail.wakes()) {
            self.slot(&news.to).queue.mark_shown(&news.id);
        }
    }

    pub fn is_in_mailbox(&self, mail: &Mail) -> bool {
        self.mail_for(&mail.to).any(|other| other.id == mail.id)
    }

    pub(super) fn take_out(&mut self, city: &Base, mail: &Mail) {
        self.slot(&mail.to).queue.remove(&mail.id);
        city.overview_changed();
    }

    pub fn tell(&mut self, city: &Base, word: Word) -> Result<()> {
        let Word { to, conversation, kind, haste, text, depth } = word;
        // The owner reads no mailbox.
        if to.is_seat() && city.owner_is_seat()? {
            return Ok(());
        }
        let purpose = Purpose::Word { text, haste, committee: None };
        let mut mail = self.new_mail(city, kind, (to, conversation), purpose);
        mail.depth = depth.max(mail.depth);
        city.database.put_mail(&mail)?;
        self.post(city, mail);
        Ok(())
    }

    /// Stores what follows from a committee's events in one transaction with its journal's new head.
    /// So after a crash, exactly the events past the head are announced again.
    pub fn announce(&mut self, city: &Base, id: &DeliberationId, mut all: Vec<Announcement>) {
        // A committee that is over will have no further turn, in which to read news out. Only
        // its outcome is kept, for each member's next turn elsewhere.
        let is_over = city.journals.committees().get(id).is_some_and(LoadedCommittee::is_over);
        let ended = is_over.then(|| ConversationId::of_committee(id));
        let is_unread = |mail: &Mail| {
            let is_kept = city.files.is_external(&mail.to)
                || (mail.is_outcome() && city.files.is_launched(&mail.to));
            ended.as_ref() == Some(&mail.conversation) && !mail.wakes() && !is_kept
        };
        let opens = |it: &Announcement| matches!(it.entry, Some((_, EntryBody::Committee { .. })));
        let ends = is_over && !all.is_empty();
        let erased = (ends && !all.iter().any(opens)).then(|| erased_origin(city, id)).flatten();
        if ends {
            self.slots.values_mut().for_each(|slot| slot.forget_trouble_in(city, id));
        }
        for Announcement { news, entry, .. } in &mut all {
            entry.take_if(|_| erased.is_some());
            news.retain(|mail| Some(&mail.conversation) != erased.as_ref());
            news.iter_mut().for_each(|mail| mail.depth = self.depth);
            news.retain(|mail| !is_unread(mail) && !self.is_in_mailbox(mail));
        }
        let unread: Vec<_> = self.all_mail().filter(|mail| is_unread(mail)).cloned().collect();
        let news = all.iter_mut().flat_map(|it| it.news.drain(..)).collect();
        self.exchange(city, news, &unread, || {
            for Announcement { entry, reply, .. } in all {
                if let Some((conversation, body)) = entry {
                    transcript::add_entry(city, &Slug::seat(), &conversation, body)?;
                }
                if let Some((key, reply)) = reply {
                    city.database.set_reply(&key, &reply)?;
                }
            }
            city.journals.witness(&city.database, id)
        });
    }

    /// Posts `fresh` and drops `spent`, in one transaction with `also`. All of it follows from a
    /// journal whatever becomes of that transaction, so the work goes on from memory.
    pub(super) fn exchange(
        &mut self,
        city: &Base,
        fresh: Vec<Mail>,
        spent: &[Mail],
        also: impl FnOnce() -> Result<()>,
    ) {
        logged(city.database.transaction(Durability::Derived, |database| {
            fresh.iter().try_for_each(|mail| database.put_mail(mail))?;
            spent.iter().try_for_each(|mail| database.finish_mail(&mail.id, &Outcome::Stopped))?;
            also()
        }));
        spent.iter().for_each(|mail| self.take_out(city, mail));
        fresh.into_iter().for_each(|mail| self.post(city, mail));
    }

    /// Finishes an envelope, and takes the answer to whoever asked. One that is still owed is held.
    pub fn finish(&mut self, city: &Base, mail: &Mail, outcome: Outcome) -> Result<()> {
        // This copy knows whether the conversation that asked has been erased since.
        let Some(kept) = self.mail_for(&mail.to).find(|it| it.id == mail.id) else { return Ok(()) };
        let outcome = match (&kept.correction, outcome) {
            (_, Outcome::Done { text }) if !text.is_empty() => Outcome::Done { text },
            (Some(first), _) => Outcome::Done { text: first.said.clone() },
            (None, outcome) => outcome,
        };
        let answer = self.answer_to(city, kept, &outcome);
        if self.owed.get(&mail.id).is_some_and(|owed| !owed.is_overdue) {
            self.slot(&mail.to).queue.hold(&mail.id);
            return Ok(());
        }
        self.slot(&mail.to).queue.admit(city, mail);
        self.take_out(city, mail);
        let durability = if mail.is_talk() { Durability::Synced } else { Durability::Derived };
        let stored = city.database.transaction(durability, |database| {
            answer.as_ref().map_or(Ok(()), |answer| store(city, answer))?;
            database.finish_mail(&mail.id, &outcome)
        });
        if let Some(answer) = answer {
            self.post(city, answer);
        }
        if mail.kind == EnvelopeKind::Question && mail.from == Actor::Owner {
            city.tell_owner(Event::Finished { envelope_id: mail.id.clone(), outcome });
        }
        stored
    }

    pub(super) fn finish_all(
        &mut self,
        city: &Base,
        agent: &Slug,
        outcome: &Outcome,
        which: impl Fn(&Mail) -> bool,
    ) -> Result<()> {
        let mails: Vec<_> = self.mail_for(agent).filter(|it| which(it)).cloned().collect();
        mails.iter().try_for_each(|mail| self.finish(city, mail, outcome.clone()))
    }

    /// The envelope that takes the end of one of the chair's questions back to it.
    fn answer_to(&self, city: &Base, question: &Mail, outcome: &Outcome) -> Option<Mail> {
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
        let citations = match outcome {
            Outcome::Done { text } => transcript::citations_in(city, question, text),
            _ => Vec::new(),
        };
        let to = (Slug::seat(), conversation.clone());
        let answer =
            self.new_mail(city, EnvelopeKind::Answer, to, Purpose::Answer { text, citations });
        Some(Mail { from, depth: question.depth.saturating_add(1), ..answer })
    }

    /// Delivers again what an agent failed on.
    pub fn retry(
        &mut self,
        city: &Base,
        agent: &Slug,
        within: Option<&ConversationId>,
    ) -> Result<()> {
        self.slot(agent).retry(city.clock.instant());
        for mail in city.database.failed_mail(agent, within)? {
            let mail = Mail { begun: false, depth: 0, ..mail };
            city.database.transaction(Durability::Synced, |database| database.put_mail(&mail))?;
            self.post(city, mail);
        }
        Ok(())
    }

    /// Gives a database that was rebuilt the mailboxes as they are.
    pub fn store_again(&self, database: &Database) -> Result<()> {
        for stale in database.unfinished_mail()?.iter().filter(|it| !self.is_in_mailbox(it)) {
            database.finish_mail(&stale.id, &Outcome::Stopped)?;
        }
        self.all_mail().try_for_each(|mail| database.put_mail(mail))
    }
}

/// The chat from which a committee was opened, if the owner has erased that since. Its id may be in
/// use again, so it is known by the entry that the opening left in it.
fn erased_origin(city: &Base, id: &DeliberationId) -> Option<ConversationId> {
    let origin = city.journals.committees().get(id)?.committee.record().origin.clone();
    let origin = origin.filter(ConversationId::is_chat)?;
    let opening = EntryBody::Committee { deliberation_id: id.clone() };
    let is_kept = logged(city.database.has_entry(&Slug::seat(), &origin, &opening))?;
    (!is_kept).then_some(origin)
}
