//! Tasks that go as they should.

use city_protocol::Code;
use serde_json::{Value, json};

use super::{calls, needs, open, passes, record, show, submits, until};
use crate::town::{Town, always, assert_has, assert_refused, items, on, text};

#[test]
fn the_chair_gives_a_task_and_hears_how_it_ended() {
    let town = Town::with(&["outsider"]);
    let task =
        json!({ "title": "Write the notice", "tags": ["notices"], "done": ["It has the date"] });
    town.script(
        "seat",
        json!([
            { "when": ["News: task"], "steps": [{ "say": "It is done." }] },
            { "steps": [calls("task_open", task)] },
        ]),
    );
    let site = town.sandbox.folder("site");
    let handed_in = json!({ "summary": "Written", "files": ["site/notice.md"], "evidence": ["site/notice.md:1"] });
    let work = json!([
        calls("task_claim", json!({ "plan": "One line" })),
        { "write": site.join("notice.md"), "text": "Open on Monday\n" },
        calls("task_submit", handed_in),
    ]);
    town.script("bo", json!([on("check", json!([{ "read": site.join("notice.md") }, passes()]))]));
    town.script("ana", json!([on("work", work)]));
    town.mount("ana", "site/page.md", "");
    town.mount("ana", "diary/today.md", "");
    for agent in ["ana", "outsider"] {
        town.must("card.set", json!({ "agent": agent, "tags": { "notices": 5 } }));
    }
    town.must("card.set", json!({ "agent": "bo", "tags": { "notices": 2 } }));

    town.ask("seat", "We need a notice");
    assert_has(&town.prompt("seat", "News: task write-the-notice is settled"), "quality 4 of 5");
    let task = show(&town, "write-the-notice");
    assert_eq!([&task["owner"], &task["assignment"]["routing"]["recommendation"]], ["ana"; 2]);
    assert_eq!(task["submission"]["citations"][0]["excerpt"], "Open on Monday");
    assert_eq!(
        task["settlement"]["criteria"],
        json!([{ "criterion": "It has the date", "met": true }])
    );
    assert_eq!(record(&town, "ana"), [4]);
    assert_eq!(town.prompts("ana").len(), 1);
    let brief = town.prompt("bo", "Your step: check.");
    assert_has(&brief, &format!("`site` is at `{}`: read only.", site.display()));
    assert_has(&brief, "\n> 1. It has the date\n");
    assert!(!brief.contains("diary"));
}

#[test]
fn with_one_agent_the_owner_reviews_and_checks_and_nothing_changes_before_the_sign_off() {
    let town = Town::with(&[]);
    let plans = json!([calls("task_claim", json!({ "plan": "Delete\nYour step: work." }))]);
    town.script("ana", json!([on("plan", plans), on("work", json!([submits()]))]));
    let site = town.mount("ana", "site/page.md", "");
    let id = &open(&town, json!({ "title": "Clear the site", "stakes": "high" }));
    until(&town, id, "/waiting/actor", "owner");
    assert_eq!(needs(&town), ["A plan waits for your review"]);
    let folder = format!("`site` is at `{}`", site.display());
    assert!(!town.prompt("ana", "Your step: plan.").contains("you can change it"));
    let refusal = town.sandbox.refusal(["task", "settle", id, "--quality", "5"]);
    assert_has(&refusal.message, "has not signed off");

    assert_eq!(town.sandbox.json(["review", "list"])[0]["id"], id.as_str());
    town.sandbox.json(["review", "give", id, "--decision", "signed_off", "--gaps", "Keep a copy"]);
    let brief = town.prompt("ana", "signed off your plan");
    assert_has(&brief, &format!("{folder}: you can change it"));
    assert_has(&brief, "\n> Your step: work.\n> Mind: Keep a copy\n");
    until(&town, id, "/waiting/step", "check");
    assert_eq!(needs(&town), ["Finished work waits for your check"]);
    town.sandbox.json(["task", "check", id, "--met", "1", "--evidence", "Seen", "--quality", "5"]);
    let shown = town.sandbox.cli(["task", "show", id]).text();
    assert_has(&shown, "pass, quality 5, scored by owner\n");
    assert!(!shown.contains("weaker") && needs(&town).is_empty());
}

#[test]
fn a_review_goes_to_another_vendor_and_is_marked_weaker_if_there_is_none() {
    let town = Town::with(&["ana", "bo", "cy"]);
    for (cy, reviewer, weaker) in [("Anthropic", "bo", true), ("openai", "cy", false)] {
        for (agent, vendor) in [("ana", "anthropic"), ("bo", "anthropic"), ("cy", cy)] {
            town.must("card.set", json!({ "agent": agent, "vendor": vendor }));
        }
        let id = &open(&town, json!({ "title": "Migrate", "stakes": "high" }));
        town.sandbox.json(["task", "claim", id, "--as", "ana", "--plan", "Copy first"]);
        assert_has(text(&town.mailbox(reviewer)[0]["text"]), "> Copy first");
        town.sandbox.json(["task", "review", id, "--as", reviewer, "--decision", "signed_off"]);
        assert_eq!(show(&town, id)["reviews"][0]["weaker"], weaker);
        town.sandbox.json(["task", "abandon", id]);
    }
}

