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

use super::{Memory, rounds::MANIFEST};
use crate::city::{effects::Effects, view::CityView};

const FILE: &str = "ledger.json";

/// The repository of the city that has this private folder.
pub fn repository_of(private: &Path) -> Option<PathBuf> {
    serde_json::from_slice(&fs::read(private.join(FILE)).ok()?).ok()
}

pub fn repository(city: &CityView) -> Option<&Path> {
    let read = || repository_of(&city.private_folder());
    city.own::<Memory>().repository.get_or_init(read).as_deref()
}

/// The real path of the folder that holds the ledger, unless that is the city's.
pub fn ledger_repository(city: &CityView) -> Option<PathBuf> {
    repository(city).map(Path::to_owned)
}

pub fn ledger_root(city: &CityView) -> PathBuf {
    repository(city).unwrap_or(&city.location().path).join(FOLDER)
}

pub fn make_ledger_folder(city: &CityView) -> Result<Folder> {
    Folder::open(repository(city).unwrap_or(&city.location().path))?.make(FOLDER)
}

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
    let (private, own) = (city.private_folder(), city.location().path.join(FOLDER));
    fs::remove_file(private.join(MANIFEST)).ok();
    if own.exists() {
        let backups = city.location().path.join(".backups");
        let aside =
            backups.join(format!("{FOLDER}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S")));
        files::create_private_folder(&backups)?;
        fs::rename(&own, aside).map_err(|cause| Error::io("move", &own, cause))?;
    }
    files::write_private(&private.join(FILE), &serde_json::to_vec(&to).map_err(Error::internal)?)?;
    city.own_mut::<Memory>().repository = Some(to).into();
    super::tend_ledger(city, if adopted { "adopted polis" } else { "founded polis" }, "")
}

/// An agent that could write a ledger could speak for any external agent.
pub fn guard_ledger(city: &CityView, launch: &mut Launch) {
    let root = ledger_root(city);
    let mut ledgers = Vec::new();
    for folder in launch.folders.iter_mut().filter(|folder| folder.access == Access::Write) {
        if folder.path.starts_with(&root) {
            folder.access = Access::Read;
        } else if repository(city).is_some() && root.starts_with(&folder.path) {
            ledgers.extend(make_ledger_folder(city).ok().map(|_| root.clone()));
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
