//! Refusals of input that is too long, or out of range.

use crate::prelude::*;

pub const MAX_DEADLINE_SECONDS: u32 = 7 * 24 * 60 * 60;

pub fn within(field: &str, value: u32, most: u32) -> Result<u32> {
    if (1..=most).contains(&value) {
        return Ok(value);
    }
    let hint = format!("Give a number from 1 to {most}.");
    Err(Error::new(Code::InvalidInput, format!("`{field}` is out of range."), hint)
        .at(field, "That number is out of range."))
}

pub fn short(field: &str, text: &str, most: usize) -> Result<()> {
    let count = text.chars().count();
    if count <= most {
        return Ok(());
    }
    let message = format!("`{field}` stops at {most} characters, and this has {count}.");
    Err(Error::new(Code::TooLarge, message, "Shorten it, and send it again.")
        .at(field, format!("It stops at {most} characters, and this has {count}.")))
}
