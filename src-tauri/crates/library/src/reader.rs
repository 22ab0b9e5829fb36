//! One agent's way into the library.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use city_documents::{Document, Unread};
use city_mounts::{Problem, locate};
use city_protocol::{
    Result,
    agent::{Mount, MountKind},
};

use crate::{
    Library,
    indexer::{Indexer, Wanted, slashed},
    trouble::Trouble,
};

/// Its methods block, some of them for many seconds.
pub struct Reader {
    pub(crate) library: Arc<Library>,
    pub(crate) mounts: Vec<Mount>,
}

/// A file or folder in a mount, by a path that has no link in it.
#[derive(Clone, PartialEq)]
pub struct Within<'m> {
    pub mount: &'m Mount,
    pub path: PathBuf,
}

impl Within<'_> {
    pub fn name(&self) -> String {
        named(self.mount, &slashed(&self.path))
    }

    pub fn real(&self) -> PathBuf {
        real(self.mount, &self.path)
    }
}

/// `mount/path`, as agents and the owner write it.
pub fn named(mount: &Mount, path: &str) -> String {
    if path.is_empty() { mount.name.to_string() } else { format!("{}/{path}", mount.name) }
}

pub fn real(mount: &Mount, path: &Path) -> PathBuf {
    if mount.kind == MountKind::File { mount.target.clone() } else { mount.target.join(path) }
}

impl Reader {
    pub(crate) fn find(&self, written: &str) -> Result<Within<'_>, Trouble> {
        self.resolve(locate::locate(&self.mounts, written).ok_or(Problem::NoMount)?)
    }

    pub(crate) fn resolve<'m>(
        &self,
        place: locate::MountPath<'m, '_>,
    ) -> Result<Within<'m>, Trouble> {
        let path = match city_mounts::resolve(place, self.library.hidden()) {
            Err(Problem::NoFile) => self.look_alike(place)?.ok_or(Problem::NoFile)?,
            found => found?,
        };
        Ok(Within { mount: place.mount, path })
    }

    /// The one folder that is written, or else every mount.
    pub(crate) fn scope(&self, written: Option<&str>) -> Result<Vec<Within<'_>>> {
        match written.filter(|written| !matches!(*written, "." | "/" | "mounts")) {
            Some(path) => Ok(vec![self.find(path).map_err(|why| why.error(path, "opened"))?]),
            None => Ok(self.mounts.iter().map(|mount| Within { mount, path: "".into() }).collect()),
        }
    }

    /// The scans that are `wanted` are recognised first, as far as a tool's patience allows.
    pub(crate) fn document(&self, file: &Within, wanted: Wanted) -> Result<Document, Trouble> {
        self.indexer_of(file)?.document(&file.path, wanted)
    }

    pub(crate) fn indexer_of(&self, file: &Within) -> Result<Arc<Indexer>, Unread> {
        let indexer =
            self.library.indexer(&file.mount.target).inspect_err(|it| tracing::warn!("{it}"));
        indexer.or(Err(Unread::Unavailable))
    }
}
