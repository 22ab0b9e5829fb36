//! The ACP driver on the scripted agent, which can also misbehave on demand.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::fs;

use city_protocol::{
    Code,
    agent::{Runtime, ToolKind},
    conversation::ToolStatus::Done,
    permission::Approvals,
};
use city_runtimes::TurnEnd;
use serde_json::{Value, json};

use super::bench::{ALLOWS, Bench, DENIES, Owner, ROLE, STAND_IN, TOKEN, turn};

fn scripted(rules: Value) -> Bench {
    let mut bench = Bench::new(Runtime::External);
    let script = json!({ "log": bench.launch.workspace.join("log"), "rules": rules });
    let file = bench.write("script.json", &script.to_string());
    let line = shell_words::join([STAND_IN, "agent", file.to_str().unwrap()]);
    bench.launch.runtime = Runtime::Acp(line);
    bench.launch.approvals = Some(Approvals::Ask);
    bench
}

fn log(bench: &Bench) -> Vec<Value> {
    let log = fs::read_to_string(bench.launch.workspace.join("log")).unwrap_or_default();
    log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[tokio::test]
async fn a_turn_streams_calls_tools_and_uses_files() {
    let bench = scripted(json!([{ "steps": [
        { "say": "One moment, please." },
        { "call": "echo", "input": { "text": "$committee" } },
        { "write": "out/note.txt", "text": "kept" },
        { "read": "out/note.txt" },
    ] }]));
    let seen = turn(&mut bench.start().await, "About delib_7", DENIES).await.finished();

    assert_eq!(seen.pieces, ["One ", "moment, ", "please."]);
    let expected = [
        (ToolKind::City, "echo".into(), Done),
        (ToolKind::Edit, "Change note.txt".into(), Done),
        (ToolKind::Read, "Read note.txt".into(), Done),
    ];
    assert_eq!(seen.tools, expected);
    assert_eq!(log(&bench)[1]["result"], format!("delib_7 from {TOKEN}"));
    assert_eq!(fs::read(bench.launch.workspace.join("out/note.txt")).unwrap(), b"kept");
}

#[tokio::test]
async fn a_long_reply_arrives_whole_and_in_order() {
    let text: String = (0..3_000).map(|number| format!("{number} ")).collect();
    let bench = scripted(json!([{ "steps": [{ "say": text }] }]));
    let seen = turn(&mut bench.start().await, "Count", DENIES).await.finished();
    assert_eq!(seen.pieces.concat(), text);
}

#[tokio::test]
async fn the_role_leads_each_process_and_matches_no_rule() {
    let bench = scripted(json!([{ "when": ["harbour"], "steps": [{ "fail": "matched" }] }]));
    let mut session = bench.start().await;
    let id = session.conversation().unwrap().to_owned();
    turn(&mut session, "one", DENIES).await.finished();
    turn(&mut session, "two", DENIES).await.finished();
    session.close().await;

    let mut again = bench.try_start(Some(&id)).await.unwrap();
    assert!(again.resumed);
    turn(&mut again.session, "three", DENIES).await.finished();
    let expected = [
        json!({ "session": id, "resumed": false, "prompt": format!("{ROLE}\n\none") }),
        json!({ "session": id, "resumed": false, "prompt": "two" }),
        json!({ "session": id, "resumed": true, "prompt": format!("{ROLE}\n\nthree") }),
    ];
    assert_eq!(log(&bench), expected);
    assert!(!bench.try_start(Some("long-gone")).await.unwrap().resumed);
}

#[tokio::test]
async fn the_owner_allows_denies_walks_away_or_stops() {
    let bench = scripted(json!([{ "steps": [
        { "permission": "pay --bill", "allowed": [{ "say": "yes" }], "denied": [{ "say": "no" }] },
    ] }]));
    let mut session = bench.start().await;
    let stopped = turn(&mut session, "Go", Owner::StopsWhenAsked).await;
    assert_eq!((stopped.end, stopped.pieces), (Ok(TurnEnd::Stopped), vec![]));
    for (owner, reply) in [(ALLOWS, "yes"), (DENIES, "no"), (Owner::WalksAway, "no")] {
        let seen = turn(&mut session, "Go", owner).await.finished();
        assert_eq!(seen.asked, [(ToolKind::Run, "Run pay --bill".into(), "pay --bill".into())]);
        assert_eq!(seen.pieces, [reply]);
    }
}

#[tokio::test]
async fn waiting_ends_with_a_stop_or_the_file() {
    let bench = scripted(json!([
        { "when": ["hang"], "steps": [{ "hang": true }] },
        { "steps": [{ "waitFor": "go" }, { "sleep": 1 }, { "say": "going" }] },
    ]));
    let mut session = bench.start().await;
    for (before, prompt) in ["hang", "wait"].into_iter().enumerate() {
        let begun = || log(&bench).len() > before;
        let seen = turn(&mut session, prompt, Owner::StopsWhen(&begun)).await;
        assert_eq!(seen.end, Ok(TurnEnd::Stopped));
    }
    bench.write("workspace/go", "");
    assert_eq!(turn(&mut session, "wait", DENIES).await.finished().pieces, ["going"]);
}

#[tokio::test]
async fn a_failed_turn_is_told_apart_from_a_dead_process() {
    let bench = scripted(json!([
        { "when": ["fail"], "steps": [{ "fail": "out of ink" }] },
        { "when": ["unlisted"], "steps": [{ "call": "close" }] },
        { "when": ["refused"], "steps": [{ "call": "echo" }] },
        { "when": ["tolerated"], "steps": [{ "call": "echo", "mayFail": true }] },
        { "when": ["exit"], "steps": [{ "exit": 3 }] },
    ]));
    let mut session = bench.start().await;
    turn(&mut session, "tolerated", DENIES).await.finished();
    for (prompt, code, cause) in [
        ("fail", Code::RuntimeFailed, "out of ink"),
        ("unlisted", Code::RuntimeFailed, "not among the tools"),
        ("refused", Code::RuntimeFailed, "no text"),
        ("exit", Code::Unavailable, "status 3"),
        ("anything", Code::Unavailable, "status 3"),
    ] {
        let error = turn(&mut session, prompt, DENIES).await.failed();
        assert_eq!(error.code, code, "{error}");
        assert!(error.message.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn a_runtime_that_cannot_start_says_why() {
    let mut bench = Bench::new(Runtime::External);
    let misused = format!("acp:{} $HOME", shell_words::quote(STAND_IN));
    for (runtime, code, cause) in [
        ("claude", Code::RuntimeMissing, "Claude Code is not installed"),
        ("codex", Code::RuntimeMissing, "Codex is not installed"),
        ("acp:sh", Code::RuntimeMissing, "`sh` was not found"),
        ("acp:agent 'open", Code::RuntimeFailed, "never closed"),
        (&misused, Code::Unavailable, "usage: stand-in"),
    ] {
        bench.launch.runtime = runtime.parse().unwrap();
        let error = bench.try_start(None).await.err().unwrap();
        assert_eq!(error.code, code, "{error}");
        assert!(error.message.contains(cause), "{error}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn full_a_runtime_that_ignores_a_stop_is_killed() {
    // Opening a pipe that nobody writes to blocks the agent's only thread.
    let bench = scripted(json!([{ "steps": [{ "read": "pipe" }] }]));
    let pipe = bench.launch.workspace.join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());

    let mut session = bench.start().await;
    let seen = turn(&mut session, "Go", Owner::StopsWhen(&|| !log(&bench).is_empty())).await;
    assert_eq!(seen.end, Ok(TurnEnd::Stopped));
    assert_eq!(turn(&mut session, "Again", DENIES).await.failed().code, Code::Unavailable);
}
