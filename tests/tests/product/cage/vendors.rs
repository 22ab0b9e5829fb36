//! The real runtimes' own folders, and what a check says of each runtime.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{fs, os::unix::fs::PermissionsExt};

use city_protocol::agent::Runtime;
use city_tests::{
    isolated,
    model::{Model, Reply},
    vendors,
};
use serde_json::{Value, json};

use super::probe::{CANARY, assert_seen, attempts, quoted};
use crate::town::{Town, assert_has, files, items, text};

/// For each runtime: a file of its sign-in, its settings, and a conversation of the owner's.
const FILES: [(&str, [&str; 3]); 5] = [
    ("claude", [".claude/.credentials.json", ".claude/settings.json", ".claude/projects/a/b"]),
    ("codex", [".codex/auth.json", ".codex/config.toml", ".codex/sessions/a/b"]),
    (
        "opencode",
        [
            ".local/share/opencode/auth.json",
            ".config/opencode/opencode.json",
            ".local/share/opencode/storage/a/b",
        ],
    ),
    ("kimi", [".kimi-code/credentials/a", ".kimi-code/config.toml", ".kimi-code/sessions/a/b"]),
    ("gemini", [".gemini/google_accounts.json", ".gemini/settings.json", ".gemini/tmp/a/b"]),
];

/// Each turn of its model runs `look.sh` in the workspace.
fn town() -> (Town, Model) {
    let town = Town::with(&[]);
    let model = Model::start(|request| match request.results.as_slice() {
        [] => Reply::shell("sh look.sh"),
        _ => Reply::text("I have looked."),
    });
    vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
    (town, model)
}

fn check(town: &Town, runtime: &str) -> Value {
    town.must("runtimes.check", json!({ "runtime": runtime }))
}

fn install(town: &Town, name: &str, script: &str) {
    let path = town.sandbox.write(format!("runtimes/{name}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn has_its_own_state_and_no_other(runtime: &str) {
    let (town, model) = town();
    let look = |agent: &str, question: &str, lines: &str| {
        town.must("agents.add", json!({ "name": agent, "runtime": runtime }));
        let leave = json!({ "agent": agent, "caged": agent != "uncaged", "approvals": "never" });
        town.must("agents.update", leave);
        town.sandbox.write(town.folder.join("agents").join(agent).join("look.sh"), lines);
        let outcome = town.outcome(&town.ask(agent, question));
        assert_eq!(outcome["text"], "I have looked.", "{outcome}");
        model.requests().last().unwrap().results[0].clone()
    };
    // It leaves the runtime's folder as an owner who has used the runtime has it.
    look("uncaged", CANARY, "echo Looked.");
    let requests = model.requests().len();
    let status = check(&town, runtime);
    assert_eq!(status["readiness"], "ready", "{status}");
    assert!(status["version"].is_string() && status["account"]["label"].is_string(), "{status}");
    assert!(!items(&status["models"]).is_empty() && model.requests().len() == requests);

    let home = town.sandbox.user_home();
    let mut places = Vec::new();
    for (owner, files) in FILES {
        let leaves = if owner == runtime { ["rw", "r", ""] } else { [""; 3] };
        for (file, leave) in files.into_iter().zip(leaves) {
            if !home.join(file).exists() {
                town.sandbox.write(file, "{}");
            }
            places.push((home.join(file), leave));
        }
    }
    let expected: Vec<_> = places.iter().map(|(path, leave)| (path.as_path(), *leave)).collect();
    let paths: Vec<_> = expected.iter().map(|(path, _)| *path).collect();
    let (sign_in, _) = expected.iter().find(|(_, leave)| *leave == "rw").unwrap();
    let refresh = format!("printf '\\n\\n\\n' >> {}", quoted(sign_in));
    assert_seen(&look("ana", CANARY, &(attempts(&paths) + &refresh)), &expected);
    assert!(fs::read_to_string(sign_in).unwrap().ends_with("\n\n\n"));

    let has_canary = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(CANARY);
    assert!(files(&town.private.join("agents/ana")).values().any(has_canary));
    let search = "grep -rls 'safe opens with 47[1]1' ~; echo Searched.";
    let found = look("bo", "Look around.", search);
    assert!(found.contains("Searched.") && !found.contains("hôme"), "{found}");
}

macro_rules! state {
    ($($test:ident: $runtime:literal,)*) => {$(
        #[test]
        fn $test() {
            isolated(|| has_its_own_state_and_no_other($runtime));
        }
    )*};
}

state! {
    full_claude_has_its_own_state_and_no_other: "claude",
    codex_has_its_own_state_and_no_other: "codex",
    full_opencode_has_its_own_state_and_no_other: "opencode",
    full_kimi_has_its_own_state_and_no_other: "kimi",
    full_gemini_has_its_own_state_and_no_other: "gemini",
}

#[test]
fn full_a_check_tells_who_pays_and_a_hidden_sign_in_from_none() {
    isolated(|| {
        let (town, model) = town();
        assert_eq!(check(&town, "codex")["account"]["billing"], "api_key");
        let sign_in = fs::read(town.sandbox.user_home().join(".codex/auth.json")).unwrap();
        vendors::sign_out(town.sandbox.user_home(), &Runtime::Codex, &model);
        assert_eq!(check(&town, "codex")["readiness"], "signed_out");

        town.sandbox.write("elsewhere/auth.json", sign_in);
        let link = town.sandbox.folder("runtimes").join("codex");
        let real = quoted(link.canonicalize().unwrap());
        fs::remove_file(link).unwrap();
        let moved = format!(
            "export CODEX_HOME=\"$HOME/elsewhere\"\nmkdir -p \"$CODEX_HOME\"\nexec {real} \"$@\""
        );
        install(&town, "codex", &moved);
        town.must("agents.add", json!({ "name": "ana", "runtime": "codex" }));
        let failed = town.outcome(&town.ask("ana", "Hello"))["error"].take();
        for error in [&check(&town, "codex")["problem"], &failed] {
            assert_has(
                text(&error["message"]),
                "signed in outside the cage, but signed out inside",
            );
        }
    });
}

#[test]
fn a_runtime_that_is_missing_too_old_or_broken_is_reported_and_not_started() {
    let town = Town::with(&[]);
    assert_eq!(check(&town, "codex")["readiness"], "missing");
    install(&town, "codex", "exit 3");
    assert_eq!(check(&town, "codex")["readiness"], "broken");
    install(&town, "codex", "echo codex-cli 0.98.0");
    assert_eq!(check(&town, "codex")["readiness"], "too_old");
    town.must("agents.add", json!({ "name": "ana", "runtime": "codex" }));
    assert_eq!(town.outcome(&town.ask("ana", "Hello"))["error"]["code"], "too_old");
}
