//! What a verifier can see of the evidence in other agents' folders.

use serde_json::{Value, json};

use crate::town::{Town, assert_has, items, text};

fn found(town: &Town, id: &str) -> Value {
    let citations = town.show(id)["decisions"][0]["verification"]["citations"].take();
    items(&citations).iter().map(|it| it["found"].clone()).collect()
}

/// A committee that waits for `bo` to check a decision which rests on this evidence of `ana`'s.
fn verifying(town: &Town, evidence: &str) -> String {
    let id = town.open(json!({}));
    town.verb(&id, "ana", "respond", json!({ "evidence": evidence })).unwrap();
    town.play(&id, &[("bo", "respond"), ("owner", "synthesize")]);
    town.verb(&id, "owner", "decide", json!({ "selectedEvidence": evidence })).unwrap();
    id
}

#[test]
fn a_verifier_reads_around_a_cited_passage_and_no_further_until_its_verdict() {
    let town = Town::with(&["ana", "bo", "cy"]);
    let clauses: String = (1..=40).map(|n| format!("Clause {n}.\n")).collect();
    town.mount("ana", "lease/terms.md", &clauses);
    town.sandbox.write("lease/private.md", "Confidential\n");
    let id = verifying(&town, "lease/terms.md:20");
    assert_has(text(&town.mailbox("bo").pop().unwrap()["text"]), "`documents_read`");

    let read = |who, path| town.call(who, "documents.read", json!({ "path": path }));
    for path in ["lease/terms.md:20", "lease/terms.md"] {
        let part = read("bo", path).unwrap();
        let shown = (1..=40).filter(|n| text(&part["text"]).contains(&format!("Clause {n}.")));
        assert_eq!(shown.collect::<Vec<_>>(), (15..=25).collect::<Vec<_>>());
    }
    assert!(read("bo", "lease/terms.md:30").is_err() && read("bo", "lease/private.md").is_err());
    assert!(read("cy", "lease/terms.md:20").is_err());

    let evidence = [20, 25, 26].map(|line| format!("lease/terms.md:{line}"));
    town.verb(&id, "bo", "verify", json!({ "evidence": evidence })).unwrap();
    assert_eq!(found(&town, &id), json!([true, true, false]));
    assert!(read("bo", "lease/terms.md:20").is_err());
}

#[test]
fn a_found_line_stays_found_for_a_verifier_whose_own_folder_has_the_same_name() {
    let town = Town::with(&["ana", "bo"]);
    town.mount("ana", "hers/notes/facts.md", "One\nThe roof leaks\nThe lift works\n");
    town.mount("bo", "his/notes/facts.md", "One\nThe bus is late\n");
    let id = verifying(&town, "notes/facts.md:2 \"The roof leaks\"; notes/facts.md:3");
    let evidence = ["notes/facts.md:2 \"The roof leaks\"", "notes/facts.md:3", "notes/facts.md:4"];
    town.verb(&id, "bo", "verify", json!({ "evidence": evidence })).unwrap();
    assert_eq!(found(&town, &id), json!([true, true, false]));
}
