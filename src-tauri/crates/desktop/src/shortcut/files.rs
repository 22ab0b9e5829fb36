//! The files that shortcuts are made of.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use city_files::{Durability, Mode, folder_of};
use city_protocol::{Error, Result};
use sha2::{Digest, Sha256};

pub const PLAIN: Mode = Mode::Readable;
pub const RUNNABLE: Mode = Mode::Runnable;
/// No shortcut of ours is longer.
const HEAD_BYTES: u64 = 64 * 1024;

/// Replaces a file in one step, so that the desktop never reads half of it.
pub fn write(path: &Path, bytes: &[u8], mode: Mode) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(|cause| Error::io("write", path, cause))?;
    city_files::replace(path, bytes, mode, Durability::Unsynced)
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("remove", path, cause))
        }
        _ => Ok(()),
    }
}

/// How a file begins. Nothing, if it is no plain file or cannot be read.
pub fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).ok();
    }
    head
}

/// An icon is named after its content. Desktop cache icons by path, so a new one needs a new name,
/// and the name shows whether the file is still as we wrote it.
pub fn write_icon(folder: &Path, mark: &str, bytes: &[u8], extension: &str) -> Result<PathBuf> {
    let mut path = folder.join(format!("{mark}-{}.{extension}", digest(bytes)));
    let mut number = 1;
    while fs::read(&path).is_ok_and(|stored| stored != bytes) {
        number += 1;
        path = folder.join(format!("{mark}-{number}-{}.{extension}", digest(bytes)));
    }
    write(&path, bytes, PLAIN)?;
    Ok(path)
}

pub fn remove_icon(path: &Path) -> Result<()> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_ours = fs::read(path).is_ok_and(|bytes| stem.ends_with(&digest(&bytes)));
    if is_ours { remove(path) } else { Ok(()) }
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..6])
}
