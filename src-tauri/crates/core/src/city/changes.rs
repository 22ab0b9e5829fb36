//! What turns changed in mounts, and undoing it.

use city_protocol::{Result, commands::ChangesCall};

use super::{Caller, Reply, Writer};

impl Writer {
    pub(super) fn answer_changes(&mut self, _: &Caller, call: ChangesCall) -> Result<Reply> {
        match call {}
    }
}
