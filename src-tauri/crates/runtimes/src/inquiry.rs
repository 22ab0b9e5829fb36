//! What a runtime says of itself, and the agent's choice among its models.

use city_protocol::{
    Code, Error, Result,
    machine::{Account, Billing, Model},
};

use crate::{Launch, failure};

/// As many models as an error lists.
const LISTED: usize = 12;

#[derive(Debug, Clone, PartialEq)]
pub struct Inquiry {
    pub account: Account,
    pub models: Vec<Model>,
}

pub fn account(billing: Billing, label: impl Into<String>) -> Account {
    Account { billing, label: label.into() }
}

/// A key that the owner gave outranks the runtime's own sign-in.
pub fn given_key(launch: &Launch) -> Option<Account> {
    let host = launch.key_for.as_ref().and_then(city_gate::address_of);
    let host = host.map(|it| format!(", for {}", it.label())).unwrap_or_default();
    let label = format!("The API key that you gave City Hall{host}");
    launch.key.as_ref().map(|_| account(Billing::ApiKey, label))
}

/// Refuses a model or an effort that the runtime does not list.
pub fn check_choice(launch: &Launch, models: &[Model]) -> Result<()> {
    // A provider of the owner's has models of which the runtime knows nothing.
    if launch.provider.is_some() {
        return Ok(());
    }
    let model = match &launch.model {
        Some(id) => Some(models.iter().find(|model| model.id == *id).ok_or_else(|| {
            unlisted(launch, "model", id, models.iter().map(|model| model.id.as_str()))
        })?),
        None => models.iter().find(|model| model.default),
    };
    model.map_or(Ok(()), |model| check_effort(launch, &model.efforts))
}

pub fn check_effort(launch: &Launch, efforts: &[String]) -> Result<()> {
    match &launch.effort {
        Some(effort) if !efforts.contains(effort) => {
            Err(unlisted(launch, "effort", effort, efforts.iter().map(String::as_str)))
        }
        _ => Ok(()),
    }
}

fn unlisted<'a>(
    launch: &Launch,
    what: &str,
    chosen: &str,
    listed: impl Iterator<Item = &'a str>,
) -> Error {
    let hint = match listed.take(LISTED).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => format!("Leave the {what} empty in the agent's settings."),
        some => format!("Choose another in the agent's settings, such as: {some}."),
    };
    let name = failure::name(&launch.runtime);
    let code = if what == "model" { Code::ModelGone } else { Code::InvalidInput };
    Error::new(code, format!("{name} offers no {what} `{chosen}` here."), hint)
}
