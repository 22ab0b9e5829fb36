use std::fs;

use city_protocol::Actor;
use city_rules::committee::{Committee, Event};
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::*;
use crate::{Retelling, journal::Journal};

const ID: &str = "delib_20250301100000_0a0b0c0d";
const AT: &str = "2025-03-01T10:00:00.000Z";

#[test]
fn a_mangled_journal_gives_the_same_events_or_the_place_of_the_damage() {
    let folder = tempfile::tempdir().unwrap();
    let mut journal = Journal::new(folder.path().join("events.jsonl"));
    let written = ["one", "研究", "a ,\"hash\":\" in\nit"].map(|reason| {
        let event = Event::Replanned { reason: reason.parse().unwrap() };
        journal.append(jiff::Timestamp::UNIX_EPOCH.into(), &Actor::Owner, event, None).unwrap()
    });
    let sound = fs::read(journal.path()).unwrap();
    let run = TestRunner::new(seeded(512)).run(&slips(), |slips| {
        fs::write(journal.path(), mangled(sound.clone(), &slips))?;
        match Journal::read::<Event>(journal.path(), journal.head()) {
            Ok((_, lines)) => prop_assert!(lines.iter().map(|line| &line.record).eq(&written)),
            Err(fault) => prop_assert!(fault.line.is_some() || fault.message.contains("cut off")),
        }
        Ok(())
    });
    run.unwrap();
}

/// A closed committee of the original tool.
fn original() -> Value {
    let floor = format!("floor_{:032}", 1);
    let decision = json!({ "id": format!("decision_{:032}", 1), "outcome": "Ship",
        "rationale": "It pays", "owner": "Sales", "executor": "seat", "verifier": "ana",
        "verificationQuestion": "Does it?", "selectedEvidence": ["Sums"], "reopenIf": ["Rent"],
        "decidedAt": AT, "verification": { "result": "pass", "evidence": ["Sums"],
            "checks": ["Added"], "verifiedAt": AT } });
    let request = json!({ "id": floor, "actor": "ana", "basis": "risk", "reason": "Rent",
        "evidence": ["Lease"], "status": "used", "requestedAt": AT });
    let reply = json!({ "requestId": floor, "actor": "ana", "claim": "High", "evidence": ["Lease"],
        "consequence": "Wait", "repliedAt": AT });
    json!({ "schema": "agents-city/deliberation@1", "id": ID, "status": "closed", "createdAt": AT,
        "updatedAt": AT, "city": { "id": "city_1", "address": "ada/shop", "name": "Shop" },
        "brief": { "question": "Ship?", "desiredOutcome": "A choice",
            "definitionOfDone": ["Figures"], "participants": ["ana"] },
        "positions": { "ana": { "stance": "support", "recommendation": "Ship",
            "evidence": ["Sums"], "submittedAt": AT } },
        "synthesis": { "summary": "Agreed", "publishedAt": AT },
        "floor": { "requests": [request], "replies": [reply] }, "decisions": [decision],
        "closure": { "summary": "Done", "closedAt": AT }, "progress": { "revision": 1 } })
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = value.as_array().into_iter().flatten().map(|it| ("0".to_owned(), it));
    let below = fields.chain(items).flat_map(|(key, it)| pointers(it, &format!("{at}/{key}")));
    below.chain([at.to_owned()]).collect()
}

#[test]
fn an_old_committee_with_odd_values_is_replayed_or_reported() {
    let folder = tempfile::tempdir().unwrap();
    let replay = |state: &Value| {
        fs::write(folder.path().join("state.json"), state.to_string()).unwrap();
        let told = Retelling::read(folder.path(), &ID.parse().unwrap(), "salt");
        told.map(|told| {
            let records = told.unwrap().records;
            let mut committee = Committee::begin(&records[0]).unwrap();
            records[1..].iter().for_each(|record| committee.apply(record));
            committee.summary(false).status
        })
    };
    assert_eq!(json!(replay(&original()).unwrap()), "closed");

    let odd = json!([null, "", "bo", "seat", "granted", "cancelled", 0, 7, [], ["bo"], {}, [{}]]);
    let changes =
        vec((select(pointers(&original(), "")), select(odd.as_array().unwrap().clone())), 1..3);
    let run = TestRunner::new(seeded(1024)).run(&changes, |changes| {
        let mut state = original();
        for (pointer, value) in changes {
            state.pointer_mut(&pointer).into_iter().for_each(|old| *old = value.clone());
        }
        prop_assert!(replay(&state).err().is_none_or(|fault| fault.path.ends_with("state.json")));
        Ok(())
    });
    run.unwrap();
}
