//! `doctor --live`: one small committee on the owner's own runtimes, and so on real models.

use std::time::Duration;

use city_client::Client;
use city_protocol::{
    Code, Error, Nothing, Result,
    city::City,
    commands::{
        AgentsAdd, CageCheck, CitiesArchive, CitiesCreate, CitiesUse, CityStatus, CommitteeGet,
        CommitteeOpen, read_input,
    },
    committee::{Deliberation, Status, Which},
    machine::RuntimeStatus,
};
use clap::Args;
use serde_json::json;

use super::{cage, doctor, runtimes};
use crate::{
    context::Context,
    layout::{joined, spaced, table},
    report::{Report, tell},
};

const LONGEST: Duration = Duration::from_secs(15 * 60);

#[derive(Debug, Args)]
pub struct Doctor {
    /// Hold one small real committee on every runtime that is signed in. It uses your quota
    #[arg(long)]
    live: bool,
    /// Agree to that use of quota
    #[arg(long, requires = "live")]
    yes: bool,
}

impl Doctor {
    pub async fn run(self, context: &Context) -> Result<Report> {
        if !self.live {
            return doctor::doctor(context).await;
        }
        context.require_owner("run `doctor`")?;
        let client = context.watcher().await?;
        let cage = client.call::<CageCheck>(&Nothing {}).await?;
        if let Some(problem) = cage::problem(&cage).filter(|_| cage.holds_agents()) {
            return Err(problem);
        }
        let mut ready = runtimes::check_all(&client).await?;
        ready.retain(|it| it.problem.is_none());
        let Some(chair) = ready.first() else {
            let hint = "`agents-city runtimes` says what each one needs.";
            return Err(Error::new(Code::RuntimeMissing, "No runtime is signed in.", hint));
        };
        let names = joined(ready.iter().map(|it| &it.name));
        let cost = format!(
            "This holds a real committee on {names}, and uses a few turns of each one's quota."
        );
        if !self.yes {
            return Err(Error::new(Code::InvalidInput, cost, "Add --yes to go on."));
        }
        tell(&cost);

        let selected = context.city_if_any(&client).await?;
        let now = jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system());
        let name = format!("Live check {}", now.strftime("%Y-%m-%d %H.%M.%S"));
        let city = json!({ "name": name, "runtime": chair.runtime });
        let city = client.call::<CitiesCreate>(&read_input(city)?).await?;
        let there = |city: &City| client.in_city(city.id.as_str());
        if let Some(selected) = selected {
            there(&selected).call::<CitiesUse>(&Nothing {}).await?;
        }
        let trial = there(&city);
        let report = tokio::select! {
            report = sit(&trial, &ready) => report,
            () = tokio::time::sleep(LONGEST) => Err(unfinished("took more than 15 minutes")),
            _ = tokio::signal::ctrl_c() => Err(unfinished("was interrupted")),
        };
        let put_away = trial.call::<CitiesArchive>(&Nothing {}).await;
        report.and_then(|report| put_away.map(|_| report))
    }
}

fn unfinished(how: &str) -> Error {
    let hint = "`agents-city logs` shows what the core did.";
    Error::new(Code::Unavailable, format!("The committee {how}."), hint)
}

async fn sit(city: &Client, ready: &[RuntimeStatus]) -> Result<Report> {
    let mut members = Vec::new();
    // One member checks another's part, so a single runtime takes two seats.
    for (number, it) in (1..).zip(ready.iter().cycle().take(ready.len().max(2))) {
        let member = json!({ "name": format!("{} {number}", it.name), "runtime": it.runtime });
        members.push(city.call::<AgentsAdd>(&read_input(member)?).await?.slug);
    }
    let brief = json!({
        "question": "Should a team write its dates as 2030-01-31 or as 31/01/2030?",
        "desiredOutcome": "One way of writing dates",
        "definitionOfDone": "One way is chosen",
        "context": "This only checks that the city works. Read no files, and be very brief.",
        "participants": members,
        "maxRebuttals": 0,
    });
    let mut events = city.events().await?;
    let opened = city.call::<CommitteeOpen>(&read_input(brief)?).await?;
    let which = Which { deliberation_id: Some(opened.deliberation_id) };
    loop {
        let committee = city.call::<CommitteeGet>(&which).await?;
        let overview = city.call::<CityStatus>(&Nothing {}).await?;
        let agents = overview.agents.into_iter().chain([overview.seat]);
        let troubles: Vec<_> = agents.filter_map(|it| Some((it.agent.name, it.trouble?))).collect();
        let is_stuck = committee.waiting.iter().any(|duty| duty.overdue.is_some())
            || !overview.permissions.is_empty();
        if committee.status.is_over() || is_stuck || !troubles.is_empty() {
            return verdict(&committee, &troubles);
        }
        events.next().await?;
    }
}

fn verdict(committee: &Deliberation, troubles: &[(String, Error)]) -> Result<Report> {
    let ok = committee.status == Status::Closed && troubles.is_empty();
    let rows = committee.brief.participants.iter().map(|member| {
        let gave =
            committee.sealed.contains_key(member) || committee.positions.contains_key(member);
        let name = committee.names.get(member).cloned().unwrap_or_default();
        [name, if gave { "given" } else { "not given" }.to_owned()]
    });
    let troubles = troubles.iter().map(|(name, it)| format!("{name}: {} {}", it.message, it.hint));
    let faults: Vec<_> =
        troubles.chain(committee.incidents.iter().map(|it| it.text.clone())).collect();
    let text = format!(
        "{}\n{}\nThe committee is {}. Its city is archived.",
        table(["Member", "Position"], rows, ""),
        faults.join("\n"),
        spaced(committee.status),
    );
    let found = json!({ "ok": ok, "faults": faults, "committee": committee });
    Ok(Report::new(&found, text)?.passing_if(ok))
}
