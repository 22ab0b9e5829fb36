//! Which mount a written path names. Nothing here touches the disk.

use std::path::{Component, Path, is_separator};

use city_protocol::agent::{Mount, MountKind};

/// A path inside a mount. It is empty for the mount itself.
#[derive(Debug, Clone, Copy)]
pub struct MountPath<'m, 'p> {
    pub mount: &'m Mount,
    pub within: &'p str,
}

/// The mount that `mount/path` or an absolute path names; of nested mounts, the innermost.
///
/// This reads only the spelling, so it does not prove that a link in the path stays inside. A path
/// with `..` in it names no mount.
pub fn mount_of<'m>(mounts: &'m [Mount], path: &str) -> Option<&'m Mount> {
    let climbs = Path::new(path).components().any(|part| part == Component::ParentDir);
    locate(mounts, path).filter(|_| !climbs).map(|place| place.mount)
}

pub fn locate<'m, 'p>(mounts: &'m [Mount], path: &'p str) -> Option<MountPath<'m, 'p>> {
    if Path::new(path).is_absolute() {
        let places = mounts.iter().filter_map(|mount| {
            Some(MountPath {
                mount,
                within: Path::new(path).strip_prefix(&mount.target).ok()?.to_str()?,
            })
        });
        return places.min_by_key(|place| place.within.len());
    }
    spellings(path).find_map(|path| {
        let (name, within) = path.split_once(is_separator).unwrap_or((path, ""));
        let named = mounts.iter().find(|mount| mount.name.as_str().eq_ignore_ascii_case(name));
        match named {
            Some(mount) if file_name(mount) == Some(within) => {
                Some(MountPath { mount, within: "" })
            }
            Some(mount) => {
                Some(MountPath { mount, within: within.trim_start_matches(is_separator) })
            }
            None => (mounts.iter().find(|mount| file_name(mount) == Some(path)))
                .map(|mount| MountPath { mount, within: "" }),
        }
    })
}

/// Whether `text` begins with a way of naming a mount, and so may begin a citation.
pub fn begins_with_mount(mounts: &[Mount], text: &str) -> bool {
    let begins = |text: &str, name: &str| {
        text.split_at_checked(name.len()).is_some_and(|(start, after)| {
            start.eq_ignore_ascii_case(name)
                && after.starts_with(|next| is_separator(next) || matches!(next, ':' | '`'))
        })
    };
    mounts.iter().any(|mount| {
        let names = [Some(mount.name.as_str()), file_name(mount)];
        mount.target.to_str().is_some_and(|target| begins(text, target))
            || spellings(text).any(|text| names.iter().flatten().any(|name| begins(text, name)))
    })
}

/// A path from an agent's workspace, without and then with its `mounts/`.
fn spellings(path: &str) -> impl Iterator<Item = &str> {
    fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
        path.strip_prefix(folder)?.strip_prefix(is_separator)
    }
    let path = below(path, ".").unwrap_or(path);
    below(path, "mounts").into_iter().chain([path])
}

/// The file name of a mount that is a single file, or may have been before it went missing.
pub fn file_name(mount: &Mount) -> Option<&str> {
    let is_file = mount.kind == MountKind::File || mount.missing;
    mount.target.file_name().filter(|_| is_file)?.to_str()
}
