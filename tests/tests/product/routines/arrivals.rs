//! Routines that run when files arrive.

use std::{fs, io::Write, path::PathBuf};

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use super::need;
use crate::town::{Town, always, assert_has, assert_refused, items};

/// An agent that follows these rules, and is asked about each file that arrives in `~/post`.
fn watching(town: &Town, agent: &str, rules: Value) -> PathBuf {
    let post = town.sandbox.write("post/old.txt", "Old").with_file_name("");
    town.script(agent, rules);
    town.must("agents.mount", json!({ "agent": agent, "src": post, "access": "write" }));
    town.sandbox.json([
        "routine",
        "add",
        "ask",
        "File these.",
        "--folder",
        "~/post",
        "--agent",
        agent,
    ]);
    post
}

/// The files of each run, once one has had `last`.
#[track_caller]
fn runs_until(town: &Town, agent: &str, last: &str) -> Vec<String> {
    town.prompt(agent, last);
    let files = |prompt: &String| {
        let names =
            prompt.lines().filter_map(|it| it.strip_prefix("> - `post/")?.strip_suffix('`'));
        names.collect::<Vec<_>>().join(" ")
    };
    town.prompts(agent).iter().map(files).collect()
}

#[test]
fn whole_files_are_handled_once_in_batches_also_across_a_crash_and_a_rename() {
    let mut town = Town::with(&[]);
    let post = watching(&town, "ana", always(json!([{ "say": "Filed." }])));
    town.while_stopped(|town| {
        for name in ["a.txt", "b.txt", "c.txt.crdownload", "~$d.docx"] {
            town.sandbox.write(post.join(name), name);
        }
    });
    assert_eq!(runs_until(&town, "ana", "a.txt"), ["a.txt b.txt"]);
    assert_has(&need(&town, "A routine has its answer").to_string(), "Filed.");

    town.kill();
    fs::rename(post.join("a.txt"), post.join("renamed.txt")).unwrap();
    fs::rename(post.join("c.txt.crdownload"), post.join("c.txt")).unwrap();
    assert_eq!(runs_until(&town, "ana", "c.txt"), ["a.txt b.txt", "c.txt"]);
}

#[cfg(target_os = "linux")]
#[test]
fn full_a_file_that_a_stalled_program_still_has_open_waits_until_it_is_closed() {
    let town = Town::with(&[]);
    let post = watching(&town, "ana", always(json!([{ "say": "Filed." }])));
    town.sandbox.write(post.join("first.txt"), "First");
    town.prompt("ana", "first.txt");
    let mut slow = fs::File::create(post.join("slow.csv")).unwrap();
    slow.write_all(b"half,").unwrap();
    town.sandbox.write(post.join("quick.txt"), "Quick");
    assert_eq!(runs_until(&town, "ana", "quick.txt"), ["first.txt", "quick.txt"]);
    drop(slow);
    assert_eq!(runs_until(&town, "ana", "slow.csv"), ["first.txt", "quick.txt", "slow.csv"]);
}

#[test]
fn full_its_own_output_starts_no_run_but_a_file_that_comes_meanwhile_does() {
    let town = Town::with(&[]);
    let steps =
        json!([{ "write": "mounts/post/summary.txt", "text": "Of a" }, { "waitFor": "go" }]);
    let post = watching(&town, "ana", json!([{ "when": ["a.txt"], "steps": steps }]));
    town.sandbox.write(post.join("a.txt"), "A");
    wait_for("its output", || post.join("summary.txt").exists().then_some(()));
    town.sandbox.write(post.join("b.txt"), "B");
    town.release("ana");
    assert_eq!(runs_until(&town, "ana", "b.txt"), ["a.txt", "b.txt"]);
}

#[test]
fn full_its_own_output_through_a_granted_folder_starts_no_run() {
    let town = Town::with(&[]);
    let post = town.sandbox.write("post/out/old.txt", "Old").with_file_name("");
    let (post, out) = (post.parent().unwrap(), &post);
    let steps = json!([{ "write": out.join("summary.txt"), "text": "Of a" }]);
    town.script("ana", json!([{ "when": ["a.txt"], "steps": steps }]));
    town.must("agents.mount", json!({ "agent": "ana", "src": post, "access": "read" }));
    let grant = json!({ "type": "folder", "path": out });
    town.must("agents.grant", json!({ "agent": "ana", "grant": grant }));
    town.sandbox.json(["routine", "add", "ask", "File these.", "--folder", "~/post"]);
    town.sandbox.write(post.join("a.txt"), "A");
    wait_for("its output", || (town.must("routine.list", json!({}))[0]["held"] == 1).then_some(()));
    assert_eq!(runs_until(&town, "ana", "a.txt"), ["a.txt"]);
}

