//! What the owner must see in a city that was made elsewhere.

use crate::{DeliberationId, Error, Slug, committee::Summary};

words! {
    pub enum FindingKind {
        /// The command line that an agent runs on, or that starts one of its servers.
        Command = "command",
        /// A grant, an "Always allow", or a cage that is off.
        Permission = "leave",
        /// A mount that the card did not list: it was known from a link or a repository's name.
        Adopted = "adopted",
        /// A link or a repository's name of which no mount could be made.
        Unmounted = "unmounted",
    }
}

wire! {
    pub struct Adoption {
        /// What the owner has not yet seen on this computer.
        pub findings: Vec<Finding>,
        /// Committees that the original tool left open. They wake nobody until one is continued.
        pub unfinished: Vec<Summary>,
        /// Why the city cannot be changed now.
        pub read_only: Option<Error>,
    }

    #[ts(rename = "AdoptionFinding")]
    pub struct Finding {
        /// It changes with the text, so that only what was shown can be accepted.
        pub id: String,
        pub agent: Slug,
        pub kind: FindingKind,
        /// What it allows, as a phrase by the core.
        pub what: String,
        /// The command line or the path, whole.
        pub text: String,
        /// Whether it keeps the agent from starting.
        pub holds: bool,
    }
}

input! {
    pub struct AcceptFindings {
        pub ids: Vec<String>,
    }

    pub struct ContinueCommittee {
        pub deliberation_id: DeliberationId,
    }
}
