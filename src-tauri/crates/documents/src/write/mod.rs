//! Makes Word and Excel files.

mod docx;
mod entry;
pub mod package;
mod xlsx;

use pulldown_cmark::Options;
use url::Url;

pub use docx::docx;
pub use entry::{Entry, Manner, column_width};
pub use xlsx::{Tab, is_sheet_name, workbook, xlsx};

/// What Markdown may hold, in every kind of file that is made from it.
pub fn markdown_options() -> Options {
    Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
}

/// Other kinds of address could start a program or open a network share.
pub fn safe_link(address: &str) -> Option<Url> {
    Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
}

/// XML has no way to write the others, not even as a reference.
fn fits_xml(letter: char) -> bool {
    !matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}
