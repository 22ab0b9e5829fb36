//! The programs that agents run on, as this computer has them.

use city_client::Client;
use city_protocol::{
    Nothing, Result, Text,
    agent::Runtime,
    commands::{RuntimesCheck, RuntimesGateway, RuntimesKey, RuntimesList, RuntimesPick},
    machine::{Account, Billing, Readiness, RuntimeStatus, SetKey, WhichRuntime},
};
use clap::Subcommand;
use futures_util::future::{join_all, try_join_all};

use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    input,
    layout::{indented, joined, labelled, spaced, table},
    report::Report,
};

#[derive(Debug, Default, Subcommand)]
#[command(defer = true)]
pub enum Runtimes {
    /// List them, with what each one's last check found. This is the default
    #[default]
    List,
    /// Run them, with no model call, to learn each one's state, account and models
    Check {
        /// Every runtime unless given. Exits 1 if one that is given is not ready
        #[arg(value_name = "RUNTIME")]
        which: Vec<Runtime>,
    },
    /// Say where a runtime's program is
    Pick(Flags<RuntimesPick>),
    /// Give a runtime an API key, on standard input, to pay in place of its sign-in
    Key {
        /// claude, codex, opencode, kimi or gemini
        runtime: Runtime,
        /// Take its key away instead
        #[arg(long)]
        remove: bool,
        /// The only address to which it may go, if not the one that `runtimes check` names
        #[arg(long, conflicts_with = "remove")]
        address: Option<Text>,
    },
    /// Have a runtime use the gateway that your own settings name, with your key for it
    Gateway(Flags<RuntimesGateway>),
}

spelt! {
    RuntimesGateway(runtime.help("claude, codex, opencode, kimi or gemini")) {}
    RuntimesPick(
        runtime.help("claude, codex, opencode, kimi or gemini"),
        path.path("PATH").help("Its program. Without one, it is searched for again"),
    ) {}
}

impl Runtimes {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List => {
                let runtimes = client.call::<RuntimesList>(&Nothing {}).await?;
                let text = format!(
                    "{}\n`agents-city runtimes check` runs them, and lists their models.",
                    listed(&runtimes)
                );
                Report::new(&runtimes, text)
            }
            Self::Check { which } => {
                let checked = match which.as_slice() {
                    [] => check_all(&client).await?,
                    which => try_join_all(which.iter().map(|it| check(&client, it))).await?,
                };
                let ready = checked.iter().all(|it| it.readiness == Readiness::Ready);
                let text = checked.iter().map(described).collect::<Vec<_>>().join("\n");
                Ok(Report::new(&checked, text)?.passing_if(ready || which.is_empty()))
            }
            Self::Pick(it) => {
                let status = it.send(&client).await?;
                Report::new(&status, described(&status))
            }
            Self::Gateway(it) => {
                let status = it.send(&client).await?;
                Report::new(&status, described(&status))
            }
            Self::Key { runtime, remove, address } => {
                let mut all = client.call::<RuntimesList>(&Nothing {}).await?.into_iter();
                let usual = all.find(|it| it.runtime == runtime).and_then(|it| it.key_address);
                let place = address.as_deref().or(usual.as_deref());
                let what = place.map_or("API key".to_owned(), |it| format!("API key for {it}"));
                let key = (!remove).then(|| input::secret(&what)).transpose()?;
                let status = client.call::<RuntimesKey>(&SetKey { runtime, key, address }).await?;
                let done = if remove { "It has no key of yours now." } else { "The key is kept." };
                Report::new(&status, format!("{}\n{done}", described(&status)))
            }
        }
    }
}

async fn check(client: &Client, runtime: &Runtime) -> Result<RuntimeStatus> {
    client.call::<RuntimesCheck>(&WhichRuntime { runtime: runtime.clone() }).await
}

/// One that cannot even be checked, as when its key has left the keychain, hides no other.
pub async fn check_all(client: &Client) -> Result<Vec<RuntimeStatus>> {
    let checked = async |found: RuntimeStatus| {
        check(client, &found.runtime).await.unwrap_or_else(|problem| RuntimeStatus {
            readiness: Readiness::Broken,
            problem: Some(problem),
            account: None,
            ..found
        })
    };
    Ok(join_all(client.call::<RuntimesList>(&Nothing {}).await?.into_iter().map(checked)).await)
}

pub fn listed(runtimes: &[RuntimeStatus]) -> String {
    let rows = runtimes.iter().map(|status| {
        [
            status.runtime.to_string(),
            state(status),
            status.version.clone().unwrap_or_default(),
            payer(status).unwrap_or_default(),
            program(status).unwrap_or_default(),
        ]
    });
    table(["Runtime", "State", "Version", "Who pays", "Program"], rows, "")
}

fn described(status: &RuntimeStatus) -> String {
    let signed_out = status.readiness == Readiness::SignedOut;
    let facts = labelled([
        ("Version", status.version.clone()),
        ("Program", program(status)),
        ("Who pays", payer(status)),
        (
            if status.has_key { "Its key goes to" } else { "A key would go to" },
            status.key_address.clone(),
        ),
        ("Your gateway", gateway(status)),
        ("Problem", status.problem.as_ref().map(ToString::to_string)),
        ("Sign in with", signed_out.then(|| status.sign_in.clone())),
    ]);
    let models = status.models.iter().map(|model| {
        let default = if model.default { " (default)" } else { "" };
        [model.id.clone(), format!("{}{default}", model.name), joined(&model.efforts)]
    });
    let details = facts + table(["Model", "Name", "Efforts"], models, "").trim_end();
    format!("{} (`{}`): {}\n{}", status.name, status.runtime, state(status), indented(&details))
}

fn state(status: &RuntimeStatus) -> String {
    match (status.readiness, &status.gateway) {
        (Readiness::SignedOut, Some(gateway)) if !gateway.in_use => "has a gateway".to_owned(),
        (readiness, _) => spaced(readiness),
    }
}

fn gateway(status: &RuntimeStatus) -> Option<String> {
    let gateway = status.gateway.as_ref()?;
    let used = match gateway.in_use {
        true => "It is in use".to_owned(),
        false => format!("Use it with `agents-city runtimes gateway {}`", status.runtime),
    };
    Some(format!("{}, from {}. {used}", gateway.address, joined(&gateway.settings)))
}

fn program(status: &RuntimeStatus) -> Option<String> {
    let picked = if status.picked { " (picked)" } else { "" };
    Some(format!("{}{picked}", status.path.as_ref()?.display()))
}

fn payer(status: &RuntimeStatus) -> Option<String> {
    let Some(Account { billing, label }) = &status.account else {
        return match status.has_key {
            true => Some("the API key that you gave".to_owned()),
            false => (status.readiness == Readiness::Ready).then(|| "unknown".to_owned()),
        };
    };
    let how = match billing {
        Billing::Subscription => "subscription",
        Billing::ApiKey => "billed by use",
        Billing::Free => "free",
        Billing::Unknown => "billing unknown",
    };
    Some(format!("{label} ({how})"))
}
