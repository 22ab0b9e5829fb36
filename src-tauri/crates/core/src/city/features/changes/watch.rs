//! The checkpoint around one turn. It has a thread of its own, which the turn tells what it does.

use std::{
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant, SystemTime},
};

use city_mounts::checkpoints::{self, Checkpoints, Limits, Running, Turn, Unkept, nanoseconds};
use city_protocol::{Result, change::Change};
use city_runtimes::{Deed, Doing};
use tokio::{sync::oneshot, task::JoinHandle};
use tokio_util::sync::CancellationToken;

use super::fence::Fence;
use crate::{logged, session::Report};

const BEAT: Duration = Duration::from_secs(1);
/// Between deeds, the folders are looked at for at most one part in this many of the time.
const GLANCE_SHARE: u32 = 30;
/// The numbers of the deeds that no runtime reports.
const START: u64 = u64::MAX;
const SAVE: u64 = u64::MAX - 1;

/// What to protect, and where the checkpoints are.
#[derive(Clone)]
pub struct Plan {
    pub folder: PathBuf,
    pub turn: Turn,
    /// The mounts in which the owner lets agents change what cannot be brought back.
    pub agreed: Vec<PathBuf>,
}

/// A turn's checkpoint, if one could be taken, and what it must be kept from.
pub struct Watcher {
    running: Option<Running>,
    fence: Fence,
    folder: PathBuf,
}

type Note = Box<dyn FnOnce(&mut Watcher) + Send>;

/// Reaches the watcher of a turn, for as long as that runs.
#[derive(Clone)]
pub struct Recorder(mpsc::Sender<Option<Note>>);

pub struct Watch {
    pub fence: Fence,
    pub recorder: Recorder,
    thread: JoinHandle<Result<Option<Change>>>,
}

impl Watcher {
    /// With no checkpoint, every mount is as good as one of which no copy can be kept. It also
    /// gives the changes of the turns that were cut short before.
    pub fn begin(
        Plan { folder, turn, agreed }: Plan,
        stopped: &dyn Fn() -> bool,
    ) -> (Self, Vec<Change>) {
        let mut recovered = Vec::new();
        let running = Checkpoints::open(&folder, Limits::default()).and_then(|checkpoints| {
            recovered.extend(logged(checkpoints.recover()).into_iter().flatten());
            checkpoints.begin(&turn, stopped)
        });
        let (unkept, repositories) = match &running {
            Ok(running) => (running.unkept.clone(), running.repositories.clone()),
            Err(error) => (
                turn.mounts.iter().map(|it| Unkept::whole(it, error.to_string())).collect(),
                Vec::new(),
            ),
        };
        let fence = Fence::new(unkept, &agreed, repositories);
        (Self { running: running.ok(), fence, folder }, recovered)
    }

    /// Has one of the city's own tools change these paths.
    pub fn write<T>(&mut self, paths: &[PathBuf], write: impl FnOnce() -> Result<T>) -> Result<T> {
        paths.iter().try_for_each(|path| self.fence.refuse(path))?;
        let Some(running) = &mut self.running else { return write() };
        running.before(SAVE, checkpoints::Deed::Edit(paths.iter().map(Into::into).collect()))?;
        let written = write();
        logged(running.ended(SAVE, nanoseconds(SystemTime::now())));
        written
    }

    pub fn end(self) -> Result<Option<Change>> {
        let Some(running) = self.running else { return Ok(None) };
        let change = running.end()?;
        logged(Checkpoints::tidy_if_due(&self.folder));
        Ok(change)
    }

    fn attend(mut self, notes: &mpsc::Receiver<Option<Note>>) -> Result<Option<Change>> {
        let mut next_glance = Instant::now() + BEAT;
        loop {
            match notes.recv_timeout(BEAT) {
                Ok(Some(note)) => note(&mut self),
                Ok(None) | Err(RecvTimeoutError::Disconnected) => return self.end(),
                Err(RecvTimeoutError::Timeout) if Instant::now() >= next_glance => {
                    let started = Instant::now();
                    self.running.as_mut().map(Running::glance).map(logged);
                    next_glance = started + started.elapsed() * GLANCE_SHARE;
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Some(running) = &self.running {
                running.beat();
            }
        }
    }
}

impl Recorder {
    fn note(&self, note: impl FnOnce(&mut Running) -> Result<()> + Send + 'static) {
        let note = |watcher: &mut Watcher| _ = watcher.running.as_mut().map(note).map(logged);
        self.0.send(Some(Box::new(note))).ok();
    }

    /// The runtime has told of a tool, and so can be expected to tell of the others.
    pub fn reported(&self) {
        self.note(|running| {
            running.is_reported();
            Ok(())
        });
    }

    /// A program that an earlier turn started may still run.
    pub fn has_leftovers(&self) {
        self.note(|running| {
            running.has_leftovers();
            Ok(())
        });
    }

    pub fn doing(&self, doing: Doing) {
        self.note(|running| match doing {
            Doing::About { number, deed, hold: _until_done } => running.before(number, kept(deed)),
            Doing::Began { number, deed, at } => running.began(number, kept(deed), nanoseconds(at)),
            Doing::Ended { number, at } => running.ended(number, nanoseconds(at)),
            Doing::Withdrawn { number } => {
                running.withdraw(number);
                Ok(())
            }
            Doing::Lingering => Ok(()),
        });
    }

    /// Counts what changes until `start` is over as the runtime's doing.
    pub async fn starting<T>(&self, start: impl Future<Output = T>) -> T {
        let now = || nanoseconds(SystemTime::now());
        let began = now();
        self.note(move |running| running.began(START, checkpoints::Deed::Start, began));
        let (started, ended) = (start.await, now());
        self.note(move |running| running.ended(START, ended));
        started
    }

    /// Nothing if the turn is over. It blocks.
    pub fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Watcher) -> T + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = mpsc::channel();
        self.0.send(Some(Box::new(move |watcher| _ = answer.send(work(watcher))))).ok()?;
        answered.recv().ok()
    }
}

fn kept(deed: Deed) -> checkpoints::Deed {
    match deed {
        Deed::Edit(paths) => checkpoints::Deed::Edit(paths.into_iter().map(Into::into).collect()),
        Deed::Command(words) => checkpoints::Deed::Command(words),
    }
}

impl Watch {
    /// It also gives the changes of the turns that were cut short before.
    pub async fn begin(plan: Plan, stop: CancellationToken) -> Result<(Self, Vec<Change>)> {
        let ((recorder, notes), (begun, has_begun)) = (mpsc::channel(), oneshot::channel());
        let thread = tokio::task::spawn_blocking(move || {
            let (watcher, recovered) = Watcher::begin(plan, &|| stop.is_cancelled());
            begun.send((watcher.fence.clone(), recovered)).ok();
            watcher.attend(&notes)
        });
        let (fence, recovered) = has_begun.await.map_err(city_protocol::Error::internal)?;
        Ok((Self { fence, recorder: Recorder(recorder), thread }, recovered))
    }

    pub async fn end(mut self) -> Option<Report> {
        self.recorder.0.send(None).ok();
        match (&mut self.thread).await.map_err(city_protocol::Error::internal).flatten() {
            Ok(change) => change.map(Report::Changed),
            Err(error) => {
                Some(Report::Notice(format!("What this turn changed is not known yet. {error}")))
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.recorder.0.send(None).ok();
    }
}
