//! What of a mount could not be brought back, and so must be kept from agents.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    ffi::OsStr,
    path::{Path, PathBuf},
};

use city_protocol::{Result, Slug, agent::Mount};

use super::{
    Checkpoints,
    contents::Content,
    copying::{Room, carry_over},
    edits::whole,
    item::{Body, Lack},
    listing::Survey,
    tree::{self, Node, Tree},
};
use crate::{cloud, spot::Missing};

/// A cage takes a mount for each, and grows slow to build with many more.
const MAX_PLACES: usize = 400;

#[derive(Debug, Clone, PartialEq)]
pub struct Unkept {
    pub mount: Slug,
    pub target: PathBuf,
    /// The whole paths of files and folders that between them hold all that has no copy.
    pub places: Vec<PathBuf>,
    /// Sentences on what that is, and why.
    pub notes: Vec<String>,
}

impl Unkept {
    pub(super) fn of(mount: Slug, target: &Path, tree: &Tree) -> Option<Self> {
        let mut lacking = BTreeMap::<Lack, Vec<&Path>>::new();
        for node in &tree.nodes {
            if let Some(lack) = lack(node) {
                lacking.entry(lack).or_default().push(node.path());
            }
        }
        lacking.first_key_value()?;
        let note = |(lack, paths): (&Lack, &Vec<&Path>)| {
            let first = if paths[0] == Path::new("") {
                target.file_name().unwrap_or_default()
            } else {
                paths[0].as_os_str()
            };
            let more = match paths.len() - 1 {
                0 => String::new(),
                more => format!(" The same goes for {} more.", grouped(more)),
            };
            format!("No copy can be kept of “{}”: {}.{more}", first.display(), lack.cause())
        };
        let mut places = Vec::new();
        for path in fewest_places(tree).into_iter().map(|path| whole(target, path)) {
            let stub = path.file_name().map(|name| path.with_file_name(cloud::stub_of(name)));
            places.push(stub.filter(|stub| stub.exists() && !path.exists()).unwrap_or(path));
        }
        Some(Self {
            mount,
            target: target.to_owned(),
            places,
            notes: lacking.iter().map(note).collect(),
        })
    }

    /// For a mount of which no checkpoint could be taken.
    pub fn whole(mount: &Mount, why: String) -> Self {
        let target = mount.target.clone();
        Self { mount: mount.name.clone(), places: vec![target.clone()], target, notes: vec![why] }
    }

    pub fn is_whole(&self) -> bool {
        self.places.contains(&self.target)
    }
}

/// A hard link does not outlive a write.
fn lack(node: &Node) -> Option<Lack> {
    let is_linked = matches!(node.item.content(), Some(Content::Linked { .. }));
    node.item.lack().or(is_linked.then_some(Lack::NoRoom))
}

/// Where there are too many, whole folders take their place: first those with nothing else in
/// them, then those with the most.
fn fewest_places(tree: &Tree) -> BTreeSet<&Path> {
    let (lacking, kept): (Vec<_>, Vec<_>) =
        tree.nodes.iter().partition(|node| lack(node).is_some());
    let mut places: BTreeSet<_> = lacking.into_iter().map(Node::path).collect();
    let kept = kept.into_iter().filter(|node| node.item.is_file());
    let mixed: HashSet<_> = kept.flat_map(|node| node.path().ancestors()).collect();
    while places.len() > MAX_PLACES {
        let mut counts = BTreeMap::<&Path, usize>::new();
        places
            .iter()
            .filter_map(|it| it.parent())
            .for_each(|it| *counts.entry(it).or_default() += 1);
        let mut folders: Vec<_> = counts.into_iter().collect();
        folders.sort_by_key(|(folder, count)| {
            (*folder == Path::new(""), mixed.contains(folder), usize::MAX - count)
        });
        let all = folders.len();
        for (folder, _) in folders.into_iter().take((all - 1).max(1)) {
            if places.len() > MAX_PLACES && !folder.ancestors().any(|it| places.contains(it)) {
                let inside: Vec<_> = places
                    .range(folder..)
                    .take_while(|it| it.starts_with(folder))
                    .copied()
                    .collect();
                inside.into_iter().for_each(|it| _ = places.remove(it));
                places.insert(folder);
            }
        }
    }
    places
}

impl Checkpoints {
    /// What a checkpoint would have no copy of, without making one.
    pub fn unkept(&self, mount: &Mount, hidden: &[PathBuf]) -> Result<Option<Unkept>> {
        let (_in_use, target) = (self.using()?, &mount.target);
        let last = self.latest(target).unzip().1.unwrap_or_default();
        let (limit, again, git_guarded_since) = (self.limits.entries, false, Some(super::now()));
        let mut tree =
            Survey { target, hidden, limit, last: &last, again, git_guarded_since }.list().tree;
        let mut adding = self.contents.adding();
        let pending = carry_over(&mut tree, &last, &mut adding, again);
        let mut room = Room::new(&tree, &self.contents, &self.limits);
        let mut clones = |path: &OsStr| {
            let file =
                tree::spot(target, path, Missing::Refuse).ok().and_then(|it| it.open(false).ok());
            file.and_then(|file| adding.clone_of(&file)).is_some()
        };
        let mut can_clone = None;
        for at in pending {
            let node = &mut tree.nodes[at];
            if !node.item.is_file() {
                continue;
            }
            let was_denied = last
                .find(node.path())
                .filter(|it| node.is_still(it) && it.item.lack() == Some(Lack::Denied));
            if let Some(denied) = was_denied {
                node.item = denied.item.clone();
            } else if room.take(node) || *can_clone.get_or_insert_with(|| clones(&node.path)) {
                let size = node.item.facts.size;
                node.item.body = Body::File(Content::Copied { file: 0, size, is_clone: false });
            }
        }
        Ok(Unkept::of(mount.name.clone(), target, &tree))
    }
}

fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
