use std::fs;

use city_protocol::Code;
use serde_json::{Value, json};

use crate::town::{Town, assert_has, assert_refused, items, text};

fn map(town: &Town) -> Value {
    town.must("map.get", json!({}))
}

#[test]
fn only_work_that_passed_its_check_counts_and_each_decision_counts_once() {
    let mut town = Town::with(&["ana", "bo", "cy"]);
    let failed = town.deliberating(json!({}));
    town.play(&failed, &[("owner", "decide")]);
    town.verb(&failed, "bo", "verify", json!({ "result": "fail" })).unwrap();
    let passed = town.deliberating(json!({}));
    town.play(&passed, &[("owner", "decide")]);
    assert_eq!(map(&town)["verifiedWork"], json!({}));

    town.play(&passed, &[("bo", "verify")]);
    assert_eq!(map(&town)["verifiedWork"], json!({ "ana": 1 }));

    let third = town.deliberating(json!({}));
    town.verb(&third, "owner", "decide", json!({ "executor": "cy" })).unwrap();
    town.play(&third, &[("bo", "verify"), ("owner", "close")]);
    town.while_stopped(|_| ());
    assert_eq!(map(&town)["verifiedWork"], json!({ "ana": 2, "cy": 1 }));
    assert_refused(town.call("ana", "map.get", json!({})), Code::Forbidden, "");
}

#[test]
fn districts_and_gates_follow_the_files_and_a_fault_stops_nothing() {
    let town = Town::with(&["Front Desk", "bo", "cy"]);
    town.mount("bo", "Ledger Books/notes.md", "");
    town.mount("front-desk", "Ledger Books/notes.md", "");
    let new = map(&town);
    assert_eq!((&new["faults"], &new["gates"]), (&json!([]), &json!([])));

    let write = |name, text: &[u8]| fs::write(town.folder.join(name), text).unwrap();
    write("units.yml", b"units:\r\n  - id: shop ; name: Shop ; color: 3fb8a0\r\n  - id: books\r\n");
    write(
        "parcels.yml",
        b"repos:\n  Ledger Books:\n    - unidad: books\n  Front Desk:\n    - ruta: a ; unidad: books\n    - unidad: shop\n  cy:\n    - unidad: moon\n",
    );
    write("roads.json", br#"{ "roads": [{ "id": "a", "address": "acme/legal" }], "version": 1 }"#);
    let drawn = map(&town);
    assert_eq!(
        drawn["districts"],
        json!([
            { "id": "shop", "name": "Shop", "colour": "#3fb8a0", "agents": ["front-desk"] },
            { "id": "books", "name": "books", "colour": "#c8b48a", "agents": ["bo"] },
        ])
    );
    assert_eq!(drawn["gates"], json!([{ "name": "legal", "address": "acme/legal" }]));
    let [fault] = items(&drawn["faults"]) else { panic!("{drawn}") };
    assert!(text(&fault["path"]).ends_with("parcels.yml"));
    assert_eq!(fault["line"], 8);
    assert_has(text(&fault["message"]), "moon");

    write("units.yml", b"units:\n  - id: caf\xe9\n");
    let damaged = map(&town);
    assert_eq!((&damaged["faults"][0]["line"], &damaged["gates"]), (&json!(2), &drawn["gates"]));
    town.must("agents.add", json!({ "name": "di", "runtime": "external" }));

    for name in ["units.yml", "parcels.yml", "roads.json"] {
        fs::remove_file(town.folder.join(name)).unwrap();
    }
    assert_eq!(map(&town)["faults"], json!([]));
}
