//! Which repositories an agent may have made, and so given hooks and settings of its choosing.

use std::fs;

use city_mounts::worktrees::common_folder;
use city_protocol::frame;
use sha2::{Digest, Sha256};

use crate::city::features::prelude::*;

/// A mark for each folder that held no repository when an agent began to work in it. They are for
/// all cities, since two may share a folder.
pub struct Origins(PathBuf);

impl Origins {
    pub fn in_home(home: &Path) -> Self {
        Self(frame::runtime_folder(home).join("made-by-agents"))
    }

    fn mark(&self, folder: &Path) -> PathBuf {
        self.0.join(hex::encode(&Sha256::digest(folder.as_os_str().as_encoded_bytes())[..16]))
    }

    /// Before an agent can write in a folder that holds no repository.
    pub fn doubt(&self, folder: &Path) -> Result<()> {
        let mark = self.mark(folder);
        let made = fs::create_dir_all(&self.0).and_then(|()| fs::write(&mark, ""));
        made.map_err(|cause| Error::io("write", &mark, cause))
    }

    /// Once it can write there no more.
    pub fn settle(&self, folder: &Path) -> Result<()> {
        if has_repository(folder) {
            return self.doubt(folder);
        }
        fs::remove_file(self.mark(folder)).ok();
        Ok(())
    }

    /// For a mount, or a submodule of one.
    pub fn is_owners(&self, checkout: &Path) -> bool {
        let common = common_folder(checkout).unwrap_or_default();
        let top = common.ancestors().find(|it| it.ends_with(".git")).and_then(Path::parent);
        [checkout].into_iter().chain(top).all(|folder| !self.mark(folder).exists())
    }
}

pub fn has_repository(folder: &Path) -> bool {
    folder.join(".git").symlink_metadata().is_ok()
}
