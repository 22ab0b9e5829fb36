//! All that a mount holds at one moment.

use std::{
    collections::{HashMap, HashSet},
    ffi::{OsStr, OsString},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Limits,
    store::{Digest, Store},
};
use crate::{
    confined::Problem,
    files,
    spot::{Missing, Spot},
    walk::{self, Admit, Found, Stamp},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    /// The mount itself comes first, with an empty path.
    pub nodes: Vec<Node>,
    /// What a repository ignores, without what is below it.
    pub ignored: Vec<OsString>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub path: OsString,
    pub item: Item,
    /// A file has one, if it is on this computer.
    pub stamp: Option<Stamp>,
    /// Whether the same stamp will mean the same content.
    settled: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Item {
    File { content: Digest, mode: u32 },
    Link(OsString),
    Folder { mode: u32 },
    Uncopied(Lack),
}

/// Why there is no copy of something.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Lack {
    OnlineOnly,
    NoRoom,
    Denied,
    Unreadable,
}

impl From<&Problem> for Lack {
    fn from(problem: &Problem) -> Self {
        match problem {
            Problem::OnlineOnly => Self::OnlineOnly,
            Problem::LargerThan(_) => Self::NoRoom,
            Problem::Denied => Self::Denied,
            _ => Self::Unreadable,
        }
    }
}

impl Item {
    pub fn content(&self) -> Option<Digest> {
        if let Self::File { content, .. } = self { Some(*content) } else { None }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }
}

impl Node {
    /// A file has no copy until [`Tree::copy`] finds room for it.
    fn new(path: PathBuf, found: Found, folder_mode: impl FnOnce(&Path) -> u32) -> Self {
        let (item, stamp) = match found {
            Found::File(stamp) => (Item::Uncopied(Lack::NoRoom), Some(stamp)),
            Found::Folder => (Item::Folder { mode: folder_mode(&path) }, None),
            Found::Link(to) => (Item::Link(to.into()), None),
            Found::OnlineOnly => (Item::Uncopied(Lack::OnlineOnly), None),
            Found::Denied(ErrorKind::PermissionDenied) => (Item::Uncopied(Lack::Denied), None),
            Found::Denied(_) => (Item::Uncopied(Lack::Unreadable), None),
        };
        Self { path: path.into(), item, stamp, settled: false }
    }
}

/// The place of `path` in the mount at `target`. The empty path is the mount itself.
pub fn spot(target: &Path, path: &OsStr, missing: Missing) -> Result<Spot, Problem> {
    let (above, name) = target.parent().zip(target.file_name()).ok_or(Problem::NotRegular)?;
    Spot::reach(above, &Path::new(name).join(path), missing)
}

impl Tree {
    /// Opens no file. Gives nothing if the mount has more than `limit` entries.
    pub fn list(target: &Path, hidden: &[PathBuf], limit: usize) -> Result<Option<Self>, Problem> {
        Self::survey(target, hidden, limit, &mut |_, _, ignored| !ignored)
    }

    /// Lists the mount again, and says whether all that is new fitted the `limit`.
    ///
    /// What was ignored stays so, and what was listed too, whatever has become of `.gitignore`.
    /// Otherwise undo would take the owner's ignored files for new ones, and remove them.
    pub fn list_again(&self, target: &Path, hidden: &[PathBuf], limit: usize) -> (Self, bool) {
        let listed: HashSet<_> = self.nodes.iter().map(|node| node.path.as_os_str()).collect();
        let left_out: HashSet<_> = self.ignored.iter().map(OsString::as_os_str).collect();
        let mut new = 0;
        let surveyed = Self::survey(target, hidden, usize::MAX, &mut |path, _, ignored| {
            let path = path.as_os_str();
            listed.contains(path)
                || (!ignored && !left_out.contains(path) && {
                    new += 1;
                    new <= limit
                })
        });
        let tree = match surveyed {
            Ok(tree) => tree.unwrap_or_default(),
            Err(Problem::MountGone | Problem::NoFile) => Self::default(),
            Err(problem) => {
                let item = Item::Uncopied((&problem).into());
                let root = Node { path: OsString::new(), item, stamp: None, settled: false };
                Self { nodes: vec![root], ignored: Vec::new() }
            }
        };
        (tree, new <= limit)
    }

