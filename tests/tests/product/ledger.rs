//! The `_polis/` folder, beside the real Polis tool and the hands that edit it.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod edits;
mod init;
mod mcp;
mod showing;
mod tool;

use std::{fs, path::PathBuf};

use city_tests::sandbox::Invocation;
use serde_json::{Value, json};

use crate::town::{Town, items, text};

const POLIS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/polis/bin/polis");

/// A city and the folder `~/shop`, in which every line is typed.
struct Shop {
    town: Town,
    root: PathBuf,
}

impl Shop {
    fn without_ledger(externals: &[&str]) -> Self {
        let town = Town::with(externals);
        Self { root: town.sandbox.folder("shop").join("_polis"), town }
    }

    fn with(externals: &[&str]) -> Self {
        let shop = Self::without_ledger(externals);
        shop.city("ledger init --city Product");
        shop
    }

    fn line(&self, line: &str) -> Invocation {
        self.town.sandbox.shell(&format!("cd shop && {line}"))
    }

    /// Runs `agents-city`, which must succeed.
    #[track_caller]
    fn city(&self, words: &str) -> Value {
        self.line(&format!("agents-city {words} --json")).run().with_code(0).json()
    }

    /// Runs the Polis tool, which must succeed.
    #[track_caller]
    fn polis(&self, words: &str) -> String {
        self.line(&format!("{} {words}", shell_words::quote(POLIS))).text()
    }

    #[track_caller]
    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        self.town.sandbox.write(self.root.join(path), text);
    }

    #[track_caller]
    fn replace(&self, path: &str, old: &str, new: &str) {
        let was = self.read(path);
        assert!(was.contains(old), "`{old}` is not in:\n{was}");
        self.write(path, was.replace(old, new));
    }

    fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Has an external agent do a task that the owner scores, and gives its id.
    #[track_caller]
    fn settled(&self, title: &str, tags: &[&str], agent: &str, quality: u8) -> String {
        let task =
            self.town.must("task.open", json!({ "title": title, "tags": tags, "hold": true }));
        let id = text(&task["id"]);
        self.town.call(agent, "task.claim", json!({ "taskId": id })).unwrap();
        self.town.must("task.settle", json!({ "taskId": id, "quality": quality, "minutes": 20 }));
        self.town.must("ledger.sync", json!({}));
        id.to_owned()
    }

    /// What `verify` finds, as `file: message`.
    fn faults(&self) -> Vec<String> {
        let audit = self.line("agents-city verify --json").run().json();
        let fault = |it: &Value| format!("{}: {}", text(&it["path"]), text(&it["message"]));
        items(&audit["faults"]).iter().map(fault).collect()
    }
}
