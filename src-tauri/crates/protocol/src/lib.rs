//! The commands, replies, events and errors of the bus.
//!
//! Every command is declared once, in [`commands`]. The core's dispatch, the MCP tools, the JSON
//! Schemas and the UI's TypeScript all come from that list.

/// Derives everything that a type needs to cross the bus, with camel-case keys.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[derive(schemars::JsonSchema, ts_rs::TS)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// [`wire!`] for a command's input. An unknown key is refused, so that a misspelt field is never
/// dropped in silence.
macro_rules! input {
    ($($item:item)*) => {$(
        wire! {
            #[serde(deny_unknown_fields)]
            #[ts(optional_fields = nullable)]
            $item
        }
    )*};
}

/// An enum of plain words, spelt once for JSON, files, flags and messages.
macro_rules! words {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)*
    }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema, ts_rs::TS)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> std::result::Result<Self, String> {
                Self::ALL.iter().copied().find(|known| known.as_str() == word).ok_or_else(|| {
                    format!("`{word}` is not one of: {}", [$($word),*].join(", "))
                })
            }
        }
    };
}

pub mod adoption;
pub mod agent;
pub mod amendment;
pub mod backup;
pub mod change;
pub mod citation;
pub mod city;
pub mod commands;
pub mod committee;
pub mod conversation;
pub mod document;
pub mod edit;
mod error;
pub mod files;
pub mod frame;
pub mod handoff;
pub mod health;
mod ids;
pub mod knowledge;
pub mod ledger;
pub mod lesson;
pub mod machine;
pub mod map;
pub mod matter;
pub mod memory;
pub mod models;
pub mod motion;
pub mod network;
pub mod overview;
pub mod permission;
mod program;
pub mod provider;
pub mod receipt;
pub mod register;
pub mod reservation;
pub mod road;
pub mod routine;
pub mod routing;
pub mod search;
mod secret;
pub mod setup;
pub mod shortcut;
pub mod skill;
pub mod table;
pub mod task;
pub mod terminal;
mod text;
#[cfg(test)]
mod typescript;
pub mod usage;
pub mod view;
pub mod worktree;

pub use commands::Command;
pub use error::{Code, Error, OwnerWording, Result};
pub use frame::Json;
pub use ids::{
    Actor, AmendmentId, CityId, ConversationId, DecisionId, DeliberationId, EnvelopeId, FloorId,
    GuardrailId, HandoffId, LessonId, LetterId, MotionId, PermissionId, RoutineId, Slug, TaskId,
    Time,
};
pub use program::Program;
pub use secret::Secret;
pub use text::{List, MAX_TEXT_CHARS, NonEmpty, Note, Text};

/// The release that this code belongs to.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

input! {
    /// The input or reply of a command that has none.
    #[derive(Default)]
    pub struct Nothing {}
}
