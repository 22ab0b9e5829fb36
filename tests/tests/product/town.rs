//! A sandbox's city as its owner sees it over the bus, with valid fields for every verb.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use city_client::{Client, News};
use city_protocol::{Code, Result, commands::Declaration, frame::Request};
use city_tests::sandbox::{Sandbox, wait_for};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

const LOG: &str = "log.jsonl";

pub struct Town {
    client: Client,
    runtime: Runtime,
    pub folder: PathBuf,
    /// Where the core keeps the city's database.
    pub private: PathBuf,
    pub sandbox: Sandbox,
}

/// Valid fields for `committee.VERB` or `task.submit`, with `changes` laid over them.
pub fn fields(verb: &str, changes: Value) -> Value {
    let mut fields = match verb {
        "open" => json!({ "question": "Ship on Monday?", "desiredOutcome": "A safe release",
            "definitionOfDone": ["No data is lost"], "participants": ["ana", "bo"] }),
        "respond" => {
            json!({ "stance": "support", "recommendation": "Ship", "evidence": ["A log"] })
        }
        "synthesize" | "close" | "submit" => json!({ "summary": "All is well" }),
        "floor.request" => json!({ "basis": "risk", "reason": "A risk", "evidence": ["A log"] }),
        "reply" => json!({ "claim": "It leaks", "evidence": ["A log"], "consequence": "Wait" }),
        "decide" => json!({ "outcome": "Ship it", "rationale": "It is safe", "owner": "Support",
            "executor": "ana", "verifier": "bo", "verificationQuestion": "Is it safe?",
            "selectedEvidence": ["A log"], "decisiveContributors": ["ana"],
            "reopenIf": ["Data is lost"] }),
        "verify" => json!({ "result": "pass", "evidence": ["I saw it"], "checks": ["I looked"] }),
        "reveal" | "floor.deny" | "floor.revoke" | "reassign" | "replan" | "cancel" => {
            json!({ "reason": "We must go on" })
        }
        _ => json!({}),
    };
    fields.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    fields
}

fn command(verb: &str) -> String {
    if verb == "submit" { "task.submit".to_owned() } else { format!("committee.{verb}") }
}

/// A script's step that uses a verb.
pub fn uses(verb: &str, changes: Value) -> Value {
    let tool = Declaration::find(&command(verb)).unwrap().tool;
    json!({ "call": tool, "input": fields(verb, changes) })
}

/// The rules of a script that does the same whatever it is told.
pub fn always(steps: Value) -> Value {
    json!([{ "steps": steps }])
}

/// A script's rule for one step of a committee.
pub fn on(step: &str, steps: Value) -> Value {
    json!({ "when": [format!("Your step: {step}.")], "steps": steps })
}

/// The rule that takes a step with this verb, and does nothing else.
pub fn takes(step: &str, verb: &str) -> Value {
    on(step, json!([uses(verb, json!({}))]))
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
pub fn assert_has(whole: &str, part: &str) {
    assert!(whole.contains(part), "`{part}` is not in:\n{whole}");
}

#[track_caller]
pub fn assert_refused(result: Result<Value>, code: Code, says: &str) {
    let error = result.unwrap_err();
    assert!(error.code == code && error.to_string().contains(says), "{error:?}");
}

/// Every file below a folder, with no link followed.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        if kind.is_dir() {
            found.extend(files(&path));
        } else if kind.is_file() {
            found.extend(fs::read(&path).ok().map(|bytes| (path, bytes)));
        }
    }
    found
}

impl Town {
    /// A city with these external agents, which its owner chairs.
    pub fn with(externals: &[&str]) -> Self {
        let town = Self::in_sandbox(Sandbox::new());
        for name in externals {
            town.must("agents.add", json!({ "name": name, "runtime": "external" }));
        }
        town
    }

    pub fn in_sandbox(sandbox: Sandbox) -> Self {
        let runtime = Runtime::new().unwrap();
        let city = sandbox.json(["cities", "create", "Product"]);
        Self {
            client: runtime.block_on(sandbox.client()),
            runtime,
            folder: text(&city["path"]).into(),
            private: sandbox.home().join(".runtime/cities").join(text(&city["id"])),
            sandbox,
        }
    }

