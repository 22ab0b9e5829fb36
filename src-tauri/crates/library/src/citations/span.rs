//! The places that one citation covers.

use std::{ops::RangeInclusive, sync::LazyLock};

use city_documents::{Document, Passage, Place};
use regex::Regex;

use crate::{trouble::Trouble, words::run_together};

/// `page 3`, `pp. 3-4`, `page=3`, `¶12` and the like.
pub const NUMBERED: &str =
    r"(?i:lines?|pages?|pp?\.?|paragraphs?|para\.?|¶|slides?|pictures?)[ =]?[0-9]+(?:[-–][0-9]+)?";
pub const CELLS: &str = r"\$?[A-Z]{1,3}\$?[0-9]+(?:[:-]\$?[A-Z]{1,3}\$?[0-9]+)?";
/// Of the sheets or files that a refusal lists.
const MAX_LISTED: usize = 10;

static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    let numbers = r"(?<unit>[^0-9!:]*?)[ =]?(?<first>[0-9]+)(?:[-–](?<last>[0-9]+)|:[0-9]+)?";
    // A bare `P4` is a cell, and `p4` a page.
    Regex::new(&format!("^(?:(?:(?<sheet>[^:]+)!)?(?<cells>{CELLS})|{numbers})$"))
        .expect("the pattern is valid")
});

#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    /// The attachment, message or file in an archive, as it was written. Empty for the file itself.
    within: String,
    extent: Extent,
}

#[derive(Debug, Clone, PartialEq)]
enum Extent {
    Whole,
    /// With no unit, the file's own is meant.
    Numbers {
        unit: Option<&'static str>,
        range: RangeInclusive<u32>,
    },
    /// With no sheet, the first is meant.
    Cells {
        sheet: Option<String>,
        rows: RangeInclusive<u32>,
        columns: RangeInclusive<u32>,
    },
}

impl Span {
    /// Reads `page 3`, `lease.pdf:page 3`, or a name alone such as `lease.pdf` or `message 2`.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        let splits = text
            .match_indices(':')
            .filter_map(|(at, _)| Some((text.get(..at)?, text.get(at + 1..)?)));
        let placed = [("", text)].into_iter().chain(splits);
        let mut placed = placed.filter_map(|(within, place)| Some((within, Extent::read(place)?)));
        let is_name = text.contains(['.', '/']) || text.to_lowercase().starts_with("message ");
        let (within, extent) = placed.next().or(is_name.then_some((text, Extent::Whole)))?;
        Some(Self { within: within.to_owned(), extent })
    }

    pub fn whole() -> Self {
        Self { within: String::new(), extent: Extent::Whole }
    }

    /// The same, in an attachment or in a file of an archive.
    pub fn within(self, name: &str) -> Self {
        Self { within: format!("{name}:{}", self.within).trim_matches(':').to_owned(), ..self }
    }

    /// The names of what it is within, as they were written.
    pub fn names(&self) -> Vec<String> {
        self.within.split(':').filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }

    /// Without those names.
    pub fn innermost(&self) -> Self {
        Self { within: String::new(), extent: self.extent.clone() }
    }

    /// Its pages or the like. `is_own` says that numbers with no unit mean those.
    pub fn numbers_of(&self, wanted: &str, is_own: bool) -> Option<RangeInclusive<u32>> {
        match &self.extent {
            Extent::Numbers { unit, range } if unit.map_or(is_own, |it| it == wanted) => {
                Some(range.clone())
            }
            _ => None,
        }
    }

    /// Whether it may mean lines of the file itself.
    pub fn is_of_lines(&self) -> bool {
        self.within.is_empty()
            && matches!(self.extent, Extent::Numbers { unit: None | Some("line"), .. })
    }

    /// Those of a document's scans that it touches.
    pub fn scans(&self, document: &Document) -> Vec<Place> {
        let Ok((_, touches)) = self.settled(document) else { return Vec::new() };
        document.scans.iter().filter(|place| touches(place)).cloned().collect()
    }

    /// Its extent in this document, and what tells the places that it touches.
    fn settled(&self, document: &Document) -> Result<(Extent, impl Fn(&Place) -> bool), Trouble> {
        let all = || document.passages.iter().map(|passage| &passage.place);
        let names = names_meant(all().chain(&document.scans), &self.within)?;
        let is_there = move |place: &Place| match self.extent {
            Extent::Whole => place.names().take(names.len()).eq(names.iter().copied()),
            _ => place.names().eq(names.iter().copied()),
        };
        let there = all().chain(&document.scans).filter(|it| is_there(it)).map(Place::innermost);
        if there.clone().next().is_none() && all().next().is_some() {
            return Err(Trouble::NoMember(members(all())));
        }
        let exact = self.extent.settled(there)?;
        Ok((exact.clone(), move |place: &Place| {
            is_there(place) && exact.touches(place.innermost())
        }))
    }

    /// The numbers of the passages that it touches. Only blank lines give none.
    pub fn pick(&self, document: &Document) -> Result<Vec<usize>, Trouble> {
        let (exact, touches) = self.settled(document)?;
        let passages = document.passages.iter().enumerate();
        let picked =
            passages.filter(|(_, it)| touches(&it.place) && self.cells(it).next().is_some());
        let picked: Vec<_> = picked.map(|(index, _)| index).collect();
        match exact {
            _ if !picked.is_empty() => Ok(picked),
            Extent::Numbers { unit: Some("line"), .. } => Ok(picked),
            _ if document.scans.iter().any(touches) => Err(Trouble::Unrecognised),
            _ => Err(Trouble::Blank),
        }
    }

    /// What it covers of a passage that it touches: some cells of a row, or all of any other.
    pub fn cells<'d>(&self, passage: &'d Passage) -> impl Iterator<Item = (Place, &'d str)> {
        passage.cells().filter(|(place, _)| self.covers_column(place))
    }

    pub fn covers_column(&self, place: &Place) -> bool {
        match (&self.extent, place.innermost()) {
            (Extent::Cells { columns, .. }, Place::Cell { column, .. }) => columns.contains(column),
            _ => true,
        }
    }
}

