//! The documents on each turn's receipt, and their sum. The gate's tests have the hosts.

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, items, on, uses};

fn reads(path: &str) -> Value {
    json!({ "call": "documents_read", "input": { "path": path }, "mayFail": true })
}

fn receipts(town: &Town, conversation: &str) -> Vec<Value> {
    let entries = town.transcript("ana", conversation).map(|mut it| it["entries"].take());
    let bodies = entries.iter().flat_map(items).map(|entry| &entry["body"]);
    bodies.filter(|body| body["type"] == "receipt").map(|body| body["documents"].clone()).collect()
}

fn sum(town: &Town) -> Value {
    let sum = town.must("agents.receipts", json!({ "agent": "ana" }));
    items(&sum["documents"]).iter().map(|it| json!([it["path"], it["turns"]])).collect()
}

#[test]
fn each_turn_names_what_it_was_shown_until_its_conversation_is_erased() {
    let town = Town::with(&[]);
    let search = json!({ "call": "documents_search", "input": { "text": "rent" } });
    let pay = [reads("books/pay.csv"), reads("books/pay.csv"), reads("books/absent.csv")];
    town.script(
        "ana",
        json!([
            { "when": ["Pay?"], "steps": pay },
            { "when": ["Rent?"], "steps": [search, reads("books/pay.csv")] },
        ]),
    );
    town.sandbox.write("books/lease.md", "The rent is 950.");
    town.mount("ana", "books/pay.csv", "name,pay\nBo,10\n");
    town.must("documents.read", json!({ "agent": "ana", "path": "books/lease.md" }));
    for question in ["Pay?", "Good morning.", "Rent?"] {
        town.outcome(&town.ask("ana", question));
    }

    let both = json!(["books/lease.md", "books/pay.csv"]);
    assert_eq!(receipts(&town, "chat:main"), [json!(["books/pay.csv"]), both]);
    assert_eq!(sum(&town), json!([["books/lease.md", 1], ["books/pay.csv", 2]]));
    assert_has(&town.sandbox.cli(["conversation", "--agent", "ana"]).text(), "Read books/lease.md");
    assert_has(&town.sandbox.cli(["agents", "receipts", "--agent", "ana"]).text(), "books/pay.csv");

    town.must("conversation.erase", json!({ "agent": "ana", "conversation": "chat:main" }));
    assert_eq!(sum(&town), json!([]));
}

#[test]
fn a_receipt_outlasts_a_core_that_is_killed_in_mid_turn() {
    let mut town = Town::with(&[]);
    town.script("ana", always(json!([reads("books/pay.csv"), { "hang": true }])));
    town.mount("ana", "books/pay.csv", "name,pay\nBo,10\n");
    town.ask("ana", "Pay?");
    wait_for("a receipt", || receipts(&town, "chat:main").pop());
    town.kill();
    wait_for("the next turn's", || (receipts(&town, "chat:main").len() == 2).then_some(()));
}

#[test]
fn what_a_member_read_is_sealed_with_its_position() {
    let town = Town::with(&["bo"]);
    let responds = json!([reads("books/pay.csv"), uses("respond", json!({}))]);
    town.script("ana", json!([on("respond", responds)]));
    town.mount("ana", "books/pay.csv", "name,pay\nBo,10\n");
    let heard = town.listen(town.owner());
    let id = town.open(json!({}));
    town.until(&id, "ana's position", |it| it["sealed"].get("ana").is_some());
    town.until_idle("ana");

    let conversation = format!("committee:{id}");
    assert_refused(town.transcript("ana", &conversation), Code::Sealed, "sealed");
    assert_eq!(sum(&town), json!([]));
    assert!(!heard.lock().unwrap().contains("pay.csv"));

    town.play(&id, &[("bo", "respond")]);
    assert_eq!(receipts(&town, &conversation), [json!(["books/pay.csv"])]);
    assert_eq!(sum(&town), json!([["books/pay.csv", 1]]));
}
