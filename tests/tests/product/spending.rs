//! Usage, the daily budget, the pause and the depth limit.

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, items, on, takes, uses};

fn city(town: &Town) -> Value {
    town.must("city.status", json!({}))
}

fn spend(input: u32, cost: f64) -> Value {
    json!({ "spend": { "input": input, "output": 10, "cost": cost } })
}

#[test]
fn usage_is_told_by_agent_committee_and_day_and_unknown_is_not_zero() {
    let mut town = Town::with(&[]);
    town.script(
        "ana",
        json!([
            { "when": ["First"], "steps": [spend(90, 0.25)] },
            { "when": ["Second"], "steps": [spend(190, 0.75)] },
            on("respond", json!([spend(40, 0.125), uses("respond", json!({}))])),
        ]),
    );
    town.script("bo", json!([takes("respond", "respond")]));
    town.outcome(&town.ask("ana", "First"));
    // The runtime gives a conversation's cost as a running total, also after it has resumed.
    town.kill();
    town.outcome(&town.ask("ana", "Second"));
    let id = town.open(json!({}));
    town.until_status(&id, "review");
    for agent in ["ana", "bo"] {
        town.until_idle(agent);
    }

    let usage = town.must("usage.get", json!({}));
    let figures =
        |it: &Value| json!([it["turns"], it["tokens"], it["cost"], it["turnsWithoutTokens"]]);
    let by_agent: Vec<_> = items(&usage["byAgent"]).iter().map(figures).collect();
    assert_eq!(by_agent, [json!([3, 350, 0.875, 0]), json!([1, null, null, 1])]);
    assert_eq!(usage["byCommittee"][0]["question"], "Ship on Monday?");
    assert_eq!(figures(&usage["byCommittee"][0]), json!([2, 50, 0.125, 1]));
    assert_eq!(figures(&usage["total"]), json!([4, 350, 0.875, 1]));
    let days = items(&usage["byDay"]).iter();
    assert_eq!(days.map(|day| day["turns"].as_u64().unwrap()).sum::<u64>(), 4);
    assert_refused(
        town.call("owner", "usage.get", json!({ "days": 0 })),
        Code::InvalidInput,
        "days",
    );
}

#[test]
fn the_budget_is_on_by_default_and_warns_and_then_pauses() {
    let mut town = Town::with(&[]);
    assert_eq!(city(&town)["budget"]["limits"]["turns"], 300);
    town.script("ana", always(json!([{ "say": "Done." }])));
    town.must("budget.set", json!({ "turns": 5 }));
    let levels = [(); 5].map(|()| {
        town.outcome(&town.ask("ana", "Work"));
        city(&town)["budget"]["level"].take()
    });
    assert_eq!(levels, ["fine", "fine", "fine", "warning", "spent"]);
    assert_has(&town.transcript("ana", "chat:main").unwrap().to_string(), "Most of today's budget");

    let held = town.ask("ana", "One more");
    town.kill();
    assert_eq!(city(&town)["paused"], "budget");
    assert_eq!(town.status_of("ana")["presence"], "paused");
    assert_eq!(town.prompts("ana").len(), 5);

    town.must("city.resume", json!({}));
    assert_eq!(town.outcome(&held)["text"], "Done.");
    assert_eq!(city(&town)["budget"]["used"], 0.2);
}

#[test]
fn a_committee_cannot_start_more_turns_at_once_than_the_budget_has_left() {
    let town = Town::with(&[]);
    for name in ["ana", "bo", "cy"] {
        town.script(name, json!([takes("respond", "respond")]));
    }
    town.must("budget.set", json!({ "turns": 2 }));
    let id = town.open(json!({ "participants": ["ana", "bo", "cy"] }));
    for agent in ["ana", "bo"] {
        town.until_idle(agent);
    }
    assert_eq!(town.status_of("cy")["presence"], "paused");
    town.must("budget.set", json!({ "turns": 0 }));
    town.until_status(&id, "review");
}

