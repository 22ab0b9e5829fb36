//! What of a mount is not in its index, and what is still to be done.

use std::collections::HashSet;

use city_documents::Unread;
use city_mounts::Stamp;
use rusqlite::{OptionalExtension, Result, params};

use super::{BELOW, Index};
use crate::{cache::ContentKey, database::unpacked};

#[derive(Default)]
pub struct Tally {
    pub waiting: u32,
    pub unread: u32,
    pub online_only: u32,
    /// Pages and pictures.
    pub to_recognise: u32,
    /// Files.
    pub to_embed: u32,
}

/// A file whose meanings are to be indexed.
pub struct ToEmbed {
    pub id: i64,
    pub path: String,
    pub content: ContentKey,
}

impl Index {
    /// A scan is unread only if nothing can recognise it.
    pub fn tally(&self, below: &str, can_recognise: bool) -> Result<Tally> {
        let sql = format!(
            "SELECT count(*) FILTER (WHERE state = 'waiting'),
                    count(*) FILTER (WHERE state = 'unread' OR (state = 'scan' AND NOT ?2)),
                    count(*) FILTER (WHERE state = 'online'),
                    (SELECT coalesce(sum(scans_left), 0) FROM files INDEXED BY files_to_recognise
                     WHERE scans_left > 0 AND {BELOW}),
                    (SELECT count(*) FROM files INDEXED BY files_to_embed
                     WHERE embedded = 0 AND {BELOW})
             FROM files INDEXED BY files_not_read WHERE state != 'read' AND {BELOW}"
        );
        self.connection.prepare_cached(&sql)?.query_row(params![below, can_recognise], |row| {
            let (waiting, unread, online_only, to_recognise, to_embed) = row.try_into()?;
            Ok(Tally { waiting, unread, online_only, to_recognise, to_embed })
        })
    }

    /// How many files there are, how many scans are done, and how many files have their meanings.
    pub fn totals(&self) -> Result<(u32, u32, u32)> {
        let sql = "SELECT count(*), coalesce(sum(scans_done), 0), coalesce(sum(embedded), 0)
                   FROM files";
        self.connection.query_row(sql, [], |row| row.try_into())
    }

    /// The files that have no text here, and why. Films and the like come last.
    pub fn unread(
        &self,
        below: &str,
        can_recognise: bool,
        limit: u32,
    ) -> Result<Vec<(String, String)>> {
        let sql = format!(
            "SELECT path, note FROM files INDEXED BY files_not_read
             WHERE state != 'read' AND state != 'waiting' AND NOT (state = 'scan' AND ?2) AND {BELOW}
             ORDER BY note = ?3, path LIMIT ?4"
        );
        let values = params![below, can_recognise, Unread::UnknownFormat.to_string(), limit];
        self.connection.prepare_cached(&sql)?.query_map(values, |row| row.try_into())?.collect()
    }

    /// The same for one file.
    pub fn why_unread(&self, path: &str, can_recognise: bool) -> Result<Option<String>> {
        let sql = "SELECT note FROM files WHERE path = ?
                   AND state != 'read' AND state != 'waiting' AND NOT (state = 'scan' AND ?)";
        let mut file = self.connection.prepare_cached(sql)?;
        file.query_row(params![path, can_recognise], |row| row.get(0)).optional()
    }

    /// The first files that have scans left, beginning with those that have the fewest.
    pub fn to_recognise(&self, below: &str, limit: u32) -> Result<Vec<(String, Stamp)>> {
        let sql = format!(
            "SELECT path, stamp FROM files INDEXED BY files_to_recognise
             WHERE scans_left > 0 AND {BELOW} ORDER BY scans_left LIMIT ?2"
        );
        let mut files = self.connection.prepare_cached(&sql)?;
        let files = files.query_map(params![below, limit], |row| {
            Ok((row.get(0)?, unpacked(row.get_ref(1)?.as_blob()?)?))
        });
        files?.collect()
    }

    /// The shortest file without meanings. One whose scans can be recognised waits for them.
    pub fn to_embed(&self, can_recognise: bool) -> Result<Option<ToEmbed>> {
        let sql = "SELECT id, path, content FROM files INDEXED BY files_to_embed
                   WHERE embedded = 0 AND NOT (scans_left > 0 AND ?)
                   ORDER BY length(lengths) LIMIT 1";
        let file = self.connection.prepare_cached(sql)?.query_row([can_recognise], |row| {
            Ok(ToEmbed { id: row.get(0)?, path: row.get(1)?, content: row.get(2)? })
        });
        file.optional()
    }

    pub fn contents(&self) -> Result<HashSet<ContentKey>> {
        let sql = "SELECT content FROM files WHERE content IS NOT NULL";
        self.connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
    }
}