    /// Adds an agent that follows these rules. `seat` scripts the chair.
    pub fn script(&self, name: &str, rules: Value) {
        let runtime = self.sandbox.scripted_runtime(name, &json!({ "log": LOG, "rules": rules }));
        match name {
            "seat" => self.must("seat.set", json!({ "runtime": runtime })),
            _ => self.must("agents.add", json!({ "name": name, "runtime": runtime })),
        };
    }

    /// Mounts the folder `~/NAME`, with one file in it.
    pub fn mount(&self, agent: &str, file: &str, content: &str) -> PathBuf {
        let folder = self.sandbox.write(file, content).parent().unwrap().to_owned();
        self.must("agents.mount", json!({ "agent": agent, "src": folder }));
        folder
    }

    /// Sends a request with this id, as the owner or for an external agent.
    pub fn send(&self, id: &str, who: &str, command: &str, input: Value) -> Result<Value> {
        let acting_as = (who != "owner").then(|| who.to_owned());
        let request = Request {
            id: id.into(),
            command: command.into(),
            city: None,
            acting_as,
            sync: None,
            input,
        };
        self.runtime.block_on(self.client.send(request))
    }

    pub fn call(&self, who: &str, command: &str, input: Value) -> Result<Value> {
        let client = if who == "owner" { self.client.clone() } else { self.client.acting_as(who) };
        self.call_with(&client, command, input)
    }

    pub fn call_with(&self, client: &Client, command: &str, input: Value) -> Result<Value> {
        self.runtime.block_on(client.call_raw(command, input))
    }

    #[track_caller]
    pub fn must(&self, command: &str, input: Value) -> Value {
        self.call("owner", command, input).unwrap()
    }

    pub fn owner(&self) -> &Client {
        &self.client
    }

    /// An external agent's own connection.
    pub fn join(&self, agent: &str) -> Client {
        let token = self.must("agents.token", json!({ "agent": agent }));
        self.runtime.block_on(self.sandbox.client_with(text(&token["token"])))
    }

    /// Every event that this client hears from now on, as JSON lines.
    pub fn listen(&self, client: &Client) -> Arc<Mutex<String>> {
        let mut events = self.runtime.block_on(client.events()).unwrap();
        let heard = Arc::new(Mutex::new(String::new()));
        let kept = heard.clone();
        self.runtime.spawn(async move {
            while let Ok(News::Event { event, .. }) = events.next().await {
                kept.lock().unwrap().push_str(&format!("{}\n", json!(event)));
            }
        });
        heard
    }

    /// Ends the core with `kill -9`, and starts another.
    pub fn kill(&mut self) {
        self.sandbox.kill_core();
        self.client = self.runtime.block_on(self.sandbox.client());
    }

    /// Stops the core for as long as `meanwhile` takes.
    pub fn while_stopped<T>(&mut self, meanwhile: impl FnOnce(&Self) -> T) -> T {
        self.sandbox.json(["core", "stop"]);
        let result = meanwhile(self);
        self.client = self.runtime.block_on(self.sandbox.client());
        result
    }

    #[track_caller]
    pub fn open(&self, changes: Value) -> String {
        text(&self.must("committee.open", fields("open", changes))["deliberationId"]).to_owned()
    }

    pub fn show(&self, id: &str) -> Value {
        self.must("committee.get", json!({ "deliberationId": id }))
    }

    /// A verb's command and input, with the ids that the committee now needs.
    pub fn request(&self, id: &str, verb: &str, changes: Value) -> (String, Value) {
        let mut input = fields(verb, changes);
        let last = |list: &Value, key| items(list).last().unwrap()[key].clone();
        if verb == "submit" {
            input["taskId"] = last(&self.show(id)["decisions"], "taskId");
        } else {
            input["deliberationId"] = id.into();
        }
        if ["floor.grant", "floor.deny"].contains(&verb) {
            input["requestId"] = last(&self.show(id)["floor"]["requests"], "id");
        }
        (command(verb), input)
    }

    pub fn verb(&self, id: &str, who: &str, verb: &str, changes: Value) -> Result<Value> {
        let (command, input) = self.request(id, verb, changes);
        self.call(who, &command, input)
    }

