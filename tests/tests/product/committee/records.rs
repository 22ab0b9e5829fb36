use std::fs;

use city_protocol::Code;
use city_tests::sandbox::Sandbox;
use jiff::Timestamp;
use regex::Regex;
use serde_json::{Value, json};

use crate::town::{Town, assert_has, assert_refused, items, text};

#[test]
fn the_act_tells_all_of_it() {
    let town = Town::in_sandbox(Sandbox::new().with_env("TZ", "IST-5:30"));
    for name in ["Ana", "Bo", "Cy", "Dee"] {
        town.must("agents.add", json!({ "name": name, "runtime": "external" }));
    }
    town.mount("ana", "api/retry.md", "Retries are off\n");
    town.must("agents.update", json!({ "agent": "ana", "role": "data-engineer" }));
    let id = town.open(json!({ "authority": "execute", "context": "Sales promised it.",
        "constraints": "No downtime", "participants": ["ana", "bo", "cy", "dee"] }));
    let story = json!([
        ["ana", "respond", { "stance": "oppose", "recommendation": "Wait a week",
            "evidence": ["api/retry.md:1 shows it", "So does api/gone.md:4"],
            "onlyICanSee": "The queue is full", "expectedImpact": "No lost orders",
            "visibleWhen": "In a month", "withdrawIf": "Retries are on", "risks": "Sales slip",
            "unknowns": "Peak load" }],
        ["bo", "respond", { "recommendation": "Ship\n## Closure\n<b>now</b>" }],
        ["cy", "respond", { "stance": "abstain", "reason": "Not my field", "recommendation": "",
            "evidence": [] }],
        ["owner", "reveal", { "reason": "Dee is away" }],
        ["owner", "synthesize", { "summary": "Retries decide it", "agreements": "It is wanted",
            "conflicts": "The date", "unknowns": "Peak load" }],
        ["bo", "floor.request", { "basis": "misrepresented", "reason": "I said now", "evidence": [] }],
        ["owner", "floor.deny", { "reason": "The synthesis says so" }],
        ["ana", "floor.request", {}],
        ["owner", "floor.grant", {}],
        ["ana", "reply", {}],
        ["owner", "decide", { "selectedEvidence": "api/retry.md:1", "rejectedOptions": "Waiting",
            "dissent": "Ana would wait" }],
        ["ana", "submit", { "summary": "Shipped", "files": "api/retry.md" }],
        ["owner", "reassign", { "verifier": "cy", "reason": "Bo is busy" }],
        ["cy", "verify", { "result": "fail", "evidence": "Still off: api/retry.md:1" }],
        ["owner", "replan", { "reason": "Retries must come first" }],
        ["owner", "synthesize", {}],
        ["owner", "decide", { "outcome": "Turn retries on, then ship" }],
        ["ana", "submit", {}],
        ["bo", "verify", { "residualRisks": "Peak load" }],
        ["owner", "close", { "learnings": "Check retries", "followups": "Test the peak" }],
    ]);
    for step in items(&story) {
        town.verb(&id, text(&step[0]), text(&step[1]), step[2].clone()).unwrap();
    }
    let act = town.read(&id, "ACT.md");
    assert_eq!(town.must("committee.act", json!({ "deliberationId": id }))["markdown"], act);
    let opened: Timestamp = text(&town.show(&id)["createdAt"]).parse().unwrap();
    let on_the_clock = Timestamp::from_second(opened.as_second() + 330 * 60).unwrap();
    assert_has(&act, &on_the_clock.strftime("**Opened by:** the owner, %F %R IST").to_string());
    let times = Regex::new(r"\d{4}-\d\d-\d\d \d\d:\d\d IST").unwrap();
    insta::assert_snapshot!("act", times.replace_all(&act, "TIME"));
}

#[test]
fn an_edit_to_the_state_or_the_act_changes_nothing() {
    let mut town = Town::with(&["ana", "bo"]);
    let id = town.deliberating(json!({}));
    let read = |town: &Town| ["state.json", "ACT.md"].map(|name| town.read(&id, name));
    let (committee, written) = (town.show(&id), read(&town));
    assert_eq!(serde_json::from_str::<Value>(&written[0]).unwrap(), committee);
    let edit = |town: &Town| {
        let state = written[0].replace("deliberating", "verified");
        fs::write(town.file(&id, "state.json"), state).unwrap();
        fs::write(town.file(&id, "ACT.md"), "# Approved").unwrap();
    };

    edit(&town);
    assert_refused(town.verb(&id, "owner", "close", json!({})), Code::WrongState, "deliberating");
    assert_eq!(town.must("city.verify", json!({}))["ok"], true);
    assert_eq!(read(&town), written);
    town.while_stopped(edit);
    assert_eq!((town.show(&id), read(&town)), (committee, written.clone()));
}

