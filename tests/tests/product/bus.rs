//! Who may use the bus, with how much, and what each may then do.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
};

use city_protocol::{
    Code,
    commands::{self, Who},
};
use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket, client::IntoClientRequest};

use crate::town::{Town, assert_has, assert_refused, fields, files, items, text};

/// `127.0.0.1:PORT` of the sandbox's own core.
fn address(sandbox: &Sandbox) -> String {
    sandbox.endpoint().url.split('/').nth(2).unwrap().to_owned()
}

pub fn connect(
    sandbox: &Sandbox,
    header: Option<(&'static str, &str)>,
) -> Option<WebSocket<TcpStream>> {
    let address = address(sandbox);
    let mut request = format!("ws://{address}/bus").into_client_request().unwrap();
    if let Some((name, value)) = header {
        request.headers_mut().insert(name, value.parse().unwrap());
    }
    tungstenite::client(request, TcpStream::connect(address).unwrap()).ok().map(|(it, _)| it)
}

pub fn exchange(socket: &mut WebSocket<TcpStream>, frame: &Value) -> Value {
    socket.send(Message::text(frame.to_string())).unwrap();
    serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap()
}

fn hello(token: &str) -> Value {
    json!({ "type": "hello", "token": token })
}

#[test]
fn a_wrong_token_or_no_hello_is_refused_and_the_connection_closed() {
    let town = Town::with(&["ana"]);
    let token = town.must("agents.token", json!({ "agent": "ana" }))["token"].take();
    let joined = town.join("ana");
    town.must("agents.remove", json!({ "agent": "ana" }));
    let after_removal = town.call_with(&joined, "committee.list", json!({}));
    assert_refused(after_removal, Code::Unauthenticated, "not known");

    let request = json!({ "type": "request", "id": "1", "command": "cities.list" });
    for first in [hello(""), hello("wrong"), hello(text(&token)), request] {
        let mut socket = connect(&town.sandbox, None).unwrap();
        assert_eq!(exchange(&mut socket, &first)["error"]["code"], "unauthenticated");
        assert!(!socket.read().is_ok_and(|message| message.is_text()));
    }
}

#[test]
fn another_sites_origin_or_host_is_turned_away() {
    let sandbox = Sandbox::new();
    let own = address(&sandbox);
    let rebound = own.replace("127.0.0.1", "site.example");
    for (name, value, admitted) in [
        ("origin", format!("http://{own}"), true),
        ("origin", "tauri://localhost".to_owned(), true),
        ("origin", format!("http://{rebound}"), false),
        ("origin", "http://127.0.0.1:1".to_owned(), false),
        ("origin", "null".to_owned(), false),
        ("host", rebound.clone(), false),
    ] {
        assert_eq!(connect(&sandbox, Some((name, &value))).is_some(), admitted, "{name}: {value}");
    }
}

#[test]
fn a_browsers_code_works_once_and_only_from_our_own_page() {
    let town = Town::with(&[]);
    let url = town.must("core.browser", json!({}))["url"].take();
    let body = json!({ "code": text(&url).split_once("#code=").unwrap().1 }).to_string();
    let address = address(&town.sandbox);
    let trade = |origin: &str| {
        let mut stream = TcpStream::connect(&address).unwrap();
        let request = format!(
            "POST /session HTTP/1.1\r\nHost: {address}\r\n{origin}Connection: close\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str::<Value>(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    for origin in ["", "Origin: http://site.example\r\n"] {
        assert_eq!(trade(origin)["error"]["code"], "forbidden");
    }
    let own = format!("Origin: http://{address}\r\n");
    let token = trade(&own)["token"].take();
    assert_eq!(trade(&own)["error"]["code"], "unauthenticated");
    let mut socket = connect(&town.sandbox, None).unwrap();
    assert_eq!(exchange(&mut socket, &hello(text(&token)))["actor"], "owner");
}

#[test]
fn text_stops_at_64_000_characters_and_a_frame_at_1_mib() {
    let town = Town::with(&["ana"]);
    let mut socket = connect(&town.sandbox, None).unwrap();
    exchange(&mut socket, &hello(&town.sandbox.endpoint().token));
    let mut ask = |count| {
        let input = json!({ "agent": "ana", "text": "é".repeat(count) });
        exchange(
            &mut socket,
            &json!({ "type": "request", "id": "1", "command": "ask", "input": input }),
        )
    };
    for (count, says) in [(64_001, "64,000 characters"), (512 * 1024, "1 MiB")] {
        let refusal = ask(count);
        assert_eq!([&refusal["id"], &refusal["error"]["code"]], ["1", "too_large"]);
        assert_has(text(&refusal["error"]["message"]), says);
    }
    assert_eq!(ask(64_000)["type"], "reply");
    assert_eq!(town.mailbox("ana").len(), 1);
}

#[test]
fn a_coordinator_gets_no_command_of_the_chairs_or_the_owners() {
    let town = Town::with(&["ana", "bo", "cy"]);
    let promotion = json!({ "agent": "cy", "kind": "coordinator", "role": "cpto" });
    town.must("agents.update", promotion);
    let id = town.open(json!({}));
    let cy = town.join("cy");
    for command in commands::ALL.iter().filter(|it| matches!(it.who, Who::Chair | Who::Owner)) {
        for client in [&cy, &town.owner().acting_as("cy")] {
            assert_refused(
                town.call_with(client, command.name, json!({})),
                Code::Forbidden,
                "Only",
            );
        }
    }
    let as_chair =
        town.call_with(&cy.acting_as("seat"), "committee.open", fields("open", json!({})));
    assert_refused(as_chair, Code::Forbidden, "Only the owner");
    assert_refused(town.verb(&id, "cy", "get", json!({})), Code::NotFound, "that you can see");
    assert_eq!(town.call("cy", "committee.list", json!({})), Ok(json!([])));
}

#[test]
fn a_city_in_an_unknown_format_is_left_byte_for_byte() {
    let mut town = Town::with(&["ana", "bo"]);
    let id = town.open(json!({}));
    let before = town.while_stopped(|town| {
        let settings = fs::read_to_string(town.folder.join("city.yml")).unwrap();
        let settings = settings.replace("format: 1", "format: other");
        fs::write(town.folder.join("city.yml"), settings).unwrap();
        fs::write(town.file(&id, "ACT.md"), "Another tool's act").unwrap();
        files(&town.folder)
    });
    let src = town.sandbox.folder("api");
    for (command, input) in [
        ("cities.rename", json!({ "name": "Other" })),
        ("seat.set", json!({ "role": "dev" })),
        ("agents.add", json!({ "name": "cy" })),
        ("agents.remove", json!({ "agent": "ana" })),
        ("agents.mount", json!({ "agent": "ana", "src": src })),
        ("ask", json!({ "agent": "ana", "text": "Hello" })),
        ("committee.open", fields("open", json!({}))),
        ("committee.cancel", fields("cancel", json!({ "deliberationId": id }))),
    ] {
        assert_refused(town.call("owner", command, input), Code::ReadOnly, "read-only");
    }
    for command in ["city.status", "city.verify", "agents.list", "committee.list", "task.list"] {
        town.must(command, json!({}));
    }
    assert!(town.while_stopped(|town| files(&town.folder)) == before);
}

#[test]
fn an_edit_to_the_card_by_hand_is_picked_up_unasked() {
    let town = Town::with(&["ana", "bo"]);
    let id = town.open(json!({}));
    let card = town.folder.join("tester.md");
    let edited = fs::read_to_string(&card).unwrap().replace("[ana, bo]", "[ana]");
    fs::write(&card, &edited).unwrap();
    assert_eq!(town.until_overdue(&id, "bo"), "removed");
    assert_eq!(items(&town.must("agents.list", json!({}))).len(), 1);
    assert_eq!(fs::read_to_string(&card).unwrap(), edited);
}

#[test]
fn full_the_demo_closes_after_a_failed_check_and_leaves_nothing_behind() {
    let town = Town::with(&[]);
    let owners_files = || files(town.folder.parent().unwrap());
    let before = owners_files();
    let city = town.must("demo.start", json!({ "fast": true }));
    let demo = town.owner().in_city(text(&city["id"]));
    let call = |command, input| town.call_with(&demo, command, input).unwrap();
    let id = wait_for("the demo to close", || {
        let list = call("committee.list", json!({}));
        (list[0]["status"] == "closed").then(|| list[0]["id"].clone())
    });
    let act = call("committee.act", json!({ "deliberationId": id }))["markdown"].take();
    for part in ["no model was involved", "round 1: failed", "## Another try", "round 2: passed"] {
        assert_has(text(&act), part);
    }
    let committee = call("committee.get", json!({ "deliberationId": id }));
    assert_eq!(committee["earlierRounds"][0]["synthesis"]["woken"], json!(["website"]));
    assert_eq!(committee["closure"]["summary"], committee["decisions"][1]["closingWords"]);

    let register = wait_for("the demo's register", || {
        let register = call("register.show", json!({ "routineId": "r-1" }));
        register["rows"].get(3).is_some().then_some(register)
    });
    let sums = json!([
        { "amount": "1140.00", "currency": "EUR", "rows": 1 },
        { "amount": "1537.70", "currency": "GBP", "rows": 3 },
    ]);
    assert_eq!(register["totals"][0]["sums"], sums);
    assert_eq!(register.to_string().matches("not_found").count(), 1);

    town.sandbox.json(["core", "stop"]);
    assert!(owners_files() == before);
    let left = format!("{:?}", files(town.sandbox.user_home()).keys());
    assert!(!left.contains("demo"), "{left}");
}

#[test]
fn full_the_core_finishes_its_work_with_no_client_and_then_exits() {
    let sandbox = Sandbox::with_city();
    let steps = json!([{ "sleep": 2500 }, { "say": "Finished alone." }]);
    sandbox.add_scripted("ana", &json!({ "rules": [{ "steps": steps }] }));
    let asked = sandbox.json(["ask", "--agent", "ana", "Take your time."]);
    sandbox.json(["core", "stop"]);

    sandbox.cli(["serve", "--idle-exit", "1"]).run().with_code(0);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let input = json!({ "envelopeId": asked["envelopeId"] });
    let outcome =
        runtime.block_on(async { sandbox.client().await.call_raw("ask.outcome", input).await });
    assert_eq!(outcome.unwrap()["text"], "Finished alone.");
}

#[test]
fn an_archive_that_is_sent_again_takes_no_second_city_even_across_a_kill() {
    let mut town = Town::with(&[]);
    let create = |town: &Town| town.send("one", "owner", "cities.create", json!({ "name": "Two" }));
    assert_eq!(create(&town).unwrap(), create(&town).unwrap());
    let archived = town.send("two", "owner", "cities.archive", json!({})).unwrap();
    town.kill();
    assert_eq!(town.send("two", "owner", "cities.archive", json!({})).unwrap(), archived);
    assert_eq!(town.must("cities.list", json!({}))[0]["name"], "Two");
}
