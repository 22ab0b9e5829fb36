//! The work that follows a mount's words: recognising its scans, and indexing its meanings.

use std::{
    fs,
    path::Path,
    sync::{Arc, PoisonError},
    thread,
    time::{Duration, Instant},
};

use city_documents::Model;
use city_protocol::{Error, Result};

use super::{Indexer, State};
use crate::locked;

/// Scans and meanings take turns of about this length, so that neither waits hours for the other.
const TURN: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_secs(60);
const LONGEST_WALK: Duration = Duration::from_secs(3600);
/// An empty file that lets a city see where work is left without opening every index.
const UNFINISHED: &str = "unfinished";

#[derive(Default)]
pub struct Background {
    is_running: bool,
    /// Whether more work may have come since the thread last looked.
    is_due: bool,
    pub has_swept: bool,
    stalled: Option<(Instant, Error)>,
}

impl Background {
    pub fn problem(&self) -> Option<String> {
        let (_, why) = self.stalled.as_ref()?;
        Some(format!("its scans and meanings have stopped: {}", why.message.trim_end_matches('.')))
    }
}

pub fn is_unfinished(folder: &Path) -> bool {
    folder.join(UNFINISHED).exists()
}

impl Indexer {
    /// Has what is left done, as far as the models are there. Says whether that is under way.
    pub fn carry_on(self: &Arc<Self>) -> bool {
        let mut state = locked(&self.state);
        let background = &mut state.background;
        background.stalled.take_if(|(since, _)| since.elapsed() > RETRY_AFTER);
        background.is_due = true;
        if !background.is_running && background.stalled.is_none() {
            let (indexer, thread) =
                (self.clone(), thread::Builder::new().name("models".to_owned()));
            background.is_running = thread.spawn(move || indexer.work_off()).is_ok();
        }
        background.is_running
    }

    /// Returns once nothing more can be done, or at `until`. Says whether the work goes on.
    pub fn wait_for_background(&self, until: Instant) -> bool {
        let left = until.saturating_duration_since(Instant::now());
        let waits = |state: &mut State| state.background.is_running && !state.closed;
        let waited = self.moved.wait_timeout_while(locked(&self.state), left, waits);
        waited.unwrap_or_else(PoisonError::into_inner).0.background.is_running
    }

    pub(super) fn mark_unfinished(&self, is_unfinished: bool) {
        // The lock keeps it from being written into a folder that is being erased.
        let (state, mark) = (locked(&self.state), self.folder.join(UNFINISHED));
        if !state.closed && mark.exists() != is_unfinished {
            _ = if is_unfinished { fs::write(mark, "") } else { fs::remove_file(mark) };
        }
    }

    fn work_off(self: Arc<Self>) {
        loop {
            locked(&self.state).background.is_due = false;
            let worked = self.take_turns();
            let mut state = locked(&self.state);
            if state.closed || !worked.as_ref().is_ok_and(|it| *it || state.background.is_due) {
                state.background.is_running = false;
                state.background.stalled = worked.err().map(|why| (Instant::now(), why));
                return self.moved.notify_all();
            }
        }
    }

    /// Says whether there was anything to do.
    fn take_turns(self: &Arc<Self>) -> Result<bool> {
        self.tidy()?;
        let [scans, meanings] = Model::ALL.map(|model| self.parser.has(model));
        let recognised = scans && self.take_turn(|until| self.recognise_next(until))?;
        let embedded = meanings && self.take_turn(|until| self.embed_next(scans, until))?;

        Ok(recognised || embedded)
    }

    fn take_turn(&self, step: impl Fn(Instant) -> Result<bool>) -> Result<bool> {
        let (until, mut worked) = (Instant::now() + TURN, false);
        while Instant::now() < until && !locked(&self.state).closed && step(until)? {
            worked = true;
        }
        Ok(worked)
    }

    fn tidy(self: &Arc<Self>) -> Result<()> {
        let left = self.with_index(|index| index.tally("", true))?;
        self.mark_unfinished(left.waiting + left.to_recognise + left.to_embed > 0);
        if left.waiting == 0
            && !std::mem::replace(&mut locked(&self.state).background.has_swept, true)
        {
            self.sweep()?;
        }
        Ok(())
    }

    /// Forgets the recognised text of the files that have gone. One may only have moved, so every
    /// mount of the city is first brought level, and takes over the text of what it has gained.
    fn sweep(self: &Arc<Self>) -> Result<()> {
        let mut gone = self.with_cache(|cache| cache.scanned())?;
        let present = self.with_index(|index| index.contents())?;
        self.with_cache(|cache| cache.sweep(&present))?;
        gone.retain(|content| !present.contains(content));
        let Some(library) = self.library.upgrade().filter(|_| !gone.is_empty()) else {
            return Ok(());
        };
        let mut is_level = true;
        for indexer in library.all_indexers().iter().chain([self]) {
            let round = indexer.ask(locked(&indexer.state), true)?;
            is_level &= indexer.wait_for(round, Instant::now() + LONGEST_WALK);
        }
        let present = self.with_index(|index| index.contents())?;
        gone.retain(|content| is_level && !present.contains(content));
        self.with_cache(|cache| cache.forget_scans(&gone))
    }
}
