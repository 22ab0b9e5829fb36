//! The tools and resources of Polis Protocol's server. A client acts as the external agent that it
//! names, and never as the owner, the chair or an agent that the core launches.

mod resources;
mod tools;

use std::sync::Mutex;

use city_client::Client;
use city_protocol::{
    Actor, Code, Error, Nothing, Result,
    commands::{CitiesCurrent, LedgerInit, LedgerStatus},
    ledger::InitLedger,
};
pub use resources::resources;
use rmcp::model::Tool;

use crate::{
    context::{Context, level_ledger},
    layout::joined,
};

pub struct Polis {
    client: Client,
    /// The one agent that this server may be, if its token or `--as` says so.
    pinned: Option<String>,
    /// Some tools name nobody, and are taken to come from whoever was named last.
    latest: Mutex<Option<String>>,
}

pub fn tools() -> Vec<Tool> {
    serde_json::from_str(include_str!("../../../../../../templates/ledger/tools.json"))
        .unwrap_or_default()
}

impl Polis {
    pub async fn start(context: &Context) -> Result<Self> {
        let mut client = context.unplaced().await?;
        let welcome = client.welcome().clone();
        if welcome.launched {
            let message = "The `polis` tools are for external agents.";
            return Err(Error::new(Code::Forbidden, message, "Use the city's own tools."));
        }
        if welcome.actor == Actor::Owner {
            // A ledger that no city keeps yet is adopted, with no file beside it touched.
            if let Some(folder) = context.ledger.clone().filter(|_| context.city.is_none())
                && context.keeper(&client).await?.is_none()
            {
                let bare = InitLedger {
                    folder,
                    tools: Some(Vec::new()),
                    skill: Some(false),
                    ..Default::default()
                };
                client.call::<LedgerInit>(&bare).await?;
            }
            // Selecting another city later must not move an editor that is already at work.
            let city =
                context.client().await?.as_itself().call::<CitiesCurrent>(&Nothing {}).await?;
            client = client.in_city(city.id.as_str());
        }
        let pinned = welcome.actor.agent().map(ToString::to_string).or(context.acting_as.clone());
        Ok(Self { client, pinned, latest: Mutex::default() })
    }

    /// It reads with the owner's authority, so the core cannot tell that the reader is an outsider.
    pub async fn unless_private<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        if self.client.call::<CitiesCurrent>(&Nothing {}).await?.private {
            let message = "This city is private, so no agent may join it from outside the cage.";
            return Err(Error::new(Code::Forbidden, message, "Tell the owner."));
        }
        work.await
    }

    async fn level(&self) {
        level_ledger(&self.client).await;
    }

    /// The client of the citizen that a call names. If it names none, `likely` may be meant.
    async fn speaking(&self, named: Option<String>, likely: Option<String>) -> Result<Client> {
        let mut citizens = self.client.call::<LedgerStatus>(&Nothing {}).await?.citizens;
        citizens.retain(|citizen| citizen != "seat");
        let latest = self.latest.lock().ok().and_then(|latest| latest.clone());
        let only = citizens.first().filter(|_| citizens.len() == 1).cloned();
        let name = named.clone().or(self.pinned.clone()).or(latest).or(likely).or(only);
        let hint = format!(
            "The citizens are: {}. `agents-city ledger init --agent-id NAME` registers another.",
            joined(&citizens)
        );
        let Some(name) = name else {
            return Err(Error::new(Code::InvalidInput, "Say who you are, in `citizen`.", hint));
        };
        if let Some(pinned) = self.pinned.as_ref().filter(|it| !it.eq_ignore_ascii_case(&name)) {
            let message = format!("This server acts only as {pinned}.");
            return Err(Error::new(Code::Forbidden, message, "Name that citizen."));
        }
        let Some(citizen) = citizens.into_iter().find(|it| it.eq_ignore_ascii_case(&name)) else {
            return Err(Error::new(Code::NotFound, format!("`{name}` is not a citizen."), hint));
        };
        if let (Ok(mut latest), Some(_)) = (self.latest.lock(), named) {
            *latest = Some(citizen.clone());
        }
        Ok(self.client.acting_as(citizen))
    }
}
