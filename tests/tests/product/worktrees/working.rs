//! A task's own worktree, and what its agent can do from there.

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::json;

use super::shop::{Shop, until_submitted};
use crate::town::{always, assert_has, assert_refused, files, items, text};

#[test]
fn full_a_task_works_on_its_own_branch_from_its_base_and_leaves_the_checkout_alone() {
    let shop = Shop::new();
    shop.owner_runs(
        "git switch -qc autumn && echo Plums > fruit.txt && git add -A && git commit -qm Plums && \
         git switch -q main && echo 'Tea 9' > prices.txt && echo Draft > draft.txt && \
         git add draft.txt && echo KEY=4711 > .env && echo Old > built",
    );
    let checkout = shop.sandbox.folder("shop");
    let set = [
        "repository",
        "set",
        "shop",
        "--copy",
        ".e*",
        "--copy",
        "prices.txt",
        "--setup",
        "cp .env built",
    ];
    shop.sandbox.json(set);
    // A mount around the checkout must not open it either.
    shop.must("agents.mount", json!({ "agent": "ana", "src": shop.sandbox.user_home() }));
    let state = || {
        let mut all = files(&checkout);
        let git = checkout.join(".git");
        all.retain(|path, _| !path.starts_with(&git) || *path == git.join("index"));
        (all, shop.owner_runs("git symbolic-ref HEAD; git rev-parse main autumn"))
    };
    let before = state();

    let job = "cat fruit.txt prices.txt built; ls draft.txt ~/shop/draft.txt
        echo 'Tea 4' > prices.txt; git commit -qam Dearer; git update-ref refs/heads/main HEAD
        echo Mine > ~/shop/hours.txt; echo New > new.txt; : > .gitignore; rm built";
    let id = shop.give(job, json!({ "base": "autumn" }));
    until_submitted(&shop, &id);
    let (folder, branch) = shop.worktree(&id);
    let printed = shop.printed();
    assert!(printed.starts_with("Plums\nTea 3\nKEY=4711\n"), "{printed}");
    assert_eq!(printed.matches("No such file").count(), 2, "{printed}");
    assert_eq!(printed.matches("Read-only file system").count(), 1, "{printed}");
    let prompt = shop.prompt("ana", "Raise the prices");
    assert_has(&prompt, &format!("`shop` is at `{}`: you can change it", folder.display()));
    assert_has(&prompt, &format!("on the branch `{branch}`, made from `autumn`"));

    shop.at_rest(&id);
    assert_has(
        &shop.says(&["show", &id]),
        "changed  shop/.gitignore  +0 -2\nadded    shop/new.txt  +1 -0\n\
         changed  shop/prices.txt  +1 -1\n",
    );
    assert_has(&shop.says(&["diff", &id, "shop/prices.txt"]), "@@ -1 +1 @@\n-Tea 3\n+Tea 4");
    let log = shop.owner_runs(&format!("git log --format=%s {branch}"));
    assert_eq!(log, "Raise the prices\nDearer\nPlums\nFirst");
    assert_eq!(shop.owner_runs(&format!("git ls-tree {branch} .env")), "");
    assert_eq!(state(), before);
    let early = shop.call("owner", "worktree.merge", json!({ "taskId": id }));
    assert_refused(early, Code::WrongState, "not over");
}

#[test]
fn full_a_ledger_is_read_only_in_the_cage() {
    let shop = Shop::new();
    shop.sandbox.json(["ledger", "init", "shop"]);
    shop.owner_runs("git add -A && git commit -qm Ledger");
    let tries = "cat _polis/index.md > /dev/null && echo Read
        for try in 'echo x >> _polis/index.md' 'touch _polis/forged.md' 'mv _polis aside'
        do sh -c \"$try\" 2> /dev/null && echo \"$try\"; done; touch beside.txt && echo Beside";

    until_submitted(&shop, &shop.give(tries, json!({})));
    assert_eq!(shop.printed(), "Read\nBeside\n");
    shop.sandbox.write(shop.folder.join("agents/ana/job"), format!("cd ~/shop\n{tries}"));
    shop.outcome(&shop.ask("ana", "And in my checkout?"));
    assert_eq!(shop.printed(), "Read\nBeside\n");
    let changes = shop.must("changes.list", json!({}));
    assert_eq!(items(&changes).iter().map(|it| &it["files"]).collect::<Vec<_>>(), [1]);
    let forged = json!({ "agent": "ana", "path": "shop/_POLIS/forged.docx", "markdown": "Mine" });
    let refusal = shop.call("owner", "documents.save", forged).unwrap_err();
    assert_has(&refusal.message, "private to City Hall");
}

