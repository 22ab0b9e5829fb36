//! What the wizard needs to know of this computer, and the answers that it has so far.

use std::path::PathBuf;

use serde_json::Value;

use crate::{
    Error, Slug,
    agent::{Access, MountKind},
    change::Protection,
};

words! {
    /// A folder that holds far more than one agent's work.
    pub enum Breadth {
        /// A home folder, or one that holds it.
        Home = "home",
        Disk = "disk",
    }
}

wire! {
    /// One folder, as a picker shows it.
    pub struct FolderView {
        /// The way to it, from the home folder or the top of its disk. The last is the folder.
        pub trail: Vec<NamedPath>,
        pub folders: Vec<NamedPath>,
        pub files: Vec<NamedPath>,
        /// False if it holds more than is listed.
        pub complete: bool,
        /// Home, Documents, Desktop, cloud folders and drives, as far as this computer has them.
        pub places: Vec<NamedPath>,
    }

    pub struct NamedPath {
        pub name: String,
        pub path: PathBuf,
    }

    /// A folder or file that may be mounted.
    pub struct Inspection {
        /// The real path, with no link in it.
        pub path: PathBuf,
        /// The path for people: from the home folder, if it lies there.
        pub shown: String,
        pub kind: MountKind,
        /// What a repository or worktree has checked out, if that is a branch.
        pub branch: Option<String>,
        pub whole: Option<Breadth>,
        /// Why it may only be read.
        pub read_only: Option<Error>,
        /// Null for a quick look, and for a whole home folder or disk.
        pub contents: Option<FolderContents>,
        /// How far its changes could be undone. Null unless write access was asked about.
        pub protection: Option<Protection>,
    }

    /// Counted without opening or downloading a file, and without what a repository ignores.
    #[derive(Default)]
    pub struct FolderContents {
        pub files: u32,
        /// The files that are prose, slides or tables.
        pub documents: u32,
        /// Files and folders that a cloud app has not brought to this computer.
        pub online_only: u32,
        /// Files and folders that the system does not let City Hall open.
        pub denied: u32,
        /// False if it holds more than was counted.
        pub complete: bool,
    }
}

input! {
    pub struct BrowseFolder {
        /// An absolute path, one that begins with `~`, or a Windows path under WSL. Without one,
        /// Documents or else the home folder.
        pub path: Option<PathBuf>,
        /// Also list names that begin with a dot.
        pub hidden: Option<bool>,
    }

    pub struct InspectFolder {
        /// An absolute path, one that begins with `~`, or a Windows path under WSL.
        pub path: PathBuf,
        /// Do not count what it holds.
        pub quick: Option<bool>,
        /// The access that it would get.
        pub access: Option<Access>,
    }

    pub struct WhichDraft {
        pub name: Slug,
    }

    pub struct SetDraft {
        pub name: Slug,
        /// Null throws the draft away.
        pub value: Value,
    }
}
