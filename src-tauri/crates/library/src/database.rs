//! An SQLite file that can be made again, and so is thrown away when it cannot be used.

use std::{fs, path::Path};

use rusqlite::{Connection, Result, ffi};
use serde::{Serialize, de::DeserializeOwned};

pub fn open(path: &Path, format: u32, schema: &str) -> Result<Connection> {
    connect(path, format, schema).or_else(|_| {
        erase(path);
        connect(path, format, schema)
    })
}

pub fn erase(path: &Path) {
    for ending in ["sqlite3", "sqlite3-wal", "sqlite3-shm"] {
        fs::remove_file(path.with_extension(ending)).ok();
    }
}

fn connect(path: &Path, format: u32, schema: &str) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.set_prepared_statement_cache_capacity(32);
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON",
    )?;
    match connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? {
        0 => connection
            .execute_batch(&format!("BEGIN; {schema} PRAGMA user_version = {format}; COMMIT"))?,
        found if found == format => {}
        _ => return Err(rusqlite::Error::InvalidQuery),
    }
    Ok(connection)
}

pub fn packed(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>> {
    postcard::to_stdvec(value)
        .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
}

pub fn unpacked<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let damaged = |_| rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), None);
    postcard::from_bytes(bytes).map_err(damaged)
}
