//! Who is calling, and whether they may.

use city_protocol::{
    Actor, CityId, Code, ConversationId, Error, Result, Slug,
    agent::{Runtime, Token},
    commands::{Declaration, Who},
    frame::Topic,
};
use city_store::database::Durability;

use super::{OpenCity, turns};
use crate::secret;

pub enum Credential {
    Owner,
    /// Checked at every request, since a runtime's token ends when it sleeps.
    Token(String),
}

#[derive(Debug, Clone)]
pub struct Caller {
    pub actor: Actor,
    /// For a launched agent, the conversation that its runtime was woken for.
    pub conversation: Option<ConversationId>,
    /// Whether the core both brings it its envelopes and sees its turns end.
    pub is_driven: bool,
    /// The key under which the reply to the present request is remembered.
    pub request: Option<String>,
    /// The depth of whatever the present request sends.
    pub depth: u32,
    /// What the present request may change outside the journals.
    pub topic: Option<Topic>,
}

impl Caller {
    pub fn new(actor: Actor, conversation: Option<ConversationId>) -> Self {
        Self { actor, conversation, is_driven: false, request: None, depth: 0, topic: None }
    }

    /// The agent whose mounts and mailbox the caller uses. The owner uses the seat's.
    pub fn slug(&self) -> Slug {
        self.actor.agent().cloned().unwrap_or_else(Slug::seat)
    }
}

/// An agent's token begins with its city's id, which is how it finds its writer.
pub fn token_city(token: &str) -> Option<CityId> {
    token.split_once('.')?.0.parse().ok()
}

pub fn unknown_token() -> Error {
    Error::new(
        Code::Unauthenticated,
        "This token is not known.",
        "An external agent gets its token from `agents-city agents token --agent NAME`.",
    )
}

pub fn forbidden(command: &Declaration) -> Error {
    let (who, hint) = match command.who {
        Who::Owner | Who::Anyone => ("the owner", "Ask the owner to do it."),
        Who::Chair => ("the chair", "Say in your reply what you need."),
        Who::Member => ("a member", "The owner can act for an external agent with `--as AGENT`."),
        Who::External => ("an external agent", "The owner can act for one with `--as AGENT`."),
    };
    Error::new(Code::Forbidden, format!("Only {who} may use `{}`.", command.name), hint)
}

pub fn fresh_token(city: &OpenCity) -> String {
    format!("{}.{}", city.location.id, secret())
}

pub fn authorise(
    city: &OpenCity,
    credential: &Credential,
    acting_as: Option<&str>,
    command: &Declaration,
) -> Result<Caller> {
    let caller = match (credential, acting_as) {
        (Credential::Owner, None) => Caller::new(Actor::Owner, None),
        (Credential::Owner, Some(query)) => Caller::new(Actor::Agent(external(city, query)?), None),
        (Credential::Token(token), _) => turns::identify(city, token)?,
    };
    if matches!(credential, Credential::Token(_))
        && acting_as.is_some_and(|other| other != caller.actor.as_str())
    {
        let message = "Only the owner can act for another agent.";
        return Err(Error::new(Code::Forbidden, message, "Leave `--as` out."));
    }
    if !command.who.admits(&caller.actor, caller.is_driven) {
        return Err(forbidden(command));
    }
    Ok(caller)
}

pub fn external_token(city: &OpenCity, query: &str) -> Result<Token> {
    let (agent, fresh) = (external(city, query)?, fresh_token(city));
    let token = city.database.transaction(Durability::Synced, |it| it.token_or(&agent, &fresh));
    Ok(Token { token: token? })
}

/// Nobody speaks for an agent that the core launches: its words must be its own.
fn external(city: &OpenCity, query: &str) -> Result<Slug> {
    let agent = city.files.agent(query)?;
    if agent.runtime != Runtime::External {
        return Err(Error::new(
            Code::Forbidden,
            format!("{} is launched by the city, so nobody can act for it.", agent.name),
            "Only an agent whose runtime is `external` has a token or can be used with `--as`.",
        ));
    }
    Ok(agent.slug.clone())
}
