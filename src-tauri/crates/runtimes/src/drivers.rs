//! Which driver speaks to which runtime.

use city_protocol::{Result, agent::Runtime};
use tokio::process::Command;

pub use crate::inquiry::Inquiry;
use crate::{Launch, Started, ToolServer, acp, claude, equipment, failure};

/// Asks a named runtime who pays and which models it has, without calling a model.
pub async fn inquire(command: impl Fn() -> Result<Command>, launch: &Launch) -> Result<Inquiry> {
    match &launch.runtime {
        Runtime::Claude => claude::inquire(command()?, launch).await,
        other => Err(failure::not_supported(other)),
    }
}

/// `command` gives the runtime's program, in its cage. A driver adds arguments and variables.
pub async fn start(
    command: impl Fn() -> Result<Command>,
    launch: &Launch,
    tools: &ToolServer,
    resume: Option<&str>,
) -> Result<Started> {
    match &launch.runtime {
        Runtime::Claude => {
            claude::start(command, launch, &equipment::servers(launch, tools)?, resume).await
        }
        Runtime::OpenCode => {
            let command = acp::opencode::configure(command()?, launch).await?;
            acp::start(command, launch, tools, resume, None).await
        }
        Runtime::Acp(_) => {
            acp::start(command()?, launch, tools, resume, Some(&launch.instructions)).await
        }
        other => Err(failure::not_supported(other)),
    }
}
