//! `status`, `route` and a settlement, beside the `polis` tool on a copy of the same ledger.

use std::{path::Path, process::Command, time::Duration};

use city_tests::sandbox::{Sandbox, program};
use serde_json::json;

use crate::{
    owner::Owner,
    timing::{percentile, report, scales, timed},
};

const POLIS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/polis/bin/polis");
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
    let small = ours(&ledger(1_000));
    let sandbox = ledger(10_000);
    let (theirs, large) = (theirs(&sandbox), ours(&sandbox));
    for (at, (what, faster)) in FIGURES.into_iter().enumerate() {
        report(what, "ms", large[at], ("polis", theirs[at]), 1.0 / faster);
        scales(what, "ms", [small[at], large[at]]);
    }
    for floor in ["--version", "core status"] {
        let time = median(MANY_RUNS, |_| run_ours(&sandbox, floor));
        println!("  {:<42} {time:>8.2} ms", format!("`{floor}`, for comparison"));
    }
}

/// Twenty agents have settled this many tasks, with 20 tags. `next` is open, and `last-N` claimed.
fn ledger(tasks: usize) -> Sandbox {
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
        owner
            .call("task.settle", json!({ "taskId": id, "quality": 3 + number % 3, "minutes": 30 }));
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

fn theirs(sandbox: &Sandbox) -> [f64; 4] {
    let city = sandbox.json(["cities", "current"])["path"].take();
    let ledger = Path::new(city.as_str().unwrap()).join("_polis");
    // Not in the folder that ours runs in, which would then look for the city that keeps it.
    let copy = sandbox.folder("theirs");
    assert!(sandbox.command("cp").arg("-R").arg(ledger).arg(&copy).status().unwrap().success());
    let run = |line: &str| run_line(sandbox.command(POLIS).current_dir(&copy), line);
    let route = |_| run("route --polis-root _polis --contract _polis/contracts/open/next.md");
    let settle = |it| run(&format!("contract settle last-{it} --quality 5"));
    let learnt = median(THEIR_SETTLEMENTS, |it| {
        settle(it) + run("reconcile --polis-root _polis") + route(it)
    });
    [median(RUNS, |_| run("status")), median(RUNS, route), learnt, learnt]
}
