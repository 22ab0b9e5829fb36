use std::sync::{Arc, Mutex};

use city_client::Client;
use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::town::{Town, assert_has, assert_refused, files, items, on, text, uses};

const CANARY: &str = "canary";

/// `ana` and `cy` have sealed a position, `bo` has only said one, and `dee` is still thinking.
struct Collecting {
    id: String,
    readers: Vec<Client>,
    heard: Vec<Arc<Mutex<String>>>,
    town: Town,
}

fn position(whose: &str) -> Value {
    let secret = format!("{CANARY}-{whose}");
    json!({ "recommendation": secret, "evidence": [secret, "notes/secret.md:1"],
        "onlyICanSee": [secret], "risks": [secret] })
}

impl Collecting {
    fn new() -> Self {
        let town = Town::with(&["cy", "eve"]);
        let aloud = |whose| json!({ "say": format!("I think {CANARY}-{whose} is right.") });
        let look = json!({ "when": ["Look at"], "steps": [
            { "call": "committee_show", "input": { "deliberationId": "$committee" } },
            { "call": "committee_list" },
        ] });
        let responds = json!([aloud("ana"), uses("respond", position("ana")), aloud("ana")]);
        town.script("ana", json!([on("respond", responds), look]));
        town.script("bo", json!([on("respond", json!([aloud("bo")])), look]));
        town.script("seat", json!([look]));
        let late_look = json!([{ "waitFor": "go" }, { "call": "committee_show" }]);
        let thinks = json!({ "when": ["Reminder"], "steps": [{ "hang": true }] });
        town.script("dee", json!([thinks, on("respond", late_look)]));
        town.mount("ana", "notes/secret.md", &format!("{CANARY}-excerpt"));

        let owner = town.owner().clone();
        let readers = vec![town.join("cy"), town.join("eve"), owner.acting_as("cy"), owner];
        let heard = readers.iter().map(|reader| town.listen(reader)).collect();
        let id = town.open(json!({ "participants": ["ana", "bo", "cy", "dee", "eve"] }));
        town.verb(&id, "cy", "respond", position("cy")).unwrap();
        town.until(&id, "a seal", |it| it["sealed"]["ana"].is_object());
        assert_eq!(town.until_overdue(&id, "bo"), "no_call");
        town.release("dee");
        town.prompt("dee", "Reminder");
        Self { id, readers, heard, town }
    }

    /// All that anyone can get at, each piece under the name of its source.
    fn everything(&self) -> Vec<(String, String)> {
        let Self { id, town, .. } = self;
        for agent in ["seat", "ana", "bo"] {
            let looked = town.outcome(&town.ask(agent, &format!("Look at {id}")));
            assert_eq!(looked["state"], "done");
        }
        let mut reads = vec![];
        for command in ["committee.get", "committee.act"] {
            reads.push((command, json!({ "deliberationId": id })));
        }
        let plain = "committee.list committee.history city.status city.verify agents.list \
                     task.list mailbox.read cities.current";
        reads.extend(plain.split(' ').map(|command| (command, json!({}))));
        for agent in ["seat", "ana", "bo", "cy", "dee"] {
            for conversation in ["chat:main", "chat:chair", &format!("committee:{id}")] {
                let input = json!({ "agent": agent, "conversation": conversation });
                reads.push(("conversation.read", input));
            }
        }

        let mut all = vec![("log".to_owned(), town.sandbox.log())];
        for reader in &self.readers {
            all.extend(reads.iter().map(|(command, input)| {
                (
                    (*command).to_owned(),
                    json!(town.call_with(reader, command, input.clone())).to_string(),
                )
            }));
        }
        all.extend(self.heard.iter().map(|it| ("events".to_owned(), it.lock().unwrap().clone())));
        // The scripted agents' logs are among these, so every prompt and tool result is too.
        all.extend(files(&town.folder).into_iter().map(|(path, bytes)| {
            (path.display().to_string(), String::from_utf8_lossy(&bytes).into_owned())
        }));
        all
    }

    fn sources_of_the_canary(&self) -> String {
        let leaks = self.everything().into_iter().filter(|(_, text)| text.contains(CANARY));
        leaks.map(|(source, _)| source + "\n").collect()
    }
}

#[test]
fn nothing_has_a_position_until_the_reveal_and_then_its_digest_checks() {
    let collecting = Collecting::new();
    let Collecting { id, town, .. } = &collecting;
    assert_eq!(collecting.sources_of_the_canary(), "");
    assert_refused(town.transcript("ana", &format!("committee:{id}")), Code::Sealed, "sealed");
    let sealed = town.show(id)["sealed"].take();

    town.play(id, &[("owner", "reveal")]);
    let prompt = town.prompt("seat", "Your step: synthesize.");
    for secret in ["ana", "bo", "cy", "excerpt"] {
        assert_has(&prompt, &format!("{CANARY}-{secret}"));
    }
    let sources = collecting.sources_of_the_canary();
    for source in ["committee.get", "conversation.read", "events\n", "ACT.md", "log.jsonl"] {
        assert_has(&sources, source);
    }
    let journal = town.read(id, "events.jsonl");
    let mut events = journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let reveal = events.find(|event| event["type"] == "committee.reveal").unwrap();
    for member in ["ana", "cy"] {
        let opened = &reveal["payload"]["positions"][member];
        let digest = Sha256::digest(format!("{}{}", text(&opened["salt"]), opened["position"]));
        assert_eq!(hex::encode(digest), sealed[member]["digest"]);
    }
}

#[test]
fn a_committee_cancelled_before_the_reveal_keeps_its_secrets_through_a_restart() {
    let mut collecting = Collecting::new();
    collecting.town.play(&collecting.id, &[("owner", "cancel")]);
    collecting.town.until_idle("dee");
    assert_eq!(collecting.sources_of_the_canary(), "");
    collecting.town.kill();
    collecting.readers = vec![collecting.town.owner().clone(), collecting.town.join("eve")];
    assert_eq!(collecting.sources_of_the_canary(), "");
}

#[test]
fn a_position_cannot_be_given_from_a_conversation_that_the_owner_can_read() {
    let town = Town::with(&["bo"]);
    let mut respond = uses("respond", json!({ "deliberationId": "$committee" }));
    respond["mayFail"] = true.into();
    respond["unlisted"] = true.into();
    town.script("ana", json!([{ "when": ["The owner says"], "steps": [respond] }]));
    let id = town.open(json!({}));
    town.outcome(&town.ask("ana", &id));
    let result =
        wait_for("a call", || town.log("ana").into_iter().find(|it| it["tool"].is_string()));
    assert_has(text(&result["result"]), "only in its committee's own conversation");
    assert_eq!(items(&town.show(&id)["waiting"]).len(), 2);
}

#[test]
fn the_last_output_of_a_runtime_that_died_is_sealed_too() {
    let town = Town::with(&["bo"]);
    town.script("ana", json!([{ "steps": [{ "exit": 42 }] }]));
    let id = town.open(json!({}));
    assert_eq!(town.until_overdue(&id, "ana"), "failed");
    let shown = json!([town.until_idle("ana"), town.show(&id), town.sandbox.log()]).to_string();
    assert!(shown.contains("stopped unexpectedly") && !shown.contains("status 42"), "{shown}");
    town.play(&id, &[("owner", "reveal")]);
    assert_has(
        &town.transcript("ana", &format!("committee:{id}")).unwrap().to_string(),
        "status 42",
    );
}
