//! Edits Excel files in place, and calculates their formulas.
//!
//! A workbook is never loaded and saved again, which would lose what is not understood. Its XML is
//! spliced, and a part that nothing changes keeps its bytes.

mod area;
mod book;
mod calculation;
mod editing;
mod formula;
mod sheet;
mod styles;
mod xml;

use book::Book;
use city_documents::{Refusal, Written};
use city_protocol::edit::Edit;

/// Each edit works on what those before it have left. If one is refused, all are.
pub fn edit(bytes: &[u8], edits: &[Edit], leaves_template: bool) -> Result<Written, Refusal> {
    let mut book = Book::open(bytes)?;
    for (number, edit) in (1..).zip(edits) {
        editing::make(&mut book, edit).map_err(|why| why.in_edit(number, edits.len()))?;
    }
    if leaves_template {
        book.leave_template()?;
    }
    calculation::run(&mut book)?;
    book.save()
}

/// Gives its result to each formula that has none. One that Excel could not read is refused.
pub fn calculate(bytes: &[u8]) -> Result<Written, Refusal> {
    let mut book = Book::open(bytes)?;
    editing::enter_uncalculated(&mut book)?;
    calculation::run(&mut book)?;
    book.save()
}
