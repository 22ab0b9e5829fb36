//! Writes that a crash leaves either done or not begun.

use std::{
    fs::{self, DirBuilder, Permissions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result};

/// Replaces a file's content. An existing file keeps its mode.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let kept = fs::metadata(path).ok().map(|metadata| metadata.permissions());
    replace(path, bytes, 0o666, kept)
}

/// Replaces a file's content, and leaves it for its owner's eyes only.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes, 0o600, None)
}

#[cfg_attr(not(unix), expect(unused_variables, unused_mut))]
fn replace(path: &Path, bytes: &[u8], mode: u32, kept: Option<Permissions>) -> Result<()> {
    let folder = folder_of(path);
    let attempt = || -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
        let mut draft = builder.tempfile_in(folder)?;
        if let Some(permissions) = kept {
            draft.as_file().set_permissions(permissions)?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::io("write", path, cause))?;
    sync_folder(folder)
}

/// Makes a folder and any missing parents, for their owner only.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|folder| !folder.exists()).collect();
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|cause| Error::io("create", path, cause))?;
    missing.into_iter().try_for_each(|made| sync_folder(folder_of(made)))
}

/// Makes one of a city's own folders, and refuses a link in its place.
pub(crate) fn create_real_folder(path: &Path) -> Result<()> {
    if path.is_symlink() {
        return Err(Error::new(
            Code::Damaged,
            format!("{} is a link, where a folder should be.", path.display()),
            "Remove the link. To let an agent use what it leads to, mount that instead.",
        ));
    }
    create_private_folder(path)
}

/// Makes a folder's list of names durable. Windows has no such call.
pub fn sync_folder(path: &Path) -> Result<()> {
    if cfg!(unix) {
        fs::File::open(path)
            .and_then(|folder| folder.sync_all())
            .map_err(|cause| Error::io("sync", path, cause))?;
    }
    Ok(())
}

/// Renames a file or folder durably. A link is moved as a link.
pub(crate) fn relocate(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| Error::io("move", from, cause))?;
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

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces a private file that is rebuilt from a journal, unless it is already right. It is not
/// synced, since the next start rebuilds it anyway.
pub fn write_derived(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|stored| stored == text.as_bytes()) {
        return Ok(());
    }
    let attempt = || -> io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(folder_of(path))?;
        draft.write_all(text.as_bytes())?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::io("write", path, cause))
}

/// The path of a zip's entry, if it stays in its folder on every system. Either slash parts names.
pub(crate) fn enclosed(name: &str) -> Option<PathBuf> {
    let has_drive = name.chars().nth(1) == Some(':');
    let names = name.split(['/', '\\']).filter(|name| !matches!(*name, "" | "."));
    let escapes = has_drive || name.starts_with(['/', '\\']) || names.clone().any(|n| n == "..");
    (!escapes).then(|| names.collect())
}
