//! Reading, searching, citing and saving documents.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod background;
mod citing;
#[cfg(target_os = "linux")]
mod downloading;
mod editing;
mod formats;
mod guards;
mod making;
mod models;
mod pictures;
mod reading;
mod sums;
mod tidying;
mod worker;
mod writing;

use std::{fs, path::PathBuf};

use city_protocol::Result;
use serde_json::{Value, json};

use crate::town::Town;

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
fn mount_samples(town: &Town, agent: &str, names: &[&str]) -> PathBuf {
    let samples =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../src-tauri/crates/formats/tests/fixtures");
    let folder = town.sandbox.folder("papers");
    for name in names {
        fs::copy(format!("{samples}/{name}"), folder.join(name)).unwrap();
    }
    town.must("agents.mount", json!({ "agent": agent, "src": folder }));
    folder
}
