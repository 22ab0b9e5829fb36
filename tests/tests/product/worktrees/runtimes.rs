//! Tasks on real runtimes.

use std::{fs, path::PathBuf};

use city_tests::{
    isolated,
    model::{Model, Reply},
    vendors,
};
use regex::Regex;
use serde_json::json;

use super::shop::{Shop, give, until_submitted};
use crate::town::{Town, assert_has};

#[test]
fn full_a_real_runtime_edits_a_document_for_a_task_and_the_owner_undoes_it() {
    isolated(|| {
        let town = Town::with(&[]);
        let original = "\u{feff}Rent is 900.\r\nDue on Monday.\r\n";
        let lease = town.sandbox.write("docs/lease.md", original);
        let path = lease.clone();
        let model = Model::start(move |request| match request.results.len() {
            0 => Reply::read(&path),
            1 => Reply::write(&path, "Rent is 950.\nDue on Monday.\n"),
            2 => Reply::city(
                "task_submit",
                json!({ "summary": "Raised", "files": ["docs/lease.md"] }),
            ),
            _ => Reply::text("The rent is raised."),
        });
        vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
        town.must("agents.add", json!({ "name": "ana", "runtime": "claude" }));
        town.must("agents.mount", json!({ "agent": "ana", "src": town.sandbox.folder("docs") }));

        let id = give(&town, json!({ "title": "Raise the rent" }));
        until_submitted(&town, &id);
        town.sandbox.json(["task", "settle", &id, "--quality", "4"]);
        assert!(model.requests()[0].mentions("Raise the rent"));
        assert_has(&fs::read_to_string(&lease).unwrap(), "Rent is 950.");
        let says = |verb| town.sandbox.cli(["worktree", verb, &id]).text();
        assert_has(&says("diff"), "- Rent is 900.\n+ Rent is 950.");
        assert_eq!(says("undo").trim(), "Undid 1 file.");
        assert_eq!(fs::read_to_string(&lease).unwrap(), original);
    });
}

#[test]
fn full_a_real_runtime_finds_its_worktree_by_its_prompt_and_commits_there() {
    isolated(|| {
        let shop = Shop::new();
        let place = Regex::new(r"`shop` is at `([^`]+)`").unwrap();
        let model = Model::start(move |request| {
            let folder = PathBuf::from(&place.captures(&request.body.to_string()).unwrap()[1]);
            match request.results.len() {
                0 => Reply::write(folder.join("sign.txt"), "Tea 4\n"),
                1 => {
                    let folder = shell_words::quote(folder.to_str().unwrap()).into_owned();
                    Reply::shell(&format!("cd {folder} && git add -A && git commit -qm Sign"))
                }
                2 => Reply::city("task_submit", json!({ "summary": "Painted" })),
                _ => Reply::text("The sign is up."),
            }
        });
        vendors::install(shop.sandbox.user_home(), &shop.sandbox.folder("runtimes"), &model);
        shop.must("agents.update", json!({ "agent": "ana", "runtime": "codex" }));

        let id = shop.done("");
        assert_eq!(shop.owner_runs("ls"), "hours.txt\nprices.txt");
        shop.says(&["merge", &id]);
        assert_eq!(shop.owner_runs("cat sign.txt; git log --format=%s"), "Tea 4\nSign\nFirst");
    });
}
