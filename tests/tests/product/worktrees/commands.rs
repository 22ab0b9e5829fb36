//! Set-up commands and guardrails' commands.

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::json;

use super::shop::{Shop, until_submitted};
use crate::town::{assert_has, assert_refused, text};

#[test]
fn full_a_base_or_set_up_that_fails_waits_for_the_owner_and_wakes_nobody() {
    let shop = Shop::new();
    let path = shop.sandbox.folder("shop");
    shop.sandbox.write("private.txt", "The safe opens with 4711.");
    let setup = "echo Installing; cat ~/private.txt";
    shop.must("repository.set", json!({ "path": path, "setup": setup }));
    let elsewhere = json!({ "path": shop.sandbox.folder("bin"), "setup": "true" });
    assert_refused(shop.call("owner", "repository.set", elsewhere), Code::NotFound, "not a git");

    let id = shop.give("true", json!({ "base": "--output=x" }));
    assert_has(text(&shop.until_hitch(&id)["error"]["message"]), "no branch, tag or commit");
    assert_eq!(shop.needs(), ["A task's own copy needs you"]);
    let waiting = shop.must("task.show", json!({ "taskId": id }))["waiting"].take();
    assert_eq!(json!([waiting["hindrance"], waiting["needsOwner"]]), json!(["hitch", true]));
    shop.says(&["retry", &id, "--base", "main"]);
    let failure = shop.until_hitch(&id)["error"]["message"].take();
    assert_has(text(&failure), "set-up command of shop exited with code 1.\nInstalling\n");
    assert_has(text(&failure), "No such file");

    // As in a city that has come from another computer.
    fs::remove_file(shop.private.join("seen.txt")).unwrap();
    shop.says(&["retry", &id, "--approve", setup]);
    assert_eq!(shop.until_hitch(&id)["unapproved"], setup);
    shop.says(&["retry", &id, "--approve", setup]);
    assert_eq!(shop.until_hitch(&id)["error"]["message"], failure);
    assert_eq!(shop.prompts("ana"), [""; 0]);

    shop.says(&["retry", &id, "--without-setup"]);
    shop.accept(&id);
    assert_eq!(shop.at_rest(&id)["worktrees"][0]["state"], "removed");
    assert_eq!(shop.owner_runs("git branch --format='%(refname:short)'"), "main");
}

#[test]
fn full_work_goes_back_until_a_guardrails_command_passes_in_the_cage() {
    let shop = Shop::new();
    shop.sandbox.write("private.txt", "The safe opens with 4711.");
    let command = "test ! -e ~/private.txt && echo \"It says $(cat prices.txt)\" && \
                   grep -q 'Tea 5' prices.txt";
    shop.must("guardrail.add", json!({ "text": "Tea costs five", "command": command }));
    shop.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    shop.call("bo", "guardrail.add", json!({ "text": "Unread", "command": "false" })).unwrap();

    let raise = "echo \"Tea $(($(cut -c5 prices.txt) + 1))\" > prices.txt";
    let id = shop.give(raise, json!({}));
    assert_has(&shop.prompt("ana", "exited with code 1 in shop"), "It says Tea 4");
    let task = until_submitted(&shop, &id);
    assert_eq!(task["tries"].as_array().unwrap().len(), 1);
    let runs = shop.at_rest(&id)["runs"].take();
    let passed = json!({ "command": command, "mount": "shop", "passed": true, "ending": "passed",
        "output": "It says Tea 5" });
    assert_eq!(runs, json!([passed]));
    shop.accept(&id);
}

#[test]
fn nothing_settles_while_a_command_runs_and_abandoning_the_task_ends_it() {
    let shop = Shop::new();
    shop.must("guardrail.add", json!({ "text": "Slow", "command": "sleep 3000" }));
    let id = shop.give("echo 'Tea 4' > prices.txt", json!({}));
    let doing = || shop.must("worktree.get", json!({ "taskId": id }))["doing"].take();
    wait_for("the command to start", || (doing() == "guardrails").then_some(()));
    let settled = shop.call("owner", "task.settle", json!({ "taskId": id, "quality": 5 }));
    assert_refused(settled, Code::WrongState, "guardrail");

    shop.sandbox.json(["task", "abandon", &id]);
    let workplace = shop.at_rest(&id);
    assert_eq!((&workplace["runs"], &workplace["hitch"]), (&json!([]), &json!(null)));
}

#[test]
#[cfg(target_os = "linux")]
fn full_a_set_up_command_is_ended_when_its_agent_loses_a_grant_or_it_is_changed_or_removed() {
    use crate::cage::revoking::{DAEMON, Pulse};

    let shop = Shop::new();
    let cache = shop.sandbox.folder("cache");
    let grant = json!({ "agent": "ana", "grant": { "type": "variable", "name": "SHOP_TOKEN" } });
    shop.must("agents.grant", grant.clone());
    shop.must(
        "agents.grant",
        json!({ "agent": "ana", "grant": { "type": "folder", "path": cache } }),
    );
    shop.sandbox.write("cache/daemon", DAEMON);
    let setup = "cd ~/cache && . ./daemon && until [ -e go ]; do sleep 0.02; done";
    shop.must("repository.set", json!({ "path": shop.sandbox.folder("shop"), "setup": setup }));
    let id = shop.give("true", json!({}));

    let first = Pulse::of(&cache, 0);
    shop.must("agents.revoke", grant);
    first.assert_writes_no_more();

    let set = |setup: &str| {
        shop.must("repository.set", json!({ "path": shop.sandbox.folder("shop"), "setup": setup }))
    };
    let second = Pulse::of(&cache, 1);
    set(&format!("true; {setup}"));
    second.assert_writes_no_more();
    let third = Pulse::of(&cache, 2);
    set("");
    third.assert_writes_no_more();
    shop.accept(&id);
}
