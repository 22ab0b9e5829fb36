//! What one city says to another. These shapes cross the relay: add to them, and change nothing.

use city_protocol::{LetterId, road::Author};

use crate::prelude::*;

/// A letter as it was written, which is the same in both cities' journals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sheet {
    pub id: LetterId,
    pub reply_to: Option<LetterId>,
    pub author: Author,
    /// How many letters chairs have written, this one included, since an owner's word.
    pub hops: u32,
    pub sent_at: Time,
    pub text: Text,
}

/// Letters are not numbered: each names the one that must arrive before it. So no count can fall
/// out of step when a road is closed and opened again, or a city is restored from a backup.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Parcel {
    Letter {
        sheet: Sheet,
        after: Option<LetterId>,
    },
    /// I have this letter, and so all before it.
    Receipt {
        through: LetterId,
    },
    /// Do you have this letter? It costs a mailbox less than sending them all again.
    Knock {
        last: LetterId,
    },
    /// I lack this letter: send again all that have no receipt.
    Lack {
        letter: LetterId,
    },
    /// I have accepted your invitation, so anything that I turned away can come now. It is said
    /// again when my city is renamed.
    Greeting {
        at: Time,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
}
