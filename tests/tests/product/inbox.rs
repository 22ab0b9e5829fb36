//! What needs the owner in any city, and what they missed.

use std::fs;

use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, items, on, text};

fn needs(town: &Town, count: usize) -> Vec<Value> {
    wait_for("the inbox to fill or empty", || {
        let needs = items(&town.must("inbox.get", json!({}))["needs"]).to_vec();
        (needs.len() == count).then_some(needs)
    })
}

fn away(town: &Town) -> Value {
    town.must("away.get", json!({}))
}

#[test]
fn one_inbox_spans_the_cities_and_a_broken_one_is_only_an_item_in_it() {
    let town = Town::with(&[]);
    town.script("seat", always(json!([{ "permission": "rm\n-r <b>old</b>" }])));
    town.must("seat.set", json!({ "approvals": "ask" }));
    assert_has(&town.sandbox.cli(["inbox"]).text(), "Nothing is waiting for you.");
    town.must("ask", json!({ "text": "Tidy up" }));

    let bakery = town.sandbox.json(["cities", "create", "Bakery"]);
    let in_bakery = town.owner().in_city(text(&bakery["id"]));
    let runtime = town
        .sandbox
        .scripted_runtime("baker", &json!({ "rules": always(json!([{ "fail": "No flour" }])) }));
    town.call_with(&in_bakery, "seat.set", json!({ "runtime": runtime })).unwrap();
    town.call_with(&in_bakery, "ask", json!({ "text": "Bake" })).unwrap();

    let ruin = town.sandbox.json(["cities", "create", "Ruin"]);
    fs::write(format!("{}/city.yml", text(&ruin["path"])), "id: [").unwrap();

    let all = needs(&town, 3);
    let line = |need: &Value| format!("{}: {}", text(&need["cityName"]), text(&need["title"]));
    assert_eq!(
        all.iter().map(line).collect::<Vec<_>>(),
        [
            "Bakery: Chair could not finish",
            "Product: Chair wants to run a command",
            "ruin: This city cannot be opened"
        ]
    );
    assert_eq!(all[1]["detail"], "Run rm -r <b>old</b>");
    assert_eq!(needs(&town, 3), all);

    let listed = town.sandbox.cli(["inbox"]).text();
    let answer = listed.split('`').find(|it| it.contains("permissions allow")).unwrap();
    town.sandbox.shell(answer).text();
    assert_eq!(needs(&town, 2), [all[0].clone(), all[2].clone()]);
}

#[test]
fn a_city_whose_database_cannot_be_opened_says_so_beside_the_others() {
    let mut town = Town::with(&["ana", "bo"]);
    let id = town.open(json!({}));
    town.play(&id, &[("ana", "respond"), ("bo", "respond")]);
    let other = town.sandbox.json(["cities", "create", "Other"]);
    town.while_stopped(|town| {
        let private = town.private.with_file_name(text(&other["id"]));
        fs::remove_dir_all(&private).ok();
        fs::write(private, "a file, where a folder should be").unwrap();
    });

    let all = needs(&town, 2);
    assert_eq!(all[0]["about"]["type"], "unreachable");
    assert_eq!(all[1]["detail"], "Ship on Monday?");

    // The next step that falls to the owner is a new need.
    town.play(&id, &[("owner", "synthesize"), ("ana", "floor.pass"), ("bo", "floor.pass")]);
    assert_ne!(needs(&town, 2)[1]["id"], all[1]["id"]);
}

#[test]
fn a_spent_budget_needs_the_owner_and_leaves_no_work() {
    let town = Town::with(&[]);
    town.script("seat", always(json!([{ "say": "Done." }])));
    town.must("budget.set", json!({ "turns": 1 }));
    town.must("ask", json!({ "text": "One" }));
    town.must("ask", json!({ "text": "Two" }));
    town.until_presence("seat", "paused");
    assert_eq!(needs(&town, 1)[0]["about"], json!({ "type": "budget" }));
    let city = &town.must("inbox.get", json!({}))["cities"][0];
    assert_eq!((&city["paused"], &city["working"]), (&json!(true), &json!(false)));
}

#[test]
fn the_summary_holds_what_ended_after_the_last_look_and_outlasts_the_core() {
    let mut town = Town::with(&["ana", "bo"]);
    let docs = town.sandbox.folder("docs");
    let slow = json!([{ "say": "Half " }, { "waitFor": docs.join("go") },
        { "write": docs.join("plan.md"), "text": "A plan" },
        { "spend": { "input": 70, "output": 7 } }, { "say": "and\nhalf." }]);
    let quick = json!([{ "spend": { "input": 1000 } }, { "say": "Old news." }]);
    town.script("cy", json!([{ "when": ["Slowly"], "steps": slow }, { "steps": quick }]));
    town.script("di", always(json!([{ "fail": "Out of ink" }])));
    town.must("agents.mount", json!({ "agent": "cy", "src": docs }));
    town.must("ask", json!({ "agent": "cy", "text": "Quickly" }));
    town.until_idle("cy");
    assert_eq!(away(&town), Value::Null, "an owner who never looked was not away");

    town.must("ask", json!({ "agent": "cy", "text": "Slowly" }));
    town.until_presence("cy", "working");
    town.must("away.seen", json!({}));
    assert_eq!(away(&town), Value::Null);

    fs::write(docs.join("go"), "").unwrap();
    town.must("ask", json!({ "agent": "di", "text": "Print" }));
    let id = town.deliberating(json!({}));
    town.play(&id, &[("ana", "floor.pass"), ("bo", "floor.pass"), ("owner", "decide")]);
    town.until_idle("cy");
    town.until_idle("di");
    wait_for("the change", || away(&town)["changes"].get(0).cloned());
    town.kill();

    let missed = away(&town);
    let answer = json!({ "agent": "cy", "conversation": "chat:main", "excerpt": "Half and half." });
    assert_eq!(missed["answers"], json!([answer]));
    assert_eq!(missed["decisions"][0]["outcome"], "Ship it");
    assert_eq!(missed["changes"][0]["agent"], "cy");
    assert_has(text(&missed["failures"][0]["error"]["message"]), "Out of ink");
    assert_eq!(missed["spend"]["tokens"], 77);

    town.must("away.seen", json!({}));
    assert_eq!(away(&town), Value::Null);
}

#[test]
fn neither_the_summary_nor_a_needs_words_give_a_sealed_position_away() {
    let town = Town::with(&["bo"]);
    let leaks = json!([{ "say": "SECRET" }, { "permission": "echo SECRET" }, { "fail": "SECRET" }]);
    town.script("ana", json!([on("respond", leaks)]));
    town.must("agents.update", json!({ "agent": "ana", "approvals": "ask" }));
    town.must("away.seen", json!({}));
    town.open(json!({}));

    let asked = town.until_permission();
    let need = &needs(&town, 1)[0];
    assert_eq!(need["title"], "ana wants to run a command");
    assert!(!text(&need["detail"]).contains("SECRET"));

    town.must("permission.answer", json!({ "id": asked["id"], "answer": "allow" }));
    let missed = wait_for("the failure", || Some(away(&town)).filter(Value::is_object));
    assert_eq!(missed["failures"][0]["agent"], "ana");
    assert!(!missed.to_string().contains("SECRET"), "{missed}");
}
