//! The same in a folder that others can write. No link leads out of it.
//!
//! The caller names the draft, since it is the one to pass over what a crash leaves.

use std::{
    io::{self, Write},
    path::Path,
};

use cap_std::fs::{Dir, OpenOptions, Permissions};

/// Gives `path` to whatever `make` has put at `draft`, or else removes that.
pub fn replace<E>(
    folder: &Dir,
    draft: &str,
    path: impl AsRef<Path>,
    make: impl FnOnce() -> Result<(), E>,
    unmoved: impl FnOnce(io::Error) -> E,
) -> Result<(), E> {
    let rename = || folder.rename(draft, folder, path.as_ref());
    let placed = make().and_then(|()| crate::patiently(rename).map_err(unmoved));
    placed.inspect_err(|_| drop(folder.remove_file(draft)))
}

/// Replaces a file that can be made again, and so is not synced.
pub fn write(
    folder: &Dir,
    draft: &str,
    path: &str,
    bytes: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<()> {
    let make = || {
        folder.remove_file(draft).ok();
        let mut file = folder.open_with(draft, OpenOptions::new().write(true).create_new(true))?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        file.write_all(bytes)
    };
    replace(folder, draft, path, make, |cause| cause)
}
