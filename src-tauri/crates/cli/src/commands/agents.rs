//! Agents and their mounts.

use std::path::PathBuf;

use city_client::Client;
use city_protocol::{
    Code, Error, Note, Nothing, Result, Slug, Text,
    agent::{
        Access, AddAgent, AddMount, Agent, Kind, ListAgents, Mount, RemoveMount, Runtime,
        UpdateAgent, WhichAgent,
    },
    commands::{
        AgentsAdd, AgentsList, AgentsMount, AgentsMounts, AgentsRemove, AgentsRetry, AgentsStop,
        AgentsToken, AgentsUnmount, AgentsUpdate, CageGet, CityStatus, read_input,
    },
};
use clap::{Args, Subcommand};
use serde_json::json;

use super::{
    cage,
    leave::{self, Leave},
    receipts,
};
use crate::{
    context::Context,
    layout::{excerpt, joined, table},
    paths,
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Agents {
    /// Add an agent
    Add {
        /// Its name, in any script
        name: Text,
        #[command(flatten)]
        profile: Profile,
        /// Its model, if not the runtime's own choice
        #[arg(long)]
        model: Option<Text>,
        /// How hard its model thinks, as `runtimes check` lists it
        #[arg(long)]
        effort: Option<Text>,
        #[command(flatten)]
        leave: Leave,
        /// How good it is at a sort of task, in place of its role's tags. Repeat for each
        #[arg(long = "tag", value_name = "TAG=1..5", value_parser = rating)]
        tags: Vec<(String, u8)>,
    },
    /// List the city's agents
    List {
        /// The owner's card, which must be this city's
        #[arg(long, value_name = "FILE")]
        card: Option<PathBuf>,
    },
    /// Show what an agent runs on, and all that it may do
    Show(Which),
    /// Change an agent. Its slug stays
    Update {
        #[command(flatten)]
        which: Which,
        /// Its new name
        #[arg(long)]
        name: Option<Text>,
        #[command(flatten)]
        profile: Profile,
        /// Its model. Empty for the runtime's own choice
        #[arg(long)]
        model: Option<Note>,
        /// How hard its model thinks. Empty for the runtime's own choice
        #[arg(long)]
        effort: Option<Note>,
        #[command(flatten)]
        leave: Leave,
    },
    /// Move an agent to the backups. What it had mounted is not touched
    Remove(Which),
    /// Give an agent a repository, a worktree, a folder or a file
    Mount {
        #[command(flatten)]
        which: Which,
        /// What to mount. Mounting it again changes its access
        #[arg(long, value_name = "PATH")]
        src: PathBuf,
        /// The name by which evidence cites it, if not its own
        #[arg(long)]
        name: Option<Text>,
        /// read or write. The default is write
        #[arg(long)]
        access: Option<Access>,
    },
    /// List an agent's mounts
    Mounts(Which),
    /// Take a mount away. Its target is not touched
    Unmount {
        #[command(flatten)]
        which: Which,
        /// The mount's name
        #[arg(long)]
        name: Text,
    },
    /// Let an agent reach a host, or use a variable, folder, socket or MCP server from outside its cage
    Grant(leave::Give),
    /// Take a grant away
    Revoke(leave::Revoke),
    /// Take an "Always here" away, so that the agent asks again
    Forget(leave::Forget),
    /// Sum up the documents that an agent has read, and the hosts that it reached or was refused
    Receipts(Which),
    /// Print an external agent's token, for AGENTS_CITY_TOKEN
    Token(Which),
    /// Stop an agent's running turn
    Stop(Which),
    /// Deliver again what an agent's failed turns were sent
    Retry(Which),
}

#[derive(Debug, Args)]
pub struct Which {
    /// The agent's slug or name
    #[arg(long)]
    pub agent: Text,
}

impl Which {
    pub fn input(&self) -> WhichAgent {
        WhichAgent { agent: self.agent.clone() }
    }
}

#[derive(Debug, Args)]
pub struct Profile {
    /// code, knowledge or coordinator. It grants no authority
    #[arg(long)]
    kind: Option<Kind>,
    /// Its speciality, from any domain
    #[arg(long)]
    role: Option<Slug>,
    /// What it runs on: claude, codex, opencode, kimi, gemini, acp:COMMAND, terminal:COMMAND or external
    #[arg(long)]
    runtime: Option<Runtime>,
}

pub fn rating(text: &str) -> Result<(String, u8), &'static str> {
    match text.rsplit_once('=').map(|(tag, level)| (tag.trim(), level.trim().parse())) {
        Some((tag, Ok(level @ 1..=5))) if !tag.is_empty() => Ok((tag.to_owned(), level)),
        _ => Err("write a tag and a rating from 1 to 5, as in rust=4"),
    }
}

