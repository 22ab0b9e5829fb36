//! Capability cards, the router as it learns, and its benchmark.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, items, text};

/// The external `ana` and `bo`, who claim to be equally good at Rust.
pub fn twins() -> Town {
    let town = Town::with(&[]);
    for name in ["ana", "bo"] {
        let agent = json!({ "name": name, "runtime": "external", "tags": { "rust": 4 } });
        town.must("agents.add", agent);
    }
    town
}

/// Opens a task that is given to nobody, unless `fields` say otherwise.
pub fn open(town: &Town, mut fields: Value) -> String {
    fields["title"] = "Port the parser".into();
    fields["hold"] = fields["agent"].is_null().into();
    text(&town.must("task.open", fields)["id"]).to_owned()
}

pub fn score(routing: &Value, agent: &str) -> Value {
    items(&routing["scores"]).iter().find(|it| it["agent"] == agent).unwrap().clone()
}

/// An agent does a Rust task, and `judge` scores it.
fn settle(town: &Town, agent: &str, judge: &str, quality: u8) {
    let id = open(town, json!({ "tags": ["rust"] }));
    town.call(agent, "task.claim", json!({ "taskId": id })).unwrap();
    town.call(judge, "task.settle", json!({ "taskId": id, "quality": quality })).unwrap();
}

#[test]
fn a_role_gives_the_starting_tags_and_an_edit_changes_the_hash_and_lasts() {
    let mut town = Town::with(&[]);
    town.sandbox.json(["agents", "add", "Ana", "--role", "dev", "--runtime", "codex"]);
    let first = town.sandbox.json(["card", "list"])[0].take();
    assert_eq!(first["tags"], json!({ "code": 4, "debugging": 4, "testing": 3 }));
    assert_eq!(first["vendor"], "openai");

    let line = r#"agents-city card set Ana --tag 'Rust, "unsafe"=5' --untag code --cost high \
        --evidence 'testing=C:\Users: yes' --json"#;
    let edited = town.sandbox.shell(line).run().with_code(0).json();
    assert_eq!(edited["tags"], json!({ "debugging": 4, "rust, \"unsafe\"": 5, "testing": 3 }));
    assert_ne!(edited["contentHash"], first["contentHash"]);
    let file = town.folder.join("_polis/citizens/ana/capability_card.yml");
    assert_has(&fs::read_to_string(file).unwrap(), text(&edited["contentHash"]));

    town.kill();
    assert_eq!(town.must("card.show", json!({ "agent": "ana" })), edited);
    assert_has(&town.sandbox.cli(["card", "show", "ana"]).text(), text(&edited["contentHash"]));
    let none: Value = edited["tags"].as_object().unwrap().keys().map(|it| (it, ())).collect();
    assert_eq!(town.must("card.set", json!({ "agent": "ana", "tags": none }))["tags"], json!({}));
}

#[test]
fn only_the_owner_changes_a_card_or_what_is_trusted() {
    let town = twins();
    let boast = json!({ "agent": "ana", "tags": { "rust": 5 } });
    assert_refused(town.call("ana", "card.set", boast), Code::Forbidden, "owner");
    let trust = json!({ "trustSelfScores": true });
    assert_refused(town.call("ana", "routing.set", trust), Code::Forbidden, "owner");
    let wild = json!({ "agent": "ana", "tags": { "rust": 99 }, "cost": "low" });
    assert_refused(town.call("owner", "card.set", wild), Code::InvalidInput, "1 to 5");
    assert_eq!(town.must("card.list", json!({}))[0]["cost"], "medium");
}

#[test]
fn the_router_learns_as_a_task_settles_explains_itself_and_can_be_overridden() {
    let mut town = twins();
    let id = open(&town, json!({ "tags": ["rust"] }));
    assert_eq!(town.sandbox.json(["route", &id])["recommendation"], "ana");

    settle(&town, "bo", "owner", 5);
    let learnt = town.sandbox.json(["route", &id]);
    assert_eq!(learnt["recommendation"], "bo");
    let file = format!("_polis/contracts/open/{id}.md");
    let words = town.sandbox.cli(["route", "--contract", &file, "--explain"]).text();
    assert_has(&words, "On “rust”: rated 4 of 5; 1 task, scored 5.");
    town.kill();
    assert_eq!(town.sandbox.json(["route", &id, "--apply"]), learnt);

    let task = town.must("task.show", json!({ "taskId": id }));
    assert_eq!((&task["owner"], &task["assignment"]["routing"]), (&json!("bo"), &learnt));
    assert_eq!(town.must("task.assign", json!({ "taskId": id, "agent": "ana" }))["owner"], "ana");
}

