//! Finds words in an agent's mounts.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use city_documents::{Passage, Place};
use city_protocol::{
    Code, Error, Result,
    agent::Mount,
    document::{Findings, Hit, SearchDocuments},
};

use crate::{
    Reader,
    index::in_one_row,
    reader::{named, real},
    shelf::{Shelf, slashed},
    words::{Word, around, words},
};

/// Runtimes give up on a tool after a minute.
const PATIENCE: Duration = Duration::from_secs(40);
const HITS: (u32, u32) = (20, 200);
/// So that one long file cannot crowd out the others, unless it alone is searched.
const HITS_IN_A_FILE: usize = 5;
const MAX_WORDS: usize = 64;
const EXCERPT_CHARS: usize = 240;

impl Reader {
    /// Waits for the index to hold every change made so far, or says that it does not.
    pub fn search(&self, input: &SearchDocuments) -> Result<Findings> {
        let query = Query::new(&input.text)?;
        let limit = input.limit.unwrap_or(HITS.0).clamp(1, HITS.1) as usize;
        let mut findings =
            Findings { hits: Vec::new(), more: false, complete: true, notes: Vec::new() };
        let mut shelves = Vec::new();
        for folder in self.scope(input.path.as_deref())? {
            if folder.mount.missing {
                let name = &folder.mount.name;
                findings.notes.push(format!("`{name}` was not searched: it is no longer there."));
                continue;
            }
            let shelf = self.library.shelf(&folder.mount.target)?;
            shelves.push((shelf.catch_up()?, shelf, folder.mount, slashed(&folder.path)));
        }

        let (until, mut ranked) = (Instant::now() + PATIENCE, Vec::new());
        for (round, shelf, mount, below) in shelves {
            let is_level = shelf.wait_for(round, until);
            findings.complete &= is_level;
            findings.notes.extend(omissions(&shelf, mount, &below, is_level)?);
            let mut seeker = Seeker::new(&query, mount, &below, limit);
            for in_order in [true, false] {
                seeker.in_order = in_order;
                if seeker.hits.len() <= limit {
                    let fts = query.fts(in_order);
                    shelf.with_index(|index| {
                        index.matches(&fts, &below, &mut seeker, Seeker::wants, Seeker::take)
                    })?;
                }
            }
            findings.more |= seeker.passed_over;
            ranked.extend(seeker.hits);
        }

        // Mounts take turns, and one that lies inside another is not heard twice.
        ranked.sort_by_key(|found| found.rank);
        let mut seen = HashSet::new();
        ranked.retain(|found| seen.insert((found.file.clone(), found.hit.place.clone())));
        findings.more |= ranked.len() > limit;
        findings.hits = ranked.into_iter().take(limit).map(|found| found.hit).collect();
        findings.notes.extend(self.mounts.is_empty().then(|| "This agent has no folders.".into()));
        Ok(findings)
    }
}

fn omissions(shelf: &Shelf, mount: &Mount, below: &str, is_level: bool) -> Result<Vec<String>> {
    let (tally, unread) = shelf.with_index(|it| Ok((it.tally(below)?, it.unread(below, 3)?)))?;
    let name = &mount.name;
    let problem = shelf.problem().map(|why| format!("Not all of `{name}` was searched: {why}."));
    let mut notes = Vec::from_iter(problem);
    if !is_level {
        let waiting = tally.waiting;
        notes.push(format!("`{name}` is being indexed, with {waiting} files to go. Search again."));
    }
    let others = (tally.unread + tally.online_only) as usize - unread.len();
    for (path, why) in unread {
        notes.push(format!("`{}` was not searched: {why}.", named(mount, &path)));
    }
    notes.extend((others > 0).then(|| format!("Nor were {others} more unread files in `{name}`.")));
    Ok(notes)
}

struct Query(Vec<Word>);

impl Query {
    fn new(text: &str) -> Result<Self> {
        let words: Vec<_> = words(text).take(MAX_WORDS + 1).collect();
        let cause = match words.len() {
            0 => "it has no letter or digit",
            1..=MAX_WORDS => return Ok(Self(words)),
            _ => "it has more than 64 words",
        };
        let hint = "Search for a few words that the passage would have.";
        Err(Error::new(Code::InvalidInput, format!("`text` was refused: {cause}."), hint))
    }

