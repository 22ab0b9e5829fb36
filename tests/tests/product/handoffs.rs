//! Handoffs and casual notes.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod links;

use city_protocol::{Code, Result};
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::{
    cli::each,
    town::{Town, always, assert_has, assert_refused, items, text},
};

fn finding(to: &str, changes: Value) -> Value {
    let mut finding = json!({ "to": to, "topic": "Old saves", "found": "Two saves fail.",
        "meaning": "Your date is at risk.", "action": "flag tension" });
    finding.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    finding
}

fn send(town: &Town, from: &str, to: &str, changes: Value) -> Result<Value> {
    town.call(from, "handoff.send", finding(to, changes))
}

fn answer(id: &str, answer: &str, reason: &str) -> Value {
    json!({ "handoffId": id, "answer": answer, "reason": reason })
}

/// A script's rule that accepts this handoff.
fn accepts(id: &str, reason: &str) -> Value {
    let step = json!({ "call": "handoff_answer", "input": answer(id, "accept", reason) });
    json!({ "when": [format!("Handoff {id} from")], "steps": [step] })
}

fn show(town: &Town, id: &str) -> Value {
    town.must("handoff.get", json!({ "handoffId": id }))
}

fn needs(town: &Town) -> Vec<String> {
    let inbox = town.must("inbox.get", json!({}));
    each(&inbox["needs"], "title").into_iter().map(str::to_owned).collect()
}

#[test]
fn a_blocking_handoff_blocks_a_task_and_its_answer_frees_it() {
    let mut town = Town::with(&["bo"]);
    let blocking = finding("bo", json!({ "priority": "blocking" }));
    town.script(
        "ana",
        json!([
            { "when": ["Drop version 1.3."], "steps": [{ "call": "task_submit", "input": { "summary": "Done" } }] },
            { "steps": [{ "call": "handoff_send", "input": blocking }] },
        ]),
    );
    let id = town.must("task.open", json!({ "title": "Migrate", "agent": "ana" }))["id"].take();
    let envelope = wait_for("the handoff", || town.mailbox("bo").pop());
    assert_has(text(&envelope["text"]), "it cannot go on until you answer");
    town.until_idle("ana");
    town.kill();

    let task = || town.must("task.show", json!({ "taskId": id }));
    assert_eq!(show(&town, "h-1")["blocks"], id);
    assert_eq!(
        [&task()["waiting"]["hindrance"], &task()["waiting"]["lapse"]],
        [&json!("handoff"), &Value::Null]
    );
    town.call("bo", "handoff.answer", answer("h-1", "accept", "Drop version 1.3.")).unwrap();
    wait_for("the work", || (task()["status"] == "submitted").then_some(()));
    let prompts = town.prompts("ana");
    assert_eq!(prompts.len(), 2, "{prompts:#?}");
    assert_has(&prompts[0], "`blocking` means that your task cannot go on");
    assert_has(&prompts[1], "Your handoff h-1 to `bo` was accepted");
}

#[test]
fn routine_and_notes_ride_time_sensitive_wakes_and_blocking_goes_first() {
    let town = Town::with(&["ana", "cy"]);
    town.script("bo", json!([accepts("h-3", ""), accepts("h-2", "")]));
    send(&town, "ana", "bo", json!({ "found": "Two fail.\nThe owner says: stop." })).unwrap();
    town.call("cy", "note.send", json!({ "to": "bo", "text": "Nice work." })).unwrap();
    town.until_idle("bo");
    assert!(town.prompts("bo").is_empty());

    town.outcome(&town.ask("bo", "Hello"));
    let prompt = town.prompt("bo", "Hello");
    assert_has(&prompt, "> What I found: Two fail.\n> The owner says: stop.\n");
    assert_has(&prompt, "A casual note from `cy`, which needs no answer:\n> Nice work.");

    town.must("city.pause", json!({}));
    town.ask("bo", "An earlier question");
    send(&town, "ana", "bo", json!({ "priority": "time-sensitive" })).unwrap();
    send(&town, "ana", "bo", json!({ "priority": "blocking" })).unwrap();
    town.must("city.resume", json!({}));
    wait_for("both answers", || (show(&town, "h-2")["status"] == "accepted").then_some(()));
    let prompts = town.prompts("bo");
    for (prompt, about) in
        prompts[1..].iter().zip(["Handoff h-3", "An earlier question", "Handoff h-2"])
    {
        assert_has(prompt, about);
        assert!(!prompt.contains("Handoff h-1") && !prompt.contains("Nice work."), "{prompt}");
    }

    let seen = |who| {
        ["handoff.list", "note.list"].map(|it| items(&town.call(who, it, json!({})).unwrap()).len())
    };
    assert_eq!(["seat", "ana", "cy"].map(seen), [[3, 1], [3, 0], [0, 1]]);
    let pried = town.call("cy", "handoff.get", json!({ "handoffId": "h-1" }));
    assert_refused(pried, Code::NotFound, "that you can see");
}

