//! Checkpoints, and undoing what a turn changed.

#[cfg(target_os = "linux")]
mod runtimes;

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, files, items, on, text, uses};

/// A city whose agent `ana` can change `~/docs`, and plays the rules that are made for that folder.
fn town_with(rules: impl FnOnce(&Path) -> Value) -> (Town, PathBuf) {
    let town = Town::with(&[]);
    town.script("ana", rules(&town.sandbox.folder("docs")));
    let docs = town.mount("ana", "docs/plan.md", "Rent is 900.\nDue on Monday.\n");
    (town, docs)
}

fn writes(docs: &Path, text: &str) -> Value {
    json!({ "write": docs.join("plan.md"), "text": text })
}

fn plan(docs: &Path) -> String {
    fs::read_to_string(docs.join("plan.md")).unwrap_or_default()
}

fn entries(town: &Town, agent: &str, kind: &str) -> Vec<Value> {
    let transcript = town.must("conversation.read", json!({ "agent": agent }));
    let bodies = items(&transcript["entries"]).iter().map(|entry| entry["body"].clone());
    bodies.filter(|body| body["type"] == kind).collect()
}

fn undo(town: &Town, id: &Value) -> Value {
    town.must("changes.undo", json!({ "changeId": id }))
}

#[test]
fn a_turn_that_rewrites_and_deletes_files_is_undone_byte_for_byte() {
    let (town, docs) = town_with(|_| json!([]));
    town.sandbox.write("docs/2025/scan.bin", Vec::from_iter(0..=255));
    town.sandbox.write("docs/żółć.txt", b"\xff\xfeo\0k\0\r\0\n\0");
    // A script cannot delete, so the agent's process does that in a shell before it answers.
    let steps = json!([writes(&docs, "Rent is 950.\nDue on Monday.\n"), { "say": "Tidied." }]);
    let scripted = town.sandbox.scripted_runtime("ana", &json!({ "rules": always(steps) }));
    let shell = r#"(cd "$0" && rm -r 2025 && mv żółć.txt moved.txt) && exec "$@""#;
    let shell = shell_words::join(["/bin/sh", "-c", shell, &docs.to_string_lossy()]);
    let runtime = scripted.replacen("acp:", &format!("acp:{shell} "), 1);
    town.must("agents.update", json!({ "agent": "ana", "runtime": runtime }));
    let before = files(&docs);
    assert_eq!(town.outcome(&town.ask("ana", "Tidy up"))["text"], "Tidied.");
    assert!(!docs.join("2025").exists());
    let after = files(&docs);

    let entry = entries(&town, "ana", "changed").remove(0);
    let id = text(&entry["changeId"]);
    let run = |words: &[&str]| town.sandbox.cli(["changes"].iter().chain(words)).text();
    assert_has(&run(&["list", "--conversation", "chat:main"]), id);
    assert_eq!(run(&["list", "--agent", "seat"]).trim(), "No change is on record.");
    assert_has(
        &run(&["show", id]),
        "ana removed 1 file and changed 2 in chat:main\n\n\
         removed  docs/2025/scan.bin  (probably the agent's)\n\
         moved    docs/żółć.txt -> docs/moved.txt  (probably the agent's)\nchanged  docs/plan.md",
    );
    assert_eq!(
        run(&["diff", id, "docs/plan.md"]).trim(),
        "@ line 1\n- Rent is 900.\n+ Rent is 950."
    );
    assert_eq!(run(&["undo", id, "docs/plan.md"]).trim(), "Undid 1 file.");
    assert_eq!(run(&["undo", id]).trim(), "Undid 2 files.");
    assert_eq!(files(&docs), before);
    assert_eq!(entries(&town, "ana", "changed")[0]["undone"], 3);
    assert_eq!(run(&["redo", id, "docs/plan.md"]).trim(), "Put back 1 file.");
    assert_eq!(run(&["redo", id]).trim(), "Put back 2 files.");
    assert_eq!(files(&docs), after);

    town.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    let by_agent = town.call("bo", "changes.undo", json!({ "changeId": id }));
    assert_eq!(by_agent.map_err(|error| error.code), Err(Code::Forbidden));
}