#[test]
fn full_a_task_that_waited_for_another_goes_on_from_its_unmerged_work() {
    let shop = Shop::new();
    let first = shop.done("echo 'Tea 4' > prices.txt");
    let next = json!({ "title": "Print them", "dependsOn": [first] });
    let second = shop.give("cp prices.txt sign.txt", next);
    shop.accept(&second);
    let changes = shop.must("worktree.changes", json!({ "taskId": second }));
    assert_eq!(items(&changes["branches"][0]["files"]).len(), 1, "{changes}");
    shop.says(&["merge", &second]);
    assert_eq!(shop.owner_runs("cat sign.txt"), "Tea 4");
}

#[test]
fn full_a_task_that_waited_for_several_has_the_work_of_all_or_is_told_of_their_conflict() {
    let shop = Shop::new();
    let jobs = ["echo 'Tea 4' > prices.txt", "echo Shut > hours.txt", "echo Hello > sign.txt"];
    let earlier = jobs.map(|job| shop.done(job));
    let rival = shop.done("echo 'Tea 5' > prices.txt");
    shop.says(&["merge", &earlier[2]]);
    shop.at_rest(&earlier[2]);

    let job = "cat prices.txt hours.txt sign.txt | tee all.txt";
    let last = shop.give(job, json!({ "title": "Print them", "dependsOn": earlier }));
    shop.accept(&last);
    assert_eq!(shop.printed(), "Tea 4\nShut\nHello\n");
    let changes = shop.must("worktree.changes", json!({ "taskId": last }));
    assert_eq!(items(&changes["branches"][0]["files"]).len(), 1, "{changes}");

    let torn = shop.give(job, json!({ "title": "Choose", "dependsOn": [earlier[0], rival] }));
    assert_has(text(&shop.until_hitch(&torn)["error"]["message"]), &shop.worktree(&rival).1);
    shop.must("worktree.retry", json!({ "taskId": torn, "base": "main" }));
    until_submitted(&shop, &torn);
    assert_eq!(shop.printed(), "Tea 3\nOpen\nHello\n");
}

#[test]
fn full_a_chair_that_answers_each_tasks_end_with_another_is_stopped_as_a_chain() {
    let shop = Shop::new();
    shop.job("true");
    let check = json!({ "met": [1], "evidence": ["I read it"], "quality": 4 });
    shop.script("bo", always(json!([{ "call": "task_check", "input": check }])));
    let task = json!({ "title": "Again", "agent": "ana", "checker": "bo" });
    shop.script("seat", always(json!([{ "call": "task_open", "input": task, "unlisted": true }])));
    shop.must("budget.set", json!({ "depth": 2 }));
    shop.ask("seat", "Begin");
    let chain =
        wait_for("a chain", || shop.must("city.status", json!({}))["chains"].get(0).cloned());
    assert_eq!(chain["agent"], "seat");
    assert_eq!(items(&shop.must("task.list", json!({}))).len(), 2);
}

