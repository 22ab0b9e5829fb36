//! All that waits for the owner, in every city.

use city_protocol::{
    Nothing, Result,
    commands::InboxGet,
    matter::Matter,
    overview::{Need, NeedSubject},
};

use super::doctor;
use crate::{
    context::Context,
    layout::{indented, one_line},
    report::Report,
};

pub async fn inbox(context: &Context) -> Result<Report> {
    let inbox = context.client().await?.call::<InboxGet>(&Nothing {}).await?;
    let text = match inbox.needs.as_slice() {
        [] => "Nothing is waiting for you.".to_owned(),
        needs => needs.iter().map(described).collect::<Vec<_>>().join("\n"),
    };
    Report::new(&inbox, text.trim_end())
}

fn described(Need { city, city_name, title, detail, about, .. }: &Need) -> String {
    let city = city.as_ref().map(|id| format!(" --city {id}")).unwrap_or_default();
    let run = |words: String| format!("`agents-city {words}{city}`");
    let next = match about {
        NeedSubject::Permission { permission } => {
            format!(
                "Answer with {}, or `deny`.",
                run(format!("permissions allow {}", permission.id))
            )
        }
        NeedSubject::Chain { chain } => {
            format!(
                "Answer with {}, or `deny`.",
                run(format!("chains allow {}", chain.envelope_id))
            )
        }
        NeedSubject::Committee { committee } => {
            format!("See {}.", run(format!("committee show {}", committee.id)))
        }
        NeedSubject::Matter { matter } => format!("See {}.", run(showing(matter))),
        NeedSubject::Budget => format!("Go on with {}.", run("resume".to_owned())),
        NeedSubject::Stall { agent } => {
            format!("Stop it with {}.", run(format!("agents stop --agent {agent}")))
        }
        NeedSubject::Failure { agent, error } => {
            let retry = run(format!("agents retry --agent {agent}"));
            format!("{}\nTry again with {retry}.", error.hint)
        }
        NeedSubject::Fault { fault } => {
            let hint = "It is left as it is. Mend it, or put back a copy from a backup.";
            return heading(city_name, title)
                + &indented(&format!("{}\n{hint}", doctor::located(fault)));
        }
        NeedSubject::Unreachable { error } => error.hint.clone(),
    };
    heading(city_name, title) + &indented(&format!("{detail}\n{next}"))
}

/// The command that shows a matter.
fn showing(matter: &Matter) -> String {
    match matter {
        Matter::Task(id) => format!("task show {id}"),
        Matter::Worktree(id) => format!("worktree show {id}"),
        Matter::Card(agent) => format!("card show {agent}"),
        Matter::Lesson(_) => "lesson list".to_owned(),
        Matter::Guardrail(_) => "guardrail list".to_owned(),
        Matter::Committee(id) => format!("committee show {id}"),
        Matter::Ledger | Matter::Records => "verify".to_owned(),
        Matter::Road(_) => "bus roster".to_owned(),
        Matter::Letter(_) => "bus inbox".to_owned(),
        Matter::Motion(id) => format!("motion show {id}"),
        Matter::Handoff(id) => format!("handoff show {id}"),
        Matter::Notes => "note list".to_owned(),
        Matter::Amendment(id) => format!("amendment show {id}"),
        Matter::Routine(_) => "routine list".to_owned(),
        Matter::Register(id) => format!("register show {id}"),
        Matter::Memory => "memory".to_owned(),
        Matter::Adoption => "adoption".to_owned(),
        Matter::Cage => "cage".to_owned(),
        Matter::Mounts(agent) => format!("agents mounts --agent {agent}"),
    }
}

fn heading(city: &str, title: &str) -> String {
    format!("{}: {title}\n", one_line(city))
}
