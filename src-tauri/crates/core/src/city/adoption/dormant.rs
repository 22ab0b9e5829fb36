//! The original tool's committees. They are read like ours, but wake nobody, and their files are
//! left alone until a step is taken in one.

use city_protocol::{Code, DeliberationId, Error, Result, city::Fault};
use city_rules::committee::Committee;
use city_store::{Retelling, database::Durability, journal::Journal};

use crate::{
    city::{
        Writer,
        deliveries::{Consequences, mails},
        records::{Sitting, journal_name},
    },
    logged, now,
};

impl Writer {
    pub(in crate::city) fn is_dormant(&self, id: &DeliberationId) -> bool {
        self.adoption.dormant.contains_key(id)
    }

    pub(super) fn left_open(&self) -> impl Iterator<Item = &DeliberationId> {
        let status = |id| self.committees.get(id).map(|it: &Sitting| it.committee.record().status);
        self.adoption.dormant.keys().filter(move |id| status(*id).is_some_and(|it| !it.is_over()))
    }

    /// False if the original tool did not write this committee.
    pub(in crate::city) fn load_dormant(&mut self, id: &DeliberationId) -> Result<bool, Fault> {
        let Some(told) = Retelling::read(&self.committee_folder(id), id, &self.salt)? else {
            return Ok(false);
        };
        let Some(mut committee) = told.records.first().and_then(Committee::begin) else {
            return Ok(false);
        };
        told.records.iter().skip(1).for_each(|record| committee.apply(record));
        let journal = Journal::new(self.place.path.join(journal_name(id)));
        let sitting = Sitting { committee, journal, vault: told.vault.clone() };
        self.committees.insert(id.clone(), sitting);
        self.adoption.dormant.insert(id.clone(), told);
        Ok(true)
    }

    /// The original tool may have gone on with any of them.
    pub(in crate::city) fn reload_dormant(&mut self) {
        for id in std::mem::take(&mut self.adoption.dormant).keys() {
            self.committees.remove(id);
        }
        logged(self.load_journals());
        self.changed = true;
    }

    pub(super) fn continue_committee(&mut self, id: &DeliberationId) -> Result<()> {
        if self.left_open().all(|open| open != id) {
            let message = format!("{id} is not a committee that the original tool left open.");
            return Err(Error::new(Code::NotFound, message, "It may have been continued already."));
        }
        self.take_up(id)?;
        self.follow_through(id);
        Ok(())
    }

    /// Gives a dormant committee a journal, and asks for every step that is owed in it.
    pub(in crate::city) fn take_up(&mut self, id: &DeliberationId) -> Result<()> {
        let Some(told) = self.adoption.dormant.get(id).cloned() else { return Ok(()) };
        if Retelling::read(&self.committee_folder(id), id, &self.salt) != Ok(Some(told.clone())) {
            self.reload_dormant();
            let message = "The original tool has changed this committee in the meantime.";
            return Err(Error::new(Code::Conflict, message, "Read it again, then take your step."));
        }
        self.database.transaction(Durability::Synced, |database| {
            told.vault.iter().try_for_each(|(member, sealed)| database.seal(id, member, sealed))
        })?;
        let journal = told.write()?;
        self.adoption.dormant.remove(id);
        self.committees
            .get_mut(id)
            .ok_or_else(|| Error::internal("a committee vanished"))?
            .journal = journal;

        let mut owed = Vec::new();
        let mut replayed: Option<Committee> = None;
        for record in &told.records {
            replayed.iter_mut().for_each(|committee| committee.apply(record));
            replayed = replayed.or_else(|| Committee::begin(record));
            owed.extend(replayed.iter().flat_map(|it| mails(it, record, |mail| mail.owed)));
        }
        // An external agent's deadline runs from the sending.
        owed.iter_mut().for_each(|mail| mail.sent_at = now());
        self.deliver(id, vec![Consequences::only(owed)]);
        Ok(())
    }
}
