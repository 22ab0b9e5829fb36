//! Journals that were put back from an older copy, and taking them as the truth.

use std::path::{Path, PathBuf};

use city_protocol::{
    DeliberationId, Result, city::City, conversation::Outcome, keeping::BackupReason,
};
use city_rules::{annals, committee};

use crate::{
    Home,
    database::{Brake, Database, Durability},
    journal::{Head, Journal},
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
            None => Journal::read::<annals::Event>(&path, &start).map(|(it, _)| it),
        };
        let Ok(found) = read else { return Ok(None) };
        let end = found.head();
        let is_older = end.seq < self.head(journal)?.seq && self.once_had(journal, end)?;
        Ok(is_older.then(|| end.clone()))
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
                if let Some(committee) = committee_of(journal) {
                    database.forget_mail_of(&committee)?;
                }
            }
            database.set_brake(&Brake { paused: true, ..database.brake()? })
        })?;
        database.back_up().and(Ok(Some(backup)))
    }
}
