//! Undo after the real runtimes' own tools and commands, in the cage.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_tests::{
    isolated,
    model::{Model, Reply},
    sandbox::wait_for,
    vendors,
};
use serde_json::{Value, json};

use super::undo;
use crate::town::{Town, files, items, text};

/// `script` is given `~/docs`, and how many tools the turn has used.
fn town_on(runtime: &str, script: fn(&Path, usize) -> Reply) -> (Town, PathBuf, Model) {
    let town = Town::with(&[]);
    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    let docs = town.mount("ana", "docs/plan.md", "Rent is 900.");
    let folder = docs.clone();
    let model = Model::start(move |request| script(&folder, request.results.len()));
    vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
    (town, docs, model)
}

fn rows(town: &Town, id: &Value) -> Vec<String> {
    let shown = town.must("changes.show", json!({ "changeId": id }));
    let row = |it: &Value| {
        let whose = if it["by"] == "other" { "other" } else { "agent" };
        format!("{whose} {} {}", text(&it["kind"]), text(&it["path"]))
    };
    items(&shown["files"]).iter().map(row).collect()
}

/// The owner saves while the model thinks, also a file that the agent then removes.
fn undoes_only_the_agent_s_work(runtime: &str) {
    let (town, docs, _model) = town_on(runtime, |docs, tools| {
        let owner = |name: &str| fs::write(docs.join(name), "owner").unwrap();
        match tools {
            0 => {
                ["plan.md", ".env"].into_iter().for_each(owner);
                Reply::shell("cd mounts/docs && git clean -fdXq && mv scan1.txt acme.txt")
            }
            1 => {
                owner("mine.txt");
                Reply::write(docs.join("new.md"), "agent")
            }
            _ => Reply::text("Tidied."),
        }
    });
    assert!(
        town.sandbox.command("git").args(["init", "-q"]).arg(&docs).status().unwrap().success()
    );
    for (name, text) in [(".gitignore", ".env\ndata/"), (".env", "old"), ("scan1.txt", "Acme")] {
        town.sandbox.write(docs.join(name), text);
    }
    town.sandbox.write(docs.join("data/shop.db"), vec![7; 3 << 20]);
    assert_eq!(town.outcome(&town.ask("ana", "Tidy up"))["text"], "Tidied.");

    let id = &town.must("changes.list", json!({}))[0]["id"];
    let listed = [
        "agent removed docs/.env",
        "agent removed docs/data/shop.db",
        "agent moved docs/acme.txt",
        "agent added docs/new.md",
        "other changed docs/.env",
        "other added docs/mine.txt",
        "other changed docs/plan.md",
    ];
    assert_eq!(rows(&town, id), listed);
    assert_eq!(undo(&town, id)["undone"], 4);
    let read = |name| fs::read_to_string(docs.join(name)).unwrap_or_default();
    let names = [".env", "plan.md", "mine.txt", "scan1.txt", "acme.txt", "new.md"];
    assert_eq!(names.map(read), ["owner", "owner", "owner", "Acme", "", ""]);
    assert!(fs::read(docs.join("data/shop.db")).unwrap() == vec![7; 3 << 20]);
}

#[test]
fn only_the_agent_s_work_is_undone_on_claude() {
    isolated(|| undoes_only_the_agent_s_work("claude"));
}

#[test]
fn full_only_the_agent_s_work_is_undone_on_the_other_runtimes() {
    isolated(|| {
        ["codex", "opencode", "kimi", "gemini"].into_iter().for_each(undoes_only_the_agent_s_work)
    });
}

#[test]
fn what_a_program_that_was_left_running_removes_can_be_had_again() {
    isolated(|| {
        let (town, docs, _model) = town_on("claude", |_, tools| match tools {
            0 => Reply::shell(
                "setsid sh -c 'until [ -e go ]; do sleep 0.05; done; rm mounts/docs/plan.md' >/dev/null 2>&1 &",
            ),
            _ => Reply::text("Started."),
        });
        let before = files(&docs);
        town.outcome(&town.ask("ana", "Start it"));
        town.release("ana");
        wait_for("the removal", || files(&docs).is_empty().then_some(()));
        town.must("agents.remove", json!({ "agent": "ana" }));
        let change =
            wait_for("its card", || items(&town.must("changes.list", json!({}))).first().cloned());
        assert_eq!(change["afterTurn"], true);
        town.must("changes.undo", json!({ "changeId": change["id"], "others": true }));
        assert_eq!(files(&docs), before);
    });
}
