//! Taking in the rows of `reservations.yml`. The file can end only what it began.

use city_polis::format::{reservations::Row, slug};
use city_rules::{
    ledger::Event,
    reservation::{Hold, Why, check_count},
};

use super::{
    citizens,
    import::{self, refusal},
};
use crate::city::features::{prelude::*, reservations};

pub fn import_reservations(city: &mut Effects, path: &str, rows: &[Row]) -> Result<()> {
    let recorded = city.recorded()?;
    let holder = |row: &Row| {
        slug(&row.citizen)
            .and_then(|name| citizens::speaker(city, recorded, &name))
            .map(Actor::Agent)
    };
    let rows: Vec<_> =
        rows.iter().filter(|row| !row.in_journal).map(|row| (holder(row), row)).collect();
    let ours = recorded.reservations.holds().iter();
    let released = ours
        .filter(|it| recorded.imports.has_reservation(&it.agent, it.reserved_at))
        .filter_map(|hold| {
            let own = rows.iter().filter(|(agent, _)| agent.as_ref() == Some(&hold.agent));
            let caller = Caller::new(hold.agent.clone(), None);
            let listed = own
                .flat_map(|(_, row)| &row.paths)
                .filter_map(|it| reservations::spot_for(city, &caller, it).ok());
            let (listed, mut spots) = (listed.collect::<Vec<_>>(), hold.spots.clone());
            spots.retain(|spot| listed.iter().all(|it| it.place != spot.place));
            (!spots.is_empty()).then(|| Hold { spots, ..hold.clone() }.ended(Why::Asked))
        });
    released.collect::<Vec<_>>().into_iter().try_for_each(|event| import::accept(city, event))?;

    let at = city.now();
    for (agent, row) in rows.into_iter().filter(|(_, row)| row.expires_at.is_none_or(|it| it > at))
    {
        let agent =
            agent.ok_or_else(|| refusal(format!("`{}` is not an external agent.", row.citizen)));
        if let Err(error) = agent.and_then(|agent| import_reservation(city, agent, row)) {
            import::decline(city, path, error.message)?;
        }
    }
    Ok(())
}

fn import_reservation(city: &mut Effects, agent: Actor, row: &Row) -> Result<()> {
    let (recorded, caller) = (city.recorded()?, Caller::new(agent.clone(), None));
    check_count(row.paths.len())?;
    let spots = row.paths.iter().map(|path| match recorded.reservations.listed(&agent, path) {
        Some(spot) => Ok(spot.clone()),
        None => reservations::spot_for(city, &caller, path),
    });
    let mut spots = spots.collect::<Result<Vec<_>>>()?;
    // Times are in whole seconds, so two rows may share one.
    spots.retain(|spot| !recorded.imports.places(&agent, row.reserved_at).contains(&spot.place));
    if spots.is_empty() {
        return Ok(());
    }
    let places = spots.iter().map(|spot| spot.place.clone()).collect();
    let hold = Hold {
        agent: agent.clone(),
        spots,
        note: row.note.clone(),
        task_id: None,
        reserved_at: row.reserved_at,
        expires_at: row.expires_at,
    };
    let event = recorded.reservations.reserve(hold, city.now())?;
    import::accept(city, event)?;
    import::accept(city, Event::Reserved { agent, at: row.reserved_at, places })
}
