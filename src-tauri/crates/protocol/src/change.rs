//! What a turn changed in an agent's write mounts, and undoing it.
//!
//! A path is written `mount/path`, or just `mount` for the mount itself.

use std::fmt;

use crate::{ConversationId, Slug, Text, Time};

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
pub struct ChangeId(String);

impl ChangeId {
    /// Short enough to type, since it need be unique only in one city.
    pub fn from_random(random: u128) -> Self {
        Self(format!("change_{:012x}", random >> 80))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for ChangeId {
    fn from(id: String) -> Self {
        Self(id)
    }
}

impl fmt::Display for ChangeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

words! {
    pub enum ChangeKind {
        Added = "added",
        Changed = "changed",
        Removed = "removed",
        Moved = "moved",
    }
}

words! {
    pub enum ItemKind {
        File = "file",
        Folder = "folder",
        Link = "link",
        /// A repository's commits and branches.
        History = "history",
    }
}

words! {
    /// Whose work a file's change is.
    pub enum Author {
        Agent = "agent",
        /// Probably the agent's, and so undone with the rest.
        Unsure = "unsure",
        /// The owner's, another program's or another agent's. It is undone only if it is chosen.
        Other = "other",
    }
}

words! {
    pub enum UndoState {
        /// It has not been tried.
        Possible = "possible",
        /// The checkpoint lacks the copy that it would take.
        Impossible = "impossible",
        Undone = "undone",
        /// It was edited again, so the earlier version was put beside it.
        KeptBoth = "kept_both",
        /// It was edited again, and there is no earlier version to put beside it.
        Kept = "kept",
        /// It can be tried again.
        Failed = "failed",
    }
}

wire! {
    /// What one turn changed.
    pub struct Change {
        pub id: ChangeId,
        pub agent: Slug,
        pub conversation: ConversationId,
        pub started_at: Time,
        pub ended_at: Time,
        /// The agent's own. A folder counts only when nothing inside it does, and a move counts once.
        pub files: u32,
        /// How many of them have been undone.
        pub undone: u32,
        /// How many of them were removed.
        pub removed: u32,
        /// How many of them are not surely the agent's work.
        pub unsure: u32,
        /// How many more files changed meanwhile, with no sign that the agent did it.
        pub others: u32,
        /// Whether this is the time after a turn, while a program of the agent's was still running.
        pub after_turn: bool,
        /// The turns that ran in the same folder meanwhile.
        pub alongside: Vec<Alongside>,
        /// Whether the core ended during the turn, so that the files were compared only later.
        pub cut_short: bool,
        /// False if the turn added more files than can be recorded.
        pub complete: bool,
    }

    pub struct Alongside {
        pub agent: Slug,
        pub conversation: ConversationId,
    }

    pub struct ChangedFiles {
        pub change: Change,
        /// At most 500: what the agent removed, the rest of its work, and then that of others.
        pub files: Vec<ChangedFile>,
    }

    pub struct ChangedFile {
        /// Tells apart the rows of one path, which has several if others changed it in between.
        pub row: u32,
        pub path: String,
        /// Where it was before it was moved.
        pub from: Option<String>,
        pub kind: ChangeKind,
        pub item: ItemKind,
        pub by: Author,
        /// A sentence on why it is not surely the agent's work.
        pub evidence: Option<String>,
        pub undo: UndoState,
        /// Sentences on why it is not simply undone.
        pub note: Option<String>,
    }

    pub struct FileDiff {
        pub differences: Vec<DiffPassage>,
        /// How many more differences there are.
        pub more: u32,
        /// What the differences do not show.
        pub notes: Vec<String>,
    }

    pub struct DiffPassage {
        /// Such as `line 7`, `paragraph 12` or `Costs!B4`.
        pub place: String,
        pub before: Option<String>,
        pub after: Option<String>,
    }

    /// What one call of undo did, or of redo.
    pub struct UndoReport {
        pub undone: u32,
        /// How many files were not simply undone.
        pub not_undone: u32,
        /// The first 500 of those.
        pub exceptions: Vec<ChangedFile>,
    }

    /// How far a checkpoint would cover a write mount.
    pub struct Protection {
        pub mount: Slug,
        /// False if none of it is.
        pub protected: bool,
        /// Sentences on what could not be brought back, and why.
        pub notes: Vec<String>,
        /// Whether the owner has agreed that agents may change that too. Until then they cannot.
        pub agreed: bool,
    }
}

input! {
    #[derive(Default)]
    pub struct ListChanges {
        /// Only this agent's.
        pub agent: Option<Text>,
        /// Only those made in this conversation.
        pub conversation: Option<ConversationId>,
        /// Only those that ended after this.
        #[schemars(skip)]
        pub since: Option<Time>,
        /// How many to pass over, and the most to give after them.
        #[schemars(skip)]
        pub skip: Option<u32>,
        #[schemars(skip)]
        pub limit: Option<u32>,
    }

    pub struct ShowChange {
        pub change_id: ChangeId,
        /// How many files to pass over.
        pub skip: Option<u32>,
    }

    pub struct DiffFile {
        pub change_id: ChangeId,
        pub path: String,
        /// Which of that path's rows. Unless given, the agent's last.
        pub row: Option<u32>,
    }

    pub struct UndoChange {
        pub change_id: ChangeId,
        /// Only this file, or what is in this folder.
        pub path: Option<String>,
        /// Only these rows, whoever's work they are.
        pub rows: Option<Vec<u32>>,
        /// These rows too.
        pub also: Option<Vec<u32>>,
        /// Also all that others changed meanwhile.
        pub others: Option<bool>,
    }

    pub struct WhoseProtection {
        pub agent: Text,
    }

    pub struct AgreeToLoss {
        pub agent: Text,
        /// The name of one of its mounts.
        pub mount: Slug,
        /// False takes the agreement back.
        pub agreed: bool,
    }
}
