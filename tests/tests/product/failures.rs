//! Rate limits, silence, and failures that must stay one agent's own.

use city_tests::sandbox::wait_for;
use serde_json::json;

use crate::town::{Town, always, assert_has, items, on, takes, text};

#[test]
fn a_rate_limit_is_no_success_and_is_waited_out_to_its_stated_reset() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "limit": 7200 }])));
    town.script("bo", always(json!([{ "say": "Here." }])));
    let before = jiff::Timestamp::now();
    let asked = town.ask("ana", "Hello");
    let status = town.until_presence("ana", "limited");
    let until: jiff::Timestamp = text(&status["limitedUntil"]).parse().unwrap();
    let stated = jiff::SignedDuration::from_secs(7200);
    let second = jiff::SignedDuration::from_secs(1);
    assert!((before + stated - second..=jiff::Timestamp::now() + stated + second).contains(&until));
    assert_eq!(town.must("ask.outcome", json!({ "envelopeId": asked }))["state"], "queued");
    assert_eq!(town.must("usage.get", json!({}))["total"]["turns"], 0);
    assert_eq!(town.outcome(&town.ask("bo", "Hello"))["text"], "Here.");

    town.must("agents.stop", json!({ "agent": "ana" }));
    assert_eq!(town.outcome(&asked)["state"], "stopped");
    assert_eq!(town.prompts("ana").len(), 1);
}

#[test]
fn the_turn_is_taken_again_unasked_when_the_limit_resets() {
    let town = Town::with(&[]);
    town.script(
        "ana",
        json!([
            { "when": ["delivered again"], "steps": [{ "say": "Done." }] },
            { "steps": [{ "say": "Starting." }, { "limit": 1 }] },
        ]),
    );
    assert_eq!(town.outcome(&town.ask("ana", "Hello"))["text"], "Done.");
    assert_has(&town.transcript("ana", "chat:main").unwrap().to_string(), "rate limit");
}

#[test]
fn full_a_limited_member_does_not_stall_its_committee() {
    let town = Town::with(&["bo"]);
    town.script("ana", json!([on("respond", json!([{ "limit": null }]))]));
    let id = town.open(json!({ "deadlineSeconds": 2 }));
    assert_eq!(town.until_overdue(&id, "ana"), "deadline");
}

#[test]
fn silence_shows_as_stalled_until_there_is_a_word_or_a_stop() {
    let town = Town::with(&[]);
    town.must("settings.set", json!({ "stalledAfterSeconds": 1 }));
    town.script("ana", always(json!([{ "waitFor": "go" }, { "say": "Back." }, { "hang": true }])));
    let asked = town.ask("ana", "Hello");
    town.prompt("ana", "Hello");
    assert!(town.until_presence("ana", "stalled")["turn"]["silentSince"].is_string());

    town.must("settings.set", json!({ "stalledAfterSeconds": 600 }));
    town.release("ana");
    assert!(town.until_presence("ana", "working")["turn"]["silentSince"].is_null());
    town.must("agents.stop", json!({ "agent": "ana" }));
    assert_eq!(town.outcome(&asked)["state"], "stopped");
}

#[test]
fn an_agent_that_cannot_start_says_why_stays_editable_and_holds_up_nobody() {
    let town = Town::with(&[]);
    let broken = "acp:/bin/sh -c 'echo the model was retired >&2; exit 1'";
    town.must("agents.add", json!({ "name": "ana", "runtime": broken }));
    town.script("bo", json!([takes("respond", "respond")]));
    let asked = town.ask("ana", "Hello");
    assert_has(text(&town.outcome(&asked)["error"]["message"]), "the model was retired");
    let id = town.open(json!({}));
    assert_eq!(town.until_overdue(&id, "ana"), "failed");
    town.until(&id, "the other seal", |it| it["sealed"]["bo"].is_object());
    assert_eq!(items(&town.must("usage.get", json!({}))["byAgent"]).len(), 1);

    let rules = json!([takes("respond", "respond"), { "steps": [{ "say": "Hello." }] }]);
    let mended = town.sandbox.scripted_runtime("ana", &json!({ "rules": rules }));
    town.must("agents.update", json!({ "agent": "ana", "runtime": mended }));
    town.must("agents.retry", json!({ "agent": "ana" }));
    assert_eq!(town.outcome(&asked)["text"], "Hello.");
    town.until_status(&id, "review");
}

