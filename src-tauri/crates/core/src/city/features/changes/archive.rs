//! A city's changes, as the owner reads and undoes them. It is used away from the writer's thread.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use city_documents::Worker;
use city_mounts::{
    Stamp,
    checkpoints::{Checkpoints, Choice, Limits, Page, Written},
};
use city_protocol::{
    ConversationId, Result, Slug,
    agent::Mount,
    change::{Change, ChangeId, ChangedFiles, FileDiff, ListChanges, Protection, UndoReport},
    worktree::TaskChanges,
};

use super::{agreements::Agreements, diff::diff};
use crate::{city::features::page::page, logged};

pub struct Archive {
    pub private_folder: PathBuf,
    pub worker: Arc<Worker>,
    /// Has a change shown in its conversation.
    pub tell: Box<dyn Fn(Change) + Send>,
}

/// The changes that are read or undone as one.
pub enum Subject {
    Turn(ChangeId),
    Task(ConversationId),
}

#[derive(Clone, Copy)]
pub enum Direction {
    Undo,
    Redo,
}

pub fn folder(private_folder: &Path) -> PathBuf {
    private_folder.join("checkpoints")
}

fn open(private_folder: &Path) -> Result<Checkpoints> {
    Checkpoints::open(&folder(private_folder), Limits::default())
}

/// Says how far a checkpoint would cover a mount.
pub fn protection(private_folder: &Path, mount: &Mount, hidden: &[PathBuf]) -> Protection {
    let unkept = open(private_folder).and_then(|it| it.unkept(mount, hidden));
    let (protected, notes) = match unkept {
        Ok(None) => (true, Vec::new()),
        Ok(Some(unkept)) => (!unkept.is_whole(), unkept.notes),
        Err(error) => (false, vec![error.to_string()]),
    };
    let agreed = Agreements::of(private_folder).folders().contains(&mount.target);
    Protection { mount: mount.name.clone(), protected, notes, agreed }
}

impl Archive {
    /// Newest first.
    pub fn list(&self, agent: Option<Result<Slug>>, input: &ListChanges) -> Result<Vec<Change>> {
        let checkpoints = open(&self.private_folder)?;
        // An agent that has been removed is still known by its slug.
        let former = |error| {
            let is_named = |it: &Change| Some(it.agent.as_str()) == input.agent.as_deref();
            checkpoints.newest(1, is_named)?.pop().map(|it| it.agent).ok_or(error)
        };
        let agent = agent.map(|known| known.or_else(former)).transpose()?;
        let is_wanted = |change: &Change| {
            agent.as_ref().is_none_or(|agent| *agent == change.agent)
                && input.conversation.as_ref().is_none_or(|it| *it == change.conversation)
                && input.since.is_none_or(|since| change.ended_at > since)
        };
        let most = input
            .limit
            .map_or(usize::MAX, |it| it.saturating_add(input.skip.unwrap_or(0)) as usize);
        Ok(page(checkpoints.newest(most, is_wanted)?, input.skip, None).collect())
    }

    /// Oldest first.
    fn turns(&self, subject: &Subject) -> Result<(Checkpoints, Vec<Change>, Vec<ChangeId>)> {
        let checkpoints = open(&self.private_folder)?;
        let turns = match subject {
            Subject::Turn(id) => vec![checkpoints.change(id)?],
            Subject::Task(task) => checkpoints
                .changes()?
                .into_iter()
                .rev()
                .filter(|it| it.conversation == *task)
                .collect(),
        };
        let ids = turns.iter().map(|change| change.id.clone()).collect();
        Ok((checkpoints, turns, ids))
    }

    pub fn of_turn(&self, id: ChangeId, skip: u32) -> Result<ChangedFiles> {
        let checkpoints = open(&self.private_folder)?;
        let change = checkpoints.change(&id)?;
        Ok(ChangedFiles { change, files: checkpoints.review(&[id]).files(skip as usize)?.files })
    }

    /// With no branches.
    pub fn of_task(&self, task: &Subject) -> Result<TaskChanges> {
        let (checkpoints, turns, ids) = self.turns(task)?;
        let Page { files, more, removed } = checkpoints.review(&ids).files(0)?;
        let others = turns.iter().flat_map(|change| {
            change.alongside.iter().filter(|it| it.conversation != change.conversation)
        });
        Ok(TaskChanges {
            branches: Vec::new(),
            documents: files,
            more_documents: more,
            removed_documents: removed,
            alongside: Vec::from_iter(others.map(|it| it.agent.clone()).collect::<BTreeSet<_>>()),
        })
    }

    pub fn compare(&self, subject: &Subject, path: &str, row: Option<u32>) -> Result<FileDiff> {
        let (checkpoints, _, ids) = self.turns(subject)?;
        let (name, versions) = checkpoints.review(&ids).versions(path, row)?;
        let what = if matches!(subject, Subject::Turn(_)) { "turn" } else { "task" };
        Ok(diff(&self.worker, what, &name, &versions))
    }

    pub fn go(
        &self,
        direction: Direction,
        subject: &Subject,
        choice: &Choice,
    ) -> Result<UndoReport> {
        let (checkpoints, _, ids) = self.turns(subject)?;
        let report = match direction {
            Direction::Undo => checkpoints.review(&ids).undo(choice)?,
            Direction::Redo => checkpoints.review(&ids).redo(choice)?,
        };
        ids.iter().filter_map(|id| logged(checkpoints.change(id))).for_each(&self.tell);
        Ok(report)
    }

    /// Those of the files that agents wrote, also in a turn that the last core died in.
    pub fn written(&self, files: &HashMap<PathBuf, Stamp>) -> Result<HashMap<PathBuf, Written>> {
        if files.is_empty() || !folder(&self.private_folder).exists() {
            return Ok(HashMap::new());
        }
        let checkpoints = open(&self.private_folder)?;
        logged(checkpoints.recover()).into_iter().flatten().for_each(&self.tell);
        checkpoints.written(files)
    }

    /// Records the turns that the last core died in, and shows those that it had no time to.
    pub fn recover(&self) -> Result<()> {
        let (checkpoints, mut agents) = (open(&self.private_folder)?, HashSet::new());
        logged(checkpoints.recover());
        let changes = checkpoints.changes()?.into_iter();
        changes.filter(|newest| agents.insert(newest.agent.clone())).for_each(&self.tell);
        Checkpoints::tidy_if_due(&folder(&self.private_folder))
    }
}
