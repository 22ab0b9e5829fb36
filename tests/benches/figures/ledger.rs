//! `status`, `route` and a settlement, beside the `polis` tool on a copy of the same ledger.

use std::{path::Path, process::Command, time::Duration};

use city_tests::sandbox::{Sandbox, program};
use serde_json::json;

use crate::{
    owner::Owner,
    timing::{percentile, report, scales, timed},
};

const POLIS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/polis/bin/polis");
const THEIR_ROUTE: &str = "route --polis-root _polis --contract _polis/contracts/open/next.md";
const RUNS: usize = 11;
/// For commands so short that one busy moment could cover all of `RUNS`.
const MANY_RUNS: usize = 201;
/// A settlement takes the tool many seconds.
const THEIR_SETTLEMENTS: usize = 3;

const FIGURES: [(&str, f64); 4] = [
    ("status", 60.0),
    ("route", 100.0),
    ("settle, then route", 600.0),
    ("the same route, the core stopped first", 10.0),
];

pub fn run() {
    let small = ours(&ledger(1_000, false));
    let sandbox = ledger(10_000, false);
    let (theirs, large) = (theirs(&sandbox), ours(&sandbox));
    for (at, (what, faster)) in FIGURES.into_iter().enumerate() {
        report(what, "ms", large[at], ("polis", theirs[at]), 1.0 / faster);
        scales(what, "ms", [small[at], large[at]]);
    }
    for floor in ["--version", "core status"] {
        let time = median(MANY_RUNS, |_| run_ours(&sandbox, floor));
        println!("  {:<42} {time:>8.2} ms", format!("`{floor}`, for comparison"));
    }

    let sandbox = ledger(10_000, true);
    let (polis, ours) = (polis_on_copy(&sandbox), |_| run_ours(&sandbox, "route next"));
    let theirs = ("polis", median(RUNS, |_| polis(THEIR_ROUTE)));
    report("route, with 476 lessons", "ms", median(MANY_RUNS, ours), theirs, 1.0 / FIGURES[1].1);
}

/// Twenty agents have settled this many tasks, with 20 tags. `next` is open, and `last-N` claimed.
/// With `lessons`, one task in 21 went badly and left one.
fn ledger(tasks: usize, lessons: bool) -> Sandbox {
    let sandbox = Sandbox::with_city();
    let owner = Owner::of(&sandbox);
    let agents = owner.hire(&owner.client, 20, "external");
    let claimed = |title: String, number: usize| {
        let task =
            json!({ "title": title, "tags": [format!("tag-{}", number / 20 % 20)], "hold": true });
        let id = owner.call("task.open", task)["id"].take();
        let agent = owner.client.acting_as(&agents[number % agents.len()]);
        owner.call_as(&agent, "task.claim", json!({ "taskId": id }));
        id
    };
    for number in 0..tasks {
        let id = claimed(format!("Task {number}"), number);
        let mut settlement = json!({ "taskId": id, "quality": 3 + number % 3, "minutes": 30 });
        if lessons && number % 21 == 20 {
            settlement["quality"] = 2.into();
            settlement["lesson"] = format!("Check part {number} against the brief first.").into();
        }
        owner.call("task.settle", settlement);
    }
    (0..RUNS).for_each(|number| _ = claimed(format!("Last {number}"), number));
    owner.call("task.open", json!({ "title": "Next", "tags": ["tag-0"], "hold": true }));
    owner.call("ledger.sync", json!({}));
    sandbox
}

fn median(runs: usize, run: impl FnMut(usize) -> Duration) -> f64 {
    percentile((0..runs).map(run).collect(), 0.5)
}

fn run_line(command: &mut Command, line: &str) -> Duration {
    let (time, ended) = timed(|| command.args(line.split(' ')).output().unwrap());
    assert!(ended.status.success(), "{ended:?}");
    time
}

fn run_ours(sandbox: &Sandbox, line: &str) -> Duration {
    run_line(&mut sandbox.command(program("agents-city")), line)
}

fn ours(sandbox: &Sandbox) -> [f64; 4] {
    let run = |line: &str| run_ours(sandbox, line);
    let route = |_| run("route next");
    [
        median(MANY_RUNS, |_| run("status")),
        median(MANY_RUNS, route),
        median(RUNS, |it| run(&format!("task settle last-{it} --quality 5")) + route(it)),
        median(RUNS, |it| {
            run("core stop");
            route(it)
        }),
    ]
}

/// Runs the tool's command lines on a copy of the city's ledger.
fn polis_on_copy(sandbox: &Sandbox) -> impl Fn(&str) -> Duration {
    let city = sandbox.json(["cities", "current"])["path"].take();
    let ledger = Path::new(city.as_str().unwrap()).join("_polis");
    // Not in the folder that ours runs in, which would then look for the city that keeps it.
    let copy = sandbox.folder("theirs");
    assert!(sandbox.command("cp").arg("-R").arg(ledger).arg(&copy).status().unwrap().success());
    move |line| run_line(sandbox.command(POLIS).current_dir(&copy), line)
}

fn theirs(sandbox: &Sandbox) -> [f64; 4] {
    let run = polis_on_copy(sandbox);
    let route = |_| run(THEIR_ROUTE);
    let settle = |it| run(&format!("contract settle last-{it} --quality 5"));
    let learnt = median(THEIR_SETTLEMENTS, |it| {
        settle(it) + run("reconcile --polis-root _polis") + route(it)
    });
    [median(RUNS, |_| run("status")), median(RUNS, route), learnt, learnt]
}
