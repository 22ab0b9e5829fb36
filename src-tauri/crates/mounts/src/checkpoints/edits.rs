//! How two trees of a mount differ, and how that is told.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsString,
    path::{Path, PathBuf},
};

use city_protocol::change::{ChangeKind, ChangedFile, ItemKind, UndoState};
use serde::{Deserialize, Serialize};

use super::{
    record::Watched,
    store::Digest,
    tree::{Item, Lack, Node, Tree, spot},
};
use crate::{confined::Problem, spot::Missing, walk::COARSE_TICK};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Edit {
    /// Which of the record's mounts.
    pub mount: usize,
    pub path: OsString,
    pub before: Option<Item>,
    pub after: Option<Item>,
    pub doubt: Option<Doubt>,
    /// A folder that came or went with other edits inside it. It is not listed.
    pub implied: bool,
    pub outcome: Option<Outcome>,
}

/// Why what a turn seems to have left must not be removed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// It was written after the last sign of life of a turn that was cut short.
    Later,
    /// It is older than the turn, which may have moved it from a place that has no copy.
    OnlyCopy,
    /// It was open in an office program, where the owner may have saved it.
    Open,
    /// Someone else changed it between two of the turns that are undone as one.
    Between,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Undone,
    /// With the name of the copy.
    KeptBoth(String),
    Kept,
    Failed(String),
}

/// In nanoseconds since 1970.
#[derive(Clone, Copy)]
pub struct Span {
    pub began: i64,
    /// For a turn that was cut short.
    pub last_alive: Option<i64>,
}

pub fn between(mount: usize, before: &Tree, after: &Tree, span: Span) -> Vec<Edit> {
    let mut pairs: BTreeMap<&Path, [Option<&Node>; 2]> = BTreeMap::new();
    for (side, tree) in [before, after].into_iter().enumerate() {
        for node in &tree.nodes {
            pairs.entry(Path::new(&node.path)).or_default()[side] = Some(node);
        }
    }
    // Of what is below a folder that could not be listed, a tree knows nothing.
    let veil = |path: &Path, side: usize| {
        let above = path.ancestors().find_map(|above| pairs.get(above)?[side])?;
        (matches!(above.item, Item::Uncopied(_)) && above.stamp.is_none()).then_some(above)
    };
    let is_fresh =
        |node: &Node| node.stamp.is_some_and(|it| it.modified >= span.began - COARSE_TICK);
    let still_ignored: HashSet<_> = after.ignored.iter().collect();
    let mut lost_track = before.ignored.iter().any(|path| !still_ignored.contains(path));

    let mut found = Vec::new();
    for (&path, &[was, is]) in &pairs {
        let was = was.or_else(|| veil(path, 0));
        let differs = match (was, is) {
            (_, None) => veil(path, 1).is_none(),
            (None, _) => true,
            // A cloud app has freed its space.
            (_, Some(is)) if is.item == Item::Uncopied(Lack::OnlineOnly) => false,
            (Some(was), Some(is)) => match (&was.item, was.stamp, is.stamp) {
                // Reading an online-only file brings it down, which is no edit.
                (Item::Uncopied(_), None, _) => is_fresh(is),
                (Item::Uncopied(_), Some(old), Some(new)) => {
                    (old.size, old.modified) != (new.size, new.modified)
                }
                (_, Some(old), Some(new)) if matches!(is.item, Item::Uncopied(_)) => old != new,
                _ => was.item != is.item,
            },
        };
        if differs {
            lost_track |= was.is_some_and(|was| matches!(was.item, Item::Uncopied(_)));
            found.push((path, was, is));
        }
    }

    let copied: HashSet<Digest> = before.contents().filter(|_| lost_track).collect();
    let doubt = |is: &Node| {
        let is_later = |alive| is.stamp.is_none_or(|stamp| stamp.touched() > alive);
        let is_strange = is.item.content().is_some_and(|content| !copied.contains(&content));
        if !is.item.is_folder() && span.last_alive.is_some_and(is_later) {
            Some(Doubt::Later)
        } else {
            (lost_track && is_strange && !is_fresh(is)).then_some(Doubt::OnlyCopy)
        }
    };
    let edit = |(index, &(path, was, is)): (usize, &(&Path, Option<&Node>, Option<&Node>))| Edit {
        mount,
        path: path.into(),
        before: was.map(|node| node.item.clone()),
        after: is.map(|node| node.item.clone()),
        doubt: is.and_then(doubt),
        implied: was.xor(is).is_some_and(|node| node.item.is_folder())
            && found.get(index + 1).is_some_and(|next| next.0.starts_with(path)),
        outcome: None,
    };
    found.iter().enumerate().map(edit).collect()
}

