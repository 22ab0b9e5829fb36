//! Settings files that were mistyped or lost.

use std::fs;

use city_protocol::Code;
use serde_json::json;

use super::lived_in;
use crate::town::{Town, always, assert_has, assert_refused};

#[test]
fn no_agent_starts_while_a_limit_cannot_be_read() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "say": "Done." }])));
    let (own, shared) =
        (town.folder.join("city.yml"), town.sandbox.home().join(".runtime/settings.json"));
    let clean = fs::read_to_string(&own).unwrap();
    for (file, slip, line, mended) in [
        (&own, format!("{clean}budget_cots: 2\n"), 9, format!("{clean}budget_cost = 2\n")),
        (&shared, "{\n\"max_awake\": 1}".into(), 2, "\u{feff}{\"maxAwake\": 1}".into()),
        (&shared, "{\n\"maxAwake\": 0}".into(), 2, "{\"mine\": 1}".into()),
        (&shared, "{\n\n\"maxAwake\": 1,}".into(), 3, "{\"maxAwake\": 2}".into()),
    ] {
        fs::write(file, slip).unwrap();
        let status = town.must("city.status", json!({}));
        assert_eq!(
            (&status["paused"], &status["faults"][0]["line"]),
            (&json!("settings"), &json!(line))
        );
        let asked = town.ask("ana", "Hello");
        town.until_presence("ana", "paused");
        assert_refused(
            town.call("owner", "city.resume", json!({})),
            Code::Damaged,
            &format!("line {line}"),
        );

        fs::write(file, mended).unwrap();
        town.sandbox.json(["verify"]);
        assert_eq!(town.outcome(&asked)["text"], "Done.");
    }
    assert_eq!(town.sandbox.json(["budget"])["limits"]["cost"], 2.0);
    assert_eq!(town.must("settings.get", json!({}))["maxAwake"], 2);
}

#[test]
fn a_city_whose_city_yml_was_emptied_keeps_its_conversations_its_budget_and_its_pause() {
    let (mut town, _) = lived_in();
    town.must("budget.set", json!({ "cost": 2 }));
    town.must("city.pause", json!({}));
    let (path, before) = (town.folder.join("city.yml"), town.must("city.status", json!({})));
    let clean = fs::read_to_string(&path).unwrap();
    town.while_stopped(|_| fs::write(&path, "").unwrap());

    let status = town.must("city.status", json!({}));
    for key in ["city", "budget", "paused"] {
        assert_eq!(status[key], before[key]);
    }
    assert_has(&town.transcript("cy", "chat:main").unwrap().to_string(), "Noted for ever.");
    assert_has(&town.sandbox.cli(["verify"]).run().with_code(1).stdout, "city.yml");
    assert_eq!(fs::read_to_string(&path).unwrap(), "");
    town.sandbox.json(["verify", "--accept"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), clean);
}
