//! The owner's own providers: adding and finding them, and giving one to an agent.

pub mod address;
mod choosing;
mod server;
mod trial;

use city_protocol::{
    agent::Runtime,
    commands::ProvidersCall,
    provider::{AddProvider, Dialect, LocalServer, ModelTrial, Provider, TryModel},
};
use city_store::spoken_slug;
use futures_util::future::try_join_all;

pub use self::choosing::{choose, equip, refuse_in_private};
use self::server::Server;
use crate::{
    hub::{Hub, blocking},
    machine::{provider_item, tidy_key},
    preferences::{KeyUse, Preferences, StoredProvider},
    prelude::*,
};

const USUAL_PORTS: [(LocalServer, u16); 3] =
    [(LocalServer::Ollama, 11434), (LocalServer::LmStudio, 1234), (LocalServer::LlamaCpp, 8080)];
const MAX_NAME_CHARS: usize = 80;

pub async fn answer(hub: Arc<Hub>, call: ProvidersCall) -> Result<Json> {
    use ProvidersCall::*;
    match call {
        ProvidersList(_, reply) => {
            let preferences = &hub.machine.preferences;
            let all = preferences.providers().into_iter();
            reply.with(all.map(|(id, it)| shown(preferences, id, it, None)).collect())
        }
        ProvidersAdd(input, reply) => {
            let added = with(&hub, move |preferences| add(preferences, input)).await;
            hub.revoke_in_cities().await;
            reply.with(added?)
        }
        ProvidersRemove(input, reply) => {
            let removed = with(&hub, move |preferences| remove(preferences, &input.provider)).await;
            hub.revoke_in_cities().await;
            reply.with(removed?)
        }
        ProvidersFind(_, reply) => reply.with(find_local(&hub).await?),
        ProvidersTry(input, reply) => {
            let _busy = hub.busy.hold();
            reply.with(with(&hub, move |preferences| try_model(preferences, &input)).await?)
        }
    }
}

async fn with<T: Send + 'static>(
    hub: &Hub,
    work: impl FnOnce(&Preferences) -> Result<T> + Send + 'static,
) -> Result<T> {
    let machine = hub.machine.clone();
    blocking(move || work(&machine.preferences)).await
}

fn find(preferences: &Preferences, query: &str) -> Result<(Slug, StoredProvider)> {
    let (all, wanted) = (preferences.providers(), query.to_lowercase());
    let by_name = || all.iter().find(|(_, it)| it.name.to_lowercase() == wanted);
    let found = all.iter().find(|(id, _)| id.as_str() == wanted).or_else(by_name);
    found.map(|(id, it)| (id.clone(), it.clone())).ok_or_else(|| {
        let query: String = query.chars().take(MAX_NAME_CHARS).collect();
        let hint = match Vec::from_iter(all.keys().map(Slug::as_str)).join(", ") {
            none if none.is_empty() => {
                "Add it in Settings, or look for a model on this computer.".into()
            }
            known => format!("Add it in Settings, or choose one of: {known}."),
        };
        Error::new(Code::NotFound, format!("This computer has no provider “{query}”."), hint)
    })
}

fn runtimes_for(provider: &StoredProvider) -> Vec<Runtime> {
    match provider.dialect {
        // Codex groups its tools in a way that only OpenAI's own API and its gateways take.
        Dialect::OpenAi if provider.server.is_some() => vec![Runtime::OpenCode, Runtime::Kimi],
        Dialect::OpenAi => vec![Runtime::OpenCode, Runtime::Codex, Runtime::Kimi],
        Dialect::Anthropic => vec![Runtime::Claude, Runtime::OpenCode],
        Dialect::Gemini => vec![Runtime::Gemini],
    }
}

fn shown(
    preferences: &Preferences,
    id: Slug,
    it: StoredProvider,
    problem: Option<Error>,
) -> Provider {
    let (runtimes, has_key) =
        (runtimes_for(&it), preferences.has_secret(&provider_item(id.as_str())));
    let StoredProvider { name, address, dialect, server, models } = it;
    Provider { id, name, address, dialect, server, has_key, runtimes, models, problem }
}

/// With its key, unless its address has been edited since that was given.
fn server_of(preferences: &Preferences, id: &Slug, provider: &StoredProvider) -> Result<Server> {
    let (key, used) = preferences.key(&provider_item(id.as_str()))?;
    if key.is_some() && used.is_none_or(|used| used.address != provider.address) {
        return Err(Error::new(
            Code::Forbidden,
            format!("The key of {} was given for another address than it now has.", provider.name),
            "Add the provider again, with the key for this address.",
        ));
    }
    Ok(Server { address: address::stored(&provider.address)?, dialect: provider.dialect, key })
}

/// Asks it for its models. What trying one has shown is kept.
fn refresh(server: &Server, provider: &mut StoredProvider) -> Result<()> {
    let mut listing = server.list()?;
    for model in &mut listing.models {
        let known = provider.models.iter().find(|it| it.id == model.id && it.local == model.local);
        model.trial = known.and_then(|it| it.trial.clone());
    }
    (provider.server, provider.models) = (listing.server, listing.models);
    Ok(())
}

