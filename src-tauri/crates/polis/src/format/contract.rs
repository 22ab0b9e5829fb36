//! `contracts/{open,settled,abandoned}/<id>.md`.

use std::sync::LazyLock;

use city_protocol::{
    Note, TaskId, Text,
    task::{Intent, Stakes, Task, TaskState, TaskStatus, TaskStep},
};
use city_rules::{task::Outside, text::one_line};
use regex::Regex;
use serde_json::{Value, json};

use super::{actor, slug};
use crate::{
    Flaw,
    document::{Document, bullets, escaped, unescaped, with_block},
    time,
    yaml::Yaml,
};

const INTENT: &str = "## Intent";
const ASSIGNMENT: &str = "## Assignment";
const SETTLEMENT: &str = "## Settlement";
const GOAL: &str = "### Goal";
const CRITERIA: &str = "### Acceptance criteria";
/// The Polis tool cannot sort settled contracts if one has no owner.
const NOBODY: &str = "unassigned";

/// A task, with the names that its people have in the ledger.
#[derive(Debug, Clone, PartialEq)]
pub struct Contract {
    pub task: Task,
    pub owner: Option<String>,
    pub opened_by: String,
}

/// A figure that older contracts give in their text, as `actual_minutes: 40`.
fn figure(body: &str, name: &str) -> Option<f64> {
    static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?im)^[#*\- ]*(quality self-score|actual_minutes)[:*\s]+([0-9]{1,9})";
        Regex::new(pattern).expect("the pattern is fixed")
    });
    FIGURE.captures_iter(body).find(|it| it[1].eq_ignore_ascii_case(name))?[2].parse().ok()
}

/// Whether it is more than the `<blank>` of a template.
fn is_filled(text: &str) -> bool {
    !(text.is_empty() || text.starts_with('<') && text.ends_with('>') && text.len() < 16)
}

fn goal(document: &Document) -> String {
    let parts = [GOAL, "### Notes for the executor"].map(|heading| document.section(heading));
    if parts[0].is_some() {
        let parts: Vec<_> = parts.into_iter().flatten().filter(|part| is_filled(part)).collect();
        return unescaped(&parts.join("\n\n"));
    }
    let lines = document.below_title().lines();
    let lines = lines.take_while(|line| ![ASSIGNMENT, SETTLEMENT].contains(&line.trim()));
    lines.filter(|line| line.trim() != INTENT).collect::<Vec<_>>().join("\n")
}

fn criteria(document: &Document) -> Vec<String> {
    let (listed, below) =
        (document.front.get("acceptance_criteria").list(), document.section(CRITERIA));
    let below = below.iter().flat_map(|it| it.lines()).filter_map(|line| line.strip_prefix("- "));
    match listed.is_empty() {
        true => below.filter(|line| is_filled(line)).map(str::to_owned).collect(),
        false => listed,
    }
}

/// `folder` is the state that its place gives it, which its `status` can only carry further.
pub fn read(id: TaskId, folder: TaskState, text: &str) -> Result<Outside, Flaw> {
    let document = Document::read(text)?;
    let front = &document.front;
    let unfit = |why| Flaw::new(format!("It cannot be taken in: {why}."));
    let title = front.get("title").text().or(document.title()).unwrap_or_else(|| id.to_string());
    let done: Result<_, _> = criteria(&document).iter().map(|it| it.parse::<Text>()).collect();
    let deadline = front.get("deadline").text().and_then(|it| time::deadline(&it));
    let said = |key, name| front.get(key).number().or_else(|| figure(&document.body, name));
    let owner = front.get("owner").text().filter(|owner| owner != NOBODY);
    Ok(Outside {
        id,
        title: title.parse().map_err(unfit)?,
        opened_by: actor(front.get("opened_by")),
        opened_at: time::or_now(front.time_at("opened_at")?),
        owner: owner.and_then(|owner| slug(&owner)),
        state: front.get("status").word().filter(|it| *it != TaskState::Open).unwrap_or(folder),
        done: done.map_err(unfit)?,
        intent: Intent {
            goal: goal(&document).parse().map_err(unfit)?,
            tags: front.get("required_tags").tags(),
            deadline: if deadline.is_some() { deadline } else { front.time_at("deadline")? },
            cost_ceiling: front.get("cost_ceiling").word().unwrap_or_default(),
            stakes: front.get("stakes").word().unwrap_or_default(),
            ..Intent::default()
        },
        settled_at: front.time_at("settled_at")?,
        quality: said("quality_score", "quality self-score").map(|it| it.clamp(1.0, 5.0) as u8),
        minutes: said("actual_minutes", "actual_minutes").map(|it| it.max(1.0) as u32),
        reason: front.get("abandoned_reason").text().unwrap_or_default().parse().map_err(unfit)?,
    })
}

impl Contract {
    pub fn state(&self) -> TaskState {
        self.task.status.into()
    }

    fn status(&self) -> &str {
        match (self.task.status, self.task.step()) {
            (TaskStatus::Open, _) => "proposed",
            (TaskStatus::Submitted, _) | (_, Some(TaskStep::Review)) => "under_review",
            (_, Some(TaskStep::Decide)) => "blocked",
            (status, _) => status.as_str(),
        }
    }

