//! What the owner has seen and allowed on this computer, such as a command line.
//!
//! It lies in the city's private folder, and no backup or export holds it. So a city that comes from
//! elsewhere cannot vouch for itself.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use city_protocol::Result;
use sha2::{Digest, Sha256};

use crate::files;

const FILE: &str = "seen.txt";

/// Only hashes are kept, since a command line may hold a password.
#[derive(Debug, Default)]
pub struct Seen {
    path: PathBuf,
    hashes: BTreeSet<String>,
}

impl Seen {
    /// A file that cannot be read vouches for nothing.
    pub fn read(private_folder: &Path) -> Self {
        let path = private_folder.join(FILE);
        let text = fs::read_to_string(&path).unwrap_or_default();
        Self { path, hashes: text.lines().map(str::to_owned).collect() }
    }

    pub fn has(&self, what: &str) -> bool {
        self.hashes.contains(&hash(what))
    }

    pub fn mark(&mut self, what: &str) -> Result<()> {
        if !self.has(what) {
            let hash = hash(what);
            let lines = self.hashes.iter().chain([&hash]).map(|hash| format!("{hash}\n"));
            files::write_private(&self.path, lines.collect::<String>().as_bytes())?;
            self.hashes.insert(hash);
        }
        Ok(())
    }
}

fn hash(what: &str) -> String {
    hex::encode(Sha256::digest(what))
}
