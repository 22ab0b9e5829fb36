//! What an agent may do: its approvals, its cage, its grants and its "Always allow".

use std::path::PathBuf;

use city_client::Client;
use city_protocol::{
    Error, Result, Slug,
    agent::{Agent, Runtime, ToolKind},
    commands::{AgentsForget, AgentsGrant, AgentsRevoke},
    machine::CageStatus,
    permission::{AddGrant, Allowance, Approvals, Grant, RemoveAllowance, RemoveGrant},
};
use clap::Args;

use super::{agents::Which, cage};
use crate::{
    input,
    layout::{indented, labelled, one_line},
    paths,
    report::{Report, tell},
};

pub const APPROVALS: &str = "When it asks you: for everything, not inside its mounts, or never";
pub const CAGE: &str = "Out of the cage, it can do all that you can";
pub const OFF_ON: [&str; 2] = ["off", "on"];

/// On standard error, so that it is seen with `--json` too.
pub fn warn_of(caged: Option<bool>, agent: &Agent) {
    if caged == Some(false) {
        tell(&format!("{} is out of the cage, and can do all that you can.", agent.name));
    }
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
struct Thing {
    /// A variable, by its name
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,
    /// A folder that it may write, such as a package cache
    #[arg(long, value_name = "PATH")]
    folder: Option<PathBuf>,
    /// A Unix socket
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// One of your MCP servers, by a short name
    #[arg(long, value_name = "NAME")]
    server: Option<Slug>,
    /// A host on the internet, such as example.com, *.example.com or example.com:22
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// An address on this computer or your local network, such as localhost:5432
    #[arg(long, value_name = "ADDRESS:PORT")]
    local: Option<String>,
    /// The common package registries: npm, PyPI, crates.io, Go, RubyGems, Maven and their like
    #[arg(long)]
    registries: bool,
}

impl Thing {
    fn grant(self, command: String) -> Result<Grant> {
        Ok(match self {
            Self { variable: Some(name), .. } => Grant::Variable { name },
            Self { folder: Some(path), .. } => Grant::Folder { path: paths::absolute(&path)? },
            Self { socket: Some(path), .. } => Grant::Socket { path: paths::absolute(&path)? },
            Self { server: Some(name), .. } => Grant::Server { name, command },
            Self { host: Some(host), .. } => Grant::Host { host },
            Self { local: Some(address), .. } => Grant::Local { address },
            Self { registries: true, .. } => Grant::Registries,
            _ => return Err(Error::internal("nothing was named to grant")),
        })
    }
}

const NOT_SERVERS: [&str; 6] = ["variable", "folder", "socket", "host", "local", "registries"];

#[derive(Debug, Args)]
pub struct Give {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    thing: Thing,
    /// With --variable: read its value from standard input, and keep it in the keychain. Otherwise it has the value in your environment
    #[arg(long, conflicts_with_all = ["folder", "socket", "server", "host", "local", "registries"])]
    value_stdin: bool,
    /// With --server: the command line that starts it, inside the cage
    #[arg(long, conflicts_with_all = NOT_SERVERS)]
    #[arg(required_unless_present_any = NOT_SERVERS)]
    command: Option<String>,
}

impl Give {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let grant = self.thing.grant(self.command.unwrap_or_default())?;
        let value = self.value_stdin.then(|| input::secret("Value")).transpose()?;
        let input = AddGrant { agent: self.which.agent, grant, value };
        report(&client.call::<AgentsGrant>(&input).await?)
    }
}

#[derive(Debug, Args)]
pub struct Revoke {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    thing: Thing,
}

impl Revoke {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let grant = self.thing.grant(String::new())?;
        report(&client.call::<AgentsRevoke>(&RemoveGrant { agent: self.which.agent, grant }).await?)
    }
}

#[derive(Debug, Args)]
pub struct Forget {
    #[command(flatten)]
    which: Which,
    /// What it may do, such as run, edit or fetch
    kind: ToolKind,
    /// The command, folder, host or tool, as `agents show` has it
    place: String,
}

impl Forget {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let Self { which: Which { agent }, kind, place } = self;
        let input = RemoveAllowance { agent, allowance: Allowance { kind, place } };
        report(&client.call::<AgentsForget>(&input).await?)
    }
}

fn report(agent: &Agent) -> Result<Report> {
    let lists = lists(agent);
    let text = match lists.is_empty() {
        true => format!("{} has no grant, and no “Always allow”.", agent.name),
        false => lists,
    };
    Report::new(agent, text)
}

/// What an agent runs on and what it may do, under the rows that say who it is.
pub fn described<const N: usize>(
    who: [(&str, Option<String>); N],
    agent: &Agent,
    cage: &CageStatus,
) -> String {
    let launched = |text: &str| (agent.runtime != Runtime::External).then(|| text.to_owned());
    let approvals = match agent.approvals {
        None => "free in the cage, ask outside it",
        Some(Approvals::Ask) => "ask: it asks for everything",
        Some(Approvals::Free) => "free: it works freely inside its mounts",
        Some(Approvals::Never) => "never: it never asks",
    };
    let chosen = if agent.caged { "on" } else { "off: it can do all that you can" };
    let cage = cage::absence(cage).unwrap_or(chosen);
    let rows = who.into_iter().chain([
        ("Provider", agent.provider.clone()),
        ("Model", agent.model.clone()),
        ("Effort", agent.effort.clone()),
        ("Approvals", launched(approvals)),
        ("Cage", launched(cage)),
    ]);
    labelled(rows) + &lists(agent)
}

fn lists(agent: &Agent) -> String {
    let grants = agent.grants.iter().map(|grant| match grant {
        Grant::Variable { name } => format!("variable {name}"),
        Grant::Folder { path } => format!("folder {}", path.display()),
        Grant::Socket { path } => format!("socket {}", path.display()),
        Grant::Server { name, command } => format!("server {name}: {command}"),
        Grant::Host { host } => format!("host {host}"),
        Grant::Local { address } => format!("local {address}"),
        Grant::Registries => "registries".to_owned(),
    });
    list("Grants", grants) + &list("Always allow", agent.always.iter().map(spelt))
}

/// An allowance as `agents forget` takes it.
pub fn spelt(Allowance { kind, place }: &Allowance) -> String {
    format!("{kind} {}", shell_words::quote(place))
}

fn list(title: &str, entries: impl Iterator<Item = String>) -> String {
    match entries.map(|entry| indented(&one_line(&entry))).collect::<String>() {
        none if none.is_empty() => none,
        entries => format!("{title}\n{entries}"),
    }
}
