//! Taking something back ends every process that had it, and the turn is taken again.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod vendors;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use city_protocol::frame::variable;
use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::{Value, json};

use super::probe::quoted;
use crate::town::{Town, assert_has, on, takes, text, uses};

/// Leaves a process of its own session behind, which writes to a new file for as long as it lives.
pub const DAEMON: &str = r#"mkdir -p pulses; pulse=pulses/$(ls pulses | wc -l)
setsid flock $pulse sh -c 'trap "" HUP INT TERM; while :; do echo; sleep 0.005; done' >>$pulse 2>&- <&- &
until [ -s $pulse ]; do sleep 0.01; done"#;

/// What the daemon of one start has written.
pub struct Pulse(PathBuf);

impl Pulse {
    /// Waits for the daemon of the start with this number, counted from 0.
    pub fn of(folder: &Path, start: usize) -> Self {
        let pulse = Self(folder.join(format!("pulses/{start}")));
        wait_for("a daemon", || (pulse.length() > 0).then_some(()));
        pulse
    }

    fn length(&self) -> u64 {
        self.0.metadata().map_or(0, |it| it.len())
    }

    pub fn until_ended(&self) {
        wait_for("the daemon to end", || File::open(&self.0).unwrap().try_lock().ok());
    }

    #[track_caller]
    pub fn assert_writes_no_more(&self) {
        let length = self.length();
        self.until_ended();
        assert_eq!(self.length(), length, "it wrote after the reply");
    }

    fn assert_goes_on(&self) {
        let length = self.length();
        wait_for("the daemon to go on", || (self.length() > length).then_some(()));
    }
}

/// Adds an agent that leaves a daemon at each start and then follows these rules, and gives its
/// workspace.
pub fn add_with_daemon(town: &Town, name: &str, rules: Value) -> PathBuf {
    let script = json!({ "log": "log.jsonl", "rules": rules });
    let shell = shell_words::join(["/bin/sh", "-c", &format!("{DAEMON}\nexec \"$@\""), "sh"]);
    let scripted = town.sandbox.scripted_runtime(name, &script);
    let runtime = scripted.replacen("acp:", &format!("acp:{shell} "), 1);
    town.must("agents.add", json!({ "name": name, "runtime": runtime }));
    town.folder.join("agents").join(name)
}

pub fn waits_when_told() -> Value {
    let edit = json!({ "permission": "https://example.com/a", "kind": "fetch" });
    json!([
        { "when": ["Wait"], "steps": [{ "waitFor": "go" }, { "say": "Done." }] },
        { "when": ["Look"], "steps": [edit] },
        { "steps": [{ "say": "Hello." }] },
    ])
}

fn town() -> (Town, PathBuf) {
    let town = Town::in_sandbox(Sandbox::new().with_env(variable::SECRETS, "file"));
    let workspace = add_with_daemon(&town, "ana", waits_when_told());
    (town, workspace)
}

fn until_prompts(town: &Town, count: usize) {
    wait_for("a turn", || (town.prompts("ana").len() >= count).then_some(()));
}

#[test]
fn full_each_narrowing_ends_the_turn_before_it_is_acknowledged_and_the_turn_is_taken_again() {
    let (town, workspace) = town();
    let [books, notes] = ["books/a.md", "notes/a.md"].map(|file| town.mount("ana", file, "Text"));
    let cache = json!({ "type": "folder", "path": town.sandbox.folder("cache") });
    let token = json!({ "type": "variable", "name": "SHOP_TOKEN" });
    town.must("agents.grant", json!({ "agent": "ana", "grant": cache }));
    town.must("agents.grant", json!({ "agent": "ana", "grant": token, "value": "first" }));
    town.must("agents.update", json!({ "agent": "ana", "caged": false, "approvals": "free" }));
    let looked = town.ask("ana", "Look it up.");
    let request = town.until_permission();
    town.must(
        "permission.answer",
        json!({ "id": request["id"], "answer": "allow", "always": true }),
    );
    town.outcome(&looked);

    let asked = town.ask("ana", "Wait.");
    let inner = town.sandbox.folder("notes/signed");
    let narrowings = [
        ("agents.update", json!({ "caged": true }), "in the cage"),
        ("agents.mount", json!({ "src": books, "access": "read" }), "read-only"),
        ("agents.mount", json!({ "src": inner, "access": "read" }), "read-only"),
        ("agents.unmount", json!({ "name": "books" }), "folder was taken away"),
        ("agents.revoke", json!({ "grant": cache }), "grant was revoked"),
        ("agents.grant", json!({ "grant": token, "value": "second" }), "secret was"),
        ("agents.forget", json!({ "allowance": request["allowance"] }), "Always allow"),
        ("agents.update", json!({ "approvals": "ask" }), "ask more often"),
    ];
    for (start, (command, mut input, why)) in narrowings.into_iter().enumerate() {
        until_prompts(&town, start + 2);
        let pulse = Pulse::of(&workspace, start);
        input["agent"] = "ana".into();
        town.must(command, input);
        pulse.assert_writes_no_more();
        until_prompts(&town, start + 3);
        let said = town.transcript("ana", "chat:main").unwrap().to_string();
        assert_has(said.rsplit("Stopped at once").next().unwrap(), why);
    }
    town.release("ana");
    assert_eq!(town.outcome(&asked)["text"], "Done.");
    assert_eq!(fs::read_to_string(notes.join("a.md")).unwrap(), "Text");
}

