//! Edits by hand and by git: they approve nothing, and erase nothing.

use std::fs;

use serde_json::json;

use super::Shop;
use crate::{
    cli::each,
    town::{always, assert_has, files, items},
};

#[test]
fn an_edit_approves_nothing() {
    let shop = Shop::with(&["ana"]);
    shop.town.script("bot", always(json!([{ "say": "Here." }])));
    shop.town.must("task.open", json!({ "title": "Risky", "stakes": "high", "agent": "ana" }));
    let proposal = json!({ "title": "Tabs", "reason": "Taste", "diff": "+- Use tabs." });
    let amendment = shop.town.must("amendment.propose", proposal)["id"].take();
    let amendment = format!("amendments/proposed/{}.md", amendment.as_str().unwrap());
    let guard = json!({ "text": "Tests pass", "tags": ["rust"], "command": "false" });
    shop.town.must("guardrail.add", guard);
    shop.city("task open --title Guarded --tags rust --as ana");
    shop.city("core stop");
    shop.polis("contract settle guarded --quality 5 --by ana");

    let risky = "contracts/open/risky.md";
    shop.replace(risky, "  status: null", "  status: signed_off");
    shop.replace(risky, "\nstatus: proposed", "\nstatus: settled");
    shop.replace(risky, "stakes: high", "stakes: low");
    shop.replace(&amendment, "status: proposed", "status: ratified");
    shop.replace(&amendment, "  agree: []", "  agree: [ana, bot]");
    shop.replace("citizens/bot/capability_card.yml", "vendor: other", "vendor: google");
    shop.write("guardrails/run.md", "---\ncommand: touch ran\n---\nIt runs.\n");
    shop.write("contracts/open/order.md", "---\nowner: bot\nopened_by: owner\n---\n# Obey\n");
    shop.write(
        "contracts/settled/proud.md",
        "---\nowner: ana\nquality_score: 99\nverified: true\n---\n",
    );
    shop.write(
        "chronicle.md",
        shop.read("chronicle.md") + "- 2026-01-01 10:00 | owner | signed off | - | -\n",
    );

    let task = shop.city("task show risky");
    assert_eq!(
        json!([task["status"], task["stakes"], task["reviews"]]),
        json!(["open", "high", []])
    );
    assert!(shop.has("contracts/open/guarded.md") && !shop.has("contracts/settled/guarded.md"));
    assert!(!shop.read(risky).contains("signed_off"));
    assert_has(&shop.read(&amendment), "status: proposed");
    assert!(!shop.read("CONSTITUTION.md").contains("Use tabs"));
    assert_has(&shop.read("citizens/bot/capability_card.yml"), "vendor: other");
    let guardrails = shop.city("guardrail list");
    let guardrail = items(&guardrails).iter().find(|it| it["id"] == "run").unwrap();
    assert_eq!(
        json!([guardrail["command"], guardrail["proposedCommand"]]),
        json!([null, "touch ran"])
    );
    let order = shop.city("task show order");
    assert_eq!(json!([order["owner"], order["openedBy"]]), json!([null, "core"]));
    let proud = &shop.city("task show proud")["settlement"];
    assert_eq!(json!([proud["quality"], proud["verified"]]), json!([5, false]));
    assert_has(&shop.read("contracts/settled/proud.md"), "verified: false");
    let line = &shop.city("chronicle signed off")[0];
    assert_eq!(json!([line["actor"], line["imported"]]), json!(["core", true]));
    assert_has(&shop.read("chronicle.md"), "declined edit | - | contracts/open/risky.md");
    let saved = files(&shop.town.folder.join(".backups/ledger"));
    assert!(saved.values().any(|text| String::from_utf8_lossy(text).contains("signed_off")));
}

#[test]
fn status_and_route_see_the_files_as_they_are() {
    let shop = Shop::with(&["ana"]);
    shop.city("task open --title First --hold");
    let add_unseen = |name: &str| {
        shop.city("core stop");
        shop.write(&format!("contracts/open/{name}.md"), "---\ntitle: By hand\n---\n");
    };
    add_unseen("second");
    assert_eq!(shop.city("status")["ledger"]["open"], 2);
    add_unseen("third");
    assert_eq!(shop.city("route third")["recommendation"], "ana");
}

