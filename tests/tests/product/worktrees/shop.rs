//! A city whose agent `ana` can change the repository `~/shop`.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{fs, ops::Deref, path::PathBuf};

use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::{Value, json};

use crate::town::{Town, always, items, text, uses};

/// Each time that she is woken she runs `job`, in her cage, and then submits.
const WAKING: &str = r#"sh job > printed 2>&1; exec "$@""#;
const FOUNDING: &str = "git init -q -b main shop && cd shop && printf '.env\\nbuilt\\n' > .gitignore \
    && echo 'Tea 3' > prices.txt && echo Open > hours.txt && git add -A && git commit -qm First";

pub struct Shop(pub Town);

impl Deref for Shop {
    type Target = Town;

    fn deref(&self) -> &Town {
        &self.0
    }
}

impl Shop {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let path = format!("{}:/usr/bin:/bin", sandbox.folder("bin").display());
        let town = Town::in_sandbox(sandbox.with_env("PATH", path));
        town.sandbox.write(".gitconfig", "[user]\nname = The Owner\nemail = owner@example.com\n");
        town.sandbox.shell(FOUNDING).text();
        let script =
            json!({ "log": "log.jsonl", "rules": always(json!([uses("submit", json!({}))])) });
        let scripted = town.sandbox.scripted_runtime("ana", &script);
        let shell = shell_words::join(["/bin/sh", "-c", WAKING, "sh"]);
        let runtime = scripted.replacen("acp:", &format!("acp:{shell} "), 1);
        town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
        town.must("agents.mount", json!({ "agent": "ana", "src": town.sandbox.folder("shop") }));
        Self(town)
    }

    /// What lines print in the owner's checkout.
    #[track_caller]
    pub fn owner_runs(&self, lines: &str) -> String {
        self.sandbox.shell(&format!("cd shop && {lines}")).text().trim_end().to_owned()
    }

    /// What she will do in her worktree.
    pub fn job(&self, lines: &str) {
        let job = format!("cd ~/.agents-city/.runtime/worktrees/*/*/shop || exit\n{lines}\n");
        self.sandbox.write(self.folder.join("agents/ana/job"), job);
    }

    pub fn printed(&self) -> String {
        fs::read_to_string(self.folder.join("agents/ana/printed")).unwrap()
    }

    /// Opens a task for her, which the owner checks, and gives its id.
    #[track_caller]
    pub fn give(&self, job: &str, changes: Value) -> String {
        self.job(job);
        give(self, changes)
    }

    /// A task that she has done and the owner has accepted.
    #[track_caller]
    pub fn done(&self, job: &str) -> String {
        let id = self.give(job, json!({}));
        self.accept(&id);
        id
    }

    #[track_caller]
    pub fn accept(&self, id: &str) {
        until_submitted(self, id);
        self.sandbox.json(["task", "settle", id, "--quality", "5"]);
        self.at_rest(id);
    }

    /// The task's workplace, once nothing is under way in it.
    #[track_caller]
    pub fn at_rest(&self, id: &str) -> Value {
        self.until_idle("ana");
        let workplace = || self.must("worktree.get", json!({ "taskId": id }));
        wait_for("the chores to end", || Some(workplace()).filter(|it| it["doing"].is_null()))
    }

    #[track_caller]
    pub fn until_hitch(&self, id: &str) -> Value {
        let hitch = || self.must("worktree.get", json!({ "taskId": id }))["hitch"].take();
        wait_for("a hitch", || Some(hitch()).filter(Value::is_object))
    }

    pub fn worktree(&self, id: &str) -> (PathBuf, String) {
        let workplace = self.must("worktree.get", json!({ "taskId": id }));
        let folder = PathBuf::from(text(&workplace["folder"])).join("shop");
        (folder, text(&workplace["worktrees"][0]["branch"]).to_owned())
    }

    /// What `agents-city worktree` prints.
    #[track_caller]
    pub fn says(&self, words: &[&str]) -> String {
        self.sandbox.cli(["worktree"].iter().chain(words)).text()
    }

    pub fn needs(&self) -> Vec<String> {
        let inbox = self.must("inbox.get", json!({}));
        items(&inbox["needs"]).iter().map(|need| text(&need["title"]).to_owned()).collect()
    }
}

#[track_caller]
pub fn give(town: &Town, changes: Value) -> String {
    let mut input = json!({ "title": "Raise the prices", "agent": "ana", "checker": "owner" });
    input.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    text(&town.must("task.open", input)["id"]).to_owned()
}

/// Waits until the work is handed in, its agent has stopped and its guardrails have run.
#[track_caller]
pub fn until_submitted(town: &Town, id: &str) -> Value {
    let task = wait_for("the task to be submitted", || {
        let hitch = town.must("worktree.get", json!({ "taskId": id }))["hitch"].take();
        assert!(hitch.is_null(), "{hitch}");
        let task = town.must("task.show", json!({ "taskId": id }));
        assert!(task["waiting"]["lapse"].is_null(), "{task}");
        Some(task).filter(|it| it["status"] == "submitted" && it["waiting"]["hindrance"].is_null())
    });
    town.until_idle("ana");
    task
}
