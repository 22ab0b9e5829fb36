//! One mount's text and the words in it, in SQLite. All of it can be made again from the mount.

mod backlog;
mod catalogue;
mod chunk;
mod entry;
mod meanings;
mod postings;

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    sync::Arc,
};

use city_documents::{Document, Passage, Unread};
use city_mounts::Stamp;
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::{
    database::{self, packed, unpacked},
    terms::Vocabulary,
    text::Text,
    trouble::Trouble,
};
pub use backlog::ToEmbed;
pub use catalogue::{Catalogue, Names};
pub use chunk::{Joined, chunks, ends_sentence, labels};
pub use entry::Entry;
pub use meanings::{Piece, Signs};
pub use postings::Posting;

/// An index of any other format is thrown away. It must rise whenever reading or folding changes.
const FORMAT: u32 = 5;
const CHUNK_BITS: u32 = 20;

/// Whether `path` is `?1` or below it.
const BELOW: &str = "(?1 = '' OR path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0'))";

pub struct Index {
    connection: Connection,
    /// These two are loaded by a search, and kept until they are no longer true.
    catalogue: Option<Arc<Catalogue>>,
    vocabulary: Option<Arc<Vocabulary>>,
    /// Words that need not be offered to the vocabulary again.
    entered: HashSet<String>,
}

/// What a walk found at a path.
pub enum Seen {
    File(Stamp),
    OnlineOnly,
    Unread(Trouble),
}

impl Index {
    pub fn open(path: &Path) -> Result<Self> {
        let connection = database::open(path, FORMAT, include_str!("schema.sql"))?;
        Ok(Self { connection, catalogue: None, vocabulary: None, entered: HashSet::new() })
    }

    /// Replaces a damaged index by an empty one.
    pub fn start_afresh(&mut self, path: &Path) -> Result<()> {
        self.connection = Connection::open_in_memory()?;
        database::erase(path);
        *self = Self::open(path)?;
        Ok(())
    }

    /// Forgets all that is no longer true. Says which of the files must be read, and whether any has gone.
    pub fn level_with(&mut self, seen: &[(String, Seen)]) -> Result<(Vec<usize>, bool)> {
        let before = self.connection.total_changes();
        let it = self.connection.transaction()?;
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
        it.commit()?;
        self.catalogue.take_if(|_| self.connection.total_changes() != before);
        Ok((waiting, !known.is_empty()))
    }

    /// Has the file read again by the next walk, unless that has been done since it had this stamp.
    pub fn distrust(&mut self, path: &str, stamp: &Stamp) -> Result<()> {
        if self.has(path, stamp)? {
            self.catalogue = None;
            put_file(&self.connection, path, "waiting", None, "")?;
        }
        Ok(())
    }

    fn has(&self, path: &str, stamp: &Stamp) -> Result<bool> {
        let mut file =
            self.connection.prepare("SELECT 1 FROM files WHERE path = ? AND stamp = ?")?;
        file.exists(params![path, packed(stamp)?])
    }

    /// What was made of a file when it had this stamp.
    pub fn recall(&self, path: &str, stamp: &Stamp) -> Result<Option<Result<Text, Unread>>> {
        let sql = "SELECT id, note, rest FROM files WHERE path = ? AND stamp = ?";
        let file = self.connection.query_row(sql, params![path, packed(stamp)?], |row| {
            <(i64, String, Option<Vec<u8>>)>::try_from(row)
        });
        let Some((file, note, rest)) = file.optional()? else { return Ok(None) };
        let Some(rest) = rest else {
            // A parser that ran out of time must not be run again. Other refusals come quickly.
            return Ok((note == Unread::TooSlow.to_string()).then_some(Err(Unread::TooSlow)));
        };
        let mut text: Text = unpacked(&rest)?;
        let sql = "SELECT passages FROM chunks WHERE file = ? ORDER BY id";
        let mut chunks = self.connection.prepare(sql)?;
        for chunk in chunks.query_map([file], |row| row.get::<_, Vec<u8>>(0))? {
            text.document.passages.extend(unpacked::<Vec<Passage>>(&chunk?)?);
        }
        Ok(Some(Ok(text)))
    }

    pub fn formulas(&self, path: &str, stamp: &Stamp) -> Result<Option<Document>> {
        let sql =
            "SELECT document FROM formulas JOIN files ON id = file WHERE path = ? AND stamp = ?";
        let values = params![path, packed(stamp)?];
        self.connection
            .query_row(sql, values, |row| unpacked(row.get_ref(0)?.as_blob()?))
            .optional()
    }

    /// Nothing is kept of a file that the index does not have with this stamp.
    pub fn put_formulas(&self, path: &str, stamp: &Stamp, document: &Document) -> Result<()> {
        let sql =
            "INSERT OR REPLACE INTO formulas SELECT id, ? FROM files WHERE path = ? AND stamp = ?";
        self.connection.execute(sql, params![packed(document)?, path, packed(stamp)?]).map(drop)
    }

    /// None if its file has changed or gone.
    pub fn chunk(&self, id: i64) -> Result<Option<Vec<Passage>>> {
        let mut chunk =
            self.connection.prepare_cached("SELECT passages FROM chunks WHERE id = ?")?;
        chunk.query_row([id], |row| unpacked(row.get_ref(0)?.as_blob()?)).optional()
    }

    pub fn bytes(&self) -> Result<i64> {
        let sql = "SELECT (page_count - freelist_count) * page_size
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        self.connection.query_row(sql, [], |row| row.get(0))
    }
}

pub fn chunk_id(file: i64, number: usize) -> i64 {
    file << CHUNK_BITS | number as i64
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
