//! A repository of an agent's own, which stands in for the owner's.
//!
//! It borrows the owner's objects, and starts as a copy of their refs, heads and indexes. Whatever is
//! done to it, only what [`PrivateRepository::collect`] allows reaches the owner's. In its folder:
//!
//! | | |
//! |---|---|
//! | `git/` | the repository. All else here is ours alone. |
//! | `owner` | where a cage shows the owner's repository, read-only |
//! | `before/` | its refs, heads and indexes as they were when it was last filled or collected |
//! | `after/` | the same as they are now, with the new objects, while they are collected |

mod checkouts;
mod collecting;
mod filling;
mod large_files;
mod refs;
mod state;

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_files::{Durability, Mode};
use city_protocol::{Error, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::state::{Files, GitFolder};
use super::{Git, Settings};

/// What a private repository stands in for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// The owner's repository.
    pub common: PathBuf,
    /// Those of its checkouts whose files can be written.
    pub checkouts: Vec<Checkout>,
    /// The folders in which a new worktree becomes one of the owner's.
    pub writable: Vec<PathBuf>,
    pub user: User,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    pub folder: PathBuf,
    /// As in [`super::Layout`].
    pub note: PathBuf,
    /// The branch of the task whose worktree it is. A task moves no other.
    pub task_branch: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum User {
    Agent,
    /// Git as the core runs it, where a filter may load what an agent wrote.
    Core,
}

impl Scope {
    fn is_for_a_task(&self) -> bool {
        self.checkouts.iter().any(|it| it.task_branch.is_some())
    }

    /// As the owner knows the repository.
    pub fn place(&self) -> &Path {
        let checkout = self.common.parent().filter(|_| self.common.ends_with(".git"));
        checkout.unwrap_or(&self.common)
    }
}

/// While there is none, the repository holds nothing to collect.
#[derive(Serialize, Deserialize)]
struct Record {
    scope: Scope,
    /// Of the owner's state and settings when it was filled. Nothing, once it differs from them.
    owners: Option<[u8; 32]>,
    /// Of its own state, when that was last the same as `before/`.
    own: [u8; 32],
    /// The files that the owner's settings came from.
    sources: Vec<PathBuf>,
    programs: Vec<PathBuf>,
    large_files: PathBuf,
    /// The notes that came from the owner's repository, and whether each had an operation under way.
    notes: Vec<(PathBuf, bool)>,
}

pub struct PrivateRepository {
    folder: PathBuf,
}

impl PrivateRepository {
    /// The one in `parent` that stands in for the repository `common`.
    pub fn of(parent: &Path, common: &Path) -> Self {
        let key = Sha256::digest(common.as_os_str().as_encoded_bytes());
        Self { folder: parent.join(hex::encode(&key[..8])) }
    }

    /// Each in `parent` that has been filled.
    pub fn all(parent: &Path) -> Vec<(Self, Scope)> {
        let entries = parent.read_dir().into_iter().flatten().flatten();
        let all = entries.map(|entry| Self { folder: entry.path() });
        all.filter_map(|it| it.record().map(|record| (it, record.scope))).collect()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn repository(&self) -> PathBuf {
        self.folder.join("git")
    }

    /// The owner's programs that its settings name.
    pub fn programs(&self) -> Vec<PathBuf> {
        self.record().map(|it| it.programs).unwrap_or_default()
    }

    /// Whether there is one that git could use, however old.
    pub fn is_filled(&self) -> bool {
        self.record().is_some()
    }

    /// `git`, made to use this for a checkout of the owner's.
    pub fn enter(&self, git: &Git, checkout: &Checkout, settings: &Settings) -> Result<Git> {
        let git = git.with("GIT_DIR", self.repository().join(&checkout.note));
        let git = git.with("GIT_WORK_TREE", &checkout.folder);
        // A sparse checkout's own file of settings would otherwise have the last word.
        let git = git.with_settings(settings.for_cage(&self.folder)?);
        Ok(git.with_spool(self.repository().join("spool")))
    }

    fn record(&self) -> Option<Record> {
        postcard::from_bytes(&fs::read(self.folder.join("record")).ok()?).ok()
    }

    fn keep_record(&self, record: &Record) -> Result<()> {
        let bytes = postcard::to_stdvec(record).map_err(Error::internal)?;
        // The core's own are not looked at again after a crash.
        let durability = if record.scope.user == User::Agent {
            Durability::Synced
        } else {
            Durability::Unsynced
        };
        city_files::replace(&self.folder.join("record"), &bytes, Mode::Kept, durability)
    }

    /// What can change in it that matters.
    fn own_state(&self, own: &GitFolder) -> std::io::Result<Files> {
        let lists: [&[&str]; 2] = [&state::REFS, &state::STEP];
        let mut files =
            own.state(|_, name| state::is_index(name) || state::is_among(name, &lists))?;
        own.list("objects/info/alternates".as_ref(), &mut files)?;
        Ok(files)
    }
}

fn digest(value: &impl std::fmt::Debug) -> [u8; 32] {
    Sha256::digest(format!("{value:?}")).into()
}
