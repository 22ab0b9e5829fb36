//! Copies of write mounts from before each turn, what the turn changed, and undoing that.

mod combined;
mod edits;
mod protection;
mod record;
mod restore;
mod review;
mod store;
mod tidy;
mod tree;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use city_protocol::{
    ConversationId, Result, Slug,
    agent::Mount,
    change::{Change, ChangeId},
};
use jiff::Timestamp;

pub use combined::Combined;
use edits::{Edit, Span};
pub use protection::protection;
use record::{Ending, Record, Watched};
pub use review::Version;
use store::{Digest, Store, fault};
use tree::{Tree, nanoseconds};

#[derive(Debug, Clone)]
pub struct Limits {
    /// A larger file is left out.
    pub file_bytes: u64,
    /// A mount with more entries or bytes than these is not protected.
    pub entries: usize,
    pub mount_bytes: u64,
    /// For the latest copies of all of a city's mounts.
    pub copies_bytes: u64,
    /// For the other versions that a city's changes hold.
    pub history_bytes: u64,
    pub age: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 100 << 20,
            entries: 100_000,
            mount_bytes: 2 << 30,
            copies_bytes: 6 << 30,
            history_bytes: 2 << 30,
            age: Duration::from_secs(30 * 24 * 60 * 60),
        }
    }
}

/// A turn that is about to begin.
#[derive(Debug, Clone)]
pub struct Turn {
    pub agent: Slug,
    pub conversation: ConversationId,
    /// Those that it can change.
    pub mounts: Vec<Mount>,
    pub hidden: Vec<PathBuf>,
}

/// A turn that has its checkpoint. Dropped without an end, it counts as cut short.
#[derive(Debug)]
pub struct Running {
    id: ChangeId,
    /// Locked while the turn runs, and dated with its last sign of life.
    marker: File,
    /// The mounts that it covers not at all, with sentences on why.
    pub unprotected: Vec<(Slug, String)>,
}

impl Running {
    /// Notes that the turn still runs. If it is cut short, undo spares what was written later.
    pub fn beat(&self) {
        // A beat that is lost only makes undo more careful.
        let _ = self.marker.set_modified(SystemTime::now());
    }
}

/// One city's checkpoints. Any number may be open on the same folder.
pub struct Checkpoints {
    store: Store,
    markers: PathBuf,
    limits: Limits,
}

impl Checkpoints {
    /// `folder` must be out of every agent's reach.
    pub fn open(folder: &Path, limits: Limits) -> Result<Self> {
        let markers = folder.join("running");
        fs::create_dir_all(&markers).map_err(fault)?;
        Ok(Self { store: Store::open(folder)?, markers, limits })
    }

    /// Takes the checkpoint before a turn, reading only the files that changed since the last.
    pub fn begin(&self, turn: &Turn, stopped: &dyn Fn() -> bool) -> Result<Running> {
        self.store.writing(|| {
            let (mut mounts, mut unprotected) = (Vec::new(), Vec::new());
            for mount @ Mount { name, target, .. } in &turn.mounts {
                let fitting = protection::fitting_tree(mount, &turn.hidden, &self.limits);
                let tree = fitting.map_err(|why| unprotected.push((name.clone(), why))).ok();
                let last = self.store.latest(target)?;
                let before = tree.map(|tree| self.keep(target, tree, last, stopped)).transpose()?;
                let before = before.map(|(digest, _)| digest);
                mounts.push(Watched { name: name.clone(), target: target.clone(), before });
            }
            let mut record = Record {
                id: ChangeId::from_random(uuid::Uuid::new_v4().as_u128()),
                agent: turn.agent.clone(),
                conversation: turn.conversation.clone(),
                started_at: Timestamp::now().into(),
                mounts,
                hidden: turn.hidden.clone(),
                alongside: Vec::new(),
                ending: None,
            };
            for mut other in self.store.unfinished()? {
                let shares = turn.mounts.iter().any(|mount| other.reaches(&mount.target));
                if shares && self.last_alive(&other).is_none() {
                    record.meet(&other);
                    other.meet(&record);
                    self.store.put_record(&other)?;
                }
            }
            let marker = File::create(self.markers.join(record.id.as_str())).map_err(fault)?;
            marker.lock().map_err(fault)?;
            self.store.put_record(&record)?;
            Ok(Running { id: record.id, marker, unprotected })
        })
    }

