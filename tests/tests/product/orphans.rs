//! Nothing that an agent starts outlives it, or the core.
//!
//! Each test has a process namespace of its own, so every process that it lists is its own.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::process::{self, Command};

use city_tests::{isolated, sandbox::wait_for};
use serde_json::json;

use crate::town::{Town, text};

/// A plain child, an orphan, one in a session of its own, and a daemon, which has neither a parent
/// nor a session that leads back to the agent. None of them minds a hang-up.
const LITTER: &str = "trap '' HUP INT TERM; sleep 601 & (sleep 602 &); \
                      setsid sleep 603 & setsid sh -c 'sleep 604 &'; exec \"$@\"";

/// The command lines of all but this test and the namespace's first process.
pub fn processes() -> Vec<String> {
    let list = Command::new("ps").args(["-A", "-ww", "-o", "pid=,stat=,args="]).output().unwrap();
    let list = String::from_utf8_lossy(&list.stdout);
    let other = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let id: u32 = words[0].parse().unwrap();
        let expected = [1, process::id()].contains(&id) || words[2] == "ps";
        (!expected && !words[1].starts_with('Z')).then(|| words[2..].join(" "))
    };
    list.lines().filter_map(other).collect()
}

/// All but the core.
fn others() -> Vec<String> {
    processes().into_iter().filter(|line| !line.ends_with(" serve")).collect()
}

/// A town whose agent `ana` is in the middle of a turn, and has started all of [`LITTER`].
fn littered(kind: &str, caged: bool) -> Town {
    let town = Town::with(&[]);
    let script = json!({ "rules": [{ "steps": [{ "permission": "Go on?" }] }] });
    let scripted = town.sandbox.scripted_runtime("ana", &script);
    let program = if kind == "acp" { scripted.strip_prefix("acp:").unwrap() } else { "cat" };
    let runtime = format!("{kind}:/bin/sh -c {} sh {program}", shell_words::quote(LITTER));
    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    town.must("agents.update", json!({ "agent": "ana", "caged": caged, "approvals": "ask" }));
    town.must("agents.mount", json!({ "agent": "ana", "src": town.sandbox.folder("scripts") }));
    assert_eq!(others(), [""; 0], "an idle core has no child");

    town.ask("ana", "Start your tools.");
    if kind == "acp" {
        town.until_permission();
    }
    let running = wait_for("the litter", || {
        Some(others()).filter(|all| all.iter().filter(|it| it.starts_with("sleep 6")).count() == 4)
    });
    assert_eq!(running.iter().any(|line| line.contains("bwrap")), caged, "{running:#?}");
    town
}

#[track_caller]
fn assert_all_end() {
    wait_for("every process to end", || others().is_empty().then_some(()));
}

fn in_and_out_of_the_cage(kind: &str, end: impl Fn(&Town)) {
    for caged in [true, false] {
        let town = littered(kind, caged);
        end(&town);
        assert_all_end();
    }
}

#[test]
fn nothing_outlives_a_killed_core() {
    isolated(|| in_and_out_of_the_cage("acp", |town| _ = town.sandbox.kill_core()));
}

#[test]
fn nothing_in_a_terminal_outlives_a_killed_core() {
    isolated(|| in_and_out_of_the_cage("terminal", |town| _ = town.sandbox.kill_core()));
}

#[test]
fn nothing_outlives_a_stopped_core() {
    isolated(|| in_and_out_of_the_cage("acp", |town| _ = town.sandbox.json(["core", "stop"])));
}

#[test]
fn removing_an_agent_ends_its_processes_and_its_questions() {
    isolated(|| {
        in_and_out_of_the_cage("acp", |town| {
            town.must("agents.remove", json!({ "agent": "ana" }));
            assert_eq!(town.must("city.status", json!({}))["permissions"], json!([]));
        });
    });
}

#[test]
fn archiving_a_city_ends_its_processes() {
    isolated(|| {
        in_and_out_of_the_cage("acp", |town| {
            let other = town.must("cities.create", json!({ "name": "Other" }));
            town.sandbox.json(["cities", "use", text(&other["slug"])]);
            town.sandbox.json(["cities", "archive", "Product"]);
        });
    });
}
