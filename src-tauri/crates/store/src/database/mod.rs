//! A city's private database: what the core must remember and no agent may read.

mod conversations;
mod copies;
mod mail;
mod recent;
mod search;
mod secrets;
mod transcripts;
mod usage;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use city_protocol::{Code, Error, Result, city::Fault};
use rusqlite::{Connection, ErrorCode, Params, Row, params};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{files, journal::Head};
pub(crate) use copies::{arrive, check_format, copy_to_travel, pause_if_busy};
pub use mail::{Mail, Purpose};
pub use recent::{Mark, Recent};
pub use search::{Messages, Origin};
pub use transcripts::Bookmark;
pub use usage::{Brake, TurnId};

const FORMAT: u32 = 1;
const FILE: &str = "city.sqlite3";
const BACKUP: &str = "city.backup.sqlite3";
const BACKUP_EVERY: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug)]
pub struct Database {
    connection: Connection,
    path: PathBuf,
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
    /// Opens the database in `folder`. A damaged one is set aside, its backup or an empty one
    /// takes its place, and the fault says so.
    pub fn open(folder: &Path) -> Result<(Self, Option<Fault>)> {
        files::create_private_folder(folder)?;
        let path = folder.join(FILE);
        if let Some(database) = Self::open_if_sound(&path)? {
            return Ok((database, None));
        }
        let aside = set_aside(&path)?;
        let restored = match fs::read(folder.join(BACKUP)) {
            Ok(backup) => files::write_private(&path, &backup).and(Self::open_if_sound(&path))?,
            Err(_) => None,
        };
        let (database, loss) = match restored {
            Some(database) => {
                database.forget_unanswered()?;
                (database, "Conversations since its last daily backup are missing")
            }
            None => {
                set_aside(&path)?;
                let empty = Self::open_if_sound(&path)?;
                (
                    empty.ok_or_else(|| Error::io("create", &path, "it is damaged"))?,
                    "Conversations start afresh",
                )
            }
        };
        let message = format!("It was damaged, and is set aside. {loss}. Decisions are whole.");
        Ok((database, Some(Fault { path: aside, line: None, message })))
    }

    fn open_if_sound(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            // SQLite gives its side files the mode of this one.
            files::write_private(path, b"")?;
        }
        let (connection, format) = match connect(path) {
            Ok(Some(sound)) => sound,
            Ok(None) => return Ok(None),
            Err(error) => {
                return match error.sqlite_error_code() {
                    Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Ok(None),
                    _ => Err(Error::io("open", path, error)),
                };
            }
        };
        let database = Self { connection, path: path.to_owned() };
        match format {
            0 => database
                .transaction(Durability::Synced, |new| new.batch(include_str!("schema.sql")))?,
            FORMAT => {}
            _ => return Err(too_new(path)),
        }
        Ok(Some(database))
    }

    /// Once a day: copies the database beside itself, and forgets replies over a week old.
    pub fn back_up_if_due(&self) -> Result<()> {
        let backup = self.path.with_file_name(BACKUP);
        let age = fs::metadata(&backup).and_then(|file| file.modified()).map(|at| at.elapsed());
        if matches!(age, Ok(Ok(age)) if age < BACKUP_EVERY) {
            return Ok(());
        }
        self.execute("DELETE FROM replies WHERE at < unixepoch('now', '-7 days')", [])?;
        let draft = backup.with_extension("draft");
        files::write_private(&draft, b"")?;
        self.execute("VACUUM INTO ?", [draft.to_string_lossy()])?;
        fs::rename(&draft, &backup).map_err(|error| Error::io("replace", &backup, error))
    }

    pub fn transaction<T>(
        &self,
        durability: Durability,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        self.batch(match durability {
            Durability::Synced => "PRAGMA synchronous = FULL",
            Durability::Derived => "PRAGMA synchronous = NORMAL",
        })?;
        let transaction = self.connection.unchecked_transaction().map_err(self.failure())?;
        let done = work(self)?;
        transaction.commit().map_err(self.failure())?;
        self.batch("PRAGMA synchronous = NORMAL")?;
        Ok(done)
    }

    pub fn head(&self, journal: &str) -> Result<Head> {
        let head = |row: &Row| Ok(Head { seq: row.get(0)?, hash: row.get(1)? });
        let sql = "SELECT seq, hash FROM heads WHERE journal = ?";
        Ok(self.rows(sql, [journal], head)?.pop().unwrap_or_default())
    }

    /// The name of every journal that has been written to.
    pub fn journals(&self) -> Result<Vec<String>> {
        self.rows("SELECT journal FROM heads", [], |row| row.get(0))
    }

    pub fn set_head(&self, journal: &str, head: &Head) -> Result<()> {
        self.execute("REPLACE INTO heads VALUES (?, ?, ?)", params![journal, head.seq, head.hash])
    }

    /// The reply that a request has already had.
    pub fn reply(&self, request: &str) -> Result<Option<Value>> {
        Ok(self.values("SELECT reply FROM replies WHERE request = ?", [request])?.pop())
    }

    pub fn set_reply(&self, request: &str, reply: &impl Serialize) -> Result<()> {
        self.execute(
            "REPLACE INTO replies (request, reply) VALUES (?, ?)",
            [request, &json(reply)?],
        )
    }

    fn failure(&self) -> impl Fn(rusqlite::Error) -> Error {
        |error| Error::io("use the database", &self.path, error)
    }

    fn batch(&self, sql: &str) -> Result<()> {
        self.connection.execute_batch(sql).map_err(self.failure())
    }

    fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        let statement = self.connection.prepare_cached(sql);
        statement.and_then(|mut it| it.execute(params)).map(drop).map_err(self.failure())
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
        values.collect::<Result<_, _>>().map_err(|error| Error::io("read", &self.path, error))
    }
}

