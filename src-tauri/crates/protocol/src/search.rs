//! Finding words in a city's decisions, conversations and files.

use crate::{
    Actor, ConversationId, DeliberationId, Slug, Text, Time, committee::Status, files::FoundFile,
};

words! {
    pub enum SearchScope {
        Decisions = "decisions",
        Conversations = "conversations",
        Files = "files",
    }
}

wire! {
    /// Decisions and messages are newest first, and files best first.
    pub struct SearchResults {
        pub decisions: Vec<FoundDecision>,
        pub messages: Vec<FoundMessage>,
        /// Whether the limit left any of those two out.
        pub more: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<FoundFile>>", optional)]
        pub files: Vec<FoundFile>,
        /// Whether there are more files, and which were not searched.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        pub notes: Vec<String>,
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
        /// All three unless given.
        pub only: Option<SearchScope>,
        pub without: Option<SearchScope>,
        /// At most this many in each list: 20 unless given, and never more than 1,000.
        pub limit: Option<u32>,
    }
}
