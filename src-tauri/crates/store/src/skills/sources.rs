//! Where a skill comes from: a folder or a zip. Neither is trusted.

use std::{fs::File, io::BufReader};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, Metadata, OpenOptions};
use zip::ZipArchive;

use super::parcel::{MAX_BYTES, MAX_ENTRIES, Parcel, Unfit};
use crate::prelude::*;

/// Leaves room for the headers of a zip that is not compressed.
const MAX_ZIP_BYTES: u64 = MAX_BYTES + (8 << 20);

pub fn folder(source: &Path, parcel: &mut Parcel) -> Result<(), Unfit> {
    walk(&Dir::open_ambient_dir(source, cap_std::ambient_authority())?, Path::new(""), parcel)
}

fn walk(folder: &Dir, within: &Path, parcel: &mut Parcel) -> Result<(), Unfit> {
    for entry in folder.entries()? {
        let name = entry?.file_name();
        let path = within.join(&name);
        if !parcel.admit(&path)? {
            continue;
        }
        let metadata = folder.symlink_metadata(&name)?;
        if metadata.is_dir() {
            parcel.put_folder(&path)?;
            walk(&folder.open_dir_nofollow(&name)?, &path, parcel)?;
        } else if metadata.is_file() {
            // It may have been swapped for a link or a FIFO since that look.
            let mut options = OpenOptions::new();
            options.read(true).nonblock(true).follow(FollowSymlinks::No);
            parcel.put_file(&path, mode(&metadata), folder.open_with(&name, &options)?)?;
        } else {
            return Err(Unfit::Link(path.display().to_string()));
        }
    }
    Ok(())
}

#[cfg(unix)]
fn mode(metadata: &Metadata) -> u32 {
    cap_std::fs::MetadataExt::mode(metadata)
}

#[cfg(not(unix))]
fn mode(_: &Metadata) -> u32 {
    0
}

pub fn zip(source: &Path, parcel: &mut Parcel) -> Result<(), Unfit> {
    let unreadable = |cause: zip::result::ZipError| Unfit::NotZip(cause.to_string());
    let file = File::open(source)?;
    if file.metadata()?.len() > MAX_ZIP_BYTES {
        return Err(Unfit::TooLarge);
    }
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    if archive.len() > MAX_ENTRIES {
        return Err(Unfit::TooMany);
    }
    // A zip may lie about this, so what is really unpacked is counted too.
    if archive.decompressed_size().is_some_and(|bytes| bytes > MAX_BYTES.into()) {
        return Err(Unfit::TooLarge);
    }
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(unreadable)?;
        let name = entry.name().map_err(unreadable)?.into_owned();
        let path = files::enclosed(&name).ok_or_else(|| Unfit::Escapes(name.clone()))?;
        if entry.is_symlink() {
            return Err(Unfit::Link(name));
        }
        if !parcel.admit(&path)? {
            continue;
        }
        if name.ends_with(['/', '\\']) || path.as_os_str().is_empty() {
            parcel.put_folder(&path)?;
        } else {
            parcel.put_file(&path, entry.unix_mode().unwrap_or(0), entry)?;
        }
    }
    Ok(())
}
