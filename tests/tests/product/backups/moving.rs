use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{Read, Write},
    path::{Path, PathBuf},
};

use city_protocol::Code;
use city_tests::sandbox::Sandbox;
use serde_json::json;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{canaries, lived_in};
use crate::{
    cli::each,
    town::{assert_has, files, items, text},
};

fn unzipped(file: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut zip = ZipArchive::new(File::open(file).unwrap()).unwrap();
    let entry = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    };
    (0..ZipArchive::new(File::open(file).unwrap()).unwrap().len()).map(entry).collect()
}

pub fn holds(file: &Path, words: &str) -> bool {
    unzipped(file).values().any(|bytes| String::from_utf8_lossy(bytes).contains(words))
}

pub fn export(sandbox: &Sandbox, flags: &[&str]) -> PathBuf {
    text(&sandbox.json([&["export"], flags].concat())["path"]).into()
}

#[test]
fn a_city_moves_to_another_computer_which_is_asked_where_each_mount_is() {
    let (town, committee) = lived_in();
    let mounted = canaries(town.sandbox.user_home());
    let token = town.must("agents.token", json!({ "agent": "ana" }))["token"].take();
    let file = export(&town.sandbox, &[]);
    assert!(holds(&file, "merger") && !holds(&file, "canary's") && !holds(&file, text(&token)));
    assert_eq!(town.sandbox.refusal(["export", file.to_str().unwrap()]).code, Code::Conflict);

    let there = Sandbox::new().with_env("AGENTS_CITY_USER", "mover");
    let file = there.write("carried.zip", fs::read(file).unwrap());
    let manual = there.write("handbook/x=y/canary.md", "Moved").parent().unwrap().to_owned();
    there.write("contracts/lease.md", "Moved too");
    let there_before = canaries(there.user_home());
    let import = |flags: &[&str]| there.cli([&["import", file.to_str().unwrap()], flags].concat());
    let preview = import(&["--dry-run"]).json();
    assert_eq!(each(&preview["mounts"], "was"), ["~/handbook", "~/contracts/lease.md"]);
    assert_has(&import(&[]).refusal().message, "Where is ~/handbook now?");
    let nowhere = import(&["--mount", "handbook=nowhere", "--same-places"]).refusal();
    assert_eq!((nowhere.code, there.json(["cities", "list"])), (Code::NotFound, json!([])));

    let city = import(&["--mount", "handbook=handbook/x=y", "--same-places"]).json();
    assert_eq!((text(&city["address"]), &city["paused"]), ("mover/product", &json!(true)));
    assert_eq!(city["id"], town.must("cities.current", json!({}))["id"]);
    let agents = there.json(["agents", "list"]);
    let [ana, bo] = [0, 1].map(|index| &agents[index]["mounts"][0]);
    assert_eq!((&ana["name"], &ana["target"]), (&json!("handbook"), &json!(manual)));
    assert_eq!((&bo["access"], &bo["missing"]), (&json!("read"), &json!(false)));
    assert_eq!(there.json(["committee", "show", &committee]), town.show(&committee));
    assert_has(&there.cli(["conversation", "--agent", "cy"]).text(), "Noted for ever.");
    there.json(["verify"]);
    assert_eq!(
        there.cli(["agents", "list"]).token(text(&token)).refusal().code,
        Code::Unauthenticated
    );

    there.json(["resume"]);
    assert_has(&there.refusal(["ask", "--agent", "cy", "--wait", "Hello"]).message, "not seen");
    assert_eq!(
        (canaries(town.sandbox.user_home()), canaries(there.user_home())),
        (mounted, there_before)
    );
}

#[test]
fn a_backup_goes_beside_its_city_or_in_its_place() {
    let (town, _) = lived_in();
    let (sandbox, mounted) = (&town.sandbox, canaries(town.sandbox.user_home()));
    sandbox.write(town.folder.join(r"agents/ana/..\..\draft"), "No zip can name this.");
    let file = export(sandbox, &[]);
    let id = sandbox.json(["cities", "current"])["id"].take();
    sandbox.json(["agents", "remove", "--agent", "cy"]);
    let import = ["import", file.to_str().unwrap(), "--without", "handbook", "--same-places"];

    let copy = sandbox.json(import);
    assert!(copy["name"] == "Product 2" && copy["id"] != id);
    sandbox.json(["verify", "--city", "Product 2"]);
    assert_eq!(items(&sandbox.json(["agents", "list"])).len(), 2);
    assert_eq!(sandbox.json([&import[..], &["--replace"]].concat())["id"], id);
    let agents = sandbox.json(["agents", "list"]);
    assert_eq!(
        (each(&agents, "name"), &agents[0]["mounts"]),
        (vec!["ana", "bo", "cy"], &json!([]))
    );
    assert_eq!(each(&sandbox.json(["backups"]), "reason"), ["import"]);
    sandbox.json(["verify"]);
    assert_eq!(canaries(sandbox.user_home()), mounted);
}

