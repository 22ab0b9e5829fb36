//! A folder that others can write, such as one that `git pull` fills. Nothing leads out of it.

use std::{
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use cap_std::{
    ambient_authority,
    fs::{Dir, Metadata, OpenOptions},
};
use city_protocol::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{Flaw, sheet::CHRONICLE};

const MIB: u64 = 1024 * 1024;
const MAX_DEPTH: usize = 8;

/// Paths in it are relative, with `/` between their parts.
pub struct Folder {
    dir: Dir,
    path: PathBuf,
}

/// Tells that a file has changed, without reading it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stamp(u64, Option<u64>);

impl Stamp {
    fn of(file: &Metadata) -> Self {
        let since =
            file.modified().ok().and_then(|at| at.into_std().duration_since(UNIX_EPOCH).ok());
        Self(file.len(), since.map(|since| since.as_nanos() as u64))
    }
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let dir = Dir::open_ambient_dir(path, ambient_authority());
        Ok(Self {
            dir: dir.map_err(|cause| Error::io("open", path, cause))?,
            path: path.to_owned(),
        })
    }

    /// A folder in this one, made if it is missing.
    pub fn make(&self, name: &str) -> Result<Self> {
        let path = self.path.join(name);
        if self.dir.symlink_metadata(name).is_ok_and(|found| !found.is_dir()) {
            return Err(Error::io("use", &path, "it is a link or a file, and must be a folder"));
        }
        let dir = self.dir.create_dir_all(name).and_then(|()| self.dir.open_dir(name));
        Ok(Self { dir: dir.map_err(|cause| Error::io("create", &path, cause))?, path })
    }

    pub fn stamp(&self, path: &str) -> Option<Stamp> {
        self.dir.symlink_metadata(path).ok().as_ref().map(Stamp::of)
    }

    /// Where a link leads, if that is inside. Anything else is where it is.
    pub fn followed(&self, path: &str) -> String {
        let real = self.dir.canonicalize(path).ok();
        real.and_then(|real| Some(real.to_str()?.replace('\\', "/"))).unwrap_or(path.to_owned())
    }

    /// Every file at or below a path, but those whose names begin with a dot.
    pub fn files(&self, path: &str) -> Vec<String> {
        let place = if path.is_empty() { "." } else { path };
        match self.dir.symlink_metadata(place) {
            Ok(found) if !found.is_dir() => vec![path.to_owned()],
            Ok(_) if path.matches('/').count() < MAX_DEPTH => {
                let entries = self.dir.read_dir(place).into_iter().flatten().flatten();
                let below = entries.filter_map(|entry| {
                    let name =
                        entry.file_name().into_string().ok().filter(|it| !it.starts_with('.'))?;
                    let below = if path.is_empty() { name } else { format!("{path}/{name}") };
                    let is_file = entry.file_type().is_ok_and(|it| it.is_file());
                    Some(if is_file { vec![below] } else { self.files(&below) })
                });
                below.flatten().collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn names(&self, path: &str) -> Vec<String> {
        let entries = self.dir.read_dir(path).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    /// A file's text exactly as it is.
    pub fn raw(&self, path: &str) -> Result<Option<String>, Flaw> {
        let unreadable = |cause: io::Error| Flaw::new(format!("It cannot be read: {cause}."));
        let file = match self.dir.symlink_metadata(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            file => file.map_err(unreadable)?,
        };
        let limit = match path {
            CHRONICLE => 256,
            "contracts/routing_stats.yml" | "index.md" | "reservations.yml" => 16,
            _ => 1,
        };
        if !file.is_file() {
            return Err(Flaw::new("It is a link, or no ordinary file."));
        } else if file.len() > limit * MIB {
            return Err(Flaw::new(format!("It is larger than {limit} MiB.")));
        }
        let mut bytes = Vec::new();
        let read = self.dir.open(path).and_then(|it| it.take(limit * MIB).read_to_end(&mut bytes));
        read.map_err(unreadable)?;
        String::from_utf8(bytes).map(Some).map_err(|_| Flaw::new("It must be saved as UTF-8."))
    }

    /// A file's text with no BOM and no CR. An empty one counts as missing: a crash can leave that.
    pub fn text(&self, path: &str) -> Result<Option<String>, Flaw> {
        let Some(raw) = self.raw(path)?.filter(|raw| !raw.is_empty()) else { return Ok(None) };
        let text = city_files::text::decode_lossily(raw.as_bytes()).replace("\r\n", "\n");
        match text.lines().zip(1..).find(|(line, _)| line.starts_with("<<<<<<< ")) {
            Some((_, line)) => {
                let message =
                    "It has a merge conflict. Keep what you want of each side.".to_owned();
                Err(Flaw { line: Some(line), message })
            }
            None => Ok(Some(text)),
        }
    }

    /// Replaces a file in one step. It keeps its mode.
    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
        let draft = format!("{folder}/.{name}.tmp");
        let attempt = || {
            self.dir.create_dir_all(folder)?;
            let kept = self.dir.metadata(path).ok().map(|was| was.permissions());
            city_files::confined::write(&self.dir, &draft, path, text.as_bytes(), kept)
        };
        self.did("write", path, attempt())
    }

    pub fn append(&self, path: &str, text: &str) -> Result<()> {
        let file = self.dir.open_with(path, OpenOptions::new().append(true));
        self.did("write", path, file.and_then(|mut file| file.write_all(text.as_bytes())))
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        self.did("remove", path, self.dir.remove_file(path))
    }

    fn did(&self, doing: &str, path: &str, outcome: io::Result<()>) -> Result<()> {
        outcome.map_err(|cause| Error::io(doing, &self.path.join(path), cause))
    }
}
