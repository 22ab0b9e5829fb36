//! One mount as a search sees it: which of its chunks and names have each clue.

use std::{ops::Range, sync::Arc};

use city_protocol::{Result, agent::Mount};

use super::query::{Clue, Clues, Query};
use crate::{
    index::{Catalogue, Names, Posting},
    indexer::Indexer,
    terms::{Form, Vocabulary},
};

/// Words this many terms apart are still in one sentence or row.
const NEARBY: u32 = 10;
/// How much that counts, where standing as they were typed counts for 1.
const NEARBY_WEIGHT: f32 = 0.25;
/// A longer search is a question, and no text that somebody remembers.
const MAX_EXACT_TERMS: usize = 24;
/// Each is looked for in every name.
const MAX_LONGER_NAMES: usize = 64;

/// For each chunk that has something, in order: how often, and in how close a form at best.
pub type Counts = Vec<(usize, f32, f32)>;

pub struct Source<'m> {
    pub mount: &'m Mount,
    pub below: String,
    pub indexer: Arc<Indexer>,
    pub catalogue: Arc<Catalogue>,
    /// For each clue.
    pub forms: Vec<Vec<Form>>,
    pub clues: Vec<Counts>,
    /// The files whose path has the clue, and in how close a form.
    pub named: Vec<Vec<(usize, f32)>>,
    /// For each of the query's pairs.
    pub pairs: Vec<Counts>,
    /// The chunks that have all of the search as it was typed.
    pub exact: Vec<usize>,
    /// For each chunk, whether it is below the path that is searched and has every quoted phrase.
    pub allowed: Vec<bool>,
}

impl<'m> Source<'m> {
    pub fn new(
        query: &Query,
        mount: &'m Mount,
        below: String,
        indexer: Arc<Indexer>,
    ) -> Result<Self> {
        let (catalogue, vocabulary) = indexer.with_index(|index| index.catalogue())?;
        let forms: Vec<_> = query.clues.iter().map(|it| query.forms(it, &vocabulary)).collect();
        let mut postings = Vec::new();
        for forms in &forms {
            let mut found = Vec::new();
            for form in forms {
                let own = indexer.with_index(|index| index.postings(&catalogue, &form.terms))?;
                found.extend(own.into_iter().map(|posting| (posting, form.weight)));
            }
            found.sort_by_key(|(posting, _)| *posting);
            postings.push(found);
        }
        let own_name = Names::new([mount.name.as_str()].into_iter());
        let named = query.clues.iter().map(|clue| named(query, clue, &catalogue, &own_name));
        let pairs =
            query.pairs.iter().map(|&(a, b, apart)| paired(&postings[a], &postings[b], apart));
        let mut source = Self {
            clues: postings.iter().map(|found| counted(found.iter().copied())).collect(),
            named: named.collect(),
            pairs: pairs.collect(),
            exact: Vec::new(),
            allowed: vec![false; catalogue.lengths.len()],
            mount,
            below,
            indexer,
            catalogue,
            forms,
        };
        if query.terms.len() <= MAX_EXACT_TERMS {
            source.exact = source.with_phrase(query, 0..query.terms.len(), &vocabulary)?;
        }
        source.allow(query, &vocabulary).and(Ok(source))
    }

    fn allow(&mut self, query: &Query, vocabulary: &Vocabulary) -> Result<()> {
        for file in &self.catalogue.files {
            let rest = file.path.strip_prefix(&self.below);
            if self.below.is_empty() || rest.is_some_and(|it| it.is_empty() || it.starts_with('/'))
            {
                self.allowed[file.chunks.clone()].fill(true);
            }
        }
        for phrase in &query.phrases {
            let mut found = self.with_phrase(query, phrase.clone(), vocabulary)?;
            let named = self.catalogue.names.with(&query.folded(phrase.clone()));
            found.extend(named.into_iter().map(|file| self.catalogue.files[file].chunks.start));
            let before =
                std::mem::replace(&mut self.allowed, vec![false; self.catalogue.lengths.len()]);
            found.into_iter().for_each(|chunk| self.allowed[chunk] = before[chunk]);
        }
        Ok(())
    }

