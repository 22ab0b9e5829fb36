//! Running programs for one task, away from the writer's thread.
//!
//! An agent may have written any repository's files, so git runs outside a cage only to list the
//! owner's settings, and for a merge or a push that they have asked for.

use std::sync::{Mutex, MutexGuard};

use city_mounts::{
    LEDGER,
    worktrees::{Git, Outside, Settings, common_folder, refuse_conflicts},
};
use city_protocol::worktree::Worktree;
use city_runtimes::{Folder, Ran, Tool};

use super::{
    git_session::{GitSession, SessionPlan, no_repository},
    guard::GitGuard,
    origins::Origins,
    runner::{Runner, read, write},
};
use crate::city::features::prelude::*;

pub const COMMAND_MINUTES: u64 = 30;

#[derive(Clone)]
pub struct TaskTools {
    pub runner: Runner,
    pub git_turn: Arc<Mutex<()>>,
    /// It holds the task's worktrees.
    pub folder: PathBuf,
    /// The task's agent, with its mounts where they are for the task.
    pub agent: Option<Agent>,
    /// Whom the gate asks when a command of the owner's wants a host.
    pub owner: Option<city_gate::Owner>,
    pub branches: Vec<(PathBuf, String)>,
    /// The files that were handed in, by their real paths.
    pub submitted: Vec<PathBuf>,
}

impl TaskTools {
    /// Held while git saves, compares or removes, so that none of those sees half of another.
    pub fn alone(&self) -> MutexGuard<'_, ()> {
        locked(&self.git_turn)
    }

    pub fn folder_of(&self, worktree: &Worktree) -> PathBuf {
        self.folder.join(worktree.name.as_str())
    }

    pub fn outside<'a>(&self, worktree: &'a Worktree) -> Outside<'a> {
        let folder = self.folder_of(worktree);
        let within = self.submitted.iter().filter_map(|it| it.strip_prefix(&folder).ok());
        let submitted =
            within.filter(|it| !it.as_os_str().is_empty()).map(Path::to_owned).collect();
        Outside { worktree, folder, submitted }
    }

    pub fn settings(&self, checkout: &Path) -> Result<Settings> {
        common_folder(checkout).ok_or_else(|| no_repository(checkout))?;
        let is_owners = Origins::in_home(&self.runner.computer.home).is_owners(checkout);
        self.runner.settings(checkout, is_owners)
    }

    /// Git that can change the repository's branches, and none of the checkout's files. It must not
    /// be asked to read files or merge them, for which an agent could have it run a program.
    pub fn git_of(&self, checkout: &Path) -> Result<Git> {
        let common = common_folder(checkout).ok_or_else(|| no_repository(checkout))?;
        let mut folders = vec![read(checkout), write(&common)];
        folders.extend(self.folder.exists().then(|| write(&self.folder)));
        let mounts = self.mounts().filter(|it| it.access == Access::Read);
        folders
            .extend(mounts.filter(|it| it.target.starts_with(&common)).map(|it| read(&it.target)));
        self.runner.caged_git(self.runner.launch(folders)?, checkout)
    }

    /// [`Self::git_of`], with what else of the owner's settings decides what it finds and commits.
    pub fn git_as_owner(&self, checkout: &Path, settings: &Settings) -> Result<Git> {
        let common = common_folder(checkout).ok_or_else(|| no_repository(checkout))?;
        let (bench, launch) = self.runner.launch(vec![read(checkout), write(&common)])?;
        let carried = settings.for_cage(&launch.scratch)?;
        Ok(self.runner.caged_git((bench, launch), checkout)?.with_settings(carried))
    }

    /// The tree that a merge would have, and the files that conflict in it.
    pub fn try_merge(
        &self,
        checkout: &Path,
        ours: &str,
        theirs: &str,
    ) -> Result<(String, Vec<String>)> {
        let settings = self.settings(checkout)?;
        if !settings.has_merge_drivers() {
            return self.git_as_owner(checkout, &settings)?.try_merge(ours, theirs);
        }
        // A driver is given its files in the checkout's top folder, which must stay as it is.
        let place = SessionPlan {
            folder: read(checkout),
            task_branch: None,
            submodules: Vec::new(),
            settings,
            pinned: None,
            is_changed: &|_, copy| copy.exists(),
        };
        let session = GitSession::open(&self.runner, place)?;
        let (tree, conflicts) =
            session.git.try_merge_with_drivers(ours, theirs, &session.spare())?;
        session.share(&tree).and(Ok((tree, conflicts)))
    }

    /// The tree of a merge into the branch `into`, which must have no conflict.
    pub fn combine(&self, checkout: &Path, into: &str, ours: &str, theirs: &str) -> Result<String> {
        let (tree, conflicts) = self.try_merge(checkout, ours, theirs)?;
        refuse_conflicts(into, &conflicts).and(Ok(tree))
    }

    /// Takes in what the task's agents committed in a turn that the last core died in.
    pub fn recover(&self, branch: &str) {
        for guard in GitGuard::of_agents(&self.runner) {
            guard.recover(|scope| {
                scope.checkouts.iter().any(|it| it.task_branch.as_deref() == Some(branch))
            });
        }
    }

    /// Runs a command of the owner's with what the agent may see and is granted. Of its mounts, the
    /// command can change only `place`, and only if that is to be written.
    pub fn run_line(&self, line: &str, place: Option<&Folder>) -> Result<Ran> {
        let others = self.mounts().filter(|it| place.is_none_or(|place| place.path != it.target));
        let mut folders: Vec<_> = others.map(|it| read(&it.target)).chain(place.cloned()).collect();
        let ledger = place.map(|place| place.path.join(LEDGER));
        folders.extend(ledger.filter(|it| it.is_dir() && !it.is_symlink()).map(|it| read(&it)));

        let (_bench, mut launch) = self.runner.launch(folders)?;
        launch.branches.clone_from(&self.branches);
        if let Some(Agent { slug, grants, .. }) = &self.agent {
            launch.values = self.runner.computer.machine.values(&self.runner.city, slug, grants)?;
            launch.grants.clone_from(grants);
            launch.owner.clone_from(&self.owner);
        }
        let guard = GitGuard::new(self.runner.clone(), &launch.scratch);
        let mut said = guard.equip(&mut launch)?;
        let folder = place.map_or(&launch.workspace, |place| &place.path).clone();
        let shell = self.runner.caged(Tool::SHELL, launch, &folder)?;
        let limit = Duration::from_secs(COMMAND_MINUTES * 60);
        let ran = self.runner.wait(shell.run_line(line, limit));
        said.extend(guard.collect());
        let mut ran = ran?;
        ran.stderr.extend(said.iter().map(|it| format!("\n{it}")));
        Ok(ran)
    }

    fn mounts(&self) -> impl Iterator<Item = &Mount> {
        self.agent.iter().flat_map(|agent| &agent.mounts).filter(|mount| !mount.missing)
    }
}
