//! What a worktree holds that no commit does: files that git ignores, repositories of their own, and
//! whatever is in a submodule that is not checked out.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use city_protocol::{Error, Result, worktree::Worktree};

use super::{Git, git::fields};
use crate::{is_remade, read_bytes};

const MAX_COMPARED_BYTES: u64 = 100 << 20;

/// Each path with its size and time.
type Listing = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub struct Outside<'a> {
    pub worktree: &'a Worktree,
    pub folder: PathBuf,
    /// What the task's agent named as its result, as paths in the worktree.
    pub submitted: Vec<PathBuf>,
}

impl Git {
    /// The files and folders of a worktree that are not in its index, or that git does not enter.
    pub(super) fn untracked(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let others = self.listed(&["ls-files", "-z", "--others", "--directory"])?;
        let mut paths: Vec<_> = others.iter().map(|it| super::git::path_of(it)).collect();
        let staged = self.listed(&["ls-files", "-z", "--stage"])?;
        let links = staged.iter().filter(|line| line.starts_with(b"160000 "));
        let links = links.filter_map(|line| line.splitn(2, |byte| *byte == b'\t').nth(1));
        paths.extend(links.map(super::git::path_of).filter(|it| folder.join(it).is_dir()));
        Ok(paths)
    }

    /// The repositories in a worktree that have no commit yet, at which `git add` would stop.
    pub(super) fn unborn_repositories(&self) -> Result<Vec<String>> {
        let others =
            self.must("read the worktree", &["ls-files", "-z", "-o", "--exclude-standard"])?;
        let mut unborn = Vec::new();
        for path in fields(&others).filter_map(|path| path.strip_suffix('/')) {
            let folder = format!("--git-dir={path}/.git");
            if self.run(&[&folder, "rev-parse", "--quiet", "--verify", "HEAD"], &[])?.code != 0 {
                unborn.push(path.to_owned());
            }
        }
        Ok(unborn)
    }
}

impl Outside<'_> {
    /// Where these files are once the worktree is gone.
    pub fn kept_in(&self) -> PathBuf {
        self.folder.with_extension("kept")
    }

    fn given_file(&self) -> PathBuf {
        self.folder.with_extension("given")
    }

    fn given(&self) -> Listing {
        let bytes = fs::read(self.given_file()).unwrap_or_default();
        postcard::from_bytes(&bytes).unwrap_or_default()
    }

    /// Does `work`, and notes the files that it makes as no work of the agent's.
    pub fn giving<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let everything = || self.files(&self.folder, &[PathBuf::new()], false);
        let (before, mut given) = (everything()?, self.given());
        let done = work();
        let mut made = everything()?;
        made.retain(|path, _| before.get(path).is_none_or(|old| given.get(path) == Some(old)));
        given.extend(made);
        // A name that cannot be noted only makes more files count as the agent's.
        let (file, bytes) = (self.given_file(), postcard::to_stdvec(&given).unwrap_or_default());
        fs::write(&file, bytes).map_err(|cause| Error::io("write", &file, cause))?;
        done
    }

    /// Those below `untracked` that the agent made or changed.
    pub fn made(&self, untracked: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let (mut files, given) = (self.files(&self.folder, untracked, true)?, self.given());
        files.retain(|path, stamp| given.get(path) != Some(stamp) && !self.is_a_copy(path));
        Ok(files.into_keys().collect())
    }

    pub fn kept(&self) -> Result<Vec<PathBuf>> {
        Ok(self.files(&self.kept_in(), &[PathBuf::new()], true)?.into_keys().collect())
    }

    pub fn is_submitted(&self, path: &Path) -> bool {
        self.submitted.iter().any(|it| path.starts_with(it))
    }

    fn is_a_copy(&self, path: &Path) -> bool {
        let read = |folder| read_bytes(folder, path, MAX_COMPARED_BYTES).ok().map(|it| it.0);
        self.worktree.copied.iter().any(|it| path == Path::new(it))
            && read(&self.folder).is_some_and(|it| Some(it) == read(&self.worktree.repository))
    }

    /// A repository of its own is one entry. It follows no link.
    fn files(&self, top: &Path, roots: &[PathBuf], only_outside: bool) -> Result<Listing> {
        let (mut listing, mut pending) = (Listing::new(), roots.to_vec());
        while let Some(path) = pending.pop() {
            let (whole, is_top) = (top.join(&path), path.as_os_str().is_empty());
            let Ok(found) = whole.symlink_metadata() else { continue };
            let is_submodule =
                self.worktree.submodules.iter().any(|it| path == Path::new(&it.path));
            let is_repository = whole.join(".git").symlink_metadata().is_ok();
            if is_submodule && is_repository && only_outside {
                continue;
            }
            if !found.is_dir() || (is_repository && !is_top && !is_submodule) {
                // A repository's own time does not show what has changed inside it.
                if only_outside || !found.is_dir() {
                    listing.insert(path, (found.len(), found.modified().ok()));
                }
            } else if !is_top && path.ancestors().any(|it| is_remade(&top.join(it))) {
                let wanted = self.submitted.iter().filter(|it| it.starts_with(&path));
                let is_real =
                    |it: &&PathBuf| dunce::canonicalize(top.join(it)).ok() == Some(top.join(it));
                listing.extend(wanted.filter(is_real).map(|it| (it.clone(), (0, None))));
            } else if let Ok(entries) = whole.read_dir() {
                for entry in entries {
                    let entry = entry.map_err(|cause| Error::io("read", &whole, cause))?;
                    pending.push(path.join(entry.file_name()));
                }
            } else {
                listing.insert(path, (0, None));
            }
        }
        Ok(listing)
    }

    /// Moves files out of the worktree, which is about to be removed. It replaces nothing.
    pub fn keep(&self, paths: &[PathBuf]) -> Result<()> {
        let is_taken = |top: &Path, path: &Path| {
            let found = |it: &Path| top.join(it).symlink_metadata().ok();
            found(path).is_some() || path.ancestors().filter_map(found).any(|above| !above.is_dir())
        };
        for path in paths {
            let numbered = (2..).map(|n: u32| self.kept_in().join(format!("version {n}")));
            let mut tops = [self.kept_in()].into_iter().chain(numbered);
            let place = tops.find(|top| !is_taken(top, path)).unwrap_or_default().join(path);
            let from = self.folder.join(path);
            let made = place.parent().map_or(Ok(()), fs::create_dir_all);
            let moved = made.and_then(|()| fs::rename(&from, &place));
            moved.map_err(|cause| Error::io("keep", &from, cause))?;
        }
        Ok(())
    }

    /// For a worktree that has been removed.
    pub fn forget(&self) {
        fs::remove_file(self.given_file()).ok();
    }
}
