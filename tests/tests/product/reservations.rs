//! Reservations: one holder for a path, however it is spelt and however many ask at once.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::BTreeSet;

use city_protocol::{Code, Result};
use serde_json::{Value, json};

use crate::{
    routing::{open, twins},
    town::{Town, assert_has, assert_refused, items, text},
};

fn reserve(town: &Town, agent: &str, path: &str) -> Result<Value> {
    town.call(agent, "reservation.add", json!({ "paths": [path] }))
}

/// Each is `agent path`.
fn held(town: &Town) -> BTreeSet<String> {
    let all = town.must("reservation.list", json!({}));
    let rows = items(&all).iter().flat_map(|row| {
        items(&row["paths"]).iter().map(|path| format!("{} {}", text(&row["agent"]), text(path)))
    });
    rows.collect()
}

/// Sixteen processes at once in each round. Gives what each round's processes were granted.
fn race(rounds: usize, path: impl Fn(usize, &str) -> String) -> Vec<Vec<String>> {
    let names: Vec<_> = (0..16).map(|n| format!("agent-{n}")).collect();
    let mut town = Town::with(&Vec::from_iter(names.iter().map(String::as_str)));
    let round = |round| {
        let start = |name: &String| {
            let path = path(round, name);
            let process = town.sandbox.cli(["reserve", &path, "--as", name, "--json"]).spawn();
            (format!("{name} {path}"), process)
        };
        let running: Vec<_> = names.iter().map(start).collect();
        let granted = running.into_iter().filter_map(|(row, process)| {
            let ended = process.wait_with_output().unwrap();
            let reply: Value = serde_json::from_slice(&ended.stdout).unwrap();
            assert!(ended.status.success() || reply["error"]["code"] == "conflict", "{reply}");
            ended.status.success().then_some(row)
        });
        granted.collect::<Vec<_>>()
    };
    let rounds: Vec<_> = (0..rounds).map(round).collect();
    town.kill();
    assert_eq!(held(&town), rounds.concat().into_iter().collect());
    rounds
}

#[test]
fn sixteen_processes_after_one_path_give_one_winner() {
    assert_eq!(race(1, |_, _| "src".to_owned()).concat().len(), 1);
}

#[test]
fn full_sixteen_processes_give_one_winner_and_lose_nothing_in_twenty_rounds() {
    let rounds = race(20, |round, _| format!("src/{round}"));
    assert!(rounds.iter().all(|winners| winners.len() == 1), "{rounds:?}");
    assert_eq!(race(20, |round, name| format!("src/{round}/{name}")).concat().len(), 320);
}

#[test]
fn a_held_folder_is_refused_by_every_spelling_mount_and_link() {
    let town = twins();
    let repo = town.mount("ana", "repo/README.md", "");
    town.sandbox.write("repo/src/auth/a.rs", "");
    town.must("agents.mount", json!({ "agent": "bo", "src": repo, "name": "code" }));
    assert_eq!(reserve(&town, "ana", "src/auth").unwrap()["paths"], json!(["repo/src/auth"]));

    let absolute = format!("{}/src/auth/new.rs", repo.display());
    let spellings = [&absolute, "src/x/../auth/a.rs", r"src\auth", "src/**", "code/src", "repo"];
    for path in spellings {
        assert_refused(reserve(&town, "bo", path), Code::Conflict, "ana holds `repo/src/auth`");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("src/auth", repo.join("login")).unwrap();
        assert_refused(reserve(&town, "bo", "login/a.rs"), Code::Conflict, "ana holds");
    }
    reserve(&town, "ana", ".env").unwrap();
    reserve(&town, "bo", "env").unwrap();

    town.mount("bo", "docs/a.md", "");
    assert_refused(reserve(&town, "bo", "src/db"), Code::InvalidInput, "one of: code, docs");
    reserve(&town, "bo", "docs/src/auth").unwrap();
}

#[test]
fn in_a_ledgers_repository_paths_start_from_its_top() {
    let town = twins();
    let repo = town.sandbox.folder("repo");
    town.sandbox.json(["ledger", "init", "repo", "--city", "product"]);
    let absolute = format!("{}/src/auth", repo.display());
    assert_eq!(reserve(&town, "ana", &absolute).unwrap()["paths"], json!(["src/auth"]));
    assert_refused(reserve(&town, "bo", "./src"), Code::Conflict, "ana holds `src/auth`");
}

#[test]
fn a_file_does_not_release_its_folder_and_only_the_owner_releases_anothers() {
    let town = twins();
    let words = town.sandbox.cli(["reserve", "src/auth", "--as", "ana", "--ttl-min", "5"]).text();
    assert_has(&words, "Reserved src/auth until ");
    let refusal = town.sandbox.refusal(["release", "src/auth/a.rs", "--as", "ana"]);
    assert_has(&refusal.message, "a part of `src/auth`");
    let theirs = json!({ "agent": "ana" });
    assert_refused(town.call("bo", "reservation.release", theirs), Code::Forbidden, "owner");
    assert_eq!(town.sandbox.json(["release", "--as", "bo"])["paths"], json!([]));

    assert_eq!(town.sandbox.json(["release", "--agent", "ana"])["paths"], json!(["src/auth"]));
    assert_eq!(town.sandbox.json(["reservations"]), json!([]));
}

#[test]
fn what_an_agent_held_is_freed_when_its_task_ends_or_it_leaves() {
    let mut town = twins();
    reserve(&town, "ana", "before").unwrap();
    let id = open(&town, json!({ "agent": "ana" }));
    reserve(&town, "ana", "during").unwrap();
    reserve(&town, "bo", "other").unwrap();
    town.must("task.abandon", json!({ "taskId": id }));
    assert_eq!(Vec::from_iter(held(&town)), ["bo other"]);

    reserve(&town, "ana", "after").unwrap();
    town.must("agents.remove", json!({ "agent": "bo" }));
    town.kill();
    assert_eq!(Vec::from_iter(held(&town)), ["ana after"]);
}

#[test]
fn full_a_reservation_expires_with_a_line_in_the_chronicle() {
    let town = twins();
    town.call("ana", "reservation.add", json!({ "paths": ["src"], "ttlMinutes": 1 })).unwrap();
    assert_refused(reserve(&town, "bo", "src"), Code::Conflict, "for another minute");
    let chronicle = || std::fs::read_to_string(town.folder.join("_polis/chronicle.md")).ok();
    city_tests::sandbox::wait_for("its end", || chronicle().filter(|it| it.contains("expired")));
    reserve(&town, "bo", "src").unwrap();
}
