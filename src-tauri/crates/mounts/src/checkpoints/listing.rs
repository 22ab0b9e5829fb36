//! Lists a mount for a checkpoint, without opening a file. What git ignores is listed too.

use std::{
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
};

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, Metadata};

use super::{
    item::{Body, Facts, Item, Lack},
    tree::{Node, Tree, spot},
};
use crate::{
    confined::Problem,
    is_remade,
    spot::Missing,
    walk::{self, Found, MAX_DEPTH},
};

pub struct Survey<'a> {
    pub target: &'a Path,
    /// Whole paths that are left out.
    pub hidden: &'a [PathBuf],
    pub limit: usize,
    /// What it held when it was last looked at.
    pub last: &'a Tree,
    /// Whether `last` is of the same turn. All that it lists is then listed again, whatever the
    /// agent has added, since only so is a removal seen.
    pub again: bool,
    /// When a cage began to keep the agent from the `.git` folders that were there. Those are left out.
    pub git_guarded_since: Option<i64>,
}

pub struct Listing {
    /// No file in it has its copy yet.
    pub tree: Tree,
    /// The whole paths of the folders that hold a `.git`, or are a bare repository.
    pub repositories: Vec<PathBuf>,
    /// False if there was more that is new than the limit allows.
    pub complete: bool,
}

/// The walk has passed the limit, and a folder that it is in must be left out.
struct Overflow;

struct Lister<'a> {
    survey: &'a Survey<'a>,
    hidden: Vec<&'a Path>,
    now: i64,
    listing: Listing,
}

impl Survey<'_> {
    pub fn list(&self) -> Listing {
        let hidden = self.hidden.iter().filter_map(|it| it.strip_prefix(self.target).ok());
        let listing = Listing { tree: Tree::default(), repositories: Vec::new(), complete: true };
        let mut lister =
            Lister { survey: self, hidden: hidden.collect(), now: super::now(), listing };
        let root = spot(self.target, OsStr::new(""), Missing::Refuse).and_then(|root| {
            let metadata = root.look()?.map(|_| root.folder.symlink_metadata(&root.name));
            Ok((metadata.ok_or(Problem::MountGone)?.map_err(|_| Problem::OnlineOnly)?, root))
        });
        match root {
            Ok(_) if lister.hidden.contains(&Path::new("")) => {}
            Ok((metadata, root)) => {
                _ = lister.add(&root.folder, &root.above, &root.name, PathBuf::new(), &metadata);
            }
            Err(Problem::MountGone | Problem::NoFile) => {}
            Err(problem) => lister.add_unseen(PathBuf::new(), (&problem).into()),
        }
        lister.listing
    }

    /// A cage knows nothing of a repository that was made or moved here after the turn began.
    fn is_guarded(&self, git: &Path, metadata: &Metadata) -> bool {
        let was_there = |since| {
            Facts::of(metadata).born < Some(since)
                && self.last.find(git).is_none()
                && git.parent().is_some_and(|checkout| self.last.find(checkout).is_some())
        };
        self.git_guarded_since.is_some_and(|since| !self.again || was_there(since))
    }
}

