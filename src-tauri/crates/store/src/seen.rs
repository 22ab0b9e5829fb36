//! What the owner has seen and allowed on this computer, such as a command line.
//!
//! It lies in the city's private folder, and no backup or export holds it. So a city that comes from
//! elsewhere cannot vouch for itself.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use city_protocol::adoption::{Finding, FindingKind};
use sha2::{Digest, Sha256};

use crate::prelude::*;

const FILE: &str = "seen.txt";
const FOREIGN: &str = "this city was made elsewhere";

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
        /// Every city's writer adds to the home folder's list.
        static MARKING: Mutex<()> = Mutex::new(());
        if !self.has(what) {
            let _alone = MARKING.lock().unwrap_or_else(PoisonError::into_inner);
            *self = Self::read(files::folder_of(&self.path));
            let hash = hash(what);
            let lines = self.hashes.iter().chain([&hash]).map(|hash| format!("{hash}\n"));
            files::write_private(&self.path, lines.collect::<String>().as_bytes())?;
            self.hashes.insert(hash);
        }
        Ok(())
    }

    pub(crate) fn is_foreign(&self) -> bool {
        self.has(FOREIGN)
    }

    /// Nothing takes this back.
    pub(crate) fn mark_foreign(private_folder: &Path) -> Result<()> {
        files::create_private_folder(private_folder)?;
        Self::read(private_folder).mark(FOREIGN)
    }
}

pub(crate) fn finding(agent: &Agent, kind: FindingKind, what: &str, text: String) -> Finding {
    Finding {
        id: hash(&format!("{}\n{what}\n{text}", agent.slug)),
        agent: agent.slug.clone(),
        holds: matches!(kind, FindingKind::Command | FindingKind::Permission),
        what: what.to_owned(),
        kind,
        text,
    }
}

fn hash(what: &str) -> String {
    hex::encode(Sha256::digest(what))
}
