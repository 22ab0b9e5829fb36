//! Faults in a city's records that the owner settles with one step: a database that was rebuilt,
//! journals from an older copy, and a `city.yml` that is lost.

use city_protocol::{
    backup::{Setback, SetbackKind},
    city::{Audit, Fault},
    commands::Returns,
    matter::Matter,
    overview::NeedSubject,
};
use city_store::database::Durability;

use super::{
    OpenCity,
    features::FEATURES,
    journals::Sound,
    pending::Pending,
    slow::{self, Reply},
};
use crate::prelude::*;

/// All that is wrong with the city's files, its journals, its database and the settings.
pub fn faults(city: &OpenCity) -> Vec<Fault> {
    let own = city.files.faults().into_iter().chain(city.journals.faults().cloned());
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

/// One for each kind of setback, and for each other fault.
pub fn pending(setbacks: &[Setback], faults: &[Fault]) -> Vec<Pending> {
    let of_kind = |Setback { kind, .. }: &Setback| {
        let (title, detail) = match kind {
            SetbackKind::Database => (
                "This city's conversations had to be recovered",
                "City Hall saved all that it could. The latest messages may be missing.",
            ),
            SetbackKind::OlderJournal => (
                "This city's records are from an earlier time",
                "Its folder may have been put back from a copy. Work waits until you accept that.",
            ),
            SetbackKind::LostSettings => (
                "This city's settings file is empty or gone",
                "Its last good settings are in use, and can be put back.",
            ),
        };
        Pending::about(Matter::Records, format!("records/{kind}"), title, detail)
    };
    let others =
        faults.iter().enumerate().filter(|(_, it)| setbacks.iter().all(|s| s.fault != **it));
    let others = others.map(|(index, fault)| {
        let earlier = faults[..index].iter().filter(|it| it.path == fault.path).count();
        let (key, about) = (
            format!("fault/{}/{earlier}", fault.path.display()),
            NeedSubject::Fault { fault: fault.clone() },
        );
        Pending::new(about, key, "A file cannot be used", &fault.message)
    });
    setbacks.iter().map(of_kind).chain(others).collect()
}

/// Has a folder that was put back under a running core show at once, and not at the next `verify`.
pub fn notice_shortened_journals(city: &mut OpenCity) {
    if city.journals.has_shrunk() {
        city.base.database.doubt();
        logged(audit(city, &Sound::default()));
    }
}

/// Rebuilds a database that has been damaged under the writer. Turns go on, and what the writer
/// holds in memory is stored again.
pub fn keep_database_sound(city: &mut OpenCity) {
    if logged(city.base.database.keep_sound()) != Some(true) {
        return;
    }
    logged(city.database.transaction(Durability::Synced, |database| {
        city.turns.store_again(database)?;
        city.journals.store_again(database)
    }));
    city.turns.meter_mut().read_again(&city.base);
}

/// Takes a backup on another thread, if there is anything new.
pub fn back_up_database(city: &OpenCity) {
    logged(city.database.forget_old_replies());
    if let Some(database) = logged(city.database.aside()).flatten() {
        slow::spawn(city, || logged(database.back_up()), |_, _| ());
    }
}

/// Reads the database and every journal from disk again, and holds them against what this core wrote.
pub fn verify(city: &mut OpenCity, reply: Returns<Audit>) -> Result<Reply> {
    let database = logged(city.database.aside()).flatten();
    if database.is_none() {
        city.database.doubt();
    }
    let journals = city.journals.rereading();
    let read = move || {
        if let Some(database) = database {
            database.check();
        }
        journals()
    };
    slow::then(read, |city, sound| reply.with(audit(city, &sound)?).map(Reply::Now))
}

fn audit(city: &mut OpenCity, sound: &Sound) -> Result<Audit> {
    city.refresh();
    keep_database_sound(city);
    let (journals, events) = city.base.journals.verify(&city.base.database, sound)?;
    FEATURES.iter().for_each(|feature| feature.journals_loaded(city.effects()));
    city.overview_changed();
    let mut faults = faults(city);
    faults.extend(FEATURES.iter().flat_map(|feature| feature.audit(city.view())));
    Ok(Audit { ok: faults.is_empty(), journals, events, faults, setbacks: self::setbacks(city) })
}
