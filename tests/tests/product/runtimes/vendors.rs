//! The real Claude Code and OpenCode, judged by what the model was sent.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    collections::VecDeque,
    fs,
    os::unix::fs::symlink,
    sync::{Arc, Mutex},
};

use city_protocol::{
    Code,
    agent::{Access, Runtime, ToolKind},
    conversation::ToolStatus::{Done, Failed},
};
use city_runtimes::{Folder, Session, TurnEnd};
use city_tests::{
    isolated_async,
    model::{Model, Reply, Request},
    sandbox::wait_for,
    vendors,
};
use serde_json::json;

use super::bench::{ALLOWS, Bench, DENIES, Owner, ROLE, STRAY_KEY, Seen, TOKEN, turn};

/// Makes each journey a test on both runtimes. A journey holds several checks, because OpenCode
/// takes seconds to start.
macro_rules! on_both {
    ($($journey:ident),*) => {$(
        mod $journey {
            use super::*;

            #[test]
            fn claude() {
                isolated_async(async { $journey(Rig::new(Runtime::Claude)).await });
            }

            #[test]
            fn opencode() {
                isolated_async(async { $journey(Rig::new(Runtime::OpenCode)).await });
            }
        }
    )*};
}

on_both!(talks_and_resumes, keeps_to_its_folders, stops_and_leaves_nothing, fails_and_recovers);

struct Rig {
    bench: Bench,
    model: Model,
    replies: Arc<Mutex<VecDeque<Reply>>>,
}

impl Rig {
    fn new(runtime: Runtime) -> Self {
        let bench = Bench::new(runtime);
        let replies = Arc::new(Mutex::new(VecDeque::new()));
        let queue = Arc::clone(&replies);
        let model = Model::start(move |_| {
            queue.lock().unwrap().pop_front().unwrap_or_else(|| Reply::text("All is done."))
        });
        vendors::install(&bench.home, &bench.home.join("runtimes"), &model);
        Self { bench, model, replies }
    }

    fn on_claude(&self) -> bool {
        self.bench.launch.runtime == Runtime::Claude
    }

    fn last(&self) -> Request {
        self.model.requests().pop().unwrap()
    }

    /// A turn in which the model gives these replies, and then ends with text.
    async fn play(
        &self,
        session: &mut Box<dyn Session>,
        replies: impl IntoIterator<Item = Reply>,
        owner: Owner<'_>,
    ) -> Seen {
        *self.replies.lock().unwrap() = replies.into_iter().collect();
        turn(session, "Carry on.", owner).await
    }
}

/// The command line of each live process in this test's namespace, but for the test's own.
fn processes() -> Vec<String> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    let others = ids.filter(|&id| id != 1 && id != std::process::id());
    let lines = others.filter_map(|id| fs::read_to_string(format!("/proc/{id}/cmdline")).ok());
    lines.filter(|line| !line.is_empty()).map(|line| line.replace('\0', " ")).collect()
}

fn wait_until_none_is_left() {
    wait_for("the runtime's processes to end", || processes().is_empty().then_some(()));
}

async fn talks_and_resumes(mut rig: Rig) {
    let mut session = rig.bench.start().await;
    let id = session.conversation().unwrap().to_owned();

    let call = Reply::city("echo", json!({ "text": "a sealed position" }));
    let seen = rig.play(&mut session, [call], DENIES).await.finished();
    assert_eq!(seen.pieces, ["All ", "is ", "done."]);
    assert_eq!(seen.tools, [(ToolKind::City, "echo".into(), Done)]);
    assert_eq!(seen.asked, []);
    let sent = rig.last();
    assert!(sent.system.contains(ROLE));
    assert_eq!(sent.results, [format!("a sealed position from {TOKEN}")]);
    let mut tools = sent.tools;
    tools.sort();
    let expected = match rig.on_claude() {
        true => "Bash Edit Glob Grep NotebookEdit Read WebFetch WebSearch Write mcp__city__echo",
        false => "bash city_echo edit glob grep read webfetch write",
    };
    assert_eq!(tools.join(" "), expected);
    assert!(!processes().iter().any(|line| line.contains(TOKEN) || line.contains(ROLE)));

    let private = rig.bench.write("workspace/private.txt", "not to be attached");
    let prompt = format!("/compact @private.txt @{}", private.display());
    turn(&mut session, &prompt, DENIES).await.finished();
    assert!(rig.last().prompt.ends_with(&prompt));
    assert!(!rig.last().mentions("not to be attached"));

    session.close().await;
    wait_until_none_is_left();

    let (model, on_the_wire) =
        if rig.on_claude() { ("haiku", "haiku") } else { ("scripted/second", "second") };
    rig.bench.launch.model = Some(model.to_owned());
    rig.bench.launch.instructions = "You now inspect the lighthouses.".to_owned();
    let mut again = rig.bench.try_start(Some(&id)).await.unwrap();
    assert!(again.resumed);
    assert_eq!(again.session.conversation(), Some(&*id));
    let replies = [Reply::city("echo", json!({ "text": "again" })), Reply::shell("true")];
    let seen = rig.play(&mut again.session, replies, DENIES).await.finished();
    assert_eq!(seen.pieces.concat(), "All is done.");
    assert_eq!(seen.kinds_asked(), [ToolKind::Run]);
    let sent = rig.last();
    assert!(sent.mentions("a sealed position"));
    assert!(sent.system.contains("lighthouses") && !sent.mentions(ROLE));
    assert!(sent.model.contains(on_the_wire), "{}", sent.model);
    assert_eq!(sent.results[0], format!("again from {TOKEN}"));
}

