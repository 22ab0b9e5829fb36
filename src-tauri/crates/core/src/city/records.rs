//! The city's journals on disk: loading them, checking them, and the files derived from them.

use std::{collections::BTreeSet, fs, path::PathBuf};

use city_protocol::{
    Code, DeliberationId, Error, Result,
    city::{Audit, Fault},
    committee::Act,
};
use city_rules::{
    annals,
    committee::{Committee, Event, Vault},
};
use city_store::{
    database::Purpose,
    files,
    journal::{Journal, Line},
};
use serde::de::DeserializeOwned;

use super::{
    Writer,
    annals::JOURNAL,
    deliveries::{Consequences, mails},
    prompts, setbacks,
};

const DELIBERATIONS: &str = "deliberations";

pub struct Sitting {
    pub committee: Committee,
    pub journal: Journal,
    pub vault: Vault,
}

/// A committee's journal, by its path in the city's folder.
pub fn journal_name(id: &DeliberationId) -> String {
    format!("{DELIBERATIONS}/{id}/events.jsonl")
}

impl Writer {
    pub(super) fn committee_folder(&self, id: &DeliberationId) -> PathBuf {
        self.place.path.join(DELIBERATIONS).join(id.as_str())
    }

    /// Loads each journal that is not yet loaded, damaged ones too: they may have been put right.
    pub(super) fn load_journals(&mut self) -> Result<()> {
        self.damaged.clear();
        if self.book.is_none() {
            self.load_book()?;
        }
        // The database also knows of journals whose whole folder was removed.
        let written = self.database.journals()?;
        let written = written.iter().filter_map(|name| name.split('/').nth(1)?.parse().ok());
        let folders = fs::read_dir(self.place.path.join(DELIBERATIONS)).into_iter().flatten();
        let found = folders.filter_map(|folder| folder.ok()?.file_name().to_str()?.parse().ok());
        for id in written.chain(found).collect::<BTreeSet<DeliberationId>>() {
            if !self.committees.contains_key(&id) {
                self.load_committee(id)?;
            }
        }
        self.setbacks.examine(&self.database, &self.place.path, &mut self.damaged)
    }

    fn load_committee(&mut self, id: DeliberationId) -> Result<()> {
        let name = journal_name(&id);
        let (path, witnessed) = (self.place.path.join(&name), self.database.head(&name)?);
        let dormant = if witnessed.seq == 0 { self.load_dormant(&id) } else { Ok(false) };
        let read = match dormant {
            Ok(true) => return Ok(()),
            dormant => dormant.and_then(|_| Journal::read::<Event>(&path, &witnessed)),
        };
        let (journal, lines) = match read {
            Ok(read) => read,
            Err(fault) => {
                self.damaged.insert(name, fault);
                return Ok(());
            }
        };
        // With no line, it is the folder of an opening that was never acknowledged.
        let Some(first) = lines.first() else { return Ok(()) };
        let Some(mut committee) = Committee::begin(&first.record).filter(|it| it.record().id == id)
        else {
            let message = "Its first event does not open this committee.".to_owned();
            self.damaged.insert(name, Fault { path, line: Some(1), message });
            return Ok(());
        };

        let mut undelivered = Vec::new();
        for line in &lines {
            if line.record.seq > 1 {
                committee.apply(&line.record);
            }
            undelivered.push(if line.record.seq > witnessed.seq {
                self.consequences(&committee, &line.record, line.request.as_deref())
            } else {
                // Whatever became of the database, a step that is owed must be in a mailbox.
                Consequences::only(mails(&committee, &line.record, |delivery| delivery.owed))
            });
        }
        for consequences in &mut undelivered {
            consequences.mails.retain(|mail| match mail.purpose {
                _ if self.is_in_mailbox(mail) => false,
                Purpose::Duty { seq, .. } => {
                    committee.duty(&mail.to, seq).is_some_and(|duty| duty.overdue.is_none())
                }
                _ => witnessed.seq > 0 || !committee.record().status.is_over(),
            });
        }
        let earlier = lines.iter().skip(1).map(Line::head_before);
        self.database.note_history(&name, journal.head().seq, earlier)?;
        let vault = self.database.vault(&id)?;
        self.committees.insert(id.clone(), Sitting { committee, journal, vault });
        self.deliver(&id, undelivered);
        self.follow_through(&id);
        Ok(())
    }

