//! What travels over the WebSocket at `/bus`: one JSON object in each text frame.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{
    Actor, CityId, Code, ConversationId, DeliberationId, EnvelopeId, Error, Slug,
    conversation::{Entry, Envelope, Outcome},
};

/// A reply as text. As a tree of values it would take ten times the memory, and most of the time.
pub type Json = Box<serde_json::value::RawValue>;

/// [`CoreFrame::Reply`], for an end that need not look into its result.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(tag = "type", rename = "reply")]
pub struct ReplyFrame {
    pub id: String,
    pub result: Json,
}

/// The most that a client may send in one frame.
pub const MAX_FRAME_BYTES: usize = 1024 * 1024;

pub fn frame_too_large() -> Error {
    Error::new(
        Code::TooLarge,
        "This message is larger than 1 MiB, the most that the bus carries.",
        "Shorten it, or put the long part in a file that the agent can read.",
    )
}

/// The environment variables that tie a client to a core.
pub mod variable {
    pub const HOME: &str = "AGENTS_CITY_HOME";
    pub const USER: &str = "AGENTS_CITY_USER";
    pub const DATA: &str = "AGENTS_CITY_DATA";
    pub const TOKEN: &str = "AGENTS_CITY_TOKEN";
    /// The bus's `ws://` address. The core gives it to the agents that it launches.
    pub const BUS: &str = "AGENTS_CITY_BUS";
    /// `file` keeps secrets in a file that only the owner can read.
    pub const SECRETS: &str = "AGENTS_CITY_SECRETS";
    /// A folder from which the models for scans and search are taken, with no download.
    pub const MODELS: &str = "AGENTS_CITY_MODELS";
    pub const RUNTIME_PATH: &str = "AGENTS_CITY_RUNTIME_PATH";
    /// An npm lock file, whose versions are installed in place of those that the tests drive.
    pub const RUNTIME_PINS: &str = "AGENTS_CITY_RUNTIME_PINS";
}

words! {
    /// A part of a city that can change. Where an event has an `id`, this says what that names.
    pub enum Topic {
        /// What `city.status` returns, apart from the tool that an agent is using.
        Overview = "overview",
        /// The roster, with all that each agent is given.
        Agents = "agents",
        /// An agent's mailbox, its turn and its trouble. The id is its slug.
        Turns = "turns",
        Conversations = "conversations",
        Usage = "usage",
        /// The instructions, the goal, the domains and the roles.
        Guides = "guides",
        Memory = "memory",
        /// What the owner has seen or approved on this computer.
        Approvals = "approvals",
        /// What all cities share: the settings, the cage and the relay.
        Settings = "settings",
        Changes = "changes",
        Committees = "committees",
        Tasks = "tasks",
        /// The id is a task's.
        Worktrees = "worktrees",
        Cards = "cards",
        /// Lessons and guardrails.
        Lessons = "lessons",
        Reservations = "reservations",
        Chronicle = "chronicle",
        Ledger = "ledger",
        /// Roads and letters.
        Roads = "roads",
        Motions = "motions",
        /// Handoffs and notes.
        Handoffs = "handoffs",
        /// The constitution and its amendments.
        Amendments = "amendments",
        Routines = "routines",
    }
}

wire! {
    /// `.runtime/core.json`, mode 0600: how the owner's clients reach the running core.
    pub struct Endpoint {
        /// `ws://127.0.0.1:PORT/bus`.
        pub url: String,
        /// The owner's token.
        pub token: String,
        pub pid: u32,
        pub version: String,
    }

    #[serde(tag = "type")]
    pub enum ClientFrame {
        /// The first frame. The token alone decides who the client is.
        Hello {
            token: String,
            /// For the owner's token: whose cities to serve, if not the core's default.
            #[serde(default)]
            #[ts(optional = nullable)]
            owner: Option<String>,
            /// Whether to be sent events.
            #[serde(default)]
            watch: bool,
        },
        Request(Request),
    }

    #[ts(optional_fields = nullable)]
    #[ts(rename = "BusRequest")]
    pub struct Request {
        /// Chosen by the client, and unique. Sending it again repeats the reply, not the effect.
        pub id: String,
        pub command: String,
        /// An id, name, slug or absolute path. The selected city unless given.
        pub city: Option<String>,
        /// The `external` agent for which the owner acts.
        #[serde(rename = "as")]
        pub acting_as: Option<String>,
        /// Whether the city first does what `ledger.sync` does. If that fails, it goes on.
        pub sync: Option<bool>,
        #[serde(default)]
        pub input: Value,
    }

    #[serde(tag = "type")]
    pub enum CoreFrame {
        Welcome(Welcome),
        Reply { id: String, result: Value },
        /// With no `id`, it refuses a frame that could not be read, or the connection itself.
        Failure { id: Option<String>, error: Error },
        Event { city: CityId, event: Event },
    }

    pub struct Welcome {
        pub actor: Actor,
        /// Whether the core launched this agent, and so brings it its envelopes.
        pub launched: bool,
        /// The conversation for which a launched agent was woken.
        #[serde(default)]
        pub conversation: Option<ConversationId>,
        pub version: String,
    }

    /// News for a client that watches. One that falls behind is disconnected, and reads afresh.
    #[serde(tag = "type", rename_all_fields = "camelCase")]
    #[ts(rename = "BusEvent")]
    pub enum Event {
        /// The city was made, renamed, archived or restored.
        CitiesChanged,
        /// What `city.status` returns has changed.
        CityChanged,
        /// With no `id`, anything of that topic may have changed.
        Changed { topic: Topic, id: Option<String> },
        CommitteeChanged { deliberation_id: DeliberationId },
        /// A new entry, or a new revision of one.
        Entry { agent: Slug, conversation: ConversationId, entry: Entry },
        /// More text for a `said` entry. It follows on from `revision - 1`.
        EntryGrew {
            agent: Slug,
            conversation: ConversationId,
            id: u32,
            revision: u32,
            text: String,
        },
        /// One of the owner's questions has had its turn.
        Finished { envelope_id: EnvelopeId, outcome: Outcome },
        /// More of what a terminal agent's program has written. It follows on from `revision - 1`,
        /// and revision 1 begins a new screen.
        Terminal { agent: Slug, revision: u32, text: String },
        /// Sent only to the `external` agent that it is for.
        Envelope { envelope: Envelope },
    }
}

impl Endpoint {
    pub fn path(home: &Path) -> PathBuf {
        runtime_folder(home).join("core.json")
    }
}

/// The core's private folder in a home folder.
pub fn runtime_folder(home: &Path) -> PathBuf {
    home.join(".runtime")
}

pub fn log_path(home: &Path) -> PathBuf {
    runtime_folder(home).join("core.log")
}

/// The file on which a core holds an exclusive lock, from its start until it has gone.
pub fn lock_path(home: &Path) -> PathBuf {
    runtime_folder(home).join("core.lock")
}
