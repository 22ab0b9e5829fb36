//! Reading, searching, citing and saving documents.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod background;
mod citing;
#[cfg(target_os = "linux")]
mod downloading;
mod formats;
mod models;
mod pictures;
mod reading;
mod sums;
mod worker;
mod writing;

use std::{fs, path::PathBuf};

use serde_json::json;

use crate::town::Town;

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
