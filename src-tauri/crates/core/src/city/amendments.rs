//! The constitution, and changes to it.

use city_protocol::{Result, commands::AmendmentsCall};

use super::{Caller, Reply, Writer, office::Office};

pub struct AmendmentsOffice;

impl Office for AmendmentsOffice {}

impl Writer {
    pub(super) fn answer_amendments(&mut self, _: &Caller, call: AmendmentsCall) -> Result<Reply> {
        match call {}
    }
}
