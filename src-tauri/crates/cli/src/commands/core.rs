//! Looking at the core and stopping it. Neither ever starts one.

use city_client::{Client, Hello};
use city_protocol::{Code, Nothing, Result, city::StopCore, commands::CoreStatus};
use clap::Subcommand;
use serde_json::json;

use crate::{context::Context, layout::counted, report::Report};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Core {
    /// Say whether the core runs, and as which process
    Status,
    /// Stop the core and wait until it has gone. Unfinished turns are delivered again later
    Stop,
}

impl Core {
    pub async fn run(self, context: &Context) -> Result<Report> {
        context.require_owner("look at the core or stop it")?;
        let gone = |text| Report::new(&json!({ "running": false, "pid": null }), text);
        let none_runs = || gone("The core is not running.");
        let Some(core) = city_client::find(&context.home).await else { return none_runs() };
        match self {
            Self::Status => {
                let hello = Hello { token: core.token, ..Hello::default() };
                let status = async {
                    Client::connect(&core.url, hello).await?.call::<CoreStatus>(&Nothing {}).await
                };
                let status = match status.await {
                    Err(error) if error.code == Code::Unavailable => return none_runs(),
                    status => status?,
                };
                let (version, pid) = (&status.version, status.pid);
                let turns = counted(status.turns as usize, "turn");
                let text =
                    format!("The core {version} runs as process {pid}, with {turns} in hand.");
                Report::new(&status, text)
            }
            Self::Stop => {
                city_client::stop(&context.home, &core, &StopCore::default()).await?;
                gone("The core has stopped.")
            }
        }
    }
}
