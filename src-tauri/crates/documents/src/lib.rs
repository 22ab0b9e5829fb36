//! What a document is, how one is written and compared, and the child process that reads one.

mod amount;
mod content;
mod day;
mod differences;
mod document;
mod editing;
mod grid;
mod models;
mod place;
mod query;
mod region;
pub mod shown;
mod symbols;
mod text;
mod unread;
mod unwritten;
mod worker;
mod write;

pub use amount::{Amount, Point, is_code, nearest};
pub use content::{Content, Format};
pub use day::{Day, Order};
pub use differences::{Difference, differences};
pub use document::{
    Document, MAX_FILE_BYTES, MAX_PASSAGES, MAX_TEXT_BYTES, Passage, RECOGNISED, Reading,
};
pub use editing::{Editing, Refusal, Written};
pub use grid::{Datum, Grid, as_shown};
pub use models::{DIMENSIONS, MEANINGS_MODEL, Model, ModelFile, Vector};
pub use place::{
    MAX_COLUMNS, MAX_DEPTH, MAX_ROWS, NotAPlace, Place, column_letters, row_and_column,
};
pub use query::{Customs, Found, Query, Scalar, SourceRow, Tabulated, Unanswered};
pub use region::{Paper, adopt_region, region};
pub use rust_decimal::{Decimal, RoundingStrategy};
pub use symbols::SymbolFont;
pub use text::{decode, plain_text};
pub use unread::Unread;
pub use unwritten::Unwritten;
pub use worker::{Work, Worker, serve};
pub use write::{
    Entry, Manner, Tab, blocks, column_width, docx, is_sheet_name, overlong_row, package,
    safe_link, workbook, xlsx,
};
