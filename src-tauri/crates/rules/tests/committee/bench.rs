//! A committee with the little that the core does for it: keep the vault, apply, follow up.

use city_protocol::{
    Actor, Code, Error, Result, Slug, Time,
    agent::Agent,
    commands::read_input,
    committee::{Citation, CityRef, Deliberation, Lapse, Status, Step, TakeChair},
};
use city_rules::{
    Record,
    committee::{self, Committee, Context, Event, Opening, Ruling, Vault, Verb},
    recorded::Projection,
    task::Tasks,
};
use serde_json::{Value, json};

/// In every text of a position, and in nothing else.
pub const CANARY: &str = "canary";
/// `ana`, `bo` and `cy` sit on the committee unless a test says otherwise. `dee` does not.
pub const CITY: [&str; 5] = ["seat", "ana", "bo", "cy", "dee"];

#[derive(Clone)]
pub struct Bench {
    pub committee: Committee,
    pub journal: Vec<Record<Event>>,
    pub vault: Vault,
    pub roster: Vec<Agent>,
    pub tasks: Tasks,
    /// What the core is taken to have found in the next verb's evidence.
    pub citations: Vec<Citation>,
}

pub fn slug(name: &str) -> Slug {
    name.parse().unwrap()
}

pub fn actor(name: &str) -> Actor {
    slug(name).into()
}

fn time(seq: usize) -> Time {
    format!("2030-01-02T03:{:02}:{:02}Z", seq / 60, seq % 60).try_into().unwrap()
}

fn agent(slug: &str) -> Agent {
    let name = format!("Agent {}", slug.to_uppercase());
    let agent = json!({ "name": name, "slug": slug, "kind": "coordinator", "role": "blank",
        "runtime": "external", "caged": true, "grants": [], "always": [], "tags": {},
        "mounts": [] });
    read_input(agent).unwrap()
}

fn city() -> CityRef {
    read_input(json!({ "id": "city_1", "address": "me/home", "name": "Home" })).unwrap()
}

/// `input` with `changes` laid over it. A null takes a field away.
fn with(mut input: Value, changes: Value) -> Value {
    let fields = input.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    input
}

pub fn open_as(who: &str, changes: Value) -> Result<Opening> {
    let brief = json!({ "question": "Ship?", "desiredOutcome": "A safe release",
        "definitionOfDone": ["No data is lost"], "participants": ["ana", "bo", "cy"] });
    let (actor, roster, vault) = (&actor(who), &CITY.map(agent), &Vault::new());
    let context = Context { actor, at: time(0), random: 1, roster, vault, citations: &[] };
    committee::open(&context, city(), None, read_input(with(brief, changes))?)
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T>, code: Code, says: &str) {
    let error: Error = result.unwrap_err();
    assert!(error.code == code && error.to_string().contains(says), "{error:?}");
}

impl Bench {
    pub fn open(changes: Value) -> Self {
        let event = Event::Opened(Box::new(open_as("seat", changes).unwrap()));
        let first = Record { seq: 1, at: time(0), actor: Actor::seat(), event };
        Self {
            committee: Committee::begin(&first).unwrap(),
            journal: vec![first],
            vault: Vault::new(),
            roster: CITY.map(agent).into(),
            tasks: Tasks::default(),
            citations: Vec::new(),
        }
    }

    /// Every member has responded, and the floor is open.
    pub fn deliberating(changes: Value) -> Self {
        let mut bench = Self::open(changes);
        for member in bench.record().brief.participants.clone() {
            bench.play(&[(member.as_str(), "respond")]);
        }
        bench.play(&[("seat", "synthesize")]);
        bench
    }

    pub fn record(&self) -> &Deliberation {
        self.committee.record()
    }

    pub fn status(&self) -> Status {
        self.record().status
    }

    pub fn needs_owner(&self) -> bool {
        self.committee.summary(false).needs_owner
    }

    pub fn waiting(&self) -> Vec<(&str, Step)> {
        self.record().waiting.iter().map(|duty| (duty.actor.as_str(), duty.step)).collect()
    }

    fn context<'a>(&'a self, actor: &'a Actor) -> Context<'a> {
        let Self { journal, roster, vault, citations, .. } = self;
        let (at, random) = (time(journal.len()), journal.len() as u128);
        Context { actor, at, random, roster, vault, citations }
    }

