//! Exit codes, `--json`, and who a caller is taken to be.

use city_protocol::{Code, frame::variable};
use city_tests::sandbox::Sandbox;
use serde_json::json;

#[test]
fn wrong_usage_exits_2_and_is_json_when_asked() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("--json frobnicate", "frobnicate"),
        ("agents mount --json --agent writer", "--src"),
        ("agents add Writer --kind poet --json", "knowledge"),
        ("agents add Writer --tag rust=9 --json", "1 to 5"),
        ("committee schema vote --json", "floor-request"),
        ("cities --json", "subcommand"),
        ("logs -f --json", "--follow"),
    ] {
        let error = sandbox.cli(line.split(' ')).run().with_code(2).error();
        assert_eq!(error.code, Code::InvalidInput);
        assert!(error.message.contains(cause), "{line}: {error}");
    }
    let plain = sandbox.cli(["frobnicate"]).run().with_code(2);
    assert!(plain.stdout.is_empty() && plain.stderr.contains("frobnicate"));
    assert!(!sandbox.home().exists());
}

#[test]
fn a_refusal_exits_1_with_its_cause_and_a_hint() {
    let sandbox = Sandbox::with_city();
    let line = ["agents", "mounts", "--agent", "nobody"];
    let error = sandbox.refusal(line);
    assert_eq!(error.code, Code::NotFound);
    assert!(error.message.contains("nobody") && !error.hint.is_empty());

    let plain = sandbox.cli(line).run().with_code(1);
    assert_eq!(plain.stdout, "");
    assert_eq!(plain.stderr, format!("{}\n{}\n", error.message, error.hint));
}

#[test]
fn a_schema_needs_no_core() {
    let sandbox = Sandbox::new();
    let schema = sandbox.cli(["committee", "schema", "floor-deny"]).run().with_code(0).json();
    assert_eq!(schema["required"], json!(["requestId", "reason"]));
    assert!(!sandbox.home().exists());
}

#[test]
fn a_closed_pipe_is_not_a_crash() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command(city_tests::sandbox::program("agents-city"));
    let output = command.args(["committee", "schema", "open"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_wrong_token_never_falls_back_to_the_owner() {
    let sandbox = Sandbox::with_city();
    for token in ["wrong", ""] {
        let error = sandbox.cli(["cities", "create", "Other"]).token(token).refusal();
        assert_eq!(error.code, Code::Unauthenticated);
        assert_eq!(sandbox.cli(["core", "stop"]).token(token).refusal().code, Code::Forbidden);
    }
    assert_eq!(sandbox.json(["core", "status"])["running"], true);
    assert_eq!(super::each(&sandbox.json(["cities", "list"]), "name"), ["Product"]);
}

#[test]
fn an_agent_never_starts_the_core_and_its_token_outlives_it() {
    let sandbox = Sandbox::with_city();
    let token = sandbox.add_external("Writer");
    let mailbox = || sandbox.cli(["mailbox", "read"]).token(&token);
    sandbox.json(["core", "stop"]);
    assert_eq!(mailbox().refusal().code, Code::Unavailable);
    assert_eq!(sandbox.json(["core", "status"])["running"], false);

    let bus = sandbox.endpoint().url;
    assert_eq!(mailbox().json(), json!([]));
    let elsewhere = sandbox.folder("no core here");
    assert_eq!(mailbox().env(variable::BUS, bus).env(variable::HOME, elsewhere).json(), json!([]));
}

#[test]
fn the_owner_acts_for_an_external_agent_and_never_for_a_launched_one() {
    let sandbox = Sandbox::with_city();
    let token = sandbox.add_external("Writer");
    sandbox.add_scripted("Builder", &json!({}));
    assert_eq!(sandbox.json(["--as", "writer", "mailbox", "read"]), json!([]));
    assert_eq!(sandbox.refusal(["committee", "list", "--as", "builder"]).code, Code::Forbidden);
    assert_eq!(sandbox.refusal(["agents", "add", "X", "--as", "writer"]).code, Code::Forbidden);
    let as_chair = sandbox.cli(["committee", "history", "--as", "seat"]).token(&token);
    assert_eq!(as_chair.refusal().code, Code::Forbidden);
}
