//! Puts words and meanings together, and decides which chunks are hits at all.

use std::{collections::BTreeMap, ops::Range};

use city_documents::Vector;
use city_protocol::Result;

use super::{
    query::{Query, Word},
    scoring::{Score, Scores},
    source::Source,
};
use crate::index::{Joined, Signs, ends_sentence};

/// The parts of a search go no deeper than this.
pub const MAX_HITS: usize = 2_000;
/// This many of the best by words, and as many by the signs of their vectors, are measured exactly.
const MEASURED: usize = 100;
/// What a cosine of 1 adds to a score, where the best match of words has 1.
const MEANING: f32 = 1.0;
/// The cosine from which a piece is a hit with none of the words, unless it is this far behind the
/// nearest.
const NEAR: f32 = 0.35;
const BEHIND: f32 = 0.25;
/// The cosine from which a piece is a hit with only one of many words.
const RELATED: f32 = 0.25;

/// A source's number, and a chunk's in it.
type At = (usize, usize);

pub struct Candidate {
    pub source: usize,
    pub chunk: usize,
    pub score: f32,
    /// The pieces that are near in meaning, the nearest first.
    pub near: Vec<Range<usize>>,
    /// False if it is a hit by its meaning alone.
    pub has_words: bool,
}

/// The best first.
pub fn rank(
    query: &Query,
    sources: &[Source],
    scores: &Scores,
    meaning: Option<&Vector>,
) -> Result<Vec<Candidate>> {
    let mut pieces = BTreeMap::new();
    for ((source, chunk), is_measured) in shortlist(query, sources, scores, meaning)? {
        let measure = |to| cosines(&sources[source], chunk, to);
        let found = meaning.filter(|_| is_measured).map(measure).transpose()?;
        pieces.insert((source, chunk), found.unwrap_or_default());
    }
    let nearest = || pieces.values().filter_map(|all| Some(all.first()?.1));
    // A chunk whose meaning is not known yet is neither helped nor harmed by that.
    let usual = nearest().sum::<f32>() / nearest().count().max(1) as f32;
    let near_enough = (nearest().fold(0.0, f32::max) - BEHIND).max(NEAR);

    let mut candidates = Vec::new();
    for ((source, chunk), pieces) in pieces {
        let (found, cosine) = (&scores.chunks[source][chunk], pieces.first().map(|it| it.1));
        let has_words = has_enough_words(query, found, sources[source].is_start(chunk), cosine);
        let near = pieces.into_iter().filter(|(_, cosine)| *cosine >= near_enough);
        let mut near: Vec<_> = near.map(|(at, _)| at).collect();
        if query.words.len() == 1 && !near.is_empty() {
            keep_sentences(&sources[source], chunk, &mut near)?;
        }
        if has_words || !near.is_empty() {
            let score = found.value + MEANING * cosine.unwrap_or(usual).max(0.0);
            candidates.push(Candidate { source, chunk, score, near, has_words });
        }
    }
    let place = |it: &Candidate| (it.source, sources[it.source].path_of(it.chunk), it.chunk);
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| place(a).cmp(&place(b))));
    Ok(candidates)
}

/// The chunks that may be hits, and whether each is worth measuring.
fn shortlist(
    query: &Query,
    sources: &[Source],
    scores: &Scores,
    meaning: Option<&Vector>,
) -> Result<BTreeMap<At, bool>> {
    let (mut by_words, mut by_meaning) = (Vec::new(), Vec::new());
    for (number, (source, scores)) in sources.iter().zip(&scores.chunks).enumerate() {
        let near =
            |to| source.indexer.with_index(|it| it.nearness(&source.catalogue, &Signs::of(to)));
        let nearness = meaning.map(near).transpose()?.unwrap_or_default();
        for (chunk, score) in scores.iter().enumerate().filter(|it| source.allowed[it.0]) {
            let is_named = || score.in_name != 0 && source.is_start(chunk);
            if score.in_text != 0 || !query.phrases.is_empty() || is_named() {
                by_words.push((score.value, (number, chunk)));
            }
            if let Some(near) = nearness.get(chunk).filter(|near| **near > 0.0) {
                // The words count for half, since the best by words are measured anyway.
                let value = MEANING * near + score.value.midpoint(score.for_name);
                by_meaning.push((value, (number, chunk)));
            }
        }
    }
    let by_words = best(by_words, MAX_HITS).enumerate().map(|(rank, at)| (at, rank < MEASURED));
    let mut all: BTreeMap<_, _> = by_words.collect();
    all.extend(best(by_meaning, MEASURED).map(|at| (at, true)));
    Ok(all)
}

fn best(mut all: Vec<(f32, At)>, count: usize) -> impl Iterator<Item = At> {
    let order = |a: &(f32, At), b: &(f32, At)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if all.len() > count {
        all.select_nth_unstable_by(count, order);
        all.truncate(count);
    }
    all.sort_unstable_by(order);
    all.into_iter().map(|(_, at)| at)
}

/// One word of several is enough only if the meaning does not speak against it. A name alone finds a
/// file once, at its start.
fn has_enough_words(query: &Query, score: &Score, is_start: bool, cosine: Option<f32>) -> bool {
    let has = |word: &&Word| word.is_in(score.in_text) || word.is_in(score.in_name);
    let (found, all) = (query.words.iter().filter(has).count(), query.words.len());
    match cosine {
        _ if !query.phrases.is_empty() => true,
        _ if !query.words.iter().any(|word| word.is_in(score.in_text)) => {
            is_start && 2 * found >= all
        }
        _ if found >= 3 || 2 * found >= all => true,
        Some(cosine) => cosine >= RELATED,
        None => 4 * found >= all,
    }
}

/// To the model, a lone word that it does not know is near to any heap of names and codes.
fn keep_sentences(source: &Source, chunk: usize, pieces: &mut Vec<Range<usize>>) -> Result<()> {
    let passages = source.indexer.with_index(|index| index.chunk(source.catalogue.id_of(chunk)))?;
    let joined = Joined::new(source.path_of(chunk), &passages.unwrap_or_default());
    pieces.retain(|at| {
        let text = joined.text.get(at.clone()).unwrap_or_default();
        let codes = text.split_whitespace().filter(|word| word.contains(char::is_numeric)).count();
        ends_sentence(text) && 6 * codes <= text.split_whitespace().count()
    });
    Ok(())
}

/// Of a chunk's pieces, the nearest first.
fn cosines(source: &Source, chunk: usize, to: &Vector) -> Result<Vec<(Range<usize>, f32)>> {
    let mut measured = Vec::new();
    for piece in source.indexer.with_index(|index| index.pieces(source.catalogue.id_of(chunk)))? {
        if let Some(vector) = source.indexer.with_cache(|cache| cache.vector(&piece.key))? {
            let dot: i32 = vector.iter().zip(to).map(|(a, b)| i32::from(*a) * i32::from(*b)).sum();
            measured.push((piece.at, dot as f32 / (127.0 * 127.0)));
        }
    }
    measured.sort_by(|one, other| other.1.total_cmp(&one.1));
    Ok(measured)
}
