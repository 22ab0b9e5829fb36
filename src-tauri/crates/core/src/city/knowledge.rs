//! The city's instructions, domains, roles and goal, and the watch for edits by hand.

use std::path::Path;

use city_protocol::{Error, Result, commands::KnowledgeCall};
use city_store::CityFiles;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc;

use super::{Message, Reply, Writer};
use crate::logged;

impl Writer {
    pub(super) fn answer_knowledge(&mut self, call: KnowledgeCall) -> Result<Reply> {
        use KnowledgeCall::*;
        let now = match call {
            KnowledgeList(_, reply) => reply.with(self.fresh_files().guides()),
            KnowledgeGet(input, reply) => {
                reply.with(self.fresh_files().guide(input.topic, input.id.as_ref())?)
            }
            KnowledgeSet(input, reply) => reply.with(self.edit(|files| files.set_guide(&input))?),
            KnowledgeAdd(input, reply) => reply.with(self.edit(|files| files.add_guide(&input))?),
        };
        now.map(Reply::Now)
    }

    /// A watch ends with its folder, so one that was made or replaced needs a new one.
    pub(super) fn watch_shelves(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        for shelf in self.files.shelves().iter().filter(|shelf| shelf.is_dir()) {
            watcher.unwatch(shelf).ok();
            let watching = watcher.watch(shelf, RecursiveMode::NonRecursive);
            logged(watching.map_err(|error| Error::io("watch", shelf, error)));
        }
    }
}

/// Without a watcher, an edit by hand still shows at the next look or turn.
pub fn watch(files: &CityFiles, inbox: mpsc::Sender<Message>) -> Option<RecommendedWatcher> {
    let (folder, shelves) = (&files.city().path, files.shelves());
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Reading a file is an event too, and answering it would never end.
        let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
        let is_prose = |path: &Path| path.extension().is_some_and(|it| it == "md");
        inbox.try_send(Message::Refresh).ok();
        if event.paths.iter().any(|path| shelves.contains(path)) {
            inbox.try_send(Message::Reshelved).ok();
        } else if event.paths.iter().any(|path| is_prose(path)) {
            inbox.try_send(Message::Nudge).ok();
        }
    });
    let watching = watcher.and_then(|mut watcher| {
        watcher.watch(folder, RecursiveMode::NonRecursive).and(Ok(watcher))
    });
    logged(watching.map_err(|error| Error::io("watch", folder, error)))
}
