//! Tasks, from their opening to their settlement.

mod racing;
mod runtimes;
mod troubles;
mod working;

use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::{Town, items, text};

fn calls(tool: &str, input: Value) -> Value {
    json!({ "call": tool, "input": input })
}

fn submits() -> Value {
    calls("task_submit", json!({ "summary": "It is done" }))
}

fn passes() -> Value {
    calls("task_check", json!({ "met": [1], "evidence": ["I read it"], "quality": 4 }))
}

#[track_caller]
fn open(town: &Town, task: Value) -> String {
    text(&town.must("task.open", task)["id"]).to_owned()
}

fn show(town: &Town, id: &str) -> Value {
    town.must("task.show", json!({ "taskId": id }))
}

#[track_caller]
fn until(town: &Town, id: &str, pointer: &str, value: &str) -> Value {
    let has_it = |task: &Value| task.pointer(pointer).is_some_and(|it| it == value);
    wait_for(&format!("{pointer} to be {value}"), || Some(show(town, id)).filter(has_it))
}

/// The titles of what the tasks need from the owner.
fn needs(town: &Town) -> Vec<String> {
    let city = town.must("city.status", json!({}));
    let of_tasks = items(&city["pending"]).iter().filter(|it| it["matter"]["type"] == "task");
    of_tasks.map(|it| text(&it["title"]).to_owned()).collect()
}

/// The qualities on an agent's track record.
fn record(town: &Town, agent: &str) -> Vec<Value> {
    let records = town.must("routing.records", json!({}));
    let theirs = items(&records["agents"]).iter().filter(|it| it["card"]["agent"] == agent);
    theirs.flat_map(|it| items(&it["results"])).map(|it| it["quality"].clone()).collect()
}
