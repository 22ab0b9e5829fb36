//! Reads and replaces one file of a mount, through no link.

use std::{
    ffi::{OsStr, OsString},
    io::{self, ErrorKind, Read, Write},
    path::{Component, Path, PathBuf},
};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, OpenOptions};

use crate::{
    cloud,
    confined::{self, Problem},
    walk::{self, Found, Stamp},
};

const TEMPORARY: &str = ".agents-city-tmp-";

/// Reads a file of at most `limit` bytes, by a path that [`walk`](crate::walk()) gave.
pub fn read_bytes(target: &Path, path: &Path, limit: u64) -> Result<(Vec<u8>, Stamp), Problem> {
    let spot = Spot::reach(target, path, Missing::Refuse)?;
    read_in(&spot.folder, &spot.above, &spot.name, limit)
}

/// Makes or replaces a file in one step, with the folders above it.
pub fn save(target: &Path, path: &Path, hidden: &[PathBuf], bytes: &[u8]) -> Result<(), Problem> {
    refuse_private(target, path, hidden)?;
    let spot = Spot::reach(target, path, Missing::Make)?;
    let mode = match spot.look()? {
        None => None,
        Some(Found::File(stamp)) if stamp.mode & 0o200 == 0 => return Err(Problem::ReadOnly),
        Some(Found::File(stamp)) => Some(stamp.mode),
        Some(Found::OnlineOnly) => return Err(Problem::OnlineOnly),
        Some(_) => return Err(Problem::NotRegular),
    };
    spot.refuse_open()?;
    spot.replace(mode, |file| Ok(file.write_all(bytes)?))
}

/// Refuses a path inside `.git` or a `hidden` one, however it is spelt.
pub(crate) fn refuse_private(
    target: &Path,
    path: &Path,
    hidden: &[PathBuf],
) -> Result<(), Problem> {
    let whole = target.join(path);
    // Asking the system for the spelling covers short names, and the ones that ignore accents.
    let real = whole.ancestors().find_map(|part| dunce::canonicalize(part).ok());
    let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    for spelling in [Some(&whole), real.as_ref()].into_iter().flatten().map(|path| folded(path)) {
        let mut names = spelling.iter().filter_map(OsStr::to_str);
        if names.any(|name| name.trim_end_matches(['.', ' ']) == ".git") {
            return Err(Problem::InGit);
        }
        let mut hidden = hidden.iter().filter(|hidden| hidden.starts_with(target));
        if hidden.any(|hidden| spelling.starts_with(folded(hidden))) {
            return Err(Problem::Private);
        }
    }
    Ok(())
}

/// Whether a name is one that programs make and remove by themselves: no document of the owner's.
pub(crate) fn is_passing(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b"~$")
        || (name.starts_with(b".~lock.") && name.ends_with(b"#"))
        || name.starts_with(TEMPORARY.as_bytes())
        || name == b".DS_Store"
}

/// Whether iCloud has put a stub in the place of a mount that is a single file.
pub(crate) fn has_stub(target: &Path) -> bool {
    let stub = target.file_name().map(|name| target.with_file_name(cloud::stub_of(name)));
    stub.is_some_and(|stub| stub.symlink_metadata().is_ok())
}

pub(crate) fn read_in(
    folder: &Dir,
    above: &Path,
    name: &OsStr,
    limit: u64,
) -> Result<(Vec<u8>, Stamp), Problem> {
    let (file, stamp) = open_in(folder, above, name)?;
    if stamp.size > limit {
        return Err(Problem::LargerThan(limit));
    }
    let mut bytes = Vec::with_capacity(stamp.size as usize);
    file.take(stamp.size).read_to_end(&mut bytes)?;
    Ok((bytes, stamp))
}

pub(crate) fn open_in(folder: &Dir, above: &Path, name: &OsStr) -> Result<(File, Stamp), Problem> {
    match look_in(folder, above, name)? {
        Some(Found::File(_)) => {}
        Some(Found::OnlineOnly) => return Err(Problem::OnlineOnly),
        Some(_) => return Err(Problem::NotRegular),
        None => return Err(Problem::NoFile),
    }
    // It may have been swapped for a link or a FIFO since that look.
    let mut options = OpenOptions::new();
    let file =
        folder.open_with(name, options.read(true).nonblock(true).follow(FollowSymlinks::No))?;
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, Stamp::of(&metadata))) } else { Err(Problem::NotRegular) }
}

fn look_in(folder: &Dir, above: &Path, name: &OsStr) -> Result<Option<Found>, Problem> {
    match folder.symlink_metadata(name) {
        Ok(metadata) => {
            walk::classify(folder, above, name, &metadata).map(Some).ok_or(Problem::NotRegular)
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Ok(folder.symlink_metadata(cloud::stub_of(name)).ok().map(|_| Found::OnlineOnly))
        }
        Err(error) => Err(error.into()),
    }
}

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

    /// Puts a file here in one step, once `fill` has written all of it.
    pub fn replace(
        &self,
        mode: Option<u32>,
        fill: impl FnOnce(&mut File) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let temporary = temporary_name();
        let mut options = OpenOptions::new();
        let file = self.folder.open_with(&temporary, options.write(true).create_new(true));
        let mut file = file.map_err(unwritable)?;
        if let Some(mode) = mode {
            // Some drives have no modes, and the content matters more.
            let _ = set_mode(&file, mode);
        }
        let written = fill(&mut file).and_then(|()| file.sync_all().map_err(unwritable));
        drop(file);
        let placed = written.and_then(|()| {
            self.folder.rename(&temporary, &self.folder, &self.name).map_err(unwritable)
        });
        placed.inspect_err(|_| drop(self.folder.remove_file(&temporary)))
    }
}

pub(crate) fn temporary_name() -> String {
    format!("{TEMPORARY}{}", uuid::Uuid::new_v4().simple())
}

pub(crate) fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    #[cfg(unix)]
    cap_std::fs::PermissionsExt::set_mode(&mut permissions, mode);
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
