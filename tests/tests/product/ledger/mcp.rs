//! `mcp --toolset polis`, in place of the Polis tool's own server.

use std::{sync::Barrier, thread};

use serde_json::{Value, json};

use super::{POLIS, Shop};
use crate::{
    cli::each,
    mcp::Editor,
    town::{always, assert_has, items, text},
};

const SERVER: &str = "exec agents-city mcp --toolset polis";

fn ours(shop: &Shop) -> Editor {
    Editor::start(shop.line(SERVER))
}

fn keys(map: &Value) -> Vec<&String> {
    map.as_object().unwrap().keys().collect()
}

#[test]
fn a_polis_client_changes_one_line() {
    let shops = [(); 2].map(|()| Shop::without_ledger(&[]));
    shops.iter().for_each(|shop| drop(shop.polis("init --project-root . --agent-id codex-shop")));
    let theirs = shops[0].line(&format!("exec {} mcp", shell_words::quote(POLIS)));
    let mut editors = [Editor::start(theirs), ours(&shops[1])];

    let [theirs, ours] =
        editors.each_mut().map(|it| it.request("tools/list", json!({}))["tools"].take());
    for tool in items(&theirs) {
        let (schema, same) =
            (&tool["inputSchema"], items(&ours).iter().find(|it| it["name"] == tool["name"]));
        let same = &same.unwrap()["inputSchema"];
        assert_eq!(same["required"], schema["required"], "{tool}");
        assert!(
            keys(&schema["properties"]).iter().all(|it| same["properties"].get(it).is_some()),
            "{tool}"
        );
    }
    let [theirs, ours] =
        editors.each_mut().map(|it| it.request("resources/list", json!({}))["resources"].take());
    assert_eq!(each(&ours, "uri"), each(&theirs, "uri"));

    let (who, id) = ("codex-shop", json!({ "contract_id": "login" }));
    for (tool, input) in [
        ("add_guardrail", json!({ "text": "Tests pass", "tags": ["rust"] })),
        (
            "open_contract",
            json!({ "title": "Login", "opened_by": who, "required_tags": ["rust"], "deadline": "soon" }),
        ),
        ("open_contract", json!({ "title": "Search", "opened_by": who })),
        ("list_contracts", json!({})),
        ("route", id.clone()),
        ("context", id),
        ("claim_contract", json!({ "contract_id": "login", "citizen": who })),
        ("reserve", json!({ "citizen": who, "paths": ["src"], "ttl_minutes": 5 })),
        ("reservations", json!({})),
        ("release", json!({ "citizen": who })),
        ("settle_contract", json!({ "contract_id": "login", "quality": 5 })),
        ("abandon_contract", json!({ "contract_id": "search", "reason": "No time" })),
        ("status", json!({})),
    ] {
        let [theirs, ours] =
            editors.each_mut().map(|it| it.call(&format!("polis_{tool}"), input.clone()).unwrap());
        for key in keys(&theirs) {
            assert!(ours.get(key).is_some(), "{tool} lacks {key}: {ours}");
        }
        for key in
            ["contract_id", "guardrail_id", "owner", "released", "citizens", "settled_contracts"]
        {
            assert_eq!(ours[key], theirs[key], "{tool}");
        }
        assert!(ours["path"].as_str().is_none_or(|path| shops[1].has(path)), "{ours}");
    }

    let read = |editor: &mut Editor, uri| {
        text(&editor.request("resources/read", json!({ "uri": uri }))["contents"][0]["text"])
            .to_owned()
    };
    let [theirs, ours]: [Value; 2] =
        editors.each_mut().map(|it| serde_json::from_str(&read(it, "polis://state")).unwrap());
    assert_eq!(keys(&ours), keys(&theirs));
    assert_eq!(ours["settled"][0]["verified"], false);
    assert_eq!(
        read(&mut editors[1], "polis://constitution"),
        read(&mut editors[0], "polis://constitution").trim()
    );
    assert_has(&read(&mut editors[1], "polis://replay"), "5, not checked");
    assert!(!read(&mut editors[1], "polis://replay/redacted").to_lowercase().contains("login"));
    editors.into_iter().for_each(Editor::close);
}

#[test]
fn a_polis_client_is_only_ever_an_external_agent() {
    let shop = Shop::with(&["ana", "bo"]);
    shop.town.script("bot", always(json!([{ "say": "Here." }])));
    let open = |by: &str| json!({ "title": "Login", "opened_by": by });
    let mut editor = ours(&shop);
    for (name, says) in
        [("owner", "not a citizen"), ("seat", "not a citizen"), ("bot", "is launched")]
    {
        assert_has(&editor.call("polis_open_contract", open(name)).unwrap_err(), says);
    }
    editor.call("polis_open_contract", open("ana")).unwrap();
    editor
        .call("polis_claim_contract", json!({ "contract_id": "login", "citizen": "ana" }))
        .unwrap();
    for (tool, input, says) in [
        (
            "claim",
            json!({ "contract_id": "login", "citizen": "bo", "force": true }),
            "already held",
        ),
        (
            "settle",
            json!({ "contract_id": "login", "by": "bo", "quality": 5 }),
            "own external agent",
        ),
        ("settle", json!({ "contract_id": "login", "by": "ana", "quality": 99 }), "quality"),
        (
            "settle",
            json!({ "contract_id": "../../index", "by": "ana", "quality": 5 }),
            "not a task id",
        ),
    ] {
        assert_has(&editor.call(&format!("polis_{tool}_contract"), input).unwrap_err(), says);
    }
    editor.close();

    let token = shop.city("agents token --agent bo");
    let mut pinned = Editor::start(
        shop.town.sandbox.cli(["mcp", "--toolset", "polis"]).token(text(&token["token"])),
    );
    assert_has(&pinned.call("polis_open_contract", open("ana")).unwrap_err(), "acts only as bo");
    pinned.call("polis_open_contract", open("bo")).unwrap();
    pinned.close();
    assert_eq!(each(&shop.city("task list"), "openedBy"), ["bo", "ana"]);
}

#[test]
fn full_sixteen_polis_clients_adopt_one_ledger_and_give_each_contract_one_owner() {
    let shop = Shop::without_ledger(&[]);
    let names: Vec<_> = (0..16).map(|n| format!("agent-{n}")).collect();
    for name in &names {
        shop.write(&format!("citizens/{name}/capability_card.yml"), format!("agent_id: {name}\n"));
    }
    for round in 0..20 {
        shop.write(&format!("contracts/open/c{round}.md"), "# Race\n");
    }
    let start = Barrier::new(names.len());
    let race = |name: &String, server| {
        let mut editor = Editor::start(server);
        let won = (0..20).filter(|round| {
            let claim = json!({ "contract_id": format!("c{round}"), "citizen": name });
            start.wait();
            editor.call("polis_claim_contract", claim).is_ok()
        });
        let won: Vec<_> = won.map(|round| (round, name.clone())).collect();
        editor.close();
        won
    };
    let winners: Vec<_> = thread::scope(|scope| {
        let racers = names.iter().map(|name| {
            let server = shop.line(SERVER);
            scope.spawn(move || race(name, server))
        });
        racers.collect::<Vec<_>>().into_iter().flat_map(|racer| racer.join().unwrap()).collect()
    });
    assert_eq!(winners.len(), 20);
    for (round, name) in winners {
        assert_has(&shop.read(&format!("contracts/open/c{round}.md")), &format!("owner: {name}\n"));
    }
    assert_eq!(each(&shop.city("cities list"), "name"), ["Product", "shop"]);
}
