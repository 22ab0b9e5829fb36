//! No cage, no start: what waits for the owner's agreement, and what is said meanwhile.

use std::{fs, path::PathBuf};

use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::{Value, json};

use super::{
    faults::failing_with,
    revoking::{Pulse, add_with_daemon, waits_when_told},
};
use crate::town::{Town, always, assert_has, items, text};

/// The cage works again once the file is removed.
fn cageless() -> (Town, PathBuf) {
    failing_with("bwrap: No permissions to create new namespace")
}

fn cage_needs(town: &Town) -> usize {
    let inbox = town.must("inbox.get", json!({}));
    items(&inbox["needs"]).iter().filter(|it| it["about"]["matter"]["type"] == "cage").count()
}

fn state(town: &Town, envelope: &Value) -> Value {
    town.must("ask.outcome", json!({ "envelopeId": envelope }))["state"].take()
}

#[test]
fn no_agent_of_any_kind_starts_until_the_owner_agrees_and_no_message_is_lost() {
    let (town, _) = cageless();
    let started = town.sandbox.user_home().join("started");
    let line = shell_words::join(["/bin/sh", "-c", "touch ~/started"]);
    town.must("agents.add", json!({ "name": "tty", "runtime": format!("terminal:{line}") }));
    for name in ["seat", "bo"] {
        town.script(name, always(json!([{ "say": "Hello." }])));
    }
    town.must("agents.update", json!({ "agent": "bo", "caged": false }));
    assert_eq!(cage_needs(&town), 0);

    let names = ["seat", "bo", "tty"];
    let asked = names.map(|name| town.ask(name, "Good morning."));
    for (name, envelope) in names.iter().zip(&asked) {
        assert_eq!(town.status_of(name)["presence"], "needs_you");
        assert_eq!(state(&town, envelope), "queued");
    }
    assert_eq!(cage_needs(&town), 1);
    assert_has(&town.sandbox.cli(["inbox"]).text(), "`agents-city cage");
    let refusal = town.sandbox.refusal(["cage", "agree"]);
    let (mend, risk) = (refusal.hint.find("check the cage again"), refusal.hint.find("your power"));
    assert!(mend.unwrap() < risk.unwrap(), "{refusal}");
    assert!(!started.exists() && town.prompts("bo").is_empty());

    assert_eq!(town.sandbox.json(["cage", "agree", "--yes"])["agreed"], true);
    assert_eq!(asked.map(|it| town.outcome(&it)["state"].take()), ["done"; 3]);
    assert!(started.exists());
    assert_eq!(cage_needs(&town), 0);
}

#[test]
fn every_command_says_that_no_agent_is_caged() {
    let (town, fault) = cageless();
    let says = |line: &str| town.sandbox.cli(line.split(' ')).run().stdout;
    let caged = || {
        let json = |line: &str| town.sandbox.json(line.split(' '));
        let all = [
            json("agents show --agent ana")["caged"].take(),
            json("agents list")[0]["caged"].take(),
            json("agents update --agent ana --cage on")["caged"].take(),
            json("status")["agents"][0]["caged"].take(),
        ];
        (all, ["agents list", "status"].map(|line| says(line).contains("  on")))
    };
    assert_eq!(caged(), ([false; 4].map(Value::from), [false; 2]));
    for line in ["agents show --agent ana", "doctor"] {
        assert_has(&says(line), "none on this computer: no agent starts");
    }
    assert_has(&says("status"), "This computer has no cage");
    assert_eq!(town.sandbox.cli(["doctor"]).run().code, Some(1));

    town.must("cage.agree", json!({ "agreed": true }));
    assert_has(&says("agents show --agent ana"), "agents can do all that you can");

    fs::remove_file(fault).unwrap();
    assert_has(&says("cage"), "The cage works");
    assert_eq!(caged(), ([true; 4].map(Value::from), [true; 2]));
}

