//! Who hears of a committee, and what it leaves behind.

use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, items, on, takes, text, uses};

#[test]
fn a_member_hears_the_outcome_once_in_its_next_turn() {
    let town = Town::with(&["bo"]);
    town.script("ana", json!([takes("respond", "respond"), { "steps": [{ "say": "Yes." }] }]));
    let id = town.open(json!({}));
    town.play(&id, &[("bo", "respond")]);
    town.until_status(&id, "review");
    town.verb(&id, "owner", "synthesize", json!({ "favours": "support" })).unwrap();
    town.play(&id, &[("owner", "decide"), ("bo", "verify"), ("owner", "close")]);
    for question in ["First?", "Second?"] {
        town.outcome(&town.ask("ana", question));
    }
    let [_, first, second] = &town.prompts("ana")[..] else { panic!("it was woken for news") };
    assert_has(first, "> Decision: Ship it");
    assert!(!first.contains("summed up") && !second.contains("Ship it"));
}

#[test]
fn an_external_agent_is_given_news_once_and_can_still_finish_it() {
    let town = Town::with(&["ana", "bo"]);
    let id = town.open(json!({}));
    town.play(&id, &[("ana", "respond"), ("bo", "respond")]);
    town.verb(&id, "owner", "synthesize", json!({ "favours": "support", "hear": "bo" })).unwrap();
    let [news] = &town.mailbox("ana")[..] else { panic!("it has one envelope") };
    assert_has(text(&news["text"]), &format!("News of committee {id}:"));
    assert!(town.mailbox("ana").is_empty());
    town.call("ana", "mailbox.finish", json!({ "envelopeId": news["id"] })).unwrap();
    assert_eq!([town.mailbox("bo").len(), town.mailbox("bo").len()], [1, 1]);
}

/// A committee that the seat opened from its main chat, and has decided with closing words.
fn decided_from_a_chat() -> (Town, String) {
    let town = Town::with(&["ana", "bo"]);
    let opens = json!({ "when": ["Shall we?"], "steps": [uses("open", json!({}))] });
    let steps = json!([
        uses("synthesize", json!({ "favours": "support" })),
        uses("decide", json!({ "closingWords": "Yes, on Monday." })),
    ]);
    town.script(
        "seat",
        json!([opens, on("synthesize", steps), { "steps": [{ "say": "Hello." }] }]),
    );
    town.outcome(&town.ask("seat", "Shall we?"));
    let id = text(&town.must("committee.list", json!({}))[0]["id"]).to_owned();
    town.play(&id, &[("ana", "respond"), ("bo", "respond")]);
    town.until_status(&id, "verifying");
    town.until_idle("seat");
    (town, id)
}

fn main_chat(town: &Town) -> String {
    town.transcript("seat", "chat:main").unwrap().to_string()
}

#[test]
fn the_closing_words_and_the_remaining_risks_reach_the_chat_that_asked() {
    let (town, id) = decided_from_a_chat();
    town.verb(&id, "bo", "verify", json!({ "residualRisks": "Peak load" })).unwrap();
    assert_has(&main_chat(&town), "Yes, on Monday.");
    assert_has(&main_chat(&town), "- Peak load");
}

#[test]
fn a_chat_that_was_erased_stays_erased_when_its_committee_closes() {
    for is_used_again in [false, true] {
        let (town, id) = decided_from_a_chat();
        town.must("conversation.erase", json!({ "agent": "seat", "conversation": "chat:main" }));
        if is_used_again {
            town.outcome(&town.ask("seat", "Something else"));
        }
        town.play(&id, &[("bo", "verify")]);
        assert_eq!(town.show(&id)["status"], "closed");
        let chats = town.must("conversation.list", json!({ "agent": "seat" }));
        assert_eq!(items(&chats).len(), usize::from(is_used_again));
        town.outcome(&town.ask("seat", "Any news?"));
        assert!(!main_chat(&town).contains("Monday"));
        assert!(!town.prompt("seat", "Any news?").contains("Monday"));
    }
}

#[test]
fn a_member_that_failed_needs_the_owner_only_until_its_committee_ends() {
    let town = Town::with(&["bo"]);
    town.script("ana", always(json!([{ "fail": "It broke" }])));
    let needs = || town.must("inbox.get", json!({}))["needs"].to_string();
    let id = town.open(json!({}));
    town.until_overdue(&id, "ana");
    assert_has(&needs(), "could not finish");
    town.play(&id, &[("owner", "cancel")]);
    assert_eq!((needs().as_str(), town.status_of("ana")["trouble"].take()), ("[]", Value::Null));

    let id = town.open(json!({ "participants": "bo" }));
    town.outcome(&town.ask("ana", "Hello"));
    town.play(&id, &[("owner", "cancel")]);
    assert_has(&needs(), "could not finish");
}
