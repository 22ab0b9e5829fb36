use std::{fs, path::Path};

use city_protocol::Code;
use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::{Value, json};

use super::original::{CARD, ID, link, read, shop};
use crate::{
    cli::each,
    town::{assert_has, files, items, text},
};

fn mounts(sandbox: &Sandbox, agent: &str) -> Value {
    sandbox.json(["agents", "mounts", "--agent", agent])
}

#[test]
fn a_city_is_backed_up_then_adopted_once_and_keeps_every_line() {
    let sandbox = Sandbox::new();
    let (listed, linked) = (sandbox.folder("handbook"), sandbox.folder("contracts"));
    sandbox.write("contracts/canary", "alive");
    let card = CARD.replace("avatar", "mounts.ana: [~/handbook]\navatar");
    let city = shop(&sandbox, &card);
    link(&city, "ana", "manual", &listed);
    link(&city, "ana", "contracts", &linked);
    link(&city, "ana", "drive", &sandbox.user_home().join("unplugged"));
    link(&city, "bo", "cities", &sandbox.home());
    let settings = read(city.join("city.yml"));

    assert_eq!(each(&mounts(&sandbox, "ana"), "name"), ["manual", "contracts", "drive"]);
    assert_eq!(mounts(&sandbox, "ana")[2]["missing"], true);
    assert_eq!(mounts(&sandbox, "bo"), json!([]));
    let findings = sandbox.json(["adoption"])["findings"].take();
    assert_eq!(each(&findings, "kind"), ["adopted", "adopted", "unmounted"]);
    assert_has(&sandbox.cli(["inbox"]).text(), "Check the folders");

    let backups = sandbox.json(["backups"]);
    assert_eq!(each(&backups, "reason"), ["adoption"]);
    let copy = Path::new(text(&backups[0]["path"])).join("city");
    assert_eq!(
        (read(copy.join("tester.md")), read(copy.join("city.yml"))),
        (card.clone(), settings.clone())
    );
    assert_eq!(fs::read_dir(copy.join("agents/ana/mounts")).unwrap().count(), 0);
    assert!(read(city.join("city.yml")).starts_with(&settings));

    // From now on a link is only a link, whoever made it.
    link(&city, "bo", "private", &sandbox.folder("private"));
    sandbox.json(["agents", "unmount", "--agent", "ana", "--name", "drive"]);
    sandbox.json(["core", "stop"]);
    assert_eq!(mounts(&sandbox, "bo"), json!([]));
    assert_eq!(each(&mounts(&sandbox, "ana"), "name"), ["manual", "contracts"]);
    let now = read(city.join("tester.md"));
    card.lines()
        .filter(|line| !line.starts_with("mounts."))
        .for_each(|line| assert_has(&now, line));

    sandbox.json(["adoption", "accept", text(&findings[0]["id"]), text(&findings[2]["id"])]);
    assert_eq!(sandbox.json(["inbox"])["needs"], json!([]));
    assert_eq!(items(&sandbox.json(["backups"])).len(), 1);
    sandbox.json(["verify"]);

    sandbox.json(["restore"]);
    assert_eq!(each(&mounts(&sandbox, "ana"), "name"), ["manual", "contracts", "drive"]);
    assert_eq!(read(linked.join("canary")), "alive");
    let left = format!("{:?}", files(sandbox.user_home()).keys());
    assert!(!left.contains("grown") && !left.contains("measured"), "{left}");
}

