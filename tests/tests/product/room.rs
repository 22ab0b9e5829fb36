//! How many runtimes are awake, and who waits.

use city_protocol::Code;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_refused, items, on, takes, uses};

fn with_room_for(awake: u32) -> Town {
    let town = Town::with(&[]);
    town.must("settings.set", json!({ "maxAwake": awake }));
    town
}

fn responds_after(first: Value) -> Value {
    json!([on("respond", json!([first, uses("respond", json!({}))]))])
}

/// The scripted agents that run from this sandbox's scripts, not counting their cages.
#[cfg(target_os = "linux")]
fn awake(town: &Town) -> usize {
    let scripts = town.sandbox.user_home().join("scripts");
    let lines = std::fs::read_dir("/proc").expect("Linux has /proc").flatten();
    let lines =
        lines.filter_map(|process| std::fs::read_to_string(process.path().join("cmdline")).ok());
    let script = |line: String| match line.split('\0').collect::<Vec<_>>()[..] {
        [_, "scripted-agent", script, ..] => Some(std::path::PathBuf::from(script)),
        _ => None,
    };
    // Between its fork and its exec, a runtime's child looks just like it.
    let running = lines.filter_map(script).filter(|it| it.starts_with(&scripts));
    running.collect::<std::collections::BTreeSet<_>>().len()
}

#[test]
#[cfg(target_os = "linux")]
fn full_a_committee_of_forty_finishes_with_four_runtimes_awake() {
    let town = Town::with(&[]);
    let members: Vec<_> = (1..=40).map(|number| format!("member-{number}")).collect();
    for member in &members {
        town.script(member, json!([takes("respond", "respond"), takes("verify", "verify")]));
    }
    let most = std::cell::Cell::new(0);
    let id = town.open(json!({ "participants": members }));
    let until = |status: &str| {
        town.until(&id, status, |committee| {
            most.set(most.get().max(awake(&town)));
            committee["status"] == status
        })
    };
    assert_eq!(until("review")["positions"].as_object().unwrap().len(), 40);
    town.play(&id, &[("owner", "synthesize")]);
    members.iter().for_each(|member| _ = town.until_idle(member));
    let named = json!({ "executor": members[0], "verifier": members[1], "decisiveContributors": members[0] });
    town.verb(&id, "owner", "decide", named).unwrap();
    until("verified");
    town.play(&id, &[("owner", "close")]);
    assert!((1..=4).contains(&most.get()), "{} were awake at once", most.get());
}

#[test]
fn the_owners_conversations_get_a_place_while_others_queue() {
    let town = with_room_for(1);
    town.script("ana", responds_after(json!({ "waitFor": "go" })));
    town.script("bo", json!([takes("respond", "respond")]));
    town.script("cy", always(json!([{ "hang": true }])));
    town.script("seat", json!([{ "when": ["Hello"], "steps": [{ "say": "Here." }] }]));
    let id = town.open(json!({}));
    town.prompt("ana", "Your step: respond.");

    town.ask("cy", "Hello");
    town.prompt("cy", "Hello");
    assert_eq!(town.outcome(&town.ask("seat", "Hello"))["text"], "Here.");
    assert_eq!(town.status_of("bo")["presence"], "queued");

    town.must("agents.stop", json!({ "agent": "cy" }));
    town.release("ana");
    town.until_status(&id, "review");
}

#[test]
fn time_in_the_queue_is_not_held_against_a_member() {
    let town = with_room_for(1);
    town.script("ana", responds_after(json!({ "hang": true })));
    town.script("bo", json!([takes("respond", "respond")]));
    let id = town.open(json!({ "deadlineSeconds": 1 }));
    assert_eq!(town.until_overdue(&id, "ana"), "deadline");
    let waiting = town.show(&id)["waiting"].take();
    let queued = items(&waiting).iter().find(|duty| duty["actor"] == "bo").unwrap();
    assert_eq!(queued["overdue"], Value::Null);
}

#[test]
fn agents_that_wait_for_the_owner_block_nobody_and_keep_their_questions() {
    let town = with_room_for(1);
    let asks = |what: &str| {
        let allowed = json!([uses("respond", json!({}))]);
        json!([on("respond", json!([{ "permission": what, "kind": "other", "allowed": allowed }]))])
    };
    town.script("ana", asks("Look"));
    town.script("bo", asks("Listen"));
    town.script("cy", json!([takes("respond", "respond")]));
    let id = town.open(json!({ "participants": ["ana", "bo", "cy"] }));
    town.until(&id, "the third member's seal", |it| it["sealed"]["cy"].is_object());

    // The longest wait was put to sleep to make room. Its answer is used when it is woken again.
    assert_eq!(town.status_of("ana")["turn"], Value::Null);
    let permissions = town.must("city.status", json!({}))["permissions"].take();
    assert_eq!(
        items(&permissions).iter().map(|it| &it["agent"]).collect::<Vec<_>>(),
        ["ana", "bo"]
    );
    for permission in items(&permissions) {
        town.must("permission.answer", json!({ "id": permission["id"], "answer": "allow" }));
    }
    assert_eq!(town.until_status(&id, "review")["incidents"], json!([]));
    assert_eq!([town.prompts("ana").len(), town.prompts("bo").len()], [2, 1]);
}

#[test]
fn a_stalled_agent_blocks_nobody() {
    let town = with_room_for(1);
    town.must("settings.set", json!({ "stalledAfterSeconds": 1 }));
    town.script("ana", responds_after(json!({ "hang": true })));
    town.script("bo", json!([takes("respond", "respond")]));
    let id = town.open(json!({}));
    town.until(&id, "the other seal", |it| it["sealed"]["bo"].is_object());
}

#[test]
fn the_settings_are_checked_and_kept() {
    let mut town = with_room_for(7);
    let none = town.call("owner", "settings.set", json!({ "maxAwake": 0 }));
    assert_refused(none, Code::InvalidInput, "from 1 to 64");
    town.kill();
    assert_eq!(
        town.must("settings.get", json!({})),
        json!({ "maxAwake": 7, "stalledAfterSeconds": 120 })
    );
}
