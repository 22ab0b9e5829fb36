//! The committees' journals, and their sealed positions.
//!
//! One that the original tool wrote is dormant: it is read like ours, but wakes nobody, and its
//! files are left alone until a step is taken in it.

use std::fs;

use city_protocol::city::Fault;
use city_rules::{
    Record,
    committee::{Committee, Event, Sealed, Vault},
    obligation::Obligation,
};
use city_store::{
    Retelling,
    database::{Database, Durability},
    files,
    journal::{Head, Journal, Line},
};

use super::Journals;
use crate::prelude::*;

const DELIBERATIONS: &str = "deliberations";

pub struct LoadedCommittee {
    pub committee: Committee,
    pub(super) journal: Journal,
    vault: Vault,
    /// The steps that its events have asked for, and that have not been taken.
    owed: Vec<Obligation>,
    unannounced: Vec<Unannounced>,
    /// The original tool's record, until the committee has a journal.
    dormant: Option<Retelling>,
    /// How many of its first events were read from that record.
    retold: usize,
}

/// An event past the head that the database has witnessed.
pub struct Unannounced {
    /// As it was just after the event.
    pub committee: Committee,
    pub record: Record<Event>,
    pub request: Option<String>,
    /// Its committee had ended before this database knew of it, so it is news to nobody.
    pub is_stale: bool,
}

impl LoadedCommittee {
    fn new(committee: Committee, journal: Journal) -> Self {
        let (vault, owed, unannounced, dormant, retold) = Default::default();
        Self { committee, journal, vault, owed, unannounced, dormant, retold }
    }

    fn apply(&mut self, record: &Record<Event>) {
        // The first event is what made the committee.
        if record.seq > 1 {
            self.committee.apply(record);
        }
        let (committee, id) = (&self.committee, &self.committee.record().id);
        self.owed.retain(|it| committee.duty(&it.to, it.seq).is_some());
        let steps = committee.deliveries(&record.event).into_iter().filter(|it| it.owed);
        self.owed.extend(
            steps.map(|it| it.into_obligation(id.clone(), record.seq, record.actor.clone())),
        );
        if self.is_vault_spent() {
            self.vault.clear();
        }
    }

    fn apply_new(&mut self, record: Record<Event>, request: Option<String>) {
        self.apply(&record);
        let committee = self.committee.clone();
        self.unannounced.push(Unannounced { committee, record, request, is_stale: false });
    }

    fn is_vault_spent(&self) -> bool {
        self.committee.record().reveal.is_some() || self.is_over()
    }

    pub fn is_over(&self) -> bool {
        self.committee.record().status.is_over()
    }

    pub fn is_dormant(&self) -> bool {
        self.dormant.is_some()
    }

    pub fn is_retold(&self, seq: u32) -> bool {
        seq as usize <= self.retold
    }

    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    pub fn owed(&self) -> impl Iterator<Item = &Obligation> {
        self.owed.iter().filter(|_| !self.is_dormant())
    }

    /// The next event that follows with no command.
    pub fn follow_up(&self, roster: &[Agent]) -> Option<Event> {
        self.committee.follow_up(&self.vault, roster)
    }
}

/// A committee's journal, by its path in the city's folder.
pub fn journal_name(id: &DeliberationId) -> String {
    format!("{DELIBERATIONS}/{id}/events.jsonl")
}

pub fn committee_folder(city_folder: &Path, id: &DeliberationId) -> PathBuf {
    city_folder.join(DELIBERATIONS).join(id.as_str())
}

pub fn vanished() -> Error {
    Error::internal("a committee is no longer loaded")
}

impl Journals {
    pub fn committees(&self) -> &BTreeMap<DeliberationId, LoadedCommittee> {
        &self.committees
    }

    /// A committee that cannot be loaded is taken to be sealed.
    pub fn is_sealed(&self, agent: &Slug, conversation: &ConversationId) -> bool {
        let id = conversation.committee();
        id.is_some_and(|id| self.committees.get(&id).is_none_or(|it| it.committee.hides(agent)))
    }

    /// Refuses a committee whose journal is damaged.
    pub fn check_committee(&self, id: &DeliberationId) -> Result<()> {
        self.damage.check(&journal_name(id))
    }

    pub(super) fn load_committees(&mut self, database: &Database) -> Result<()> {
        // The database also knows of journals whose whole folder was removed.
        let written = database.journals()?;
        let written = written.iter().filter_map(|name| name.split('/').nth(1)?.parse().ok());
        let folders = fs::read_dir(self.folder.join(DELIBERATIONS)).into_iter().flatten();
        let found = folders.filter_map(|folder| folder.ok()?.file_name().to_str()?.parse().ok());
        for id in written.chain(found).collect::<BTreeSet<DeliberationId>>() {
            if self.committees.contains_key(&id) {
                continue;
            }
            let name = journal_name(&id);
            match self.read_committee(&id, &database.head(&name)?) {
                Ok(Some((mut loaded, earlier))) => {
                    if !loaded.is_dormant() {
                        let last = loaded.journal.head().seq;
                        database.note_history(&name, last, earlier.into_iter())?;
                        if !loaded.is_vault_spent() {
                            loaded.vault = database.vault(&id)?;
                        }
                    }
                    self.committees.insert(id, loaded);
                }
                Ok(None) => {}
                Err(fault) => self.damage.note(&name, fault),
            }
        }
        Ok(())
    }

