//! Lessons and guardrails, and the packet that brings them to a task.

use city_protocol::{Result, commands::LessonsCall};

use super::{Caller, Reply, Writer, office::Office};

pub struct LessonsOffice;

impl Office for LessonsOffice {}

impl Writer {
    pub(super) fn answer_lessons(&mut self, _: &Caller, call: LessonsCall) -> Result<Reply> {
        match call {}
    }
}