    /// A folded word has only letters, digits and points, so it cannot leave its quotes.
    fn fts(&self, in_order: bool) -> String {
        // Characters that were typed with no space between them are one word to their writer.
        let phrases = self.0.chunk_by(|one, next| in_order || one.at.end == next.at.start);
        let phrases = phrases.map(|phrase| {
            let star = if !in_order && phrase.iter().all(is_stem) { "*" } else { "" };
            let folded: Vec<_> = phrase.iter().map(|word| word.folded.as_str()).collect();
            format!("\"{}\"{star}", folded.join(" "))
        });
        phrases.collect::<Vec<_>>().join(" ")
    }

    /// How many of the words a text has, and where the first match begins. Standing in order
    /// counts for one more.
    fn score(&self, text: &str) -> (usize, usize) {
        let all: Vec<_> = words(text).collect();
        let same = |(one, other): (&Word, &Word)| one.folded == other.folded;
        if let Some(run) = all.windows(self.0.len()).find(|it| it.iter().zip(&self.0).all(same)) {
            return (self.0.len() + 1, run[0].at.start);
        }
        let found = self.0.iter().filter_map(|wanted| {
            let fits = |word: &&Word| match is_stem(wanted) {
                true => word.folded.starts_with(&wanted.folded),
                false => word.folded == wanted.folded,
            };
            Some((wanted.folded.len(), all.iter().find(fits)?.at.start))
        });
        // The longest word is the likeliest to be the one that matters.
        (found.clone().count(), found.max().map_or(0, |(_, at)| at))
    }
}

/// Whether a word also finds the words that begin with it.
fn is_stem(word: &Word) -> bool {
    word.folded.chars().count() >= 4 && word.folded.chars().all(char::is_alphabetic)
}

struct Ranked {
    rank: (bool, usize),
    file: PathBuf,
    hit: Hit,
}

/// Gathers one mount's hits.
struct Seeker<'a> {
    query: &'a Query,
    mount: &'a Mount,
    below: &'a str,
    limit: usize,
    in_order: bool,
    places: HashMap<String, HashSet<Place>>,
    hits: Vec<Ranked>,
    passed_over: bool,
}

impl<'a> Seeker<'a> {
    fn new(query: &'a Query, mount: &'a Mount, below: &'a str, limit: usize) -> Self {
        let (places, hits) = Default::default();
        Self { query, mount, below, limit, in_order: true, places, hits, passed_over: false }
    }

    fn wants(&mut self, path: &str) -> bool {
        let taken = self.places.get(path).map_or(0, HashSet::len);
        let has_room = taken < HITS_IN_A_FILE || path == self.below;
        self.passed_over |= !has_room;
        has_room
    }

    /// Takes the rows of a chunk that have all the words or, if they are spread, its best row.
    fn take(&mut self, path: &str, passages: &[Passage]) -> ControlFlow<()> {
        let rows = passages.chunk_by(in_one_row).map(|row| {
            let text = row.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" | ");
            (self.query.score(&text), row, text)
        });
        let mut rows: Vec<_> = rows.collect();
        let enough = self.query.0.len() + usize::from(self.in_order);
        let best = rows.iter().map(|((score, _), ..)| *score).max().unwrap_or_default();
        rows.retain(|((score, _), ..)| *score >= best.min(enough));
        rows.truncate(if best < enough { 1 } else { usize::MAX });

        for ((_, at), row, text) in rows {
            let cell = row.iter().rev().max_by_key(|cell| self.query.score(&cell.text).0);
            let Some(place) = cell.map(|cell| &cell.place) else { continue };
            if self.places.get(path).is_some_and(|taken| taken.contains(place)) || !self.wants(path)
            {
                continue;
            }
            self.places.entry(path.to_owned()).or_default().insert(place.clone());
            self.hits.push(Ranked {
                rank: (!self.in_order, self.hits.len()),
                file: real(self.mount, Path::new(path)),
                hit: Hit {
                    path: named(self.mount, path),
                    place: place.to_string(),
                    excerpt: around(&text, at, EXCERPT_CHARS),
                },
            });
        }
        if self.hits.len() > self.limit {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
