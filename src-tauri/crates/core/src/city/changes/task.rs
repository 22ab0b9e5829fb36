//! What all of a task's turns changed in folders, as one.

use std::{collections::BTreeSet, sync::Arc};

use city_documents::Parser;
use city_mounts::checkpoints::Checkpoints;
use city_protocol::{
    ConversationId, Result, TaskId,
    change::{Change, ChangeId, FileDiff, UndoReport},
    worktree::TaskChanges,
};

use super::{Archive, Writer, diff::diff};
use crate::logged;

/// It is used away from the writer's thread.
pub struct TaskDocuments {
    archive: Archive,
    conversation: ConversationId,
    parser: Arc<Parser>,
    tell: Box<dyn Fn(Change) + Send>,
}

impl Writer {
    pub(in crate::city) fn task_documents(&self, task: &TaskId) -> Result<TaskDocuments> {
        Ok(TaskDocuments {
            conversation: ConversationId::of_task(&self.annals()?.tasks.find(task)?.id),
            archive: self.archive(),
            parser: self.hub.parser.clone(),
            tell: Box::new(self.teller()),
        })
    }
}

impl TaskDocuments {
    /// Oldest first.
    fn turns(&self) -> Result<(Checkpoints, Vec<Change>)> {
        let checkpoints = self.archive.checkpoints()?;
        let mut turns = checkpoints.changes()?;
        turns.retain(|change| change.conversation == self.conversation);
        turns.iter().try_for_each(|change| self.archive.refuse_sealed(change))?;
        turns.reverse();
        Ok((checkpoints, turns))
    }

    /// With no branches.
    pub fn listed(&self) -> Result<TaskChanges> {
        let (checkpoints, turns) = self.turns()?;
        let (documents, more_documents) = checkpoints.combined(ids(&turns)).files()?;
        let others = turns.iter().flat_map(|change| &change.alongside);
        let others = others.filter(|it| it.conversation != self.conversation);
        let alongside = Vec::from_iter(others.map(|it| it.agent.clone()).collect::<BTreeSet<_>>());
        Ok(TaskChanges { branches: Vec::new(), documents, more_documents, alongside })
    }

    pub fn compare(&self, path: &str) -> Result<FileDiff> {
        let (checkpoints, turns) = self.turns()?;
        let (name, versions) = checkpoints.combined(ids(&turns)).versions(path)?;
        Ok(diff(&self.parser, "task", &name, &versions))
    }

    pub fn undo(&self, path: Option<&str>) -> Result<UndoReport> {
        let (checkpoints, turns) = self.turns()?;
        let report = checkpoints.combined(ids(&turns)).undo(path)?;
        turns.iter().filter_map(|it| logged(checkpoints.change(&it.id))).for_each(&self.tell);
        Ok(report)
    }
}

fn ids(turns: &[Change]) -> Vec<ChangeId> {
    turns.iter().map(|change| change.id.clone()).collect()
}
