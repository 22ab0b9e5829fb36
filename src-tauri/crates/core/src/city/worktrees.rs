//! Where a task makes its changes, and what becomes of them.

use city_protocol::{Result, commands::WorktreesCall};

use super::{Caller, Reply, Writer, office::Office};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {}

pub struct WorktreesOffice;

impl Office for WorktreesOffice {}

impl Writer {
    pub(super) fn answer_worktrees(&mut self, _: &Caller, call: WorktreesCall) -> Result<Reply> {
        match call {}
    }
}
