//! Finding what is wrong: `verify` for the records, `doctor` for everything.

use std::path::Path;

use city_client::Client;
use city_protocol::{
    Code, Error, Nothing, Result,
    agent::{Agent, AgentStatus, Runtime},
    city::{self, Audit, City, Fault},
    commands::{
        CageCheck, CityAccept, CityStatus, CityVerify, CoreStatus, LedgerStamp, LedgerStatus,
        SecretsCheck,
    },
    keeping::{Accepted, Setback, SetbackKind},
    machine::{CageStatus, RuntimeStatus, SecretStore, SecretsStatus},
    usage::Pause,
};
use clap::Args;
use serde::Serialize;

use super::{budget, cage, runtimes};
use crate::{
    context::Context,
    layout::{counted, indented, labelled},
    report::Report,
};

#[derive(Debug, Args)]
pub struct Verify {
    /// First accept the ledger's capability cards as they now are, and stamp them
    #[arg(long)]
    fix: bool,
    /// First take older but sound journals as the truth, after a backup; put back a lost city.yml;
    /// and dismiss the word that the database was rebuilt
    #[arg(long)]
    accept: bool,
}

impl Verify {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let mut done = String::new();
        if self.accept {
            done = accepted(&client.call::<CityAccept>(&Default::default()).await?);
        }
        if self.fix {
            client.call::<LedgerStamp>(&Default::default()).await?;
        }
        verify(&client, &done).await
    }
}

fn accepted(Accepted { setbacks, backup, paused }: &Accepted) -> String {
    let settled = setbacks.iter().map(|Setback { kind, fault }| match kind {
        SetbackKind::Database => format!("Dismissed: {}\n", fault.message),
        SetbackKind::OlderJournal => format!("Accepted {} as it is.\n", fault.path.display()),
        SetbackKind::LostSettings => format!("Put back {}.\n", fault.path.display()),
    });
    let backup = backup.iter().map(|path| format!("The backup is {}.\n", path.display()));
    let paused =
        (*paused && !setbacks.is_empty()).then(|| format!("{}\n", budget::paused(Pause::Owner)));
    settled.chain(backup).chain(paused).collect()
}

fn offer(kind: SetbackKind) -> &'static str {
    match kind {
        SetbackKind::Database => {
            "`agents-city verify --accept` dismisses the word of the database."
        }
        SetbackKind::OlderJournal => {
            "If you put back an older copy, `agents-city verify --accept` takes a backup and goes \
             on from that copy."
        }
        SetbackKind::LostSettings => "`agents-city verify --accept` puts city.yml back.",
    }
}

/// How each kind of setback is settled.
pub fn offers(setbacks: &[Setback]) -> Vec<String> {
    let mut offers: Vec<_> = setbacks.iter().map(|it| offer(it.kind).to_owned()).collect();
    offers.dedup();
    offers
}

async fn verify(client: &Client, done: &str) -> Result<Report> {
    let audit = client.call::<CityVerify>(&Nothing {}).await?;
    let ledger = client.call::<LedgerStatus>(&Nothing {}).await;
    let hint = match ledger.is_ok_and(|it| !it.edited_cards.is_empty()) {
        true => "\nIf the edits to those cards are right, `agents-city verify --fix` accepts them.",
        false => "",
    };
    let faults: String = audit.faults.iter().map(|fault| located(fault) + "\n").collect();
    let offers: String = offers(&audit.setbacks).iter().map(|offer| format!("\n{offer}")).collect();
    let text = format!(
        "{done}{faults}Checked the card and {} in {}, and found {}.{offers}{hint}",
        counted(audit.events as usize, "event"),
        counted(audit.journals as usize, "journal"),
        tally(audit.faults.len()),
    );
    Ok(Report::new(&audit, text)?.passing_if(audit.ok))
}

pub fn located(Fault { path, line, message }: &Fault) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}: {message}", path.display())
}

fn tally(faults: usize) -> String {
    if faults == 0 { "no fault".to_owned() } else { counted(faults, "fault") }
}

#[derive(Default, Serialize)]
struct Findings {
    ok: bool,
    core: Option<city::CoreStatus>,
    runtimes: Vec<RuntimeStatus>,
    cage: Option<CageStatus>,
    secrets: Option<SecretsStatus>,
    city: Option<City>,
    faults: Vec<Error>,
    /// What the owner should know, though it holds up no agent of this city.
    warnings: Vec<Error>,
}

pub async fn doctor(context: &Context) -> Result<Report> {
    context.require_owner("run `doctor`")?;
    let mut findings = Findings::default();
    if let Err(fault) = findings.examine(context).await {
        findings.faults.push(fault);
    }
    findings.ok = findings.faults.is_empty();
    Ok(Report::new(&findings, findings.described(&context.home))?.passing_if(findings.ok))
}

impl Findings {
    async fn examine(&mut self, context: &Context) -> Result<()> {
        let client = context.client().await?;
        self.core = Some(client.call::<CoreStatus>(&Nothing {}).await?);
        // First, since the runtimes are checked inside it.
        self.cage = Some(client.call::<CageCheck>(&Nothing {}).await?);
        self.runtimes = runtimes::check_all(&client).await?;
        self.secrets = Some(client.call::<SecretsCheck>(&Nothing {}).await?);
        let no_cage = self.cage.as_ref().and_then(cage::problem);
        match self.cage.as_ref().is_some_and(CageStatus::holds_agents) {
            true => self.faults.extend(no_cage),
            false => self.warnings.extend(no_cage),
        }
        self.warnings.extend(self.secrets.as_ref().and_then(|secrets| secrets.problem.clone()));
        self.city = context.city_if_any(&client).await?;
        if self.city.is_some() {
            self.examine_city(&client).await?;
        }
        Ok(())
    }

