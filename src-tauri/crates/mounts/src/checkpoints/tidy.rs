//! Forgets what is past its age, and frees what only that needed. Nothing is forgotten for its
//! size, or an agent could flush out the copies of what it had removed.

use std::{
    fs::{self, File},
    path::Path,
    time::Duration,
};

use city_protocol::{Code, Result, Time};
use jiff::Timestamp;

use super::{
    Checkpoints, IN_USE, Limits, attributes, contents::Needed, edits::Edit, fault, nanoseconds_of,
    tree::Tree,
};

/// It reads every record, so it is not done after every turn.
const EVERY: Duration = Duration::from_secs(10 * 60);
const LAST_TIME: &str = "tidied";

impl Checkpoints {
    /// The checkpoints in `folder` are opened only if it is.
    pub fn tidy_if_due(folder: &Path) -> Result<()> {
        let last = fs::metadata(folder.join(LAST_TIME)).and_then(|it| it.modified());
        if last.is_ok_and(|last| last.elapsed().is_ok_and(|age| age < EVERY)) {
            return Ok(());
        }
        Self::open(folder, Limits::default())?.tidy(Timestamp::now().into())
    }

    /// It does nothing while a turn or an undo is running.
    pub fn tidy(&self, now: Time) -> Result<()> {
        let alone = File::create(self.folder.join(IN_USE)).map_err(fault)?;
        if alone.try_lock().is_err() {
            return Ok(());
        }
        let since = Timestamp::from(now) - self.limits.age;
        let mut trees = self.records.keep_latest(attributes::time(nanoseconds_of(since.into())))?;
        let (mut needed, mut heads) = (Needed::default(), Vec::new());
        let unfinished = self.presence.unfinished()?;
        for id in self.records.ids()? {
            let record = match self.records.get(&id) {
                Err(error) if error.code == Code::Damaged => None,
                read => read?,
            };
            let is_current = |ending: Option<Time>| match ending {
                Some(used) => Timestamp::from(used) >= since,
                None => unfinished.contains(&id),
            };
            match record.filter(|it| is_current(it.head.ending.map(|ending| ending.used))) {
                Some(mut record) => {
                    if unfinished.is_empty() && !std::mem::take(&mut record.acts).is_empty() {
                        self.records.put(&record)?;
                    }
                    needed.extend(record.edits.iter().flat_map(Edit::contents));
                    trees.extend(record.mounts.iter().filter_map(|mount| mount.before));
                    heads.push(record.head);
                }
                None => self.records.forget(&id)?,
            }
        }
        for id in unfinished.iter().filter(|id| heads.iter().all(|head| head.id != **id)) {
            self.presence.clear(id)?;
        }
        for stored in trees {
            match self.contents.value::<Tree>(stored) {
                Err(error) if error.code == Code::Damaged => {}
                tree => needed.extend(tree?.contents().chain([stored])),
            }
        }
        self.index()?.replace(heads)?;
        self.presence.tidy().and(self.contents.keep_only(needed))?;
        fs::write(self.folder.join(LAST_TIME), now.to_string()).map_err(fault)
    }
}
