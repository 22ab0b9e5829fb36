//! Taking in the rows of `reservations.yml`. The file can end only what it began.

use city_polis::format::{reservations::Row, slug};
use city_protocol::{Actor, Result};
use city_rules::{
    ledger::Event,
    reservation::{Hold, Why, check_count},
};

use super::import::refusal;
use crate::{
    city::{Caller, Writer},
    now,
};

impl Writer {
    pub(super) fn import_reservations(&mut self, path: &str, rows: &[Row]) -> Result<()> {
        let holder =
            |row: &Row| slug(&row.citizen).and_then(|name| self.speaker(&name)).map(Actor::Agent);
        let rows: Vec<_> =
            rows.iter().filter(|row| !row.in_journal).map(|row| (holder(row), row)).collect();
        let annals = self.annals()?;
        let ours = annals.reservations.holds().iter();
        let released = ours
            .filter(|it| annals.imports.has_reservation(&it.agent, it.reserved_at))
            .filter_map(|hold| {
                let own = rows.iter().filter(|(agent, _)| agent.as_ref() == Some(&hold.agent));
                let caller = Caller::new(hold.agent.clone(), None);
                let listed = own
                    .flat_map(|(_, row)| &row.paths)
                    .filter_map(|it| self.spot_for(&caller, it).ok());
                let (listed, mut spots) = (listed.collect::<Vec<_>>(), hold.spots.clone());
                spots.retain(|spot| listed.iter().all(|it| it.place != spot.place));
                (!spots.is_empty()).then(|| Hold { spots, ..hold.clone() }.ended(Why::Asked))
            });
        released.collect::<Vec<_>>().into_iter().try_for_each(|event| self.take(event))?;

        for (agent, row) in
            rows.into_iter().filter(|(_, row)| row.expires_at.is_none_or(|at| at > now()))
        {
            let agent = agent
                .ok_or_else(|| refusal(format!("`{}` is not an external agent.", row.citizen)));
            if let Err(error) = agent.and_then(|agent| self.import_reservation(agent, row)) {
                self.decline(path, error.message)?;
            }
        }
        Ok(())
    }

    fn import_reservation(&mut self, agent: Actor, row: &Row) -> Result<()> {
        let (annals, caller) = (self.annals()?, Caller::new(agent.clone(), None));
        check_count(row.paths.len())?;
        let spots = row.paths.iter().map(|path| match annals.reservations.listed(&agent, path) {
            Some(spot) => Ok(spot.clone()),
            None => self.spot_for(&caller, path),
        });
        let mut spots = spots.collect::<Result<Vec<_>>>()?;
        // Times are in whole seconds, so two rows may share one.
        spots.retain(|spot| !annals.imports.places(&agent, row.reserved_at).contains(&spot.place));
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
        let event = annals.reservations.reserve(hold, now())?;
        self.take(event)?;
        self.take(Event::Reserved { agent, at: row.reserved_at, places })
    }
}
