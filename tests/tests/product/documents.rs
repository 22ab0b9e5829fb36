//! Reading, searching, citing and saving documents.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod background;
mod citing;
#[cfg(target_os = "linux")]
mod downloading;
mod editing;
mod files;
mod formats;
mod guards;
#[cfg(target_os = "linux")]
mod jobs;
mod making;
mod models;
#[cfg(target_os = "linux")]
mod patience;
mod pictures;
mod reading;
mod sums;
mod tidying;
mod viewing;
mod workbooks;
mod worker;
mod writing;

use std::{fs, path::PathBuf};

use city_protocol::Result;
use serde_json::{Value, json};

use crate::town::{Town, assert_has, items, text};

/// A city whose external agent `bo` can change `~/papers`, which holds these samples.
fn town_with_samples(names: &[&str]) -> (Town, PathBuf) {
    let town = Town::with(&["bo"]);
    let papers = mount_samples(&town, "bo", names);
    (town, papers)
}

fn edit(town: &Town, name: &str, edits: Value) -> Result<Value> {
    town.call("bo", "documents.edit", json!({ "path": format!("papers/{name}"), "edits": edits }))
}

fn save(town: &Town, name: &str, markdown: &str) -> Result<Value> {
    let input = json!({ "path": format!("papers/{name}"), "markdown": markdown });
    town.call("bo", "documents.save", input)
}

/// Mounts the folder `~/papers`, with these of the sample documents in it.
pub fn mount_samples(town: &Town, agent: &str, names: &[&str]) -> PathBuf {
    let samples =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../src-tauri/crates/formats/tests/fixtures");
    let folder = town.sandbox.folder("papers");
    for name in names {
        fs::copy(format!("{samples}/{name}"), folder.join(name)).unwrap();
    }
    town.must("agents.mount", json!({ "agent": agent, "src": folder }));
    folder
}

/// Has `ana` give each as evidence, and checks a part of its excerpt or else of its problem.
fn assert_cited(town: &Town, cases: &[(&str, std::result::Result<&str, &str>)]) -> Value {
    let id = town.open(json!({ "participants": "ana" }));
    let evidence: Vec<_> = cases.iter().map(|(it, _)| it).collect();
    town.verb(&id, "ana", "respond", json!({ "evidence": evidence })).unwrap();

    let citations = town.show(&id)["positions"]["ana"]["citations"].take();
    assert_eq!(items(&citations).len(), cases.len(), "{citations:#}");
    for (citation, (evidence, expected)) in items(&citations).iter().zip(cases) {
        assert_eq!(citation["found"], expected.is_ok(), "{evidence}: {citation}");
        match expected {
            Ok(excerpt) => assert_has(text(&citation["excerpt"]), excerpt),
            Err(problem) => assert_has(text(&citation["problem"]), problem),
        }
    }
    citations
}

/// Those of each mount's index.
fn private_files(town: &Town, name: &str) -> Vec<PathBuf> {
    let mounts = fs::read_dir(town.private.join("library")).unwrap();
    mounts.map(|mount| mount.unwrap().path().join(name)).collect()
}
