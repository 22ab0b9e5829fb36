//! Programs that are no runtimes, such as git and a repository's own commands.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    time::Duration,
};

use city_protocol::{Code, Error, Result, agent::Runtime};
use tokio::process::Command;

use super::{Host, Prepared};
use crate::{
    Launch, Program, keeper,
    network::Network,
    process::{self, Ran},
};

/// What a git hook leaves in the environment of a core that it starts.
const REPOSITORY_VARIABLES: &[&str] =
    &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"];

/// A program that is ready to be run in one folder, any number of times.
pub struct Tool {
    name: String,
    prepared: Prepared,
}

impl Host {
    /// A program in the cage that `launch` describes, whatever runtime that names.
    pub async fn caged_tool(&self, name: &str, launch: Launch, folder: &Path) -> Result<Tool> {
        let path = self.owners_program(name).await?.path;
        let launch = Launch { runtime: Runtime::Acp(name.into()), program: Some(path), ..launch };
        let program = self.environment.program(&launch).await?;
        let mut prepared = self.prepare(&launch, program, None).await?;
        if let Some(enclosure) = &mut prepared.enclosure {
            enclosure.start_in(folder);
        }
        prepared.launch.workspace = folder.to_owned();
        Ok(Tool { name: name.to_owned(), prepared })
    }

    /// A program as the owner would run it: with no cage, and with their keys and settings.
    pub async fn owners_tool(&self, name: &str, folder: &Path) -> Result<Tool> {
        let mut program = self.owners_program(name).await?;
        program.variables.retain(|it, _| REPOSITORY_VARIABLES.iter().all(|name| it != name));
        let launch = Launch::new(Runtime::External, folder.to_owned(), PathBuf::new());
        let prepared = Prepared { launch, program, enclosure: None, network: None, keeper: None };
        Ok(Tool { name: name.to_owned(), prepared })
    }

    async fn owners_program(&self, name: &str) -> Result<Program> {
        self.environment.owners_program(name).await.ok_or_else(|| {
            let message = format!("The program {name} was not found on this computer.");
            Error::new(Code::NotFound, message, "Install it, then try again.")
        })
    }
}

impl Tool {
    /// The program that runs a command line, with [`Self::run_line`].
    pub const SHELL: &str = if cfg!(windows) { "cmd" } else { "sh" };

    /// Dropping the future kills it, with all that it has started.
    pub async fn run(
        &self,
        args: &[&str],
        variables: &[(&str, &OsStr)],
        limit: Duration,
    ) -> Result<Ran> {
        let mut command = self.prepared.unkept();
        command.args(args).envs(variables.iter().copied());
        self.finish(command, limit).await
    }

    /// The end of all that the line printed is in `stderr`, and then the hosts that it was refused.
    pub async fn run_line(&self, line: &str, limit: Duration) -> Result<Ran> {
        let mut command = self.prepared.unkept();
        #[cfg(unix)]
        command.arg("-c").arg(format!("exec 1>&2; {line}"));
        #[cfg(windows)]
        command.raw_arg(format!("/D /S /C \"({line}) 1>&2\""));
        let mut ran = self.finish(command, limit).await?;
        for refusal in self.prepared.network.iter().flat_map(Network::conclude) {
            ran.stderr += &format!("\n{refusal}");
        }
        Ok(ran)
    }

    async fn finish(&self, command: Command, limit: Duration) -> Result<Ran> {
        let Prepared { enclosure, launch, keeper, .. } = &self.prepared;
        let ran = match enclosure {
            Some(_) => keeper::run_caged(command, keeper.as_deref(), limit).await,
            None => process::run(keeper::kept(command, keeper.as_deref()), limit).await,
        };
        ran.map_err(|cause| Error::io(&format!("start {} in", self.name), &launch.workspace, cause))
    }
}