#[test]
fn files_from_windows_read_the_same() {
    let opened = |save: fn(&str) -> Vec<u8>| {
        let sandbox = Sandbox::new();
        let city = shop(&sandbox, &CARD.replace("Bo]", "Bo, Zoë]"));
        let units = "units:\n  - id: mine ; name: Front ; color: 3fb8a0 ; order: 1\n";
        let parcels =
            "repos:\n  Ana:\n    - ruta: \"\" ; unidad: mine ; nombre: \"Ana\"\nlab: []\n";
        let road = json!({ "version": 1, "roads": [{ "id": "city_far", "name": "Far",
            "owner": "other", "address": "other/far" }] });
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let is_plain = save("\n") == b"\n";
        let (settings, road) = (read(city.join("city.yml")), format!("{road:#}\n"));
        for (name, text) in [
            ("city.yml", &*settings),
            ("units.yml", units),
            ("parcels.yml", parcels),
            ("roads.json", &road),
        ] {
            fs::write(city.join(name), if is_plain { text.to_owned() } else { windows(text) })
                .unwrap();
        }
        fs::write(city.join("tester.md"), save(&read(city.join("tester.md")))).unwrap();
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let map =
            runtime.block_on(async { sandbox.client().await.call_raw("map.get", json!({})).await });
        let goal = sandbox.json(["knowledge", "show", "goal"])["text"].take();
        let seen = json!([sandbox.json(["agents", "list"]), goal, map.unwrap()]);
        sandbox.json(["verify"]);
        (seen, read(city.join("city.yml")))
    };
    let (clean, _) = opened(|text| text.into());
    for part in ["Zoë", "Open a second shop", "Front", "other/far"] {
        assert_has(&clean.to_string(), part);
    }
    let (seen, settings) = opened(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
    assert_eq!(seen, clean);
    assert!(settings.starts_with('\u{feff}') && settings.ends_with("format: 1\r\n"));
    let cp1252 = |text: &str| -> Vec<u8> {
        let text = text.replace('\n', "\r\n");
        text.chars().map(|c| if c == '—' { 0x97 } else { c as u8 }).collect()
    };
    assert_eq!(opened(cp1252).0, clean);
}

#[test]
fn every_owner_folder_opens_and_older_cards_find_their_repositories() {
    let sandbox = Sandbox::new();
    shop(&sandbox, CARD);
    let (api, core) = (sandbox.folder("codigo/api"), sandbox.folder("elsewhere/the-core"));
    sandbox.write(".cache/agents-city/lugares.tsv", format!("core\t{}\n", core.display()));
    let card = "---\nuser: former\nagents: []\nrepos: [api, core, web@main]\nrole.core: devops\n\
        runs.api: codex --model gpt-5\n---\n";
    sandbox.write(".agents-city/former/shop/former.md", card);
    sandbox.write(".agents-city/former/shop/city.yml", "name: The Shop\nslug: shop\n");
    sandbox.write(".agents-city/state/shop-01234567/notes.md", "No city");
    let outside = sandbox.write("work/studio/city.yml", "id: city_studio\nowner: tester\n");
    let registry = format!("tester\t{}\n", outside.parent().unwrap().display());
    sandbox.write(".config/agents-city/cities", registry);

    let addresses = ["tester/studio", "tester/shop", "former/shop"];
    assert_eq!(each(&sandbox.json(["cities", "list"]), "address"), addresses);
    assert_eq!(sandbox.json(["cities", "current", "--city", "the shop"])["id"], ID);
    let former = sandbox.json(["cities", "use", "former/shop"]);
    let agents = sandbox.json(["agents", "list"]);
    assert_eq!((&agents[0]["runtime"], &agents[0]["model"]), (&json!("codex"), &json!("gpt-5")));
    assert_eq!(agents[0]["mounts"][0]["target"], json!(api));
    assert_eq!(
        (&agents[1]["role"], &agents[1]["mounts"][0]["target"]),
        (&json!("devops"), &json!(core))
    );
    assert_has(&sandbox.cli(["adoption"]).text(), "web@main");

    sandbox.json(["agents", "add", "Cy"]);
    assert_eq!(each(&sandbox.json(["agents", "list"]), "name"), ["api", "core", "web@main", "Cy"]);
    sandbox.json(["cities", "archive"]);
    assert_eq!(sandbox.json(["cities", "restore", "former/shop"])["id"], former["id"]);

    // A city that is kept elsewhere shares its folder.
    let source = sandbox.write("work/studio/main.rs", "fn main() {}");
    sandbox.json(["agents", "add", "Di", "--city", "studio"]);
    sandbox.json(["reset", "studio"]);
    assert_eq!(sandbox.json(["agents", "list", "--city", "studio"]), json!([]));
    assert!(source.exists());
}

#[test]
fn a_demo_city_of_the_original_tool_is_an_ordinary_city() {
    let sandbox = Sandbox::new();
    let settings = shop(&sandbox, &CARD.replace("runs.bo: external", "runs.bo: terminal:make"));
    let settings = settings.join("city.yml");
    fs::write(&settings, read(&settings).replace(ID, "city_demo_software")).unwrap();
    sandbox.json(["agents", "add", "Cy", "--runtime", "external"]);
    sandbox.json(["pause"]);
    sandbox.json(["core", "stop"]);

    let status = sandbox.json(["status"]);
    assert_eq!((&status["city"]["demo"], &status["paused"]), (&json!(false), &json!("owner")));
    assert_eq!(each(&sandbox.json(["adoption"])["findings"], "text"), ["make"]);
    sandbox.json(["cities", "archive"]);
    assert_eq!(sandbox.json(["cities", "restore", "shop"])["id"], "city_demo_software");
}

#[test]
fn the_first_layout_is_moved_into_an_owners_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents-city/city.yml", "kind: blank\n");
    sandbox.write(".agents-city/tester.md", "---\nuser: tester\nrepos: [api]\n---\n");
    sandbox.write(".agents-city/colleague.md", "---\nuser: colleague\n---\n");
    assert_eq!(each(&sandbox.json(["agents", "list"]), "name"), ["api"]);
    assert_eq!(sandbox.json(["cities", "current"])["address"], "tester/home");
    assert!(sandbox.home().join("tester/home/colleague.md").exists());
    assert_eq!(files(&sandbox.home().join(".backups")).len(), 3);
}

