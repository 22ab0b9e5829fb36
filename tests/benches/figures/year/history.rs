//! Many weeks from one: its journals' events again and again, under other ids and dates.

use std::{fs, path::Path, sync::LazyLock};

use city_mounts::checkpoints::{Checkpoints, Limits, Turn};
use city_protocol::{Actor, ConversationId, Time};
use city_store::journal::{Head, Journal, Line};
use city_tests::sandbox::Sandbox;
use jiff::{SignedDuration, Timestamp};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::week::{HANDOFFS, MARK, MOTIONS, Week};

/// A change is kept for 30 days. So a year's city has 600, and the larger is ten times as busy.
const CHANGES_FOR_52_WEEKS: u32 = 600;

static PARTICULAR: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?<time>\d{4}-\d\d-\d\dT[\d:.]+Z)";
    let random = r"(?<kind>delib_\d+_|(task|decision|letter|floor)_)[0-9a-f]{4}";
    Regex::new(&format!(r#"{time}|{random}|"(?<counted>[mh])-(?<nth>\d+)""#)).unwrap()
});

pub fn weeks_ago(weeks: u32) -> SignedDuration {
    SignedDuration::from_hours(7 * 24 * i64::from(weeks))
}

/// A text of the first week, as it would be in this one of so many.
fn in_week(text: &str, week: u32, weeks: u32) -> String {
    let again = |found: &Captures| {
        if let Some(time) = found.name("time") {
            let time: Timestamp = time.as_str().parse().unwrap();
            Time::from(time - weeks_ago(weeks - week)).to_string()
        } else if let Some(counted) = found.name("counted").map(|it| it.as_str()) {
            let each_week = if counted == "m" { MOTIONS } else { HANDOFFS };
            let nth: usize = found["nth"].parse().unwrap();
            format!("\"{counted}-{}\"", nth + each_week * week as usize)
        } else {
            format!("{}{week:04x}", &found["kind"])
        }
    };
    PARTICULAR.replace_all(text, again).replace(MARK, &format!("wk{week}"))
}

/// Each is its time, its actor and its event.
fn read(path: &Path) -> (Journal, Vec<String>) {
    let (journal, lines) = Journal::read::<Value>(path, &Head::default()).unwrap();
    let text = |Line { record, .. }: Line<Value>| {
        let event = json!({ "type": record.event["type"], "payload": record.event["payload"] });
        json!([record.at, record.actor, event]).to_string()
    };
    (journal, lines.into_iter().map(text).collect())
}

fn append(journal: &mut Journal, events: &[String], week: u32, weeks: u32) {
    journal.defer();
    for event in events {
        let (at, actor, mut event): (Time, Actor, Value) =
            serde_json::from_str(&in_week(event, week, weeks)).unwrap();
        // A note is known by the number of its event.
        if let Some(note) = event["payload"]["note"].as_u64() {
            event["payload"]["note"] = json!(note + u64::from(week) * events.len() as u64);
        }
        journal.append(at, &actor, event, None).unwrap();
    }
}

pub fn repeat(first: &Week, weeks: u32) {
    let (mut journal, events) = read(&first.city.join("journal.jsonl"));
    let committees = first.city.join("deliberations");
    let sittings = fs::read_dir(&committees).unwrap().map(|folder| {
        let folder = folder.unwrap();
        (folder.file_name().into_string().unwrap(), read(&folder.path().join("events.jsonl")).1)
    });
    let sittings: Vec<_> = sittings.collect();
    for week in 1..weeks {
        append(&mut journal, &events[first.founding..], week, weeks);
        for (id, events) in &sittings {
            let folder = committees.join(in_week(id, week, weeks));
            fs::create_dir(&folder).unwrap();
            append(&mut Journal::new(folder.join("events.jsonl")), events, week, weeks);
        }
    }
}

/// Each turn changes one file.
pub fn change_files(sandbox: &Sandbox, first: &Week, weeks: u32) {
    let folder = sandbox.folder("changed");
    for number in 0..CHANGES_FOR_52_WEEKS * weeks / 52 {
        let agent = &first.agents[number as usize % first.agents.len()];
        let running = open(first).begin(&turn(agent, &folder), &|| false).unwrap();
        fs::write(folder.join("notes.txt"), number.to_string()).unwrap();
        assert!(running.end().unwrap().is_some());
    }
}

fn open(first: &Week) -> Checkpoints {
    Checkpoints::open(&first.private.join("checkpoints"), Limits::default()).unwrap()
}

pub fn turn(agent: &str, folder: &Path) -> Turn {
    let mount = json!({ "name": "work", "target": folder, "access": "write", "kind": "folder",
        "missing": false });
    Turn {
        agent: agent.parse().unwrap(),
        conversation: ConversationId::main(),
        mounts: vec![serde_json::from_value(mount).unwrap()],
        hidden: Vec::new(),
        is_git_guarded: true,
        is_reported: false,
        after_turn: false,
    }
}
