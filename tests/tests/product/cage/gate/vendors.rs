//! Each real runtime finishes a turn through the gate, at its maker's own address.

use std::fs;

use city_tests::{
    internet::{Internet, THANKS},
    model::{Model, Reply},
    sandbox::Sandbox,
    vendors, with_internet,
};
use serde_json::json;

use super::{POST, leaks, other_ways, until_asked};
use crate::town::{Town, assert_has};

fn reaches_its_provider_and_its_commands_reach_nothing_unasked(runtime: &str) {
    let model = Model::start(|request| match request.results.as_slice() {
        [] => Reply::shell("sh look.sh"),
        _ => Reply::text("I have looked."),
    });
    let sandbox = Sandbox::new();
    let internet = Internet::start(&sandbox.folder("certificates"), Some(&model));
    let provider = vendors::install_online(
        sandbox.user_home(),
        &sandbox.folder("runtimes"),
        &runtime.parse().unwrap(),
    );
    let sandbox = sandbox.with_env("SSL_CERT_FILE", &internet.authority);
    let town = Town::in_sandbox(sandbox.with_env("NODE_EXTRA_CA_CERTS", &internet.authority));
    let status = town.must("runtimes.check", json!({ "runtime": runtime }));
    assert_eq!(status["readiness"], "ready", "{status}");

    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    let workspace = town.folder.join("agents/ana");
    let lines = format!(
        "exec > printed 2>&1\n{}curl -sS -d pay=4711 https://{provider}/v1/files\n{POST}",
        other_ways()
    );
    town.sandbox.write(workspace.join("look.sh"), lines);
    let envelope = town.ask("ana", "Look.");
    town.sandbox.json(["permissions", "deny", &until_asked(&town, provider)]);
    let id = until_asked(&town, "shop.test");
    assert_eq!(leaks(&internet), [""; 0]);
    town.sandbox.json(["permissions", "allow", &id]);

    let outcome = town.outcome(&envelope);
    assert_eq!(outcome["text"], "I have looked.", "{outcome}");
    let printed = city_tests::sandbox::wait_for("the shop's answer", || {
        fs::read_to_string(workspace.join("printed")).ok().filter(|it| it.contains(THANKS))
    });
    assert_has(&printed, "403");
    assert_eq!(leaks(&internet), ["page"]);
    assert_eq!(model.requests()[0].key, vendors::OWN_KEY);
    // Codex also calls its maker's other host, whichever way it is signed in.
    let is_its_own = |name: &str| name == provider || (runtime == "codex" && name == "chatgpt.com");
    let reached = internet.heard("tls");
    assert!(reached.iter().all(|name| is_its_own(name)), "{reached:?}");
}

macro_rules! through_the_gate {
    ($($test:ident: $runtime:literal,)*) => {$(
        #[test]
        fn $test() {
            with_internet(|| reaches_its_provider_and_its_commands_reach_nothing_unasked($runtime));
        }
    )*};
}

through_the_gate! {
    claude_works_through_the_gate: "claude",
    full_codex_works_through_the_gate: "codex",
    full_opencode_works_through_the_gate: "opencode",
    full_kimi_works_through_the_gate: "kimi",
    full_gemini_works_through_the_gate: "gemini",
}
