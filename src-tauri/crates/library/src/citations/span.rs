//! The places that one citation covers.

use std::{ops::RangeInclusive, sync::LazyLock};

use city_documents::{Document, Passage, Place};
use regex::Regex;

use crate::trouble::Trouble;

/// `page 3`, `pp. 3-4`, `page=3`, `¶12` and the like.
pub const NUMBERED: &str =
    r"(?i:lines?|pages?|pp?\.?|paragraphs?|para\.?|¶|slides?)[ =]?[0-9]+(?:[-–][0-9]+)?";
pub const CELLS: &str = r"\$?[A-Z]{1,3}\$?[0-9]+(?:[:-]\$?[A-Z]{1,3}\$?[0-9]+)?";

static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    let numbers = r"(?<unit>[^0-9!]*?)[ =]?(?<first>[0-9]+)(?:[-–](?<last>[0-9]+)|:[0-9]+)?";
    // A bare `P4` is a cell, and `p4` a page.
    Regex::new(&format!("^(?:(?:(?<sheet>.+)!)?(?<cells>{CELLS})|{numbers})$"))
        .expect("the pattern is valid")
});

#[derive(Debug, Clone, PartialEq)]
pub enum Span {
    /// With no unit, the file's own is meant.
    Numbers { unit: Option<&'static str>, range: RangeInclusive<u32> },
    /// With no sheet, the first is meant.
    Cells { sheet: Option<String>, rows: RangeInclusive<u32>, columns: RangeInclusive<u32> },
}

impl Span {
    pub fn read(text: &str) -> Option<Self> {
        let parts = PARTS.captures(text.trim())?;
        let part = |name| parts.name(name).map(|part| part.as_str());
        if let Some(cells) = part("cells") {
            let corner =
                |address| match format!("{}!{address}", part("sheet").unwrap_or("-")).parse() {
                    Ok(Place::Cell { sheet, row, column }) => Some((sheet, row, column)),
                    _ => None,
                };
            let (first, last) = cells.split_once([':', '-']).unwrap_or((cells, cells));
            let ((sheet, top, left), (_, bottom, right)) = (corner(first)?, corner(last)?);
            let sheet = part("sheet").and(Some(sheet));
            return Some(Self::Cells { sheet, rows: top..=bottom, columns: left..=right });
        }
        let unit = match part("unit")?.to_lowercase().trim_end_matches(['.', 's']) {
            "" => None,
            "line" => Some("line"),
            "page" | "p" | "pp" => Some("page"),
            "paragraph" | "para" | "¶" => Some("paragraph"),
            "slide" => Some("slide"),
            _ => return None,
        };
        let number = |digits: &str| digits.parse().unwrap_or(u32::MAX);
        let first = part("first")?;
        Some(Self::Numbers { unit, range: number(first)..=number(part("last").unwrap_or(first)) })
    }

    /// Only blank lines give nothing.
    pub fn pick<'d>(&self, document: &'d Document) -> Result<Vec<&'d Passage>, Trouble> {
        let all = &document.passages;
        let (own, last) = all.last().map_or(("line", 0), |passage| numbered(&passage.place));
        let picked: Vec<_> = match self {
            Self::Numbers { unit, range } if own != "cell" && unit.is_none_or(|it| it == own) => {
                match (*range.start(), *range.end()) {
                    (0, _) => return Err(Trouble::Zero(own)),
                    (first, end) if end < first => return Err(Trouble::Backwards),
                    (_, end) if end > last => return Err(Trouble::Beyond(own, last)),
                    _ => all.iter().filter(|it| range.contains(&numbered(&it.place).1)).collect(),
                }
            }
            Self::Cells { sheet, rows, columns } if own == "cell" => {
                let wanted = sheet_named(all, sheet.as_deref())?;
                let is_cited = |passage: &&Passage| {
                    matches!(&passage.place, Place::Cell { sheet, row, column }
                        if sheet == wanted && rows.contains(row) && columns.contains(column))
                };
                all.iter().filter(is_cited).collect()
            }
            _ if own == "cell" => return Err(Trouble::OtherUnit("cell, as in Sheet1!B4")),
            _ => return Err(Trouble::OtherUnit(own)),
        };
        if picked.is_empty() && own != "line" { Err(Trouble::Blank) } else { Ok(picked) }
    }
}

fn numbered(place: &Place) -> (&'static str, u32) {
    match *place {
        Place::Line(number) => ("line", number),
        Place::Page(number) => ("page", number),
        Place::Paragraph(number) => ("paragraph", number),
        Place::Slide(number) => ("slide", number),
        Place::Picture(number) => ("picture", number),
        Place::Cell { row, .. } => ("cell", row),
        Place::Within { ref place, .. } => numbered(place),
    }
}

fn sheet_named<'d>(passages: &'d [Passage], name: Option<&str>) -> Result<&'d str, Trouble> {
    let sheets = passages.iter().filter_map(|passage| match &passage.place {
        Place::Cell { sheet, .. } => Some(sheet.as_str()),
        _ => None,
    });
    let mut sheets: Vec<_> = sheets.collect();
    sheets.dedup();
    let is_it = |sheet: &&str| name.is_none_or(|name| name.to_lowercase() == sheet.to_lowercase());
    sheets.iter().copied().find(is_it).ok_or_else(|| {
        sheets.truncate(10);
        Trouble::NoSheet(sheets.join(", "))
    })
}
