//! Syncing and renaming, where macOS and Windows differ.

use std::{fs::File, io, thread, time::Duration};

/// Windows's "access denied" and "sharing violation".
const HELD: [i32; 2] = [5, 32];
const WAITS_MS: [u64; 6] = [10, 20, 50, 100, 250, 500];

pub fn sync(file: &File) -> io::Result<()> {
    or_less_fully(file, file.sync_all())
}

/// [`sync`], without the file's times.
pub fn sync_data(file: &File) -> io::Result<()> {
    or_less_fully(file, file.sync_data())
}

/// On macOS both ask the drive to empty its cache, which a network drive refuses.
#[cfg(target_os = "macos")]
fn or_less_fully(file: &File, synced: io::Result<()>) -> io::Result<()> {
    use rustix::io::Errno;
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
    match synced.as_ref().err().and_then(Errno::from_io_error) {
        Some(cause) if refusals.contains(&cause) => Ok(rustix::fs::fsync(file)?),
        _ => synced,
    }
}

#[cfg(not(target_os = "macos"))]
fn or_less_fully(_: &File, synced: io::Result<()>) -> io::Result<()> {
    synced
}

/// On Windows a rename fails for as long as a virus scanner or an indexer holds either file.
pub fn patiently(rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    despite(if cfg!(windows) { &HELD } else { &[] }, rename)
}

fn despite(passing: &[i32], mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for wait in WAITS_MS {
        match attempt() {
            Err(cause) if cause.raw_os_error().is_some_and(|code| passing.contains(&code)) => {
                thread::sleep(Duration::from_millis(wait));
            }
            done => return done,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_is_held_is_tried_again() {
        let after = |codes: &[i32]| {
            let mut failures = codes.iter().map(|&code| io::Error::from_raw_os_error(code));
            despite(&HELD, || failures.next().map_or(Ok(()), Err)).map_err(|it| it.raw_os_error())
        };
        assert_eq!(after(&[32, 5]), Ok(()));
        assert_eq!(after(&[32, 2]), Err(Some(2)));
    }
}
