//! The app's start and its idle cost, beside a blank Tauri window.

use std::{path::PathBuf, thread, time::Duration};

use city_tests::{
    isolated_benchmark,
    sandbox::{Sandbox, program},
    window::{Renderer, Window},
};

use crate::{
    idle::Process,
    owner::Owner,
    timing::{percentile, report, scales},
};

const STARTS: usize = 15;
const WATCHED: Duration = Duration::from_secs(20);
const HARNESS: [&str; 3] = ["Xvfb", "dbus-daemon", "WebKitWebDriver"];

pub fn run() {
    isolated_benchmark("window", || {
        let subjects = [
            Subject::blank(),
            Subject::city(20, Renderer::Chosen),
            Subject::city(20, Renderer::AsWithCard),
            Subject::city(200, Renderer::Chosen),
        ];
        // They take turns, so that a busy moment costs them all.
        let rounds: Vec<_> = (0..STARTS).map(|_| subjects.each_ref().map(Subject::start)).collect();
        let [blank, ours, carded, large] =
            [0, 1, 2, 3].map(|at| percentile(rounds.iter().map(|it| it[at]).collect(), 0.5));
        let blank = ("blank window", blank);
        report("to a usable city of 20 agents", "ms", ours, blank, 1.4);
        report("the same, drawn as with a graphics card", "ms", carded, blank, 1.4);
        scales("to a usable city", "ms", [ours, large]);

        let [blank, ours, carded, large] = subjects.each_ref().map(Subject::idle);
        let blank = ("blank window", blank.memory);
        report("idle, window and core", "MiB", ours.memory, blank, 1.3);
        report("the same, drawn as with a graphics card", "MiB", carded.memory, blank, 1.3);
        scales("idle", "MiB", [ours.memory, large.memory]);
        report("idle, window and core", "% CPU", ours.cpu.max(carded.cpu), ("the limit", 1.0), 1.0);
    });
}

/// It is usable once `selector` shows `words`.
struct Subject {
    sandbox: Sandbox,
    app: PathBuf,
    renderer: Renderer,
    selector: String,
    words: String,
}

struct Idle {
    memory: f64,
    cpu: f64,
}

impl Subject {
    fn blank() -> Self {
        Self {
            sandbox: Sandbox::new(),
            app: program("examples/blank"),
            renderer: Renderer::Chosen,
            selector: "body".to_owned(),
            words: "Blank".to_owned(),
        }
    }

    /// The last agent must be in the sidebar and on the map, and the chair must take a message.
    fn city(agents: usize, renderer: Renderer) -> Self {
        let sandbox = Sandbox::with_city();
        sandbox.json(["seat", "--runtime", "claude"]);
        let owner = Owner::of(&sandbox);
        owner.hire(&owner.client, agents, "claude");
        drop(owner);
        sandbox.json(["core", "stop"]);
        let words = format!("agent-{agents}");
        let selector = format!("body:has([data-agent={words}]):has(textarea)");
        Self { sandbox, app: program("city-hall"), renderer, selector, words }
    }

    fn while_open<T>(&self, measure: impl FnOnce(&Window) -> T) -> T {
        let window = Window::open_program(&self.sandbox, &self.app, self.renderer);
        window.shows(&self.selector, &self.words);
        let measured = measure(&window);
        drop(window);
        self.sandbox.json(["core", "stop"]);
        measured
    }

    fn start(&self) -> Duration {
        self.while_open(|window| window.launched.elapsed())
    }

    fn idle(&self) -> Idle {
        let sum = |figure: fn(&Process) -> f64| -> f64 {
            let all = Process::all();
            all.iter().filter(|it| !HARNESS.contains(&it.name.as_str())).map(figure).sum()
        };
        self.while_open(|_| {
            thread::sleep(WATCHED);
            let before = sum(|it| it.cpu_seconds);
            thread::sleep(WATCHED);
            let cpu = (sum(|it| it.cpu_seconds) - before) / WATCHED.as_secs_f64() * 100.0;
            Idle { memory: sum(|it| it.mebibytes), cpu }
        })
    }
}
