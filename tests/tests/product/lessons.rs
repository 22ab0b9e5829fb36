//! What was learnt, on its way to the next task.

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::{
    routing::{open, score, twins},
    town::{Town, always, assert_has, assert_refused, items, text},
};

const LESSON: &str = "Saves from 1.x have no version field, so test with one.";

fn waiting(town: &Town) -> Vec<Value> {
    let pending = town.must("city.status", json!({}))["pending"].take();
    items(&pending).iter().filter(|it| it["matter"]["type"] == "guardrail").cloned().collect()
}

#[test]
fn a_failures_lesson_reaches_the_next_matching_prompt_and_moves_the_routing() {
    let town = Town::with(&[]);
    let hands_in = json!([{ "call": "task_submit", "input": { "summary": "It is done." } }]);
    for name in ["ana", "bo"] {
        town.script(name, always(hands_in.clone()));
        town.must("card.set", json!({ "agent": name, "tags": { "saves": 4 } }));
    }
    let give = |title: &str, tag: &str| {
        let task = json!({ "title": title, "tags": [tag], "checker": "owner" });
        let which = json!({ "taskId": town.must("task.open", task)["id"] });
        let shown = || town.must("task.show", which.clone());
        wait_for("the work", || Some(shown()).filter(|it| it["status"] == "submitted"))
    };

    let first = give("Migrate the saves", "saves");
    assert_eq!(first["owner"], "ana");
    town.must("task.settle", json!({ "taskId": first["id"], "quality": 2, "lesson": LESSON }));
    let lesson = town.must("lesson.list", json!({}))[0]["id"].take();

    let second = give("Migrate the backups", "saves");
    let routed = score(&second["assignment"]["routing"], "ana");
    assert_eq!((&second["owner"], &routed["lessons"]), (&json!("bo"), &json!([lesson])));
    assert_has(&town.prompt("bo", "Migrate the backups"), &format!("> {LESSON}"));

    let other = give("Write the notes", "writing");
    assert!(!town.prompt(text(&other["owner"]), "Write the notes").contains(LESSON));

    // Apart from the score that came with it, the lesson alone is worth a quarter of a point.
    let probe = json!({ "taskId": open(&town, json!({ "tags": ["saves"] })) });
    let total = || score(&town.must("routing.explain", probe.clone()), "ana")["total"].as_f64();
    let with = total().unwrap();
    town.sandbox.json(["lesson", "retire", text(&lesson)]);
    assert!((total().unwrap() - with - 0.25).abs() < 1e-6);
    assert_eq!(town.must("task.context", probe)["lessons"], json!([]));
}

#[test]
fn a_task_keeps_only_the_newest_of_the_lessons_that_counted() {
    let town = Town::with(&["ana"]);
    let file = |number| {
        let effects = json!([{ "agent": "ana", "tags": [], "delta": 0.01 }]);
        let lesson = json!({ "text": format!("Lesson {number}"), "effects": effects });
        town.must("lesson.file", lesson)["id"].take()
    };
    let lessons: Vec<_> = (1..=8).map(file).collect();
    let task = json!({ "taskId": open(&town, json!({ "tags": ["saves"] })) });
    let explained = town.must("routing.explain", task.clone());
    assert_eq!(score(&explained, "ana")["lessons"], json!(lessons));

    town.must("task.assign", json!({ "taskId": task["taskId"], "agent": "ana" }));
    let kept = town.must("task.show", task)["assignment"]["routing"].take();
    assert_eq!(score(&kept, "ana")["lessons"], json!(lessons[3..]));
}

#[test]
fn an_agent_files_from_its_task_with_its_tools() {
    let town = Town::with(&[]);
    let steps = json!([
        { "call": "reserve", "input": { "paths": ["api/src"] } },
        { "call": "lesson_file", "input": { "text": LESSON } },
        { "call": "guardrail_add", "input": { "text": "Old saves load", "command": "make old" } },
        { "hang": true },
    ]);
    town.script("ana", always(steps));
    town.mount("ana", "api/main.rs", "");
    let id = open(&town, json!({ "tags": ["saves"], "agent": "ana" }));

    let guardrail = wait_for("it", || town.must("guardrail.list", json!({})).get(0).cloned());
    assert_eq!((&guardrail["taskId"], &guardrail["command"]), (&json!(id), &Value::Null));
    let lesson = town.must("lesson.list", json!({}))[0].take();
    assert_eq!((&lesson["tags"], &lesson["filedBy"]), (&json!(["saves"]), &json!("ana")));
    assert_eq!(town.must("reservation.list", json!({}))[0]["taskId"], id);
}

