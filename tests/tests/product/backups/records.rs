//! What the city's journal holds, and the ledger that is written from it.

use std::{
    fs::{self, File},
    io,
};

use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::moving::{export, holds};
use crate::{
    cli::each,
    town::{Town, files, items, text},
};

const LISTS: [&str; 5] = ["task", "motion", "handoff", "amendment", "routine"];

/// A city with one of each, all of which speak of a merger.
fn busy() -> Town {
    let town = Town::with(&["ana", "bo"]);
    town.must("task.open", json!({ "title": "Price the merger", "hold": true }));
    town.must("motion.raise", json!({ "question": "Agree to the merger", "roles": ["ana", "bo"] }));
    let finding = json!({ "to": "bo", "topic": "The merger", "found": "It is late.",
        "meaning": "Your date is at risk.", "action": "Move it." });
    town.call("ana", "handoff.send", finding).unwrap();
    let amendment =
        json!({ "title": "Discretion", "reason": "The merger", "diff": "+- Be quiet." });
    town.call("ana", "amendment.propose", amendment).unwrap();
    town.sandbox.json(["routine", "add", "ask", "And the merger?", "--every", "day", "--at", "9"]);
    town.must("constitution.set", json!({ "text": "Think of the merger." }));
    town.must("ledger.sync", json!({}));
    town
}

fn ids(sandbox: &Sandbox) -> Vec<String> {
    let lists = LISTS.map(|list| sandbox.json([list, "list"]));
    lists.iter().flat_map(|list| each(list, "id")).map(str::to_owned).collect()
}

/// Once all that the ledger's files may say has been taken in.
fn story(sandbox: &Sandbox) -> (Vec<String>, Value, Value) {
    sandbox.json(["reconcile"]);
    sandbox.json(["verify"]);
    (ids(sandbox), sandbox.json(["constitution"]), sandbox.json(["chronicle"]))
}

#[test]
fn all_of_it_goes_with_a_reset_and_comes_back_with_a_restore() {
    let town = busy();
    let (sandbox, before) = (&town.sandbox, story(&town.sandbox));
    assert_eq!(before.0.len(), LISTS.len());

    sandbox.json(["reset"]);
    assert_eq!(ids(sandbox), [""; 0]);
    assert!(
        files(&town.folder)
            .into_values()
            .all(|bytes| !String::from_utf8_lossy(&bytes).contains("merger"))
    );
    town.must("constitution.set", json!({ "text": "Begin again." }));
    town.must("ledger.sync", json!({}));

    sandbox.json(["restore"]);
    assert_eq!(story(sandbox), before);
}

#[test]
fn all_of_it_moves_with_a_whole_city_and_none_with_a_template() {
    let town = busy();
    let constitution = town.folder.join("_polis/CONSTITUTION.md");
    let earlier = fs::read(&constitution).unwrap();
    town.must("constitution.set", json!({ "text": "The merger is off." }));
    let before = story(&town.sandbox);
    assert!(!holds(&export(&town.sandbox, &["--template"]), "merger"));

    // The ledger's files are written a moment after the journal, and an export may come between.
    let (there, moved) = (Sandbox::new(), town.sandbox.user_home().join("lagging.zip"));
    let mut sound = ZipArchive::new(File::open(export(&town.sandbox, &[])).unwrap()).unwrap();
    let mut lagging = ZipWriter::new(File::create(&moved).unwrap());
    for index in 0..sound.len() {
        let mut entry = sound.by_index(index).unwrap();
        let name = entry.name().unwrap().into_owned();
        if name.ends_with('/') {
            continue;
        }
        lagging.start_file(&name, SimpleFileOptions::default()).unwrap();
        match name.ends_with("CONSTITUTION.md") {
            true => io::copy(&mut &earlier[..], &mut lagging),
            false => io::copy(&mut entry, &mut lagging),
        }
        .unwrap();
    }
    lagging.finish().unwrap();

    there.json(["import", moved.to_str().unwrap()]);
    assert_eq!(story(&there), before);
    assert_eq!(there.json(["routine", "list"])[0]["paused"], true);
}

#[test]
fn full_a_reset_lets_go_of_a_repositorys_ledger_and_a_restore_takes_it_back_if_it_is_free() {
    let town = busy();
    let (sandbox, shop) = (&town.sandbox, town.sandbox.folder("shop"));
    sandbox.json(["ledger", "init", "shop", "--city", "Product"]);
    let root = || sandbox.json(["ledger", "--city", "Product"])["root"].take();
    let (before, ledger) = (story(sandbox), files(&shop));

    let backup = sandbox.json(["reset"])["backup"].take();
    sandbox.json(["reconcile"]);
    assert!(ids(sandbox).is_empty() && items(&sandbox.json(["agents", "list"])).is_empty());
    assert!(files(&shop) == ledger);
    sandbox.json(["restore"]);
    assert_eq!((story(sandbox), root()), (before, json!(shop.join("_polis"))));

    sandbox.json(["reset"]);
    sandbox.json(["ledger", "init", "shop"]);
    sandbox.json(["restore", text(&backup)]);
    assert_eq!(root(), json!(town.folder.join("_polis")));
}
