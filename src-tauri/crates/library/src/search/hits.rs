//! Turns the best chunks into hits, in an order that is the same for every part of a search.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use city_protocol::{Result, document::Hit};

use super::{
    excerpts::{Excerpt, Excerpts, Marker},
    query::Query,
    ranking::Candidate,
    source::Source,
};
use crate::reader::{named, real};

/// Among this many of the best chunks, one gains by having the words in a single row or paragraph.
const LOOKED_INTO: usize = 30;
const IN_ONE_ROW: f32 = 0.4;
/// After this many hits in one file, each further one counts for less, so that others get a turn.
const HITS_IN_A_FILE: i32 = 5;
const FURTHER_HIT: f32 = 0.96;
/// Likewise for each further passage of a chunk that is near in meaning.
const FURTHER_PIECE: f32 = 0.85;

struct Open {
    candidate: Candidate,
    /// The number of its file among those of the candidates.
    file: usize,
    /// Those that are still to be given, the last first.
    excerpts: Option<Vec<Excerpt>>,
}

/// The first `count` hits, each with whether it has any of the words.
pub fn hits(
    query: &Query,
    sources: &[Source],
    weights: &[f32],
    candidates: Vec<Candidate>,
    count: usize,
) -> Result<Vec<(Hit, bool)>> {
    let markers: Vec<_> = sources.iter().map(|it| Marker::new(query, weights, &it.forms)).collect();
    let path_of = |it: &Candidate| sources[it.source].path_of(it.chunk);
    let look_into = |it: &Candidate| -> Result<Excerpts> {
        let source = &sources[it.source];
        let chunk =
            source.indexer.with_index(|index| index.chunk(source.catalogue.id_of(it.chunk)))?;
        let found = chunk.map(|chunk| markers[it.source].excerpts(path_of(it), &chunk, &it.near));
        let mut found = found.unwrap_or(Excerpts { all: Vec::new(), share: 0.0 });
        found.all.reverse();
        Ok(found)
    };

    let (mut open, mut files) = (Vec::new(), HashMap::new());
    for (rank, mut candidate) in candidates.into_iter().enumerate() {
        let found = (rank < LOOKED_INTO).then(|| look_into(&candidate)).transpose()?;
        candidate.score += IN_ONE_ROW * found.as_ref().map_or(0.0, |it| it.share.min(1.0));
        let next = files.len();
        let file = *files.entry((candidate.source, path_of(&candidate))).or_insert(next);
        open.push(Open { candidate, file, excerpts: found.map(|found| found.all) });
    }

    let (mut hits, mut seen) = (Vec::new(), HashSet::new());
    let mut taken = vec![(0, 1.0); files.len()];
    while hits.len() < count {
        let worth = |at: &usize| open[*at].candidate.score * taken[open[*at].file].1;
        let best = (0..open.len()).rev().max_by(|one, other| worth(one).total_cmp(&worth(other)));
        let Some(best) = best else { break };
        let Open { candidate, file, excerpts } = &mut open[best];
        let excerpts = match excerpts {
            Some(known) => known,
            None => excerpts.insert(look_into(candidate)?.all),
        };
        let Some(Excerpt { place, text }) = excerpts.pop() else {
            open.remove(best);
            continue;
        };
        candidate.score *= candidate.near.first().map_or(1.0, |_| FURTHER_PIECE);
        // A mount that lies inside another is not heard twice.
        let (mount, path) = (sources[candidate.source].mount, path_of(candidate));
        if seen.insert((real(mount, Path::new(path)), place.clone())) {
            let hit = Hit { path: named(mount, path), place: place.to_string(), excerpt: text };
            hits.push((hit, candidate.has_words));
            let (given, share) = &mut taken[*file];
            *given += 1;
            *share = FURTHER_HIT.powi((*given + 1 - HITS_IN_A_FILE).clamp(0, 60));
        }
    }
    Ok(hits)
}
