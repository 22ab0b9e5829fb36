//! The database's files in a city's private folder.

use std::ffi::OsString;

use tempfile::TempPath;

use crate::{backups::tree, prelude::*};

pub const FILE: &str = "city.sqlite3";
/// All that was saved of a database, until that has taken its place.
pub const RESCUED: &str = "city.rescued.sqlite3";
pub const WITNESS: &str = "city.witness.json";
pub const NOTICES: &str = "city.notices.json";
pub const DAMAGED: &str = "damaged-";
/// Another program's or another city's database, which was found in the place of ours.
pub const FOREIGN: &str = "foreign-";
const DRAFT: &str = "city.draft";
const GENERATIONS: usize = 5;

/// Where the backups are, or would be, newest first.
pub fn generations(folder: &Path) -> Vec<PathBuf> {
    let earlier = (2..=GENERATIONS).map(|number| format!("city.backup.{number}.sqlite3"));
    ["city.backup.sqlite3".to_owned()]
        .into_iter()
        .chain(earlier)
        .map(|it| folder.join(it))
        .collect()
}

/// The names of the database and of all that goes with it.
pub(crate) fn files_in(folder: &Path) -> Vec<OsString> {
    let mut names = tree::names_in(folder).unwrap_or_default();
    names.retain(|name| {
        name.to_str().is_some_and(|name| name.starts_with("city.") || name.starts_with(DAMAGED))
    });
    names
}

pub fn log_of(path: &Path) -> PathBuf {
    with_suffix(path, "-wal")
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// An empty private file, which is removed unless it is given another name first.
pub fn draft(folder: &Path) -> Result<TempPath> {
    let draft = tempfile::Builder::new().prefix(DRAFT).tempfile_in(folder);
    Ok(draft.map_err(|cause| Error::io("create a file in", folder, cause))?.into_temp_path())
}

/// Removes the drafts that a crash has left.
pub fn sweep(folder: &Path) -> Result<()> {
    let mut names = files_in(folder);
    names.retain(|name| name.to_string_lossy().contains(".draft"));
    names.iter().try_for_each(|name| files::remove_file(&folder.join(name)))
}

/// Moves a database and its log. Where only the log is left, an empty file goes with it.
pub fn set_aside(from: &Path, to: &Path) -> Result<()> {
    if files::is_taken(from) {
        files::relocate(from, to)?;
    } else {
        files::write_private(to, b"")?;
    }
    if files::is_taken(&log_of(from)) {
        files::relocate(&log_of(from), &log_of(to))?;
    }
    remove_side_files(from)
}

pub fn remove_side_files(path: &Path) -> Result<()> {
    ["-wal", "-shm", "-journal"]
        .iter()
        .try_for_each(|it| files::remove_file(&with_suffix(path, it)))
}