#[test]
fn a_template_holds_the_team_and_no_history_path_or_secret() {
    let (town, _) = lived_in();
    let server = json!({ "type": "server", "name": "db", "command": "db --password hunter2" });
    town.must("agents.grant", json!({ "agent": "ana", "grant": server }));
    town.must(
        "agents.add",
        json!({ "name": "Żaneta", "runtime": "codex", "model": "gpt-5",
        "kind": "knowledge", "role": "researcher", "tags": { "law": 4 } }),
    );
    town.sandbox.write(town.folder.join("AGENTS.md"), "Be brief.");
    town.sandbox.write(town.folder.join("skills/ana/deploy/.env"), "KEY=hunter2");
    let exported = town.sandbox.json(["export", "--template"]);
    assert_has(&exported["leftOut"].to_string(), "hidden file skills/ana/deploy/.env");
    let file = PathBuf::from(text(&exported["path"]));
    for private in
        ["hunter2", "merger", "Ship on Monday", "Work in hand", "hôme", "tester", "canary's"]
    {
        assert!(!holds(&file, private), "{private}");
    }

    let there = Sandbox::new();
    there.folder("manuals");
    let file = file.to_str().unwrap();
    let answers = ["--name", "Mine", "--mount", "handbook=manuals", "--without", "lease.md"];
    let city = there.json([&["import", file][..], &answers].concat());
    assert_eq!((&city["name"], &city["paused"]), (&json!("Mine"), &json!(false)));
    let agents = there.json(["agents", "list"]);
    assert_eq!(agents[3], town.must("agents.list", json!({}))[3]);
    assert_eq!((&agents[0]["grants"], &agents[2]["runtime"]), (&json!([]), &json!("external")));
    assert_eq!(agents[0]["mounts"][0]["target"], json!(there.folder("manuals")));
    assert_eq!(
        fs::read_to_string(Path::new(text(&city["path"])).join("AGENTS.md")).unwrap(),
        "Be brief."
    );
    assert_eq!(there.json(["committee", "list"]), json!([]));
    there.json(["verify"]);
}

#[test]
fn a_file_that_is_not_a_sound_export_is_refused_and_leaves_nothing() {
    let sandbox = Sandbox::with_city();
    sandbox.add_external("Ana");
    let sound = unzipped(&export(&sandbox, &[]));
    let import = |name: &str, change: &dyn Fn(&str) -> String| {
        let path = sandbox.user_home().join("changed.zip");
        let mut zip = ZipWriter::new(File::create(&path).unwrap());
        let mut entries = sound.clone();
        let entry = entries.entry(name.to_owned()).or_default();
        *entry = change(&String::from_utf8_lossy(entry)).into_bytes();
        for (name, bytes) in entries.iter().filter(|(name, _)| !name.ends_with('/')) {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap();
        sandbox.cli(["import", "changed.zip"])
    };
    let before = files(&sandbox.home().join("tester"));
    let newer = |text: &str| text.replace("\"format\": 1", "\"format\": 2");
    assert_has(&import("city-hall.json", &newer).refusal().hint, "Update");
    let newer = |text: &str| text.replace("format: 1", "format: 2");
    assert_has(&import("city/city.yml", &newer).refusal().hint, "Update");
    assert_has(&import("city/../../../x", &|_| "x".into()).refusal().message, "leads out");
    assert_has(&import("card.md", &|_| "x".repeat(2 << 20)).refusal().message, "1 MiB");
    assert_has(&import("private/city.sqlite3", &|_| "x".repeat(200)).refusal().message, "damaged");
    sandbox.write("letter.zip", "Dear all");
    assert_has(&sandbox.refusal(["import", "letter.zip"]).message, "not a city");
    assert!(files(&sandbox.home().join("tester")) == before);

    // A mount that the owner was not asked about is not granted.
    let hidden = |card: &str| card.replace("agents: [Ana]", "agents: [Ana]\nmounts.ana: [~/tmp]");
    let city = import("card.md", &hidden).json();
    let mounts = sandbox.json(["agents", "mounts", "--agent", "ana", "--city", text(&city["id"])]);
    assert_eq!(mounts, json!([]));
}
