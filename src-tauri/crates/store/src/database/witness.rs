//! A small file beside the database that repeats what its damage must not undo: which database it
//! is, how far it had come, the pause and the day's spending.

use std::{fs::OpenOptions, io::Write};

use city_protocol::usage::Spend;

use super::{Brake, Durability, json, layout::WITNESS};
use crate::prelude::*;

/// It is padded to one size and written in place, which needs no room on a full disk.
const SIZE: usize = 1024;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    /// No two databases have the same.
    pub salt: String,
    /// How many synced transactions the database has had.
    pub age: i64,
    pub brake: Brake,
    /// The day of the latest turn, and what was spent since it began.
    pub spent: Option<(String, Spend)>,
}

impl Witness {
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(WITNESS)).ok()?).ok()
    }

    pub fn write(&self, folder: &Path, durability: Durability) -> Result<()> {
        let (path, text) = (folder.join(WITNESS), format!("{:SIZE$}", json(self)?));
        if !fs::metadata(&path).is_ok_and(|file| file.len() == text.len() as u64) {
            return files::write_private(&path, text.as_bytes());
        }
        let attempt = || {
            let mut file = OpenOptions::new().write(true).open(&path)?;
            file.write_all(text.as_bytes())?;
            match durability {
                Durability::Synced => city_files::sync_data(&file),
                Durability::Derived => Ok(()),
            }
        };
        attempt().map_err(|cause| Error::io("write", &path, cause))
    }
}
