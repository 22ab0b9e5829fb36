//! Scans and meanings follow the words in the background, and are made only once.

use std::{fs, path::PathBuf};

use city_protocol::frame::variable;
use city_tests::sandbox::{Sandbox, models, wait_for};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{mount_samples, private_files};
use crate::town::{Town, assert_has, files, text};

const TERMS: &str = "The tenant receives three sets of keys, and returns them at the handover.\n\
    Dogs and cats may be kept on the premises only with written consent.\n\
    Defects in the boiler and the pipes are remedied at the landlord's expense.\n";

fn town(models: PathBuf) -> Town {
    Town::in_sandbox(Sandbox::new().with_env(variable::MODELS, models))
}

/// Each as `path:place`, once the scans and meanings are done.
fn search(town: &Town, words: &str) -> Vec<String> {
    let hits = town.sandbox.json(["documents", "search", words]);
    let at = |hit: &Value| format!("{}:{}", text(&hit["path"]), text(&hit["place"]));
    hits.as_array().unwrap().iter().map(at).collect()
}

#[test]
fn a_question_finds_a_passage_with_none_of_its_words_and_nothing_far_fetched() {
    let town = town(models());
    town.mount("seat", "flat/terms.md", TERMS);
    town.mount("seat", "cars/hire.md", "Kennzeichen: M-KK 4410 km/out: 17791 Art-Nr-Kunde Pos 7");
    for question in ["Are pets allowed?", "Haustiere"] {
        assert_eq!(search(&town, question), ["flat/terms.md:line 2"], "{question}");
    }
    assert_eq!(search(&town, "Wer repariert die kaputte Heizung?")[0], "flat/terms.md:line 3");
    let notes = &town.must("documents.search", json!({ "text": "pets allowed" }))["notes"];
    assert_eq!(*notes, json!(["Too few of the words were found. These are only near in meaning."]));
    for absent in ["How do volcanoes erupt?", "xylophone", "quokka", "Kowalczyk", "INV-2024-0042"] {
        assert_eq!(search(&town, absent), [""; 0], "{absent}");
    }
}

#[test]
fn full_what_the_models_made_survives_a_move_a_copy_another_mount_and_a_new_index() {
    let mut town = town(models());
    let folder = mount_samples(&town, "seat", &["scan.pdf"]);
    fs::write(folder.join("terms.md"), TERMS).unwrap();
    assert_eq!(search(&town, "thanks"), ["papers/scan.pdf:page 1"]);
    assert_eq!(search(&town, "Are pets allowed?").len(), 1);

    // Work that was done again would undo these changes.
    town.while_stopped(|town| {
        let cache = Connection::open(&private_files(town, "cache.sqlite3")[0]).unwrap();
        let forge = "UPDATE scans SET document = replace(document, 'thanks', 'quokkas');
                     UPDATE vectors SET vector = zeroblob(length(vector))";
        cache.execute_batch(forge).unwrap();
        let index = Connection::open(&private_files(town, "index.sqlite3")[0]).unwrap();
        index.pragma_update(None, "user_version", 1).unwrap();
        fs::rename(folder.join("scan.pdf"), folder.join("a.pdf")).unwrap();
        fs::copy(folder.join("a.pdf"), folder.join("b.pdf")).unwrap();
    });
    assert_eq!(search(&town, "quokkas"), ["papers/a.pdf:page 1", "papers/b.pdf:page 1"]);

    let other = town.sandbox.folder("other");
    town.must("agents.mount", json!({ "agent": "seat", "src": other }));
    for name in ["b.pdf", "terms.md"] {
        fs::rename(folder.join(name), other.join(name)).unwrap();
    }
    assert!(search(&town, "quokkas").contains(&"other/b.pdf:page 1".to_owned()));
    assert_eq!(search(&town, "Are pets allowed?"), [""; 0]);

    for name in ["papers", "other"] {
        town.must("agents.unmount", json!({ "agent": "seat", "name": name }));
    }
    assert_eq!(files(&town.private.join("library")).len(), 0);
}

