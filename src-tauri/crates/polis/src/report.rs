//! What a city did and learnt, as one page to share.

use std::{collections::HashMap, sync::LazyLock};

use city_protocol::{Error, Result, Time, ledger::ReportFormat, task::TaskState};
use city_rules::{task::Outcome, text::one_line};
use minijinja::{Environment, Value, value::Serde};
use serde::Serialize;
use serde_json::json;

use crate::{format::stats::Stats, snapshot::Snapshot, time};

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    // The name's ending has the HTML escaped.
    templates.set_loader(|name| {
        Ok(Some(match name {
            "report.html" => include_str!("../../../../templates/ledger/report.html").to_owned(),
            _ => include_str!("../../../../templates/ledger/report.md").to_owned(),
        }))
    });
    templates.add_filter("cell", |text: &str| {
        let mark = |c| if "\\`*_[]<>|&".contains(c) { format!("\\{c}") } else { format!("{c}") };
        one_line(text).chars().map(mark).collect::<String>()
    });
    templates
});

/// One result on an agent's track record. A contract holds only its last.
pub struct Score {
    pub citizen: String,
    pub outcome: Outcome,
}

#[derive(Serialize)]
struct Table {
    title: &'static str,
    headings: &'static [&'static str],
    rows: Vec<Vec<String>>,
}

/// All that anyone wrote or named passes through here. An id is made from a title, so it does too.
struct Veil<'a> {
    redact: bool,
    /// What each citizen is called.
    called: &'a HashMap<String, String>,
    names: HashMap<&'static str, HashMap<String, usize>>,
}

impl Veil<'_> {
    fn name(&mut self, sort: &'static str, name: &str) -> String {
        if !self.redact || name.is_empty() {
            let called = self.called.get(name).filter(|_| sort == "agent");
            return called.map_or(name, String::as_str).to_owned();
        }
        let known = self.names.entry(sort).or_default();
        let next = known.len() + 1;
        format!("{sort} {}", known.entry(name.to_owned()).or_insert(next))
    }

    fn names(
        &mut self,
        sort: &'static str,
        names: impl IntoIterator<Item = impl ToString>,
    ) -> String {
        let names = names.into_iter().map(|name| self.name(sort, &name.to_string()));
        names.collect::<Vec<_>>().join(", ")
    }
}

fn tables(all: &Snapshot, scores: &[Score], veil: &mut Veil) -> Vec<Table> {
    let mut tables = Vec::new();
    let mut add = |title, headings, rows| tables.push(Table { title, headings, rows });

    let rows = all.cards.iter().map(|card| {
        let own = scores.iter().filter(|it| it.citizen == card.citizen);
        let scores: Vec<_> = own.map(|it| it.outcome.quality).collect();
        let mean = scores.iter().copied().map(f64::from).sum::<f64>() / scores.len() as f64;
        let mean = if scores.is_empty() { String::new() } else { format!("{mean:.1}") };
        let (name, tags) =
            (veil.name("agent", &card.citizen), veil.names("kind", card.tags.keys()));
        vec![name, tags, scores.len().to_string(), mean]
    });
    add("Agents", &["Agent", "Good at", "Results", "Average score"], rows.collect());

    let mut stats = Stats::default();
    for Score { citizen, outcome } in scores {
        stats.add(citizen, &outcome.tags, outcome.quality, None, outcome.at);
    }
    let rows = stats.leaders().map(|(tag, leader, mean)| {
        vec![veil.name("kind", tag), veil.name("agent", leader), format!("{mean:.1}")]
    });
    add("Who leads", &["Kind of work", "Agent", "Average score"], rows.collect());

    let titles = ["Open tasks", "Finished tasks", "Dropped tasks"];
    for (title, state) in titles.into_iter().zip(TaskState::ALL) {
        let rows = all.contracts.iter().filter(|it| it.state() == *state).map(|it| {
            let score = it.task.settlement.as_ref().and_then(|it| Some((it.quality?, it.verified)));
            let score =
                score.map(|(n, seen)| format!("{n}{}", if seen { "" } else { ", not checked" }));
            vec![
                veil.name("task", if veil.redact { it.task.id.as_str() } else { &it.task.title }),
                veil.names("agent", &it.owner),
                veil.names("kind", &it.task.intent.tags),
                score.unwrap_or_default(),
            ]
        });
        add(title, &["Task", "Agent", "Kind of work", "Score"], rows.collect());
    }

    let rows = all
        .lessons
        .iter()
        .map(|it| vec![veil.name("lesson", &it.title), veil.names("kind", &it.tags)]);
    add("Lessons", &["Lesson", "Kind of work"], rows.collect());
    let rows = all
        .guardrails
        .iter()
        .map(|it| vec![veil.name("check", &it.text), veil.names("kind", &it.tags)]);
    add("Standing checks", &["Check", "Kind of work"], rows.collect());
    let rows = all
        .reservations
        .iter()
        .map(|it| vec![veil.name("agent", &it.citizen), veil.names("path", &it.paths)]);
    add("Reservations", &["Agent", "Files"], rows.collect());
    tables
}

pub fn report(
    all: &Snapshot,
    scores: &[Score],
    called: &HashMap<String, String>,
    format: ReportFormat,
    redact: bool,
    at: Time,
) -> Result<String> {
    let tables = tables(all, scores, &mut Veil { redact, called, names: HashMap::new() });
    let title = if redact { "A city of agents" } else { &all.project };
    let page =
        json!({ "title": title, "day": time::day(at), "redacted": redact, "tables": tables });
    let template = TEMPLATES.get_template(&format!("report.{format}")).map_err(Error::internal)?;
    template.render(Value::from(Serde(page))).map(|text| text + "\n").map_err(Error::internal)
}
