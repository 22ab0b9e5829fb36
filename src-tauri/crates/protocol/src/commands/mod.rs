//! The commands, in a list for each feature.
//!
//! To add one: give it a line in its list, handle its variant in the core (which fails to compile until
//! you do), and run `./dev generate`. Its comment is the description of its MCP tool.

use std::sync::LazyLock;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{Actor, Code, ConversationId, Error, Json, Result};

/// A command, as a type: `client.call::<CitiesList>(&input)`.
pub trait Command {
    const NAME: &'static str;
    type Input: Serialize + DeserializeOwned;
    type Reply: Serialize + DeserializeOwned;
}

/// Who may call a command. No kind or role appears here: neither grants anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Who {
    Owner,
    /// The seat, or the owner.
    Chair,
    /// Any agent but the seat.
    Member,
    /// An agent that ends its own turns: one that is `external`, or runs in a terminal.
    External,
    Anyone,
}

impl Who {
    pub fn admits(self, actor: &Actor, launched: bool) -> bool {
        match self {
            Self::Owner => *actor == Actor::Owner,
            Self::Chair => actor.may_chair(),
            Self::Member => actor.agent().is_some_and(|slug| !slug.is_seat()),
            Self::External => actor.agent().is_some() && !launched,
            Self::Anyone => true,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    pub who: Who,
    /// Whether one city's writer answers it.
    pub concerns_city: bool,
    /// Whether it is harmless to do twice. Its reply is then not remembered, and a city that is
    /// read-only still answers it.
    pub repeatable: bool,
    /// The name of its MCP tool, if it has one.
    pub tool: Option<&'static str>,
    /// The kinds of conversation in which a launched agent is offered it. With none, it always is.
    offered_in: &'static [&'static str],
    about: &'static [&'static str],
    schema: fn() -> Map<String, Value>,
    #[cfg(test)]
    pub(crate) bind: fn(&mut crate::typescript::Bindings, &str),
}

impl Declaration {
    pub fn find(name: &str) -> Result<&'static Self> {
        ALL.iter().find(|command| command.name == name).ok_or_else(|| unknown(name))
    }

    /// Every tool that is offered costs tokens in each turn. An external agent has no conversation.
    pub fn is_offered_in(&self, conversation: Option<&ConversationId>) -> bool {
        self.offered_in.is_empty()
            || conversation.is_none_or(|it| self.offered_in.contains(&it.kind()))
    }

    pub fn about(&self) -> String {
        self.about.concat().trim().to_owned()
    }

    /// The JSON Schema of its input, with no references in it.
    pub fn schema(&self) -> Map<String, Value> {
        (self.schema)()
    }
}

fn schema_of<T: JsonSchema>() -> Map<String, Value> {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    schema.entry("properties").or_insert_with(|| Map::new().into());
    schema
}

fn unknown(name: &str) -> Error {
    let name: String = name.chars().take(80).collect();
    Error::new(
        Code::UnknownCommand,
        format!("There is no command `{name}`."),
        "Check its spelling. If it is new, update City Hall.",
    )
}

/// Holds a handler to the reply that its command declares.
#[derive(Debug, Clone)]
pub struct Returns<T>(std::marker::PhantomData<T>);

impl<T: Serialize> Returns<T> {
    pub fn with(self, reply: T) -> Result<Json> {
        serde_json::value::to_raw_value(&reply).map_err(Error::internal)
    }
}

