//! Which icon a city has: the picture in its folder, or else its emblem.

use std::{collections::HashMap, sync::Mutex};

use city_desktop::icon::{Colour, Emblem, Icon, Picture};
use city_protocol::city::City;
use city_store::files;

use super::Register;
use crate::{hub::Hub, prelude::*};

const PICTURE: &str = "city-icon.png";

/// Held while an emblem is chosen, so that two cities never take the same one.
static CHOOSING: Mutex<()> = Mutex::new(());

pub fn of(hub: &Hub, city: &City) -> Result<Icon> {
    let (path, colour) = (city.path.join(PICTURE), Colour::of(&city.colour));
    match path.exists().then(|| logged(Picture::read(&path, colour))).flatten() {
        Some(picture) => Ok(Icon::Picture(picture)),
        None => Ok(Icon::Emblem(emblem(hub, city)?, colour)),
    }
}

pub fn set(city: &City, picture: Option<&Path>) -> Result<()> {
    if !city.writable {
        let message = format!("{} is read-only, so its icon cannot change.", city.name);
        return Err(Error::new(Code::ReadOnly, message, "Its Hall says why, and what to do."));
    }
    let path = city.path.join(PICTURE);
    match picture {
        Some(picture) => {
            files::write(&path, &Picture::read(picture, Colour::of(&city.colour))?.to_png()?)
        }
        None => files::remove_file(&path),
    }
}

/// It is chosen once and then kept, so that no icon changes because another city came or went.
fn emblem(hub: &Hub, city: &City) -> Result<Emblem> {
    let _alone = locked(&CHOOSING);
    let register = Register::named(hub, "emblems.json");
    let mut emblems: HashMap<CityId, Emblem> = register.read()?;
    if let Some(kept) = emblems.remove(&city.id) {
        return Ok(kept);
    }
    let colour = Colour::of(&city.colour);
    if city.demo {
        return Ok(Emblem::choose(&city.id, colour, &[]));
    }
    let (cities, _) = hub.home(&city.owner).cities();
    let known = |other: &City| Some((Colour::of(&other.colour), emblems.get(&other.id)?.clone()));
    let neighbours: Vec<_> = cities.iter().filter_map(known).collect();
    let emblem = Emblem::choose(&city.id, colour, &neighbours);
    emblems.insert(city.id.clone(), emblem.clone());
    register.write(&emblems)?;
    Ok(emblem)
}
