//! Who is calling, about which city, and how they reach the core.

use std::{env, path::PathBuf};

use city_client::{Client, Hello};
use city_protocol::{Code, Error, Result, city::City, commands::CitiesCurrent, frame::variable};

use crate::{line::Line, owner, paths, report::Format};

pub struct Context {
    pub home: PathBuf,
    /// From `--city`, or else `AGENTS_CITY_DATA`.
    pub city: Option<String>,
    pub acting_as: Option<String>,
    /// Set even when it is empty or wrong: an agent never falls back to being the owner.
    pub token: Option<String>,
    pub format: Format,
}

/// A variable's value, unless it is unset or empty.
pub fn setting(name: &str) -> Option<String> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

impl Context {
    pub fn new(line: &Line) -> Result<Self> {
        let city = line.city.clone().or_else(|| setting(variable::DATA));
        Ok(Self {
            home: city_client::home_folder()?,
            city: city.as_deref().map(paths::city).transpose()?,
            acting_as: line.acting_as.clone(),
            token: env::var_os(variable::TOKEN).map(|token| token.to_string_lossy().into_owned()),
            format: line.format(),
        })
    }

    pub async fn client(&self) -> Result<Client> {
        self.connect(false).await
    }

    /// A client that is sent events.
    pub async fn watcher(&self) -> Result<Client> {
        self.connect(true).await
    }

    /// For a command that does its work without asking the core, which would otherwise refuse it.
    pub fn require_owner(&self, to_do: &str) -> Result<()> {
        if self.token.is_none() && self.acting_as.is_none() {
            return Ok(());
        }
        Err(Error::new(
            Code::Forbidden,
            format!("Only the owner may {to_do}."),
            "The owner runs this without --as and without AGENTS_CITY_TOKEN.",
        ))
    }

    /// The city in question. `None` only when none was named and the owner has none.
    pub async fn city_if_any(&self, client: &Client) -> Result<Option<City>> {
        match client.call::<CitiesCurrent>(&Default::default()).await {
            Err(error) if error.code == Code::NotFound && self.city.is_none() => Ok(None),
            city => city.map(Some),
        }
    }

    async fn connect(&self, watch: bool) -> Result<Client> {
        let mut client = match self.token.clone() {
            Some(token) => {
                let hello = Hello { token, owner: None, watch };
                match setting(variable::BUS) {
                    Some(url) => Client::connect(&url, hello).await?,
                    None => Client::agent(&self.home, hello).await?,
                }
            }
            None => {
                // The core's own default is that of whichever client happened to start it.
                let owner = Some(owner::name());
                Client::owner(&self.home, &paths::this_program()?, owner, watch).await?
            }
        };
        if let Some(city) = &self.city {
            client = client.in_city(city);
        }
        if let Some(agent) = &self.acting_as {
            client = client.acting_as(agent);
        }
        Ok(client)
    }
}
