//! Opening a database, and opening it again when there is reason to doubt it.

use std::cell::RefCell;

use rusqlite::Connection;

use super::{
    Database, Durability, SCHEMA_ADDITIONS,
    backups::Extent,
    layout::{self, FILE, RESCUED},
    rebuilding,
    salvage::Draft,
    soundness::{self, Mishap},
    witness::Witness,
};
use crate::prelude::*;

impl Database {
    /// Opens the database in `folder`, or makes the first. One that was lost, damaged or replaced
    /// is rebuilt, and [`Self::notices`] says so.
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self::open_or_rebuild(folder, false)?.0)
    }

    /// The same, where there is known to have been one, even if no trace of it is left.
    pub fn open_again(folder: &Path) -> Result<Self> {
        Ok(Self::open_or_rebuild(folder, true)?.0)
    }

    /// Also says whether it was rebuilt.
    fn open_or_rebuild(folder: &Path, had_one: bool) -> Result<(Self, bool)> {
        files::create_private_folder(folder)?;
        let (path, witness) = (folder.join(FILE), Witness::read(folder));
        let mishap = match examine(folder, witness.as_ref())? {
            Ok(connection) => return Ok((Self::take_up(connection, &path, witness)?, false)),
            Err(mishap) => mishap,
        };
        layout::sweep(folder)?;
        let is_trace = |name: &std::ffi::OsString| !name.to_string_lossy().starts_with(FILE);
        let is_first = matches!(mishap, Mishap::Missing | Mishap::Emptied)
            && !had_one
            && !layout::files_in(folder).iter().any(is_trace);
        if is_first {
            layout::remove_side_files(&path)?;
            Draft::begin(folder)?.finish(&path)?;
        } else {
            rebuilding::rebuild(folder, mishap, witness.as_ref())?;
        }
        let connection = Connection::open(&path).map_err(|it| Error::io("open", &path, it))?;
        let database = Self::take_up(connection, &path, witness)?;
        if !is_first {
            database.add_generation(false)?;
        }
        Ok((database, !is_first))
    }

    fn take_up(connection: Connection, path: &Path, before: Option<Witness>) -> Result<Self> {
        soundness::keep_log(&connection, false).map_err(|it| Error::io("open", path, it))?;
        let mut database = Self::unwitnessed(connection, path);
        // A freed page is wiped, so that it cannot pass for a sound one after damage.
        database.batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; \
             PRAGMA fullfsync = ON",
        )?;
        if !database.has_table("age")? {
            database.transaction_of(|it| it.batch(SCHEMA_ADDITIONS))?;
        }
        if let Some((day, spent)) = before.as_ref().and_then(|it| it.spent.as_ref()) {
            database.make_up_spending(day, spent)?;
        }
        if let Some(brake) = before.as_ref().map(|it| &it.brake).filter(|it| it.paused)
            && !database.brake()?.paused
        {
            database.set_brake(brake)?;
        }
        let Extent { salt, age, .. } =
            Extent::of(&database.connection).map_err(database.failure())?;
        let (brake, spent) = (database.brake()?, database.latest_spending()?);
        let witness = Witness { salt, age, brake, spent };
        if before.as_ref() != Some(&witness) {
            witness.write(database.folder(), Durability::Synced)?;
        }
        database.witness = Some(RefCell::new(witness));
        Ok(database)
    }

    pub(super) fn has_table(&self, name: &str) -> Result<bool> {
        let names = soundness::table_names(&self.connection).map_err(self.failure())?;
        Ok(names.iter().any(|it| it == name))
    }

    /// Has the next [`Self::keep_sound`] read the whole file.
    pub fn doubt(&self) {
        self.doubt.raise();
    }

    pub(super) fn is_in_doubt(&self) -> bool {
        self.doubt.is_raised() || self.last_seen.has_changed(&self.path)
    }

    /// Checks the file if a query has met damage or something else has changed it, and rebuilds it
    /// if need be. True if it did: it may then lack the latest of what the caller has stored.
    pub fn keep_sound(&mut self) -> Result<bool> {
        let folder = self.folder().to_owned();
        // A home folder that has been moved away is not made again.
        if !self.is_in_doubt() || !files::folder_of(&folder).exists() {
            return Ok(false);
        }
        self.doubt();
        self.asides.wait();
        files::create_private_folder(&folder)?;
        if let Some(witness) = self.witness.take() {
            if let Err(error) = witness.borrow().write(&folder, Durability::Synced) {
                tracing::warn!("{error}");
            }
            if self.last_seen.is_gone(&self.path)
                && let Ok(copy) = self.copy()
            {
                files::relocate(&copy, &folder.join(RESCUED))?;
            }
        }
        soundness::keep_log(&self.connection, true).map_err(self.failure())?;
        self.connection = Connection::open_in_memory().map_err(self.failure())?;
        let was_rebuilt;
        (*self, was_rebuilt) = Self::open_or_rebuild(&folder, true)?;
        Ok(was_rebuilt)
    }
}

/// Opens the file if it is sound, is this city's, and has not gone back in time.
fn examine(folder: &Path, witness: Option<&Witness>) -> Result<Result<Connection, Mishap>> {
    Ok(soundness::open_if_sound(&folder.join(FILE))?.and_then(|connection| {
        let own = Extent::of(&connection).map_err(|_| Mishap::Damaged)?;
        if witness.is_some_and(|it| it.salt != own.salt) {
            return Err(Mishap::Foreign);
        }
        let is_older = witness.is_some_and(|it| own.age < it.age)
            || Extent::of_newest_backup(folder).is_some_and(|it| own.is_less_than(&it))
            || folder.join(RESCUED).exists();
        if is_older { Err(Mishap::Older) } else { Ok(connection) }
    }))
}
