//! Cities' icons and shortcuts.

mod icons;
mod launchers;

use std::{fs, io::ErrorKind, sync::Mutex};

use base64::prelude::*;
use city_protocol::{
    city::City,
    commands::ShortcutsCall,
    frame::{self, Event},
    shortcut::Icon,
};
use city_store::files;
use serde::{Serialize, de::DeserializeOwned};

use self::launchers::Shortcuts;
use crate::{
    hub::{CityLocation, Hub, blocking},
    prelude::*,
};

const USUAL_SIZE: u32 = 256;

/// Held from reading a city's shortcuts until their list is saved.
static PLACING: Mutex<()> = Mutex::new(());

pub async fn answer(
    hub: Arc<Hub>,
    owner: Slug,
    city: Option<String>,
    call: ShortcutsCall,
) -> Result<Json> {
    blocking(move || {
        let city = find(&hub, &owner, city.as_deref())?;
        match call {
            ShortcutsCall::IconGet(input, reply) => {
                let icon = icons::of(&hub, &city)?;
                let png = BASE64_STANDARD.encode(icon.png(input.size.unwrap_or(USUAL_SIZE))?);
                reply.with(Icon {
                    png,
                    picture: matches!(icon, city_desktop::icon::Icon::Picture(_)),
                })
            }
            ShortcutsCall::IconSet(input, reply) => {
                icons::set(&city, input.picture.as_deref().map(full).transpose()?)?;
                logged(with_shortcuts(&hub, &city, Shortcuts::follow));
                let place = CityLocation { id: city.id, owner, path: city.path };
                hub.publish(&place, city_protocol::Actor::Owner, Event::CitiesChanged);
                reply.with(Nothing {})
            }
            ShortcutsCall::ShortcutsList(_, reply) => {
                reply.with(with_shortcuts(&hub, &city, |all| Ok(all.list()))?)
            }
            ShortcutsCall::ShortcutsMake(which, reply) => {
                let (hall, to) =
                    (which.hall == Some(true), which.to.as_deref().map(full).transpose()?);
                reply.with(with_shortcuts(&hub, &city, |all| all.make(hall, to))?)
            }
            ShortcutsCall::ShortcutsRemove(which, reply) => {
                let (hall, to) =
                    (which.hall == Some(true), which.to.as_deref().map(full).transpose()?);
                reply.with(with_shortcuts(&hub, &city, |all| all.remove(hall, to))?)
            }
        }
    })
    .await
}

/// Brings all shortcuts up to date with their cities, now and whenever a city changes.
pub async fn keep_up(hub: Arc<Hub>) {
    loop {
        let shared = hub.clone();
        logged(blocking(move || follow_all(&shared)).await);
        hub.cities_changed.notified().await;
    }
}

fn follow_all(hub: &Hub) -> Result<()> {
    for place in launchers::places(hub)? {
        // An archived city's shortcuts wait as they are for it to come back.
        if let Ok(city) = find(hub, &place.owner, Some(place.id.as_str()))
            .or_else(|_| find(hub, &place.owner, place.path.to_str()))
            && city.id == place.id
        {
            logged(with_shortcuts(hub, &city, Shortcuts::follow));
        }
    }
    Ok(())
}

fn with_shortcuts<'a, T>(
    hub: &'a Hub,
    city: &'a City,
    work: impl FnOnce(&mut Shortcuts<'a>) -> Result<T>,
) -> Result<T> {
    let _alone = locked(&PLACING);
    let mut shortcuts = Shortcuts::read(hub, city)?;
    let done = work(&mut shortcuts);
    // What was written before a failure is ours to remove later.
    shortcuts.save().and(done)
}

/// Reads a city without starting its writer, since a list of cities asks for every icon.
fn find(hub: &Hub, owner: &Slug, query: Option<&str>) -> Result<City> {
    let open = query.and_then(|query| hub.open_city(&query.parse::<CityId>().ok()?));
    match (open.filter(|open| open.location().owner == *owner && open.is_there()), query) {
        (Some(open), _) => {
            let CityLocation { id, path, .. } = open.location();
            Ok(hub.home_of(id, owner).open(path)?.city().clone())
        }
        (None, Some(query)) => hub.home(owner).find(query),
        (None, None) => hub.home(owner).selected(),
    }
}

fn full(path: &Path) -> Result<&Path> {
    if path.is_absolute() {
        return Ok(path);
    }
    let message = format!("“{}” is not a full path.", path.display());
    Err(Error::new(Code::InvalidInput, message, "Give it whole, from the top of the disk."))
}

/// A file of the core's own, beside the cities' private folders so that it outlasts a reset.
struct Register(PathBuf);

impl Register {
    fn named(hub: &Hub, name: &str) -> Self {
        Self(frame::runtime_folder(&hub.config.home).join(name))
    }

    /// A damaged one starts afresh: emblems are chosen again, and shortcuts are known by their marks.
    fn read<T: DeserializeOwned + Default>(&self) -> Result<T> {
        match fs::read(&self.0) {
            Ok(bytes) => Ok(serde_json::from_slice(&bytes).unwrap_or_default()),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(T::default()),
            Err(cause) => Err(Error::io("read", &self.0, cause)),
        }
    }

    fn write(&self, value: &impl Serialize) -> Result<()> {
        files::write_private(&self.0, &serde_json::to_vec(value).map_err(Error::internal)?)
    }
}