    /// Records what the turn changed, if anything.
    pub fn end(&self, running: Running) -> Result<Option<Change>> {
        running.beat();
        self.store.writing(|| match self.store.record(&running.id)? {
            Some(record) => self.close(record, None),
            None => Ok(None),
        })
    }

    /// Records what was changed by the turns that never ended.
    pub fn recover(&self) -> Result<Vec<Change>> {
        self.store.writing(|| {
            let mut changes = Vec::new();
            for record in self.store.unfinished()? {
                if let Some(time) = self.last_alive(&record) {
                    changes.extend(self.close(record, Some(time))?);
                }
            }
            Ok(changes)
        })
    }

    /// When an unfinished turn last gave a sign of life. Nothing while it still runs.
    fn last_alive(&self, record: &Record) -> Option<Timestamp> {
        let Ok(marker) = File::open(self.markers.join(record.id.as_str())) else {
            return Some(record.started_at.into());
        };
        marker.try_lock_shared().ok()?;
        let beat = marker.metadata().and_then(|marker| marker.modified()).ok();
        Some(beat.and_then(|beat| beat.try_into().ok()).unwrap_or(record.started_at.into()))
    }

    fn close(&self, mut record: Record, last_alive: Option<Timestamp>) -> Result<Option<Change>> {
        let began = nanoseconds(record.started_at.into());
        let span = Span { began, last_alive: last_alive.map(nanoseconds) };
        let (mut edits, mut complete) = (Vec::<Edit>::new(), true);
        for (index, Watched { target, before, .. }) in record.mounts.iter_mut().enumerate() {
            let Some(digest) = before.take() else { continue };
            let before: Tree = self.store.value(&digest)?;
            let (after, fitted) = before.list_again(target, &record.hidden, self.limits.entries);
            let (kept, after) = self.keep(target, after, Some(digest), &|| false)?;
            if kept != digest {
                edits.extend(edits::between(index, &before, &after, span));
            }
            complete &= fitted;
        }
        // One mount may lie inside another.
        edits.sort_by_cached_key(|edit| edit.whole_path(&record.mounts));
        edits.dedup_by_key(|edit| edit.whole_path(&record.mounts));
        edits.iter_mut().for_each(|edit| edit.doubt_if_open(&record.mounts));
        if edits.is_empty() {
            return self.store.forget_record(&record.id).and(Ok(None));
        }
        record.ending = Some(Ending {
            at: Timestamp::now().into(),
            edits: self.store.put_value(&edits)?,
            files: count(edits.iter().filter(|edit| !edit.implied)),
            undone: 0,
            cut_short: last_alive.is_some(),
            complete,
        });
        self.store.put_record(&record).and(Ok(record.change()))
    }

    /// Stores a tree as the mount's latest, with the contents that the `last` one lacks.
    fn keep(
        &self,
        target: &Path,
        mut tree: Tree,
        last: Option<Digest>,
        stopped: &dyn Fn() -> bool,
    ) -> Result<(Digest, Tree)> {
        // Without the last tree, every file is read again and nothing is lost.
        let known: Option<Tree> = last.and_then(|last| self.store.value(&last).ok());
        let nothing = Tree::default();
        tree.copy(target, known.as_ref().unwrap_or(&nothing), &self.store, &self.limits, stopped)?;
        let digest = match last.filter(|_| known.as_ref() == Some(&tree)) {
            Some(same) => same,
            None => self.store.put_value(&tree)?,
        };
        self.store.set_latest(target, &digest, Timestamp::now().into())?;
        Ok((digest, tree))
    }
}

fn count(items: impl IntoIterator) -> u32 {
    items.into_iter().count().try_into().unwrap_or(u32::MAX)
}
