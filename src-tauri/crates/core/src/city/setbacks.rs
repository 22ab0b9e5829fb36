//! Faults in a city's records that the owner settles with one step: a database that was rebuilt,
//! journals from an older copy, and a `city.yml` that is lost.

use city_protocol::{
    Result,
    backup::{Setback, SetbackKind},
    city::{Audit, Fault},
    conversation::Outcome,
};
use city_store::database::Durability;

use super::{OpenCity, features::FEATURES, turns};
use crate::logged;

/// All that is wrong with the city's files, its journals, its database and the settings.
pub fn faults(city: &OpenCity) -> Vec<Fault> {
    let own = city.files.faults().iter().chain(city.journals.faults()).cloned();
    own.chain(city.database.notices()).chain(city.hub.settings_faults()).collect()
}

pub fn setbacks(city: &OpenCity) -> Vec<Setback> {
    let older = city.journals.older().cloned();
    let all = [
        (SetbackKind::LostSettings, city.files.lost_settings().into_iter().collect()),
        (SetbackKind::OlderJournal, older.collect()),
        (SetbackKind::Database, city.database.notices()),
    ];
    let of_kind =
        |(kind, faults): (_, Vec<_>)| faults.into_iter().map(move |fault| Setback { kind, fault });
    all.into_iter().flat_map(of_kind).collect()
}

/// Has a folder that was put back under a running core show at once, and not at the next `verify`.
pub fn notice_shortened_journals(city: &mut OpenCity) {
    if city.journals.has_shrunk() {
        logged(audit(city));
    }
}

/// Rebuilds a database that has been damaged under the writer. Turns go on, and what the writer
/// holds in memory is stored again.
pub fn keep_database_sound(city: &mut OpenCity) {
    if logged(city.database.keep_sound()) != Some(true) {
        return;
    }
    logged(city.database.transaction(Durability::Synced, |database| {
        for stale in database.unfinished_mail()?.iter().filter(|it| !turns::is_in_mailbox(city, it))
        {
            database.finish_mail(&stale.id, &Outcome::Stopped)?;
        }
        turns::all_mail(city).try_for_each(|mail| database.put_mail(mail))?;
        city.journals.store_again(database)
    }));
    turns::read_meter(city);
}

/// Reads every journal from disk again, and holds it against what this core wrote.
pub fn audit(city: &mut OpenCity) -> Result<Audit> {
    city.refresh();
    city.database.doubt();
    keep_database_sound(city);
    let (journals, events) = city.journals.verify(&city.database)?;
    FEATURES.iter().for_each(|feature| feature.journals_loaded(city.effects()));
    city.changed = true;
    let mut faults = faults(city);
    faults.extend(FEATURES.iter().flat_map(|feature| feature.audit(city.view())));
    Ok(Audit { ok: faults.is_empty(), journals, events, faults, setbacks: self::setbacks(city) })
}
