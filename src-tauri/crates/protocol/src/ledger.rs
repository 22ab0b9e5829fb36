//! The `_polis/` folder, which shows the journal to people and other tools.

use std::{collections::BTreeMap, path::PathBuf};

use crate::{
    Actor, List, Note, Slug, Text, Time,
    city::{City, Fault},
    matter::Matter,
    routing::Tag,
};

pub const FOLDER: &str = "_polis";

words! {
    /// A tool that reads its instructions from a file at a repository's root.
    pub enum CodingTool {
        Claude = "claude",
        Codex = "codex",
        Gemini = "gemini",
        Aider = "aider",
    }
}

words! {
    #[ts(rename = "LedgerFileChange")]
    pub enum FileChange {
        Create = "create",
        Change = "change",
        Remove = "remove",
        Keep = "keep",
        Skip = "skip",
    }
}

words! {
    #[derive(Default)]
    pub enum ReportFormat {
        #[default]
        Markdown = "md",
        Html = "html",
    }
}

words! {
    pub enum MigrationStep {
        Plan = "plan",
        Apply = "apply",
        Rollback = "rollback",
    }
}

wire! {
    pub struct LedgerStatus {
        /// The `_polis` folder. A city's own is made with its first task.
        pub root: PathBuf,
        /// The folder that it is in, unless that is the city's.
        pub repository: Option<PathBuf>,
        pub citizens: Vec<String>,
        pub open: u32,
        pub settled: u32,
        pub abandoned: u32,
        pub lessons: u32,
        pub guardrails: u32,
        pub reservations: u32,
        pub explore_rate: f64,
        /// The citizen with the best mean quality on each tag.
        pub leaders: BTreeMap<Tag, String>,
        /// Files that cannot be read or written, and are left as they are.
        pub faults: Vec<Fault>,
        /// Citizens whose cards were edited after they were stamped.
        pub edited_cards: Vec<String>,
        /// Citizens whose cards have no content hash.
        pub unstamped_cards: Vec<String>,
    }

    pub struct ChronicleLine {
        pub seq: u32,
        pub at: Time,
        pub actor: Actor,
        /// Such as `opened contract`.
        pub verb: String,
        pub matter: Option<Matter>,
        /// The matter's name, for people.
        pub subject: Option<String>,
        pub note: String,
        /// Whether it was read from the ledger's files, so that nothing vouches for it.
        pub imported: bool,
    }

    pub struct Chronicle {
        /// Newest first.
        pub lines: Vec<ChronicleLine>,
        /// Whether there are older ones.
        pub more: bool,
    }

    #[ts(rename = "LedgerFilePlan")]
    pub struct FilePlan {
        pub path: String,
        pub change: FileChange,
        pub note: String,
    }

    pub struct LedgerPlan {
        /// Null in a dry run that would make a city.
        pub city: Option<City>,
        pub root: PathBuf,
        /// Whether there was a ledger already.
        pub adopted: bool,
        /// By their paths in the repository.
        pub files: Vec<FilePlan>,
    }

    pub struct LedgerReport {
        pub text: String,
    }
}

input! {
    #[derive(Default)]
    pub struct SyncLedger {
        /// Read and write every file, not only those that are known to have changed.
        pub whole: Option<bool>,
    }

    #[derive(Default)]
    pub struct ReadChronicle {
        /// Only what this agent, `owner` or `core` did.
        pub actor: Option<Slug>,
        /// Only lines that hold all these words.
        pub words: Option<Note>,
        pub limit: Option<u32>,
    }

    #[derive(Default)]
    pub struct MakeReport {
        pub format: Option<ReportFormat>,
        /// Replace every name and text with a number.
        pub redact: Option<bool>,
        /// The absolute path of a file to save it in. Only the owner may give one.
        pub to: Option<PathBuf>,
    }

    pub struct MigrateLedger {
        pub step: MigrationStep,
    }

    #[derive(Default)]
    pub struct StampCards {
        /// Leave out for every card whose hash is wrong or missing.
        pub citizen: Option<Text>,
    }

    pub struct LedgerPlace {
        /// An absolute path.
        pub folder: PathBuf,
    }

    #[derive(Default)]
    pub struct InitLedger {
        /// The absolute path of the folder that holds `_polis`, or will.
        pub folder: PathBuf,
        /// The city that should keep it. Otherwise it is the one that does, or a new one.
        pub city: Option<Text>,
        /// The name of a new city. Otherwise it is the folder's.
        pub name: Option<Text>,
        pub citizen: Option<NewCitizen>,
        /// Whose files get a pointer. Leave out for all.
        pub tools: Option<Vec<CodingTool>>,
        /// False to write no skill file.
        pub skill: Option<bool>,
        /// Also write the marked pointers afresh.
        pub repair: Option<bool>,
        pub dry_run: Option<bool>,
    }

    /// An agent that registers itself, and becomes an `external` one.
    pub struct NewCitizen {
        pub id: Slug,
        pub vendor: Option<Text>,
        pub model: Option<Text>,
        pub tool: Option<Text>,
        pub role: Option<Text>,
        #[serde(default)]
        pub languages: List,
    }
}
