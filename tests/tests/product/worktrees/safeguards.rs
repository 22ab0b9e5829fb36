//! A safeguard that cannot be read stops the work.

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::json;

use super::shop::Shop;
use crate::town::{assert_has, assert_refused};

#[test]
fn nobody_works_in_the_checkout_or_at_all_while_the_citys_journal_is_damaged() {
    let shop = Shop::new();
    shop.must("guardrail.add", json!({ "text": "Tea is dear", "command": "grep 4 prices.txt" }));
    for name in ["bo", "cy"] {
        shop.must("agents.add", json!({ "name": name, "runtime": "external" }));
    }
    let id = shop.open(json!({ "participants": ["bo", "cy"], "authority": "execute" }));
    shop.play(&id, &[("bo", "respond"), ("cy", "respond"), ("owner", "synthesize")]);
    let journal = shop.folder.join("journal.jsonl");
    let whole = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, whole.replace("Tea is dear", "Tea is free")).unwrap();
    assert_eq!(shop.must("city.verify", json!({}))["ok"], false);

    let job = "cd ~/shop; cd ~/.agents-city/.runtime/worktrees/*/*/shop; echo 'Tea 4' > prices.txt";
    shop.sandbox.write(shop.folder.join("agents/ana/job"), job);
    shop.verb(&id, "owner", "decide", json!({ "decisiveContributors": "bo" })).unwrap();
    assert_has(&shop.outcome(&shop.ask("ana", "Are you there?")).to_string(), "journal.jsonl");
    let save = json!({ "agent": "ana", "path": "shop/new.docx", "markdown": "Mine" });
    shop.call("owner", "documents.save", save).unwrap_err();
    assert_eq!(shop.prompts("ana"), [""; 0]);

    fs::write(&journal, whole).unwrap();
    assert_eq!(shop.must("city.verify", json!({}))["ok"], true);
    shop.until_status(&id, "verifying");
    assert_eq!(shop.owner_runs("cat prices.txt; git status -s"), "Tea 3");
}

#[test]
fn full_work_does_not_pass_while_the_approval_of_its_guardrail_cannot_be_read() {
    let shop = Shop::new();
    let guardrail = json!({ "text": "Tea is dear", "command": "grep 5 prices.txt" });
    shop.must("guardrail.add", guardrail);
    fs::write(shop.private.join("seen.txt"), b"\xff").unwrap();
    let id = shop.give("echo 'Tea 4' > prices.txt", json!({}));
    let task = || shop.must("task.show", json!({ "taskId": id }));
    wait_for("the work", || (task()["status"] == "submitted").then_some(()));
    shop.at_rest(&id);
    let settled = shop.call("owner", "task.settle", json!({ "taskId": id, "quality": 5 }));
    assert_refused(settled, Code::WrongState, "guardrail");
    assert_eq!(shop.needs(), ["A standing check’s command waits for your approval"]);
}
