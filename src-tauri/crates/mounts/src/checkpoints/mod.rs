//! Copies of write mounts from before each turn, what the turn changed, and undoing that.

mod attributes;
mod authors;
mod cloning;
mod concluding;
mod contents;
mod copying;
mod edits;
mod format1;
mod history;
mod index;
mod item;
mod listing;
mod moves;
mod passing;
mod placing;
mod presence;
mod protection;
mod record;
mod records;
mod restore;
mod review;
mod rows;
mod running;
mod tidy;
mod tree;
mod writers;

use std::{
    fmt::Display,
    fs::File,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

pub use authors::Deed;
use city_protocol::{Code, Error, Result, Time};
use contents::Contents;
use presence::Presence;
pub use protection::Unkept;
use records::Records;
pub(crate) use restore::name_of_copy;
pub use review::{Page, Version};
pub use rows::Choice;
pub use running::{Running, Turn};
pub use writers::{Hand, Written};

/// Whatever uses the copies shares a lock on this file, and tidying needs it alone.
const IN_USE: &str = "using.lock";

/// A clone takes no room, and counts towards none of the sizes.
#[derive(Debug, Clone)]
pub struct Limits {
    /// For one mount. Past it, the folders that hold the most are left out.
    pub entries: usize,
    /// For the copies of what one mount holds. Past it, the largest files are left out.
    pub folder_bytes: u64,
    /// For all of a city's copies of large files.
    pub city_bytes: u64,
    /// What copies of large files leave free on the disk.
    pub spare_bytes: u64,
    pub age: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            entries: 500_000,
            folder_bytes: 8 << 30,
            city_bytes: 32 << 30,
            spare_bytes: 1 << 30,
            age: Duration::from_secs(30 * 24 * 60 * 60),
        }
    }
}

/// One city's checkpoints. Any number may be open on the same folder.
pub struct Checkpoints {
    folder: PathBuf,
    contents: Contents,
    records: Records,
    presence: Presence,
    limits: Limits,
}

impl Checkpoints {
    /// `folder` must be out of every agent's reach.
    pub fn open(folder: &Path, limits: Limits) -> Result<Self> {
        let checkpoints = Self {
            folder: folder.to_owned(),
            contents: Contents::open(folder.join("copies"))?,
            records: Records::open(folder)?,
            presence: Presence::open(folder)?,
            limits,
        };
        checkpoints.index()?.prepare()?;
        Ok(checkpoints)
    }

    fn using(&self) -> Result<File> {
        let file = File::create(self.folder.join(IN_USE)).map_err(fault)?;
        file.lock_shared().map_err(fault).and(Ok(file))
    }
}

fn fault(cause: impl Display) -> Error {
    let message = format!("The copies that Undo needs could not be read or saved: {cause}.");
    Error::new(Code::Io, message, "Check that the disk has room, then try again.")
        .owner_message("The copies that Undo needs could not be read or saved.")
}

fn unsaved(Error { message, .. }: Error) -> Error {
    fault(message.trim_end_matches('.'))
}

/// Since 1970.
pub fn nanoseconds(time: SystemTime) -> i64 {
    let whole = |span: Duration| span.as_nanos().try_into().unwrap_or(i64::MAX);
    time.duration_since(SystemTime::UNIX_EPOCH).map_or_else(|early| -whole(early.duration()), whole)
}

fn nanoseconds_of(time: Time) -> i64 {
    jiff::Timestamp::from(time).as_nanosecond().try_into().unwrap_or(i64::MAX)
}

pub(crate) fn now() -> i64 {
    nanoseconds(SystemTime::now())
}

fn count(items: impl IntoIterator) -> u32 {
    items.into_iter().count().try_into().unwrap_or(u32::MAX)
}
