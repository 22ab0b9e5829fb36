//! What the models have made of a mount's files. It took long, so it is kept by content and not by
//! path, in a file that outlives the index.

use std::{collections::HashSet, fs, path::Path};

use city_documents::{Document, MEANINGS_MODEL, Place, Vector};
use rusqlite::{Connection, OptionalExtension, Result, params};
use sha2::{Digest, Sha256};

use crate::database;

pub const CACHE_FILE: &str = "cache.sqlite3";
const FORMAT: u32 = 1;
/// It must rise when scans are to be recognised again.
const RECOGNITION: u32 = 1;
/// For vectors, most of which a file that was edited has again.
const KEEP_DAYS: u32 = 30;

const SCHEMA: &str = "
    CREATE TABLE identity AS SELECT hex(randomblob(16)) AS id;
    CREATE TABLE contents (content BLOB PRIMARY KEY, missed_on REAL) WITHOUT ROWID;
    CREATE TABLE scans (
        content BLOB REFERENCES contents ON DELETE CASCADE,
        recognition INTEGER, place TEXT, document TEXT NOT NULL,
        PRIMARY KEY (content, recognition, place)
    );
    CREATE TABLE vectors (piece BLOB PRIMARY KEY, vector BLOB NOT NULL);
    CREATE TABLE pieces (
        content BLOB REFERENCES contents ON DELETE CASCADE, piece BLOB,
        PRIMARY KEY (content, piece)
    ) WITHOUT ROWID;";

/// The hash of a file's bytes.
pub type ContentKey = [u8; 32];
/// The hash of a text, and of the model that embeds it.
pub type PieceKey = [u8; 16];

pub fn content_key(bytes: &[u8]) -> ContentKey {
    Sha256::digest(bytes).into()
}

pub fn piece_key(text: &str) -> PieceKey {
    let hash = Sha256::new().chain_update(MEANINGS_MODEL).chain_update(text).finalize();
    std::array::from_fn(|index| hash[index])
}

pub struct Cache(Connection);

impl Cache {
    pub fn open(path: &Path) -> Result<Self> {
        let connection = database::open(path, FORMAT, SCHEMA)?;
        connection.pragma_update(None, "secure_delete", true).and(Ok(Self(connection)))
    }

    pub fn start_afresh(&mut self, path: &Path) -> Result<()> {
        self.0 = Connection::open_in_memory()?;
        database::erase(path);
        *self = Self::open(path)?;
        Ok(())
    }

    /// Differs once the vectors that an index speaks of are gone, or are another model's.
    pub fn name(&self) -> Result<String> {
        self.0.query_row("SELECT ? || id FROM identity", [MEANINGS_MODEL], |row| row.get(0))
    }

    pub fn scans(&self, content: &ContentKey) -> Result<Vec<(Place, Document)>> {
        let sql = "SELECT place, document FROM scans WHERE content = ? AND recognition = ?";
        let mut scans = self.0.prepare_cached(sql)?;
        let scans = scans.query_map(params![content, RECOGNITION], |row| {
            let (place, document) = <(String, String)>::try_from(row)?;
            Ok(serde_json::from_str(&place).ok().zip(serde_json::from_str(&document).ok()))
        })?;
        scans.filter_map(Result::transpose).collect()
    }

    pub fn put_scan(&self, content: &ContentKey, place: &Place, read: &Document) -> Result<()> {
        let [place, read] = [serde_json::json!(place), serde_json::json!(read)];
        let values = params![content, RECOGNITION, place.to_string(), read.to_string()];
        know(&self.0, content)?;
        self.0.execute("INSERT OR REPLACE INTO scans VALUES (?, ?, ?, ?)", values).map(drop)
    }

    pub fn vector(&self, piece: &PieceKey) -> Result<Option<Vector>> {
        let mut vector = self.0.prepare_cached("SELECT vector FROM vectors WHERE piece = ?")?;
        let signed = |bytes: &[u8]| bytes.iter().map(|byte| byte.cast_signed()).collect();
        vector.query_row([piece], |row| Ok(signed(row.get_ref(0)?.as_blob()?))).optional()
    }

    /// Keeps the vectors for as long as any content that has their pieces.
    pub fn put_vectors(&mut self, content: &ContentKey, all: &[(PieceKey, Vector)]) -> Result<()> {
        let it = self.0.transaction()?;
        know(&it, content)?;
        for (piece, vector) in all {
            let bytes: Vec<_> = vector.iter().map(|value| value.cast_unsigned()).collect();
            it.prepare_cached("INSERT OR IGNORE INTO vectors VALUES (?, ?)")?
                .execute(params![piece, bytes])?;
            it.prepare_cached("INSERT OR IGNORE INTO pieces VALUES (?, ?)")?
                .execute(params![content, piece])?;
        }
        it.commit()
    }

