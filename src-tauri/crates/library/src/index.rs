//! One mount's text and the words in it, in SQLite. All of it can be made again from the mount.

use std::{collections::HashMap, fs, ops::ControlFlow, path::Path};

use city_documents::{Document, Passage, Place, Unread};
use city_mounts::Stamp;
use rusqlite::{Connection, OptionalExtension, Result, params};
use serde::{Serialize, de::DeserializeOwned};

use crate::{trouble::Trouble, words::words};

/// An index of any other format is thrown away. It must rise whenever reading or folding changes.
const FORMAT: u32 = 1;
/// The words of a search must all be within one chunk of about this size.
const CHUNK_BYTES: usize = 2_000;

/// Whether `path` is `?1` or below it.
const BELOW: &str = "(?1 = '' OR path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0'))";

pub struct Index(Connection);

/// What a walk found at a path.
pub enum Seen {
    File(Stamp),
    OnlineOnly,
    Unread(Trouble),
}

/// A file that has been through its parser.
pub struct Reading {
    pub path: String,
    pub stamp: Stamp,
    pub document: std::result::Result<Document, Trouble>,
}

#[derive(Default)]
pub struct Tally {
    pub waiting: u32,
    pub unread: u32,
    pub online_only: u32,
}

impl Index {
    pub fn open(path: &Path) -> Result<Self> {
        Self::connect(path).or_else(|_| {
            for ending in ["sqlite3", "sqlite3-wal", "sqlite3-shm"] {
                fs::remove_file(path.with_extension(ending)).ok();
            }
            Self::connect(path)
        })
    }

