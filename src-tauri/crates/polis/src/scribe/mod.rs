//! Keeps a ledger's files level with a journal, on any thread but the journal's own.
//!
//! A round has three steps. [`Scribe::look`] reads what others have changed. The journal's writer
//! takes in what it may of that, and puts what the files should say in the [`Tray`].
//! [`Scribe::write`] then writes those files and no others, and none that has changed again since.

mod looking;
mod manifest;
#[cfg(test)]
mod tests;
mod writing;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use city_protocol::{Result, city::Fault};
use manifest::{Manifest, Version};

use crate::{
    FOLDER, Flaw,
    folder::{Folder, Stamp},
    format::card::{Seal, seal},
    sheet::{Key, Kind, Reading, Sheet},
};

/// What waits for the scribe.
#[derive(Default)]
pub struct Tray {
    /// Files and folders that may have changed. The empty path is the whole ledger.
    pub touched: BTreeSet<String>,
    /// Whether to read them even if their size and time are as they were.
    pub is_doubted: bool,
    /// Changes that the journal has dealt with, and why it could not, if so.
    pub taken: Vec<(Source, Option<Flaw>)>,
    pub sheets: BTreeMap<Key, Sheet>,
    /// Further lines of the chronicle.
    pub lines: Vec<String>,
    /// The event up to which the journal has been put in the tray.
    pub seq: u32,
}

/// One version of one file.
#[derive(Debug, Clone)]
pub struct Source {
    pub key: Key,
    pub path: String,
    version: Version,
    stamp: Option<Stamp>,
}

#[derive(Default)]
pub struct Found {
    /// In the order in which to take them in.
    pub changes: Vec<(Source, Reading)>,
    /// Records whose files are gone, or have been put back to an older version.
    pub lost: BTreeSet<Key>,
    /// Lines of the chronicle that the journal lacks.
    pub lines: Vec<String>,
    /// The event up to which the files were written.
    pub seq: u32,
}

/// How the files stand after a round.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Standing {
    pub faults: Vec<Fault>,
    /// The text of each citizen's card, and how it is sealed.
    pub cards: BTreeMap<String, (Arc<str>, Seal)>,
}

pub struct Scribe {
    root: PathBuf,
    tray: Mutex<Tray>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    manifest_path: PathBuf,
    /// Read at the first look.
    manifest: Manifest,
    has_looked: bool,
    is_closed: bool,
    city: PathBuf,
    /// Each file as it was when last read or written.
    stamps: HashMap<String, Stamp>,
    /// Files that are left as they are until someone mends them.
    flaws: BTreeMap<String, (Option<Key>, Flaw)>,
    cards: BTreeMap<String, (Arc<str>, Seal)>,
    lines: Vec<String>,
    /// How many of `lines` the file is known to hold, and its stamp when it did.
    chronicled: Option<(usize, Stamp)>,
}

impl State {
    fn hold(&mut self, key: &Key, text: &str) {
        if key.kind == Kind::Card {
            self.cards.insert(key.id.clone(), (text.into(), seal(text)));
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scribe {
    /// The ledger is the `_polis` in `parent`. `city` is the city's folder.
    pub fn new(parent: &Path, city: PathBuf, manifest_path: PathBuf) -> Self {
        let tray = Tray { touched: [String::new()].into(), ..Tray::default() };
        let state = State { manifest_path, city, ..State::default() };
        Self { root: parent.join(FOLDER), tray: tray.into(), state: state.into() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// It is never held while a file is read or written.
    pub fn tray(&self) -> MutexGuard<'_, Tray> {
        locked(&self.tray)
    }

    /// Returns once nothing more will be written.
    pub fn close(&self) {
        locked(&self.state).is_closed = true;
    }

    /// Makes the ledger's folder if it is missing, but never the one that it is in.
    fn open(&self, state: &mut State) -> Result<Option<Folder>> {
        state.lines.append(&mut self.tray().lines);
        let parent = self.root.parent().filter(|_| !state.is_closed);
        parent.map(|parent| Folder::open(parent)?.make(FOLDER)).transpose()
    }

    fn standing(&self, state: &State) -> Standing {
        let fault = |(path, (_, flaw)): (&String, &(_, Flaw))| Fault {
            path: self.root.join(path),
            line: flaw.line,
            message: flaw.message.clone(),
        };
        Standing { faults: state.flaws.iter().map(fault).collect(), cards: state.cards.clone() }
    }
}
