//! Writes that a crash leaves either done or not begun.

use city_files::{Durability, Mode};

use crate::prelude::*;
pub(crate) use city_files::folder_of;
pub use city_files::{
    create_private_folder, remove_file, remove_folder, sync_folder, write, write_private,
};

/// Makes one of a city's own folders, and refuses a link in its place.
pub(crate) fn create_real_folder(path: &Path) -> Result<()> {
    if path.is_symlink() {
        return Err(Error::new(
            Code::Damaged,
            format!("{} is a link, where a folder should be.", path.display()),
            "Remove the link. To let an agent use what it leads to, mount that instead.",
        )
        .owner_hint(
            "Remove the link. To let an agent use what it leads to, add that folder instead.",
        ));
    }
    create_private_folder(path)
}

/// Renames a file or folder durably. A link is moved as a link.
pub(crate) fn relocate(from: &Path, to: &Path) -> Result<()> {
    city_files::patiently(|| fs::rename(from, to))
        .map_err(|cause| Error::io("move", from, cause))?;
    sync_folder(folder_of(to))?;
    sync_folder(folder_of(from))
}

/// Whether anything has this name, even a link that leads nowhere.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// An unused path in `folder/.backups/`, made of `label` and the time.
pub(crate) fn backup_path(folder: &Path, label: &str) -> Result<PathBuf> {
    let backups = folder.join(BACKUPS);
    create_private_folder(&backups)?;
    let name = format!("{label}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"));
    let mut path = backups.join(&name);
    let mut number = 1;
    while is_taken(&path) {
        number += 1;
        path = backups.join(format!("{name}-{number}"));
    }
    Ok(path)
}

pub(crate) const BACKUPS: &str = ".backups";

/// Replaces a private file that is rebuilt from a journal, unless it is already right. It is not
/// synced, since the next start rebuilds it anyway.
pub fn write_derived(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|stored| stored == text.as_bytes()) {
        return Ok(());
    }
    city_files::replace(path, text.as_bytes(), Mode::Private, Durability::Unsynced)
}

/// The path of a zip's entry, if it stays in its folder on every system. Either slash parts names.
pub(crate) fn enclosed(name: &str) -> Option<PathBuf> {
    let has_drive = name.chars().nth(1) == Some(':');
    let names = name.split(['/', '\\']).filter(|name| !matches!(*name, "" | "."));
    let escapes = has_drive || name.starts_with(['/', '\\']) || names.clone().any(|n| n == "..");
    (!escapes).then(|| names.collect())
}
