//! The sockets in an agent's mounts, on a Linux that is too old for the `seal` to tell them from its own.

use std::{
    ffi::OsStr,
    fs,
    os::unix::{ffi::OsStrExt, fs::FileTypeExt},
    path::Path,
};

use city_protocol::permission::Grant;

use super::{draft::Draft, trail::real};
use crate::{Launch, seal};

/// Hides those that the kernel lists as open now. The agent's own are in another network's list.
pub fn hide_open(draft: &mut Draft, launch: &Launch) {
    if launch.private || launch.folders.is_empty() || seal::knows_sockets() {
        return;
    }
    let mounts: Vec<_> = launch.folders.iter().filter_map(|it| real(&it.path)).collect();
    let granted = launch.grants.iter().filter_map(|grant| match grant {
        Grant::Folder { path } => real(path),
        _ => None,
    });
    let granted: Vec<_> = granted.collect();
    let list = fs::read("/proc/self/net/unix").unwrap_or_default();
    for socket in list.split(|&byte| byte == b'\n').filter_map(path_in).filter_map(real) {
        if mounts.iter().any(|mount| socket.starts_with(mount))
            && !granted.iter().any(|folder| socket.starts_with(folder))
            && socket.metadata().is_ok_and(|it| it.file_type().is_socket())
        {
            draft.hide(&socket);
        }
    }
}

/// It comes last, after columns of numbers.
fn path_in(line: &[u8]) -> Option<&Path> {
    let start = line.windows(2).position(|pair| pair == b" /")?;
    Some(OsStr::from_bytes(&line[start + 1..]).as_ref())
}
