//! A motion between the real programs of three makers.

use std::{fs, path::Path};

use city_tests::{
    isolated,
    model::{Model, Reply, Request},
    sandbox::wait_for,
    vendors,
};
use serde_json::json;

use super::{SPEAK, VOTE, ballot, show, speech, until_closed};
use crate::{
    cli::each,
    cue::speaker,
    town::{Town, assert_has, items, text},
};

/// Each is named after its runtime.
const MEMBERS: [&str; 3] = ["claude", "codex", "opencode"];
const NOTICE: &str = "We open on Sundays.\n";

fn plays(notice: &Path, request: &Request) -> Reply {
    let (who, asked) = (speaker(request, &MEMBERS), |words| request.prompt.contains(words));
    match request.results.as_slice() {
        [] if asked(SPEAK) => Reply::city("motion_speak", speech(&format!("So says {who}."))),
        [] if asked(VOTE) => {
            Reply::city("motion_vote", ballot(if who == "codex" { "against" } else { "for" }))
        }
        [_] if asked(SPEAK) || asked(VOTE) => Reply::text("That is my part done."),
        [] if who == "claude" => Reply::write(notice, NOTICE),
        [_] if who == "claude" => {
            Reply::city("task_submit", json!({ "summary": "Written", "files": ["shop/notice.md"] }))
        }
        [] => Reply::read(notice),
        [read] => {
            let verdict = if read.contains(NOTICE.trim()) { "met" } else { "unmet" };
            let check = json!({ verdict: [1], "evidence": ["shop/notice.md:1"], "quality": 5 });
            Reply::city("task_check", check)
        }
        _ => Reply::text("That is my part done."),
    }
}

#[test]
fn full_three_runtimes_adopt_a_motion_whose_task_is_done_and_verified() {
    isolated(|| {
        let town = Town::with(&[]);
        let notice = town.sandbox.user_home().join("shop/notice.md");
        let path = notice.clone();
        let model = Model::start(move |request| plays(&path, request));
        vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
        for member in MEMBERS {
            town.must("agents.add", json!({ "name": member, "runtime": member }));
        }
        town.mount("claude", "shop/hours.md", "Monday to Saturday\n");

        town.must("motion.raise", json!({ "question": "Open on Sundays", "roles": MEMBERS }));
        for count in 1..=6 {
            let said = || items(&show(&town)["speeches"]).len();
            wait_for("a speech", || (said() >= count).then_some(()));
        }
        let motion = until_closed(&town);
        assert_eq!(motion["silences"], json!([]));
        assert_eq!(each(&motion["speeches"], "by"), [MEMBERS, MEMBERS].concat());
        assert_eq!(motion["tally"], json!({ "for": 2, "against": 1, "abstain": 0 }));
        assert_eq!(motion["status"], "adopted");
        let requests = model.requests();
        for member in MEMBERS {
            let is_voting =
                |it: &&Request| speaker(it, &MEMBERS) == member && it.prompt.contains(VOTE);
            let prompt = &requests.iter().find(is_voting).unwrap().prompt;
            MEMBERS.iter().for_each(|other| assert_has(prompt, &format!("> So says {other}.")));
        }

        let task = json!({ "title": "Put up the notice", "motion": "m-1", "mounts": ["shop"],
            "done": ["The notice names Sundays"] });
        let id = town.must("task.open", task)["id"].take();
        let task = || town.must("task.show", json!({ "taskId": id }));
        wait_for("the work", || task()["submission"].is_object().then_some(()));
        let task = wait_for("the check", || Some(task()).filter(|it| it["status"] == "settled"));
        assert_eq!([&task["motion"], &task["owner"], &task["result"]], ["m-1", "claude", "pass"]);
        assert_eq!(task["settlement"]["verified"], true);
        assert!(MEMBERS[1..].contains(&text(&task["settlement"]["scoredBy"])));
        assert_eq!(fs::read_to_string(notice).unwrap(), NOTICE);
    });
}