#[test]
fn widening_stops_nothing() {
    let (town, workspace) = town();
    let books = town.sandbox.folder("books");
    town.must("agents.mount", json!({ "agent": "ana", "src": books, "access": "read" }));
    town.script("bo", json!([]));
    town.mount("bo", "plans/a.md", "Text");
    let asked = town.ask("ana", "Wait.");
    until_prompts(&town, 1);
    let token = json!({ "type": "variable", "name": "SHOP_TOKEN" });
    for (command, mut input) in [
        ("agents.mount", json!({ "src": books, "access": "write" })),
        ("agents.mount", json!({ "src": town.sandbox.folder("notes"), "access": "read" })),
        ("agents.grant", json!({ "grant": token, "value": "first" })),
        ("agents.update", json!({ "caged": false, "name": "Anna" })),
        ("agents.update", json!({ "approvals": "never" })),
    ] {
        input["agent"] = "ana".into();
        town.must(command, input);
    }
    town.must("agents.unmount", json!({ "agent": "bo", "name": "plans" }));
    town.must("cage.check", json!({}));
    Pulse::of(&workspace, 0).assert_goes_on();
    town.release("ana");
    assert_eq!(town.outcome(&asked)["text"], "Done.");
    assert_eq!(town.prompts("ana").len(), 1);
}

#[test]
fn an_idle_runtime_loses_its_background_process_also_to_an_edit_by_hand() {
    let (town, workspace) = town();
    town.mount("ana", "books/a.md", "Text");
    town.must("agents.update", json!({ "agent": "ana", "approvals": "never" }));
    let skill = town.sandbox.write(town.folder.join("skills/ana/tone/SKILL.md"), "Be brief.");
    let card = town.folder.join("tester.md");

    town.outcome(&town.ask("ana", "Good morning."));
    let pulse = Pulse::of(&workspace, 0);
    town.must("agents.unmount", json!({ "agent": "ana", "name": "books" }));
    pulse.assert_writes_no_more();

    // From here on it is in a turn, so that only the edit can end it.
    let asked = town.ask("ana", "Wait.");
    until_prompts(&town, 2);
    fs::write(&card, fs::read_to_string(&card).unwrap().replace("never", "ask")).unwrap();
    Pulse::of(&workspace, 1).until_ended();
    until_prompts(&town, 3);
    fs::remove_dir_all(skill.parent().unwrap()).unwrap();
    Pulse::of(&workspace, 2).until_ended();
    town.release("ana");
    assert_eq!(town.outcome(&asked)["text"], "Done.");
}

#[test]
fn full_a_city_that_is_reset_restored_or_archived_first_ends_all_that_it_started() {
    for command in ["cities.reset", "backups.restore", "cities.archive"] {
        let town = Town::with(&[]);
        town.must("cities.create", json!({ "name": "Spare" }));
        // It leaves a backup to restore.
        town.must("cities.reset", json!({}));
        let books = town.sandbox.folder("books");
        let lines = format!("trap '' HUP INT TERM; cd {}\n{DAEMON}\nsleep 600", quoted(&books));
        let runtime = format!("terminal:{}", shell_words::join(["/bin/sh", "-c", &lines]));
        town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
        town.must("agents.mount", json!({ "agent": "ana", "src": books, "access": "write" }));
        town.ask("ana", "Count the stock.");
        let pulse = Pulse::of(&books, 0);
        town.must(command, json!({}));
        pulse.assert_writes_no_more();
    }
}

#[test]
fn a_terminal_agent_is_ended_and_started_again() {
    let town = Town::with(&[]);
    let line = shell_words::join(["/bin/sh", "-c", &format!("{DAEMON}\necho ready; exec cat")]);
    town.must("agents.add", json!({ "name": "ana", "runtime": format!("terminal:{line}") }));
    let books = town.mount("ana", "books/a.md", "Text");
    town.ask("ana", "Count the stock.");
    let workspace = town.folder.join("agents/ana");
    let pulse = Pulse::of(&workspace, 0);
    town.must("agents.mount", json!({ "agent": "ana", "src": books, "access": "read" }));
    pulse.assert_writes_no_more();
    Pulse::of(&workspace, 1).assert_goes_on();
}

#[test]
fn a_verifier_loses_a_lent_folder_with_its_executor_and_at_its_verdict() {
    let town = Town::with(&["ana"]);
    let verifies = json!([{ "waitFor": "go" }, uses("verify", json!({})), { "say": "Checked." }]);
    let workspace =
        add_with_daemon(&town, "bo", json!([takes("respond", "respond"), on("verify", verifies)]));
    town.mount("ana", "site/page.md", "Open on Monday");
    town.mount("ana", "books/a.md", "Text");
    let id = town.open(json!({ "authority": "execute" }));
    town.play(&id, &[("ana", "respond")]);
    town.until_status(&id, "review");
    town.play(&id, &[("owner", "synthesize")]);
    town.until_idle("bo");
    town.play(&id, &[("owner", "decide"), ("ana", "submit")]);
    town.prompt("bo", "Your step: verify.");

    let starts = fs::read_dir(workspace.join("pulses")).unwrap().count();
    let pulse = Pulse::of(&workspace, starts - 1);
    town.must("agents.unmount", json!({ "agent": "ana", "name": "books" }));
    pulse.assert_writes_no_more();

    let pulse = Pulse::of(&workspace, starts);
    town.release("bo");
    pulse.until_ended();
    let said = town.transcript("bo", &format!("committee:{id}")).unwrap().to_string();
    assert_has(&said, "Checked.");
    assert_eq!(said.matches("Stopped at once").count(), 1, "{said}");
    assert_eq!(text(&town.show(&id)["status"]), "verified");
}
