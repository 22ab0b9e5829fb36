use city_protocol::{
    Code::*,
    committee::{Authority, Status},
};
use city_rules::committee::history;
use serde_json::json;

use crate::bench::{Bench, assert_refused, open_as, slug};

#[test]
fn only_the_chair_or_the_owner_opens() {
    assert!(open_as("owner", json!({})).is_ok());
    assert_refused(open_as("ana", json!({})), Forbidden, "Only the chair");
}

#[test]
fn a_brief_has_defaults_and_every_member_is_assigned() {
    let bench = Bench::open(json!({}));
    let brief = &bench.record().brief;
    assert_eq!((brief.authority, brief.max_rebuttals), (Authority::Recommend, 2));
    assert_eq!(bench.status(), Status::Collecting);
    assert_eq!(bench.delivered(), ["ana assignment", "bo assignment", "cy assignment"]);
}

#[test]
fn text_is_trimmed_and_a_list_has_no_repeats() {
    let changes = json!({ "question": " Ship? \n", "constraints": ["a", " a", "b"],
        "definitionOfDone": "one", "participants": ["ana", "agent ana"], "maxRebuttals": "5" });
    let brief = json!(open_as("seat", changes).unwrap().brief);
    assert_eq!(brief["question"], "Ship?");
    assert_eq!(brief["constraints"], json!(["a", "b"]));
    assert_eq!(brief["definitionOfDone"], json!(["one"]));
    assert_eq!(brief["participants"], json!(["ana"]));
    assert_eq!(brief["maxRebuttals"], 5);
}

#[test]
fn text_stops_at_64_000_characters_however_wide() {
    let open = |count| open_as("seat", json!({ "context": "é".repeat(count) }));
    assert!(open(64_000).is_ok());
    assert_refused(open(64_001), TooLarge, "`context`");
}

#[test]
fn a_bad_brief_names_its_field() {
    for (field, value) in [
        ("question", json!(null)),
        ("question", json!("  ")),
        ("desiredOutcome", json!(null)),
        ("definitionOfDone", json!([])),
        ("constraints", json!(["a", ""])),
        ("participants", json!([])),
        ("participants", json!(["seat"])),
        ("participants", json!(["ana", "stranger"])),
        ("authority", json!("rule")),
        ("maxRebuttals", json!(6)),
        ("maxRebuttals", json!(-1)),
        ("maxRebuttals", json!(1.5)),
        ("deadlineSeconds", json!(0)),
        ("deadlineSeconds", json!(604_801)),
    ] {
        assert_refused(open_as("seat", json!({ field: value })), InvalidInput, field);
    }
}

fn closed() -> Bench {
    let mut bench = Bench::deliberating(json!({ "authority": "decide", "maxRebuttals": 1 }));
    bench.play(&[("seat", "decide"), ("bo", "verify"), ("seat", "close")]);
    bench
}

#[test]
fn a_reopen_condition_starts_a_linked_committee_of_those_who_remain() {
    let mut bench = closed();
    bench.remove("cy");
    for condition in ["2", "costs RISE"] {
        let again = bench.reopen("seat", json!({ "condition": condition, "reason": "By half" }));
        let again = again.unwrap();
        assert_eq!(again.parent.as_ref(), Some(&bench.record().id));
        assert_eq!(again.reopened_by.as_deref(), Some("Costs rise"));
        assert_eq!(again.brief.participants, [slug("ana"), slug("bo")]);
        assert_eq!((again.brief.authority, again.brief.max_rebuttals), (Authority::Decide, 1));
        assert!(again.brief.context.contains("By half"));
    }
}

#[test]
fn reopening_needs_the_chair_an_ended_committee_and_one_of_its_conditions() {
    let first = || json!({ "condition": "1" });
    assert_refused(closed().reopen("ana", first()), Forbidden, "Only the chair");
    assert_refused(Bench::open(json!({})).reopen("seat", first()), WrongState, "ended");
    for condition in ["0", "3", "It rains"] {
        let refused = closed().reopen("seat", json!({ "condition": condition }));
        assert_refused(refused, InvalidInput, "1. Data is lost");
    }
}

#[test]
fn history_keeps_eight_decisions_and_counts_every_contribution() {
    let committee = closed().committee;
    let history = history([&committee; 9]);
    assert_eq!((history.decisions.len(), history.contributions[&slug("seat")]), (8, 9));
}
