//! One mounted folder: its index, and the thread that keeps that level with it.

mod background;
mod filling;
mod meanings;
mod scans;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak},
    thread,
    time::{Duration, Instant},
};

use city_documents::Worker;
use city_protocol::{Error, Result};
use rusqlite::ErrorCode;

use crate::{
    Library,
    cache::{CACHE_FILE, Cache},
    index::Index,
    locked,
    watch::Watch,
};
use background::Background;
pub use background::is_unfinished;
pub use filling::{MAX_ENTRIES, slashed};
pub use meanings::without_numbers;
pub use scans::Wanted;

/// Changes are followed for this long after the last use. A later use catches up first.
const FOLLOW_FOR: Duration = Duration::from_secs(5 * 60);
/// A network drive tells a watcher nothing, so its silence is trusted only for this long.
const TRUST_SILENCE: Duration = Duration::from_secs(30);
/// Changes that nobody is waiting for are gathered for this long.
const GATHER: Duration = Duration::from_secs(2);
const INDEX_FILE: &str = "index.sqlite3";

pub struct Indexer {
    folder: PathBuf,
    target: PathBuf,
    hidden: Vec<PathBuf>,
    parser: Arc<Worker>,
    library: Weak<Library>,
    index: Mutex<Index>,
    cache: Mutex<Cache>,
    state: Mutex<State>,
    moved: Condvar,
}

#[derive(Default)]
struct State {
    /// Rises whenever the index may have fallen behind.
    wanted: Round,
    done: Round,
    done_at: Option<Instant>,
    follow_until: Option<Instant>,
    watch: Option<Watch>,
    /// Whether the watch had every folder before the last walk began.
    covered: bool,
    tended: bool,
    closed: bool,
    problem: Option<String>,
    background: Background,
}

pub type Round = u64;

