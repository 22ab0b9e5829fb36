//! Drivers for the programs that agents run on.
//!
//! A [`Host`] finds a runtime and starts it as a [`Session`], which takes one turn at a time.
//! Nothing here knows what the turns are for.
//!
//! A driver only translates its runtime's protocol. Stopping, permissions and the death of the
//! process are handled once, for all of them, in `running`.

mod acp;
mod action;
mod cage;
mod cause;
mod claude;
mod codex;
mod deeds;
mod driver;
mod drivers;
mod environment;
mod equipment;
mod failure;
#[cfg(target_os = "linux")]
pub mod fence;
mod guard;
mod host;
mod inquiry;
pub mod keeper;
mod launch;
mod limit;
mod network;
mod process;
mod renewal;
mod role;
mod running;
#[cfg(target_os = "linux")]
pub mod seal;
mod session;
mod terminal;
pub mod version;

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

pub use cage::needs;
pub use deeds::{Deed, Doing};
pub use environment::{Environment, Program};
pub use host::{Host, Tool};
pub use launch::{Cue, Folder, GitAccess, GuardedRepository, Launch, OwnProvider, ToolServer};
pub use network::{Inside, KeyPlaces, Noticed};
pub use process::{Process, Ran};
pub use session::{Progress, Session, Started, Tokens, TurnEnd};
pub use terminal::{Keyboard, Terminal};

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Nothing, for what is no list.
fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