    /// Plays verbs that must all be accepted.
    #[track_caller]
    pub fn play(&self, id: &str, moves: &[(&str, &str)]) {
        for (who, verb) in moves {
            self.verb(id, who, verb, json!({})).unwrap();
        }
    }

    /// A committee of the external `ana` and `bo`, with its floor open.
    pub fn deliberating(&self, changes: Value) -> String {
        let id = self.open(changes);
        self.play(&id, &[("ana", "respond"), ("bo", "respond"), ("owner", "synthesize")]);
        id
    }

    #[track_caller]
    pub fn until(&self, id: &str, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || Some(self.show(id)).filter(&holds))
    }

    #[track_caller]
    pub fn until_status(&self, id: &str, status: &str) -> Value {
        self.until(id, status, |committee| committee["status"] == status)
    }

    /// Waits for an agent to be overdue, and says why it is.
    #[track_caller]
    pub fn until_overdue(&self, id: &str, agent: &str) -> Value {
        wait_for("an overdue duty", || {
            let waiting = self.show(id)["waiting"].take();
            let duty = items(&waiting).iter().find(|duty| duty["actor"] == agent)?;
            Some(duty["overdue"].clone()).filter(Value::is_string)
        })
    }

    pub fn needs_owner(&self) -> bool {
        self.must("city.status", json!({}))["committees"][0]["needsOwner"] == true
    }

    pub fn status_of(&self, agent: &str) -> Value {
        let city = self.must("city.status", json!({}));
        let mut all = items(&city["agents"]).iter().chain([&city["seat"]]);
        all.find(|it| it["slug"] == agent).unwrap().clone()
    }

    /// Waits until an agent has no turn, and none to come.
    #[track_caller]
    pub fn until_idle(&self, agent: &str) -> Value {
        let is_idle = |it: &Value| it["turn"].is_null() && it["queued"] == 0;
        wait_for("an idle agent", || Some(self.status_of(agent)).filter(is_idle))
    }

    #[track_caller]
    pub fn until_presence(&self, agent: &str, presence: &str) -> Value {
        wait_for(presence, || Some(self.status_of(agent)).filter(|it| it["presence"] == presence))
    }

    #[track_caller]
    pub fn until_permission(&self) -> Value {
        let first = || self.must("city.status", json!({}))["permissions"].get(0).cloned();
        wait_for("a permission request", first)
    }

    pub fn file(&self, id: &str, name: &str) -> PathBuf {
        self.folder.join("deliberations").join(id).join(name)
    }

    pub fn read(&self, id: &str, name: &str) -> String {
        fs::read_to_string(self.file(id, name)).unwrap()
    }

    /// Gives the envelope's id.
    pub fn ask(&self, agent: &str, question: &str) -> Value {
        self.must("ask", json!({ "agent": agent, "text": question }))["envelopeId"].take()
    }

    #[track_caller]
    pub fn outcome(&self, envelope: &Value) -> Value {
        let outcome = || self.must("ask.outcome", json!({ "envelopeId": envelope }));
        let has_ended = |it: &Value| it["state"] != "queued" && it["state"] != "running";
        wait_for("a turn to end", || Some(outcome()).filter(has_ended))
    }

    pub fn mailbox(&self, agent: &str) -> Vec<Value> {
        items(&self.call(agent, "mailbox.read", json!({})).unwrap()).to_vec()
    }

    pub fn transcript(&self, agent: &str, conversation: &str) -> Result<Value> {
        let input = json!({ "agent": agent, "conversation": conversation });
        self.call("owner", "conversation.read", input)
    }

    /// What a scripted agent was sent, and what its tools answered.
    pub fn log(&self, agent: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.folder.join("agents").join(agent).join(LOG));
        log.unwrap_or_default().lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub fn prompts(&self, agent: &str) -> Vec<String> {
        self.log(agent).iter().filter_map(|it| it["prompt"].as_str().map(str::to_owned)).collect()
    }

    /// Waits for the first prompt that has these words.
    #[track_caller]
    pub fn prompt(&self, agent: &str, words: &str) -> String {
        wait_for(words, || self.prompts(agent).into_iter().find(|it| it.contains(words)))
    }

    /// Lets a script past `{"waitFor": "go"}`.
    pub fn release(&self, agent: &str) {
        self.sandbox.write(self.folder.join("agents").join(agent).join("go"), "");
    }
}