impl Indexer {
    pub fn open(
        folder: PathBuf,
        target: &Path,
        hidden: &[PathBuf],
        parser: &Arc<Worker>,
        library: Weak<Library>,
    ) -> Result<Arc<Self>> {
        fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, cause))?;
        let path = folder.join(INDEX_FILE);
        let index = Index::open(&path).map_err(|cause| Error::io("open", &path, cause))?;
        let path = folder.join(CACHE_FILE);
        let cache = Cache::open(&path).map_err(|cause| Error::io("open", &path, cause))?;
        let indexer = Arc::new(Self {
            folder,
            target: target.to_owned(),
            hidden: hidden.iter().filter(|path| path.starts_with(target)).cloned().collect(),
            parser: parser.clone(),
            library,
            index: Mutex::new(index),
            cache: Mutex::new(cache),
            state: Mutex::default(),
            moved: Condvar::new(),
        });
        // A damaged file has been replaced when this fails.
        indexer.pair_with_cache().or_else(|_| indexer.pair_with_cache()).and(Ok(indexer))
    }

    /// A damaged index is made again, so the same question will soon have its answer.
    pub fn with_index<T>(&self, work: impl FnOnce(&mut Index) -> rusqlite::Result<T>) -> Result<T> {
        let path = self.folder.join(INDEX_FILE);
        let done = work(&mut locked(&self.index));
        done.map_err(|cause| {
            if cause.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) {
                locked(&self.index).start_afresh(&path).ok();
                locked(&self.state).done_at = None;
            }
            Error::io("use the search index", &path, cause)
        })
    }

    /// A damaged cache is emptied, and the models then do their work again.
    pub fn with_cache<T>(&self, work: impl FnOnce(&mut Cache) -> rusqlite::Result<T>) -> Result<T> {
        let path = self.folder.join(CACHE_FILE);
        let done = work(&mut locked(&self.cache));
        done.map_err(|cause| {
            if cause.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt)
                && locked(&self.cache).start_afresh(&path).is_ok()
            {
                self.pair_with_cache().ok();
            }
            Error::io("use the search index", &path, cause)
        })
    }

    fn pair_with_cache(&self) -> Result<()> {
        let name = self.with_cache(|cache| cache.name())?;
        self.with_index(|index| index.use_vectors(&name))
    }

    pub fn index_once(self: &Arc<Self>) -> Result<()> {
        self.ask(locked(&self.state), true).map(drop)
    }

    /// The round after which the index holds every change that has been made by now.
    pub fn catch_up(self: &Arc<Self>) -> Result<Round> {
        let mut state = locked(&self.state);
        state.follow_until = Some(Instant::now() + FOLLOW_FOR);
        let is_trusted = state.covered && state.is_recent();
        let stirred = !is_trusted || state.watch.as_ref().is_none_or(Watch::has_stirred_by_now);
        self.ask(state, stirred)
    }

    /// As [`Self::catch_up`], for one who will ask again in a moment.
    pub fn glance(self: &Arc<Self>) -> Result<Round> {
        let mut state = locked(&self.state);
        state.follow_until = Some(Instant::now() + FOLLOW_FOR);
        let is_due = state.done == state.wanted && !state.is_recent();
        self.ask(state, is_due)
    }

    /// Whether the round was done in time.
    pub fn wait_for(&self, round: Round, until: Instant) -> bool {
        let left = until.saturating_duration_since(Instant::now());
        let waits = |state: &mut State| state.done < round && !state.closed;
        let waited = self.moved.wait_timeout_while(locked(&self.state), left, waits);
        waited.unwrap_or_else(PoisonError::into_inner).0.done >= round
    }

    /// Why the mount, or some of it, is not in the index.
    pub fn problem(&self) -> Option<String> {
        let state = locked(&self.state);
        state.problem.clone().or_else(|| state.background.problem())
    }

    pub fn close(&self) {
        locked(&self.state).closed = true;
        self.moved.notify_all();
    }

    fn ask(self: &Arc<Self>, mut state: MutexGuard<State>, again: bool) -> Result<Round> {
        state.wanted += Round::from(again);
        if !state.tended {
            let (indexer, thread) = (self.clone(), thread::Builder::new().name("index".to_owned()));
            thread.spawn(move || indexer.tend()).map_err(Error::internal)?;
            state.tended = true;
        }
        self.moved.notify_all();
        Ok(state.wanted)
    }

    fn tend(self: Arc<Self>) {
        while let Some(round) = self.next_round() {
            let problem = self.fill().err();
            self.carry_on();
            let mut state = locked(&self.state);
            if !state.closed {
                (state.done, state.done_at, state.problem) = (round, Some(Instant::now()), problem);
            }
            self.moved.notify_all();
        }
    }

    fn next_round(&self) -> Option<Round> {
        let mut state = locked(&self.state);
        while !state.closed && (state.done < state.wanted || state.is_followed()) {
            if state.done < state.wanted {
                return Some(state.wanted);
            }
            let waited = self.moved.wait_timeout_while(state, GATHER, |it| it.done == it.wanted);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
            // What changed before a new folder was watched is found by one more walk.
            let stirred = state.watch.as_ref().is_some_and(|it| it.has_stirred() || !state.covered);
            state.wanted += Round::from(stirred);
        }
        (state.tended, state.watch) = (false, None);
        None
    }

    fn watch(&self, folders: Vec<PathBuf>) {
        let mut state = locked(&self.state);
        if state.watch.is_none() && state.is_followed() && self.target.is_dir() {
            state.watch = Watch::new(self.folder.join("bell"), self.hidden.clone());
        }
        let covered = state.watch.as_mut().and_then(|watch| watch.cover(&self.target, folders));
        state.watch.take_if(|_| covered.is_none());
        state.covered = covered == Some(true);
    }
}

impl State {
    fn is_followed(&self) -> bool {
        self.follow_until.is_some_and(|until| Instant::now() < until)
    }

    fn is_recent(&self) -> bool {
        self.done_at.is_some_and(|at| at.elapsed() < TRUST_SILENCE)
    }
}
