//! Reads and replaces one file of a mount, through no link.

use std::{
    ffi::OsStr,
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

use cap_fs_ext::{FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, OpenOptions};

use crate::{
    cloud,
    confined::Problem,
    spot::{Missing, Spot, TEMPORARY},
    walk::{self, Found, Stamp},
};

/// A ledger's folder in a repository. Only the core writes there.
pub const LEDGER: &str = "_polis";

/// Reads a file of at most `limit` bytes, by a path that [`walk`](crate::walk()) gave.
pub fn read_bytes(target: &Path, path: &Path, limit: u64) -> Result<(Vec<u8>, Stamp), Problem> {
    let spot = Spot::reach(target, path, Missing::Refuse)?;
    read_in(&spot.folder, &spot.above, &spot.name, limit)
}

/// Makes or replaces a file in one step, with the folders above it.
pub fn save(target: &Path, path: &Path, hidden: &[PathBuf], bytes: &[u8]) -> Result<(), Problem> {
    refuse_private(target, path, hidden)?;
    let spot = Spot::reach(target, path, Missing::Make)?;
    spot.replace(replaceable(&spot)?.map(|it| it.mode), bytes, || spot.refuse_busy())
}

/// The same, as long as what is there is still what was there `before`.
pub fn save_over(
    target: &Path,
    path: &Path,
    hidden: &[PathBuf],
    before: Option<Stamp>,
    bytes: &[u8],
) -> Result<(), Problem> {
    refuse_private(target, path, hidden)?;
    let spot = Spot::reach(target, path, Missing::Make)?;
    let check = || {
        // Its other dates change when a backup or a cloud app only marks it.
        let version = |it: Stamp| (it.size, it.modified, it.inode);
        let is_same = replaceable(&spot)?.map(version) == before.map(version);
        if is_same { spot.refuse_busy() } else { Err(Problem::Changed) }
    };
    spot.replace(before.map(|it| it.mode), bytes, check)
}

/// What saving would say, with nothing written.
pub fn refuse_unsavable(target: &Path, path: &Path, hidden: &[PathBuf]) -> Result<(), Problem> {
    refuse_private(target, path, hidden)?;
    match Spot::reach(target, path, Missing::Refuse) {
        Ok(spot) => replaceable(&spot).and_then(|_| spot.refuse_busy()),
        Err(Problem::NoFile) => Ok(()),
        Err(why) => Err(why),
    }
}

fn replaceable(spot: &Spot) -> Result<Option<Stamp>, Problem> {
    match spot.look()? {
        None => Ok(None),
        Some(Found::File(stamp)) if stamp.mode & 0o200 == 0 => Err(Problem::ReadOnly),
        Some(Found::File(stamp)) => Ok(Some(stamp)),
        Some(Found::OnlineOnly) => Err(Problem::OnlineOnly),
        Some(_) => Err(Problem::NotRegular),
    }
}

/// Refuses a path inside `.git` or a `hidden` one, however it is spelt.
pub(crate) fn refuse_private(
    target: &Path,
    path: &Path,
    hidden: &[PathBuf],
) -> Result<(), Problem> {
    let whole = target.join(path);
    // Asking the system for the spelling covers short names, and the ones that ignore accents.
    let real = whole.ancestors().find_map(|part| dunce::canonicalize(part).ok());
    let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    for spelling in [Some(&whole), real.as_ref()].into_iter().flatten().map(|path| folded(path)) {
        let mut names = spelling.iter().filter_map(OsStr::to_str);
        if names.any(|name| name.trim_end_matches(['.', ' ']) == ".git") {
            return Err(Problem::InGit);
        }
        let mut hidden = hidden.iter().filter(|hidden| hidden.starts_with(target));
        if hidden.any(|hidden| spelling.starts_with(folded(hidden)))
            || spelling.iter().any(|name| name == LEDGER)
        {
            return Err(Problem::Private);
        }
    }
    Ok(())
}

/// Whether a name is one that programs make and remove by themselves: no document of the owner's.
pub(crate) fn is_passing(name: &OsStr) -> bool {
    is_lock(name)
        || name.as_encoded_bytes().starts_with(TEMPORARY.as_bytes())
        || name == ".DS_Store"
}

/// Whether an office program marks an open file by this name.
pub(crate) fn is_lock(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b"~$") || (name.starts_with(b".~lock.") && name.ends_with(b"#"))
}

/// Whether iCloud has put a stub in the place of a mount that is a single file.
pub(crate) fn has_stub(target: &Path) -> bool {
    let stub = target.file_name().map(|name| target.with_file_name(cloud::stub_of(name)));
    stub.is_some_and(|stub| stub.symlink_metadata().is_ok())
}

pub(crate) fn read_in(
    folder: &Dir,
    above: &Path,
    name: &OsStr,
    limit: u64,
) -> Result<(Vec<u8>, Stamp), Problem> {
    let (file, stamp) = open_in(folder, above, name)?;
    if stamp.size > limit {
        return Err(Problem::LargerThan(limit));
    }
    let mut bytes = Vec::with_capacity(stamp.size as usize);
    file.take(stamp.size).read_to_end(&mut bytes)?;
    Ok((bytes, stamp))
}

pub(crate) fn open_in(folder: &Dir, above: &Path, name: &OsStr) -> Result<(File, Stamp), Problem> {
    match look_in(folder, above, name)? {
        Some(Found::File(_)) => {}
        Some(Found::OnlineOnly) => return Err(Problem::OnlineOnly),
        Some(_) => return Err(Problem::NotRegular),
        None => return Err(Problem::NoFile),
    }
    // It may have been swapped for a link or a FIFO since that look.
    let mut options = OpenOptions::new();
    let file =
        folder.open_with(name, options.read(true).nonblock(true).follow(FollowSymlinks::No))?;
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, Stamp::of(&metadata))) } else { Err(Problem::NotRegular) }
}

pub(crate) fn look_in(folder: &Dir, above: &Path, name: &OsStr) -> Result<Option<Found>, Problem> {
    match folder.symlink_metadata(name) {
        Ok(metadata) => {
            walk::classify(folder, above, name, &metadata).map(Some).ok_or(Problem::NotRegular)
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Ok(folder.symlink_metadata(cloud::stub_of(name)).ok().map(|_| Found::OnlineOnly))
        }
        Err(error) => Err(error.into()),
    }
}
