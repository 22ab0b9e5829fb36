//! Reads a file in a mount, trusting nothing that an agent could have put there.

use std::{
    ffi::OsString,
    io::{self, ErrorKind, Read},
    path::{Component, Path, PathBuf},
};

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, File};

use crate::{
    Stamp, cloud, files,
    locate::MountPath,
    spot::{Missing, Spot},
};

/// Names looked up for one path, counting those inside links.
const MAX_STEPS: usize = 128;

const HOW_TO_ALLOW: &str = if cfg!(target_os = "macos") {
    "allow City Hall in System Settings, under Privacy & Security, Files and Folders, and check \
     Sharing & Permissions in the folder's Get Info"
} else if cfg!(windows) {
    "check the Security tab of its Properties, and allow City Hall in Windows Security, under \
     Controlled folder access"
} else {
    "give your user access to it, in the Permissions of its Properties or with chmod"
};

/// Why a file is not found, read or saved. Each completes a sentence after a colon.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("it names no mount of this agent")]
    NoMount,
    #[error("the mount is no longer there")]
    MountGone,
    #[error("the mount's own path has become a link, which is never followed")]
    MountIsLink,
    #[error("the mount has no such file")]
    NoFile,
    #[error("the path leads out of the mount, and was not followed")]
    Outside,
    #[error("the path is too deep, or its links go round in a circle")]
    Endless,
    #[error("it is not a regular file")]
    NotRegular,
    #[error("it is only a link to something else")]
    Link,
    #[error("the file cannot be read ({0})")]
    Unreadable(ErrorKind),
    #[error("the file cannot be written ({0})")]
    Unwritable(ErrorKind),
    #[error("the system denies access; {HOW_TO_ALLOW}")]
    Denied,
    #[error("the disk is full; free some space, then try again")]
    DiskFull,
    #[error("the file is larger than {} MiB", .0.div_ceil(1 << 20))]
    LargerThan(u64),
    #[error("it is online only; have your cloud app keep it on this computer, then try again")]
    OnlineOnly,
    #[error("it is open in an office program; close it, or if it is closed, delete {0} beside it")]
    Open(String),
    #[error("another program has it open; close it there, then try again")]
    InUse,
    #[error("the file is marked read-only; choose another name, or allow changes to it")]
    ReadOnly,
    #[error("it is inside .git, which only git may change")]
    InGit,
    #[error("it is in a folder that is private to City Hall")]
    Private,
    #[error("a folder on the way to it is a link, which is never followed")]
    ThroughLink,
    #[error("a file stands where a folder on the way to it should be")]
    NotFolder,
    #[error("somebody else changed it just now")]
    Changed,
    #[error("that name is taken, and nothing is ever moved over another file")]
    Exists,
    #[error("a file in it is open in an office program; close it, or if it is closed, delete {0}")]
    HoldsOpen(String),
    #[error("it holds a git repository, which only the owner may move")]
    HoldsRepository,
    #[error("a folder cannot go to another disk in one step; move the files in it")]
    OtherDisk,
    #[error("{0}, and not all of the steps before it could be taken back")]
    HalfDone(String),
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        error.kind().into()
    }
}

impl From<ErrorKind> for Problem {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::PermissionDenied => Self::Denied,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::DiskFull,
            ErrorKind::NotFound
            | ErrorKind::NotADirectory
            | ErrorKind::InvalidFilename
            | ErrorKind::InvalidInput => Self::NoFile,
            kind => Self::Unreadable(kind),
        }
    }
}

