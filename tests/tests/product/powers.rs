//! "Always allow", and the values of granted variables.

use city_protocol::Code;
use serde_json::json;

use crate::town::{Town, assert_refused, files, text};

#[test]
fn always_here_is_remembered_for_that_request_alone_and_can_be_revoked() {
    let mut town = Town::with(&[]);
    let runs = |command: &str| json!({ "when": [command], "steps": [{ "permission": command, "allowed": [{ "say": "Ran." }] }] });
    town.script("ana", json!([runs("make test"), runs("make clean")]));
    town.must("agents.update", json!({ "agent": "ana", "approvals": "ask" }));
    let asked = town.ask("ana", "make test");
    let permission = town.until_permission();
    let answer = |answer| json!({ "id": permission["id"], "answer": answer, "always": true });
    assert_refused(
        town.call("owner", "permission.answer", answer("deny")),
        Code::InvalidInput,
        "once",
    );
    town.must("permission.answer", answer("allow"));
    town.outcome(&asked);

    town.kill();
    assert_eq!(town.outcome(&town.ask("ana", "make test"))["text"], "Ran.");
    let must_ask = |command: &str| {
        let asked = town.ask("ana", command);
        town.must(
            "permission.answer",
            json!({ "id": town.until_permission()["id"], "answer": "deny" }),
        );
        assert_eq!(town.outcome(&asked)["text"], "");
    };
    must_ask("make clean");
    town.must("agents.forget", json!({ "agent": "ana", "allowance": permission["allowance"] }));
    must_ask("make test");
}

#[test]
fn a_granted_value_reaches_that_agent_alone_and_is_in_no_city_file() {
    let town = Town::in_sandbox(
        city_tests::sandbox::Sandbox::new().with_env("AGENTS_CITY_SECRETS", "file"),
    );
    let prints = r#"acp:/bin/sh -c 'echo "token is [$DEPLOY_TOKEN]" >&2; exit 1'"#;
    let seen_by =
        |agent| text(&town.outcome(&town.ask(agent, "Hello"))["error"]["message"]).to_owned();
    for name in ["ana", "bo"] {
        town.must("agents.add", json!({ "name": name, "runtime": prints }));
    }
    let grant = json!({ "type": "variable", "name": "DEPLOY_TOKEN" });
    town.must("agents.grant", json!({ "agent": "ana", "grant": grant, "value": "sesame" }));
    assert!(files(&town.folder).values().all(|it| !String::from_utf8_lossy(it).contains("sesame")));
    assert!(seen_by("ana").contains("[sesame]") && seen_by("bo").contains("[]"));
    assert!(!town.sandbox.log().contains("sesame"));

    town.must("seat.set", json!({ "runtime": "external" }));
    assert_eq!(town.call("seat", "agents.list", json!({})).unwrap()[0]["grants"], json!([]));
    town.must("agents.revoke", json!({ "agent": "ana", "grant": grant }));
    assert!(seen_by("ana").contains("[]"));
}

#[test]
fn with_no_keychain_a_value_is_refused_and_nothing_is_granted() {
    let town = Town::with(&["ana"]);
    let input =
        json!({ "agent": "ana", "grant": { "type": "variable", "name": "TOKEN" }, "value": "x" });
    assert_refused(
        town.call("owner", "agents.grant", input),
        Code::NoKeychain,
        "AGENTS_CITY_SECRETS",
    );
    assert_eq!(town.status_of("ana")["grants"], json!([]));
}
