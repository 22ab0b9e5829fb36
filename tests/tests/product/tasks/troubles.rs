//! Tasks that fail, stall or run late.

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::json;

use super::{calls, needs, open, passes, record, submits, until};
use crate::town::{Town, always, assert_has, assert_refused, items, on};

#[test]
fn work_that_fails_twice_waits_for_the_owner_across_a_crash() {
    let mut town = Town::with(&[]);
    let fails = json!({ "unmet": [1], "evidence": ["It is 12"], "quality": 2 });
    let mended = json!([calls("task_submit", json!({ "summary": "Mended" }))]);
    town.script(
        "ana",
        json!([{ "when": ["Add the tax"], "steps": mended }, on("work", json!([submits()]))]),
    );
    town.script(
        "bo",
        json!([
            { "when": ["> Mended"], "steps": [passes()] },
            on("check", json!([calls("task_check", fails)])),
        ]),
    );
    let id = &open(&town, json!({ "title": "Sum it", "done": "It is 14", "agent": "ana" }));
    until(&town, id, "/waiting/step", "decide");
    assert_has(&town.prompt("ana", "try 2. Your step: work."), "> Not met:\n> - It is 14\n");

    town.kill();
    assert_eq!(needs(&town), ["A task needs your decision"]);
    assert_eq!(items(&town.must("lesson.list", json!({}))).len(), 1);
    town.sandbox.json(["task", "retry", id, "--reason", "Add the tax"]);
    until(&town, id, "/status", "settled");
    assert_eq!(record(&town, "ana"), [2, 2, 4]);
    assert_has(&town.sandbox.cli(["report"]).text(), "| 3 | 2.7 |");
}

#[test]
fn a_crash_a_rate_limit_and_silence_reach_the_owner_and_never_the_track_record() {
    let town = Town::with(&[]);
    town.script("crashes", always(json!([{ "exit": 3 }])));
    town.script("limited", always(json!([{ "limit": 3600 }])));
    town.script("silent", always(json!([{ "say": "I would rather not." }])));
    let id = &open(&town, json!({ "title": "Sum it", "agent": "crashes" }));
    until(&town, id, "/waiting/lapse", "failed");
    assert_eq!(needs(&town), ["A task has stalled"]);

    town.must("task.assign", json!({ "taskId": id, "agent": "limited" }));
    town.until_presence("limited", "limited");
    town.must("task.assign", json!({ "taskId": id, "agent": "silent" }));
    let task = until(&town, id, "/waiting/lapse", "no_call");
    assert_eq!(task["waiting"]["lastWords"], "I would rather not.");
    assert_eq!(town.prompts("silent").len(), 2);

    town.must("task.abandon", json!({ "taskId": id }));
    assert!(["crashes", "limited", "silent"].iter().all(|agent| record(&town, agent).is_empty()));
    assert_eq!(town.must("lesson.list", json!({})), json!([]));
}

#[test]
fn a_task_that_is_late_or_that_nobody_can_take_reaches_the_owner() {
    let town = Town::with(&[]);
    let heard = town.listen(town.owner());
    let soon = jiff::Timestamp::now() + std::time::Duration::from_secs(1);
    let id = &open(&town, json!({ "title": "File the return", "deadline": soon.to_string() }));
    wait_for("an overdue task", || (needs(&town) == ["A task is overdue"]).then_some(()));
    assert_has(&heard.lock().unwrap(), "cityChanged");
    town.sandbox.json(["task", "edit", id, "--deadline", "2999-01-31"]);
    assert!(needs(&town).is_empty());
    let unclear = town.call("owner", "task.edit", json!({ "taskId": id, "deadline": "soon" }));
    assert_refused(unclear, Code::InvalidInput, "2027-01-31");

    town.script("ana", always(json!([{ "hang": true }])));
    let id = &open(&town, json!({ "title": "Read the books", "mounts": ["books"] }));
    assert_eq!(needs(&town), ["No agent can take a task"]);
    town.sandbox.json(["task", "edit", id, "--cost-ceiling", "high"]);
    assert_eq!(town.must("task.show", json!({ "taskId": id }))["costCeiling"], "high");
    town.mount("ana", "books/costs.md", "");
    town.prompt("ana", "Task read-the-books. Your step: work.");
    town.must("task.abandon", json!({ "taskId": id }));
    town.until_idle("ana");
}

