//! Finding what is wrong: `verify` for the records, `doctor` for everything.

use std::path::Path;

use city_client::Client;
use city_protocol::{
    Code, Error, Nothing, Result, Slug,
    backup::{Accepted, Setback, SetbackKind},
    city::{self, City, Fault},
    commands::{CityAccept, CityVerify, CoreStatus, HealthCheck, LedgerStamp, LedgerStatus},
    health::{AgentTrouble, CageNeed, CheckHealth, Concern},
    machine::{CageStatus, RuntimeStatus, SecretStore, SecretsStatus},
    models::Models,
    usage::Pause,
};
use clap::Args;
use serde::Serialize;

use super::{budget, cage, models, runtimes};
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
    #[serde(rename = "cageNeeds")]
    cage_needs: Vec<CageNeed>,
    secrets: Option<SecretsStatus>,
    models: Option<Models>,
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
        let health = client.call::<HealthCheck>(&CheckHealth { all_runtimes: Some(true) }).await?;
        let told = |all: Vec<Concern>| all.into_iter().filter_map(|it| in_words(it, &health.cage));
        self.faults.extend(told(health.faults));
        self.warnings.extend(told(health.warnings));
        (self.runtimes, self.city) = (health.runtimes, health.city);
        (self.cage, self.secrets) = (Some(health.cage), Some(health.secrets));
        (self.models, self.cage_needs) = (Some(health.models), health.cage_needs);
        Ok(())
    }

    fn described(&self, home: &Path) -> String {
        let core = self.core.as_ref().map_or("not running".to_owned(), |core| {
            format!("{}, process {}", core.version, core.pid)
        });
        let city = self.city.as_ref().map(|city| format!("{} ({})", city.name, city.address));
        let cage = (self.cage.as_ref())
            .map(|it| cage::absence(it).map_or_else(|| it.kind.to_string(), str::to_owned));
        let (tried, met) = (
            self.cage_needs.len(),
            self.cage_needs.iter().filter(|it| it.failure.is_none()).count(),
        );
        let needs =
            (tried > 0).then(|| format!("{met} of the {tried} that runtimes have of it are met"));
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
            ("Needs", needs),
            ("Secrets", secrets.map(str::to_owned)),
            ("Models", self.models.as_ref().map(models::summary)),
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

fn in_words(concern: Concern, cage: &CageStatus) -> Option<Error> {
    Some(match concern {
        Concern::NoCage => cage::problem(cage)?,
        Concern::CageLacks { need: CageNeed { need, rule, failure } } => Error::new(
            Code::CageFailed,
            format!("In the cage, a runtime cannot {need} ({}).", failure.unwrap_or_default()),
            format!("The rule that is missing or does not work: {rule}. Please report this."),
        ),
        Concern::Translocated => Error::new(
            Code::WrongState,
            "macOS runs City Hall from a copy that is gone when it quits.",
            "Move City Hall to Applications, and open it from there.",
        ),
        Concern::NoSecretStore { problem } | Concern::City { problem } => problem,
        Concern::Agent { slug, name, trouble } => of_agent(&slug, &name, trouble),
        Concern::UnstampedCard { citizen } => {
            let message = format!("The capability card of {citizen} has no content hash.");
            Error::new(Code::Damaged, message, "`agents-city migrate --apply` gives it one.")
        }
        Concern::File { fault, setback } => {
            let hint = "The file was left as it is. Mend it, or put back a copy from a backup.";
            Error::new(Code::Damaged, located(&fault), setback.map_or(hint, offer))
        }
    })
}

fn of_agent(slug: &Slug, name: &str, trouble: AgentTrouble) -> Error {
    let change = match slug.is_seat() {
        true => "agents-city seat".to_owned(),
        false => format!("agents-city agents update --agent {slug}"),
    };
    match trouble {
        AgentTrouble::CannotStart { problem: Error { code, message, hint, .. } } => Error::new(
            code,
            format!("{name} cannot start. {message}"),
            format!("{hint} Or choose another with `{change} --runtime RUNTIME`."),
        ),
        AgentTrouble::LastTurnFailed { problem: Error { code, message, hint, .. } } => {
            Error::new(code, format!("The last turn of {name} failed. {message}"), hint)
        }
        AgentTrouble::MissingMount { mount, target } => Error::new(
            Code::NotFound,
            format!("{name} has mounted {}, which is not there.", target.display()),
            format!(
                "Put it back, or run `agents-city agents unmount --agent {slug} --name {mount}`."
            ),
        ),
        AgentTrouble::Uncaged => Error::new(
            Code::CageFailed,
            format!("{name} is out of the cage, and can do all that you can."),
            format!("`{change} --cage on` puts it back."),
        ),
    }
}
