//! Where the original tool keeps cities, besides the folder of the owner who is here now.

use std::{
    ffi::OsString,
    sync::{Mutex, PoisonError},
};

use super::hub;
use crate::{
    backups::tree::{self, Tree},
    prelude::*,
    settings::{MARKS, Settings},
};

/// The owner's name comes from their git address, so one person may have had several.
pub fn other_owners(home: &Home) -> Vec<Home> {
    let names = tree::names_in(home.root()).unwrap_or_default();
    let owners = names.iter().filter_map(|name| name.to_str()?.parse::<Slug>().ok());
    let others = owners.filter(|it| it != home.owner() && names::owner_slug(it.as_str()) == *it);
    others.map(|owner| home.of(&owner)).filter(|other| other.folder().is_dir()).collect()
}

/// The cities that are kept outside the home folder, each with its owner.
pub fn registered(home: &Home) -> Vec<(Slug, PathBuf)> {
    let text = flat::read_text(&home.expand(Path::new("~/.config/agents-city/cities")));
    // The list lies outside any home folder, and a scratch one must not take those cities in.
    let usual = || targets::real(&home.expand(Path::new("~/.agents-city")));
    let Some(text) = text.ok().filter(|_| targets::real(home.root()) == usual()) else {
        return Vec::new();
    };
    let entry = |line: &str| match line.split_once('\t') {
        Some((owner, path)) => (names::owner_slug(owner), home.expand(Path::new(path.trim()))),
        None => (home.owner().clone(), home.expand(Path::new(line.trim()))),
    };
    let entries = text.lines().map(entry);
    entries.filter(|(_, path)| path.is_absolute()).collect()
}

/// The first layout had one city, in the home folder itself. This moves it to `<owner>/home`, after
/// a backup, as the tool's later versions do.
pub fn lift_flat_city(home: &Home) -> Result<()> {
    static LIFTING: Mutex<()> = Mutex::new(());
    let root = home.root();
    let is_flat = || MARKS.iter().any(|mark| root.join(mark).is_file());
    if !is_flat() || files::is_taken(&root.join(".layout-v2")) {
        return Ok(());
    }
    let _alone = LIFTING.lock().unwrap_or_else(PoisonError::into_inner);
    let city = Settings::read(root, home).map_err(|fault| flat::damaged(&fault))?.city;
    let place = home.of(&city.owner).folder().join("home");
    if !is_flat() || files::is_taken(&place.join(MARKS[0])) {
        return Ok(());
    }
    hub::check_stopped(root, &city.id, &city.name)?;

    let is_its_own = |name: &OsString| {
        let is_folder = ["agents", "deliberations", "domains", "roles"].iter().any(|it| name == it);
        is_folder || !name.to_string_lossy().starts_with('.') && root.join(name).is_file()
    };
    let mut names: Vec<_> = tree::names_in(root)?.into_iter().filter(is_its_own).collect();
    Tree::of(root, names.clone()).copy(&files::backup_path(root, "legacy-flat")?)?;
    files::create_private_folder(&place)?;
    // What marks the root as a city goes last, so that a move that was cut short is taken up again.
    names.sort_by_key(|name| (name == MARKS[0], MARKS.iter().any(|mark| name == mark)));
    names.iter().try_for_each(|name| files::relocate(&root.join(name), &place.join(name)))
}
