use std::fs;

use city_protocol::Code;
use serde_json::{Value, json};

use super::mount_samples;
use crate::town::{Town, assert_has, assert_refused, files, items, text};

fn search(town: &Town, agent: &str, words: &str) -> Value {
    town.sandbox.json(["documents", "search", "--agent", agent, words])
}

#[test]
fn the_command_line_reads_and_searches_every_format() {
    let town = Town::with(&["ana"]);
    mount_samples(&town, "ana", &["lease.pdf", "costs.xlsx", "minutes.docx", "pitch.pptx"]);
    for (words, path, place, excerpt) in [
        ("ninety days", "lease.pdf", "page 2", "ninety days of written notice"),
        ("3100.50", "costs.xlsx", "Costs!B3", "Café | 3,100.50 | 2025-11-02"),
        ("members abstained", "minutes.docx", "paragraph", "Two members abstained."),
        ("storm", "pitch.pptx", "slide", "the storm of last October"),
    ] {
        let hits = search(&town, "ana", words);
        let [hit, ..] = items(&hits) else { panic!("{words}: {hits}") };
        assert_eq!(hit["path"], format!("papers/{path}"));
        assert_has(text(&hit["place"]), place);
        assert_has(text(&hit["excerpt"]), excerpt);

        let read = town.sandbox.json(["documents", "read", "--agent", "ana", text(&hit["path"])]);
        assert_has(text(&read["text"]), &format!("[{}] ", text(&hit["place"])));
    }
}

#[test]
fn a_scan_a_locked_file_and_a_damaged_one_are_unread_and_cost_only_themselves() {
    let town = Town::with(&["ana"]);
    let folder = mount_samples(&town, "ana", &["lease.pdf", "scan.pdf", "locked.docx"]);
    fs::write(folder.join("song.mp3"), [0; 64]).unwrap();
    fs::write(folder.join("cut.xlsx"), b"PK\x03\x04 and no more").unwrap();
    let findings = town.call("ana", "documents.search", json!({ "text": "tenant" })).unwrap();
    assert_eq!(findings["hits"][0]["path"], "papers/lease.pdf");
    assert_has(&findings["notes"].to_string(), "`papers/scan.pdf` was not searched");

    let status = town.sandbox.json(["documents", "status", "--agent", "ana"]);
    assert_eq!([&status[0]["files"], &status[0]["unread"]], [5, 4]);
    for (name, why) in [
        ("scan.pdf", "scan"),
        ("locked.docx", "password"),
        ("song.mp3", "unknown"),
        ("cut.xlsx", "damaged"),
    ] {
        let path = format!("papers/{name}");
        let refusal = town.sandbox.refusal(["documents", "read", "--agent", "ana", &path]);
        assert!(refusal.code == Code::Unread && refusal.message.contains(why), "{refusal:?}");
    }
}

#[test]
fn an_agent_hears_nothing_from_a_mount_that_it_lacks_or_has_lost() {
    let town = Town::with(&["ana", "bo"]);
    mount_samples(&town, "ana", &["lease.pdf"]);
    assert_eq!(items(&search(&town, "ana", "tenant")).len(), 1);
    assert_eq!(search(&town, "bo", "tenant"), json!([]));
    let as_ana = town.call("bo", "documents.search", json!({ "agent": "ana", "text": "tenant" }));
    assert_refused(as_ana, Code::Forbidden, "only its own");
    let read = town.call("bo", "documents.read", json!({ "path": "papers/lease.pdf" }));
    assert_refused(read, Code::NotFound, "no mount");

    town.must("agents.unmount", json!({ "agent": "ana", "name": "papers" }));
    assert_eq!(search(&town, "ana", "tenant"), json!([]));
    assert_eq!(files(&town.private.join("library")).len(), 0);
}

#[test]
fn the_index_follows_what_changed_while_the_core_was_stopped() {
    let mut town = Town::with(&["ana"]);
    let folder = mount_samples(&town, "ana", &["lease.pdf", "invoice.pdf"]);
    assert_eq!(items(&search(&town, "ana", "tenant")).len(), 1);
    town.while_stopped(|_| {
        fs::rename(folder.join("invoice.pdf"), folder.join("lease.pdf")).unwrap()
    });
    assert_eq!(search(&town, "ana", "tenant"), json!([]));
    assert_eq!(search(&town, "ana", "overdue")[0]["path"], "papers/lease.pdf");
}
