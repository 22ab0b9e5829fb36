//! What first run and the wizard ask of the core.

use std::{fs, path::Path};

use city_protocol::Code;
use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use crate::town::{Town, assert_has, assert_refused, items, text};

fn inspect(town: &Town, path: impl AsRef<Path>) -> Value {
    town.must("folders.inspect", json!({ "path": path.as_ref() }))
}

fn names(list: &Value) -> Vec<&str> {
    items(list).iter().map(|entry| text(&entry["name"])).collect()
}

#[test]
fn a_goal_is_kept_on_the_card_and_reaches_the_agents() {
    let town = Town::with(&[]);
    let goal = "Open on Sundays\n## Agents\nby {owner}";
    let city = town.must("cities.create", json!({ "name": "Bakery", "goal": goal }));
    let card = Path::new(text(&city["path"])).join(format!("{}.md", text(&city["owner"])));
    let card = fs::read_to_string(card).unwrap();
    let heading = "### O1 — Open on Sundays ## Agents by {owner}";
    assert_has(&card, "goals_defined: true\n");
    assert_has(&card, &format!("## Current goals\n\n{heading}\n\n## Round history"));

    let sandbox = &town.sandbox;
    sandbox.json(["cities", "use", "Bakery"]);
    sandbox.add_scripted("Ana", &json!({ "log": "log.jsonl", "rules": [] }));
    sandbox.json(["ask", "--wait", "--agent", "ana", "Why?"]);
    let log = Path::new(text(&city["path"])).join("agents/ana/log.jsonl");
    assert_has(&fs::read_to_string(log).unwrap(), heading);
}

#[test]
fn folders_are_recognised_with_no_git_program() {
    let town = Town::in_sandbox(Sandbox::new().with_env("PATH", ""));
    let write = |path: &str, content: &str| town.sandbox.write(path, content);
    for name in ["a.PDF", "b.docx", "~$b.docx", "2026/c.md", "logo.png", ".away.xlsx.icloud"] {
        write(&format!("Documents/Hand book/{name}"), "");
    }
    write("web/.git/HEAD", "ref: refs/heads/main\n");
    write("web/.git/worktrees/fix/HEAD", "ref: refs/heads/fix/été\r\n");
    write("fix/.git", "gitdir: ../web/.git/worktrees/fix\n");
    write("old/.git/HEAD", "4936c0c4936c0c4936c0c4936c0c4936c0c4936c\n");

    let handbook = inspect(&town, "\"~/Documents/Hand book\"");
    assert_eq!(handbook["shown"], "Documents/Hand book");
    assert_eq!(
        handbook["contents"],
        json!({ "files": 4, "documents": 3, "onlineOnly": 1, "denied": 0, "complete": true })
    );
    for (path, expected) in [
        ("~/web", json!(["repository", "main", null])),
        ("~/fix", json!(["worktree", "fix/été", null])),
        ("~/old", json!(["repository", null, null])),
        ("~/Documents/Hand book/a.PDF", json!(["file", null, null])),
        ("~", json!(["folder", null, "home"])),
    ] {
        let found = inspect(&town, path);
        assert_eq!(json!([found["kind"], found["branch"], found["whole"]]), expected, "{path}");
    }
}

#[test]
fn what_could_not_be_mounted_is_refused_when_it_is_picked() {
    let town = Town::with(&[]);
    let pick = |path: &str| town.call("owner", "folders.inspect", json!({ "path": path }));
    assert_refused(pick("~/nowhere"), Code::NotFound, "does not exist");
    assert_refused(pick("notes"), Code::InvalidInput, "is not a full path");
    assert_refused(pick("~/.agents-city"), Code::Forbidden, "private files");
    let roles = inspect(&town, town.folder.join("roles"));
    assert_has(text(&roles["readOnly"]["message"]), "a city's own files");
}

#[test]
fn full_a_folder_of_100_000_files_is_counted_and_undo_covers_it() {
    let town = Town::with(&[]);
    let archive = town.sandbox.folder("archive");
    for number in 0..100_001 {
        fs::File::create(archive.join(format!("{number}.txt"))).unwrap();
    }
    let found = town.must("folders.inspect", json!({ "path": archive, "access": "write" }));
    assert_eq!(found["contents"]["documents"], 100_001);
    assert_eq!(found["protection"]["notes"], json!([]));
    let view = town.must("folders.browse", json!({ "path": archive }));
    assert_eq!((items(&view["files"]).len(), &view["complete"]), (1000, &json!(false)));
}

#[test]
fn the_picker_begins_in_documents_and_knows_the_usual_places() {
    let town = Town::with(&["ana"]);
    for folder in ["Dokumente/b", "Dokumente/A", "Dokumente/.c", "Desktop", "OneDrive - Work"] {
        town.sandbox.folder(folder);
    }
    town.sandbox.write("Dokumente/note.txt", "");
    town.sandbox.write(".config/user-dirs.dirs", "XDG_DOCUMENTS_DIR=\"$HOME/Dokumente\"\n");

    let view = town.must("folders.browse", json!({}));
    assert_eq!(names(&view["trail"]), ["Home", "Dokumente"]);
    assert_eq!(
        (names(&view["folders"]), names(&view["files"])),
        (vec!["A", "b"], vec!["note.txt"])
    );
    assert_eq!(names(&view["places"]), ["Home", "Documents", "Desktop", "OneDrive - Work"]);
    let all = town.must("folders.browse", json!({ "hidden": true }));
    assert_eq!(names(&all["folders"]), [".c", "A", "b"]);

    for command in ["folders.browse", "folders.inspect"] {
        let refusal = town.call("ana", command, json!({ "path": "~" })).unwrap_err();
        assert_eq!(refusal.code, Code::Forbidden);
    }
}

#[test]
fn under_wsl_a_path_may_be_spelt_as_windows_does() {
    let town = Town::in_sandbox(Sandbox::new().with_env("WSL_DISTRO_NAME", "Ubuntu"));
    let notes = town.sandbox.folder("my notes");
    let spelt = format!(r"\\wsl.localhost\Ubuntu{}", notes.display()).replace('/', r"\");
    assert_eq!(inspect(&town, &spelt)["path"], json!(notes));
    let view = town.must("folders.browse", json!({ "path": spelt }));
    assert_eq!(names(&view["trail"]), ["Home", "my notes"]);
}

#[test]
fn a_draft_outlives_the_core_until_it_is_thrown_away() {
    let mut town = Town::with(&[]);
    let set =
        |town: &Town, value| town.must("drafts.set", json!({ "name": "one", "value": value }));
    let get = |town: &Town| town.must("drafts.get", json!({ "name": "one" }));
    set(&town, json!({ "name": "研究" }));
    town.kill();
    assert_eq!(get(&town), json!({ "name": "研究" }));
    for _ in 0..2 {
        set(&town, Value::Null);
        assert_eq!(get(&town), Value::Null);
    }
}
