//! Looks at a routine's folder, away from the writer, and says which whole files are news.

#[cfg(test)]
mod tests;

use city_documents::MAX_FILE_BYTES;
use city_mounts::{Problem, Stamp};
use city_rules::routine::{FileState, Files, Sighting};
use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256};

use super::{
    folders::{Folder, Listed},
    whole,
};
use crate::city::features::prelude::*;

/// A file is whole once it has not changed for this long.
pub const STILLNESS: SignedDuration = SignedDuration::from_secs(2);
/// Whole files wait this long for those that are still coming with them.
const FOR_THE_BATCH: SignedDuration = SignedDuration::from_secs(60);
/// A file that seems unfinished is taken as it is after this long, and so is never lost.
const PATIENCE: SignedDuration = SignedDuration::from_mins(10);
/// Of the files that are there before a routine, no more than this is read.
const FIRST_BYTES: u64 = 64 << 20;
const SAMPLE_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Lookout {
    glimpses: BTreeMap<String, Glimpse>,
    missing: BTreeMap<String, Time>,
}

struct Glimpse {
    stamp: Stamp,
    /// When it was first seen like this.
    since: Time,
    content: Option<String>,
    is_suspect: bool,
}

/// What a look is given.
pub struct Occasion<'a> {
    pub now: Time,
    pub known: &'a Files,
    /// The real paths that some program has written to, and not closed.
    pub open: &'a BTreeSet<PathBuf>,
    /// Whether what is new may be the work of an agent whose changes nobody records.
    pub is_suspect: bool,
}

#[derive(Default)]
pub struct News {
    pub files: Vec<Sighting>,
    /// For each of them that can be opened, its real path and its stamp.
    pub stamps: BTreeMap<String, (PathBuf, Stamp)>,
    pub gone: Vec<String>,
    /// Whether something has yet to stand still.
    pub is_moving: bool,
}

fn mark(stamp: &Stamp) -> String {
    format!("{}@{}", stamp.size, stamp.modified().map(String::from).unwrap_or_default())
}

fn hash(parts: &[&[u8]]) -> String {
    let hash = parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part)).finalize();
    hex::encode(&hash[..16])
}

/// Its hash, and whether it has its end.
fn content(folder: &Folder, path: &Path, stamp: &Stamp) -> Result<(String, bool), Problem> {
    if stamp.size > MAX_FILE_BYTES {
        let start = city_mounts::read_start(&folder.mount.target, path, SAMPLE_BYTES)?;
        return Ok((hash(&[mark(stamp).as_bytes(), &start]), true));
    }
    let (bytes, read) = city_mounts::read_bytes(&folder.mount.target, path, MAX_FILE_BYTES)?;
    // Only Unix gives a listing and an open file the same stamp in every part.
    let is_same = (read.size, read.modified()) == (stamp.size, stamp.modified());
    is_same.then(|| (hash(&[&bytes]), whole::has_its_end(&bytes))).ok_or(Problem::InUse)
}

/// Checks that a folder can be watched. It gives what is in it, if that is `wanted`.
pub fn already_there(folder: &Folder, wanted: bool) -> Result<Vec<Sighting>> {
    let (listing, mut room) = (folder.list()?, FIRST_BYTES);
    let files =
        listing.files.into_iter().filter(|(name, _)| wanted && !listing.claimed.contains(name));
    let seen = files.map(|(name, Listed { path, stamp })| {
        let content = stamp.as_ref().ok().and_then(|stamp| {
            room = room.checked_sub(stamp.size)?;
            Some(content(folder, &path, stamp).ok()?.0)
        });
        let (mark, content) = (stamp.map(|it| mark(&it)).ok(), content.unwrap_or_default());
        let (mark, state) = (mark.unwrap_or_default(), Some(FileState::Passed));
        Sighting { path: name, mark, content, state, ..Sighting::default() }
    });
    Ok(seen.collect())
}

