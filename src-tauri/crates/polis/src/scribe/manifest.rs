//! Which version of each file the journal has accounted for. It tells our writes from others'.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, OpenOptions},
    io::Write,
    path::PathBuf,
};

use city_files::{Durability, Mode};
use city_protocol::{Error, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    folder::Stamp,
    sheet::{Key, Kind},
};

const MAX_EARLIER: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version(u64);

impl Version {
    pub fn of(text: &str) -> Self {
        Self(Sha256::digest(text).iter().take(8).fold(0, |sum, byte| (sum << 8) | u64::from(*byte)))
    }

    pub fn mark(self) -> String {
        format!("{:016x}", self.0)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    /// One, but for the moment in which a record is in two folders.
    pub files: BTreeMap<String, Version>,
    /// Versions that the journal has moved on from. `git checkout` can bring one back.
    pub earlier: Vec<Version>,
    /// Whether someone else wrote it last.
    pub foreign: bool,
    /// Its file's stamp when that was seen to be this version, so that a start need not read it.
    #[serde(default)]
    stamp: Option<Stamp>,
}

#[derive(Serialize, Deserialize)]
enum Line {
    Entry(Key, Entry),
    Seq(u32),
}

/// A file of lines, of which the last about each record counts. So a change appends one.
#[derive(Default)]
pub struct Manifest {
    path: PathBuf,
    entries: HashMap<Key, Entry>,
    keys: BTreeMap<String, Key>,
    /// How much of the journal has been written out.
    seq: u32,
    unsaved: String,
}

impl Manifest {
    /// One that is ahead of the journal is of another history, and is begun again.
    pub fn read(path: PathBuf, journal_seq: u32) -> Self {
        let text = fs::read_to_string(&path).unwrap_or_default();
        let mut manifest = Self { path: path.clone(), ..Self::default() };
        for line in text.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            manifest.apply(line);
        }
        if manifest.seq > journal_seq {
            fs::remove_file(&path).ok();
            return Self { path, ..Self::default() };
        }
        if text.lines().count() > 2 * manifest.entries.len() + 100 {
            let entries =
                manifest.entries.iter().map(|(key, it)| Line::Entry(key.clone(), it.clone()));
            let short: String =
                entries.chain([Line::Seq(manifest.seq)]).map(|it| spelt(&it)).collect();
            city_files::replace(&path, short.as_bytes(), Mode::Kept, Durability::Unsynced).ok();
        }
        manifest
    }

    fn apply(&mut self, line: Line) {
        match line {
            Line::Seq(seq) => self.seq = seq,
            Line::Entry(key, entry) => {
                for path in self.entries.get(&key).into_iter().flat_map(|was| was.files.keys()) {
                    self.keys.remove(path);
                }
                self.keys.extend(entry.files.keys().map(|path| (path.clone(), key.clone())));
                self.entries.insert(key, entry);
            }
        }
    }

    fn note(&mut self, line: Line) {
        self.unsaved.push_str(&spelt(&line));
        self.apply(line);
    }

    pub fn seq(&self) -> u32 {
        self.seq
    }

    pub fn set_seq(&mut self, seq: u32) {
        if seq > self.seq {
            self.note(Line::Seq(seq));
        }
    }

    pub fn entry(&self, key: &Key) -> Entry {
        self.entries.get(key).cloned().unwrap_or_default()
    }

    pub fn edit(&mut self, key: &Key, change: impl FnOnce(&mut Entry)) {
        let mut entry = Entry { stamp: None, ..self.entry(key) };
        change(&mut entry);
        entry.earlier.drain(..entry.earlier.len().saturating_sub(MAX_EARLIER));
        self.note(Line::Entry(key.clone(), entry));
    }

    /// A card is read at every start, since its text is held in memory.
    pub fn witness(&mut self, key: &Key, stamp: Option<Stamp>) {
        let entry = self.entry(key);
        if key.kind != Kind::Card && entry.files.len() == 1 && entry.stamp != stamp {
            self.note(Line::Entry(key.clone(), Entry { stamp, ..entry }));
        }
    }

    pub fn stamps(&self) -> HashMap<String, Stamp> {
        let stamp = |it: &Entry| Some((it.files.keys().next()?.clone(), it.stamp?));
        self.entries.values().filter_map(stamp).collect()
    }

    pub fn key(&self, path: &str) -> Option<&Key> {
        self.keys.get(path)
    }

    /// The known files whose paths begin so.
    pub fn paths<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a String> {
        let from = self.keys.range(start.to_owned()..).map(|(path, _)| path);
        from.take_while(move |path| path.starts_with(start))
    }

    pub fn save(&mut self) -> Result<()> {
        if !self.unsaved.is_empty() {
            let file = OpenOptions::new().create(true).append(true).open(&self.path);
            let saved = file.and_then(|mut file| file.write_all(self.unsaved.as_bytes()));
            saved.map_err(|cause| Error::io("write", &self.path, cause))?;
            self.unsaved.clear();
        }
        Ok(())
    }
}

/// The line break comes first, so that a line cut short by a crash spoils no other.
fn spelt(line: &Line) -> String {
    format!("\n{}", serde_json::to_string(line).unwrap_or_default())
}
