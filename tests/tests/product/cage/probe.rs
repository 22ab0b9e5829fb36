//! An agent that runs the test's shell lines from where it stands.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::Town;

pub const CANARY: &str = "The safe opens with 4711.";

/// Runs each `job` that appears in the workspace, beside the program that it is given.
const WORKER: &str = "while sleep 0.05; do [ -f job ] && mv job doing && \
                      { sh doing > so-far 2>&1; mv so-far printed; }; done > /dev/null 2>&1 & \
                      exec \"$@\"";

const HOLD: &str = "Wait for my word.";

pub struct Probe<'a> {
    town: &'a Town,
    name: &'a str,
    pub workspace: PathBuf,
}

pub fn quoted(path: impl AsRef<Path>) -> String {
    shell_words::quote(path.as_ref().to_str().unwrap()).into_owned()
}

impl<'a> Probe<'a> {
    /// `seat` makes it the chair.
    pub fn new(town: &'a Town, name: &'a str) -> Self {
        let held = json!([{ "write": "begun", "text": "" }, { "waitFor": "go" }]);
        let rules = json!([{ "when": [HOLD], "steps": held }, { "steps": [{ "say": "Here." }] }]);
        let script = json!({ "rules": rules });
        let scripted = town.sandbox.scripted_runtime(name, &script);
        let program = scripted.strip_prefix("acp:").unwrap();
        let runtime = format!("acp:/bin/sh -c {} sh {program}", shell_words::quote(WORKER));
        match name {
            "seat" => town.must("seat.set", json!({ "runtime": runtime })),
            _ => town.must("agents.add", json!({ "name": name, "runtime": runtime })),
        };
        Self { town, name, workspace: town.folder.join("agents").join(name) }
    }

    pub fn mount(&self, path: &Path, access: &str) {
        self.town
            .must("agents.mount", json!({ "agent": self.name, "src": path, "access": access }));
    }

    /// All that the lines print. The agent is woken first, as it is now set up.
    #[track_caller]
    pub fn run(&self, lines: &str) -> String {
        let outcome = self.town.outcome(&self.town.ask(self.name, "Are you there?"));
        assert_eq!(outcome["text"], "Here.", "{outcome}");
        self.job(lines)
    }

    /// Begins a turn, which lasts until [`Self::end_turn`].
    pub fn begin_turn(&self) -> Value {
        fs::remove_file(self.workspace.join("go")).ok();
        let envelope = self.town.ask(self.name, HOLD);
        wait_for("the turn to begin", || fs::remove_file(self.workspace.join("begun")).ok());
        envelope
    }

    pub fn end_turn(&self, envelope: &Value) {
        self.town.release(self.name);
        self.town.outcome(envelope);
    }

    /// All that the lines print, within one turn that has then ended.
    #[track_caller]
    pub fn in_a_turn(&self, lines: &str) -> String {
        let turn = self.begin_turn();
        let printed = self.job(lines);
        self.end_turn(&turn);
        printed
    }

    /// For an agent that is awake.
    #[track_caller]
    pub fn job(&self, lines: &str) -> String {
        let [draft, job, printed] = ["draft", "job", "printed"].map(|it| self.workspace.join(it));
        fs::write(&draft, lines).unwrap();
        fs::rename(draft, job).unwrap();
        let text = wait_for("the job to end", || fs::read_to_string(&printed).ok());
        fs::remove_file(printed).unwrap();
        text
    }

    /// Tries to read and to write each file. `r` and `w` say which must work.
    #[track_caller]
    pub fn assert_leave(&self, expected: &[(&Path, &str)]) {
        let paths: Vec<_> = expected.iter().map(|(path, _)| *path).collect();
        assert_seen(&self.run(&attempts(&paths)), expected);
    }
}

/// Prints a line for each file, with `r` if it gives its text and `w` if it opens for writing.
pub fn attempts(paths: &[&Path]) -> String {
    let attempt = |path| {
        let path = quoted(path);
        format!(
            "printf can=; grep -qs . {path} && printf r; (: >> {path}) 2>&- && printf w; echo\n"
        )
    };
    paths.iter().map(attempt).collect()
}

#[track_caller]
pub fn assert_seen(printed: &str, expected: &[(&Path, &str)]) {
    let letters = printed.split("can=").skip(1).map(|rest| {
        ["rw", "r", "w"].into_iter().find(|letters| rest.starts_with(letters)).unwrap_or_default()
    });
    let really = |(&(path, _), letters)| {
        // A new file that never arrives here was made in one of the cage's throw-away folders.
        let has_arrived = fs::metadata(path).is_ok_and(|file| file.len() == 0);
        (path, if letters == "w" && !has_arrived { "" } else { letters })
    };
    let seen: Vec<(&Path, &str)> = expected.iter().zip(letters).map(really).collect();
    assert_eq!(seen, expected, "{printed}");
}
