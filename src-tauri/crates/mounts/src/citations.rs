//! Checks evidence against its author's mounts, so that an owner can tell it from invention.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use city_protocol::{agent::Mount, committee::Citation};

use crate::{
    confined::{self, Problem},
    locate::Place,
    references::{self, Mention},
};

const MAX_CITATIONS: usize = 200;
const MAX_LOOK_UPS: usize = 2_000;
const MAX_BYTES_READ: u64 = 64 << 20;
const EXCERPT_LINES: usize = 6;
const EXCERPT_CHARS: usize = 600;

/// A mount's target, and a real path inside it.
type File<'m> = (&'m Path, PathBuf);

/// Checks each `mount/path:line` in the texts, once, in the order in which they first appear.
/// Nothing is read from a `hidden` path that lies inside a mount.
pub fn check_citations<'a>(
    mounts: &[Mount],
    hidden: &[PathBuf],
    texts: impl IntoIterator<Item = &'a str>,
) -> Vec<Citation> {
    let mut finder = Finder { hidden, known: HashMap::new() };
    let mut seen = HashSet::new();
    let mut cited = Vec::new();
    for mention in texts.into_iter().flat_map(|text| references::mentions(mounts, text)) {
        if let Some((reference, file)) = finder.settle(&mention)
            && seen.insert(reference)
        {
            let file = if cited.len() < MAX_CITATIONS { file } else { Err(Problem::NotChecked) };
            cited.push((reference, file, mention.lines));
        }
    }

    let mut budget = MAX_BYTES_READ;
    let mut passages = HashMap::new();
    let citations = cited.iter().map(|(reference, file, lines)| {
        let excerpt = file.as_ref().map_err(Clone::clone).and_then(|file| {
            let read = passages.entry(file).or_insert_with(|| {
                let wanted = cited.iter().filter(|(_, other, _)| other.as_ref() == Ok(file));
                let bytes = confined::read(file.0, &file.1, &mut budget)?;
                Ok(Passages::pick(&bytes, wanted.map(|(_, _, lines)| lines)))
            });
            read.as_ref().map_err(Problem::clone)?.excerpt(lines)
        });
        Citation {
            reference: (*reference).to_owned(),
            found: excerpt.is_ok(),
            problem: excerpt
                .as_ref()
                .err()
                .map(|why| format!("not found: {why}"))
                .unwrap_or_default(),
            excerpt: excerpt.unwrap_or_default(),
        }
    });
    citations.collect()
}

/// Asks the disk which reading of a mention is meant.
struct Finder<'m, 't> {
    hidden: &'m [PathBuf],
    known: HashMap<(&'m Path, &'t str), Result<PathBuf, Problem>>,
}

impl<'m, 't> Finder<'m, 't> {
    fn settle(
        &mut self,
        mention: &Mention<'m, 't>,
    ) -> Option<(&'t str, Result<File<'m>, Problem>)> {
        for reading in &mention.readings {
            if let Ok(file) = self.find(reading.place) {
                return Some((reading.reference, Ok(file)));
            }
        }
        let guess = mention.guess.as_ref()?;
        Some((guess.reference, guess.place.map_or(Err(Problem::NoMount), |place| self.find(place))))
    }

    fn find(&mut self, place: Place<'m, 't>) -> Result<File<'m>, Problem> {
        let key = (place.mount.target.as_path(), place.within);
        if self.known.len() >= MAX_LOOK_UPS && !self.known.contains_key(&key) {
            return Err(Problem::NotChecked);
        }
        let found = self.known.entry(key).or_insert_with(|| confined::resolve(place, self.hidden));
        Ok((key.0, found.clone()?))
    }
}

/// All that is kept of a file: the lines that excerpts need, and how many it has.
struct Passages {
    lines: BTreeMap<usize, String>,
    count: usize,
}

impl Passages {
    fn pick<'r>(bytes: &[u8], wanted: impl Iterator<Item = &'r RangeInclusive<usize>>) -> Self {
        let numbers = wanted.flat_map(|range| range.clone().take(EXCERPT_LINES));
        let mut lines: BTreeMap<_, _> = numbers.map(|number| (number, String::new())).collect();
        let mut wanted = lines.range_mut(1..).peekable();
        let mut count = 0;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        for line in bytes.split_inclusive(|byte| *byte == b'\n') {
            count += 1;
            if let Some((_, text)) = wanted.next_if(|(number, _)| **number == count) {
                // Enough bytes for more characters than an excerpt shows, however wide they are.
                let start = line.get(..4 * (EXCERPT_CHARS + 2)).unwrap_or(line);
                *text = String::from_utf8_lossy(start).replace(['\r', '\n'], "");
            }
        }
        Self { lines, count }
    }

    fn excerpt(&self, range: &RangeInclusive<usize>) -> Result<String, Problem> {
        let (first, last) = (*range.start(), *range.end());
        if first == 0 {
            return Err(Problem::LineZero);
        }
        if last < first {
            return Err(Problem::Backwards);
        }
        if last > self.count {
            return Err(Problem::NoLine(self.count));
        }
        let lines = self.lines.range(first..=last).take(EXCERPT_LINES);
        let text = lines.map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n");
        if last - first < EXCERPT_LINES && text.chars().count() <= EXCERPT_CHARS {
            return Ok(text);
        }
        Ok(text.chars().take(EXCERPT_CHARS - 1).chain(['…']).collect())
    }
}