#[test]
fn a_tool_that_was_running_when_the_core_died_is_not_shown_as_running() {
    let mut town = Town::with(&[]);
    let endless = json!({ "tool": "make", "during": [{ "hang": true }] });
    town.script("ana", json!([{ "unless": ["delivered again"], "steps": [endless] }]));
    let asked = town.ask("ana", "Hello");
    let tool = |town: &Town| town.transcript("ana", "chat:main").unwrap()["entries"][1].clone();
    wait_for("the tool", || (tool(&town)["body"]["status"] == "running").then_some(()));
    town.kill();
    town.outcome(&asked);
    assert_eq!(tool(&town)["body"]["status"], "failed");
}

#[test]
fn a_conversation_that_its_runtime_has_lost_starts_afresh_with_a_recap_and_says_so() {
    let mut town = Town::with(&[]);
    let rules = always(json!([{ "say": "It is teal." }]));
    let script = json!({ "log": "log.jsonl", "forgets": true, "rules": rules });
    town.sandbox.add_scripted("ana", &script);
    town.outcome(&town.ask("ana", "Pick a colour"));
    town.while_stopped(|_| ());
    assert_eq!(town.outcome(&town.ask("ana", "Which was it?"))["state"], "done");

    let log = town.log("ana");
    assert_eq!(log.len(), 2);
    assert_ne!(log[0]["session"], log[1]["session"]);
    for words in ["Pick a colour", "It is teal.", "Which was it?"] {
        assert_has(text(&log[1]["prompt"]), words);
    }
    let transcript = town.transcript("ana", "chat:main").unwrap();
    assert!(items(&transcript["entries"]).iter().any(|it| it["body"]["type"] == "notice"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_runtime_that_cannot_write_its_own_files_says_so_and_nothing_of_signing_in() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let town = Town::with(&[]);
    let script =
        "#!/bin/sh\n[ \"$1\" = --version ] && exec echo 99.0.0\nexec cp /bin/sh /usr/state";
    let program = town.sandbox.write("runtimes/codex", script);
    fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
    town.must("agents.add", json!({ "name": "ana", "runtime": "codex" }));
    let error = town.outcome(&town.ask("ana", "Hello"))["error"].take();
    assert_eq!(error["code"], "write_refused", "{error}");
    assert!(!error.to_string().contains("sign"), "{error}");
}

#[cfg(target_os = "linux")]
fn names_a_server_that_does_not_start(runtime: &str) {
    use city_tests::model::{Model, Reply};

    let (town, model) = (Town::with(&[]), Model::start(|_| Reply::text("Hello.")));
    city_tests::vendors::install(
        town.sandbox.user_home(),
        &town.sandbox.folder("runtimes"),
        &model,
    );
    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    let grant = json!({ "type": "server", "name": "notes", "command": "/bin/sh -c 'read _'" });
    town.must("agents.grant", json!({ "agent": "ana", "grant": grant }));
    let error = town.outcome(&town.ask("ana", "Hello"))["error"].take();
    assert_eq!(error["code"], "runtime_failed", "{error}");
    assert_has(text(&error["message"]), "notes");
    assert_has(text(&error["hint"]), "server's command");
}

#[cfg(target_os = "linux")]
#[test]
fn claude_does_not_take_a_broken_mcp_server_for_a_lost_network() {
    city_tests::isolated(|| names_a_server_that_does_not_start("claude"));
}

#[cfg(target_os = "linux")]
#[test]
fn full_codex_does_not_take_a_broken_mcp_server_for_a_lost_network() {
    city_tests::isolated(|| names_a_server_that_does_not_start("codex"));
}
