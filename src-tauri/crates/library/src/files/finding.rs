//! Finds files for the owner: by their names, and by what they hold.

use std::{cmp::Reverse, collections::HashSet, ops::Range, path::PathBuf, time::Duration};

use city_mounts::Found;
use city_protocol::{
    Result,
    document::{Hit, SearchDocuments},
    files::{FoundFile, FoundFiles, SearchFiles},
    search::Highlight,
};

use crate::{
    Reader,
    indexer::{MAX_ENTRIES, slashed},
    reader::{Within, named, real},
    search::PATIENCE,
    words::words,
};

const FILES: (u32, u32) = (20, 200);
/// What somebody who is typing waits for the index.
const MOMENT: Duration = Duration::from_millis(400);
/// A file has several hits, and is listed with its best.
const HITS_FOR_A_FILE: u32 = 6;
/// Of the words before a match, since a row on a screen shows only the start of an excerpt.
const LEAD_WORDS: usize = 6;

impl Reader {
    pub fn find_files(&self, input: &SearchFiles) -> Result<FoundFiles> {
        let limit = input.limit.unwrap_or(FILES.0).min(FILES.1);
        let typed: Vec<_> = input.text.split_whitespace().map(folded).collect();
        let typed: Vec<_> = typed.into_iter().filter(|word| !word.is_empty()).collect();
        if typed.is_empty() || self.mounts.is_empty() {
            return Ok(FoundFiles { complete: true, ..FoundFiles::default() });
        }
        let mut files = self.by_name(input.path.as_deref(), &typed, limit as usize + 1)?;
        let search = SearchDocuments {
            agent: None,
            text: input.text.clone(),
            path: input.path.as_ref().and_then(|path| path.parse().ok()),
            limit: Some(limit * HITS_FOR_A_FILE),
            part: None,
            wait: None,
        };
        let patience = if input.quick == Some(true) { MOMENT } else { PATIENCE };
        let findings = self.search_within(&search, patience)?;
        for Hit { path, place, excerpt } in findings.hits {
            let Ok(file) = self.find(&path).map(|file| file.real()) else { continue };
            let (place, excerpt) = (Some(place), Some(highlighted(&excerpt, &typed)));
            match files.iter_mut().find(|known| known.file == file) {
                None => files.push(FoundFile { path, file, is_folder: false, place, excerpt }),
                // A name that has the words also brings up the file's first lines, which may not.
                Some(known) if known.place.is_none() => {
                    if excerpt.as_ref().is_some_and(|it| !it.found.is_empty()) {
                        (known.place, known.excerpt) = (place, excerpt);
                    }
                }
                Some(_) => {}
            }
        }
        let more = files.len() > limit as usize;
        files.truncate(limit as usize);
        Ok(FoundFiles { files, more, complete: findings.complete, notes: findings.notes })
    }

    /// Each word must be in the path, and one in the name. The more are in the name the better,
    /// and then the newer.
    fn by_name(
        &self,
        below: Option<&str>,
        typed: &[String],
        most: usize,
    ) -> Result<Vec<FoundFile>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::<PathBuf>::new());
        for Within { mount, path: below } in self.scope(below)? {
            // The search by content says which folders could not be looked through.
            let walk = city_mounts::walk(&mount.target, self.library.hidden(), MAX_ENTRIES);
            for entry in walk.unwrap_or_default().entries {
                let name = folded(&entry.path.file_name().unwrap_or_default().to_string_lossy());
                let in_name = typed.iter().filter(|word| name.contains(*word)).count();
                if in_name == 0 || !entry.path.starts_with(&below) {
                    continue;
                }
                let (path, file) = (slashed(&entry.path), real(mount, &entry.path));
                let whole = folded(&named(mount, &path));
                if typed.iter().all(|word| whole.contains(word)) && seen.insert(file.clone()) {
                    let modified = match &entry.found {
                        Found::File(stamp) => stamp.modified(),
                        _ => None,
                    };
                    let is_start = typed.iter().any(|word| name.starts_with(word));
                    let (path, is_folder) = (named(mount, &path), entry.found == Found::Folder);
                    let file = FoundFile { path, file, is_folder, place: None, excerpt: None };
                    found.push((Reverse((in_name, is_start, is_folder, modified)), file));
                }
            }
        }
        found.sort_by_key(|(rank, _)| *rank);
        Ok(found.into_iter().take(most).map(|(_, file)| file).collect())
    }
}

fn folded(text: &str) -> String {
    words(text).map(|word| word.folded).collect::<Vec<_>>().join(" ")
}

/// The longest stretch of words that were typed. A hit by meaning may have none.
fn highlighted(excerpt: &str, typed: &[String]) -> Highlight {
    let all: Vec<_> = words(excerpt).collect();
    let is_typed = |word: &str| {
        let mut typed = typed.iter().flat_map(|it| it.split(' '));
        typed.any(|it| word == it || (it.len() > 3 && word.starts_with(it)))
    };
    let stretches = all.chunk_by(|one, next| is_typed(&one.folded) == is_typed(&next.folded));
    let stretches = stretches.filter(|stretch| is_typed(&stretch[0].folded));
    let found = stretches.map(|it| it[0].at.start..it[it.len() - 1].at.end);
    let found = found.min_by_key(|range| Reverse(range.len())).unwrap_or(0..0);
    let lead = all.partition_point(|word| word.at.start < found.start).checked_sub(LEAD_WORDS + 1);
    let start = lead.map_or(0, |lead| all[lead + 1].at.start);
    let part = |range: Range<usize>| excerpt.get(range).unwrap_or_default().to_owned();
    Highlight {
        before: if start > 0 { "…" } else { "" }.to_owned() + &part(start..found.start),
        found: part(found.clone()),
        after: part(found.end..excerpt.len()),
    }
}
