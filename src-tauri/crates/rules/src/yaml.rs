//! The only module that names the YAML library, which is no longer maintained.

use crate::prelude::*;
pub use serde_yaml::{
    Mapping, Value, to_string, to_value,
    value::{Tag, TaggedValue},
};

/// The parser's time grows with the square of this.
const MAX_OPEN_BRACKETS: usize = 1000;

pub struct Unreadable {
    pub line: Option<u32>,
    pub message: String,
}

impl From<serde_yaml::Error> for Unreadable {
    fn from(error: serde_yaml::Error) -> Self {
        let line = error.location().map(|place| place.line() as u32);
        Self { line, message: format!("Its YAML cannot be read: {error}.") }
    }
}

pub fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Unreadable> {
    if open_brackets(text) > MAX_OPEN_BRACKETS {
        let message = format!("Its YAML has more than {MAX_OPEN_BRACKETS} open brackets.");
        return Err(Unreadable { line: None, message });
    }
    Ok(serde_yaml::from_str(text)?)
}

/// The most that are open at once.
fn open_brackets(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        match byte {
            b'[' | b'{' => *depth += 1,
            b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or_default()
}
