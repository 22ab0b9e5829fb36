//! A computer that lets the core down. Each fault is named, and loses no decision, task or letter.

use std::{fs, io::Write, time::Duration};

use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use crate::{
    bus::{connect, exchange},
    routines::{start_again_at, town_at},
    town::{Town, always, assert_has, text},
};

/// Gives the city a decision, a task and a letter.
fn furnish(town: &Town) {
    let id = town.deliberating(json!({}));
    town.play(&id, &[("owner", "decide")]);
    town.must("task.open", json!({ "title": "Count the stock", "agent": "ana" }));
    town.sandbox.json(["cities", "create", "Other"]);
    town.sandbox.json(["cities", "use", "Product"]);
    let road = town.must("road.connect", json!({ "other": "Other" }));
    town.must("letter.send", json!({ "to": road["address"], "text": "Good morning" }));
}

fn furnished() -> Town {
    let town = Town::with(&["ana", "bo"]);
    furnish(&town);
    town
}

#[track_caller]
fn assert_whole(town: &Town) {
    let first = |list| town.must(list, json!({}))[0].take();
    assert_eq!(first("committee.list")["outcome"], "Ship it");
    assert_has(&town.must("task.list", json!({})).to_string(), "Count the stock");
    assert_eq!(first("letter.list")["text"], "Good morning");
    town.must("task.open", json!({ "title": "Go on", "agent": "ana" }));
    assert_eq!(town.must("city.verify", json!({}))["faults"], json!([]));
}

/// Runs a script while the home folder is a disk of 32 MB, which is then copied back.
fn on_a_small_disk(sandbox: &Sandbox, script: &str) -> String {
    let script = format!(
        "mv .agents-city kept && mkdir .agents-city &&
        mount -t tmpfs -o size=32m,mode=700 none .agents-city && cp -a kept/. .agents-city || exit 1
        {script}
        agents-city core stop >/dev/null; rm -r kept; cp -a .agents-city kept"
    );
    sandbox.write("disk.sh", script);
    let line =
        "unshare --map-root-user --mount sh disk.sh && rmdir .agents-city && mv kept .agents-city";
    sandbox.shell(line).text()
}

#[test]
fn a_full_disk_is_named_and_the_same_core_goes_on_once_there_is_room() {
    let mut town = furnished();
    let script = "agents-city status >/dev/null
        cat /dev/zero >.agents-city/filler 2>/dev/null
        agents-city task open --title Refused --goal \"$(yes word | head -4000)\" --json
        rm .agents-city/filler
        agents-city task open --title Afterwards >/dev/null";
    let said = town.while_stopped(|town| on_a_small_disk(&town.sandbox, script));
    assert_has(&said, "No space left");
    let tasks = town.must("task.list", json!({})).to_string();
    assert!(tasks.contains("Afterwards") && !tasks.contains("Refused"), "{tasks}");
    assert_whole(&town);
}

#[test]
fn a_home_that_cannot_be_written_is_named() {
    let mut town = furnished();
    let script = "mount -o remount,ro .agents-city; agents-city task open --title Refused --json";
    let said = town.while_stopped(|town| on_a_small_disk(&town.sandbox, script));
    assert_has(&said, "Read-only file system");
    assert_whole(&town);
}

