//! Merging, asking for changes, and pushing.

use std::fs;

use city_protocol::Code;
use serde_json::json;

use super::shop::{Shop, until_submitted};
use crate::town::{assert_has, assert_refused};

#[test]
fn a_merge_takes_only_what_was_read_and_spares_the_owners_uncommitted_work() {
    let shop = Shop::new();
    let id = shop.done("echo 'Tea 4' > prices.txt");
    let (folder, _) = shop.worktree(&id);
    let read = shop.must("worktree.changes", json!({ "taskId": id }))["branches"][0].take();
    shop.job("echo 'Cake 5' >> prices.txt");
    shop.says(&["revise", &id, "Add the cake"]);
    shop.prompt("ana", "Add the cake");
    shop.accept(&id);
    let stale = json!({ "taskId": id, "version": read["version"] });
    assert_refused(shop.call("owner", "worktree.merge", stale), Code::Conflict, "since you read");

    shop.owner_runs(
        "echo Later > news.txt && git add -A && git commit -qm News && echo Shut > hours.txt && \
         echo 'Tea 9' > prices.txt && printf '#!/bin/sh\\ntouch hooked' > .git/hooks/post-merge && \
         chmod +x .git/hooks/post-merge",
    );
    let refusal = shop.sandbox.refusal(["worktree", "merge", &id]);
    assert_has(&refusal.message, "overwrite your uncommitted work in prices.txt.");
    // A staged version that no file has stays in the way, and the file then has its name again.
    shop.owner_runs("echo 'Tea 8' > prices.txt; git add prices.txt; echo 'Tea 9' > prices.txt");
    shop.owner_runs("echo Older > 'prices (your version).txt'");
    shop.sandbox.refusal(["worktree", "merge", &id, "--set-aside"]);
    assert_eq!(shop.owner_runs("cat prices*; git restore --staged prices.txt"), "Older\nTea 9");

    assert_eq!(shop.says(&["merge", &id, "--set-aside"]).trim(), "Merged into main.");
    let mine = shop.owner_runs("cat *'version).txt' *'version 2).txt' && rm *version*");
    assert_eq!(mine, "Older\nTea 9");
    assert_has(&shop.sandbox.refusal(["worktree", "discard", &id]).message, "already accepted");
    let after = shop.owner_runs("cat prices.txt news.txt; git status -s; git log -1 --format=%s");
    assert_eq!(after, "Tea 4\nCake 5\nLater\n M hours.txt\nMerge: Raise the prices");
    shop.at_rest(&id);
    assert!(!folder.exists());
    assert_eq!(shop.owner_runs("git branch --format='%(refname:short)'"), "main");
    assert_has(&shop.says(&["diff", &id]), "-Tea 3\n+Tea 4\n+Cake 5");
}

#[test]
fn full_a_conflict_is_explained_changes_nothing_and_can_be_given_to_the_agent() {
    let shop = Shop::new();
    let id = shop.done("echo 'Tea 4' > prices.txt");
    shop.says(&["keep", &id]);
    shop.at_rest(&id);
    shop.owner_runs("echo 'Green tea 3' > prices.txt && git commit -qam Green");
    let changes = shop.must("worktree.changes", json!({ "taskId": id }));
    assert_eq!(changes["branches"][0]["conflicts"], json!(["prices.txt"]));
    let refusal = shop.sandbox.refusal(["worktree", "merge", &id]);
    assert_has(&refusal.message, "“main” has changed the same parts of prices.txt");
    assert_eq!(shop.owner_runs("git status -s; git log -1 --format=%s"), "Green");

    shop.job("cat prices.txt; echo 'Green tea 4' > prices.txt");
    shop.says(&["revise", &id, "--resolve"]);
    shop.prompt("ana", "A merge of main has been begun");
    shop.accept(&id);
    assert_has(&shop.printed(), "Tea 4\n=======\nGreen tea 3\n");
    assert_has(&shop.says(&["diff", &id]), "-Green tea 3\n+Green tea 4");

    shop.owner_runs("git switch -qc other");
    shop.says(&["merge", &id]);
    let after = shop.owner_runs("git show main:prices.txt; cat prices.txt");
    assert_eq!(after, "Green tea 4\nGreen tea 3");
}

