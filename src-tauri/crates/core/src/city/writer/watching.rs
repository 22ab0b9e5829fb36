//! The watch for edits by hand.

use city_protocol::frame::Topic;
use city_store::CityFiles;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc;

use crate::{city::Message, prelude::*};

/// A watch ends with its folder, so one that was made or replaced needs a new one.
pub fn watch_guides(watcher: &mut RecommendedWatcher, files: &CityFiles) {
    for folder in files.guide_folders().iter().filter(|folder| folder.is_dir()) {
        watcher.unwatch(folder).ok();
        let watching = watcher.watch(folder, RecursiveMode::NonRecursive);
        logged(watching.map_err(|error| Error::io("watch", folder, error)));
    }
}

/// Without a watcher, an edit by hand still shows at the next look or turn.
pub fn watch(files: &CityFiles, inbox: mpsc::Sender<Message>) -> Option<RecommendedWatcher> {
    let (folder, guides) = (&files.city().path, files.guide_folders());
    let hear = move |event: notify::Result<notify::Event>| {
        let Ok(event) = event else { return };
        let is_prose = |path: &Path| path.extension().is_some_and(|it| it == "md");
        inbox.try_send(Message::Refresh).ok();
        if event.paths.iter().any(|path| guides.contains(path)) {
            inbox.try_send(Message::GuidesMoved).ok();
        } else if event.paths.iter().any(|path| is_prose(path)) {
            inbox.try_send(Message::Changed(Topic::Guides)).ok();
        } else if event.paths.iter().any(|path| path.ends_with("roads.json")) {
            inbox.try_send(Message::Changed(Topic::Roads)).ok();
        }
    };
    // Reading a file is an event too unless it is left out, and answering it would never end.
    let changes = Config::default().with_event_kinds(EventKindMask::CORE);
    let watcher = RecommendedWatcher::new(hear, changes);
    let watching = watcher.and_then(|mut watcher| {
        watcher.watch(folder, RecursiveMode::NonRecursive).and(Ok(watcher))
    });
    logged(watching.map_err(|error| Error::io("watch", folder, error)))
}
