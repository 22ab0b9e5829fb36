//! Copying and comparing large files, with what the file system offers for that.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use cap_std::fs::{Dir, Metadata};

/// How much is copied before asking whether to stop.
const STRETCH: u64 = 64 << 20;
const BLOCK: u64 = 1 << 20;

/// Makes `name` in `folder` share the blocks of `file`, as Btrfs, XFS and APFS can.
pub fn clone(file: &File, folder: &Dir, name: &str) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    {
        let mut options = cap_std::fs::OpenOptions::new();
        let clone = folder.open_with(name, options.write(true).create_new(true))?.into_std();
        let cloned = rustix::fs::ioctl_ficlone(&clone, file);
        cloned.inspect_err(|_| drop(folder.remove_file(name)))?;
        Ok(clone)
    }
    #[cfg(target_os = "macos")]
    {
        rustix::fs::fclonefileat(file, folder, name, rustix::fs::CloneFlags::empty())?;
        Ok(folder.open(name)?.into_std())
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    {
        let _ = (file, folder, name);
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// The room that a file takes, which is less than its size if it has holes.
pub fn taken(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    return metadata.len().min(cap_std::fs::MetadataExt::blocks(metadata).saturating_mul(512));
    #[cfg(not(unix))]
    metadata.len()
}

/// Holes stay holes. `to` must be empty.
pub fn copy(mut from: &File, mut to: &File, stopped: &dyn Fn() -> bool) -> io::Result<()> {
    let (size, mut at) = (from.metadata()?.len(), 0);
    while let Some((start, end)) = data_from(from, at, size) {
        if stopped() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        at = end.min(start + STRETCH);
        from.seek(SeekFrom::Start(start)).and(to.seek(SeekFrom::Start(start)))?;
        io::copy(&mut from.take(at - start), &mut to)?;
    }
    to.set_len(size)
}

/// For two files of one size.
pub fn are_equal(one: &File, other: &File) -> io::Result<bool> {
    let (size, mut at) = (one.metadata()?.len(), 0);
    let mut blocks = [Vec::new(), Vec::new()];
    let data = |at| [one, other].into_iter().filter_map(move |file| data_from(file, at, size));
    while let Some((start, _)) = data(at).min() {
        for (mut file, block) in [one, other].into_iter().zip(&mut blocks) {
            block.clear();
            file.seek(SeekFrom::Start(start))?;
            file.take(BLOCK).read_to_end(block)?;
        }
        if blocks[0] != blocks[1] {
            return Ok(false);
        }
        at = start + BLOCK;
    }
    Ok(true)
}

/// The next stretch that is no hole.
fn data_from(file: &File, at: u64, size: u64) -> Option<(u64, u64)> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{SeekFrom, seek};
        match seek(file, SeekFrom::Data(at)) {
            Ok(start) if start < size => {
                let end = seek(file, SeekFrom::Hole(start)).ok().filter(|end| *end > start);
                return Some((start, end.unwrap_or(size).min(size)));
            }
            Ok(_) | Err(rustix::io::Errno::NXIO) => return None,
            Err(_) => {}
        }
    }
    let _ = file;
    (at < size).then_some((at, size))
}
