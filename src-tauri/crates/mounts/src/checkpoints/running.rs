//! A turn under watch. Its folders are looked at before and after each deed, so that the owner's
//! edits in between are told from the agent's, and are copied before the agent can write over them.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs::File,
    path::{Path, PathBuf},
};

use city_protocol::{
    ConversationId, Result, Slug,
    agent::Mount,
    change::{Change, ChangeId},
};
use jiff::Timestamp;

use super::{
    Checkpoints,
    authors::{Act, Cause, Deed, Span},
    contents::{Content, SMALL_BYTES},
    copying::{Copier, Room, carry_over},
    edits::{self, Edit},
    listing::{Listing, Survey},
    now,
    presence::Marker,
    protection::Unkept,
    record::{Head, Record, Watched, mount_of},
    tree::{self, Node, Tree},
};
use crate::{spot::Missing, walk::FINE_TICK};

/// A file that is written all the time, as a log is, must not fill the disk with its versions. So
/// glances copy files again at no more than 125 kB a second, after a first 32 MB. In nanoseconds.
const WAIT_PER_BYTE: i64 = 8_000;
const FREE_WAIT: i64 = 32_000_000 * WAIT_PER_BYTE;

/// A turn that is about to begin.
#[derive(Debug, Clone)]
pub struct Turn {
    pub agent: Slug,
    pub conversation: ConversationId,
    /// Those that it can change.
    pub mounts: Vec<Mount>,
    pub hidden: Vec<PathBuf>,
    /// Whether its cage keeps it from every `.git` folder, which then needs no copy.
    pub is_git_guarded: bool,
    /// Whether its runtime is known to say what it does.
    pub is_reported: bool,
    /// Whether this is no turn, but the time after one that left a program running.
    pub after_turn: bool,
}

/// A turn that has its checkpoint. Dropped without an end, it counts as cut short.
pub struct Running {
    pub(super) checkpoints: Checkpoints,
    pub(super) record: Record,
    /// For each mount, what it held at the last look.
    trees: Vec<Option<Tree>>,
    /// Whether one of them differs from the one that is stored.
    is_stale: bool,
    /// Whether the agent may change files at a time when it reports no deed.
    may_act_unseen: bool,
    next_glance: i64,
    /// The place of each deed that is not over, by its number.
    open: HashMap<u64, usize>,
    marker: Marker,
    _in_use: File,
    /// For each mount, what of it could not be brought back.
    pub unkept: Vec<Unkept>,
    /// The folders in the mounts that hold a `.git`, or are a bare repository.
    pub repositories: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    First,
    Again,
    /// It gives up if it would have to read a large file, which may be half downloaded.
    Glance,
}

impl Checkpoints {
    /// Takes the checkpoint before a turn, reading only the files that changed since the last.
    pub fn begin(self, turn: &Turn, stopped: &dyn Fn() -> bool) -> Result<Running> {
        let in_use = self.using()?;
        let watched =
            |it: &Mount| Watched { name: it.name.clone(), target: it.target.clone(), before: None };
        let mut targets = HashSet::new();
        let mut record = Record {
            head: Head {
                id: ChangeId::from_random(uuid::Uuid::new_v4().as_u128()),
                agent: turn.agent.clone(),
                conversation: turn.conversation.clone(),
                started_at: Timestamp::now().into(),
                alongside: Vec::new(),
                after_turn: turn.after_turn,
                complete: true,
                ending: None,
            },
            mounts: turn
                .mounts
                .iter()
                .filter(|it| targets.insert(&it.target))
                .map(watched)
                .collect(),
            hidden: turn.hidden.iter().map(Into::into).collect(),
            is_git_guarded: turn.is_git_guarded,
            is_reported: turn.is_reported || turn.after_turn,
            looked: now(),
            acts: Vec::new(),
            edits: Vec::new(),
        };
        let (mut trees, mut unkept, mut repositories) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..record.mounts.len() {
            let Watched { name, target, .. } = record.mounts[index].clone();
            let (stored, last) = self.latest(&target).unzip();
            let last = last.unwrap_or_default();
            let Some(listing) = self.look(&record, &target, &last, Look::First, stopped)? else {
                continue;
            };
            let stored = match stored.filter(|_| last == listing.tree) {
                Some(same) => same,
                None => self.contents.put_value(&listing.tree)?,
            };
            self.records.set_latest(&target, stored)?;
            record.mounts[index].before = Some(stored);
            unkept.extend(Unkept::of(name, &target, &listing.tree));
            repositories.extend(listing.repositories);
            trees.push(Some(listing.tree));
        }
        let marker = self.presence.mark(&record.head.id)?;
        self.records.put(&record)?;
        for other in self.running()? {
            let shares = turn.mounts.iter().any(|mount| other.reaches(&mount.target));
            if shares && other.head.agent != record.head.agent {
                self.presence.meet(&record.head, &other.head)?;
            }
        }
        Ok(Running { unkept, repositories, ..Running::new(self, record, trees, marker, in_use) })
    }

