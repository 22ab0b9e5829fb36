//! A task's worktree, when its city is copied, reset and restored.

use std::{fs, path::Path};

use city_protocol::frame::variable;
use city_tests::sandbox::wait_for;
use serde_json::json;

use super::shop::{Shop, until_submitted};
use crate::town::{assert_has, files, text};

#[test]
fn a_copy_touches_only_its_own_mounts_once_resumed_and_a_reset_keeps_the_work() {
    let shop = Shop::new();
    let id = shop.give("echo Plums > fruit.txt", json!({}));
    until_submitted(&shop, &id);
    shop.at_rest(&id);
    let (sandbox, (folder, branch)) = (&shop.sandbox, shop.worktree(&id));
    let repository = files(&sandbox.folder("shop"));
    let workplace = |city: &str| {
        let owner = shop.owner().in_city(city);
        shop.call_with(&owner, "worktree.get", json!({ "taskId": id })).unwrap()
    };

    sandbox.json(["export", "product.zip"]);
    sandbox.json(["import", "product.zip", "--name", "Copy", "--same-places"]);
    assert!(workplace("Copy")["doing"].is_null());
    sandbox.json(["import", "product.zip", "--name", "Bare", "--without", "shop"]);
    sandbox.json(["resume", "--city", "Bare"]);
    let hitch =
        wait_for("a hitch", || Some(workplace("Bare")["hitch"].take()).filter(|it| it.is_object()));
    assert_has(&hitch.to_string(), "No agent can change");
    sandbox.json(["reset"]);
    sandbox.json(["restore"]);
    assert_eq!(shop.worktree(&id), (folder.clone(), branch.clone()));
    assert!(files(&sandbox.folder("shop")) == repository);

    sandbox.json(["resume", "--city", "Copy"]);
    let copy = wait_for("its own branch", || {
        Some(workplace("Copy")).filter(|it| it["worktrees"][0]["branch"] != *branch)
    });
    for folder in [folder, Path::new(text(&copy["folder"])).join("shop")] {
        assert_eq!(fs::read_to_string(folder.join("fruit.txt")).unwrap(), "Plums\n");
    }
}

#[test]
fn full_an_unfinished_worktree_goes_on_when_the_home_has_moved_and_git_has_forgotten_it() {
    for afterwards in ["true", "git worktree prune"] {
        let shop = Shop::new();
        let id = shop.give("echo Plums > fruit.txt; git add -A; git commit -qm Plums", json!({}));
        until_submitted(&shop, &id);
        shop.at_rest(&id);
        fs::write(shop.worktree(&id).0.join("late.txt"), "By hand").unwrap();
        shop.sandbox.json(["core", "stop"]);
        let moved = shop.sandbox.user_home().join("moved");
        fs::rename(shop.sandbox.home(), &moved).unwrap();
        shop.owner_runs(afterwards);

        let cli = |words: &[&str]| shop.sandbox.cli(words).env(variable::HOME, &moved);
        assert_has(&cli(&["worktree", "show", &id]).text(), "added    shop/late.txt");
        cli(&["task", "settle", &id, "--quality", "5"]).text();
        cli(&["worktree", "merge", &id]).text();
        assert_eq!(shop.owner_runs("git log -1 --format=%s main~"), "Plums");
        assert_eq!(shop.owner_runs("cat fruit.txt late.txt; git status -s"), "Plums\nBy hand");
        wait_for("its note to go", || {
            (shop.owner_runs("git worktree list | wc -l") == "1").then_some(())
        });
        cli(&["core", "stop"]).text();
    }
}
