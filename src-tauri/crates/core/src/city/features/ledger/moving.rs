//! Moving the ledger into a repository, and keeping agents from writing it there.

use std::fs;

use city_polis::FOLDER;
use city_runtimes::Launch;
use city_store::files;

use super::{Memory, rounds::MANIFEST};
use crate::city::features::{
    ledger_folder::{self, repository},
    prelude::*,
};

/// Refuses to leave a repository whose ledger is still there.
pub fn check_ledger_move(city: &CityView, to: &Path) -> Result<()> {
    city.files().check_writable()?;
    let Some(from) = repository(city).filter(|it| *it != to && it.join(FOLDER).exists()) else {
        return Ok(());
    };
    let message = format!("{} keeps its ledger in {}.", city.files().city().name, from.display());
    Err(Error::new(
        Code::Conflict,
        message,
        "A city has one ledger. Use another city for this folder.",
    ))
}

pub fn move_ledger(city: &mut Effects, to: PathBuf, adopted: bool) -> Result<()> {
    check_ledger_move(city, &to)?;
    if repository(city) == Some(&to) {
        return Ok(());
    }
    city.own_mut::<Memory>().rounds = None;
    let own = city.location().path.join(FOLDER);
    fs::remove_file(city.private_folder().join(MANIFEST)).ok();
    if own.exists() {
        let backups = city.location().path.join(".backups");
        let aside =
            backups.join(format!("{FOLDER}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S")));
        files::create_private_folder(&backups)?;
        fs::rename(&own, aside).map_err(|cause| Error::io("move", &own, cause))?;
    }
    ledger_folder::set_repository(city, to)?;
    super::tend_ledger(city, if adopted { "adopted polis" } else { "founded polis" }, "")
}

/// An agent that could write a ledger could speak for any external agent.
pub fn guard_ledger(city: &CityView, launch: &mut Launch) {
    let root = ledger_folder::root(city);
    let mut ledgers = Vec::new();
    for folder in launch.folders.iter_mut().filter(|folder| folder.access == Access::Write) {
        if folder.path.starts_with(&root) {
            folder.access = Access::Read;
        } else if repository(city).is_some() && root.starts_with(&folder.path) {
            ledgers.extend(ledger_folder::make(city).ok().map(|_| root.clone()));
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