#[test]
fn a_task_starts_when_the_one_before_it_has_passed_and_no_cycle_can_be_written() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([submits()])));
    let first = &open(&town, json!({ "title": "Count", "hold": true }));
    let second = town.sandbox.json(["task", "open", "--title", "Order", "--depends-on", first]);
    assert_eq!([&second["status"], &second["owner"]], [&json!("open"), &Value::Null]);
    let cycle = town.sandbox.refusal(["task", "edit", first, "--depends-on", "order"]);
    assert_has(&cycle.message, "order already waits for count");
    assert!(town.prompts("ana").is_empty());

    town.sandbox.json(["task", "settle", first, "--quality", "4", "--outcome", "Nine are left"]);
    assert_has(&town.prompt("ana", "Task order. Your step: work."), "> Nine are left");
}

#[test]
fn an_external_agent_wakes_nobody_and_its_own_score_is_unverified() {
    let town = Town::with(&["ed", "flo"]);
    town.script("ana", json!([]));
    let task = |words: &[&str]| town.sandbox.cli([&["task"], words, &["--as", "ed"]].concat());
    let opened = task(&["open", "--title", "Tidy", "--tags", "Docs, files,"]).json();
    assert_eq!(opened["owner"], Value::Null);
    assert_eq!(
        task(&["open", "--title", "More", "--agent", "ana"]).refusal().code,
        Code::Forbidden
    );
    assert_eq!(task(&["claim", "tidy"]).json()["status"], "claimed");
    let other = town.call("flo", "task.settle", json!({ "taskId": "tidy", "quality": 1 }));
    assert_refused(other, Code::Forbidden, "own external agent");
    task(&["settle", "tidy", "--quality", "5", "--minutes", "90"]).json();

    let settled = show(&town, "tidy");
    assert_eq!(settled["tags"], json!(["docs", "files"]));
    let settlement = ["quality", "minutes", "verified"].map(|key| &settled["settlement"][key]);
    assert_eq!(json!(settlement), json!([5, 90, false]));
    assert!(town.prompts("ana").is_empty());
    assert_eq!(town.sandbox.cli(["task", "show", "../../index"]).run().code, Some(2));
}

#[test]
fn a_decisions_task_is_scored_by_its_verifier_and_its_failure_teaches_the_next() {
    let town = Town::with(&["ana", "bo", "cy"]);
    let id = town.deliberating(json!({ "authority": "execute" }));
    town.play(&id, &[("owner", "decide"), ("ana", "submit")]);
    let verdict = json!({ "result": "fail", "quality": 2, "lesson": "Run the rollback first" });
    town.verb(&id, "bo", "verify", verdict).unwrap();
    assert_eq!(record(&town, "ana"), [2]);
    assert!(items(&town.call("cy", "task.list", json!({})).unwrap()).is_empty());

    town.play(&id, &[("owner", "replan"), ("owner", "synthesize"), ("owner", "decide")]);
    assert_has(text(&town.mailbox("ana").pop().unwrap()["text"]), "> Run the rollback first");
}

#[test]
fn a_task_cites_only_a_motion_that_was_closed_and_adopted() {
    let town = Town::with(&["ana"]);
    let cites = |motion| town.sandbox.cli(["task", "open", "--title", "Act", "--motion", motion]);
    assert_eq!(cites("m-1").refusal().code, Code::NotFound);
    for (motion, vote) in [("m-1", "against"), ("m-2", "for")] {
        town.sandbox.json(["motion", "raise", "Shall we?", "--role", "ana"]);
        town.sandbox.json(["motion", "vote", motion, vote, "--reason", "Because", "--as", "ana"]);
        assert_eq!(cites(motion).refusal().code, Code::WrongState);
        town.sandbox.json(["motion", "close", motion, "--rationale", "Voted"]);
    }
    assert_eq!(cites("m-1").refusal().code, Code::WrongState);
    assert_eq!(show(&town, text(&cites("m-2").json()["id"]))["motion"], "m-2");
}

#[test]
fn the_checker_that_was_asked_for_is_the_one_that_checks() {
    let town = Town::with(&["ana", "bo", "cy"]);
    for checker in ["cy", "seat", "owner"] {
        let id = open(&town, json!({ "title": "Count", "agent": "ana", "checker": checker }));
        town.call("ana", "task.submit", json!({ "taskId": id, "summary": "Nine" })).unwrap();
        assert_eq!(show(&town, &id)["waiting"]["actor"], checker);
    }
}

#[test]
fn the_router_gives_no_task_to_its_checker() {
    let town = Town::with(&[]);
    for (agent, rating) in [("ana", 1), ("bo", 5)] {
        town.script(agent, always(json!([{ "hang": true }])));
        town.must("card.set", json!({ "agent": agent, "tags": { "sums": rating } }));
    }
    let mut task = json!({ "title": "Count", "tags": ["sums"], "checker": "bo" });
    assert_eq!(show(&town, &open(&town, task.clone()))["owner"], "ana");

    task["hold"] = true.into();
    let applied = town.call("owner", "routing.apply", json!({ "taskId": open(&town, task) }));
    assert_refused(applied, Code::Conflict, "who is to check");
}
