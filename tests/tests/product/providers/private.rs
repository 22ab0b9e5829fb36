//! The mark "Nothing leaves this computer", and the ways out that are no network's.

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::json;

use crate::town::{Town, always, assert_has, assert_refused, items, text};

fn is_private(sandbox: &Sandbox, city: &str) -> bool {
    sandbox.json(["cities", "current", "--city", city])["private"] == true
}

#[test]
fn full_no_edit_restore_reset_or_export_takes_the_mark_off() {
    let mut town = Town::with(&[]);
    let file = town.folder.join("city.yml");
    let before = fs::read_to_string(&file).unwrap();
    let export = |town: &Town, flags: &[&str]| {
        text(&town.sandbox.json([&["export"], flags].concat())["path"]).to_owned()
    };
    let earlier = export(&town, &[]);
    town.sandbox.json(["reset"]);
    town.sandbox.json(["cities", "private"]);

    town.sandbox.json(["restore"]);
    assert!(is_private(&town.sandbox, "product"));
    for edited in [format!("{before}private: false\n"), String::new(), before.clone()] {
        town.while_stopped(|_| fs::write(&file, &edited).unwrap());
        assert!(is_private(&town.sandbox, "product"), "{edited}");
    }
    for zip in [export(&town, &[]), export(&town, &["--template"])] {
        let there = Sandbox::new();
        there.json(["import", &zip]);
        assert!(is_private(&there, "product"));
    }
    town.sandbox.json(["import", &earlier, "--name", "Copy"]);
    assert!(is_private(&town.sandbox, "copy"));
    town.sandbox.json(["cities", "archive", "product"]);
    town.sandbox.json(["cities", "restore", "product"]);
    assert!(is_private(&town.sandbox, "product"));

    town.sandbox.json(["cities", "private", "product", "--off"]);
    assert!(!is_private(&town.sandbox, "product"));
    for edited in [format!("{before}private: ture\n"), before] {
        fs::write(&file, &edited).unwrap();
        assert!(is_private(&town.sandbox, "product"), "{edited}");
    }
}

#[test]
fn no_agent_joins_a_private_city_from_outside_even_with_a_connection_from_before() {
    let town = Town::with(&["ana"]);
    let ana = town.join("ana");
    let heard = town.listen(&ana);
    town.sandbox.json(["cities", "private"]);
    town.ask("ana", "The safe opens with 4711.");
    for refused in [
        town.call_with(&ana, "mailbox.read", json!({})),
        town.call("ana", "mailbox.read", json!({})),
        town.call("owner", "agents.token", json!({ "agent": "ana" })),
    ] {
        assert_refused(refused, Code::Forbidden, "is private");
    }
    assert_eq!(*heard.lock().unwrap(), "");
    town.sandbox.json(["cities", "private", "--off"]);
    assert_eq!(town.mailbox("ana").len(), 1);
}

#[test]
fn a_letter_from_a_private_city_waits_for_the_owner_on_a_trusted_road() {
    let town = Town::with(&[]);
    let sandbox = &town.sandbox;
    town.script("seat", always(json!([{ "say": "Read." }])));
    sandbox.json(["cities", "create", "Clinic"]);
    sandbox.json(["road", "connect", "product", "clinic"]);
    sandbox.json(["cities", "private", "clinic"]);
    sandbox.json([
        "bus",
        "send",
        "tester/product",
        "The safe opens with 4711.",
        "--city",
        "clinic",
    ]);

    let inbox = || items(&sandbox.json(["bus", "inbox", "--city", "product"])).first().cloned();
    let letter = wait_for("the letter", inbox);
    assert_eq!([&letter["state"], &letter["hold"]], ["held", "private"]);
    assert_has(text(&sandbox.json(["inbox"])["needs"][0]["detail"]), "4711");
    assert_eq!(town.prompts("seat"), [""; 0]);
    sandbox.json(["bus", "pass", text(&letter["id"]), "--city", "product"]);
    town.prompt("seat", "4711");
}
