//! This computer's cage, and the agreement to do without one.

use city_protocol::{
    Code, Error, Nothing, Result,
    agent::{Agent, Runtime},
    commands::{CageAgree, CageCheck},
    machine::{AgreeToNoCage, CageKind, CageStatus},
};
use clap::Subcommand;

use crate::{context::Context, report::Report};

const RISK: &str = "With no cage, an agent has your power: it can read, change or delete any of \
    your files, reach your passwords, and send them anywhere, unasked and unrecorded.";

#[derive(Debug, Default, Subcommand)]
#[command(defer = true)]
pub enum Cage {
    /// Try the cage again, and say how to mend it if it does not work
    #[default]
    Check,
    /// Agree that agents work with no cage on this computer, while it has none
    Agree {
        /// Confirm it. They then have your power over your files and accounts
        #[arg(long)]
        yes: bool,
    },
    /// Take that agreement back. Agents stop at once, and their work waits
    Withdraw,
}

impl Cage {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let agree = async |agreed| client.call::<CageAgree>(&AgreeToNoCage { agreed }).await;
        let cage = match self {
            Self::Withdraw => agree(false).await?,
            _ => client.call::<CageCheck>(&Nothing {}).await?,
        };
        let cage = match self {
            Self::Agree { yes: true } => agree(true).await?,
            Self::Agree { yes: false } => match problem(&cage).filter(|_| !cage.agreed) {
                Some(Error { message, hint, .. }) => {
                    return Err(Error::new(Code::InvalidInput, message, hint));
                }
                None => cage,
            },
            _ => cage,
        };
        let text = match problem(&cage) {
            Some(Error { message, hint, .. }) => format!("{message}\n{hint}"),
            None => format!("The cage works: {}.", cage.kind),
        };
        Report::new(&cage, text)
    }
}

/// Why there is no cage, then the mend, and only then the way to do without.
pub fn problem(cage: &CageStatus) -> Option<Error> {
    let Error { code, message, hint, .. } = cage.problem.clone()?;
    let fix = cage.fix.as_ref().map(|fix| format!("\nThe fix: {fix}")).unwrap_or_default();
    let choice = match cage.agreed {
        true => "`agents-city cage withdraw` takes your agreement back.",
        false => "If you accept that, run `agents-city cage agree --yes`.",
    };
    let hint = format!("{hint}{fix}\n`agents-city cage` checks it again.\n{RISK}\n{choice}");
    Some(Error::new(code, message, hint))
}

/// What a computer with no cage means for each agent.
pub fn absence(cage: &CageStatus) -> Option<&'static str> {
    (cage.kind == CageKind::None).then_some(match cage.agreed {
        true => "none on this computer: agents can do all that you can",
        false => "none on this computer: no agent starts until you have seen `agents-city cage`",
    })
}

/// Whether an agent is caged, for a table.
pub fn word(agent: &Agent) -> &'static str {
    if agent.caged && agent.runtime != Runtime::External { "on" } else { "off" }
}
