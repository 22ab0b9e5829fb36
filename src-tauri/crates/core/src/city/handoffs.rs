//! Findings and notes that one agent passes to another.

use city_protocol::{Result, commands::HandoffsCall};

use super::{Caller, Reply, Writer, office::Office};

pub struct HandoffsOffice;

impl Office for HandoffsOffice {}

impl Writer {
    pub(super) fn answer_handoffs(&mut self, _: &Caller, call: HandoffsCall) -> Result<Reply> {
        match call {}
    }
}
