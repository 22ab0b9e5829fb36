//! A deliberation of the original tool, retold as the events of one of our journals.
//!
//! There `state.json` is the truth, and `events.jsonl` holds each caller's raw input. Only what the
//! state has lost is taken from it: the reasons for a replan or a cancel, and earlier syntheses.

use city_protocol::{Actor, DeliberationId, Time};
use city_rules::{
    Record,
    committee::{Event, Sealed, Vault},
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::{journal::Journal, prelude::*};

const STATE: &str = "state.json";
const EVENTS: &str = "events.jsonl";
const DEADLINE_SECONDS: u32 = 15 * 60;

#[derive(Debug, Clone, PartialEq)]
pub struct Retelling {
    folder: PathBuf,
    pub records: Vec<Record<Event>>,
    /// The positions that are still sealed.
    pub vault: Vault,
}

impl Retelling {
    /// Gives nothing for a folder that the original tool did not write. Seals are made of `salt`.
    pub fn read(folder: &Path, id: &DeliberationId, salt: &str) -> Result<Option<Self>, Fault> {
        let path = folder.join(STATE);
        let events = lines(&folder.join(EVENTS));
        let is_ours = events.iter().any(|event| event.get("hash").is_some());
        let Some(state) = text(&path).filter(|_| !is_ours) else { return Ok(None) };
        let retell = || {
            let state: Value = serde_json::from_str(&state)?;
            if state.get("openedBy").is_some() {
                return Ok(None);
            }
            let told = Self { folder: folder.to_owned(), records: Vec::new(), vault: Vault::new() };
            let mut teller = Teller { state: &state, events: &events, told };
            teller.tell_all(id, salt).map(|()| Some(teller.told))
        };
        retell().map_err(|cause: serde_json::Error| Fault {
            path: path.clone(),
            line: u32::try_from(cause.line()).ok().filter(|line| *line > 0),
            message: format!("It is not a committee as the original tool writes one: {cause}."),
        })
    }

    /// Makes it a journal. The tool's own files stay beside it, under other names.
    pub fn write(&self) -> Result<Journal> {
        let (path, draft) = (self.folder.join(EVENTS), self.folder.join("events.draft"));
        for name in [STATE, EVENTS] {
            if let Ok(bytes) = fs::read(self.folder.join(name)) {
                files::write_private(&self.folder.join(format!("original.{name}")), &bytes)?;
            }
        }
        files::write_private(&draft, b"")?;
        let mut journal = Journal::new(draft.clone());
        for Record { at, actor, event, .. } in &self.records {
            journal.append(*at, actor, event.clone(), None)?;
        }
        files::relocate(&draft, &path)?;
        let read = Journal::read::<Event>(&path, journal.head());
        read.map(|(journal, _)| journal).map_err(|fault| Error::io("read", &path, fault.message))
    }
}

fn text(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| fs::read(path).ok())??;
    Some(city_files::text::decode_lossily(&bytes))
}

fn lines(path: &Path) -> Vec<Value> {
    let text = text(path).unwrap_or_default();
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

type Told<T = ()> = serde_json::Result<T>;

struct Teller<'a> {
    state: &'a Value,
    events: &'a [Value],
    told: Retelling,
}

impl<'a> Teller<'a> {
    fn tell_all(&mut self, id: &DeliberationId, salt: &str) -> Told {
        let state = self.state;
        if state["schema"] != city_protocol::committee::SCHEMA || state["id"] != id.as_str() {
            return Err(serde::de::Error::custom("its `schema` or its `id` is not this folder's"));
        }
        self.opening()?;
        self.positions(&format!("{salt} {id}"))?;

        let decisions = items(&state["decisions"]);
        let revision = state["progress"]["revision"].as_u64().unwrap_or(1);
        let is_replanned =
            |round: usize| round + 1 < decisions.len() || round as u64 + 1 < revision;
        let (earlier, last) =
            decisions.split_at((0..decisions.len()).filter(|it| is_replanned(*it)).count());
        for (round, decision) in earlier.iter().enumerate() {
            let summed = self.event("committee.synthesize", round);
            // Raw input need not have the shape of a record, and the decision stands without it.
            self.synthesis(&over(json!({ "publishedAt": summed["at"] }), &summed["payload"])).ok();
            self.decision(decision)?;
            self.with_reason("committee.replan", round)?;
        }
        if state["synthesis"].is_object() {
            self.synthesis(&state["synthesis"])?;
            self.floor()?;
        }
        last.iter().try_for_each(|decision| self.decision(decision))?;
        self.ending()
    }