    fn connect(path: &Path) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON",
        )?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => connection.execute_batch(&format!(
                "BEGIN; {} PRAGMA user_version = {FORMAT}; COMMIT",
                include_str!("schema.sql")
            ))?,
            FORMAT => {}
            _ => return Err(rusqlite::Error::InvalidQuery),
        }
        Ok(Self(connection))
    }

    /// Replaces a damaged index by an empty one.
    pub fn start_afresh(&mut self, path: &Path) -> Result<()> {
        self.0 = Connection::open_in_memory()?;
        fs::remove_file(path).ok();
        *self = Self::open(path)?;
        Ok(())
    }

    /// Forgets all that is no longer true, and says which of the files must be read.
    pub fn level_with(&mut self, seen: &[(String, Seen)]) -> Result<Vec<usize>> {
        let it = self.0.transaction()?;
        let mut known: HashMap<String, (String, Option<Vec<u8>>)> = it
            .prepare("SELECT path, state, stamp FROM files")?
            .query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?
            .collect::<Result<_>>()?;
        let mut waiting = Vec::new();
        for (number, (path, seen)) in seen.iter().enumerate() {
            let (was, stamp) = known.remove(path).unwrap_or_default();
            let (state, note) = match seen {
                Seen::File(now) if stamp == Some(packed(now)?) => continue,
                Seen::File(_) => ("waiting", String::new()),
                Seen::OnlineOnly => ("online", city_mounts::Problem::OnlineOnly.to_string()),
                Seen::Unread(why) => ("unread", why.to_string()),
            };
            waiting.extend((state == "waiting").then_some(number));
            if was != state || stamp.is_some() {
                put_file(&it, path, state, None, &note)?;
            }
        }
        for path in known.keys() {
            forget(&it, path)?;
        }
        it.commit().and(Ok(waiting))
    }

    pub fn put(&mut self, readings: &[Reading]) -> Result<()> {
        let it = self.0.transaction()?;
        for Reading { path, stamp, document } in readings {
            let document = match document {
                Ok(document) => document,
                Err(why) => {
                    // Only what the content itself caused is certain to happen again.
                    let lasts = matches!(why, Trouble::Unread(it) if *it != Unread::Unavailable);
                    put_file(&it, path, "unread", lasts.then_some(stamp), &why.to_string())?;
                    continue;
                }
            };
            let file = put_file(&it, path, "read", Some(stamp), &document.gaps.join("\n"))?;
            for chunk in chunks(&document.passages) {
                let id = it
                    .prepare_cached("INSERT INTO chunks (file, passages) VALUES (?, ?)")?
                    .insert(params![file, packed(chunk)?])?;
                let mut folded = String::new();
                for word in chunk.iter().flat_map(|passage| words(&passage.text)) {
                    folded.extend([word.folded.as_str(), " "]);
                }
                it.prepare_cached("INSERT INTO words (rowid, folded) VALUES (?, ?)")?
                    .execute(params![id, folded])?;
            }
        }
        it.commit()
    }

    /// What was made of a file when it had this stamp.
    pub fn recall(&self, path: &str, stamp: &Stamp) -> Result<Option<Result<Document, Unread>>> {
        let sql = "SELECT id, state, note FROM files WHERE path = ? AND stamp = ?";
        let file = self.0.query_row(sql, params![path, packed(stamp)?], |row| {
            <(i64, String, String)>::try_from(row)
        });
        let Some((file, state, note)) = file.optional()? else { return Ok(None) };
        if state != "read" {
            // A parser that ran out of time must not be run again. Other refusals come quickly.
            return Ok((note == Unread::TooSlow.to_string()).then_some(Err(Unread::TooSlow)));
        }
        let mut passages = Vec::new();
        let mut chunks =
            self.0.prepare("SELECT passages FROM chunks WHERE file = ? ORDER BY id")?;
        for chunk in chunks.query_map([file], |row| row.get::<_, Vec<u8>>(0))? {
            passages.extend(unpacked::<Vec<Passage>>(&chunk?)?);
        }
        let gaps = note.lines().map(str::to_owned).collect();
        Ok(Some(Ok(Document { passages, gaps, scans: Vec::new() })))
    }

    /// Offers each chunk that matches an FTS5 `query`, if its file is `wanted`.
    pub fn matches<Seeker>(
        &self,
        query: &str,
        below: &str,
        seeker: &mut Seeker,
        wanted: impl Fn(&mut Seeker, &str) -> bool,
        found: impl Fn(&mut Seeker, &str, &[Passage]) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut statement = self.0.prepare_cached(&format!(
            "SELECT path, passages FROM words CROSS JOIN chunks ON chunks.id = words.rowid
             CROSS JOIN files ON files.id = chunks.file WHERE words MATCH ?2 AND {BELOW}"
        ))?;
        let mut rows = statement.query([below, query])?;
        while let Some(row) = rows.next()? {
            let path = row.get_ref(0)?.as_str()?;
            if wanted(seeker, path) {
                let passages: Vec<Passage> = unpacked(row.get_ref(1)?.as_blob()?)?;
                if found(seeker, path, &passages).is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn tally(&self, below: &str) -> Result<Tally> {
        let sql = format!(
            "SELECT count(*) FILTER (WHERE state = 'waiting'),
                    count(*) FILTER (WHERE state = 'unread'),
                    count(*) FILTER (WHERE state = 'online')
             FROM files INDEXED BY files_not_read WHERE state != 'read' AND {BELOW}"
        );
        self.0.prepare_cached(&sql)?.query_row([below], |row| {
            Ok(Tally { waiting: row.get(0)?, unread: row.get(1)?, online_only: row.get(2)? })
        })
    }

    /// The files that have no text here, and why. Pictures and the like come last.
    pub fn unread(&self, below: &str, limit: u32) -> Result<Vec<(String, String)>> {
        let sql = format!(
            "SELECT path, note FROM files INDEXED BY files_not_read
             WHERE state != 'read' AND state != 'waiting' AND {BELOW}
             ORDER BY note = ?2, path LIMIT ?3"
        );
        let values = params![below, Unread::UnknownFormat.to_string(), limit];
        self.0.prepare_cached(&sql)?.query_map(values, |row| row.try_into())?.collect()
    }

    pub fn files(&self) -> Result<u32> {
        self.0.query_row("SELECT count(*) FROM files", [], |row| row.get(0))
    }

    pub fn bytes(&self) -> Result<i64> {
        let sql = "SELECT (page_count - freelist_count) * page_size
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        self.0.query_row(sql, [], |row| row.get(0))
    }
}

fn forget(it: &Connection, path: &str) -> Result<usize> {
    it.prepare_cached("DELETE FROM files WHERE path = ?")?.execute([path])
}

fn put_file(
    it: &Connection,
    path: &str,
    state: &str,
    stamp: Option<&Stamp>,
    note: &str,
) -> Result<i64> {
    forget(it, path)?;
    it.prepare_cached("INSERT INTO files (path, state, stamp, note) VALUES (?, ?, ?, ?)")?
        .insert(params![path, state, stamp.map(packed).transpose()?, note])
}

/// A row of cells is never divided.
fn chunks(passages: &[Passage]) -> impl Iterator<Item = &[Passage]> {
    let mut bytes = 0;
    passages.chunk_by(move |one, next| {
        bytes += one.text.len() + 1;
        let goes_on = bytes < CHUNK_BYTES || in_one_row(one, next);
        bytes *= usize::from(goes_on);
        goes_on
    })
}

pub fn in_one_row(one: &Passage, other: &Passage) -> bool {
    match (&one.place, &other.place) {
        (Place::Cell { sheet, row, .. }, Place::Cell { sheet: its, row: own, .. }) => {
            (row, sheet) == (own, its)
        }
        _ => false,
    }
}

fn packed(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>> {
    postcard::to_stdvec(value)
        .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
}

fn unpacked<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| {
        rusqlite::Error::SqliteFailure(
            rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT),
            None,
        )
    })
}
