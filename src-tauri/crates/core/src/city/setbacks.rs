//! Faults in a city's records that the owner settles with one step: a database that was rebuilt,
//! journals from an older copy, and a `city.yml` that is lost.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use city_protocol::{
    Nothing, Result, Slug,
    city::Fault,
    commands::CityVerify,
    conversation::Outcome,
    keeping::{AcceptSetbacks, Accepted, Setback, SetbackKind},
    matter::{Matter, Pending},
    usage::Pause,
};
use city_store::database::{Database, Durability, Mail};

use super::{Writer, annals::JOURNAL, office::Office, records::journal_name};
use crate::{home::announce, hub::Hub, logged, overview::ask};

const SOUND: &str = " All that is there is sound, as in an older copy that was put back.";

/// The damaged journals that are only older, by name.
#[derive(Default)]
pub struct Setbacks {
    older: Vec<String>,
}

impl Setbacks {
    /// Finds which of the damaged journals are only older, and adds that to their faults.
    pub fn examine(
        &mut self,
        database: &Database,
        city: &Path,
        damaged: &mut BTreeMap<String, Fault>,
    ) -> Result<()> {
        self.older.clear();
        for (name, fault) in damaged.iter_mut().filter(|(_, fault)| fault.line.is_none()) {
            if database.older_end(city, name)?.is_some() {
                fault.message = format!("{}{SOUND}", fault.message.trim_end_matches(SOUND));
                self.older.push(name.clone());
            }
        }
        Ok(())
    }

    pub fn is_older(&self, journal: &str) -> bool {
        self.older.iter().any(|name| name == journal)
    }
}

/// All that is wrong with the city's files, its journals, its database and the settings.
pub fn faults(city: &Writer) -> Vec<Fault> {
    let own = city.files.faults().iter().chain(city.damaged.values()).cloned();
    own.chain(city.database.notices()).chain(city.hub.settings_faults()).collect()
}

pub fn list(city: &Writer) -> Vec<Setback> {
    let older = city.setbacks.older.iter().filter_map(|name| city.damaged.get(name).cloned());
    let all = [
        (SetbackKind::LostSettings, city.files.lost_settings().into_iter().collect()),
        (SetbackKind::OlderJournal, older.collect()),
        (SetbackKind::Database, city.database.notices()),
    ];
    let of_kind =
        |(kind, faults): (_, Vec<_>)| faults.into_iter().map(move |fault| Setback { kind, fault });
    all.into_iter().flat_map(of_kind).collect()
}

pub struct RecordsOffice;

impl Office for RecordsOffice {
    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let mut kinds: Vec<_> = list(city).iter().map(|setback| setback.kind).collect();
        kinds.dedup();
        let pending = |kind| {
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
            let (key, title, detail) = (format!("records/{kind}"), title.into(), detail.into());
            Pending { matter: Matter::Records, key, title, detail }
        };
        kinds.into_iter().map(pending).collect()
    }
}

/// Has a folder that was put back under a running core show at once, and not at the next `verify`.
pub fn notice_shortened_journals(city: &mut Writer) {
    let book = city.book.iter().map(|book| (JOURNAL.to_owned(), &book.journal));
    let open = city.committees.iter().filter(|(_, it)| !it.committee.record().status.is_over());
    let mut journals = book.chain(open.map(|(id, it)| (journal_name(id), &it.journal)));
    if journals.any(|(name, journal)| journal.has_shrunk() && !city.damaged.contains_key(&name)) {
        logged(city.audit());
    }
}

/// Rebuilds a database that has been damaged under the writer. Turns go on, and what the writer
/// holds in memory is stored again.
pub fn keep_database_sound(city: &mut Writer) {
    if logged(city.database.keep_sound()) != Some(true) {
        return;
    }
    logged(city.database.transaction(Durability::Synced, |database| {
        for stale in database.unfinished_mail()?.iter().filter(|it| !city.is_in_mailbox(it)) {
            database.finish_mail(&stale.id, &Outcome::Stopped)?;
        }
        let mut mails = city.desks.values().flat_map(|desk| desk.mails());
        mails.try_for_each(|mail| database.put_mail(mail))?;
        for (id, sitting) in city.committees.iter().filter(|(_, it)| it.journal.head().seq > 0) {
            database.set_head(&journal_name(id), sitting.journal.head())?;
            sitting.vault.iter().try_for_each(|(member, it)| database.seal(id, member, it))?;
        }
        city.book.iter().try_for_each(|book| database.set_head(JOURNAL, book.journal.head()))
    }));
    city.read_meter();
}

pub async fn accept(
    hub: &Arc<Hub>,
    owner: &Slug,
    query: Option<String>,
    input: AcceptSetbacks,
) -> Result<Accepted> {
    let writer = hub.city(owner, query).await?;
    let mut setbacks = ask::<CityVerify>(&writer, Nothing {}).await?.setbacks;
    setbacks.retain(|setback| input.kind.is_none_or(|kind| kind == setback.kind));
    let [settings, database, journals] =
        [SetbackKind::LostSettings, SetbackKind::Database, SetbackKind::OlderJournal]
            .map(|kind| setbacks.iter().any(|setback| setback.kind == kind));
    let settle = move |city: &mut Writer| {
        if settings {
            city.files.put_back_settings()?;
        }
        if database {
            city.database.dismiss_notices()?;
        }
        city.changed = true;
        Ok((city.files.city().clone(), city.paused() == Some(Pause::Owner)))
    };
    let (city, was_paused) = writer.visit(settle).await?;
    if !journals {
        return Ok(Accepted { setbacks, backup: None, paused: was_paused });
    }

    let _alone = hub.rearranging.lock().await;
    let (home, target) = (hub.home_of(&city.id, &city.owner), city.clone());
    let backup = hub.while_closed(&city, move || home.accept_older_journals(&target)).await?;
    // What the older journals still ask of agents shows only now that they are loaded.
    let lift_needless_pause = move |city: &mut Writer| {
        let starts_a_turn = |mail: &Mail| mail.wakes() && city.is_launched(&mail.to);
        let is_busy = city.desks.values().flat_map(|desk| desk.mails()).any(starts_a_turn);
        if !was_paused && !is_busy && city.paused() == Some(Pause::Owner) {
            city.resume()?;
        }
        city.changed = true;
        Ok(city.paused() == Some(Pause::Owner))
    };
    let paused = hub.open(&city)?.visit(lift_needless_pause).await?;
    announce(hub, &city);
    Ok(Accepted { setbacks, backup, paused })
}
