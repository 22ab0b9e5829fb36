//! The rules of a city, with no I/O, clock or async.
//!
//! A rule takes a state and a command, and gives an event or a refusal. A state is nothing but its
//! events, applied in order.

pub mod amendment;
pub mod answer;
pub mod committee;
pub mod handoff;
pub mod ledger;
pub mod lesson;
mod limit;
pub mod memory;
pub mod motion;
pub mod obligation;
mod prelude;
pub mod receipt;
pub mod recorded;
pub mod reservation;
pub mod road;
pub mod routine;
pub mod routing;
pub mod skill;
pub mod task;
pub mod text;
pub mod worktree;
pub mod yaml;

use city_protocol::{Actor, Time};
use serde::{Deserialize, Serialize};

/// An event with its place in a journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record<E> {
    /// Counts from 1.
    pub seq: u32,
    pub at: Time,
    pub actor: Actor,
    #[serde(flatten)]
    pub event: E,
}
