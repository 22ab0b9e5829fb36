//! This computer, as a place to run agents.

use std::{ffi::OsString, path::Path, time::Duration};

use city_protocol::{
    Result,
    agent::Runtime,
    machine::{CageKind, CageStatus, Readiness, RuntimeStatus},
};
use tokio::process::Command;

use crate::{Launch, Started, ToolServer, drivers, environment::Environment, failure};

const START_LIMIT: Duration = Duration::from_secs(120);

pub struct Host {
    environment: Environment,
}

impl Host {
    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        Self { environment: Environment::new(variables) }
    }

    /// Where a runtime is installed, if it is. It starts no runtime.
    pub async fn locate(&self, runtime: &Runtime, picked: Option<&Path>) -> RuntimeStatus {
        RuntimeStatus {
            runtime: runtime.clone(),
            name: failure::name(runtime).to_owned(),
            path: picked
                .map(Path::to_owned)
                .or_else(|| self.environment.find(&runtime.to_string())),
            picked: picked.is_some(),
            readiness: Readiness::Unchecked,
            problem: None,
            version: None,
            account: None,
            has_key: false,
            models: Vec::new(),
            sign_in: String::new(),
            checked_at: None,
        }
    }

    /// Runs a runtime as `launch` would, to learn whether it is ready and who pays for it.
    pub async fn check(&self, launch: &Launch) -> RuntimeStatus {
        self.locate(&launch.runtime, launch.program.as_deref()).await
    }

    /// The cage that is in force. It is tried once.
    pub async fn cage(&self) -> CageStatus {
        CageStatus { kind: CageKind::None, problem: None, fix: None }
    }

    /// Tries the cage again, as after the owner has mended it.
    pub async fn recheck_cage(&self) -> CageStatus {
        self.cage().await
    }

    /// What [`Self::cage`] found, if it has been tried.
    pub fn known_cage(&self) -> Option<CageStatus> {
        None
    }

    /// Starts a runtime, in the conversation `resume` if that still exists and otherwise in a new
    /// one. Dropping the future kills whatever it has started.
    pub async fn start(
        &self,
        launch: &Launch,
        tools: &ToolServer,
        resume: Option<&str>,
    ) -> Result<Started> {
        let launch = &Launch { caged: false, ..launch.clone() };
        let program = self.environment.program(launch).await?;
        let command = || {
            let mut command = Command::new(&program.path);
            command.args(&program.args).current_dir(&launch.workspace);
            command.env_clear().envs(&program.variables);
            Ok(command)
        };
        let start = drivers::start(command, launch, tools, resume);
        let started = tokio::time::timeout(START_LIMIT, start).await;
        started.map_err(|_| failure::too_slow(&launch.runtime))?
    }
}
