//! Writing out what is in the tray.

use std::{collections::BTreeMap, mem::take};

use city_protocol::Result;

use super::{Scribe, Standing, State, Version, locked};
use crate::{
    folder::Folder,
    format::chronicle,
    sheet::{CHRONICLE, CONSTITUTION, Key, Kind, Sheet},
};

/// In the city's folder: each file that someone else wrote, as it was before we changed it.
const BACKUPS: &str = ".backups/ledger";
/// The Polis tool takes these for granted.
const FOLDERS: [&str; 3] = ["citizens", "contracts/open", "contracts/settled"];

impl Scribe {
    /// What cannot be written stays in the tray for the next round.
    pub fn write(&self) -> Result<Standing> {
        let mut state = locked(&self.state);
        let Some(folder) = self.open(&mut state)? else { return Ok(Standing::default()) };
        let (taken, sheets, seq) = {
            let mut tray = self.tray();
            state.lines.append(&mut tray.lines);
            (take(&mut tray.taken), take(&mut tray.sheets), tray.seq)
        };
        for (source, flaw) in taken {
            match flaw {
                Some(flaw) => drop(state.flaws.insert(source.path, (Some(source.key), flaw))),
                None => {
                    state.manifest.edit(&source.key, |entry| {
                        entry.files.insert(source.path.clone(), source.version);
                        entry.foreign = true;
                    });
                    state.manifest.witness(&source.key, source.stamp);
                }
            }
        }
        let is_new = folder.stamp(CONSTITUTION).is_none();
        let mut outcome = FOLDERS.iter().try_for_each(|name| folder.make(name).map(drop));
        let mut left = BTreeMap::new();
        // A ledger that is adopted gets its `polis.yml` by migrating.
        for (key, sheet) in sheets.into_iter().filter(|(key, _)| is_new || key.kind != Kind::Config)
        {
            if let Err(error) = state.put(&folder, &key, &sheet) {
                outcome = outcome.and(Err(error));
                left.insert(key, sheet);
            }
        }
        let outcome = outcome.and(state.chronicle(&folder));
        if outcome.is_ok() {
            state.manifest.set_seq(seq);
        }
        let mut tray = self.tray();
        left.append(&mut tray.sheets);
        tray.sheets = left;
        drop(tray);
        outcome.and(state.manifest.save()).and(Ok(self.standing(&state)))
    }
}

impl State {
    /// Leaves alone a file that the journal has not seen. The next look gives its record again.
    fn put(&mut self, folder: &Folder, key: &Key, sheet: &Sheet) -> Result<()> {
        if self.flaws.values().any(|(flawed, _)| flawed.as_ref() == Some(key)) {
            return Ok(());
        }
        let entry = self.manifest.entry(key);
        let target = sheet.path(key, entry.files.keys().next().map(String::as_str));
        let mut texts = BTreeMap::new();
        for path in entry.files.keys().chain([&target]) {
            match folder.text(path) {
                Ok(text) if text.as_deref().map(Version::of) == entry.files.get(path).copied() => {
                    texts.extend(text.map(|text| (path.clone(), text)));
                }
                _ => {
                    self.stamps.remove(path);
                    return Ok(());
                }
            }
        }
        let was = texts.get(&target).or(texts.values().next());
        let text = sheet.over(key, was.map(String::as_str));
        let stays = texts.get(&target) == Some(&text);
        texts.retain(|path, _| !stays || *path != target);
        if stays && texts.is_empty() {
            return Ok(());
        }
        if entry.foreign && key.kind != Kind::Stats {
            texts.iter().try_for_each(|(path, was)| self.back_up(path, was))?;
        }

        // Noted first: after a crash, the old file is then known to be out of date.
        let version = Version::of(&text);
        self.manifest.edit(key, |entry| {
            entry.earlier.extend(texts.values().map(|was| Version::of(was)));
            entry.earlier.retain(|earlier| *earlier != version);
            (entry.files, entry.foreign) = ([(target.clone(), version)].into(), false);
        });
        let written = self.manifest.save().and_then(|()| {
            if !stays {
                folder.write(&target, &text)?;
            }
            texts.keys().filter(|path| **path != target).try_for_each(|path| folder.remove(path))
        });
        if written.is_err() {
            self.manifest.edit(key, |now| *now = entry);
            return written;
        }
        // Its next look reads it, in case someone has changed it within this very moment.
        for path in texts.keys().chain([&target]) {
            self.stamps.remove(path);
        }
        self.hold(key, &text);
        Ok(())
    }

    fn back_up(&self, path: &str, text: &str) -> Result<()> {
        let backups = Folder::open(&self.city)?.make(BACKUPS)?;
        backups.write(&format!("{path}.{}", Version::of(text).mark()), text)
    }

    /// Appends, unless someone else has been at the file.
    fn chronicle(&mut self, folder: &Folder) -> Result<()> {
        let stamp = folder.stamp(CHRONICLE);
        let is_seen = stamp == self.stamps.get(CHRONICLE).copied();
        match self.chronicled.filter(|(_, ours)| Some(*ours) == stamp) {
            Some((count, _)) if count == self.lines.len() => return Ok(()),
            Some((count, _)) => {
                folder.append(CHRONICLE, &(self.lines[count..].join("\n") + "\n"))?
            }
            None if stamp.is_some() && !is_seen => return Ok(()),
            None => {
                let Ok(was) = folder.text(CHRONICLE) else { return Ok(()) };
                let text = chronicle::over(&self.lines, was.as_deref());
                if was.as_ref() != Some(&text) {
                    folder.write(CHRONICLE, &text)?;
                }
            }
        }
        self.chronicled = folder.stamp(CHRONICLE).map(|stamp| (self.lines.len(), stamp));
        self.stamps.extend(self.chronicled.map(|(_, stamp)| (CHRONICLE.to_owned(), stamp)));
        Ok(())
    }
}
