#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::path::{Path, PathBuf};

use city_protocol::Code;
use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use super::original::{CARD, ID, read, shop};
use crate::{
    cli::each,
    town::{assert_has, fields, files, items},
};

const AT: &str = "2025-03-01T10:00:00.000Z";

fn position(advice: &str) -> Value {
    json!({ "stance": "support", "recommendation": advice, "evidence": ["The ledger"],
        "expectedImpact": "", "visibleWhen": "", "withdrawIf": "", "risks": [], "unknowns": [],
        "submittedAt": AT })
}

fn decision(outcome: &str, result: Option<&str>) -> Value {
    let mut decision = json!({ "id": format!("decision_{:032x}", outcome.len()), "outcome": outcome,
        "rationale": "It pays", "owner": "Sales", "executor": "The landlord", "verifier": "bo",
        "verificationQuestion": "Does it?", "selectedEvidence": ["The ledger"],
        "rejectedOptions": [], "dissent": [], "reopenIf": ["Rent rises"], "decidedAt": AT });
    if let Some(result) = result {
        decision["verification"] = json!({ "result": result, "evidence": ["Sums"],
            "checks": ["Added up"], "residualRisks": [], "verifiedBy": "bo", "verifiedAt": AT });
    }
    decision
}

fn request(number: u32, actor: &str, status: &str) -> Value {
    json!({ "id": format!("floor_{number:032x}"), "actor": actor, "basis": "risk",
        "reason": "The rent", "evidence": ["The lease"], "status": status, "requestedAt": AT })
}

/// Writes a committee of `ana` and `bo` that has come as far as `status`, and gives its id.
fn write(city: &Path, sandbox: &Sandbox, status: &str, changes: Value) -> String {
    let id = format!("delib_20250301100000_{}", status.replace('_', ""));
    let synthesis = json!({ "summary": "Both agree", "agreements": [], "conflicts": [],
        "unknowns": [], "missing": [], "proceedWithout": "", "publishedAt": AT });
    let mut state = json!({ "schema": "agents-city/deliberation@1", "id": id, "status": status,
        "createdAt": AT, "updatedAt": AT, "parent": null, "unheardOf": true,
        "city": { "id": ID, "address": "tester/shop", "name": "The Shop" },
        "brief": { "question": "A second shop?", "desiredOutcome": "A choice", "context": "",
            "constraints": [], "definitionOfDone": ["Figures"], "authority": "execute",
            "participants": ["ana", "bo"], "maxRebuttals": 2 },
        "participantRepos": { "ana": "Ana", "bo": "Bo" },
        "positions": { "ana": position("Take the corner"), "bo": position("Take the mall") },
        "synthesis": synthesis, "floor": { "requests": [], "active": null, "replies": [] },
        "decisions": [], "closure": null,
        "progress": { "revision": 1, "failedVerifications": 0 } });
    state.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let events = [
        ("committee.synthesize", json!({ "summary": "At first", "agreements": "One" })),
        ("committee.replan", json!({ "reason": "Too dear" })),
        ("committee.cancel", json!({ "reason": "Overtaken" })),
    ];
    let events = events.iter().zip(1..).map(|((kind, payload), seq)| {
        let line = json!({ "seq": seq, "at": AT, "type": kind, "actor": "seat", "role": "chair",
            "payload": payload });
        format!("{line}\r\n")
    });
    sandbox.write(folder(city, &id).join("events.jsonl"), events.collect::<String>());
    sandbox.write(folder(city, &id).join("state.json"), format!("\u{feff}{state:#}\n"));
    sandbox.write(folder(city, &id).join("ACT.md"), "# A second shop?\n");
    id
}

fn folder(city: &Path, id: &str) -> PathBuf {
    city.join("deliberations").join(id)
}

fn verb(sandbox: &Sandbox, id: &str, who: &str, verb: &str, changes: Value) -> Value {
    let mut words = vec!["committee", verb, id, "--input", "-"];
    words.extend(["--as", who].into_iter().filter(|_| who != "owner"));
    sandbox.cli(words).stdin(fields(verb, changes).to_string()).json()
}

