//! Drivers for the programs that agents run on.
//!
//! A [`Host`] finds a runtime and starts it as a [`Session`], which takes one turn at a time.
//! Nothing here knows what the turns are for.

mod host;
mod launch;
mod session;

pub use host::Host;
pub use launch::{Folder, Launch, ToolServer};
pub use session::{Progress, Session, Started, TurnEnd};
