//! Owners keep their journals for years, so what one release wrote every later one must read.

use std::collections::BTreeSet;

use city_protocol::committee::{Citation, Lapse, Status};
use city_rules::{Record, committee::Event};
use serde_json::{Value, json};

use crate::bench::{Bench, replay, slug};

/// If a change to the rules breaks this, it breaks the journals that owners already have.
const JOURNAL: &str = include_str!("stored.jsonl");

/// A committee with every kind of event.
fn story() -> Bench {
    let mut bench = Bench::open(json!({ "authority": "execute", "participants": ["ana", "bo"] }));
    bench.play(&[("ana", "respond")]);
    bench.vault.clear();
    bench.follow_up();
    let (reference, excerpt) = ("app/a.md:1".into(), "Un été \"sûr\"".into());
    bench.citations = vec![Citation { reference, found: true, excerpt, ..Citation::default() }];
    bench.play(&[("ana", "respond")]);
    bench.lapse("bo", Lapse::Deadline, "");
    bench.play(&[("seat", "remind"), ("seat", "reveal"), ("seat", "synthesize")]);
    bench.play(&[("ana", "floor-pass"), ("ana", "floor-request"), ("seat", "floor-deny")]);
    bench.play(&[("ana", "floor-request"), ("seat", "floor-grant"), ("seat", "floor-revoke")]);
    bench.play(&[("ana", "floor-request"), ("seat", "floor-grant"), ("ana", "reply")]);
    bench.play(&[("seat", "decide"), ("ana", "task submit")]);
    bench.act("seat", "reassign", json!({ "verifier": "dee" })).unwrap();
    bench.act("dee", "verify", json!({ "result": "fail" })).unwrap();
    bench.play(&[("owner", "chair"), ("owner", "replan"), ("owner", "synthesize")]);
    bench.play(&[
        ("owner", "decide"),
        ("ana", "task submit"),
        ("bo", "verify"),
        ("owner", "close"),
    ]);
    bench
}

#[test]
fn events_keep_their_stored_shape() {
    assert_eq!(story().stored(), JOURNAL);
    let kind = |line| serde_json::from_str::<Value>(line).unwrap()["type"].to_string();
    assert_eq!(JOURNAL.lines().map(kind).collect::<BTreeSet<_>>().len(), 20);

    let mut cancelled = Bench::open(json!({}));
    cancelled.play(&[("seat", "cancel")]);
    let line = r#"{"seq":2,"at":"2030-01-02T03:00:01.000Z","actor":"seat","type":"committee.cancel","payload":{"reason":"Moot"}}"#;
    assert_eq!(cancelled.stored().lines().last(), Some(line));
}

#[test]
fn a_stored_journal_still_reads_and_its_seal_still_checks() {
    let committee = replay(JOURNAL);
    assert_eq!((committee.record().status, &committee), (Status::Closed, &story().committee));

    let mut records = JOURNAL.lines().map(|it| serde_json::from_str::<Record<Event>>(it).unwrap());
    let revealed = records.find_map(|record| match record.event {
        Event::Revealed { positions, .. } => Some(positions[&slug("ana")].digest()),
        _ => None,
    });
    let digest = "173d49831d39498b17da1bfcf75d76cdf41c0fcc0fc7f0abc0a3199202193bb9";
    assert_eq!(revealed.unwrap(), digest);
    assert_eq!(committee.record().sealed[&slug("ana")].digest, digest);
}
