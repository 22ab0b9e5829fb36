//! The cage: what of the computer an agent can see and change, enforced by the kernel.
//!
//! `planning` turns a launch into a [`Plan`], which `bubblewrap` or `seatbelt` turns into a command.

mod bubblewrap;
mod computer;
mod draft;
mod git;
pub mod needs;
mod plan;
mod planning;
mod programs;
pub mod refusal;
mod seatbelt;
#[cfg(target_os = "linux")]
mod sockets;
mod state;
mod system;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod trail;
mod trial;
mod workspace;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use city_protocol::Result;

pub use self::computer::Computer;
use self::plan::Plan;
use crate::{Launch, environment::Program};

/// A cage that works on this computer, with the program that makes it.
#[derive(Debug, Clone, PartialEq)]
pub enum Cage {
    Bubblewrap(PathBuf),
    Seatbelt(PathBuf),
}

/// The programs that a launch concerns.
pub struct Needs {
    pub program: Program,
    /// The one that carries the city's tools.
    pub tools: Option<PathBuf>,
    /// Every runtime that is installed. They also run outside the cage, so none may be changed.
    pub runtimes: Vec<PathBuf>,
}

/// What a caged program's standard streams will be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stdio {
    Pipes,
    Terminal,
}

/// One agent's cage, ready for a program.
pub struct Enclosure {
    cage: Cage,
    plan: Plan,
}

impl Cage {
    /// It blocks, to look at the agent's folders and to make those that the cage needs.
    pub fn enclose(self, launch: &Launch, needs: &Needs) -> Result<Enclosure> {
        let own = private_folder(&own_folder(launch))?;
        let plan = planning::plan(launch, needs, &own, matches!(self, Self::Bubblewrap(_)))?;
        let plan = match self {
            Self::Bubblewrap(_) => plan,
            Self::Seatbelt(_) => seatbelt::stand_in(plan, launch, &own)?,
        };
        Ok(Enclosure { cage: self, plan })
    }

    fn command(&self, plan: &Plan, program: &Path, stdio: Stdio) -> Command {
        match self {
            Self::Bubblewrap(bwrap) => bubblewrap::command(bwrap, plan, program, stdio),
            Self::Seatbelt(sandbox_exec) => seatbelt::command(sandbox_exec, plan, program, stdio),
        }
    }
}

impl Enclosure {
    /// Arguments and variables that are added to the command reach the program.
    pub fn command(&self, program: &Path, stdio: Stdio) -> Command {
        self.cage.command(&self.plan, program, stdio)
    }

    /// Has programs start in one of the agent's folders, and not in its workspace.
    pub fn start_in(&mut self, folder: &Path) {
        self.plan.workspace = folder.to_owned();
    }

    /// Lets programs connect to these ports, where the cage shares this computer's loopback.
    pub fn open_ports(&mut self, ports: Vec<u16>) {
        self.plan.ports = ports;
    }

    /// Checks from inside that the agent's folders are as the launch says.
    pub async fn test(&self, launch: &Launch, keeper: Option<&Path>) -> Result<()> {
        trial::attempt(self, launch, keeper).await
    }
}

/// Where a caged agent's conversations really are, each folder under the name that its runtime
/// gives it, such as `sessions`.
pub fn own_folder(launch: &Launch) -> PathBuf {
    let runtime = launch.runtime.to_string();
    launch.scratch.join("cage").join(runtime.split(':').next().unwrap_or_default())
}

/// Makes a folder that only the owner can open, and gives its real path.
pub fn private_folder(path: &Path) -> Result<PathBuf> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(path).and_then(|()| fs::canonicalize(path));
    made.map_err(|cause| refusal::unprepared(path, cause))
}
