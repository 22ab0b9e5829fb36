//! Who is working on which files.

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
pub struct Reservations {}

impl Chapter for Reservations {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match *record.event {}
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        match *event {}
    }
}
