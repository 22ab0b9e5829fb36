//! The scripted demo, in the Hall or in the terminal.

use std::{collections::HashSet, time::Duration};

use city_client::{Client, Events};
use city_protocol::{
    Code, Error, Nothing, Result, Slug,
    city::StartDemo,
    commands::{CitiesArchive, CityStatus, CommitteeAct, CommitteeGet, CommitteeList, DemoStart},
    committee::{Deliberation, Floor, Synthesis, Verdict, Which},
};
use clap::Args;
use serde_json::json;

use super::hall::Hall;
use crate::{
    context::Context,
    layout::{joined, one_line, spaced},
    report::{Format, Report, say},
};

const SCRIPTED: &str = "This demo is scripted: no model is called, and its city is thrown away.";
/// No pause in the script comes near this.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

#[derive(Debug, Args)]
pub struct Demo {
    #[command(flatten)]
    hall: Hall,
    /// Follow it in this terminal, and print the act
    #[arg(long, conflicts_with_all = ["browser", "no_browser"])]
    text: bool,
    /// Play without the pauses that let a person follow
    #[arg(long)]
    fast: bool,
}

impl Demo {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.watcher().await?;
        let events = client.events().await?;
        let city = client.call::<DemoStart>(&StartDemo { fast: Some(self.fast) }).await?;
        let client = client.in_city(city.id.as_str());
        if !self.text {
            let (opened, text) = self.hall.open(context, &client, Some(city.id.clone())).await?;
            let mut json = json!(opened);
            json["city"] = json!(city);
            return Report::new(&json, format!("{SCRIPTED}\n{text}"));
        }

        let report = tokio::select! {
            report = follow(&client, events, context.format) => report,
            _ = tokio::signal::ctrl_c() => Err(stopped("was interrupted")),
        };
        let thrown_away = client.call::<CitiesArchive>(&Nothing {}).await;
        report.and_then(|report| thrown_away.map(|_| report))
    }
}

async fn follow(client: &Client, mut events: Events, format: Format) -> Result<Report> {
    let mut told = HashSet::new();
    let mut narrate = |line: String| {
        if format == Format::People && told.insert(line.clone()) {
            say(&line).ok();
        }
    };
    narrate(format!("{SCRIPTED}\n"));
    loop {
        if let Some(summary) = client.call::<CommitteeList>(&Default::default()).await?.pop() {
            let which = Which { deliberation_id: Some(summary.id) };
            let committee = client.call::<CommitteeGet>(&which).await?;
            story(&committee).iter().map(|line| one_line(line)).for_each(&mut narrate);
            if committee.status.is_over() {
                let act = client.call::<CommitteeAct>(&which).await?;
                return Report::new(&committee, format!("\n{}", act.markdown));
            }
        }
        let city = client.call::<CityStatus>(&Nothing {}).await?;
        if let Some(trouble) = city.agents.into_iter().chain([city.seat]).find_map(|a| a.trouble) {
            return Err(trouble);
        }
        let news = tokio::time::timeout(LONGEST_SILENCE, events.next()).await;
        news.map_err(|_| stopped("stalled"))??;
    }
}

fn stopped(how: &str) -> Error {
    Error::new(
        Code::Unavailable,
        format!("The demo {how} before its committee closed."),
        "Run it again. `agents-city logs` shows what the core did.",
    )
}

/// What has happened so far, a line for each step, oldest first.
fn story(committee: &Deliberation) -> Vec<String> {
    let name = |slug: &Slug| committee.names.get(slug).cloned().unwrap_or_else(|| slug.to_string());
    let debate = |synthesis: &Option<Synthesis>, floor: &Floor| -> Vec<String> {
        let synthesis = synthesis.iter().map(|it| format!("The chair sums up: {}", it.summary));
        let requests = floor.requests.iter().map(|request| {
            let (name, basis) = (name(&request.actor), spaced(request.basis));
            format!("{name} asks for the floor ({basis}): {}", request.reason)
        });
        let replies = floor.replies.iter().map(|it| format!("{}: {}", name(&it.actor), it.claim));
        synthesis.chain(requests).chain(replies).collect()
    };

    let brief = &committee.brief;
    let members = joined(brief.participants.iter().map(name));
    let mut lines = vec![format!("The chair asks {members}: {}", brief.question)];
    lines.extend(committee.sealed.keys().map(|it| format!("{} seals a position.", name(it))));
    lines.extend(committee.positions.iter().map(|(member, position)| {
        let (advice, abstention) = (&position.recommendation, &position.reason);
        format!("{} ({}): {advice}{abstention}", name(member), position.stance)
    }));
    for round in 0..=committee.earlier_rounds.len() {
        let replanned = committee.earlier_rounds.get(round);
        lines.extend(match replanned {
            Some(earlier) => debate(&earlier.synthesis, &earlier.floor),
            None => debate(&committee.synthesis, &committee.floor),
        });
        let Some(decision) = committee.decisions.get(round) else { break };
        lines.push(format!("Decision {}: {}", round + 1, decision.outcome));
        lines.extend(decision.submission.iter().map(|submission| {
            format!("{} hands it in: {}", name(&decision.executor), submission.summary)
        }));
        lines.extend(decision.verification.iter().map(|verification| {
            let verdict = match verification.result {
                Verdict::Pass => "passes",
                Verdict::Fail => "fails",
            };
            format!("{} checks decision {}, and it {verdict}.", name(&decision.verifier), round + 1)
        }));
        lines.extend(replanned.map(|it| format!("The chair replans: {}", it.replan_reason)));
    }
    lines.extend(committee.closure.iter().map(|closure| format!("Closed: {}", closure.summary)));
    lines
}
