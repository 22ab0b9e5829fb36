//! One name in a mount, reached through no link, and what can be done to it.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use cap_fs_ext::{
    DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsMaybeDirExt, OpenOptionsSyncExt,
};
use cap_std::fs::{Dir, OpenOptions};

use crate::{
    confined::{self, Problem},
    files::{has_stub, look_in},
    walk::Found,
};

pub const TEMPORARY: &str = ".agents-city-tmp-";

/// What to do about a folder that is missing on the way to a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Missing {
    Refuse,
    Make,
}

/// A name in an open folder. Nothing need be there.
pub(crate) struct Spot {
    pub folder: Dir,
    pub above: PathBuf,
    pub name: OsString,
}

impl Spot {
    pub fn reach(target: &Path, path: &Path, missing: Missing) -> Result<Self, Problem> {
        let names = path.components().filter(|part| *part != Component::CurDir).map(|part| {
            let Component::Normal(name) = part else { return Err(Problem::Outside) };
            Ok(name)
        });
        let mut names = names.collect::<Result<Vec<_>, _>>()?;
        let (mut folder, file) = match confined::enter(target) {
            Err(Problem::MountGone) if has_stub(target) => return Err(Problem::OnlineOnly),
            entered => entered?,
        };
        if !file.as_os_str().is_empty() {
            if !names.is_empty() && names != [file.as_os_str()] {
                return Err(Problem::NoFile);
            }
            let above = target.parent().unwrap_or(target).to_owned();
            return Ok(Self { folder, above, name: file.into() });
        }
        let name = names.pop().ok_or(Problem::NotRegular)?.to_owned();
        let mut above = target.to_owned();
        for step in names {
            match look_in(&folder, &above, step)? {
                Some(Found::Folder) => {}
                Some(Found::OnlineOnly) => return Err(Problem::OnlineOnly),
                Some(Found::Link(_)) => return Err(Problem::ThroughLink),
                Some(_) => return Err(Problem::NotFolder),
                None if missing == Missing::Make => folder.create_dir(step).map_err(unwritable)?,
                None => return Err(Problem::NoFile),
            }
            folder = folder.open_dir_nofollow(step)?;
            above.push(step);
        }
        Ok(Self { folder, above, name })
    }

    pub fn look(&self) -> Result<Option<Found>, Problem> {
        look_in(&self.folder, &self.above, &self.name)
    }

    /// Refuses a file that an office program has marked as open.
    pub fn refuse_open(&self) -> Result<(), Problem> {
        let name = self.name.to_string_lossy();
        let stem = Path::new(&*name).file_stem().unwrap_or_default().to_string_lossy();
        // Word makes room for its `~$` in a long name by dropping the first letters.
        let dropped = stem.chars().count().saturating_sub(6).min(2);
        let short: String = name.chars().skip(dropped).collect();
        let locks = [format!(".~lock.{name}#"), format!("~${name}"), format!("~${short}")];
        match locks.into_iter().find(|lock| self.folder.symlink_metadata(lock).is_ok()) {
            Some(lock) => Err(Problem::Open(lock)),
            None => Ok(()),
        }
    }

    /// The same, and one that a program on Windows holds open and shares with no writer.
    pub fn refuse_busy(&self) -> Result<(), Problem> {
        self.refuse_open()?;
        let is_held =
            cfg!(windows) && self.open(true).is_err_and(|it| unwritable(it) == Problem::InUse);
        if is_held { Err(Problem::InUse) } else { Ok(()) }
    }

    /// Puts a file here in one step, unless `check` refuses at the last moment.
    pub fn replace(
        &self,
        mode: Option<u32>,
        bytes: &[u8],
        check: impl FnOnce() -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let write = |temporary: &str| {
            let mut file = self.create(temporary)?;
            if let Some(mode) = mode {
                // Some drives have no modes, and the content matters more.
                let _ = set_mode(&file, mode);
            }
            file.write_all(bytes).and_then(|()| city_files::sync(&file))
        };
        self.replace_with(write, check)
    }

    /// The same, with whatever `make` puts beside it under the name that it is given.
    pub fn replace_with(
        &self,
        make: impl FnOnce(&str) -> io::Result<()>,
        check: impl FnOnce() -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let temporary = format!("{TEMPORARY}{}", uuid::Uuid::new_v4().simple());
        let make = || make(&temporary).map_err(unwritable).and_then(|()| check());
        city_files::confined::replace(&self.folder, &temporary, &self.name, make, unwritable)
    }

    /// Makes a new file beside it.
    pub fn create(&self, name: &str) -> io::Result<File> {
        let file = self.folder.open_with(name, OpenOptions::new().write(true).create_new(true));
        file.map(cap_std::fs::File::into_std)
    }

    /// Opens the file or folder that is here, even if it has just become a link or a FIFO.
    pub fn open(&self, write: bool) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.read(true).write(write).maybe_dir(!write).nonblock(true).follow(FollowSymlinks::No);
        self.folder.open_with(&self.name, &options).map(cap_std::fs::File::into_std)
    }

    /// Refuses if what is here is open, or is no longer what was `seen`.
    pub fn refuse_disturbed(&self, seen: &Option<Found>) -> Result<(), Problem> {
        self.refuse_open()?;
        if self.look()? == *seen { Ok(()) } else { Err(Problem::InUse) }
    }

    /// Removes the temporary files that an interrupted write left beside it.
    pub fn sweep(&self) {
        for entry in self.folder.entries().into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(TEMPORARY.as_bytes()) {
                let _ = entry.remove_file();
            }
        }
    }

    /// Removes a folder that is empty, but for the note that the Finder leaves in each one it shows.
    pub fn remove_folder(&self) -> Result<(), Problem> {
        let inner = self.folder.open_dir_nofollow(&self.name)?;
        if inner.entries()?.count() == 1 {
            let _ = inner.remove_file(".DS_Store");
        }
        drop(inner);
        self.folder.remove_dir(&self.name).map_err(unwritable)
    }

    /// Changes who may use what is here, which need not be readable.
    pub fn change_mode(&self, change: impl FnOnce(u32) -> u32) -> Result<(), Problem> {
        #[cfg(unix)]
        {
            use cap_std::fs::{Permissions, PermissionsExt};
            let metadata = self.folder.symlink_metadata(&self.name)?;
            let old = metadata.permissions().mode() & 0o7777;
            let new = Permissions::from_mode(change(old));
            if new.mode() != old && !metadata.is_symlink() {
                self.folder.set_permissions(&self.name, new).map_err(unwritable)?;
            }
        }
        #[cfg(not(unix))]
        drop(change);
        Ok(())
    }
}

pub(crate) fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, mode);
    #[cfg(not(unix))]
    permissions.set_readonly(mode & 0o200 == 0);
    file.set_permissions(permissions)
}

pub(crate) fn unwritable(error: io::Error) -> Problem {
    const SHARING_VIOLATION: i32 = 32;
    if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) {
        return Problem::InUse;
    }
    match Problem::from(error.kind()) {
        problem @ (Problem::Denied | Problem::DiskFull) => problem,
        _ => Problem::Unwritable(error.kind()),
    }
}
