//! What slow work, or a client that is stuck, costs everyone else.

use std::{
    fs,
    net::TcpStream,
    thread,
    time::{Duration, Instant},
};

use city_mounts::checkpoints::{Checkpoints, Limits};
use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message};

use super::{DIVISOR, commands::Writer, core_memory, history, owner_in};
use crate::{
    idle::Process,
    owner::Owner,
    timing::{percentile, report, timed},
};

const UNDONE_FILES: u32 = 20_000 / DIVISOR;
const CSV_ROWS: u32 = 300_000 / DIVISOR;

pub fn run(year: &Sandbox) {
    misquotations();
    undoing();
    deaf_client(year);
}

/// Does `probe` over and over while the owner's other connection waits for a command.
fn beside(
    sandbox: &Sandbox,
    slow: impl FnOnce(&Owner) -> Value + Send,
    probe: impl Fn() -> Value,
) -> (Duration, Value, Vec<Duration>) {
    thread::scope(|scope| {
        let slow = scope.spawn(|| {
            let owner = Owner::of(sandbox);
            timed(|| slow(&owner))
        });
        let mut times = Vec::new();
        while !slow.is_finished() {
            times.push(timed(&probe).0);
            thread::sleep(Duration::from_millis(10));
        }
        let (took, reply) = slow.join().unwrap();
        (took, reply, times)
    })
}

fn misquotations() {
    let sandbox = Sandbox::with_city();
    let owner = owner_in(&sandbox);
    let members = owner.hire(&owner.client, 2, "external");
    let row = |number| format!("{number},Invoice for the month,Paid in full,1234.56\n");
    let table = sandbox.write("data/sales.csv", (0..CSV_ROWS).map(row).collect::<String>());
    let megabytes = fs::metadata(&table).unwrap().len() as f64 / 1e6;
    owner.call("agents.mount", json!({ "agent": members[0], "src": table.parent() }));
    let brief = json!({ "question": "Were all paid?", "desiredOutcome": "An answer",
        "definitionOfDone": "It is answered", "participants": members });
    let id = owner.call("committee.open", brief)["deliberationId"].take();

    let evidence =
        (0..50).map(|it| format!("\"invoice {it} was never paid\" data/sales.csv:{}", it + 1));
    let position = json!({ "deliberationId": id, "stance": "oppose", "recommendation": "No",
        "evidence": evidence.collect::<Vec<_>>() });
    let respond =
        |it: &Owner| it.call_as(&it.client.acting_as(&members[0]), "committee.respond", position);
    let (took, _, times) = beside(&sandbox, respond, || owner.call("city.status", json!({})));
    owner.call("committee.reveal", json!({ "deliberationId": id, "reason": "It was timed" }));
    let record = owner.call("committee.get", json!({ "deliberationId": id }));
    assert_eq!(record["positions"][&members[0]]["citations"][0]["found"], false);

    println!(
        "  50 misquotations of a {megabytes:.0} MB CSV were checked in {:.1} s",
        took.as_secs_f64()
    );
    report("the slowest status meanwhile", "ms", percentile(times, 1.0), ("the limit", 50.0), 1.0);
}

fn undoing() {
    let sandbox = Sandbox::with_city();
    let owner = owner_in(&sandbox);
    let writer = Writer::hire(&sandbox, &owner, "writer");
    let city = owner.call("cities.current", json!({}))["id"].take();
    let store = sandbox.home().join(".runtime/cities").join(city.as_str().unwrap());
    let checkpoints = Checkpoints::open(&store.join("checkpoints"), Limits::default()).unwrap();

    let folder = sandbox.folder("many");
    for number in 0..UNDONE_FILES {
        sandbox.write(format!("many/all/{}/{number}.txt", number / 100), number.to_string());
    }
    let running = checkpoints.begin(&history::turn("seat", &folder), &|| false).unwrap();
    fs::remove_dir_all(folder.join("all")).unwrap();
    let change = running.end().unwrap().unwrap();

    let alone = (0..21).map(|_| timed(|| writer.take_turn()).0).collect();
    let undo = |it: &Owner| it.call("changes.undo", json!({ "changeId": change.id }));
    let (took, undone, times) = beside(&sandbox, undo, || writer.take_turn());
    assert_eq!(undone["notUndone"], 0);
    assert_eq!(fs::read_to_string(folder.join("all/1/100.txt")).unwrap(), "100");

    println!(
        "  {UNDONE_FILES} files were put back in {:.1} s, and a turn alone takes {:.1} ms",
        took.as_secs_f64(),
        percentile(alone, 0.5)
    );
    let slowest = percentile(times, 1.0);
    report("the slowest turn elsewhere meanwhile", "ms", slowest, ("the limit", 250.0), 1.0);
}

/// It asks for as many large replies as it may at once, and reads nothing.
fn deaf_client(year: &Sandbox) {
    let (owner, core) = (owner_in(year), year.endpoint());
    owner.call("ledger.sync", json!({}));
    let reply = owner.call("task.list", json!({ "limit": 500 })).to_string().len();
    let before = core_memory(year);

    let address = core.url.trim_start_matches("ws://").trim_end_matches("/bus");
    let stream = TcpStream::connect(address).unwrap();
    let (mut socket, _) = tungstenite::client(&core.url, stream).unwrap();
    let mut send = |frame: Value| socket.send(Message::text(frame.to_string())).is_ok();
    send(json!({ "type": "hello", "token": core.token, "watch": true }));
    let (start, mut most) = (Instant::now(), before);
    let city = owner.call("cities.current", json!({}))["id"].take();
    let request = json!({ "type": "request", "id": "1", "city": city, "command": "task.list",
        "input": { "limit": 500 } });
    (0..64).for_each(|_| _ = send(request.clone()));
    // The core either drops it or stops reading from it.
    let ping = json!({ "type": "request", "id": "2", "command": "core.status" });
    while send(ping.clone()) && start.elapsed() < Duration::from_secs(5) {
        most = most.max(Process::read(core.pid).unwrap().mebibytes);
        thread::sleep(Duration::from_millis(5));
    }
    println!("  a client asked for 64 replies of {:.1} MB, and read none", reply as f64 / 1e6);
    report("the most that it cost the core", "MiB", most - before, ("the limit", 64.0), 1.0);
}
