//! Where a task makes its changes, and what becomes of them.

mod plan;
pub mod settings;
#[cfg(test)]
mod tests;

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use city_protocol::worktree::{
    FailedJob, Fate, GuardrailRun, Repository, SavedWork, Worktree, WorktreeState,
};

use crate::prelude::*;
pub use plan::{Phase, Situation, Step};

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "few are held at once")]
pub enum Event {
    #[serde(rename = "worktree.settings")]
    Settings { repository: Repository },
    #[serde(rename = "worktree.change")]
    Site { task_id: TaskId, change: Change },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Change {
    Opened { worktree: Worktree },
    SetUp { name: Slug },
    Saved { name: Slug, work: SavedWork, round: Time },
    Ran { round: Time, runs: Vec<GuardrailRun> },
    Decided { name: Slug, work: SavedWork, fate: Fate },
    Removed { name: Slug },
    ToResolve { name: Slug },
    BroughtIn { name: Slug },
    Failed { hitch: FailedJob },
    Retried { base: Option<String>, without_setup: bool },
}

/// What the journal holds of one task's workplace.
#[derive(Debug, Clone, Default)]
pub struct Site {
    pub worktrees: Vec<Worktree>,
    /// It holds up only the job that failed.
    pub failed: Option<FailedJob>,
    /// What the owner chose after a job failed.
    pub base: Option<String>,
    pub without_setup: bool,
    /// The round in which each worktree was last saved.
    saved_in: BTreeMap<Slug, Time>,
    /// The worktrees whose base is to be merged in, so that their agent can resolve a conflict.
    to_resolve: BTreeSet<Slug>,
    runs: Vec<GuardrailRun>,
    ran_in: Option<Time>,
}

impl Site {
    pub fn named(&self, name: &Slug) -> Option<&Worktree> {
        self.worktrees.iter().find(|it| it.name == *name)
    }

    pub fn of(&self, repository: &Path) -> Option<&Worktree> {
        self.worktrees.iter().find(|it| it.repository == repository)
    }

    /// Two agents may have mounts of one name on different repositories.
    pub fn free_name(&self, mount: &Slug) -> Slug {
        let stem: String = mount.as_str().chars().take(60).collect();
        let numbered = (2..).filter_map(|n: u32| format!("{stem}-{n}").parse().ok());
        let mut names = [mount.clone()].into_iter().chain(numbered);
        names.find(|name| self.named(name).is_none()).unwrap_or_else(|| mount.clone())
    }

    pub fn present(&self) -> impl Iterator<Item = &Worktree> {
        self.worktrees.iter().filter(|it| it.state != WorktreeState::Removed)
    }

    /// Those that are known to hold changes, which were not discarded.
    pub fn changed(&self) -> impl Iterator<Item = &Worktree> {
        let wanted = self.worktrees.iter().filter(|it| it.fate != Some(Fate::Discarded));
        wanted.filter(|it| it.saved.as_ref().is_some_and(|work| !work.is_empty()))
    }

    pub fn is_saved_in(&self, name: &Slug, round: Time) -> bool {
        self.saved_in.get(name) == Some(&round)
    }

    pub fn latest_runs(&self) -> &[GuardrailRun] {
        &self.runs
    }

    pub fn runs_in(&self, round: Time) -> &[GuardrailRun] {
        if self.ran_in == Some(round) { &self.runs } else { &[] }
    }

    fn update(&mut self, name: &Slug, change: impl FnOnce(&mut Worktree)) {
        if let Some(worktree) = self.worktrees.iter_mut().find(|it| it.name == *name) {
            change(worktree);
        }
    }

    fn apply(&mut self, change: Change) {
        self.failed = None;
        match change {
            Change::Opened { worktree } => {
                self.saved_in.remove(&worktree.name);
                self.worktrees.retain(|it| it.name != worktree.name);
                self.worktrees.push(worktree);
            }
            Change::SetUp { name } => self.update(&name, |it| it.state = WorktreeState::Ready),
            Change::Saved { name, work, round } => {
                self.update(&name, |it| {
                    // Once merged, the same commit no longer differs from its base.
                    let is_same = it.saved.as_ref().is_some_and(|old| old.commit == work.commit);
                    if !is_same || it.fate.is_none() {
                        (it.saved, it.fate) = (Some(work), None);
                    }
                });
                self.saved_in.insert(name, round);
            }
            Change::Ran { round, runs } => {
                if self.ran_in.replace(round) != Some(round) {
                    self.runs.clear();
                }
                self.runs.extend(runs);
            }
            Change::Decided { name, work, fate } => {
                self.update(&name, |it| (it.saved, it.fate) = (Some(work), Some(fate)));
            }
            Change::Removed { name } => self.update(&name, |it| it.state = WorktreeState::Removed),
            Change::ToResolve { name } => _ = self.to_resolve.insert(name),
            Change::BroughtIn { name } => _ = self.to_resolve.remove(&name),
            Change::Failed { hitch } => self.failed = Some(hitch),
            Change::Retried { base, without_setup } => {
                self.base = base.or(self.base.take());
                self.without_setup = without_setup;
            }
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Worktrees {
    repositories: BTreeMap<PathBuf, Repository>,
    sites: BTreeMap<TaskId, Site>,
    open: BTreeSet<TaskId>,
}

impl Worktrees {
    pub fn repository(&self, path: &Path) -> Repository {
        let plain = || Repository { path: path.to_owned(), ..Repository::default() };
        self.repositories.get(path).cloned().unwrap_or_else(plain)
    }

    pub fn site(&self, task: &TaskId) -> &Site {
        static BARE: LazyLock<Site> = LazyLock::new(Site::default);
        self.sites.get(task).unwrap_or(&BARE)
    }

    /// The tasks that have a worktree now.
    pub fn open(&self) -> impl Iterator<Item = &TaskId> {
        self.open.iter()
    }
}

impl Projection for Worktrees {
    type Event = Event;

    fn id_of(event: &Event) -> Option<&str> {
        if let Event::Site { task_id, .. } = event { Some(task_id.as_str()) } else { None }
    }

    fn apply(&mut self, record: &Record<&Event>) {
        match record.event.clone() {
            Event::Settings { repository } => {
                self.repositories.insert(repository.path.clone(), repository);
            }
            Event::Site { task_id, change } => {
                let site = self.sites.entry(task_id.clone()).or_default();
                site.apply(change);
                if site.present().next().is_some() {
                    self.open.insert(task_id);
                } else {
                    self.open.remove(&task_id);
                }
            }
        }
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        let Event::Site { task_id, change } = event else { return None };
        let branch = |name| Some(format!("{} in {name}", self.site(task_id).named(name)?.branch));
        let (verb, note) = match change {
            Change::Opened { worktree } => ("opened worktree", branch(&worktree.name)?),
            Change::Ran { runs, .. } => {
                let passed = runs.iter().filter(|run| run.passed).count();
                ("ran guardrails", format!("{passed} of {} passed", runs.len()))
            }
            Change::Decided { name, fate, .. } => match fate {
                Fate::Merged { into } => {
                    ("merged branch", format!("{}, into {into}", branch(name)?))
                }
                Fate::Kept => ("kept branch", branch(name)?),
                Fate::Discarded => ("discarded branch", branch(name)?),
                Fate::Pushed { .. } => ("pushed branch", branch(name)?),
            },
            Change::Removed { name } => ("removed worktree", branch(name)?),
            _ => return None,
        };
        Some(Deed::new(verb, Matter::Worktree(task_id.clone()), note))
    }
}