    fn opening(&mut self) -> Told {
        let state = self.state;
        let defaults = json!({ "context": "", "constraints": [], "authority": "recommend",
            "maxRebuttals": 2, "deadlineSeconds": DEADLINE_SECONDS });
        let parent = state["parent"].as_str().and_then(|it| it.parse::<DeliberationId>().ok());
        let opening = json!({
            "id": state["id"], "city": state["city"], "parent": parent,
            "brief": over(defaults, &state["brief"]),
            "names": over(json!({ "seat": "Chair" }), &state["participantRepos"]),
            "roles": over(json!({}), &state["participantRoles"]),
        });
        self.tell(&state["createdAt"], Actor::seat(), "committee.open", opening)
    }

    fn positions(&mut self, salt: &str) -> Told {
        let state = self.state;
        let given = state["positions"].as_object().into_iter().flatten();
        let mut last = &state["createdAt"];
        for (member, position) in given {
            let defaults = json!({ "reason": "", "onlyICanSee": [], "citations": [], "risks": [],
                "expectedImpact": "", "visibleWhen": "", "withdrawIf": "", "unknowns": [] });
            let sealed = Sealed {
                salt: hex::encode(&Sha256::digest(format!("{salt} {member}"))[..16]),
                position: typed(over(defaults, position))?,
            };
            let (at, seal) = (&position["submittedAt"], sealed.digest());
            let seal = json!({ "member": member, "digest": seal });
            self.tell(at, typed(json!(member))?, "committee.respond", seal)?;
            self.told.vault.insert(typed(json!(member))?, sealed);
            last = at;
        }
        let all_are_in = self.told.vault.len() >= items(&state["brief"]["participants"]).len();
        let went_on = state["synthesis"].is_object() || !items(&state["decisions"]).is_empty();
        if !all_are_in && !went_on {
            return Ok(());
        }
        let first = &self.event("committee.synthesize", 0)["payload"];
        let reason = [first, &state["synthesis"]].map(|it| it["proceedWithout"].as_str());
        let reason = reason.into_iter().flatten().next().filter(|_| !all_are_in);
        let positions = std::mem::take(&mut self.told.vault);
        let reveal = json!({ "reason": reason.unwrap_or_default(), "positions": positions });
        self.tell(last, Actor::Core, "committee.reveal", reveal)
    }

    fn synthesis(&mut self, synthesis: &Value) -> Told {
        let defaults = json!({ "agreements": [], "conflicts": [], "unknowns": [], "missing": [],
            "proceedWithout": "", "publishedBy": "seat" });
        let at = &synthesis["publishedAt"];
        self.tell(at, Actor::seat(), "committee.synthesize", over(defaults, synthesis))
    }

    fn floor(&mut self) -> Told {
        let state = self.state;
        let mut requests: Vec<_> = items(&state["floor"]["requests"]).iter().collect();
        // A reply frees the floor, so whoever holds it now comes after every reply.
        requests.sort_by_key(|request| request["status"] == "granted");
        for request in requests {
            let (id, member): (_, Actor) = (&request["id"], typed(request["actor"].clone())?);
            let asked = json!({ "id": id, "actor": member, "basis": request["basis"],
                "reason": request["reason"], "evidence": items(&request["evidence"]),
                "citations": [], "status": "pending", "requestedAt": request["requestedAt"],
                "position": self.position_in(request) });
            self.tell(&request["requestedAt"], member.clone(), "committee.floor.request", asked)?;
            let at = Some(&request["decidedAt"])
                .filter(|it| it.is_string())
                .unwrap_or(&request["requestedAt"]);
            if request["status"] == "denied" {
                let ruling =
                    json!({ "requestId": id, "reason": reason(&request["decisionReason"]) });
                self.tell(at, Actor::seat(), "committee.floor.deny", ruling)?;
            } else if request["status"] != "pending" {
                self.tell(at, Actor::seat(), "committee.floor.grant", json!({ "requestId": id }))?;
            }
            for reply in
                items(&state["floor"]["replies"]).iter().filter(|it| it["requestId"] == *id)
            {
                let spoken = over(json!({ "citations": [] }), reply);
                self.tell(&reply["repliedAt"], member.clone(), "committee.reply", spoken)?;
            }
        }
        // There a committee never waits for a member to say that it has nothing to add.
        if state["status"] == "deliberating" {
            for member in state["positions"].as_object().into_iter().flat_map(Map::keys) {
                let passed = json!({ "member": member });
                self.tell(&state["updatedAt"], Actor::Core, "committee.floor.pass", passed)?;
            }
        }
        Ok(())
    }

