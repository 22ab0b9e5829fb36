use city_protocol::{
    Code::*,
    committee::{Lapse, Status, Step, Verdict},
    task::TaskStatus,
};
use serde_json::{Value, json};

use crate::bench::{Bench, actor, assert_refused, slug};

fn executes() -> Value {
    json!({ "authority": "execute" })
}

fn fail(bench: &mut Bench) {
    bench.act("bo", "verify", json!({ "result": "fail" })).unwrap();
}

#[test]
fn a_failure_cannot_score_as_a_pass_but_one_that_was_stored_so_still_reads() {
    let mut bench = Bench::deliberating(executes());
    bench.play(&[("seat", "decide"), ("ana", "task submit")]);
    let failure = |quality| json!({ "result": "fail", "quality": quality });
    for quality in 3..=5 {
        assert_refused(bench.rule("bo", "verify", failure(quality)), InvalidInput, "`quality`");
    }
    bench.act("bo", "verify", failure(2)).unwrap();

    let stored = crate::bench::replay(&bench.stored().replace(r#""quality":2"#, r#""quality":5"#));
    let check = stored.record().decisions[0].verification.as_ref().unwrap();
    assert_eq!((check.result, check.quality), (Verdict::Fail, Some(5)));
}

#[test]
fn a_bad_decision_names_its_field() {
    let bench = Bench::deliberating(executes());
    for (field, value) in [
        ("verifier", json!("ana")),
        ("verifier", json!("Agent ANA")),
        ("verifier", json!("stranger")),
        ("executor", json!("stranger")),
        ("decisiveContributors", json!("dee")),
        ("selectedEvidence", json!([])),
        ("reopenIf", json!([])),
        ("verifier", json!("owner")),
    ] {
        assert_refused(bench.rule("seat", "decide", json!({ field: value })), InvalidInput, field);
    }
}

#[test]
fn the_seat_executes_by_default_and_checks_itself_only_when_it_is_alone() {
    let mut bench = Bench::deliberating(json!({}));
    let itself = || json!({ "executor": null, "verifier": "seat" });
    ["ana", "bo", "cy"].into_iter().for_each(|member| bench.remove(member));
    assert_refused(bench.rule("seat", "decide", itself()), InvalidInput, "Choose from: `dee`.");
    bench.remove("dee");
    bench.act("seat", "decide", itself()).unwrap();
    assert_eq!(bench.record().decisions[0].executor, slug("seat"));
}

#[test]
fn work_that_nobody_is_asked_to_do_may_be_left_to_someone_outside_the_city() {
    for name in ["Platform team", "owner", "経理部"] {
        let mut bench = Bench::deliberating(json!({}));
        bench.act("seat", "decide", json!({ "executor": name })).unwrap();
        let record = bench.record();
        assert_eq!(record.names[&record.decisions[0].executor], name);
        assert_eq!(bench.delivered(), ["bo verification.assigned"]);
    }
}

#[test]
fn an_outsider_sees_a_committee_only_while_it_has_work_in_it() {
    let sees = |brief, decision| {
        let mut bench = Bench::deliberating(brief);
        assert!(!bench.committee.is_visible_to(&actor("dee")));
        bench.act("seat", "decide", decision).unwrap();
        bench.committee.is_visible_to(&actor("dee"))
    };
    assert!(sees(json!({}), json!({ "verifier": "dee" })));
    assert!(sees(executes(), json!({ "executor": "dee" })));
    assert!(!sees(json!({}), json!({ "executor": "dee" })));
}

#[test]
fn a_decision_becomes_a_task_that_one_verdict_settles() {
    let mut bench = Bench::deliberating(executes());
    let task = |bench: &Bench| bench.tasks.iter().next().unwrap().clone();
    bench.play(&[("seat", "decide")]);
    assert_eq!(bench.delivered(), ["ana task.assigned"]);
    assert_refused(bench.rule("bo", "verify", json!({})), WrongState, "executing");
    assert_refused(bench.rule("owner", "task submit", json!({})), Forbidden, "executor");

    bench.act("seat", "reassign", json!({ "executor": "dee" })).unwrap();
    assert_eq!((task(&bench).status, task(&bench).owner), (TaskStatus::Open, Some(slug("dee"))));
    bench.play(&[("dee", "task submit")]);
    assert_eq!(bench.delivered(), ["bo verification.assigned"]);
    for other in ["dee", "seat", "owner"] {
        assert_refused(bench.rule(other, "verify", json!({})), Forbidden, "Only the verifier");
    }
    for (names, field) in [("dee", "verifier"), ("bo", "verifier"), ("cy", "executor")] {
        assert_refused(
            bench.rule("seat", "reassign", json!({ field: names })),
            InvalidInput,
            field,
        );
    }
    bench.play(&[("bo", "verify")]);
    assert_refused(bench.rule("bo", "verify", json!({})), WrongState, "verified");
    assert_eq!(task(&bench).result, Some(Verdict::Pass));
}

#[test]
fn a_replan_clears_the_floor_and_keeps_positions_and_decisions() {
    let mut bench = Bench::deliberating(json!({ "maxRebuttals": 1 }));
    bench.play(&[("ana", "floor-request"), ("seat", "floor-grant"), ("ana", "reply")]);
    bench.play(&[("seat", "decide")]);
    fail(&mut bench);
    assert_refused(bench.rule("seat", "close", json!({})), WrongState, "replan, cancel");
    bench.play(&[("seat", "replan")]);
    let record = bench.record();
    assert_eq!(
        (record.status, record.positions.len(), record.decisions.len()),
        (Status::Review, 3, 1)
    );
    assert_eq!((record.progress.revision, record.progress.failed_verifications), (2, 1));
    assert!(record.synthesis.is_none() && record.floor.requests.is_empty());
    assert_eq!(bench.committee.rebuttals_left(&slug("ana")), 1);
}

#[test]
fn after_three_failed_verifications_the_owner_decides() {
    let mut bench = Bench::deliberating(json!({}));
    for round in 1..=4 {
        bench.play(&[("seat", "decide")]);
        fail(&mut bench);
        assert_eq!(bench.needs_owner(), round >= 3);
        let accepted = bench.clone().act("owner", "close", json!({}));
        assert_eq!(accepted.is_ok(), round >= 3);
        for verb in ["replan", "cancel"] {
            assert_eq!(bench.rule("seat", verb, json!({})).is_ok(), round < 3);
        }
        bench.play(&[("owner", "replan"), ("seat", "synthesize")]);
    }
}

#[test]
fn the_owner_takes_the_chair_and_hands_it_back() {
    let mut bench = Bench::deliberating(json!({}));
    assert_refused(bench.rule("seat", "chair", json!({})), Forbidden, "Only the owner");
    bench.play(&[("owner", "chair")]);
    assert_refused(bench.rule("seat", "decide", json!({})), Forbidden, "taken");
    bench.play(&[("owner", "decide"), ("bo", "verify")]);
    assert!(bench.delivered().is_empty() && bench.needs_owner());
    assert_eq!(bench.record().decisions[0].decided_by, actor("owner"));
    bench.act("owner", "chair", json!({ "holder": "seat" })).unwrap();
    assert_eq!(bench.delivered(), ["seat verification.passed"]);
}

#[test]
fn a_seat_that_fails_its_own_work_passes_the_wait_to_the_owner() {
    let mut bench = Bench::deliberating(executes());
    bench.act("seat", "decide", json!({ "executor": "seat" })).unwrap();
    bench.lapse("seat", Lapse::Failed, "");
    assert_eq!(bench.waiting(), [("seat", Step::Execute), ("owner", Step::Unblock)]);
    bench.play(&[("owner", "task submit")]);
}

#[test]
fn a_pass_closes_with_the_words_that_were_left_and_a_failure_does_not() {
    let mut bench = Bench::deliberating(json!({}));
    bench.act("seat", "decide", json!({ "closingWords": "Ship now", "owner": null })).unwrap();
    assert_eq!(&*bench.record().decisions[0].owner, "The owner");
    fail(&mut bench);
    assert_eq!(bench.waiting(), [("seat", Step::Replan)]);

    bench.play(&[("seat", "replan"), ("seat", "synthesize")]);
    bench.act("seat", "decide", json!({ "closingWords": "Ship later" })).unwrap();
    let mut taken = bench.clone();
    bench.act("bo", "verify", json!({ "residualRisks": "Peak load" })).unwrap();
    let closure = json!(bench.record().closure);
    assert_eq!([&closure["summary"], &closure["closedBy"]], ["Ship later", "seat"]);
    assert_eq!(closure["residualRisks"], json!(["Peak load"]));
    assert_eq!(bench.delivered(), ["ana closed", "bo closed", "cy closed"]);
    assert_eq!(crate::bench::replay(&bench.stored()), bench.committee);

    taken.play(&[("owner", "chair"), ("bo", "verify")]);
    assert_eq!(taken.waiting(), [("owner", Step::Close)]);
}

#[test]
fn a_verdict_that_the_owner_takes_on_is_not_asked_of_the_seat() {
    let mut bench = Bench::deliberating(json!({}));
    bench.act("owner", "decide", json!({ "executor": null, "verifier": "owner" })).unwrap();
    assert_eq!((bench.waiting(), bench.delivered()), (vec![("owner", Step::Verify)], vec![]));
    assert_refused(bench.rule("seat", "verify", json!({})), Forbidden, "verifier");
    bench.act("owner", "reassign", json!({ "verifier": "bo" })).unwrap();
    assert_eq!(bench.waiting(), [("bo", Step::Verify)]);
    assert!(bench.record().incidents[0].text.ends_with("to check it in place of the owner."));
    bench.act("owner", "reassign", json!({ "verifier": "owner" })).unwrap();
    bench.play(&[("owner", "verify")]);
    assert_eq!(bench.status(), Status::Verified);

    let own_work = json!({ "executor": "seat", "verifier": "owner" });
    let refused = Bench::deliberating(executes()).rule("owner", "decide", own_work);
    assert_refused(refused, InvalidInput, "is the executor");
}
