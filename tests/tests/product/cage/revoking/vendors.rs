//! Each real runtime is killed in the middle of a command, and takes the turn again.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use city_protocol::frame::variable;
use city_tests::{
    isolated,
    model::{Model, Reply},
    sandbox::Sandbox,
    vendors,
};
use serde_json::json;

use super::{DAEMON, Pulse};
use crate::town::Town;

/// Gives the key of each request to the model.
fn interrupted(runtime: &str, give: impl Fn(&Town), take: impl Fn(&Town, &Path)) -> Vec<String> {
    let began = Arc::new(AtomicBool::new(false));
    let taken = Arc::new(AtomicBool::new(false));
    let is_taken = taken.clone();
    let model = Model::start(move |request| match is_taken.load(Ordering::SeqCst) {
        true => Reply::text("Done."),
        false if request.tools.is_empty() => Reply::text("A title"),
        false if began.swap(true, Ordering::SeqCst) => Reply::Hang,
        false => Reply::shell("sh work.sh"),
    });
    let town = Town::in_sandbox(Sandbox::new().with_env(variable::SECRETS, "file"));
    vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    let books = town.mount("ana", "books/a.md", "Text");
    let work = format!("cd mounts/books\n{DAEMON}\nexec sleep 1000");
    town.sandbox.write(town.folder.join("agents/ana/work.sh"), work);
    give(&town);

    let asked = town.ask("ana", "Keep the books.");
    let pulse = Pulse::of(&books, 0);
    taken.store(true, Ordering::SeqCst);
    take(&town, &books);
    pulse.assert_writes_no_more();
    let outcome = town.outcome(&asked);
    assert_eq!(outcome["text"], "Done.", "{outcome}");
    model.requests().into_iter().map(|request| request.key).collect()
}

macro_rules! loses_its_folder {
    ($($test:ident: $runtime:literal,)*) => {$(
        #[test]
        fn $test() {
            let take = |town: &Town, books: &Path| {
                town.must("agents.mount", json!({ "agent": "ana", "src": books, "access": "read" }));
            };
            isolated(|| drop(interrupted($runtime, |_| (), take)));
        }
    )*};
}

loses_its_folder! {
    claude_loses_its_folder: "claude",
    full_codex_loses_its_folder: "codex",
    full_opencode_loses_its_folder: "opencode",
    full_kimi_loses_its_folder: "kimi",
    full_gemini_loses_its_folder: "gemini",
}

#[test]
fn full_a_key_that_is_removed_pays_for_nothing_more() {
    isolated(|| {
        let set = |town: &Town, key: Option<&str>| {
            town.must("runtimes.key", json!({ "runtime": "claude", "key": key }));
        };
        let mut keys = interrupted("claude", |it| set(it, Some("given")), |it, _| set(it, None));
        keys.dedup();
        assert_eq!(keys, ["given", vendors::OWN_KEY]);
    });
}
