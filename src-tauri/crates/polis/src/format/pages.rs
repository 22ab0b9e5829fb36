//! The pages that say where things stand. What others write around our part of them is kept.

use city_protocol::{TaskId, Time, routing::Availability};
use city_rules::text::one_line;
use serde_json::json;

use crate::{
    Flaw,
    document::{Document, bullets, escaped, with_block},
    time,
    yaml::Yaml,
};

/// `index.md`.
#[derive(Debug, Clone, PartialEq)]
pub struct Index {
    pub project: String,
    pub updated: Option<Time>,
    pub open: Vec<String>,
    pub citizens: Vec<String>,
    pub amendments: Vec<String>,
    pub stuck: Vec<String>,
}

impl Index {
    pub fn over(&self, was: Option<&str>) -> String {
        let was = Document::or_empty(was);
        let mut front = Yaml::of(json!({
            "last_updated": self.updated.map(time::local),
            "index_keeper": "core",
            "project_name": self.project,
            "active_citizens": self.citizens.len(),
            "open_contracts": self.open.len(),
        }));
        front.keep("project_name", &was.front);
        let mut index = Document { front: front.over(&was.front), body: was.body };
        if index.body.is_empty() {
            index.body = format!("# {}", one_line(&self.project));
        }
        index.set_section("## Current focus", &bullets(&self.open));
        index.set_section("## Citizens and roles", &bullets(&self.citizens));
        index.set_section("## Open amendments", &bullets(&self.amendments));
        index.set_section("## Stale or blocked", &bullets(&self.stuck));
        index.to_string()
    }
}

/// `citizens/<id>/status.md`.
#[derive(Debug, Clone, PartialEq)]
pub struct Status {
    pub availability: Availability,
    pub task: Option<TaskId>,
    pub last_active: Option<Time>,
}

impl Status {
    pub fn read(text: &str) -> Result<Availability, Flaw> {
        let front = Document::read(text)?.front;
        Ok(match front.get("state").word().unwrap_or_default() {
            Availability::Working if !front.get("blockers").list().is_empty() => {
                Availability::Hindered
            }
            state => state,
        })
    }

    pub fn over(&self, citizen: &str, text: Option<&str>) -> String {
        let is_hindered = self.availability == Availability::Hindered;
        let was = Document::or_empty(text);
        let mut front = Yaml::of(json!({
            "agent_id": citizen,
            "last_active": self.last_active.map(time::local),
            "state": if is_hindered { Availability::Working } else { self.availability },
            "current_contract": self.task,
            "blockers": if is_hindered { vec!["waiting"] } else { Vec::new() },
        }));
        if text.is_some_and(|text| Self::read(text) == Ok(self.availability)) {
            front.keep("blockers", &was.front);
        }
        let body = if was.body.is_empty() { format!("# Status: {citizen}") } else { was.body };
        Document { front: front.over(&was.front), body }.to_string()
    }
}

/// A citizen's `inbox.md` or `journal.md`.
pub fn listing(file_type: &str, citizen: &str, items: &[String], was: Option<&str>) -> String {
    let blank = || {
        let front = Yaml::of(json!({ "file_type": file_type, "owner": citizen }));
        Document { front, body: format!("# The {file_type} of {citizen}") }.to_string()
    };
    with_block(&was.map_or_else(blank, str::to_owned), &bullets(items))
}

/// `reviews/<id>.md`.
#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    pub task: TaskId,
    pub reviewer: String,
    pub requested_by: String,
    pub at: Time,
    /// `signed_off`, `requested_changes` or `rejected`.
    pub decision: String,
    /// Whether the reviewer's model has the same maker.
    pub weaker: bool,
    pub strengths: String,
    pub gaps: String,
}

impl Review {
    /// The id of a task's `n`th review, counted from 1.
    pub fn id(&self, n: usize) -> String {
        let again = if n > 1 { format!("-{n}") } else { String::new() };
        format!("{}-{}{again}", time::utc(self.at, "%Y-%m-%d-%H%M"), self.task)
    }

    pub fn text(&self, id: &str) -> String {
        let front = Yaml::of(json!({
            "review_id": id,
            "reviewer": self.reviewer,
            "contract": format!("contracts/open/{}", self.task),
            "requested_by": self.requested_by,
            "completed_at": time::local(self.at),
            "decision": self.decision,
            "weaker": self.weaker,
        }));
        let mut review = Document { front, body: format!("# Review of {}", self.task) };
        review.set_section("## Strengths", &escaped(&self.strengths));
        review.set_section("## Gaps", &escaped(&self.gaps));
        review.set_section("## Decision", &self.decision);
        review.to_string()
    }
}
