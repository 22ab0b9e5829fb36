//! What only the original `agents-city` tool leaves in a home folder.

pub mod committee;
pub mod hub;
pub mod layout;
pub mod mounts;

use crate::prelude::*;

/// Reads a card. On Windows, the tool's first versions wrote it in the system's own encoding.
pub fn read_card(path: &Path) -> Result<String, Fault> {
    flat::read_to_edit(path).or_else(|fault| {
        // Only a file that is not UTF-8 has a line at fault.
        let bytes = fault.line.and_then(|_| fs::read(path).ok()).ok_or(fault)?;
        Ok(encoding_rs::WINDOWS_1252.decode(&bytes).0.into_owned())
    })
}
