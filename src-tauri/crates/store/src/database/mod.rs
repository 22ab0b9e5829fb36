//! A city's private database: what the core must remember and no agent may read.

mod annexes;
mod aside;
mod backups;
mod conversations;
mod copies;
mod erasing;
mod heads;
mod layout;
mod mail;
mod opening;
mod pages;
mod rebuilding;
mod recent;
mod salvage;
mod search;
mod secrets;
mod soundness;
mod tables;
#[cfg(test)]
mod tests;
mod transcripts;
mod usage;
mod witness;

use std::cell::RefCell;

use rusqlite::{Connection, Params, Row};
use serde::de::DeserializeOwned;

use crate::prelude::*;
pub use annexes::{Annex, Annexes};
pub use aside::Aside;
use aside::Asides;
pub(crate) use copies::{arrive, check_format, copy_to_travel, pause_if_busy};
use layout::FILE;
pub(crate) use layout::files_in;
pub use mail::{Correction, Mail, Purpose};
pub use recent::{Mark, Recent};
pub use search::{Messages, Origin};
use soundness::{Doubt, LastSeen};
pub use transcripts::Bookmark;
pub use usage::{Brake, TurnId};
use witness::Witness;

const FORMAT: u32 = 1;
const SCHEMA: &str = include_str!("schema.sql");
const SCHEMA_ADDITIONS: &str = include_str!("schema_additions.sql");

#[derive(Debug)]
pub struct Database {
    /// It is first, so that they have closed before the connection does.
    asides: Asides,
    connection: Connection,
    path: PathBuf,
    /// A copy has none.
    witness: Option<RefCell<Witness>>,
    last_seen: LastSeen,
    doubt: Doubt,
}

/// Whether a transaction must survive a power cut. Every one survives a crash of the core.
#[derive(Debug, Clone, Copy)]
pub enum Durability {
    /// It is the only record of something that is about to be acknowledged.
    Synced,
    /// It follows from a journal, and can be derived again.
    Derived,
}

impl Database {
    fn unwitnessed(connection: Connection, path: &Path) -> Self {
        let (last_seen, doubt) = (LastSeen::now(path), Doubt::default());
        let asides = Asides::default();
        Self { asides, connection, path: path.to_owned(), witness: None, last_seen, doubt }
    }

    fn folder(&self) -> &Path {
        files::folder_of(&self.path)
    }

    pub fn transaction<T>(
        &self,
        durability: Durability,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        if let Durability::Derived = durability {
            return self.transaction_of(work);
        }
        self.batch("PRAGMA synchronous = FULL")?;
        let done = self.transaction_of(|it| {
            let done = work(it)?;
            Ok((done, it.rows("UPDATE age SET age = age + 1 RETURNING age", [], |row| row.get(0))?))
        });
        self.batch("PRAGMA synchronous = NORMAL")?;
        let (done, age): (T, Vec<i64>) = done?;
        // Afterwards, so that no crash leaves a witness which is ahead of a sound database.
        self.tell_witness(Durability::Derived, |it| {
            it.age = age.into_iter().fold(it.age, i64::max)
        });
        Ok(done)
    }

    /// Does all of some work or none. Within another transaction, it is a part of that.
    fn transaction_of<T>(&self, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        if !self.connection.is_autocommit() {
            return work(self);
        }
        self.writing(|| {
            let transaction = self.connection.unchecked_transaction().map_err(self.failure())?;
            let done = work(self)?;
            transaction.commit().map_err(self.failure()).and(Ok(done))
        })
    }

    /// Tells the changes that this makes to the file from those that anything else has made.
    fn writing<T>(&self, write: impl FnOnce() -> T) -> T {
        if !self.connection.is_autocommit() || self.is_in_doubt() {
            return write();
        }
        let done = write();
        self.last_seen.update(&self.path);
        done
    }

    /// The database has the change too, so a witness that cannot be written stops no work.
    fn tell_witness(&self, durability: Durability, change: impl FnOnce(&mut Witness)) {
        let Some(witness) = &self.witness else { return };
        change(&mut witness.borrow_mut());
        if let Err(error) = witness.borrow().write(self.folder(), durability) {
            tracing::warn!("{error}");
        }
    }

    /// The reply that a request has already had.
    pub fn reply<T: DeserializeOwned>(&self, request: &str) -> Result<Option<T>> {
        Ok(self.values("SELECT reply FROM replies WHERE request = ?", [request])?.pop())
    }

    pub fn set_reply(&self, request: &str, reply: &impl Serialize) -> Result<()> {
        self.execute(
            "REPLACE INTO replies (request, reply) VALUES (?, ?)",
            [request, &json(reply)?],
        )
    }

    pub fn forget_old_replies(&self) -> Result<()> {
        self.execute("DELETE FROM replies WHERE at < unixepoch('now', '-7 days')", [])
    }

    fn failure(&self) -> impl Fn(rusqlite::Error) -> Error {
        |error| match soundness::is_damage(&error) {
            true => damage(&self.doubt, &self.path, error),
            false => Error::io("use the database", &self.path, error),
        }
    }

    fn batch(&self, sql: &str) -> Result<()> {
        self.writing(|| self.connection.execute_batch(sql)).map_err(self.failure())
    }

    fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        let execute = || self.connection.prepare_cached(sql)?.execute(params);
        self.writing(execute).map(drop).map_err(self.failure())
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let statement = self.connection.prepare_cached(sql);
        statement.and_then(|mut it| it.query_map(params, read)?.collect()).map_err(self.failure())
    }

    /// Reads the first column of each row as JSON.
    fn values<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        let texts: Vec<String> = self.rows(sql, params, |row| row.get(0))?;
        let values = texts.iter().map(|text| serde_json::from_str(text));
        values.collect::<Result<_, _>>().map_err(|error| match error.is_data() {
            true => Error::io("read", &self.path, error),
            false => damage(&self.doubt, &self.path, error),
        })
    }
}

fn damage(doubt: &Doubt, path: &Path, cause: impl std::fmt::Display) -> Error {
    doubt.raise();
    let message = format!("{} is damaged: {cause}.", path.display());
    Error::new(Code::Damaged, message, "Try again. City Hall saves what is sound in it first.")
        .owner_message("The file that holds this city's conversations is damaged.")
}

fn too_new(path: &Path) -> Error {
    let message = format!("{} was written by a later City Hall.", path.display());
    Error::new(Code::ReadOnly, message, "Update City Hall.")
}

fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}
