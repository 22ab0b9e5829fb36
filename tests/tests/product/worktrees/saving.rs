//! Nothing that an agent made is dropped with its worktree.

use std::{fs, path::PathBuf};

use serde_json::json;

use super::shop::{Shop, until_submitted};
use crate::town::{always, assert_has, files, text, uses};

/// The files that are kept for a task, each with its text.
fn kept(shop: &Shop, id: &str) -> Vec<String> {
    assert_eq!(shop.at_rest(id)["worktrees"][0]["state"], "removed");
    let changes = shop.must("worktree.changes", json!({ "taskId": id }));
    let folder = PathBuf::from(text(&changes["branches"][0]["keptIn"]));
    assert_has(&shop.says(&["show", id]), &format!("are kept in {}.", folder.display()));
    let line = |(path, bytes): (PathBuf, Vec<u8>)| {
        let path = path.strip_prefix(&folder).ok()?.display().to_string();
        (!path.contains(".git/"))
            .then(|| format!("{path}: {}", String::from_utf8_lossy(&bytes).trim()))
    };
    files(&folder).into_iter().filter_map(line).collect()
}

#[test]
fn full_ignored_files_are_shown_and_kept_and_a_merge_delivers_those_that_were_handed_in() {
    let shop = Shop::new();
    shop.owner_runs(
        "printf '*.csv\\nout/\\nnode_modules/\\n' >> .gitignore && git commit -qam Ignore && \
         echo KEY=1 > .env && echo Old > seed.csv",
    );
    let set = [
        "repository",
        "set",
        "shop",
        "--copy",
        ".env",
        "--copy",
        "seed.csv",
        "--setup",
        "touch built",
    ];
    shop.sandbox.json(set);
    let submit = uses("submit", json!({ "files": ["shop/report.csv"] }));
    shop.sandbox.scripted_runtime("ana", &json!({ "rules": always(json!([submit])) }));
    let id = shop.done(
        "echo Total > report.csv; echo New > seed.csv; mkdir -p out/node_modules node_modules
         echo Draft > out/draft.txt; touch out/node_modules/x node_modules/x
         git init -q out/inner; echo Inner > out/inner/a; git init -q unborn; echo Unborn > unborn/b",
    );
    assert_eq!(shop.needs(), ["A task's changes wait for your review"]);
    assert_has(&shop.says(&["show", &id]), "ignored  shop/report.csv\n");

    shop.says(&["merge", &id]);
    let all = [
        "out/draft.txt: Draft",
        "out/inner/a: Inner",
        "report.csv: Total",
        "seed.csv: New",
        "unborn/b: Unborn",
    ];
    assert_eq!(kept(&shop, &id), all);
    assert_eq!(
        shop.owner_runs("cat report.csv seed.csv; git status -s; test ! -e out"),
        "Total\nOld"
    );
}

#[test]
fn an_abandoned_task_keeps_its_ignored_files_too() {
    let shop = Shop::new();
    let id = shop.give("echo Half > built", json!({}));
    until_submitted(&shop, &id);
    shop.sandbox.json(["task", "abandon", &id]);
    assert_eq!(shop.at_rest(&id)["worktrees"][0]["state"], "ready");
    shop.says(&["keep", &id]);
    assert_eq!(kept(&shop, &id), ["built: Half"]);
}

#[test]
fn full_work_in_a_submodule_is_shown_saved_merged_and_pushed() {
    let shop = Shop::new();
    shop.owner_runs(
        "git clone -q --bare . ../lib.git && git clone -q --bare . ../hub.git && \
         git remote add origin ../hub.git && for it in lib unused; do \
         git -c protocol.file.allow=always submodule -q add ../lib.git $it; done && \
         git commit -qm Libs && git submodule -q deinit unused",
    );
    let id = shop.done(
        "cat lib/prices.txt; echo 'Tea 4' > lib/prices.txt; git -C lib commit -qam Dearer
         echo Plums > lib/fruit.txt; echo Built > lib/built; echo Stray > unused/stray.txt",
    );
    assert_eq!(shop.printed(), "Tea 3\n");
    let shown = shop.says(&["show", &id]);
    assert_has(&shown, "added    shop/lib/fruit.txt  +1 -0\nchanged  shop/lib/prices.txt  +1 -1\n");
    assert_has(&shop.says(&["diff", &id, "shop/lib/prices.txt"]), "-Tea 3\n+Tea 4");
    assert_eq!(shop.owner_runs("cat lib/prices.txt; git status -s"), "Tea 3");

    let (_, branch) = shop.worktree(&id);
    shop.says(&["push", &id, "--no-pull-request"]);
    assert_eq!(shop.owner_runs(&format!("git -C ../lib.git show {branch}:fruit.txt")), "Plums");
    assert_eq!(kept(&shop, &id), ["lib/built: Built", "unused/stray.txt: Stray"]);
    shop.says(&["merge", &id]);
    let after = "cat lib/prices.txt lib/fruit.txt; git status -s; git -C lib log -2 --format=%s; \
                 git -C lib worktree list | wc -l";
    assert_eq!(shop.owner_runs(after), "Tea 4\nPlums\nRaise the prices\nDearer\n1");
}

#[test]
fn a_task_cannot_harm_the_owners_repository_and_its_own_branches_and_stash_are_kept() {
    let shop = Shop::new();
    shop.owner_runs("echo Draft > hours.txt && git stash -q && git branch autumn");
    let state =
        "git for-each-ref refs/heads/main refs/heads/autumn refs/stash; git fsck --no-dangling";
    let before = shop.owner_runs(state);
    let first = shop.done(
        "git stash pop; git switch -qc side; echo Side > side.txt; git add -A; git commit -qm Side
         git switch -q -; git branch -f autumn side; echo Aside > prices.txt; git stash -q",
    );
    let second = shop.done("echo 'Tea 4' > prices.txt; rm -rf ~/shop/.git/* ~/shop/.git");
    assert_eq!(shop.owner_runs(state), before);
    let kept =
        "for it in $(git branch --list 'city-hall/kept/*'); do git diff --name-only main $it; done";
    assert_eq!(shop.owner_runs(kept), "side.txt\nprices.txt");
    assert!(!shop.worktree(&first).0.exists());
    assert_eq!(fs::read_to_string(shop.worktree(&second).0.join("prices.txt")).unwrap(), "Tea 4\n");
    shop.says(&["merge", &second]);
    assert_eq!(shop.owner_runs("cat prices.txt"), "Tea 4");
}
