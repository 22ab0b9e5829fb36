//! Reads, writes and compares documents. It touches no path: bytes in, bytes out.

mod child;
mod differences;
mod document;
mod parser;
mod place;
mod read;
mod unread;
mod unwritten;
mod write;

pub use child::serve;
pub use differences::{Difference, differences};
pub use document::{Document, Format, MAX_FILE_BYTES, Passage};
pub use parser::Parser;
pub use place::{NotAPlace, Place};
pub use read::extract;
pub use unread::Unread;
pub use unwritten::Unwritten;
pub use write::{docx, xlsx};
