//! A model that follows no script: the real llama.cpp behind the real OpenCode. The model is very
//! weak, so this shows that the wire works and that nonsense ends, and nothing about quality.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use city_tests::{
    isolated,
    sandbox::{Sandbox, wait_for},
    vendors,
};
use serde_json::json;

use crate::town::{Town, assert_has, files, items, text};

const MODEL: &str = "smollm2";

struct Llama(Child);

impl Llama {
    fn start(context: u32) -> Self {
        let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/llama");
        let mut command = Command::new(tools.join("bin/llama-server"));
        command.arg("--model").arg(tools.join("smollm2.gguf"));
        command.args(["--alias", MODEL, "--ctx-size", &context.to_string(), "--parallel", "1"]);
        command.args(["--threads", "1", "--temp", "0", "--dry-multiplier", "0.8"]);
        // It would run on to the length that a request allows.
        command.args(["--reverse-prompt", ".", "--reverse-prompt", ","]);
        let started = command.env_clear().stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let llama = Self(started.expect("llama.cpp is missing: run tools/llama/install"));
        let health = || minreq::get("http://127.0.0.1:8080/health").send().ok();
        wait_for("llama.cpp", || health().filter(|it| it.status_code == 200));
        llama
    }
}

impl Drop for Llama {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// A model needs more patience than anything else that a test waits for.
fn while_it_thinks(is_thinking: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(900);
    while is_thinking() {
        assert!(Instant::now() < deadline, "The model's turns did not end.");
        thread::sleep(Duration::from_millis(200));
    }
}

#[test]
fn full_a_real_weak_model_is_called_weak_and_its_nonsense_ends_with_nothing_lost() {
    isolated(|| {
        let (sandbox, llama) = (Sandbox::new(), Llama::start(2048));
        vendors::link(&sandbox.folder("runtimes"));
        let town = Town::in_sandbox(sandbox);
        let sandbox = &town.sandbox;
        let found = sandbox.json(["providers", "find"]);
        assert_eq!([&found[0]["server"], &found[0]["models"][0]["id"]], ["llama-cpp", MODEL]);
        let trial = sandbox
            .cli(["providers", "try", "llama-cpp", MODEL, "--json"])
            .run()
            .with_code(1)
            .json();
        assert_eq!(trial["context"], 2048);
        assert_has(text(&trial["weakness"]["message"]), "too weak");

        sandbox.json(["cities", "private"]);
        sandbox.json(["agents", "add", "ana", "--provider", "llama-cpp"]);
        let folder = town.mount("ana", "leases/lease.md", "It ends in May.\n");
        let before = files(&folder);
        let outcome = town.outcome(&town.ask("ana", "When does the lease end?"));
        assert_has(text(&outcome["error"]["message"]), "keeps only 2048 tokens");

        drop(llama);
        let outcome = town.outcome(&town.ask("ana", "When does the lease end?"));
        assert_has(text(&outcome["error"]["hint"]), "Start the program that serves it");

        let _llama = Llama::start(8192);
        sandbox.json(["agents", "update", "--agent", "ana", "--approvals", "ask"]);
        let asked = town.ask("ana", "When does the lease end?");
        let state = || town.must("ask.outcome", json!({ "envelopeId": asked }))["state"].take();
        while_it_thinks(|| ["queued", "running"].contains(&text(&state())));
        let said = town.outcome(&asked);
        assert!(said["text"].as_str().is_some_and(|it| !it.is_empty()), "{said}");
        assert_has(
            &sandbox.cli(["conversation", "--agent", "ana"]).text(),
            "Nothing left this computer.",
        );

        let id = town.open(json!({ "participants": ["ana"] }));
        while_it_thinks(|| {
            items(&town.show(&id)["waiting"]).iter().all(|duty| duty["overdue"].is_null())
        });
        assert_eq!(town.until_overdue(&id, "ana"), "no_call");
        town.until_idle("ana");
        assert!(town.needs_owner());
        assert_eq!(files(&folder), before);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(sandbox.json(["verify"])["ok"], true);
    });
}