#[test]
fn full_a_branch_is_pushed_and_its_pull_request_opened_by_the_owners_own_programs() {
    let shop = Shop::new();
    let id = shop.give("echo 'Tea 4' > prices.txt", json!({ "title": "--web $(touch run)" }));
    shop.accept(&id);
    let (_, branch) = shop.worktree(&id);
    assert_has(&shop.sandbox.refusal(["worktree", "push", &id]).message, "no remote");

    shop.owner_runs("git init -q --bare ../hub.git && git remote add hub ../hub.git");
    let gh = "#!/bin/sh\n[ -e ~/signed-in ] || { echo 'Please log in' >&2; exit 4; }\n\
              printf '%s\\n' \"${PWD##*/}\" \"$@\" > ~/asked; echo https://forge.example/pull/7\n";
    shop.sandbox.write("bin/gh", gh);
    shop.owner_runs("chmod +x ../bin/gh");
    shop.sandbox.json(["cities", "private"]);
    assert_has(&shop.sandbox.refusal(["worktree", "push", &id]).message, "pushed nowhere");
    shop.sandbox.json(["cities", "private", "--off"]);
    let half = shop.sandbox.cli(["worktree", "push", &id]).run().with_code(1).stdout;
    assert_has(&half, "Pushed to hub.\nNo pull request was opened. gh said: Please log in");
    assert_eq!(shop.owner_runs(&format!("git -C ../hub.git show {branch}:prices.txt")), "Tea 4");

    shop.at_rest(&id);
    shop.sandbox.write("signed-in", "");
    assert_has(&shop.says(&["push", &id]), "Pull request: https://forge.example/pull/7");
    let asked = fs::read_to_string(shop.sandbox.user_home().join("asked")).unwrap();
    let start = format!(
        "shop\npr\ncreate\n--head={branch}\n--title=--web $(touch run)\n--body=All is well"
    );
    assert!(asked.starts_with(&start) && asked.ends_with("--base=main\n"), "{asked}");
    assert_eq!(shop.owner_runs("git status -s; cat prices.txt"), "Tea 3");
}

#[test]
fn full_discarded_work_leaves_no_branch_and_the_owners_files_as_they_were() {
    let shop = Shop::new();
    let branches = || shop.owner_runs("git branch --format='%(refname:short)'");
    let id = shop.give("echo 'Tea 4' > prices.txt", json!({}));
    until_submitted(&shop, &id);
    assert_has(&shop.sandbox.refusal(["worktree", "discard", &id]).message, "not over");
    shop.must("task.abandon", json!({ "taskId": id }));
    shop.at_rest(&id);
    let (folder, _) = shop.worktree(&id);
    let stale = json!({ "taskId": id, "version": "another" });
    assert_refused(shop.call("owner", "worktree.discard", stale), Code::Conflict, "since you read");
    assert_eq!(shop.says(&["discard", &id]).trim(), "The work is discarded.");
    shop.at_rest(&id);
    assert!(!folder.exists() && shop.needs().is_empty());
    assert_eq!(branches(), "main");
    assert_has(&shop.sandbox.refusal(["worktree", "merge", &id]).message, "were discarded");
    shop.owner_runs("git reflog expire --expire=now --all && git gc -q --prune=now");
    let found = shop.must("worktree.changes", json!({ "taskId": id }))["branches"][0].take();
    assert_eq!((&found["files"], &found["problem"]), (&json!([]), &json!(null)));

    let kept = shop.done("echo 'Tea 5' > prices.txt");
    shop.says(&["keep", &kept]);
    shop.at_rest(&kept);
    shop.owner_runs("git config merge.ff only && git commit -q --allow-empty -m Later");
    let changes = shop.must("worktree.changes", json!({ "taskId": kept }));
    assert_eq!(changes["branches"][0]["isBehind"], true);
    shop.owner_runs(&format!("git switch -q {}", shop.worktree(&kept).1));
    assert_has(&shop.sandbox.refusal(["worktree", "discard", &kept]).message, "your own folder");
    shop.owner_runs("echo Mine > mine.txt && git add mine.txt && git commit -q -m Mine");
    shop.owner_runs("git switch -q main");
    assert_has(&shop.sandbox.refusal(["worktree", "discard", &kept]).message, "not the task's");
    let branch = shop.worktree(&kept).1;
    shop.owner_runs(&format!("git branch -q -f {branch} {branch}~1"));
    shop.says(&["discard", &kept]);
    assert_eq!(branches(), "main");
    assert_eq!(shop.owner_runs("git status -s; cat prices.txt"), "Tea 3");
}

