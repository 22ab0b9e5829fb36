//! Resetting, restoring, exporting and importing a city.
//!
//! What is to take a city's place is built out of sight, the city is copied to a backup, and only
//! then are the two swapped. No link is followed at any step.

mod export;
mod import;
mod list;
mod manifest;
mod older;
mod reset;
mod site;
pub mod tree;

use std::ffi::OsString;

use crate::{card, database, prelude::*, settings, whereabouts::LAST_GOOD};

/// What City Hall keeps in a city's folder, besides the card.
pub const RECORDS: [&str; 15] = [
    settings::FILE,
    "AGENTS.md",
    "roads.json",
    "units.yml",
    "parcels.yml",
    "journal.jsonl",
    ICON,
    LEDGER,
    "agents",
    "deliberations",
    "domains",
    "handoffs",
    "motions",
    "roles",
    "skills",
];
const ICON: &str = "city-icon.png";
const LEDGER: &str = "_polis";
/// Without it, a ledger's file that lags behind the journal would be taken for an edit.
const LEDGER_VERSIONS: &str = "ledger.jsonl";
/// It names the repository that holds the ledger, so no export has it.
const LEDGER_PLACE: &str = "ledger.json";

/// What in a city's private folder goes with its records. The rest belongs to this computer.
fn private_records(folder: &Path) -> Vec<OsString> {
    let others = ["attachments", crate::memory::FILE, LEDGER_VERSIONS, LEDGER_PLACE, LAST_GOOD]
        .map(OsString::from);
    database::files_in(folder).into_iter().chain(others).collect()
}

fn copy_private(from: &Path, to: &Path) -> Result<()> {
    tree::Tree::of(from, private_records(from)).copy(to).map(drop)
}

fn is_record(city: &City, name: &OsString) -> bool {
    RECORDS.iter().any(|record| name == record) || card::path(city).ends_with(name)
}

impl crate::Home {
    /// What a copy of a city holds: its records, and the owner's notes. One outside the home folder
    /// may share its folder with anything, and any folder may hold something that is mounted.
    fn contents(&self, city: &City) -> Result<Vec<OsString>> {
        let is_inside =
            files::folder_of(&city.path) == targets::real(&self.of(&city.owner).folder());
        let mounted = self.mounted_in(city);
        let is_a_note = |name: &OsString| {
            is_inside
                && !name.to_string_lossy().starts_with('.')
                && !mounted.iter().any(|target| target.starts_with(city.path.join(name)))
        };
        let mut names = tree::names_in(&city.path)?;
        names.retain(|name| is_record(city, name) || is_a_note(name));
        Ok(names)
    }

    /// What any agent of any city has mounted from inside this city's folder.
    fn mounted_in(&self, city: &City) -> Vec<std::path::PathBuf> {
        let cities = self.cities().0;
        let opened = cities.iter().chain([city]).filter_map(|it| self.open_city(it).ok());
        let targets = opened.flat_map(|files| files.targets());
        targets.filter(|target| target.starts_with(&city.path) && *target != city.path).collect()
    }
}
