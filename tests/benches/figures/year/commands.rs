//! The commands that are timed, with the inputs that their callers give.

use std::time::Duration;

use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use super::print;
use crate::{
    owner::Owner,
    timing::{percentile, timed},
};

const RUNS: usize = 15;
/// A command that has taken this long in all is not run again.
const ENOUGH: Duration = Duration::from_secs(1);

/// The two cities take turns, so that a busy moment costs both. `run` is told whose turn it is.
fn compare(what: &str, run: impl Fn(usize) -> Value) {
    let (mut times, mut bytes) = ([Vec::new(), Vec::new()], [0; 2]);
    while times[1].len() < RUNS && times[1].iter().sum::<Duration>() < ENOUGH {
        for city in [0, 1] {
            let (time, reply) = timed(|| run(city));
            times[city].push(time);
            bytes[city] = reply.to_string().len();
        }
    }
    print(what, "ms", times.map(|it| percentile(it, 0.5)), Some(bytes));
}

/// Each is a command's name, then any words that tell it from its fellows, and its input.
fn compare_all(owners: &[Owner; 2], all: impl Fn(&Owner) -> Vec<Value>) {
    let all = owners.each_ref().map(all);
    for (row, pair) in all[0].iter().enumerate() {
        let what = pair[0].as_str().unwrap();
        let command = what.split(',').next().unwrap();
        compare(what, |city| owners[city].call(command, all[city][row][1].clone()));
    }
}

fn rows(list: Value) -> Vec<Value> {
    serde_json::from_value(list).unwrap()
}

pub fn of_screens(owners: &[Owner; 2]) {
    compare_all(owners, screens);
}

fn screens(owner: &Owner) -> Vec<Value> {
    let newest = |command| owner.call(command, json!({ "limit": 1 }))[0]["id"].take();
    let (committee, change) = (newest("committee.list"), newest("changes.list"));
    let chat = owner.call("conversation.list", json!({ "agent": "seat" }))[0]["id"].take();
    let task = json!({ "taskId": "wk0-report-20" });
    let hall = json!([
        ["city.status", {}],
        ["inbox.get", {}],
        ["away.seen", {}],
        ["away.get", {}],
        ["map.get", {}],
        ["knowledge.list", {}],
        ["conversation.list, a page", { "agent": "seat", "limit": 20 }],
        ["conversation.read", { "agent": "seat", "conversation": chat }],
        ["search, a common word", { "text": "invoices", "limit": 12 }],
        ["search, a word that is nowhere", { "text": "xylophone", "limit": 12 }],
        ["agents.receipts", { "agent": "seat" }],
        ["changes.list, a page", { "limit": 16 }],
        ["changes.show", { "changeId": change }],
        ["committee.list, a page", { "open": false, "limit": 31 }],
        ["committee.get", { "deliberationId": committee }],
        ["committee.act", { "deliberationId": committee }],
        ["usage.get", { "days": 30 }],
        ["adoption.get", {}],
    ]);
    let work = json!([
        ["task.list, the board", { "finished": 9 }],
        ["task.list, of a motion", { "motion": "m-1" }],
        ["task.show", task],
        ["worktree.get", task],
        ["worktree.changes", task],
        ["routing.records", {}],
        ["lesson.list, a page", { "retired": false, "words": "", "limit": 31 }],
        ["guardrail.list, a page", { "retired": false, "words": "", "limit": 31 }],
        ["reservation.list", {}],
        ["routine.list", {}],
        ["ledger.status", {}],
        ["ledger.chronicle, a page", {}],
        ["ledger.chronicle, a word that is nowhere", { "words": "xylophone" }],
    ]);
    let assembly = json!([
        ["motion.list, a page", { "open": false, "limit": 31 }],
        ["motion.get", { "motionId": "m-1" }],
        ["handoff.list, a page", { "open": false, "limit": 31 }],
        ["handoff.list, those that link", { "linking": "h-1", "limit": 11 }],
        ["handoff.get", { "handoffId": "h-1" }],
        ["note.list, a page", { "limit": 31 }],
        ["amendment.list, a page", { "limit": 31 }],
        ["amendment.reflect", {}],
        ["road.list", {}],
        ["letter.list, a page", { "limit": 40 }],
    ]);
    [hall, work, assembly].into_iter().flat_map(rows).collect()
}

