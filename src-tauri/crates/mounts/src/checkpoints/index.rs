//! The list of the changes on record. Nothing lives only here: a database that cannot be used is
//! made again from the records.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::Path,
};

use city_protocol::{Code, Error, Result, change::ChangeId};
use rusqlite::{Connection, params, types::FromSqlError};

use super::{
    Checkpoints, fault, format1,
    record::Head,
    records::{decode, encode},
};

const FILE: &str = "checkpoints.sqlite3";
const FORMAT: u32 = 2;
const SCHEMA: &str = "
    CREATE TABLE turns (id TEXT PRIMARY KEY, ended TEXT NOT NULL, head BLOB NOT NULL);
    CREATE INDEX by_end ON turns (ended);
    PRAGMA user_version = 2;";

pub struct Index<'a> {
    checkpoints: &'a Checkpoints,
    _alone: File,
}

impl Checkpoints {
    pub(super) fn index(&self) -> Result<Index<'_>> {
        let lock = File::create(self.folder.join("opening.lock")).map_err(fault)?;
        lock.lock().map_err(fault)?;
        Ok(Index { checkpoints: self, _alone: lock })
    }
}

impl Index<'_> {
    /// Takes over what an earlier release stored, and refuses what a later one did.
    pub fn prepare(&self) -> Result<()> {
        let connection = Connection::open(self.checkpoints.folder.join(FILE)).map_err(fault)?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0)) {
            Ok(FORMAT) => return Ok(()),
            Ok(1) => format1::migrate(&connection, self.checkpoints)?,
            Ok(0) | Err(_) => {}
            Ok(_) => {
                let message = "This city's checkpoints were made by a newer City Hall.";
                return Err(Error::new(Code::ReadOnly, message, "Update City Hall."));
            }
        }
        drop(connection);
        self.rebuild()
    }

    /// Its record must be stored first.
    pub fn put(&self, head: &Head) -> Result<()> {
        let bytes = encode(head)?;
        self.with(|connection| insert(connection, head, &bytes))
    }

    /// Newest first.
    pub fn heads(&self, most: usize, is_wanted: impl Fn(&Head) -> bool) -> Result<Vec<Head>> {
        self.with(|connection| {
            let sql = "SELECT head FROM turns ORDER BY ended DESC, rowid DESC";
            let mut statement = connection.prepare(sql)?;
            let head = |row: &rusqlite::Row| {
                Ok(decode(row.get_ref(0)?.as_blob()?).ok_or(FromSqlError::InvalidType)?)
            };
            let heads = statement.query_map([], head)?;
            heads.filter(|head| head.as_ref().map_or(true, &is_wanted)).take(most).collect()
        })
    }

    pub fn rebuild(&self) -> Result<()> {
        let records = &self.checkpoints.records;
        let sound = |id: &ChangeId| Some(records.get(id).ok()??.head);
        self.replace(records.ids()?.iter().filter_map(sound).collect())
    }

    pub fn replace(&self, mut heads: Vec<Head>) -> Result<()> {
        let folder = &self.checkpoints.folder;
        for ending in ["", "-wal", "-shm", "-journal"] {
            remove(&folder.join(format!("{FILE}{ending}")))?;
        }
        let mut connection = Connection::open(folder.join(FILE)).map_err(fault)?;
        let transaction = connection.transaction().map_err(fault)?;
        transaction.execute_batch(SCHEMA).map_err(fault)?;
        heads.sort_by_key(|head| head.started_at);
        for head in &heads {
            insert(&transaction, head, &encode(head)?).map_err(fault)?;
        }
        transaction.commit().map_err(fault)
    }

    fn with<T>(&self, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let attempt = || work(&Connection::open(self.checkpoints.folder.join(FILE))?);
        attempt().or_else(|_| self.rebuild().and_then(|()| attempt().map_err(fault)))
    }
}

fn insert(connection: &Connection, head: &Head, bytes: &[u8]) -> rusqlite::Result<()> {
    let Some(ending) = head.ending else { return Ok(()) };
    let sql = "INSERT INTO turns VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET head = ?3";
    let row = params![head.id.as_str(), ending.at.to_string(), bytes];
    connection.prepare_cached(sql)?.execute(row).map(drop)
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(fault(error)),
        _ => Ok(()),
    }
}
