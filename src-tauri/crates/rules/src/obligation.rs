//! What the journal says that an agent owes.

use city_protocol::{committee::Lapse, conversation::EnvelopeKind};

use crate::prelude::*;

/// An obligation is in its agent's mailbox for exactly as long as the journal says that it is owed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Obligation {
    pub matter: Matter,
    pub kind: EnvelopeKind,
    /// The event from which it arose. To ask again is to give a later one.
    pub seq: u32,
    pub from: Actor,
    pub to: Slug,
    pub conversation: ConversationId,
    pub haste: Haste,
    /// Whether it is done by a tool call, as against by having its turn.
    pub owes_call: bool,
    /// Its deadline, counted from the start of the agent's turn.
    pub seconds: Option<u32>,
    /// Whether its matter's own rules put an end to such obligations, so that it deepens no chain.
    pub bounded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Haste {
    /// Wakes nobody, and is read out in the agent's next turn that is not a committee's.
    Rides,
    Wakes,
    /// Goes before all else that waits.
    First,
}

/// How an obligation's turn ended, while the obligation was still owed.
#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    /// It owed no call, and the agent has read it.
    Heard { said: String },
    /// `detail` is what the agent said instead, or why its runtime failed.
    Lapsed { why: Lapse, detail: String },
}
