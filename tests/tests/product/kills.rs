//! Mixed work, with the core killed again and again in the middle of its commands.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use city_tests::{isolated, sandbox::wait_for};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    orphans::processes,
    town::{Town, fields, items, text},
};

const SEED: &str = "storm";

struct Trial {
    town: Town,
    requests: u32,
    kills: u32,
}

impl Trial {
    /// Half of the time the core dies within a few milliseconds of the request, which is then sent
    /// again, as any client would.
    #[track_caller]
    fn send(&mut self, who: &str, command: &str, input: Value) -> Value {
        self.requests += 1;
        let id = format!("{SEED}-{}", self.requests);
        let send = |town: &Town| town.send(&id, who, command, input.clone());
        let lot = Sha256::digest(&id);
        if lot[0] < 128 {
            return send(&self.town).unwrap();
        }
        let pid = self.town.must("core.status", json!({}))["pid"].take();
        let killer = self.town.sandbox.shell(&format!("sleep 0.{:04}; kill -9 {pid}", lot[1] / 2));
        let mut killer = killer.spawn();
        let first = send(&self.town);
        assert!(killer.wait().unwrap().success());
        self.kills += 1;
        self.town.while_stopped(|_| ());

        let again = send(&self.town).unwrap_or_else(|error| panic!("{command}: {error}"));
        for key in ["id", "deliberationId"] {
            assert!(first.iter().all(|first| first[key] == again[key]), "{command} was done twice");
        }
        again
    }

    fn committee(&mut self) {
        let opened =
            self.send("owner", "committee.open", fields("open", json!({ "authority": "execute" })));
        for (who, verb) in [
            ("ana", "respond"),
            ("bo", "respond"),
            ("owner", "synthesize"),
            ("owner", "decide"),
            ("ana", "submit"),
            ("bo", "verify"),
            ("owner", "close"),
        ] {
            let (command, input) =
                self.town.request(text(&opened["deliberationId"]), verb, json!({}));
            self.send(who, &command, input);
        }
    }

    /// A launched agent does this one, so that kills also land in turns.
    fn task(&mut self) -> Value {
        let task = json!({ "title": "Count the stock", "agent": "cy", "checker": "bo" });
        self.send("owner", "task.open", task)["id"].take()
    }

    fn check(&mut self, id: &Value) {
        let status = || self.town.must("task.show", json!({ "taskId": id }))["status"].take();
        wait_for("the work", || (status() == "submitted").then_some(()));
        let check = json!({ "taskId": id, "met": [1], "evidence": "I counted", "quality": 4 });
        self.send("bo", "task.check", check);
    }

    fn motion(&mut self) {
        let motion = json!({ "question": "Move?", "roles": ["ana", "bo"], "rounds": 1 });
        let id = self.send("owner", "motion.raise", motion)["id"].take();
        for who in ["ana", "bo"] {
            self.send(
                who,
                "motion.speak",
                json!({ "motionId": id, "stance": "support", "text": "Yes" }),
            );
        }
        for who in ["ana", "bo"] {
            self.send(
                who,
                "motion.vote",
                json!({ "motionId": id, "vote": "for", "reason": "Yes" }),
            );
        }
        self.send("owner", "motion.close", json!({ "motionId": id, "rationale": "All agree" }));
    }

    fn handoff(&mut self) {
        let handoff = json!({ "to": "bo", "topic": "Stock", "found": "A gap", "meaning": "Order", "action": "Read" });
        let id = self.send("ana", "handoff.send", handoff)["id"].take();
        self.send("bo", "handoff.answer", json!({ "handoffId": id, "answer": "accept" }));
    }
}

fn weather(kills: u32) {
    let town = Town::with(&["ana", "bo"]);
    let submits = json!({ "call": "task_submit", "input": { "summary": "It is counted" } });
    town.script("cy", json!([{ "steps": [{ "call": "task_claim", "input": {} }, submits] }]));
    town.sandbox.json(["cities", "create", "Other"]);
    town.sandbox.json(["cities", "use", "Product"]);
    let road = town.must("road.connect", json!({ "other": "Other" }));

    let (mut trial, mut rounds) = (Trial { town, requests: 0, kills: 0 }, 0);
    while trial.kills < kills {
        let task = trial.task();
        trial.committee();
        trial.motion();
        trial.handoff();
        trial.send(
            "owner",
            "letter.send",
            json!({ "to": road["address"], "text": rounds.to_string() }),
        );
        trial.check(&task);
        rounds += 1;
    }

    let town = trial.town;
    for (list, status, count) in [
        ("committee.list", "closed", rounds),
        ("task.list", "settled", 2 * rounds),
        ("motion.list", "adopted", rounds),
        ("handoff.list", "accepted", rounds),
    ] {
        let all = town.must(list, json!({}));
        let statuses: Vec<_> = items(&all).iter().map(|it| text(&it["status"])).collect();
        assert_eq!(statuses, vec![status; count], "{list}");
    }
    let other = town.owner().in_city("Other");
    let letters = || town.call_with(&other, "letter.list", json!({ "limit": 1000 })).unwrap();
    let letters =
        wait_for("the letters", || Some(letters()).filter(|it| items(it).len() >= rounds));
    let mut numbers: Vec<usize> =
        items(&letters).iter().map(|it| text(&it["text"]).parse().unwrap()).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(0..rounds));
    for city in [town.owner(), &other] {
        assert_eq!(town.call_with(city, "city.verify", json!({})).unwrap()["faults"], json!([]));
    }
    town.sandbox.json(["core", "stop"]);
    wait_for("every process to end", || processes().is_empty().then_some(()));
}

#[test]
fn twenty_kills_lose_nothing_and_repeat_nothing() {
    isolated(|| weather(20));
}

#[test]
fn full_two_hundred_kills_lose_nothing_and_repeat_nothing() {
    isolated(|| weather(200));
}
