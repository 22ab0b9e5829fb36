//! The private database: lost, damaged, erased from, and moved with its home folder.

use std::{fs, os::unix::fs::FileExt, path::PathBuf};

use serde_json::json;

use super::lived_in;
use crate::town::{Town, always, assert_has, files, items, text};

fn database(town: &Town) -> PathBuf {
    town.private.join("city.sqlite3")
}

fn talk(town: &Town) -> String {
    town.transcript("cy", "chat:main").unwrap().to_string()
}

#[test]
fn full_a_deleted_or_emptied_database_comes_back_and_the_owner_is_told_until_they_have_seen_it() {
    let losses: [fn(&Town); 2] =
        [|it| fs::remove_file(database(it)).unwrap(), |it| fs::write(database(it), "").unwrap()];
    for (lose, is_running) in losses.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut town, _) = lived_in();
        town.must("city.pause", json!({}));
        if is_running {
            lose(&town);
        } else {
            town.while_stopped(lose);
        }
        assert_has(&talk(&town), "Noted for ever.");
        town.kill();

        let status = town.must("city.status", json!({}));
        assert_eq!(
            (&status["paused"], &status["budget"]["today"]["turns"]),
            (&json!("owner"), &json!(1))
        );
        assert_has(&town.sandbox.cli(["status"]).text(), "It was rebuilt");
        assert_has(&town.sandbox.cli(["inbox"]).text(), "had to be recovered");
        assert_has(&town.sandbox.cli(["verify"]).run().with_code(1).stdout, "verify --accept");
        assert_eq!(town.sandbox.json(["verify", "--accept"])["faults"], json!([]));
        assert_has(&talk(&town), "Noted for ever.");
    }
}

#[test]
fn a_bad_page_of_replies_costs_no_message_and_does_not_lift_the_pause() {
    let (mut town, _) = lived_in();
    let page: u32 = town.while_stopped(|town| {
        let sql = "SELECT rootpage FROM sqlite_schema WHERE name = 'replies'";
        let connection = rusqlite::Connection::open(database(town)).unwrap();
        connection.query_row(sql, [], |row| row.get(0)).unwrap()
    });
    town.outcome(&town.ask("cy", "Since the backup"));
    town.must("city.pause", json!({}));
    town.sandbox.kill_core();
    rusqlite::Connection::open(database(&town))
        .unwrap()
        .execute_batch("SELECT * FROM salt")
        .unwrap();
    let file = fs::File::options().write(true).open(database(&town)).unwrap();
    file.write_all_at(&[0xa5; 4096], u64::from(page - 1) * 4096).unwrap();

    assert_has(&town.sandbox.cli(["conversation", "--agent", "cy"]).text(), "Since the backup");
    let status = town.sandbox.json(["status"]);
    assert_eq!(
        (&status["paused"], &status["setbacks"][0]["kind"]),
        (&json!("owner"), &json!("database"))
    );
}

#[test]
fn a_turn_goes_on_while_its_database_is_overwritten() {
    let mut town = Town::with(&[]);
    town.script("cy", always(json!([{ "waitFor": "go" }, { "say": "Done." }])));
    town.while_stopped(|_| ());
    let asked = town.ask("cy", "Take your time.");
    town.prompt("cy", "Take your time.");
    fs::write(database(&town), [0xa5; 50_000]).unwrap();
    assert_eq!(town.must("city.verify", json!({}))["ok"], false);
    town.release("cy");
    assert_eq!(town.outcome(&asked)["text"], "Done.");
    assert_has(&talk(&town), "Take your time.");
    assert_eq!(town.prompts("cy").len(), 1);
}

#[test]
fn a_city_that_loses_its_whole_private_folder_is_paused_and_says_so() {
    let (mut town, _) = lived_in();
    town.while_stopped(|town| fs::remove_dir_all(&town.private).unwrap());
    let status = town.must("city.status", json!({}));
    assert_eq!(status["paused"], "owner");
    assert_has(text(&status["faults"][0]["message"]), "conversations start afresh");
}

#[test]
fn full_erasing_reaches_the_backups_of_a_reset_and_a_restore() {
    let (mut town, _) = lived_in();
    let note = town.sandbox.write("note.txt", "The merger is off");
    town.sandbox.json([
        "ask",
        "--agent",
        "cy",
        "--wait",
        "--attach",
        note.to_str().unwrap(),
        "See",
    ]);
    town.while_stopped(|town| {
        fs::write(database(town), &fs::read(database(town)).unwrap()[..40_000]).unwrap()
    });
    let before = town.must("cities.reset", json!({}))["backup"].take();
    town.script("cy", always(json!([{ "say": "A fresh start." }])));
    town.outcome(&town.ask("cy", "Hello"));
    let fresh = town.must("backups.restore", json!({}))["backup"].take();
    town.must("conversation.erase", json!({ "agent": "cy", "conversation": "chat:main" }));

    // The scripted agent keeps a log of its own in its workspace.
    let mut holders = files(&town.sandbox.home());
    holders.retain(|path, it| {
        !path.ends_with("log.jsonl") && String::from_utf8_lossy(it).contains("merger")
    });
    assert_eq!(holders.keys().collect::<Vec<_>>(), [] as [&PathBuf; 0]);
    town.must("backups.restore", json!({ "backup": before }));
    assert_eq!(items(&town.must("conversation.list", json!({ "agent": "cy" }))).len(), 0);
    town.must("backups.restore", json!({ "backup": fresh }));
    assert_has(&talk(&town), "A fresh start.");
}

#[test]
fn full_a_home_that_was_moved_or_copied_works_in_its_new_place_alone() {
    for verb in ["mv", "cp -a"] {
        let (town, committee) = lived_in();
        let sandbox = &town.sandbox;
        sandbox.json(["cities", "create", "Another"]);
        sandbox.json(["road", "connect", "product", "another"]);
        sandbox.json(["cities", "use", "product"]);
        sandbox.json(["core", "stop"]);
        sandbox.shell(&format!("{verb} .agents-city elsewhere")).text();
        let left = || sandbox.home().exists().then(|| files(&sandbox.home()));
        let before = left();
        let said = sandbox
            .shell(&format!(
                "export AGENTS_CITY_HOME=$HOME/elsewhere; trap 'agents-city core stop' EXIT; set -e
                agents-city cities current --json
                agents-city task open --title Moved --agent ana
                agents-city committee show {committee}
                agents-city ask --agent cy --wait Again
                agents-city conversation --agent cy
                agents-city road list product
                agents-city verify"
            ))
            .text();
        for words in ["elsewhere/tester/product", "Remember the merger.", "tester/another"] {
            assert_has(&said, words);
        }
        assert!(left() == before, "the former home was changed");
    }
}
