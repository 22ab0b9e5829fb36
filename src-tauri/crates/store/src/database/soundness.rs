//! Whether a file is a whole database of ours, and whether one that is open may have ceased to be.

use std::{
    cell::Cell,
    io::ErrorKind,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::SystemTime,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, config::DbConfig};

use super::{FORMAT, tables::TABLES, too_new};
use crate::prelude::*;

/// What has become of a database.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mishap {
    Missing,
    Emptied,
    Damaged,
    Older,
    Foreign,
}

/// Opens a file if it is sound. One that is not is left byte for byte, and so is its log.
pub fn open_if_sound(path: &Path) -> Result<Result<Connection, Mishap>> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Err(Mishap::Missing)),
        // SQLite would delete the log of an empty file, and the latest rows with it.
        Ok(file) if file.len() == 0 => return Ok(Err(Mishap::Emptied)),
        _ => {}
    }
    let examine = || {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        keep_log(&connection, true)?;
        let format: u32 = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        if format > FORMAT {
            return Ok(Err(too_new(path)));
        }
        Ok(Ok(match table_names(&connection)? {
            names if names.is_empty() => Err(Mishap::Emptied),
            names if !names.iter().any(|it| it == "envelopes" || it == "seals") => {
                Err(Mishap::Foreign)
            }
            _ if format == FORMAT && is_whole(&connection)? => Ok(connection),
            _ => Err(Mishap::Damaged),
        }))
    };
    examine().unwrap_or_else(|error| match is_damage(&error) {
        true => Ok(Err(Mishap::Damaged)),
        false => Err(Error::io("open", path, error)),
    })
}

/// Whether closing the connection leaves its log as it is, and writes nothing into the file.
pub fn keep_log(connection: &Connection, keep: bool) -> rusqlite::Result<()> {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep).map(drop)
}

pub fn table_names(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    let mut statement =
        connection.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    statement.query_map([], |row| row.get(0))?.collect()
}

/// SQLite's own check does not look at the text in a row, so the rows are read too.
pub fn is_whole(connection: &Connection) -> rusqlite::Result<bool> {
    let verdict: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Ok(false);
    }
    let present = table_names(connection)?;
    // Opening adds these to a database of an earlier release.
    let is_due =
        |name| !["hashes", "age", "annexes"].contains(&name) || present.iter().any(|it| it == name);
    for table in TABLES.iter().filter(|table| is_due(table.name)) {
        let mut statement = connection.prepare(&format!("SELECT * FROM {}", table.name))?;
        let width = statement.column_count();
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            if !table.fits((0..width).map(|column| row.get_ref_unwrap(column))) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Whether the file is at fault, and not the disk or another connection.
pub fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
    // `Unknown` is a missing table or malformed JSON, and no code is a value of the wrong type.
    matches!(error.sqlite_error_code(), None | Some(DatabaseCorrupt | NotADatabase | Unknown))
}

/// Raised, on any thread, by whatever finds a reason to check the database.
#[derive(Debug, Clone, Default)]
pub struct Doubt(Arc<AtomicBool>);

impl Doubt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The file as our last write left it. An open connection does not notice another's changes.
#[derive(Debug)]
pub struct LastSeen(Cell<Option<Stamp>>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Stamp {
    inode: u64,
    size: u64,
    modified: SystemTime,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&file);
        // Windows lets nobody remove or replace a file that SQLite has open.
        #[cfg(not(unix))]
        let inode = 0;
        Some(Self { inode, size: file.len(), modified: file.modified().ok()? })
    }
}

impl LastSeen {
    pub fn now(path: &Path) -> Self {
        Self(Cell::new(Stamp::of(path)))
    }

    pub fn update(&self, path: &Path) {
        self.0.set(Stamp::of(path));
    }

    pub fn has_changed(&self, path: &Path) -> bool {
        self.0.get() != Stamp::of(path)
    }

    /// Whether the file is gone, emptied or another, so that all which the connection can still
    /// read is its own.
    pub fn is_gone(&self, path: &Path) -> bool {
        let both = self.0.get().zip(Stamp::of(path));
        both.is_none_or(|(then, now)| then.inode != now.inode || now.size == 0)
    }
}
