use city_protocol::{Code::*, committee::Step};
use serde_json::{Value, json};

use crate::bench::{Bench, actor, assert_refused, open_as};

/// A committee in review, in which `ana`, `bo` and `cy` gave these positions.
fn revealed(brief: Value, positions: [Value; 3]) -> Bench {
    let mut bench = Bench::open(brief);
    for (member, position) in ["ana", "bo", "cy"].into_iter().zip(positions) {
        bench.act(member, "respond", position).unwrap();
    }
    bench
}

fn woken(bench: &Bench, synthesis: Value) -> Value {
    let mut bench = bench.clone();
    bench.act("seat", "synthesize", synthesis).unwrap();
    json!(bench.record().floor.considering)
}

fn sites() -> Value {
    json!({ "options": ["North", "South", "East"] })
}

#[test]
fn an_option_is_named_by_its_words_or_its_number() {
    let named = [json!({ "option": "south" }), json!({ "option": "3" }), json!({ "option": "" })];
    let bench = revealed(sites(), named);
    let options: Vec<_> = bench.record().positions.values().map(|it| &it.option).collect();
    assert_eq!(json!(options), json!(["South", "East", null]));

    let names =
        |brief, option| Bench::open(brief).rule("ana", "respond", json!({ "option": option }));
    assert_refused(names(sites(), "West"), InvalidInput, "1. North 2. South 3. East");
    assert_refused(names(json!({}), "North"), InvalidInput, "lists no options");
    assert_refused(open_as("seat", json!({ "options": "North" })), InvalidInput, "at least two");
}

#[test]
fn a_synthesis_wakes_whom_it_goes_against_and_whom_it_names() {
    let north = || json!({ "option": "North" });
    let on_terms = json!({ "option": "North", "stance": "conditional" });
    let bench = revealed(sites(), [north(), on_terms, json!({ "option": "South" })]);
    assert_eq!(woken(&bench, json!({ "favours": "North" })), json!(["cy"]));
    assert_eq!(woken(&bench, json!({ "favours": "South" })), json!(["ana", "bo"]));
    assert_eq!(woken(&bench, json!({ "favours": "1", "hear": "Agent BO" })), json!(["bo", "cy"]));
    assert_eq!(woken(&bench, json!({ "hear": [] })), json!(["ana", "bo", "cy"]));
    for (field, value) in [("favours", "support"), ("hear", "dee")] {
        let refused = bench.rule("seat", "synthesize", json!({ field: value }));
        assert_refused(refused, InvalidInput, field);
    }

    let abstains = json!({ "stance": "abstain", "reason": "Not my field" });
    let unclear = [json!({}), json!({ "option": "North", "stance": "oppose" }), abstains];
    let bench = revealed(sites(), unclear);
    assert_eq!(woken(&bench, json!({ "favours": "North" })), json!(["ana", "bo"]));

    let all = json!({ "options": ["North", "South"], "floor": "everyone" });
    let bench = revealed(all, [north(), north(), north()]);
    assert_eq!(woken(&bench, json!({ "favours": "North" })), json!(["ana", "bo", "cy"]));
}

#[test]
fn with_no_options_the_stances_say_whom_it_goes_against() {
    let stances = ["support", "conditional", "oppose"].map(|it| json!({ "stance": it }));
    let bench = revealed(json!({}), stances);
    assert_eq!(woken(&bench, json!({ "favours": "support" })), json!(["bo", "cy"]));
    assert_eq!(woken(&bench, json!({ "favours": "Oppose" })), json!(["ana", "bo"]));
    let refused = bench.rule("seat", "synthesize", json!({ "favours": "abstain" }));
    assert_refused(refused, InvalidInput, "`support` or `oppose`");
}

#[test]
fn a_member_that_is_not_woken_has_the_news_and_may_still_pass_or_ask() {
    let mut bench = revealed(json!({}), [json!({}), json!({}), json!({})]);
    bench.act("seat", "synthesize", json!({ "favours": "support" })).unwrap();
    assert_eq!(bench.waiting(), [("seat", Step::Decide)]);
    let told = ["ana synthesis", "bo synthesis", "cy synthesis", "seat floor.quiet"];
    assert_eq!(bench.delivered(), told);
    bench.play(&[("ana", "floor-pass"), ("bo", "floor-request")]);
    assert_refused(bench.rule("seat", "decide", json!({})), WrongState, "not clear");
}

#[test]
fn a_chair_that_is_told_to_wait_is_not_invited_to_decide() {
    let bench = Bench::deliberating(json!({}));
    let advice = bench.committee.advice(&actor("seat"), &bench.roster);
    assert!(advice.starts_with("End your turn") && !advice.contains("decide"), "{advice}");
}

#[test]
fn only_the_owner_opens_a_committee_as_its_chair() {
    let mine = || json!({ "chair": "owner" });
    assert_refused(open_as("seat", mine()), InvalidInput, "Only the owner");
    assert_eq!(json!(open_as("owner", mine()).unwrap().chair), "owner");
}
