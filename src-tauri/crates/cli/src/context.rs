//! Who is calling, about which city, and how they reach the core.

use std::{
    env,
    path::{Path, PathBuf},
};

use city_client::{Client, Hello, find_program};
use city_protocol::{
    Code, Error, Program, Result,
    city::City,
    commands::{CitiesCurrent, LedgerFind, LedgerSync},
    frame::variable,
    ledger::{FOLDER, LedgerPlace},
};
use tokio::sync::OnceCell;

use crate::{
    commands::Action,
    line::{Everywhere, Line},
    owner, paths,
    report::{Format, tell},
};

pub struct Context {
    pub home: PathBuf,
    /// From `--city`, or else `AGENTS_CITY_DATA`.
    pub city: Option<String>,
    pub acting_as: Option<String>,
    /// Set even when it is empty or wrong: an agent never falls back to being the owner.
    pub token: Option<String>,
    pub format: Format,
    /// The folder whose `_polis` is meant: by `--polis-root`, or else the nearest one above.
    pub ledger: Option<PathBuf>,
    pub names_ledger: bool,
    ledger_use: Option<LedgerUse>,
    client: OnceCell<Client>,
}

#[derive(Clone, Copy, PartialEq)]
enum LedgerUse {
    /// The command should see edits to the ledger's files.
    Reads,
    /// They should show its effect too.
    Changes,
}

/// A variable's value, unless it is unset or empty.
pub fn setting(name: &str) -> Option<String> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

/// A file that cannot be read or written stops no command. `verify` reports it.
pub async fn level_ledger(client: &Client) {
    client.as_itself().call::<LedgerSync>(&Default::default()).await.ok();
}

fn ledger_use(action: &Action) -> Option<LedgerUse> {
    use Action::*;
    match action {
        Status => Some(LedgerUse::Reads),
        Routing(routing) if routing.only_advises() => Some(LedgerUse::Reads),
        Task(_) | Review(_) | Routing(_) | Lessons(_) | Reservations(_) | Amendments(_)
        | Ledger(_) | Agents(_) | Motions(_) | Handoffs(_) | Worktrees(_) | Verify(_)
        | Doctor(_) => Some(LedgerUse::Changes),
        _ => None,
    }
}

fn ledger_of(polis_root: Option<&Path>) -> Result<Option<PathBuf>> {
    let Some(root) = polis_root else {
        let here = env::current_dir().unwrap_or_default();
        return Ok(here.ancestors().find(|it| it.join(FOLDER).is_dir()).map(Path::to_owned));
    };
    let root = paths::absolute(root)?;
    Ok(Some(root.parent().filter(|_| root.ends_with(FOLDER)).unwrap_or(&root).to_owned()))
}

impl Context {
    pub fn new(line: &Line) -> Result<Self> {
        let Everywhere { city, polis_root, acting_as, .. } = &line.everywhere;
        let selected = || setting(variable::DATA).filter(|_| polis_root.is_none());
        let city = city.clone().or_else(selected);
        Ok(Self {
            home: city_client::home_folder()?,
            city: city.as_deref().map(paths::city).transpose()?,
            acting_as: acting_as.clone(),
            token: env::var_os(variable::TOKEN).map(|token| token.to_string_lossy().into_owned()),
            format: line.format(),
            ledger: ledger_of(polis_root.as_deref())?,
            names_ledger: polis_root.is_some(),
            ledger_use: line.action.as_ref().and_then(ledger_use),
            client: OnceCell::new(),
        })
    }

    pub async fn client(&self) -> Result<Client> {
        let connect = async || self.placed(self.connect(false).await?).await;
        // Unboxed, this would be part of every command's future.
        Box::pin(self.client.get_or_try_init(connect)).await.cloned()
    }

    /// A client for no city in particular, and for no other agent.
    pub async fn unplaced(&self) -> Result<Client> {
        self.connect(false).await
    }

    /// The core writes the ledger's files a moment after it replies. A script's next line reads them.
    pub async fn finish(&self) {
        if let Some(client) =
            self.client.get().filter(|_| self.ledger_use == Some(LedgerUse::Changes))
        {
            level_ledger(client).await;
        }
    }

    /// The city that keeps the ledger that is meant.
    pub async fn keeper(&self, client: &Client) -> Result<Option<City>> {
        match self.ledger.clone() {
            Some(folder) => client.call::<LedgerFind>(&LedgerPlace { folder }).await,
            None => Ok(None),
        }
    }

    /// A client that is sent events.
    pub async fn watcher(&self) -> Result<Client> {
        self.placed(self.connect(true).await?).await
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
        match self.token.clone() {
            Some(token) => {
                let hello = Hello { token, owner: None, watch };
                match setting(variable::BUS) {
                    Some(url) => Client::connect(&url, hello).await,
                    None => Client::agent(&self.home, hello).await,
                }
            }
            None => {
                // The core's own default is that of whichever client happened to start it.
                let owner = Some(owner::name());
                Client::owner(&self.home, &find_program(Program::Client)?, owner, watch).await
            }
        }
    }

    async fn placed(&self, mut client: Client) -> Result<Client> {
        if let Some(city) = &self.city {
            client = client.in_city(city);
        } else if let Some(folder) = self.ledger.as_ref().filter(|_| self.token.is_none()) {
            let unkept = format!("No city keeps the ledger in {}.", folder.display());
            let hint = "`agents-city ledger init` there adopts it.";
            match self.keeper(&client).await {
                Ok(Some(city)) => client = client.in_city(city.id.as_str()),
                _ if self.names_ledger => return Err(Error::new(Code::NotFound, unkept, hint)),
                _ if self.ledger_use.is_some() => tell(&format!("{unkept} {hint}")),
                _ => {}
            }
        }
        match self.ledger_use {
            Some(LedgerUse::Reads) => client = client.syncing(),
            Some(LedgerUse::Changes) => level_ledger(&client).await,
            None => {}
        }
        if let Some(agent) = &self.acting_as {
            client = client.acting_as(agent);
        }
        Ok(client)
    }
}
