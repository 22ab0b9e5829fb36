//! Where a term stands in a mount's text.

use rusqlite::{Result, params};

use super::{Catalogue, Index};

/// Of a commoner term, only the chunks are looked up. It says too little to be worth more.
const MAX_OCCURRENCES: u32 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting {
    /// Its number in the catalogue.
    pub chunk: u32,
    /// Among the chunk's terms, where that is known.
    pub offset: Option<u32>,
}

impl Index {
    /// Where these terms follow each other, in order.
    pub fn postings(&self, catalogue: &Catalogue, terms: &[String]) -> Result<Vec<Posting>> {
        let [term] = terms else { return self.chunks_with(catalogue, terms) };
        let sql = "SELECT doc, offset FROM occurrences WHERE term = ? LIMIT ?";
        let found: Vec<(i64, u32)> = (self.connection.prepare_cached(sql)?)
            .query_map(params![term, MAX_OCCURRENCES], |row| row.try_into())?
            .collect::<Result<_>>()?;
        if found.len() == MAX_OCCURRENCES as usize {
            return self.chunks_with(catalogue, terms);
        }
        let mut postings = Vec::with_capacity(found.len());
        for same in found.chunk_by(|one, next| one.0 == next.0) {
            if let Some(chunk) = catalogue.chunk_with_id(same[0].0).map(|chunk| chunk as u32) {
                postings.extend(same.iter().map(|it| Posting { chunk, offset: Some(it.1) }));
            }
        }
        Ok(postings)
    }

    /// One posting for each chunk in which these terms follow each other.
    pub fn chunks_with(&self, catalogue: &Catalogue, terms: &[String]) -> Result<Vec<Posting>> {
        // A term has only letters, digits and points, so it cannot leave its quotes.
        let phrase = format!("\"{}\"", terms.join(" "));
        let sql = "SELECT rowid FROM words WHERE words MATCH ?";
        let mut statement = self.connection.prepare_cached(sql)?;
        let chunks =
            statement.query_map([phrase], |row| Ok(catalogue.chunk_with_id(row.get(0)?)))?;
        let posting = |chunk| Posting { chunk: chunk as u32, offset: None };
        chunks.filter_map(Result::transpose).map(|chunk| chunk.map(posting)).collect()
    }
}
