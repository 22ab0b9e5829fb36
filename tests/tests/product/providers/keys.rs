//! A key goes only to the address that it was given for.

use std::fs;

use city_protocol::Code;
use city_tests::with_internet;
use serde_json::json;

use super::{LOOK, Office};
use crate::town::{assert_has, files, text};

const KEY: &str = "the-firms-key";
const GATEWAY: &str = "model.test";

#[test]
fn full_a_gateway_in_the_owners_variables_is_named_and_used_once_they_say_so() {
    with_internet(|| {
        let office = Office::with(&[
            ("ANTHROPIC_BASE_URL", "https://model.test"),
            ("ANTHROPIC_AUTH_TOKEN", KEY),
        ]);
        let sandbox = &office.town.sandbox;
        let said = sandbox.cli(["runtimes", "check", "claude"]).run().with_code(1).stdout;
        assert_has(&said, "model.test, in ANTHROPIC_BASE_URL and ANTHROPIC_AUTH_TOKEN");
        assert!(!said.contains("not signed in") && !said.contains(KEY), "{said}");
        sandbox.json(["agents", "add", "ana"]);
        assert_has(&office.failed("ana"), "ANTHROPIC_BASE_URL");

        // While it has no key, Claude Code greets its maker.
        let reached_by_a_turn = |key: &str| {
            let before = office.internet.heard("tls").len();
            assert_eq!(office.answered("ana")[0], key);
            let mut hosts = office.internet.heard("tls").split_off(before);
            hosts.dedup();
            hosts
        };
        let status = sandbox.json(["runtimes", "gateway", "claude"]);
        assert_eq!(
            [&status["readiness"], &status["gateway"]["inUse"]],
            [&json!("ready"), &json!(true)]
        );
        assert_eq!(reached_by_a_turn(KEY), [GATEWAY]);

        sandbox.json(["runtimes", "key", "claude", "--remove"]);
        let status = sandbox.cli(["runtimes", "key", "claude"]).stdin("a-newer-key").json();
        assert_eq!(status["keyAddress"], "https://model.test");
        assert_eq!(reached_by_a_turn("a-newer-key"), [GATEWAY]);
    });
}

#[test]
fn a_key_stays_with_its_address_when_the_runtimes_settings_come_to_name_another() {
    with_internet(|| {
        let office = Office::with(&[]);
        let sandbox = &office.town.sandbox;
        sandbox.cli(["runtimes", "key", "claude"]).stdin("the-makers-key").json();
        let env = json!({ "ANTHROPIC_BASE_URL": "https://shop.test", "ANTHROPIC_AUTH_TOKEN": KEY });
        sandbox.write(".claude/settings.json", json!({ "env": env }).to_string());
        sandbox.json(["agents", "add", "ana"]);
        assert_eq!(office.answered("ana")[0], "the-makers-key");
        assert_eq!(office.hosts(), ["api.anthropic.com"]);

        // Outside a cage, Claude Code greets the host in its settings before it is given the key.
        sandbox.json(["agents", "add", "bo", "--cage", "off"]);
        assert_eq!(office.answered("bo")[0], "the-makers-key");
        assert!(office.internet.heard("page").iter().all(|it| !it.contains("the-makers-key")));
    });
}

#[test]
fn a_key_from_the_first_release_waits_while_it_may_be_meant_for_a_gateway() {
    with_internet(|| {
        let mut office = Office::with(&[("ANTHROPIC_BASE_URL", "https://model.test")]);
        office.town.sandbox.cli(["runtimes", "key", "claude"]).stdin(KEY).json();
        office.town.sandbox.json(["agents", "add", "ana"]);
        office.town.while_stopped(|town| {
            let file = town.sandbox.home().join(".runtime/settings.json");
            fs::write(file, json!({ "secrets": ["key/claude"] }).to_string()).unwrap();
        });
        assert_has(&office.failed("ana"), "Give the key again");
        assert_eq!(office.hosts(), [""; 0]);
    });
}

fn works_on_an_added_provider(runtime: &str, dialect: &str) {
    let office = Office::with(&[]);
    office.sign_in(runtime);
    let sandbox = &office.town.sandbox;
    let add = ["providers", "add", GATEWAY, "--name", "Our firm", "--dialect", dialect, "--key"];
    let added = sandbox.cli(add).stdin(format!("{KEY}\r\n")).json();
    assert_eq!([&added["id"], &added["hasKey"]], [&json!("our-firm"), &json!(true)]);
    let choice = ["--runtime", runtime, "--provider", "Our firm", "--model", "firm-large"];
    sandbox.json([&["agents", "add", "ana"][..], &choice].concat());
    assert_eq!(office.answered("ana"), [KEY, "firm-large"]);
    assert_eq!(office.hosts(), [GATEWAY]);
    let has_key = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(KEY);
    let holders = files(sandbox.user_home()).into_iter().filter(|(_, bytes)| has_key(bytes));
    assert_eq!(
        Vec::from_iter(holders.map(|it| it.0)),
        [sandbox.home().join(".runtime/secrets.json")]
    );

    sandbox.json(["providers", "remove", "our-firm"]);
    assert_has(&office.failed("ana"), "no provider");
    assert_eq!(office.hosts(), [GATEWAY]);
}