/// The real path of a place, once its links and `..` are known to stay inside the mount. A `hidden`
/// path in the mount is as good as absent.
pub fn resolve(place: MountPath, hidden: &[PathBuf]) -> Result<PathBuf, Problem> {
    let target = &place.mount.target;
    let (folder, path) = match enter(target) {
        Err(Problem::MountGone) if files::has_stub(target) => return Err(Problem::OnlineOnly),
        entered => entered?,
    };
    if !path.as_os_str().is_empty() {
        return if place.within.is_empty() { Ok(path) } else { Err(Problem::NoFile) };
    }
    let hidden: Vec<_> = hidden.iter().filter(|hidden| hidden.starts_with(target)).collect();
    // Asking the system for the spelling covers the ones that ignore case.
    let is_hidden = |path: &Path| {
        !hidden.is_empty()
            && dunce::canonicalize(target.join(path))
                .map_or(true, |real| hidden.iter().any(|hidden| real.starts_with(hidden)))
    };
    // cap-std would follow relative links by itself, but it refuses every absolute one.
    let mut resolved = PathBuf::new();
    let mut pending = steps(Path::new(place.within))?;
    for _ in 0..MAX_STEPS {
        let Some(step) = pending.pop() else { return Ok(resolved) };
        if step == ".." {
            if !resolved.pop() {
                return Err(Problem::Outside);
            }
            continue;
        }
        let stub = resolved.join(cloud::stub_of(&step));
        resolved.push(step);
        let metadata = folder.symlink_metadata(&resolved).map_err(|error| {
            folder.symlink_metadata(stub).map_or_else(|_| error.into(), |_| Problem::OnlineOnly)
        });
        if metadata?.is_symlink() {
            let link = folder.read_link_contents(&resolved)?;
            if let Ok(inside) = link.strip_prefix(target) {
                resolved.clear();
                pending.extend(steps(inside)?);
            } else {
                resolved.pop();
                pending.extend(steps(&link)?);
            }
        } else if is_hidden(&resolved) {
            return Err(Problem::NoFile);
        }
    }
    Err(Problem::Endless)
}

/// The names in a relative path, last first.
fn steps(path: &Path) -> Result<Vec<OsString>, Problem> {
    let parts = path.components().rev().filter(|part| *part != Component::CurDir);
    parts
        .map(|part| match part {
            Component::Prefix(_) | Component::RootDir => Err(Problem::Outside),
            _ => Ok(part.as_os_str().to_owned()),
        })
        .collect()
}

/// The stamp of a file, by a path with no link in it. It opens nothing that is online only.
pub fn stamp(target: &Path, path: &Path) -> Result<Stamp, Problem> {
    open(target, path).map(|(_, stamp)| stamp)
}

/// The first `limit` bytes of a file, by a path with no link in it.
pub fn read_start(target: &Path, path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    open(target, path)?.0.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn open(target: &Path, path: &Path) -> Result<(File, Stamp), Problem> {
    let spot = Spot::reach(target, path, Missing::Refuse)?;
    files::open_in(&spot.folder, &spot.above, &spot.name)
}

/// The first `limit` names in a folder whose path has no link in it.
pub fn names(target: &Path, path: &Path, limit: usize) -> Result<Vec<OsString>, Problem> {
    let entries = descend(target, path)?.entries()?.take(limit);
    Ok(entries.flatten().map(|entry| entry.file_name()).collect())
}

pub(crate) fn descend(target: &Path, path: &Path) -> Result<Dir, Problem> {
    let (folder, file) = enter(target)?;
    if !file.as_os_str().is_empty() && !path.as_os_str().is_empty() {
        return Err(Problem::NoFile);
    }
    Ok(path.iter().try_fold(folder, |folder, name| folder.open_dir_nofollow(name))?)
}

/// Opens a mount one name at a time, through no link. A folder comes with an empty path; a single
/// file comes as the folder around it and its name.
pub fn enter(target: &Path) -> Result<(Dir, PathBuf), Problem> {
    let gone = |error| match Problem::from(error) {
        Problem::NoFile => Problem::MountGone,
        other => other,
    };
    let root =
        target.ancestors().last().filter(|root| root.has_root()).ok_or(Problem::MountGone)?;
    let mut folder = Dir::open_ambient_dir(root, cap_std::ambient_authority()).map_err(gone)?;
    let mut names = target.iter().skip(root.iter().count()).peekable();
    while let Some(name) = names.next() {
        let metadata = folder.symlink_metadata(name).map_err(gone)?;
        if metadata.is_symlink() {
            return Err(Problem::MountIsLink);
        }
        if names.peek().is_none() && !metadata.is_dir() {
            return Ok((folder, name.into()));
        }
        folder = folder.open_dir_nofollow(name).map_err(gone)?;
    }
    Ok((folder, PathBuf::new()))
}

/// Differs once another file or folder has taken the place of the one at `path`. A cage that was
/// made for the old one goes on showing that, and does not guard the new.
pub fn identity(path: &Path) -> String {
    let found = path.metadata().ok();
    #[cfg(unix)]
    let number = found.as_ref().map(std::os::unix::fs::MetadataExt::ino);
    #[cfg(not(unix))]
    let number = None::<u64>;
    format!("{number:?} {:?}", found.and_then(|it| it.created().ok()))
}
