//! One week of a city's life, lived over the bus by twelve agents.

use std::{fs, path::PathBuf};

use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use crate::owner::Owner;

/// In every title, and so in every id that is made from one.
pub const MARK: &str = "wk0";
pub const TASKS: usize = 40;
/// So many of the tasks are runs of a routine.
const RUNS: usize = 15;
const COMMITTEES: usize = 3;
pub const MOTIONS: usize = 2;
/// And as many notes, and as many letters.
pub const HANDOFFS: usize = 10;

pub struct Week {
    pub city: PathBuf,
    pub private: PathBuf,
    pub agents: Vec<String>,
    /// How many events of the journal came before the week.
    pub founding: usize,
}

pub fn prose(sentences: usize) -> String {
    "The figures for the quarter were checked against the invoices, and two differ. "
        .repeat(sentences)
}

struct Team<'a> {
    owner: Owner,
    agents: &'a [String],
}

pub fn live(sandbox: &Sandbox) -> Week {
    let owner = Owner::of(sandbox);
    let agents = owner.hire(&owner.client, 12, "external");
    sandbox.json(["cities", "create", "Neighbour"]);
    sandbox.json(["road", "connect", "product", "neighbour"]);
    let plan =
        json!({ "every": "31", "at": "03:00", "kind": "task", "text": format!("{MARK} check") });
    let routine = owner.call("routine.set", json!({ "plan": plan }))["id"].take();
    owner.call("guardrail.add", json!({ "text": prose(1), "tags": ["tag-1"] }));
    owner.call("ledger.sync", json!({}));
    let here = owner.call("cities.current", json!({}));
    let city = PathBuf::from(here["path"].as_str().unwrap());
    let founding = fs::read_to_string(city.join("journal.jsonl")).unwrap().lines().count();

    let team = Team { owner, agents: &agents };
    (0..TASKS).for_each(|number| team.task(number, &routine));
    (0..COMMITTEES).for_each(|number| team.committee(number));
    (0..MOTIONS).for_each(|number| team.motion(number));
    (0..HANDOFFS).for_each(|number| team.messages(number));
    team.amendment();
    drop(team);

    let private = sandbox.home().join(".runtime/cities").join(here["id"].as_str().unwrap());
    Week { city, private, agents, founding }
}

impl Team<'_> {
    fn agent(&self, number: usize) -> &str {
        &self.agents[number % self.agents.len()]
    }

    fn act(&self, agent: &str, command: &str, input: Value) -> Value {
        self.owner.call_as(&self.owner.client.acting_as(agent), command, input)
    }

    fn task(&self, number: usize, routine: &Value) {
        let id = if number < RUNS {
            let mut started = self.owner.call("routine.start", json!({ "routineId": routine }));
            started["runs"][0]["outcome"]["taskId"].take()
        } else {
            let task = json!({ "title": format!("{MARK} report {number}"), "goal": prose(4),
                "done": [prose(1)], "tags": [format!("tag-{}", number % 8)], "hold": true });
            self.owner.call("task.open", task)["id"].take()
        };
        let routing = self.owner.call("routing.apply", json!({ "taskId": id }));
        let agent = routing["recommendation"].as_str().unwrap();
        self.act(agent, "task.claim", json!({ "taskId": id, "plan": prose(2) }));
        self.act(agent, "task.submit", json!({ "taskId": id, "summary": prose(3) }));
        let mut score = json!({ "taskId": id, "quality": 4, "outcome": prose(1) });
        if number.is_multiple_of(7) {
            (score["quality"], score["lesson"]) = (json!(2), json!(format!("{MARK} {}", prose(2))));
        }
        self.owner.call("task.settle", score);
    }

    fn committee(&self, number: usize) {
        let members = [0, 1, 2, 3].map(|at| self.agent(number * 4 + at));
        let brief = json!({ "question": format!("{MARK} question {number}?"), "context": prose(4),
            "authority": "execute",
            "desiredOutcome": prose(1), "definitionOfDone": prose(1), "participants": members });
        let id = self.owner.call("committee.open", brief)["deliberationId"].take();
        let step = |who: Option<&str>, verb: &str, mut input: Value| {
            input["deliberationId"] = id.clone();
            let command = format!("committee.{verb}");
            match who {
                Some(agent) => self.act(agent, &command, input),
                None => self.owner.call(&command, input),
            }
        };
        let view = json!({ "stance": "support", "recommendation": prose(3), "evidence": prose(2) });
        members.into_iter().for_each(|it| _ = step(Some(it), "respond", view.clone()));
        step(None, "synthesize", json!({ "summary": prose(4) }));
        members.into_iter().for_each(|it| _ = step(Some(it), "floor.pass", json!({})));
        let decision = json!({ "outcome": prose(1), "rationale": prose(3), "owner": "The owner",
            "executor": members[0], "verifier": members[1], "verificationQuestion": prose(1),
            "selectedEvidence": prose(1), "decisiveContributors": members[2], "reopenIf": prose(1) });
        step(None, "decide", decision);
        let task = step(None, "get", json!({}))["decisions"][0]["taskId"].take();
        self.act(members[0], "task.submit", json!({ "taskId": task, "summary": prose(2) }));
        let verdict = json!({ "result": "pass", "checks": prose(1), "evidence": prose(1) });
        step(Some(members[1]), "verify", verdict);
        step(None, "close", json!({ "summary": prose(2) }));
    }

    fn motion(&self, number: usize) {
        let roles = [0, 1, 2].map(|at| self.agent(number + at));
        let motion = json!({ "question": format!("{MARK} motion"), "roles": roles, "rounds": 1 });
        let id = self.owner.call("motion.raise", motion)["id"].take();
        let speech = json!({ "motionId": id, "stance": "support", "text": prose(4) });
        roles.into_iter().for_each(|it| _ = self.act(it, "motion.speak", speech.clone()));
        let vote = json!({ "motionId": id, "vote": "for", "reason": prose(1) });
        roles.into_iter().for_each(|it| _ = self.act(it, "motion.vote", vote.clone()));
        if self.owner.call("motion.get", json!({ "motionId": id }))["status"] == "open" {
            self.owner.call("motion.close", json!({ "motionId": id, "rationale": prose(1) }));
        }
    }

    fn messages(&self, number: usize) {
        let (from, to) = (self.agent(number), self.agent(number + 1));
        let finding = json!({ "to": to, "topic": format!("{MARK} finding {number}"),
            "found": prose(3), "meaning": prose(1), "action": prose(1) });
        let id = self.act(from, "handoff.send", finding)["id"].take();
        self.act(to, "handoff.answer", json!({ "handoffId": id, "answer": "accept" }));
        self.act(from, "note.send", json!({ "to": to, "text": prose(1) }));
        self.owner.call("letter.send", json!({ "to": "neighbour", "text": prose(5) }));
        for agent in [from, to] {
            for envelope in self.act(agent, "mailbox.read", json!({})).as_array().unwrap() {
                self.act(agent, "mailbox.finish", json!({ "envelopeId": envelope["id"] }));
            }
        }
    }

    fn amendment(&self) {
        let proposal = json!({ "title": format!("{MARK} rule"), "reason": prose(2),
            "diff": "+Check the invoices twice." });
        let id = self.act(self.agent(0), "amendment.propose", proposal)["id"].take();
        self.owner.call("amendment.rule", json!({ "amendmentId": id, "ruling": "reject" }));
    }
}
