//! Running a relay, and joining one.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use city_protocol::{
    Code, Error, Nothing, Result, Slug,
    commands::{RelayCheck, RelayJoin, RelayLeave},
    frame::variable,
    machine::SecretStore,
    road::{JoinRelay, LeaveRelay, RelayStatus},
};
use city_roads::relay::{Address, Founding, Relay, Tls};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::{
    context::{Context, setting},
    input,
    layout::{joined, labelled},
    paths,
    report::{Report, tell, tell_error},
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Join the relay through which remote roads run, or run one
    #[command(subcommand)]
    Relay(Verb),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Keep the credential on standard input, in place of any other
    Join {
        /// Keep it unencrypted in a file that only you can read, rather than in the keychain
        #[arg(long)]
        in_file: bool,
        /// Accept a relay on another computer that has no TLS
        #[arg(long)]
        no_tls: bool,
    },
    /// Try the keychain and the relay, and exit 1 if either fails
    Status,
    /// Remove the credential
    Leave {
        /// Delete your private keys too. Every remote road then needs a new invitation
        #[arg(long)]
        keys: bool,
    },
    /// Write the configuration of a new relay
    Init(Box<Init>),
    /// Run a relay's nats-server in this terminal
    Serve {
        dir: PathBuf,
        /// Which node of a cluster, counted from 1
        #[arg(long, value_name = "N")]
        node: Option<usize>,
    },
    /// Give an owner an account and a mailbox, and print their credential
    AddOwner { dir: PathBuf, name: Slug },
    /// End an owner's credential, and cut their connection
    Revoke { dir: PathBuf, name: Slug },
    /// List the owners who have a credential
    Owners { dir: PathBuf },
    /// Have the running server follow a relay.json that was edited or copied here
    Reload { dir: PathBuf },
    /// Make the mailboxes, once the server that is starting answers
    #[command(hide = true)]
    MakeMailboxes { dir: PathBuf },
}

#[derive(Debug, Args)]
pub struct Init {
    dir: PathBuf,
    /// Where it listens. Give three for a cluster
    #[arg(long, value_name = "HOST:PORT", required = true)]
    listen: Vec<Address>,
    /// Where owners reach each node, if not where it listens
    #[arg(long, value_name = "HOST:PORT")]
    public: Vec<Address>,
    /// Its certificate, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// That certificate's private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The authority that signed it, unless that is a public one
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_ca: Option<PathBuf>,
    /// Do without TLS, though other computers can reach it
    #[arg(long, conflicts_with = "tls_cert")]
    no_tls: bool,
    /// How many letters may wait in a mailbox from each sender
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..))]
    mailbox_letters: u32,
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self::Relay(verb) = self;
        context.require_owner("use a relay")?;
        let open = |dir: &Path| Relay::open(&paths::absolute(dir)?);
        match verb {
            Verb::Join { in_file, no_tls } => join(context, in_file, no_tls).await,
            Verb::Status => {
                let status = context.client().await?.call::<RelayCheck>(&Nothing {}).await?;
                Ok(shown(&status)?.passing_if(status.problem.is_none()))
            }
            Verb::Leave { keys } => {
                let input = LeaveRelay { keys: Some(keys) };
                shown(&context.client().await?.call::<RelayLeave>(&input).await?)
            }
            Verb::Init(init) => init.run(),
            Verb::Serve { dir, node } => serve(open(&dir)?.server(node)?, &dir),
            Verb::AddOwner { dir, name } => {
                let mut relay = open(&dir)?;
                let credential = relay.add_owner(name.clone())?.line();
                // The credential is kept nowhere, so it is printed whatever becomes of the server.
                relay.reload().await.inspect_err(tell_error).ok();
                tell(&format!("This is shown once. Give it to {name} alone, by a private way:"));
                Report::new(&json!({ "name": name, "credential": credential }), credential.expose())
            }
            Verb::Revoke { dir, name } => {
                let mut relay = open(&dir)?;
                relay.revoke(&name)?;
                relay.reload().await?;
                Report::new(
                    &json!({ "name": name }),
                    format!("{name} can no longer use this relay."),
                )
            }
            Verb::Owners { dir } => {
                let owners = open(&dir)?.owners();
                let none =
                    "It has no owner yet. Add one with `agents-city relay add-owner DIR NAME`.";
                Report::new(
                    &owners,
                    if owners.is_empty() { none.to_owned() } else { joined(&owners) },
                )
            }
            Verb::Reload { dir } => {
                let running = open(&dir)?.reload().await?;
                let text =
                    if running { "Reloaded." } else { "It is not running on this computer." };
                Report::new(&json!({ "running": running }), text)
            }
            Verb::MakeMailboxes { dir } => {
                Relay::make_mailboxes(&paths::absolute(&dir)?).await.and(Ok(Report::silent()))
            }
        }
    }
}

