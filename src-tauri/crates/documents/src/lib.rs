//! What a document is, how one is written and compared, and the child process that reads one.

mod child;
mod content;
mod differences;
mod document;
mod parser;
mod place;
mod region;
mod text;
mod unread;
mod unwritten;
mod write;

pub use child::serve;
pub use content::{Content, Format};
pub use differences::{Difference, differences};
pub use document::{Document, MAX_FILE_BYTES, MAX_PASSAGES, MAX_TEXT_BYTES, Passage, Reading};
pub use parser::Parser;
pub use place::{
    MAX_COLUMNS, MAX_DEPTH, MAX_ROWS, NotAPlace, Place, column_letters, row_and_column,
};
pub use region::{adopt_region, region};
pub use text::{decode, plain_text};
pub use unread::Unread;
pub use unwritten::Unwritten;
pub use write::{docx, xlsx};