    /// Records what was changed by the turns that never ended.
    pub fn recover(&self) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for id in self.presence.unfinished()? {
            let in_use = self.using()?;
            let Some(marker) = self.presence.take_over(&id) else { continue };
            let Ok(Some(mut record)) = self.records.get(&id) else { continue };
            if record.head.ending.is_some() {
                self.index()?.put(&record.head).and(self.presence.clear(&id))?;
                continue;
            }
            let last_alive = marker.last_alive().unwrap_or_default().max(record.looked);
            record.acts.iter_mut().for_each(|act| act.span.to = act.span.to.min(last_alive));
            let trees = record.mounts.iter().map(|it| self.retrace(&record, it)).collect();
            let again = Self::open(&self.folder, self.limits.clone())?;
            changes.extend(
                Running::new(again, record, trees, marker, in_use).close(Some(last_alive))?,
            );
        }
        Ok(changes)
    }

    /// The turns that are running now, and may change files.
    pub(super) fn running(&self) -> Result<Vec<Record>> {
        let ids = self.presence.unfinished()?.into_iter().filter(|id| self.presence.is_running(id));
        let records = ids.filter_map(|id| self.records.get(&id).ok()?);
        Ok(records.filter(|it| it.head.ending.is_none() && !it.head.after_turn).collect())
    }

    /// Without it, every file is read again and nothing is lost.
    pub(super) fn latest(&self, target: &Path) -> Option<(Content, Tree)> {
        let stored = self.records.latest(target)?;
        Some((stored, self.contents.value(stored).ok()?))
    }

    /// What a mount held at the last look of a turn that was cut short.
    fn retrace(&self, record: &Record, mount: &Watched) -> Option<Tree> {
        let before: Tree = self.contents.value(mount.before?).ok()?;
        let nodes = before.nodes.into_iter().map(|node| (PathBuf::from(&node.path), node));
        let mut nodes: BTreeMap<_, _> = nodes.collect();
        for edit in &record.edits {
            let own =
                mount_of(&record.mounts, edit.path()).filter(|it| it.0.target == mount.target);
            match (own, edit.after.clone()) {
                (Some((_, path)), Some(item)) => {
                    nodes.insert(path.into(), Node::unseen(path.into(), item))
                }
                (Some((_, path)), None) => nodes.remove(path),
                (None, _) => None,
            };
        }
        Some(Tree { nodes: nodes.into_values().collect() })
    }

    /// Lists a mount and copies what is new in it. Only a glance may give nothing.
    fn look(
        &self,
        record: &Record,
        target: &Path,
        last: &Tree,
        look: Look,
        stopped: &dyn Fn() -> bool,
    ) -> Result<Option<Listing>> {
        // A mount inside this one has a tree of its own.
        let others = record.mounts.iter().map(|it| it.target.clone()).filter(|it| it != target);
        let hidden: Vec<_> = record.hidden.iter().map(PathBuf::from).chain(others).collect();
        let (again, limit) = (look != Look::First, self.limits.entries);
        let git_guarded_since =
            record.is_git_guarded.then(|| super::nanoseconds_of(record.head.started_at));
        let mut listing =
            Survey { target, hidden: &hidden, limit, last, again, git_guarded_since }.list();
        let (tree, mut adding) = (&mut listing.tree, self.contents.adding());
        let pending = carry_over(tree, last, &mut adding, again);
        let Some(largest) = pending.last().map(|at| tree.nodes[*at].item.facts.size) else {
            return Ok(Some(listing));
        };
        if look == Look::Glance && largest > 16 * SMALL_BYTES {
            return Ok(None);
        }
        let room = Room::new(tree, &self.contents, &self.limits);
        Copier::new(target, adding, room, last, stopped).copy(tree, &pending).and(Ok(Some(listing)))
    }
}

impl Running {
    fn new(
        checkpoints: Checkpoints,
        record: Record,
        trees: Vec<Option<Tree>>,
        marker: Marker,
        in_use: File,
    ) -> Self {
        let (open, unkept, repositories) = Default::default();
        let is_stale = !record.edits.is_empty();
        Self {
            next_glance: 0,
            may_act_unseen: !record.is_reported || record.head.after_turn,
            checkpoints,
            record,
            trees,
            is_stale,
            open,
            marker,
            _in_use: in_use,
            unkept,
            repositories,
        }
    }

    /// Notes that the turn still runs. If it is cut short, undo spares what was written later.
    pub fn beat(&self) {
        self.marker.beat();
    }

    /// Notes that the runtime says what it does, so that what it does not mention is not its work.
    pub fn is_reported(&mut self) {
        self.record.is_reported = true;
    }

    /// Notes that a program which an earlier turn started may still run.
    pub fn has_leftovers(&mut self) {
        self.may_act_unseen = true;
    }

    /// Copies what others have changed by now. The deed must be held back until this returns.
    pub fn before(&mut self, number: u64, deed: Deed) -> Result<()> {
        self.withdraw(number);
        let looked = self.look(Look::Again);
        self.note(number, deed, now(), true).and(looked)
    }