/// Declares one feature's commands: a type for each, and an enum of them for its handler to match.
macro_rules! commands {
    ($list:ident {$(
        $(#[doc = $doc:literal])*
        $command:ident $name:literal ($input:ty) -> $reply:ty,
            $who:ident $(($repeatable:ident))? $(, tool $tool:literal $(in $($kind:literal)+)?)?;
    )*}) => {
        $(
            $(#[doc = $doc])*
            #[derive(Debug)]
            pub enum $command {}

            impl super::Command for $command {
                const NAME: &'static str = $name;
                type Input = $input;
                type Reply = $reply;
            }
        )*

        #[derive(Debug, Clone)]
        #[allow(clippy::large_enum_variant, reason = "it is boxed whole")]
        pub enum $list {
            $($command($input, super::Returns<$reply>),)*
        }

        impl $list {
            pub(super) const DECLARED: &[super::Declaration] = &[$(super::Declaration {
                name: $name,
                who: super::Who::$who,
                concerns_city: false,
                repeatable: commands!(@repeatable $($repeatable)?),
                tool: commands!(@tool $($tool)?),
                offered_in: &[$($($($kind),+)?)?],
                about: &[$($doc),*],
                schema: super::schema_of::<$input>,
                #[cfg(test)]
                bind: crate::typescript::Bindings::command::<$input, $reply>,
            }),*];

            pub(super) const READERS: &[(&str, super::Reader<Self>)] = &[$(($name, |input| {
                Ok(Self::$command(super::read_input(input)?, super::Returns(Default::default())))
            })),*];
        }
    };
    (@repeatable) => { false };
    (@repeatable repeatable) => { true };
    (@tool) => { None };
    (@tool $tool:literal) => { Some($tool) };
}

type Reader<List> = fn(Value) -> Result<List>;

/// Joins the lists that one part of the core answers.
macro_rules! scope {
    ($(#[$doc:meta])* $scope:ident { $($variant:ident($list:ident),)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone)]
        pub enum $scope {
            $($variant(Box<$list>),)*
        }

        impl $scope {
            const LISTS: &[&[Declaration]] = &[$($list::DECLARED),*];

            /// Reads and checks a command's input.
            pub fn read(name: &str, input: Value) -> Result<Self> {
                $(if let Some((_, read)) = $list::READERS.iter().find(|(it, _)| *it == name) {
                    return read(input).map(Box::new).map(Self::$variant);
                })*
                Err(unknown(name))
            }
        }
    };
}

mod adoption;
mod agents;
mod amendments;
mod backups;
mod changes;
mod citations;
mod city;
mod committee;
mod documents;
mod files;
mod handoffs;
mod home;
mod input;
mod knowledge;
mod ledger;
mod ledgers;
mod lessons;
mod map;
mod memory;
mod models;
mod motions;
mod overview;
mod providers;
mod relay;
mod reservations;
mod roads;
mod routines;
mod routing;
mod search;
mod setup;
mod shortcuts;
mod talk;
mod tasks;
mod worktrees;

pub use adoption::*;
pub use agents::*;
pub use amendments::*;
pub use backups::*;
pub use changes::*;
pub use citations::*;
pub use city::*;
pub use committee::*;
pub use documents::*;
pub use files::*;
pub use handoffs::*;
pub use home::*;
pub use input::read_input;
pub use knowledge::*;
pub use ledger::*;
pub use ledgers::*;
pub use lessons::*;
pub use map::*;
pub use memory::*;
pub use models::*;
pub use motions::*;
pub use overview::*;
pub use providers::*;
pub use relay::*;
pub use reservations::*;
pub use roads::*;
pub use routines::*;
pub use routing::*;
pub use search::*;
pub use setup::*;
pub use shortcuts::*;
pub use talk::*;
pub use tasks::*;
pub use worktrees::*;

scope! {
    /// The commands that the core answers for the whole home folder.
    HomeCall {
        Core(CoreCall),
        Setup(SetupCall),
        Overview(OverviewCall),
        Shortcuts(ShortcutsCall),
        Backups(BackupsCall),
        Ledgers(LedgersCall),
        Relay(RelayCall),
        Models(ModelsCall),
        Providers(ProvidersCall),
    }
}

scope! {
    /// The commands that one city's writer answers.
    CityCall {
        Whole(WholeCall),
        Agents(AgentsCall),
        Talk(TalkCall),
        Committee(CommitteeCall),
        Documents(DocumentsCall),
        Citations(CitationsCall),
        Memory(MemoryCall),
        Changes(ChangesCall),
        Files(FilesCall),
        Map(MapCall),
        Knowledge(KnowledgeCall),
        Search(SearchCall),
        Adoption(AdoptionCall),
        Routines(RoutinesCall),
        Amendments(AmendmentsCall),
        Handoffs(HandoffsCall),
        Motions(MotionsCall),
        Roads(RoadsCall),
        Ledger(LedgerCall),
        Worktrees(WorktreesCall),
        Reservations(ReservationsCall),
        Lessons(LessonsCall),
        Routing(RoutingCall),
        Tasks(TasksCall),
    }
}

pub static ALL: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    let of_city = CityCall::LISTS.iter().copied().flatten();
    let of_city = of_city.map(|command| Declaration { concerns_city: true, ..*command });
    HomeCall::LISTS.concat().into_iter().chain(of_city).collect()
});
