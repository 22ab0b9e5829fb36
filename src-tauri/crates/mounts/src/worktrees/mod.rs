//! A task's worktrees. Nothing here starts a program: the caller gives a [`Git`], and with it the
//! cage that git runs in.

mod comparing;
mod files;
mod git;
mod landing;
mod opening;
mod saving;

pub use files::{common_folder, remove};
pub use git::{Git, Output, Run};
pub use landing::Landing;
pub use opening::{Start, branch_name};
pub use saving::Snapshot;
