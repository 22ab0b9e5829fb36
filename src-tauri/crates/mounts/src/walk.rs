//! Lists what a mount holds, through no link and without opening a document.

use std::{
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
};

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, Metadata};
use city_protocol::Time;
use serde::{Deserialize, Serialize};

use crate::{
    cloud,
    confined::{self, Problem},
    files,
    ignored::Ignored,
    is_remade,
};

pub(crate) const MAX_DEPTH: usize = 100;
/// In nanoseconds, the longest that a file system's clock stands still: FAT's, and any finer one's.
pub(crate) const COARSE_TICK: i64 = 2_100_000_000;
pub(crate) const FINE_TICK: i64 = 50_000_000;

/// Changes whenever a file's content may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// In nanoseconds since 1970, as is `changed`, which no program can set back.
    pub(crate) modified: i64,
    pub(crate) changed: i64,
    pub(crate) inode: u64,
    pub(crate) mode: u32,
}

impl Stamp {
    pub fn modified(&self) -> Option<Time> {
        jiff::Timestamp::from_nanosecond(self.modified.into()).ok().map(Time::from)
    }

    pub(crate) fn touched(&self) -> i64 {
        self.modified.max(self.changed)
    }

    /// Whether any write from now on must change it.
    pub fn is_settled_now(&self) -> bool {
        self.is_settled(crate::checkpoints::now())
    }

    /// Whether any write after `now` must change it. One within the same tick might not.
    pub(crate) fn is_settled(&self, now: i64) -> bool {
        let is_coarse = [self.modified, self.changed].iter().any(|at| at % 1_000_000_000 == 0);
        self.touched().saturating_add(if is_coarse { COARSE_TICK } else { FINE_TICK }) < now
    }

    #[cfg(unix)]
    pub(crate) fn of(metadata: &Metadata) -> Self {
        use cap_std::fs::MetadataExt;
        let nanos = |seconds: i64, rest| seconds.saturating_mul(1_000_000_000).saturating_add(rest);
        Self {
            size: metadata.len(),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
            mode: metadata.mode() & 0o777,
        }
    }

