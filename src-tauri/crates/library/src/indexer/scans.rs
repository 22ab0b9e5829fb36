//! Recognises a file's scans: at once those that somebody asks for, and the rest in the background.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use city_documents::{Document, MAX_FILE_BYTES, Model, Place, Unread, Worker};
use city_mounts::Stamp;
use city_protocol::Error;

use super::{Indexer, MAX_ENTRIES, slashed};
use crate::{
    cache::content_key,
    citations::Span,
    index::Entry,
    locked,
    text::{Text, position},
    trouble::Trouble,
};

/// No further page is begun after this. Runtimes give up on a tool after a minute.
const PATIENCE: Duration = Duration::from_secs(20);

type Recognise = fn(&Worker, &[u8], &Place) -> Result<Document, Unread>;

/// Which scans of a file somebody waits for.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// Those within this many bytes of the text's start.
    Start(usize),
    At(&'a Span),
}

impl Wanted<'_> {
    /// Each scan that is recognised brings the text nearer to what is wanted of its start.
    fn is_met_before(self, text: &Text, place: &Place) -> bool {
        let (Self::Start(bytes), all) = (self, &text.document.passages) else { return false };
        all[..position(all, place)].iter().map(|it| it.text.len()).sum::<usize>() >= bytes
    }
}

impl Indexer {
    pub fn document(self: &Arc<Self>, path: &Path, wanted: Wanted) -> Result<Document, Trouble> {
        let until = Instant::now() + PATIENCE;
        let (mut text, stamp) = self.text(path)?;
        let can_recognise = self.parser.has(Model::Scans);
        let places: Vec<_> = match wanted {
            _ if !can_recognise => Vec::new(),
            Wanted::Start(_) => {
                let scans = text.document.scans.iter();
                scans.filter(|place| !wanted.is_met_before(&text, place)).cloned().collect()
            }
            // One that has failed is tried again, since the computer may only have been busy.
            Wanted::At(span) => {
                let left = text.document.scans.len();
                text.document.scans.extend(text.failed.iter().map(|(place, _)| place.clone()));
                let places = span.scans(&text.document);
                text.document.scans.truncate(left);
                places
            }
        };
        if !places.is_empty() {
            let done =
                self.recognise(path, &mut text, &places, wanted, until, Worker::recognise_now);
            text = self.keep(slashed(path), stamp, text)?;
            self.carry_on();
            if text.document.passages.is_empty() {
                done?;
            }
        }
        text.shown(can_recognise)
    }

    /// Says whether there was a file to work on.
    pub(super) fn recognise_next(self: &Arc<Self>, until: Instant) -> Result<bool, Error> {
        let next = self.with_index(|index| index.to_recognise("", 1))?.pop();
        let Some((name, stamp)) = next else { return Ok(false) };
        let Some(Ok(mut text)) = self.with_index(|index| index.recall(&name, &stamp))? else {
            return Ok(true);
        };
        let (path, places) = (&self.path_named(&name), text.document.scans.clone());
        let all = Wanted::Start(usize::MAX);
        let done = self.recognise(path, &mut text, &places, all, until, Worker::recognise);
        if let Err(Trouble::File(_) | Trouble::NotYetRecognised) = done {
            self.with_index(|index| index.distrust(&name, &stamp))?;
            return self.index_once().and(Ok(true));
        }
        let stopped = |why: Trouble| why.error(&name, "read");
        self.keep(name.clone(), stamp, text).and(done).map_err(stopped).and(Ok(true))
    }

    /// The index cannot spell a name that is not Unicode, so such a file is looked for.
    fn path_named(&self, name: &str) -> PathBuf {
        let walk = || city_mounts::walk(&self.target, &self.hidden, MAX_ENTRIES).ok();
        let walk = name.contains(char::REPLACEMENT_CHARACTER).then(walk).flatten();
        let mut paths = walk.unwrap_or_default().entries.into_iter().map(|entry| entry.path);
        paths.find(|path| slashed(path) == name).unwrap_or_else(|| name.into())
    }

    /// Takes in what the cache has.
    pub(super) fn recall_scans(&self, text: &mut Text) {
        if !text.document.scans.is_empty() {
            text.take_in(self.with_cache(|it| it.scans(&text.content)).unwrap_or_default());
        }
    }

    /// Recognises at least one of the places that are wanted, and more while there is time.
    fn recognise(
        &self,
        path: &Path,
        text: &mut Text,
        places: &[Place],
        wanted: Wanted,
        until: Instant,
        recognise: Recognise,
    ) -> Result<(), Trouble> {
        let (bytes, _) = city_mounts::read_bytes(&self.target, path, MAX_FILE_BYTES)?;
        if content_key(&bytes) != text.content {
            return Err(Trouble::NotYetRecognised);
        }
        locked(&self.cache).borrow(&text.content, &self.folder);
        self.recall_scans(text);
        for place in places {
            if !text.is_open(place) || wanted.is_met_before(text, place) {
                continue;
            }
            match recognise(&self.parser, &bytes, place) {
                Ok(read) => {
                    let kept = self.with_cache(|it| it.put_scan(&text.content, place, &read));
                    kept.unwrap_or_else(|error| tracing::warn!("{error}"));
                    text.take_in(vec![(place.clone(), read)]);
                }
                Err(why @ (Unread::Unavailable | Unread::WrongModel)) => return Err(why.into()),
                Err(why) => text.fail(place, why),
            }
            // A reader and the background may be at work on the same file.
            self.recall_scans(text);
            if Instant::now() > until {
                break;
            }
        }
        Ok(())
    }

    fn keep(&self, name: String, stamp: Stamp, text: Text) -> Result<Text, Trouble> {
        let mut entry = Entry::new(name, stamp, Ok(text));
        let kept = self.with_index(|index| index.amend(&mut entry));
        kept.inspect_err(|error| tracing::warn!("{error}")).or(Err(Unread::Unavailable))?;
        entry.text
    }
}
