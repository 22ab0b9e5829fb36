//! The shortcuts that were made for one city.

use city_desktop::{
    icon::Icon,
    shortcut::{Desktop, Launcher, Made, spelt},
};
use city_protocol::{city::City, shortcut::Shortcut};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Register, icons};
use crate::{
    hub::{CityLocation, Hub},
    prelude::*,
};

const REGISTER: &str = "shortcuts.json";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Record {
    city: CityLocation,
    hall: bool,
    menu: bool,
    /// A digest of the name and icon that it shows.
    looks: String,
    made: Made,
}

pub struct Shortcuts<'a> {
    hub: &'a Hub,
    city: &'a City,
    /// Every city's, as they were read.
    stored: Vec<Record>,
    /// This city's, without those that the owner has deleted.
    own: Vec<Record>,
}

/// The cities that have shortcuts.
pub fn places(hub: &Hub) -> Result<Vec<CityLocation>> {
    let records: Vec<Record> = Register::named(hub, REGISTER).read()?;
    let mut places: Vec<_> = records.into_iter().map(|record| record.city).collect();
    places.dedup();
    Ok(places)
}

impl<'a> Shortcuts<'a> {
    pub fn read(hub: &'a Hub, city: &'a City) -> Result<Self> {
        let stored: Vec<Record> = Register::named(hub, REGISTER).read()?;
        let own = stored.iter().filter(|record| record.city.id == city.id);
        let own = own.filter(|record| record.made.is_there()).cloned().collect();
        Ok(Self { hub, city, stored, own })
    }

    /// Also removes the icons that no shortcut shows any longer.
    pub fn save(self) -> Result<()> {
        let (before, others): (Vec<_>, Vec<_>) =
            self.stored.into_iter().partition(|record| record.city.id == self.city.id);
        if before == self.own {
            return Ok(());
        }
        Register::named(self.hub, REGISTER).write(&[&others[..], &self.own].concat())?;
        let is_shown = |made: &Made| self.own.iter().any(|record| record.made.icon == made.icon);
        let before = before.iter().map(|record| &record.made);
        before.filter(|made| !is_shown(made)).try_for_each(Made::remove_icon)
    }

    pub fn list(&self) -> Vec<Shortcut> {
        self.own.iter().map(Record::shortcut).collect()
    }

    pub fn make(&mut self, hall: bool, to: Option<&Path>) -> Result<Vec<Shortcut>> {
        if self.city.demo {
            let message = "A demo city is thrown away when you leave it, so it gets no shortcut.";
            return Err(Error::new(Code::WrongState, message, "Create a city of your own first."));
        }
        let desktop = Desktop::here()?;
        let folders: Vec<&Path> = match to {
            Some(folder) => vec![folder],
            None => desktop.desktop.iter().chain(&desktop.menu).map(PathBuf::as_path).collect(),
        };
        if folders.is_empty() {
            let hint = "Choose a folder for the shortcut. On the command line, that is --to.";
            return Err(Error::new(Code::NotFound, "Your desktop's folder was not found.", hint));
        }
        let icon = icons::of(self.hub, self.city)?;
        folders.into_iter().map(|folder| self.place(&desktop, &icon, hall, folder)).collect()
    }

    pub fn remove(&mut self, hall: bool, from: Option<&Path>) -> Result<Vec<Shortcut>> {
        let is_meant =
            |record: &Record| record.hall == hall && from.is_none_or(|folder| record.is_in(folder));
        let mut removed = Vec::new();
        while let Some(index) = self.own.iter().position(is_meant) {
            self.own[index].made.remove()?;
            removed.push(self.own.remove(index).shortcut());
        }
        Ok(removed)
    }

    /// Writes again each shortcut that shows an old name or icon, or leads to where the home was.
    pub fn follow(&mut self) -> Result<()> {
        if self.own.is_empty() {
            return Ok(());
        }
        let icon = icons::of(self.hub, self.city)?;
        let looks = self.looks(&icon)?;
        let is_stale = |record: &&Record| record.looks != looks || !record.city.path.exists();
        let stale: Vec<_> = self.own.iter().filter(is_stale).cloned().collect();
        if stale.is_empty() {
            return Ok(());
        }
        let desktop = Desktop::here()?;
        let mut outcome = Ok(());
        // A folder that cannot be written holds up no other.
        for Record { hall, made, .. } in stale {
            let folder = made.path.parent().unwrap_or(&made.path);
            outcome = outcome.and(self.place(&desktop, &icon, hall, folder).map(drop));
        }
        outcome
    }

    fn place(
        &mut self,
        desktop: &Desktop,
        icon: &Icon,
        hall: bool,
        folder: &Path,
    ) -> Result<Shortcut> {
        let index = self.own.iter().position(|record| record.hall == hall && record.is_in(folder));
        let before = index.map(|index| &self.own[index].made);
        let made = desktop.place(&self.launcher(icon, hall)?, folder, before)?;
        let City { id, owner, path, .. } = self.city.clone();
        let (city, menu) =
            (CityLocation { id, owner, path }, desktop.menu.as_deref() == Some(folder));
        let record = Record { city, hall, menu, looks: self.looks(icon)?, made };
        let shortcut = record.shortcut();
        match index {
            Some(index) => self.own[index] = record,
            None => self.own.push(record),
        }
        Ok(shortcut)
    }

    /// A launcher has none of the shell's variables, so the shortcut says all that they would.
    fn launcher<'i>(&self, icon: &'i Icon, hall: bool) -> Result<Launcher<'i>> {
        let (config, City { id, name, owner, path, .. }) = (&self.hub.config, self.city);
        let home = spelt(&config.home)?;
        let is_listed = self.hub.home(owner).cities().0.iter().any(|listed| listed.id == *id);
        // A city outside the home folder is found only by its path.
        let city = if is_listed { id.to_string() } else { spelt(path)? };
        let mut arguments = vec!["hall", "--city", &city, "--owner", owner.as_str()];
        let usual = dunce::canonicalize(config.user_home.join(".agents-city")).ok();
        if usual.as_ref() != Some(&config.home) {
            arguments.extend(["--home", &home]);
        }
        arguments.extend(hall.then_some("--map"));

        let digest = hex::encode(&Sha256::digest(format!("{id} {home}"))[..6]);
        Ok(Launcher {
            mark: if hall { format!("{digest}-hall") } else { digest },
            name: if hall { format!("{name} (map)") } else { name.clone() },
            program: spelt(&config.program)?,
            arguments: arguments.into_iter().map(str::to_owned).collect(),
            icon,
        })
    }

    fn looks(&self, icon: &Icon) -> Result<String> {
        Ok(hex::encode(
            Sha256::new().chain_update(&self.city.name).chain_update(icon.png(64)?).finalize(),
        ))
    }
}

impl Record {
    fn shortcut(&self) -> Shortcut {
        Shortcut { path: self.made.path.clone(), hall: self.hall, menu: self.menu }
    }

    fn is_in(&self, folder: &Path) -> bool {
        let real = |folder| dunce::canonicalize(folder).ok();
        self.made.path.parent().is_some_and(|own| real(own) == real(folder))
    }
}
