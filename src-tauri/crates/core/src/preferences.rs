//! `.runtime/settings.json`: what the owner has chosen for all the cities in a home folder.

mod providers;
mod reading;

use std::{
    ffi::OsString,
    ops::RangeInclusive,
    sync::{
        Mutex,
        atomic::{AtomicU32, Ordering},
    },
};

use city_desktop::Secrets;
use city_protocol::{
    Secret,
    agent::Runtime,
    city::Fault,
    frame::{self, variable},
    machine::{ChangeSettings, SecretStore, Settings},
};
use city_store::files;
use serde::{Deserialize, Serialize};
use serde_json::Map;

pub use self::providers::{KeyUse, StoredProvider};
use crate::prelude::*;

const MAX_AWAKE: RangeInclusive<u32> = 1..=64;
const STALLED_AFTER_SECONDS: RangeInclusive<u32> = 1..=86_400;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stored {
    max_awake: Option<u32>,
    stalled_after_seconds: Option<u32>,
    programs: BTreeMap<String, PathBuf>,
    /// The names of our items in the keychain. Asking a locked one for any other would put a
    /// password prompt before an owner who never gave a key.
    secrets: BTreeSet<String>,
    /// What each of those that is an API key was given for.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    key_uses: BTreeMap<String, KeyUse>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    providers: BTreeMap<Slug, StoredProvider>,
    /// The computers on which the owner has agreed that agents work with no cage.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    without_cage: BTreeSet<String>,
    /// Where the models for documents are, if they are not to be downloaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    models_folder: Option<PathBuf>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    models_declined: bool,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

pub struct Preferences {
    pub secrets: Secrets,
    path: PathBuf,
    stored: Mutex<Stored>,
    faults: Mutex<Vec<Fault>>,
    revision: AtomicU32,
    /// Held while a key and its address are written or read, so that neither meets another's.
    keys: Mutex<()>,
    /// How often each secret has been replaced or removed since the core started.
    withdrawn: Mutex<BTreeMap<String, u32>>,
}

impl Preferences {
    /// A file that cannot be read gives the defaults, and is never written over.
    pub fn open(home: &Path, variables: &[(OsString, OsString)]) -> Self {
        let in_file =
            variables.iter().any(|(name, value)| name == variable::SECRETS && value == "file");
        let store = if in_file { SecretStore::File } else { SecretStore::Keychain };
        let path = frame::runtime_folder(home).join("settings.json");
        let preferences = Self {
            secrets: Secrets::new(store, home),
            stored: Mutex::default(),
            faults: Mutex::default(),
            path,
            revision: AtomicU32::new(0),
            keys: Mutex::default(),
            withdrawn: Mutex::default(),
        };
        preferences.reload();
        preferences
    }

    /// Reads the file again. True if it says something else, or its faults are others.
    pub fn reload(&self) -> bool {
        let mut stored = locked(&self.stored);
        let (read, faults) = match reading::read(&self.path) {
            Ok(read) => read,
            Err(fault) => (stored.clone(), vec![fault]),
        };
        if (&read.programs, &read.secrets, &read.key_uses)
            != (&stored.programs, &stored.secrets, &stored.key_uses)
        {
            self.revision.fetch_add(1, Ordering::Relaxed);
        }
        let mut known = locked(&self.faults);
        let has_changed = read != *stored || faults != *known;
        (*stored, *known) = (read, faults);
        has_changed
    }

    pub fn faults(&self) -> Vec<Fault> {
        locked(&self.faults).clone()
    }

    /// Whether the file may set a limit, or name a key that pays, which is not in force.
    pub fn is_in_doubt(&self) -> bool {
        !self.faults().is_empty()
    }

    fn edit(&self, change: impl FnOnce(&mut Stored)) -> Result<()> {
        let mut stored = locked(&self.stored);
        let (mut draft, _) = reading::read(&self.path).map_err(|it| city_store::damaged(&it))?;
        change(&mut draft);
        let json = serde_json::to_vec_pretty(&draft).map_err(Error::internal)?;
        files::write_private(&self.path, &json)?;
        *stored = draft;
        drop(stored);
        self.reload();
        Ok(())
    }

    /// Rises when a program or a secret changes, which a runtime that is awake would miss.
    pub fn revision(&self) -> u32 {
        self.revision.load(Ordering::Relaxed)
    }

    pub fn settings(&self) -> Settings {
        let stored = locked(&self.stored);
        Settings {
            max_awake: stored.max_awake.filter(|it| MAX_AWAKE.contains(it)).unwrap_or(4),
            stalled_after_seconds: (stored.stalled_after_seconds)
                .filter(|it| STALLED_AFTER_SECONDS.contains(it))
                .unwrap_or(120),
        }
    }

    pub fn change(&self, change: &ChangeSettings) -> Result<Settings> {
        within("The number of agents that work at once", change.max_awake, &MAX_AWAKE)?;
        within("The seconds of silence", change.stalled_after_seconds, &STALLED_AFTER_SECONDS)?;
        self.edit(|stored| {
            stored.max_awake = change.max_awake.or(stored.max_awake);
            stored.stalled_after_seconds =
                change.stalled_after_seconds.or(stored.stalled_after_seconds);
        })?;
        Ok(self.settings())
    }

    pub fn program(&self, runtime: &Runtime) -> Option<PathBuf> {
        locked(&self.stored).programs.get(&runtime.to_string()).cloned()
    }

    pub fn set_program(&self, runtime: &Runtime, path: Option<PathBuf>) -> Result<()> {
        self.edit(|stored| match path {
            Some(path) => _ = stored.programs.insert(runtime.to_string(), path),
            None => _ = stored.programs.remove(&runtime.to_string()),
        })?;
        self.revision.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    pub fn does_without_cage(&self, computer: &str) -> bool {
        locked(&self.stored).without_cage.contains(computer)
    }

    pub fn set_without_cage(&self, computer: &str, agreed: bool) -> Result<()> {
        self.edit(|stored| match agreed {
            true => _ = stored.without_cage.insert(computer.to_owned()),
            false => _ = stored.without_cage.remove(computer),
        })
    }

    pub fn models_folder(&self) -> Option<PathBuf> {
        locked(&self.stored).models_folder.clone()
    }

    pub fn set_models_folder(&self, folder: Option<PathBuf>) -> Result<()> {
        self.edit(|stored| stored.models_folder = folder)
    }

    pub fn has_declined_models(&self) -> bool {
        locked(&self.stored).models_declined
    }

    pub fn decline_models(&self) -> Result<()> {
        self.edit(|stored| stored.models_declined = true)
    }

    pub fn times_withdrawn(&self, name: &str) -> u32 {
        locked(&self.withdrawn).get(name).copied().unwrap_or(0)
    }

    pub fn has_secret(&self, name: &str) -> bool {
        locked(&self.stored).secrets.contains(name)
    }

    /// A secret that has gone is an error: to go on without it would change who pays.
    pub fn secret(&self, name: &str) -> Result<Option<Secret>> {
        if !self.has_secret(name) {
            return Ok(None);
        }
        let secret = self.secrets.get(name)?.ok_or_else(|| {
            let message = format!("The secret `{name}` is no longer in the keychain.");
            Error::new(Code::NoKeychain, message, "Give it again, or remove it in the settings.")
        })?;
        Ok(Some(secret))
    }

    pub fn set_secret(&self, name: &str, secret: Option<&Secret>) -> Result<()> {
        self.set_secret_with(name, secret, |_| ())
    }

    /// `also` is written together with the secret's name.
    fn set_secret_with(
        &self,
        name: &str,
        secret: Option<&Secret>,
        also: impl FnOnce(&mut Stored),
    ) -> Result<()> {
        let had = self.has_secret(name);
        match secret {
            Some(secret) => {
                self.secrets.set(name, secret)?;
                self.edit(|stored| {
                    stored.secrets.insert(name.to_owned());
                    also(stored);
                })?;
            }
            // It is out of use from here on, even if the keychain is not there to delete it.
            None if had => self.edit(|stored| {
                stored.secrets.remove(name);
                also(stored);
            })?,
            None => return Ok(()),
        }
        self.revision.fetch_add(1, Ordering::Relaxed);
        *locked(&self.withdrawn).entry(name.to_owned()).or_default() += u32::from(had);
        if secret.is_none() { self.secrets.remove(name) } else { Ok(()) }
    }
}

fn within(what: &str, value: Option<u32>, range: &RangeInclusive<u32>) -> Result<()> {
    match value {
        Some(value) if !range.contains(&value) => Err(Error::new(
            Code::InvalidInput,
            format!("{what} cannot be {value}."),
            format!("Choose from {} to {}.", range.start(), range.end()),
        )),
        _ => Ok(()),
    }
}