    #[cfg(windows)]
    pub(crate) fn of(metadata: &Metadata) -> Self {
        use cap_std::fs::MetadataExt;
        const TICKS_BEFORE_1970: i64 = 116_444_736_000_000_000;
        let nanos =
            |ticks: u64| (ticks as i64).saturating_sub(TICKS_BEFORE_1970).saturating_mul(100);
        Self {
            size: metadata.len(),
            modified: nanos(metadata.last_write_time()),
            changed: nanos(metadata.creation_time()),
            inode: 0,
            mode: if metadata.permissions().readonly() { 0o444 } else { 0o644 },
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Found {
    File(Stamp),
    /// A cloud placeholder, for a file or a whole folder.
    OnlineOnly,
    Link(PathBuf),
    Folder,
    /// `Problem::from` the kind says what to do.
    Denied(io::ErrorKind),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// Within the mount. For a mount that is a single file, the file's name.
    pub path: PathBuf,
    pub found: Found,
}

#[derive(Debug, Clone, Default)]
pub struct Walk {
    /// Sorted by path.
    pub entries: Vec<Entry>,
    /// False if the mount holds more than the limit.
    pub complete: bool,
}

/// Up to `limit` entries of a mount. It leaves out `.git`, what a repository ignores, `hidden`
/// paths, the lock files of office programs, and whatever is not a file, a folder or a link.
pub fn walk(target: &Path, hidden: &[PathBuf], limit: usize) -> Result<Walk, Problem> {
    walk_by(target, hidden, limit, true)
}

/// As [`walk`], but with what a repository ignores, and without the folders that a tool makes again.
pub fn walk_with_ignored(target: &Path, hidden: &[PathBuf], limit: usize) -> Result<Walk, Problem> {
    walk_by(target, hidden, limit, false)
}

fn walk_by(
    target: &Path,
    hidden: &[PathBuf],
    limit: usize,
    heeds_git: bool,
) -> Result<Walk, Problem> {
    let hidden = hidden.iter().filter_map(|path| path.strip_prefix(target).ok()).collect();
    let walk = Walk { entries: Vec::new(), complete: true };
    let mut walker = Walker { hidden, limit, heeds_git, walk };
    let (folder, file) = match confined::enter(target) {
        Err(Problem::MountGone) if files::has_stub(target) => {
            let path = target.file_name().unwrap_or_default().into();
            walker.walk.entries.push(Entry { path, found: Found::OnlineOnly });
            return Ok(walker.walk);
        }
        entered => entered?,
    };
    if !file.as_os_str().is_empty() {
        let above = target.parent().unwrap_or(target);
        let found = classify(&folder, above, file.as_os_str(), &folder.symlink_metadata(&file)?);
        walker.walk.entries.extend(found.map(|found| Entry { path: file, found }));
    } else if !walker.hidden.contains(&Path::new("")) {
        walker.descend(&folder, target, Path::new(""), &Ignored::around(target))?;
    }
    Ok(walker.walk)
}

struct Walker<'a> {
    hidden: Vec<&'a Path>,
    limit: usize,
    heeds_git: bool,
    walk: Walk,
}

impl Walker<'_> {
    /// Lists the `folder` whose real path is `real`, and which the mount calls `within`.
    fn descend(
        &mut self,
        folder: &Dir,
        real: &Path,
        within: &Path,
        outer: &Ignored,
    ) -> io::Result<()> {
        let mut names = names(folder)?;
        let is_root = names.iter().any(|(name, _)| is_git(name));
        names.retain(|(name, _)| !is_git(name));
        let rules = outer.within(folder, real, is_root);
        for (name, entry) in names {
            let path = within.join(&name);
            if self.hidden.contains(&path.as_path()) {
                continue;
            }
            let found = match entry.metadata() {
                Ok(metadata) => {
                    let is_left_out = match self.heeds_git {
                        true => {
                            !rules.is_empty() && rules.covers(&real.join(&name), metadata.is_dir())
                        }
                        false => metadata.is_dir() && is_remade(&real.join(&name)),
                    };
                    if is_left_out {
                        continue;
                    }
                    if name.as_encoded_bytes().len() < entry.file_name().len() {
                        Some(Found::OnlineOnly)
                    } else {
                        classify(folder, real, &name, &metadata)
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                Err(error) => Some(Found::Denied(error.kind())),
            };
            let Some(found) = found else { continue };
            let index = self.walk.entries.len();
            if index >= self.limit {
                self.walk.complete = false;
                break;
            }
            let below = (found == Found::Folder).then(|| path.clone());
            self.walk.entries.push(Entry { path, found });
            let Some(path) = below else { continue };
            let listed = if path.iter().count() > MAX_DEPTH {
                Err(io::ErrorKind::InvalidFilename.into())
            } else {
                (folder.open_dir_nofollow(&name))
                    .and_then(|inner| self.descend(&inner, &real.join(&name), &path, &rules))
            };
            if let Err(error) = listed {
                self.walk.entries[index].found = Found::Denied(error.kind());
            }
        }
        Ok(())
    }
}

pub(crate) fn is_git(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case(".git")
}

/// A folder's entries in order, by the names that the owner knows.
pub(crate) fn names(folder: &Dir) -> io::Result<Vec<(OsString, cap_std::fs::DirEntry)>> {
    let (mut names, mut stubs) = (Vec::new(), Vec::new());
    for entry in folder.entries()? {
        let entry = entry?;
        let name = entry.file_name();
        if let Some(real) = cloud::behind_stub(&name) {
            stubs.push((real.to_owned(), entry));
        } else if !files::is_passing(&name) {
            names.push((name, entry));
        }
    }
    // The sort is stable, so a file that has just come down wins over its stub.
    names.append(&mut stubs);
    names.sort_by(|one, other| one.0.cmp(&other.0));
    names.dedup_by(|one, other| one.0 == other.0);
    Ok(names)
}

pub(crate) fn classify(
    folder: &Dir,
    above: &Path,
    name: &OsStr,
    metadata: &Metadata,
) -> Option<Found> {
    if metadata.is_symlink() {
        let link = folder.read_link_contents(name);
        Some(link.map_or_else(|error| Found::Denied(error.kind()), Found::Link))
    } else if cloud::is_placeholder(folder, above, name, metadata) {
        Some(Found::OnlineOnly)
    } else if metadata.is_dir() {
        Some(Found::Folder)
    } else {
        metadata.is_file().then(|| Found::File(Stamp::of(metadata)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_trusted_only_once_its_clock_has_moved_on() {
        const SECOND: i64 = 1_000_000_000;
        let stamp = |at| Stamp { size: 1, modified: at, changed: at, inode: 1, mode: 0o644 };
        let (fine, coarse) = (stamp(10 * SECOND + 7), stamp(10 * SECOND));
        assert!(!fine.is_settled(10 * SECOND + SECOND / 100));
        assert!(fine.is_settled(11 * SECOND));
        assert!(!coarse.is_settled(11 * SECOND));
        assert!(coarse.is_settled(13 * SECOND));
        assert!(!Stamp { modified: 1, ..fine }.is_settled(10 * SECOND));
    }
}
