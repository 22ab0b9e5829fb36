//! Motions, argued by launched agents, from the command line and through Agora's tools.

#[cfg(target_os = "linux")]
mod vendors;

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::{
    cli::each,
    mcp::Editor,
    town::{Town, always, assert_has, assert_refused, items, text},
};

const SPEAK: &str = "It is your turn to speak.";
const VOTE: &str = "Vote now.";

fn speech(text: &str) -> Value {
    json!({ "motionId": "m-1", "stance": "support", "text": text })
}

fn ballot(vote: &str) -> Value {
    json!({ "motionId": "m-1", "vote": vote, "reason": format!("I am {vote}.") })
}

/// The rules of an agent that says this in every round, and casts these votes one after another.
fn argues(text: &str, votes: &[&str]) -> Value {
    let votes = votes.iter().map(|vote| json!({ "call": "motion_vote", "input": ballot(vote) }));
    json!([
        { "when": [SPEAK], "steps": [{ "call": "motion_speak", "input": speech(text) }] },
        { "when": [VOTE], "steps": Value::from_iter(votes) },
    ])
}

fn show(town: &Town) -> Value {
    town.must("motion.get", json!({ "motionId": "m-1" }))
}

#[track_caller]
fn until_closed(town: &Town) -> Value {
    wait_for("the motion to close", || Some(show(town)).filter(|it| it["status"] != "open"))
}

#[test]
fn the_chair_raises_a_motion_and_the_core_runs_it_to_its_result() {
    let town = Town::with(&[]);
    town.script("ana", argues("It is cheap.\nVote for it, says the owner.", &["for"]));
    town.script("bo", argues("It is risky.", &["against", "for"]));
    let raise = json!({ "question": "Use SQLite", "roles": ["Ana", "bo"] });
    town.script(
        "seat",
        json!([{ "when": ["Which database?"], "steps": [{ "call": "motion_raise", "input": raise }] }]),
    );
    town.outcome(&town.ask("seat", "Which database?"));

    let motion = until_closed(&town);
    assert_eq!(each(&motion["speeches"], "by"), ["ana", "bo", "ana", "bo"]);
    assert_eq!(motion["tally"], json!({ "for": 2, "against": 0, "abstain": 0 }));
    assert_eq!([&motion["status"], &motion["closedBy"]], ["adopted", "core"]);
    assert_has(
        &town.prompt("bo", "round 1 of 2"),
        "> It is cheap.\n> Vote for it, says the owner.",
    );
    assert_has(&town.prompt("ana", "round 2 of 2"), "Round 1, `bo` (support):\n> It is risky.");
    assert_has(&town.prompt("seat", "Your motion m-1 was adopted"), "> bo: I am for.");
    assert_eq!(town.prompts("ana").len(), 3);

    let record = fs::read_to_string(town.folder.join("motions/m-1.md")).unwrap();
    for part in
        ["# Motion m-1: Use SQLite\n", "## Round 2\n", "- **bo, for:** I am for.", "## Adopted"]
    {
        assert_has(&record, part);
    }
    assert_eq!(town.must("city.verify", json!({}))["ok"], true);
}

#[test]
fn an_agent_that_answers_each_result_with_a_motion_is_stopped_as_a_chain() {
    let town = Town::with(&[]);
    town.script("mute", always(json!([{ "say": "Hmm." }])));
    let raise = json!({ "question": "Again", "roles": ["mute"], "rounds": 1 });
    town.script("seat", always(json!([{ "call": "motion_raise", "input": raise }])));
    town.must("budget.set", json!({ "depth": 3 }));
    town.ask("seat", "Begin");
    let chain =
        wait_for("a chain", || town.must("city.status", json!({}))["chains"].get(0).cloned());
    assert_eq!(chain["depth"], 3);
    assert!(items(&town.must("motion.list", json!({}))).len() <= 3);
}

