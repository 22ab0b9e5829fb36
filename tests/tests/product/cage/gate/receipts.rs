//! The hosts on a turn's receipt, and their sum.

use city_tests::{sandbox::wait_for, with_internet};
use serde_json::{Value, json};

use super::{POST, Probe, meanwhile, town_with, until_asked};
use crate::town::{Town, assert_has, items};

/// Each host with its passage, and whether anything was sent to it.
fn hosts(receipt: &Value) -> Value {
    let mut all = items(&receipt["hosts"]).to_vec();
    all.sort_by_key(|it| it["host"].to_string());
    all.iter().map(|it| json!([it["host"], it["passage"], it["sent"].as_u64() > Some(0)])).collect()
}

fn sum(town: &Town) -> Value {
    town.must("agents.receipts", json!({ "agent": "ana" }))
}

#[test]
fn full_a_turn_that_is_cut_off_keeps_the_bytes_that_it_had_sent() {
    with_internet(|| {
        let (town, _internet) = town_with(&[]);
        let lines = "read prompt; [ -f sent ] && exit; head -c 50000 /dev/zero | \
                     curl -sS --data-binary @- http://shop.test/in; touch sent; exec cat";
        let runtime = format!("terminal:{}", shell_words::join(["/bin/sh", "-c", lines]));
        town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
        town.sandbox.json(["agents", "grant", "--agent", "ana", "--host", "shop.test"]);
        let asked = town.ask("ana", "Send it.");
        wait_for("the upload", || town.folder.join("agents/ana/sent").exists().then_some(()));
        wait_for("the host", || sum(&town)["hosts"].get(0).cloned());
        assert_has(
            &town.sandbox.cli(["agents", "receipts", "--agent", "ana"]).text(),
            "--host shop.test",
        );

        town.must(
            "agents.revoke",
            json!({ "agent": "ana", "grant": sum(&town)["hosts"][0]["grant"] }),
        );
        assert_eq!(town.outcome(&asked)["state"], "done");
        let total = sum(&town)["hosts"][0].take();
        assert!((50_000..51_000).contains(&total["sent"].as_u64().unwrap()), "{total}");
        assert_eq!(json!([total["turns"], total["grant"]]), json!([1, null]));
        let said = town.sandbox.cli(["conversation", "--agent", "ana"]).text();
        assert_has(&said, "shop.test: reached, 50,");
    });
}

#[test]
fn what_is_sent_or_refused_between_turns_is_on_the_last_turns_receipt() {
    with_internet(|| {
        let (town, _internet) = town_with(&[]);
        let ana = Probe::new(&town, "ana");
        town.sandbox.json(["agents", "grant", "--agent", "ana", "--host", "shop.test"]);
        meanwhile(&ana, &format!("{POST}; curl -sS http://news.test"), || {
            town.sandbox.json(["permissions", "deny", &until_asked(&town, "news.test")]);
        });
        let expected = json!([["news.test", "refused", false], ["shop.test", "reached", true]]);
        wait_for("both hosts", || (hosts(&sum(&town)) == expected).then_some(()));
        let entries = town.transcript("ana", "chat:main").unwrap()["entries"].take();
        let receipts = items(&entries).iter().filter(|it| it["body"]["type"] == "receipt");
        assert_eq!(receipts.map(|it| hosts(&it["body"])).collect::<Vec<_>>(), [expected]);

        town.must("conversation.erase", json!({ "agent": "ana", "conversation": "chat:main" }));
        assert_eq!(hosts(&sum(&town)), json!([]));
    });
}
