//! Keeps the mailboxes level with what the offices say is owed.

use std::collections::{BTreeMap, BTreeSet};

use city_protocol::{
    Actor, ConversationId, EnvelopeId, Result, Slug,
    conversation::{EnvelopeKind, Outcome},
};
use city_rules::errand::{Ending, Errand, Haste};
use city_store::database::{Durability, Mail, Purpose};

use super::{
    Writer,
    deliveries::envelope_id,
    desk::Halt,
    office::{OFFICES, office_of},
};
use crate::{logged, now, random};

impl Writer {
    pub(super) fn level_errands(&mut self, mover: &Actor) {
        let Ok(annals) = self.annals() else { return };
        let errands = OFFICES.iter().flat_map(|office| office.errands(self, annals));
        let mut errands: BTreeMap<_, _> = errands.map(|it| (id_of(&it), it)).collect();
        let owed: BTreeSet<_> = errands.keys().cloned().collect();
        let before = std::mem::replace(&mut self.owed, owed);

        let mut spent = Vec::new();
        for (agent, desk) in &mut self.desks {
            for mail in desk.mails().filter(|mail| mail.errand().is_some()) {
                if errands.remove(&mail.id).is_none() && !desk.is_working_on(&mail.id) {
                    spent.push(mail.clone());
                }
            }
            // An agent that has done its own errand is left to finish its sentence.
            if let Some(turn) = desk.turn.as_mut().filter(|_| mover.agent() != Some(agent))
                && before.contains(&turn.mail.id)
                && !self.owed.contains(&turn.mail.id)
            {
                turn.halt(Halt::Moot);
            }
        }

        let mut fresh: Vec<_> = errands.into_iter().collect();
        fresh.retain(|(_, errand)| self.agent(&errand.to).is_some());
        fresh.sort_by_key(|(_, errand)| errand.seq);
        let fresh: Vec<_> = fresh.into_iter().map(|(id, it)| self.mail_of(id, it)).collect();
        if fresh.is_empty() && spent.is_empty() {
            return;
        }
        // They follow from the journal whatever happens here, so the work goes on from memory.
        logged(self.database.transaction(Durability::Derived, |database| {
            fresh.iter().try_for_each(|mail| database.put_mail(mail))?;
            spent.iter().try_for_each(|mail| database.finish_mail(&mail.id, &Outcome::Stopped))
        }));
        spent.iter().for_each(|mail| self.take_out(mail));
        fresh.into_iter().for_each(|mail| self.post(mail));
    }

    fn mail_of(&self, id: EnvelopeId, errand: Errand) -> Mail {
        Mail {
            id,
            kind: errand.kind,
            from: errand.from.clone(),
            to: errand.to.clone(),
            conversation: errand.conversation.clone(),
            sent_at: now(),
            depth: if errand.bounded { self.depth.saturating_sub(1) } else { self.depth },
            purpose: Purpose::Errand { errand },
            begun: false,
            reminded: false,
        }
    }

    /// The errand that an envelope carries, if it is still owed.
    pub(super) fn errand_of<'a>(&self, mail: &'a Mail) -> Option<&'a Errand> {
        mail.errand().filter(|_| self.owed.contains(&mail.id))
    }

    pub(super) fn end_errand(&mut self, mail: &Mail, ending: Ending) {
        let Some(errand) = self.errand_of(mail) else { return };
        self.at_depth(mail.depth.saturating_add(1), |city| {
            logged(office_of(&errand.matter).ended(city, errand, ending));
            city.attend(&Actor::Core);
        });
    }

    /// Tells an agent something once. A crash may lose it, so nothing may depend on it.
    pub(super) fn tell(
        &mut self,
        to: &Slug,
        conversation: ConversationId,
        kind: EnvelopeKind,
        haste: Haste,
        text: String,
    ) -> Result<()> {
        // An external seat that no program has joined is the owner, who reads no mailbox.
        if to.is_seat() && self.is_external(to) && self.database.token(to)?.is_none() {
            return Ok(());
        }
        let mail = Mail {
            id: EnvelopeId::from_random(random()),
            kind,
            from: Actor::Core,
            to: to.clone(),
            conversation,
            sent_at: now(),
            purpose: Purpose::Word { text, haste },
            begun: false,
            reminded: false,
            depth: self.depth,
        };
        self.database.put_mail(&mail)?;
        self.post(mail);
        Ok(())
    }
}

fn id_of(Errand { matter, kind, seq, to, .. }: &Errand) -> EnvelopeId {
    envelope_id(&serde_json::json!([matter, kind, seq, to]).to_string())
}
