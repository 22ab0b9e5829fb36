//! All that a mount holds at one moment.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
};

use cap_std::fs::Metadata;
use serde::{Deserialize, Serialize};

use super::{
    cloning,
    contents::Content,
    item::{Body, Facts, Item},
};
use crate::{
    confined::Problem,
    spot::{Missing, Spot},
    walk::Stamp,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    /// In the order of their paths. The mount itself comes first, with an empty path.
    pub nodes: Vec<Node>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub path: OsString,
    pub item: Item,
    /// When it was last written, renamed or given another mode. No program can set that back.
    pub changed: i64,
    /// Whether any later write must show in `changed`.
    pub settled: bool,
    /// The room that a copy of it would take.
    pub taken: u64,
}

impl Node {
    /// `now` is a time before the metadata was read.
    pub fn new(path: OsString, body: Body, metadata: &Metadata, now: i64) -> Self {
        let stamp = Stamp::of(metadata);
        Self {
            path,
            item: Item::new(body, Facts::of(metadata)),
            changed: if cfg!(unix) { stamp.changed } else { stamp.touched() },
            settled: stamp.is_settled(now),
            taken: if metadata.is_file() { cloning::taken(metadata) } else { 0 },
        }
    }

    /// For an item of which the disk has said nothing.
    pub fn unseen(path: OsString, item: Item) -> Self {
        Self { path, item, changed: 0, settled: false, taken: 0 }
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    /// Whether nothing can have happened to it since it was `earlier`.
    pub fn is_still(&self, earlier: &Self) -> bool {
        earlier.settled && (self.changed, self.item.facts) == (earlier.changed, earlier.item.facts)
    }
}

impl Tree {
    pub fn find(&self, path: &Path) -> Option<&Node> {
        let at = self.nodes.binary_search_by(|node| node.path().cmp(path)).ok()?;
        self.nodes.get(at)
    }

    /// The node at a path, or else the nearest above it.
    pub fn nearest(&self, path: &Path) -> Option<&Node> {
        path.ancestors().find_map(|above| self.find(above))
    }

    pub fn contents(&self) -> impl Iterator<Item = Content> {
        self.nodes.iter().flat_map(|node| node.item.contents())
    }

    /// Every path of either tree, with the place of its node in each.
    pub fn beside(&self, other: &Self) -> Vec<[Option<usize>; 2]> {
        let (mut pairs, mut at) = (Vec::with_capacity(other.nodes.len()), [0, 0]);
        loop {
            let order = match (self.nodes.get(at[0]), other.nodes.get(at[1])) {
                (None, None) => return pairs,
                (Some(one), Some(another)) if one.path == another.path => std::cmp::Ordering::Equal,
                (Some(one), Some(another)) => one.path().cmp(another.path()),
                (one, another) => another.is_some().cmp(&one.is_some()),
            };
            let sides = [order.is_le(), order.is_ge()];
            pairs.push([0, 1].map(|side| sides[side].then_some(at[side])));
            at = [0, 1].map(|side| at[side] + usize::from(sides[side]));
        }
    }
}

/// The place of `path` in the mount at `target`. The empty path is the mount itself.
pub fn spot(target: &Path, path: &OsStr, missing: Missing) -> Result<Spot, Problem> {
    let (above, name) = target.parent().zip(target.file_name()).ok_or(Problem::NotRegular)?;
    Spot::reach(above, &Path::new(name).join(path), missing)
}
