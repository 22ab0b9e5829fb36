//! A task's worktree, when its city is copied, reset and restored.

use std::{fs, path::Path};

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
