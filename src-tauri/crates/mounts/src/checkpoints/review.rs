//! Reading and undoing the changes that are recorded.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use city_protocol::{
    Code, Error, Result,
    change::{Change, ChangeId, ChangedFiles, UndoReport},
};

use super::{
    Checkpoints, count,
    edits::{Edit, Outcome},
    record::{Record, Watched},
    restore::Restorer,
    tree::Item,
};

pub(super) const PAGE: usize = 500;

/// What was at a path before a turn, or after it.
#[derive(Debug, PartialEq)]
pub enum Version {
    Absent,
    File {
        bytes: Vec<u8>,
        mode: u32,
    },
    Link(PathBuf),
    Folder {
        mode: u32,
    },
    /// With sentences on why.
    Uncopied(String),
}

impl Checkpoints {
    /// Newest first.
    pub fn changes(&self) -> Result<Vec<Change>> {
        Ok(self.store.finished()?.iter().filter_map(Record::change).collect())
    }

    pub fn change(&self, id: &ChangeId) -> Result<Change> {
        self.store.record(id)?.and_then(|record| record.change()).ok_or_else(|| self.unknown())
    }

    pub fn files(&self, id: &ChangeId, skip: usize) -> Result<ChangedFiles> {
        let (record, edits) = self.load(id)?;
        let page = edits.iter().filter(|edit| !edit.implied).skip(skip).take(PAGE);
        let files = page.map(|edit| edit.described(&record.mounts)).collect();
        Ok(ChangedFiles { change: self.change(id)?, files })
    }

    /// The file's own name, and its versions before and after the turn.
    pub fn versions(&self, id: &ChangeId, path: &str) -> Result<(String, [Version; 2])> {
        let (record, edits) = self.load(id)?;
        self.versions_among(&record.mounts, &edits, path)
    }

    pub(super) fn versions_among(
        &self,
        mounts: &[Watched],
        edits: &[Edit],
        path: &str,
    ) -> Result<(String, [Version; 2])> {
        let edit = edits.iter().find(|edit| edit.label(mounts) == path);
        let edit = edit.ok_or_else(not_listed)?;
        let version = |item: &Option<Item>| {
            Ok::<_, Error>(match item {
                None => Version::Absent,
                Some(Item::File { content, mode }) => {
                    Version::File { bytes: self.store.get(content)?, mode: *mode }
                }
                Some(Item::Link(to)) => Version::Link(to.into()),
                Some(Item::Folder { mode }) => Version::Folder { mode: *mode },
                Some(Item::Uncopied(lack)) => Version::Uncopied(lack.explained()),
            })
        };
        let whole = edit.whole_path(mounts);
        let name = whole.file_name().unwrap_or_default().display().to_string();
        Ok((name, [version(&edit.before)?, version(&edit.after)?]))
    }

    /// Undoes a change, or the part of it at or below `path`. What is undone already is passed over.
    pub fn undo(&self, id: &ChangeId, path: Option<&str>) -> Result<UndoReport> {
        self.store.writing(|| {
            let (mut record, mut edits) = self.load(id)?;
            let report = self.undo_among(&record.mounts, &mut edits, path)?;
            self.put_outcomes(&mut record, &edits).and(Ok(report))
        })
    }

    pub(super) fn undo_among(
        &self,
        mounts: &[Watched],
        edits: &mut [Edit],
        path: Option<&str>,
    ) -> Result<UndoReport> {
        let is_meant = |edit: &&Edit| {
            !edit.implied && path.is_none_or(|it| Path::new(&edit.label(mounts)).starts_with(it))
        };
        let mut meant = edits.iter().filter(is_meant).peekable();
        meant.peek().ok_or_else(not_listed)?;
        let left = meant.filter(|edit| edit.outcome != Some(Outcome::Undone));
        let left: HashSet<_> = left.map(|edit| edit.whole_path(mounts)).collect();
        self.refuse_busy(&left)?;

        let above: HashSet<_> = left.iter().flat_map(|path| path.ancestors()).collect();
        let restorer = Restorer::new(&self.store, mounts, edits);
        let is_due = |edit: &&mut Edit| {
            let path = edit.whole_path(mounts);
            edit.obstacle().is_none()
                && (left.contains(&path) || (edit.implied && above.contains(path.as_path())))
        };
        restorer.undo(&mut edits.iter_mut().filter(is_due).collect::<Vec<_>>());

        let tried = edits.iter().filter(|edit| left.contains(&edit.whole_path(mounts)));
        let (undone, others): (Vec<_>, Vec<_>) = tried.partition(is_undone);
        let exceptions = others.iter().take(PAGE).map(|edit| edit.described(mounts)).collect();
        Ok(UndoReport { undone: count(undone), not_undone: count(others), exceptions })
    }

    pub(super) fn put_outcomes(&self, record: &mut Record, edits: &[Edit]) -> Result<()> {
        if let Some(ending) = &mut record.ending {
            ending.undone = count(edits.iter().filter(is_undone));
            ending.edits = self.store.put_value(&edits)?;
        }
        self.store.put_record(record)
    }

    /// An undo under a running turn would race with it, and be recorded as that turn's work.
    fn refuse_busy(&self, paths: &HashSet<PathBuf>) -> Result<()> {
        let busy = self.store.unfinished()?.into_iter().find(|turn| {
            self.last_alive(turn).is_none() && paths.iter().any(|path| turn.reaches(path))
        });
        busy.map_or(Ok(()), |Record { agent, .. }| {
            let message = format!("Nothing was undone, since “{agent}” is working in that folder.");
            Err(Error::new(Code::Conflict, message, "Stop it or let it finish, then undo again."))
        })
    }

    pub(super) fn load(&self, id: &ChangeId) -> Result<(Record, Vec<Edit>)> {
        let record = self.store.record(id)?.ok_or_else(|| self.unknown())?;
        let edits = self.store.value(&record.ending.as_ref().ok_or_else(|| self.unknown())?.edits);
        Ok((record, edits?))
    }

    fn unknown(&self) -> Error {
        let days = self.limits.age.as_secs() / (24 * 60 * 60);
        let message = format!(
            "This change is not on record. One is kept for {days} days, or until newer ones need \
             its room."
        );
        Error::new(Code::NotFound, message, "Choose one from the list of changes.")
    }
}

fn is_undone(edit: &&Edit) -> bool {
    !edit.implied && edit.outcome == Some(Outcome::Undone)
}

fn not_listed() -> Error {
    let hint = "Write the path as the change lists it, beginning with the mount's name.";
    Error::new(Code::NotFound, "The change holds no such file.", hint)
}
