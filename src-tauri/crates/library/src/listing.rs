//! Which files there are, and how far their index has come.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use city_documents::Model;
use city_mounts::{Found, Problem};
use city_protocol::{
    Result,
    agent::Mount,
    document::{ListDocuments, Listed, Listing, Progress, Stage},
};

use crate::{
    Reader,
    indexer::{MAX_ENTRIES, slashed},
    parts::{PART_BYTES, part_index},
    reader::{Within, named},
};

/// A small folder is indexed within this, so the first answer about it is also the last.
const MOMENT: Duration = Duration::from_millis(500);
const EXAMPLES: u32 = 50;

impl Reader {
    pub fn list(&self, input: &ListDocuments) -> Result<Listing> {
        let (mut files, mut notes) = (Vec::new(), Vec::new());
        let until = Instant::now() + MOMENT;
        for folder in self.scope(input.path.as_deref())? {
            self.list_in(&folder, until, &mut files, &mut notes)?;
        }
        notes.extend(self.mounts.is_empty().then(|| "This agent has no folders.".to_owned()));

        let mut bytes = 0;
        let parts = files.chunk_by(|file, _| {
            bytes += 80 + file.path.len() + file.unread.as_ref().map_or(0, String::len);
            bytes *= usize::from(bytes < PART_BYTES);
            bytes > 0
        });
        let parts: Vec<_> = parts.collect();
        let index = part_index(input.part, parts.len().max(1))?;
        Ok(Listing {
            files: parts.get(index).map(|part| part.to_vec()).unwrap_or_default(),
            part: index as u32 + 1,
            parts: parts.len().max(1) as u32,
            notes,
        })
    }

    fn list_in(
        &self,
        Within { mount, path: below }: &Within,
        until: Instant,
        files: &mut Vec<Listed>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let walk = match city_mounts::walk(&mount.target, self.library.hidden(), MAX_ENTRIES) {
            Ok(walk) => walk,
            Err(why) => {
                notes.push(format!("`{}` is not listed: {why}.", mount.name));
                return Ok(());
            }
        };
        if !walk.complete {
            notes.push(format!("Only the first 200,000 entries of `{}` are listed.", mount.name));
        }
        let indexer = self.library.indexer(&mount.target)?;
        indexer.wait_for(indexer.catch_up()?, until);
        let can_recognise = self.library.worker().has(Model::Scans);
        let unread =
            indexer.with_index(|index| index.unread(&slashed(below), can_recognise, u32::MAX))?;
        let mut unread: HashMap<_, _> = unread.into_iter().collect();
        for entry in walk.entries.iter().filter(|entry| entry.path.starts_with(below)) {
            let path = slashed(&entry.path);
            let why = match &entry.found {
                Found::File(_) => unread.remove(&path),
                Found::OnlineOnly => Some(Problem::OnlineOnly.to_string()),
                Found::Denied(kind) => Some(Problem::from(*kind).to_string()),
                Found::Folder | Found::Link(_) => continue,
            };
            // What to do about it is said when the file is read, not once for each photograph.
            let why = why.and_then(|why| why.split(';').next().map(str::to_owned));
            let stamp = if let Found::File(stamp) = entry.found { Some(stamp) } else { None };
            files.push(Listed {
                path: named(mount, &path),
                bytes: stamp.map(|stamp| stamp.size),
                modified: stamp.and_then(|stamp| stamp.modified()),
                unread: why,
            });
        }
        Ok(())
    }

    pub fn status(&self) -> Result<Vec<Progress>> {
        let until = Instant::now() + MOMENT;
        self.mounts.iter().map(|mount| self.progress(mount, until)).collect()
    }

    fn progress(&self, mount: &Mount, until: Instant) -> Result<Progress> {
        let indexer = self.library.indexer(&mount.target)?;
        let ready = indexer.wait_for(indexer.glance()?, until);
        let [scans, meanings] = Model::ALL.map(|model| self.library.worker().has(model));
        let is_running = indexer.carry_on();
        let ((files, recognised, embedded), tally, examples) = indexer.with_index(|index| {
            Ok((index.totals()?, index.tally("", scans)?, index.unread("", scans, EXAMPLES)?))
        })?;
        let stage = |done, left, has_model| Stage { done, left, running: has_model && is_running };
        let example = |(path, why): (String, _)| Listed {
            path: named(mount, &path),
            bytes: None,
            modified: None,
            unread: Some(why),
        };
        Ok(Progress {
            mount: mount.name.clone(),
            files,
            waiting: tally.waiting,
            ready,
            online_only: tally.online_only,
            unread: tally.unread,
            examples: examples.into_iter().map(example).collect(),
            problem: indexer.problem(),
            scans: stage(recognised, tally.to_recognise, scans),
            meanings: stage(embedded, tally.to_embed, meanings),
        })
    }
}
