//! The commands, a module for each.

mod agents;
mod ask;
mod cities;
mod committee;
mod conversation;
mod core;
mod demo;
mod doctor;
mod hall;
mod logs;
mod mailbox;
mod parse_documents;
mod permissions;
mod seat;
mod serve;
mod status;
mod task;
mod wizard;

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result};
use clap::Subcommand;

pub use self::parse_documents::parse_documents;
use crate::{context::Context, mcp, report::Report};

#[derive(Debug, Subcommand)]
pub enum Action {
    /// Open the Hall, in its window or else in a browser
    Hall(hall::Hall),
    /// Watch scripted agents hold a committee in a throw-away city
    Demo(demo::Demo),
    /// Create, list and choose cities
    #[command(subcommand)]
    Cities(cities::Cities),
    /// Show or set up the chair, or add agents one at a time
    Seat(seat::Seat),
    /// Add and change agents, and give them folders
    #[command(subcommand)]
    Agents(agents::Agents),
    /// Ask the chair, or one agent
    Ask(ask::Ask),
    /// Read the end of an agent's conversation
    Conversation(conversation::Conversation),
    /// See and answer what agents ask leave to do
    #[command(subcommand)]
    Permissions(permissions::Permissions),
    /// Open a committee, take a step in one, or read its record
    #[command(subcommand)]
    Committee(committee::Committee),
    /// See and hand in the work that decisions become
    #[command(subcommand, visible_alias = "contract")]
    Task(task::Tasks),
    /// Read and finish an external agent's envelopes
    #[command(subcommand)]
    Mailbox(mailbox::Mailbox),
    /// Show who is doing what, and what waits for you
    Status,
    /// Check the city's journals and its card, and exit 1 on a fault
    Verify,
    /// Check the core, the runtimes and the city, and exit 1 on a fault
    Doctor,
    /// Print the end of the core's log
    Logs(logs::Logs),
    /// Offer one agent's commands as MCP tools, on standard input and output
    Mcp(mcp::Mcp),
    /// Run the core in this terminal. Other commands start it by themselves
    Serve(serve::Serve),
    /// See whether the core runs, or stop it
    #[command(subcommand)]
    Core(core::Core),
    /// Be an ACP agent that follows a script
    #[command(hide = true)]
    ScriptedAgent { file: PathBuf },
    /// Parse the documents that the core sends on standard input
    #[command(hide = true)]
    ParseDocuments,
}

impl Default for Action {
    fn default() -> Self {
        Self::Hall(hall::Hall::default())
    }
}

impl Action {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Hall(hall) => hall.run(context).await,
            Self::Demo(demo) => demo.run(context).await,
            Self::Cities(cities) => cities.run(context).await,
            Self::Seat(seat) => seat.run(context).await,
            Self::Agents(agents) => agents.run(context).await,
            Self::Ask(ask) => ask.run(context).await,
            Self::Conversation(conversation) => conversation.run(context).await,
            Self::Permissions(permissions) => permissions.run(context).await,
            Self::Committee(committee) => committee.run(context).await,
            Self::Task(tasks) => tasks.run(context).await,
            Self::Mailbox(mailbox) => mailbox.run(context).await,
            Self::Status => status::status(context).await,
            Self::Verify => doctor::verify(context).await,
            Self::Doctor => doctor::doctor(context).await,
            Self::Logs(logs) => logs.run(context).await,
            Self::Mcp(mcp) => mcp.run(context).await,
            Self::Serve(serve) => serve.run(context).await,
            Self::Core(core) => core.run(context).await,
            Self::ScriptedAgent { file } => follow_script(&file).await,
            Self::ParseDocuments => parse_documents(),
        }
    }
}

async fn follow_script(file: &Path) -> Result<Report> {
    let script = fs::read_to_string(file).map_err(|cause| Error::io("read", file, cause))?;
    let played = async { city_scripted::serve(script.parse()?).await };
    played.await.map_err(|cause| {
        let message = format!("{} could not be played: {cause}.", file.display());
        Error::new(Code::RuntimeFailed, message, "Check the script, then start the agent again.")
    })?;
    Ok(Report::silent())
}
