//! Capability cards, track records, and the choice of an agent for a task.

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
pub struct Cards {}

impl Chapter for Cards {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match *record.event {}
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        match *event {}
    }
}
