//! Agents and their mounts.

use city_client::Client;
use city_protocol::{
    Code, Error, Nothing, Result, Text,
    agent::{Access, Agent, Mount},
    commands::{
        AgentsAdd, AgentsList, AgentsMount, AgentsMounts, AgentsReceipts, AgentsRemove,
        AgentsRestore, AgentsRetry, AgentsStop, AgentsToken, AgentsUnmount, AgentsUpdate, CageGet,
        CityStatus, read_input,
    },
};
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::{
    cage,
    powers::{self, APPROVALS, CAGE, OFF_ON},
    receipts,
};
use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    layout::{excerpt, joined, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Agents {
    /// Add an agent
    Add {
        #[command(flatten)]
        agent: Flags<AgentsAdd>,
        #[arg(long, help = CAGE, value_parser = ["on", "off"])]
        cage: Option<String>,
    },
    /// List the city's agents
    List(Flags<AgentsList>),
    /// Show what an agent runs on, and all that it may do
    Show(Which),
    /// Change an agent. Its slug stays
    Update(Flags<AgentsUpdate>),
    /// Move an agent to the backups. What it had mounted is not touched
    Remove(Flags<AgentsRemove>),
    /// Bring a removed agent back, in the cage and with no grants
    Restore(Flags<AgentsRestore>),
    /// Give an agent a repository, a worktree, a folder or a file
    Mount(Flags<AgentsMount>),
    /// List an agent's mounts
    Mounts(Flags<AgentsMounts>),
    /// Take a mount away. Its target is not touched
    Unmount(Flags<AgentsUnmount>),
    /// Let an agent reach a host, or use a variable, folder, socket or MCP server from outside its cage
    Grant(powers::Give),
    /// Take a grant away
    Revoke(powers::Revoke),
    /// Take an "Always allow" away, so that the agent asks again
    Forget(powers::Forget),
    /// Sum up the documents that an agent has read, and the hosts that it reached or was refused
    Receipts(Flags<AgentsReceipts>),
    /// Print an external agent's token, for AGENTS_CITY_TOKEN
    Token(Flags<AgentsToken>),
    /// Stop an agent's running turn
    Stop(Flags<AgentsStop>),
    /// Deliver again what an agent's failed turns were sent
    Retry(Flags<AgentsRetry>),
}

#[derive(Debug, Args)]
pub struct Which {
    /// The agent's slug or name
    #[arg(long)]
    pub agent: Text,
}

const KIND: &str = "What sort of work it does. It grants no authority";
const ROLE: &str = "Its speciality, from any domain";
pub const PROVIDER: &str = "One of `agents-city providers`. Empty for the runtime's own";
const RUNTIME: &str = "What it runs on: claude, codex, opencode, kimi, gemini, acp:COMMAND, terminal:COMMAND or external";

spelt! {
    AgentsAdd(name.help("Its name, in any script")) {
        kind.help(KIND),
        role.help(ROLE),
        runtime.help(RUNTIME),
        provider.help(PROVIDER),
        model.help("Its model, if not the runtime's own choice"),
        effort.help("How hard its model thinks, as `runtimes check` lists it"),
        approvals.help(APPROVALS),
        tags.long("tag").repeated("TAG=1..5", rating)
            .help("How good it is at a sort of task, in place of its role's tags. Repeat for each"),
    }
    AgentsUpdate() {
        agent,
        name.help("Its new name"),
        kind.help(KIND),
        role.help(ROLE),
        runtime.help(RUNTIME),
        provider.help(PROVIDER),
        model.help("Its model. Empty for the runtime's own choice"),
        effort.help("How hard its model thinks. Empty for the runtime's own choice"),
        approvals.help(APPROVALS),
        caged.long("cage").value_name("CAGE").either(OFF_ON).help(CAGE),
    }
    AgentsList() { card.path("FILE").help("The owner's card, which must be this city's") }
    AgentsMount() {
        agent,
        src.path("PATH").help("What to mount. Mounting it again changes its access"),
        name.help("The name by which evidence cites it, if not its own"),
        access.help("The default is write"),
    }
    AgentsUnmount() { agent, name.help("The mount's name") }
    AgentsRemove() { agent }
    AgentsRestore() { agent, name, dry_run }
    AgentsMounts() { agent }
    AgentsReceipts() { agent }
    AgentsToken() { agent }
    AgentsStop() { agent }
    AgentsRetry() { agent, conversation.value_name("ID") }
}

pub fn rating(text: &str) -> Result<Value, String> {
    match text.rsplit_once('=').map(|(tag, level)| (tag.trim(), level.trim().parse::<u8>())) {
        Some((tag, Ok(level @ 1..=5))) if !tag.is_empty() => Ok(json!({ tag: level })),
        _ => Err("write a tag and a rating from 1 to 5, as in rust=4".to_owned()),
    }
}

impl Agents {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Add { agent, cage } => {
                let mut agent = agent.send(&client).await?;
                // Every agent is born in the cage.
                if cage.as_deref() == Some("off") {
                    let input = read_input(json!({ "agent": agent.slug, "caged": false }))?;
                    agent = client.call::<AgentsUpdate>(&input).await?;
                    powers::warn_of(input.caged, &agent);
                }
                let Agent { name, slug, runtime, .. } = &agent;
                let text = format!(
                    "Added {name} as `{slug}`, on {runtime}.\n\
                     Give it a folder with `agents-city agents mount --agent {slug} --src PATH`."
                );
                Report::new(&agent, text)
            }
            Self::List(it) => {
                let agents = it.send(&client).await?;
                let none =
                    "This city has only its chair. Add agents with `agents-city seat --agents`.";
                Report::new(&agents, listed(&agents, none))
            }
            Self::Show(which) => {
                let agent = find(&client, &which.agent).await?;
                Report::new(&agent, described(&client, &agent).await?)
            }
            Self::Update(it) => {
                let agent = it.send(&client).await?;
                powers::warn_of(it.0.caged, &agent);
                Report::new(&agent, described(&client, &agent).await?)
            }
            Self::Remove(it) => {
                let agent = it.send(&client).await?;
                let text =
                    format!("Moved {} to the backups. Its folders are as they were.", agent.name);
                Report::new(&agent, text)
            }
            Self::Restore(it) => {
                let agent = it.send(&client).await?;
                let is = if it.0.dry_run == Some(true) { "would be" } else { "is" };
                let shown = listed(std::slice::from_ref(&agent), "");
                Report::new(&agent, format!("{} {is} back in the city.\n{shown}", agent.name))
            }
            Self::Mount(it) => {
                let mount = it.send(&client).await?;
                let (agent, target) = (&it.0.agent, mount.target.display());
                let may = match mount.access {
                    Access::Read => "read",
                    Access::Write => "read and change",
                };
                Report::new(&mount, format!("{agent} can {may} {target}, as `{}`.", mount.name))
            }
            Self::Mounts(it) => {
                let mounts = it.send(&client).await?;
                let none = format!("{} has no mounts.", it.0.agent);
                let headings = ["Mount", "Kind", "Access", "Target"];
                Report::new(&mounts, table(headings, mounts.iter().map(mount_row), &none))
            }
            Self::Unmount(it) => {
                let mount = it.send(&client).await?;
                let text = format!("Unmounted {}, which is as it was.", mount.target.display());
                Report::new(&mount, text)
            }
            Self::Grant(give) => give.run(&client).await,
            Self::Revoke(revoke) => revoke.run(&client).await,
            Self::Forget(forget) => forget.run(&client).await,
            Self::Receipts(it) => receipts::sum(&client, &it.0).await,
            Self::Token(it) => {
                let token = it.send(&client).await?;
                Report::new(&token, &token.token)
            }
            Self::Stop(it) => {
                let reply = it.send(&client).await?;
                Report::new(&reply, format!("{} was told to stop.", it.0.agent))
            }
            Self::Retry(it) => {
                let reply = it.send(&client).await?;
                Report::new(&reply, format!("{} will take its failed turns again.", it.0.agent))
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
    Ok(powers::described(who, agent, &client.call::<CageGet>(&Nothing {}).await?))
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