impl Extent {
    fn read(text: &str) -> Option<Self> {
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
            "picture" => Some("picture"),
            _ => return None,
        };
        let number = |digits: &str| digits.parse().unwrap_or(u32::MAX);
        let first = part("first")?;
        Some(Self::Numbers { unit, range: number(first)..=number(part("last").unwrap_or(first)) })
    }

    /// With its unit or its sheet filled in, if a file with these places has such a span at all.
    fn settled<'d>(
        &self,
        places: impl Iterator<Item = &'d Place> + Clone,
    ) -> Result<Self, Trouble> {
        let units = || places.clone().map(numbered);
        let own = units().find(|it| it.0 != "picture").or(units().next()).map_or("line", |it| it.0);
        match self {
            Self::Whole => Ok(Self::Whole),
            Self::Cells { sheet, rows, columns } if own == "cell" => {
                let sheet = Some(sheet_named(places, sheet.as_deref())?.to_owned());
                Ok(Self::Cells { sheet, rows: rows.clone(), columns: columns.clone() })
            }
            Self::Numbers { unit, range } if unit.unwrap_or(own) != "cell" => {
                let unit = unit.unwrap_or(own);
                let last = units().filter(|it| it.0 == unit).map(|it| it.1).max();
                match (*range.start(), *range.end(), last.unwrap_or(0)) {
                    (.., 0) if unit != own => Err(other_unit(own)),
                    (0, ..) => Err(Trouble::Zero(unit)),
                    (first, end, _) if end < first => Err(Trouble::Backwards),
                    (_, end, last) if end > last => Err(Trouble::Beyond(unit, last)),
                    _ => Ok(Self::Numbers { unit: Some(unit), range: range.clone() }),
                }
            }
            _ => Err(other_unit(own)),
        }
    }

    fn touches(&self, place: &Place) -> bool {
        match (self, place) {
            (Self::Whole, _) => true,
            (Self::Cells { sheet: wanted, rows, .. }, Place::Cell { sheet, row, .. }) => {
                rows.contains(row) && wanted.as_ref() == Some(sheet)
            }
            (Self::Cells { .. }, _) => false,
            (Self::Numbers { unit, range }, _) => {
                let (own, number) = numbered(place);
                range.contains(&number) && *unit == Some(own)
            }
        }
    }
}

fn other_unit(own: &'static str) -> Trouble {
    Trouble::OtherUnit(if own == "cell" { "cell, as in Sheet1!B4" } else { own })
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

fn sheet_named<'d>(
    places: impl Iterator<Item = &'d Place>,
    name: Option<&str>,
) -> Result<&'d str, Trouble> {
    let sheets = places.filter_map(|place| match place {
        Place::Cell { sheet, .. } => Some(sheet.as_str()),
        _ => None,
    });
    let mut sheets: Vec<_> = sheets.collect();
    sheets.dedup();
    let is_it = |sheet: &&str| name.is_none_or(|name| name.to_lowercase() == sheet.to_lowercase());
    sheets.iter().copied().find(is_it).ok_or_else(|| {
        sheets.truncate(MAX_LISTED);
        Trouble::NoSheet(sheets.join(", "))
    })
}

/// Each attachment, message or file that the places are within, and each that those are within.
fn all_names<'d>(places: impl Iterator<Item = &'d Place>) -> Vec<Vec<&'d str>> {
    let (mut all, mut last) = (Vec::new(), Vec::new());
    for place in places {
        if !place.names().eq(last.iter().copied()) {
            last = place.names().collect();
            all.extend((1..=last.len()).map(|depth| last[..depth].to_vec()));
        }
    }
    all.sort();
    all.dedup();
    all
}

fn members<'d>(places: impl Iterator<Item = &'d Place>) -> String {
    let names: Vec<_> = all_names(places).iter().take(MAX_LISTED).map(|it| it.join(":")).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

/// A name need not have its case, accents or folders right, as long as only one looks like it.
fn names_meant<'d>(
    places: impl Iterator<Item = &'d Place> + Clone,
    written: &str,
) -> Result<Vec<&'d str>, Trouble> {
    if written.is_empty() {
        return Ok(Vec::new());
    }
    let (all, folded) = (all_names(places.clone()), run_together(written));
    let only = |is_it: &dyn Fn(&str) -> bool| {
        let mut found = all.iter().filter(|names| is_it(&names.join(":")));
        found.next().filter(|_| found.next().is_none()).cloned()
    };
    (only(&|name| name == written))
        .or_else(|| only(&|name| run_together(name) == folded))
        .or_else(|| {
            only(&|name| name.rsplit([':', '/']).next().map(run_together).as_ref() == Some(&folded))
        })
        .ok_or_else(|| Trouble::NoMember(members(places)))
}
