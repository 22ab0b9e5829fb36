//! Where a passage is, and how that is written.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

pub const MAX_ROWS: u32 = 1_048_576;
pub const MAX_COLUMNS: u32 = 16_384;
/// How many names a place may be within.
pub const MAX_DEPTH: usize = 6;

/// Everything counts from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Line(u32),
    Page(u32),
    Paragraph(u32),
    Slide(u32),
    Cell {
        sheet: String,
        row: u32,
        column: u32,
    },
    /// One that an office file holds. A picture that is a file of its own has pages.
    Picture(u32),
    /// In an attachment, a file of an archive, or `message 3` of a mailbox. A name has no colon.
    Within {
        name: String,
        place: Box<Place>,
    },
}

impl Place {
    pub fn within(self, name: &str) -> Self {
        Self::Within { name: name.to_owned(), place: Box::new(self) }
    }

    /// Without the names of what it is within.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Within { place, .. } => place.innermost(),
            place => place,
        }
    }

    /// The names of what it is within, from the outermost.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let Self::Within { name, place } = rest else { return None };
            rest = place;
            Some(name.as_str())
        })
    }

    /// The cell that many columns to the right. Any other place stays as it is.
    pub fn across(&self, columns: u32) -> Self {
        match self {
            Self::Cell { sheet, row, column } => {
                Self::Cell { sheet: sheet.clone(), row: *row, column: column + columns }
            }
            Self::Within { name, place } => place.across(columns).within(name),
            place => place.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a place is written `line 7`, `page 3`, `paragraph 12`, `slide 2`, `picture 1` or `Costs!B4`, \
     and `lease.pdf:page 3` in an attachment or an archive"
)]
pub struct NotAPlace;

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(out, "line {number}"),
            Self::Page(number) => write!(out, "page {number}"),
            Self::Paragraph(number) => write!(out, "paragraph {number}"),
            Self::Slide(number) => write!(out, "slide {number}"),
            Self::Picture(number) => write!(out, "picture {number}"),
            Self::Within { name, place } => write!(out, "{name}:{place}"),
            Self::Cell { sheet, row, column } => {
                let column = column_letters(*column);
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
        let mut steps = text.rsplit(':').map(str::trim);
        let last = steps.next().unwrap_or_default();
        let place = match last.rsplit_once('!') {
            Some((sheet, address)) => cell(sheet, address),
            None => numbered(last),
        };
        let is_name = |name: &str| !name.is_empty() && text.matches(':').count() <= MAX_DEPTH;
        steps
            .fold(place, |place, name| Some(place.filter(|_| is_name(name))?.within(name)))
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
        "picture" => Some(Place::Picture(number)),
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

/// A column's name, as in `AB`.
pub fn column_letters(mut column: u32) -> String {
    let mut letters = String::new();
    while column > 0 {
        column -= 1;
        letters.insert(0, char::from(b'A' + (column % 26) as u8));
        column /= 26;
    }
    letters
}
