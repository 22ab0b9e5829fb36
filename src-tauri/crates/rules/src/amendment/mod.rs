//! The constitution, and changes to it. It is text for prompts: nothing in the core obeys it, so no
//! amendment can change a mount, a budget or a permission.

pub mod diff;
pub mod reflect;
mod steps;
#[cfg(test)]
mod tests;

use city_protocol::{
    AmendmentId,
    amendment::{Amendment, AmendmentResponse, AmendmentStatus, Assent, Constitution},
};

use crate::prelude::*;
pub use steps::Electorate;

const FOUNDING: &str = include_str!("../../../../../templates/constitution.md");

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    /// By the owner, or by an edit to the ledger's file.
    #[serde(rename = "constitution.set")]
    Rewritten { text: String },
    /// With `imported`, it may be in any state. The constitution does not change.
    #[serde(rename = "amendment.propose")]
    Proposed(Box<Amendment>),
    #[serde(rename = "amendment.respond")]
    Responded { id: AmendmentId, agent: Slug, response: Assent, reason: Note, verified: bool },
    /// The agent's turn ended with no response, and it is not asked again.
    #[serde(rename = "amendment.lapse")]
    Lapsed { id: AmendmentId, agent: Slug },
    /// `text` is the constitution from now on, if that changes.
    #[serde(rename = "amendment.close")]
    Closed {
        id: AmendmentId,
        status: AmendmentStatus,
        outcome: String,
        quorum: u32,
        text: Option<String>,
    },
    #[serde(rename = "amendment.keep")]
    Kept { id: AmendmentId },
}

impl Event {
    pub fn id(&self) -> Option<&AmendmentId> {
        match self {
            Self::Rewritten { .. } => None,
            Self::Proposed(amendment) => Some(&amendment.id),
            Self::Responded { id, .. }
            | Self::Lapsed { id, .. }
            | Self::Closed { id, .. }
            | Self::Kept { id } => Some(id),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Amendments {
    /// None until it is first changed.
    text: Option<String>,
    version: u32,
    /// Oldest first.
    all: Vec<Amendment>,
    /// The constitution before and after each ratified amendment, for its repeal.
    changes: BTreeMap<AmendmentId, [String; 2]>,
}

impl Amendments {
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or(FOUNDING).trim_end()
    }

    /// Until it is changed, it only describes what the core enforces.
    pub fn is_changed(&self) -> bool {
        self.text() != FOUNDING.trim_end()
    }

    pub fn constitution(&self) -> Constitution {
        Constitution { text: self.text().to_owned(), version: self.version }
    }

    pub fn get(&self, id: &AmendmentId) -> Option<&Amendment> {
        self.all.iter().find(|amendment| amendment.id == *id)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Amendment> {
        self.all.iter()
    }

    pub fn open(&self) -> impl Iterator<Item = &Amendment> {
        self.iter().filter(|amendment| amendment.status == AmendmentStatus::Proposed)
    }

    fn rewrite(&mut self, text: &str) {
        self.text = Some(text.to_owned());
        self.version += 1;
    }
}

/// An amendment as it is before anyone has responded.
pub fn proposal(
    id: AmendmentId,
    (title, reason, diff): (Text, Note, String),
    by: Actor,
    at: Time,
) -> Amendment {
    Amendment {
        id,
        title,
        reason,
        diff,
        status: AmendmentStatus::Proposed,
        proposed_by: by,
        proposed_at: at,
        expires_at: (jiff::Timestamp::from(at) + steps::LIFE).into(),
        responses: Vec::new(),
        awaited: Vec::new(),
        quorum: 0,
        closed_at: None,
        outcome: String::new(),
        needs_owner: false,
        imported: false,
        finding: None,
    }
}

impl Projection for Amendments {
    type Event = Event;

    fn apply(&mut self, &Record { at, event, .. }: &Record<&Event>) {
        match event {
            Event::Rewritten { text } => self.rewrite(text),
            Event::Proposed(amendment) => self.all.push((**amendment).clone()),
            Event::Closed { id, text: Some(text), .. } => {
                self.changes.insert(id.clone(), [self.text().to_owned(), text.clone()]);
                self.rewrite(text);
            }
            _ => {}
        }
        let Some(it) = self.all.iter_mut().find(|it| Some(&it.id) == event.id()) else { return };
        match event.clone() {
            Event::Rewritten { .. } | Event::Proposed(_) => {}
            Event::Responded { agent, response, reason, verified, .. } => {
                if verified || !it.responses.iter().any(|it| it.agent == agent && it.verified) {
                    it.awaited.retain(|awaited| !verified || *awaited != agent);
                    it.responses.retain(|earlier| earlier.agent != agent);
                    it.responses.push(AmendmentResponse { agent, response, reason, at, verified });
                }
            }
            Event::Lapsed { agent, .. } => it.awaited.retain(|awaited| *awaited != agent),
            Event::Closed { status, outcome, quorum, .. } => {
                (it.status, it.outcome, it.quorum) = (status, outcome, quorum);
                (it.closed_at, it.needs_owner) = (Some(at), status == AmendmentStatus::Ratified);
                it.awaited.clear();
            }
            Event::Kept { .. } => it.needs_owner = false,
        }
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        let Some(id) = event.id() else {
            let verb = "rewrote constitution".to_owned();
            return Some(Deed { verb, matter: None, note: String::new(), earlier: None });
        };
        let (matter, title) = (Matter::Amendment(id.clone()), self.get(id)?.title.to_string());
        match event {
            // The ledger's own chronicle has the line for what is imported.
            Event::Proposed(it) if !it.imported => {
                Some(Deed::new("proposed amendment", matter, title))
            }
            Event::Responded { response, verified: true, .. } => {
                Some(Deed::new("voted on amendment", matter, response.as_str()))
            }
            Event::Closed { status, .. } => {
                Some(Deed::new(format!("{status} amendment"), matter, title))
            }
            _ => None,
        }
    }
}
