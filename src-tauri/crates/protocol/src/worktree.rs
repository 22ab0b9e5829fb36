//! Where a task makes its changes, and what becomes of them.

use std::path::PathBuf;

use crate::{
    Error, List, Note, Slug, TaskId, Text,
    change::{ChangeKind, ChangedFile},
};

words! {
    pub enum WorktreeState {
        /// Its files are there, and its set-up command has not passed.
        Fresh = "fresh",
        Ready = "ready",
        /// Its folder is gone, and all that it held is in a commit.
        Removed = "removed",
    }
}

words! {
    /// Something that the core does in a workplace, unasked.
    pub enum WorkplaceJob {
        Open = "open",
        SetUp = "set_up",
        BringIn = "bring_in",
        Save = "save",
        Guardrails = "guardrails",
        Remove = "remove",
    }
}

wire! {
    /// How the worktrees of a repository are made.
    #[derive(Default)]
    pub struct Repository {
        /// The owner's checkout.
        pub path: PathBuf,
        /// Where they start. With none, at the branch that the checkout is on.
        pub base: Option<String>,
        /// A command that is run in each, in the cage, before its agent is woken.
        pub setup: Option<String>,
        /// Files that git ignores and each is given a copy of, as paths or patterns.
        pub copy: Vec<String>,
    }

    /// A task's own checkout of one repository.
    pub struct Worktree {
        /// After the mount for which it was made.
        pub name: Slug,
        /// The owner's checkout.
        pub repository: PathBuf,
        pub branch: String,
        /// What it started from, as that was named.
        pub base: String,
        /// The commit that this was.
        pub start: String,
        /// The branch that a merge goes into.
        pub into: Option<String>,
        /// The ignored files that it was given. They are never committed.
        pub copied: Vec<String>,
        /// Those that are checked out in it, each before the ones inside it.
        #[serde(default)]
        pub submodules: Vec<Submodule>,
        pub state: WorktreeState,
        pub saved: Option<SavedWork>,
        /// What the owner has done with the saved work.
        pub fate: Option<Fate>,
    }

    /// A worktree of one of the owner's submodules, on a branch with the same name as the task's.
    pub struct Submodule {
        pub path: String,
        /// The commit that it started from.
        pub start: String,
    }

    /// All that a worktree held, as a commit on its branch.
    pub struct SavedWork {
        pub commit: String,
        /// The commit that it is compared with.
        pub from: String,
        pub files: u32,
        /// How many files it held besides, such as those that git ignores.
        #[serde(default)]
        pub outside: u32,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    pub enum Fate {
        Merged { into: String },
        Kept,
        Discarded,
        Pushed {
            remote: String,
            /// Its address.
            pull_request: Option<String>,
            /// Why the pull request that was asked for was not opened.
            problem: Option<Error>,
        },
    }

    /// How a guardrail's command went in one folder.
    pub struct GuardrailRun {
        pub command: String,
        /// The name of the mount, if it was run in one.
        pub mount: Option<Slug>,
        pub passed: bool,
        /// Completes "It …", as in `exited with code 1`.
        pub ending: String,
        /// The end of what it printed.
        pub output: String,
    }

    /// A job that failed, and waits for the owner.
    pub struct FailedJob {
        pub chore: WorkplaceJob,
        pub error: Error,
        /// A command that was not run, because the owner has not approved it on this computer.
        pub unapproved: Option<String>,
    }

    /// Where one task's work happens.
    pub struct Workplace {
        pub task_id: TaskId,
        pub title: Text,
        /// The folder that holds each of its worktrees, under that one's name.
        pub folder: PathBuf,
        pub worktrees: Vec<Worktree>,
        /// Of the latest work that was handed in.
        pub runs: Vec<GuardrailRun>,
        pub doing: Option<WorkplaceJob>,
        pub hitch: Option<FailedJob>,
    }

    /// All that a task has changed until now.
    pub struct TaskChanges {
        pub branches: Vec<BranchChanges>,
        /// In folders that are no repositories: the first 500, beginning with what was removed.
        pub documents: Vec<ChangedFile>,
        pub more_documents: u32,
        /// How many were removed, of all of them.
        pub removed_documents: u32,
        /// Other agents that worked in those folders meanwhile.
        pub alongside: Vec<Slug>,
    }

    pub struct BranchChanges {
        pub name: Slug,
        pub work: Option<SavedWork>,
        /// Names exactly these contents, whichever commit holds them.
        pub version: Option<String>,
        /// The first 500.
        pub files: Vec<BranchFile>,
        pub more: u32,
        /// The first 500 files that the agent made and no commit holds, such as those that git ignores.
        pub outside: Vec<String>,
        /// The folder that has those files, once a worktree has been removed.
        pub kept_in: Option<PathBuf>,
        /// The files that would stop a merge now.
        pub conflicts: Vec<String>,
        /// Whether a merge is refused until its base is brought in, as git may make no merge commit.
        pub is_behind: bool,
        /// Where a push would go.
        pub remote: Option<String>,
        /// Why it could not be read.
        pub problem: Option<Error>,
    }

    pub struct BranchFile {
        pub path: String,
        pub kind: ChangeKind,
        /// Lines. A file that is not text has none.
        pub added: u32,
        pub removed: u32,
    }

    pub struct Patch {
        /// As `git diff` prints it.
        pub text: String,
        /// Whether it was too long to be given whole.
        pub cut: bool,
    }
}

impl SavedWork {
    pub fn is_empty(&self) -> bool {
        self.files == 0 && self.outside == 0
    }
}

input! {
    /// A field that is left out stays as it is, and an empty one is cleared.
    pub struct SetRepository {
        pub path: PathBuf,
        pub base: Option<Note>,
        /// To give one is to approve it.
        pub setup: Option<Note>,
        pub copy: Option<List>,
    }

    pub struct GetPatch {
        pub task_id: TaskId,
        /// The worktree. Leave out if the task has changed one only.
        pub name: Option<Slug>,
        /// Only this file or folder of the repository.
        pub path: Option<String>,
        /// As its changes were listed. Leave out for how it is now.
        pub work: Option<SavedWork>,
    }

    pub struct CompareDocument {
        pub task_id: TaskId,
        pub path: String,
        /// Which of that path's rows. Unless given, the agent's last.
        pub row: Option<u32>,
    }

    pub struct UndoTask {
        pub task_id: TaskId,
        /// Only this file, or what is in this folder.
        pub path: Option<String>,
        /// Only these rows, whoever's work they are.
        pub rows: Option<Vec<u32>>,
        /// These rows too.
        pub also: Option<Vec<u32>>,
        /// Also all that others changed meanwhile.
        pub others: Option<bool>,
    }

    pub struct AskForChanges {
        pub task_id: TaskId,
        pub text: Option<Note>,
        /// Also bring in the branch that a merge goes into, and have its conflicts resolved.
        pub resolve: Option<bool>,
        /// The worktree to do that in.
        pub name: Option<Slug>,
    }

    pub struct MergeBranch {
        pub task_id: TaskId,
        pub name: Option<Slug>,
        pub into: Option<Text>,
        /// Rename each uncommitted file of the owner's that is in the way, and keep it beside the new one.
        pub set_aside: Option<bool>,
        /// The version that was reviewed. Any other is refused.
        pub version: Option<String>,
    }

    pub struct KeepBranch {
        pub task_id: TaskId,
        pub name: Option<Slug>,
    }

    pub struct DiscardBranch {
        pub task_id: TaskId,
        pub name: Option<Slug>,
        /// The version that was reviewed. Any other is refused.
        pub version: Option<String>,
    }

    pub struct PushBranch {
        pub task_id: TaskId,
        pub name: Option<Slug>,
        pub remote: Option<Text>,
        /// True unless given.
        pub pull_request: Option<bool>,
        /// The version that was reviewed. Any other is refused.
        pub version: Option<String>,
    }

    pub struct RetryJob {
        pub task_id: TaskId,
        /// Start the worktrees that are not made yet from this.
        pub base: Option<Text>,
        pub without_setup: Option<bool>,
        /// The command that waits for approval, exactly as it was read.
        pub approve: Option<Text>,
    }
}
