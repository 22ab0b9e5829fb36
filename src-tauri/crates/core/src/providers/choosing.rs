//! An agent on one of the owner's providers.

use city_protocol::{Note, agent::Runtime, provider::ProviderModel};
use city_runtimes::{Launch, OwnProvider};

use super::{find, refresh, runtimes_for, server_of, trial};
use crate::{
    machine::NO_KEY,
    preferences::{Preferences, StoredProvider},
    prelude::*,
};

/// Completes and checks what a command names for an agent that now has `runs` and `has`. A change
/// of runtime keeps the provider, since to drop it would send documents where nobody chose.
pub fn choose(
    preferences: &Preferences,
    (runs, has): (&Runtime, Option<&str>),
    runtime: &mut Option<Runtime>,
    provider: &mut Option<Note>,
) -> Result<()> {
    let is_named = runtime.as_ref().is_none_or(Runtime::is_named);
    let query = match provider.as_deref() {
        None if !is_named => {
            *provider = Some(Note::default());
            return Ok(());
        }
        None if runtime.as_ref().is_some_and(|new| new != runs) => has,
        named => named.filter(|it| !it.is_empty()),
    };
    let Some(query) = query else { return Ok(()) };
    let (id, stored) = find(preferences, query)?;
    let able = runtimes_for(&stored);
    if runtime.is_none() && !able.contains(runs) {
        *runtime = able.first().cloned();
    }
    check_runtime(&stored, runtime.as_ref().unwrap_or(runs))?;
    *provider = Some(id.to_string().try_into().map_err(Error::internal)?);
    Ok(())
}

fn check_runtime(provider: &StoredProvider, runtime: &Runtime) -> Result<()> {
    let able = runtimes_for(provider);
    if able.contains(runtime) {
        return Ok(());
    }
    let able = Vec::from_iter(able.iter().map(Runtime::to_string)).join(", ");
    Err(Error::new(
        Code::InvalidInput,
        format!("That runtime cannot use the provider {}.", provider.name),
        format!("Choose one that can ({able}), or leave the agent's provider empty."),
    ))
}

/// Gives a launch its provider. One on this computer is asked afresh what it runs, since a name may
/// have come to stand for a model in a cloud. It blocks.
pub fn equip(preferences: &Preferences, query: &str, launch: Launch) -> Result<Launch> {
    let (id, mut provider) = find(preferences, query)?;
    check_runtime(&provider, &launch.runtime)?;
    let server = server_of(preferences, &id, &provider)?;
    if launch.private && !super::address::is_on_this_computer(&server.address) {
        return Err(refuse_in_private());
    }
    if provider.server.is_some() || launch.private {
        refresh(&server, &mut provider)?;
    }
    let mut model = launch.model.clone().or_else(|| usual_model(&provider));
    if model.is_none() && matches!(launch.runtime, Runtime::OpenCode | Runtime::Kimi) {
        let message = format!("No model of {} has been chosen for this agent.", provider.name);
        return Err(Error::new(Code::InvalidInput, message, "Choose one in the agent's settings."));
    }
    let mut own = OwnProvider { dialect: provider.dialect, is_local: false, context: None };
    if let Some((kind, name)) = provider.server.zip(model.as_mut()) {
        let listed = listed(&provider, name)?;
        name.clone_from(&listed.id);
        own.is_local = listed.local;
        if own.is_local {
            let tried = listed.trial.as_ref().and_then(|it| it.context);
            let known = server.context(kind, name).or(tried);
            own.context = known.or_else(|| server.context_once_loaded(kind, name));
            trial::check_context(kind, name, own.context)?;
        }
    }
    if launch.private && !own.is_local {
        let Error { message, .. } = not_local(&provider, model.as_deref().unwrap_or_default());
        let refusal = refuse_in_private();
        let message = format!("{} {message}", refusal.message);
        return Err(refusal.with_message(message));
    }
    let key = server.key.or(Some(NO_KEY.to_owned().into()));
    Ok(Launch { model, key, key_for: Some(server.address), provider: Some(own), ..launch })
}

/// Its only model, or the first that passed its trial. Never one that Ollama passes on to a cloud.
fn usual_model(provider: &StoredProvider) -> Option<String> {
    let usable = || provider.models.iter().filter(|it| it.local || provider.server.is_none());
    let has_passed =
        |it: &&ProviderModel| it.trial.as_ref().is_some_and(|it| it.weakness.is_none());
    let only = usable().next().filter(|_| usable().count() == 1);
    usable().find(has_passed).or(only).map(|it| it.id.clone())
}

pub fn listed<'a>(provider: &'a StoredProvider, model: &str) -> Result<&'a ProviderModel> {
    let is_it =
        |it: &&ProviderModel| it.id == model || it.id.strip_suffix(":latest") == Some(model);
    provider.models.iter().find(is_it).ok_or_else(|| {
        let hint =
            match Vec::from_iter(provider.models.iter().take(12).map(|it| &*it.id)).join(", ") {
                none if none.is_empty() => format!("Download a model in {} first.", provider.name),
                some => format!("Choose one of: {some}."),
            };
        let model: String = model.chars().take(256).collect();
        Error::new(Code::NotFound, format!("{} has no model `{model}`.", provider.name), hint)
    })
}

pub fn not_local(provider: &StoredProvider, model: &str) -> Error {
    let message = match provider.server {
        Some(server) => {
            format!("{model} runs in {}'s cloud, and not on this computer.", server.name())
        }
        None => format!(
            "{} is not Ollama, LM Studio or llama.cpp on this computer, and may pass on what it is sent.",
            provider.name
        ),
    };
    Error::new(Code::InvalidInput, message, "Choose a model on this computer.")
}

pub fn refuse_in_private() -> Error {
    Error::new(
        Code::Forbidden,
        "This city is private, so its agents use only a model on this computer.",
        "Choose one in the agent's settings.",
    )
}
