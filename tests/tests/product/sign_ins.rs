//! The owner stays signed in, on each real runtime, where a refresh token works once.

use std::time::Duration;

use city_tests::{
    maker::{ANSWER, Maker},
    sandbox::{Sandbox, wait_for},
    vendors, with_internet,
};
use serde_json::json;

use crate::town::Town;

/// Longer than a runtime is given to stop and to close, and than Claude Code waits as it exits.
const SLOWLY: Duration = Duration::from_secs(9);

fn signed_in(runtime: &str, journey: fn(&Town, &Maker, &str)) {
    with_internet(|| {
        let sandbox = Sandbox::new();
        vendors::link(&sandbox.folder("runtimes"));
        let maker = Maker::start(sandbox.user_home(), &runtime.parse().expect("it is known"));
        let sandbox = sandbox.with_env("SSL_CERT_FILE", &maker.internet.authority);
        let town =
            Town::in_sandbox(sandbox.with_env("NODE_EXTRA_CA_CERTS", &maker.internet.authority));
        town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
        journey(&town, &maker, runtime);
    });
}

#[track_caller]
fn assert_answers(town: &Town, agent: &str) {
    let outcome = town.outcome(&town.ask(agent, "Hello"));
    assert_eq!(outcome["text"], ANSWER, "{outcome}");
}

#[track_caller]
fn assert_signed_in(maker: &Maker) {
    wait_for("the owner's file to hold the latest token", || maker.is_signed_in().then_some(()));
    assert_eq!(maker.reuses(), 0);
}

fn eight_wake_together(town: &Town, maker: &Maker, runtime: &str) {
    town.must("settings.set", json!({ "maxAwake": 8 }));
    town.must("city.pause", json!({}));
    maker.answer_after(Duration::from_secs(2));
    let hire_and_ask = |number| {
        let name = format!("agent-{number}");
        town.must("agents.add", json!({ "name": name, "runtime": runtime }));
        town.ask(&name, "Hello")
    };
    let asked: Vec<_> = (1..=8).map(hire_and_ask).collect();
    town.must("city.resume", json!({}));
    for envelope in asked {
        // Eight at once can take longer than any one wait is allowed.
        let is_over = || {
            let outcome = town.must("ask.outcome", json!({ "envelopeId": envelope }));
            outcome["state"] != "queued" && outcome["state"] != "running"
        };
        let _ = (0..1_000).find(|_| {
            std::thread::sleep(Duration::from_millis(200));
            is_over()
        });
        let outcome = town.outcome(&envelope);
        assert_eq!(outcome["text"], ANSWER, "{outcome}");
    }
    assert_signed_in(maker);
    assert!(maker.renewals() >= 1);
}

fn a_check(town: &Town, maker: &Maker, runtime: &str) {
    maker.answer_after(SLOWLY);
    let status = town.must("runtimes.check", json!({ "runtime": runtime }));
    assert_eq!(status["readiness"], "ready", "{status}");
    assert_signed_in(maker);
    assert_answers(town, "ana");
    assert_signed_in(maker);
}

fn a_stop(town: &Town, maker: &Maker, _: &str) {
    maker.answer_after(SLOWLY);
    let asked = town.ask("ana", "Hello");
    wait_for("a renewal to begin", || (maker.renewals() > 0).then_some(()));
    town.must("agents.stop", json!({ "agent": "ana" }));
    town.outcome(&asked);
    assert_signed_in(maker);
    assert_answers(town, "ana");
    assert_signed_in(maker);
}

fn a_stop_with_no_cage(town: &Town, maker: &Maker, runtime: &str) {
    town.must("agents.update", json!({ "agent": "ana", "caged": false }));
    a_stop(town, maker, runtime);
}

fn the_owners_terminal(town: &Town, maker: &Maker, _: &str) {
    maker.renew_for_the_owner();
    assert_answers(town, "ana");
    maker.renew_for_the_owner();
    assert_answers(town, "ana");
    assert_eq!(maker.renewals(), 2);
    maker.renew_for_the_owner_at_the_next_request();
    assert_answers(town, "ana");
    assert_signed_in(maker);
}

fn one_that_has_ended(town: &Town, maker: &Maker, _: &str) {
    maker.revoke();
    let outcome = town.outcome(&town.ask("ana", "Hello"));
    assert_eq!(outcome["error"]["code"], "signed_out", "{outcome}");
    maker.renew_for_the_owner();
    assert_answers(town, "ana");
}

macro_rules! journeys {
    ($($journey:ident: $($test:ident = $runtime:literal),*;)*) => {$(
        mod $journey {$(
            #[test]
            fn $test() {
                super::signed_in($runtime, super::$journey);
            }
        )*}
    )*};
    ($($journey:ident),*) => {
        journeys!($($journey: full_claude = "claude", full_codex = "codex", full_opencode = "opencode",
            full_kimi = "kimi", full_gemini = "gemini";)*);
    };
}

journeys!(eight_wake_together, a_check, a_stop, the_owners_terminal, one_that_has_ended);
journeys!(a_stop_with_no_cage: full_claude = "claude", full_codex = "codex", full_gemini = "gemini";);

#[test]
fn codex_keeps_a_renewal_that_it_could_not_have_saved_in_its_cage() {
    signed_in("codex", |town, maker, _| {
        assert_answers(town, "ana");
        assert_signed_in(maker);
        assert_eq!(maker.renewals(), 1);
    });
}
