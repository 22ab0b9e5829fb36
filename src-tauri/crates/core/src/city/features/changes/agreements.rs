//! The folders in which the owner lets agents change what cannot be brought back.
//!
//! They are kept with the city's private files, so a city from elsewhere brings none along.

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_protocol::{Error, Result};

pub struct Agreements(PathBuf);

impl Agreements {
    pub fn of(private_folder: &Path) -> Self {
        Self(private_folder.join("agreed-to-loss.json"))
    }

    /// A list that cannot be read agrees to nothing.
    pub fn folders(&self) -> Vec<PathBuf> {
        serde_json::from_slice(&fs::read(&self.0).unwrap_or_default()).unwrap_or_default()
    }

    pub fn set(&self, folder: &Path, agreed: bool) -> Result<()> {
        let mut folders = self.folders();
        folders.retain(|it| it != folder);
        folders.extend(agreed.then(|| folder.to_owned()));
        let bytes = serde_json::to_vec_pretty(&folders).map_err(Error::internal)?;
        city_store::files::write_private(&self.0, &bytes)
    }
}
