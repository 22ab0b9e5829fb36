//! Joining a relay.

mod hosting;

use city_protocol::{
    Code, Error, Nothing, Program, Result,
    commands::{RelayCheck, RelayJoin, RelayLeave},
    frame::variable,
    machine::SecretStore,
    road::{JoinRelay, LeaveRelay, RelayStatus},
};
use clap::Subcommand;

use crate::{
    context::{Context, setting},
    input,
    layout::{joined, labelled},
    programs::hand_over,
    report::Report,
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
    #[command(flatten)]
    Hosting(hosting::Hosting),
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self::Relay(verb) = self;
        context.require_owner("use a relay")?;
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
            Verb::Hosting(_) => hand_over(Program::Core),
        }
    }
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
