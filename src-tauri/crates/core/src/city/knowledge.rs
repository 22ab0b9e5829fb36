//! The city's instructions, domains, roles and goal.

use city_protocol::{Result, commands::KnowledgeCall};

use super::{Reply, Writer};

impl Writer {
    pub(super) fn answer_knowledge(&mut self, call: KnowledgeCall) -> Result<Reply> {
        match call {}
    }
}
