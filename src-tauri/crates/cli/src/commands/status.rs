//! A city at a glance.

use city_protocol::{
    Command, Nothing, Result,
    agent::{AgentStatus, Presence, Turn},
    city::Overview,
    commands::{CityStatus, LedgerStatus},
    usage::BudgetLevel,
};

use super::{budget, cage, chains, committee, doctor, ledger, permissions};
use crate::{
    context::Context,
    layout::{counted, excerpt, joined, local, spaced, table},
    report::Report,
};

#[derive(serde::Serialize)]
struct Status<'a> {
    #[serde(flatten)]
    overview: &'a Overview,
    ledger: Option<<LedgerStatus as Command>::Reply>,
}

pub async fn status(context: &Context) -> Result<Report> {
    let client = context.client().await?;
    let (overview, ledger) = tokio::join!(
        biased;
        client.call::<CityStatus>(&Nothing {}),
        client.call::<LedgerStatus>(&Nothing {})
    );
    // A journal that cannot be read is among the overview's faults.
    let (overview, ledger) = (overview?, ledger.ok());
    let city = &overview.city;
    let agents = || [&overview.seat].into_iter().chain(&overview.agents);
    let rows = agents().map(|status| {
        let agent = &status.agent;
        let runtime = excerpt(&agent.runtime.to_string());
        [
            agent.name.clone(),
            agent.slug.to_string(),
            runtime,
            cage::word(agent).to_owned(),
            activity(status),
        ]
    });

    let scripted = if city.demo { ", a scripted demo" } else { "" };
    let private = if city.private { ". Nothing leaves this computer" } else { "" };
    let mut parts = vec![
        format!("{} ({}){scripted}{private}", city.name, city.address),
        table(["Agent", "Slug", "Runtime", "Cage", "Now"], rows, ""),
        committee::listed(&overview.committees, "No committee is open."),
    ];
    parts.extend(ledger.as_ref().filter(|it| it.root.exists()).map(ledger::described));
    parts.extend(match (overview.paused, overview.budget.level) {
        (Some(pause), _) => Some(budget::paused(pause).to_owned()),
        (None, BudgetLevel::Fine) => None,
        (None, _) => Some(budget::summary(&overview.budget)),
    });
    let no_cage = overview.cage.iter().filter_map(cage::problem);
    parts.extend(no_cage.map(|problem| problem.to_string()));
    parts.extend(overview.chains.iter().map(chains::described));
    let for_owner = overview.committees.iter().filter(|committee| committee.needs_owner);
    parts.extend(for_owner.map(|it| format!("Needs you: `agents-city committee show {}`", it.id)));
    parts.extend(
        overview.pending.iter().map(|it| format!("Needs you: {}. {}", it.title, it.detail)),
    );
    parts.extend(overview.permissions.iter().map(permissions::described));
    parts.extend(agents().filter_map(|status| {
        Some(format!("{} is in trouble: {}", status.agent.name, status.trouble.as_ref()?))
    }));
    parts.extend(overview.faults.iter().map(doctor::located));
    parts.extend(doctor::offers(&overview.setbacks));
    let parts: Vec<_> = parts.iter().map(|part| part.trim_end()).collect();
    Report::new(&Status { overview: &overview, ledger }, parts.join("\n\n"))
}

fn activity(status: &AgentStatus) -> String {
    let presence = match (&status.turn, status.presence) {
        (Some(turn), Presence::Working) => {
            format!("working in {} since {}", turn.conversation, local(turn.started_at))
        }
        (Some(Turn { silent_since: Some(since), .. }), Presence::Stalled) => {
            format!("stalled, silent since {}", local(*since))
        }
        (_, presence) => spaced(presence),
    };
    let limited = status.limited_until.filter(|_| status.presence == Presence::Limited);
    let why = if status.trouble.is_some() { "waiting out an outage" } else { "rate limited" };
    let presence = limited.map_or(presence, |until| format!("{why} until {}", local(until)));
    let queued = status.queued as usize;
    let queued = (queued > 0).then(|| format!("{} waiting", counted(queued, "envelope")));
    joined([presence].into_iter().chain(queued))
}
