//! What the home folder remembers of each city outside the city itself: where it is, and its last
//! good `city.yml`. So a slip in that file cannot turn a city into a new one.

use crate::{
    backups::tree,
    flat::FlatFile,
    home::RUNTIME,
    prelude::*,
    privacy,
    settings::{self, Settings},
};

const PLACE: &str = "place.json";
pub const LAST_GOOD: &str = "last-good-city.yml";

#[derive(Debug, Serialize, Deserialize)]
pub struct Whereabouts {
    pub id: CityId,
    pub owner: Slug,
    pub path: PathBuf,
}

impl Home {
    /// Where each city that has been made or opened here last was, whoever owns it.
    pub fn whereabouts(&self) -> Vec<Whereabouts> {
        let folder = self.private_folders();
        let read =
            |name| serde_json::from_slice(&fs::read(folder.join(name).join(PLACE)).ok()?).ok();
        let stored = tree::names_in(&folder).unwrap_or_default().into_iter().filter_map(read);
        stored.map(|it: Whereabouts| Whereabouts { path: self.follow(it.path), ..it }).collect()
    }

    /// Where a city's stored path now leads. A city goes with its home folder, whether that was
    /// moved or copied.
    pub(crate) fn follow(&self, stored: PathBuf) -> PathBuf {
        let moved = || {
            let former_home = stored.parent()?.parent()?;
            let here = self.root().join(stored.strip_prefix(former_home).ok()?);
            let was_in_a_home = !stored.exists() || former_home.join(RUNTIME).is_dir();
            (was_in_a_home && here.is_dir()).then(|| targets::real(&here))
        };
        moved().unwrap_or(stored)
    }

    pub(crate) fn remember(&self, settings: &Settings) -> Result<()> {
        let (id, owner, path) = (&settings.city.id, &settings.city.owner, &settings.city.path);
        let now = Whereabouts { id: id.clone(), owner: owner.clone(), path: path.clone() };
        files::create_private_folder(&self.private_folder(id))?;
        let json = serde_json::to_string(&now).map_err(Error::internal)?;
        if write_if_changed(&self.private_folder(id).join(PLACE), &json)? {
            for former in self.whereabouts().iter().filter(|it| it.path == *path && it.id != *id) {
                let stale = self.private_folder(&former.id).join(PLACE);
                fs::remove_file(&stale).map_err(|cause| Error::io("remove", &stale, cause))?;
            }
        }
        self.keep_last_good(settings)
    }

    pub(crate) fn keep_last_good(&self, settings: &Settings) -> Result<()> {
        // So that a line that was written by hand, or came with the city, cannot be taken out by hand.
        if privacy::is_in(&settings.file) {
            self.mark_private(&settings.city.id, true)?;
        }
        if !settings.has_our_format() || settings.lost.is_some() {
            return Ok(());
        }
        let path = self.private_folder(&settings.city.id).join(LAST_GOOD);
        write_if_changed(&path, &settings.file.text()).map(drop)
    }

    pub(crate) fn last_good(&self, city: &CityId) -> Option<String> {
        flat::read_to_edit(&self.private_folder(city).join(LAST_GOOD)).ok()
    }

    /// The city that was last in this folder, unless it has since been renamed or archived.
    pub(crate) fn last_seen_in(&self, folder: &Path) -> Option<CityId> {
        let mut here = self.whereabouts().into_iter().filter(|it| it.path == folder);
        here.find(|it| !is_elsewhere(&it.id, files::folder_of(folder))).map(|it| it.id)
    }
}

fn is_elsewhere(city: &CityId, owners_folder: &Path) -> bool {
    let holds_it = |folder: PathBuf| {
        let path = folder.join(settings::FILE);
        let id =
            flat::read_text(&path).ok().and_then(|text| FlatFile::plain(&path, &text).word("id"));
        id.is_some_and(|id| id == city.as_str())
    };
    [owners_folder.to_owned(), owners_folder.join(files::BACKUPS)].iter().any(|parent| {
        tree::names_in(parent).unwrap_or_default().iter().any(|name| holds_it(parent.join(name)))
    })
}

fn write_if_changed(path: &Path, text: &str) -> Result<bool> {
    let has_changed = !fs::read(path).is_ok_and(|stored| stored == text.as_bytes());
    if has_changed {
        files::write_private(path, text.as_bytes())?;
    }
    Ok(has_changed)
}