#[test]
fn full_one_routine_s_output_starts_another_whose_output_does_not_come_back() {
    let town = Town::with(&[]);
    let writes = |when: &str, file: &str| json!([{ "when": [when], "steps": [{ "write": format!("mounts/post/{file}"), "text": file }] }]);
    let post = watching(&town, "ana", writes("a.txt", "by-ana.txt"));
    watching(&town, "bo", writes("by-ana.txt", "by-bo.txt"));
    town.sandbox.write(post.join("a.txt"), "A");
    wait_for("the second's output", || post.join("by-bo.txt").exists().then_some(()));
    town.sandbox.write(post.join("z.txt"), "Z");
    assert_eq!(runs_until(&town, "ana", "z.txt"), ["a.txt", "z.txt"]);
    assert_eq!(runs_until(&town, "bo", "z.txt").join(" "), "a.txt by-ana.txt z.txt");
}

#[test]
fn full_files_wait_for_the_budget_and_those_of_a_failed_turn_are_not_lost() {
    let town = Town::with(&[]);
    let post =
        watching(&town, "ana", always(json!([{ "say": "Let me see." }, { "fail": "No luck" }])));
    town.must("budget.set", json!({ "turns": 1 }));
    town.sandbox.write(post.join("a.txt"), "A");
    assert_has(&need(&town, "A routine could not run").to_string(), "were not handled");
    town.sandbox.write(post.join("b.txt"), "B");
    let routine = || town.must("routine.list", json!({}))[0].take();
    wait_for("the second file", || (routine()["waiting"] == 1).then_some(()));

    town.sandbox.json(["routine", "run", "r-1"]);
    town.until_presence("ana", "paused");
    assert_eq!(town.prompts("ana").len(), 1);
    town.must("budget.set", json!({ "turns": 5 }));
    assert_eq!(runs_until(&town, "ana", "b.txt"), ["a.txt", "a.txt b.txt"]);
}

#[test]
fn full_a_task_is_told_its_files_and_a_folder_that_is_not_there_is_refused_or_reported() {
    let town = Town::with(&["ana"]);
    let post = town.sandbox.write("post/old.txt", "Old").with_file_name("");
    town.must("agents.mount", json!({ "agent": "ana", "src": post, "access": "read" }));
    let set = |folder: &str| {
        let plan =
            json!({ "kind": "task", "text": "File them", "every": "file", "folder": folder });
        town.call("owner", "routine.set", json!({ "plan": plan }))
    };
    assert_refused(set("elsewhere"), Code::NotFound, "No agent has the folder");
    assert_refused(set("post/old.txt"), Code::NotFound, "not a folder");
    assert_refused(set("post/.."), Code::NotFound, "leads out of the mount");
    fs::create_dir(post.join("new")).unwrap();
    set("post/new/").unwrap();

    town.sandbox.write(post.join("new/a.txt"), "A");
    let task = wait_for("a task", || items(&town.must("task.list", json!({}))).first().cloned());
    assert_eq!(task["owner"], "ana");
    assert_has(task["goal"].as_str().unwrap(), "> - `post/new/a.txt`");
    town.must("task.abandon", json!({ "taskId": task["id"] }));
    assert_eq!(town.must("routine.list", json!({}))[0]["held"], 1);
    town.sandbox.write(post.join("new/b.txt"), "B");
    let task = wait_for("another task", || {
        items(&town.must("task.list", json!({}))).iter().find(|it| it["id"] != task["id"]).cloned()
    });
    assert_has(task["goal"].as_str().unwrap(), "> - `post/new/a.txt`\n> - `post/new/b.txt`");
    town.must("task.settle", json!({ "taskId": task["id"], "quality": 4 }));
    need(&town, "A routine’s task has ended");

    fs::remove_dir_all(post.join("new")).unwrap();
    assert_has(&need(&town, "A routine could not run").to_string(), "cannot be looked at");
}