#[test]
fn full_each_repository_that_a_task_names_has_a_worktree_which_its_checker_reads() {
    let shop = Shop::new();
    for name in ["site", "books"] {
        shop.owner_runs(&format!("git clone -q . ../{name}"));
        shop.must("agents.mount", json!({ "agent": "ana", "src": shop.sandbox.folder(name) }));
    }
    let verdict = json!({ "met": [1], "evidence": ["site/sign.txt:1"], "quality": 5 });
    shop.script("bo", always(json!([{ "call": "task_check", "input": verdict }])));
    let job = "echo 'Tea 4' > prices.txt; echo Dearer > ../site/sign.txt; touch ~/books/entry";
    let id = shop.give(job, json!({ "mounts": ["shop", "site"], "checker": "bo" }));
    let settlement = wait_for("the check", || {
        Some(shop.must("task.show", json!({ "taskId": id }))["settlement"].take())
            .filter(|it| it.is_object())
    });
    assert_eq!(settlement["citations"][0]["excerpt"], "Dearer");
    assert_has(&shop.printed(), "Read-only file system");
    let site = shop.worktree(&id).0.with_file_name("site");
    shop.prompt("bo", &format!("`{}`: read only", site.display()));

    assert_has(&shop.sandbox.refusal(["worktree", "merge", &id]).hint, "shop, site");
    shop.says(&["merge", &id, "--in", "site"]);
    assert_eq!(shop.owner_runs("cat prices.txt ../site/sign.txt"), "Tea 3\nDearer");
}

#[test]
fn a_committees_task_has_a_worktree_which_its_verifier_reads() {
    let shop = Shop::new();
    shop.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    shop.must("agents.add", json!({ "name": "cy", "runtime": "external" }));
    let id = shop.open(json!({ "participants": ["bo", "cy"], "authority": "execute" }));
    shop.play(&id, &[("bo", "respond"), ("cy", "respond"), ("owner", "synthesize")]);
    shop.job("echo 'Tea 4' > prices.txt");
    shop.verb(&id, "owner", "decide", json!({ "decisiveContributors": "bo" })).unwrap();
    shop.until_status(&id, "verifying");

    let read = shop.call("bo", "documents.read", json!({ "path": "shop/prices.txt" })).unwrap();
    assert_has(text(&read["text"]), "Tea 4");
    assert_eq!(shop.owner_runs("cat prices.txt"), "Tea 3");
}

#[test]
fn full_a_worktree_is_removed_only_when_all_its_work_is_on_a_branch_and_through_no_link() {
    let mut shop = Shop::new();
    let canary = shop.sandbox.write("elsewhere/canary.txt", "Alive");
    let job = "ln -s ~/elsewhere link; git switch -q --detach; echo Loose > loose.txt
        git add loose.txt; git commit -qm Loose; git switch -q -; git commit -q --allow-empty -m Own
        git switch -q --detach @{-1}; git init -q inner; git -C inner commit -q --allow-empty -m In
        touch \"$(git rev-parse --git-path index.lock)\"";
    let id = shop.give(job, json!({}));
    until_submitted(&shop, &id);
    let (folder, branch) = shop.worktree(&id);
    shop.sandbox.json(["task", "abandon", &id]);
    shop.at_rest(&id);
    shop.0.kill();
    assert_eq!(shop.needs(), ["A task's changes wait for your review"]);

    shop.says(&["keep", &id]);
    assert_has(text(&shop.until_hitch(&id)["error"]["message"]), "“inner” in it is a repository");
    assert_eq!(shop.needs(), ["A task's own copy needs you"]);
    fs::rename(folder.join("inner"), shop.sandbox.user_home().join("inner")).unwrap();
    fs::write(folder.join("late.txt"), "Added by hand").unwrap();
    shop.says(&["retry", &id]);
    assert!(shop.at_rest(&id)["worktrees"][0]["fate"].is_null() && folder.exists());

    shop.says(&["keep", &id]);
    wait_for("the worktree to go", || (!folder.exists()).then_some(()));
    shop.at_rest(&id);
    assert_eq!(fs::read_to_string(canary).unwrap(), "Alive");
    let kept = shop.owner_runs(&format!("git show {branch}:loose.txt {branch}:late.txt"));
    assert_eq!(kept, "Loose\nAdded by hand");
    assert_has(&shop.owner_runs(&format!("git log --format=%s {branch}")), "Own");
    assert_eq!(shop.owner_runs("git worktree list | wc -l"), "1");
    assert_eq!(shop.needs(), [""; 0]);
}
