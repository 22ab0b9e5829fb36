//! Tells a cloud placeholder from a file without opening it, which would download it.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
};

use cap_std::fs::{Dir, Metadata};

/// Before macOS 14, iCloud puts `.NAME.icloud` in the place of a file that is online only.
pub fn stub_of(name: &OsStr) -> OsString {
    [OsStr::new("."), name, OsStr::new(".icloud")].into_iter().collect()
}

/// The name of the file that an iCloud stub stands for.
pub fn behind_stub(name: &OsStr) -> Option<&OsStr> {
    let real = name.to_str()?.strip_prefix('.')?.strip_suffix(".icloud")?;
    (!matches!(real, "" | "." | "..")).then(|| OsStr::new(real))
}

/// Whether the file or folder `name`, in the `folder` at `above`, has its content online only.
pub fn is_placeholder(folder: &Dir, above: &Path, name: &OsStr, metadata: &Metadata) -> bool {
    signs(folder, above, name, metadata).is_some_and(Signs::mean_online_only)
}

/// What a system says of a file. Each system builds one variant, and all are tested everywhere.
#[derive(Debug, Clone, Copy)]
#[allow(dead_code)]
enum Signs<'a> {
    Windows {
        attributes: u32,
    },
    Mac {
        flags: u32,
    },
    /// A file that takes no room on a Linux file system of this type.
    Hollow {
        size: u64,
        file_system: u64,
        above: &'a Path,
    },
}

impl Signs<'_> {
    fn mean_online_only(self) -> bool {
        const OFFLINE: u32 = 0x1000;
        const RECALL_ON_OPEN: u32 = 0x4_0000;
        const RECALL_ON_DATA_ACCESS: u32 = 0x40_0000;
        const DATALESS: u32 = 0x4000_0000;
        /// How WSL 1 and WSL 2 show a Windows drive.
        const WINDOWS_DRIVES: [u64; 2] = [0x5346_4846, 0x0102_1997];
        /// NTFS keeps a file up to this size in its own record, where it takes no room either.
        const INLINE_BYTES: u64 = 4096;
        match self {
            Self::Windows { attributes } => {
                attributes & (OFFLINE | RECALL_ON_OPEN | RECALL_ON_DATA_ACCESS) != 0
            }
            Self::Mac { flags } => flags & DATALESS != 0,
            Self::Hollow { size, file_system, above } => {
                size > INLINE_BYTES
                    && WINDOWS_DRIVES.contains(&file_system)
                    && above.iter().filter_map(OsStr::to_str).any(|name| {
                        ["OneDrive", "Dropbox", "iCloud"].iter().any(|it| name.starts_with(it))
                    })
            }
        }
    }
}

#[cfg(windows)]
fn signs<'a>(_: &Dir, _: &'a Path, _: &OsStr, metadata: &Metadata) -> Option<Signs<'a>> {
    Some(Signs::Windows { attributes: cap_std::fs::MetadataExt::file_attributes(metadata) })
}

#[cfg(target_os = "macos")]
fn signs<'a>(folder: &Dir, _: &'a Path, name: &OsStr, metadata: &Metadata) -> Option<Signs<'a>> {
    if metadata.is_file() && cap_std::fs::MetadataExt::blocks(metadata) > 0 {
        return None;
    }
    let found = nix::sys::stat::fstatat(folder, name, nix::fcntl::AtFlags::AT_SYMLINK_NOFOLLOW);
    Some(Signs::Mac { flags: found.ok()?.st_flags })
}

#[cfg(target_os = "linux")]
fn signs<'a>(folder: &Dir, above: &'a Path, _: &OsStr, metadata: &Metadata) -> Option<Signs<'a>> {
    if !metadata.is_file() || cap_std::fs::MetadataExt::blocks(metadata) > 0 {
        return None;
    }
    let file_system = nix::sys::statfs::fstatfs(folder).ok()?.filesystem_type().0 as u64;
    Some(Signs::Hollow { size: metadata.len(), file_system, above })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_s_signs_are_read() {
        let hollow =
            |size, file_system, above| Signs::Hollow { size, file_system, above: Path::new(above) };
        let (ext4, wsl) = (0xEF53, 0x0102_1997);
        let cases = [
            (Signs::Windows { attributes: 0x50_1620 }, true),
            (Signs::Windows { attributes: 0x4_0010 }, true),
            // "Always keep on this device", and a sparse file.
            (Signs::Windows { attributes: 0x8_0420 }, false),
            (Signs::Windows { attributes: 0x220 }, false),
            (Signs::Mac { flags: 0x4000_0060 }, true),
            // Compressed, so it takes no blocks of its own.
            (Signs::Mac { flags: 0x20 }, false),
            (hollow(90_000, wsl, "/mnt/c/Users/me/OneDrive - Work/2026"), true),
            (hollow(300, wsl, "/mnt/c/Users/me/OneDrive"), false),
            (hollow(90_000, wsl, "/mnt/c/disks"), false),
            (hollow(90_000, ext4, "/home/me/Dropbox"), false),
        ];
        for (signs, expected) in cases {
            assert_eq!(signs.mean_online_only(), expected, "{signs:?}");
        }
    }
}
