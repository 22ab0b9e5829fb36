//! The database that holds a city's checkpoints. Each content is in it once, under its digest.
//!
//! It is one file rather than many, so that the first copy of a large folder is synced once.

use std::{fmt::Display, fs, path::Path, time::Duration};

use city_protocol::{Code, Error, Result, Time, change::ChangeId};
use rusqlite::{Connection, ErrorCode, Params, Row, Transaction, TransactionBehavior, params};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest as _, Sha256};

use super::record::Record;

const FORMAT: u32 = 1;
const SCHEMA: &str = "
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    BEGIN;
    CREATE TABLE contents (digest BLOB PRIMARY KEY, bytes BLOB NOT NULL);
    CREATE TABLE latest (target BLOB PRIMARY KEY, tree BLOB NOT NULL, used TEXT NOT NULL);
    CREATE TABLE turns (id TEXT PRIMARY KEY, ended TEXT, record BLOB NOT NULL);
    PRAGMA user_version = 1;
    COMMIT;";
/// Another turn may be making the first copy of a large folder.
const PATIENCE: Duration = Duration::from_secs(10 * 60);

pub type Digest = [u8; 32];

pub fn digest(bytes: &[u8]) -> Digest {
    Sha256::digest(bytes).into()
}

pub fn fault(cause: impl Display) -> Error {
    let message = format!("The copies that Undo needs could not be read or saved: {cause}.");
    Error::new(Code::Io, message, "Check that the disk has room, then try again.")
}

pub struct Store(Connection);

impl Store {
    /// A file that is no longer a database is set aside, so that later turns are protected again.
    pub fn open(folder: &Path) -> Result<Self> {
        let opening = fs::File::create(folder.join("opening.lock")).map_err(fault)?;
        opening.lock().map_err(fault)?;
        let path = folder.join("checkpoints.sqlite3");
        let is_damage = |code| matches!(code, ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt);
        let connected = match connect(&path) {
            Err(error) if error.sqlite_error_code().is_some_and(is_damage) => {
                fs::rename(&path, path.with_extension("damaged")).map_err(fault)?;
                connect(&path)
            }
            connected => connected,
        };
        match connected.map_err(fault)? {
            (connection, ..=FORMAT) => Ok(Self(connection)),
            _ => Err(Error::new(
                Code::ReadOnly,
                "This city's checkpoints were made by a newer City Hall.",
                "Update City Hall.",
            )),
        }
    }

    /// All of `work` is stored or none, and no other checkpoint or undo runs meanwhile.
    pub fn writing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction =
            Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate).map_err(fault)?;
        let done = work()?;
        transaction.commit().map_err(fault).and(Ok(done))
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Digest> {
        let digest = digest(bytes);
        self.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", params![digest, bytes])?;
        Ok(digest)
    }

    pub fn get(&self, wanted: &Digest) -> Result<Vec<u8>> {
        let sql = "SELECT bytes FROM contents WHERE digest = ?";
        let bytes: Option<Vec<u8>> = self.rows(sql, [wanted], |row| row.get(0))?.pop();
        bytes.filter(|bytes| digest(bytes) == *wanted).ok_or_else(|| {
            let hint = "Restore the file from a backup of your own.";
            Error::new(Code::Damaged, "The checkpoint's copy is damaged.", hint)
        })
    }

    pub fn put_value(&self, value: &impl Serialize) -> Result<Digest> {
        self.put(&postcard::to_stdvec(value).map_err(fault)?)
    }

    pub fn value<T: DeserializeOwned>(&self, digest: &Digest) -> Result<T> {
        postcard::from_bytes(&self.get(digest)?).map_err(fault)
    }

    /// An empty value stands in for a damaged one.
    pub fn value_if_whole<T: DeserializeOwned + Default>(&self, digest: &Digest) -> Result<T> {
        match self.value(digest) {
            Err(error) if error.code == Code::Damaged => Ok(T::default()),
            read => read,
        }
    }

    pub fn sizes(&self) -> Result<Vec<(Digest, u32)>> {
        self.rows("SELECT digest, length(bytes) FROM contents", [], |row| row.try_into())
    }

    pub fn remove(&self, digest: &Digest) -> Result<()> {
        self.execute("DELETE FROM contents WHERE digest = ?", [digest])
    }

    /// The tree that a mount had when it was last looked at.
    pub fn latest(&self, target: &Path) -> Result<Option<Digest>> {
        let sql = "SELECT tree FROM latest WHERE target = ?";
        Ok(self.rows(sql, [target.as_os_str().as_encoded_bytes()], |row| row.get(0))?.pop())
    }

    pub fn set_latest(&self, target: &Path, tree: &Digest, used: Time) -> Result<()> {
        let row = params![target.as_os_str().as_encoded_bytes(), tree, used.to_string()];
        self.execute("REPLACE INTO latest VALUES (?, ?, ?)", row)
    }

    /// The most recently used first.
    pub fn latest_trees(&self) -> Result<Vec<Digest>> {
        self.rows("SELECT tree FROM latest ORDER BY used DESC", [], |row| row.get(0))
    }

    pub fn forget_latest(&self, tree: &Digest) -> Result<()> {
        self.execute("DELETE FROM latest WHERE tree = ?", [tree])
    }

    pub fn forget_before(&self, time: Time) -> Result<()> {
        self.execute("DELETE FROM latest WHERE used < ?", [time.to_string()])?;
        self.execute("DELETE FROM turns WHERE ended < ?", [time.to_string()])
    }

    pub fn put_record(&self, record: &Record) -> Result<()> {
        let ended = record.ending.as_ref().map(|ending| ending.at.to_string());
        let bytes = postcard::to_stdvec(record).map_err(fault)?;
        let sql = "INSERT INTO turns VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET ended = ?2, record = ?3";
        self.execute(sql, params![record.id.as_str(), ended, bytes])
    }

    pub fn forget_record(&self, id: &ChangeId) -> Result<()> {
        self.execute("DELETE FROM turns WHERE id = ?", [id.as_str()])
    }

    pub fn record(&self, id: &ChangeId) -> Result<Option<Record>> {
        Ok(self.records("SELECT record FROM turns WHERE id = ?", [id.as_str()])?.pop())
    }

    pub fn unfinished(&self) -> Result<Vec<Record>> {
        self.records("SELECT record FROM turns WHERE ended IS NULL", [])
    }

    /// Newest first.
    pub fn finished(&self) -> Result<Vec<Record>> {
        let sql = "SELECT record FROM turns WHERE ended NOT NULL ORDER BY ended DESC, rowid DESC";
        self.records(sql, [])
    }

    fn records(&self, sql: &str, params: impl Params) -> Result<Vec<Record>> {
        let stored: Vec<Vec<u8>> = self.rows(sql, params, |row| row.get(0))?;
        stored.iter().map(|bytes| postcard::from_bytes(bytes).map_err(fault)).collect()
    }

    fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        self.0.prepare_cached(sql).and_then(|mut it| it.execute(params)).map(drop).map_err(fault)
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.0.prepare_cached(sql).map_err(fault)?;
        statement.query_map(params, read).and_then(Iterator::collect).map_err(fault)
    }
}

fn connect(path: &Path) -> rusqlite::Result<(Connection, u32)> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.pragma_update(None, "journal_size_limit", 4 << 20)?;
    let format = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if format == 0 {
        connection.execute_batch(SCHEMA)?;
    }
    Ok((connection, format))
}