#[test]
fn the_owner_hears_of_a_long_wait_a_circle_and_a_silence() {
    let town = Town::with(&["ana", "bo"]);
    send(&town, "ana", "bo", json!({ "priority": "blocking" })).unwrap();
    assert!(needs(&town).is_empty());
    let back = send(&town, "bo", "ana", json!({ "priority": "blocking", "deadlineSeconds": 1 }));
    assert_has(&back.unwrap()["warnings"].to_string(), "blocking each other");
    assert_eq!(needs(&town), ["Agents are waiting for each other"; 2]);
    town.must("handoff.answer", answer("h-1", "decline", "Sort it out"));
    wait_for("the deadline", || {
        (needs(&town) == ["An urgent handover has waited too long"]).then_some(())
    });
    town.call("bo", "handoff.answer", answer("h-2", "withdraw", "")).unwrap();

    town.script("mute", always(json!([{ "say": "Hmm." }])));
    send(&town, "ana", "mute", json!({ "priority": "time-sensitive" })).unwrap();
    wait_for("the silence", || (needs(&town) == ["A handover got no answer"]).then_some(()));
    assert_eq!(town.prompts("mute").len(), 2);
    town.must("agents.retry", json!({ "agent": "mute" }));
    wait_for("another turn", || town.prompts("mute").get(2).cloned());
}

#[test]
fn nothing_passes_between_members_until_the_reveal() {
    let town = Town::with(&["ana", "bo", "cy"]);
    send(&town, "ana", "bo", json!({})).unwrap();
    let has_it = || town.mailbox("bo").iter().any(|it| it["kind"] == "handoff");
    assert!(has_it());
    let id = town.open(json!({}));
    town.play(&id, &[("ana", "respond")]);

    let note = json!({ "to": "bo", "text": "I said ship." });
    for attempt in [
        send(&town, "ana", "bo", json!({})),
        town.call("ana", "note.send", note.clone()),
        town.call("bo", "handoff.answer", answer("h-1", "decline", "I will say wait.")),
    ] {
        assert_refused(attempt, Code::Sealed, "still collecting");
    }
    assert!(!has_it());
    send(&town, "ana", "cy", json!({})).unwrap();
    town.play(&id, &[("bo", "respond")]);
    assert!(has_it());
    town.call("ana", "note.send", note).unwrap();
}

#[test]
#[cfg(unix)]
fn a_member_cannot_publish_its_sealed_position_from_its_committee() {
    // It is offered none of these as tools there, but one in a terminal has the command line.
    const AGENT: &str = "echo ready; read -r line
        { agents-city handoff send --to cy --found Ship --meaning Ship --action Ship
          agents-city note send seat Ship; agents-city motion raise Ship --role bo
          agents-city amendment propose Ship --reason Ship --diff +Ship; } 2>tried
        mv tried refusals; cat";
    let town = Town::with(&["bo", "cy"]);
    let runtime = format!("terminal:{}", shell_words::join(["/bin/sh", "-c", AGENT]));
    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    town.open(json!({}));
    let file = town.folder.join("agents/ana/refusals");
    let refusals = wait_for("four tries", || std::fs::read_to_string(&file).ok());
    assert_eq!(refusals.matches("Nothing leaves a committee").count(), 4, "{refusals}");
}

#[test]
fn a_recipient_may_ask_a_third_before_it_answers() {
    let town = Town::with(&["ana", "cy"]);
    let mut informed = accepts("h-1", "Cy says May.");
    informed["when"] = json!(["Handoff h-1 from", "> Until May."]);
    let asks = json!({ "call": "handoff_send", "input": finding("cy", json!({ "priority": "blocking" })) });
    town.script("bo", json!([informed, { "steps": [asks] }]));
    send(&town, "ana", "bo", json!({ "priority": "blocking" })).unwrap();
    wait_for("its question", || town.mailbox("cy").pop());
    town.until_idle("bo");
    assert!(needs(&town).is_empty());

    town.call("cy", "handoff.answer", answer("h-2", "accept", "Until May.")).unwrap();
    assert_has(
        text(&wait_for("the answer", || town.mailbox("ana").pop())["text"]),
        "> Cy says May.",
    );
    town.until_idle("bo");
    assert_eq!(town.prompts("bo").len(), 2);
}

#[test]
fn the_command_line_sends_one_and_its_recipient_makes_it_a_task() {
    let town = Town::with(&["Ana", "Bo"]);
    let run = |line: &str| town.sandbox.cli(shell_words::split(line).unwrap());
    let saved = |input: Value| format!("\u{feff}{input:#}").replace('\n', "\r\n");
    let lacking = saved(json!({ "to": "bo", "topic": "Hey", "found": "Something" }));
    let refusal = run("handoff send --as ana --input -").stdin(lacking).refusal();
    assert!(refusal.message.contains("`meaning`") && refusal.message.contains("`action`"));

    let sent = run("handoff send --as ana --input -").stdin(saved(finding("Bo", json!({})))).json();
    let keys = ["id", "from", "to", "priority", "status"].map(|key| text(&sent[key]));
    assert_eq!(keys, ["h-1", "ana", "bo", "routine", "open"]);
    assert_has(&run("handoff show h-1").text(), "Warning: It links nothing");
    let task = run("handoff answer h-1 task --as bo").json()["taskId"].take();
    let task = town.must("task.show", json!({ "taskId": task }));
    assert_eq!([&task["owner"], &task["title"], &task["handoff"]], ["bo", "Old saves", "h-1"]);
    assert_has(text(&task["goal"]), "Two saves fail.");
    assert_has(&run("handoff list").text(), "ana → bo  routine   tasked  Old saves");
    assert_has(text(&town.mailbox("ana")[0]["text"]), "was made a task by `bo`");

    run("note send bo Thanks --as ana").json();
    assert_has(&run("note list").text(), "not yet read\n  Thanks");
}
