//! The core alone, with every agent asleep.

use std::{fs, thread, time::Duration};

use city_tests::{isolated_benchmark, sandbox::Sandbox};
use serde_json::json;

use crate::{
    owner::Owner,
    timing::{report, scales},
};

pub fn run() {
    isolated_benchmark("idle", || {
        let [ten, hundred] = [10, 100].map(core_memory);
        report(
            "10 cities and 100 agents, no child",
            "MiB",
            ten,
            ("the limit", 30e6 / 1024.0 / 1024.0),
            1.0,
        );
        scales("10 cities and 100 agents", "MiB", [ten, hundred]);
    });
}

fn core_memory(cities: usize) -> f64 {
    let sandbox = Sandbox::new();
    let owner = Owner::of(&sandbox);
    for number in 0..cities {
        let name = format!("City {number}");
        owner.call("cities.create", json!({ "name": name, "runtime": "claude" }));
        owner.hire(&owner.client.in_city(name), 10, "claude");
    }
    sandbox.json(["core", "stop"]);
    // This opens every city.
    Owner::of(&sandbox).call("inbox.get", json!({}));
    thread::sleep(Duration::from_secs(2));
    let running = Process::all();
    // Linux keeps 15 letters of a name.
    assert_eq!(running.iter().map(|it| &it.name).collect::<Vec<_>>(), ["agents-city-cor"]);
    running[0].mebibytes
}

pub struct Process {
    pub name: String,
    /// Its proportional set size.
    pub mebibytes: f64,
    pub cpu_seconds: f64,
}

impl Process {
    /// All in this namespace but its first process and the benchmark.
    pub fn all() -> Vec<Self> {
        let ids = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
        ids.filter(|id| ![1, std::process::id()].contains(id)).filter_map(Self::read).collect()
    }

    pub fn read(id: u32) -> Option<Self> {
        let file = |name| fs::read_to_string(format!("/proc/{id}/{name}")).ok();
        let memory = file("smaps_rollup")?;
        let kibibytes: f64 =
            memory.split_once("Pss:")?.1.split_whitespace().next()?.parse().ok()?;
        let status = file("stat")?;
        let ticks = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        Some(Self {
            name: file("comm")?.trim().to_owned(),
            mebibytes: kibibytes / 1024.0,
            cpu_seconds: ticks.filter_map(|it| it.parse::<f64>().ok()).sum::<f64>() / 100.0,
        })
    }
}
