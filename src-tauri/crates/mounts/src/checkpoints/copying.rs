//! Gives each file of a listing its copy, reading only those that have changed.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use cap_std::fs::Metadata;
use city_protocol::{Code, Error, Result};

use super::{
    Limits, attributes,
    contents::{Adding, Content, Contents, SMALL_BYTES},
    fault,
    item::{Body, Item, Lack},
    tree::{self, Node, Tree},
};
use crate::{
    confined::Problem,
    spot::{Missing, Spot},
};

/// What small copies leave free on the disk.
const LAST_BYTES: u64 = 16 << 20;

/// Which files there is room to copy. The smallest come first, so no file costs a smaller its copy.
pub struct Room {
    /// The most that one file may take.
    largest: u64,
    free: u64,
    /// What more the large copies may take.
    for_large: u64,
    spare: u64,
}

impl Room {
    pub fn new(tree: &Tree, contents: &Contents, limits: &Limits) -> Self {
        let mut sizes: Vec<_> = tree.nodes.iter().map(|node| node.taken).collect();
        sizes.sort_unstable();
        let (mut left, free) = (Some(limits.folder_bytes), contents.free_bytes());
        let first_over = sizes.iter().find(|size| {
            left = left.and_then(|left| left.checked_sub(**size));
            left.is_none()
        });
        let has_large = tree.nodes.iter().any(|node| node.item.facts.size > SMALL_BYTES);
        let copied = if has_large { contents.copied_bytes() } else { 0 };
        Self {
            largest: first_over.map_or(u64::MAX, |size| size - 1),
            free: free.saturating_sub(LAST_BYTES),
            for_large: limits
                .city_bytes
                .saturating_sub(copied)
                .min(free.saturating_sub(limits.spare_bytes)),
            spare: limits.spare_bytes,
        }
    }

    pub fn take(&mut self, node: &Node) -> bool {
        let is_large = node.item.facts.size > SMALL_BYTES;
        // A copy is never dropped, so it leaves room for the smaller files that are yet to come.
        let needed = node.taken.saturating_add(node.taken.min(self.spare));
        let fits =
            node.taken <= self.largest.min(self.free) && (!is_large || needed <= self.for_large);
        if fits {
            self.free -= node.taken;
            self.for_large = self.for_large.saturating_sub(node.taken);
        }
        fits
    }
}

/// Takes from the `last` tree all that is unchanged, and gives the places of the other nodes, in
/// the order in which they are to be read. With `again`, a file that is only linked stays so.
pub fn carry_over(tree: &mut Tree, last: &Tree, adding: &mut Adding, again: bool) -> Vec<usize> {
    let mut by_identity: Option<HashMap<u64, &Node>> = None;
    let mut pending = Vec::new();
    for [was, is] in last.beside(tree) {
        let Some((at, node)) = is.map(|at| (at, &mut tree.nodes[at])) else { continue };
        let (here, identity) = (was.map(|at| &last.nodes[at]), node.item.facts.identity());
        let same = here.filter(|it| it.item.facts.identity() == identity).or_else(|| {
            let all = || last.nodes.iter().map(|it| (it.item.facts.identity(), it)).collect();
            by_identity.get_or_insert_with(all).get(&identity).copied()
        });
        let replaced = here.filter(|it| it.item.is_file() && node.item.is_file());
        if let Some(earlier) = same.or(replaced) {
            node.item.lineage = earlier.item.lineage;
        }
        if !node.item.is_file() && node.item.body != Body::Folder {
            continue;
        }
        let is_usable = |item: &Item| match item.body {
            Body::File(Content::Linked { .. }) => again,
            _ => item.lack().is_none(),
        };
        match same.filter(|it| node.is_still(it) && is_usable(&it.item)) {
            Some(same) if same.item.contents().all(|it| adding.trusts(it)) => {
                node.item = same.item.clone();
            }
            _ => pending.push(at),
        }
    }
    pending.sort_by_key(|at| tree.nodes[*at].item.facts.size.max(SMALL_BYTES));
    pending
}

pub struct Copier<'a> {
    target: &'a Path,
    adding: Adding<'a>,
    room: Room,
    /// The last tree's copies that are not in packs, by the lineage of their files.
    large: HashMap<u64, Content>,
    can_clone: bool,
    stopped: &'a dyn Fn() -> bool,
    /// Stays open for as long as the files come from it.
    folder: Option<(Option<PathBuf>, Spot)>,
}

impl<'a> Copier<'a> {
    pub fn new(
        target: &'a Path,
        mut adding: Adding<'a>,
        room: Room,
        last: &Tree,
        stopped: &'a dyn Fn() -> bool,
    ) -> Self {
        adding.reuse(last.contents());
        let large = last.nodes.iter().filter_map(|it| Some((it.item.lineage, it.item.content()?)));
        let large = large.filter(|(_, it)| !matches!(it, Content::Packed { .. })).collect();
        Self { target, adding, room, large, can_clone: true, stopped, folder: None }
    }