#[test]
fn withdrawing_stops_the_turn_and_mending_the_cage_takes_it_again_inside() {
    let (town, fault) = cageless();
    let workspace = add_with_daemon(&town, "bo", waits_when_told());
    town.must("cage.agree", json!({ "agreed": true }));
    let asked = town.ask("bo", "Wait.");
    town.prompt("bo", "Wait.");

    let pulse = Pulse::of(&workspace, 0);
    town.sandbox.json(["cage", "withdraw"]);
    pulse.assert_writes_no_more();
    town.until_presence("bo", "needs_you");
    assert_eq!((state(&town, &asked), cage_needs(&town)), (json!("queued"), 1));

    town.must("cage.agree", json!({ "agreed": true }));
    wait_for("a second turn", || (town.prompts("bo").len() == 2).then_some(()));
    let words = fs::read(&fault).unwrap();
    fs::remove_file(&fault).unwrap();
    town.must("cage.check", json!({}));
    Pulse::of(&workspace, 1).assert_writes_no_more();
    town.release("bo");
    assert_eq!(town.outcome(&asked)["text"], "Done.");

    // The agreement was for a computer that had no cage, and does not come back if it breaks.
    fs::write(fault, words).unwrap();
    assert_eq!(town.must("cage.check", json!({}))["agreed"], false);
}

#[test]
fn an_agreement_outlasts_the_core_but_one_from_another_computer_is_none() {
    let (town, _) = cageless();
    town.must("cage.agree", json!({ "agreed": true }));
    let after_restart = || {
        town.sandbox.json(["core", "stop"]);
        let line = "bwrap --dev-bind / / --ro-bind system/bwrap /usr/bin/bwrap agents-city cage";
        town.sandbox.shell(line).text()
    };
    assert_has(&after_restart(), "As you agreed");

    let file = town.sandbox.home().join(".runtime/settings.json");
    let mut settings: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    settings["withoutCage"][0] = "the id of another computer".into();
    fs::write(file, settings.to_string()).unwrap();
    assert_has(&after_restart(), "No agent starts");
}

#[test]
fn a_guardrail_waits_too_and_a_committee_is_not_late_meanwhile() {
    let (town, _) = cageless();
    town.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    town.mount("bo", "books/a.md", "Text");
    town.must("guardrail.add", json!({ "text": "It builds", "command": "touch ~/ran" }));
    let task = town.must("task.open", json!({ "title": "Count the stock", "agent": "bo" }));
    let id = task.get("taskId").unwrap_or(&task["id"]);
    town.call("bo", "task.submit", json!({ "taskId": id, "summary": "Counted" })).unwrap();
    assert_eq!(cage_needs(&town), 1);

    // The external member's deadline shows that the same time has passed for the held one.
    let committee = town.open(json!({ "deadlineSeconds": 1 }));
    town.until_overdue(&committee, "bo");
    let waiting = town.show(&committee)["waiting"].take();
    let held = items(&waiting).iter().find(|duty| duty["actor"] == "ana").unwrap();
    assert!(held["overdue"].is_null(), "{held}");

    let ran = town.sandbox.user_home().join("ran");
    assert!(!ran.exists());
    town.must("cage.agree", json!({ "agreed": true }));
    wait_for("the guardrail", || ran.exists().then_some(()));
}

#[test]
fn only_the_demos_own_scripts_are_exempt() {
    let (town, _) = cageless();
    let demo = town.must("demo.start", json!({ "fast": true }));
    let there = town.owner().in_city(text(&demo["id"]));
    let must = |command, input| town.call_with(&there, command, input).unwrap();
    wait_for("the demo's committee", || must("committee.list", json!({})).get(0).cloned());

    let runtime = town.sandbox.scripted_runtime("guest", &json!({ "rules": [] }));
    must("agents.add", json!({ "name": "guest", "runtime": runtime }));
    let asked = must("ask", json!({ "agent": "guest", "text": "Good morning." }));
    assert_eq!(
        must("ask.outcome", json!({ "envelopeId": asked["envelopeId"] }))["state"],
        "queued"
    );
    assert_eq!(cage_needs(&town), 1);
}

#[test]
fn what_a_card_from_elsewhere_says_of_the_cage_or_of_asking_is_no_agreement() {
    for (caged, approvals) in [(false, "ask"), (true, "never")] {
        let (there, here) = (Town::with(&[]), Sandbox::new());
        there.must("agents.add", json!({ "name": "ana", "runtime": "claude" }));
        there.must(
            "agents.update",
            json!({ "agent": "ana", "caged": caged, "approvals": approvals }),
        );
        for name in ["city.yml", "tester.md"] {
            let text = fs::read(there.folder.join(name)).unwrap();
            here.write(format!(".agents-city/tester/product/{name}"), text);
        }
        let refusal = here.refusal(["ask", "--agent", "ana", "--wait", "Good morning."]);
        assert_has(&refusal.message, "a permission that you have not seen");
    }
}
