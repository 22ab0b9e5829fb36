//! Backups and exports of a city.

use std::path::PathBuf;

use crate::{
    CityId, Text, Time,
    agent::Access,
    city::{City, Fault},
};

words! {
    /// What a backup was taken before.
    pub enum BackupReason {
        /// City Hall's first write to a city of the original tool.
        Adoption = "adoption",
        Reset = "reset",
        Restore = "restore",
        Import = "import",
        /// Taking older journals as the truth.
        Accept = "accept",
    }
}

words! {
    pub enum SetbackKind {
        /// The database was lost or damaged, and has been rebuilt.
        Database = "database",
        /// A journal is as it once was, and lacks what came later.
        OlderJournal = "older_journal",
        /// `city.yml` is empty or gone, and its last good text is in use.
        LostSettings = "lost_settings",
    }
}

wire! {
    /// A fault that the owner settles with `city.accept`, and need not mend by hand.
    pub struct Setback {
        pub kind: SetbackKind,
        pub fault: Fault,
    }

    pub struct Accepted {
        pub setbacks: Vec<Setback>,
        /// The backup that was taken before older journals were accepted.
        pub backup: Option<PathBuf>,
        /// The city is paused, since work that is owed again may have been done already.
        pub paused: bool,
    }

    pub struct Backup {
        /// The name of its folder.
        pub name: String,
        pub path: PathBuf,
        pub city_id: CityId,
        pub city_name: String,
        pub reason: BackupReason,
        pub taken_at: Time,
    }

    /// What a reset did or, in a dry run, would do.
    pub struct CityReset {
        pub city: City,
        pub dry_run: bool,
        /// The names of the agents that go.
        pub agents: Vec<String>,
        pub committees: u32,
        /// What the mounts point at, which stays as it is.
        pub untouched: Vec<PathBuf>,
        pub backup: PathBuf,
    }

    /// A city that was restored or imported.
    pub struct PlacedCity {
        #[serde(flatten)]
        pub city: City,
        /// Where the city that it replaced was put.
        pub backup: Option<PathBuf>,
        /// It starts paused, so that work left unfinished in it does not begin unasked.
        pub paused: bool,
    }

    pub struct ExportedCity {
        pub path: PathBuf,
        pub template: bool,
        /// What could not go with it, each as a sentence.
        pub left_out: Vec<String>,
    }

    /// What an exported file holds.
    pub struct ImportPreview {
        /// The name that it gets unless it is given another, or replaces a city.
        pub name: String,
        pub template: bool,
        pub exported_at: Time,
        /// The agents' names.
        pub agents: Vec<String>,
        pub mounts: Vec<WantedMount>,
        /// The city here of which it is a backup.
        pub clash: Option<City>,
    }

    /// A folder or file that an exported city's agents had.
    pub struct WantedMount {
        /// Its path on the other computer. A template has only its name.
        pub was: String,
        pub name: String,
        /// The names of the agents that had it.
        pub agents: Vec<String>,
        /// The names of those among them that could change it.
        pub writers: Vec<String>,
        /// The widest that any of them had.
        pub access: Access,
        pub is_file: bool,
        /// What lies at the same place on this computer.
        pub found: Option<PathBuf>,
    }
}

input! {
    #[derive(Default)]
    pub struct ResetCity {
        /// Say what would happen, and change nothing.
        pub dry_run: Option<bool>,
    }

    #[derive(Default)]
    pub struct AcceptSetbacks {
        /// Without one, all of them.
        pub kind: Option<SetbackKind>,
    }

    #[derive(Default)]
    pub struct RestoreBackup {
        /// Its name or path. Without one, the newest of the request's city.
        pub backup: Option<Text>,
    }

    pub struct ExportCity {
        /// A full path: of the file to make, or of the folder to make it in.
        pub to: PathBuf,
        /// Only the team and its guidance, with no history.
        pub template: Option<bool>,
        /// Replace a file that is there.
        pub overwrite: Option<bool>,
    }

    pub struct PreviewImport {
        /// A full path.
        pub file: PathBuf,
    }

    pub struct ImportCity {
        /// A full path.
        pub file: PathBuf,
        pub name: Option<Text>,
        /// Put a backup in the place of the city that it was taken from, and not beside it.
        pub replace: Option<bool>,
        /// An answer for each of the preview's mounts.
        #[serde(default)]
        pub mounts: Vec<MovedMount>,
    }

    pub struct MovedMount {
        /// As the preview spells it.
        pub was: String,
        /// Without one, the mount is left out.
        pub now: Option<PathBuf>,
    }
}
