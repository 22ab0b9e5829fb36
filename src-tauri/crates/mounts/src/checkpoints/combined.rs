//! The changes of several turns as one: each file from before the first to after the last.

use std::{collections::BTreeMap, path::PathBuf};

use city_protocol::{
    Result,
    change::{ChangeId, ChangedFile, UndoReport},
};

use super::{
    Checkpoints, Version, count,
    edits::{Doubt, Edit, Outcome},
    record::{Record, Watched},
    review::PAGE,
    tree::Item,
};

pub struct Combined<'a> {
    checkpoints: &'a Checkpoints,
    /// Oldest first.
    ids: Vec<ChangeId>,
}

struct Fold {
    turns: Vec<(Record, Vec<Edit>)>,
    mounts: Vec<Watched>,
    edits: Vec<Edit>,
}

impl Checkpoints {
    /// `ids` are given oldest first.
    pub fn combined(&self, ids: Vec<ChangeId>) -> Combined<'_> {
        Combined { checkpoints: self, ids }
    }
}

impl Combined<'_> {
    /// The first 500, and how many more there are.
    pub fn files(&self) -> Result<(Vec<ChangedFile>, u32)> {
        let Fold { mounts, edits, .. } = self.fold()?;
        let mut listed = edits.iter().filter(|edit| !edit.implied);
        let page = listed.by_ref().take(PAGE).map(|edit| edit.described(&mounts)).collect();
        Ok((page, count(listed)))
    }

    pub fn versions(&self, path: &str) -> Result<(String, [Version; 2])> {
        let Fold { mounts, edits, .. } = self.fold()?;
        self.checkpoints.versions_among(&mounts, &edits, path)
    }

    /// Each turn's own record is told what became of its files.
    pub fn undo(&self, path: Option<&str>) -> Result<UndoReport> {
        self.checkpoints.store.writing(|| {
            let Fold { turns, mounts, mut edits } = self.fold()?;
            let report = self.checkpoints.undo_among(&mounts, &mut edits, path)?;
            let outcomes: BTreeMap<_, _> =
                edits.iter().map(|edit| (edit.whole_path(&mounts), &edit.outcome)).collect();
            for (mut record, mut own) in turns {
                for edit in own.iter_mut().filter(|edit| !is_undone(edit)) {
                    if let Some(Some(outcome)) = outcomes.get(&edit.whole_path(&record.mounts)) {
                        edit.outcome = Some(outcome.clone());
                    }
                }
                self.checkpoints.put_outcomes(&mut record, &own)?;
            }
            Ok(report)
        })
    }

    fn fold(&self) -> Result<Fold> {
        let turns = self.ids.iter().map(|id| self.checkpoints.load(id));
        let turns: Vec<_> = turns.collect::<Result<_>>()?;
        let (mut mounts, mut histories) = (Vec::new(), BTreeMap::<PathBuf, Vec<Edit>>::new());
        for (record, edits) in &turns {
            for edit in edits {
                let history = histories.entry(edit.whole_path(&record.mounts)).or_default();
                history.push(Edit { mount: mounts.len() + edit.mount, ..edit.clone() });
            }
            mounts.extend(record.mounts.iter().cloned());
        }
        let joined = histories.into_iter().filter_map(|(path, it)| Some((path, join(it)?)));
        let (paths, mut edits): (Vec<_>, Vec<_>) = joined.unzip();
        for (index, edit) in edits.iter_mut().enumerate() {
            edit.implied =
                edit.before.as_ref().xor(edit.after.as_ref()).is_some_and(Item::is_folder)
                    && paths.get(index + 1).is_some_and(|next| next.starts_with(&paths[index]));
        }
        Ok(Fold { turns, mounts, edits })
    }
}

fn is_undone(edit: &Edit) -> bool {
    edit.outcome == Some(Outcome::Undone)
}

/// One path's edits as one. Nothing, if they leave it as it was.
fn join(mut history: Vec<Edit>) -> Option<Edit> {
    if !history.iter().all(is_undone) {
        history.retain(|edit| !is_undone(edit));
    }
    let joined = history.into_iter().reduce(|earlier, later| {
        let between = (earlier.after != later.before).then_some(Doubt::Between);
        Edit { before: earlier.before, doubt: later.doubt.or(earlier.doubt).or(between), ..later }
    });
    joined.filter(|it| it.before != it.after || matches!(it.before, Some(Item::Uncopied(_))))
}
