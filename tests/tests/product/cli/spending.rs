//! `usage`, `budget`, `pause`, `resume`, `chains` and `settings`.

use std::io::{BufRead, BufReader};

use city_protocol::Code;
use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::json;

use super::assert_row;
use crate::town::{Town, always, assert_has, text};

#[test]
fn usage_that_no_runtime_reported_is_shown_as_unknown() {
    let town = Town::with(&[]);
    let usage = || town.sandbox.cli(["usage", "--days", "2"]);
    assert_has(&usage().text(), "0 turns in the last 2 days");
    town.script("ana", always(json!([{ "spend": { "input": 1200, "output": 34, "cost": 0.5 } }])));
    town.script("bo", always(json!([{ "say": "Done." }])));
    for agent in ["ana", "bo"] {
        town.outcome(&town.ask(agent, "Work"));
    }

    let shown = usage().text();
    assert_row(&shown, "ana 1 1,234 $0.50");
    assert_row(&shown, "bo 1 unknown unknown");
    assert_row(&shown, "Total 2 1,234 + 1 turn unknown $0.50 + 1 turn unknown");
    assert_eq!(usage().json()["byAgent"][1]["tokens"], json!(null));
}

#[test]
fn the_budget_is_shown_and_changed_and_zero_is_not_taken_for_no_limit() {
    let sandbox = Sandbox::with_city();
    let run = |line: &str| sandbox.cli(line.split(' '));
    assert_row(&run("budget").text(), "Tokens 10,000,000 none");
    let changed = run("budget --turns none --cost 2.5 --depth 9").text();
    assert_row(&changed, "Turns no limit 0");
    for wrong in ["--turns 0", "--tokens 1.5", "--cost inf", "--cost NaN", "--cost=-1"] {
        run(&format!("budget {wrong}")).run().with_code(2);
    }
    assert_eq!(run("budget --depth 0").refusal().code, Code::InvalidInput);
    let limits = json!({ "turns": null, "tokens": 10_000_000, "cost": 2.5, "depth": 9 });
    assert_eq!(run("budget").json()["limits"], limits);
}

#[test]
fn a_pause_is_told_to_whoever_waits_and_a_spent_budget_needs_its_own_resume() {
    let town = Town::with(&[]);
    let run = |line: &str| town.sandbox.cli(line.split(' '));
    town.script("ana", always(json!([{ "say": "Done." }])));
    run("budget --turns 1").json();
    run("ask --agent ana --wait First").json();
    assert_eq!(run("pause").json(), json!({ "paused": "owner" }));
    assert_has(&run("status").text(), "The city is paused.");

    let mut waiting = run("ask --agent ana --wait Second").spawn();
    let mut notices = BufReader::new(waiting.stderr.take().unwrap()).lines();
    assert_has(&notices.next().unwrap().unwrap(), "agents-city resume");
    assert_has(&run("resume").text(), "today's budget is spent");
    assert_eq!(town.prompts("ana").len(), 1);
    run("resume").json();
    assert_eq!(waiting.wait_with_output().unwrap().stdout, b"Done.\n");

    run("budget --turns 9").json();
    assert_eq!(run("resume").json(), json!({ "paused": null }));
    assert_eq!(run("resume --as seat").refusal().code, Code::Forbidden);
}

#[test]
fn a_long_chain_is_shown_let_on_and_ended() {
    let town = Town::with(&[]);
    let run = |line: &str| town.sandbox.cli(line.split(' '));
    let ask = json!({ "call": "ask_agent", "input": { "agent": "ana", "text": "Sure?" } });
    town.script("seat", always(json!([ask])));
    town.script("ana", always(json!([{ "say": "Sure." }])));
    run("budget --depth 2").json();
    let chain = || wait_for("a chain", || Some(run("chains").json().get(0)?["envelopeId"].clone()));

    town.ask("seat", "Begin");
    let allow = format!("chains allow {}", text(&chain()));
    assert_has(&run("status").text(), &allow);
    run(&allow).json();
    run(&format!("chains deny {}", text(&chain()))).json();
    assert_has(&run("chains list").text(), "No chain");
    assert_eq!(run(&allow).refusal().code, Code::NotFound);
    assert_eq!(town.prompts("ana").len(), 2);
}

#[test]
fn the_settings_need_no_city_and_are_kept() {
    let sandbox = Sandbox::new();
    assert_row(&sandbox.cli(["settings"]).text(), "Awake at once 4 runtimes");
    sandbox.json(["settings", "--max-awake", "2"]);
    sandbox.json(["settings", "--stalled-after-seconds", "30"]);
    assert_has(&sandbox.refusal(["settings", "--max-awake", "0"]).hint, "1 to 64");
    sandbox.json(["core", "stop"]);
    assert_eq!(sandbox.json(["settings"]), json!({ "maxAwake": 2, "stalledAfterSeconds": 30 }));
}
