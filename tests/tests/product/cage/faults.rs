//! Computers and launches on which the cage does not work.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use city_tests::sandbox::Sandbox;
use serde_json::json;

use super::probe::quoted;
use crate::town::{Town, always, assert_has, text};

const BWRAP: &str = "/usr/bin/bwrap";

/// A town whose core finds that bubblewrap fails with these words, until the file that is given
/// is removed. Only that core's view of the system is changed.
fn failing_with(words: &str) -> (Town, PathBuf) {
    let sandbox = Sandbox::new();
    let (fault, real) = (sandbox.write("fault", words), sandbox.folder("system").join("real"));
    fs::copy(BWRAP, &real).unwrap();
    let script = format!(
        "#!/bin/sh\n/bin/cat {} >&2 2>&- && exit 1\nexec {} \"$@\"\n",
        quoted(&fault),
        quoted(real)
    );
    let stand_in = sandbox.write("system/bwrap", script);
    fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755)).unwrap();
    let line = format!(
        "bwrap --dev-bind / / --ro-bind {} {BWRAP} agents-city cities list",
        quoted(stand_in)
    );
    sandbox.shell(&line).text();

    let town = Town::in_sandbox(sandbox);
    let edits =
        json!({ "permission": "notes.md", "kind": "edit", "allowed": [{ "say": "Edited. " }] });
    town.script(
        "ana",
        always(json!([edits, { "permission": "make", "allowed": [{ "say": "Ran." }] }])),
    );
    (town, fault)
}

#[test]
fn a_computer_with_no_cage_says_so_and_asks_before_each_command_until_it_is_mended() {
    let (town, fault) = failing_with("bwrap: No permissions to create new namespace");
    town.must("agents.update", json!({ "agent": "ana", "approvals": "never" }));
    let heard = town.listen(town.owner());
    let asked = town.ask("ana", "Build it.");
    let permission = town.until_permission();
    assert_has(text(&permission["title"]), "make");
    town.must("permission.answer", json!({ "id": permission["id"], "answer": "deny" }));
    assert_has(text(&town.outcome(&asked)["text"]), "Edited.");

    let cage = town.must("city.status", json!({}))["cage"].take();
    assert_eq!(cage["kind"], "none");
    assert_has(text(&cage["problem"]["message"]), "an uncaged agent has your power");
    assert_has(&heard.lock().unwrap(), "It runs with no cage.");

    fs::remove_file(fault).unwrap();
    assert_eq!(town.must("cage.check", json!({}))["kind"], "bubblewrap");
    assert_has(text(&town.outcome(&town.ask("ana", "Build it."))["text"]), "Ran.");
}

#[test]
fn a_shortage_that_an_agent_could_cause_lets_nobody_out() {
    for words in ["bwrap: Resource temporarily unavailable", "bwrap: namespaces exceeded (ENOSPC)"]
    {
        let (town, _) = failing_with(words);
        let error = town.outcome(&town.ask("ana", "Build it."))["error"].take();
        assert_eq!(error["code"], "cage_failed");
        assert_has(text(&error["message"]), words);
        assert_eq!(town.must("cage.check", json!({}))["kind"], "bubblewrap");
        assert_eq!(town.prompts("ana"), [""; 0]);
    }
}
