//! Copies of the database beside itself: the latest, and the last one of some earlier days.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::{Connection, OpenFlags};

use super::{Database, layout, soundness};
use crate::prelude::*;

/// Which database this is, and how much it holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Extent {
    pub salt: String,
    pub age: i64,
    messages: i64,
    turns: i64,
    unfinished: i64,
}

impl Extent {
    pub fn of(connection: &Connection) -> rusqlite::Result<Self> {
        // A database of an earlier release has no age.
        let age = connection.query_row("SELECT age FROM age", [], |row| row.get(0)).unwrap_or(0);
        let sql = "SELECT salt, (SELECT count(*) FROM entries), (SELECT count(*) FROM turns),
            (SELECT count(*) FROM envelopes WHERE outcome IS NULL) FROM salt";
        connection.query_row(sql, [], |row| {
            let (salt, messages, turns, unfinished) = row.try_into()?;
            Ok(Self { salt, age, messages, turns, unfinished })
        })
    }

    pub fn of_newest_backup(folder: &Path) -> Option<Self> {
        let path = layout::generations(folder).into_iter().find(|path| path.exists())?;
        Self::of(&Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?).ok()
    }

    /// Only erasing removes messages, and it removes them from the backups first.
    pub fn is_less_than(&self, backup: &Self) -> bool {
        self.salt == backup.salt && (self.age < backup.age || self.messages < backup.messages)
    }
}

impl Database {
    /// Takes a backup if there is anything new. A database that is unsound is not copied, but doubted.
    pub fn back_up(&self) -> Result<()> {
        self.asides.wait();
        if self.is_in_doubt() { Ok(()) } else { self.copy_if_new() }
    }

    pub(super) fn copy_if_new(&self) -> Result<()> {
        let own = Extent::of(&self.connection).map_err(self.failure())?;
        let newest = Extent::of_newest_backup(self.folder());
        if newest.as_ref() == Some(&own) {
            return Ok(());
        }
        if !self.is_sound()? {
            self.doubt();
            return Ok(());
        }
        self.add_generation(newest.is_some_and(|newest| newest.salt == own.salt))
    }

    /// Whether it is whole, and holds no less than its backup.
    pub(super) fn is_sound(&self) -> Result<bool> {
        // The backup is read first, since another may be taken meanwhile.
        let newest = Extent::of_newest_backup(self.folder());
        let own = Extent::of(&self.connection).map_err(self.failure())?;
        Ok(newest.is_none_or(|newest| !own.is_less_than(&newest))
            && soundness::is_whole(&self.connection).map_err(self.failure())?)
    }

    /// With `may_replace`, a backup that was taken today gives way. Any other becomes an earlier one.
    pub(super) fn add_generation(&self, may_replace: bool) -> Result<()> {
        let (draft, generations) = (self.copy()?, layout::generations(self.folder()));
        let is_of_today = day_of(&generations[0]) == Some(local_day(Timestamp::now()));
        if !(may_replace && is_of_today) {
            make_room(&generations)?;
        }
        files::relocate(&draft, &generations[0])
    }

    /// A copy of all that the connection sees, which is on the disk.
    pub(super) fn copy(&self) -> Result<tempfile::TempPath> {
        let draft = layout::draft(self.folder())?;
        self.execute("VACUUM INTO ?", [draft.to_string_lossy()])?;
        let synced =
            fs::File::options().write(true).open(&draft).and_then(|it| city_files::sync(&it));
        synced.map_err(|cause| Error::io("sync", &draft, cause)).and(Ok(draft))
    }
}

/// Moves each generation back by one, as far as the first gap. With no gap, the oldest goes.
fn make_room(generations: &[PathBuf]) -> Result<()> {
    let gap = generations.iter().position(|path| !path.exists()).unwrap_or(generations.len() - 1);
    generations[..=gap].windows(2).rev().try_for_each(|pair| files::relocate(&pair[0], &pair[1]))
}

pub fn written_at(path: &Path) -> Option<Timestamp> {
    fs::metadata(path).ok()?.modified().ok()?.try_into().ok()
}

fn day_of(path: &Path) -> Option<Date> {
    written_at(path).map(local_day)
}

fn local_day(time: Timestamp) -> Date {
    time.to_zoned_datetime(TimeZone::system()).date()
}
