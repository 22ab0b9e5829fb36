//! What a routine knows of the files in its folder. A file is known by its content, so it is the
//! same file under a new name.

use city_protocol::{
    register::{Cell, Column},
    routine::RoutinePlan,
};

use super::Causes;
use crate::prelude::*;

/// By the names of their columns.
pub type Cells = BTreeMap<String, Cell>;

/// These shapes are stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FileState {
    /// It was there before the routine, or is its own output.
    #[default]
    Passed,
    Waiting,
    /// It may be the routine's own output, so it starts no run, and goes with the next.
    Held,
    /// It went to a run.
    Taken,
    Filled,
    /// The agent gave it no row, for this reason.
    Skipped(String),
    Unread(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct KnownFile {
    pub mark: String,
    pub content: String,
    pub state: FileState,
    pub causes: Causes,
    /// The event at which it was last taken for a run.
    pub batch: u32,
    /// It is remembered, since it may come back.
    pub is_gone: bool,
    pub cells: Cells,
    pub corrected: Cells,
}

/// A whole file that is new, or is not as it was. This shape is stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sighting {
    /// `mount/path`.
    pub path: String,
    /// Its size and its date. Empty while it cannot be opened.
    pub mark: String,
    /// The hash of its bytes. Empty if they were not read.
    pub content: String,
    /// The name that it had before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// None for a file that is known, and stays as it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<FileState>,
    #[serde(skip_serializing_if = "Causes::is_empty")]
    pub causes: Causes,
}

impl KnownFile {
    /// Whether the agent now reads neither a column's correction, nor what the owner corrected.
    pub fn has_outgrown(&self, column: &str) -> bool {
        self.corrected.get(column).is_some_and(|corrected| {
            let read = self.cells.get(column).map(Cell::said).unwrap_or_default();
            self.state == FileState::Filled && read != corrected.read && read != corrected.said()
        })
    }

    fn is(&self, seen: &Sighting) -> bool {
        match self.content.is_empty() {
            false => self.content == seen.content,
            // It was there before the routine, and was too much to read or was only in the cloud.
            true => {
                self.state == FileState::Passed && (self.mark.is_empty() || self.mark == seen.mark)
            }
        }
    }
}

/// By `mount/path`.
#[derive(Debug, Clone, Default)]
pub struct Files(BTreeMap<String, KnownFile>);

impl Files {
    pub fn get(&self, path: &str) -> Option<&KnownFile> {
        self.0.get(path).filter(|file| !file.is_gone)
    }

    pub fn present(&self) -> impl Iterator<Item = (&String, &KnownFile)> {
        self.0.iter().filter(|(_, file)| !file.is_gone)
    }

    pub fn count(&self, state: &FileState) -> u32 {
        self.present().filter(|(_, file)| file.state == *state).count() as u32
    }

    /// Tells the files that are known, under this name or another, from those that are new and so
    /// wait. `is_there` says whether any file has a name now.
    pub fn recognise(&self, seen: &mut [Sighting], is_there: impl Fn(&str) -> bool) {
        let stays = |it: &Sighting| self.0.get(&it.path).is_some_and(|known| known.is(it));
        let replaced: BTreeSet<_> =
            seen.iter().filter(|it| !stays(it)).map(|it| it.path.clone()).collect();
        let mut left = BTreeMap::<&str, Vec<&String>>::new();
        // Of several with one content, the one that has only now left is taken first.
        let (gone, present): (Vec<_>, Vec<_>) = self.0.iter().partition(|(_, it)| it.is_gone);
        for (path, file) in gone.into_iter().chain(present) {
            let is_unopened = file.content.is_empty();
            let key = if is_unopened { &file.mark } else { &file.content };
            let has_left = !is_there(path) || replaced.contains(path);
            if has_left && !key.is_empty() && (!is_unopened || file.state == FileState::Passed) {
                left.entry(key).or_default().push(path);
            }
        }
        for it in seen.iter_mut().filter(|it| replaced.contains(&it.path)) {
            let mut keys = [&it.content, &it.mark].into_iter();
            let from = keys.find_map(|key| left.get_mut(key.as_str())?.pop()).cloned();
            it.state = from.is_none().then_some(FileState::Waiting);
            it.from = from;
        }
    }

