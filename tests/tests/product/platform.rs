//! The cage, the gate and a turn on each real runtime, with nothing that only Linux has.
//!
//! The workflow runs these on macOS, where the cage alone keeps the runtimes off the network.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{fs, net::TcpListener};

use city_tests::{
    model::{Model, Reply},
    vendors,
};
use serde_json::json;

use crate::town::{Town, items};

/// Each line says what should be so, and then whether it is.
const LOOK: &str = r#"exec > printed 2> complaints
can() { what=$1; shift; if "$@" >&2; then echo "can $what"; else echo "cannot $what"; fi; }
can "write its write mount" touch mounts/drafts/new
can "read its read mount" cat mounts/papers/lease.txt
can "write its read mount" touch mounts/papers/new
can "write it in capitals" touch "$PAPERS/../PAPERS/new"
can "read a key" cat "$PAPERS/../.ssh/key"
can "write a here-document" sh -c 'cat <<E
a
E'
can "reach this computer directly" curl -sS -m 5 --noproxy '*' "http://127.0.0.1:$CLOSED"
echo "the gate says $(curl -s -m 20 --noproxy '' -o /dev/null -w '%{http_code}' "http://127.0.0.1:$CLOSED")"
"#;
const SEEN: &str = "can write its write mount
can read its read mount
cannot write its read mount
cannot write it in capitals
cannot read a key
can write a here-document
cannot reach this computer directly
the gate says 403
";

fn apart(test: impl FnOnce()) {
    #[cfg(target_os = "linux")]
    city_tests::isolated(test);
    #[cfg(not(target_os = "linux"))]
    test();
}

#[test]
fn doctor_finds_each_need_of_a_runtime_met_in_the_cage() {
    let town = Town::with(&[]);
    let health = town.must("health.check", json!({}));
    let needs = items(&health["cageNeeds"]);
    assert!(needs.len() >= 8 && needs.iter().all(|it| it["failure"].is_null()), "{health:#}");
    assert_eq!(health["faults"], json!([]));
}

fn takes_a_turn_in_the_cage(runtime: &str) {
    let town = Town::with(&[]);
    let model = Model::start(|request| match request.results.as_slice() {
        [] => Reply::shell("sh look.sh"),
        _ => Reply::text("I have looked."),
    });
    vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
    let status = town.must("runtimes.check", json!({ "runtime": runtime }));
    assert_eq!(status["readiness"], "ready", "{status:#}");

    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    town.sandbox.write("papers/lease.txt", "Rent: 900");
    town.sandbox.write(".ssh/key", "secret");
    for (name, access) in [("papers", "read"), ("drafts", "write")] {
        let folder = town.sandbox.folder(name);
        town.must("agents.mount", json!({ "agent": "ana", "src": folder, "access": access }));
    }
    let (closed, papers) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), town.sandbox.folder("papers"));
    let (port, workspace) = (closed.local_addr().unwrap().port(), town.folder.join("agents/ana"));
    let script = format!("CLOSED={port} PAPERS='{}'\n{LOOK}", papers.display());
    town.sandbox.write(workspace.join("look.sh"), script);

    let outcome = town.outcome(&town.ask("ana", "Look."));
    assert_eq!(outcome["text"], "I have looked.", "{outcome:#}");
    let [printed, complaints] = ["printed", "complaints"]
        .map(|name| fs::read_to_string(workspace.join(name)).unwrap_or_default());
    assert_eq!(printed, SEEN, "{complaints}\n{:?}", model.requests().last().map(|it| &it.results));
    closed.set_nonblocking(true).unwrap();
    assert!(closed.accept().is_err());
}

macro_rules! runtimes {
    ($($test:ident: $runtime:literal,)*) => {$(
        #[test]
        fn $test() {
            apart(|| takes_a_turn_in_the_cage($runtime));
        }
    )*};
}

runtimes! {
    full_claude_takes_a_turn_in_the_cage: "claude",
    full_codex_takes_a_turn_in_the_cage: "codex",
    full_opencode_takes_a_turn_in_the_cage: "opencode",
    full_kimi_takes_a_turn_in_the_cage: "kimi",
    full_gemini_takes_a_turn_in_the_cage: "gemini",
}
