//! Where a task makes its changes, and what becomes of them.

use crate::{
    Nothing,
    change::{FileDiff, UndoReport},
    task::WhichTask,
    worktree::{self, Repository, Workplace},
};

commands! {
    WorktreesCall {
        /// List the repositories that agents can change, with how their worktrees are made.
        RepositoryList "repository.list" (Nothing) -> Vec<Repository>, Owner (repeatable);
        /// Set a repository's base, its set-up command and the ignored files that worktrees get.
        RepositorySet "repository.set" (worktree::SetRepository) -> Repository, Owner;
        /// List the tasks that have a worktree now.
        WorktreeList "worktree.list" (Nothing) -> Vec<Workplace>, Owner (repeatable);
        /// Show a task's worktrees, and how its guardrails' commands went.
        WorktreeGet "worktree.get" (WhichTask) -> Workplace, Owner (repeatable);
        /// List all the files that a task has changed, in repositories and in other folders.
        WorktreeChanges "worktree.changes" (WhichTask) -> worktree::TaskChanges, Owner (repeatable);
        /// Show what a task has changed in a repository, as a patch.
        WorktreePatch "worktree.patch" (worktree::GetPatch) -> worktree::Patch, Owner (repeatable);
        /// Show how a document differs from what it was before a task.
        WorktreeCompare "worktree.compare" (worktree::CompareDocument) -> FileDiff, Owner (repeatable);
        /// Put documents back as they were before a task. A later edit is never lost.
        WorktreeUndo "worktree.undo" (worktree::UndoTask) -> UndoReport, Owner (repeatable);
        /// Put back what undoing a task's documents took away.
        WorktreeRedo "worktree.redo" (worktree::UndoTask) -> UndoReport, Owner (repeatable);
        /// Send a task's work back to its agent, to change it or to resolve a conflict.
        WorktreeRevise "worktree.revise" (worktree::AskForChanges) -> Workplace, Owner;
        /// Merge a task's branch. A conflict changes nothing, and is explained.
        WorktreeMerge "worktree.merge" (worktree::MergeBranch) -> worktree::Fate, Owner;
        /// Leave a task's work on its branch, and remove its worktree.
        WorktreeKeep "worktree.keep" (worktree::KeepBranch) -> worktree::Fate, Owner;
        /// Delete a task's branch and its worktree, with work that is neither merged nor pushed.
        WorktreeDiscard "worktree.discard" (worktree::DiscardBranch) -> worktree::Fate, Owner;
        /// Push a task's branch and open a pull request, with the owner's own git and gh.
        WorktreePush "worktree.push" (worktree::PushBranch) -> worktree::Fate, Owner;
        /// Try again what failed in a task's workplace.
        WorktreeRetry "worktree.retry" (worktree::RetryJob) -> Workplace, Owner;
    }
}