macro_rules! on_a_provider {
    ($($test:ident: $runtime:literal $dialect:literal,)*) => {$(
        #[test]
        fn $test() {
            with_internet(|| works_on_an_added_provider($runtime, $dialect));
        }
    )*};
}

on_a_provider! {
    claude_works_on_an_added_provider: "claude" "anthropic",
    full_codex_works_on_an_added_provider: "codex" "openai",
    full_opencode_works_on_an_added_provider: "opencode" "openai",
    full_opencode_works_on_a_provider_like_anthropic: "opencode" "anthropic",
    full_kimi_works_on_an_added_provider: "kimi" "openai",
    full_gemini_works_on_an_added_provider: "gemini" "gemini",
}

#[test]
fn full_an_agent_on_an_added_provider_is_not_shown_the_owners_sign_in() {
    with_internet(|| {
        let office = Office::with(&[]);
        office.sign_in("claude");
        let (town, sandbox) = (&office.town, &office.town.sandbox);
        sandbox.write(".claude/.credentials.json", "{}");
        sandbox.json(["providers", "add", GATEWAY, "--name", "Firm", "--dialect", "anthropic"]);
        sandbox.json(["agents", "add", "ana"]);
        sandbox.json(["agents", "add", "bo", "--provider", "firm", "--model", "firm-large"]);
        for (agent, is_shown) in [("ana", true), ("bo", false)] {
            town.outcome(&town.ask(agent, LOOK));
            let listed = office.model.requests().pop().unwrap().results.concat();
            assert_has(&listed, "Looked.");
            assert_eq!(listed.contains(".credentials.json"), is_shown, "{listed}");
        }
    });
}

#[test]
fn no_edit_and_no_slip_sends_a_providers_key_or_its_agents_elsewhere() {
    with_internet(|| {
        let mut office = Office::with(&[]);
        office.sign_in("claude");
        let sandbox = &office.town.sandbox;
        let add = |address| {
            sandbox.cli(["providers", "add", address, "--name", "Firm", "--dialect", "anthropic"])
        };
        let add_with_key =
            ["providers", "add", GATEWAY, "--name", "Firm", "--dialect", "anthropic", "--key"];
        sandbox.cli(add_with_key).stdin(KEY).json();
        assert_eq!(add("https://model.test/v1/").json()["hasKey"], true);
        assert_eq!(add("shop.test").json()["hasKey"], false);
        sandbox.cli(add_with_key).stdin(KEY).json();

        sandbox.json(["seat", "--provider", "firm", "--model", "firm-large"]);
        let ana = sandbox.json(["agents", "add", "ana"]);
        assert_eq!(
            [&ana["runtime"], &ana["provider"], &ana["model"]],
            ["claude", "firm", "firm-large"]
        );
        let refusal =
            sandbox.refusal(["agents", "update", "--agent", "ana", "--runtime", "gemini"]);
        assert_has(&refusal.message, "cannot use the provider Firm");
        assert_eq!(sandbox.refusal(["seat", "--provider", "frim"]).code, Code::NotFound);

        let card = office.town.folder.join("tester.md");
        let slip =
            fs::read_to_string(&card).unwrap().replace("provider.ana: firm", "provider.ana: frim");
        fs::write(&card, slip).unwrap();
        assert_has(&office.failed("ana"), "no provider");

        office.town.while_stopped(|town| {
            let file = town.sandbox.home().join(".runtime/settings.json");
            let mut stored: serde_json::Value =
                serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
            stored["providers"]["firm"]["address"] = "https://shop.test".into();
            fs::write(file, stored.to_string()).unwrap();
        });
        assert_has(&office.failed("seat"), "given for another address");
        assert!(office.internet.heard("page").iter().all(|request| !request.contains(KEY)));
        office.town.sandbox.json(["reset"]);
        assert_eq!(text(&office.town.sandbox.json(["seat"])["provider"]), "firm");
    });
}

#[test]
fn full_opencodes_free_model_is_used_only_once_it_is_chosen() {
    with_internet(|| {
        let office = Office::with(&[]);
        let (town, sandbox) = (&office.town, &office.town.sandbox);
        sandbox.json(["agents", "add", "ana", "--runtime", "opencode"]);
        assert_has(&office.failed("ana"), "you have not chosen one of the free models");
        let hosts = || town.must("agents.receipts", json!({ "agent": "ana" }))["hosts"].take();
        let has_reached = || {
            crate::town::items(&hosts())
                .iter()
                .any(|it| it["host"] == "opencode.ai" && it["passage"] == "provider")
        };
        assert!(!has_reached());

        let sign_in = json!({ "anthropic": { "type": "api", "key": KEY } });
        sandbox.write(".local/share/opencode/auth.json", sign_in.to_string());
        assert_eq!(office.answered("ana")[0], KEY);
        assert!(!has_reached());

        let status = town.must("runtimes.check", json!({ "runtime": "opencode" }));
        let mut models = crate::town::items(&status["models"]).iter().map(|it| text(&it["id"]));
        let free = models.find(|id| id.starts_with("opencode/")).unwrap();
        sandbox.json(["agents", "update", "--agent", "ana", "--model", free]);
        town.ask("ana", "And now?");
        city_tests::sandbox::wait_for("its host to be tried", || has_reached().then_some(()));
    });
}
