//! Which driver speaks to which runtime.

use city_protocol::{Result, agent::Runtime};
use tokio::process::Command;

pub use crate::inquiry::Inquiry;
use crate::{Launch, Started, ToolServer, acp, claude, codex, equipment, failure, terminal};

/// Asks a named runtime who pays and which models it has, without calling a model.
pub async fn inquire(command: impl Fn() -> Result<Command>, launch: &Launch) -> Result<Inquiry> {
    match &launch.runtime {
        Runtime::Claude => claude::inquire(command()?, launch).await,
        Runtime::Codex => codex::inquire(command()?, launch).await,
        Runtime::OpenCode | Runtime::Kimi | Runtime::Gemini => acp::inquire(command, launch).await,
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
    let servers = &equipment::servers(launch, tools)?;
    match &launch.runtime {
        Runtime::Claude => claude::start(command, launch, servers, resume).await,
        Runtime::Codex => codex::start(command()?, launch, servers, resume).await,
        Runtime::OpenCode | Runtime::Kimi | Runtime::Gemini | Runtime::Acp(_) => {
            acp::start(command()?, launch, servers, resume).await
        }
        Runtime::Terminal(_) => terminal::start(command()?, launch, tools).await,
        Runtime::External => Err(failure::not_supported(&launch.runtime)),
    }
}
