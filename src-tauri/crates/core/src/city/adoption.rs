//! What the owner must see in a city that was made elsewhere.

use city_protocol::{Result, commands::AdoptionCall};

use super::{Caller, Reply, Writer, office::Office};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {}

pub struct AdoptionOffice;

impl Office for AdoptionOffice {}

impl Writer {
    pub(super) fn answer_adoption(&mut self, _: &Caller, call: AdoptionCall) -> Result<Reply> {
        match call {}
    }
}
