//! What an owner has of a relay. The public part is in `.runtime/relays/`, so that only opening a
//! connection needs the keychain. Every call here blocks.

use std::{fs, io};

use city_desktop::Secrets;
use city_protocol::{Secret, frame, machine::SecretStore};
use city_roads::{Credential, Keys, Membership};
use city_rules::road::Remote;
use city_store::files;
use serde::{Deserialize, Serialize};

use crate::{hub::Hub, prelude::*};

const CREDENTIAL: &str = "relay";
const KEYS: &str = "road-keys";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Account {
    owner: Slug,
    pub store: SecretStore,
    /// The public keys. They outlast a credential, so that replacing it breaks no road.
    pub keys: String,
    pub membership: Option<Membership>,
}

impl Account {
    pub fn read(hub: &Hub, owner: &Slug) -> Result<Option<Self>> {
        let path = path(hub, owner);
        match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", &path, cause)),
            Ok(json) => serde_json::from_slice(&json).map_err(|cause| {
                let message = format!("{} cannot be read: {cause}.", path.display());
                Error::new(Code::Damaged, message, "Move it away, and join the relay again.")
                    .owner_message(format!("{} cannot be read.", path.display()))
            }),
        }
    }

    /// How others reach this owner.
    pub fn remote(&self) -> Option<Remote> {
        let Membership { relay, mailbox, .. } = self.membership.clone()?;
        Some(Remote { relay, mailbox, keys: self.keys.clone() })
    }

    pub fn unlock(hub: &Hub, owner: &Slug) -> Result<(Credential, Keys)> {
        let account = Self::read(hub, owner)?.ok_or_else(not_joined)?;
        let membership = account.membership.clone().ok_or_else(not_joined)?;
        let mut credential = Credential::read(&account.secret(hub, CREDENTIAL)?)?;
        credential.membership.authority = membership.authority;
        Ok((credential, Keys::read(&account.secret(hub, KEYS)?)?))
    }

    pub fn join(hub: &Hub, owner: &Slug, credential: &Credential, in_file: bool) -> Result<()> {
        let former = Self::read(hub, owner)?;
        let usual = former.as_ref().map_or(hub.machine.preferences.secrets.store(), |it| it.store);
        let store = if in_file { SecretStore::File } else { usual };
        let secrets = secrets(hub, store);
        let keys = match &former {
            Some(former) => former.secret(hub, KEYS)?,
            // Keys whose public part was lost are still those that other owners know.
            None => match secrets.get(&item(KEYS, owner)).map_err(offering_a_file)? {
                Some(keys) => keys,
                None => Keys::generate()?,
            },
        };
        let public = Keys::read(&keys)?.public();
        for (name, secret) in [(KEYS, keys), (CREDENTIAL, credential.short_line())] {
            secrets.set(&item(name, owner), &secret).map_err(offering_a_file)?;
        }
        let membership = Some(credential.membership.clone());
        Self { owner: owner.clone(), store, keys: public, membership }.write(hub)?;
        let moved = former.filter(|former| former.store != store);
        moved.map_or(Ok(()), |former| former.delete(hub, &[CREDENTIAL, KEYS]))
    }

    /// It is out of use from here on, even if the keychain is not there to delete it.
    pub fn leave(self, hub: &Hub, with_keys: bool) -> Result<()> {
        if with_keys {
            let path = path(hub, &self.owner);
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            return self.delete(hub, &[CREDENTIAL, KEYS]);
        }
        let left = Self { membership: None, ..self };
        left.write(hub)?;
        left.delete(hub, &[CREDENTIAL])
    }

    fn write(&self, hub: &Hub) -> Result<()> {
        let path = path(hub, &self.owner);
        path.parent().map_or(Ok(()), files::create_private_folder)?;
        files::write_private(&path, &serde_json::to_vec_pretty(self).map_err(Error::internal)?)
    }

    fn secret(&self, hub: &Hub, name: &str) -> Result<Secret> {
        let hint = "Unlock your keychain and try again. If what it held is lost, remove the \
                    relay's credential with its keys, and join again.";
        let found = secrets(hub, self.store).get(&item(name, &self.owner));
        let found = found.map_err(|error| with_hint(error, hint))?;
        found.ok_or_else(|| {
            let message =
                "The relay's credential or your private keys are no longer where they were kept.";
            Error::new(Code::NoKeychain, message, hint)
        })
    }

    fn delete(&self, hub: &Hub, names: &[&str]) -> Result<()> {
        let hint = "City Hall no longer uses it. Delete its `agents-city` items there yourself.";
        let secrets = secrets(hub, self.store);
        let deleted = names.iter().try_for_each(|name| secrets.remove(&item(name, &self.owner)));
        deleted.map_err(|error| with_hint(error, hint))
    }
}

fn path(hub: &Hub, owner: &Slug) -> PathBuf {
    frame::runtime_folder(&hub.config.home).join("relays").join(format!("{owner}.json"))
}

fn item(name: &str, owner: &Slug) -> String {
    format!("{name}/{owner}")
}

fn secrets(hub: &Hub, store: SecretStore) -> Secrets {
    let usual = &hub.machine.preferences.secrets;
    if usual.store() == store { usual.clone() } else { Secrets::new(store, &hub.config.home) }
}

fn offering_a_file(error: Error) -> Error {
    let hint = "Unlock or install one and try again, or choose to keep the credential unencrypted \
                in a file that only you can read.";
    with_hint(error, hint)
}

fn with_hint(error: Error, hint: &str) -> Error {
    if error.code == Code::NoKeychain { error.with_hint(hint) } else { error }
}

pub fn not_joined() -> Error {
    Error::new(
        Code::WrongState,
        "You have joined no relay, and letters to other computers travel through one.",
        "Ask whoever runs the relay for a credential, and join it.",
    )
}
