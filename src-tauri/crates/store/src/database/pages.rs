//! Reads rows straight from the pages of a damaged SQLite file.
//!
//! SQLite reaches a row only through the pages above it, so one bad page can hide a whole table.
//! This reads each leaf by itself. The layout is that of <https://sqlite.org/fileformat2.html>.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{Read, Seek, SeekFrom},
};

use rusqlite::types::Value;

use crate::prelude::*;

/// SQLite's default, which every database of ours has.
const PAGE: usize = 4096;
const TABLE_LEAF: u8 = 0x0d;
const LOG_HEADER: usize = 32;
const FRAME_HEADER: usize = 24;

/// The pages that could be read, by their numbers from 1.
#[derive(Default)]
pub struct Pages(BTreeMap<usize, Vec<u8>>);

impl Pages {
    /// No connection of this process may have the file open: closing it would drop their locks.
    pub fn of(path: &Path) -> Self {
        let Ok(mut file) = File::open(path) else { return Self::default() };
        let count = file.metadata().map_or(0, |it| it.len() as usize / PAGE);
        // One by one, so that a sector which the disk cannot read costs only its own page.
        let page = |index: usize| {
            let mut page = vec![0; PAGE];
            file.seek(SeekFrom::Start((index * PAGE) as u64)).ok()?;
            file.read_exact(&mut page).ok().map(|()| (index + 1, page))
        };
        Self((0..count).filter_map(page).collect())
    }

    /// Lays the committed pages of a write-ahead log over these.
    pub fn with_log(mut self, path: &Path) -> Self {
        let log = fs::read(path).unwrap_or_default();
        let Some((header, frames)) = log.split_at_checked(LOG_HEADER) else { return self };
        let mut uncommitted = Vec::new();
        // A frame with another salt is left over from before the log was last begun again.
        let frames = frames.chunks_exact(FRAME_HEADER + PAGE);
        for frame in frames.filter(|frame| frame[8..16] == header[16..24]) {
            uncommitted.extend(number(frame, 0, 4).map(|at| (at, frame[FRAME_HEADER..].to_vec())));
            if let Some(pages @ 1..) = number(frame, 4, 4) {
                self.0.extend(uncommitted.drain(..));
                self.0.split_off(&(pages + 1));
            }
        }
        self
    }

    /// The rows of all tables together, in order of row id.
    pub fn rows(&self) -> Vec<Vec<Value>> {
        let free = self.free();
        let mut rows = Vec::new();
        // The first page holds only the schema.
        let used = self.0.range(2..).filter(|(at, _)| !free.contains(at));
        for (_, page) in used.filter(|(_, page)| page[0] == TABLE_LEAF) {
            let cells = 0..number(page, 3, 2).unwrap_or_default();
            let starts = cells.map_while(|cell| number(page, 8 + 2 * cell, 2));
            rows.extend(starts.filter_map(|start| self.row(page.get(start..)?)));
        }
        rows.sort_by_key(|(id, _)| *id);
        rows.into_iter().map(|(_, row)| row).collect()
    }

    /// A page on the free list may still show rows that were deleted or replaced.
    fn free(&self) -> BTreeSet<usize> {
        let mut free = BTreeSet::new();
        let first = self.0.get(&1).filter(|page| page.starts_with(b"SQLite format 3\0"));
        let mut next = first.and_then(|page| number(page, 32, 4));
        while let Some((at, trunk)) = next.and_then(|at| self.0.get_key_value(&at))
            && let Some(count) = number(trunk, 4, 4).filter(|count| *count <= PAGE / 4 - 2)
            && free.insert(*at)
        {
            free.extend((0..count).filter_map(|leaf| number(trunk, 8 + 4 * leaf, 4)));
            next = number(trunk, 0, 4);
        }
        free
    }

    fn row(&self, mut cell: &[u8]) -> Option<(i64, Vec<Value>)> {
        let (size, id) = (usize::try_from(varint(&mut cell)?).ok()?, varint(&mut cell)?);
        if size > self.0.len() * PAGE {
            return None;
        }
        let here = size_in_leaf(size);
        let mut record = cell.get(..here)?.to_vec();
        let mut next = number(cell, here, 4);
        while record.len() < size {
            let page = self.0.get(&next?)?;
            record.extend(&page[4..PAGE.min(4 + size - record.len())]);
            next = number(page, 0, 4);
        }
        let mut row = values(&record)?;
        // An `INTEGER PRIMARY KEY` is stored as the row's id alone.
        if let Some(key @ Value::Null) = row.first_mut() {
            *key = Value::Integer(id);
        }
        Some((id, row))
    }
}

/// How much of a record is in its leaf. The rest is on a chain of overflow pages.
fn size_in_leaf(size: usize) -> usize {
    const MOST: usize = PAGE - 35;
    const LEAST: usize = (PAGE - 12) * 32 / 255 - 23;
    if size <= MOST {
        return size;
    }
    Some(LEAST + (size - LEAST) % (PAGE - 4)).filter(|it| *it <= MOST).unwrap_or(LEAST)
}

fn values(record: &[u8]) -> Option<Vec<Value>> {
    let (mut header, mut body) =
        record.split_at_checked(varint(&mut &*record)?.try_into().ok()?)?;
    varint(&mut header)?;
    let mut values = Vec::new();
    while !header.is_empty() {
        let mut take = |size: i64| body.split_off(..usize::try_from(size).ok()?);
        values.push(match varint(&mut header)? {
            0 => Value::Null,
            size @ 1..=4 => Value::Integer(signed(take(size)?)),
            5 => Value::Integer(signed(take(6)?)),
            6 => Value::Integer(signed(take(8)?)),
            7 => Value::Real(f64::from_be_bytes(take(8)?.try_into().ok()?)),
            kind @ (8 | 9) => Value::Integer(kind - 8),
            kind @ 13.. if kind % 2 == 1 => {
                Value::Text(str::from_utf8(take((kind - 13) / 2)?).ok()?.to_owned())
            }
            // No table of ours holds a blob.
            _ => return None,
        });
    }
    body.is_empty().then_some(values)
}

fn number(bytes: &[u8], at: usize, size: usize) -> Option<usize> {
    Some(bytes.get(at..at + size)?.iter().fold(0, |sum, byte| sum << 8 | usize::from(*byte)))
}

fn signed(bytes: &[u8]) -> i64 {
    let sign = if bytes.first().is_some_and(|first| *first >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |sum, byte| sum << 8 | i64::from(*byte))
}

fn varint(bytes: &mut &[u8]) -> Option<i64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | i64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | i64::from(*bytes.split_off_first()?))
}