    pub fn copy(mut self, tree: &mut Tree, pending: &[usize]) -> Result<()> {
        let mut gone = Vec::new();
        for &at in pending {
            let node = &mut tree.nodes[at];
            match self.reach(node.path()) {
                Ok((folder, spot)) => {
                    match self.read(node, &spot)? {
                        Err(Problem::NoFile) if node.item.is_file() => gone.push(at),
                        Err(problem) => lacks(node, &problem),
                        Ok(()) => {}
                    }
                    self.folder = Some((folder, spot));
                }
                Err(problem) => lacks(node, &problem),
            }
            if (self.stopped)() {
                let hint = "It is taken again before the next turn.";
                return Err(Error::new(Code::WrongState, "The checkpoint was stopped.", hint));
            }
        }
        gone.sort_unstable();
        gone.into_iter().rev().for_each(|at| drop(tree.nodes.remove(at)));
        self.adding.finish()
    }

    fn reach(&mut self, path: &Path) -> Result<(Option<PathBuf>, Spot), Problem> {
        match (self.folder.take(), path.file_name()) {
            (Some((folder, spot)), Some(name)) if folder.as_deref() == path.parent() => {
                Ok((folder, Spot { name: name.into(), ..spot }))
            }
            _ => {
                let spot = tree::spot(self.target, path.as_os_str(), Missing::Refuse)?;
                Ok((path.parent().map(Path::to_owned), spot))
            }
        }
    }

    /// The outer error is the store's, and the inner one the file's.
    fn read(&mut self, node: &mut Node, spot: &Spot) -> Result<Result<(), Problem>> {
        let file = match spot.open(false).and_then(|file| restamp(node, &file).and(Ok(file))) {
            Ok(file) => file,
            Err(error) => return Ok(Err(error.into())),
        };
        let found = attributes::read(&file);
        if !found.is_empty() {
            let bytes = postcard::to_stdvec(&found).map_err(fault)?;
            node.item.attributes = Some(self.adding.put(&bytes)?);
        }
        if !node.item.is_file() {
            return Ok(Ok(()));
        }
        let size = node.item.facts.size;
        let content = if size <= SMALL_BYTES && self.room.take(node) {
            let mut bytes = Vec::with_capacity(size as usize);
            if let Err(error) = (&file).take(size).read_to_end(&mut bytes) {
                return Ok(Err(error.into()));
            }
            Some(self.adding.put(&bytes)?)
        } else {
            self.keep_large(node, &file, spot)
        };
        node.item.body = content.map_or(Body::Uncopied(Lack::NoRoom), Body::File);
        Ok(Ok(()))
    }

    fn keep_large(&mut self, node: &mut Node, file: &File, spot: &Spot) -> Option<Content> {
        let earlier =
            self.large.get(&node.item.lineage).copied().filter(|it| self.adding.trusts(*it));
        if let Some(copy @ Content::Copied { .. }) = earlier
            && self.adding.contents.is_in(copy, file).unwrap_or(false)
        {
            return Some(copy);
        }
        if self.can_clone {
            match self.adding.clone_of(file) {
                Some(clone) => return Some(clone),
                None => self.can_clone = false,
            }
        }
        if self.room.take(node)
            && let Ok(copy) = self.adding.copy_of(file, self.stopped)
        {
            return Some(copy);
        }
        let (size, modified) = (node.item.facts.size, node.item.facts.modified?);
        let is_linked = |it: &Content| matches!(*it, Content::Linked { size: then, modified: at, .. } if (then, at) == (size, modified));
        earlier.filter(is_linked).or_else(|| {
            let link = self.adding.link_to(spot, size, modified)?;
            // Being linked has changed its stamp.
            restamp(node, file).ok().filter(|()| self.adding.contents.has(link)).and(Some(link))
        })
    }
}

/// Brings a node up to date with the file that was opened, if that is still of its kind.
fn restamp(node: &mut Node, file: &File) -> io::Result<()> {
    let (now, metadata) = (super::now(), Metadata::from_file(file)?);
    if (metadata.is_file(), metadata.is_dir()) != (node.item.is_file(), node.item.is_folder()) {
        return Err(io::ErrorKind::NotFound.into());
    }
    let fresh = Node::new(std::mem::take(&mut node.path), node.item.body.clone(), &metadata, now);
    *node = Node { item: Item { facts: fresh.item.facts, ..node.item.clone() }, ..fresh };
    Ok(())
}

fn lacks(node: &mut Node, problem: &Problem) {
    if node.item.is_file() {
        node.item.body = Body::Uncopied(problem.into());
    }
}
