//! This computer's runtimes, with the programs and keys that the owner has given them.

mod cage;
mod keys;

use std::{collections::HashMap, ffi::OsString, sync::Mutex};

use city_protocol::{
    Secret,
    agent::Runtime,
    frame,
    machine::{PickRuntime, RuntimeStatus},
    permission::Grant,
};
use city_runtimes::{Host, Launch};
use city_store::files;
use futures_util::future::join_all;

pub use self::keys::{NO_KEY, tidy_key};
use crate::{Config, hub::blocking, preferences::Preferences, prelude::*};

pub struct Machine {
    pub host: Host,
    pub preferences: Preferences,
    /// Which computer this is.
    computer: String,
    home: PathBuf,
    user_home: PathBuf,
    /// What the last check of each runtime found.
    checked: Mutex<HashMap<String, RuntimeStatus>>,
    /// One for each of [`Runtime::NAMED`], held while it is checked.
    checking: [tokio::sync::Mutex<()>; Runtime::NAMED.len()],
}

/// The name in the keychain of a value that the owner gave for an agent's variable.
pub fn variable_item(city: &CityId, agent: &Slug, name: &str) -> String {
    format!("variable/{city}/{agent}/{name}")
}

pub fn key_item(runtime: &Runtime) -> String {
    format!("key/{runtime}")
}

pub fn provider_item(provider: &str) -> String {
    format!("provider/{provider}")
}

impl Machine {
    pub fn new(config: &Config) -> Self {
        let variables: Vec<(OsString, OsString)> = config.environment.clone();
        let preferences = Preferences::open(&config.home, &variables);
        let host = Host::new(variables).with_keeper(config.runner.clone());
        let computer = cage::computer_id(config);
        host.do_without_cage(preferences.does_without_cage(&computer));
        Self {
            preferences,
            host,
            computer,
            home: config.home.clone(),
            user_home: config.user_home.clone(),
            checked: Mutex::default(),
            checking: Default::default(),
        }
    }

    pub async fn runtimes(&self) -> Vec<RuntimeStatus> {
        let status = async |runtime: Runtime| {
            let picked = self.preferences.program(&runtime);
            let found = self.host.locate(&runtime, picked.as_deref()).await;
            let checked = locked(&self.checked).get(&runtime.to_string()).cloned();
            self.with_keys(checked.filter(|it| it.path == found.path).unwrap_or(found)).await
        };
        join_all(Runtime::NAMED.map(status)).await
    }

    /// Changes when a runtime that is awake would no longer be started as it was.
    pub fn fingerprint(&self) -> (u32, bool) {
        (self.preferences.revision(), self.lacks_cage())
    }

    /// For when a turn has shown that the last check no longer holds.
    pub fn doubt(&self, runtime: &Runtime) {
        locked(&self.checked).remove(&runtime.to_string());
    }

    pub async fn check(self: &Arc<Self>, runtime: Runtime) -> Result<RuntimeStatus> {
        let _alone = self.checking[position(&runtime)?].lock().await;
        let folder = frame::runtime_folder(&self.home).join("checks").join(runtime.to_string());
        let (machine, checking) = (self.clone(), runtime.clone());
        let launch = blocking(move || {
            let [workspace, scratch] = ["workspace", "scratch"].map(|name| folder.join(name));
            files::create_private_folder(&workspace)?;
            files::create_private_folder(&scratch)?;
            let hidden = vec![machine.home.clone()];
            let launch = Launch::new(checking, workspace, scratch);
            Ok(Launch { hidden, needs_no_agreement: true, ..launch })
        });
        let launch = self.equip(launch.await?).await?;
        let status = self.with_keys(self.host.check(&launch).await).await;
        locked(&self.checked).insert(runtime.to_string(), status.clone());
        Ok(status)
    }

    pub async fn pick(self: &Arc<Self>, input: PickRuntime) -> Result<RuntimeStatus> {
        position(&input.runtime)?;
        let (machine, runtime) = (self.clone(), input.runtime.clone());
        let pick = move || {
            let path = input.path.map(|path| machine.program_at(path)).transpose()?;
            machine.preferences.set_program(&input.runtime, path)
        };
        blocking(pick).await?;
        self.check(runtime).await
    }

    /// Links are kept, since an update moves the program behind its link.
    fn program_at(&self, path: PathBuf) -> Result<PathBuf> {
        let path = path.strip_prefix("~").map_or(path.clone(), |rest| self.user_home.join(rest));
        if path.is_absolute() && path.is_file() {
            return Ok(path);
        }
        let message = format!("There is no program at {}.", path.display());
        Err(Error::new(Code::NotFound, message, "Give the whole path of the program's own file."))
    }

    /// The values that the owner gave for an agent's variables. It may wait on the keychain.
    pub fn values(
        &self,
        city: &CityId,
        agent: &Slug,
        grants: &[Grant],
    ) -> Result<Vec<(String, Secret)>> {
        let mut values = Vec::new();
        for grant in grants {
            if let Grant::Variable { name } = grant {
                let value = self.preferences.secret(&variable_item(city, agent, name))?;
                values.extend(value.map(|value| (name.clone(), value)));
            }
        }
        Ok(values)
    }
}

fn position(runtime: &Runtime) -> Result<usize> {
    Runtime::NAMED.iter().position(|named| named == runtime).ok_or_else(|| {
        let hint = "Choose one of: claude, codex, opencode, kimi, gemini.";
        Error::new(Code::InvalidInput, "That runtime is not one that is known by name.", hint)
    })
}