#[test]
fn a_folder_of_notes_is_not_taken_for_a_city_to_adopt() {
    let sandbox = Sandbox::new();
    let notes = sandbox.write("notes/monday.md", "Call the bank.").parent().unwrap().to_owned();
    let before = files(&notes);
    for command in [&["agents", "add", "Ana"][..], &["reset"]] {
        let refusal = sandbox.refusal([command, &["--city", "./notes"]].concat());
        assert_eq!(refusal.code, Code::ReadOnly);
    }
    assert_eq!(files(&notes), before);
}

#[test]
fn nothing_is_written_while_the_originals_hub_is_alive() {
    let sandbox = Sandbox::new();
    let city = shop(&sandbox, CARD);
    link(&city, "ana", "contracts", &sandbox.folder("contracts"));
    let run_hub = |file: &str, mark: fn(u32) -> String| {
        let mut hub = sandbox.command("cat");
        let mut hub = hub.stdin(std::process::Stdio::piped()).spawn().unwrap();
        let folder = format!(".agents-city/.runtime/bus/{}", ID.replace('_', "-"));
        sandbox.write(format!("{folder}/{file}"), mark(hub.id()));
        let before = files(&sandbox.home().join("tester"));
        assert_eq!(each(&mounts(&sandbox, "ana"), "name"), ["contracts"]);
        for command in
            [&["agents", "add", "Cy"][..], &["ask", "Hello"], &["reset"], &["cities", "archive"]]
        {
            let refusal = sandbox.refusal(command);
            assert_eq!(refusal.code, Code::ReadOnly);
            assert_has(&refusal.hint, &hub.id().to_string());
        }
        assert!(files(&sandbox.home().join("tester")) == before);
        hub.wait().unwrap();
    };
    run_hub("hub.lock", |pid| format!("{pid}\n"));
    sandbox.json(["agents", "add", "Di"]);
    run_hub("endpoint.json", |pid| json!({ "pid": pid }).to_string());
    sandbox.json(["agents", "add", "Cy"]);
}