    fn survey(
        target: &Path,
        hidden: &[PathBuf],
        limit: usize,
        admit: Admit,
    ) -> Result<Option<Self>, Problem> {
        let root = spot(target, OsStr::new(""), Missing::Refuse)?;
        let found = root.look()?.ok_or(Problem::MountGone)?;
        let mode = root.mode().unwrap_or_default();
        let root = Node::new(PathBuf::new(), found, |_| mode);
        let (is_folder, mut nodes) = (root.item.is_folder(), vec![root]);
        let (mut ignored, mut modes) = (Vec::new(), HashMap::new());
        if is_folder {
            let walk = walk::survey(target, hidden, limit, &mut |path, metadata, is_ignored| {
                let admitted = admit(path, metadata, is_ignored);
                if !admitted {
                    ignored.push(path.into());
                } else if metadata.is_dir() {
                    modes.insert(path.to_owned(), Stamp::of(metadata).mode);
                }
                admitted
            })?;
            if !walk.complete {
                return Ok(None);
            }
            let mode = |path: &Path| modes.get(path).copied().unwrap_or(mode);
            nodes.extend(walk.entries.into_iter().map(|it| Node::new(it.path, it.found, mode)));
        }
        Ok(Some(Self { nodes, ignored }))
    }

    /// Stores the content of each file whose stamp is not the one in `last`.
    pub fn copy(
        &mut self,
        target: &Path,
        last: &Self,
        store: &Store,
        limits: &Limits,
        stopped: &dyn Fn() -> bool,
    ) -> Result<()> {
        let settled = last.nodes.iter().filter(|node| node.settled);
        let known: HashMap<_, _> = settled.map(|node| (&node.path, node)).collect();
        let (now, mut room) = (nanoseconds(Timestamp::now()), limits.mount_bytes);
        let mut reader = Reader { target, last: None };
        let mut gone = HashSet::new();
        for node in self.nodes.iter_mut().filter(|node| node.stamp.is_some()) {
            if let Some(same) = known.get(&node.path).filter(|it| it.stamp == node.stamp) {
                (node.item, node.settled) = (same.item.clone(), true);
                continue;
            }
            if stopped() {
                let hint = "It is taken again before the next turn.";
                return Err(Error::new(Code::WrongState, "The checkpoint was stopped.", hint));
            }
            match reader.read(Path::new(&node.path), limits.file_bytes.min(room)) {
                Ok((bytes, stamp)) => {
                    room -= stamp.size;
                    node.item = Item::File { content: store.put(&bytes)?, mode: stamp.mode };
                    (node.stamp, node.settled) = (Some(stamp), stamp.is_settled(now));
                }
                Err(Problem::NoFile) => _ = gone.insert(node.path.clone()),
                Err(problem) => node.item = Item::Uncopied((&problem).into()),
            }
        }
        self.nodes.retain(|node| !gone.contains(&node.path));
        Ok(())
    }

    pub fn contents(&self) -> impl Iterator<Item = Digest> {
        self.nodes.iter().filter_map(|node| node.item.content())
    }
}

pub fn nanoseconds(time: Timestamp) -> i64 {
    time.as_nanosecond().try_into().unwrap_or(i64::MAX)
}

/// Keeps a folder open for as long as the files come from it.
struct Reader<'a> {
    target: &'a Path,
    last: Option<(Option<PathBuf>, Spot)>,
}

impl Reader<'_> {
    fn read(&mut self, path: &Path, limit: u64) -> Result<(Vec<u8>, Stamp), Problem> {
        let (folder, spot) = match self.last.take() {
            Some(last) if last.0.as_deref() == path.parent() => last,
            _ => {
                let spot = spot(self.target, path.as_os_str(), Missing::Refuse)?;
                (path.parent().map(Path::to_owned), spot)
            }
        };
        let name = path.file_name().unwrap_or(&spot.name);
        let read = files::read_in(&spot.folder, &spot.above, name, limit);
        self.last = Some((folder, spot));
        read
    }
}
