//! Takes plain files out of a package's archive, and nothing else.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use city_protocol::Result;
use flate2::read::GzDecoder;
use tar::{Archive, EntryType};

use crate::{copy, refused, too_large, unwritten};

const MAX_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: usize = 50_000;

/// No link is ever made, so a path of plain names cannot lead out of `folder`.
pub fn unpack(
    package: &str,
    archive: impl Read,
    only: Option<&[&str]>,
    folder: &Path,
    mut go_on: impl FnMut() -> Result<()>,
) -> Result<()> {
    let unread = |cause| refused(package, format!("it cannot be unpacked ({cause})"));
    let mut archive = Archive::new(GzDecoder::new(archive));
    let mut bytes = 0_u64;
    for (count, entry) in archive.entries().map_err(unread)?.enumerate() {
        let entry = entry.map_err(unread)?;
        bytes = bytes.saturating_add(entry.size());
        if count >= MAX_ENTRIES || bytes > MAX_BYTES {
            return Err(too_large(package));
        }
        let below = below_top(&entry.path().map_err(unread)?);
        let is_it = |name: &&str| below.as_deref() == Some(Path::new(name));
        if only.is_some_and(|names| !names.iter().any(is_it)) {
            continue;
        }
        match entry.header().entry_type() {
            EntryType::Regular => {}
            EntryType::Directory | EntryType::XGlobalHeader => continue,
            _ => return Err(refused(package, "it holds a link or a device")),
        }
        let path = below
            .map(|path| folder.join(path))
            .ok_or_else(|| refused(package, "it names a file outside its own folder"))?;
        let is_program = entry.header().mode().map_err(unread)? & 0o111 != 0;

        let unwritten = |cause| unwritten(&path, cause);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(unwritten)?;
        let mut file = File::create(&path).map_err(unwritten)?;
        copy(entry, (&mut file, &path), unread, |_| go_on())?;
        if is_program {
            make_runnable(&path).map_err(unwritten)?;
        }
        city_files::sync_data(&file).map_err(unwritten)?;
    }
    Ok(())
}

/// An archive has everything in one folder, whose name means nothing.
fn below_top(path: &Path) -> Option<PathBuf> {
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
    let below: PathBuf = path.components().skip(1).collect();
    (is_plain && below.file_name().is_some()).then_some(below)
}

#[cfg(unix)]
pub fn make_runnable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
pub fn make_runnable(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use city_protocol::Code;
    use flate2::{Compression, write::GzEncoder};
    use tar::Header;

    use super::*;

    /// An archive of one entry with no content, written as no packer would.
    fn archive(path: &str, kind: EntryType, size: u64) -> io::Result<Vec<u8>> {
        let mut header = Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_entry_type(kind);
        header.set_link_name("../../outside")?;
        header.set_mode(0o6777);
        header.set_size(size);
        header.set_cksum();
        let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        builder.append(&header, io::empty())?;
        builder.into_inner()?.finish()
    }

    #[test]
    fn only_plain_files_in_its_own_folder_are_unpacked() -> io::Result<()> {
        let scratch = tempfile::tempdir()?;
        let (folder, outside) = (scratch.path().join("a/b"), scratch.path().join("outside"));
        for (path, kind, size, code) in [
            ("package/../../outside", EntryType::Regular, 0, Code::Damaged),
            (&outside.to_string_lossy(), EntryType::Regular, 0, Code::Damaged),
            ("package", EntryType::Regular, 0, Code::Damaged),
            ("package/link", EntryType::Symlink, 0, Code::Damaged),
            ("package/link", EntryType::Link, 0, Code::Damaged),
            ("package/pipe", EntryType::Fifo, 0, Code::Damaged),
            ("package/huge", EntryType::Regular, MAX_BYTES + 1, Code::TooLarge),
        ] {
            let unpacked = unpack("it", &*archive(path, kind, size)?, None, &folder, || Ok(()));
            assert_eq!(unpacked.map_err(|error| error.code), Err(code), "{path}");
            assert_eq!(fs::read_dir(&scratch)?.count(), 0, "{path}");
        }
        let page = unpack("it", &b"<html>Welcome to our Wi-Fi"[..], None, &folder, || Ok(()));
        assert_eq!(page.map_err(|error| error.code), Err(Code::Damaged));
        Ok(())
    }

    #[test]
    #[cfg(unix)]
    fn a_program_gets_no_special_rights() -> io::Result<()> {
        use std::os::unix::fs::MetadataExt;
        let folder = tempfile::tempdir()?;
        let archive = archive("package/bin/it", EntryType::Regular, 0)?;
        assert_eq!(unpack("it", &*archive, None, folder.path(), || Ok(())), Ok(()));
        assert_eq!(fs::metadata(folder.path().join("bin/it"))?.mode() & 0o7777, 0o755);
        Ok(())
    }
}