    fn with_phrase(
        &self,
        query: &Query,
        terms: Range<usize>,
        known: &Vocabulary,
    ) -> Result<Vec<usize>> {
        let mut chunks = Vec::new();
        for form in query.phrase_forms(terms, known) {
            let found =
                self.indexer.with_index(|it| it.chunks_with(&self.catalogue, &form.terms))?;
            chunks.extend(found.into_iter().map(|posting| posting.chunk as usize));
        }
        chunks.sort_unstable();
        chunks.dedup();
        Ok(chunks)
    }

    pub fn path_of(&self, chunk: usize) -> &str {
        &self.catalogue.files[self.catalogue.file_of(chunk)].path
    }

    pub fn is_start(&self, chunk: usize) -> bool {
        self.catalogue.files[self.catalogue.file_of(chunk)].chunks.start == chunk
    }

    /// The clues that some text or name has.
    pub fn clues_found(&self) -> Clues {
        let has = |clue: &usize| !self.clues[*clue].is_empty() || !self.named[*clue].is_empty();
        (0..self.clues.len()).filter(has).fold(0, |all, clue| all | 1 << clue)
    }
}

fn named(query: &Query, clue: &Clue, files: &Catalogue, mount: &Names) -> Vec<(usize, f32)> {
    let matches = |names: &Names| {
        let mut forms = query.forms(clue, &names.vocabulary);
        // A name is often several run together, so it is enough that one begins with `IBM`.
        if let [term] = &query.folded(clue.terms.clone())[..]
            && term.len() >= 3
            && query.typed(clue.terms.clone()).starts_with(char::is_uppercase)
        {
            let longer = names.vocabulary.beginning_with(term).take(MAX_LONGER_NAMES);
            forms.extend(longer.map(|it| Form { terms: vec![it.to_owned()], weight: 0.7 }));
        }
        let with =
            |form: Form| names.with(&form.terms).into_iter().map(move |it| (it, form.weight));
        forms.into_iter().flat_map(with).collect::<Vec<_>>()
    };
    let mut found = matches(&files.names);
    if let Some(weight) = matches(mount).into_iter().map(|it| it.1).reduce(f32::max) {
        found.extend((0..files.files.len()).map(|file| (file, weight)));
    }
    found.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)));
    found.dedup_by_key(|(file, _)| *file);
    found
}

fn counted(postings: impl Iterator<Item = (Posting, f32)>) -> Counts {
    let mut counts = Counts::new();
    for (posting, weight) in postings {
        match counts.last_mut() {
            Some((chunk, count, best)) if *chunk == posting.chunk as usize => {
                (*count, *best) = (*count + weight, best.max(weight));
            }
            _ => counts.push((posting.chunk as usize, weight, weight)),
        }
    }
    counts
}

/// Where the second follows the first as it did in the search, or is at least near it.
fn paired(first: &[(Posting, f32)], mut second: &[(Posting, f32)], apart: u32) -> Counts {
    counted(first.iter().filter_map(|&(posting, _)| {
        let offset = posting.offset?;
        let from = Posting { offset: Some(offset.saturating_sub(NEARBY)), ..posting };
        while let [(next, _), rest @ ..] = second
            && *next < from
        {
            second = rest;
        }
        let to = Posting { offset: Some(offset + NEARBY), ..posting };
        let near = second.iter().take_while(|(next, _)| *next <= to).filter_map(|it| it.0.offset);
        let follows = |at: u32| at > offset && at <= offset + apart;
        let weights = near.map(|at| if follows(at) { 1.0 } else { NEARBY_WEIGHT });
        Some((posting, weights.reduce(f32::max)?))
    }))
}
