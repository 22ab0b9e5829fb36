//! Journals that were put back from an older copy, and taking them as the truth.

use city_protocol::{DeliberationId, backup::BackupReason, conversation::Outcome};
use city_rules::{committee, recorded};

use crate::{
    database::{Brake, Database, Durability},
    flat::damaged,
    journal::{Head, Journal},
    prelude::*,
};

fn committee_of(journal: &str) -> Option<DeliberationId> {
    journal.split('/').nth(1)?.parse().ok()
}

impl Database {
    /// The end of a journal in the folder `city`, if it is just as it was at some earlier time.
    /// One that is gone is as it was before it began.
    pub fn older_end(&self, city: &Path, journal: &str) -> Result<Option<Head>> {
        let (path, start) = (city.join(journal), Head::default());
        let read = match committee_of(journal) {
            Some(_) => Journal::read::<committee::Event>(&path, &start).map(|(it, _)| it),
            None => Journal::read::<recorded::Event>(&path, &start).map(|(it, _)| it),
        };
        let Ok(found) = read else { return Ok(None) };
        let end = found.head();
        let is_older = end.seq < self.head(journal)?.seq && self.once_had(journal, end)?;
        Ok(is_older.then(|| end.clone()))
    }

    /// Motions and handoffs are numbered, so a number that the journal lacks will be given out
    /// again. Its agents must not then resume what was said about another.
    fn free_numbers(&self, journal: &Path, end: &Head) -> Result<()> {
        let (_, lines) = Journal::read(journal, end).map_err(|fault| damaged(&fault))?;
        let mut recorded = recorded::Recorded::default();
        lines.iter().for_each(|line| recorded.apply(&line.record));
        let is_forgotten = |it: &&ConversationId| {
            it.about("motion").is_some_and(|id| recorded.motions.get(&id).is_err())
                || it.about("handoff").is_some_and(|id| recorded.handoffs.get(&id).is_none())
        };
        let all = self.all_conversations()?;
        all.iter().filter(is_forgotten).try_for_each(|it| self.retire_conversation(it))
    }

    /// What a committee still owes is worked out from its journal when that is loaded.
    fn forget_mail_of(&self, committee: &DeliberationId) -> Result<()> {
        let mut mails = self.unfinished_mail()?;
        mails.retain(|mail| mail.committee() == Some(committee));
        mails.iter().try_for_each(|mail| self.finish_mail(&mail.id, &Outcome::Stopped))
    }
}

impl Home {
    /// Backs up a city that no writer has open, takes its older journals as the truth, and pauses
    /// it. Gives the backup, unless there was no such journal.
    pub fn accept_older_journals(&self, city: &City) -> Result<Option<PathBuf>> {
        self.of(&city.owner).read(&city.path)?.check_movable()?;
        let (private, mut older) = (self.private_folder(&city.id), Vec::new());
        let database = Database::open(&private)?;
        for journal in database.journals()? {
            older.extend(database.older_end(&city.path, &journal)?.map(|end| (journal, end)));
        }
        if older.is_empty() {
            return Ok(None);
        }
        drop(database);
        let backup = self.back_up(city, BackupReason::Accept)?;

        let database = Database::open(&private)?;
        database.transaction(Durability::Synced, |database| {
            for (journal, end) in &older {
                database.wind_back(journal, end)?;
                match committee_of(journal) {
                    Some(committee) => database.forget_mail_of(&committee)?,
                    None => database.free_numbers(&city.path.join(journal), end)?,
                }
            }
            database.set_brake(&Brake { paused: true, ..database.brake()? })
        })?;
        database.back_up().and(Ok(Some(backup)))
    }
}
