//! A slow machine may miss more deadlines than these tests mean to, so each waits for the lapse
//! that it is about, and none counts them.

use std::fs;

use city_tests::sandbox::wait_for;
use serde_json::json;

use crate::town::{Town, assert_has, items, on, takes, text, uses};

#[test]
fn a_silent_member_is_left_behind_by_a_reveal_and_its_turn_is_stopped() {
    let town = Town::with(&["ana"]);
    town.script("bo", json!([{ "steps": [{ "hang": true }] }]));
    let reveals = json!({ "when": ["`bo` (respond).", "Your step: unblock."], "steps": [
        { "waitFor": "go" }, uses("reveal", json!({})),
    ] });
    town.script("seat", json!([reveals]));
    let id = town.open(json!({ "deadlineSeconds": 1 }));
    town.play(&id, &[("ana", "respond")]);
    let told = town.prompt("seat", "Your step: unblock.");
    assert_has(&told, "bo did not give a view: the deadline passed.");
    town.release("seat");

    assert_eq!(town.until_status(&id, "review")["reveal"]["missing"], json!(["bo"]));
    town.until_idle("bo");
    let transcript = town.transcript("bo", &format!("committee:{id}")).unwrap();
    assert_has(&transcript.to_string(), "Stopped, because the committee went on.");
}

#[test]
fn full_the_floor_is_taken_back_from_a_silent_holder_and_a_silent_verifier_is_replaced() {
    let town = Town::with(&["ana", "bo", "cy"]);
    let id = town.deliberating(json!({ "deadlineSeconds": 1 }));
    town.play(&id, &[("ana", "floor.request"), ("owner", "floor.grant")]);
    let reassign = uses("reassign", json!({ "verifier": "cy" }));
    town.script("seat", json!([
        { "when": ["ana did not speak", "`committee_floor_revoke`"], "steps": [uses("floor.revoke", json!({}))] },
        { "when": ["bo did not check the decision", "`committee_reassign`"], "steps": [reassign] },
        takes("decide", "decide"),
        takes("close", "close"),
    ]));
    town.until(&id, "another verifier", |it| it["decisions"][0]["verifier"] == "cy");
    assert!(town.verb(&id, "bo", "verify", json!({})).is_err());
    town.play(&id, &[("cy", "verify")]);

    assert_eq!(town.until_status(&id, "closed")["floor"]["requests"][0]["status"], "revoked");
    assert_has(&town.read(&id, "ACT.md"), "named cy to check it in place of bo");
}

#[test]
fn time_spent_waiting_for_the_owner_is_not_counted() {
    let town = Town::with(&["bo"]);
    let asks = json!({ "when": ["The owner says"], "steps": [{ "permission": "Run it" }] });
    town.script("ana", json!([asks, takes("respond", "respond")]));
    town.must("agents.update", json!({ "agent": "ana", "approvals": "ask" }));
    town.ask("ana", "Run it.");
    let permission = town.until_permission();
    let id = town.open(json!({ "deadlineSeconds": 1 }));
    town.until_overdue(&id, "bo");
    assert!(town.show(&id)["waiting"][0]["overdue"].is_null());

    town.must("permission.answer", json!({ "id": permission["id"], "answer": "allow" }));
    town.until(&id, "a seal", |it| it["sealed"]["ana"].is_object());
    town.play(&id, &[("owner", "reveal")]);
    let turn = town.transcript("ana", &format!("committee:{id}")).unwrap();
    let incidents = town.show(&id)["incidents"].take();
    let mut lapses = items(&incidents).iter().filter(|it| text(&it["text"]).starts_with("ana"));
    assert!(lapses.all(|it| text(&it["at"]) > text(&turn["entries"][0]["at"])), "{incidents}");
}

#[test]
fn a_turn_with_no_call_is_reminded_once_and_then_the_chair_gets_its_words() {
    let town = Town::with(&["ana", "bo"]);
    town.script("cy", json!([on("verify", json!([{ "say": "It looks fine to me." }]))]));
    let id = town.deliberating(json!({}));
    town.script("seat", json!([]));
    town.verb(&id, "owner", "decide", json!({ "verifier": "cy" })).unwrap();

    assert_has(&town.prompt("seat", "Your step: unblock."), "> It looks fine to me.");
    let reminders: Vec<_> = town.prompts("cy").iter().map(|it| it.contains("Reminder:")).collect();
    assert_eq!(reminders, [false, true]);
    assert_eq!(town.show(&id)["status"], "verifying");
}

#[test]
fn a_silent_chair_shows_that_the_owner_is_needed() {
    let town = Town::with(&["ana", "bo"]);
    town.script("seat", json!([{ "steps": [{ "waitFor": "go" }] }]));
    let id = town.open(json!({}));
    town.play(&id, &[("ana", "respond"), ("bo", "respond")]);
    assert!(!town.needs_owner());
    town.release("seat");
    assert_eq!(town.until_overdue(&id, "seat"), "no_call");
    assert!(town.needs_owner());
    town.play(&id, &[("owner", "synthesize")]);
    assert!(!town.needs_owner());
}

#[test]
fn full_a_lapse_that_the_journal_refused_is_recorded_once_the_journal_is_whole() {
    let town = Town::with(&["bo"]);
    town.script("ana", json!([on("respond", json!([{ "waitFor": "go" }, { "fail": "No luck" }]))]));
    let id = town.open(json!({ "deadlineSeconds": 2 }));
    let (path, whole) = (town.file(&id, "events.jsonl"), town.read(&id, "events.jsonl"));
    fs::write(&path, format!("{whole}a stray line\n")).unwrap();
    town.release("ana");
    wait_for("trouble", || town.status_of("ana")["trouble"].as_object().cloned());
    fs::write(&path, whole).unwrap();
    town.until_overdue(&id, "ana");
    assert_eq!(town.prompts("ana").len(), 1);
}

#[test]
fn a_member_that_leaves_the_city_is_overdue_at_once() {
    let town = Town::with(&["ana", "bo"]);
    let id = town.open(json!({}));
    town.play(&id, &[("ana", "respond")]);
    town.must("agents.remove", json!({ "agent": "bo" }));
    assert_eq!(town.until_overdue(&id, "bo"), "removed");
    assert!(town.needs_owner());
}