#[test]
fn office_files_differ_by_cell_and_by_paragraph() {
    let saves = |rent: u32| {
        let sheet = json!({ "path": "docs/costs.xlsx", "rows": [["Item", "Cost"], ["Rent", rent.to_string()]] });
        let markdown = format!("# Lease\n\nRent is {rent}.");
        [sheet, json!({ "path": "docs/lease.docx", "markdown": markdown })].map(|mut input| {
            input["replace"] = true.into();
            json!({ "call": "documents_save", "input": input })
        })
    };
    let rules = json!([{ "when": ["Raise"], "steps": saves(950) }, { "steps": saves(900) }]);
    let (town, docs) = town_with(|_| rules);
    assert_eq!(town.outcome(&town.ask("ana", "Draft it"))["state"], "done");
    let drafted = files(&docs);
    town.outcome(&town.ask("ana", "Raise it"));

    let id = &entries(&town, "ana", "changed")[1]["changeId"];
    let diff = |path| {
        town.must("changes.diff", json!({ "changeId": id, "path": path }))["differences"].take()
    };
    let cell = json!([{ "place": "Sheet1!B2", "before": "900", "after": "950" }]);
    assert_eq!(diff("docs/costs.xlsx"), cell);
    let paragraph =
        json!([{ "place": "paragraph 2", "before": "Rent is 900.", "after": "Rent is 950." }]);
    assert_eq!(diff("docs/lease.docx"), paragraph);
    undo(&town, id);
    assert_eq!(files(&docs), drafted);
}

#[test]
fn a_turn_that_is_stopped_or_fails_is_recorded_and_one_that_only_talks_is_not() {
    let (town, docs) = town_with(|docs| {
        json!([
            { "when": ["Talk"], "steps": [{ "say": "Hello." }] },
            { "when": ["Fail"], "steps": [writes(docs, "failed"), { "fail": "It broke" }] },
            { "steps": [writes(docs, "stopped"), { "hang": true }] },
        ])
    });
    let before = files(&docs);
    let asked = town.ask("ana", "Hang");
    wait_for("its write", || (plan(&docs) == "stopped").then_some(()));
    town.must("agents.stop", json!({ "agent": "ana" }));
    assert_eq!(town.outcome(&asked)["state"], "stopped");
    assert_eq!(town.outcome(&town.ask("ana", "Fail"))["state"], "failed");
    assert_eq!(town.outcome(&town.ask("ana", "Talk"))["state"], "done");

    let changes = entries(&town, "ana", "changed");
    assert_eq!(changes.len(), 2);
    changes.iter().rev().for_each(|change| drop(undo(&town, &change["changeId"])));
    assert_eq!(files(&docs), before);
}

#[test]
fn an_agent_is_told_once_that_its_last_turn_was_undone() {
    let (town, _) = town_with(
        |docs| json!([{ "when": ["Write"], "steps": [writes(docs, "new")] }, { "steps": [{ "say": "Hi" }] }]),
    );
    town.outcome(&town.ask("ana", "Write it"));
    undo(&town, &entries(&town, "ana", "changed")[0]["changeId"]);
    for question in ["Next", "Last"] {
        town.outcome(&town.ask("ana", question));
    }
    let told = town.prompts("ana").into_iter().map(|it| it.contains("undid 1 of the 1 file"));
    assert_eq!(Vec::from_iter(told), [false, true, false]);
}

