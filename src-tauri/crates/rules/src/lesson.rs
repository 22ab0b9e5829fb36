//! Lessons and guardrails, and the packet that brings them to a task.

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
pub struct Lessons {}

impl Chapter for Lessons {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match *record.event {}
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        match *event {}
    }
}
