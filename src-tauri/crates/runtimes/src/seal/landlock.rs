//! Landlock, which from Linux 7.1 tells the sockets that were made in a cage from all others.

#![expect(unsafe_code, reason = "libc has only the numbers of its calls")]

use std::{
    ffi::{OsStr, OsString},
    fs::File,
    io,
    os::{fd::AsRawFd, unix::fs::OpenOptionsExt},
    ptr,
};

use nix::libc::{self, c_long, syscall};

use super::checked;

const ASK_VERSION: u32 = 1;
const FIRST_WITH_SOCKETS: c_long = 9;
const PATH_BENEATH: u32 = 1;
/// Moving a file to another folder, which any set of rules forbids unless it says otherwise.
const REFER: u64 = 1 << 13;
const RESOLVE_UNIX: u64 = 1 << 16;

#[repr(C, packed)]
struct PathBeneath {
    allowed: u64,
    descriptor: i32,
}

pub fn knows_sockets() -> bool {
    let call = libc::SYS_landlock_create_ruleset;
    // SAFETY: asked for its version, the kernel reads no memory.
    unsafe { syscall(call, ptr::null::<u64>(), 0_usize, ASK_VERSION) >= FIRST_WITH_SOCKETS }
}

/// Of the sockets that were made outside, it leaves only those at or below `open`.
pub fn apply(open: &[OsString]) -> io::Result<()> {
    let (call, handled) = (libc::SYS_landlock_create_ruleset, REFER | RESOLVE_UNIX);
    // SAFETY: the kernel reads as many bytes of `handled` as it is told there are.
    let rules = checked(unsafe { syscall(call, &raw const handled, size_of::<u64>(), 0_u32) })?;
    allow(rules, "/".as_ref(), REFER)?;
    // What was granted but is not there is left out, as it is of the cage.
    for path in open {
        allow(rules, path, RESOLVE_UNIX).ok();
    }
    // SAFETY: it is given no memory. The descriptor closes as this process becomes the program.
    checked(unsafe { syscall(libc::SYS_landlock_restrict_self, rules, 0_u32) }).map(drop)
}

fn allow(rules: c_long, path: &OsStr, allowed: u64) -> io::Result<()> {
    let place = File::options().read(true).custom_flags(libc::O_PATH).open(path)?;
    let (call, rule) =
        (libc::SYS_landlock_add_rule, PathBeneath { allowed, descriptor: place.as_raw_fd() });
    // SAFETY: `rule` is laid out as the kernel's own, and outlives the call.
    checked(unsafe { syscall(call, rules, PATH_BENEATH, &raw const rule, 0_u32) }).map(drop)
}
