//! Typed names. One that can become part of a path is checked as it is read.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

macro_rules! id {
    ($(#[$meta:meta])* $name:ident, $what:literal, $valid:expr) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema, TS)]
        #[serde(try_from = "String")]
        #[schemars(description = "")]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                let valid: fn(&str) -> bool = $valid;
                if valid(&text) {
                    return Ok(Self(text));
                }
                let start: String = text.chars().take(80).collect();
                Err(format!("`{start}` is not {}", $what))
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                text.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
    ($(#[$meta:meta])* $name:ident, $what:literal, prefix $prefix:literal) => {
        id!($(#[$meta])* $name, $what, |id| id.strip_prefix($prefix).is_some_and(is_token));

        impl $name {
            /// The id made from a random number.
            pub fn from_random(random: u128) -> Self {
                Self(format!("{}{random:032x}", $prefix))
            }
        }
    };
    ($(#[$meta:meta])* $name:ident, $what:literal, numbered $prefix:literal) => {
        id!($(#[$meta])* $name, $what, |id| {
            id.strip_prefix($prefix).is_some_and(|n| is_token(n) && n.parse::<u32>().is_ok())
        });

        impl $name {
            /// The id of the `n`th, counted from 1.
            pub fn nth(n: usize) -> Self {
                Self(format!("{}{n}", $prefix))
            }
        }
    };
}

const KINDS: [&str; 7] = ["chat", "committee", "task", "motion", "handoff", "amendment", "road"];

fn is_token(text: &str) -> bool {
    (1..=128).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

id!(
    /// The stored short name of an owner, city, agent, role, domain or mount.
    Slug,
    "a short name of at most 80 lower-case letters, digits and hyphens",
    |slug| {
        (1..=80).contains(&slug.len())
            && !slug.starts_with('-')
            && slug.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    }
);
id!(CityId, "a city id", is_token);
id!(DeliberationId, "a committee id, which begins with `delib_`", |id| {
    id.strip_prefix("delib_").is_some_and(is_token)
});
id!(FloorId, "a floor request id, which begins with `floor_`", prefix "floor_");
id!(DecisionId, "a decision id", prefix "decision_");
id!(TaskId, "a task id", is_token);
id!(EnvelopeId, "an envelope id, which begins with `env_`", prefix "env_");
id!(AttachmentId, "an attachment id, which begins with `file_`", prefix "file_");
id!(LetterId, "a letter id, which begins with `letter_`", prefix "letter_");
id!(LessonId, "a lesson id", is_token);
id!(GuardrailId, "a guardrail id", is_token);
id!(MemoryId, "a memory id", is_token);
id!(AmendmentId, "an amendment id", is_token);
id!(MotionId, "a motion id, such as `m-1`", numbered "m-");
id!(HandoffId, "a handoff id, such as `h-1`", numbered "h-");
id!(RoutineId, "a routine id, such as `r-1`", numbered "r-");
id!(PermissionId, "a permission request id", prefix "permission_");
id!(
    /// One of an agent's conversations: `chat:NAME`, or a kind and an id, such as `task:ID`.
    ConversationId,
    "a conversation, such as `chat:main`",
    |id| {
        id.split_once(':').is_some_and(|(kind, rest)| KINDS.contains(&kind) && is_token(rest))
    }
);

impl Slug {
    /// Names that mean something else on the bus, and so are never an agent's.
    pub const RESERVED: [&str; 3] = ["seat", "owner", "core"];

    /// The chair's address.
    pub fn seat() -> Self {
        Self("seat".to_owned())
    }

    pub fn is_seat(&self) -> bool {
        self.0 == "seat"
    }

    /// The role that has no guidance.
    pub fn blank() -> Self {
        Self("blank".to_owned())
    }
}

impl CityId {
    pub fn from_random(random: u128) -> Self {
        Self(format!("city_{random:032x}"))
    }

    pub fn demo(random: u128) -> Self {
        Self(format!("city_demo_{random:032x}"))
    }
}

impl TaskId {
    /// The id of the task that a committee's decision becomes.
    pub fn from_random(random: u128) -> Self {
        Self(format!("task_{random:032x}"))
    }
}

impl DeliberationId {
    pub fn new(at: Time, random: u32) -> Self {
        Self(format!("delib_{}_{random:08x}", at.0.strftime("%Y%m%d%H%M%S")))
    }
}

impl ConversationId {
    /// Where the owner talks to an agent.
    pub fn main() -> Self {
        Self("chat:main".to_owned())
    }

    /// Where the chair puts its questions to an agent.
    pub fn with_chair() -> Self {
        Self("chat:chair".to_owned())
    }

    /// A further place for the owner to talk to an agent.
    pub fn chat(random: u64) -> Self {
        Self(format!("chat:{random:016x}"))
    }

    /// Where a routine asks its questions.
    pub fn of_routine(id: &RoutineId) -> Self {
        Self(format!("chat:routine-{id}"))
    }

    pub fn is_of_routine(&self) -> bool {
        self.0.starts_with("chat:routine-")
    }

    pub fn is_chat(&self) -> bool {
        self.0.starts_with("chat:")
    }

    pub fn is_with_owner(&self) -> bool {
        self.is_chat() && *self != Self::with_chair()
    }

    pub fn of_committee(id: &DeliberationId) -> Self {
        Self(format!("committee:{id}"))
    }

    pub fn of_motion(id: &MotionId) -> Self {
        Self(format!("motion:{id}"))
    }

    pub fn of_handoff(id: &HandoffId) -> Self {
        Self(format!("handoff:{id}"))
    }

    /// What the casual notes between agents are filed under.
    pub fn of_notes() -> Self {
        Self("handoff:notes".to_owned())
    }

    pub fn of_amendment(id: &AmendmentId) -> Self {
        Self(format!("amendment:{id}"))
    }

    /// Where the chair reads the letters of one thread, named by its first.
    pub fn of_thread(first: &LetterId) -> Self {
        Self(format!("road:{first}"))
    }

    /// What comes before the colon.
    pub fn kind(&self) -> &str {
        self.0.split(':').next().unwrap_or_default()
    }

    /// The id of what it is about, if it is of this kind.
    pub fn about<Id: FromStr>(&self, kind: &str) -> Option<Id> {
        self.0.strip_prefix(kind)?.strip_prefix(':')?.parse().ok()
    }

    pub fn of_task(id: &TaskId) -> Self {
        Self(format!("task:{id}"))
    }

    pub fn committee(&self) -> Option<DeliberationId> {
        self.about("committee")
    }

    pub fn task(&self) -> Option<TaskId> {
        self.about("task")
    }
}

/// Who did something: `owner`, `core`, `seat` or an agent's slug.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, TS,
)]
#[serde(from = "Slug", into = "Slug")]
#[ts(type = "string")]
pub enum Actor {
    Owner,
    /// The core itself, when a deadline passes or a step follows from another.
    Core,
    /// An agent, or the chair's seat.
    Agent(Slug),
}

impl Actor {
    pub fn seat() -> Self {
        Self::Agent(Slug::seat())
    }

    pub fn agent(&self) -> Option<&Slug> {
        match self {
            Self::Agent(slug) => Some(slug),
            Self::Owner | Self::Core => None,
        }
    }

    /// The owner may do whatever the seat may.
    pub fn may_chair(&self) -> bool {
        *self == Self::Owner || self.agent().is_some_and(Slug::is_seat)
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Owner => "owner",
            Self::Core => "core",
            Self::Agent(slug) => slug.as_str(),
        }
    }
}

impl From<Slug> for Actor {
    fn from(slug: Slug) -> Self {
        match slug.as_str() {
            "owner" => Self::Owner,
            "core" => Self::Core,
            _ => Self::Agent(slug),
        }
    }
}

impl From<Actor> for Slug {
    fn from(actor: Actor) -> Self {
        Self(actor.as_str().to_owned())
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An instant, written as ISO 8601 in UTC with milliseconds.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS,
)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub struct Time(jiff::Timestamp);

impl From<jiff::Timestamp> for Time {
    /// Drops what is finer than a millisecond, so that a time equals itself once stored.
    fn from(at: jiff::Timestamp) -> Self {
        Self(jiff::Timestamp::from_millisecond(at.as_millisecond()).unwrap_or(at))
    }
}

impl From<Time> for jiff::Timestamp {
    fn from(time: Time) -> Self {
        time.0
    }
}

impl TryFrom<String> for Time {
    type Error = jiff::Error;

    fn try_from(text: String) -> Result<Self, jiff::Error> {
        text.parse::<jiff::Timestamp>().map(Self::from)
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.to_string()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.0)
    }
}
