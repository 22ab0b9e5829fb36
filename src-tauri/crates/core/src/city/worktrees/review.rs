//! Reading a task's branches, and what the owner decides about them.

use std::path::PathBuf;

use city_mounts::worktrees::{Git, Landing, Snapshot};
use city_protocol::{
    Code, Error, Result, Slug, TaskId, Text,
    task::Task,
    worktree::{BranchChanges, Fate, Patch, SavedWork, Worktree, WorktreeState},
};
use city_rules::worktree::Change;

use super::{Writer, yard::Yard};

const PAGE: usize = 500;
const MAX_TITLE_CHARS: usize = 120;
/// Windows takes no longer command line.
const MAX_DESCRIPTION_CHARS: usize = 6_000;

pub enum Decision {
    Merge { into: Option<Text> },
    Keep,
    Push { remote: Option<Text>, pull_request: bool },
}

/// One of a task's branches. It is used away from the writer's thread.
pub struct Branch {
    yard: Yard,
    pub worktree: Worktree,
    title: String,
    description: String,
    all_worktrees: PathBuf,
}

/// As the first line of a commit.
pub fn title_of(task: &Task) -> String {
    let line = task.title.lines().next().unwrap_or_default();
    line.chars().filter(|it| !it.is_control()).take(MAX_TITLE_CHARS).collect()
}

fn description_of(task: &Task) -> String {
    let summary = task.submission.iter().map(|it| format!("{}\n\n", it.summary));
    let criteria = task.criteria().iter().map(|criterion| format!("- {criterion}\n"));
    let whole: String = summary.chain(["Done when:\n\n".to_owned()]).chain(criteria).collect();
    whole.replace('\0', "").chars().take(MAX_DESCRIPTION_CHARS).collect()
}

impl Writer {
    /// All but those that were removed with nothing in them.
    pub(super) fn branches(&self, id: &TaskId) -> Result<Vec<Branch>> {
        let annals = self.annals()?;
        let task = annals.tasks.find(id)?;
        let worktrees = annals.worktrees.site(id).worktrees.iter();
        let branch = |worktree: &Worktree| Branch {
            yard: self.yard(task),
            worktree: worktree.clone(),
            title: title_of(task),
            description: description_of(task),
            all_worktrees: self.all_worktrees(),
        };
        let worktrees = worktrees.filter(|it| it.state != WorktreeState::Removed || !is_empty(it));
        Ok(worktrees.map(branch).collect())
    }

    /// With no name, the only one that can be meant.
    pub(super) fn branch(&self, id: &TaskId, name: Option<&Slug>) -> Result<Branch> {
        let mut all = self.branches(id)?;
        let names: Vec<_> = all.iter().map(|it| it.worktree.name.to_string()).collect();
        match name {
            Some(name) => all.retain(|it| it.worktree.name == *name),
            None if all.len() > 1 => all.retain(|it| !is_empty(&it.worktree)),
            None => {}
        }
        match (all.pop(), all.is_empty()) {
            (Some(only), true) => Ok(only),
            _ if names.is_empty() => Err(no_changes()),
            _ => {
                let hint = format!("Name one of: {}.", names.join(", "));
                Err(Error::new(
                    Code::InvalidInput,
                    "It is not clear which worktree is meant.",
                    hint,
                ))
            }
        }
    }
}

fn is_empty(worktree: &Worktree) -> bool {
    worktree.saved.as_ref().is_some_and(|work| work.files == 0)
}

fn no_changes() -> Error {
    let hint = "There is nothing to merge, keep or push.";
    Error::new(Code::NotFound, "The task has changed nothing in a repository.", hint)
}

impl Branch {
    /// The work as it is now, and its version. `take` makes a commit of a worktree.
    fn work(
        &self,
        git: &Git,
        take: impl Fn(&Git) -> Result<Snapshot>,
    ) -> Result<(SavedWork, String)> {
        let Self { yard, worktree, .. } = self;
        let Snapshot { commit, tree } = if yard.folder_of(worktree).is_dir() {
            take(&yard.git_in(worktree)?)?
        } else {
            let saved = worktree.saved.as_ref().map(|work| work.commit.clone());
            let commit = git.tip(&worktree.branch)?.or(saved).ok_or_else(no_changes)?;
            Snapshot { tree: git.tree_of(&commit)?, commit }
        };
        // Once merged, by whatever hand, a commit no longer differs from its base.
        match worktree.saved.clone().filter(|work| work.commit == commit) {
            Some(work) => Ok((work, tree)),
            None => Ok((git.measure(worktree, commit)?, tree)),
        }
    }

