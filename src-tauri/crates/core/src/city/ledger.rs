//! The `_polis/` folder, which shows the journal to people and other tools.

use city_protocol::{Result, commands::LedgerCall};

use super::{Caller, Reply, Writer, office::Office};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {}

pub struct LedgerOffice;

impl Office for LedgerOffice {}

impl Writer {
    pub(super) fn answer_ledger(&mut self, _: &Caller, call: LedgerCall) -> Result<Reply> {
        match call {}
    }
}
