//! A durable command, and the opening of a large committee.

use std::{fs::File, io::Write, net::TcpListener, net::TcpStream, thread, time::Duration};

use city_client::Client;
use city_tests::sandbox::Sandbox;
use futures_util::future::join_all;
use serde_json::json;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::{
    owner::Owner,
    timing::{percentile, report, scales, timed},
};

pub fn run() {
    let [(ours, bare), (later, _)] = [1_000, 10_000].map(durable_commands);
    report("a durable command, p99", "ms", ours, ("echo and synced append", bare), 5.0);
    scales("a durable command, p99", "ms", [ours, later]);

    let [few, many] = [4, 40].map(briefing);
    report("40 members hold the brief, p95", "ms", many, ("the original's mark", 5_000.0), 0.01);
    scales("4 members hold the brief, p95", "ms", [few, many]);
}

/// Each command enters one line in the journal.
fn durable_commands(count: usize) -> (f64, f64) {
    let sandbox = Sandbox::with_city();
    let (owner, mut bare) = (Owner::of(&sandbox), synced_echo(&sandbox));
    let pair = |number| {
        let input = json!({ "text": format!("Rule {number}") });
        (timed(|| owner.call("constitution.set", input)).0, bare())
    };
    let (ours, bare) = (0..count).map(pair).unzip();
    (percentile(ours, 0.99), percentile(bare, 0.99))
}

fn synced_echo(sandbox: &Sandbox) -> impl FnMut() -> Duration + use<> {
    let mut file = File::create(sandbox.user_home().join("echoes")).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        while let Ok(message) = socket.read() {
            file.write_all(&message.clone().into_data()).and_then(|()| file.sync_data()).unwrap();
            socket.send(message).unwrap();
        }
    });
    let stream = TcpStream::connect(address).unwrap();
    let (mut socket, _) = tungstenite::client(format!("ws://{address}"), stream).unwrap();
    let line = Message::text("x".repeat(250));
    move || timed(|| socket.send(line.clone()).and_then(|()| socket.read()).unwrap()).0
}

/// Each member waits on its own connection, and reads its mailbox when it hears of mail.
fn briefing(members: usize) -> f64 {
    let sandbox = Sandbox::with_city();
    let owner = Owner::of(&sandbox);
    let slugs = owner.hire(&owner.client, members, "external");
    let join = |agent| {
        let token = owner.call("agents.token", json!({ "agent": agent }));
        owner.runtime.block_on(sandbox.client_with(token["token"].as_str().unwrap()))
    };
    let members: Vec<_> = slugs.iter().map(join).collect();

    let round = |number| {
        let question = format!("Question {number}?");
        let brief = json!({ "question": question, "desiredOutcome": "An answer",
            "definitionOfDone": "It is answered", "participants": slugs });
        let events = owner.runtime.block_on(join_all(members.iter().map(|it| it.events())));
        let held = members.iter().zip(events).map(async |(member, events)| {
            let mut events = events.unwrap();
            loop {
                events.next().await.unwrap();
                let mail = member.call_raw("mailbox.read", json!({})).await.unwrap();
                if mail.to_string().contains(&question) {
                    return mail;
                }
            }
        });
        let open = owner.client.call_raw("committee.open", brief);
        let (time, (opened, _)) =
            timed(|| owner.runtime.block_on(async { tokio::join!(open, join_all(held)) }));
        let id = opened.unwrap()["deliberationId"].take();
        owner.call("committee.cancel", json!({ "deliberationId": id, "reason": "It was timed" }));
        members.iter().for_each(|member| empty_mailbox(&owner, member));
        time
    };
    percentile((0..60).map(round).collect(), 0.95)
}

fn empty_mailbox(owner: &Owner, member: &Client) {
    for envelope in owner.call_as(member, "mailbox.read", json!({})).as_array().unwrap() {
        owner.call_as(member, "mailbox.finish", json!({ "envelopeId": envelope["id"] }));
    }
}