#[test]
fn a_turn_that_works_on_past_the_budget_is_cut_short_and_taken_up_again() {
    let town = Town::with(&[]);
    town.script(
        "ana",
        json!([
            { "when": ["delivered again"], "steps": [{ "say": "Done." }] },
            { "steps": [spend(0, 2.0), { "write": "notes.txt", "text": "" }, { "hang": true }] },
        ]),
    );
    town.must("budget.set", json!({ "cost": 1.5 }));
    let asked = town.ask("ana", "Work");
    town.until_presence("ana", "paused");
    town.must("city.resume", json!({}));
    assert_eq!(town.outcome(&asked)["text"], "Done.");
}

#[test]
fn the_pause_stops_every_turn_outlasts_a_kill_and_loses_nothing() {
    let mut town = Town::with(&[]);
    let slow = json!([{ "waitFor": "go" }, uses("respond", json!({}))]);
    town.script("ana", json!([on("respond", slow)]));
    town.script("bo", json!([takes("respond", "respond"), { "steps": [{ "permission": "Look", "kind": "other" }] }]));
    town.ask("bo", "Look around");
    town.until_permission();
    let id = town.open(json!({}));
    town.prompt("ana", "Your step: respond.");

    town.must("city.pause", json!({}));
    for agent in ["ana", "bo"] {
        town.until_presence(agent, "paused");
    }
    assert_eq!(city(&town)["permissions"], json!([]));
    assert_eq!(town.must("core.status", json!({}))["turns"], 0);
    town.kill();
    assert_eq!(city(&town)["paused"], "owner");
    assert_eq!(town.prompts("ana").len(), 1);

    town.release("ana");
    town.must("city.resume", json!({}));
    town.must(
        "permission.answer",
        json!({ "id": town.until_permission()["id"], "answer": "deny" }),
    );
    assert_eq!(town.until_status(&id, "review")["incidents"], json!([]));
}

#[test]
fn a_loop_between_agents_stops_at_the_depth_limit_and_asks() {
    let town = Town::with(&[]);
    let ask = json!({ "call": "ask_agent", "input": { "agent": "ana", "text": "Sure?" } });
    town.script("seat", always(json!([ask])));
    town.script("ana", always(json!([{ "say": "Sure." }])));
    town.must("budget.set", json!({ "depth": 3 }));
    let turns = || town.prompts("seat").len() + town.prompts("ana").len();
    let chain = || {
        let at_rest =
            |it: &Value| it["seat"]["turn"].is_null() && it["agents"][0]["turn"].is_null();
        wait_for("a chain", || Some(city(&town)).filter(at_rest)?["chains"].get(0).cloned())
    };

    town.ask("seat", "Begin");
    let first = chain();
    assert_eq!((&first["agent"], turns()), (&json!("ana"), 3));
    assert_eq!(town.status_of("ana")["presence"], "needs_you");

    town.must("chain.answer", json!({ "envelopeId": first["envelopeId"], "answer": "allow" }));
    let second = chain();
    assert_eq!(turns(), 6);
    town.must("chain.answer", json!({ "envelopeId": second["envelopeId"], "answer": "deny" }));
    for agent in ["seat", "ana"] {
        town.until_idle(agent);
    }
    assert_eq!((city(&town)["chains"].take(), turns()), (json!([]), 6));
}

#[test]
fn nobody_is_woken_by_their_own_message_or_by_a_mere_acknowledgement() {
    let town = Town::with(&["ana", "bo"]);
    let ask = json!({ "call": "ask_agent", "input": { "agent": "seat", "text": "Me?" }, "mayFail": true });
    town.script("seat", always(json!([ask, uses("open", json!({})), { "say": "Opened." }])));
    town.outcome(&town.ask("seat", "Decide"));
    let id = city(&town)["committees"][0]["id"].take();
    town.play(id.as_str().unwrap(), &[("ana", "respond")]);
    town.until_idle("seat");
    assert_eq!(town.prompts("seat").len(), 1);
    assert_eq!(town.log("seat")[1]["isError"], true);
}
