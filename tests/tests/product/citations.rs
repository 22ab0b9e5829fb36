//! Citations and figures, wherever an agent writes them.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod answers;
mod figures;
mod steps;

use serde_json::{Value, json};

use crate::town::{Town, items, text};

const LEASE: &str = "The rent is 1,450 euros a month.\nParking costs 300 euros.\n";
const SOUND: &str = r#"papers/lease.md:1 "rent is 1,450 euros""#;
const INVENTED: &str = r#"papers/lease.md:2 "parking is free""#;
/// What an agent is told when it has cited amiss.
const TOLD: &str = "these do not hold";

fn verdicts(citations: &Value) -> Vec<(&str, bool)> {
    items(citations).iter().map(|it| (text(&it["reference"]), it["found"] == true)).collect()
}

/// The bodies of the entries of one type in a conversation.
fn bodies(town: &Town, agent: &str, conversation: &str, kind: &str) -> Vec<Value> {
    let entries = town.transcript(agent, conversation).unwrap()["entries"].take();
    items(&entries).iter().map(|it| it["body"].clone()).filter(|it| it["type"] == kind).collect()
}

/// Has the external `ana` give this answer, and gives its citations.
fn answered(town: &Town, answer: &str) -> Value {
    let input = json!({ "envelopeId": town.ask("ana", "Well?"), "text": answer });
    town.call("ana", "mailbox.finish", input).unwrap();
    bodies(town, "ana", "chat:main", "said").pop().unwrap()["citations"].take()
}