    async fn examine_city(&mut self, client: &Client) -> Result<()> {
        let overview = client.call::<CityStatus>(&Nothing {}).await?;
        let has_cage = self.cage.as_ref().and_then(cage::absence).is_none();
        for AgentStatus { agent, trouble, .. } in [overview.seat].into_iter().chain(overview.agents)
        {
            let last_turn = trouble.map(|error| Error {
                message: format!("The last turn of {} failed. {}", agent.name, error.message),
                ..error
            });
            self.faults.extend(unready_runtime(&agent, &self.runtimes).or(last_turn));
            self.warnings.extend(uncaged(&agent).filter(|_| has_cage));
            self.faults.extend(missing_mounts(&agent));
        }

        if let Ok(ledger) = client.call::<LedgerStatus>(&Nothing {}).await {
            self.warnings.extend(ledger.unstamped_cards.iter().map(|citizen| {
                let message = format!("The capability card of {citizen} has no content hash.");
                Error::new(Code::Damaged, message, "`agents-city migrate --apply` gives it one.")
            }));
        }

        let Audit { faults: mut files, setbacks, .. } =
            client.call::<CityVerify>(&Nothing {}).await?;
        for fault in overview.faults {
            if !files.contains(&fault) {
                files.push(fault);
            }
        }
        let hint = "The file was left as it is. Mend it, or put back a copy from a backup.";
        self.faults.extend(files.iter().map(|fault| {
            let setback = setbacks.iter().find(|setback| setback.fault == *fault);
            Error::new(Code::Damaged, located(fault), setback.map_or(hint, |it| offer(it.kind)))
        }));
        Ok(())
    }

    fn described(&self, home: &Path) -> String {
        let core = self.core.as_ref().map_or("not running".to_owned(), |core| {
            format!("{}, process {}", core.version, core.pid)
        });
        let city = self.city.as_ref().map(|city| format!("{} ({})", city.name, city.address));
        let cage = (self.cage.as_ref())
            .map(|it| cage::absence(it).map_or_else(|| it.kind.to_string(), str::to_owned));
        let secrets = self.secrets.as_ref().map(|it| match (it.store, &it.problem) {
            (SecretStore::Keychain, None) => "in the system's keychain",
            (SecretStore::Keychain, Some(_)) => "the keychain cannot be used",
            (SecretStore::File, None) => "in a file that only you can read, unencrypted",
            (SecretStore::File, Some(_)) => "their file cannot be used",
        });
        let facts = labelled([
            ("Home", Some(home.display().to_string())),
            ("Core", Some(core)),
            ("City", city.or(Some("none".to_owned()))),
            ("Cage", cage),
            ("Secrets", secrets.map(str::to_owned)),
        ]);
        let told = |sort: &str, all: &[Error]| -> String {
            all.iter()
                .map(|it| format!("{sort}: {}\n{}\n", it.message, indented(&it.hint)))
                .collect()
        };
        format!(
            "{facts}\n{}\n{}{}Found {}.",
            runtimes::listed(&self.runtimes),
            told("Warning", &self.warnings),
            told("Fault", &self.faults),
            tally(self.faults.len()),
        )
    }
}

/// The command that changes an agent, without its flags.
fn change(agent: &Agent) -> String {
    match agent.slug.is_seat() {
        true => "agents-city seat".to_owned(),
        false => format!("agents-city agents update --agent {}", agent.slug),
    }
}

fn uncaged(agent: &Agent) -> Option<Error> {
    (!agent.caged && agent.runtime != Runtime::External).then(|| {
        let message = format!("{} is out of the cage, and can do all that you can.", agent.name);
        Error::new(
            Code::CageFailed,
            message,
            format!("`{} --cage on` puts it back.", change(agent)),
        )
    })
}

fn unready_runtime(agent: &Agent, runtimes: &[RuntimeStatus]) -> Option<Error> {
    let problem = match &agent.runtime {
        // Only the core knows where it looks for a bare name, and it says so when a turn fails.
        Runtime::Acp(command) | Runtime::Terminal(command) => {
            let program = shell_words::split(command).ok()?.into_iter().next()?;
            let gone = Path::new(&program).is_absolute() && !Path::new(&program).is_file();
            let message = gone.then(|| format!("{program} is not there."))?;
            Error::new(Code::RuntimeMissing, message, "Install it.")
        }
        runtime => runtimes.iter().find(|it| it.runtime == *runtime)?.problem.clone()?,
    };
    let Error { code, message, hint } = problem;
    Some(Error::new(
        code,
        format!("{} cannot start. {message}", agent.name),
        format!("{hint} Or choose another with `{} --runtime RUNTIME`.", change(agent)),
    ))
}

fn missing_mounts(agent: &Agent) -> impl Iterator<Item = Error> {
    agent.mounts.iter().filter(|mount| mount.missing).map(|mount| {
        let (slug, name) = (&agent.slug, &mount.name);
        Error::new(
            Code::NotFound,
            format!("{} has mounted {}, which is not there.", agent.name, mount.target.display()),
            format!(
                "Put it back, or run `agents-city agents unmount --agent {slug} --name {name}`."
            ),
        )
    })
}
