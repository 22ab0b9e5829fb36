//! Confined access to the folders that agents can write.

pub mod checkpoints;
mod cloud;
mod confined;
mod files;
mod folder;
mod ignored;
pub mod locate;
mod rearranging;
mod remade;
mod skills;
mod spot;
mod walk;
pub mod worktrees;

pub use confined::{Problem, identity, names, read_start, resolve, stamp};
pub use files::{LEDGER, read_bytes, refuse_unsavable, save, save_over};
pub use folder::{Child, children};
pub use locate::mount_of;
pub use rearranging::{At, Step, rearrange, refuse_unmovable};
pub use remade::is_remade;
pub use skills::skills_in;
pub use walk::{Entry, Found, Stamp, Walk, walk, walk_with_ignored};
