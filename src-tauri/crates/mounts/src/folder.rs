//! Lists one folder of a mount. Nothing is asked about an entry until that is wanted.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    rc::Rc,
};

use cap_std::fs::{Dir, DirEntry};
use city_protocol::Time;

use crate::{
    confined::{self, Problem},
    walk::{self, Found, Stamp},
};

pub struct Child {
    pub name: OsString,
    pub is_folder: bool,
    entry: DirEntry,
    parent: Rc<(Dir, PathBuf)>,
}

impl Child {
    /// What it is, and when it last changed. It is nothing if it has gone, or is a pipe or the like.
    pub fn look(&self) -> (Option<Found>, Option<Time>) {
        let metadata = match self.entry.metadata() {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return (None, None),
            Err(error) => return (Some(Found::Denied(error.kind())), None),
        };
        let (folder, real) = &*self.parent;
        let found = match self.name == self.entry.file_name() {
            true => walk::classify(folder, real, &self.name, &metadata),
            false => Some(Found::OnlineOnly),
        };
        (found, Stamp::of(&metadata).modified())
    }
}

/// The entries of a folder whose path has no link in it. It leaves out `.git`, `hidden` paths and
/// the lock files of office programs.
pub fn children(target: &Path, path: &Path, hidden: &[PathBuf]) -> Result<Vec<Child>, Problem> {
    let real = target.join(path);
    let hidden: Vec<_> = hidden.iter().filter_map(|it| it.strip_prefix(&real).ok()).collect();
    if hidden.contains(&Path::new("")) {
        return Err(Problem::Private);
    }
    let parent = Rc::new((confined::descend(target, path)?, real));
    let mut names = walk::names(&parent.0)?;
    names.retain(|(name, _)| !walk::is_git(name) && !hidden.contains(&Path::new(name)));
    let child = |(name, entry): (OsString, DirEntry)| Child {
        name,
        is_folder: is_folder(&entry),
        entry,
        parent: parent.clone(),
    };
    Ok(names.into_iter().map(child).collect())
}

/// Some file systems do not say in a folder's list what each entry is.
fn is_folder(entry: &DirEntry) -> bool {
    match entry.file_type() {
        Ok(kind) if kind.is_dir() || kind.is_file() => kind.is_dir(),
        _ => entry.metadata().is_ok_and(|it| it.is_dir()),
    }
}
