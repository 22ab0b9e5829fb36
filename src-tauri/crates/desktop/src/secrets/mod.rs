//! Where keys are kept.

mod file;
mod keychain;

use std::{path::Path, sync::Arc};

use city_protocol::{
    Result, Secret,
    machine::{SecretStore, SecretsStatus},
};

use self::{file::PrivateFile, keychain::Keychain};

/// The secrets of one home folder, by name.
///
/// Every call blocks. A keychain that is waiting to be unlocked fails it after a time limit.
#[derive(Clone)]
pub struct Secrets {
    store: SecretStore,
    vault: Arc<dyn Vault>,
}

trait Vault: Send + Sync {
    fn get(&self, name: &str) -> Result<Option<Secret>>;
    fn set(&self, name: &str, secret: &Secret) -> Result<()>;
    fn remove(&self, name: &str) -> Result<()>;
}

impl Secrets {
    /// Touches nothing until it is used. Neither store ever stands in for the other.
    pub fn new(store: SecretStore, home: &Path) -> Self {
        let vault: Arc<dyn Vault> = match store {
            SecretStore::Keychain => Arc::new(Keychain::new(home)),
            SecretStore::File => Arc::new(PrivateFile::new(home)),
        };
        Self { store, vault }
    }

    pub fn store(&self) -> SecretStore {
        self.store
    }

    pub fn get(&self, name: &str) -> Result<Option<Secret>> {
        self.vault.get(name)
    }

    pub fn set(&self, name: &str, secret: &Secret) -> Result<()> {
        self.vault.set(name, secret)
    }

    /// Removing what is not there is no error.
    pub fn remove(&self, name: &str) -> Result<()> {
        self.vault.remove(name)
    }

    pub fn status(&self) -> SecretsStatus {
        // No item has an empty name, so a locked keychain has nothing to ask the owner about.
        SecretsStatus { store: self.store, problem: self.get("").err() }
    }
}
