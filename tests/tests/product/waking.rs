//! A real runtime that is started as the owner types, and one whose conversation is too long.

use std::fs;

use city_tests::{
    isolated,
    model::{Fault, Model, Reply},
    sandbox::wait_for,
    vendors,
};
use serde_json::json;

use crate::town::{Town, assert_has};

const ENDLESS: &str = "and so on, ";

fn with_agent(runtime: &str, journey: fn(&Town, &Model)) {
    isolated(|| {
        let town = Town::with(&[]);
        let model = Model::start(|request| match request.mentions(&ENDLESS.repeat(500)) {
            true => Reply::Fault(Fault::ContextFull),
            false => Reply::text("It is teal."),
        });
        vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
        town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
        journey(&town, &model);
    });
}

/// The processes that keep a runtime which speaks a protocol.
fn keepers() -> Vec<String> {
    let is_keeper = |line: String| {
        line.contains("--keep-runtime")
            && ["stream-json", "app-server", "acp"].iter().any(|it| line.contains(it))
    };
    let ids = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = ids.filter(|id| fs::read_to_string(id.path().join("cmdline")).is_ok_and(is_keeper));
    ids.map(|id| id.file_name().to_string_lossy().into_owned()).collect()
}

fn starts_as_the_owner_types(town: &Town, model: &Model) {
    let folder = town.sandbox.folder("docs");
    town.must("agents.mount", json!({ "agent": "ana", "src": folder, "access": "write" }));
    let typing = json!({ "agent": "ana", "conversation": "chat:main" });
    town.must("conversation.prepare", typing.clone());
    let started = wait_for("the runtime to start", || Some(keepers()).filter(|it| it.len() == 1));
    town.must("conversation.prepare", typing);
    assert_eq!(town.status_of("ana")["presence"], "asleep");
    assert_eq!(town.must("usage.get", json!({}))["total"]["turns"], 0);

    let outcome = town.outcome(&town.ask("ana", "Pick a colour"));
    assert_eq!(outcome["text"], "It is teal.", "{outcome}");
    assert!(keepers().contains(&started[0]));
    let sent = [model.requests(), model.side_requests()].concat();
    assert!(sent.iter().all(|request| request.mentions("Pick a colour")));
    assert!(!town.transcript("ana", "chat:main").is_ok_and(|it| it.to_string().contains("notice")));
}

fn goes_on_from_a_recap(town: &Town, model: &Model) {
    town.outcome(&town.ask("ana", "Pick a colour"));
    let outcome = town.outcome(&town.ask("ana", &ENDLESS.repeat(600)));
    // A runtime may get by with a summary of its own.
    assert!(outcome["error"]["code"] == "context_full" || outcome["state"] == "done", "{outcome}");
    let later = town.outcome(&town.ask("ana", "Which was it?"));
    assert_eq!(later["text"], "It is teal.", "{later}");
    if outcome["state"] != "done" {
        assert!(model.requests().last().is_some_and(|it| it.mentions("Pick a colour")));
        let transcript = town.transcript("ana", "chat:main").unwrap_or_default();
        assert_has(&transcript.to_string(), "no longer fits its model, so it goes on from a recap");
    }
}

macro_rules! journeys {
    ($($journey:ident),*) => {$(
        mod $journey {
            journeys!($journey => full_claude "claude", codex "codex", full_opencode "opencode",
                full_kimi "kimi", full_gemini "gemini");
        }
    )*};
    ($journey:ident => $($test:ident $runtime:literal),*) => {$(
        #[test]
        fn $test() {
            super::with_agent($runtime, super::$journey);
        }
    )*};
}

journeys!(starts_as_the_owner_types, goes_on_from_a_recap);
