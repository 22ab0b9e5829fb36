//! A journal from before tasks had tags, reviews or scores.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{open, show};
use crate::town::{Town, items};

/// Each kind of event that the first release stored, with only the keys that it had.
fn journal() -> String {
    let at = "2026-12-01T10:00:00.000Z";
    let opened = |id: &str| {
        json!({ "taskId": id, "title": "Ship it", "owner": "ana", "done": ["No data is lost"],
            "deliberationId": "delib_20261201100000_0000002a", "decisionId": "decision_2a" })
    };
    let submission = json!({ "summary": "All is well", "files": [], "evidence": [],
        "citations": [], "mounts": [], "submittedBy": "bo", "submittedAt": at });
    let events = [
        ("task.open", opened("task_1")),
        ("task.assign", json!({ "taskId": "task_1", "owner": "bo" })),
        ("task.submit", json!({ "taskId": "task_1", "submission": submission })),
        ("task.settle", json!({ "taskId": "task_1", "result": "fail" })),
        ("task.open", opened("task_2")),
        ("task.abandon", json!({ "taskId": "task_2" })),
    ];
    let (mut lines, mut prev) = (String::new(), String::new());
    for (seq, (name, payload)) in (1..).zip(events) {
        let line = json!({ "seq": seq, "at": at, "actor": "core", "type": name,
            "payload": payload, "role": "core", "prev": prev });
        let mut body = line.to_string();
        body.pop();
        prev = hex::encode(Sha256::digest(&body));
        lines += &format!("{body},\"hash\":\"{prev}\"}}\n");
    }
    lines
}

#[test]
fn the_first_releases_tasks_open_whole_and_new_ones_follow_them() {
    let mut town = Town::with(&["ana", "bo"]);
    let path = town.folder.join("journal.jsonl");
    town.while_stopped(|_| fs::write(&path, journal()).unwrap());

    let task = town.sandbox.json(["task", "show", "task_1"]);
    let facts = ["status", "owner", "result", "title", "decisionId"].map(|key| task[key].clone());
    assert_eq!(facts, ["settled", "bo", "fail", "Ship it", "decision_2a"]);
    assert_eq!(task["done"], json!(["No data is lost"]));
    assert_eq!(task["submission"]["summary"], "All is well");
    assert_eq!(show(&town, "task_2")["status"], "abandoned");
    let settled = town.sandbox.json(["contract", "list", "--state", "settled"]);
    assert_eq!(items(&settled), [task]);

    assert_eq!(show(&town, &open(&town, json!({ "title": "More" })))["owner"], Value::Null);
    assert_eq!(town.must("lesson.list", json!({})), json!([]));
    assert!(fs::read_to_string(path).unwrap().starts_with(&journal()));
    town.sandbox.json(["verify"]);
}
