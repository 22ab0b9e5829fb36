//! What survives `kill -9`, and a database that is behind or damaged.

use std::fs;

use serde_json::{Value, json};

use crate::town::{Town, assert_has, fields, files, items, text, uses};

/// All that the committee's people can see of it.
fn seen(town: &Town, id: &str) -> Value {
    let mailboxes = ["seat", "ana", "bo"].map(|agent| town.mailbox(agent));
    let written = ["events.jsonl", "state.json", "ACT.md"].map(|name| town.read(id, name));
    let lists = ["committee.list", "task.list"].map(|command| town.must(command, json!({})));
    json!([town.show(id), mailboxes, written, lists])
}

#[test]
fn a_kill_at_each_phase_loses_nothing_and_a_retried_request_has_one_effect() {
    let mut town = Town::with(&["ana", "bo"]);
    let brief = fields("open", json!({ "authority": "execute" }));
    let open = |town: &Town| town.send("open", "owner", "committee.open", brief.clone()).unwrap();
    let opened = open(&town);
    let id = text(&opened["deliberationId"]);
    town.kill();
    assert_eq!(open(&town), opened);

    let phases = [
        ("ana", "respond", "collecting"),
        ("bo", "respond", "review"),
        ("owner", "synthesize", "deliberating"),
        ("ana", "floor.request", "deliberating"),
        ("owner", "floor.grant", "deliberating"),
        ("ana", "reply", "deliberating"),
        ("owner", "decide", "executing"),
        ("ana", "submit", "verifying"),
        ("bo", "verify", "verification_failed"),
        ("owner", "replan", "review"),
        ("owner", "synthesize", "deliberating"),
        ("owner", "decide", "executing"),
        ("ana", "submit", "verifying"),
        ("bo", "verify", "verified"),
        ("owner", "close", "closed"),
    ];
    let mut given: Vec<Value> = Vec::new();
    for (number, (who, verb, status)) in phases.into_iter().enumerate() {
        let fails = status == "verification_failed";
        let changes = if fails { json!({ "result": "fail" }) } else { json!({}) };
        let (command, input) = town.request(id, verb, changes);
        let send = |town: &Town| town.send(&number.to_string(), who, &command, input.clone());
        let reply = send(&town).unwrap();
        assert_eq!(reply["status"], status);
        let before = seen(&town, id);
        assert_eq!(send(&town).unwrap(), reply);
        town.kill();
        assert_eq!(send(&town).unwrap(), reply);
        let mut after = seen(&town, id);
        // A restart also gives again the news that was read in an earlier phase.
        let read: Vec<Value> = items(&before[1]).iter().flat_map(items).cloned().collect();
        for mailbox in after[1].as_array_mut().unwrap() {
            mailbox.as_array_mut().unwrap().retain(|it| read.contains(it) || !given.contains(it));
        }
        assert_eq!(after, before, "after {verb}");
        given.extend(read);
    }
    assert_eq!(items(&town.must("committee.list", json!({}))).len(), 1);
    assert_eq!(town.must("city.verify", json!({}))["ok"], true);
}

#[test]
fn full_a_turn_that_a_kill_cut_short_is_delivered_again_and_says_so() {
    let mut town = Town::with(&[]);
    let turns = [
        ("ana", "respond", uses("respond", json!({}))),
        ("seat", "synthesize", uses("synthesize", json!({}))),
        ("ana", "consider", uses("floor.request", json!({}))),
        ("seat", "rule_on_floor", uses("floor.grant", json!({ "requestId": "$floor" }))),
        ("ana", "reply", uses("reply", json!({}))),
        ("seat", "decide", uses("decide", json!({}))),
        ("ana", "execute", uses("submit", json!({}))),
        ("bo", "verify", uses("verify", json!({}))),
        ("seat", "close", uses("close", json!({}))),
    ];
    let rules = turns.iter().map(|(_, step, call)| {
        json!({ "when": ["delivered again", format!("Your step: {step}.")], "steps": [call] })
    });
    let rules: Value = rules.chain([json!({ "steps": [{ "hang": true }] })]).collect();
    ["seat", "ana", "bo"].iter().for_each(|agent| town.script(agent, rules.clone()));
    let id = town.open(json!({ "authority": "execute", "participants": "ana" }));
    for (agent, step, _) in &turns {
        town.prompt(agent, &format!("Your step: {step}."));
        town.kill();
    }

    assert_eq!(town.until_status(&id, "closed")["incidents"], json!([]));
    let transcript = town.transcript("bo", &format!("committee:{id}")).unwrap();
    assert_has(
        &transcript.to_string(),
        "The last turn was cut short, so this was delivered again.",
    );
}

#[test]
fn a_question_is_asked_once_however_often_its_request_is_sent() {
    let mut town = Town::with(&["ana"]);
    let ask =
        |town: &Town, id| town.send(id, "owner", "ask", json!({ "agent": "ana", "text": "?" }));
    let sent = ask(&town, "one");
    town.kill();
    assert_eq!(ask(&town, "one"), sent);
    assert_ne!(ask(&town, "two"), sent);
    assert_eq!(town.mailbox("ana").len(), 2);
}

#[test]
fn records_past_the_databases_head_are_delivered_at_the_next_start() {
    let mut town = Town::with(&["ana", "bo"]);
    let id = town.deliberating(json!({ "authority": "execute" }));
    let earlier = town.while_stopped(|town| files(&town.private));
    town.play(&id, &[("bo", "floor.request"), ("owner", "floor.deny")]);
    let (command, input) = town.request(&id, "decide", json!({}));
    let reply = town.send("decide", "owner", &command, input.clone());
    let before = seen(&town, &id);

    // As if the core had died after syncing its journal, and before writing anything else.
    town.while_stopped(|town| {
        fs::remove_dir_all(&town.private).unwrap();
        fs::remove_file(town.folder.join("journal.jsonl")).unwrap();
        earlier.iter().for_each(|(path, bytes)| _ = town.sandbox.write(path, bytes));
    });
    assert_eq!(town.send("decide", "owner", &command, input), reply);
    assert_eq!(seen(&town, &id)[1], before[1]);
    assert_eq!(town.mailbox("ana").pop().unwrap()["kind"], "task.assigned");
    assert_eq!(town.must("task.list", json!({}))[0]["status"], "open");
}

#[test]
fn a_damaged_database_is_set_aside_and_a_member_whose_position_was_lost_is_asked_again() {
    for backup_too in [false, true] {
        let mut town = Town::with(&["ana", "bo"]);
        let id = town.open(json!({}));
        town.play(&id, &[("ana", "respond")]);
        town.while_stopped(|town| {
            fs::write(town.private.join("city.sqlite3"), "Not a database at all").unwrap();
            if backup_too {
                fs::write(town.private.join("city.backup.sqlite3"), "Nor is this one").unwrap();
            }
        });

        let fault = town.must("city.status", json!({}))["faults"][0].take();
        assert_eq!(fs::read_to_string(text(&fault["path"])).unwrap(), "Not a database at all");
        let [ana, bo] = ["ana", "bo"].map(|member| town.mailbox(member));
        assert_eq!((ana.len(), bo.len()), (usize::from(backup_too), 1));
        if backup_too {
            assert_has(text(&ana[0]["text"]), "You are being asked again");
            town.play(&id, &[("ana", "respond")]);
        }
        town.play(&id, &[("bo", "respond")]);
        assert_eq!(town.show(&id)["status"], "review");
        assert_eq!(town.read(&id, "ACT.md").contains("ana's sealed view was lost"), backup_too);
    }
}
