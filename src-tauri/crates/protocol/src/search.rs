//! Finding words in a city's decisions and conversations.

use crate::{Actor, ConversationId, DeliberationId, Slug, Text, Time, committee::Status};

words! {
    pub enum SearchScope {
        Decisions = "decisions",
        Conversations = "conversations",
    }
}

wire! {
    /// Each list is newest first.
    pub struct SearchResults {
        pub decisions: Vec<FoundDecision>,
        pub messages: Vec<FoundMessage>,
        /// Whether the limit left any out.
        pub more: bool,
    }

    pub struct FoundDecision {
        pub deliberation_id: DeliberationId,
        pub question: Text,
        pub status: Status,
        pub updated_at: Time,
        pub excerpt: Highlight,
    }

    pub struct FoundMessage {
        /// Whose conversation it is.
        pub agent: Slug,
        pub conversation: ConversationId,
        pub entry: u32,
        pub from: Actor,
        pub at: Time,
        pub excerpt: Highlight,
    }

    /// A match and what stands around it, as plain text on one line.
    pub struct Highlight {
        pub before: String,
        pub found: String,
        pub after: String,
    }
}

input! {
    pub struct SearchFor {
        /// Words that must all be there, in any order. Case and accents are ignored.
        pub text: Text,
        /// Both unless given.
        pub only: Option<SearchScope>,
        /// At most this many in each list: 20 unless given, and never more than 1,000.
        pub limit: Option<u32>,
    }
}
