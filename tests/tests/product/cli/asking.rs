//! Questions, permission requests and the demo.

use std::{
    io::{BufRead, BufReader},
    thread,
};

use city_protocol::Code;
use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::{Value, json};

use super::each;

fn always(steps: Value) -> Value {
    json!({ "rules": [{ "steps": steps }] })
}

#[test]
fn an_answer_is_whole_in_json_and_harmless_in_a_terminal() {
    let sandbox = Sandbox::with_city();
    let said = "Ship\u{1b}[2J it.";
    sandbox.add_scripted("seat", &always(json!([{ "say": said }])));
    assert_eq!(sandbox.json(["ask", "--wait", "-1 day: ship?"])["text"], said);
    assert_eq!(sandbox.cli(["ask", "--wait", "Sure?"]).text(), "Ship�[2J it.\n");
    let transcript = sandbox.cli(["conversation"]).text();
    assert!(transcript.contains("-1 day: ship?") && transcript.contains("Ship�[2J it."));
    assert_eq!(sandbox.refusal(["ask", &"x".repeat(64_001)]).code, Code::TooLarge);
}

#[test]
fn a_wait_tells_of_a_permission_request() {
    let sandbox = Sandbox::with_city();
    let step = json!({ "permission": "rm -r build", "denied": [{ "say": "I left it." }] });
    sandbox.add_scripted("Builder", &always(json!([step])));
    sandbox.json(["agents", "update", "--agent", "builder", "--approvals", "ask"]);
    let mut waiting = sandbox.cli(["ask", "--agent", "builder", "--wait", "Tidy up"]).spawn();
    let mut notice = String::new();
    let mut stderr = BufReader::new(waiting.stderr.take().unwrap());
    stderr.read_line(&mut notice).unwrap();
    assert!(notice.contains("rm -r build"), "{notice}");

    let requests = sandbox.json(["permissions", "list"]);
    sandbox.json(["permissions", "deny", each(&requests, "id")[0]]);
    assert_eq!(waiting.wait_with_output().unwrap().stdout, b"I left it.\n");
}

#[test]
fn a_wait_outlasts_a_killed_core() {
    let sandbox = Sandbox::with_city();
    let token = sandbox.add_external("Writer");
    let envelope = || {
        let mailbox = sandbox.json(["mailbox", "read", "--as", "writer"]);
        each(&mailbox, "id").first().map(ToString::to_string)
    };
    thread::scope(|scope| {
        let waiting = scope.spawn(|| sandbox.json(["ask", "--agent", "writer", "--wait", "When?"]));
        let id = wait_for("the question", envelope);
        sandbox.kill_core();
        assert_eq!(envelope().as_ref(), Some(&id));
        sandbox.cli(["mailbox", "finish", &id, "Friday."]).token(&token).json();
        assert_eq!(waiting.join().unwrap()["text"], "Friday.");
    });
    assert_eq!(envelope(), None);
}

#[test]
fn a_wait_fails_when_its_turn_is_stopped() {
    let sandbox = Sandbox::with_city();
    sandbox.add_scripted("Builder", &always(json!([{ "hang": true }])));
    thread::scope(|scope| {
        let waiting =
            scope.spawn(|| sandbox.refusal(["ask", "--agent", "builder", "--wait", "Go"]));
        wait_for("the turn", || {
            (sandbox.json(["status"])["agents"][0]["presence"] == "working").then_some(())
        });
        sandbox.json(["agents", "stop", "--agent", "builder"]);
        assert!(waiting.join().unwrap().message.contains("stopped"));
    });
}

#[test]
fn full_the_demo_plays_to_a_closed_committee_and_leaves_no_city() {
    let sandbox = Sandbox::new();
    let text = sandbox.cli(["demo", "--text", "--fast"]).text();
    for step in ["scripted", "seals a position", "it fails", "replans", "it passes", "Closed:"] {
        assert!(text.contains(step), "`{step}` is not in:\n{text}");
    }
    let committee = sandbox.json(["demo", "--text", "--fast"]);
    assert_eq!(committee["status"], "closed");
    let city = committee["city"]["id"].as_str().unwrap();
    assert_eq!(sandbox.refusal(["status", "--city", city]).code, Code::NotFound);
    assert_eq!(sandbox.json(["cities", "list", "--archived"]), json!([]));
}
