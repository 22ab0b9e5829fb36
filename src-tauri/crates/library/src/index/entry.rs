//! Enters a file that has been read into the index.

use std::collections::HashSet;

use city_documents::{Passage, Unread};
use city_mounts::Stamp;
use rusqlite::{Connection, Result, params};

use super::{Index, Joined, chunk_id, chunks, labels, put_file};
use crate::{
    database::packed,
    terms::{each_term, is_number},
    text::Text,
    trouble::Trouble,
};

/// A file with its terms worked out, which takes no lock.
pub struct Entry {
    pub path: String,
    pub stamp: Stamp,
    pub text: std::result::Result<Text, Trouble>,
    /// For each chunk: how many passages and terms it has, and those terms.
    chunks: Vec<(usize, u32, String)>,
    words: HashSet<String>,
}

impl Entry {
    pub fn new(path: String, stamp: Stamp, text: std::result::Result<Text, Trouble>) -> Self {
        let mut words = HashSet::new();
        let passages = text.as_ref().map_or(&[][..], |text| &text.document.passages);
        let fold = |chunk: &[Passage]| {
            let (joined, mut count) = (Joined::new(&path, chunk), 0);
            let mut folded = String::with_capacity(joined.text.len());
            for text in [joined.text.as_str()].into_iter().chain(labels(&chunk[0].place)) {
                each_term(text, |at, term| {
                    // The numbers of two cells are not one with a space between its thousands.
                    let before = text.get(..at.start).unwrap_or_default().strip_suffix('\t');
                    if is_number(term) && before.is_some_and(|it| it.ends_with(char::is_numeric)) {
                        folded.push_str(". ");
                    }
                    count += 1;
                    folded.push_str(term);
                    folded.push(' ');
                    if !is_number(term) && !words.contains(term) {
                        words.insert(term.to_owned());
                    }
                });
            }
            (chunk.len(), count, folded)
        };
        let chunks = chunks(&path, passages).map(fold).collect();
        Self { path, stamp, text, chunks, words }
    }

    /// Enters all but its terms, and gives the file's id.
    fn put(&mut self, it: &Connection) -> Result<i64> {
        let text = match &mut self.text {
            Ok(text) => text,
            Err(why) => {
                // Only what the content itself caused is certain to happen again.
                let lasts = matches!(why, Trouble::Unread(it) if *it != Unread::Unavailable);
                let stamp = lasts.then_some(&self.stamp);
                return put_file(it, &self.path, "unread", stamp, &why.to_string());
            }
        };
        let (state, note) = match text.trouble(false) {
            None => ("read", String::new()),
            Some(why @ Trouble::NoScanModel) => ("scan", why.to_string()),
            Some(why) => ("unread", why.to_string()),
        };
        let file = put_file(it, &self.path, state, Some(&self.stamp), &note)?;

        let passages = std::mem::take(&mut text.document.passages);
        let rest = packed(text);
        text.document.passages = passages;
        let lengths: Vec<_> = self.chunks.iter().map(|(_, terms, _)| terms).collect();
        let scans_left = text.document.scans.len() as u32;
        let embedded = (!lengths.is_empty() || scans_left > 0).then_some(false);
        let scans_done = text.recognised + text.failed.len() as u32;
        let sql = "UPDATE files SET (content, scans_done, scans_left, embedded, lengths, rest)
                   = (?, ?, ?, ?, ?, ?) WHERE id = ?";
        let (lengths, rest) = (packed(&lengths)?, rest?);
        let values = params![text.content, scans_done, scans_left, embedded, lengths, rest, file];
        it.prepare_cached(sql)?.execute(values)?;

        let mut passages = text.document.passages.as_slice();
        for (number, (count, ..)) in self.chunks.iter().enumerate() {
            let (id, chunk) = (chunk_id(file, number), passages.split_off(..*count));
            it.prepare_cached("INSERT INTO chunks VALUES (?, ?, ?)")?.execute(params![
                id,
                file,
                packed(chunk.unwrap_or_default())?
            ])?;
        }
        Ok(file)
    }
}

impl Index {
    pub fn put(&mut self, entries: &mut [Entry]) -> Result<()> {
        self.catalogue = None;
        let it = self.connection.transaction()?;
        let files: Vec<_> =
            entries.iter_mut().map(|entry| entry.put(&it)).collect::<Result<_>>()?;
        // Other statements make FTS5 write out what it has gathered, so the terms go in together.
        for (file, entry) in files.into_iter().zip(&*entries) {
            for (number, (.., folded)) in entry.chunks.iter().enumerate() {
                it.prepare_cached("INSERT INTO words (rowid, folded) VALUES (?, ?)")?
                    .execute(params![chunk_id(file, number), folded])?;
            }
        }
        let words = entries.iter().flat_map(|entry| &entry.words);
        let mut words: Vec<_> = words.filter(|word| !self.entered.contains(*word)).collect();
        words.sort_unstable();
        words.dedup();
        for word in &words {
            if it.prepare_cached("INSERT OR IGNORE INTO vocabulary VALUES (?)")?.execute([word])?
                > 0
            {
                self.vocabulary = None;
            }
        }
        it.commit()?;
        self.entered.extend(words.into_iter().cloned());
        Ok(())
    }

    /// As [`Self::put`], unless the file has changed or gone since the entry's text was recalled.
    pub fn amend(&mut self, entry: &mut Entry) -> Result<()> {
        let is_same = self.has(&entry.path, &entry.stamp)?;
        if is_same { self.put(std::slice::from_mut(entry)) } else { Ok(()) }
    }

    /// Frees what only a long run of entries needs.
    pub fn rest(&mut self) {
        self.entered = HashSet::new();
    }
}
