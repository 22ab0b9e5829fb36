//! Knows that a mount has not changed, so that a search need not walk it.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
        mpsc,
    },
    time::Duration,
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// The system allows each user only so many, and other programs need them too.
const MAX_WATCHES: usize = 16;
const MAX_FOLDERS: usize = 5_000;
const MAX_ECHO: Duration = Duration::from_millis(250);

static WATCHES: AtomicUsize = AtomicUsize::new(0);

pub struct Watch {
    watcher: RecommendedWatcher,
    stirred: Arc<AtomicBool>,
    /// A folder of ours that the same watcher hears.
    bell: PathBuf,
    echoes: mpsc::Receiver<PathBuf>,
}

impl Watch {
    pub fn new(bell: PathBuf, hidden: Vec<PathBuf>) -> Option<Self> {
        if WATCHES.load(SeqCst) >= MAX_WATCHES {
            return None;
        }
        fs::create_dir_all(&bell).ok()?;
        let (stirred, (echo, echoes)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let (stir, ours) = (stirred.clone(), bell.clone());
        let hear = move |event: notify::Result<notify::Event>| {
            let is_hidden = |path: &PathBuf| hidden.iter().any(|hidden| path.starts_with(hidden));
            match event {
                Ok(event) if event.paths.iter().any(|path| path.starts_with(&ours)) => {
                    event.paths.into_iter().for_each(|path| _ = echo.send(path));
                }
                Ok(event) if !event.paths.is_empty() && event.paths.iter().all(is_hidden) => {}
                _ => stir.store(true, SeqCst),
            }
        };
        let config =
            Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(hear, config).ok()?;
        watcher.watch(&bell, RecursiveMode::NonRecursive).ok()?;
        WATCHES.fetch_add(1, SeqCst);
        Some(Self { watcher, stirred, bell, echoes })
    }

    /// Takes in the folders of a walk, and says whether all of them were watched while it ran.
    /// Linux watches one folder at a time, and ignored ones would use up what it allows.
    pub fn cover(&mut self, target: &Path, mut folders: Vec<PathBuf>) -> Option<bool> {
        let mode = if cfg!(target_os = "linux") {
            RecursiveMode::NonRecursive
        } else {
            folders.clear();
            RecursiveMode::Recursive
        };
        if folders.len() > MAX_FOLDERS {
            return None;
        }
        let watched = self.watcher.watched_paths().ok()?;
        let watched: HashSet<_> = watched.into_iter().map(|watched| watched.path).collect();
        folders.push(target.to_owned());
        folders.retain(|folder| !watched.contains(folder));
        folders.iter().try_for_each(|folder| self.watcher.watch(folder, mode)).ok()?;
        Some(folders.is_empty())
    }

    /// Whether anything has been heard since this was last asked.
    pub fn has_stirred(&self) -> bool {
        self.stirred.swap(false, SeqCst)
    }

    /// As [`Self::has_stirred`], counting changes that are made but not yet heard. Events come in
    /// order, so once one of ours has come back, all before it have too.
    pub fn has_stirred_by_now(&self) -> bool {
        let ring = self.bell.join(uuid::Uuid::new_v4().to_string());
        let mut echoes = std::iter::from_fn(|| self.echoes.recv_timeout(MAX_ECHO).ok());
        let echoed = fs::write(&ring, "").is_ok() && echoes.any(|echo| echo == ring);
        fs::remove_file(&ring).ok();
        self.has_stirred() || !echoed
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHES.fetch_sub(1, SeqCst);
    }
}