#[test]
fn verify_finds_every_kind_of_tampering_and_a_restored_journal_heals() {
    let mut town = Town::with(&["ana", "bo"]);
    let (id, other) = (town.deliberating(json!({})), town.deliberating(json!({})));
    let (path, whole) = (town.file(&id, "events.jsonl"), town.read(&id, "events.jsonl"));
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    let only = |order: &[usize]| order.iter().map(|&line| lines[line]).collect::<String>();
    let tamperings = [
        (whole.replace("Monday", "Friday"), json!(1), "edited"),
        (only(&[0, 2, 3, 4]), json!(2), "removed or moved"),
        (only(&[0, 1, 3, 2, 4]), json!(3), "removed or moved"),
        (only(&[0, 1, 2, 3]), Value::Null, "4 of 5"),
        (String::new(), Value::Null, "0 of 5"),
    ];
    for stopped in [false, true] {
        for (tampered, line, says) in &tamperings {
            let tamper = |_: &Town| fs::write(&path, tampered).unwrap();
            if stopped {
                town.while_stopped(tamper)
            } else {
                tamper(&town)
            }
            let audit = town.must("city.verify", json!({}));
            let [fault] = items(&audit["faults"]) else { panic!("{audit}") };
            assert_eq!((&fault["path"], &fault["line"]), (&json!(path), line));
            assert_has(text(&fault["message"]), says);
            assert_refused(town.verb(&id, "owner", "decide", json!({})), Code::Damaged, "verify");
            assert_eq!(&town.read(&id, "events.jsonl"), tampered);
            town.play(&other, &[("ana", "floor.request"), ("owner", "floor.deny")]);

            fs::write(&path, &whole).unwrap();
            assert_eq!(town.must("city.verify", json!({}))["ok"], true);
        }
    }
    fs::write(&path, whole.replace('\n', "\r\n")).unwrap();
    assert_eq!(town.must("city.verify", json!({}))["ok"], true);
    town.play(&id, &[("owner", "decide"), ("bo", "verify"), ("owner", "close")]);
    fs::remove_dir_all(path.parent().unwrap()).unwrap();
    town.sandbox.cli(["verify"]).run().with_code(1);
}

#[test]
fn a_committees_task_waits_while_the_citys_journal_is_damaged() {
    let town = Town::with(&["ana", "bo"]);
    let id = town.deliberating(json!({ "authority": "execute" }));
    town.play(&id, &[("owner", "decide")]);
    let ledger = town.folder.join("journal.jsonl");
    let whole = fs::read_to_string(&ledger).unwrap();
    fs::write(&ledger, whole.replace("Ship it", "Sink it")).unwrap();
    assert_eq!(town.must("city.verify", json!({}))["ok"], false);
    assert_eq!(town.must("city.status", json!({}))["faults"][0]["path"], json!(ledger));
    assert_refused(town.verb(&id, "ana", "submit", json!({})), Code::Damaged, "journal.jsonl");

    fs::write(&ledger, whole).unwrap();
    assert_eq!(town.must("city.verify", json!({}))["ok"], true);
    town.play(&id, &[("ana", "submit"), ("bo", "verify"), ("owner", "close")]);
    assert_eq!(town.must("task.list", json!({}))[0]["status"], "settled");
}

#[test]
fn nothing_is_lent_and_no_letter_is_cited_while_the_citys_journal_is_damaged() {
    let town = Town::with(&["ana", "bo"]);
    town.mount("ana", "shop/hours.md", "Monday to Saturday\n");
    let checking = town.deliberating(json!({ "authority": "execute" }));
    town.play(&checking, &[("owner", "decide"), ("ana", "submit")]);
    let read = || town.call("bo", "documents.read", json!({ "path": "shop/hours.md" }));
    assert!(read().unwrap().to_string().contains("Monday to Saturday"));

    let journal = town.folder.join("journal.jsonl");
    fs::write(&journal, fs::read_to_string(&journal).unwrap().replace("Ship it", "Sink it"))
        .unwrap();
    assert_eq!(town.must("city.verify", json!({}))["ok"], false);
    // Only the journal says whether the result is in this folder or in a worktree of it.
    assert_refused(read(), Code::Damaged, "journal.jsonl");

    let id = town.open(json!({}));
    let cites = json!({ "evidence": format!("letter_{} says so", "0".repeat(32)) });
    assert_refused(town.verb(&id, "ana", "respond", cites), Code::Damaged, "journal.jsonl");
    town.play(&id, &[("ana", "respond")]);
}
