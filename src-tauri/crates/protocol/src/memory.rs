//! What a city remembers from one conversation to the next.

pub use crate::ids::MemoryId;
use crate::{Actor, ConversationId, Slug, Text, Time};

pub const MAX_MEMORY_CHARS: usize = 300;

wire! {
    pub struct MemoryItem {
        pub id: MemoryId,
        pub text: String,
        /// The one agent that it is for. With none, it is for the whole city.
        pub agent: Option<Slug>,
        /// It reaches nobody until the owner has accepted it.
        pub waiting: bool,
        /// The owner, or the agent that kept it or wants to.
        pub by: Actor,
        /// That agent's conversation, and the entry which shows it there.
        pub conversation: Option<ConversationId>,
        pub entry: Option<u32>,
        pub at: Time,
        pub edited_at: Option<Time>,
        /// The memory that it corrects.
        pub replaces: Option<MemoryId>,
        /// What that one says. It is filled in only on the bus.
        pub corrects: Option<String>,
    }

    /// It does not repeat the words, because replies are stored.
    pub struct MemoryKept {
        pub id: MemoryId,
        pub waiting: bool,
        pub next: String,
    }
}

input! {
    pub struct KeepMemory {
        /// A sentence, in their exact words.
        pub text: Text,
        /// For all agents.
        pub everyone: Option<bool>,
        /// The id of one that it corrects.
        pub replaces: Option<MemoryId>,
        /// For the owner: the one agent that it is for.
        #[schemars(skip)]
        pub agent: Option<Text>,
    }

    pub struct EditMemory {
        pub memory_id: MemoryId,
        /// Its new words.
        pub text: Option<Text>,
        /// The one agent that it is for.
        pub agent: Option<Text>,
        /// Make it the whole city's.
        pub everyone: Option<bool>,
    }

    pub struct WhichMemory {
        pub memory_id: MemoryId,
    }
}
