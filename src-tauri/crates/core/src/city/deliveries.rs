//! What follows from a committee's record in the private database.
//!
//! It is stored in one transaction with the journal's new head. So after a crash, exactly the
//! records past the head have their consequences worked out again.

use std::collections::BTreeMap;

use city_protocol::{
    Actor, ConversationId, DeliberationId, EnvelopeId, Slug,
    committee::Moved,
    conversation::{EntryBody, Outcome},
};
use city_rules::{
    Record,
    committee::{Committee, Delivery, Event},
};
use city_store::database::{Durability, Mail, Purpose};
use sha2::{Digest, Sha256};

use super::{Writer, prompts, records::journal_name};
use crate::logged;

#[derive(Default)]
pub struct Consequences {
    pub mails: Vec<Mail>,
    /// For the seat's conversation from which the committee was opened.
    entry: Option<(ConversationId, EntryBody)>,
    /// The reply to repeat, should the request be sent again.
    reply: Option<(String, Moved)>,
}

impl Consequences {
    pub fn only(mails: Vec<Mail>) -> Self {
        Self { mails, ..Self::default() }
    }
}

impl Writer {
    /// `record` must be the last one applied to `committee`.
    pub(super) fn consequences(
        &self,
        committee: &Committee,
        record: &Record<Event>,
        request: Option<&str>,
    ) -> Consequences {
        let entry = match &record.event {
            Event::Opened(opening) => {
                Some(EntryBody::Committee { deliberation_id: opening.id.clone() })
            }
            Event::Closed(closure) if record.actor == Actor::seat() => {
                Some(EntryBody::Said { text: closure.summary.to_string() })
            }
            _ => None,
        };
        Consequences {
            mails: mails(committee, record, |_| true),
            entry: committee.record().origin.clone().zip(entry),
            reply: request
                .map(|key| (key.to_owned(), self.moved(committee, &record.actor, &record.event))),
        }
    }

    /// Stores and posts what follows from a committee's latest records.
    pub(super) fn deliver(&mut self, id: &DeliberationId, mut all: Vec<Consequences>) {
        let Some(sitting) = self.committees.get(id) else { return };
        all.iter_mut().for_each(|it| it.mails.retain(|mail| !self.is_spent(mail)));
        all.iter_mut().flat_map(|it| &mut it.mails).for_each(|mail| mail.depth = self.depth);
        let waiting = self.desks.values().flat_map(|desk| {
            desk.mails()
                .filter(|mail| mail.committee() == Some(id) && !desk.is_working_on(&mail.id))
        });
        let spent: Vec<_> = waiting.filter(|mail| self.is_spent(mail)).cloned().collect();
        let record = sitting.committee.record();
        let vault_is_spent =
            !sitting.vault.is_empty() && (record.reveal.is_some() || record.status.is_over());

        // The event is in the journal whatever happens here, so the work goes on from memory.
        logged(self.database.transaction(Durability::Derived, |database| {
            for Consequences { mails, entry, reply } in &all {
                mails.iter().try_for_each(|mail| database.put_mail(mail))?;
                if let Some((conversation, body)) = entry {
                    self.add_entry(&Slug::seat(), conversation, body.clone())?;
                }
                reply.iter().try_for_each(|(key, reply)| database.set_reply(key, reply))?;
            }
            spent.iter().try_for_each(|mail| database.finish_mail(&mail.id, &Outcome::Stopped))?;
            if vault_is_spent {
                database.empty_vault(id)?;
            }
            database.set_head(&journal_name(id), sitting.journal.head())
        }));
        if vault_is_spent {
            self.committees.get_mut(id).into_iter().for_each(|sitting| sitting.vault.clear());
        }
        spent.iter().for_each(|mail| self.take_out(mail));
        all.into_iter().flat_map(|it| it.mails).for_each(|mail| self.post(mail));
    }

    /// Whether an envelope asks for a step that is no longer owed, or is news for a conversation
    /// that will have no further turn.
    pub(super) fn is_spent(&self, mail: &Mail) -> bool {
        if mail.errand().is_some() {
            return self.errand_of(mail).is_none();
        }
        let Some(sitting) = mail.committee().and_then(|id| self.committees.get(id)) else {
            return false;
        };
        match &mail.purpose {
            Purpose::Duty { seq, .. } => sitting.committee.duty(&mail.to, *seq).is_none(),
            Purpose::News { committee, .. } => {
                sitting.committee.record().status.is_over()
                    && !self.is_external(&mail.to)
                    && mail.conversation == ConversationId::of_committee(committee)
            }
            _ => false,
        }
    }
}

/// The `wanted` envelopes that follow from `record`, the last one applied to `committee`.
pub(super) fn mails(
    committee: &Committee,
    record: &Record<Event>,
    wanted: impl Fn(&Delivery) -> bool,
) -> Vec<Mail> {
    let (id, seq) = (&committee.record().id, record.seq);
    let mut news = BTreeMap::new();
    let mail = |Delivery { to, kind, conversation, owed }| {
        let purpose = if owed {
            Purpose::Duty { committee: id.clone(), seq }
        } else {
            let text =
                news.entry(kind).or_insert_with(|| logged(prompts::news(committee, record, kind)));
            Purpose::News { committee: id.clone(), text: text.clone().unwrap_or_default() }
        };
        Mail {
            id: envelope_id(&format!("{id} {seq} {to} {kind}")),
            kind,
            from: record.actor.clone(),
            to,
            conversation,
            sent_at: record.at,
            purpose,
            begun: false,
            reminded: false,
            depth: 0,
        }
    };
    committee.deliveries(&record.event).into_iter().filter(wanted).map(mail).collect()
}

/// The same cause always gives the same id, so that deriving an envelope twice delivers it once.
pub(super) fn envelope_id(cause: &str) -> EnvelopeId {
    let digest = Sha256::digest(cause);
    EnvelopeId::from_random(digest.iter().take(16).fold(0, |id, &byte| id << 8 | u128::from(byte)))
}
