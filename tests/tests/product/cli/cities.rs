//! Cities, agents and mounts.

use std::{collections::HashSet, fs};

use city_protocol::{Code, frame::variable};
use city_tests::sandbox::{OWNER, Sandbox};
use serde_json::json;

use super::each;

#[test]
fn agents_are_listed_and_mounted_by_the_citys_path() {
    let sandbox = Sandbox::with_city();
    sandbox.json(["agents", "add", "Writer", "--kind", "knowledge", "--runtime", "external"]);
    sandbox.json(["cities", "create", "Other"]);
    sandbox.json(["cities", "use", "Other"]);
    let handbook = sandbox.folder("Documents/handbook");
    let typed = |line: &str| {
        let line = line.replace("<owner-card>", &format!("<city>/{OWNER}.md"));
        sandbox.shell(&line.replace("<city>", &format!(".agents-city/{OWNER}/product"))).text()
    };

    assert!(typed("agents-city agents list --data <city> --card <owner-card>").contains("Writer"));
    typed("agents-city agents mount --data <city> --agent writer --src ~/Documents/handbook");
    typed("agents-city agents mount --agent writer --src ~/Documents/handbook --data <city>");
    let mounts = typed("agents-city agents mounts --agent writer --data <city>");
    let row = format!("handbook  folder  write   {}", handbook.display());
    assert_eq!(mounts, format!("Mount     Kind    Access  Target\n{row}\n"));
    assert_eq!(sandbox.json(["agents", "list"]), json!([]));
}

#[test]
fn awkward_names_and_paths_survive_a_restart() {
    let sandbox = Sandbox::new();
    let city = "R&D / \"Zürich\", 研究";
    let names = ["研究員", "調査員", "Q&A, \"legal\": #1", "Café", "Cafe"];
    let folder = "it's, \"here\" [1]/#notes: 二";
    let target = sandbox.folder(folder);
    sandbox.json(["cities", "create", city]);
    for name in names {
        let add = ["agents", "add", name, "--runtime", "external", "--tag", "rust=4"];
        let slug = sandbox.json(add)["slug"].as_str().unwrap().to_owned();
        sandbox.json(["agents", "mount", "--agent", &slug, "--src", folder, "--access", "read"]);
    }
    let before = sandbox.json(["agents", "list"]);
    sandbox.kill_core();

    let after = sandbox.json(["agents", "list", "--city", city]);
    assert_eq!(after, before);
    assert_eq!(each(&after, "name"), names);
    let slugs: HashSet<_> = each(&after, "slug").into_iter().collect();
    assert_eq!(slugs.len(), names.len());
    assert_eq!(after[2]["mounts"][0]["target"], json!(target));
    assert_eq!(after[2]["mounts"][0]["access"], "read");
    assert_eq!(after[2]["tags"], json!({ "rust": 4 }));
}

#[test]
fn the_flag_comes_before_the_variable_and_the_variable_before_the_selection() {
    let sandbox = Sandbox::with_city();
    sandbox.json(["cities", "create", "Second"]);
    sandbox.json(["cities", "create", "Third"]);
    sandbox.folder("third");
    let current = |args: &[&str], data: &str| {
        let line = [args, &["cities", "current"]].concat();
        sandbox.cli(line).env(variable::DATA, data).json()["name"].clone()
    };
    assert_eq!(current(&[], ""), "Product");
    assert_eq!(current(&[], "second"), "Second");
    assert_eq!(current(&["--city", "third"], "second"), "Third");
    assert_eq!(current(&[&format!("--data=~/.agents-city/{OWNER}/third/")], ""), "Third");
    assert_eq!(sandbox.refusal(["status", "--city", "fourth"]).code, Code::NotFound);
}

#[test]
fn a_city_is_renamed_archived_and_restored_with_its_mounts_untouched() {
    let sandbox = Sandbox::with_city();
    let canary = sandbox.write("notes/canary.txt", "alive");
    for agent in ["Writer", "Reader"] {
        sandbox.add_external(agent);
        sandbox.json(["agents", "mount", "--agent", agent, "--src", "notes"]);
    }
    sandbox.json(["agents", "remove", "--agent", "reader"]);
    sandbox.json(["cities", "rename", "Shop"]);
    let city = sandbox.json(["cities", "rename", "shop", "Studio"]);
    assert_eq!((&city["name"], &city["slug"]), (&json!("Studio"), &json!("product")));

    sandbox.json(["cities", "archive"]);
    assert_eq!(sandbox.json(["cities", "list"]), json!([]));
    assert_eq!(each(&sandbox.json(["cities", "list", "--archived"]), "name"), ["Studio"]);
    assert_eq!(sandbox.json(["cities", "restore", "product"]), city);
    assert_eq!(each(&sandbox.json(["agents", "list"]), "slug"), ["writer"]);
    sandbox.json(["agents", "unmount", "--agent", "writer", "--name", "notes"]);
    assert_eq!(fs::read_to_string(canary).unwrap(), "alive");
}

#[test]
fn the_seat_is_shown_and_changed() {
    let sandbox = Sandbox::with_city();
    assert!(sandbox.cli(["seat"]).text().contains("external, so you chair"));
    sandbox.json(["seat", "--runtime", "claude", "--domain", "legal", "--role", "associate"]);
    let seat = sandbox.json(["seat"]);
    assert_eq!((&seat["runtime"], &seat["role"]), (&json!("claude"), &json!("associate")));
    assert_eq!(sandbox.json(["cities", "current"])["domain"], "legal");
}

#[test]
fn full_the_doctor_finds_a_missing_mount_and_a_missing_runtime() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(["doctor"])["city"], json!(null));
    sandbox.json(["cities", "create", "Product"]);
    sandbox.add_external("Writer");
    let notes = sandbox.folder("notes");
    sandbox.json(["agents", "mount", "--agent", "writer", "--src", "notes"]);
    assert_eq!(sandbox.json(["doctor"])["ok"], true);

    fs::remove_dir(notes).unwrap();
    sandbox.json(["agents", "update", "--agent", "writer", "--runtime", "opencode"]);
    let findings = sandbox.cli(["doctor", "--json"]).run().with_code(1).json();
    assert_eq!(each(&findings["faults"], "code"), ["runtime_missing", "not_found"]);
    assert_eq!(sandbox.json(["agents", "mounts", "--agent", "writer"])[0]["missing"], true);
}
