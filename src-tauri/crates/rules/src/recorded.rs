//! What a city's journal adds up to. Each feature has a projection, with its own events and state.

use city_protocol::frame::Topic;
use serde::{Deserializer, de::Error};
use serde_json::value::RawValue;

use crate::{
    amendment, handoff, ledger, lesson, motion, prelude::*, reservation, road, routine, routing,
    task, worktree,
};

pub trait Projection: Default {
    type Event;

    fn apply(&mut self, record: &Record<&Self::Event>);

    /// The chronicle's line for an event that has just been applied. Every agent may read it.
    /// Its words are in ledgers already, where other words would make it a second line.
    fn deed(&self, event: &Self::Event) -> Option<Deed>;

    /// The id of what an event changes, if clients follow that by itself.
    fn id_of(_event: &Self::Event) -> Option<&str> {
        None
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Deed {
    /// Such as `opened contract`.
    pub verb: String,
    pub matter: Option<Matter>,
    pub note: String,
    /// Who did it and when, for something that the journal learnt of afterwards.
    pub earlier: Option<(Actor, Time)>,
}

impl Deed {
    pub fn new(verb: impl Into<String>, matter: Matter, note: impl Into<String>) -> Self {
        Self { verb: verb.into(), matter: Some(matter), note: note.into(), earlier: None }
    }
}

#[derive(Deserialize)]
struct Typed {
    #[serde(rename = "type")]
    name: String,
}

/// Each line gives a projection, what the `type` of its events has before the first dot, and their topic.
macro_rules! projections {
    ($($variant:ident: $field:ident in $module:ident::$state:ident, $($prefix:literal)|+ => $topic:ident;)*) => {
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(untagged)]
        #[allow(clippy::large_enum_variant, reason = "few are held at once")]
        pub enum Event {
            $($variant($module::Event),)*
        }

        impl Event {
            /// What it changes: a topic, and perhaps an id there.
            pub fn subject(&self) -> (Topic, Option<&str>) {
                match self {
                    $(Self::$variant(event) => (Topic::$topic, $module::$state::id_of(event)),)*
                }
            }
        }

        #[derive(Debug, Clone, Default)]
        pub struct Recorded {
            $(pub $field: $module::$state,)*
            /// Oldest first.
            pub chronicle: Vec<Record<Deed>>,
        }

        impl Recorded {
            pub fn apply(&mut self, &Record { seq, at, ref actor, ref event }: &Record<Event>) {
                let deed = match event {
                    $(Event::$variant(event) => {
                        self.$field.apply(&Record { seq, at, actor: actor.clone(), event });
                        self.$field.deed(event)
                    })*
                };
                self.chronicle.extend(deed.map(|deed| {
                    let (actor, at) = deed.earlier.clone().unwrap_or_else(|| (actor.clone(), at));
                    Record { seq, at, actor, event: deed }
                }));
            }
        }

        impl<'de> Deserialize<'de> for Event {
            fn deserialize<D: Deserializer<'de>>(stored: D) -> Result<Self, D::Error> {
                // As a tree of values it would take most of the time in which a city opens.
                let stored = <&RawValue>::deserialize(stored)?.get();
                let Typed { name } = serde_json::from_str(stored).map_err(D::Error::custom)?;
                match name.split('.').next().unwrap_or_default() {
                    $($($prefix)|+ => serde_json::from_str(stored).map(Self::$variant),)*
                    _ => return Err(D::Error::custom(format!("unknown event `{name}`"))),
                }
                .map_err(D::Error::custom)
            }
        }

        $(
            impl From<$module::Event> for Event {
                fn from(event: $module::Event) -> Self {
                    Self::$variant(event)
                }
            }

            impl TryFrom<Event> for $module::Event {
                type Error = ();

                fn try_from(event: Event) -> Result<Self, ()> {
                    if let Event::$variant(event) = event { Ok(event) } else { Err(()) }
                }
            }
        )*
    };
}

projections! {
    Task: tasks in task::Tasks, "task" => Tasks;
    Card: cards in routing::Cards, "card" | "routing" => Cards;
    Lesson: lessons in lesson::Lessons, "lesson" | "guardrail" => Lessons;
    Reservation: reservations in reservation::Reservations, "reservation" => Reservations;
    Worktree: worktrees in worktree::Worktrees, "worktree" => Worktrees;
    Ledger: imports in ledger::Imports, "ledger" => Ledger;
    Road: roads in road::Roads, "road" | "letter" => Roads;
    Motion: motions in motion::Motions, "motion" => Motions;
    Handoff: handoffs in handoff::Handoffs, "handoff" | "note" => Handoffs;
    Amendment: amendments in amendment::Amendments, "amendment" | "constitution" => Amendments;
    Routine: routines in routine::Routines, "routine" => Routines;
}
