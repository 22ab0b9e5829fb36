//! One task from end to end, on the real programs of two makers.

#![cfg(target_os = "linux")]

use std::{fs, path::Path};

use city_tests::{
    isolated,
    model::{Model, Reply, Request},
    vendors,
};
use regex::Regex;
use serde_json::json;

use super::{open, record, show, until};
use crate::{
    cue::speaker,
    town::{Town, assert_has, items},
};

const AGENTS: [&str; 3] = ["claude", "codex", "second"];
const LESSON: &str = "Take prices from the price list, never from memory.";
const PRICES: &str = "A loaf costs 4 euros.";

/// The writer gets the price right only when its prompt holds the lesson, and the checker goes by
/// what it reads.
fn plays(shop: &Path, request: &Request) -> Reply {
    let cue = Regex::new(r"(?m)^Task \S+?(, try \d)?\. Your step: (\w+)\.$").ok();
    let cue = cue.and_then(|it| it.captures(&request.prompt)).expect("a task's brief");
    let (notice, taught) = (shop.join("notice.md"), request.prompt.contains(LESSON));
    match (speaker(request, &AGENTS), &cue[2], &request.results[..]) {
        ("claude", "plan", []) => Reply::write(shop.join("early.md"), "Too soon"),
        ("claude", "plan", [_]) => Reply::city("task_claim", json!({ "plan": "Write one line" })),
        ("codex", "review", []) => Reply::city(
            "task_review",
            json!({ "decision": "signed_off", "gaps": "Mind the price" }),
        ),
        ("claude", "work", []) => {
            Reply::write(notice, if taught { PRICES } else { "A loaf costs 3 euros." })
        }
        ("claude", "work", [_]) => Reply::city(
            "task_submit",
            json!({ "summary": "Written", "files": ["shop/notice.md"], "evidence": ["shop/notice.md:1"] }),
        ),
        ("codex", "check", []) => Reply::read(notice),
        ("codex", "check", [read]) if read.contains(PRICES) => Reply::city(
            "task_check",
            json!({ "met": [1, 2], "evidence": ["shop/notice.md:1"], "quality": 4 }),
        ),
        ("codex", "check", [_]) => Reply::city(
            "task_check",
            json!({ "met": [1], "unmet": [2], "evidence": ["shop/notice.md:1"], "quality": 2,
                "lesson": LESSON }),
        ),
        (_, _, [_, ..]) => Reply::text("That is my part done."),
        cue => panic!("The story has no line for {cue:?}"),
    }
}

#[test]
fn full_a_task_is_routed_reviewed_failed_learnt_from_tried_again_and_accepted() {
    isolated(|| {
        let town = Town::with(&[]);
        let shop = town.sandbox.folder("shop");
        let folder = shop.clone();
        let model = Model::start(move |request| plays(&folder, request));
        vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
        for (name, runtime, rating) in
            [("second", "claude", 3), ("codex", "codex", 2), ("claude", "claude", 5)]
        {
            town.must("agents.add", json!({ "name": name, "runtime": runtime }));
            town.must("card.set", json!({ "agent": name, "tags": { "notices": rating } }));
        }
        town.mount("claude", "shop/prices.md", PRICES);

        let task = json!({ "title": "Write the price notice", "tags": ["notices"], "stakes": "high",
            "done": ["It is one line", "It agrees with the price list"] });
        let id = &open(&town, task);
        assert_eq!(show(&town, id)["assignment"]["routing"]["recommendation"], "claude");
        until(&town, id, "/reviews/0/reviewer", "codex");
        until(&town, id, "/tries/0/check/result", "fail");
        let task = until(&town, id, "/status", "settled");

        assert_eq!(task["reviews"][0]["weaker"], false);
        assert!(!shop.join("early.md").exists());
        assert_eq!(task["tries"][0]["check"]["citations"][0]["excerpt"], "A loaf costs 3 euros.");
        assert_eq!(fs::read_to_string(shop.join("notice.md")).unwrap().trim(), PRICES);
        assert_eq!([&task["result"], &task["settlement"]["scoredBy"]], ["pass", "codex"]);
        assert_eq!(record(&town, "claude"), [2, 4]);

        let next = open(&town, json!({ "title": "Another", "tags": ["notices"], "hold": true }));
        let routing = town.must("routing.explain", json!({ "taskId": next }));
        let claude = items(&routing["scores"]).iter().find(|it| it["agent"] == "claude").unwrap();
        assert_eq!(claude["lessons"][0], town.must("lesson.list", json!({}))[0]["id"]);
        assert_has(&town.sandbox.cli(["task", "context", &next]).text(), LESSON);
        for request in model.requests() {
            let (works, tools) = (speaker(&request, &AGENTS) == "claude", request.city_tools());
            let offered = ["task_submit", "task_check"].map(|tool| tools.contains(&tool));
            assert_eq!(offered, [works, !works], "{tools:?}");
        }
        assert_eq!(model.faults(), [""; 0]);
    });
}
