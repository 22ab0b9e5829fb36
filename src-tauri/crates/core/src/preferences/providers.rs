//! The owner's providers, and the address that each key was given for.

use std::sync::atomic::Ordering;

use city_protocol::{
    Secret,
    provider::{Dialect, LocalServer, ProviderModel},
};
use serde::{Deserialize, Serialize};

use super::{Preferences, Stored};
use crate::prelude::*;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct KeyUse {
    pub address: String,
    /// Set for a gateway of which the runtime's own files know nothing.
    pub dialect: Option<Dialect>,
    /// For an agent that names none.
    pub model: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredProvider {
    pub name: String,
    pub address: String,
    #[serde(default)]
    pub dialect: Dialect,
    pub server: Option<LocalServer>,
    #[serde(default)]
    pub models: Vec<ProviderModel>,
}

impl KeyUse {
    pub fn at(address: impl ToString) -> Self {
        Self { address: address.to_string(), dialect: None, model: None }
    }
}

impl Preferences {
    pub fn key_use(&self, name: &str) -> Option<KeyUse> {
        locked(&self.stored).key_uses.get(name).cloned()
    }

    /// A key from the first release has no address yet. It may wait on the keychain.
    pub fn key(&self, name: &str) -> Result<(Option<Secret>, Option<KeyUse>)> {
        let _alone = locked(&self.keys);
        Ok((self.secret(name)?, self.key_use(name)))
    }

    /// A gateway may have an address and no key.
    pub fn set_key(&self, name: &str, key: Option<&Secret>, used: Option<KeyUse>) -> Result<()> {
        let _alone = locked(&self.keys);
        let is_new_alone = key.is_none() && !self.has_secret(name) && self.key_use(name) != used;
        let note = |stored: &mut Stored| match used {
            Some(used) => _ = stored.key_uses.insert(name.to_owned(), used),
            None => _ = stored.key_uses.remove(name),
        };
        if !is_new_alone {
            return self.set_secret_with(name, key, note);
        }
        self.edit(note)?;
        self.revision.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    /// Gives a key its address, unless it has one.
    pub fn settle_key(&self, name: &str, used: KeyUse) -> Result<()> {
        self.edit(|stored| _ = stored.key_uses.entry(name.to_owned()).or_insert(used))
    }

    pub fn providers(&self) -> BTreeMap<Slug, StoredProvider> {
        locked(&self.stored).providers.clone()
    }

    pub fn edit_providers(
        &self,
        change: impl FnOnce(&mut BTreeMap<Slug, StoredProvider>),
    ) -> Result<()> {
        let places = || -> Vec<_> {
            self.providers().into_iter().map(|(id, it)| (id, it.address, it.dialect)).collect()
        };
        let before = places();
        self.edit(|stored| change(&mut stored.providers))?;
        let now = places();
        if before.iter().any(|place| !now.contains(place)) {
            self.revision.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }
}