#[test]
fn what_the_owner_adds_in_a_finished_tasks_worktree_is_not_discarded() {
    let shop = Shop::new();
    let id = shop.done("echo 'Tea 4' > prices.txt");
    let (folder, _) = shop.worktree(&id);
    let there = |lines: &str| shop.owner_runs(&format!("cd '{}' && {lines}", folder.display()));
    let state = || there("git status -s; git rev-parse HEAD; cat *.txt");
    for (added, taken_back) in [
        ("echo Shut > hours.txt", "git checkout -q hours.txt"),
        ("echo Mine > mine.txt", "rm mine.txt"),
        ("echo Shut > hours.txt && git commit -qam Mine", "git reset -q --hard HEAD~1"),
    ] {
        there(added);
        let before = state();
        assert_has(&shop.sandbox.refusal(["worktree", "discard", &id]).message, "not the task's");
        assert_eq!(state(), before, "{added}");
        there(taken_back);
    }
    assert_eq!(shop.says(&["discard", &id]).trim(), "The work is discarded.");
}

#[test]
fn what_the_owner_adds_before_a_task_ends_outlasts_its_discarding() {
    let shop = Shop::new();
    let id = shop.give("echo 'Tea 4' > prices.txt", json!({}));
    until_submitted(&shop, &id);
    shop.at_rest(&id);
    let (folder, _) = shop.worktree(&id);
    let mine = "echo Shut > hours.txt && git commit -qam Mine && echo Draft > mine.txt";
    shop.owner_runs(&format!("cd '{}' && {mine}", folder.display()));
    shop.must("task.abandon", json!({ "taskId": id }));
    shop.at_rest(&id);
    shop.says(&["discard", &id]);
    shop.at_rest(&id);
    assert!(!folder.exists());
    assert_eq!(shop.owner_runs("git branch --format='%(refname:short)'"), "main");

    shop.owner_runs("git reflog expire --expire=now --all && git gc -q --prune=now");
    let kept = shop.owner_runs("git for-each-ref --format='%(refname)' refs/city-hall/discarded");
    assert_has(&kept, "/raise-the-prices-");
    let found = shop.owner_runs(&format!("git show {kept}~1:hours.txt {kept}:mine.txt"));
    assert_eq!(found, "Shut\nDraft");
}

#[test]
fn what_the_owner_only_staged_or_left_on_a_detached_head_outlasts_the_worktree() {
    let shop = Shop::new();
    let id = shop.done("echo 'Tea 4' > prices.txt");
    let (folder, branch) = shop.worktree(&id);
    let aside = |text: &str| {
        format!(
            "git checkout -q --detach && echo {text} > hours.txt && git commit -qam Mine && \
             git checkout -q {branch}"
        )
    };
    let staged = "echo Staged > hours.txt && git add hours.txt && git restore -s HEAD hours.txt";
    let (first, second) = (aside("Early"), aside("Late"));
    shop.owner_runs(&format!("cd '{}' && {first} && {second} && {staged}", folder.display()));
    shop.says(&["discard", &id]);
    shop.at_rest(&id);
    assert!(!folder.exists());

    shop.owner_runs("git reflog expire --expire=now --all && git gc -q --prune=now");
    let kept = "git for-each-ref --format='%(refname):hours.txt' refs/city-hall/kept";
    assert_eq!(shop.owner_runs(&format!("{kept} | xargs git show | sort")), "Early\nLate\nStaged");
}

#[test]
fn what_the_owner_has_staged_in_other_files_stays_staged_through_a_merge() {
    // With a filter of the owner's, the files are written by git in a cage.
    for setting in ["true", "git config filter.same.clean cat"] {
        let shop = Shop::new();
        let id = shop.done("echo 'Tea 4' > prices.txt");
        shop.owner_runs(&format!(
            "{setting} && echo Later > news.txt && git add -A && git commit -qm News && \
             echo Shut > hours.txt && echo Mine > mine.txt && git add -A && echo Ajar > hours.txt"
        ));
        assert_eq!(shop.says(&["merge", &id]).trim(), "Merged into main.");
        let after = shop.owner_runs("git status -s; git show :hours.txt; cat hours.txt prices.txt");
        assert_eq!(after, "MM hours.txt\nA  mine.txt\nShut\nAjar\nTea 4", "{setting}");
        shop.at_rest(&id);
        assert_eq!(shop.owner_runs("git for-each-ref refs/city-hall"), "", "{setting}");
    }
}