impl Lookout {
    pub fn look(&mut self, folder: &Folder, occasion: &Occasion) -> Result<News> {
        let Occasion { now, known, open, is_suspect } = *occasion;
        let listing = folder.list()?;
        // The clock may have been set back.
        let age = |since: Time| Timestamp::from(now).duration_since(since.into()).abs();
        let (mut news, mut unopened, mut longest) =
            (News::default(), Vec::new(), SignedDuration::ZERO);
        self.glimpses.retain(|name, _| listing.files.contains_key(name));
        for (name, Listed { path, stamp }) in &listing.files {
            let before = known.get(name);
            let stamp = match stamp {
                Ok(stamp) => *stamp,
                Err(why) => {
                    unopened.extend(before.is_none().then(|| (name, why.to_string())));
                    continue;
                }
            };
            let (mark, fresh) =
                (mark(&stamp), |content| Glimpse { stamp, since: now, content, is_suspect });
            let same = before.filter(|it| it.mark == mark).map(|it| &it.content);
            let glimpse = self.glimpses.entry(name.clone()).or_insert_with(|| fresh(same.cloned()));
            if glimpse.stamp != stamp {
                *glimpse = fresh(None);
            }
            if same.is_some() && same == glimpse.content.as_ref() {
                continue;
            }
            let (real, still) = (folder.mount.target.join(path), age(glimpse.since));
            if still < STILLNESS {
                news.is_moving = true;
                continue;
            }
            let is_patient = still < PATIENCE;
            if is_patient && (listing.claimed.contains(name) || open.contains(&real)) {
                continue;
            }
            let read = glimpse.content.clone().map(|content| Ok((content, true)));
            let content = match read.unwrap_or_else(|| content(folder, path, &stamp)) {
                Ok((_, false))
                    if is_patient && stamp.modified().is_none_or(|it| age(it) < PATIENCE) =>
                {
                    let why = "it seems unfinished, and is read once it is whole";
                    unopened.extend(before.is_none().then(|| (name, why.to_owned())));
                    continue;
                }
                Err(Problem::InUse) if is_patient => continue,
                Ok((content, _)) => glimpse.content.insert(content).clone(),
                Err(Problem::NoFile) => continue,
                Err(why) => {
                    unopened.extend(before.is_none().then(|| (name, why.to_string())));
                    continue;
                }
            };
            if same != Some(&content) {
                longest = longest.max(still);
                news.stamps.insert(name.clone(), (real, stamp));
                news.files.push(Sighting {
                    path: name.clone(),
                    mark,
                    content,
                    ..Sighting::default()
                });
            }
        }

        // What lies in a folder that cannot be entered has not gone.
        let is_there = |name: &str| {
            let mut above = name.match_indices('/').filter_map(|(at, _)| name.get(..at));
            listing.files.contains_key(name) || above.any(|it| listing.files.contains_key(it))
        };
        let missed = known.present().filter(|(name, _)| !is_there(name));
        let missed =
            missed.map(|(name, _)| (name.clone(), *self.missing.get(name).unwrap_or(&now)));
        self.missing = missed.collect();
        for (name, since) in &self.missing {
            // An editor may save by removing a file and writing it again.
            news.is_moving |= age(*since) < STILLNESS;
            news.gone.extend((age(*since) >= STILLNESS).then(|| name.clone()));
            longest = longest.max(age(*since));
        }
        if news.is_moving && longest < FOR_THE_BATCH {
            return Ok(News { is_moving: true, ..News::default() });
        }
        known.recognise(&mut news.files, is_there);
        for it in news.files.iter_mut().filter(|it| it.state.is_some()) {
            if self.glimpses.get(&it.path).is_some_and(|it| it.is_suspect) {
                it.state = Some(FileState::Held);
            }
        }
        news.files.extend(unopened.into_iter().map(|(name, why)| Sighting {
            path: name.clone(),
            state: Some(FileState::Unread(why)),
            ..Sighting::default()
        }));
        Ok(news)
    }
}
