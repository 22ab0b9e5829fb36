//! Effort, approvals, the cage, grants and "Always allow".

use city_protocol::{Code, frame::variable};
use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use super::{assert_row, each};
use crate::town::{Town, always, assert_has, text};

fn choices(agent: &Value) -> Value {
    json!([agent["effort"], agent["approvals"], agent["caged"]])
}

#[test]
fn effort_approvals_and_the_cage_are_set_for_agents_and_the_chair() {
    let sandbox = Sandbox::with_city();
    let run = |line: &str| sandbox.cli(line.split(' '));
    assert_eq!(choices(&run("agents add Plain").json()), json!([null, null, true]));
    let added = run("agents add Ana --effort high --approvals never --cage off --json").run();
    assert_eq!(choices(&added.json()), json!(["high", "never", false]));
    assert_has(&added.stderr, "Ana is out of the cage");

    let updated = run("agents update --agent ana --effort= --approvals ask --cage on").text();
    assert_row(&updated, "Cage on");
    assert_eq!(choices(&run("agents show --agent ANA").json()), json!([null, "ask", true]));
    assert_eq!(run("agents show --agent nobody").refusal().code, Code::NotFound);

    run("seat --runtime codex").json();
    for flag in ["--effort low", "--approvals free", "--cage off"] {
        run(&format!("seat {flag}")).json();
    }
    sandbox.json(["core", "stop"]);
    assert_eq!(choices(&run("seat").json()), json!(["low", "free", false]));
    assert_row(&run("seat").text(), "Cage off: it can do all that you can");
}

#[test]
fn grants_are_given_shown_and_revoked() {
    let sandbox = Sandbox::with_city();
    sandbox.json(["agents", "add", "Ana"]);
    let cache = sandbox.folder("my cache");
    let to_ana = |verb: &str, what: &str| {
        sandbox.shell(&format!("agents-city agents {verb} --agent ana {what}"))
    };
    let things = ["--variable CI", "--folder 'my cache'", "--server docs"];
    for what in [things[0], things[1], "--server docs --command 'npx docs -y'"] {
        to_ana("grant", what).text();
    }
    let expected = json!([
        { "type": "variable", "name": "CI" },
        { "type": "folder", "path": cache },
        { "type": "server", "name": "docs", "command": "npx docs -y" },
    ]);
    assert_eq!(sandbox.json(["agents", "list"])[0]["grants"], expected);
    assert_row(&to_ana("show", "").text(), "server docs: npx docs -y");
    assert_has(&to_ana("grant", "--socket 'my cache'").run().with_code(1).stderr, "not a socket");
    for wrong in ["", "--server docs", "--variable A --folder b", "--folder b --value-stdin"] {
        to_ana("grant", wrong).run().with_code(2);
    }

    let said = things.map(|what| to_ana("revoke", what).text());
    assert_has(&said[2], "Ana has no grant");
    to_ana("revoke", things[0]).run().with_code(1);
}

#[test]
fn a_variables_value_comes_on_standard_input_and_is_never_printed() {
    let town = Town::in_sandbox(Sandbox::new().with_env(variable::SECRETS, "file"));
    let prints = r#"acp:/bin/sh -c 'echo "it is [$DEPLOY]" >&2; exit 1'"#;
    town.sandbox.json(["agents", "add", "ana", "--runtime", prints]);
    let grant =
        || town.sandbox.cli("agents grant --agent ana --variable DEPLOY --value-stdin".split(' '));
    assert_eq!(grant().refusal().code, Code::InvalidInput);
    assert!(!grant().stdin("open sesame\r\n").json().to_string().contains("sesame"));
    let seen = town.sandbox.refusal(["ask", "--agent", "ana", "--wait", "Hello"]);
    assert_has(&seen.message, "[open sesame]");
}

#[test]
fn always_here_is_offered_remembered_and_forgotten() {
    let town = Town::with(&[]);
    let cli = |line: &str| town.sandbox.cli(line.split(' '));
    town.script(
        "ana",
        always(json!([{ "permission": "make test", "allowed": [{ "say": "Ran." }] }])),
    );
    cli("agents update --agent ana --approvals ask").json();
    town.ask("ana", "Test");
    let request = town.until_permission();
    assert_has(&cli("permissions list").text(), "--always allows from now on: run 'make test'");
    cli(&format!("permissions allow {} --always", text(&request["id"]))).json();
    assert_eq!(cli("ask --agent ana --wait Again").text(), "Ran.\n");
    assert_row(&cli("agents show --agent ana").text(), "run 'make test'");

    town.sandbox.json(["agents", "forget", "--agent", "ana", "run", "make test"]);
    town.ask("ana", "Once more");
    town.until_permission();
    assert_eq!(each(&cli("permissions list").json(), "title"), ["Run make test"]);
}
