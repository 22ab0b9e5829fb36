//! The key that the owner gives a runtime, and the one address to which it goes.

use city_protocol::{
    Secret,
    agent::Runtime,
    machine::{Readiness, RuntimeStatus, SetKey},
    provider::{Dialect, Gateway},
};
use city_runtimes::{KeyPlaces, Launch, Noticed, OwnProvider};

use super::{Machine, key_item, position};
use crate::{
    hub::blocking,
    preferences::KeyUse,
    prelude::*,
    providers::{self, address},
};

const MAX_KEY_BYTES: usize = 2048;
/// For a provider that asks for none, since a runtime with no key would look for its sign-in.
pub const NO_KEY: &str = "none";

impl Machine {
    async fn key_places(&self, runtime: &Runtime) -> KeyPlaces {
        let launch = Launch::new(runtime.clone(), PathBuf::new(), PathBuf::new());
        let mut places = self.host.environment().key_places(&launch).await;
        // One with a password in it could neither be shown nor used.
        places.gateway = places.gateway.filter(|it| address::stored(it.address.as_str()).is_ok());
        places
    }

    /// Adds what is known of its key, and of a gateway in the owner's settings.
    pub(super) async fn with_keys(&self, mut status: RuntimeStatus) -> RuntimeStatus {
        let (item, places) = (key_item(&status.runtime), self.key_places(&status.runtime).await);
        let used = self.preferences.key_use(&item);
        status.has_key = self.preferences.has_secret(&item) || used.is_some();
        status.gateway = places.gateway.as_ref().map(|it| Gateway {
            address: address::shown(&it.address),
            settings: it.settings.clone(),
            has_key: it.key.is_some(),
            in_use: used.as_ref().is_some_and(|used| used.address == use_of(it).address),
        });
        status.key_address = used.or_else(|| likeliest(&places)).map(|it| it.address);
        if status.readiness == Readiness::SignedOut && !status.has_key {
            status.problem = places.gateway.map(|it| unused(&status.name, &it)).or(status.problem);
        }
        status
    }

    /// A runtime that is signed out may only be waiting for the owner's word on their gateway.
    pub async fn explain(&self, runtime: &Runtime, error: Error) -> Error {
        if error.code != Code::SignedOut || !runtime.is_named() {
            return error;
        }
        let found = self.host.locate(runtime, None).await;
        let status = RuntimeStatus { readiness: Readiness::SignedOut, problem: None, ..found };
        self.with_keys(status).await.problem.unwrap_or(error)
    }

    pub async fn set_key(self: &Arc<Self>, input: SetKey) -> Result<()> {
        position(&input.runtime)?;
        let Some(key) = input.key.as_ref().map(tidy_key).transpose()? else {
            return self.store_key(&input.runtime, None, None).await;
        };
        let places = self.key_places(&input.runtime).await;
        let used = match &input.address {
            Some(named) => Some(use_at(named, &input.runtime, &places)?),
            None => self.preferences.key_use(&key_item(&input.runtime)).or(likeliest(&places)),
        };
        let used = used.ok_or_else(|| {
            let message = "City Hall cannot tell which address this key is for.";
            Error::new(Code::InvalidInput, message, "Give that address with it.")
        })?;
        self.store_key(&input.runtime, Some(key), Some(used)).await
    }

    pub async fn use_gateway(self: &Arc<Self>, runtime: &Runtime) -> Result<()> {
        position(runtime)?;
        let gateway = self.key_places(runtime).await.gateway.ok_or_else(|| {
            let hint = "Add it as a provider, by its address and key.";
            Error::new(Code::NotFound, "Your settings name no gateway for that runtime.", hint)
        })?;
        let key = gateway.key.as_ref().map(tidy_key).transpose()?;
        self.store_key(runtime, key, Some(use_of(&gateway))).await
    }

    async fn store_key(
        self: &Arc<Self>,
        runtime: &Runtime,
        key: Option<Secret>,
        used: Option<KeyUse>,
    ) -> Result<()> {
        let (machine, item) = (self.clone(), key_item(runtime));
        blocking(move || machine.preferences.set_key(&item, key.as_ref(), used)).await
    }

