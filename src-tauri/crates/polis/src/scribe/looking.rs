//! Finding what others have changed.

use std::collections::BTreeSet;

use city_protocol::Result;

use super::{Found, Manifest, Scribe, Source, State, Version, locked};
use crate::{
    Flaw,
    folder::Folder,
    format::{chronicle, token},
    sheet::{CHRONICLE, Key, Kind, Reading},
};

impl Scribe {
    /// Each change is given once. `journal_seq` is the journal's last event.
    pub fn look(&self, journal_seq: u32) -> Result<Found> {
        let mut state = locked(&self.state);
        let Some(folder) = self.open(&mut state)? else { return Ok(Found::default()) };
        if !std::mem::replace(&mut state.has_looked, true) {
            state.manifest = Manifest::read(state.manifest_path.clone(), journal_seq);
            state.stamps = state.manifest.stamps();
        }
        if std::mem::take(&mut self.tray().is_doubted) {
            state.stamps.clear();
        }
        let touched = std::mem::take(&mut self.tray().touched);
        let mut paths = BTreeSet::new();
        for place in touched.iter().filter(|place| place.is_empty() || !touched.contains("")) {
            let flawed = state.flaws.keys().filter(|path| path.starts_with(place));
            paths.extend(state.manifest.paths(place).chain(flawed).cloned());
            paths.extend(folder.files(place));
        }

        let mut found = Found { seq: state.manifest.seq(), ..Found::default() };
        let mut lessons = BTreeSet::new();
        for path in paths {
            let stamp = folder.stamp(&path);
            let before = match stamp {
                Some(stamp) => state.stamps.insert(path.clone(), stamp),
                None => state.stamps.remove(&path),
            };
            if stamp.is_some() && stamp == before && !state.flaws.contains_key(&path) {
                continue;
            }
            let key = state.key_of(&folder, &path, &mut lessons);
            let was_flawed = state.flaws.remove(&path).is_some();
            found.lost.extend(key.clone().filter(|_| was_flawed));
            if let Err(flaw) = state.read(&folder, &path, key.clone(), &mut found) {
                state.flaws.insert(path, (key, flaw));
            }
        }
        // Of two contracts with one name, the finished one is the earlier.
        found.changes.sort_by_key(|(it, _)| (it.key.kind, it.path.starts_with("contracts/open/")));
        Ok(found)
    }
}

impl State {
    /// Two lessons in two folders may have one name.
    fn key_of(&self, folder: &Folder, path: &str, new: &mut BTreeSet<Key>) -> Option<Key> {
        if let Some(known) = self.manifest.key(path) {
            return Some(known.clone());
        }
        let key = Key::of(path)?;
        let is_taken = key.kind == Kind::Lesson
            && (self.manifest.entry(&key).files.keys().any(|other| folder.stamp(other).is_some())
                || !new.insert(key.clone()));
        Some(if is_taken { Key::new(key.kind, token(path)) } else { key })
    }

    fn read(
        &mut self,
        folder: &Folder,
        path: &str,
        key: Option<Key>,
        found: &mut Found,
    ) -> Result<(), Flaw> {
        if path == CHRONICLE {
            found.lines = chronicle::unknown(&folder.text(path)?.unwrap_or_default(), &self.lines);
        }
        let Some(key) = key else { return Ok(()) };
        let (text, entry) = (folder.text(path)?, self.manifest.entry(&key));
        let Some(text) = text else {
            if key.kind == Kind::Card {
                self.cards.remove(&key.id);
            }
            if entry.files.contains_key(path) {
                self.manifest.edit(&key, |entry| _ = entry.files.remove(path));
                found.lost.insert(key);
            }
            return Ok(());
        };
        self.hold(&key, &text);
        let (version, stamp) = (Version::of(&text), self.stamps.get(path).copied());
        if entry.files.get(path) == Some(&version) {
            self.manifest.witness(&key, stamp);
            return Ok(());
        }
        if entry.earlier.contains(&version) {
            self.manifest.edit(&key, |entry| _ = entry.files.insert(path.to_owned(), version));
            found.lost.insert(key);
            return Ok(());
        }
        let reading = Reading::of(&key, path, &text)?;
        found.changes.push((Source { key, path: path.to_owned(), version, stamp }, reading));
        Ok(())
    }
}
