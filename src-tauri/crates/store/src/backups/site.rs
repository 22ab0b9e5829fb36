//! Where a city is built before it takes its place.

use city_protocol::backup::{BackupReason, PlacedCity};
use tempfile::TempDir;

use super::{copy_private, is_record, manifest, private_records, tree};
use crate::{
    database,
    flat::{FlatFile, damaged},
    prelude::*,
    privacy,
    settings::{self, Settings},
};

/// Dropping it removes all that is left in it.
pub struct Site {
    folder: TempDir,
}

impl Site {
    /// It is on the disk of the city that it is to replace, so that the swap only renames.
    pub fn new(home: &Home, replacing: Option<&City>) -> Result<Self> {
        let parent = replacing.map_or_else(|| home.folder(), |city| city.path.clone());
        files::create_private_folder(&parent)?;
        let folder = tempfile::Builder::new().prefix(".founding-").tempdir_in(&parent);
        Ok(Self {
            folder: folder.map_err(|cause| Error::io("create a folder in", &parent, cause))?,
        })
    }

    pub fn city(&self) -> PathBuf {
        self.folder.path().join("city")
    }

    pub fn private(&self) -> PathBuf {
        self.folder.path().join("private")
    }

    pub fn settings(&self, home: &Home) -> Result<FlatFile> {
        let settings = Settings::read(&self.city(), home).map_err(|fault| damaged(&fault))?;
        settings.check_format()?;
        Ok(settings.file)
    }

    /// Makes it a city beside the owner's others, under a name that is free.
    pub fn add(self, home: &Home, id: &CityId, name: &str, paused: bool) -> Result<PlacedCity> {
        let _naming = home.lock();
        home.check_name(name, None)?;
        let slug = home.free_slug(&names::spoken_slug(name, "city"));
        let mut settings = self.settings(home)?;
        settings.set("id", id);
        settings.set("name", name);
        settings.set("slug", &slug);
        settings.save()?;

        // A city whose folder was deleted by hand has left its database behind.
        let private = home.private_folder(id);
        if private.join(manifest::DATABASE).exists() {
            copy_private(&private, &files::backup_path(&private, "left-behind")?)?;
        }
        clear(&private)?;
        copy_private(&self.private(), &private)?;
        let path = home.folder().join(slug.as_str());
        files::relocate(&self.city(), &path)?;
        Ok(PlacedCity { city: home.open(&path)?.city().clone(), backup: None, paused })
    }

    /// Puts it in the place of a city that no writer has open, which keeps its name and address.
    pub fn replace(
        self,
        home: &Home,
        city: &City,
        reason: BackupReason,
        paused: bool,
    ) -> Result<PlacedCity> {
        let going = home.to_replace(city)?;
        let mut settings = self.settings(home)?;
        settings.set("id", &city.id);
        settings.set("name", &city.name);
        settings.set("slug", &city.slug);
        if city.private {
            privacy::put_in(&mut settings, true);
        }
        settings.save()?;
        let backup = home.back_up(city, reason)?;

        let swap = || {
            // First, so that no crash leaves a database that knows of more than the journals hold.
            let private = home.private_folder(&city.id);
            clear(&private)?;
            // Its `city.yml` is never absent, so the city stays listed and can be restored.
            for name in going.iter().filter(|name| *name != settings::FILE) {
                let aside = self.folder.path().join("old");
                files::create_private_folder(&aside)?;
                files::relocate(&city.path.join(name), &aside.join(name))?;
            }
            for name in tree::names_in(&self.city())? {
                if name == settings::FILE || !files::is_taken(&city.path.join(&name)) {
                    files::relocate(&self.city().join(&name), &city.path.join(&name))?;
                }
            }
            copy_private(&self.private(), &private)
        };
        swap().map_err(|error| {
            let at = backup.display();
            error
                .with_hint(format!("The city is whole in its backup, {at}: restore that."))
                .owner_hint("The city is whole in its latest backup: restore that.")
        })?;
        Ok(PlacedCity { city: home.open(&city.path)?.city().clone(), backup: Some(backup), paused })
    }
}

impl Home {
    /// The entries that go when a city is replaced: never one that the owner put there.
    pub(super) fn to_replace(&self, city: &City) -> Result<Vec<std::ffi::OsString>> {
        self.read(&city.path)?.check_movable()?;
        database::check_format(&self.private_folder(&city.id))?;
        if city.demo {
            let hint = "Archive it, and start the demo again.";
            return Err(Error::new(Code::InvalidInput, "A demo city is not kept.", hint));
        }
        let mut going = tree::names_in(&city.path)?;
        going.retain(|name| is_record(city, name));
        let goes =
            |target: &&PathBuf| going.iter().any(|it| target.starts_with(city.path.join(it)));
        match self.mounted_in(city).iter().find(goes) {
            None => Ok(going),
            Some(target) => Err(Error::new(
                Code::Conflict,
                format!("{} is mounted, and is among the city's own files.", target.display()),
                "Take it from the agents that have it, then try again.",
            )),
        }
    }
}

fn clear(private: &Path) -> Result<()> {
    for path in private_records(private).iter().map(|name| private.join(name)) {
        if path.is_dir() { files::remove_folder(&path) } else { files::remove_file(&path) }?;
    }
    Ok(())
}
