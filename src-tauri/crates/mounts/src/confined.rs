//! Reads a file in a mount, trusting nothing that an agent could have put there.

use std::{
    ffi::OsString,
    io::{self, ErrorKind, Read},
    path::{Component, Path, PathBuf},
};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};

use crate::locate::Place;

const MAX_FILE_BYTES: u64 = 16 << 20;
/// Names looked up for one path, counting those inside links.
const MAX_STEPS: usize = 128;

/// Why a citation is not found. Each completes "not found: ".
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
    #[error("the file is larger than 16 MiB")]
    TooLarge,
    #[error("the file is binary, not plain text")]
    Binary,
    #[error("the file cannot be read ({0})")]
    Unreadable(ErrorKind),
    #[error("lines are counted from 1")]
    LineZero,
    #[error("the range of lines ends before it begins")]
    Backwards,
    #[error("there is no such line; the file has {0}")]
    NoLine(usize),
    #[error("not checked, because the evidence cites more than can be checked at once")]
    NotChecked,
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound
            | ErrorKind::NotADirectory
            | ErrorKind::InvalidFilename
            | ErrorKind::InvalidInput => Self::NoFile,
            kind => Self::Unreadable(kind),
        }
    }
}

/// The real path of a place, once its links and `..` are known to stay inside the mount.
pub fn resolve(place: Place) -> Result<PathBuf, Problem> {
    let target = &place.mount.target;
    let (folder, path) = enter(target)?;
    if !path.as_os_str().is_empty() {
        return if place.within.is_empty() { Ok(path) } else { Err(Problem::NoFile) };
    }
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
        resolved.push(step);
        if folder.symlink_metadata(&resolved)?.is_symlink() {
            let link = folder.read_link_contents(&resolved)?;
            if let Ok(inside) = link.strip_prefix(target) {
                resolved.clear();
                pending.extend(steps(inside)?);
            } else {
                resolved.pop();
                pending.extend(steps(&link)?);
            }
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

/// Reads a [resolved](resolve) text file, and takes its size from `budget`.
pub fn read(target: &Path, path: &Path, budget: &mut u64) -> Result<Vec<u8>, Problem> {
    let (folder, _) = enter(target)?;
    if path.as_os_str().is_empty() || !folder.symlink_metadata(path)?.is_file() {
        return Err(Problem::NotRegular);
    }
    // It may have been swapped for a link or a FIFO since that look.
    let mut options = OpenOptions::new();
    let file =
        folder.open_with(path, options.read(true).nonblock(true).follow(FollowSymlinks::No))?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(Problem::NotRegular);
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Problem::TooLarge);
    }
    *budget = budget.checked_sub(metadata.len()).ok_or(Problem::NotChecked)?;
    let mut bytes = Vec::new();
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    if bytes.contains(&0) { Err(Problem::Binary) } else { Ok(bytes) }
}

/// Opens a mount one name at a time, through no link. A folder comes with an empty path; a single
/// file comes as the folder around it and its name.
fn enter(target: &Path) -> Result<(Dir, PathBuf), Problem> {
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
