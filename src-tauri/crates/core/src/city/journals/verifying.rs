//! Holding the journals on disk against what this core wrote.

use city_protocol::city::Fault;
use city_store::{database::Database, journal::Journal};
use serde::de::IgnoredAny;

use super::{JOURNAL, Journals, journal_name};
use crate::prelude::*;

/// The journals that have just been read, and hold all that was written to them.
#[derive(Default)]
pub struct Sound(BTreeSet<PathBuf>);

impl Journals {
    /// The slow part of [`Self::verify`], for another thread.
    pub fn rereading(&self) -> impl FnOnce() -> Sound + Send + use<> {
        let committees = self.committees.values().filter(|it| !it.is_dormant());
        let all = self.shared.iter().map(|it| &it.journal).chain(committees.map(|it| &it.journal));
        let all: Vec<_> = all.cloned().collect();
        move || {
            let sound = all.iter().filter(|journal| reread(journal).is_ok());
            Sound(sound.map(|journal| journal.path().to_owned()).collect())
        }
    }

    /// Reads the other journals from disk again. Gives how many are sound in all, and how many
    /// events they hold.
    pub fn verify(&mut self, database: &Database, sound: &Sound) -> Result<(u32, u32)> {
        self.load(database)?;
        let (mut journals, mut events) = (0, 0);
        let mut count = |name: &str, checked: Result<u32, Fault>| match checked {
            Ok(seq) => (journals, events) = (journals + u32::from(seq > 0), events + seq),
            // Nothing more is written to it, so that putting a backup in its place loses nothing.
            Err(fault) => self.damage.note(name, fault),
        };
        if let Some(shared) = &mut self.shared {
            count(JOURNAL, check(&mut shared.journal, sound));
        }
        for (id, loaded) in self.committees.iter_mut().filter(|(_, it)| !it.is_dormant()) {
            count(&journal_name(id), check(&mut loaded.journal, sound));
        }
        self.damage.examine(database, &self.folder)?;
        Ok((journals, events))
    }
}

/// The hashes show that these are the events that were read before. More may follow them.
fn reread(journal: &Journal) -> Result<Journal, Fault> {
    Journal::replay::<IgnoredAny>(journal.path(), journal.head(), drop)
}

/// Counts a sound journal's events, and takes it as it now is: an editor may have saved it again.
fn check(journal: &mut Journal, Sound(sound): &Sound) -> Result<u32, Fault> {
    if sound.contains(journal.path()) && journal.has_its_length() {
        return Ok(journal.head().seq);
    }
    let on_disk = reread(journal)?;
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
