//! Questions that the team argues in rounds, and votes on.

use city_protocol::{Result, commands::MotionsCall};

use super::{Caller, Reply, Writer, office::Office};

pub struct MotionsOffice;

impl Office for MotionsOffice {}

impl Writer {
    pub(super) fn answer_motions(&mut self, _: &Caller, call: MotionsCall) -> Result<Reply> {
        match call {}
    }
}