    pub fn see(&mut self, seen: &[Sighting], gone: &[String]) {
        self.change(gone, |file| file.is_gone = true);
        // All leave before any arrives, since two may have swapped names.
        let moved: Vec<_> = seen.iter().map(|it| self.0.remove(it.from.as_ref()?)).collect();
        for (it, moved) in seen.iter().zip(moved) {
            // Another file that takes the name of one that has gone has none of its corrections.
            let here = self.0.remove(&it.path).filter(|file| !file.is_gone || it.state.is_none());
            let mut file = moved.or(here).unwrap_or_default();
            (file.mark, file.content, file.is_gone) = (it.mark.clone(), it.content.clone(), false);
            if let Some(state) = &it.state {
                (file.state, file.causes, file.cells) =
                    (state.clone(), it.causes.clone(), Cells::new());
            }
            self.0.insert(it.path.clone(), file);
        }
    }

    /// These were in a new folder already. One that waited in the old folder still does.
    pub(super) fn pass(&mut self, present: &[Sighting]) {
        let waits = |file: &&KnownFile| matches!(file.state, FileState::Waiting | FileState::Held);
        let waiting: BTreeSet<_> = self.0.values().filter(waits).map(|it| &it.content).collect();
        let others = present.iter().filter(|it| !waiting.contains(&it.content));
        let others: Vec<_> = others.cloned().collect();
        self.see(&others, &[]);
    }

    fn change(&mut self, paths: &[String], change: impl Fn(&mut KnownFile)) {
        for path in paths {
            if let Some(file) = self.0.get_mut(path) {
                change(file);
            }
        }
    }

    pub(super) fn put(&mut self, paths: &[String], state: &FileState) {
        self.change(paths, |file| file.state = state.clone());
    }

    pub(super) fn take(&mut self, paths: &[String], batch: u32) {
        self.change(paths, |file| (file.state, file.batch) = (FileState::Taken, batch));
    }

    pub(super) fn fill(&mut self, path: &str, cells: &Cells, skip: Option<&String>) {
        if let Some(file) = self.0.get_mut(path) {
            file.state = skip.cloned().map_or(FileState::Filled, FileState::Skipped);
            file.cells = cells.clone();
        }
    }

    pub(super) fn correct(&mut self, path: &str, column: &str, cell: &Option<Cell>) {
        let Some(file) = self.0.get_mut(path) else { return };
        match cell {
            Some(cell) => file.corrected.insert(column.to_owned(), cell.clone()),
            None => file.corrected.remove(column),
        };
    }

    /// Files outside a new folder have gone, and a new column has every row read again. One that
    /// only takes another's place under a new name has its corrections.
    pub(super) fn follow_plan(&mut self, before: &RoutinePlan, now: &RoutinePlan) {
        let folder = now.folder.as_ref().map(|folder| format!("{folder}/"));
        let fresh: Vec<_> = now.columns.iter().filter(|it| !before.columns.contains(it)).collect();
        let lacks = |plan: &RoutinePlan, column: &Column| {
            plan.columns.iter().all(|it| it.name != column.name)
        };
        let renamed: Vec<_> = (before.columns.iter().zip(&now.columns))
            .filter(|(old, new)| old.holds == new.holds && lacks(now, old) && lacks(before, new))
            .collect();
        for (path, file) in &mut self.0 {
            for (old, new) in &renamed {
                let corrected = file.corrected.remove(&*old.name);
                file.corrected.extend(corrected.map(|cell| (new.name.to_string(), cell)));
            }
            file.is_gone |= folder.as_ref().is_none_or(|folder| !path.starts_with(folder));
            for column in &fresh {
                file.cells.remove(&*column.name);
                if matches!(file.state, FileState::Filled | FileState::Taken) {
                    file.state = FileState::Waiting;
                }
            }
        }
    }
}
