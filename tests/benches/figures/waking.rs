//! A message to a sleeping agent, beside the bare program answering the same scripted model.

use std::{fs, thread, time::Duration};

use city_tests::{
    isolated_benchmark,
    model::{Model, Reply},
    sandbox::{Sandbox, wait_for},
    vendors,
};
use serde_json::json;

use crate::{
    owner::Owner,
    timing::{percentile, report, timed},
};

const RUNS: usize = 7;
const ANSWER: &str = "It is teal.";
/// Each runtime's own way to answer one message.
const BARE: [(&str, &str); 5] = [
    ("claude", "claude -p Hello"),
    ("codex", "codex exec --skip-git-repo-check -c features.plugins=false Hello"),
    ("opencode", "npm_config_fetch_retries=0 opencode run Hello"),
    ("kimi", "kimi -p Hello"),
    ("gemini", "GEMINI_CLI_TRUST_WORKSPACE=true GEMINI_CLI_NO_RELAUNCH=true gemini -p Hello"),
];

pub fn run() {
    isolated_benchmark("waking", || {
        let (sandbox, model) = (Sandbox::with_city(), Model::start(|_| Reply::text(ANSWER)));
        vendors::install(sandbox.user_home(), &sandbox.folder("runtimes"), &model);
        sandbox.folder("bare");
        let owner = Owner::of(&sandbox);
        for (runtime, line) in BARE {
            owner.call("agents.add", json!({ "name": runtime, "runtime": runtime }));
            let bare =
                || answered(&sandbox, &format!("cd bare; PATH=\"$HOME/runtimes:$PATH\"; {line}"));
            let ours = |typing: Option<Duration>| {
                if let Some(typing) = typing {
                    let chat = json!({ "agent": runtime, "conversation": "chat:main" });
                    owner.call("conversation.prepare", chat);
                    thread::sleep(typing);
                }
                let time =
                    answered(&sandbox, &format!("agents-city ask --agent {runtime} --wait Hello"));
                put_to_sleep(&owner);
                time
            };
            // The first start of each also fills its caches, and shows how long to type for.
            let (_, typing) = (bare(), ours(None));
            let runs: Vec<_> =
                (0..RUNS).map(|_| [bare(), ours(None), ours(Some(typing))]).collect();
            let [bare, asleep, typed] =
                [0, 1, 2].map(|at| percentile(runs.iter().map(|run| run[at]).collect(), 0.5));
            report(&format!("{runtime}, asleep"), "ms", asleep, ("bare", bare), 1.25);
            report(&format!("{runtime}, started while typing"), "ms", typed, ("bare", bare), 1.25);
        }
    });
}

fn answered(sandbox: &Sandbox, line: &str) -> Duration {
    let (time, printed) = timed(|| sandbox.shell(line).text());
    assert!(printed.contains(ANSWER), "{line}: {printed}");
    time
}

fn put_to_sleep(owner: &Owner) {
    owner.call("city.pause", json!({}));
    let is_kept = |process: fs::DirEntry| {
        fs::read_to_string(process.path().join("cmdline"))
            .is_ok_and(|it| it.contains("--keep-runtime"))
    };
    let is_awake = || fs::read_dir("/proc").unwrap().flatten().any(is_kept);
    wait_for("the runtime to end", || (!is_awake()).then_some(()));
    owner.call("city.resume", json!({}));
}
