//! The commands that concern the whole home folder.

use city_protocol::{
    VERSION,
    city::{self, BrowserAddress, City, ListCities},
    commands::{CoreCall, Declaration, HomeCall},
    frame::{Event, Request},
};
use city_store::Home;
use sha2::{Digest, Sha256};

use crate::{
    backups, demo,
    hub::{CityLocation, Hub, blocking},
    install, ledgers, models, overview,
    prelude::*,
    providers, relay, setup, shortcuts,
};

pub async fn request(hub: Arc<Hub>, owner: Slug, request: Request) -> Result<Json> {
    let whole = json!([owner, request]);
    let command = Declaration::find(&request.command)?;
    let call = HomeCall::read(command.name, request.input)?;
    let (shared, city) = (hub.clone(), request.city);
    let answer = async {
        match call {
            HomeCall::Core(call) => answer(shared, owner, city, *call).await,
            HomeCall::Setup(call) => setup::answer(shared, owner, city, *call).await,
            HomeCall::Overview(call) => overview::answer(shared, owner, city, *call).await,
            HomeCall::Shortcuts(call) => shortcuts::answer(shared, owner, city, *call).await,
            HomeCall::Models(call) => models::answer(shared, *call).await,
            HomeCall::Providers(call) => providers::answer(shared, *call).await,
            HomeCall::Relay(call) => relay::answer(shared, owner, city, *call).await,
            HomeCall::Ledgers(call) => ledgers::answer(shared, owner, city, *call).await,
            HomeCall::Backups(call) => backups::answer(shared, owner, city, *call).await,
        }
    };
    if command.repeatable {
        return answer.await;
    }
    hub.replies.once(hex::encode(Sha256::digest(whole.to_string())), answer).await
}

async fn answer(hub: Arc<Hub>, owner: Slug, city: Option<String>, call: CoreCall) -> Result<Json> {
    use CoreCall::*;
    match call {
        CoreStatus(_, reply) => reply.with(city::CoreStatus {
            running: true,
            pid: std::process::id(),
            version: VERSION.to_owned(),
            owner,
            turns: hub.turns.count(),
        }),
        CoreStop(input, reply) => {
            if input.only_if_idle == Some(true) && hub.turns.count() > 0 {
                let hint = "Try again when the agents have finished.";
                return Err(Error::new(Code::WrongState, "An agent is in mid-turn.", hint));
            }
            hub.stopping.cancel();
            reply.with(Nothing {})
        }
        CoreBrowser(input, reply) => {
            let code = hub.browsers.issue_code(owner);
            let city = input.city.map(|id| format!("&city={id}")).unwrap_or_default();
            reply.with(BrowserAddress {
                url: format!("http://127.0.0.1:{}/#code={code}{city}", hub.port),
            })
        }
        Catalogue(_, reply) => reply.with(city_store::catalogue().clone()),
        RuntimesList(_, reply) => reply.with(hub.machine.runtimes().await),
        RuntimesCheck(input, reply) => {
            let (home, runtime) = (hub.home(&owner), input.runtime.clone());
            blocking(move || home.check_runtime_seen(&runtime, city.as_deref())).await?;
            reply.with(hub.machine.check(input.runtime).await?)
        }
        RuntimesPick(input, reply) => reply.with(hub.machine.pick(input).await?),
        RuntimesKey(input, reply) => {
            let runtime = input.runtime.clone();
            let stored = hub.machine.set_key(input).await;
            hub.revoke_in_cities().await;
            stored?;
            reply.with(hub.machine.check(runtime).await?)
        }
        RuntimesGateway(input, reply) => {
            let stored = hub.machine.use_gateway(&input.runtime).await;
            hub.revoke_in_cities().await;
            stored?;
            reply.with(hub.machine.check(input.runtime).await?)
        }
        RuntimesInstall(input, reply) => reply.with(install::install(&hub, input.runtime).await?),
        InstallsList(_, reply) => reply.with(hub.installs.under_way()),
        InstallsCancel(input, reply) => {
            hub.installs.cancel(&input.runtime).await;
            reply.with(Nothing {})
        }
        SignInStart(input, reply) => reply.with(hub.sign_ins.start(&hub, input.runtime).await?),
        SignInRead(input, reply) => reply.with(hub.sign_ins.read(input).await?),
        SignInAnswer(input, reply) => {
            hub.sign_ins.answer(input).await?;
            reply.with(Nothing {})
        }
        SignInType(input, reply) => {
            hub.sign_ins.type_keys(input).await?;
            reply.with(Nothing {})
        }
        SignInCancel(input, reply) => {
            hub.sign_ins.cancel(&input.runtime).await;
            reply.with(Nothing {})
        }
        CageCheck(_, reply) => {
            let cage = hub.machine.recheck_cage().await;
            hub.revoke_in_cities().await;
            reply.with(cage)
        }
        CageGet(_, reply) => reply.with(hub.machine.cage().await),
        CageAgree(input, reply) => {
            let cage = hub.machine.agree(input.agreed).await;
            hub.revoke_in_cities().await;
            reply.with(cage?)
        }
        SecretsCheck(_, reply) => {
            reply.with(blocking(move || Ok(hub.machine.preferences.secrets.status())).await?)
        }
        SettingsGet(_, reply) => reply.with(hub.machine.preferences.settings()),
        SettingsSet(input, reply) => {
            let machine = hub.machine.clone();
            let settings = blocking(move || machine.preferences.change(&input)).await?;
            hub.room.set_limit(settings.max_awake);
            hub.nudge_cities();
            reply.with(settings)
        }
        CitiesList(input, reply) => {
            reply.with(blocking(move || Ok(list(&hub, &owner, &input))).await?)
        }
        CitiesCreate(input, reply) => {
            reply.with(rearrange(&hub, &owner, move |home| home.create(&input)).await?)
        }
        CitiesRestore(input, reply) => {
            let restored = rearrange(&hub, &owner, move |home| home.restore(&input.name)).await?;
            hub.open(&restored)?;
            reply.with(restored)
        }
        CitiesUse(_, reply) => {
            let select = move |home: Home| {
                let city = home.chosen(city.as_deref())?;
                home.select(&city).and(Ok(city))
            };
            reply.with(rearrange(&hub, &owner, select).await?)
        }
        CitiesArchive(_, reply) => reply.with(archive(&hub, &owner, city).await?),
        DemoStart(input, reply) => {
            let city = demo::start(&hub, &owner, input.fast == Some(true)).await?;
            announce(&hub, &city);
            reply.with(city)
        }
    }
}

