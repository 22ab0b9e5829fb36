//! Where a passage is, and how that is written.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

pub const MAX_ROWS: u32 = 1_048_576;
pub const MAX_COLUMNS: u32 = 16_384;

/// Everything counts from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Line(u32),
    Page(u32),
    Paragraph(u32),
    Slide(u32),
    Cell { sheet: String, row: u32, column: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a place is written `line 7`, `page 3`, `paragraph 12`, `slide 2` or `Costs!B4`")]
pub struct NotAPlace;

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(out, "line {number}"),
            Self::Page(number) => write!(out, "page {number}"),
            Self::Paragraph(number) => write!(out, "paragraph {number}"),
            Self::Slide(number) => write!(out, "slide {number}"),
            Self::Cell { sheet, row, column } => {
                let column = letters(*column);
                if sheet.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
                    write!(out, "{sheet}!{column}{row}")
                } else {
                    write!(out, "'{}'!{column}{row}", sheet.replace('\'', "''"))
                }
            }
        }
    }
}

impl FromStr for Place {
    type Err = NotAPlace;

    fn from_str(text: &str) -> Result<Self, NotAPlace> {
        let text = text.trim();
        match text.rsplit_once('!') {
            Some((sheet, address)) => cell(sheet, address),
            None => numbered(text),
        }
        .ok_or(NotAPlace)
    }
}

fn numbered(text: &str) -> Option<Place> {
    let (word, number) = text.split_once(char::is_whitespace)?;
    let number = number.trim().parse().ok().filter(|number| *number > 0)?;
    match word.to_ascii_lowercase().as_str() {
        "line" => Some(Place::Line(number)),
        "page" => Some(Place::Page(number)),
        "paragraph" => Some(Place::Paragraph(number)),
        "slide" => Some(Place::Slide(number)),
        _ => None,
    }
}

fn cell(sheet: &str, address: &str) -> Option<Place> {
    let quoted = sheet.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let sheet = quoted.map_or_else(|| sheet.to_owned(), |name| name.replace("''", "'"));
    let (row, column) = row_and_column(address)?;
    (!sheet.is_empty()).then_some(Place::Cell { sheet, row, column })
}

/// Reads `B4` or `$B$4`.
pub fn row_and_column(address: &str) -> Option<(u32, u32)> {
    let (letters, digits) = address.split_at(address.find(|digit: char| digit.is_ascii_digit())?);
    let column = letters.trim_matches('$').chars().try_fold(0_u32, |column, letter| {
        column.checked_mul(26)?.checked_add(letter.to_digit(36)? - 9)
    })?;
    let row = digits.parse().ok()?;
    ((1..=MAX_ROWS).contains(&row) && (1..=MAX_COLUMNS).contains(&column)).then_some((row, column))
}

fn letters(mut column: u32) -> String {
    let mut letters = String::new();
    while column > 0 {
        column -= 1;
        letters.insert(0, char::from(b'A' + (column % 26) as u8));
        column /= 26;
    }
    letters
}