    pub fn fields(&self) -> Value {
        let (task, intent) = (&self.task, &self.task.intent);
        let (settlement, review) = (task.settlement.as_ref(), task.reviews.last());
        let routing = task.assignment.as_ref().and_then(|it| it.routing.as_ref());
        let chosen = routing.and_then(|it| it.recommendation.as_ref());
        let score = routing.and_then(|it| it.scores.iter().find(|it| Some(&it.agent) == chosen));
        let nobody = (self.state() == TaskState::Settled).then_some(NOBODY);
        json!({
            "contract_id": task.id,
            "title": task.title,
            "opened_by": self.opened_by,
            "opened_at": time::local(task.opened_at),
            "owner": self.owner.as_deref().or(nobody),
            "status": self.status(),
            "stakes": intent.stakes,
            "required_tags": intent.tags,
            "deadline": intent.deadline.map(time::local),
            "cost_ceiling": intent.cost_ceiling,
            "acceptance_criteria": task.done,
            "routing": {
                "recommended_by_router": chosen,
                "recommendation_score": score.map(|it| (it.total * 1000.0).round() / 1000.0),
                "exploration": routing.map(|it| it.exploration),
                "override": task.owner.as_ref().filter(|owner| chosen.is_some_and(|it| it != *owner)),
            },
            "review": {
                "required": intent.stakes == Stakes::High,
                "reviewer": review.map(|it| &it.reviewer),
                "status": review.map(|it| it.decision),
            },
            "settled_at": task.is_over().then(|| time::local(self.ended_at())),
            "quality_score": settlement.and_then(|it| it.quality),
            "actual_minutes": settlement.and_then(|it| it.minutes),
            "verified": settlement.map(|it| it.verified),
            "abandoned_reason": task.abandoned_reason.as_ref().filter(|it| !it.is_empty()),
            "depends_on": intent.depends_on,
        })
    }

    fn ended_at(&self) -> city_protocol::Time {
        self.task.settlement.as_ref().map_or(self.task.updated_at, |it| it.at)
    }

    /// Whether a file that another tool wrote says all that the journal holds.
    fn is_told_by(&self, was: &Document, file: &Outside) -> bool {
        let (task, front) = (&self.task, &was.front);
        let score = task.settlement.as_ref().map(|it| (it.quality, it.verified));
        let routed = task.assignment.as_ref().is_some_and(|it| it.routing.is_some());
        (&file.title, &file.done, &file.intent) == (&task.title, &task.done, &task.intent)
            && (file.state, &file.owner) == (self.state(), &self.owner.as_deref().and_then(slug))
            && score.is_none_or(|score| score == (Some(file.quality.unwrap_or(3)), false))
            && (!routed && task.reviews.is_empty() && task.submission.is_none())
            && (task.is_over() || front.get("review").get("status").text().is_none())
            && task.assignment.as_ref().is_none_or(|it| it.plan.is_empty())
            && !front.has("verified")
            // The Polis tool cannot sort a bare time among quoted ones.
            && !front.get("settled_at").is_bare()
    }

    pub fn over(&self, text: Option<&str>) -> String {
        let (task, was) = (&self.task, Document::or_empty(text));
        let file = text.and_then(|text| read(task.id.clone(), TaskState::Open, text).ok());
        if let Some((text, _)) = text.zip(file.as_ref()).filter(|it| self.is_told_by(&was, it.1)) {
            return text.to_owned();
        }
        let mut front = Yaml::of(self.fields());
        // A deadline may be any words, and a review or a recommendation may be another tool's.
        let unsaid = [
            (
                "deadline",
                task.intent.deadline.is_none() && was.front.get("deadline").time().is_none(),
            ),
            ("routing", task.assignment.as_ref().is_none_or(|it| it.routing.is_none())),
            ("review", task.is_over() && task.reviews.is_empty()),
        ];
        unsaid.iter().filter(|it| it.1).for_each(|(key, _)| front.keep(key, &was.front));

        let mut document = Document { front: front.over(&was.front), body: was.body };
        if document.title().is_none_or(|title| title != one_line(&task.title)) {
            document.body = format!("# {}\n\n{}", one_line(&task.title), document.below_title());
        }
        if file.is_none_or(|it| (&it.intent.goal, &it.done) != (&task.intent.goal, &task.done)) {
            let (goal, done) =
                (escaped(&task.intent.goal), bullets(task.done.iter().map(|it| &**it)));
            document.set_section(INTENT, &format!("{GOAL}\n\n{goal}\n\n{CRITERIA}\n\n{done}"));
        }
        for (heading, text) in [(ASSIGNMENT, self.assignment()), (SETTLEMENT, self.settlement())] {
            match document.section(heading) {
                Some(was) => document.set_section(heading, &with_block(&format!("{was}\n"), &text)),
                None if text.is_empty() => {}
                None => document.set_section(heading, &with_block("", &text)),
            }
        }
        document.to_string()
    }

    fn assignment(&self) -> String {
        let Some(it) = &self.task.assignment else { return String::new() };
        labelled([
            ("Owner", self.owner.clone()),
            ("Why", it.routing.as_ref().map(|routing| routing.explanation.clone())),
            ("Plan", said(&it.plan)),
            ("Estimated effort", it.estimated_minutes.map(|it| format!("{it} minutes"))),
        ])
    }

    fn settlement(&self) -> String {
        let Some(it) = &self.task.settlement else { return String::new() };
        let check = if it.verified { "verified" } else { "unverified" };
        labelled([
            ("Result", Some(format!("{}, scored by {}, {check}", it.result, it.scored_by))),
            ("Outcome", said(&it.outcome)),
            ("What worked", said(&it.what_worked)),
            ("What bit", said(&it.what_bit)),
        ])
    }
}

fn said(note: &Note) -> Option<String> {
    (!note.is_empty()).then(|| note.to_string())
}

fn labelled<const N: usize>(parts: [(&str, Option<String>); N]) -> String {
    let part =
        |(label, text): (_, Option<String>)| Some(format!("**{label}:** {}\n\n", escaped(&text?)));
    parts.into_iter().filter_map(part).collect()
}
