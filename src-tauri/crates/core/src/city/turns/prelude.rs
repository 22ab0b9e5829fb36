//! What nearly every file here names.

pub use city_protocol::{
    city::{Answer, Permission},
    conversation::{Entry, EntryBody, Outcome},
    frame::Event,
};
pub use city_store::database::{Durability, Mail, Purpose};

pub(super) use super::{
    Turns,
    slot::AgentSlot,
    transcript,
    turn::{Halt, Turn},
};
pub use crate::{city::Base, prelude::*};
