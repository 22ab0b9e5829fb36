//! What a document is, how one is written and compared, and the child process that reads one.

mod child;
mod differences;
mod document;
mod parser;
mod place;
mod text;
mod unread;
mod unwritten;
mod write;

pub use child::serve;
pub use differences::{Difference, differences};
pub use document::{
    Document, Format, MAX_FILE_BYTES, MAX_PASSAGES, MAX_TEXT_BYTES, Passage, Reading,
};
pub use parser::Parser;
pub use place::{MAX_COLUMNS, MAX_ROWS, NotAPlace, Place, row_and_column};
pub use text::plain_text;
pub use unread::Unread;
pub use unwritten::Unwritten;
pub use write::{docx, xlsx};