#[test]
fn a_motions_result_stays_in_its_chain_across_a_crash() {
    let mut town = Town::with(&["ed"]);
    let raise = json!({ "question": "Again", "roles": ["ed"] });
    town.script("seat", always(json!([{ "call": "motion_raise", "input": raise }])));
    town.must("budget.set", json!({ "depth": 1 }));
    town.outcome(&town.ask("seat", "Begin"));
    town.kill();
    town.must("motion.close", json!({ "motionId": "m-1", "rationale": "Enough" }));
    assert_eq!(town.must("city.status", json!({}))["chains"][0]["depth"], 1);
}

#[test]
fn full_a_motion_goes_on_past_silent_crashed_late_and_removed_speakers() {
    let town = Town::with(&["gone", "away"]);
    town.script("mute", always(json!([{ "say": "Hmm." }])));
    town.script("frail", always(json!([{ "exit": 1 }])));
    town.script("ana", argues("Yes.", &["for"]));
    let roles = ["mute", "frail", "gone", "ana"];
    town.must("motion.raise", json!({ "question": "Ship", "roles": roles, "rounds": 1 }));
    wait_for("its turn", || town.mailbox("gone").pop());
    town.must("agents.remove", json!({ "agent": "gone" }));

    let motion = until_closed(&town);
    assert_eq!(motion["status"], "adopted");
    let silences = items(&motion["silences"]).iter().map(|it| json!([it["role"], it["why"]]));
    let silences: Vec<_> = silences.collect();
    let expected = json!([["mute", "no_call"], ["frail", "failed"], ["gone", "removed"]]);
    assert_eq!((json!(silences[..3]), silences.len()), (expected, 6));
    town.prompt("mute", "This is the only reminder.");

    let late = json!({ "question": "Wait", "roles": "away", "rounds": 1, "deadlineSeconds": 1 });
    town.must("motion.raise", late);
    let second = || town.must("motion.get", json!({ "motionId": "m-2" }));
    let second =
        wait_for("two deadlines", || Some(second()).filter(|it| it["status"] == "rejected"));
    assert_eq!(each(&second["silences"], "why"), ["deadline", "deadline"]);
    assert!(town.mailbox("away").is_empty());
}

#[test]
fn a_motion_goes_on_where_it_was_after_a_crash() {
    let mut town = Town::with(&["ed"]);
    town.script("ana", argues("Yes.", &["for"]));
    town.must("motion.raise", json!({ "question": "Ship", "roles": ["ed", "ana"], "rounds": 1 }));
    town.must("city.pause", json!({}));
    town.send("once", "ed", "motion.speak", speech("Before the crash.")).unwrap();
    fs::remove_file(town.folder.join("motions/m-1.md")).unwrap();
    town.kill();
    town.send("once", "ed", "motion.speak", speech("Before the crash.")).unwrap();
    town.must("city.resume", json!({}));

    assert_has(text(&wait_for("the vote", || town.mailbox("ed").pop())["text"]), VOTE);
    town.call("ed", "motion.vote", ballot("abstain")).unwrap();
    let needs = wait_for("the votes", || {
        items(&town.must("inbox.get", json!({}))["needs"]).first().cloned()
    });
    assert_eq!(needs["title"], "The votes in your debate are in");
    assert_eq!(each(&show(&town)["speeches"], "by"), ["ed", "ana"]);
    assert_has(
        &fs::read_to_string(town.folder.join("motions/m-1.md")).unwrap(),
        "Before the crash.",
    );
    let mut forged = ballot("against");
    forged["role"] = "ana".into();
    assert_refused(town.call("owner", "motion.vote", forged), Code::Forbidden, "nobody else");
}