/// Gives the connection and the format version, unless the file fails SQLite's own check.
fn connect(path: &Path) -> rusqlite::Result<Option<(Connection, u32)>> {
    let connection = Connection::open(path)?;
    if connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        return Ok(None);
    }
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
    let format = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    Ok(Some((connection, format)))
}

fn too_new(path: &Path) -> Error {
    let message = format!("{} was written by a later City Hall.", path.display());
    Error::new(Code::ReadOnly, message, "Update City Hall.")
}

fn set_aside(path: &Path) -> Result<PathBuf> {
    let name = format!("damaged-{}.sqlite3", uuid::Uuid::new_v4().simple());
    for suffix in ["-wal", "-shm", ""] {
        let from = path.with_file_name(format!("{FILE}{suffix}"));
        if from.exists() {
            let to = path.with_file_name(format!("{name}{suffix}"));
            fs::rename(&from, to).map_err(|error| Error::io("set aside", &from, error))?;
        }
    }
    Ok(path.with_file_name(name))
}

fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn head(seq: u32) -> Head {
        Head { seq, hash: "h".to_owned() }
    }

    #[test]
    fn a_damaged_database_is_set_aside_and_its_backup_takes_over() {
        let folder = tempfile::tempdir().unwrap();
        let (database, _) = Database::open(folder.path()).unwrap();
        database.set_head("j", &head(1)).unwrap();
        database.back_up_if_due().unwrap();
        database.set_head("j", &head(2)).unwrap();
        database.back_up_if_due().unwrap();
        drop(database);
        fs::write(folder.path().join(FILE), "not a database, whatever its name").unwrap();

        let (database, fault) = Database::open(folder.path()).unwrap();
        assert_eq!(database.head("j").unwrap(), head(1));
        assert!(fs::read_to_string(fault.unwrap().path).unwrap().starts_with("not a database"));
    }

    #[test]
    fn a_failed_transaction_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (database, _) = Database::open(folder.path()).unwrap();
        let failed = database.transaction(Durability::Synced, |database| {
            database.set_head("j", &head(1))?;
            Err::<(), _>(Error::internal("a test"))
        });
        assert!(failed.is_err());
        assert_eq!(database.head("j").unwrap(), Head::default());
    }

    #[test]
    fn a_later_format_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        Database::open(folder.path()).unwrap().0.batch("PRAGMA user_version = 2").unwrap();
        assert_eq!(Database::open(folder.path()).unwrap_err().code, Code::ReadOnly);
    }
}
