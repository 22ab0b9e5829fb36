//! Agents, their mounts and their runtimes.

use std::{collections::BTreeMap, fmt, path::PathBuf, str::FromStr};

use crate::{
    ConversationId, Error, Note, Slug, Text, Time,
    permission::{Allowance, Approvals, Grant},
};

/// From 1 to 5, for each sort of task.
pub type Ratings = BTreeMap<String, u8>;

words! {
    /// The sort of work that an agent does. It grants no authority.
    #[derive(Default)]
    pub enum Kind {
        #[default]
        Code = "code",
        Knowledge = "knowledge",
        Coordinator = "coordinator",
    }
}

words! {
    #[derive(Default)]
    pub enum Access {
        Read = "read",
        #[default]
        Write = "write",
    }
}

words! {
    pub enum MountKind {
        Repository = "repository",
        Worktree = "worktree",
        Folder = "folder",
        File = "file",
    }
}

/// The program that an agent runs on: `claude`, `codex`, `opencode`, `kimi`, `gemini`,
/// `acp:COMMAND`, `terminal:COMMAND` or `external`.
#[derive(
    Debug,
    Clone,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
    ts_rs::TS,
)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub enum Runtime {
    Claude,
    Codex,
    OpenCode,
    Kimi,
    Gemini,
    Acp(String),
    Terminal(String),
    /// Not launched by the core: it joins through the CLI or `agents-city mcp`.
    External,
}

impl Runtime {
    /// The runtimes that are known by name. They are also the ones that read skills.
    pub const NAMED: [Self; 5] =
        [Self::Claude, Self::Codex, Self::OpenCode, Self::Kimi, Self::Gemini];

    pub fn is_named(&self) -> bool {
        Self::NAMED.contains(self)
    }
}

impl FromStr for Runtime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, command) = text.split_once(':').unwrap_or((text, ""));
        match (name.trim(), command.trim()) {
            ("claude", "") => Ok(Self::Claude),
            ("codex", "") => Ok(Self::Codex),
            ("opencode", "") => Ok(Self::OpenCode),
            ("kimi", "") => Ok(Self::Kimi),
            ("gemini", "") => Ok(Self::Gemini),
            ("external", "") => Ok(Self::External),
            ("acp", command) if !command.is_empty() => Ok(Self::Acp(command.to_owned())),
            ("terminal", command) if !command.is_empty() => Ok(Self::Terminal(command.to_owned())),
            _ => Err(format!(
                "`{text}` is not one of: claude, codex, opencode, kimi, gemini, acp:COMMAND, \
                 terminal:COMMAND, external"
            )),
        }
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Claude => f.write_str("claude"),
            Self::Codex => f.write_str("codex"),
            Self::OpenCode => f.write_str("opencode"),
            Self::Kimi => f.write_str("kimi"),
            Self::Gemini => f.write_str("gemini"),
            Self::Acp(command) => write!(f, "acp:{command}"),
            Self::Terminal(command) => write!(f, "terminal:{command}"),
            Self::External => f.write_str("external"),
        }
    }
}

