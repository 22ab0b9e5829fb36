//! The small files that say where a repository stands: its refs, heads, indexes and unfinished
//! operations. They are read and written through no link, since an agent may have made the folder.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, OpenOptions};

use crate::Stamp;

/// What a merge or a cherry-pick leaves while it waits. None of it makes git run or reset anything.
pub const STEP: [&str; 6] =
    ["MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG"];
/// What an operation of several steps leaves. It holds commands, so an agent's is never taken.
pub const SEQUENCE: [&str; 9] = [
    "rebase-merge",
    "rebase-apply",
    "sequencer",
    "REBASE_HEAD",
    "BISECT_START",
    "BISECT_LOG",
    "BISECT_NAMES",
    "BISECT_TERMS",
    "BISECT_EXPECTED_REV",
];
pub const REFS: [&str; 6] = ["HEAD", "refs", "packed-refs", "reftable", "logs", "gitdir"];
pub const SETTINGS: [&str; 5] = ["config.worktree", "info", "shallow", "ORIG_HEAD", "locked"];

const MAX_DEPTH: usize = 24;
const MAX_FILES: usize = 500_000;
const MAX_FILE_BYTES: u64 = 2 << 30;

pub fn is_index(name: &OsStr) -> bool {
    name == "index" || name.as_encoded_bytes().starts_with(b"sharedindex.")
}

pub fn is_among(name: &OsStr, lists: &[&[&str]]) -> bool {
    lists.iter().copied().flatten().any(|it| name == *it)
}

/// An open folder of git's.
pub struct GitFolder(Dir);

/// Ordinary files, by their paths in a [`GitFolder`].
pub type Files = BTreeMap<PathBuf, Stamp>;

