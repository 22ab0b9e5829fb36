use city_protocol::Code;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, items, on, uses};

fn search(town: &Town, words: &str) -> Value {
    town.must("search", json!({ "text": words }))
}

fn nothing() -> Value {
    json!({ "decisions": [], "messages": [], "more": false })
}

#[test]
fn nothing_sealed_is_found_until_the_reveal() {
    let town = Town::with(&["bo", "cy"]);
    let position = json!({ "recommendation": "A canary sings" });
    let steps = json!([{ "say": "I keep a canary." }, uses("respond", position.clone())]);
    town.script("ana", json!([on("respond", steps)]));
    let id = town.open(json!({ "participants": ["ana", "bo", "cy"] }));
    town.verb(&id, "bo", "respond", position).unwrap();
    town.until(&id, "a seal", |it| it["sealed"]["ana"].is_object());
    town.until_idle("ana");

    assert_eq!(search(&town, "canary"), nothing());
    assert_eq!(search(&town, "monday canary"), nothing());
    let none = json!({ "text": "canary", "limit": 0 });
    assert_eq!(town.must("search", none), nothing());
    assert_eq!(search(&town, "monday")["decisions"][0]["deliberationId"], id);
    assert_refused(town.call("cy", "search", json!({ "text": "a" })), Code::Forbidden, "owner");

    town.play(&id, &[("owner", "reveal")]);
    let found = search(&town, "canary");
    let excerpt = json!({ "before": "A ", "found": "canary", "after": " sings" });
    assert_eq!(found["decisions"][0]["excerpt"], excerpt);
    assert_eq!(found["messages"][0]["conversation"], format!("committee:{id}"));
}

#[test]
fn a_decision_is_found_by_its_question_outcome_evidence_and_people() {
    let town = Town::with(&["ana", "bo", "Zoë"]);
    town.open(json!({ "question": "Move the office?" }));
    let id = town.deliberating(json!({}));
    let decision = json!({ "outcome": "Wait for the audit", "selectedEvidence": "Invoice 4471",
        "executor": "zoe" });
    town.verb(&id, "owner", "decide", decision).unwrap();
    for words in ["MONDAY", "audit", "4471", "zoe", "audit monday"] {
        let found = search(&town, words);
        let [one] = items(&found["decisions"]) else { panic!("{words}: {found}") };
        assert_eq!(one["deliberationId"], id);
    }
    assert_eq!(search(&town, "audit office"), nothing());
}

#[test]
fn a_message_is_found_with_its_place_and_a_query_is_only_text() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "say": "The café pays 100% (\"net\")." }])));
    town.outcome(&town.ask("ana", "Who pays the rent?"));

    let found = search(&town, "pays");
    let places = items(&found["messages"]).iter().map(|it| json!([it["from"], it["entry"]]));
    assert_eq!(places.collect::<Value>(), json!([["ana", 2], ["owner", 1]]));
    for words in ["cafe", "100%", "(\"net\")"] {
        assert_eq!(items(&search(&town, words)["messages"]).len(), 1, "{words}");
    }
    for words in [".*", "p_ys", "' OR 1=1 --", "rent OR cafe", "revision"] {
        assert_eq!(search(&town, words), nothing(), "{words}");
    }
    let long = town.call("owner", "search", json!({ "text": "a".repeat(201) }));
    assert_refused(long, Code::TooLarge, "200");
    search(&town, &"é".repeat(200));
}

#[test]
fn the_oldest_of_fifty_thousand_messages_is_found_and_the_newest_come_first() {
    let mut town = Town::with(&["ana"]);
    town.while_stopped(|town| {
        let database = rusqlite::Connection::open(town.private.join("city.sqlite3")).unwrap();
        let fill = "WITH n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 50000)
            INSERT INTO entries SELECT 'ana', 'chat:main', id, json_object('id', id, 'revision', 1,
                'at', '2026-01-01T00:00:00.000Z',
                'body', json_object('type', 'said', 'text', 'Ledger line #' || id || ';')) FROM n";
        database.execute(fill, []).unwrap();
    });
    let oldest = search(&town, "#1;");
    assert_eq!((&oldest["messages"][0]["entry"], &oldest["more"]), (&json!(1), &json!(false)));
    let newest = search(&town, "ledger");
    assert_eq!((&newest["messages"][0]["entry"], &newest["more"]), (&json!(50000), &json!(true)));
    assert_eq!(items(&newest["messages"]).len(), 20);
}

#[test]
fn the_command_line_prints_excerpts() {
    let town = Town::with(&["ana", "bo"]);
    town.open(json!({ "context": "The lease ends in May" }));
    town.ask("ana", "When does the lease end?");
    let printed = town.sandbox.cli(["search", "lease", "end"]).text();
    assert_has(&printed, "The lease ends in May");
    assert_has(&printed, "owner: When does the lease end?");
    let only = town.sandbox.json(["search", "lease", "--only", "decisions"]);
    assert_eq!(only["messages"], json!([]));
}