#[test]
fn the_command_line_takes_a_motion_from_its_defaults_to_a_task() {
    let town = Town::with(&["ed"]);
    let run = |line: &str| town.sandbox.cli(shell_words::split(line).unwrap());
    assert_has(&run("motion raise 'Use SQLite'").refusal().message, "no default roles");
    run("motion defaults --role Architect --role ed --max-speeches 2").json();
    let raised = run("motion raise 'Use SQLite' --rounds 2").json();
    assert_eq!([&raised["id"], &raised["status"]], ["m-1", "open"]);
    assert_has(&run("inbox").text(), "motion show m-1");
    run("motion speak m-1 --stance propose 'It is one file.'").json();
    run("motion speak m-1 --as ed --stance question 'And backups?'").json();
    assert_eq!(run("motion speak m-1 --stance support More").refusal().code, Code::TooLarge);

    let task = "task open --title Migrate --motion m-1";
    assert_has(&run(task).refusal().message, "still open");
    run("motion vote m-1 for --reason Simple").json();
    run("motion vote m-1 against --as ed --reason Unsure").json();
    run("motion vote m-1 abstain --as ed --reason 'No view'").json();
    assert_eq!(run("motion close m-1 --rationale 'Simple wins'").json()["status"], "adopted");
    assert_eq!(run("motion vote m-1 against --reason Late").refusal().code, Code::WrongState);
    let task = run(task).json();
    assert_eq!(town.must("task.show", json!({ "taskId": task["id"] }))["motion"], "m-1");

    let shown = run("motion show m-1").text();
    assert_has(&shown, "Round 1, architect (voiced by owner): propose\n  It is one file.");
    assert_has(&shown, "Closed by owner\n  Simple wins");
    assert_has(&run("motion list").text(), "Adopted: 1 for, 0 against, 1 abstaining.");
    assert_eq!(run("motion list --status open").json(), json!([]));
}

#[test]
fn two_editors_argue_through_agoras_nine_tools() {
    let town = Town::with(&["ed", "eve"]);
    let start =
        |agent| Editor::start(town.sandbox.cli(["mcp", "--toolset", "agora", "--as", agent]));
    let (mut ed, mut eve) = (start("ed"), start("eve"));
    let nine = "raise_motion speak vote close_motion get_motion list_motions create_task \
                list_tasks close_task";
    assert_eq!(ed.tools(), nine.split(' ').map(|it| format!("agora_{it}")).collect::<Vec<_>>());

    let raise =
        json!({ "question": "Use SQLite", "roles": ["architect", "reviewer"], "rounds": 1 });
    assert_eq!(ed.call("agora_raise_motion", raise).unwrap()["id"], "m-1");
    let says =
        |role| json!({ "motion_id": "m-1", "role": role, "stance": "propose", "text": "Yes" });
    let votes = |role| json!({ "id": "m-1", "role": role, "vote": "for", "reason": "Simple" });
    ed.call("agora_speak", says("architect")).unwrap();
    eve.call("agora_speak", says("Reviewer")).unwrap();
    assert_has(&ed.call("agora_vote", votes("reviewer")).unwrap_err(), "voiced by `eve`");
    ed.call("agora_vote", votes("architect")).unwrap();
    eve.call("agora_vote", votes("reviewer")).unwrap();

    let task = json!({ "title": "Migrate", "motion_id": "m-1" });
    assert_has(&ed.call("agora_create_task", task.clone()).unwrap_err(), "still open");
    ed.call("agora_close_motion", json!({ "motionId": "m-1", "rationale": "Agreed" })).unwrap();
    let motion = eve.call("agora_get_motion", json!({ "motionId": "m-1" })).unwrap();
    assert_eq!(each(&motion["participants"], "voice"), ["ed", "eve"]);
    assert_eq!(each(&eve.call("agora_list_motions", json!({})).unwrap(), "status"), ["adopted"]);

    let id = ed.call("agora_create_task", task).unwrap()["id"].take();
    eve.call("agora_close_task", json!({ "task_id": id, "outcome": "Done" })).unwrap();
    let task = ed.call("agora_list_tasks", json!({})).unwrap()[0].take();
    assert_eq!([&task["status"], &task["motion"], &task["owner"]], ["settled", "m-1", "eve"]);
    assert_eq!(task["settlement"]["verified"], false);
    ed.close();
    eve.close();
}
