use city_protocol::Code;
use serde_json::json;

use crate::town::{Town, assert_has, assert_refused, on, takes, text, uses};

#[test]
fn the_owner_takes_the_chair_from_a_running_turn_and_hands_it_back() {
    let town = Town::with(&["ana", "bo"]);
    town.script(
        "seat",
        json!([on("synthesize", json!([{ "hang": true }])), takes("close", "close")]),
    );
    let id = town.open(json!({}));
    town.play(&id, &[("ana", "respond"), ("bo", "respond")]);
    town.prompt("seat", "Your step: synthesize.");

    town.play(&id, &[("owner", "chair")]);
    town.until_idle("seat");
    assert!(town.needs_owner());
    town.play(&id, &[("owner", "synthesize"), ("owner", "decide"), ("bo", "verify")]);
    assert_eq!(town.prompts("seat").len(), 1);

    town.verb(&id, "owner", "chair", json!({ "holder": "seat" })).unwrap();
    let closed = town.until_status(&id, "closed");
    assert_eq!(closed["decisions"][0]["decidedBy"], "owner");
    assert_eq!(closed["closure"]["closedBy"], "seat");
}

#[test]
fn after_three_failed_verifications_the_owner_decides() {
    let town = Town::with(&[]);
    let member = |verdict| json!([takes("respond", "respond"), on("verify", json!([verdict]))]);
    town.script("ana", member(json!({ "hang": true })));
    town.script("bo", member(uses("verify", json!({ "result": "fail" }))));
    town.script("seat", json!(["synthesize", "decide", "replan"].map(|step| takes(step, step))));
    let id = town.open(json!({}));
    town.until(&id, "three failures", |it| it["progress"]["failedVerifications"] == 3);
    assert!(town.needs_owner());
    town.until_idle("seat");
    assert_eq!(town.show(&id)["status"], "verification_failed");

    town.play(&id, &[("owner", "close")]);
    let act = town.read(&id, "ACT.md");
    assert_has(&act, "## Check, round 3: failed");
    assert_has(&act, "Accepted without passing its check by the owner");
}

#[test]
fn a_reopen_condition_starts_a_linked_committee() {
    let town = Town::with(&["ana", "bo"]);
    let id = town.deliberating(json!({}));
    let reopen = |condition| town.verb(&id, "owner", "reopen", json!({ "condition": condition }));
    town.play(&id, &[("owner", "decide"), ("bo", "verify")]);
    assert_refused(reopen("1"), Code::WrongState, "ended");
    town.play(&id, &[("owner", "close")]);
    assert_refused(reopen("It rains"), Code::InvalidInput, "Data is lost");

    let again = reopen("1").unwrap()["deliberationId"].take();
    assert_eq!(town.show(text(&again))["parent"], id);
    assert_has(
        &town.read(text(&again), "ACT.md"),
        "“Ship on Monday?”, reopened because: Data is lost",
    );
    assert_has(text(&town.mailbox("ana").last().unwrap()["text"]), "decided: Ship it");
}

#[test]
fn an_owner_who_chairs_from_the_start_and_verifies_never_wakes_the_seat() {
    let town = Town::with(&["ana", "bo"]);
    town.script("seat", json!([]));
    let id = town.deliberating(json!({ "chair": "owner" }));
    let decision = json!({ "executor": null, "verifier": "owner", "closingWords": "Go ahead." });
    town.verb(&id, "owner", "decide", decision).unwrap();
    assert!(town.needs_owner());
    town.play(&id, &[("owner", "verify")]);
    assert_eq!(town.show(&id)["closure"]["closedBy"], "owner");
    assert_has(&town.read(&id, "ACT.md"), "**Checked by:** the owner");
    town.until_idle("seat");
    assert!(town.prompts("seat").is_empty());
}
