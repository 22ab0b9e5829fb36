//! Reads a mount's files into its index.

use std::{
    path::Path,
    sync::{Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use city_documents::{Content, Format, MAX_FILE_BYTES, Unread};
use city_mounts::{Found, Problem, Stamp};

use super::Indexer;
use crate::{
    cache::content_key,
    index::{Entry, Seen},
    locked,
    text::Text,
    trouble::Trouble,
};

pub const MAX_ENTRIES: usize = 200_000;
const MAX_INDEX_BYTES: i64 = 2 << 30;
const SAMPLE_BYTES: u64 = Content::SAMPLE as u64;
/// Of text that is not a table: a larger file is a log or a dump.
const MAX_TEXT_FILE_BYTES: u64 = 16 << 20;
const READERS: usize = 2;
/// Files are written to the index in batches of at most this much time, or this many bytes.
const BATCH: (Duration, u64) = (Duration::from_millis(300), 4 << 20);

/// A path within a mount, as it is written on every system.
pub fn slashed(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}

impl Indexer {
    /// A file as it is now. An office file is parsed once, and then comes from the index.
    pub(super) fn text(&self, path: &Path) -> Result<(Text, Stamp), Trouble> {
        let (name, mut stamp) = (slashed(path), city_mounts::stamp(&self.target, path)?);
        let start = city_mounts::read_start(&self.target, path, SAMPLE_BYTES)?;
        if Content::of(Format::of(&name), &start) == Content::Text {
            return Ok((self.parse(path, &mut stamp)?, stamp));
        }
        if let Ok(Some(known)) = self.with_index(|index| index.recall(&name, &stamp)) {
            return Ok((known?, stamp));
        }
        let mut entry = self.entry(path, stamp);
        if let Err(error) = self.with_index(|index| index.put(std::slice::from_mut(&mut entry))) {
            tracing::warn!("{error}");
        }
        Ok((entry.text?, entry.stamp))
    }

    fn entry(&self, path: &Path, mut stamp: Stamp) -> Entry {
        let text = self.parse(path, &mut stamp);
        Entry::new(slashed(path), stamp, text)
    }

    /// Leaves in `stamp` that of the bytes which were read.
    fn parse(&self, path: &Path, stamp: &mut Stamp) -> Result<Text, Trouble> {
        let format = Format::of(&slashed(path));
        let mut most = MAX_FILE_BYTES;
        if stamp.size > SAMPLE_BYTES {
            let start = city_mounts::read_start(&self.target, path, SAMPLE_BYTES)?;
            match Content::of(format, &start) {
                Content::Unknown => return Err(Unread::UnknownFormat.into()),
                Content::Text if format == Format::Text => most = MAX_TEXT_FILE_BYTES,
                _ => {}
            }
        }
        if stamp.size > most {
            return Err(Unread::TooLarge.into());
        }
        let bytes;
        (bytes, *stamp) = city_mounts::read_bytes(&self.target, path, MAX_FILE_BYTES)?;
        let mut text = Text::new(self.parser.parse(format, &bytes)?, content_key(&bytes));
        if !text.document.scans.is_empty() {
            locked(&self.cache).borrow(&text.content, &self.folder);
        }
        self.recall_scans(&mut text);
        Ok(text)
    }

    /// Brings the index level with the mount, or says why it is not.
    pub(super) fn fill(&self) -> Result<(), String> {
        let walk = city_mounts::walk(&self.target, &self.hidden, MAX_ENTRIES);
        let (mut seen, mut paths, mut folders) = (Vec::new(), Vec::new(), Vec::new());
        for entry in walk.iter().flat_map(|walk| &walk.entries) {
            let what = match &entry.found {
                Found::File(stamp) => Seen::File(*stamp),
                Found::OnlineOnly => Seen::OnlineOnly,
                Found::Denied(kind) => Seen::Unread(Problem::from(*kind).into()),
                Found::Link(_) => continue,
                Found::Folder => {
                    folders.push(self.target.join(&entry.path));
                    continue;
                }
            };
            seen.push((slashed(&entry.path), what));
            paths.push(&entry.path);
        }
        let complete = walk.as_ref().map_err(Problem::to_string)?.complete;
        self.watch(folders);

        let (waiting, has_lost) =
            self.with_index(|index| index.level_with(&seen)).map_err(|it| it.message)?;
        if has_lost || !waiting.is_empty() {
            locked(&self.state).background.has_swept = false;
            self.mark_unfinished(true);
        }
        self.read_all(waiting.into_iter().filter_map(|number| match seen[number].1 {
            Seen::File(stamp) => Some((paths[number].as_path(), stamp)),
            _ => None,
        }))?;
        locked(&self.index).rest();
        let too_many = "it holds more than 200,000 files and folders; mount the smaller ones in it";
        complete.then_some(()).ok_or_else(|| too_many.to_owned())
    }

    fn read_all<'a>(
        &self,
        files: impl Iterator<Item = (&'a Path, Stamp)> + Send,
    ) -> Result<(), String> {
        let files = &Mutex::new(files);
        let (read, readings) = mpsc::sync_channel(READERS);
        thread::scope(move |scope| {
            for read in vec![read; READERS] {
                let next = || locked(files).next().filter(|_| !locked(&self.state).closed);
                scope.spawn(move || {
                    std::iter::from_fn(next)
                        .try_for_each(|(path, stamp)| read.send(self.entry(path, stamp)).ok())
                });
            }
            while let Ok(first) = readings.recv() {
                let (until, mut bytes) = (Instant::now() + BATCH.0, first.stamp.size);
                let mut batch = vec![first];
                while let Some(left) = until.checked_duration_since(Instant::now())
                    && bytes < BATCH.1
                    && let Ok(next) = readings.recv_timeout(left)
                {
                    bytes += next.stamp.size;
                    batch.push(next);
                }
                let has_room = self.with_index(|index| match index.bytes()? {
                    ..MAX_INDEX_BYTES => index.put(&mut batch).and(Ok(true)),
                    _ => Ok(false),
                });
                if !has_room.map_err(|error| error.message)? {
                    return Err(
                        "its index has reached 2 GiB; mount the smaller folders in it".into()
                    );
                }
            }
            Ok(())
        })
    }
}
