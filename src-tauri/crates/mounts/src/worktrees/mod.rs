//! Git repositories: a task's worktrees, and the private repositories that keep agents out of the
//! owner's. Nothing here starts a program: the caller gives a [`Git`], and with it the cage that git
//! runs in.

mod aside;
mod comparing;
mod files;
mod git;
mod landing;
mod layout;
mod opening;
mod outside;
mod private;
mod saving;
mod settings;
mod signing;
mod unfinished;

pub use files::{copy, relink, remove};
pub use git::{Git, Output, Run};
pub use landing::{Landing, Merge, refuse_conflicts};
pub use layout::{Layout, common_folder};
pub use opening::{PREFIX, Start, branch_name};
pub use outside::Outside;
pub use private::{Checkout, PrivateRepository, Scope, User};
pub use saving::Snapshot;
pub use settings::Settings;
pub use unfinished::refuse_unfinished;