#[test]
fn a_last_line_that_was_half_written_is_dropped_from_each_journal() {
    let mut town = furnished();
    let id = town.must("committee.list", json!({}))[0]["id"].take();
    town.while_stopped(|town| {
        for journal in [town.folder.join("journal.jsonl"), town.file(text(&id), "events.jsonl")] {
            let mut journal = fs::File::options().append(true).open(journal).unwrap();
            journal.write_all(br#"{"seq":99,"at":"2030-01"#).unwrap();
        }
    });
    assert_whole(&town);
}

#[test]
fn a_clock_that_jumps_by_years_either_way_loses_nothing() {
    let mut town = town_at("2027-03-20 12:00:00");
    ["ana", "bo"].iter().for_each(|name| _ = town.sandbox.add_external(name));
    furnish(&town);
    for time in ["2037-01-01 00:00:00", "2017-01-01 00:00:00"] {
        start_again_at(&mut town, time);
        assert_whole(&town);
    }
}

#[test]
fn an_agent_whose_folder_has_vanished_still_answers_and_the_folder_is_not_made_again() {
    let town = furnished();
    town.script("cy", always(json!([{ "say": "It is gone." }])));
    let folder = town.mount("cy", "notes/a.md", "A note");
    fs::remove_dir_all(&folder).unwrap();
    assert_eq!(town.outcome(&town.ask("cy", "Is it there?"))["text"], "It is gone.");
    assert_has(&town.sandbox.cli(["doctor"]).run().stdout, "which is not there");
    assert!(!folder.exists());
    assert_whole(&town);
}

#[test]
fn a_client_that_stops_reading_holds_up_nobody() {
    let town = furnished();
    town.must("constitution.set", json!({ "text": "word ".repeat(12_000) }));
    let mut deaf = connect(&town.sandbox, None).unwrap();
    exchange(
        &mut deaf,
        &json!({ "type": "hello", "token": town.sandbox.endpoint().token, "watch": true }),
    );
    // Far more than a socket holds.
    for id in 0..400 {
        let request =
            json!({ "type": "request", "id": id.to_string(), "command": "constitution.get" });
        deaf.send(request.to_string().into()).unwrap();
    }
    assert_whole(&town);
}

#[test]
fn full_a_client_that_never_reads_is_dropped_before_its_events_fill_memory() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "say": "-".repeat(1 << 20) }])));
    let mut deaf = connect(&town.sandbox, None).unwrap();
    let hello = json!({ "type": "hello", "token": town.sandbox.endpoint().token, "watch": true });
    exchange(&mut deaf, &hello);
    for _ in 0..16 {
        assert_eq!(town.outcome(&town.ask("ana", "Go on"))["state"], "done");
    }
    // It gets what the socket held, and then the end of the connection.
    deaf.get_ref().set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let heard: usize = std::iter::from_fn(|| deaf.read().ok()).map(|it| it.len()).sum();
    assert!(heard < 16 << 20, "{heard} bytes were kept for it.");
}

#[test]
fn full_a_hundred_cities_open_under_the_limit_on_files_that_macos_starts_with() {
    let sandbox = Sandbox::new();
    sandbox.shell("prlimit --nofile=256: agents-city cities list").text();
    for number in 0..100 {
        let name = format!("city-{number}");
        sandbox.json(["cities", "create", &name]);
        assert_eq!(sandbox.json(["--city", &name, "status"])["faults"], json!([]));
    }
    let held = fs::read_dir(format!("/proc/{}/fd", sandbox.endpoint().pid)).unwrap().count();
    assert!(held > 256, "With {held} descriptors, this no longer tries the limit.");
}

#[test]
fn a_runtime_that_prints_garbage_or_400_mb_fails_its_turn_with_a_reason() {
    let town = furnished();
    for (name, prints) in
        [("noise", "head -c 99999 /dev/urandom"), ("flood", "head -c 400000000 /dev/zero")]
    {
        let runtime = format!("acp:/bin/sh -c '{prints}'");
        town.must("agents.add", json!({ "name": name, "runtime": runtime }));
        let outcome: Value = town.outcome(&town.ask(name, "Hello?"));
        assert_eq!(outcome["state"], "failed");
        assert!(outcome.to_string().len() < 20_000 && outcome["error"]["hint"] != "", "{outcome}");
    }
    // A line is cut off at 64 MiB.
    let pid = town.must("core.status", json!({}))["pid"].take();
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    assert!(peak.parse::<u32>().unwrap() < 250_000, "The core grew to {peak} kB.");
    assert_whole(&town);
}
