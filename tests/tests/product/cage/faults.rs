//! Computers and launches on which the cage does not work.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use city_tests::{
    isolated,
    sandbox::{Sandbox, wait_for},
};
use serde_json::json;

use super::probe::quoted;
use crate::{
    orphans::processes,
    town::{Town, always, assert_has, text},
};

const BWRAP: &str = "/usr/bin/bwrap";

/// A town whose core runs these lines ahead of bubblewrap, which is `$real` to them. Only that
/// core's view of the system is changed.
fn meddled_with(sandbox: Sandbox, lines: &str) -> Town {
    let real = sandbox.folder("system").join("real");
    fs::copy(BWRAP, &real).unwrap();
    let script = format!("#!/bin/sh\nreal={}\n{lines}\nexec \"$real\" \"$@\"\n", quoted(real));
    let stand_in = sandbox.write("system/bwrap", script);
    fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755)).unwrap();
    let line = format!(
        "bwrap --dev-bind / / --ro-bind {} {BWRAP} agents-city cities list",
        quoted(stand_in)
    );
    sandbox.shell(&line).text();
    Town::in_sandbox(sandbox)
}

/// A town whose core finds that bubblewrap fails with these words, until the file that is given
/// is removed.
pub fn failing_with(words: &str) -> (Town, PathBuf) {
    let sandbox = Sandbox::new();
    let fault = sandbox.write("fault", words);
    let town = meddled_with(sandbox, &format!("/bin/cat {} >&2 2>&- && exit 1", quoted(&fault)));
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
    town.must("cage.agree", json!({ "agreed": true }));
    let heard = town.listen(town.owner());
    let asked = town.ask("ana", "Build it.");
    let permission = town.until_permission();
    assert_has(text(&permission["title"]), "make");
    town.must("permission.answer", json!({ "id": permission["id"], "answer": "deny" }));
    assert_has(text(&town.outcome(&asked)["text"]), "Edited.");

    let cage = town.must("city.status", json!({}))["cage"].take();
    assert_eq!(cage["kind"], "none");
    assert_has(text(&cage["problem"]["message"]), "with your power");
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

#[test]
fn a_cage_that_is_killed_as_it_is_tried_lets_nobody_out() {
    let town = meddled_with(Sandbox::new(), "kill -9 $$");
    assert_eq!(town.must("cage.check", json!({}))["kind"], "bubblewrap");
}

/// Each way of starting bubblewrap is held where its child waits for it, tied to nobody's life.
fn end_half_built_cages(end: impl Fn(&Sandbox)) {
    const HOLD: &str = "--unshare-user --info-fd 8 --userns-block-fd 9";
    let (check, trial, terminal) = ("/bin/sh -c :", "for path do", "--default-signal");
    for words in [check, trial, "rev-parse", "scripted-agent", terminal] {
        let sandbox = Sandbox::new();
        let founding = "mkfifo silent && git init -q shop && cd shop && \
            git -c user.name=Owner -c user.email=owner@example.com commit -qm First --allow-empty";
        sandbox.shell(founding).text();
        let silent = quoted(sandbox.user_home().join("silent"));
        let held = format!(r#"exec "$real" {HOLD} "$@" 8>/dev/null 9<>{silent}"#);
        let town = meddled_with(sandbox, &format!(r#"case "$*" in *"{words}"*) {held}; esac"#));
        if words == terminal {
            town.must("agents.add", json!({ "name": "ana", "runtime": "terminal:/bin/cat" }));
            town.ask("ana", "Count the stock.");
        } else {
            town.script("ana", json!([]));
            let shop = town.sandbox.folder("shop");
            town.must("agents.mount", json!({ "agent": "ana", "src": shop }));
            town.must("task.open", json!({ "title": "Count the stock", "agent": "ana" }));
        }
        let count_held = || processes().iter().filter(|line| line.contains(HOLD)).count();
        wait_for(&format!("`{words}` to be held"), || (count_held() >= 2).then_some(()));
        end(&town.sandbox);
        wait_for(&format!("all to end after `{words}`"), || processes().is_empty().then_some(()));
    }
}

#[test]
fn full_no_half_built_cage_outlives_a_killed_core() {
    isolated(|| end_half_built_cages(|sandbox| _ = sandbox.kill_core()));
}

#[test]
fn full_no_half_built_cage_outlives_a_stopped_core() {
    isolated(|| end_half_built_cages(|sandbox| _ = sandbox.json(["core", "stop"])));
}
