//! The constitution, and changes to it.

use crate::{Actor, AmendmentId, Note, Slug, TaskId, Text, Time};

words! {
    pub enum AmendmentStatus {
        Proposed = "proposed",
        Ratified = "ratified",
        Rejected = "rejected",
        Expired = "expired",
        Repealed = "repealed",
    }
}

words! {
    pub enum Assent {
        Agree = "agree",
        Disagree = "disagree",
        Abstain = "abstain",
        RequestChanges = "request_changes",
    }
}

words! {
    /// What the owner does with an amendment.
    pub enum AmendmentRuling {
        Keep = "keep",
        Repeal = "repeal",
        Reject = "reject",
    }
}

wire! {
    pub struct Constitution {
        /// Markdown.
        pub text: String,
        /// Rises with each change.
        pub version: u32,
    }

    pub struct Amendment {
        pub id: AmendmentId,
        pub title: Text,
        pub reason: Note,
        pub diff: String,
        pub status: AmendmentStatus,
        pub proposed_by: Actor,
        pub proposed_at: Time,
        pub expires_at: Time,
        /// Each agent's latest, oldest first.
        pub responses: Vec<AmendmentResponse>,
        /// The agents whose response is still awaited.
        pub awaited: Vec<Slug>,
        /// How many must agree: as things stand, or as they stood when it was closed.
        pub quorum: u32,
        pub closed_at: Option<Time>,
        /// Why it was closed, by the core.
        pub outcome: String,
        /// Whether it is ratified, and the owner has yet to keep or repeal it.
        pub needs_owner: bool,
        /// Whether it came from the ledger's files.
        pub imported: bool,
        /// For one that `reflect` drafted: what it found, such as `misroute-rust`.
        pub finding: Option<String>,
    }

    pub struct AmendmentResponse {
        pub agent: Slug,
        pub response: Assent,
        pub reason: Note,
        pub at: Time,
        /// False for one that came from the ledger's files, which is shown and not counted.
        pub verified: bool,
    }

    /// An amendment that the record of tasks suggests.
    pub struct Reflection {
        pub finding: String,
        /// `chronic-misroute`, `recurring-low-quality` or `stakes-miscalibration`.
        pub kind: String,
        pub title: String,
        pub reason: String,
        pub diff: String,
        pub evidence: Vec<TaskId>,
    }
}

input! {
    #[derive(Default)]
    pub struct ListAmendments {
        /// Only the one with this id.
        #[schemars(skip)]
        pub id: Option<Text>,
        /// How many to pass over, and the most to give after them.
        #[schemars(skip)]
        pub skip: Option<u32>,
        #[schemars(skip)]
        pub limit: Option<u32>,
    }

    pub struct SetConstitution {
        pub text: Text,
        /// Refuse unless it is still at this version.
        pub version: Option<u32>,
    }

    pub struct ProposeAmendment {
        pub title: Text,
        pub reason: Text,
        /// `-` before each line to remove, `+` before each to add. Only `+` lines: added at the end.
        pub diff: String,
        #[schemars(skip)]
        pub finding: Option<String>,
    }

    pub struct RespondToAmendment {
        /// Not needed in its conversation.
        pub amendment_id: Option<AmendmentId>,
        pub response: Assent,
        #[serde(default)]
        pub reason: Note,
    }

    pub struct RuleOnAmendment {
        pub amendment_id: AmendmentId,
        pub ruling: AmendmentRuling,
    }
}
