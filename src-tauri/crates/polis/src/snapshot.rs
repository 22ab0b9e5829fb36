//! All that a ledger holds at one moment.

use city_protocol::{
    Time,
    lesson::{Guardrail, Lesson},
    task::TaskState,
};
use serde_json::{Map, Value, json};

use crate::{
    format::{card::Card, contract::Contract, reservations::Row, stats::Stats},
    time,
};

pub struct Snapshot {
    pub project: String,
    pub cards: Vec<Card>,
    pub contracts: Vec<Contract>,
    /// Neither holds any that is retired.
    pub lessons: Vec<Lesson>,
    pub guardrails: Vec<Guardrail>,
    pub reservations: Vec<Row>,
    pub stats: Stats,
}

impl Snapshot {
    /// In the shape of the Polis tool's `polis://state`.
    pub fn state(&self, at: Time) -> Value {
        let citizens = self.cards.iter().map(|it| {
            let (vendor, tags) = (&it.facts.stated_vendor, it.tags.keys().collect::<Vec<_>>());
            (it.citizen.clone(), json!({ "vendor": vendor, "model": it.model, "tags": tags }))
        });
        let contracts = |state| -> Vec<_> {
            self.contracts.iter().filter(|it| it.state() == state).map(Contract::fields).collect()
        };
        let lessons = self.lessons.iter().map(|it| {
            let effects = it.effects.iter();
            let effects = effects
                .map(|it| json!({ "citizen": it.agent, "tags": it.tags, "delta": it.delta }));
            json!({
                "lesson_id": it.id,
                "title": it.title,
                "capability_tags": it.tags,
                "routing_effect": effects.collect::<Vec<_>>(),
            })
        });
        let guardrails = self.guardrails.iter().map(|it| {
            json!({ "guardrail_id": it.id, "tags": it.tags, "text": it.text, "source_contract": it.task_id })
        });
        json!({
            "generated_at": time::local(at),
            "citizens": citizens.collect::<Map<_, _>>(),
            "open": contracts(TaskState::Open),
            "settled": contracts(TaskState::Settled),
            "abandoned": contracts(TaskState::Abandoned),
            "lessons": lessons.collect::<Vec<_>>(),
            "guardrails": guardrails.collect::<Vec<_>>(),
            "reservations": self.reservations.iter().map(Row::fields).collect::<Vec<_>>(),
            "stats": self.stats.fields(),
        })
    }
}
