//! Finding what is wrong: `verify` for the records, `doctor` for everything.

use std::path::Path;

use city_client::Client;
use city_protocol::{
    Code, Error, Nothing, Result,
    agent::{Agent, AgentStatus, Runtime},
    city::{self, City, Fault},
    commands::{CityStatus, CityVerify, CoreStatus, RuntimesList},
    machine::RuntimeStatus,
};
use serde::Serialize;

use crate::{
    context::Context,
    layout::{columns, counted, indented},
    report::Report,
};

pub async fn verify(context: &Context) -> Result<Report> {
    let audit = context.client().await?.call::<CityVerify>(&Nothing {}).await?;
    let faults: String = audit.faults.iter().map(|fault| located(fault) + "\n").collect();
    let text = format!(
        "{faults}Checked the card and {} in {}, and found {}.",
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
    city: Option<City>,
    faults: Vec<Error>,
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
        self.runtimes = client.call::<RuntimesList>(&Nothing {}).await?;
        self.city = context.city_if_any(&client).await?;
        if self.city.is_some() {
            self.examine_city(&client).await?;
        }
        Ok(())
    }

    async fn examine_city(&mut self, client: &Client) -> Result<()> {
        let overview = client.call::<CityStatus>(&Nothing {}).await?;
        for AgentStatus { agent, trouble, .. } in [overview.seat].into_iter().chain(overview.agents)
        {
            let last_turn = trouble.map(|error| Error {
                message: format!("The last turn of {} failed. {}", agent.name, error.message),
                ..error
            });
            self.faults.extend(missing_runtime(&agent, &self.runtimes).or(last_turn));
            self.faults.extend(missing_mounts(&agent));
        }

        let mut files = client.call::<CityVerify>(&Nothing {}).await?.faults;
        for fault in overview.faults {
            if !files.contains(&fault) {
                files.push(fault);
            }
        }
        let hint = "The file was left as it is. Mend it, or put back a copy from a backup.";
        self.faults.extend(files.iter().map(|it| Error::new(Code::Damaged, located(it), hint)));
        Ok(())
    }

    fn described(&self, home: &Path) -> String {
        let core = self.core.as_ref().map_or("not running".to_owned(), |core| {
            format!("{}, process {}", core.version, core.pid)
        });
        let runtimes = self.runtimes.iter().map(|runtime| {
            let path = runtime.path.as_ref().map(|path| path.display().to_string());
            [runtime.name.clone(), path.unwrap_or("not installed".to_owned())]
        });
        let city = self.city.as_ref().map(|city| format!("{} ({})", city.name, city.address));
        let rows = [
            ["Home".to_owned(), home.display().to_string()],
            ["Core".to_owned(), core],
            ["City".to_owned(), city.unwrap_or("none".to_owned())],
        ];
        let faults =
            self.faults.iter().map(|it| format!("{}\n{}\n", it.message, indented(&it.hint)));
        format!(
            "{}\n{}Found {}.",
            columns(rows.into_iter().chain(runtimes)),
            faults.collect::<String>(),
            tally(self.faults.len()),
        )
    }
}

fn missing_runtime(agent: &Agent, runtimes: &[RuntimeStatus]) -> Option<Error> {
    let problem = match (&agent.runtime, runtimes.iter().find(|it| it.runtime == agent.runtime)) {
        (Runtime::External, _) | (_, Some(RuntimeStatus { path: Some(_), .. })) => return None,
        (_, Some(known)) => format!("{}, which is not installed", known.name),
        // Only the core knows where it looks for a bare name, and it says so when a turn fails.
        (Runtime::Acp(command), None) => {
            let program = shell_words::split(command).ok()?.into_iter().next()?;
            let gone = Path::new(&program).is_absolute() && !Path::new(&program).is_file();
            gone.then(|| format!("{program}, which is not there"))?
        }
        (other, None) => format!("{other}, which this release cannot launch"),
    };
    let change = match agent.slug.is_seat() {
        true => "seat".to_owned(),
        false => format!("agents update --agent {}", agent.slug),
    };
    Some(Error::new(
        Code::RuntimeMissing,
        format!("{} runs on {problem}.", agent.name),
        format!("Install it, or choose another with `agents-city {change} --runtime RUNTIME`."),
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