#[test]
#[cfg(unix)]
fn work_goes_back_until_its_guardrails_command_passes() {
    let town = Town::with(&["bo"]);
    let site = town.sandbox.folder("site");
    let dates = json!([{ "write": site.join("date.txt"), "text": "Monday" }, submits()]);
    town.script(
        "ana",
        json!([{ "when": ["try 2"], "steps": dates }, on("work", json!([submits()]))]),
    );
    town.mount("ana", "site/page.md", "");
    let command = shell_words::join(["cat", &site.join("date.txt").to_string_lossy()]);
    town.must("guardrail.add", json!({ "text": "There is a date", "command": command }));
    let held = &open(&town, json!({ "title": "Skip it", "hold": true }));
    let skipped = town.call("owner", "task.settle", json!({ "taskId": held, "quality": 5 }));
    assert_refused(skipped, Code::WrongState, "guardrail's command");

    let id = &open(&town, json!({ "title": "Write the notice" }));
    assert_has(&town.prompt("ana", "did not pass a guardrail's command"), "No such file");
    let task = until(&town, id, "/waiting/actor", "bo");
    assert_eq!(task["done"], json!(["Write the notice", "[guardrail] There is a date"]));
    let check = json!({ "taskId": id, "met": [1, 2], "evidence": ["Seen"], "quality": 4 });
    town.call("bo", "task.check", check).unwrap();
    assert_eq!(super::show(&town, id)["result"], "pass");
}

#[test]
#[cfg(unix)]
fn a_decisions_task_waits_for_its_handoff_and_cannot_pass_a_failed_guardrail() {
    use crate::town::text;

    let town = Town::with(&["bo", "cy"]);
    let asks = json!({ "to": "cy", "found": "No date", "meaning": "You set it", "action": "Tell me",
        "priority": "blocking" });
    town.script(
        "ana",
        json!([
            { "when": ["It is Monday"], "steps": [submits()] },
            on("execute", json!([calls("handoff_send", asks)])),
        ]),
    );
    town.mount("ana", "site/page.md", "");
    town.must("guardrail.add", json!({ "text": "It builds", "command": "cat missing.txt" }));
    let committee = &town.open(json!({ "authority": "execute", "participants": ["bo"] }));
    town.play(committee, &[("bo", "respond"), ("owner", "synthesize")]);
    town.verb(committee, "owner", "decide", json!({ "decisiveContributors": "bo" })).unwrap();
    let id = town.show(committee)["decisions"][0]["taskId"].take();
    let id = text(&id);
    until(&town, id, "/waiting/hindrance", "handoff");
    wait_for("its turn to end", || town.status_of("ana")["turn"].is_null().then_some(()));

    let answer = json!({ "handoffId": "h-1", "answer": "accept", "reason": "It is Monday" });
    town.call("cy", "handoff.answer", answer).unwrap();
    let tells = |it: &serde_json::Value| {
        text(&it["text"]).contains("A guardrail's command failed on this work")
    };
    wait_for("a failed guardrail", || town.mailbox("bo").into_iter().find(tells));
    assert!(matches!(&town.prompts("ana")[..], [_, again] if !again.contains("Reminder")));
    let passed = town.verb(committee, "bo", "verify", json!({}));
    assert_refused(passed, Code::WrongState, "guardrail's command");
    town.verb(committee, "bo", "verify", json!({ "result": "fail" })).unwrap();
    assert_eq!(super::show(&town, id)["result"], "fail");
}
