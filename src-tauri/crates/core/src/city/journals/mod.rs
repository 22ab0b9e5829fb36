//! A city's journals: loading them, appending to them, and knowing which cannot be trusted.
//!
//! Each committee has a journal, and all other features share the city's. The database witnesses
//! each one's head, which is how a journal that was cut short is noticed.

mod committees;
mod damage;
mod verifying;

use std::collections::VecDeque;

use city_protocol::{city::Fault, frame::Request, matter::Matter};
use city_rules::{
    Record,
    recorded::{Event, Recorded},
};
use city_store::{database::Database, journal::Journal};
use sha2::{Digest, Sha256};

use crate::prelude::*;
use committees::journal_name;
pub use committees::{LoadedCommittee, Unannounced, committee_folder, vanished};
use damage::Damage;
pub use verifying::Sound;

const JOURNAL: &str = "journal.jsonl";
/// The database remembers every reply, but a crash can lose its last few.
const RECENT_REQUESTS: usize = 256;

pub struct Journals {
    /// The city's.
    folder: PathBuf,
    salt: String,
    shared: Option<Shared>,
    committees: BTreeMap<DeliberationId, LoadedCommittee>,
    damage: Damage,
}

/// The city's own journal.
struct Shared {
    recorded: Recorded,
    journal: Journal,
    recent: VecDeque<(String, Event)>,
}

impl Shared {
    fn apply(&mut self, record: Record<Event>, request: Option<String>) {
        self.recorded.apply(&record);
        self.recent.extend(request.map(|request| (request, record.event)));
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_REQUESTS));
    }
}

impl Journals {
    pub fn new(folder: PathBuf, salt: String) -> Self {
        Self { folder, salt, shared: None, committees: BTreeMap::new(), damage: Damage::default() }
    }

    /// The key under which a request is written to journals. The salt keeps it from confirming a
    /// guess at a sealed position.
    pub fn key_of(&self, caller: &Actor, request: &Request) -> String {
        let whole = json!([self.salt, caller, request.id, request.command, request.input]);
        hex::encode(Sha256::digest(whole.to_string()))
    }

    /// Loads each journal that is not yet loaded, damaged ones too: they may have been put right.
    pub fn load(&mut self, database: &Database) -> Result<()> {
        self.damage = Damage::default();
        if self.shared.is_none() {
            self.load_shared(database)?;
        }
        self.load_committees(database)?;
        self.damage.examine(database, &self.folder)
    }

    fn load_shared(&mut self, database: &Database) -> Result<()> {
        let path = self.folder.join(JOURNAL);
        let (recorded, recent, mut heads) = (Recorded::default(), VecDeque::new(), Vec::new());
        let mut shared = Shared { recorded, journal: Journal::new(path.clone()), recent };
        let read = Journal::replay(&path, &database.head(JOURNAL)?, |line| {
            heads.push(line.head_before());
            shared.apply(line.record, line.request);
        });
        match read {
            Ok(journal) => {
                database.note_history(JOURNAL, journal.head().seq, heads.into_iter().skip(1))?;
                database.set_head(JOURNAL, journal.head())?;
                self.shared = Some(Shared { journal, ..shared });
            }
            Err(fault) => self.damage.note(JOURNAL, fault),
        }
        Ok(())
    }

    pub fn recorded(&self) -> Result<&Recorded> {
        self.damage.check(JOURNAL)?;
        self.shared.as_ref().map(|shared| &shared.recorded).ok_or_else(not_loaded)
    }

    /// Whether the journal that holds a matter has been read.
    pub fn can_read(&self, matter: &Matter) -> bool {
        match matter {
            Matter::Committee(id) => self.committees.contains_key(id),
            _ => self.recorded().is_ok(),
        }
    }

    pub fn last_seq(&self) -> u32 {
        self.shared.as_ref().map_or(0, |shared| shared.journal.head().seq)
    }

    /// The event of this sort that a recent request came to.
    pub fn entered_for<E: TryFrom<Event>>(&self, request: &str) -> Option<E> {
        let mut recent = self.shared.as_ref()?.recent.iter().filter(|(known, _)| known == request);
        recent.find_map(|(_, event)| event.clone().try_into().ok())
    }

    pub fn append(
        &mut self,
        database: &Database,
        at: Time,
        actor: &Actor,
        event: Event,
        request: Option<String>,
    ) -> Result<()> {
        self.damage.check(JOURNAL)?;
        let shared = self.shared.as_mut().ok_or_else(not_loaded)?;
        let record = shared.journal.append(at, actor, event, request.as_deref())?;
        shared.apply(record, request);
        if !shared.journal.is_deferred() {
            logged(database.set_head(JOURNAL, shared.journal.head()));
        }
        Ok(())
    }

    /// Gives the number of events so far, for [`Self::sync`].
    pub fn defer_syncing(&mut self) -> Result<u32> {
        self.shared.as_mut().ok_or_else(not_loaded)?.journal.defer();
        Ok(self.last_seq())
    }

    pub fn sync(&mut self, database: &Database, before: u32) -> Result<()> {
        let journal = &mut self.shared.as_mut().ok_or_else(not_loaded)?.journal;
        let synced = journal.sync();
        if journal.head().seq > before {
            synced?;
            logged(database.set_head(JOURNAL, journal.head()));
        }
        Ok(())
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.damage.faults()
    }

    /// The faults of the journals that are only older.
    pub fn older(&self) -> impl Iterator<Item = &Fault> {
        self.damage.older()
    }

    /// Whether one that may still be written to has been cut short since it was last checked.
    pub fn has_shrunk(&self) -> bool {
        let shared = self.shared.iter().map(|shared| (JOURNAL.to_owned(), &shared.journal));
        let open = self.committees.iter().filter(|(_, it)| !it.is_over());
        let mut all = shared.chain(open.map(|(id, it)| (journal_name(id), &it.journal)));
        all.any(|(name, journal)| journal.has_shrunk() && self.damage.check(&name).is_ok())
    }

    /// Gives a database that was rebuilt the heads and the sealed positions.
    pub fn store_again(&self, database: &Database) -> Result<()> {
        for (id, loaded) in self.committees.iter().filter(|(_, it)| !it.is_dormant()) {
            database.set_head(&journal_name(id), loaded.journal.head())?;
            loaded.vault().iter().try_for_each(|(member, it)| database.seal(id, member, it))?;
        }
        self.shared.as_ref().map_or(Ok(()), |it| database.set_head(JOURNAL, it.journal.head()))
    }
}

fn not_loaded() -> Error {
    Error::internal("the journal is not loaded")
}
