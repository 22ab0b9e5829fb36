//! Confined access to the folders that agents can write.

pub mod checkpoints;
mod cloud;
mod confined;
mod files;
mod ignored;
pub mod locate;
mod remade;
mod skills;
mod spot;
mod walk;
pub mod worktrees;

pub use confined::{Problem, identity, names, read_start, resolve, stamp};
pub use files::{LEDGER, read_bytes, save};
pub use locate::mount_of;
pub use remade::is_remade;
pub use skills::skills_in;
pub use walk::{Entry, Found, Stamp, Walk, walk};