    /// Copies what the city's other mounts have for a file with the very same bytes. This mount
    /// holds those bytes too, so it learns nothing that it could not have worked out.
    pub fn borrow(&self, content: &ContentKey, own_folder: &Path) {
        let folders = own_folder.parent().and_then(|all| fs::read_dir(all).ok());
        let others = folders.into_iter().flatten().flatten().map(|entry| entry.path());
        let others = others.filter(|it| it != own_folder).map(|it| it.join(CACHE_FILE));
        for other in others.filter(|other| other.exists()) {
            // A cache that cannot be read only means that the work is done again.
            if self.0.execute("ATTACH ? AS other", [other.to_string_lossy()]).is_ok() {
                self.copy_from_other(content).ok();
                self.0.execute("DETACH other", []).ok();
            }
        }
    }

    fn copy_from_other(&self, content: &ContentKey) -> Result<()> {
        let it = self.0.unchecked_transaction()?;
        for rows in [
            "contents SELECT content, NULL FROM other.contents",
            "scans SELECT * FROM other.scans",
            "pieces SELECT * FROM other.pieces",
            "vectors SELECT piece, vector FROM other.pieces JOIN other.vectors USING (piece)",
        ] {
            it.execute(&format!("INSERT OR IGNORE INTO main.{rows} WHERE content = ?"), [content])?;
        }
        it.commit()
    }

    /// The contents that have recognised text here.
    pub fn scanned(&self) -> Result<Vec<ContentKey>> {
        let mut all = self.0.prepare("SELECT DISTINCT content FROM scans")?;
        all.query_map([], |row| row.get(0))?.collect()
    }

    pub fn forget_scans(&mut self, contents: &[ContentKey]) -> Result<()> {
        let it = self.0.transaction()?;
        for content in contents {
            it.prepare_cached("DELETE FROM scans WHERE content = ?")?.execute([content])?;
        }
        it.commit()?;
        // The log would keep the text until it is written over.
        self.0.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    /// Forgets what was made of files that have long been missing from the mount.
    pub fn sweep(&mut self, present: &HashSet<ContentKey>) -> Result<()> {
        let it = self.0.transaction()?;
        let known: Vec<(ContentKey, bool)> = it
            .prepare("SELECT content, missed_on IS NULL FROM contents")?
            .query_map([], |row| row.try_into())?
            .collect::<Result<_>>()?;
        for (content, was_there) in known.iter().filter(|it| it.1 != present.contains(&it.0)) {
            let sql = "UPDATE contents SET missed_on = iif(?, julianday(), NULL) WHERE content = ?";
            it.prepare_cached(sql)?.execute(params![was_there, content])?;
        }
        if it.execute("DELETE FROM contents WHERE missed_on < julianday() - ?", [KEEP_DAYS])? > 0 {
            it.execute("DELETE FROM vectors WHERE piece NOT IN (SELECT piece FROM pieces)", [])?;
        }
        it.commit()
    }
}

fn know(it: &Connection, content: &ContentKey) -> Result<usize> {
    it.prepare_cached("INSERT OR IGNORE INTO contents VALUES (?, NULL)")?.execute([content])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_made_of_a_file_is_forgotten_a_month_after_it_left() {
        let folder = tempfile::tempdir().unwrap();
        let mut cache = Cache::open(&folder.path().join(CACHE_FILE)).unwrap();
        let [gone, back] = [b"gone", b"back"].map(|bytes| content_key(bytes));
        let [own, shared] = ["own", "shared"].map(|text| (piece_key(text), vec![-1, 2]));
        cache.put_scan(&gone, &Place::Page(1), &Document::default()).unwrap();
        cache.put_vectors(&gone, &[own.clone(), shared.clone()]).unwrap();
        cache.put_vectors(&back, std::slice::from_ref(&shared)).unwrap();

        cache.sweep(&HashSet::new()).unwrap();
        assert_eq!(cache.scans(&gone).unwrap().len(), 1);
        cache.0.execute("UPDATE contents SET missed_on = missed_on - 31", []).unwrap();
        cache.sweep(&HashSet::from([back])).unwrap();
        assert_eq!(cache.scans(&gone).unwrap(), []);
        assert_eq!(cache.vector(&own.0).unwrap(), None);
        assert_eq!(cache.vector(&shared.0).unwrap(), Some(shared.1));
    }
}
