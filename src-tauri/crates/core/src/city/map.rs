//! What the map draws.

use city_protocol::{Result, commands::MapCall};

use super::{Reply, Writer};

impl Writer {
    pub(super) fn answer_map(&mut self, call: MapCall) -> Result<Reply> {
        match call {}
    }
}
