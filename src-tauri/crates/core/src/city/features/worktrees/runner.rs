//! Running git and other programs for a city, away from the writer's thread.

use std::fs;

use city_mounts::worktrees::{Git, Output, PrivateRepository, Run, Settings};
use city_protocol::agent::Runtime;
use city_runtimes::{Folder, Launch, Ran, Tool};
use tokio_util::sync::CancellationToken;

use crate::city::{base::Computer, features::prelude::*};

const GIT_LIMIT: Duration = Duration::from_secs(10 * 60);

#[derive(Clone)]
pub struct Runner {
    pub computer: Computer,
    pub private_folder: PathBuf,
    pub city: CityId,
    pub stop: CancellationToken,
    /// What no cage shows.
    pub hidden: Vec<PathBuf>,
    pub is_private: bool,
}

/// The workspace that every cage needs. It lasts as long as its tool.
pub struct Bench(PathBuf);

impl Drop for Bench {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

impl Runner {
    pub fn launch(&self, folders: Vec<Folder>) -> Result<(Bench, Launch)> {
        let benches = self.private_folder.join("benches");
        let bench = Bench(benches.join(format!("{:032x}", random())));
        let [workspace, scratch] = ["workspace", "scratch"].map(|name| {
            let folder = bench.0.join(name);
            let made = fs::create_dir_all(&folder).and_then(|()| dunce::canonicalize(&folder));
            made.map_err(|cause| Error::io("create", &folder, cause))
        });
        let launch = Launch::new(Runtime::External, workspace?, scratch?);
        Ok((
            bench,
            Launch { folders, hidden: self.hidden.clone(), private: self.is_private, ..launch },
        ))
    }

    pub fn caged(&self, program: &str, launch: Launch, folder: &Path) -> Result<Tool> {
        self.wait(self.computer.machine.host.caged_tool(program, launch, folder))
    }

    pub fn caged_git(&self, (bench, launch): (Bench, Launch), folder: &Path) -> Result<Git> {
        Ok(Git::new(self.run(self.caged("git", launch, folder)?, Some(bench))))
    }

    /// Git that can bring what a private repository holds to the owner's.
    pub fn git_between(&self, private: &PrivateRepository, common: &Path) -> Result<Git> {
        self.caged_git(self.launch(vec![write(common), write(private.folder())])?, common)
    }

    /// A program as the owner would run it, with no cage.
    pub fn owners(&self, program: &str, folder: &Path) -> Result<Run> {
        Ok(self.run(self.wait(self.computer.machine.host.owners_tool(program, folder))?, None))
    }

    /// `is_owners` says that no agent made the repository, and so wrote its own settings.
    pub fn settings(&self, checkout: &Path, is_owners: bool) -> Result<Settings> {
        let git = Git::new(self.owners("git", checkout)?);
        let program = self.computer.machine.host.environment().owners_program("git");
        let variables =
            self.computer.runtime.block_on(program).map(|it| it.variables).unwrap_or_default();
        Settings::read(&git, checkout, &variables, is_owners)
    }

    pub fn has_cage(&self) -> bool {
        self.computer.runtime.block_on(self.computer.machine.host.cage()).problem.is_none()
    }

    fn run(&self, tool: Tool, bench: Option<Bench>) -> Run {
        let runner = self.clone();
        Box::new(move |args, variables| {
            let _in_use = &bench;
            let Ran { status, stdout, stderr } =
                runner.wait(tool.run(args, variables, GIT_LIMIT))?;
            let status = status.ok_or_else(|| {
                let message = "A git command was stopped, since it took more than ten minutes.";
                Error::new(Code::Unavailable, message, "Try again.").owner_message(
                    "Work on the repository was stopped, since it took more than ten minutes.",
                )
            })?;
            Ok(Output { code: status.code().unwrap_or(-1), stdout, stderr })
        })
    }

    pub fn wait<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let stopped = || Error::new(Code::Unavailable, "City Hall is stopping.", "Try again.");
        self.computer.runtime.block_on(self.stop.run_until_cancelled(work)).ok_or_else(stopped)?
    }
}

pub fn read(path: &Path) -> Folder {
    Folder { path: path.to_owned(), access: Access::Read }
}

pub fn write(path: &Path) -> Folder {
    Folder { path: path.to_owned(), access: Access::Write }
}
