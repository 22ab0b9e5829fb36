//! Routines, in a core whose clock is libfaketime's.

mod arrivals;

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, items};

/// Its programs begin at the time in `~/clock`.
pub fn with_false_clock(sandbox: Sandbox) -> Sandbox {
    let library =
        format!("/usr/lib/{}-linux-gnu/faketime/libfaketime.so.1", std::env::consts::ARCH);
    assert!(fs::metadata(&library).is_ok(), "{library} is missing: run ./dev test");
    let clock = sandbox.user_home().join("clock");
    sandbox
        .with_env("LD_PRELOAD", library)
        .with_env("FAKETIME_TIMESTAMP_FILE", clock)
        .with_env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
}

/// A city in Berlin, where the clocks go forward on Sunday 28 March 2027.
pub fn town_at(local: &str) -> Town {
    let sandbox = with_false_clock(Sandbox::new());
    sandbox.write("clock", format!("@{local}"));
    Town::in_sandbox(sandbox.with_env("TZ", "CET-1CEST,M3.5.0,M10.5.0/3"))
}

/// The computer is off until then.
pub fn start_again_at(town: &mut Town, local: &str) {
    town.while_stopped(|town| town.sandbox.write("clock", format!("@{local}")));
}

fn add(town: &Town, words: &[&str]) -> Value {
    town.sandbox.json([&["routine", "add", "--every", "monday", "--at", "9"], words].concat())
}

fn after_runs(town: &Town, count: usize) -> Vec<Value> {
    let all = wait_for("the runs", || {
        let all = items(&town.must("routine.list", json!({}))).to_vec();
        all.iter().all(|it| items(&it["runs"]).len() >= count).then_some(all)
    });
    assert!(all.iter().all(|it| items(&it["runs"]).len() == count), "{all:?}");
    all
}

fn last_outcomes(routines: &[Value]) -> Vec<&Value> {
    routines.iter().map(|it| &it["runs"][0]["outcome"]["type"]).collect()
}

#[test]
fn full_each_kind_runs_at_its_time_makes_up_once_and_never_overlaps_itself() {
    let mut town = town_at("2027-03-20 12:00:00");
    town.script("seat", json!([{ "when": ["What is new?"], "steps": [{ "say": "Little." }] }]));
    town.sandbox.add_external("ana");
    assert_eq!(add(&town, &["ask", "What is new?"])["nextAt"], "2027-03-22T08:00:00.000Z");
    add(&town, &["task", "Write the report", "--done", "It is written"]);
    add(&town, &["committee", "Ship?", "--agent", "ana", "--done", "It is decided"]);

    start_again_at(&mut town, "2027-03-22 08:59:58");
    let routines = after_runs(&town, 1);
    assert_eq!(last_outcomes(&routines), ["asked", "task", "committee"]);
    assert_eq!(routines[0]["nextAt"], "2027-03-29T07:00:00.000Z");
    let asked = &routines[0]["runs"][0]["outcome"]["envelopeId"];
    assert_eq!(town.outcome(asked)["text"], "Little.");

    start_again_at(&mut town, "2027-05-05 12:00:00");
    assert_eq!(last_outcomes(&after_runs(&town, 2)), ["asked", "skipped", "skipped"]);
    town.kill();
    assert_eq!(after_runs(&town, 2)[0]["runs"][0]["dueAt"], "2027-05-03T07:00:00.000Z");
    assert_eq!(items(&town.must("task.list", json!({}))).len(), 1);
    let again = town.call("owner", "routine.start", json!({ "routineId": "r-2" }));
    assert_refused(again, Code::WrongState, "has not finished");
}

#[test]
fn a_run_counts_against_the_budget_and_one_that_cannot_begin_reaches_the_owner() {
    let mut town = town_at("2027-03-20 12:00:00");
    town.script("ana", always(json!([{ "say": "Little." }])));
    town.must("budget.set", json!({ "turns": 1 }));
    add(&town, &["ask", "What is new?", "--agent", "ana"]);
    add(&town, &["ask", "And what else?", "--agent", "ANA"]);
    assert_eq!(town.must("routine.list", json!({}))[1]["agents"], json!(["ana"]));
    add(&town, &["ask", "Is there a chair?"]);

    start_again_at(&mut town, "2027-03-22 10:00:00");
    let routines = after_runs(&town, 1);
    assert_eq!(last_outcomes(&routines), ["asked", "asked", "failed"]);
    // The budget is spent as the turn begins, which is before its agent has read the prompt.
    assert_eq!(town.outcome(&routines[0]["runs"][0]["outcome"]["envelopeId"])["text"], "Little.");
    let needs = || town.must("inbox.get", json!({}))["needs"].take();
    let needs = wait_for("the budget", || Some(needs()).filter(|it| items(it).len() == 3));
    assert_has(&needs.to_string(), "no chair to ask");
    assert_has(&needs.to_string(), "“What is new?” Little.");
    town.prompt("ana", "What is new?");
    assert_eq!(town.prompts("ana").len(), 1);
}

/// Waits for what is in Needs you under this title.
#[track_caller]
pub fn need(town: &Town, title: &str) -> Value {
    wait_for(title, || needs(town).into_iter().find(|it| it["title"] == title))
}

pub fn needs(town: &Town) -> Vec<Value> {
    items(&town.must("inbox.get", json!({}))["needs"]).to_vec()
}

#[test]
fn an_hourly_routine_has_its_own_conversation_and_its_answer_reaches_the_owner() {
    let mut town = town_at("2027-03-20 12:10:00");
    town.script("seat", always(json!([{ "say": "Two letters." }])));
    let added = town.sandbox.json(["routine", "add", "ask", "Any post?", "--every", "hour"]);
    assert_eq!(added["nextAt"], "2027-03-20T12:00:00.000Z");

    start_again_at(&mut town, "2027-03-20 17:10:00");
    assert_eq!(need(&town, "A routine has its answer")["detail"], "“Any post?” Two letters.");
    assert_eq!(after_runs(&town, 1)[0]["nextAt"], "2027-03-20T17:00:00.000Z");
    let said = |within| town.transcript("seat", within).unwrap()["entries"].to_string();
    assert_has(&said(added["conversation"].as_str().unwrap()), "Two letters.");
    assert_eq!(said("chat:main"), "[]");
    town.sandbox.json(["routine", "dismiss", "r-1"]);
    assert_eq!(needs(&town).len(), 0);
}

#[test]
fn the_chair_s_proposal_runs_only_once_the_owner_has_accepted_it() {
    let mut town = town_at("2027-03-20 12:10:00");
    let plan = json!({ "kind": "ask", "text": "Any post?", "every": "hour" });
    let propose =
        json!({ "when": ["Each hour"], "steps": [{ "call": "routine_propose", "input": plan }] });
    town.script("seat", json!([propose, { "steps": [{ "say": "None." }] }]));
    // That the owner once set the very same plan does not accept it.
    town.must("routine.set", json!({ "plan": plan }));
    town.must("routine.remove", json!({ "routineId": "r-1" }));
    town.outcome(&town.ask("seat", "Each hour, look for post."));
    assert_eq!(need(&town, "The chair proposes a routine")["detail"], "Any post?");

    start_again_at(&mut town, "2027-03-20 14:10:00");
    let proposed = &after_runs(&town, 0)[0];
    assert_eq!((&proposed["paused"], &proposed["proposedIn"]), (&json!(true), &json!("chat:main")));
    town.sandbox.json(["routine", "accept", "r-2"]);
    assert_eq!(needs(&town).len(), 0);
    start_again_at(&mut town, "2027-03-20 15:10:00");
    need(&town, "A routine has its answer");
}
