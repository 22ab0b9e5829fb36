//! Running programs for one task, away from the writer's thread.
//!
//! An agent may have written any repository's files, so git runs outside a cage only for a merge or
//! a push that the owner has asked for.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use city_mounts::{
    LEDGER,
    worktrees::{Git, Output, Run, common_folder},
};
use city_protocol::{
    CityId, Code, Error, Result,
    agent::{Access, Agent, Mount, Runtime},
    worktree::Worktree,
};
use city_runtimes::{Folder, Launch, Ran, Tool};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use crate::{hub::Hub, random};

const GIT_LIMIT: Duration = Duration::from_secs(10 * 60);
pub const COMMAND_MINUTES: u64 = 30;

#[derive(Clone)]
pub struct Yard {
    pub hub: Arc<Hub>,
    pub runtime: Handle,
    pub city: CityId,
    pub stop: CancellationToken,
    pub git_turn: Arc<Mutex<()>>,
    /// It holds the task's worktrees.
    pub folder: PathBuf,
    pub hidden: Vec<PathBuf>,
    /// The task's agent, with its mounts where they are for the task.
    pub agent: Option<Agent>,
    /// Whom the gate asks when a command of the owner's wants a host.
    pub owner: Option<city_gate::Owner>,
    pub branches: Vec<(PathBuf, String)>,
}

/// The workspace that every cage needs. It lasts as long as its tool.
struct Bench(PathBuf);

impl Drop for Bench {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

impl Yard {
    /// Held while git saves, compares or removes, so that none of those sees half of another.
    pub fn alone(&self) -> MutexGuard<'_, ()> {
        self.git_turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn folder_of(&self, worktree: &Worktree) -> PathBuf {
        self.folder.join(worktree.name.as_str())
    }

    /// Git that can change the repository's branches, and none of the checkout's files. It must not
    /// be pointed at a worktree, where an agent could have it run a program with that power.
    pub fn git_of(&self, checkout: &Path) -> Result<Git> {
        let common = common_folder(checkout).ok_or_else(|| {
            let message = format!("There is no git repository at {} now.", checkout.display());
            Error::new(Code::NotFound, message, "Put it back or connect its drive, then try again.")
        })?;
        let mut folders = vec![read(checkout), write(&common)];
        folders.extend(self.folder.exists().then(|| write(&self.folder)));
        let mounts = self.mounts().filter(|it| it.access == Access::Read);
        folders
            .extend(mounts.filter(|it| it.target.starts_with(&common)).map(|it| read(&it.target)));
        let (bench, launch) = self.launch(folders)?;
        Ok(Git(self.runner(self.caged("git", launch, checkout)?, Some(bench))))
    }

    /// Git with no more power than the worktree's agent has.
    pub fn git_in(&self, worktree: &Worktree) -> Result<Git> {
        let folder = self.folder_of(worktree);
        let (bench, mut launch) = self.launch(vec![write(&folder)])?;
        launch.branches = vec![(folder.clone(), worktree.branch.clone())];
        Ok(Git(self.runner(self.caged("git", launch, &folder)?, Some(bench))))
    }

    pub fn owners(&self, program: &str, checkout: &Path) -> Result<Run> {
        Ok(self.runner(self.wait(self.hub.machine.host.owners_tool(program, checkout))?, None))
    }

    /// Runs a command of the owner's with what the agent may see and is granted. Of its mounts, the
    /// command can change only `place`, and only if that is to be written.
    pub fn run_line(&self, line: &str, place: Option<&Folder>) -> Result<Ran> {
        let others = self.mounts().filter(|it| place.is_none_or(|place| place.path != it.target));
        let mut folders: Vec<_> = others.map(|it| read(&it.target)).chain(place.cloned()).collect();
        let ledger = place.map(|place| place.path.join(LEDGER));
        folders.extend(ledger.filter(|it| it.is_dir() && !it.is_symlink()).map(|it| read(&it)));
        let (_bench, mut launch) = self.launch(folders)?;
        launch.branches.clone_from(&self.branches);
        if let Some(Agent { slug, grants, .. }) = &self.agent {
            launch.values = self.hub.machine.values(&self.city, slug, grants)?;
            launch.grants.clone_from(grants);
            launch.owner.clone_from(&self.owner);
        }
        let folder = place.map_or(&launch.workspace, |place| &place.path).clone();
        let shell = self.caged(Tool::SHELL, launch, &folder)?;
        self.wait(shell.run_line(line, Duration::from_secs(COMMAND_MINUTES * 60)))
    }

    fn mounts(&self) -> impl Iterator<Item = &Mount> {
        self.agent.iter().flat_map(|agent| &agent.mounts).filter(|mount| !mount.missing)
    }

    fn launch(&self, folders: Vec<Folder>) -> Result<(Bench, Launch)> {
        let benches = self.hub.private_folder(&self.city).join("benches");
        let bench = Bench(benches.join(format!("{:032x}", random())));
        let [workspace, scratch] = ["workspace", "scratch"].map(|name| bench.0.join(name));
        for folder in [&workspace, &scratch] {
            fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
        }
        let launch = Launch::new(Runtime::External, workspace, scratch);
        Ok((bench, Launch { folders, hidden: self.hidden.clone(), ..launch }))
    }

    fn caged(&self, program: &str, launch: Launch, folder: &Path) -> Result<Tool> {
        self.wait(self.hub.machine.host.caged_tool(program, launch, folder))
    }

    fn runner(&self, tool: Tool, bench: Option<Bench>) -> Run {
        let yard = self.clone();
        Box::new(move |args, variables| {
            let _in_use = &bench;
            let Ran { status, stdout, stderr } = yard.wait(tool.run(args, variables, GIT_LIMIT))?;
            let status = status.ok_or_else(|| {
                let message = "A git command was stopped, since it took more than ten minutes.";
                Error::new(Code::Unavailable, message, "Try again.")
            })?;
            Ok(Output { code: status.code().unwrap_or(-1), stdout, stderr })
        })
    }

    fn wait<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let stopped = || Error::new(Code::Unavailable, "City Hall is stopping.", "Try again.");
        self.runtime.block_on(self.stop.run_until_cancelled(work)).ok_or_else(stopped)?
    }
}

pub fn read(path: &Path) -> Folder {
    Folder { path: path.to_owned(), access: Access::Read }
}

pub fn write(path: &Path) -> Folder {
    Folder { path: path.to_owned(), access: Access::Write }
}