#[test]
fn a_self_score_moves_epsilon_but_not_bayes_until_the_owner_trusts_it() {
    let town = twins();
    let id = open(&town, json!({ "tags": ["rust"] }));
    let route = |policy| town.sandbox.json(["route", &id, "--policy", policy]);
    let before = route("bayes");
    settle(&town, "bo", "bo", 5);
    assert_eq!(route("bayes"), before);
    assert_eq!(score(&route("epsilon"), "bo")["total"], 0.5475);

    town.sandbox.json(["routing", "--trust-self-scores", "true"]);
    assert_eq!(route("bayes")["recommendation"], "bo");
    town.sandbox.json(["routing", "--trust-self-scores", "false"]);
    assert_eq!(route("bayes"), before);
}

#[test]
fn cost_absence_other_work_and_missing_folders_each_turn_the_choice() {
    let town = twins();
    let pick = |fields| {
        town.must("routing.explain", json!({ "taskId": open(&town, fields) }))["recommendation"]
            .take()
    };
    town.mount("bo", "api/main.rs", "");
    assert_eq!(pick(json!({})), "ana");
    assert_eq!(pick(json!({ "mounts": ["api"] })), "bo");

    town.must("card.set", json!({ "agent": "ana", "cost": "high" }));
    assert_eq!([pick(json!({})), pick(json!({ "costCeiling": "high" }))], ["bo", "ana"]);

    town.must("card.set", json!({ "agent": "bo", "away": true }));
    let refusal = town.sandbox.refusal(["route", &open(&town, json!({})), "--apply"]);
    assert_has(&refusal.message, "ana has a high cost, and the task allows medium; bo is away");

    town.must("card.set", json!({ "agent": "bo", "away": false }));
    open(&town, json!({ "agent": "ana" }));
    assert_eq!(pick(json!({ "costCeiling": "high" })), "bo");
}

#[test]
fn a_crash_does_not_count_against_an_agent() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "exit": 3 }])));
    let next = json!({ "taskId": open(&town, json!({ "tags": ["rust"] })) });
    let before = town.must("routing.explain", next.clone());

    let id = open(&town, json!({ "tags": ["rust"], "agent": "ana" }));
    town.until_presence("ana", "trouble");
    town.must("task.abandon", json!({ "taskId": id }));
    assert_eq!(town.must("routing.explain", next), before);
}

#[test]
fn the_benchmark_needs_no_city_and_a_seed_repeats_it() {
    let sandbox = Sandbox::new();
    let bench = |seed| {
        let line = ["bench", "routing", "--seeds", "2", "--tasks", "30", "--seed", seed];
        sandbox.json(line)["results"].take()
    };
    assert_eq!(items(&bench("0")).len(), 20);
    assert_eq!(bench("0"), bench("0"));
    assert_ne!(bench("0"), bench("9"));
    assert!(!sandbox.home().exists());
}

#[test]
fn full_bayes_recovers_most_of_the_oracles_gain_whatever_the_cards_claim() {
    let bench = Sandbox::new().json(["bench", "routing", "--policy", "bayes"]);
    assert_eq!(bench["seeds"], 200);
    let targets =
        [("stock", 85), ("accurate", 92), ("random", 78), ("inverted", 85), ("braggart", 85)];
    for (cards, target) in targets {
        let row = items(&bench["results"]).iter().find(|it| it["cards"] == cards).unwrap();
        assert!(row["share"].as_f64().unwrap() >= f64::from(target), "{row}");
        assert!((1.0..4.0).contains(&row["cost"].as_f64().unwrap()), "{row}");
    }
}
