//! Questions that the team argues in rounds, and votes on.

use city_protocol::{Code, Error, MotionId, Result};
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
pub struct Motions {}

impl Motions {
    /// Whether a task may cite it.
    pub fn is_adopted(&self, id: &MotionId) -> Result<()> {
        Err(Error::new(Code::NotFound, format!("There is no motion {id}."), "List the motions."))
    }
}

impl Chapter for Motions {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match *record.event {}
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        match *event {}
    }
}
