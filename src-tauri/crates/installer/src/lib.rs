//! Fetches a runtime from its maker's package, or a model from its hub, and checks it.
//!
//! [`Pins`] say which packages make a [`Release`], and [`install`] puts them in a new folder.
//! Nothing in a package is run.

mod models;
mod pins;
mod registry;
mod unpack;
mod web;

use std::{
    fs,
    io::{self, ErrorKind, Read, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result, machine::InstallStage};
use tempfile::TempDir;

pub use self::{
    models::ModelHub,
    pins::{Pins, Platform, Release},
    registry::Registry,
    web::web_client,
};

/// Dropping it removes its folder, so an install that is given up at any point leaves nothing.
#[derive(Debug)]
pub struct Unpacked {
    folder: TempDir,
    pub program: PathBuf,
}

impl Unpacked {
    pub fn keep(self) {
        drop(self.folder.keep());
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub stage: InstallStage,
    /// In bytes.
    pub received: u64,
    /// Of the packages whose download has begun, unless the registry does not say.
    pub expected: Option<u64>,
}

/// Installs a release in a new folder in `parent`. `watch` is called often, and may cancel.
pub fn install(
    release: &Release,
    registry: &Registry,
    parent: &Path,
    mut watch: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Unpacked> {
    let unwritten = |cause| unwritten(parent, cause);
    let mut report = |progress| watch(progress).continue_value().ok_or_else(cancelled);
    fs::create_dir_all(parent).map_err(unwritten)?;
    let folder = TempDir::with_prefix_in(release.prefix(), parent).map_err(unwritten)?;

    let mut progress =
        Progress { stage: InstallStage::Downloading, received: 0, expected: Some(0) };
    let mut archives = Vec::new();
    for package in &release.packages {
        let download = registry.open(package)?;
        progress.expected = progress.expected.zip(download.size).map(|(sum, size)| sum + size);
        archives.push(download.save(parent, |bytes| {
            progress.received += bytes;
            report(progress)
        })?);
    }

    progress.stage = InstallStage::Unpacking;
    for (package, archive) in release.packages.iter().zip(archives) {
        let place = folder.path().join(&package.place);
        unpack::unpack(&package.name, archive, package.only, &place, || report(progress))?;
    }

    let program = folder.path().join(&release.program);
    if !program.is_file() {
        return Err(refused(&release.packages[0].name, "it holds no program"));
    }
    unpack::make_runnable(&program).map_err(unwritten)?;
    Ok(Unpacked { folder, program })
}

pub fn cancelled() -> Error {
    Error::new(Code::WrongState, "The install was cancelled.", "Nothing was changed.")
}

/// Like `io::copy`, but it tells a bad source from a bad disk, and shows each piece on its way.
fn copy(
    mut from: impl Read,
    (to, place): (&mut fs::File, &Path),
    unread: impl Fn(io::Error) -> Error,
    mut each: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut buffer = vec![0; 128 << 10];
    while let count @ 1.. = from.read(&mut buffer).map_err(&unread)? {
        each(&buffer[..count])?;
        to.write_all(&buffer[..count]).map_err(|cause| unwritten(place, cause))?;
    }
    Ok(())
}

fn unwritten(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::new(
            Code::Io,
            "The disk is full, so nothing was installed.",
            "Make room for about 700 MB, then try again.",
        ),
        _ => Error::io("write", path, cause),
    }
}

/// `why` completes "… was not installed, because …".
fn refused(package: &str, why: impl std::fmt::Display) -> Error {
    Error::new(
        Code::Damaged,
        format!("The download of {package} was not installed, because {why}."),
        "Try again. If it happens again, try another network: this one may change downloads.",
    )
}

fn too_large(package: &str) -> Error {
    let message = format!("{package} is far larger than any runtime, so it was not installed.");
    Error::new(Code::TooLarge, message, "Install the runtime by its maker's own guide.")
}