/// One that does not answer is kept too, since it may only be asleep or keep no list.
fn add(preferences: &Preferences, input: AddProvider) -> Result<Provider> {
    let dialect = input.dialect.unwrap_or_default();
    let url = address::tidy(&input.address, Some(dialect))?;
    let name = input.name.map_or_else(|| address::host(&url), |it| it.to_string());
    if name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        let message = "A provider's name is one line of at most 80 characters.";
        return Err(Error::new(Code::InvalidInput, message, "Give it a shorter one."));
    }
    let all = preferences.providers();
    let same = all.iter().find(|(_, it)| it.name.to_lowercase() == name.to_lowercase());
    let id = same.map_or_else(|| free_id(&all, &name), |(id, _)| id.clone());
    let mut provider = StoredProvider {
        name,
        address: address::shown(&url),
        dialect,
        server: None,
        models: Vec::new(),
    };

    let key = input.key.as_ref().map(tidy_key).transpose()?;
    match same.filter(|(_, it)| it.address == provider.address) {
        Some((_, former)) if key.is_none() => provider.models.clone_from(&former.models),
        _ => {
            let used = key.as_ref().map(|_| KeyUse::at(&provider.address));
            preferences.set_key(&provider_item(id.as_str()), key.as_ref(), used)?;
        }
    }
    let problem = refresh(&server_of(preferences, &id, &provider)?, &mut provider).err();
    preferences.edit_providers(|all| _ = all.insert(id.clone(), provider.clone()))?;
    Ok(shown(preferences, id, provider, problem))
}

fn free_id(all: &BTreeMap<Slug, StoredProvider>, name: &str) -> Slug {
    city_store::numbered(&spoken_slug(name, "provider"), |id| all.contains_key(id))
}

fn remove(preferences: &Preferences, query: &str) -> Result<Provider> {
    let (id, provider) = find(preferences, query)?;
    preferences.edit_providers(|all| _ = all.remove(&id))?;
    preferences.set_key(&provider_item(id.as_str()), None, None)?;
    Ok(shown(preferences, id, provider, None))
}

/// Looks at the usual ports, and again at each provider that is on this computer.
async fn find_local(hub: &Hub) -> Result<Vec<Provider>> {
    let all = hub.machine.preferences.providers();
    let port_of = |it: &StoredProvider| {
        address::stored(&it.address).ok().filter(address::is_on_this_computer)?.port()
    };
    let known = all.iter().filter(|(_, it)| port_of(it).is_some());
    let known = known.map(|(id, it)| (Some(id.clone()), it.clone()));
    let usual =
        USUAL_PORTS.iter().filter(|(_, port)| all.values().all(|it| port_of(it) != Some(*port)));
    let usual = usual.map(|(server, port)| {
        let (name, address) = (server.name().to_owned(), format!("http://127.0.0.1:{port}/v1"));
        (
            None,
            StoredProvider {
                name,
                address,
                dialect: Dialect::OpenAi,
                server: None,
                models: Vec::new(),
            },
        )
    });
    let looks =
        known.chain(usual).map(|(id, it)| with(hub, move |preferences| look(preferences, id, it)));
    Ok(try_join_all(Vec::from_iter(looks)).await?.into_iter().flatten().collect())
}

/// With no `id`, it is only a usual port.
fn look(
    preferences: &Preferences,
    id: Option<Slug>,
    mut it: StoredProvider,
) -> Result<Option<Provider>> {
    let server = match &id {
        Some(id) => server_of(preferences, id, &it),
        None => address::stored(&it.address).map(|address| Server {
            address,
            dialect: it.dialect,
            key: None,
        }),
    };
    let problem = server.and_then(|server| refresh(&server, &mut it)).err();
    let Some(kind) = it.server else { return Ok(None) };
    let mut kept = None;
    preferences.edit_providers(|all| {
        if id.is_none() {
            it.name = kind.name().to_owned();
        }
        let same =
            all.iter().find(|(_, known)| known.address == it.address).map(|(id, _)| id.clone());
        let id = id.or(same).unwrap_or_else(|| free_id(all, kind.as_str()));
        all.insert(id.clone(), it.clone());
        kept = Some(id);
    })?;
    Ok(kept.map(|id| shown(preferences, id, it, problem)))
}

fn try_model(preferences: &Preferences, input: &TryModel) -> Result<ModelTrial> {
    let (id, mut provider) = find(preferences, &input.provider)?;
    let server = server_of(preferences, &id, &provider)?;
    refresh(&server, &mut provider)?;
    let model = choosing::listed(&provider, &input.model)?;
    let Some(kind) = provider.server.filter(|_| model.local) else {
        return Err(choosing::not_local(&provider, &model.id));
    };
    let (name, trial) = (model.id.clone(), trial::run(&server, kind, &model.id)?);
    preferences.edit_providers(|all| {
        let Some(stored) = all.get_mut(&id).filter(|it| it.address == provider.address) else {
            return;
        };
        for model in &mut provider.models {
            let known =
                stored.models.iter().find(|it| it.id == model.id).and_then(|it| it.trial.clone());
            model.trial = if model.id == name { Some(trial.clone()) } else { known };
        }
        *stored = provider;
    })?;
    Ok(trial)
}