    pub fn changes(&self) -> BranchChanges {
        let mut changes = BranchChanges {
            name: self.worktree.name.clone(),
            work: None,
            version: None,
            files: Vec::new(),
            more: 0,
            conflicts: Vec::new(),
            remote: None,
            problem: None,
        };
        changes.problem = self.read_into(&mut changes).err();
        changes
    }

    fn read_into(&self, changes: &mut BranchChanges) -> Result<()> {
        let (_alone, git) = (self.yard.alone(), self.yard.git_of(&self.worktree.repository)?);
        let (work, version) = self.work(&git, |inside| inside.look(&self.worktree))?;
        changes.files = git.files(&work)?;
        changes.more = changes.files.len().saturating_sub(PAGE).try_into().unwrap_or(u32::MAX);
        changes.files.truncate(PAGE);
        (changes.work, changes.version) = (Some(work.clone()), Some(version));
        let into = self.worktree.into.as_deref();
        changes.remote = git.remote(into)?;
        let tip = into.map(|into| git.tip(into)).transpose()?.flatten();
        let is_merged = matches!(self.worktree.fate, Some(Fate::Merged { .. }));
        if let Some(tip) = tip.filter(|tip| *tip != work.from && work.files > 0 && !is_merged) {
            changes.conflicts = git.try_merge(&tip, &work.commit)?.1;
            changes.conflicts.truncate(PAGE);
        }
        Ok(())
    }

    pub fn patch(&self, listed: Option<SavedWork>, path: Option<&str>) -> Result<Patch> {
        let (_alone, git) = (self.yard.alone(), self.yard.git_of(&self.worktree.repository)?);
        let work = match listed {
            Some(work) => work,
            None => self.work(&git, |inside| inside.look(&self.worktree))?.0,
        };
        git.patch(&work, path)
    }

    pub fn decide(&self, decision: Decision, reviewed: Option<&str>) -> Result<Change> {
        let Self { yard, worktree, title, description, .. } = self;
        let (alone, caged) = (yard.alone(), yard.git_of(&worktree.repository)?);
        let (work, version) = self.work(&caged, |inside| inside.save(worktree, title))?;
        if work.files == 0 {
            return Err(no_changes());
        }
        if reviewed.is_some_and(|reviewed| reviewed != version) {
            let message = "The task's work has changed since you read it, so nothing was done.";
            return Err(Error::new(Code::Conflict, message, "Read it again, then decide."));
        }
        let landing =
            Landing { branch: &worktree.branch, commit: &work.commit, title, description };
        let owners = |program| yard.owners(program, &worktree.repository);
        let fate = match decision {
            Decision::Keep => {
                caged.keep_branch(&worktree.branch, &work.commit).map(|()| Fate::Kept)?
            }
            Decision::Merge { into } => {
                let into = into.as_deref().or(worktree.into.as_deref()).ok_or_else(no_target)?;
                Git(owners("git")?).merge(&landing, into, &self.all_worktrees)?;
                Fate::Merged { into: into.to_owned() }
            }
            Decision::Push { remote, pull_request } => {
                let into = worktree.into.as_deref();
                let remote = match remote {
                    Some(remote) => remote.to_string(),
                    None => caged.remote(into)?.ok_or_else(no_remote)?,
                };
                drop(alone);
                Git(owners("git")?).push(&landing, &remote)?;
                let opened = pull_request.then(|| landing.pull_request(&owners("gh")?, into));
                let problem = opened.clone().and_then(Result::err);
                Fate::Pushed { remote, pull_request: opened.and_then(Result::ok), problem }
            }
        };
        Ok(Change::Decided { name: worktree.name.clone(), work, fate })
    }
}

fn no_target() -> Error {
    let message =
        "Your checkout was on no branch when the task began, so it has none to merge into.";
    Error::new(Code::InvalidInput, message, "Name one, or keep the branch.")
}

fn no_remote() -> Error {
    let message = "The repository has no remote to push to.";
    Error::new(Code::NotFound, message, "Add one to it, or merge or keep the branch.")
}
