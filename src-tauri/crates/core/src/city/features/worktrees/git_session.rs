//! Git that reads or writes a checkout's files, for which it may run the owner's filters.
//!
//! A filter may load what an agent wrote. So this git is in a cage, and has a private repository.

use city_mounts::worktrees::{Checkout, Git, Layout, PrivateRepository, Scope, Settings, User};
use city_runtimes::Folder;

use super::runner::{Runner, read, write};
use crate::city::features::prelude::*;

pub struct GitSession {
    pub git: Git,
    runner: Runner,
    private: PrivateRepository,
    common: PathBuf,
}

/// Where a [`GitSession`] works.
pub struct SessionPlan<'a> {
    /// The checkout, and whether its files may change.
    pub folder: Folder,
    pub task_branch: Option<&'a str>,
    /// The checkouts of its submodules.
    pub submodules: Vec<PathBuf>,
    pub settings: Settings,
    /// Where the owner's versions of the repository's own filters are kept, if for longer than this.
    pub pinned: Option<PathBuf>,
    /// As [`Settings::pinned`] asks it.
    pub is_changed: &'a dyn Fn(&str, &Path) -> bool,
}

impl GitSession {
    pub fn open(runner: &Runner, place: SessionPlan) -> Result<Self> {
        let SessionPlan { folder, task_branch, submodules, settings, pinned, is_changed } = place;
        let path = folder.path.clone();
        let layout = Layout::of(&path, |_| false).and_then(|it| Some((it.common, it.note?)));
        let (common, note) = layout.ok_or_else(|| no_repository(&path))?;
        let (bench, mut launch) = runner.launch(vec![folder, read(&common)])?;
        let private = PrivateRepository::of(&launch.scratch, &common);
        let task_branch = task_branch.map(str::to_owned);
        let checkout = Checkout { folder: path.clone(), note, task_branch };
        let checkouts = vec![checkout.clone()];
        let scope =
            Scope { common: common.clone(), checkouts, writable: Vec::new(), user: User::Core };
        private.fill(&scope, || Ok(settings.clone()))?;

        let copies = pinned.unwrap_or_else(|| launch.scratch.join("pinned"));
        let pinned = settings.pinned(&copies, is_changed)?;
        launch.folders.extend(copies.is_dir().then(|| read(&copies)));
        launch.folders.push(write(&private.repository()));
        let modules = submodules.iter().filter_map(|it| Layout::of(it, |_| false));
        launch.folders.extend(modules.map(|it| read(&it.common)));
        launch.git.programs = settings.programs();
        let git = runner.caged_git((bench, launch), &path)?;
        let git = private.enter(&git, &checkout, &settings)?.with_settings(pinned);
        Ok(Self { git, runner: runner.clone(), private, common })
    }

    /// A folder that git can write, and that nothing reads.
    pub fn spare(&self) -> PathBuf {
        self.private.repository().join("spare")
    }

    /// Lets the owner's repository read an object that was made here.
    pub fn share(&self, object: &str) -> Result<()> {
        self.private.share(&self.runner.git_between(&self.private, &self.common)?, &[object])
    }

    /// Makes what was done here true of the owner's repository, or says why it is not.
    pub fn finish(self) -> Result<()> {
        if !self.private.has_news() {
            return Ok(());
        }
        let said = self.private.collect(&self.runner.git_between(&self.private, &self.common)?)?;
        match said.is_empty() {
            true => Ok(()),
            false => Err(Error::new(Code::Conflict, said.join(" "), "Try again.")
                .owner_message("The changes could not be saved in your repository.")),
        }
    }
}

pub fn no_repository(checkout: &Path) -> Error {
    let message = format!("There is no git repository at {} now.", checkout.display());
    Error::new(Code::NotFound, message, "Put it back or connect its drive, then try again.")
}