impl Agents {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Add { name, profile, model, effort, leave, tags } => {
                let Profile { kind, role, runtime } = profile;
                let tags = tags.into_iter().collect();
                let input = AddAgent {
                    name,
                    kind,
                    role,
                    runtime,
                    model,
                    effort,
                    approvals: leave.approvals,
                    tags,
                    mounts: Vec::new(),
                };
                let mut agent = client.call::<AgentsAdd>(&input).await?;
                // Every agent is born in the cage.
                if leave.caged == Some(false) {
                    let input = read_input(json!({ "agent": agent.slug, "caged": false }))?;
                    agent = client.call::<AgentsUpdate>(&input).await?;
                }
                leave.warn_of(&agent);
                let Agent { name, slug, runtime, .. } = &agent;
                let text = format!(
                    "Added {name} as `{slug}`, on {runtime}.\n\
                     Give it a folder with `agents-city agents mount --agent {slug} --src PATH`."
                );
                Report::new(&agent, text)
            }
            Self::List { card } => {
                let card = card.as_deref().map(paths::absolute).transpose()?;
                let agents = client.call::<AgentsList>(&ListAgents { card }).await?;
                let none =
                    "This city has only its chair. Add agents with `agents-city seat --agents`.";
                Report::new(&agents, listed(&agents, none))
            }
            Self::Show(which) => {
                let agent = find(&client, &which.agent).await?;
                Report::new(&agent, described(&client, &agent).await?)
            }
            Self::Update { which, name, profile, model, effort, leave } => {
                let Profile { kind, role, runtime } = profile;
                let input = UpdateAgent {
                    agent: which.agent,
                    name,
                    kind,
                    role,
                    runtime,
                    model,
                    effort,
                    approvals: leave.approvals,
                    caged: leave.caged,
                };
                let agent = client.call::<AgentsUpdate>(&input).await?;
                leave.warn_of(&agent);
                Report::new(&agent, described(&client, &agent).await?)
            }
            Self::Remove(which) => {
                let agent = client.call::<AgentsRemove>(&which.input()).await?;
                let text =
                    format!("Moved {} to the backups. Its folders are as they were.", agent.name);
                Report::new(&agent, text)
            }
            Self::Mount { which: Which { agent }, src, name, access } => {
                let input = AddMount { agent, src: paths::absolute(&src)?, name, access };
                let mount = client.call::<AgentsMount>(&input).await?;
                let (agent, target) = (input.agent, mount.target.display());
                let may = match mount.access {
                    Access::Read => "read",
                    Access::Write => "read and change",
                };
                Report::new(&mount, format!("{agent} can {may} {target}, as `{}`.", mount.name))
            }
            Self::Mounts(which) => {
                let mounts = client.call::<AgentsMounts>(&which.input()).await?;
                let none = format!("{} has no mounts.", which.agent);
                let headings = ["Mount", "Kind", "Access", "Target"];
                Report::new(&mounts, table(headings, mounts.iter().map(mount_row), &none))
            }
            Self::Unmount { which: Which { agent }, name } => {
                let mount = client.call::<AgentsUnmount>(&RemoveMount { agent, name }).await?;
                let text = format!("Unmounted {}, which is as it was.", mount.target.display());
                Report::new(&mount, text)
            }
            Self::Grant(give) => give.run(&client).await,
            Self::Revoke(revoke) => revoke.run(&client).await,
            Self::Forget(forget) => forget.run(&client).await,
            Self::Receipts(which) => receipts::sum(&client, &which.input()).await,
            Self::Token(which) => {
                let token = client.call::<AgentsToken>(&which.input()).await?;
                Report::new(&token, &token.token)
            }
            Self::Stop(which) => {
                let reply = client.call::<AgentsStop>(&which.input()).await?;
                Report::new(&reply, format!("{} was told to stop.", which.agent))
            }
            Self::Retry(which) => {
                let reply = client.call::<AgentsRetry>(&which.input()).await?;
                Report::new(&reply, format!("{} will take its failed turns again.", which.agent))
            }
        }
    }
}

/// A slug comes before a name, as it does in the core.
async fn find(client: &Client, query: &str) -> Result<Agent> {
    let city = client.call::<CityStatus>(&Nothing {}).await?;
    let all = || city.agents.iter().chain([&city.seat]).map(|status| &status.agent);
    let is_query = |word: &str| word.to_lowercase() == query.to_lowercase();
    let found = (all().find(|agent| agent.slug.as_str() == query))
        .or_else(|| all().find(|agent| is_query(&agent.name) || is_query(agent.slug.as_str())));
    found.cloned().ok_or_else(|| {
        let hint = format!("Choose one of: {}.", joined(all().map(|agent| &agent.slug)));
        Error::new(Code::NotFound, format!("This city has no agent called “{query}”."), hint)
    })
}

async fn described(client: &Client, agent: &Agent) -> Result<String> {
    let mounts = agent.mounts.iter().map(|mount| format!("{} ({})", mount.name, mount.access));
    let tags = agent.tags.iter().map(|(tag, rating)| format!("{tag}={rating}"));
    let who = [
        ("Agent", Some(format!("{} (`{}`)", agent.name, agent.slug))),
        ("Kind", Some(agent.kind.to_string())),
        ("Role", Some(agent.role.to_string())),
        ("Tags", Some(joined(tags)).filter(|tags| !tags.is_empty())),
        ("Mounts", Some(joined(mounts)).filter(|mounts| !mounts.is_empty())),
        ("Runtime", Some(agent.runtime.to_string())),
    ];
    Ok(leave::described(who, agent, &client.call::<CageGet>(&Nothing {}).await?))
}

pub fn listed(agents: &[Agent], when_empty: &str) -> String {
    let rows = agents.iter().map(|agent| {
        [
            agent.name.clone(),
            agent.slug.to_string(),
            agent.kind.to_string(),
            agent.role.to_string(),
            excerpt(&agent.runtime.to_string()),
            cage::word(agent).to_owned(),
            joined(agent.mounts.iter().map(|mount| &mount.name)),
        ]
    });
    table(["Agent", "Slug", "Kind", "Role", "Runtime", "Cage", "Mounts"], rows, when_empty)
}

fn mount_row(mount: &Mount) -> [String; 4] {
    let kind = if mount.missing { "missing" } else { mount.kind.as_str() };
    let target = mount.target.display().to_string();
    [mount.name.to_string(), kind.to_owned(), mount.access.to_string(), target]
}