impl Edit {
    pub fn whole_path(&self, mounts: &[Watched]) -> PathBuf {
        mounts[self.mount].target.join(&self.path)
    }

    /// `mount/path`.
    pub fn label(&self, mounts: &[Watched]) -> String {
        let names = Path::new(&self.path).iter().map(|name| format!("/{}", name.display()));
        format!("{}{}", mounts[self.mount].name, names.collect::<String>())
    }

    pub fn contents(&self) -> impl Iterator<Item = Digest> {
        self.before.iter().chain(&self.after).filter_map(Item::content)
    }

    pub fn doubt_if_open(&mut self, mounts: &[Watched]) {
        let is_open = || {
            let spot = spot(&mounts[self.mount].target, &self.path, Missing::Refuse);
            spot.is_ok_and(|spot| spot.refuse_open().is_err())
        };
        if matches!(self.after, Some(Item::File { .. })) && is_open() {
            self.doubt = Some(Doubt::Open);
        }
    }

    /// Why undo cannot touch it.
    pub fn obstacle(&self) -> Option<String> {
        match (&self.before, &self.after) {
            (Some(Item::Uncopied(lack)), _) => {
                Some(format!("There is no copy of the earlier version. {}", lack.explained()))
            }
            (None, Some(Item::Uncopied(lack))) => {
                Some(format!("Undo leaves it, having no copy of it. {}", lack.explained()))
            }
            (None, _) => {
                let why = match self.doubt? {
                    Doubt::Later => "it may have been added after the turn",
                    Doubt::Open => "you had it open and it may hold your work",
                    Doubt::Between => "someone else has changed it too",
                    Doubt::OnlyCopy => "it may have been moved from a place that has no copy",
                };
                Some(format!("Undo leaves it, since {why}."))
            }
            _ => None,
        }
    }

    pub fn described(&self, mounts: &[Watched]) -> ChangedFile {
        let (undo, note) = match (&self.outcome, self.obstacle()) {
            (_, Some(why)) => (UndoState::Impossible, Some(why)),
            (None, _) => (UndoState::Possible, None),
            (Some(Outcome::Undone), _) => (UndoState::Undone, None),
            (Some(Outcome::KeptBoth(copy)), _) => {
                let note = format!(
                    "It may hold someone else's edit, so it was left as it is. The earlier version is \
                     beside it, as “{copy}”."
                );
                (UndoState::KeptBoth, Some(note))
            }
            (Some(Outcome::Kept), _) => {
                (UndoState::Kept, Some("It was changed again later, so it was kept.".to_owned()))
            }
            (Some(Outcome::Failed(why)), _) => (UndoState::Failed, Some(why.clone())),
        };
        let kind = match (&self.before, &self.after) {
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        };
        let item = match self.before.as_ref().or(self.after.as_ref()) {
            Some(Item::Folder { .. }) => ItemKind::Folder,
            Some(Item::Link(_)) => ItemKind::Link,
            _ => ItemKind::File,
        };
        ChangedFile { path: self.label(mounts), kind, item, undo, note }
    }
}

impl Lack {
    pub fn explained(self) -> String {
        match self {
            Self::OnlineOnly => {
                "It was online only, and is never downloaded for a checkpoint. Look in your cloud \
                 app's version history or bin."
                    .to_owned()
            }
            Self::NoRoom => "It was too large to copy.".to_owned(),
            Self::Denied => format!("It could not be read: {}.", Problem::Denied),
            Self::Unreadable => "It could not be read.".to_owned(),
        }
    }
}
