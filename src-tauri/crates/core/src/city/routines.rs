//! What the city does by the clock.

use city_protocol::{Result, commands::RoutinesCall};

use super::{Caller, Reply, Writer, office::Office};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {}

pub struct RoutinesOffice;

impl Office for RoutinesOffice {}

impl Writer {
    pub(super) fn answer_routines(&mut self, _: &Caller, call: RoutinesCall) -> Result<Reply> {
        match call {}
    }
}
