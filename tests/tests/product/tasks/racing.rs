//! Many processes after one task.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::thread;

use city_protocol::Code;
use serde_json::json;

use super::{open, show};
use crate::town::{Town, items};

#[test]
fn full_sixteen_processes_racing_for_twenty_rounds_give_one_winner_each_time_and_lose_nothing() {
    race(20);
}

#[test]
fn of_sixteen_processes_that_claim_one_task_one_wins() {
    race(2);
}

fn race(rounds: usize) {
    let names: Vec<_> = (1..=16).map(|number| format!("racer-{number}")).collect();
    let mut town = Town::with(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let mut winners = Vec::new();
    for _ in 0..rounds {
        let id = open(&town, json!({ "title": "The same title" }));
        let claim =
            |name: &String| town.sandbox.cli(["task", "claim", &id, "--as", name, "--json"]);
        let racers: Vec<_> = names.iter().map(claim).collect();
        let ends: Vec<_> = thread::scope(|scope| {
            let running: Vec<_> = racers.into_iter().map(|it| scope.spawn(|| it.run())).collect();
            running.into_iter().map(|it| it.join().unwrap()).collect()
        });
        let (won, lost): (Vec<_>, Vec<_>) =
            names.iter().zip(ends).partition(|(_, end)| end.code == Some(0));
        let [(winner, _)] = won[..] else { panic!("{won:#?}") };
        for (_, end) in lost {
            let error = end.with_code(1).error();
            assert!(error.code == Code::Conflict && error.message.contains(&format!("`{winner}`")));
        }
        winners.push((id, winner));
    }

    town.kill();
    assert_eq!(items(&town.must("task.list", json!({}))).len(), rounds);
    for (id, winner) in winners {
        let task = show(&town, &id);
        assert_eq!([&task["status"], &task["owner"]], ["claimed", winner.as_str()]);
    }
    town.sandbox.json(["verify"]);
}
