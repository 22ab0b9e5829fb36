//! Checkpoints, and undoing what a turn changed.

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, files, items, on, text, uses};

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

    let entry = entries(&town, "ana", "changed").remove(0);
    let id = text(&entry["changeId"]);
    let run = |words: &[&str]| town.sandbox.cli(["changes"].iter().chain(words)).text();
    assert_has(&run(&["list", "--conversation", "chat:main"]), id);
    assert_eq!(run(&["list", "--agent", "seat"]).trim(), "No change is on record.");
    assert_has(
        &run(&["show", id]),
        "ana changed 4 files in chat:main\n\nremoved  docs/2025/scan.bin\nadded    docs/moved.txt\n\
         changed  docs/plan.md\nremoved  docs/żółć.txt",
    );
    assert_eq!(
        run(&["diff", id, "docs/plan.md"]).trim(),
        "@ line 1\n- Rent is 900.\n+ Rent is 950."
    );
    assert_eq!(run(&["undo", id, "docs/plan.md"]).trim(), "Undid 1 file.");
    assert_eq!(run(&["undo", id]).trim(), "Undid 3 files.");
    assert_eq!(files(&docs), before);
    assert_eq!(entries(&town, "ana", "changed")[0]["undone"], 4);

    town.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    let by_agent = town.call("bo", "changes.undo", json!({ "changeId": id }));
    assert_eq!(by_agent.map_err(|error| error.code), Err(Code::Forbidden));
}

#[test]
fn office_files_differ_by_cell_and_by_paragraph() {
    let saves = |rent: u32| {
        let sheet =
            json!({ "path": "docs/costs.xlsx", "rows": [["Item", "Cost"], ["Rent", rent]] });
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
fn a_sealed_member_s_files_stay_sealed_even_in_the_change_of_a_turn_alongside() {
    let (town, docs) = town_with(|docs| {
        json!([on("respond", json!([writes(docs, "I oppose"), uses("respond", json!({}))]))])
    });
    town.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    town.script("cy", always(json!([{ "waitFor": "go" }, { "say": "I only looked." }])));
    town.must("agents.mount", json!({ "agent": "cy", "src": docs }));
    let heard = town.listen(town.owner());
    let asked = town.ask("cy", "Look around");
    town.prompt("cy", "Look around");
    let committee = town.open(json!({}));
    wait_for("its write", || (plan(&docs) == "I oppose").then_some(()));
    town.until_idle("ana");
    town.release("cy");
    town.outcome(&asked);

    let id = &entries(&town, "cy", "changed")[0]["changeId"];
    let file = json!({ "changeId": id, "path": "docs/plan.md" });
    assert_eq!(town.must("changes.list", json!({})), json!([]));
    let asks =
        [("show", json!({ "changeId": id })), ("diff", file.clone()), ("undo", file.clone())];
    for (verb, input) in asks {
        let reply = town.call("owner", &format!("changes.{verb}"), input);
        assert_refused(reply, Code::Sealed, "revealed");
    }
    assert!(heard.lock().is_ok_and(|heard| !heard.contains(r#""agent":"ana""#)));

    town.play(&committee, &[("bo", "respond")]);
    assert_eq!(town.must("changes.diff", file)["differences"][0]["after"], "I oppose");
    let input = json!({ "conversation": format!("committee:{committee}") });
    assert_eq!(town.must("changes.list", input)[0]["alongside"][0]["agent"], "cy");
}

#[test]
fn a_folder_that_is_too_large_says_so_beforehand_and_in_the_conversation() {
    let (town, docs) = town_with(|docs| always(json!([writes(docs, "new")])));
    let told = || town.sandbox.cli(["changes", "protection", "ana"]).text();
    assert_eq!(told().trim(), "Changes to docs can be undone.");
    for number in 0..30 {
        let sparse = fs::File::create(docs.join(format!("film-{number}")));
        assert!(sparse.and_then(|file| file.set_len(90 << 20)).is_ok());
    }
    assert_has(&told(), "Changes to docs cannot be undone.\n  It holds more than 2 GiB");

    assert_eq!(town.outcome(&town.ask("ana", "Go on"))["state"], "done");
    let notices = json!(entries(&town, "ana", "notice")).to_string();
    assert_has(&notices, "Changes to “docs” in this turn cannot be undone. It holds more than");
    assert_eq!((plan(&docs).as_str(), entries(&town, "ana", "changed").len()), ("new", 0));
}
