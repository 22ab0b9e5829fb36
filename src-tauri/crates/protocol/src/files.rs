//! All of a city's folders, as its owner sees them.
//!
//! A path is written `folder/path`, with a name that `files.folders` gives, or it is absolute.

use std::path::PathBuf;

use crate::{ConversationId, Slug, Text, Time, agent::Access, change::ChangeId, search::Highlight};

words! {
    #[derive(Default)]
    pub enum FileOrder {
        /// Folders first, and `2` before `10`.
        #[default]
        Name = "name",
        Newest = "newest",
    }
}

wire! {
    /// A folder, or a single file, that at least one agent was given.
    pub struct CityFolder {
        pub name: Slug,
        pub target: PathBuf,
        pub is_file: bool,
        pub missing: bool,
        pub holders: Vec<Holder>,
    }

    /// An agent that can read or change something.
    #[ts(rename = "FolderHolder")]
    pub struct Holder {
        pub agent: Slug,
        pub access: Access,
        /// As that agent writes it.
        pub path: String,
    }

    pub struct FolderListing {
        pub path: String,
        /// Where it is on this computer.
        pub file: PathBuf,
        pub holders: Vec<Holder>,
        /// How many entries it has in all.
        pub total: u32,
        /// How many of them come before these.
        pub skip: u32,
        pub entries: Vec<FolderEntry>,
    }

    pub struct FolderEntry {
        pub name: String,
        pub is_folder: bool,
        #[ts(type = "number | null")]
        pub bytes: Option<u64>,
        pub modified: Option<Time>,
        /// Why it cannot be opened, as far as its folder tells.
        pub unread: Option<String>,
        /// Empty unless they differ from its folder's.
        pub holders: Vec<Holder>,
    }

    /// What could not be read in a folder, at any depth.
    pub struct UnreadFiles {
        pub count: u32,
        /// The first of them.
        pub files: Vec<UnreadFile>,
        /// Those of the names in `among` that are unread.
        pub among: Vec<UnreadFile>,
        /// Files that have not been tried yet.
        pub waiting: u32,
        /// False while it is counting or reading.
        pub ready: bool,
        /// Why the folder, or some of it, was not looked through.
        pub problem: Option<String>,
    }

    pub struct UnreadFile {
        pub path: String,
        pub why: String,
    }

    #[derive(Default)]
    pub struct FoundFiles {
        /// Those with the words in their names, and then the best by content. Each is there once.
        pub files: Vec<FoundFile>,
        pub more: bool,
        /// False while some files' words are still being indexed.
        pub complete: bool,
        /// What was not searched.
        pub notes: Vec<String>,
    }

    pub struct FoundFile {
        pub path: String,
        /// Where it is on this computer.
        pub file: PathBuf,
        pub is_folder: bool,
        /// Both are there if it was found by its content.
        pub place: Option<String>,
        pub excerpt: Option<Highlight>,
    }

    /// Where a change stands in its conversation.
    pub struct ChangeTurn {
        /// None once the conversation is erased, and while it is sealed.
        pub entry: Option<u32>,
        /// The start of the message that set the turn going.
        pub asked: Option<String>,
    }
}

input! {
    pub struct ListFolder {
        pub path: String,
        pub order: Option<FileOrder>,
        pub skip: Option<u32>,
        /// All of them unless given.
        pub limit: Option<u32>,
    }

    pub struct ListUnread {
        pub path: String,
        /// All of them unless given.
        pub limit: Option<u32>,
        /// Names of files in the folder itself.
        pub among: Option<Vec<String>>,
        /// Wait, for up to 40 seconds, until every file has been tried.
        pub wait: Option<bool>,
    }

    pub struct SearchFiles {
        pub text: Text,
        /// Only in this folder.
        pub path: Option<String>,
        /// 20 unless given, and never more than 200.
        pub limit: Option<u32>,
        /// Do not wait for files that are still being indexed.
        pub quick: Option<bool>,
    }

    pub struct FindTurn {
        pub agent: Slug,
        pub conversation: ConversationId,
        pub change_id: ChangeId,
    }
}
