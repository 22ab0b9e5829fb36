//! This computer, as a place to run agents.

use std::{ffi::OsString, time::Duration};

use city_protocol::{
    Result,
    agent::Runtime,
    machine::{Readiness, RuntimeStatus},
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

    /// Which of the runtimes that we can start are installed. It starts no process.
    pub fn survey(&self) -> Vec<RuntimeStatus> {
        let status = |runtime: Runtime| RuntimeStatus {
            name: failure::name(&runtime).to_owned(),
            path: self.environment.find(&runtime.to_string()),
            picked: false,
            readiness: Readiness::Unchecked,
            problem: None,
            version: None,
            account: None,
            has_key: false,
            models: Vec::new(),
            sign_in: String::new(),
            checked_at: None,
            runtime,
        };
        [Runtime::Claude, Runtime::OpenCode].map(status).into()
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