impl GitFolder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(Self)
    }

    pub fn make(path: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(path)?;
        Self::open(path)
    }

    fn inner(&self, path: &Path) -> io::Result<Dir> {
        path.iter().try_fold(self.0.try_clone()?, |folder, name| folder.open_dir_nofollow(name))
    }

    /// Whatever else stands in a folder's place is removed.
    pub fn make_inner(&self, path: &Path) -> io::Result<Dir> {
        path.iter().try_fold(self.0.try_clone()?, |folder, name| {
            if !folder.symlink_metadata(name).is_ok_and(|it| it.is_dir()) {
                folder.remove_file_or_symlink(name).ok();
                folder.create_dir(name)?;
            }
            folder.open_dir_nofollow(name)
        })
    }

    /// The names in a folder, which need not be there.
    pub fn names(&self, path: &Path) -> Vec<std::ffi::OsString> {
        let entries = self.inner(path).and_then(|it| it.entries()).into_iter().flatten();
        entries.flatten().map(|it| it.file_name()).collect()
    }

    /// Its top, and each `worktrees/NAME`.
    pub fn notes(&self) -> Vec<PathBuf> {
        let linked = self.names("worktrees".as_ref()).into_iter();
        [PathBuf::new()]
            .into_iter()
            .chain(linked.map(|it| Path::new("worktrees").join(it)))
            .collect()
    }

    /// The files below those names in each note that are `wanted`.
    pub fn state(&self, wanted: impl Fn(&Path, &OsStr) -> bool) -> io::Result<Files> {
        let mut files = Files::new();
        for note in self.notes() {
            for name in self.names(&note).iter().filter(|name| wanted(&note, name)) {
                // Of the logs, git needs only these to go back a step and to list the stash.
                let logs = ["HEAD", "refs/stash"].map(|it| note.join("logs").join(it));
                let paths = if name == "logs" { logs.to_vec() } else { vec![note.join(name)] };
                paths.iter().try_for_each(|path| self.list(path, &mut files))?;
            }
        }
        Ok(files)
    }

    /// Adds the file at `path`, or those in the folder there.
    pub fn list(&self, path: &Path, files: &mut Files) -> io::Result<()> {
        match self.inner(path.parent().unwrap_or(path)) {
            Ok(above) => list(&above, path, files),
            Err(_) => Ok(()),
        }
    }

    pub fn read(&self, path: &Path) -> io::Result<File> {
        let (above, name) = split(path);
        let mut options = OpenOptions::new();
        options.read(true).nonblock(true).follow(FollowSymlinks::No);
        let file = self.inner(above)?.open_with(name, &options)?;
        match file.metadata()? {
            found if !found.is_file() => Err(ErrorKind::NotFound.into()),
            _ => Ok(file),
        }
    }

    pub fn has_head(&self) -> bool {
        let mut text = String::new();
        let read =
            self.read("HEAD".as_ref()).and_then(|it| it.take(1024).read_to_string(&mut text));
        let is_a_commit = hex::decode(text.trim_end()).is_ok_and(|it| it.len() >= 20);
        read.is_ok() && (text.starts_with("ref: refs/") || is_a_commit)
    }

    /// Writes into the file that is there, since a cage may have it mounted.
    pub fn write(&self, path: &Path) -> io::Result<File> {
        let (above, name) = split(path);
        let folder = self.make_inner(above)?;
        if folder.symlink_metadata(name).is_ok_and(|it| !it.is_file()) {
            self.remove(path)?;
        }
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true).nonblock(true).follow(FollowSymlinks::No);
        folder.open_with(name, &options)
    }

    /// Each keeps its time, by which git knows whether an index can be believed.
    pub fn copy_to<'a>(
        &self,
        other: &Self,
        paths: impl IntoIterator<Item = &'a PathBuf>,
    ) -> io::Result<()> {
        for path in paths {
            let mut from = match self.read(path) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                from => from?.into_std(),
            };
            let found = from.metadata()?;
            if found.len() > MAX_FILE_BYTES {
                return Err(ErrorKind::FileTooLarge.into());
            }
            let mut to = other.write(path)?.into_std();
            io::copy(&mut from, &mut to)?;
            to.set_modified(found.modified()?)?;
        }
        Ok(())
    }

    /// For files that never change, and may be large.
    pub fn link_to(&self, other: &Self, path: &PathBuf) -> io::Result<()> {
        let (above, name) = split(path);
        let linked = self.inner(above)?.hard_link(name, &other.make_inner(above)?, name);
        linked.or_else(|_| self.copy_to(other, [path]))
    }

    /// Makes a link, unless the name is taken.
    pub fn symlink(&self, name: &OsStr, target: &Path) {
        #[cfg(unix)]
        self.0.symlink_contents(target, name).ok();
        #[cfg(not(unix))]
        let _ = (name, target);
    }

    pub fn remove(&self, path: &Path) -> io::Result<()> {
        let (above, name) = split(path);
        let Ok(folder) = self.inner(above) else { return Ok(()) };
        match folder.symlink_metadata(name) {
            Ok(found) if found.is_dir() => folder.remove_dir_all(name),
            Ok(_) => folder.remove_file_or_symlink(name),
            Err(_) => Ok(()),
        }
    }
}

fn split(path: &Path) -> (&Path, &OsStr) {
    (path.parent().unwrap_or(path), path.file_name().unwrap_or_default())
}

fn list(above: &Dir, path: &Path, files: &mut Files) -> io::Result<()> {
    let (_, name) = split(path);
    let Ok(found) = above.symlink_metadata(name) else { return Ok(()) };
    if files.len() >= MAX_FILES {
        return Err(ErrorKind::FileTooLarge.into());
    }
    if found.is_file() && !name.as_encoded_bytes().ends_with(b".lock") {
        files.insert(path.to_owned(), Stamp::of(&found));
    } else if found.is_dir() && path.iter().count() < MAX_DEPTH {
        let folder = match above.open_dir_nofollow(name) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
            folder => folder?,
        };
        for entry in folder.entries()? {
            list(&folder, &path.join(entry?.file_name()), files)?;
        }
    }
    Ok(())
}

/// Gives the owner back the folders that an agent has closed to everyone. It follows no link.
pub fn reopen(path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let Ok(found) = path.symlink_metadata() else { return };
        let needed = if found.is_dir() { 0o700 } else { 0o400 };
        let mode = found.permissions().mode();
        if !found.is_symlink() && mode & needed != needed {
            std::fs::set_permissions(path, PermissionsExt::from_mode(mode | needed)).ok();
        }
        if found.is_dir() {
            path.read_dir().into_iter().flatten().flatten().for_each(|it| reopen(&it.path()));
        }
    }
    #[cfg(not(unix))]
    let _ = path;
}
