//! The files of a `_polis/` ledger, read and written.
//!
//! [`format`] knows each file, and [`scribe`] keeps a folder of them level with a city's journal.

mod document;
mod folder;
pub mod format;
pub mod migrate;
mod pointers;
mod report;
pub mod scribe;
pub mod sheet;
mod snapshot;
mod time;
mod yaml;

pub use folder::Folder;
pub use pointers::Pointers;
pub use report::{Score, report};
pub use snapshot::Snapshot;

pub use city_protocol::ledger::FOLDER;

/// Why a file cannot be read.
#[derive(Debug, Clone, PartialEq)]
pub struct Flaw {
    pub line: Option<u32>,
    pub message: String,
}

impl Flaw {
    pub fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}
