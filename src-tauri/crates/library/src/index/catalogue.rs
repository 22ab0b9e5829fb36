//! What ranking must know of every file: its name, and how long its chunks are.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use memchr::memmem;
use rusqlite::Result;
use unicode_normalization::UnicodeNormalization;

use super::{CHUNK_BITS, Index, chunk_id};
use crate::{
    database::unpacked,
    terms::{Vocabulary, each_term, is_number},
};

/// The files that have text. Here chunks are numbered from 0 through all of them.
pub struct Catalogue {
    pub files: Vec<File>,
    /// The number of terms in each chunk.
    pub lengths: Vec<u32>,
    pub names: Names,
}

pub struct File {
    pub id: i64,
    pub path: String,
    pub chunks: Range<usize>,
}

impl Catalogue {
    pub fn file_with_id(&self, id: i64) -> Option<usize> {
        self.files.binary_search_by_key(&id, |file| file.id).ok()
    }

    pub fn file_of(&self, chunk: usize) -> usize {
        self.files.partition_point(|file| file.chunks.end <= chunk)
    }

    pub fn id_of(&self, chunk: usize) -> i64 {
        let file = &self.files[self.file_of(chunk)];
        chunk_id(file.id, chunk - file.chunks.start)
    }

    pub(super) fn chunk_with_id(&self, id: i64) -> Option<usize> {
        let file = &self.files[self.file_with_id(id >> CHUNK_BITS)?];
        file.chunks.clone().nth((id & ((1 << CHUNK_BITS) - 1)) as usize)
    }
}

impl Index {
    pub fn catalogue(&mut self) -> Result<(Arc<Catalogue>, Arc<Vocabulary>)> {
        let catalogue = self.catalogue.clone().map_or_else(|| self.load_files(), Ok)?;
        let vocabulary = self.vocabulary.clone().map_or_else(|| self.load_vocabulary(), Ok)?;
        (self.catalogue, self.vocabulary) = (Some(catalogue.clone()), Some(vocabulary.clone()));
        Ok((catalogue, vocabulary))
    }

    fn load_files(&self) -> Result<Arc<Catalogue>> {
        let (mut files, mut lengths) = (Vec::new(), Vec::new());
        let sql = "SELECT id, path, lengths FROM files WHERE length(lengths) > 1 ORDER BY id";
        let mut statement = self.connection.prepare(sql)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let first = lengths.len();
            lengths.extend(unpacked::<Vec<u32>>(row.get_ref(2)?.as_blob()?)?);
            files.push(File { id: row.get(0)?, path: row.get(1)?, chunks: first..lengths.len() });
        }
        let names = Names::new(files.iter().map(|file| file.path.as_str()));
        Ok(Arc::new(Catalogue { files, lengths, names }))
    }

    fn load_vocabulary(&self) -> Result<Arc<Vocabulary>> {
        let mut vocabulary = Vocabulary::default();
        let mut statement = self.connection.prepare("SELECT word FROM vocabulary ORDER BY word")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            vocabulary.push(row.get_ref(0)?.as_str()?);
        }
        Ok(Arc::new(vocabulary))
    }
}

/// The terms in some paths.
pub struct Names {
    pub vocabulary: Vocabulary,
    /// A line for each path, with a space on both sides of each term.
    terms: String,
    ends: Vec<usize>,
}

impl Names {
    pub fn new<'p>(paths: impl Iterator<Item = &'p str>) -> Self {
        let (mut terms, mut ends) = (String::new(), Vec::new());
        for path in paths {
            each_term(&spaced(path), |_, term| terms.extend([" ", term]));
            terms.push_str(" \n");
            ends.push(terms.len());
        }
        let words = terms.split_ascii_whitespace().filter(|term| !is_number(term));
        let mut vocabulary = Vocabulary::default();
        BTreeSet::from_iter(words).into_iter().for_each(|word| vocabulary.push(word));
        Self { vocabulary, terms, ends }
    }

    /// The numbers of the paths in which these terms follow each other.
    pub fn with(&self, terms: &[String]) -> Vec<usize> {
        let wanted = format!(" {} ", terms.join(" "));
        let found = memmem::find_iter(self.terms.as_bytes(), &wanted);
        found.map(|at| self.ends.partition_point(|end| *end <= at)).collect()
    }
}

/// `AcmeLease.pdf` as `Acme Lease pdf`.
fn spaced(path: &str) -> String {
    let mut spaced = String::with_capacity(path.len());
    for letter in path.nfc() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
}