fn list(hub: &Hub, owner: &Slug, input: &ListCities) -> Vec<City> {
    let home = hub.home(owner);
    if input.archived == Some(true) {
        return home.archived();
    }
    let (mut cities, faults) = home.cities();
    for fault in faults {
        tracing::warn!("{}: {}", fault.path.display(), fault.message);
    }
    if input.demos == Some(true) {
        cities.extend(hub.demos(owner).iter().filter_map(|location| read(hub, location).ok()));
    }
    cities
}

fn read(hub: &Hub, location: &CityLocation) -> Result<City> {
    Ok(hub.home_of(&location.id, &location.owner).open(&location.path)?.city().clone())
}

pub async fn rearrange(
    hub: &Hub,
    owner: &Slug,
    change: impl FnOnce(Home) -> Result<City> + Send + 'static,
) -> Result<City> {
    let _alone = hub.rearranging.lock().await;
    let home = hub.home(owner);
    let city = blocking(move || change(home)).await?;
    announce(hub, &city);
    Ok(city)
}

async fn archive(hub: &Arc<Hub>, owner: &Slug, query: Option<String>) -> Result<City> {
    let writer = hub.city(owner, query).await?;
    let location = writer.location().clone();
    writer.close().await;
    let shared = hub.clone();
    let moved = rearrange(hub, owner, move |home| {
        let city = read(&shared, &location)?;
        if !city.demo {
            return home.archive(&city);
        }
        demo::remove(&shared.root_of(&city.id));
        Ok(city)
    });
    let moved = moved.await;
    hub.forget(&writer.location().id);
    moved
}

pub fn announce(hub: &Hub, city: &City) {
    hub.publish(&city.into(), Actor::Owner, Event::CitiesChanged);
}
