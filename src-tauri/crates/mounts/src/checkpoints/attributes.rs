//! Reads and sets what a file has besides its bytes: its owner, mode, dates, tags and access lists.
//!
//! Each is set as far as the drive and the user's rights allow, since the content matters more.

use std::{
    fs::{File, FileTimes},
    time::{Duration, SystemTime},
};

use super::item::Facts;
use crate::spot::set_mode;

/// Extended attributes by name, in order.
pub type Attributes = Vec<(Vec<u8>, Vec<u8>)>;

#[cfg(unix)]
pub fn read(file: &File) -> Attributes {
    use rustix::{fs, io::Result};
    let whole = |size: Result<usize>, read: &dyn Fn(&mut [u8]) -> Result<usize>| {
        let mut bytes = vec![0; size.ok()?];
        let length = if bytes.is_empty() { 0 } else { read(&mut bytes).ok()? };
        bytes.truncate(length);
        Some(bytes)
    };
    let names =
        whole(fs::flistxattr_query(file), &|room| fs::flistxattr(file, room)).unwrap_or_default();
    let names = names.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    let valued = |name: &[u8]| {
        let value = whole(fs::fgetxattr_query(file, name), &|room| fs::fgetxattr(file, name, room));
        Some((name.to_vec(), value?))
    };
    let mut attributes: Attributes = names.filter_map(valued).collect();
    attributes.sort();
    attributes
}

#[cfg(not(unix))]
pub fn read(_: &File) -> Attributes {
    Attributes::new()
}

/// With no `attributes`, those that it has stay.
pub fn apply(file: &File, facts: &Facts, attributes: Option<&Attributes>) {
    #[cfg(unix)]
    {
        use rustix::fs::{XattrFlags, fremovexattr, fsetxattr};
        if let Some((user, group)) = facts.owner {
            let give = |user| std::os::unix::fs::fchown(file, user, Some(group));
            let _ = give(Some(user)).or_else(|_| give(None));
        }
        if let Some(wanted) = attributes {
            // Only a file that may be written takes attributes.
            let _ = set_mode(file, facts.mode | 0o200);
            let present = read(file);
            for (name, _) in present.iter().filter(|it| !wanted.contains(it)) {
                let _ = fremovexattr(file, name.as_slice());
            }
            for (name, value) in wanted.iter().filter(|it| !present.contains(it)) {
                let _ = fsetxattr(file, name.as_slice(), value, XattrFlags::empty());
            }
        }
    }
    #[cfg(not(unix))]
    let _ = attributes;
    let _ = set_mode(file, facts.mode);
    let _ = file.set_times(times(facts));
}

fn times(facts: &Facts) -> FileTimes {
    #[cfg(target_os = "macos")]
    use std::os::macos::fs::FileTimesExt;
    #[cfg(windows)]
    use std::os::windows::fs::FileTimesExt;

    let times = FileTimes::new();
    #[cfg(any(windows, target_os = "macos"))]
    let times = facts.born.map_or(times, |born| times.set_created(time(born)));
    facts.modified.map_or(times, |modified| times.set_modified(time(modified)))
}

pub fn time(nanoseconds: i64) -> SystemTime {
    let span = Duration::from_nanos(nanoseconds.unsigned_abs());
    if nanoseconds < 0 { SystemTime::UNIX_EPOCH - span } else { SystemTime::UNIX_EPOCH + span }
}