impl Init {
    fn run(self) -> Result<Report> {
        let Self { listen, public, no_tls, mailbox_letters, .. } = self;
        let whole = |path: Option<PathBuf>| path.as_deref().map(paths::absolute).transpose();
        let (dir, authority) = (paths::absolute(&self.dir)?, whole(self.tls_ca)?);
        let tls = whole(self.tls_cert)?.zip(whole(self.tls_key)?);
        let tls = tls.map(|(certificate, key)| Tls { certificate, key, authority });
        let founding = Founding { listen, public, tls, no_tls, mailbox_letters };
        let servers = Relay::init(&dir, founding)?.servers();
        let text = format!(
            "Made a relay for {} in {}.\nAdd each owner with `relay add-owner`, and start it with `relay serve`.",
            joined(&servers),
            dir.display()
        );
        Report::new(&json!({ "path": dir, "servers": servers }), text)
    }
}

/// This process becomes the server, so that whatever stops it stops the relay.
fn serve(mut server: Command, dir: &Path) -> Result<Report> {
    let (program, dir) = (paths::this_program()?, paths::absolute(dir)?);
    let mut helper = Command::new(&program);
    helper.args(["relay", "make-mailboxes"]).arg(dir).stdin(Stdio::null()).stdout(Stdio::null());
    helper.spawn().map_err(|cause| Error::io("start", &program, cause))?;

    #[cfg(unix)]
    let ended = Err(std::os::unix::process::CommandExt::exec(&mut server));
    #[cfg(not(unix))]
    let ended = server.status().map(|status| status.success());
    let well = ended.map_err(|cause| Error::io("start", Path::new(server.get_program()), cause))?;
    Ok(Report::silent().passing_if(well))
}

async fn join(context: &Context, in_file: bool, no_tls: bool) -> Result<Report> {
    // The core may have been started without the variable.
    let in_file = in_file || setting(variable::SECRETS).is_some_and(|store| store == "file");
    let credential = input::secret("The relay's credential")?;
    let input = JoinRelay { credential, in_file: Some(in_file), no_tls: Some(no_tls) };
    let joined = context.client().await?.call::<RelayJoin>(&input).await;
    shown(&joined.map_err(|error| {
        let flag = match error.code {
            Code::NoKeychain if !in_file => {
                format!(" The file takes --in-file, or {}=file.", variable::SECRETS)
            }
            Code::Forbidden => " That takes --no-tls.".to_owned(),
            _ => String::new(),
        };
        Error { hint: error.hint + &flag, ..error }
    })?)
}

fn shown(status: &RelayStatus) -> Result<Report> {
    let Some(mailbox) = &status.mailbox else {
        return Report::new(status, "You have joined no relay.");
    };
    let store = status.store.map(|store| match store {
        SecretStore::Keychain => "in the system's keychain".to_owned(),
        SecretStore::File => "in a file that only you can read, unencrypted".to_owned(),
    });
    let rows = [
        (
            "Relay",
            Some(joined(&status.servers) + if status.exposed { ", with no TLS" } else { "" }),
        ),
        ("Your mailbox", Some(mailbox.to_string())),
        ("Credential", store),
        ("Problem", status.problem.as_ref().map(ToString::to_string)),
    ];
    Report::new(status, labelled(rows))
}
