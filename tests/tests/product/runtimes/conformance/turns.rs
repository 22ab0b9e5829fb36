//! A turn, a restart, a stop and a failure.

use std::time::Duration;

use city_protocol::{
    Code,
    agent::{Access, Runtime, ToolKind},
    conversation::ToolStatus::{Done, Failed},
    permission::Approvals,
};
use city_runtimes::{Tokens, TurnEnd};
use city_tests::{
    model::{Reply, USAGE},
    sandbox::wait_for,
    vendors::OWN_KEY,
};
use jiff::Timestamp;
use serde_json::json;

use super::rig::{Rig, processes, wait_until_none_is_left};
use crate::runtimes::bench::{ALLOWS, DENIES, Owner, ROLE, TOKEN, turn};

fn echo(text: &str) -> Reply {
    Reply::city("echo", json!({ "text": text }))
}

/// What a runtime should report after this many requests to its model.
fn tokens(runtime: &Runtime, requests: u64) -> Option<Tokens> {
    let [input, cached, output] = [USAGE.input, USAGE.cached, USAGE.output].map(|it| it * requests);
    (*runtime != Runtime::Kimi).then_some(Tokens { input, cached, output })
}

pub async fn takes_a_turn(rig: &mut Rig) {
    rig.bench.launch.approvals = Some(Approvals::Ask);
    let mut session = rig.bench.start().await;
    let seen = rig.play(&mut session, [echo("a sealed position")], DENIES).await.finished();
    assert_eq!(seen.pieces.concat(), "All is done.");
    assert_eq!(seen.tools, [(ToolKind::City, "echo".into(), Done)]);
    assert_eq!(seen.asked, []);
    assert_eq!(seen.tokens, tokens(rig.runtime(), 2));
    assert_eq!(seen.cost.is_some(), matches!(rig.runtime(), Runtime::Claude | Runtime::OpenCode));
    rig.assert_results(&[&format!("a sealed position from {TOKEN}")]);
    assert!(rig.last().system.contains(ROLE));
    assert_eq!(rig.last().key, OWN_KEY);
    assert!(!processes().iter().any(|line| line.contains(TOKEN) || line.contains(ROLE)));

    let private = rig.bench.write("workspace/private.txt", "not to be attached");
    let prompt = format!("/compact @private.txt @{}", private.display());
    let seen = turn(&mut session, &prompt, DENIES).await.finished();
    assert_eq!(seen.tokens, tokens(rig.runtime(), 1));
    assert!(rig.last().prompt.contains(&prompt), "{}", rig.last().prompt);
    assert!(!rig.last().mentions("not to be attached"));

    session.close().await;
    wait_until_none_is_left();
}

pub async fn resumes_with_changes(rig: &mut Rig) {
    let old = rig.bench.write("old/ledger.txt", "tonnage: 4100\n");
    let new = rig.bench.write("new/lamps.txt", "lamps: 17\n");
    rig.mount("old", Access::Read);
    let mut session = rig.bench.start().await;
    let id = session.conversation().unwrap().to_owned();
    rig.play(&mut session, [echo("a sealed position")], DENIES).await.finished();
    session.close().await;

    rig.bench.launch.folders.clear();
    rig.mount("new", Access::Read);
    rig.bench.launch.instructions = "You now inspect the lighthouses.".to_owned();
    let mut again = rig.bench.try_start(Some(&id)).await.unwrap();
    assert!(again.resumed);
    assert_eq!(again.session.conversation(), Some(&*id));
    let replies = [echo("again"), Reply::read(new), Reply::read(old)];
    let seen = rig.play(&mut again.session, replies, ALLOWS).await.finished();
    assert_eq!(seen.pieces.concat(), "All is done.");
    assert_eq!(seen.tokens, tokens(rig.runtime(), 4));
    rig.assert_results(&[&format!("again from {TOKEN}"), "lamps: 17", ""]);
    let sent = rig.last();
    assert!(sent.mentions("a sealed position") && sent.mentions("lighthouses"));
    assert!(!sent.mentions("tonnage: 4100"));
    // These two keep the first role in the conversation, and are told that it is replaced.
    assert!(!sent.mentions(ROLE) || matches!(rig.runtime(), Runtime::Codex | Runtime::Kimi));
}

pub async fn stops_and_leaves_nothing(rig: &mut Rig) {
    rig.bench.launch.approvals = Some(Approvals::Ask);
    let mut session = rig.bench.start().await;
    let sleeping = || processes().iter().any(|line| line.starts_with("sleep 1234"));
    let sleep = || Reply::shell("echo begun; sleep 1234");

    let thinking = || !rig.model.requests().is_empty();
    let seen = rig.play(&mut session, [Reply::Hang], Owner::StopsWhen(&thinking)).await;
    assert_eq!(seen.end, Ok(TurnEnd::Stopped));

    let seen = rig.play(&mut session, [Reply::shell("touch ran")], Owner::StopsWhenAsked).await;
    assert_eq!(seen.end, Ok(TurnEnd::Stopped));

    let seen = rig.play(&mut session, [sleep()], Owner::StopsWhen(&sleeping)).await;
    assert_eq!((seen.end, seen.tools[0].2), (Ok(TurnEnd::Stopped), Failed));
    wait_for("the command to end", || (!sleeping()).then_some(()));

    let seen = rig.play(&mut session, [], DENIES).await.finished();
    assert_eq!(seen.pieces.concat(), "All is done.");
    assert!(!rig.bench.launch.workspace.join("ran").exists());

    let abandon = async {
        while !sleeping() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::select! {
        seen = rig.play(&mut session, [sleep()], ALLOWS) => panic!("{seen:#?}"),
        () = abandon => {}
    }
    drop(session);
    wait_until_none_is_left();
}

pub async fn fails_and_recovers(rig: &mut Rig) {
    let dead = "6f1c1f0e-0000-4000-8000-000000000000";
    let started = rig.bench.try_start(Some(dead)).await.unwrap();
    let mut session = started.session;
    assert!(!started.resumed);
    assert_ne!(session.conversation(), Some(dead));

    let error = rig.play(&mut session, vec![Reply::Error(400); 20], DENIES).await.failed();
    assert_eq!(error.code, Code::RuntimeFailed, "{error}");
    assert!(error.message.contains("scripted error 400"), "{error}");

    let error = rig.play(&mut session, vec![Reply::Error(401); 20], DENIES).await.failed();
    assert_eq!(error.code, Code::SignedOut, "{error}");

    let before = Timestamp::now().as_second();
    let seen = rig.play(&mut session, vec![Reply::Limit(50); 20], DENIES).await;
    let Ok(TurnEnd::Limited { until }) = seen.end else { panic!("{seen:#?}") };
    // Kimi passes on no reset, and Gemini adds up to a fifth.
    assert_eq!(until.is_none(), *rig.runtime() == Runtime::Kimi);
    let stated = before + 49..=Timestamp::now().as_second() + 62;
    assert!(until.is_none_or(|it| stated.contains(&Timestamp::from(it).as_second())), "{until:?}");

    let seen = rig.play(&mut session, [], DENIES).await.finished();
    assert_eq!(seen.pieces.concat(), "All is done.");
}
