//! A city's folder that is put back from an older copy.

use std::fs;

use city_protocol::Code;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{
    cli::each,
    town::{Town, always, assert_has, assert_refused},
};

fn open_task(town: &Town, title: &str) -> city_protocol::Result<serde_json::Value> {
    town.call("owner", "task.open", json!({ "title": title, "agent": "ana" }))
}

fn copy(town: &Town) {
    town.sandbox.shell("cp -a .agents-city/tester/product copy").text();
}

fn put_back(town: &Town) {
    town.sandbox.shell("cd .agents-city/tester && rm -r product && cp -a ~/copy product").text();
}

#[test]
fn it_is_accepted_after_a_backup_and_the_city_goes_on_from_there() {
    let mut town = Town::with(&["ana", "bo"]);
    open_task(&town, "Early").unwrap();
    let early = town.open(json!({}));
    town.while_stopped(copy);
    open_task(&town, "Late").unwrap();
    town.play(&early, &[("ana", "respond"), ("bo", "respond"), ("owner", "synthesize")]);
    let late = town.open(json!({}));
    town.ask("bo", "A later question");
    town.while_stopped(put_back);

    assert_refused(open_task(&town, "Refused"), Code::Damaged, "verify --accept");
    assert_eq!(
        each(&town.must("city.status", json!({}))["setbacks"], "kind"),
        ["older_journal"; 3]
    );
    assert_has(&town.sandbox.cli(["verify"]).run().with_code(1).stdout, "verify --accept");
    assert_has(&town.sandbox.cli(["verify", "--accept"]).text(), "before-accept-product");

    assert_eq!(each(&town.sandbox.json(["backups"]), "reason"), ["accept"]);
    assert_eq!(town.must("city.status", json!({}))["paused"], json!(null));
    assert_eq!(each(&town.must("committee.list", json!({})), "id"), [&early]);
    let mail = json!(town.mailbox("bo")).to_string();
    assert!(
        mail.contains("A later question") && mail.contains(&early) && !mail.contains(&late),
        "{mail}"
    );
    open_task(&town, "Next").unwrap();
    town.play(&early, &[("ana", "respond"), ("bo", "respond")]);
    town.kill();
    let mut titles = town.must("task.list", json!({}));
    titles.as_array_mut().unwrap().sort_by_key(|task| task["title"].to_string());
    assert_eq!(each(&titles, "title"), ["Early", "Next"]);
    town.sandbox.json(["verify"]);
}

#[test]
fn under_a_running_core_it_shows_at_once_and_work_that_is_owed_again_waits() {
    let mut town = Town::with(&[]);
    town.script("ana", always(json!([{ "say": "Done." }])));
    town.must("city.pause", json!({}));
    let task = open_task(&town, "Pay the rent").unwrap();
    town.while_stopped(copy);
    town.must("task.abandon", json!({ "taskId": task["id"], "reason": "It is paid" }));
    town.must("city.resume", json!({}));
    town.sandbox.json(["verify"]);
    fs::copy(
        town.sandbox.user_home().join("copy/journal.jsonl"),
        town.folder.join("journal.jsonl"),
    )
    .unwrap();

    assert_eq!(town.must("city.status", json!({}))["pending"][0]["matter"]["type"], "records");
    assert_eq!(town.must("city.accept", json!({}))["paused"], true);
    town.until_presence("ana", "paused");
}

#[test]
fn a_journal_that_was_tampered_with_is_not_accepted() {
    for is_hashed_again in [false, true] {
        let mut town = Town::with(&["ana"]);
        ["Early", "Late"].iter().for_each(|title| _ = open_task(&town, title).unwrap());
        town.while_stopped(|town| {
            let path = town.folder.join("journal.jsonl");
            let text = fs::read_to_string(&path).unwrap();
            let line = text.lines().next().unwrap().replace("Early", "Forged");
            let (body, _) = line.rsplit_once(r#","hash":"#).unwrap();
            let forged = format!(r#"{body},"hash":"{}"}}"#, hex::encode(Sha256::digest(body)));
            fs::write(path, format!("{}\n", if is_hashed_again { &forged } else { &line }))
                .unwrap();
        });
        assert_eq!(town.must("city.status", json!({}))["setbacks"], json!([]));
        town.sandbox.cli(["verify", "--accept"]).run().with_code(1);
        assert_refused(open_task(&town, "Refused"), Code::Damaged, "Put the file back");
        assert_eq!(town.sandbox.json(["backups"]), json!([]));
    }
}

#[test]
fn a_number_that_is_given_out_again_begins_a_conversation_of_its_own() {
    let mut town = Town::with(&["ana"]);
    let answer = json!({ "handoffId": "h-1", "answer": "accept", "reason": "I will" });
    town.script("bo", always(json!([{ "call": "handoff_answer", "input": answer }])));
    let hand_over = |town: &Town, topic: &str| {
        let finding = json!({ "to": "bo", "topic": topic, "found": "A fault", "meaning": "A risk",
            "action": "flag tension", "priority": "time-sensitive" });
        town.call("ana", "handoff.send", finding).unwrap();
        town.prompt("bo", topic);
        town.until_idle("bo");
    };
    town.while_stopped(copy);
    hand_over(&town, "Forgotten");
    town.while_stopped(put_back);
    town.sandbox.json(["verify", "--accept"]);

    hand_over(&town, "Fresh");
    assert!(!town.transcript("bo", "handoff:h-1").unwrap().to_string().contains("Forgotten"));
    let turn = town.log("bo").into_iter().find(|it| it["prompt"].is_string()).unwrap();
    assert_eq!(turn["resumed"], false);
}
