//! Resetting, restoring, exporting and importing cities.

use city_protocol::{
    backup::{CityReset, ImportCity, PlacedCity},
    city::City,
    commands::BackupsCall,
};
use city_store::Home;

use crate::{
    city::accept,
    home::announce,
    hub::{Hub, blocking},
    prelude::*,
};

pub async fn answer(
    hub: Arc<Hub>,
    owner: Slug,
    city: Option<String>,
    call: BackupsCall,
) -> Result<Json> {
    use BackupsCall::*;
    let home = hub.home(&owner);
    let (shared, query) = (hub.clone(), city.clone());
    let chosen = move |home: &Home| -> Result<City> {
        let city = home.chosen(query.as_deref())?;
        Ok(City { demo: shared.is_demo(&city.id), ..city })
    };
    match call {
        CitiesReset(input, reply) => {
            let plan = blocking(move || home.plan_reset(&chosen(&home)?)).await?;
            reply.with(if input.dry_run == Some(true) { plan } else { reset(&hub, plan).await? })
        }
        BackupsList(_, reply) => reply.with(blocking(move || Ok(home.backups())).await?),
        BackupsRestore(input, reply) => {
            let find = move || {
                let (backup, city) = match input.backup {
                    Some(query) => home.backup(&query).map(|backup| (backup, None))?,
                    None => {
                        chosen(&home).and_then(|it| Ok((home.newest_backup(&it)?, Some(it))))?
                    }
                };
                let listed = || home.cities().0.into_iter().find(|it| it.id == backup.city_id);
                let city = city.or_else(listed);
                Ok((backup, city))
            };
            let (backup, city) = blocking(find).await?;
            let put_back =
                move |home: Home, city: Option<City>| home.put_back(&backup, city.as_ref());
            reply.with(place(&hub, &owner, city, put_back).await?)
        }
        CityAccept(input, reply) => reply.with(accept(&hub, &owner, city, input).await?),
        CitiesExport(input, reply) => {
            let city = blocking(move || chosen(&home)).await?;
            let home = hub.home_of(&city.id, &city.owner);
            reply.with(blocking(move || home.export(&city, &input)).await?)
        }
        CitiesPreview(input, reply) => {
            reply.with(blocking(move || home.preview(&input.file)).await?)
        }
        CitiesImport(input, reply) => reply.with(import(&hub, &owner, input).await?),
    }
}

async fn reset(hub: &Arc<Hub>, CityReset { city, .. }: CityReset) -> Result<CityReset> {
    // Its writer adopts a city of the original tool.
    hub.open(&city)?;
    let _alone = hub.rearranging.lock().await;
    let (home, target) = (hub.home(&city.owner), city.clone());
    let done = hub.while_closed(&city, move || home.reset(&target)).await;
    announce(hub, &city);
    done
}

async fn import(hub: &Arc<Hub>, owner: &Slug, input: ImportCity) -> Result<PlacedCity> {
    let mut replacing = None;
    if input.replace == Some(true) {
        let (home, file) = (hub.home(owner), input.file.clone());
        let clash = blocking(move || home.preview(&file)).await?.clash;
        replacing = Some(clash.ok_or_else(|| {
            let message = "This file is not a backup of any of your cities, so it replaces none.";
            Error::new(Code::NotFound, message, "Import it as a new city.")
        })?);
    }
    place(hub, owner, replacing, move |home, city| home.import(&input, city.as_ref())).await
}

/// Puts a city in the place of another, or beside the others.
async fn place(
    hub: &Arc<Hub>,
    owner: &Slug,
    replacing: Option<City>,
    work: impl FnOnce(Home, Option<City>) -> Result<PlacedCity> + Send + 'static,
) -> Result<PlacedCity> {
    let _alone = hub.rearranging.lock().await;
    let (home, city) = (hub.home(owner), replacing.clone());
    let placed = match &replacing {
        Some(replaced) => hub.while_closed(replaced, move || work(home, city)).await?,
        None => {
            hub.close_vanished().await;
            blocking(move || work(home, city)).await?
        }
    };
    hub.open(&placed.city)?;
    announce(hub, &placed.city);
    Ok(placed)
}
