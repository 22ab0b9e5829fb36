//! Replaces a file in one step, so that no reader and no crash finds half of it.

pub mod command;
pub mod confined;
mod systems;
pub mod text;

use std::{
    fs::{self, DirBuilder, File},
    io::{self, ErrorKind, Write},
    path::Path,
};

use city_protocol::{Error, Result};
use tempfile::NamedTempFile;

pub use self::systems::{patiently, sync, sync_data};

/// Who may use the new file.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Whoever may use the old one.
    Kept = 0o666,
    Private = 0o600,
    Readable = 0o644,
    Runnable = 0o755,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// The content and its name are on disk before the call returns.
    Synced,
    /// A power cut may leave the file old or empty. For what can be made again.
    Unsynced,
}

/// A file's next content. It is removed unless it is committed.
pub struct Draft<'a> {
    file: NamedTempFile,
    path: &'a Path,
}

impl<'a> Draft<'a> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    pub fn of(path: &'a Path, mode: Mode) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode as u32));
        let file = builder.tempfile_in(folder_of(path))?;
        if let (Mode::Kept, Ok(old)) = (mode, fs::metadata(path)) {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, path })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn commit(self, durability: Durability) -> io::Result<()> {
        let is_synced = durability == Durability::Synced;
        if is_synced {
            sync(self.file())?;
        }
        let mut draft = Some(self.file);
        patiently(|| match draft.take().map(|it| it.persist(self.path)) {
            Some(Err(refused)) => {
                draft = Some(refused.file);
                Err(refused.error)
            }
            _ => Ok(()),
        })?;
        if is_synced { sync_names(folder_of(self.path)) } else { Ok(()) }
    }
}

pub fn replace(path: &Path, bytes: &[u8], mode: Mode, durability: Durability) -> Result<()> {
    let attempt = || {
        let draft = Draft::of(path, mode)?;
        draft.file().write_all(bytes)?;
        draft.commit(durability)
    };
    attempt().map_err(|cause| Error::io("write", path, cause))
}

/// Replaces a file durably. It keeps its mode.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes, Mode::Kept, Durability::Synced)
}

/// Replaces a file durably, and leaves it for its owner's eyes only.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes, Mode::Private, Durability::Synced)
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

/// Removes a file, if it is there.
pub fn remove_file(path: &Path) -> Result<()> {
    removed(path, fs::remove_file(path))
}

/// Removes a folder with all in it, if it is there. It follows no link.
pub fn remove_folder(path: &Path) -> Result<()> {
    removed(path, fs::remove_dir_all(path))
}

fn removed(path: &Path, outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path, cause)),
        _ => Ok(()),
    }
}

/// Makes a folder's list of names durable.
pub fn sync_folder(path: &Path) -> Result<()> {
    sync_names(path).map_err(|cause| Error::io("sync", path, cause))
}

/// Windows has no such call, nor have some network drives.
fn sync_names(folder: &Path) -> io::Result<()> {
    let synced = if cfg!(unix) { File::open(folder).and_then(|it| sync(&it)) } else { Ok(()) };
    match synced {
        Err(cause) if matches!(cause.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_file_keeps_its_mode_unless_it_is_private_and_a_dropped_draft_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mode = || fs::metadata(&path).unwrap().permissions().mode() & 0o777;
        write(&path, b"one").unwrap();
        fs::set_permissions(&path, PermissionsExt::from_mode(0o764)).unwrap();
        write(&path, b"two").unwrap();
        assert_eq!(mode(), 0o764);
        write_private(&path, b"three").unwrap();
        assert_eq!(mode(), 0o600);

        Draft::of(&path, Mode::Kept).unwrap().file().write_all(b"four").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"three");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
