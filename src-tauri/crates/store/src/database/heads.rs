//! What the database has seen of each journal, by which an edit or an older copy shows.

use rusqlite::{Row, params};

use super::Database;
use crate::{journal::Head, prelude::*};

/// As much of a hash as is kept for each earlier event.
fn short(hash: &str) -> &str {
    hash.get(..16).unwrap_or(hash)
}

impl Database {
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
        self.transaction_of(|it| {
            it.execute(
                "REPLACE INTO heads VALUES (?, ?, ?)",
                params![journal, head.seq, head.hash],
            )?;
            it.note_hash(journal, head)
        })
    }

    fn note_hash(&self, journal: &str, head: &Head) -> Result<()> {
        let row = params![head.seq, journal, short(&head.hash)];
        self.execute("REPLACE INTO hashes VALUES (?, ?, ?)", row)
    }

    /// Notes every end that a sound journal of `events` events has had, unless all are known.
    pub fn note_history(
        &self,
        journal: &str,
        events: u32,
        mut earlier: impl Iterator<Item = Head>,
    ) -> Result<()> {
        let sql = "SELECT count(*) FROM hashes WHERE journal = ? AND seq BETWEEN 1 AND ? - 1";
        let known: Vec<u32> = self.rows(sql, params![journal, events], |row| row.get(0))?;
        if known == [events.saturating_sub(1)] {
            return Ok(());
        }
        self.transaction_of(|it| earlier.try_for_each(|head| it.note_hash(journal, &head)))
    }

    /// Whether the journal once ended so. Where no history was kept, nothing speaks against it.
    pub fn once_had(&self, journal: &str, head: &Head) -> Result<bool> {
        let sql = "SELECT hash FROM hashes WHERE journal = ? AND seq = ?";
        let known: Vec<String> = self.rows(sql, params![journal, head.seq], |row| row.get(0))?;
        Ok(known.iter().all(|hash| hash == short(&head.hash)))
    }

    /// Forgets all that a journal has had after `head`.
    pub fn wind_back(&self, journal: &str, head: &Head) -> Result<()> {
        self.execute(
            "DELETE FROM hashes WHERE journal = ? AND seq > ?",
            params![journal, head.seq],
        )?;
        match head.seq {
            0 => self.execute("DELETE FROM heads WHERE journal = ?", [journal]),
            _ => self.set_head(journal, head),
        }
    }
}