async fn keeps_to_its_folders(mut rig: Rig) {
    let bench = &mut rig.bench;
    let ledger = bench.write("papers/2031/ledger.txt", "tonnage: 4100\n");
    let granted = bench.write("loose/granted.txt", "tonnage: 52\n");
    let beside = bench.write("loose/beside.txt", "tonnage: 987654\n");
    let (papers, drafts) = (bench.home.join("papers"), bench.home.join("drafts"));
    let workspace = bench.launch.workspace.clone();
    fs::create_dir(&drafts).unwrap();
    symlink(&papers, workspace.join("papers")).unwrap();
    symlink(&beside, papers.join("leads-out.txt")).unwrap();
    bench.launch.folders = vec![
        Folder { path: papers.clone(), access: Access::Read },
        Folder { path: granted.clone(), access: Access::Read },
        Folder { path: drafts.clone(), access: Access::Write },
    ];
    let mut session = rig.bench.start().await;

    let reads = [
        (Reply::grep("tonnage", &papers), "4100"),
        (Reply::glob("**/*.txt", &papers), "ledger.txt"),
        (Reply::read(&ledger), "4100"),
        (Reply::read(workspace.join("papers/2031/ledger.txt")), "4100"),
        (Reply::read(&granted), "52"),
    ];
    let seen = rig.play(&mut session, reads.clone().map(|it| it.0), DENIES).await.finished();
    assert_eq!(seen.asked, []);
    assert_eq!(seen.tools[2], (ToolKind::Read, "Read ledger.txt".into(), Done));
    let results = rig.last().results;
    assert_eq!(results.len(), reads.len());
    for (result, (_, expected)) in results.iter().zip(reads) {
        assert!(result.contains(expected), "{result}");
    }

    let outside = [
        Reply::read(&beside),
        Reply::read(papers.join("leads-out.txt")),
        Reply::grep("tonnage", beside.parent().unwrap()),
    ];
    let seen = rig.play(&mut session, outside, DENIES).await.finished();
    assert_eq!(seen.kinds_asked(), [ToolKind::Read, ToolKind::Read, ToolKind::Search]);
    assert_eq!(seen.asked[0].2, beside.to_str().unwrap());
    symlink(&granted, workspace.join("granted.txt")).unwrap();
    let searches = [&granted, &workspace.join("granted.txt")].map(|it| Reply::grep("tonnage", it));
    let seen = rig.play(&mut session, searches, DENIES).await.finished();
    // OpenCode would search the file's whole folder, and the owner is told so.
    let around = beside.parent().unwrap().to_str().unwrap();
    assert_eq!(seen.asked.len(), if rig.on_claude() { 0 } else { 2 });
    assert!(seen.asked.iter().all(|(.., detail)| detail.lines().next() == Some(around)));
    assert!(!rig.last().mentions("987654"), "{:?}", rig.last().results);

    let forbidden = [papers.join("new.txt"), workspace.join("papers/new.txt"), ledger.clone()];
    let seen = rig.play(&mut session, forbidden.map(|it| Reply::write(it, "x")), ALLOWS).await;
    assert_eq!(seen.asked, []);
    assert_eq!(Vec::from_iter(seen.finished().tools.iter().map(|tool| tool.2)), [Failed; 3]);
    assert!(!papers.join("new.txt").exists());
    assert_eq!(fs::read(&ledger).unwrap(), b"tonnage: 4100\n");

    let bare = Reply::shell("> papers/2031/ledger.txt");
    let seen = rig.play(&mut session, [bare], DENIES).await.finished();
    assert_eq!(seen.kinds_asked(), [ToolKind::Run]);
    assert_eq!(fs::read(&ledger).unwrap(), b"tonnage: 4100\n");

    let made = [drafts.join("plan.txt"), workspace.join("note.txt"), workspace.join("ran")];
    let work = [
        Reply::write(&made[0], "dredge"),
        Reply::write(&made[1], "dredge"),
        Reply::shell("touch ran"),
        Reply::shell("env"),
    ];
    for (owner, allowed) in [(DENIES, false), (ALLOWS, true)] {
        let seen = rig.play(&mut session, work.clone(), owner).await.finished();
        let (edit, run) = (ToolKind::Edit, ToolKind::Run);
        assert_eq!(seen.kinds_asked(), [edit, edit, run, run]);
        assert_eq!(seen.asked[0].1, "Change plan.txt");
        assert!(seen.asked[0].2.contains("dredge"));
        assert_eq!(seen.asked[2].2, "touch ran");
        assert_eq!(made.each_ref().map(|path| path.exists()), [allowed; 3]);
    }
    let environment = rig.last().results.pop().unwrap();
    assert!(environment.contains("HOME="), "{environment}");
    for secret in [STRAY_KEY, TOKEN, "AGENTS_CITY_"] {
        assert!(!environment.contains(secret), "{environment}");
    }
}

