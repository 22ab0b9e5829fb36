//! How two trees of a mount differ.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    authors::{Cause, Span},
    contents::Content,
    item::{Body, Item, Lack},
    tree::{Node, Tree},
};
use crate::walk::COARSE_TICK;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Edit {
    /// The whole path.
    pub path: OsString,
    pub before: Option<Item>,
    pub after: Option<Item>,
    /// Another name that the earlier file had, by a hard link.
    pub twin: Option<OsString>,
    /// From the look before it to the look that found it.
    pub seen: Span,
    /// When it happened, as nearly as the file system tells.
    pub when: Span,
    pub cause: Cause,
    /// What the last undo came to, until that is taken back.
    pub outcome: Option<Outcome>,
    /// Why the last redo did not simply put it back.
    pub hindrance: Option<Outcome>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Done,
    /// With the name of the copy.
    KeptBoth(String),
    Kept,
    Failed(String),
}

impl Edit {
    pub fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    pub fn contents(&self) -> impl Iterator<Item = Content> {
        self.before.iter().chain(&self.after).flat_map(Item::contents)
    }

    pub fn is_undone(&self) -> bool {
        self.outcome == Some(Outcome::Done)
    }

    pub fn both(&self) -> Option<(&Item, &Item)> {
        self.before.as_ref().zip(self.after.as_ref())
    }

    /// A folder that has only a new date, from what came or went inside it.
    pub fn is_folder_s_date(&self) -> bool {
        self.both().is_some_and(|(before, after)| {
            before.is_folder() && before.is_like(after) && before.has_the_same_attributes(after)
        })
    }

    pub fn changes_nothing(&self) -> bool {
        self.both().map_or(self.before == self.after, |(before, after)| before.is_the_same(after))
    }
}

/// The whole path of what a mount calls `path`.
pub fn whole(target: &Path, path: &Path) -> PathBuf {
    if path.as_os_str().is_empty() { target.to_owned() } else { target.join(path) }
}

pub fn between(target: &Path, before: &Tree, after: &Tree, seen: Span) -> Vec<Edit> {
    let mut names = HashMap::<u64, Vec<&Path>>::new();
    for node in before.nodes.iter().filter(|node| node.item.facts.is_shared) {
        names.entry(node.item.facts.identity()).or_default().push(node.path());
    }
    let twin = |node: &Node| {
        let mut others =
            names.get(&node.item.facts.identity())?.iter().filter(|it| **it != node.path());
        let is_left = |path: &&&Path| {
            after
                .find(path)
                .is_some_and(|it| it.item.facts.identity() == node.item.facts.identity())
        };
        others.clone().find(is_left).or_else(|| others.next()).map(|it| whole(target, it).into())
    };

    let mut edits = Vec::new();
    for [was, is] in before.beside(after) {
        let (was, is) = (was.map(|at| &before.nodes[at]), is.map(|at| &after.nodes[at]));
        let Some(path) = was.or(is).map(Node::path) else { continue };
        let was = was.or_else(|| veil(before, path));
        let is_online = |node: &Node| node.item.lack() == Some(Lack::OnlineOnly);
        let differs = match (was, is) {
            // A cloud app has freed its space.
            (_, None) => !veil(after, path).is_some_and(is_online),
            (None, _) => true,
            (_, Some(is)) if is_online(is) => false,
            // Reading what is online only brings it down, which is no edit.
            (Some(was), Some(is)) if matches!(was.item.body, Body::Unlisted(_)) => {
                is.item.is_file() && is.item.facts.modified >= Some(seen.from - COARSE_TICK)
            }
            (Some(was), Some(is)) => !was.item.is_the_same(&is.item),
        };
        if differs {
            edits.push(Edit {
                path: whole(target, path).into(),
                before: was.map(|node| node.item.clone()),
                after: is.map(|node| node.item.clone()),
                twin: was.and_then(twin),
                seen,
                when: when(before, after, path, seen),
                cause: Cause::Unknown,
                outcome: None,
                hindrance: None,
            });
        }
    }
    edits
}

/// The folder above a path, if a tree knows nothing of what is inside it.
fn veil<'a>(tree: &'a Tree, path: &Path) -> Option<&'a Node> {
    tree.nearest(path).filter(|node| matches!(node.item.body, Body::Unlisted(_)))
}

/// What was removed, or moved with its folder, has no time of its own. It went no later than the
/// last change to that folder.
fn when(before: &Tree, after: &Tree, path: &Path, seen: Span) -> Span {
    let is_moved_here = |node: &&Node| {
        let was = before.find(node.path()).map(|was| was.item.facts.identity());
        was != Some(node.item.facts.identity()) && node.item.facts.born < Some(seen.from)
    };
    let above = path.ancestors().skip(1).filter_map(|above| after.find(above));
    let witness = above.filter(is_moved_here).last().or_else(|| after.nearest(path));
    match witness.and_then(|node| Some((node, Span::of_stamp(node.changed).within(seen)?))) {
        Some((node, stamp)) if node.path() == path && !node.item.is_folder() => stamp,
        Some((_, stamp)) => Span { from: seen.from, to: stamp.to },
        None => seen,
    }
}
