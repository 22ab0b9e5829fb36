//! Checks every text of a step before it is taken, and gives its author one chance to mend it.
//!
//! A step cannot be changed once it is in a journal. So the first one of a turn that cites amiss is
//! held back, until its agent sends it again or ends the turn.

use city_protocol::{
    citation::{Citation, CitedStep},
    commands::{CityCall, Declaration},
};
use serde_json::value::to_raw_value;

use super::Checker;
use crate::city::features::prelude::*;

const WITH_TEXTS: [&str; 6] = ["committee", "task", "motion", "handoff", "note", "ask"];
/// These ask for something, and may point to files that only the reader has.
const REQUESTS: [&str; 4] = ["ask", "task.open", "committee.open", "committee.reopen"];

/// Takes a command to its feature.
type Answer = fn(&mut Effects, &Caller, CityCall) -> Result<Reply>;

#[derive(Default)]
pub struct Memory {
    held: BTreeMap<Slug, Held>,
    /// The commands on which each agent has had its chance in this turn.
    warned: BTreeMap<Slug, BTreeSet<&'static str>>,
}

struct Held {
    step: Step,
    caller: Caller,
    call: CityCall,
}

pub struct Step {
    command: &'static str,
    /// Whom it is for, or which record: a correction is for the same.
    addressed: Vec<Value>,
    about: Option<ConversationId>,
    texts: Vec<String>,
}

impl Step {
    /// Of the owner's words, only those in a committee and in a task's result count as evidence.
    pub fn of(command: &Declaration, caller: &Caller, input: &Value) -> Option<Self> {
        let family = command.name.split('.').next()?;
        let is_evidence =
            family == "committee" || ["task.submit", "task.check"].contains(&command.name);
        if command.repeatable
            || !WITH_TEXTS.contains(&family)
            || (caller.actor == Actor::Owner && !is_evidence)
        {
            return None;
        }
        let named =
            |key: &str, kind: &str| format!("{kind}:{}", input.get(key)?.as_str()?).parse().ok();
        let about: Option<ConversationId> =
            named("taskId", "task").or_else(|| named("deliberationId", "committee"));
        let fields = input.as_object().into_iter().flat_map(|it| it.values());
        let items =
            fields.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let texts = items.filter_map(Value::as_str).filter(|it| city_library::may_cite(it));
        Some(Self {
            command: command.name,
            addressed: ["to", "agent", "motionId", "handoffId", "requestId"]
                .map(|key| input[key].clone())
                .into(),
            about: about.or(caller.conversation.clone()),
            texts: texts.map(|text| text.trim().to_owned()).collect(),
        })
    }

    pub fn take(
        self,
        city: &mut Effects,
        caller: &Caller,
        call: CityCall,
        answer: Answer,
    ) -> Result<Reply> {
        if self.texts.is_empty() {
            return self.go_on(city, caller.clone(), call, answer);
        }
        city.refresh();
        let author = self.author(city, caller);
        let texts: Vec<_> = self.texts.iter().map(String::as_str).collect();
        let checker = Checker::for_caller(city, caller, &author, self.about.as_ref(), &texts)?;
        let checker = checker.for_request(REQUESTS.contains(&self.command));
        let work =
            move || Ok((checker.check(self.texts.iter().map(String::as_str).collect()), self));
        staged(caller, work, move |city, caller, (citations, step): (Vec<Citation>, Self)| {
            let cites = |text: &&String| citations.iter().any(|it| text.contains(&it.reference));
            let texts: Vec<_> = step.texts.iter().filter(cites).cloned().collect();
            let cited = CitedStep { by: caller.actor.clone(), texts, citations };
            let cited = Some(cited).filter(|it| !it.citations.is_empty()).map(Arc::new);
            step.go_on(city, Caller { cited, ..caller.clone() }, call, answer)
        })
    }

    /// The owner hands in a task's work for its agent.
    fn author(&self, city: &CityView, caller: &Caller) -> Slug {
        let task = self.about.as_ref().and_then(ConversationId::task);
        let task = task.filter(|_| caller.actor == Actor::Owner && self.command == "task.submit");
        let agent = task.and_then(|id| caller.task(city, &id).ok()?.owner.clone());
        agent.unwrap_or_else(|| caller.slug())
    }

    fn go_on(
        self,
        city: &mut Effects,
        caller: Caller,
        call: CityCall,
        answer: Answer,
    ) -> Result<Reply> {
        let Actor::Agent(agent) = caller.actor.clone() else { return answer(city, &caller, call) };
        let is_same =
            |it: &Held| (it.step.command, &it.step.addressed) == (self.command, &self.addressed);
        let replaced = match city.own_mut::<Memory>().held.remove(&agent) {
            Some(held) if is_same(&held) => Some(held),
            Some(held) => {
                release(city, &agent, held, answer);
                None
            }
            None => None,
        };
        let failed: Vec<_> = caller.citations().into_iter().filter(Citation::fails).collect();
        let can_wait = caller.is_driven && city.turns().mail_in_hand(&agent).is_some();
        if !failed.is_empty() && can_wait {
            let memory = city.own_mut::<Memory>();
            if memory.warned.entry(agent.clone()).or_default().insert(self.command) {
                // The reply to this request is remembered, so the step goes on under another key.
                let request = caller.request.as_ref().map(|key| format!("{key}:held"));
                memory
                    .held
                    .insert(agent, Held { step: self, caller: Caller { request, ..caller }, call });
                let next = render("citations.md", json!({ "failed": failed, "then": "again" }))?;
                let reply = to_raw_value(&json!({ "recorded": false, "next": next }));
                return reply.map(Reply::Now).map_err(Error::internal);
            }
        }

        let has_replaced = replaced.is_some();
        let reply = answer(city, &caller, call).inspect_err(|_| {
            city.own_mut::<Memory>().held.extend(replaced.map(|held| (agent, held)));
        })?;
        if failed.is_empty() && !has_replaced {
            return Ok(reply);
        }
        let context = json!({ "failed": failed, "then": "recorded", "replaced": has_replaced });
        let word = render("citations.md", context)?;
        reply.map(move |reply| {
            let mut reply: Value = serde_json::from_str(reply.get()).map_err(Error::internal)?;
            if let Some(fields) = reply.as_object_mut() {
                let next = fields.get("next").and_then(Value::as_str).unwrap_or_default();
                let next = format!("{next}\n\n{word}");
                fields.insert("next".into(), next.trim().into());
            }
            to_raw_value(&reply).map_err(Error::internal)
        })
    }
}

/// An agent's turn is ending, so the step that it did not send again is taken as it stands.
pub fn end_chance(city: &mut Effects, agent: &Slug, answer: Answer) {
    let memory = city.own_mut::<Memory>();
    memory.warned.remove(agent);
    if let Some(held) = memory.held.remove(agent) {
        release(city, agent, held, answer);
    }
}

fn release(city: &mut Effects, agent: &Slug, Held { caller, call, .. }: Held, answer: Answer) {
    if let Err(error) = city.carry_out(&caller, |city| answer(city, &caller, call)) {
        city.notice(agent, format!("A step that it sent was refused. {}", error.message));
    }
}
