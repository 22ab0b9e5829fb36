//! Where a task makes its changes, and what becomes of them.

use city_protocol::{Result, commands::WorktreesCall, task::Task};

use super::{Caller, Reply, Writer, office::Office};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {}

pub struct WorktreesOffice;

impl Office for WorktreesOffice {}

/// How the commands of a task's guardrails went on its present submission.
#[derive(Debug, Clone, PartialEq)]
pub enum GuardrailRuns {
    Pending,
    Passed,
    /// For each that failed: the command, how it ended, and the end of what it printed.
    Failed(Vec<String>),
}

impl Writer {
    /// Whether the task's agent has all the worktrees that it needs, set up.
    pub(super) fn is_workplace_ready(&self, _: &Task) -> bool {
        true
    }

    pub(super) fn guardrail_runs(&self, _: &Task) -> GuardrailRuns {
        GuardrailRuns::Passed
    }

    pub(super) fn answer_worktrees(&mut self, _: &Caller, call: WorktreesCall) -> Result<Reply> {
        match call {}
    }
}