#[test]
fn a_turn_that_a_kill_cut_short_is_recorded_once_by_the_next_core() {
    let (mut town, docs) = town_with(|docs| {
        json!([
            { "when": ["delivered again"], "steps": [{ "say": "Done." }] },
            { "steps": [writes(docs, "half"), { "hang": true }] },
        ])
    });
    let before = files(&docs);
    let asked = town.ask("ana", "Rewrite it");
    wait_for("a sign of life after its write", || {
        let dated = |path: PathBuf| fs::metadata(path).ok()?.modified().ok();
        let marker = fs::read_dir(town.private.join("checkpoints/running")).ok()?.next()?.ok()?;
        (plan(&docs) == "half" && dated(marker.path()) > dated(docs.join("plan.md"))).then_some(())
    });
    town.kill();
    assert_eq!(town.outcome(&asked)["state"], "done");
    town.kill();

    let change = town.must("changes.list", json!({}))[0].take();
    assert_eq!(change["cutShort"], true);
    assert_eq!(undo(&town, &change["id"])["undone"], 1);
    assert_eq!(files(&docs), before);
    assert_eq!(entries(&town, "ana", "changed").len(), 1);
}

#[test]
fn what_the_owner_does_during_a_turn_is_left_unless_they_choose_it() {
    let (town, docs) = town_with(|docs| {
        let saves = json!({ "call": "documents_save", "input": { "path": "docs/a.docx", "markdown": "Hi" } });
        always(json!([writes(docs, "agent"), { "waitFor": "go" }, saves]))
    });
    town.sandbox.write("docs/mine.txt", "old");
    let asked = town.ask("ana", "Go on");
    wait_for("its write", || (plan(&docs) == "agent").then_some(()));
    ["docs/mine.txt", "docs/new.txt"]
        .iter()
        .for_each(|path| drop(town.sandbox.write(path, "owner")));
    town.release("ana");
    town.outcome(&asked);

    let id = entries(&town, "ana", "changed")[0]["changeId"].take();
    let run = |words: &[&str]| town.sandbox.cli(["changes"].iter().chain(words)).text();
    let shown = run(&["show", text(&id)]);
    assert_has(
        &shown,
        "added    docs/a.docx\nchanged  docs/plan.md\n\nChanged meanwhile by someone else.",
    );
    assert_has(&shown, "changed  docs/mine.txt\nadded    docs/new.txt");
    let read = |name| fs::read_to_string(docs.join(name)).unwrap_or_default();
    assert_eq!(undo(&town, &id)["undone"], 2);
    assert_eq!(["mine.txt", "new.txt", "a.docx"].map(read), ["owner", "owner", ""]);
    assert_eq!(run(&["undo", text(&id), "--others"]).trim(), "Undid 2 files.");
    assert_eq!(["mine.txt", "new.txt"].map(read), ["old", ""]);
    run(&["redo", text(&id), "docs/new.txt"]);
    assert_eq!(read("new.txt"), "owner");
}

#[test]
fn a_member_can_only_read_until_it_is_to_carry_the_decision_out() {
    let (town, docs) = town_with(|docs| {
        let input = json!({ "path": "docs/a.docx", "markdown": "I oppose" });
        let saves = json!({ "call": "documents_save", "input": input, "mayFail": true });
        json!([on("respond", json!([saves, uses("respond", json!({})), writes(docs, "I oppose")]))])
    });
    town.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    let before = files(&docs);
    town.open(json!({}));
    town.prompt("ana", "respond");
    town.until_idle("ana");
    assert_eq!(files(&docs), before);
}

#[test]
fn the_changes_of_a_removed_agent_and_of_an_external_one_are_listed_and_undone() {
    let (town, docs) = town_with(|docs| always(json!([writes(docs, "new")])));
    let before = files(&docs);
    town.outcome(&town.ask("ana", "Go on"));
    town.must("agents.remove", json!({ "agent": "ana" }));
    town.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    town.must("agents.mount", json!({ "agent": "bo", "src": docs }));
    let saved =
        town.call("bo", "documents.save", json!({ "path": "docs/a.docx", "markdown": "Hi" }));
    assert!(saved.is_ok());
    for agent in ["ana", "bo"] {
        let id = &town.must("changes.list", json!({ "agent": agent }))[0]["id"];
        assert_eq!(undo(&town, id)["undone"], 1);
    }
    assert_eq!(files(&docs), before);
}