    /// Adds the program, and the provider or else the key, that the owner gave the runtime.
    pub async fn equip(self: &Arc<Self>, launch: Launch) -> Result<Launch> {
        let launch = Launch { program: self.preferences.program(&launch.runtime), ..launch };
        let (machine, item) = (self.clone(), key_item(&launch.runtime));
        match launch.provider_id.clone() {
            _ if !launch.runtime.is_named() => return Ok(launch),
            Some(it) => {
                return blocking(move || providers::equip(&machine.preferences, &it, launch)).await;
            }
            None if launch.private => return Err(providers::refuse_in_private()),
            None => {}
        }
        let (key, used) = match blocking(move || machine.preferences.key(&item)).await? {
            (None, None) => return Ok(launch),
            (key, Some(used)) => (key, used),
            (key, None) => (key, self.first_use(&launch).await?),
        };
        let own = |dialect| OwnProvider { dialect, is_local: false, context: None };
        Ok(Launch {
            key: key.or(Some(NO_KEY.to_owned().into())),
            key_for: Some(address::stored(&used.address)?),
            provider: used.dialect.map(own),
            model: launch.model.clone().or(used.model),
            ..launch
        })
    }

    /// The first release kept no address with a key. From its next turn on, it has the one that it
    /// has been going to, unless it may have been meant for a gateway.
    async fn first_use(self: &Arc<Self>, launch: &Launch) -> Result<KeyUse> {
        let KeyPlaces { usual, gateway } = self.host.environment().key_places(launch).await;
        let is_clear =
            |usual: &url::Url| gateway.iter().all(|it| it.address.origin() == usual.origin());
        let used =
            usual.filter(is_clear).map(|it| KeyUse::at(address::shown(&it))).ok_or_else(|| {
                let message =
                    "City Hall cannot tell which address this runtime's key was given for.";
                Error::new(
                    Code::InvalidInput,
                    message,
                    "Give the key again in Settings, or remove it.",
                )
            })?;
        if !launch.needs_no_agreement {
            let (machine, item, kept) = (self.clone(), key_item(&launch.runtime), used.clone());
            blocking(move || machine.preferences.settle_key(&item, kept)).await?;
        }
        Ok(used)
    }
}

fn use_of(gateway: &Noticed) -> KeyUse {
    KeyUse {
        dialect: gateway.dialect,
        model: gateway.model.clone(),
        ..KeyUse::at(address::shown(&gateway.address))
    }
}

/// Where the runtime sends its key when the owner starts it in a terminal.
fn likeliest(places: &KeyPlaces) -> Option<KeyUse> {
    let usual = || places.usual.as_ref().map(|it| KeyUse::at(address::shown(it)));
    places.gateway.as_ref().map(use_of).or_else(usual)
}

fn use_at(named: &str, runtime: &Runtime, places: &KeyPlaces) -> Result<KeyUse> {
    let dialect = match runtime {
        Runtime::Claude => Some(Dialect::Anthropic),
        Runtime::Gemini => Some(Dialect::Gemini),
        Runtime::OpenCode => None,
        _ => Some(Dialect::OpenAi),
    };
    let url = address::tidy(named, dialect)?;
    let is_named = |known: &url::Url| address::tidy(known.as_str(), dialect).as_ref() == Ok(&url);
    Ok(match (&places.gateway, &places.usual) {
        (Some(gateway), _) if is_named(&gateway.address) => use_of(gateway),
        (_, Some(usual)) if is_named(usual) => KeyUse::at(address::shown(usual)),
        _ => KeyUse { dialect, ..KeyUse::at(address::shown(&url)) },
    })
}

fn unused(name: &str, gateway: &Noticed) -> Error {
    let (host, settings) = (address::host(&gateway.address), gateway.settings.join(" and "));
    Error::new(
        Code::SignedOut,
        format!(
            "You have set {name} up for {host}, in {settings}. City Hall uses that only if you say so."
        ),
        "Choose “Use my gateway” in Settings, or run `agents-city runtimes gateway` with its name.",
    ).owner_hint("Choose “Use my gateway” in Settings.")
}

/// A pasted key often brings a line break with it.
pub fn tidy_key(key: &Secret) -> Result<Secret> {
    let key = key.expose().trim().trim_start_matches('\u{feff}');
    if (1..=MAX_KEY_BYTES).contains(&key.len()) && key.bytes().all(|it| it.is_ascii_graphic()) {
        return Ok(key.to_owned().into());
    }
    Err(Error::new(
        Code::InvalidInput,
        "That is not an API key: a key is one word of up to 2,048 letters, digits and signs.",
        "Copy it again from its maker's website.",
    ))
}