impl Lister<'_> {
    fn nodes(&mut self) -> &mut Vec<Node> {
        &mut self.listing.tree.nodes
    }

    fn add_unseen(&mut self, path: PathBuf, lack: Lack) {
        let item = Item::new(Body::Unlisted(lack), Facts::default());
        self.nodes().push(Node::unseen(path.into(), item));
    }

    /// Adds what has the `name` in the `folder` at `above`, and which the mount calls `path`.
    fn add(
        &mut self,
        folder: &Dir,
        above: &Path,
        name: &OsStr,
        path: PathBuf,
        metadata: &Metadata,
    ) -> Result<(), Overflow> {
        let body = match walk::classify(folder, above, name, metadata) {
            None => return Ok(()),
            Some(Found::File(_)) => Body::Uncopied(Lack::NoRoom),
            Some(Found::Link(to)) => Body::Link(to.into()),
            Some(Found::OnlineOnly) => Body::Unlisted(Lack::OnlineOnly),
            Some(Found::Denied(kind)) => Body::Unlisted((&Problem::from(kind)).into()),
            Some(Found::Folder) => return self.add_folder(folder, above, name, path, metadata),
        };
        let node = Node::new(path.into(), body, metadata, self.now);
        self.nodes().push(node);
        Ok(())
    }

    fn add_folder(
        &mut self,
        outer: &Dir,
        above: &Path,
        name: &OsStr,
        path: PathBuf,
        metadata: &Metadata,
    ) -> Result<(), Overflow> {
        let (survey, real, depth) = (self.survey, above.join(name), path.iter().count());
        let last = || survey.last.find(&path).map(|node| &node.item.body);
        // A folder that was covered stays so, or an agent could dress it up as a tool's.
        let is_left_out = (name == ".git" && survey.is_guarded(&path, metadata))
            || (is_remade(&real) && last().is_none());
        if is_left_out && depth > 0 {
            return Ok(());
        }
        let (start, now) = (self.nodes().len(), self.now);
        self.nodes().push(Node::new(path.clone().into(), Body::Folder, metadata, now));
        let too_many = Body::Unlisted(Lack::TooMany);
        if depth > MAX_DEPTH || (survey.again && last() == Some(&too_many)) {
            self.nodes()[start].item.body = too_many;
            return Ok(());
        }
        let listed = outer.open_dir_nofollow(name).and_then(|it| self.descend(&it, &real, &path));
        let body = match listed {
            Ok(Ok(())) => return Ok(()),
            // The innermost folder that is most of the cause goes, and its neighbours stay.
            Ok(Err(Overflow)) if depth > 1 && self.nodes().len() - start < survey.limit / 2 => {
                return Err(Overflow);
            }
            Ok(Err(Overflow)) => too_many,
            Err(error) => Body::Unlisted((&Problem::from(error)).into()),
        };
        self.nodes().truncate(start + 1);
        self.nodes()[start].item.body = body;
        Ok(())
    }

    fn descend(
        &mut self,
        folder: &Dir,
        real: &Path,
        within: &Path,
    ) -> io::Result<Result<(), Overflow>> {
        let (survey, names) = (self.survey, walk::names(folder)?);
        let has = |wanted: &str| {
            names.binary_search_by(|it| it.0.as_os_str().cmp(wanted.as_ref())).is_ok()
        };
        let is_bare =
            || ["HEAD", "objects", "refs"].into_iter().all(has) && !real.iter().any(walk::is_git);
        if has(".git") || is_bare() {
            self.listing.repositories.push(real.to_owned());
        }
        let is_top = within.as_os_str().is_empty();
        if !survey.again && is_top && names.len() > survey.limit {
            return Ok(Err(Overflow));
        }
        for (name, entry) in &names {
            let path = within.join(name);
            if self.hidden.contains(&path.as_path()) {
                continue;
            }
            let listed = self.nodes().len();
            if !survey.again && !is_top && listed > survey.limit {
                return Ok(Err(Overflow));
            }
            let is_past = survey.again && listed >= survey.last.nodes.len() + survey.limit;
            if is_past && survey.last.find(&path).is_none() {
                self.listing.complete = false;
                continue;
            }
            match entry.metadata() {
                Ok(_) if is_stub(name, &entry.file_name()) => {
                    self.add_unseen(path, Lack::OnlineOnly)
                }
                Ok(metadata) => {
                    if let Err(overflow) = self.add(folder, real, name, path, &metadata) {
                        return Ok(Err(overflow));
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                // A folder that can be listed and not entered.
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(error),
                Err(_) => self.add_unseen(path, Lack::Unreadable),
            }
        }
        Ok(Ok(()))
    }
}

fn is_stub(known_as: &OsString, on_disk: &OsString) -> bool {
    known_as.len() < on_disk.len()
}
