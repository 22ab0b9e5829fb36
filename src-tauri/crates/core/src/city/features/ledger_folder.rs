//! Where the ledger is. That is known on this computer alone, so that a city which comes from
//! elsewhere cannot name a folder to be written.

use std::{cell::OnceCell, fs};

use city_polis::{FOLDER, Folder};
use city_store::files;

use super::prelude::*;

const FILE: &str = "ledger.json";

#[derive(Default)]
pub struct Memory(OnceCell<Option<PathBuf>>);

/// The repository of the city that has this private folder.
pub fn repository_of(private: &Path) -> Option<PathBuf> {
    serde_json::from_slice(&fs::read(private.join(FILE)).ok()?).ok()
}

/// The real path of the folder that holds the ledger, unless that is the city's.
pub fn repository(city: &CityView) -> Option<&Path> {
    let read = || repository_of(city.private_folder());
    city.own::<Memory>().0.get_or_init(read).as_deref()
}

pub fn root(city: &CityView) -> PathBuf {
    repository(city).unwrap_or(&city.location().path).join(FOLDER)
}

pub fn make(city: &CityView) -> Result<Folder> {
    Folder::open(repository(city).unwrap_or(&city.location().path))?.make(FOLDER)
}

pub fn set_repository(city: &mut Effects, to: PathBuf) -> Result<()> {
    let json = serde_json::to_vec(&to).map_err(Error::internal)?;
    files::write_private(&city.private_folder().join(FILE), &json)?;
    city.own_mut::<Memory>().0 = Some(to).into();
    Ok(())
}