/// Those that change the city.
pub fn of_work(cities: &[Sandbox; 2], owners: &[Owner; 2]) {
    compare("open, route and settle a task", |city| {
        let owner = &owners[city];
        let task = json!({ "title": "Timed", "tags": ["tag-0"], "hold": true });
        let id = owner.call("task.open", task)["id"].take();
        owner.call("routing.apply", json!({ "taskId": id }));
        owner.call("task.settle", json!({ "taskId": id, "quality": 2, "lesson": "Look twice." }))
    });
    compare("open and cancel a committee", |city| {
        let owner = &owners[city];
        let brief = json!({ "question": "Timed?", "desiredOutcome": "An answer",
            "definitionOfDone": "It is answered", "participants": ["agent-1", "agent-2"] });
        let id = owner.call("committee.open", brief)["deliberationId"].take();
        owner.call("committee.cancel", json!({ "deliberationId": id, "reason": "It was timed" }))
    });
    let finding = json!({ "to": "agent-1", "found": "It", "meaning": "This", "action": "That" });
    let writes = json!([
        ["handoff.send", finding],
        ["note.send", { "to": "agent-1", "text": "Timed" }],
        ["letter.send", { "to": "neighbour", "text": "Timed" }],
    ]);
    compare_all(owners, |_| rows(writes.clone()));

    let writers = [0, 1].map(|city| Writer::hire(&cities[city], &owners[city], "writer"));
    compare("a turn that changes a file", |city| writers[city].take_turn());
}

/// Those that give a whole list, or read the whole city.
pub fn of_the_command_line(owners: &[Owner; 2]) {
    let task = json!({ "taskId": "wk0-report-20" });
    let all = json!([
        ["routing.explain", task],
        ["task.context", task],
        ["card.list", {}],
        ["committee.history", {}],
        ["committee.list, all", {}],
        ["changes.list, all", {}],
        ["lesson.list, all", {}],
        ["motion.list, all", {}],
        ["handoff.list, all", {}],
        ["note.list, all", {}],
        ["task.list, all", {}],
        ["ledger.state", {}],
        ["ledger.report", {}],
        ["city.verify", {}],
    ]);
    compare_all(owners, |_| rows(all.clone()));
}

/// A scripted agent with a folder of its own, in which each of its turns writes a file.
pub struct Writer<'a> {
    sandbox: &'a Sandbox,
    owner: &'a Owner,
    name: &'a str,
}

impl<'a> Writer<'a> {
    pub fn hire(sandbox: &'a Sandbox, owner: &'a Owner, name: &'a str) -> Self {
        let folder = sandbox.folder(name);
        let steps =
            json!([{ "write": folder.join("notes.txt"), "text": "New" }, { "say": "Done." }]);
        sandbox.add_scripted(name, &json!({ "rules": [{ "steps": steps }] }));
        owner.call("agents.mount", json!({ "agent": name, "src": folder, "access": "write" }));
        let writer = Self { sandbox, owner, name };
        writer.take_turn();
        writer
    }

    pub fn take_turn(&self) -> Value {
        self.sandbox.write(format!("{}/notes.txt", self.name), "The old text");
        let mut sent = self.owner.call("ask", json!({ "agent": self.name, "text": "Write it" }));
        let envelope = json!({ "envelopeId": sent["envelopeId"].take() });
        loop {
            let outcome = self.owner.call("ask.outcome", envelope.clone());
            match outcome["state"].as_str().unwrap() {
                "done" => return outcome,
                "queued" | "running" => std::thread::sleep(Duration::from_millis(1)),
                _ => panic!("{outcome}"),
            }
        }
    }
}
