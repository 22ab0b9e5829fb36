use city_protocol::{
    Code::*,
    committee::{Lapse, Status, Step},
};
use city_rules::committee::MAX_RETRIES;
use serde_json::json;

use crate::bench::{Bench, CANARY, assert_refused, slug};

#[test]
fn a_participant_responds_once_and_the_last_position_reveals_all() {
    let mut bench = Bench::open(json!({}));
    for outsider in ["dee", "seat", "owner"] {
        assert_refused(bench.rule(outsider, "respond", json!({})), Forbidden, "participants");
    }
    bench.play(&[("ana", "respond"), ("bo", "respond")]);
    assert_eq!(bench.delivered(), ["seat position_received"]);
    assert_refused(bench.rule("ana", "respond", json!({})), Conflict, "final");
    assert!(!bench.stored().contains(CANARY));

    bench.play(&[("cy", "respond")]);
    assert_eq!((bench.status(), bench.record().positions.len()), (Status::Review, 3));
    assert_eq!(bench.delivered(), ["seat positions_ready"]);
}

#[test]
fn an_abstention_needs_only_a_reason_and_a_stance_needs_evidence() {
    let bench = Bench::open(json!({}));
    let respond = |changes| bench.rule("ana", "respond", changes);
    let abstain = |reason| json!({ "stance": "abstain", "recommendation": null, "evidence": null, "reason": reason });
    assert!(respond(abstain("Not my field")).is_ok());
    assert_refused(respond(abstain("")), InvalidInput, "`reason`");
    assert_refused(respond(json!({ "evidence": [] })), InvalidInput, "`evidence`");
    assert_refused(respond(json!({ "recommendation": null })), InvalidInput, "`recommendation`");
    assert_refused(respond(json!({ "stance": "maybe" })), InvalidInput, "`stance`");
}

#[test]
fn equal_positions_have_different_digests() {
    let mut bench = Bench::open(json!({}));
    bench.play(&[("ana", "respond"), ("bo", "respond")]);
    let [ana, mut bo] = ["ana", "bo"].map(|member| bench.vault[&slug(member)].clone());
    bo.position = ana.position.clone();
    assert_ne!(ana.digest(), bo.digest());
}

#[test]
fn the_chair_never_sums_up_blind() {
    let mut bench = Bench::open(json!({}));
    bench.play(&[("ana", "respond")]);
    let blind = bench.rule("seat", "synthesize", json!({ "proceedWithout": "Late" }));
    assert_refused(blind, WrongState, "reveal with a reason");
    assert_refused(bench.rule("seat", "reveal", json!({ "reason": null })), InvalidInput, "reason");

    bench.play(&[("seat", "reveal"), ("seat", "synthesize")]);
    let synthesis = bench.record().synthesis.as_ref().unwrap();
    assert_eq!(synthesis.missing, [slug("bo"), slug("cy")]);
    assert_eq!(&*synthesis.proceed_without, "Time is up");
    assert_eq!(bench.delivered(), ["bo synthesis", "cy synthesis", "ana synthesis"]);
    assert_refused(bench.rule("bo", "respond", json!({})), WrongState, "floor-request");
    bench.play(&[("bo", "floor-request")]);
}

#[test]
fn with_a_reason_the_chair_may_go_on_from_no_position_at_all() {
    let mut bench = Bench::open(json!({}));
    assert_refused(bench.rule("seat", "synthesize", json!({})), WrongState, "3 of 3 are missing");
    bench.act("seat", "synthesize", json!({ "proceedWithout": "Nobody came" })).unwrap();
    assert_eq!(bench.waiting(), [("seat", Step::Decide)]);
}

#[test]
fn a_position_that_the_vault_lost_or_changed_is_asked_for_again() {
    let mut bench = Bench::open(json!({}));
    bench.play(&[("ana", "respond"), ("bo", "respond")]);
    bench.vault.remove(&slug("ana"));
    bench.vault.get_mut(&slug("bo")).unwrap().position.recommendation = "Forged".parse().unwrap();
    bench.follow_up();
    assert_eq!(bench.delivered(), ["ana assignment"]);
    bench.play(&[("ana", "respond"), ("cy", "respond")]);
    assert_eq!(bench.waiting(), [("bo", Step::Respond)]);
}

#[test]
fn the_chair_is_woken_once_only_the_overdue_are_left_and_may_ask_again_only_so_often() {
    let mut bench = Bench::open(json!({}));
    assert_refused(bench.rule("seat", "remind", json!({})), WrongState, "Nobody is overdue");
    bench.lapse("cy", Lapse::NoCall, CANARY);
    assert_eq!(bench.delivered(), ["seat overdue"]);
    assert!(!bench.stored().contains(CANARY));
    bench.play(&[("ana", "respond"), ("bo", "respond")]);
    for _ in 0..MAX_RETRIES {
        assert_eq!(bench.waiting(), [("cy", Step::Respond), ("seat", Step::Unblock)]);
        bench.play(&[("seat", "remind")]);
        assert_eq!(bench.delivered(), ["cy assignment"]);
        bench.lapse("cy", Lapse::Deadline, "");
    }
    assert_refused(bench.rule("seat", "remind", json!({})), Forbidden, "as often as it may");
    bench.play(&[("owner", "remind"), ("cy", "respond")]);
    assert_eq!(bench.status(), Status::Review);
}

#[test]
fn a_cancelled_committee_never_opens_its_seals() {
    let mut bench = Bench::open(json!({}));
    bench.play(&[("ana", "respond"), ("seat", "cancel")]);
    assert_eq!(bench.delivered(), ["ana cancelled", "bo cancelled", "cy cancelled"]);
    assert_refused(bench.rule("owner", "reveal", json!({})), WrongState, "cancelled");
    assert!(bench.committee.hides(&slug("ana")) && !bench.stored().contains(CANARY));
}