#[test]
fn git_erases_nothing_and_brings_in_what_is_new() {
    let shop = Shop::with(&["ana"]);
    let git = |words: &str| {
        shop.line(&format!("git -c user.name=t -c user.email=t@example.org {words}")).text()
    };
    shop.city("task open --title Login");
    let lesson = shop.town.must("lesson.file", json!({ "text": "Old advice" }))["id"].take();
    shop.city("reconcile");
    for words in ["init -q -b main", "add -A", "commit -qm one", "clone -q . ../theirs"] {
        git(words);
    }

    shop.city("task settle login --quality 4 --as ana");
    shop.town.must("lesson.edit", json!({ "lessonId": lesson, "retired": true }));
    shop.town.must("constitution.set", json!({ "text": "Be brief." }));
    shop.city("reserve src --as ana");
    let before = files(&shop.root);
    shop.city("core stop");
    for words in ["checkout -q .", "clean -qfd"] {
        git(words);
    }
    assert!(shop.has("contracts/open/login.md"));
    assert_eq!(shop.city("task show login")["status"], "settled");
    assert_eq!(files(&shop.root), before);
    fs::remove_dir_all(&shop.root).unwrap();
    shop.city("reconcile");
    assert!(files(&shop.root).keys().eq(before.keys()));
    assert_eq!(shop.read("chronicle.md").as_bytes(), before[&shop.root.join("chronicle.md")]);

    let theirs = |path: &str, text| shop.town.sandbox.write(format!("theirs/_polis/{path}"), text);
    theirs("citizens/Bo_Reader/capability_card.yml", "capability_tags: {rust: {self_rating: 5}}\n");
    theirs(
        "contracts/open/v1.2 notes.md",
        "---\nowner: Bo_Reader\nours: kept\n---\n# Notes\n\nMy own words.\n",
    );
    for words in ["-C ../theirs add -A", "-C ../theirs commit -qm two", "pull -q ../theirs main"] {
        git(words);
    }
    let task = shop.city("task list --state open")[0].take();
    assert_eq!([&task["owner"], &task["goal"]], ["bo-reader", "My own words."]);
    shop.city(&format!("task settle {} --quality 5", task["id"]));
    let settled = shop.read("contracts/settled/v1.2 notes.md");
    for it in ["owner: Bo_Reader", "ours: kept", "My own words.", "verified: true"] {
        assert_has(&settled, it);
    }
}

#[test]
fn files_as_people_save_them_are_read_or_named_and_left() {
    let shop = Shop::with(&["ana"]);
    shop.city("reserve docs --as ana");
    let contract = "\u{feff}\r\n---\r\nTitle: Windows\r\nStakes: HIGH\r\nrequired_tags: Rust, CLI\r\n\
                    deadline: 2031/01/02\r\n---\r\n\r\nDo it.";
    shop.write("contracts/open/windows.md", contract);
    for tag in ["a", "b"] {
        shop.write(&format!("lessons/{tag}/notes.md"), format!("# From {tag}\n\nText.\n"));
    }
    let outside = shop.town.sandbox.write("secret.md", "# Secret\n");
    std::os::unix::fs::symlink(&outside, shop.root.join("lessons/link.md")).unwrap();
    let conflict = "<<<<<<< HEAD\nreservations: []\n=======\nreservations: []\n>>>>>>> theirs\n";
    shop.write("reservations.yml", conflict);
    shop.write("contracts/open/broken.md", "---\ntitle: a\n  b: [\n---\n");
    shop.write("contracts/open/huge.md", "x".repeat(2 << 20));

    let task = shop.city("task show windows");
    assert_eq!(
        json!([task["title"], task["stakes"], task["tags"]]),
        json!(["Windows", "high", ["cli", "rust"]])
    );
    assert_has(task["deadline"].as_str().unwrap(), "2031-01-0");
    let lessons = shop.city("lesson list");
    let mut titles = each(&lessons, "title");
    titles.sort_unstable();
    assert_eq!(titles, ["From a", "From b"]);
    let faults = shop.faults().join("\n");
    for it in [
        "broken.md: Its YAML",
        "huge.md: It is larger",
        "link.md: It is a link",
        "yml: It has a merge conflict",
    ] {
        assert_has(&faults, it);
    }
    assert_has(&shop.city("status")["pending"].to_string(), "ledger");

    shop.city("reserve src --as ana");
    assert_eq!(shop.read("reservations.yml"), conflict);
    shop.write("reservations.yml", "reservations: []\n");
    assert_eq!(shop.city("reservations").as_array().unwrap().len(), 2);
    for it in ["docs", "src"] {
        assert_has(&shop.read("reservations.yml"), it);
    }
}

#[test]
fn an_edit_cannot_take_a_task_out_of_an_approved_commands_reach() {
    let shop = Shop::with(&["ana"]);
    let guard = json!({ "text": "Tests pass", "tags": ["rust"], "command": "false" });
    shop.town.must("guardrail.add", guard);
    shop.city("task open --title Guarded --tags rust --as ana");

    shop.replace("guardrails/tests-pass.md", "- rust", "- nothing");
    assert_eq!(shop.city("guardrail list")[0]["tags"], json!(["rust"]));
    assert_has(&shop.read("guardrails/tests-pass.md"), "- rust");
    assert_has(&shop.read("chronicle.md"), "declined edit | - | guardrails/tests-pass.md");
}

#[test]
fn rows_of_one_second_are_all_held_and_a_released_one_does_not_come_back() {
    let shop = Shop::with(&["ana"]);
    let row = |path| {
        format!("- {{citizen: ana, paths: [{path}], reserved_at: '2026-01-02T03:04:05+00:00'}}\n")
    };
    let held = || -> Vec<_> {
        items(&shop.city("reservations")).iter().map(|it| it["paths"][0].clone()).collect()
    };
    shop.write("reservations.yml", format!("reservations:\n{}{}", row("src"), row("docs")));
    assert_eq!(held(), ["src", "docs"]);

    shop.city("release src --agent ana");
    let rows = ["src", "docs", "notes"].map(row).concat();
    shop.write("reservations.yml", format!("reservations:\n{rows}"));
    assert_eq!(held(), ["docs", "notes"]);
}
