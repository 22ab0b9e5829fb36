//! Who is calling, and whether they may.

use city_protocol::{
    agent::{Runtime, Token},
    citation::{Citation, CitedStep},
    commands::{Declaration, Who},
    frame::Topic,
    task::Task,
};
use city_store::database::Durability;

use super::{OpenCity, view::CityView};
use crate::{prelude::*, secret};

/// What a private city says to an external agent.
pub const NO_OUTSIDERS: &str = "no agent may join it from outside the cage";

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
    /// What the present request cites, once that has been checked.
    pub cited: Option<Arc<CitedStep>>,
}

impl Caller {
    pub fn new(actor: Actor, conversation: Option<ConversationId>) -> Self {
        Self {
            actor,
            conversation,
            is_driven: false,
            request: None,
            depth: 0,
            topic: None,
            cited: None,
        }
    }

    pub fn citations(&self) -> Vec<Citation> {
        self.cited.as_ref().map(|step| step.citations.clone()).unwrap_or_default()
    }

    /// The agent whose mounts and mailbox the caller uses. The owner uses the seat's.
    pub fn slug(&self) -> Slug {
        self.actor.agent().cloned().unwrap_or_else(Slug::seat)
    }

    /// The task that it names, or was woken for.
    pub fn task_id(&self, named: Option<&TaskId>) -> Result<TaskId> {
        named.cloned().or_else(|| self.conversation.as_ref()?.task()).ok_or_else(|| {
            Error::new(Code::InvalidInput, "`taskId` is missing.", "List the tasks to find its id.")
        })
    }

    /// A committee's task is as private as that committee. Any other is the whole city's business.
    pub fn may_see(&self, city: &CityView, task: &Task) -> bool {
        let sees = |id| {
            city.committees().get(id).is_some_and(|it| it.committee.is_visible_to(&self.actor))
        };
        self.actor.may_chair() || task.deliberation_id.as_ref().is_none_or(sees)
    }

    /// The task of this id, if it may see that.
    pub fn task<'a>(&self, city: &'a CityView, id: &TaskId) -> Result<&'a Task> {
        let task = city.recorded()?.tasks.get(id).filter(|task| self.may_see(city, task));
        task.ok_or_else(|| city_rules::task::missing(id))
    }

    /// What a member writes while it forms a sealed position would give that position away.
    pub fn check_unsealed(&self, city: &CityView) -> Result<()> {
        if self.conversation.iter().any(|it| city.journals().is_sealed(&self.slug(), it)) {
            let message = "Nothing leaves a committee until its positions are revealed.";
            return Err(Error::new(Code::Sealed, message, "Put it in your position."));
        }
        Ok(())
    }

    /// What every agent can read would carry a sealed position to the other members.
    pub fn check_outside_committee(&self) -> Result<()> {
        if self.conversation.as_ref().and_then(ConversationId::committee).is_none() {
            return Ok(());
        }
        let hint = "Say it in the step that the committee asks of you.";
        Err(Error::new(Code::Sealed, "That cannot be done from inside a committee.", hint))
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
        (Credential::Token(token), _) => city.turns.identify(city, token)?,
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
    city.files.refuse_if_private(NO_OUTSIDERS).and(Ok(agent.slug.clone()))
}