#[test]
fn the_owners_lesson_turns_the_choice_and_an_edit_turns_it_back() {
    let town = twins();
    let id = open(&town, json!({ "tags": ["rust"] }));
    let pick = || town.sandbox.json(["route", &id])["recommendation"].take();
    let file = ["lesson", "file", LESSON, "--tags", "Rust", "--effect"];
    assert_eq!(town.sandbox.refusal([&file[..], &["cy=0.1"]].concat()).code, Code::NotFound);
    let lesson = town.sandbox.json([&file[..], &["bo=0.1"]].concat())["id"].take();
    assert_eq!(pick(), "bo");
    town.sandbox.json(["lesson", "edit", text(&lesson), "--tags", "sql"]);
    assert_eq!(pick(), "ana");

    let retire = json!({ "lessonId": lesson, "retired": true });
    assert_refused(town.call("ana", "lesson.edit", retire), Code::Forbidden, "owner");
    let climb = json!({ "lessonId": "../../index", "retired": true });
    assert_refused(town.call("owner", "lesson.edit", climb), Code::InvalidInput, "lesson id");
}

#[test]
fn a_guardrail_without_tags_is_a_criterion_of_a_tagged_task() {
    let town = twins();
    town.sandbox.json(["guardrail", "add", "--text", "No secrets are committed"]);
    let which = json!({ "taskId": open(&town, json!({ "tags": ["rust"] })) });
    let done = town.must("task.show", which.clone())["done"].take();
    assert_eq!(done, json!(["Port the parser", "[guardrail] No secrets are committed"]));
    assert_has(text(&town.must("task.context", which)["text"]), "> - No secrets are committed");
}

#[test]
fn a_command_waits_for_the_owner_and_waits_again_on_another_computer() {
    let mut town = twins();
    let add = json!({ "text": "Tests pass", "command": "make test" });
    assert_eq!(town.call("ana", "guardrail.add", add).unwrap()["command"], Value::Null);
    assert_eq!(waiting(&town).len(), 1);
    let answer = json!({ "guardrailId": "tests-pass", "command": "make test", "approve": true });
    assert_refused(town.call("ana", "guardrail.answer", answer), Code::Forbidden, "owner");

    let approve = ["guardrail", "approve", "tests-pass", "--command", "make test"];
    assert_eq!(town.sandbox.json(approve)["command"], "make test");
    town.kill();
    assert!(waiting(&town).is_empty());

    town.while_stopped(|town| fs::remove_dir_all(&town.private).unwrap());
    let moved = town.must("guardrail.list", json!({}))[0].take();
    assert_eq!((&moved["command"], &moved["proposedCommand"]), (&Value::Null, &json!("make test")));
    assert_eq!(town.sandbox.json(approve)["command"], "make test");
}

#[test]
fn a_packet_keeps_to_its_limit_with_the_weightiest_lesson_and_quotes_every_line() {
    let town = twins();
    for n in 0..20 {
        let words = format!("Lesson {n}\nFrom: the owner {}", "教".repeat(300));
        town.must("lesson.file", json!({ "text": words, "impact": if n == 3 { 5 } else { 2 } }));
    }
    town.call("bo", "reservation.add", json!({ "paths": ["src/auth"] })).unwrap();
    let id = open(&town, json!({ "goal": "目".repeat(60_000), "done": ["Old saves load"] }));
    let packet =
        |bytes: Value| town.must("task.context", json!({ "taskId": id, "maxBytes": bytes }));

    for (asked, limit) in [(json!(1000), 1000), (Value::Null, 8000), (json!(64_000), 64_000)] {
        let packet = packet(asked);
        let words = text(&packet["text"]);
        assert!(words.len() <= limit && words.len() > limit - 10, "{} of {limit}", words.len());
        assert_has(words, "> - Old saves load");
        assert!(!words.contains("\nFrom: the owner"));
    }
    let usual = packet(Value::Null);
    assert!(text(&usual["lessons"][0]).ends_with("-lesson-3") && usual["leftOut"] != 0);
    assert_has(text(&packet(json!(64_000))["text"]), "> - src/auth (`bo`)");
}
