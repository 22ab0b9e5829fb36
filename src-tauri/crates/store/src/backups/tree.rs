//! Reading a folder that agents can write. A link is reported, and never followed.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    io::{self, ErrorKind, Read},
};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};

use crate::prelude::*;

pub const MAX_DEPTH: usize = 64;

/// Each link's path in a tree, and where it leads.
pub type Links = BTreeMap<PathBuf, PathBuf>;

pub enum Entry {
    Folder,
    File { content: fs::File, runs: bool },
}

/// Some of a folder's entries, with all that is below them.
pub struct Tree<'a> {
    root: &'a Path,
    names: Vec<OsString>,
}

type Visit<'v> = dyn FnMut(&Path, Entry) -> io::Result<()> + 'v;

impl<'a> Tree<'a> {
    /// A name that is not there is passed over.
    pub fn of(root: &'a Path, names: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { root, names: names.into_iter().map(Into::into).collect() }
    }

    pub fn whole(root: &'a Path) -> Result<Self> {
        Ok(Self::of(root, names_in(root)?))
    }

    /// Visits each folder before what it holds. Sockets and pipes hold nothing, and are passed over.
    pub fn walk(&self, visit: &mut Visit) -> Result<Links> {
        let mut links = Links::new();
        let top = match Dir::open_ambient_dir(self.root, cap_std::ambient_authority()) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(links),
            top => top.map_err(|cause| Error::io("open", self.root, cause))?,
        };
        for name in &self.names {
            self.step(&top, name, Path::new(name), visit, &mut links)?;
        }
        Ok(links)
    }

    fn step(
        &self,
        folder: &Dir,
        name: &OsStr,
        path: &Path,
        visit: &mut Visit,
        links: &mut Links,
    ) -> Result<()> {
        let failed = |cause| Error::io("copy", &self.root.join(path), cause);
        let found = match folder.symlink_metadata(name) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
            found => found.map_err(failed)?,
        };
        if found.is_symlink() {
            links.insert(path.to_owned(), folder.read_link_contents(name).map_err(failed)?);
        } else if found.is_file() {
            // It may have been swapped for a link or a FIFO since that look.
            let mut options = OpenOptions::new();
            options.read(true).nonblock(true).follow(FollowSymlinks::No);
            let content = folder.open_with(name, &options).map_err(failed)?.into_std();
            visit(path, Entry::File { content, runs: runs(&found) }).map_err(failed)?;
        } else if found.is_dir() {
            if path.iter().count() >= MAX_DEPTH {
                return Err(failed(io::Error::other("its folders are more than 64 deep")));
            }
            let inner = folder.open_dir_nofollow(name).map_err(failed)?;
            visit(path, Entry::Folder).map_err(failed)?;
            for entry in inner.entries().map_err(failed)? {
                let name = entry.map_err(failed)?.file_name();
                self.step(&inner, &name, &path.join(&name), visit, links)?;
            }
        }
        Ok(())
    }

    /// Copies all but the links, so that clearing out the copy cannot reach a mount.
    pub fn copy(&self, to: &Path) -> Result<Links> {
        files::create_private_folder(to)?;
        let mut folders = vec![to.to_owned()];
        let links = self.walk(&mut |path, entry| match entry {
            Entry::Folder => {
                folders.push(to.join(path));
                fs::create_dir_all(to.join(path))
            }
            Entry::File { content, runs } => put_file(&to.join(path), runs, content).map(drop),
        })?;
        folders.iter().try_for_each(|folder| files::sync_folder(folder))?;
        Ok(links)
    }
}

/// In order.
pub fn names_in(folder: &Path) -> Result<Vec<OsString>> {
    let names = || folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect();
    let names: io::Result<Vec<_>> = names();
    let mut names = names.map_err(|cause| Error::io("read", folder, cause))?;
    names.sort();
    Ok(names)
}

/// Writes a private file durably, and gives its size.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn put_file(path: &Path, runs: bool, mut content: impl Read) -> io::Result<u64> {
    let mut options = fs::OpenOptions::new();
    options.write(true).create(true).truncate(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if runs { 0o700 } else { 0o600 });
    let mut file = options.open(path)?;
    let size = io::copy(&mut content, &mut file)?;
    city_files::sync(&file).and(Ok(size))
}

/// Makes links again in a copy. Windows lets only administrators do that.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn put_links(copy: &Path, links: &Links) -> Result<()> {
    #[cfg(unix)]
    for (path, target) in links {
        let top = Dir::open_ambient_dir(copy, cap_std::ambient_authority());
        match top.and_then(|top| top.symlink_contents(target, path)) {
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
                return Err(Error::io("link", &copy.join(path), cause));
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(unix)]
fn runs(file: &cap_std::fs::Metadata) -> bool {
    cap_std::fs::MetadataExt::mode(file) & 0o111 != 0
}

#[cfg(not(unix))]
fn runs(_: &cap_std::fs::Metadata) -> bool {
    false
}
