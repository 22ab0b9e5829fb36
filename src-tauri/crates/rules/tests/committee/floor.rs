use city_protocol::{
    Code::*,
    committee::{FloorStatus, Lapse, Step},
};
use serde_json::{Value, json};

use crate::bench::{Bench, assert_refused, slug};

const SPEAK: [(&str, &str); 3] =
    [("ana", "floor-request"), ("seat", "floor-grant"), ("ana", "reply")];

fn correction() -> Value {
    json!({ "basis": "misrepresented", "evidence": null })
}

#[test]
fn one_member_holds_the_floor_for_one_reply() {
    let mut bench = Bench::deliberating(json!({}));
    let refused = |bench: &Bench, who, verb, code, says| {
        assert_refused(bench.rule(who, verb, json!({})), code, says);
    };
    bench.play(&[("ana", "floor-request")]);
    assert_eq!(bench.delivered(), ["seat floor.requested"]);
    refused(&bench, "ana", "floor-request", Conflict, "already");
    refused(&bench, "ana", "reply", WrongState, "do not hold");
    refused(&bench, "seat", "decide", WrongState, "not clear");

    bench.play(&[("bo", "floor-request"), ("seat", "floor-grant")]);
    assert_eq!(bench.delivered(), ["ana floor.granted"]);
    refused(&bench, "seat", "floor-grant", WrongState, "`ana` holds");
    refused(&bench, "bo", "reply", WrongState, "do not hold");
    bench.play(&[("seat", "floor-deny")]);
    assert_eq!(bench.delivered(), ["bo floor.denied"]);
    refused(&bench, "seat", "decide", WrongState, "not clear");

    bench.play(&[("ana", "reply")]);
    assert_eq!(bench.delivered(), ["cy reply.heard", "seat reply.received", "bo reply.heard"]);
    refused(&bench, "ana", "reply", WrongState, "do not hold");
    refused(&bench, "seat", "floor-grant", InvalidInput, "No request is pending");
    bench.play(&[("bo", "floor-pass"), ("cy", "floor-pass")]);
    assert_eq!(bench.waiting(), [("seat", Step::Decide)]);
}

#[test]
fn only_spoken_replies_count_and_each_member_has_its_own() {
    let mut bench = Bench::deliberating(json!({ "maxRebuttals": 1 }));
    for _ in 0..7 {
        bench.play(&[("ana", "floor-request"), ("seat", "floor-deny")]);
    }
    bench.play(&[("ana", "floor-request"), ("seat", "floor-grant"), ("seat", "floor-revoke")]);
    bench.play(&SPEAK);
    assert_refused(bench.rule("ana", "floor-request", json!({})), Conflict, "allows 1");
    bench.play(&[("bo", "floor-request")]);
}

#[test]
fn a_request_needs_a_participant_and_evidence() {
    let bench = Bench::deliberating(json!({}));
    assert_refused(bench.rule("dee", "floor-request", json!({})), Forbidden, "participants");
    let bare = bench.rule("ana", "floor-request", json!({ "evidence": null }));
    assert_refused(bare, InvalidInput, "`evidence`");
}

#[test]
fn a_correction_is_free_once_a_round_and_carries_the_position() {
    let mut bench = Bench::deliberating(json!({ "maxRebuttals": 0 }));
    assert_refused(bench.rule("ana", "floor-request", json!({})), Conflict, "allows 0");
    bench.act("ana", "floor-request", correction()).unwrap();
    let record = bench.record();
    assert_eq!(record.floor.requests[0].position.as_ref(), record.positions.get(&slug("ana")));
    bench.play(&SPEAK[1..]);
    assert_refused(bench.rule("ana", "floor-request", correction()), Conflict, "once");

    bench.play(&[("seat", "decide")]);
    bench.act("bo", "verify", json!({ "result": "fail" })).unwrap();
    bench.play(&[("seat", "replan"), ("seat", "synthesize")]);
    bench.act("ana", "floor-request", correction()).unwrap();
}

#[test]
fn a_member_with_no_position_cannot_have_been_misrepresented() {
    let mut bench = Bench::open(json!({}));
    bench.play(&[("seat", "reveal"), ("seat", "synthesize")]);
    assert_refused(bench.rule("ana", "floor-request", correction()), Conflict, "a position");
}

#[test]
fn silence_on_the_floor_holds_nobody_up() {
    let mut bench = Bench::deliberating(json!({}));
    bench.play(&SPEAK[..2]);
    bench.lapse("bo", Lapse::NoCall, "");
    bench.lapse("cy", Lapse::Deadline, "");
    bench.lapse("ana", Lapse::Deadline, "");
    assert_eq!(bench.waiting(), [("ana", Step::Reply), ("seat", Step::Unblock)]);
    bench.play(&[("seat", "floor-revoke")]);
    assert_eq!(bench.record().floor.requests[0].status, FloorStatus::Revoked);
    assert_eq!(bench.delivered(), ["ana floor.revoked", "seat floor.quiet"]);
}