#[test]
fn full_recognised_text_follows_its_file_to_a_mount_that_nobody_searches_and_ends_with_it() {
    let town = town(models());
    let (folder, other) =
        (mount_samples(&town, "seat", &["scan.pdf"]), town.sandbox.folder("other"));
    town.must("agents.add", json!({ "name": "ana", "runtime": "claude" }));
    town.must("agents.mount", json!({ "agent": "ana", "src": other }));
    assert_eq!(search(&town, "thanks"), ["papers/scan.pdf:page 1"]);
    let caches = private_files(&town, "cache.sqlite3");
    let caches: Vec<_> = caches.iter().map(|path| Connection::open(path).unwrap()).collect();
    let has_scans = |cache: &Connection| cache.prepare("SELECT 1 FROM scans").ok()?.exists([]).ok();
    let own = caches.iter().find(|cache| has_scans(cache) == Some(true)).unwrap();
    // Work that was done again would undo this change.
    own.execute_batch("UPDATE scans SET document = replace(document, 'thanks', 'quokkas')")
        .unwrap();

    fs::rename(folder.join("scan.pdf"), other.join("scan.pdf")).unwrap();
    assert_eq!(search(&town, "quokkas"), [""; 0]);
    wait_for("the old mount to forget it", || has_scans(own).filter(|has| !has));
    let found = || town.sandbox.json(["documents", "search", "--agent", "ana", "quokkas"]);
    assert_eq!(found()[0]["path"], "other/scan.pdf");

    fs::remove_file(other.join("scan.pdf")).unwrap();
    assert_eq!(found(), json!([]));
    let is_forgotten = || caches.iter().all(|cache| has_scans(cache) == Some(false));
    wait_for("every mount to forget it", || is_forgotten().then_some(()));
}

#[cfg(unix)]
#[test]
fn full_a_scan_says_that_its_model_is_missing_and_is_recognised_unasked_after_a_restart() {
    let kept = tempfile::tempdir().unwrap();
    let mut town = town(kept.path().to_owned());
    mount_samples(&town, "seat", &["scan.pdf"]);
    let found = town.must("documents.search", json!({ "text": "thanks" }));
    assert_eq!([&found["hits"], &found["complete"]], [&json!([]), &json!(true)]);
    assert_has(text(&found["notes"][0]), "`papers/scan.pdf` was not searched: it is a scan");
    let read = town.call("owner", "documents.read", json!({ "path": "papers/scan.pdf" }));
    crate::town::assert_refused(read, city_protocol::Code::Unread, "is not installed");

    town.while_stopped(|_| {
        std::os::unix::fs::symlink(models().join("scans"), kept.path().join("scans")).unwrap()
    });
    town.sandbox.json(["status"]);
    let mark = &private_files(&town, "unfinished")[0];
    let cache = Connection::open(mark.with_file_name("cache.sqlite3")).unwrap();
    let is_done = || cache.prepare("SELECT 1 FROM scans").ok()?.exists([]).ok()?.then_some(());
    wait_for("the scan to be recognised", is_done);
    assert_eq!(search(&town, "thanks"), ["papers/scan.pdf:page 1"]);
    let status = &town.sandbox.json(["documents", "status"])[0];
    assert_eq!([&status["unread"], &status["scans"]["done"], &status["scans"]["left"]], [0, 1, 0]);
}

#[test]
fn full_reading_a_scan_recognises_it_at_once() {
    let town = town(models());
    mount_samples(&town, "seat", &["scan.pdf"]);
    let part = town.must("documents.read", json!({ "path": "papers/scan.pdf", "place": "page 1" }));
    assert_has(text(&part["text"]), "Received with thanks");
    let hits = town.sandbox.json(["documents", "search", "thanks"]);
    assert_has(text(&hits[0]["excerpt"]), "[Recognised from a picture]");
}

#[test]
fn an_agent_s_search_does_not_wait_for_meanings_and_says_that_they_are_to_come() {
    let town = town(models());
    let word = |n: u32| n.to_string().bytes().map(|it| char::from(it + b'1')).collect::<String>();
    let line =
        |n| format!("The shelf that is called {} holds the papers of another year.\n", word(n));
    town.mount("seat", "flat/long.md", &(0..10_000).map(line).collect::<String>());
    let found = town.must("documents.search", json!({ "text": "papers" }));
    assert!(found["hits"][0].is_object() && found["complete"] == false, "{found}");
    assert_has(text(&found["notes"][0]), "Meanings are still being indexed in `flat`");
    let status = town.sandbox.json(["documents", "status"]);
    assert_eq!(status[0]["meanings"], json!({ "done": 0, "left": 1, "running": true }));
}