    pub(super) fn check_sound(&self, journal: &str) -> Result<()> {
        let Some(Fault { path, line, message }) = self.damaged.get(journal) else { return Ok(()) };
        let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
        let hint = if self.setbacks.is_older(journal) {
            "To go on from it, accept it in City settings, or with `agents-city verify --accept`."
        } else {
            "Put the file back as it was, from a backup. Then run the health check in Settings, or \
             `agents-city verify`."
        };
        Err(Error::new(Code::Damaged, format!("{}{line}: {message}", path.display()), hint))
    }

    pub(super) fn act(&self, committee: &Committee) -> Result<Act> {
        let path = self.committee_folder(&committee.record().id).join("ACT.md");
        let parent = committee.record().parent.as_ref().and_then(|id| self.committees.get(id));
        Ok(Act { markdown: prompts::act(committee, parent.map(|it| &it.committee))?, path })
    }

    /// Writes `state.json` and `ACT.md`. Neither is ever read back as state.
    pub(super) fn write_derived(&self, id: &DeliberationId) -> Result<()> {
        let Some(Sitting { committee, .. }) = self.committees.get(id) else { return Ok(()) };
        let state = serde_json::to_string_pretty(committee.record()).map_err(Error::internal)?;
        files::write_derived(&self.committee_folder(id).join("state.json"), &format!("{state}\n"))?;
        let act = self.act(committee)?;
        files::write_derived(&act.path, &act.markdown)
    }

    /// Reads every journal from disk again, and holds it against what this core wrote.
    pub(super) fn audit(&mut self) -> Result<Audit> {
        self.refresh();
        self.database.doubt();
        setbacks::keep_database_sound(self);
        self.load_journals()?;
        let (mut journals, mut events) = (0, 0);
        let mut count = |name: String, checked: Result<u32, Fault>| match checked {
            Ok(seq) => (journals, events) = (journals + u32::from(seq > 0), events + seq),
            // Nothing more is written to it, so that putting a backup in its place loses nothing.
            Err(fault) => _ = self.damaged.insert(name, fault),
        };
        if let Some(book) = &mut self.book {
            count(JOURNAL.to_owned(), check::<annals::Event>(&mut book.journal));
        }
        // One that the original tool wrote has no journal yet.
        for (id, sitting) in self.committees.iter_mut().filter(|(_, it)| it.journal.head().seq > 0)
        {
            count(journal_name(id), check::<Event>(&mut sitting.journal));
        }
        let ids = self.committees.keys().filter(|id| self.check_sound(&journal_name(id)).is_ok());
        ids.cloned().collect::<Vec<_>>().iter().for_each(|id| self.follow_through(id));
        self.changed = true;

        self.setbacks.examine(&self.database, &self.place.path, &mut self.damaged)?;
        let mut faults = setbacks::faults(self);
        faults.extend(self.audit_offices());
        Ok(Audit {
            ok: faults.is_empty(),
            journals,
            events,
            faults,
            setbacks: setbacks::list(self),
        })
    }
}

/// Counts a sound journal's events, and takes it as it now is: an editor may have saved it again.
fn check<E: DeserializeOwned>(journal: &mut Journal) -> Result<u32, Fault> {
    let (on_disk, _) = Journal::read::<E>(journal.path(), journal.head())?;
    if on_disk.head() != journal.head() {
        let message = "Events were added to it that City Hall did not write.".to_owned();
        return Err(Fault {
            path: journal.path().to_owned(),
            line: Some(journal.head().seq + 1),
            message,
        });
    }
    *journal = on_disk;
    Ok(journal.head().seq)
}