    /// A verb with fields that are valid, but for `changes`.
    fn verb(&self, name: &str, changes: Value) -> Result<Verb> {
        macro_rules! input {
            ($($fields:tt)*) => { read_input(with(json!({ $($fields)* }), changes))? };
        }
        let requests = &self.record().floor.requests;
        let pending = requests.iter().find(|it| it.decided_at.is_none()).or(requests.last());
        let request = pending.map_or("floor_none", |request| request.id.as_str());
        Ok(match name {
            "respond" => Verb::Respond(input!("stance": "support", "recommendation": CANARY,
                "evidence": CANARY, "onlyICanSee": CANARY, "risks": CANARY, "withdrawIf": CANARY)),
            "reveal" => Verb::Reveal(input!("reason": "Time is up")),
            "synthesize" => Verb::Synthesize(input!("summary": "They agree")),
            "floor-request" => {
                Verb::RequestFloor(input!("basis": "risk", "reason": "A risk", "evidence": "A log"))
            }
            "floor-pass" => Verb::Pass,
            "floor-grant" => Verb::GrantFloor(input!("requestId": request)),
            "floor-deny" => Verb::DenyFloor(input!("requestId": request, "reason": "Known")),
            "floor-revoke" => Verb::RevokeFloor(input!("reason": "Silent")),
            "reply" => {
                Verb::Reply(input!("claim": "It leaks", "evidence": "A log", "consequence": "Wait"))
            }
            "decide" => Verb::Decide(input!("outcome": "Ship", "rationale": "Safe", "owner": "Me",
                "executor": "ana", "verifier": "bo", "verificationQuestion": "Is it safe?",
                "selectedEvidence": "A log", "decisiveContributors": "seat",
                "reopenIf": ["Data is lost", "Costs rise"])),
            "task submit" => Verb::Submit(input!("summary": "Shipped"), vec![slug("app")]),
            "verify" => Verb::Verify(input!("result": "pass", "evidence": "Seen", "checks": "Ran")),
            "reassign" => Verb::Reassign(input!("reason": "Silent")),
            "remind" => Verb::Remind,
            "replan" => Verb::Replan(input!("reason": "It failed")),
            "close" => Verb::Close(input!("summary": "Done")),
            "cancel" => Verb::Cancel(input!("reason": "Moot")),
            "chair" => {
                let input: TakeChair = input!("holder": "owner");
                Verb::TakeChair(input.holder.unwrap())
            }
            _ => panic!("there is no verb {name}"),
        })
    }

    pub fn rule(&self, who: &str, verb: &str, changes: Value) -> Result<Ruling> {
        self.committee.rule(&self.context(&actor(who)), self.verb(verb, changes)?)
    }

    pub fn reopen(&self, who: &str, input: Value) -> Result<Opening> {
        let actor = actor(who);
        committee::reopen(&self.context(&actor), city(), None, &self.committee, read_input(input)?)
    }

    pub fn act(&mut self, who: &str, verb: &str, changes: Value) -> Result<()> {
        let Ruling { event, seal } = self.rule(who, verb, changes)?;
        self.vault.extend(seal);
        self.citations.clear();
        self.append(actor(who), event);
        self.follow_up();
        Ok(())
    }

    /// Plays verbs that must all be accepted.
    #[track_caller]
    pub fn play(&mut self, moves: &[(&str, &str)]) {
        for (who, verb) in moves {
            self.act(who, verb, json!({})).unwrap();
        }
    }

    /// The agent fails to do the first thing that it owes, if that is not known already.
    pub fn lapse(&mut self, who: &str, why: Lapse, detail: &str) {
        let duty = self.record().waiting.iter().find(|duty| duty.actor.as_str() == who);
        if let Some(event) =
            duty.and_then(|it| self.committee.lapse(&slug(who), it.seq, why, detail))
        {
            self.append(Actor::Core, event);
            self.follow_up();
        }
    }

    pub fn remove(&mut self, who: &str) {
        self.roster.retain(|agent| agent.slug.as_str() != who);
        self.follow_up();
    }

    pub fn follow_up(&mut self) {
        for _ in 0..20 {
            if let Some(event) = self.committee.follow_up(&self.vault, &self.roster) {
                self.append(Actor::Core, event);
            } else if let Some(event) = self.tasks.follow(self.committee.record()) {
                self.tasks.apply(&Record {
                    seq: 1,
                    at: time(0),
                    actor: Actor::Core,
                    event: &event,
                });
            } else {
                return;
            }
        }
        panic!("following up never ends: {:#?}", self.record());
    }

    fn append(&mut self, actor: Actor, event: Event) {
        let count = self.journal.len();
        let record = Record { seq: count as u32 + 1, at: time(count), actor, event };
        self.committee.apply(&record);
        self.journal.push(record);
    }

    /// What the last event delivers, as "recipient kind".
    pub fn delivered(&self) -> Vec<String> {
        let deliveries = self.committee.deliveries(&self.journal.last().unwrap().event);
        let line = |it: &committee::Delivery| {
            format!("{} {}", it.to, it.kind.as_str().trim_start_matches("committee."))
        };
        deliveries.iter().map(line).collect()
    }

    pub fn stored(&self) -> String {
        self.journal.iter().map(|record| format!("{}\n", json!(record))).collect()
    }
}

pub fn replay(stored: &str) -> Committee {
    let mut records = stored.lines().map(|line| serde_json::from_str(line).unwrap());
    let mut committee = Committee::begin(&records.next().unwrap()).unwrap();
    records.for_each(|record| committee.apply(&record));
    committee
}
