//! Finding a model on this computer, trying it, and working with it.

use city_tests::with_internet;
use serde_json::{Value, json};

use super::{
    Office,
    server::{Server, calling},
};
use crate::town::{assert_has, items, text};

/// Each model, with whether it is local.
fn models(provider: &Value) -> Vec<String> {
    items(&provider["models"])
        .iter()
        .map(|it| format!("{} {}", text(&it["id"]), it["local"]))
        .collect()
}

#[test]
fn servers_are_looked_for_only_when_the_owner_asks_and_each_model_is_judged() {
    with_internet(|| {
        let office = Office::with(&[]);
        let sandbox = &office.town.sandbox;
        assert_has(&sandbox.cli(["providers", "find"]).text(), "not running");
        let ollama = Server::ollama(&office.model);
        let listed = json!([
            { "id": "maker/able", "type": "llm", "state": "loaded", "loaded_context_length": 20_000 },
            { "id": "garbled", "type": "vlm", "state": "not-loaded" },
            { "id": "vectors", "type": "embeddings", "state": "not-loaded" },
        ]);
        let trials = json!({ "maker/able": calling(r#"{"path":"lease.pdf"}"#), "garbled": calling("{path") });
        let pages = json!({ "/v1/models": { "data": [] }, "/api/v0/models": { "data": listed }, "trials": trials });
        Server::start(1234, &office.model, pages);
        for command in ["status", "runtimes", "providers"] {
            sandbox.json([command]);
        }
        assert_eq!(*ollama.asked.lock().unwrap(), [""; 0]);

        // The stand-in internet has a web page on llama.cpp's port.
        let found = sandbox.json(["providers", "find"]);
        assert_eq!(
            Vec::from_iter(items(&found).iter().map(|it| text(&it["id"]))),
            ["ollama", "lm-studio"]
        );
        let local = ["able:latest true", "cramped:latest true", "chatty:1b true"];
        let elsewhere = ["large:cloud false", "oss:120b-cloud false", "renamed:latest false"];
        assert_eq!(models(&found[0]), [local, elsewhere].concat());
        assert_eq!(models(&found[1]), ["maker/able true", "garbled true"]);

        for (provider, model, code, says) in [
            ("ollama", "able", 0, "keeps 32768 tokens"),
            ("LM Studio", "maker/able", 0, "keeps 20000 tokens"),
            ("ollama", "cramped", 1, "keeps only 4096 tokens"),
            ("ollama", "chatty:1b", 1, "too weak: asked to use one tool"),
            ("lm-studio", "garbled", 1, "too weak: asked to use one tool"),
            ("ollama", "renamed", 1, "in Ollama's cloud"),
            ("ollama", "absent", 1, "Choose one of: able:latest"),
        ] {
            let ended = sandbox.cli(["providers", "try", provider, model]).run().with_code(code);
            assert_has(&(ended.stdout + &ended.stderr), says);
        }
        let again = sandbox.json(["providers", "find"]);
        let kept = items(&again).iter().find(|it| it["id"] == "ollama").unwrap();
        assert_eq!(
            (items(&again).len(), &kept["models"][0]["trial"]["callsTools"]),
            (2, &json!(true))
        );
    });
}

#[test]
fn a_private_city_refuses_every_model_that_is_not_on_this_computer() {
    with_internet(|| {
        let office = Office::with(&[]);
        office.sign_in("claude");
        let (sandbox, ollama) = (&office.town.sandbox, Server::ollama(&office.model));
        let forwarder = Server::start(
            4000,
            &office.model,
            json!({ "/v1/models": { "data": [{ "id": "able" }] } }),
        );
        sandbox.json(["providers", "find"]);
        sandbox.json(["providers", "add", "localhost:4000", "--name", "forwarder"]);
        sandbox.json(["providers", "add", "model.test", "--name", "firm"]);
        sandbox.json(["agents", "add", "ana"]);
        sandbox.json(["cities", "private"]);
        let reached = office.internet.heard("tls");
        assert_has(&office.failed("ana"), "This city is private");

        ollama.pages.lock().unwrap()["/api/tags"]["models"][0]["remote_model"] = "large".into();
        for (provider, model, says) in [
            ("firm", "able", "This city is private"),
            ("forwarder", "able", "may pass on what it is sent"),
            ("ollama", "large:cloud", "in Ollama's cloud"),
            ("ollama", "able", "in Ollama's cloud"),
            ("ollama", "cramped", "Context length"),
        ] {
            sandbox.json([
                "agents",
                "update",
                "--agent",
                "ana",
                "--provider",
                provider,
                "--model",
                model,
            ]);
            assert_has(&office.failed("ana"), says);
        }
        assert_eq!(office.internet.heard("tls"), reached);
        for server in [ollama, forwarder] {
            assert!(server.asked.lock().unwrap().iter().all(|line| line.starts_with("GET")));
        }
    });
}

fn works_in_a_private_city_with_no_account(runtime: &str) {
    let office = Office::with(&[]);
    let (town, ollama) = (&office.town, Server::ollama(&office.model));
    town.sandbox.json(["providers", "find"]);
    town.sandbox.json(["cities", "private"]);
    town.sandbox.json([
        "agents",
        "add",
        "ana",
        "--runtime",
        runtime,
        "--provider",
        "ollama",
        "--model",
        "able",
    ]);
    assert_eq!(office.answered("ana")[1], "able:latest");
    let tools = office.model.requests()[0].tools.join(" ");
    assert!(tools.contains("city_") && !tools.contains("web"), "{tools}");
    assert_has(
        &town.sandbox.cli(["conversation", "--agent", "ana"]).text(),
        "Nothing left this computer.",
    );
    let receipts = town.must("agents.receipts", json!({ "agent": "ana" }));
    let sent_to =
        items(&receipts["hosts"]).iter().filter(|it| it["sent"] != 0).map(|it| &it["host"]);
    assert_eq!(Vec::from_iter(sent_to), ["127.0.0.1:11434"]);

    // While it is awake, its model's name comes to stand for one in the cloud.
    ollama.pages.lock().unwrap()["/api/tags"]["models"][0]["remote_model"] = "large".into();
    assert_has(&office.failed("ana"), "in Ollama's cloud");
    assert_eq!([office.hosts(), office.internet.heard("dns")].concat(), [""; 0]);
}

#[test]
fn full_opencode_works_in_a_private_city_with_no_account() {
    with_internet(|| works_in_a_private_city_with_no_account("opencode"));
}

#[test]
fn full_kimi_works_in_a_private_city_with_no_account() {
    with_internet(|| works_in_a_private_city_with_no_account("kimi"));
}

#[test]
fn full_a_reply_that_runs_on_is_kept_and_said_to_be_cut() {
    with_internet(|| {
        let office = Office::with(&[]);
        let sandbox = &office.town.sandbox;
        let ollama =
            always_giving(&office, "opencode", &json!({ "content": "And so on" }), "length");
        assert_has(&office.failed("ana"), "cut its model's reply short");
        assert_has(&sandbox.cli(["conversation", "--agent", "ana"]).text(), "And so on");

        ollama.pages.lock().unwrap().as_object_mut().unwrap().remove("stream");
        office.answered("ana");
    });
}

/// Has ana's model give this to every request, until the pages' `stream` is removed.
fn always_giving(office: &Office, runtime: &str, delta: &Value, finish: &str) -> Server {
    let (sandbox, ollama) = (&office.town.sandbox, Server::ollama(&office.model));
    let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish });
    ollama.pages.lock().unwrap()["stream"] = json!({ "choices": [choice] });
    sandbox.json(["providers", "find"]);
    let choice = ["--runtime", runtime, "--provider", "ollama", "--model", "able"];
    sandbox.json([&["agents", "add", "ana"][..], &choice].concat());
    ollama
}

fn a_model_that_goes_in_circles_is_stopped(runtime: &str, tool: &str) {
    let office = Office::with(&[]);
    let function =
        json!({ "name": tool, "arguments": r#"{"command": "ls", "description": "Look"}"# });
    let call = json!({ "index": 0, "id": "call", "type": "function", "function": function });
    let ollama = always_giving(&office, runtime, &json!({ "tool_calls": [call] }), "tool_calls");
    assert_has(&office.failed("ana"), "kept repeating the same steps");

    ollama.pages.lock().unwrap().as_object_mut().unwrap().remove("stream");
    office.answered("ana");
}

#[test]
fn full_a_weak_model_that_repeats_a_command_is_stopped_on_opencode() {
    with_internet(|| a_model_that_goes_in_circles_is_stopped("opencode", "bash"));
}

#[test]
fn full_a_weak_model_that_keeps_calling_no_tool_is_stopped_on_opencode() {
    with_internet(|| a_model_that_goes_in_circles_is_stopped("opencode", "imagined"));
}

#[test]
fn full_a_weak_model_that_repeats_a_command_is_stopped_on_kimi() {
    with_internet(|| a_model_that_goes_in_circles_is_stopped("kimi", "Bash"));
}

#[test]
fn full_a_weak_model_that_says_nothing_has_not_answered() {
    with_internet(|| {
        let office = Office::with(&[]);
        always_giving(&office, "opencode", &json!({ "content": "" }), "stop");
        assert_has(&office.failed("ana"), "its model gave no reply");
    });
}

#[test]
fn a_weak_model_that_was_never_tried_is_measured_before_it_is_sent_anything() {
    with_internet(|| {
        let office = Office::with(&[]);
        let (sandbox, ollama) = (&office.town.sandbox, Server::ollama(&office.model));
        let running = ollama.pages.lock().unwrap()["/api/ps"].take();
        ollama.pages.lock().unwrap()["loaded"] = running;
        sandbox.json(["providers", "find"]);
        sandbox.json(["agents", "add", "ana", "--provider", "ollama", "--model", "cramped"]);
        assert_has(&office.failed("ana"), "keeps only 4096 tokens");
    });
}