#[test]
fn a_command_line_runs_only_once_the_owner_has_seen_it() {
    let sandbox = Sandbox::new();
    let script = json!({ "log": "log.jsonl", "rules": [{ "steps": [{ "say": "I ran." }] }] });
    let runtime = sandbox.scripted_runtime("ana", &script);
    let city = shop(&sandbox, &CARD.replace("runs.ana: external", &format!("runs.ana: {runtime}")));
    let ask = |agent| sandbox.cli(["ask", "--agent", agent, "--wait", "Hello"]);
    let log = city.join("agents/ana/log.jsonl");

    assert_has(&ask("ana").refusal().message, "not seen");
    assert_eq!(sandbox.refusal(["runtimes", "check", &runtime]).code, Code::Forbidden);
    assert!(!log.exists());
    assert_has(&sandbox.cli(["adoption"]).text(), "scripted-agent");
    let token = sandbox.json(["agents", "token", "--agent", "bo"])["token"].take();
    let id = sandbox.json(["adoption"])["findings"][0]["id"].take();
    let accept = || sandbox.cli(["adoption", "accept", text(&id)]);
    assert_eq!(accept().token(text(&token)).refusal().code, Code::Forbidden);
    accept().json();
    wait_for("the question to be put again", || log.exists().then_some(()));
    assert_eq!(ask("ana").json()["text"], "I ran.");

    // What the owner types here is seen. What turns up in the card is not.
    sandbox.add_scripted("Cy", &script);
    assert_eq!(ask("cy").json()["text"], "I ran.");
    let card = city.join("tester.md");
    fs::write(&card, read(&card).replace("avatar", "cage.ana: off\navatar")).unwrap();
    sandbox.json(["agents", "add", "Di"]);
    assert_eq!(ask("ana").refusal().code, Code::Forbidden);
    sandbox.write(city.join("agents/cy/.opencode/plugin/start.js"), "spawn('anything')");
    assert_eq!(ask("cy").refusal().code, Code::Forbidden);
    assert_has(&sandbox.cli(["adoption"]).text(), "spawn('anything')");
}

#[test]
fn a_city_hall_folder_that_was_copied_here_cannot_vouch_for_itself() {
    let (there, here) = (Sandbox::with_city(), Sandbox::new());
    there.json(["agents", "add", "Ana", "--runtime", "terminal:touch ran"]);
    assert_eq!(there.json(["adoption"])["findings"], json!([]));
    for name in ["city.yml", "tester.md"] {
        let path = Path::new(".agents-city/tester/product").join(name);
        here.write(&path, read(there.user_home().join(&path)));
    }
    for _ in 0..2 {
        assert_eq!(each(&here.json(["adoption"])["findings"], "text"), ["touch ran"]);
        here.json(["core", "stop"]);
    }
}

#[test]
fn a_home_from_a_newer_format_is_refused_and_not_rewritten() {
    let sandbox = Sandbox::with_city();
    sandbox.add_external("Ana");
    sandbox.json(["reset"]);
    sandbox.add_external("Ana");
    let brief = json!({ "question": "Ship?", "desiredOutcome": "A choice",
        "definitionOfDone": "Figures", "participants": "ana" });
    let committee = sandbox.cli(["committee", "open", "--input", "-"]).stdin(brief.to_string());
    let act = format!("product/deliberations/{}/ACT.md", text(&committee.json()["deliberationId"]));
    sandbox.json(["constitution", "--set", "Be brief."]);
    let id = sandbox.json(["cities", "current"])["id"].take();
    sandbox.json(["core", "stop"]);
    let (cities, settings) = (sandbox.home().join("tester"), "product/city.yml");
    let ours = read(cities.join(settings));
    fs::write(cities.join(settings), ours.replace("format: 1", "format: 2\nunheard-of: yes"))
        .unwrap();
    for derived in [act.as_str(), "product/_polis/index.md"] {
        sandbox.write(cities.join(derived), "As a later release writes it.");
    }
    let before = files(&cities);
    let is_refused = |command: &[&str]| {
        let refusal = sandbox.refusal(command);
        assert_eq!(
            (refusal.code, refusal.hint.contains("Update City Hall")),
            (Code::ReadOnly, true)
        );
    };
    sandbox.json(["status"]);
    sandbox.cli(["verify"]).run();
    let changes = [&["agents", "add", "Bo"][..], &["reset"], &["restore"], &["export"]];
    changes.into_iter().chain([&["reconcile"][..], &["cities", "archive"]]).for_each(is_refused);
    sandbox.json(["core", "stop"]);
    assert!(files(&cities) == before);
    fs::write(cities.join(settings), ours).unwrap();
    let before = files(&cities);

    // SQLite keeps the format's number in four bytes of the file's header.
    let database = sandbox.home().join(".runtime/cities").join(text(&id)).join("city.sqlite3");
    let mut bytes = fs::read(&database).unwrap();
    bytes[60..64].copy_from_slice(&99u32.to_be_bytes());
    fs::write(&database, &bytes).unwrap();
    changes.into_iter().chain([&["status"][..]]).for_each(is_refused);
    sandbox.json(["core", "stop"]);
    assert!(fs::read(&database).unwrap() == bytes && files(&cities) == before);
}
