//! Reads Markdown, and makes Word and Excel files.

pub mod blocks;
mod docx;
mod entry;
pub mod package;
mod xlsx;

use pulldown_cmark::{Event, Options, Parser, TagEnd};
use url::Url;

pub use docx::docx;
pub use entry::{Entry, Manner, column_width};
pub use xlsx::{Tab, is_sheet_name, workbook, xlsx};

/// What Markdown may hold, in every kind of file that is made from it.
fn markdown_options() -> Options {
    Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
}

/// The one tag of HTML that is heeded, since a table's cell has no other way to begin a line.
fn is_line_break(tag: &str) -> bool {
    tag.trim_end_matches([' ', '/', '>']).eq_ignore_ascii_case("<br")
}

/// The first row of a table with text past the last heading, which Markdown would drop.
pub fn overlong_row(markdown: &str) -> Option<&str> {
    let mut end_of_cell = 0;
    let mut events = Parser::new_ext(markdown, markdown_options()).into_offset_iter();
    events.find_map(|(event, range)| match event {
        Event::End(TagEnd::TableCell) => {
            end_of_cell = range.end;
            None
        }
        Event::End(TagEnd::TableRow) => {
            let rest = markdown.get(end_of_cell..range.end)?;
            let has_text = rest.contains(|it: char| it != '|' && !it.is_whitespace());
            markdown.get(range).filter(|_| has_text).map(str::trim)
        }
        _ => None,
    })
}

/// Other kinds of address could start a program or open a network share.
pub fn safe_link(address: &str) -> Option<Url> {
    Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
}

/// XML has no way to write the others, not even as a reference.
fn fits_xml(letter: char) -> bool {
    !matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}
