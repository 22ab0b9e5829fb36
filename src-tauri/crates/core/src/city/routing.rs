//! Capability cards, track records, and the choice of an agent for a task.

use city_protocol::{Result, commands::RoutingCall};

use super::{Caller, Reply, Writer, office::Office};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {}

pub struct RoutingOffice;

impl Office for RoutingOffice {}

impl Writer {
    pub(super) fn answer_routing(&mut self, _: &Caller, call: RoutingCall) -> Result<Reply> {
        match call {}
    }
}