#[test]
#[cfg(target_os = "linux")]
fn what_cannot_be_brought_back_cannot_be_changed_until_the_owner_agrees() {
    let (town, docs) = town_with(|docs| {
        let stub = json!({ "write": docs.join(".film.mov.icloud"), "text": "gone" });
        always(json!([writes(docs, "new"), stub]))
    });
    let told = || town.sandbox.cli(["changes", "protection", "ana"]).text();
    assert_eq!(told().trim(), "Changes to docs can be undone.");
    let stub = town.sandbox.write("docs/.film.mov.icloud", "stub");
    assert_has(&told(), "No copy can be kept of “film.mov”: it is online only");

    assert_eq!(town.outcome(&town.ask("ana", "Go on"))["state"], "failed");
    assert_has(&json!(entries(&town, "ana", "notice")).to_string(), "It can only read what Undo");
    assert_has(&town.prompts("ana")[0], "No copy can be kept of these paths");
    assert_eq!((plan(&docs), fs::read_to_string(&stub).ok()), ("new".into(), Some("stub".into())));

    town.must("agents.update", json!({ "agent": "ana", "caged": false }));
    assert_has(&town.outcome(&town.ask("ana", "Go on")).to_string(), "It has no cage to keep it");
    town.must("agents.update", json!({ "agent": "ana", "caged": true }));
    town.sandbox.cli(["changes", "agree", "ana", "docs"]).text();
    assert_eq!(town.outcome(&town.ask("ana", "Go on"))["state"], "done");
    assert_eq!(fs::read_to_string(&stub).ok().as_deref(), Some("gone"));

    town.sandbox.cli(["changes", "agree", "ana", "docs", "--withdraw"]).text();
    assert_eq!(town.outcome(&town.ask("ana", "Go on"))["state"], "failed");
}

#[test]
#[cfg(target_os = "linux")]
fn an_agent_that_is_awake_follows_a_folder_or_a_file_that_has_been_replaced() {
    let (town, docs) = town_with(|docs| {
        let stub = json!({ "write": docs.join(".film.mov.icloud"), "text": "gone" });
        let single = json!({ "write": docs.with_file_name("single.txt"), "text": "new" });
        json!([{ "when": ["Stub"], "steps": [stub] }, { "steps": [writes(docs, "new"), single] }])
    });
    let single = town.sandbox.write("single.txt", "old");
    town.must("agents.mount", json!({ "agent": "ana", "src": single }));
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    town.outcome(&town.ask("ana", "Go on"));
    undo(&town, &entries(&town, "ana", "changed")[0]["changeId"]);
    town.outcome(&town.ask("ana", "Go on"));
    assert_eq!(read(&single), "new");

    let moved = docs.with_file_name("moved");
    fs::rename(&docs, &moved).unwrap();
    town.sandbox.write("moved/plan.md", "no longer mounted");
    town.sandbox.write("docs/plan.md", "old");
    town.outcome(&town.ask("ana", "Go on"));
    assert_eq!([plan(&docs), plan(&moved)], ["new", "no longer mounted"]);

    let stub = docs.join(".film.mov.icloud");
    for _ in 0..2 {
        fs::rename(town.sandbox.write("next", "stub"), &stub).unwrap();
        assert_eq!(town.outcome(&town.ask("ana", "Stub"))["state"], "failed");
    }
    assert_eq!(read(&stub), "stub");
}

#[test]
fn an_owner_who_has_agreed_is_still_told_of_a_turn_with_no_checkpoint_at_all() {
    let (town, docs) = town_with(|docs| always(json!([writes(docs, "new")])));
    town.sandbox.cli(["changes", "agree", "ana", "docs"]).text();
    town.sandbox.write(town.private.join("checkpoints/copies"), "in the way");
    town.outcome(&town.ask("ana", "Go on"));
    assert_eq!(plan(&docs), "new");
    let notices = json!(entries(&town, "ana", "notice")).to_string();
    assert_has(&notices, "Nothing that it changes in “docs” can be undone.");
}
