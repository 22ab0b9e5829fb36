//! The owner's one step that settles a setback. It may close the city and open it again.

use city_protocol::{
    backup::{AcceptSetbacks, Accepted, SetbackKind},
    commands::CityVerify,
};
use city_store::database::Mail;

use crate::{city::OpenCity, home::announce, hub::Hub, overview::ask, prelude::*};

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
    let settle = move |city: &mut OpenCity| {
        if settings {
            city.base.files.put_back_settings()?;
        }
        if database {
            city.base.database.dismiss_notices()?;
        }
        city.overview_changed();
        Ok((city.files.city().clone(), city.turns.meter().is_paused_by_owner()))
    };
    let (city, was_paused) = writer.run(settle).await?;
    if !journals {
        return Ok(Accepted { setbacks, backup: None, paused: was_paused });
    }

    let _alone = hub.rearranging.lock().await;
    let (home, target) = (hub.home_of(&city.id, &city.owner), city.clone());
    let backup = hub.while_closed(&city, move || home.accept_older_journals(&target)).await?;
    // What the older journals still ask of agents shows only now that they are loaded.
    let lift_needless_pause = move |city: &mut OpenCity| {
        let starts_a_turn = |mail: &Mail| mail.wakes() && city.files.is_launched(&mail.to);
        let is_busy = city.turns.all_mail().any(starts_a_turn);
        if !was_paused && !is_busy && city.turns.meter().is_paused_by_owner() {
            city.turns.resume(&city.base)?;
        }
        city.overview_changed();
        Ok(city.turns.meter().is_paused_by_owner())
    };
    let paused = hub.open(&city)?.run(lift_needless_pause).await?;
    announce(hub, &city);
    Ok(Accepted { setbacks, backup, paused })
}
