//! Resetting, restoring, exporting and importing. None of them may touch what a mount points at.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod database;
mod moving;
mod older;
mod records;
mod resetting;
mod settings;

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde_json::json;

use crate::town::{Town, always, files};

/// A city with a history, whose agent has also planted links to its mount.
fn lived_in() -> (Town, String) {
    let town = Town::with(&["ana", "bo"]);
    let handbook = town.mount("ana", "handbook/canary.md", "A canary's song");
    let contract = town.sandbox.write("contracts/lease.md", "A canary's lease");
    town.must("agents.mount", json!({ "agent": "bo", "src": contract, "access": "read" }));
    town.sandbox.write(town.folder.join("agents/ana/notes/draft.md"), "Work in hand");
    symlink(&handbook, town.folder.join("agents/ana/notes/planted")).unwrap();
    symlink(&contract, town.folder.join("lease.md")).unwrap();
    town.script("cy", always(json!([{ "say": "Noted for ever." }])));
    town.outcome(&town.ask("cy", "Remember the merger."));
    let committee = town.deliberating(json!({}));
    (town, committee)
}

/// The mounted files, each with the time at which it was last written.
fn canaries(home: &Path) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
    let all = ["handbook", "contracts"].into_iter().flat_map(|name| files(&home.join(name)));
    let dated = all.map(|(path, bytes)| {
        let written = fs::metadata(&path).unwrap().modified().unwrap();
        (path, (bytes, written))
    });
    dated.collect()
}