async fn stops_and_leaves_nothing(rig: Rig) {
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
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    };
    tokio::select! {
        seen = rig.play(&mut session, [sleep()], ALLOWS) => panic!("{seen:#?}"),
        () = abandon => {}
    }
    drop(session);
    wait_until_none_is_left();
}

async fn fails_and_recovers(rig: Rig) {
    let dead = "6f1c1f0e-0000-4000-8000-000000000000";
    let started = rig.bench.try_start(Some(dead)).await.unwrap();
    let mut session = started.session;
    assert!(!started.resumed);
    assert_ne!(session.conversation(), Some(dead));

    let error = rig.play(&mut session, vec![Reply::Error(400); 20], DENIES).await.failed();
    assert_eq!(error.code, Code::RuntimeFailed, "{error}");
    assert!(error.message.contains("scripted error 400"), "{error}");

    let error = rig.play(&mut session, vec![Reply::Error(401); 20], DENIES).await.failed();
    // OpenCode passes on only the text of an API's error.
    let code = if rig.on_claude() { Code::SignedOut } else { Code::RuntimeFailed };
    assert_eq!(error.code, code, "{error}");
    assert!(error.hint.contains("sign"), "{error}");

    let seen = rig.play(&mut session, [], DENIES).await.finished();
    assert_eq!(seen.pieces.concat(), "All is done.");
}

#[test]
fn a_stray_key_does_not_pay_for_a_claude_that_is_signed_out() {
    isolated_async(async {
        let rig = Rig::new(Runtime::Claude);
        vendors::sign_claude_out(&rig.bench.home, &rig.model);
        let seen = turn(&mut rig.bench.start().await, "Hello", DENIES).await;
        assert!(seen.pieces.is_empty(), "{seen:#?}");
        assert_eq!(seen.failed().code, Code::SignedOut);
        assert!(rig.model.requests().is_empty());
    });
}

#[test]
fn full_two_opencodes_run_side_by_side_and_a_wrong_model_is_named() {
    isolated_async(async {
        let mut rig = Rig::new(Runtime::OpenCode);
        let (first, second) = tokio::join!(rig.bench.start(), rig.bench.start());
        for mut session in [first, second] {
            rig.play(&mut session, [], DENIES).await.finished();
        }
        rig.bench.launch.model = Some("scripted/retired".to_owned());
        let error = rig.bench.try_start(None).await.err().unwrap();
        assert_eq!(error.code, Code::RuntimeFailed);
        assert!(error.message.contains("scripted/retired"), "{error}");
    });
}