#[test]
fn old_committees_are_read_in_every_state_and_left_as_they_are() {
    let sandbox = Sandbox::new();
    let city = shop(&sandbox, CARD);
    let (failed, passed) =
        (decision("The mall", Some("fail")), decision("The corner", Some("pass")));
    let again = json!({ "revision": 2, "failedVerifications": 1 });
    let reply = json!({ "requestId": request(2, "bo", "")["id"], "actor": "bo",
        "claim": "Rent is high", "evidence": ["The lease"], "consequence": "Wait", "repliedAt": AT });
    let requests =
        [request(1, "ana", "granted"), request(2, "bo", "used"), request(3, "bo", "denied")];
    let closure = json!({ "summary": "Signed", "learnings": [], "followups": [], "closedAt": AT });
    let states = [
        ("collecting", json!({ "positions": { "ana": position("A secret") }, "synthesis": null })),
        ("review", json!({ "synthesis": null, "decisions": [failed], "progress": again })),
        ("deliberating", json!({ "floor": { "requests": requests, "replies": [reply] } })),
        ("verifying", json!({ "decisions": [decision("The mall", None)] })),
        ("verification_failed", json!({ "decisions": [failed] })),
        ("verified", json!({ "decisions": [passed] })),
        ("closed", json!({ "decisions": [failed, passed], "progress": again, "closure": closure })),
        ("cancelled", json!({ "positions": {}, "synthesis": null })),
    ];
    let ids = states.clone().map(|(status, changes)| write(&city, &sandbox, status, changes));
    let before = files(&city.join("deliberations"));

    let shown = ids.clone().map(|id| sandbox.json(["committee", "show", &id]));
    assert_eq!(each(&json!(shown), "status"), states.map(|(status, _)| status));
    let [collecting, _, deliberating, .., closed, cancelled] = &shown;
    assert!(collecting["sealed"]["ana"].is_object() && !collecting.to_string().contains("secret"));
    assert_eq!(deliberating["floor"]["active"]["actor"], "ana");
    assert_eq!(each(&deliberating["floor"]["requests"], "status"), ["used", "denied", "granted"]);
    assert_eq!(closed["earlierRounds"][0]["synthesis"]["summary"], "At first");
    assert_eq!(cancelled["cancellation"]["reason"], "Overtaken");
    let act = sandbox.cli(["committee", "act", &ids[6]]).text();
    for part in ["Take the corner", "The mall", "Too dear", "The landlord", "Signed"] {
        assert_has(&act, part);
    }
    assert_eq!(items(&sandbox.json(["adoption"])["unfinished"]).len(), 6);
    assert_eq!(sandbox.json(["mailbox", "read", "--as", "bo"]), json!([]));
    sandbox.json(["verify"]);
    let early = sandbox.cli(["committee", "close", &ids[0], "--summary", "Done"]);
    assert_eq!(early.refusal().code, Code::WrongState);
    sandbox.json(["core", "stop"]);
    assert!(files(&city.join("deliberations")) == before);
}

#[test]
fn an_old_committee_goes_on_from_where_it_stood() {
    let sandbox = Sandbox::new();
    let city = shop(&sandbox, CARD);
    let sealed = json!({ "positions": { "ana": position("A secret") }, "synthesis": null });
    let collecting = write(&city, &sandbox, "collecting", sealed);
    let verifying = json!({ "decisions": [decision("The mall", None)] });
    let verifying = write(&city, &sandbox, "verifying", verifying);
    let state = read(folder(&city, &collecting).join("state.json"));

    sandbox.json(["adoption", "continue", &collecting]);
    assert_eq!(read(folder(&city, &collecting).join("original.state.json")), state);
    assert!(!read(folder(&city, &collecting).join("events.jsonl")).contains("secret"));
    sandbox.kill_core();
    assert_eq!(
        each(&sandbox.json(["mailbox", "read", "--as", "bo"]), "kind"),
        ["committee.assignment"]
    );
    assert_eq!(sandbox.json(["mailbox", "read", "--as", "ana"]), json!([]));
    assert_eq!(verb(&sandbox, &collecting, "bo", "respond", json!({}))["status"], "review");
    let positions = sandbox.json(["committee", "show", &collecting])["positions"].take();
    assert_eq!(positions["ana"]["recommendation"], "A secret");

    assert_eq!(verb(&sandbox, &verifying, "bo", "verify", json!({}))["status"], "verified");
    assert_eq!(verb(&sandbox, &verifying, "owner", "close", json!({}))["status"], "closed");
    assert_eq!(sandbox.json(["adoption"])["unfinished"], json!([]));
    assert_eq!(sandbox.json(["verify"])["ok"], true);
}

#[test]
fn an_old_committee_that_cannot_be_read_is_reported_and_hides_no_other() {
    let sandbox = Sandbox::new();
    let city = shop(&sandbox, CARD);
    let good = write(&city, &sandbox, "deliberating", json!({}));
    let bad = write(&city, &sandbox, "review", json!({ "brief": null }));
    assert_eq!(each(&sandbox.json(["committee", "list"]), "id"), [good]);
    let refusal = sandbox.refusal(["committee", "show", &bad]);
    assert_eq!((refusal.code, refusal.message.contains("state.json")), (Code::Damaged, true));
}
