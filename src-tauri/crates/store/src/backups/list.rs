//! `<owner>/.backups/<name>/`: a copy of a city in `city/`, and of its database in `private/`.

use std::cmp::Reverse;

use city_protocol::{
    Time,
    backup::{Backup, BackupReason, PlacedCity},
};

use super::{
    LEDGER_PLACE, copy_private, private_records,
    site::Site,
    tree::{self, Links, Tree},
};
use crate::{
    card, database,
    original::layout,
    prelude::*,
    settings::{self, Settings},
};

const LABEL: &str = "backup.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Label {
    city: CityId,
    name: String,
    reason: BackupReason,
    taken_at: Time,
    links: Links,
}

impl Label {
    fn read(backup: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(backup.join(LABEL)).ok()?).ok()
    }
}

impl Home {
    /// Gives the backup's folder, which is whole or absent.
    pub(crate) fn back_up(&self, city: &City, reason: BackupReason) -> Result<PathBuf> {
        let home = self.of(&city.owner);
        let site = Site::new(&home, None)?;
        let (draft, copy) = (site.city(), site.city().join("city"));
        let mut links = Tree::of(&city.path, self.contents(city)?).copy(&copy)?;
        links.retain(|path, target| path.to_str().and(target.to_str()).is_some());
        // These two are written through a link, so it is their text that must be kept.
        for file in [city.path.join(settings::FILE), card::path(city)] {
            let name = PathBuf::from(file.file_name().unwrap_or_default());
            if file.is_file() && links.remove(&name).is_some() {
                let text = fs::read(&file).map_err(|cause| Error::io("read", &file, cause))?;
                files::write_private(&copy.join(name), &text)?;
            }
        }
        if reason != BackupReason::Adoption {
            copy_private(&self.private_folder(&city.id), &draft.join("private"))?;
        }
        let taken_at = jiff::Timestamp::now().into();
        let label =
            Label { city: city.id.clone(), name: city.name.clone(), reason, taken_at, links };
        let label = serde_json::to_vec_pretty(&label).map_err(Error::internal)?;
        files::write_private(&draft.join(LABEL), &label)?;
        let path = files::backup_path(&home.folder(), &format!("before-{reason}-{}", city.slug))?;
        files::relocate(&draft, &path).and(Ok(path))
    }

    /// Newest first.
    pub fn backups(&self) -> Vec<Backup> {
        let mut backups = Vec::new();
        for home in layout::other_owners(self).iter().chain([self]) {
            let folder = home.folder().join(files::BACKUPS);
            let names = tree::names_in(&folder).unwrap_or_default();
            backups.extend(names.iter().filter_map(|name| home.backup_in(folder.join(name))));
        }
        backups.sort_by_key(|backup| Reverse(backup.taken_at));
        backups
    }

    fn backup_in(&self, path: PathBuf) -> Option<Backup> {
        // The original tool's reset leaves a `city/` too, with no label.
        let unlabelled = || {
            let folder = Some(path.join("city")).filter(|it| settings::is_city(it))?;
            let City { id, name, .. } = Settings::read(&folder, self).ok()?.city;
            let taken_at =
                jiff::Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok()?;
            let (reason, taken_at) = (BackupReason::Reset, taken_at.into());
            Some(Label { city: id, name, reason, taken_at, links: Links::new() })
        };
        let Label { city, name, reason, taken_at, .. } = Label::read(&path).or_else(unlabelled)?;
        let (city_id, city_name) = (city, name);
        let name = path.file_name()?.to_str()?.to_owned();
        Some(Backup { name, path, city_id, city_name, reason, taken_at })
    }

    /// Every copy of a city's private folder that the home folder holds.
    pub fn private_copies(&self, city: &CityId) -> Vec<PathBuf> {
        let backups = self.backups().into_iter().filter(|backup| backup.city_id == *city);
        let left_behind = self.private_folder(city).join(files::BACKUPS);
        let names = tree::names_in(&left_behind).unwrap_or_default();
        let left_behind = names.into_iter().map(|name| left_behind.join(name));
        let all = backups.map(|backup| backup.path.join("private")).chain(left_behind);
        all.filter(|folder| folder.is_dir()).collect()
    }

    /// Finds a backup by its name or path.
    pub fn backup(&self, query: &str) -> Result<Backup> {
        let found = self.backups().into_iter().find(|it| it.name == query || it.path == *query);
        found.ok_or_else(|| {
            let message = format!("There is no backup {}.", names::quoted(query));
            Error::new(Code::NotFound, message, "`agents-city backups` lists them.")
                .owner_hint("Choose one from the list of backups.")
        })
    }

    pub fn newest_backup(&self, city: &City) -> Result<Backup> {
        self.backups().into_iter().find(|backup| backup.city_id == city.id).ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("{} has no backup.", names::quoted(&city.name)),
                "An archived city comes back with `agents-city cities restore`, and an exported \
                 one with `agents-city import`.",
            )
            .owner_hint("An archived city can be restored, and an exported one imported.")
        })
    }

    /// Puts a backup in the place of its city, or beside the others if that is gone. The backup stays.
    pub fn put_back(&self, backup: &Backup, city: Option<&City>) -> Result<PlacedCity> {
        if city.is_none() && self.archived().iter().any(|it| it.id == backup.city_id) {
            let message = format!("{} is archived.", names::quoted(&backup.city_name));
            let hint = "Restore the city first, and then its backup.";
            return Err(Error::new(Code::Conflict, message, hint));
        }
        let owner = files::folder_of(files::folder_of(&backup.path)).file_name();
        let home = self.of(&names::owner_slug(&owner.unwrap_or_default().to_string_lossy()));
        let site = Site::new(&home, city)?;
        let mut links = Tree::whole(&backup.path.join("city"))?.copy(&site.city())?;
        links.extend(Label::read(&backup.path).into_iter().flat_map(|label| label.links));
        tree::put_links(&site.city(), &links)?;
        let is_taken = self.has_lost_its_ledger(backup);
        let private = backup.path.join("private");
        let mut names = private_records(&private);
        names.retain(|name| !is_taken || name != LEDGER_PLACE);
        Tree::of(&private, names).copy(&site.private())?;
        let paused = database::pause_if_busy(&site.private())?;
        match city {
            Some(city) => site.replace(&home, city, BackupReason::Restore, paused),
            None => site.add(&home, &backup.city_id, &home.free_name(&backup.city_name), paused),
        }
    }

    /// Whether another city has since taken its repository's ledger, which can have only one keeper.
    fn has_lost_its_ledger(&self, backup: &Backup) -> bool {
        let place = |private: PathBuf| fs::read(private.join(LEDGER_PLACE)).ok();
        let Some(own) = place(backup.path.join("private")) else { return false };
        let mut others = self.cities().0.into_iter().filter(|city| city.id != backup.city_id);
        others.any(|city| place(self.private_folder(&city.id)).as_ref() == Some(&own))
    }
}
