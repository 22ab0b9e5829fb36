//! Capability cards, track records, and the choice of an agent for a task.

mod bayes;
pub mod bench;
mod card;
mod experience;
mod polis;
mod posterior;
mod router;
#[cfg(test)]
mod tests;
mod vendor;

use city_protocol::routing::{CardFacts, Policy, RoutingSettings, Tag};

use crate::prelude::*;
pub use card::edited_card;
pub use experience::{Evidence, Experience, Tally, confidence};
pub use polis::Formula;
pub use router::{Bar, Job, Router};
pub use vendor::vendor_of;

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    /// `tags` are for the record. The city's card holds those in force.
    #[serde(rename = "card.set")]
    CardSet { agent: Slug, tags: BTreeMap<Tag, u8>, facts: CardFacts },
    #[serde(rename = "routing.set")]
    SettingsSet(RoutingSettings),
    #[serde(rename = "routing.formula")]
    FormulaSet(Formula),
}

#[derive(Debug, Clone, Default)]
pub struct Cards {
    facts: BTreeMap<Slug, CardFacts>,
    pub settings: RoutingSettings,
    pub formula: Formula,
}

impl Cards {
    /// None until its card is first edited.
    pub fn facts(&self, agent: &Slug) -> Option<&CardFacts> {
        self.facts.get(agent)
    }

    pub fn evidence(&self, policy: Policy) -> Evidence {
        match policy {
            Policy::Bayes if self.settings.trust_self_scores => Evidence::All,
            Policy::Bayes => Evidence::Checked,
            Policy::Epsilon | Policy::Ucb | Policy::Thompson => Evidence::Settlements,
        }
    }
}

impl Projection for Cards {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match record.event {
            Event::CardSet { agent, facts, .. } => {
                self.facts.insert(agent.clone(), facts.clone());
            }
            Event::SettingsSet(settings) => self.settings = settings.clone(),
            Event::FormulaSet(formula) => self.formula = *formula,
        }
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        let note = match event {
            Event::CardSet { agent, .. } => {
                return Some(Deed::new("updated card", Matter::Card(agent.clone()), ""));
            }
            Event::SettingsSet(RoutingSettings { policy, trust_self_scores }) => {
                let trust = if *trust_self_scores { "trusted" } else { "not trusted" };
                format!("{policy}; self-scores are {trust}")
            }
            Event::FormulaSet(_) => "the weights or the rate of exploring".to_owned(),
        };
        Some(Deed { verb: "changed routing".to_owned(), matter: None, note, earlier: None })
    }
}
