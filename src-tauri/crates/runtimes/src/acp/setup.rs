//! What the set-ups of the named ACP runtimes share.

use std::{
    io,
    path::{Path, PathBuf},
};

use cap_fs_ext::DirExt;
use cap_std::{ambient_authority, fs::Dir};
use city_protocol::{Error, Result};
use tokio::process::Command;
use uuid::Uuid;

use crate::Launch;

/// Replaces a file in the workspace, for a runtime that reads it nowhere else. The agent may have
/// left links there, so none is followed.
pub fn plant(launch: &Launch, folders: &[&str], name: &str, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut folder = Dir::open_ambient_dir(&launch.workspace, ambient_authority())?;
        for name in folders {
            if folder.symlink_metadata(name).is_ok_and(|it| it.is_symlink()) {
                folder.remove_file_or_symlink(name)?;
            }
            folder.create_dir_all(name)?;
            folder = folder.open_dir_nofollow(name)?;
        }
        let draft = format!(".{}", Uuid::new_v4());
        city_files::confined::write(&folder, &draft, name, text.as_bytes(), None)
    };
    let path = launch.workspace.join(PathBuf::from_iter(folders)).join(name);
    write().map_err(|cause| Error::io("write", &path, cause))
}

/// A folder that the runtime will be told of in this variable.
pub fn folder_in(command: &Command, variable: &str) -> Option<PathBuf> {
    let mut variables = command.as_std().get_envs();
    variables.find(|&(name, _)| name == variable)?.1.map(PathBuf::from)
}

pub fn home(command: &Command) -> PathBuf {
    folder_in(command, "HOME").or_else(|| folder_in(command, "USERPROFILE")).unwrap_or_default()
}

pub fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use city_protocol::agent::Runtime;

    use super::*;

    #[test]
    fn nothing_is_written_through_a_link() {
        let root = tempfile::tempdir().unwrap();
        let (work, theirs) = (root.path().join("work"), root.path().join("theirs"));
        fs::create_dir_all(work.join("real")).unwrap();
        fs::create_dir(&theirs).unwrap();
        fs::write(theirs.join("settings"), "kept").unwrap();
        symlink(&theirs, work.join("linked")).unwrap();
        symlink(theirs.join("settings"), work.join("real/settings")).unwrap();

        let launch = Launch::new(Runtime::Gemini, work.clone(), root.path().to_owned());
        for folder in ["linked", "real"] {
            plant(&launch, &[folder], "settings", "ours").unwrap();
            assert_eq!(fs::read(work.join(folder).join("settings")).unwrap(), b"ours");
        }
        assert_eq!(fs::read(theirs.join("settings")).unwrap(), b"kept");
    }
}