    /// A deed that began at `time`, in nanoseconds since 1970, with nobody asked first. One that
    /// is known already is only put in better words.
    pub fn began(&mut self, number: u64, deed: Deed, time: i64) -> Result<()> {
        match self.open.get(&number).map(|at| &mut self.record.acts[*at]) {
            Some(act) if act.was_held => Ok(()),
            Some(act) => {
                act.deed = deed;
                self.checkpoints.records.put(&self.record)
            }
            None => self.note(number, deed, time, false),
        }
    }

    /// The deed has not begun after all, since it waits for permission.
    pub fn withdraw(&mut self, number: u64) {
        if let Some(at) = self.open.remove(&number) {
            self.record.acts[at].span = Span::default();
        }
    }

    pub fn ended(&mut self, number: u64, time: i64) -> Result<()> {
        let Some(at) = self.open.remove(&number) else { return Ok(()) };
        self.record.acts[at].span.to = time;
        self.look(Look::Again).and_then(|()| self.checkpoints.records.put(&self.record))
    }

    /// Copies what has changed by now, if that is quickly done. The owner may be saving meanwhile.
    pub fn glance(&mut self) -> Result<()> {
        let known = self.record.edits.len();
        if self.next_glance <= now() {
            self.look(Look::Glance)?;
        }
        let found = &self.record.edits[known..];
        if found.is_empty() {
            return Ok(());
        }
        let copied_again: u64 = found.iter().filter_map(|it| Some(it.both()?.1.facts.size)).sum();
        let wait = copied_again.cast_signed().saturating_mul(WAIT_PER_BYTE);
        self.next_glance = self.next_glance.max(now() - FREE_WAIT).saturating_add(wait);
        self.checkpoints.records.put(&self.record)
    }

    /// Records what the turn changed, if anything.
    pub fn end(mut self) -> Result<Option<Change>> {
        self.beat();
        let time = now();
        self.open.values().for_each(|at| self.record.acts[*at].span.to = time);
        self.close(None)
    }

    fn note(&mut self, number: u64, deed: Deed, from: i64, was_held: bool) -> Result<()> {
        self.open.insert(number, self.record.acts.len());
        self.record.acts.push(Act { deed, span: Span { from, to: i64::MAX }, was_held });
        self.checkpoints.records.put(&self.record)
    }

    fn look(&mut self, look: Look) -> Result<()> {
        let (started, mut listings) = (now(), Vec::new());
        for (Watched { target, .. }, last) in self.record.mounts.iter().zip(&self.trees) {
            let Some(last) = last else {
                listings.push(None);
                continue;
            };
            match self.checkpoints.look(&self.record, target, last, look, &|| false)? {
                None => return Ok(()),
                listing => listings.push(listing),
            }
        }
        let (seen, mut found) = (Span { from: self.record.looked, to: now() }, Vec::new());
        for ((mount, last), listing) in self.record.mounts.iter().zip(&mut self.trees).zip(listings)
        {
            let Some((last, listing)) = last.as_mut().zip(listing) else { continue };
            self.record.head.complete &= listing.complete;
            if *last != listing.tree {
                found.extend(edits::between(&mount.target, last, &listing.tree, seen));
                (*last, self.is_stale) = (listing.tree, true);
            }
        }
        self.hint(&mut found);
        self.record.edits.append(&mut found);
        self.record.looked = started;
        Ok(())
    }

    /// Notes the signs that edits are not the agent's, which will be gone when the turn ends.
    fn hint(&self, edits: &mut [Edit]) {
        let left: HashSet<_> =
            edits.iter().filter_map(|it| Some(it.before.as_ref()?.facts.identity())).collect();
        let started = super::nanoseconds_of(self.record.head.started_at);
        for edit in edits {
            let Some(after) = edit.after.as_ref().filter(|after| after.is_file()) else { continue };
            let is_old = after.facts.born.is_some_and(|born| born < started - FINE_TICK);
            let is_strange = || !after.facts.is_shared && !left.contains(&after.facts.identity());
            let is_open = || {
                mount_of(&self.record.mounts, edit.path()).is_some_and(|(mount, path)| {
                    let spot = tree::spot(&mount.target, path.as_os_str(), Missing::Refuse);
                    spot.is_ok_and(|spot| spot.refuse_open().is_err())
                })
            };
            if edit.before.is_none() && is_old && is_strange() {
                edit.cause = Cause::MovedIn;
            } else if is_open() {
                edit.cause = Cause::Open;
            }
        }
    }

    fn close(mut self, last_alive: Option<i64>) -> Result<Option<Change>> {
        self.look(Look::Again)?;
        let checkpoints = &self.checkpoints;
        for (mount, tree) in self.record.mounts.iter_mut().zip(&self.trees) {
            mount.before = None;
            if let Some(tree) = tree.as_ref().filter(|_| self.is_stale) {
                checkpoints
                    .records
                    .set_latest(&mount.target, checkpoints.contents.put_value(tree)?)?;
            }
        }
        checkpoints.conclude(self.record, last_alive, self.may_act_unseen)
    }
}
