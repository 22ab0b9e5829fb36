//! Which vectors belong to which chunk. A search goes through one bit of each of their numbers, and
//! then fetches only the nearest from the cache, so that none is kept in memory.

use std::ops::Range;

use city_documents::{DIMENSIONS, Vector};
use rusqlite::{OptionalExtension, Result, params};
use serde::{Deserialize, Serialize};

use super::{Catalogue, Index, chunk_id};
use crate::{
    cache::PieceKey,
    database::{packed, unpacked},
};

/// A piece's record in the table of signs: its chunk's number, and then the bits.
const RECORD_BYTES: usize = 4 + DIMENSIONS / 8;

/// A few sentences that have one vector.
#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    /// In the chunk's joined text.
    pub at: Range<usize>,
    pub key: PieceKey,
}

pub struct Signs([u64; DIMENSIONS / 64]);

impl Signs {
    pub fn of(vector: &Vector) -> Self {
        let mut words = [0; _];
        for (word, values) in words.iter_mut().zip(vector.chunks(64)) {
            *word = values.iter().fold(0, |bits, value| bits << 1 | u64::from(*value > 0));
        }
        Self(words)
    }

    fn differences(&self, bits: &[u8]) -> u32 {
        let words = self.0.iter().zip(bits.as_chunks().0);
        words.map(|(own, other)| (own ^ u64::from_le_bytes(*other)).count_ones()).sum()
    }
}

impl Index {
    /// Forgets all meanings unless they speak of the vectors with this name.
    pub fn use_vectors(&mut self, name: &str) -> Result<()> {
        let it = self.connection.transaction()?;
        if !it.prepare("SELECT 1 FROM vectors_from WHERE name = ?")?.exists([name])? {
            it.execute_batch(
                "DELETE FROM pieces; DELETE FROM signs; DELETE FROM vectors_from;
                 UPDATE files SET embedded = 0 WHERE embedded",
            )?;
            it.execute("INSERT INTO vectors_from VALUES (?)", [name])?;
        }
        it.commit()
    }

    /// Each piece comes with its chunk's number, in order. A file that has changed is left alone.
    pub fn put_meanings(&mut self, file: i64, pieces: &[(usize, Piece, Signs)]) -> Result<()> {
        let it = self.connection.transaction()?;
        if it.execute("UPDATE files SET embedded = 1 WHERE id = ? AND embedded = 0", [file])? == 0 {
            return Ok(());
        }
        let mut records = Vec::with_capacity(pieces.len() * RECORD_BYTES);
        for (chunk, _, signs) in pieces {
            records.extend((*chunk as u32).to_le_bytes());
            records.extend(signs.0.iter().flat_map(|word| word.to_le_bytes()));
        }
        it.execute("INSERT INTO signs VALUES (?, ?)", params![file, records])?;
        for chunk in pieces.chunk_by(|one, next| one.0 == next.0) {
            let own: Vec<_> = chunk.iter().map(|(_, piece, _)| piece).collect();
            it.prepare_cached("INSERT INTO pieces VALUES (?, ?)")?
                .execute(params![chunk_id(file, chunk[0].0), packed(&own)?])?;
        }
        it.commit()
    }

    pub fn pieces(&self, chunk: i64) -> Result<Vec<Piece>> {
        let mut pieces =
            self.connection.prepare_cached("SELECT pieces FROM pieces WHERE chunk = ?")?;
        let pieces = pieces.query_row([chunk], |row| unpacked(row.get_ref(0)?.as_blob()?));
        Ok(pieces.optional()?.unwrap_or_default())
    }

    pub fn has_meanings(&self) -> Result<bool> {
        self.connection.prepare_cached("SELECT 1 FROM pieces")?.exists([])
    }

    /// For each chunk of the catalogue, about the cosine of its nearest piece, or -1 if it has none.
    pub fn nearness(&self, catalogue: &Catalogue, to: &Signs) -> Result<Vec<f32>> {
        let angle = |differences| std::f32::consts::PI * differences as f32 / DIMENSIONS as f32;
        let cosines: Vec<_> = (0..=DIMENSIONS).map(|it| angle(it).cos()).collect();
        let mut nearness = vec![-1.0_f32; catalogue.lengths.len()];
        let mut statement = self.connection.prepare_cached("SELECT file, signs FROM signs")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let Some(file) = catalogue.file_with_id(row.get(0)?) else { continue };
            let chunks = &mut nearness[catalogue.files[file].chunks.clone()];
            for record in row.get_ref(1)?.as_blob()?.chunks_exact(RECORD_BYTES) {
                if let Some((number, bits)) = record.split_first_chunk()
                    && let Some(best) = chunks.get_mut(u32::from_le_bytes(*number) as usize)
                {
                    *best = best.max(cosines[to.differences(bits) as usize]);
                }
            }
        }
        Ok(nearness)
    }
}