impl TryFrom<String> for Runtime {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Runtime> for String {
    fn from(runtime: Runtime) -> Self {
        runtime.to_string()
    }
}

words! {
    pub enum Presence {
        Asleep = "asleep",
        Queued = "queued",
        Working = "working",
        Stalled = "stalled",
        Limited = "limited",
        Paused = "paused",
        NeedsYou = "needs_you",
        Trouble = "trouble",
        External = "external",
    }
}

words! {
    /// What a runtime's tool does, in words that give nothing of its content away.
    pub enum ToolKind {
        Read = "read",
        Search = "search",
        Edit = "edit",
        Run = "run",
        Fetch = "fetch",
        City = "city",
        Other = "other",
    }
}

wire! {
    /// Its conversations can still be read, as `removed:SLUG` if another has taken its name.
    pub struct RemovedAgent {
        pub slug: Slug,
        pub name: String,
    }

    /// An agent as its city's card describes it. The chair is one too, with the slug `seat`.
    pub struct Agent {
        pub name: String,
        pub slug: Slug,
        pub kind: Kind,
        pub role: Slug,
        pub runtime: Runtime,
        /// The id of one of the owner's own providers, in place of the runtime's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub provider: Option<String>,
        pub model: Option<String>,
        pub effort: Option<String>,
        /// Unless the owner has chosen: `free` in the cage, and `ask` outside it.
        pub approvals: Option<Approvals>,
        /// False if the owner has let it out of the cage, or this computer has none.
        pub caged: bool,
        pub grants: Vec<Grant>,
        pub always: Vec<Allowance>,
        /// Its own rating, 1 to 5, for each sort of task. Until it is given any, they are its role's.
        pub tags: BTreeMap<String, u8>,
        pub mounts: Vec<Mount>,
    }

    pub struct Mount {
        pub name: Slug,
        /// The real path, with no link in it.
        pub target: PathBuf,
        pub access: Access,
        pub kind: MountKind,
        pub missing: bool,
    }

    /// An agent, and what it is doing now.
    pub struct AgentStatus {
        #[serde(flatten)]
        pub agent: Agent,
        pub presence: Presence,
        pub turn: Option<Turn>,
        /// Envelopes that wait for a turn.
        pub queued: u32,
        /// Why its last turn failed, until one succeeds.
        pub trouble: Option<Error>,
        /// When it tries again, after meeting its provider's rate limit.
        pub limited_until: Option<Time>,
    }

    pub struct Turn {
        pub conversation: ConversationId,
        pub started_at: Time,
        pub doing: Option<ToolKind>,
        /// Set once it has been silent for long enough to count as stalled.
        pub silent_since: Option<Time>,
    }

    pub struct Token {
        pub token: String,
    }
}

input! {
    pub struct AddAgent {
        pub name: Text,
        pub kind: Option<Kind>,
        pub role: Option<Slug>,
        pub runtime: Option<Runtime>,
        /// Empty for the runtime's own. On the chair's runtime, it is the chair's unless given.
        pub provider: Option<Note>,
        pub model: Option<Text>,
        pub effort: Option<Text>,
        pub approvals: Option<Approvals>,
        #[serde(default)]
        pub tags: BTreeMap<String, u8>,
        #[serde(default)]
        pub mounts: Vec<NewMount>,
    }

    pub struct NewMount {
        /// An absolute path, or one that begins with `~`.
        pub src: PathBuf,
        pub name: Option<Text>,
        pub access: Option<Access>,
    }

    /// A field that is left out stays as it is.
    pub struct UpdateAgent {
        pub agent: Text,
        pub name: Option<Text>,
        pub kind: Option<Kind>,
        pub role: Option<Slug>,
        pub runtime: Option<Runtime>,
        /// Empty for the runtime's own.
        pub provider: Option<Note>,
        /// Empty for the runtime's own choice.
        pub model: Option<Note>,
        /// Empty for the runtime's own choice.
        pub effort: Option<Note>,
        pub approvals: Option<Approvals>,
        pub caged: Option<bool>,
    }

    /// A field that is left out stays as it is.
    pub struct SetSeat {
        pub runtime: Option<Runtime>,
        pub role: Option<Slug>,
        pub domain: Option<Slug>,
        /// Empty for the runtime's own.
        pub provider: Option<Note>,
        /// Empty for the runtime's own choice.
        pub model: Option<Note>,
        /// Empty for the runtime's own choice.
        pub effort: Option<Note>,
        pub approvals: Option<Approvals>,
        pub caged: Option<bool>,
    }

    pub struct ListAgents {
        /// The owner's card, for callers that name it. It must be this city's.
        #[schemars(skip)]
        pub card: Option<PathBuf>,
    }

    pub struct WhichAgent {
        /// A slug or a name.
        pub agent: Text,
    }

    pub struct AgentName {
        pub name: Text,
    }

    pub struct RestoreAgent {
        /// A removed agent's slug or name.
        pub agent: Text,
        /// A new name, for one whose own is taken.
        pub name: Option<Text>,
        /// Only show it as it would be.
        pub dry_run: Option<bool>,
    }

    pub struct RetryAgent {
        /// A slug or a name.
        pub agent: Text,
        /// Only what failed in this conversation, even if others were answered since.
        pub conversation: Option<ConversationId>,
    }

    /// Mounting a target again changes its access.
    pub struct AddMount {
        pub agent: Text,
        /// An absolute path, or one that begins with `~`.
        pub src: PathBuf,
        pub name: Option<Text>,
        pub access: Option<Access>,
    }

    pub struct RemoveMount {
        pub agent: Text,
        pub name: Text,
    }
}
