//! What only a city's one writer does with its files: keeping track of it, and mending `city.yml`.

use super::CityFiles;
use crate::{Seen, database::Database, home::RUNTIME, prelude::*, settings::Settings};

impl CityFiles {
    /// Opens the city's database, and remembers the city from now on. `is_new_here` says that it
    /// had no private folder a moment ago.
    pub fn open_database(&mut self, is_new_here: bool) -> Result<Database> {
        let id = &self.city().id;
        let (private, mark) = (self.home.private_folder(id), format!("{id} has had a database"));
        // It is kept outside the private folder, so that it outlives the loss of that.
        let seen = || Seen::read(&self.home.root().join(RUNTIME));
        let database = match is_new_here && seen().has(&mark) {
            true => Database::open_again(&private)?,
            false => Database::open(&private)?,
        };
        self.home.remember(&self.settings.good)?;
        self.is_remembered = true;
        seen().mark(&mark).and(Ok(database))
    }

    /// The fault of a `city.yml` that is empty or gone, and can be put back.
    pub fn lost_settings(&self) -> Option<Fault> {
        self.settings.fault.as_ref()?;
        Settings::read(&self.city().path, &self.home).ok()?.lost
    }

    pub fn put_back_settings(&mut self) -> Result<()> {
        if self.lost_settings().is_some() {
            self.settings.good.file.save()?;
            self.reload();
        }
        Ok(())
    }
}