#[test]
fn a_staged_file_is_set_aside_like_any_other() {
    for setting in ["true", "git config filter.same.clean cat"] {
        let shop = Shop::new();
        let id = shop.done("echo 'Tea 4' > prices.txt; echo Hers > new.txt");
        let mine = "echo 'Tea 9' > prices.txt && echo Mine > new.txt && git add -A";
        shop.owner_runs(&format!("{setting} && {mine} && echo More >> new.txt"));
        shop.sandbox.refusal(["worktree", "merge", &id, "--set-aside"]);
        assert_eq!(shop.owner_runs("git status -s; git add -A"), "AM new.txt\nM  prices.txt");

        assert_eq!(shop.says(&["merge", &id, "--set-aside"]).trim(), "Merged into main.");
        let after = shop.owner_runs("cat *version* new.txt prices.txt; git status -s -uno");
        assert_eq!(after, "Mine\nMore\nTea 9\nHers\nTea 4", "{setting}");
    }
}

#[test]
fn work_that_was_merged_by_hand_can_still_be_decided_on() {
    let shop = Shop::new();
    let id = shop.done("echo 'Tea 4' > prices.txt");
    let (folder, branch) = shop.worktree(&id);
    shop.owner_runs(&format!("git merge -q {branch}"));
    assert_eq!(shop.says(&["merge", &id]).trim(), "Merged into main.");
    shop.at_rest(&id);
    assert!(!folder.exists() && shop.needs().is_empty());
}

#[test]
fn full_a_copied_file_that_the_agent_commits_is_in_no_commit_of_its_branch() {
    let shop = Shop::new();
    shop.owner_runs("echo KEY=4711 > .env");
    shop.sandbox.json(["repository", "set", "shop", "--copy", ".env"]);
    let job =
        "echo 'Tea 4' > prices.txt; git commit -qam Dearer; git add -f .env; git commit -qm Key
        echo Plums > fruit.txt; git add fruit.txt; git commit -qm Fruit; git log --format=%s";
    let id = shop.done(job);
    assert_eq!(shop.printed(), "Fruit\nKey\nDearer\nFirst\n");
    shop.says(&["merge", &id]);
    assert_eq!(shop.owner_runs("git log --format=%s"), "Raise the prices\nDearer\nFirst");
    assert_eq!(shop.owner_runs("git log --all -- .env; cat fruit.txt .env"), "Plums\nKEY=4711");
}

#[test]
fn full_a_merge_is_refused_while_any_worktree_is_in_the_middle_of_something() {
    let shop = Shop::new();
    shop.owner_runs(
        "git switch -qc rival && echo Late > hours.txt && git commit -qam Late && git switch -q main \
         && echo Early > hours.txt && git commit -qam Early && echo Noon > hours.txt \
         && git commit -qam Noon && git worktree add -q ../fix -b fix",
    );
    let id = shop.done("echo 'Tea 4' > prices.txt");
    let before = shop.owner_runs("git for-each-ref");
    for place in ["shop", "fix"] {
        for (begin, operation, end) in [
            ("git rebase rival", "a rebase", "rebase --abort"),
            ("git rebase --apply rival", "a rebase", "rebase --abort"),
            (
                "git format-patch -1 rival --stdout | git am",
                "the applying of patches",
                "am --abort",
            ),
            ("git merge rival", "a merge", "merge --abort"),
            ("git cherry-pick rival", "a cherry-pick", "cherry-pick --abort"),
            ("git revert --no-edit HEAD~", "a revert", "revert --abort"),
            ("git bisect start HEAD HEAD~2", "a bisection", "bisect reset"),
        ] {
            shop.owner_runs(&format!("cd ../{place}; {begin}; true"));
            let folder = shop.sandbox.folder(place);
            let says = format!("{operation} is unfinished in {}.", folder.display());
            assert_has(&shop.sandbox.refusal(["worktree", "merge", &id]).message, &says);
            shop.owner_runs(&format!("cd ../{place}; git {end}"));
        }
    }
    assert_eq!(shop.owner_runs("git for-each-ref"), before);
    assert_eq!(shop.says(&["merge", &id]).trim(), "Merged into main.");
}
