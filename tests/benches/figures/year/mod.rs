//! A city with a year of use, and one with ten: how long each command takes, and what it sends.

mod commands;
mod history;
mod neighbours;
mod talk;
mod week;

use std::thread;

use city_tests::{isolated_benchmark, sandbox::Sandbox};
use serde_json::json;

use crate::{idle::Process, owner::Owner, timing::timed};

/// An unoptimised build is given a tenth as much of everything.
const DIVISOR: u32 = if cfg!(debug_assertions) { 10 } else { 1 };
const WEEKS: [u32; 2] = [52 / DIVISOR, 520 / DIVISOR];

pub fn run() {
    isolated_benchmark("year", || {
        let (took, cities) = timed(|| {
            thread::scope(|scope| {
                WEEKS.map(|weeks| scope.spawn(move || lived(weeks))).map(|it| it.join().unwrap())
            })
        });
        println!("  cities of {WEEKS:?} weeks were made in {:.0} s", took.as_secs_f64());

        figures(&cities);
        neighbours::run(&cities[0]);
    });
}

/// A figure for each of the two cities, and the sizes of their replies if there are any.
fn print(what: &str, unit: &str, [small, large]: [f64; 2], bytes: Option<[usize; 2]>) {
    let sizes = bytes.map(|it| it.map(|bytes| bytes as f64 / 1e3));
    let sizes = sizes.map(|[small, large]| format!("{small:>9.1} {large:>9.1} kB"));
    let (times, sizes) = (large / small, sizes.unwrap_or_default());
    println!("  {what:<42} {small:>8.1} {large:>8.1} {unit:<3} {times:>5.1} times {sizes}");
}

/// It is left with its core stopped, and with all that a core derives already written.
fn lived(weeks: u32) -> Sandbox {
    let sandbox = Sandbox::with_city();
    let first = week::live(&sandbox);
    sandbox.json(["core", "stop"]);
    thread::scope(|scope| {
        scope.spawn(|| history::change_files(&sandbox, &first, weeks));
        history::repeat(&first, weeks);
        talk::write(&first, weeks);
        let owner = Owner::of(&sandbox);
        owner.call("ledger.sync", json!({}));
        assert_eq!(owner.call("city.status", json!({}))["faults"], json!([]));
    });
    sandbox.json(["core", "stop"]);
    sandbox
}

fn figures(cities: &[Sandbox; 2]) {
    let open = |city: &Sandbox| {
        let (opening, _) = timed(|| city.json(["status"]));
        // The core goes on to look through the ledger's files, which would slow what follows.
        Owner::of(city).call("ledger.sync", json!({}));
        opening.as_secs_f64() * 1e3
    };
    print("start the core, then `status`", "ms", cities.each_ref().map(open), None);
    let memory = |what| print(what, "MiB", cities.each_ref().map(core_memory), None);
    memory("the core's memory");

    let owners = cities.each_ref().map(owner_in);
    commands::of_screens(&owners);
    memory("the same, after every screen");
    commands::of_work(cities, &owners);
    commands::of_the_command_line(&owners);
    memory("the same, after every whole list");
    drop(owners);
    cities.iter().for_each(|city| _ = city.json(["core", "stop"]));
}

/// It names the city by its id, as a screen does, and has a budget that no benchmark spends.
fn owner_in(sandbox: &Sandbox) -> Owner {
    let owner = Owner::of(sandbox);
    owner.call("budget.set", json!({ "turns": 100_000 }));
    let id = owner.call("cities.current", json!({}))["id"].take();
    Owner { client: owner.client.in_city(id.as_str().unwrap()), runtime: owner.runtime }
}

fn core_memory(sandbox: &Sandbox) -> f64 {
    Process::read(sandbox.endpoint().pid).unwrap().mebibytes
}
