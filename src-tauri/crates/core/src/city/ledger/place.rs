//! Where the ledger is. That is known on this computer alone, so that a city which comes from
//! elsewhere cannot name a folder to be written.

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_polis::{FOLDER, Folder};
use city_protocol::{Code, Error, Result, agent::Access};
use city_runtimes::Launch;
use city_store::files;

use super::rounds::MANIFEST;
use crate::city::Writer;

const FILE: &str = "ledger.json";

/// The repository of the city that has this private folder.
pub fn repository_of(private: &Path) -> Option<PathBuf> {
    serde_json::from_slice(&fs::read(private.join(FILE)).ok()?).ok()
}

impl Writer {
    pub(super) fn repository(&self) -> Option<&Path> {
        let read = || repository_of(&self.hub.private_folder(&self.place.id));
        self.ledger.repository.get_or_init(read).as_deref()
    }

    /// The real path of the folder that holds the ledger, unless that is the city's.
    pub(in crate::city) fn ledger_repository(&self) -> Option<PathBuf> {
        self.repository().map(Path::to_owned)
    }

    pub(in crate::city) fn ledger_root(&self) -> PathBuf {
        self.repository().unwrap_or(&self.place.path).join(FOLDER)
    }

    pub(super) fn make_ledger_folder(&self) -> Result<Folder> {
        Folder::open(self.repository().unwrap_or(&self.place.path))?.make(FOLDER)
    }

    /// Refuses to leave a repository whose ledger is still there.
    pub(crate) fn check_ledger_move(&self, to: &Path) -> Result<()> {
        self.files.check_writable()?;
        let Some(from) = self.repository().filter(|it| *it != to && it.join(FOLDER).exists())
        else {
            return Ok(());
        };
        let message = format!("{} keeps its ledger in {}.", self.files.city().name, from.display());
        Err(Error::new(
            Code::Conflict,
            message,
            "A city has one ledger. Use another city for this folder.",
        ))
    }

    pub(crate) fn move_ledger(&mut self, to: PathBuf, adopted: bool) -> Result<()> {
        self.check_ledger_move(&to)?;
        if self.repository() == Some(&to) {
            return Ok(());
        }
        self.ledger.rounds = None;
        let (private, own) =
            (self.hub.private_folder(&self.place.id), self.place.path.join(FOLDER));
        fs::remove_file(private.join(MANIFEST)).ok();
        if own.exists() {
            let backups = self.place.path.join(".backups");
            let aside = backups
                .join(format!("{FOLDER}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S")));
            files::create_private_folder(&backups)?;
            fs::rename(&own, aside).map_err(|cause| Error::io("move", &own, cause))?;
        }
        files::write_private(
            &private.join(FILE),
            &serde_json::to_vec(&to).map_err(Error::internal)?,
        )?;
        self.ledger.repository = Some(to).into();
        self.tend_ledger(if adopted { "adopted polis" } else { "founded polis" }, "")
    }

    /// An agent that could write a ledger could speak for any external agent.
    pub(super) fn guard_ledger(&self, launch: &mut Launch) {
        let root = self.ledger_root();
        let mut ledgers = Vec::new();
        for folder in launch.folders.iter_mut().filter(|folder| folder.access == Access::Write) {
            if folder.path.starts_with(&root) {
                folder.access = Access::Read;
            } else if self.repository().is_some() && root.starts_with(&folder.path) {
                ledgers.extend(self.make_ledger_folder().ok().map(|_| root.clone()));
            } else {
                // Such as the copy in a worktree, which a merge would bring home.
                ledgers.push(folder.path.join(FOLDER));
            }
        }
        ledgers.retain(|path| path.is_dir() && !path.is_symlink());
        ledgers.dedup();
        launch.folders.extend(
            ledgers.into_iter().map(|path| city_runtimes::Folder { path, access: Access::Read }),
        );
    }
}
