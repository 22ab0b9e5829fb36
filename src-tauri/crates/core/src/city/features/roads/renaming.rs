//! Keeps the names on roads true. A remote city says its name in a greeting, and one in this home
//! folder is looked up whenever a city was renamed.

use std::sync::atomic::Ordering;

use city_rules::road::Neighbour;

use super::Memory;
use crate::city::features::prelude::*;

pub fn follow_local_names(city: &mut Effects) -> Result<()> {
    let (hub, name) = (super::hub(city).clone(), city.files().city().name.clone());
    let memory = city.own_mut::<Memory>();
    if memory.name.as_ref() != Some(&name) && memory.name.replace(name).is_some() {
        hub.renamings.fetch_add(1, Ordering::SeqCst);
        hub.nudge_cities();
    }
    let renamings = Some(hub.renamings.load(Ordering::SeqCst));
    if std::mem::replace(&mut memory.renamings, renamings) == renamings {
        return Ok(());
    }
    let mut roads = super::neighbours(city);
    roads.retain(|road| super::is_local(city, road));
    if roads.is_empty() {
        return Ok(());
    }
    for far in hub.home(&city.location().owner).cities().0 {
        if let Some(road) = roads.iter().find(|road| road.id == far.id.as_str()) {
            rename_road(city, road, far.name)?;
        }
    }
    Ok(())
}

pub fn rename_road(city: &mut Effects, road: &Neighbour, name: String) -> Result<()> {
    let renamed = Neighbour { name, ..road.clone() }.tidied();
    if let Some(renamed) = renamed.filter(|it| it != road && city.files().city().writable) {
        city.edit(|files| files.set_road(&renamed))?;
        city.mark_changed(Topic::Roads, None);
    }
    Ok(())
}
