//! Installs a runtime from its maker's package.

use std::time::Duration;

use city_client::Client;
use city_protocol::{
    Nothing, Result,
    agent::Runtime,
    commands::{InstallsCancel, InstallsList, RuntimesInstall},
    machine::{InstallStage, Installing, Readiness, RuntimeStatus, WhichRuntime},
};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    context::Context,
    report::{Format, Report, tell},
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

#[derive(Debug, Args)]
pub struct Install {
    /// The runtime to install or update
    #[arg(value_parser = named())]
    runtime: Runtime,
}

fn named() -> impl TypedValueParser<Value = Runtime> {
    PossibleValuesParser::new(Runtime::NAMED.map(|it| it.to_string())).try_map(|it| it.parse())
}

impl Install {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (client, which) = (context.client().await?, WhichRuntime { runtime: self.runtime });
        let shown = context.format == Format::People;
        let status = tokio::select! {
            status = client.call::<RuntimesInstall>(&which) => status?,
            Err(error) = show_progress(&client, &which.runtime), if shown => return Err(error),
            Err(error) = cancel_on_interrupt(&client, &which) => return Err(error),
        };
        Report::new(&status, described(&status))
    }
}

/// The install's own reply then says that it was cancelled.
async fn cancel_on_interrupt(client: &Client, which: &WhichRuntime) -> Result<Nothing> {
    tokio::signal::ctrl_c().await.ok();
    client.call::<InstallsCancel>(which).await
}

async fn show_progress(client: &Client, runtime: &Runtime) -> Result<()> {
    let mut told = None;
    loop {
        tokio::time::sleep(BETWEEN_LOOKS).await;
        let installs = client.call::<InstallsList>(&Nothing {}).await?;
        let line = installs.iter().find(|install| install.runtime == *runtime).and_then(step);
        if let Some(line) = line.filter(|line| told.as_ref() != Some(line)) {
            tell(told.insert(line));
        }
    }
}

/// It changes with each tenth of the download.
fn step(install: &Installing) -> Option<String> {
    let megabytes = |bytes: u32| bytes.div_ceil(1_000_000);
    let received = megabytes(install.received_bytes);
    Some(match (install.stage, install.expected_bytes.map(megabytes)) {
        (InstallStage::Downloading, _) if received == 0 => return None,
        (InstallStage::Downloading, Some(all @ 1..)) => {
            format!("Downloading {all} MB: {}%", received * 10 / all * 10)
        }
        (InstallStage::Downloading, _) => format!("Downloading: {} MB", received / 10 * 10),
        (InstallStage::Unpacking, _) => "Unpacking.".to_owned(),
        (InstallStage::Checking, _) => "Checking that it runs.".to_owned(),
    })
}

fn described(status: &RuntimeStatus) -> String {
    let next = match (status.readiness, &status.problem) {
        (Readiness::SignedOut, _) => {
            format!("Sign in under Settings in the Hall, or with:\n  {}", status.sign_in)
        }
        (_, Some(problem)) => problem.to_string(),
        (_, None) => "It is ready.".to_owned(),
    };
    let version = status.version.as_deref().unwrap_or_default();
    format!("{} {version} is installed. {next}", status.name)
}
