//! Roads to other cities, and the letters that travel on them.

use city_protocol::{Result, commands::RoadsCall};

use super::{Caller, Reply, Writer, office::Office};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {}

pub struct RoadsOffice;

impl Office for RoadsOffice {}

impl Writer {
    pub(super) fn answer_roads(&mut self, _: &Caller, call: RoadsCall) -> Result<Reply> {
        match call {}
    }
}
