//! Running a relay. It takes the relay's client, so the core's program does it.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use city_protocol::{Error, Program, Result, Slug};
use city_roads::relay::{Address, Founding, MAILBOX_LETTERS, Relay, Tls};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::{
    context::Context,
    layout::joined,
    paths,
    programs::replace_with,
    report::{Report, tell, tell_error},
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Hosting {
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
    #[arg(long, value_name = "N", default_value_t = MAILBOX_LETTERS, value_parser = clap::value_parser!(u32).range(1..))]
    mailbox_letters: u32,
}

impl Hosting {
    pub async fn run(self, context: &Context) -> Result<Report> {
        context.require_owner("use a relay")?;
        let open = |dir: &Path| Relay::open(&paths::absolute(dir)?);
        match self {
            Self::Init(init) => init.run(),
            Self::Serve { dir, node } => serve(open(&dir)?.server(node)?, &dir),
            Self::AddOwner { dir, name } => {
                let mut relay = open(&dir)?;
                let credential = relay.add_owner(name.clone())?.line();
                // The credential is kept nowhere, so it is printed whatever becomes of the server.
                relay.reload().await.inspect_err(tell_error).ok();
                tell(&format!("This is shown once. Give it to {name} alone, by a private way:"));
                Report::new(&json!({ "name": name, "credential": credential }), credential.expose())
            }
            Self::Revoke { dir, name } => {
                let mut relay = open(&dir)?;
                relay.revoke(&name)?;
                relay.reload().await?;
                Report::new(
                    &json!({ "name": name }),
                    format!("{name} can no longer use this relay."),
                )
            }
            Self::Owners { dir } => {
                let owners = open(&dir)?.owners();
                let none =
                    "It has no owner yet. Add one with `agents-city relay add-owner DIR NAME`.";
                Report::new(
                    &owners,
                    if owners.is_empty() { none.to_owned() } else { joined(&owners) },
                )
            }
            Self::Reload { dir } => {
                let running = open(&dir)?.reload().await?;
                let text =
                    if running { "Reloaded." } else { "It is not running on this computer." };
                Report::new(&json!({ "running": running }), text)
            }
            Self::MakeMailboxes { dir } => {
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
    let (program, dir) = (city_client::find_program(Program::Core)?, paths::absolute(dir)?);
    let mut helper = Command::new(&program);
    helper.args(["relay", "make-mailboxes"]).arg(dir).stdin(Stdio::null()).stdout(Stdio::null());
    helper.spawn().map_err(|cause| Error::io("start", &program, cause))?;
    replace_with(&mut server)
}
