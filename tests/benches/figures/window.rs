//! The app's start and its idle cost, beside a blank Tauri window.

use std::{path::Path, thread, time::Duration};

use city_tests::{
    isolated_benchmark,
    sandbox::{Sandbox, program},
    window::Window,
};

use crate::{
    idle::Process,
    owner::Owner,
    timing::{percentile, report, scales},
};

const WATCHED: Duration = Duration::from_secs(20);
const HARNESS: [&str; 3] = ["Xvfb", "dbus-daemon", "WebKitWebDriver"];

pub fn run() {
    isolated_benchmark("window", || {
        let blank = measure(&Sandbox::new(), &program("examples/blank"), "Blank");
        let [ours, large] = [20, 200].map(|agents| {
            let sandbox = Sandbox::with_city();
            let owner = Owner::of(&sandbox);
            owner.hire(&owner.client, agents, "claude");
            measure(&sandbox, &program("city-hall"), &format!("agent-{agents}"))
        });
        report(
            "to a usable city of 20 agents",
            "ms",
            ours.start,
            ("blank window", blank.start),
            1.5,
        );
        report("idle, window and core", "MiB", ours.memory, ("blank window", blank.memory), 1.3);
        report("idle, window and core", "% CPU", ours.cpu, ("the limit", 1.0), 1.0);
        scales("to a usable city", "ms", [ours.start, large.start]);
        scales("idle", "MiB", [ours.memory, large.memory]);
    });
}

struct Cost {
    start: f64,
    memory: f64,
    cpu: f64,
}

/// The page is usable once it shows `words`.
fn measure(sandbox: &Sandbox, app: &Path, words: &str) -> Cost {
    let open = || {
        sandbox.json(["core", "stop"]);
        let window = Window::open_program(sandbox, app);
        window.shows("body", words);
        window
    };
    let start = percentile((0..7).map(|_| open().launched.elapsed()).collect(), 0.5);

    let sum = |figure: fn(&Process) -> f64| -> f64 {
        Process::all().iter().filter(|it| !HARNESS.contains(&it.name.as_str())).map(figure).sum()
    };
    let _window = open();
    thread::sleep(WATCHED);
    let before = sum(|it| it.cpu_seconds);
    thread::sleep(WATCHED);
    let cpu = (sum(|it| it.cpu_seconds) - before) / WATCHED.as_secs_f64() * 100.0;
    Cost { start, memory: sum(|it| it.mebibytes), cpu }
}
