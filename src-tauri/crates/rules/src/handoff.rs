//! Findings and notes that one agent passes to another.

use city_protocol::TaskId;
use serde::{Deserialize, Serialize};

use crate::{
    Record,
    annals::{Chapter, Deed},
};

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {}

#[derive(Debug, Clone, Default)]
pub struct Handoffs {}

impl Handoffs {
    /// Whether a task waits for the answer to a handoff.
    pub fn blocks(&self, _: &TaskId) -> bool {
        false
    }
}

impl Chapter for Handoffs {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match *record.event {}
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        match *event {}
    }
}