    /// Also gives the heads that its journal has had.
    fn read_committee(
        &self,
        id: &DeliberationId,
        witnessed: &Head,
    ) -> Result<Option<(LoadedCommittee, Vec<Head>)>, Fault> {
        if witnessed.seq == 0
            && let Some(dormant) = self.read_dormant(id)?
        {
            return Ok(Some((dormant, Vec::new())));
        }
        let path = self.folder.join(journal_name(id));
        let (journal, lines) = Journal::read::<Event>(&path, witnessed)?;
        // With no line, it is the folder of an opening that was never acknowledged.
        let Some(first) = lines.first() else { return Ok(None) };
        let Some(committee) = Committee::begin(&first.record).filter(|it| it.record().id == *id)
        else {
            let message = "Its first event does not open this committee.".to_owned();
            return Err(Fault { path, line: Some(1), message });
        };
        let earlier = lines.iter().skip(1).map(Line::head_before).collect();
        let mut loaded = LoadedCommittee::new(committee, journal);
        for line in lines {
            if line.record.seq > witnessed.seq {
                loaded.apply_new(line.record, line.request);
            } else {
                loaded.apply(&line.record);
            }
        }
        let is_stale = witnessed.seq == 0 && loaded.is_over();
        loaded.unannounced.iter_mut().for_each(|event| event.is_stale = is_stale);
        Ok(Some((loaded, earlier)))
    }

    fn read_dormant(&self, id: &DeliberationId) -> Result<Option<LoadedCommittee>, Fault> {
        let Some(told) = self.retelling(id)? else { return Ok(None) };
        let Some(committee) = told.records.first().and_then(Committee::begin) else {
            return Ok(None);
        };
        let mut loaded =
            LoadedCommittee::new(committee, Journal::new(self.folder.join(journal_name(id))));
        told.records.iter().for_each(|record| loaded.apply(record));
        Ok(Some(LoadedCommittee {
            vault: told.vault.clone(),
            retold: told.records.len(),
            dormant: Some(told),
            ..loaded
        }))
    }

    fn retelling(&self, id: &DeliberationId) -> Result<Option<Retelling>, Fault> {
        Retelling::read(&committee_folder(&self.folder, id), id, &self.salt)
    }

    /// The next loading reads them again.
    pub fn forget_dormant(&mut self) {
        self.committees.retain(|_, loaded| !loaded.is_dormant());
    }

    pub fn take_up(&mut self, database: &Database, id: &DeliberationId) -> Result<()> {
        let Some(told) = self.committees.get(id).and_then(|it| it.dormant.clone()) else {
            return Ok(());
        };
        if self.retelling(id) != Ok(Some(told.clone())) {
            self.forget_dormant();
            logged(self.load(database));
            let message = "The original tool has changed this committee in the meantime.";
            return Err(Error::new(Code::Conflict, message, "Read it again, then take your step."));
        }
        database.transaction(Durability::Synced, |database| {
            told.vault.iter().try_for_each(|(member, sealed)| database.seal(id, member, sealed))
        })?;
        let loaded = self.committees.get_mut(id).ok_or_else(vanished)?;
        (loaded.journal, loaded.dormant) = (told.write()?, None);
        logged(database.set_head(&journal_name(id), loaded.journal.head()));
        Ok(())
    }

    /// Keeps a position out of the journal until the reveal.
    pub fn seal(&mut self, db: &Database, id: &DeliberationId, it: (Slug, Sealed)) -> Result<()> {
        db.transaction(Durability::Synced, |db| db.seal(id, &it.0, &it.1))?;
        self.committees.get_mut(id).ok_or_else(vanished)?.vault.extend([it]);
        Ok(())
    }

    pub fn append_to_committee(
        &mut self,
        id: &DeliberationId,
        at: Time,
        actor: &Actor,
        event: Event,
        request: Option<&str>,
    ) -> Result<Event> {
        self.check_committee(id)?;
        let record = if let Event::Opened(_) = event {
            files::create_private_folder(&committee_folder(&self.folder, id))?;
            let mut journal = Journal::new(self.folder.join(journal_name(id)));
            let record = journal.append(at, actor, event, request)?;
            let committee = Committee::begin(&record).ok_or_else(vanished)?;
            self.committees.insert(id.clone(), LoadedCommittee::new(committee, journal));
            record
        } else {
            let loaded = self.committees.get_mut(id).ok_or_else(vanished)?;
            loaded.journal.append(at, actor, event, request)?
        };
        let (loaded, event) =
            (self.committees.get_mut(id).ok_or_else(vanished)?, record.event.clone());
        loaded.apply_new(record, request.map(str::to_owned));
        Ok(event)
    }

    pub fn take_unannounced(&mut self, id: &DeliberationId) -> Vec<Unannounced> {
        let loaded = self.committees.get_mut(id);
        loaded.map(|it| std::mem::take(&mut it.unannounced)).unwrap_or_default()
    }

    /// Stores a committee's head, and drops the sealed positions that are no longer needed.
    pub fn witness(&self, database: &Database, id: &DeliberationId) -> Result<()> {
        let loaded = self.committees.get(id).ok_or_else(vanished)?;
        if loaded.is_vault_spent() {
            database.empty_vault(id)?;
        }
        database.set_head(&journal_name(id), loaded.journal.head())
    }
}