    /// The revealed position of a member who says that it was misrepresented.
    fn position_in(&self, request: &Value) -> Value {
        let revealed = self.told.records.iter().find_map(|record| match &record.event {
            Event::Revealed { positions, .. } if request["basis"] == "misrepresented" => {
                positions.iter().find(|(member, _)| request["actor"] == member.as_str())
            }
            _ => None,
        });
        json!(revealed.map(|(_, sealed)| &sealed.position))
    }

    fn decision(&mut self, given: &Value) -> Told {
        let defaults = json!({ "citations": [], "decisiveContributors": [], "rejectedOptions": [],
            "dissent": [], "decidedBy": "seat" });
        // The tool takes any text for an executor.
        let named = given["executor"].as_str().filter(|it| !it.is_empty()).unwrap_or("seat");
        let executor = names::spoken_slug(named, "executor");
        let is_known = executor.as_str() == named;
        let names = if is_known { json!({}) } else { json!({ executor.as_str(): named }) };
        let mut decision = over(defaults, given);
        decision["executor"] = json!(executor);
        let verification = decision["verification"].take();
        let decided = json!({ "decision": decision, "names": names });
        self.tell(&given["decidedAt"], Actor::seat(), "committee.decide", decided)?;
        if verification.is_null() {
            return Ok(());
        }
        let defaults =
            json!({ "citations": [], "residualRisks": [], "verifiedBy": given["verifier"] });
        let verdict = over(defaults, &verification);
        let verifier = typed(verdict["verifiedBy"].clone())?;
        self.tell(&verification["verifiedAt"], verifier, "committee.verify", verdict)
    }

    fn ending(&mut self) -> Told {
        let (status, closure) = (&self.state["status"], &self.state["closure"]);
        if status == "cancelled" {
            return self.with_reason("committee.cancel", 0);
        }
        if status == "closed" {
            let defaults =
                json!({ "learnings": [], "followups": [], "verified": true, "closedBy": "seat" });
            let at = &closure["closedAt"];
            return self.tell(at, Actor::seat(), "committee.close", over(defaults, closure));
        }
        Ok(())
    }

    fn with_reason(&mut self, kind: &str, nth: usize) -> Told {
        let (event, state) = (self.event(kind, nth), self.state);
        let at = event.get("at").unwrap_or(&state["updatedAt"]);
        self.tell(at, Actor::seat(), kind, json!({ "reason": reason(&event["payload"]["reason"]) }))
    }

    fn event(&self, kind: &str, nth: usize) -> &'a Value {
        self.events.iter().filter(|event| event["type"] == kind).nth(nth).unwrap_or(&Value::Null)
    }

    fn tell(&mut self, at: &Value, actor: Actor, kind: &str, payload: Value) -> Told {
        let (at, seq) = (Time::deserialize(at)?, self.told.records.len() as u32 + 1);
        let event = typed(json!({ "type": kind, "payload": payload }))?;
        self.told.records.push(Record { seq, at, actor, event });
        Ok(())
    }
}

fn typed<T: DeserializeOwned>(value: Value) -> Told<T> {
    serde_json::from_value(value)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn reason(given: &Value) -> &str {
    given.as_str().filter(|it| !it.trim().is_empty()).unwrap_or("No reason was recorded.")
}

/// The object `defaults`, with what `given` holds laid over it.
fn over(mut defaults: Value, given: &Value) -> Value {
    for (key, value) in given.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null()) {
        defaults[key] = value.clone();
    }
    defaults
}
