//! Excel's XLSX. Each sheet streams by once, with its styles, formulas and hidden rows.

use std::collections::HashMap;

use city_documents::{Datum, Reading, Unread};

use super::{
    At, Runs, Sheet, Style, area, at, beside,
    colours::Colours,
    events::{self, Step, Tag},
    iso_date,
    styles::{self, RichText},
};
use crate::{
    omitted::{Omissions, Omitted},
    package::Package,
    prose::Ink,
    xml::{self, Element, is_off, is_on},
};

#[derive(Default)]
struct Workbook {
    styles: Vec<Style>,
    usual: Style,
    conditional: Vec<bool>,
    colours: Colours,
    may_recolour: bool,
    strings: Vec<(String, Runs)>,
    /// The formulas that cells of this sheet share, each with the cell that it was written for.
    shared: HashMap<u32, (String, At)>,
    shows_formulas: bool,
    /// Whether a library saved it, with a zero or nothing in place of each result.
    never_calculated: bool,
    omissions: Omissions,
}

#[derive(Default)]
struct Cell {
    at: At,
    style: usize,
    kind: String,
    value: String,
    text: RichText,
    formula: String,
    /// The id of a formula that it shares with other cells.
    shared: Option<u32>,
    /// Whether its value is kept elsewhere, with an error in its place for older programs.
    is_rich: bool,
}

/// The part of a cell that is streaming by.
#[derive(PartialEq)]
enum Inside {
    Nothing,
    Value,
    Formula,
    Text,
}

pub fn read(
    package: &mut Package,
    main: &str,
    shows_formulas: bool,
    reading: &mut Reading,
) -> Result<(), Unread> {
    let (links, text) = (package.links(main)?, package.text(main)?);
    let tree = xml::parse(&text)?;
    let root = tree.root_element();
    let switch = |element, name| root.child(element).is_some_and(|it| is_on(it.get(name)));
    // One whose calculation was begun has no result at all where it has none.
    let is_begun = root.child("calcPr").is_some_and(|it| is_off(it.get("calcCompleted")));
    let never_calculated = switch("calcPr", "fullCalcOnLoad") && !is_begun;
    let mut book = Workbook { shows_formulas, never_calculated, ..Workbook::default() };
    book.colours.theme = beside::theme(package, &links);
    for link in &links {
        match link.kind.as_str() {
            _ if !package.has(&link.part) => {}
            "styles" => package.with(&link.part, |root| {
                book.styles =
                    styles::read(root, switch("workbookPr", "date1904"), &mut book.colours);
                book.may_recolour = styles::may_recolour(root);
                book.conditional = styles::conditional(root);
            })?,
            "sharedStrings" => book.read_strings(package, &link.part)?,
            _ => {}
        }
    }
    let people = beside::people(package, &links)?;
    let has_unseen = reading.grids.is_none()
        && (book.styles.iter().any(|it| it.look.remark.is_some())
            || book.strings.iter().flat_map(|it| &it.1).any(|it| it.1.ink == Ink::White));
    for entry in root.each("sheets").flat_map(|list| list.each("sheet")) {
        let is_hidden = entry.get("state").is_some_and(|state| state != "visible");
        let mut sheet =
            Sheet::new(entry.get("name").unwrap_or_default(), is_hidden, reading.grids.is_some());
        // A sheet of old macros has no part.
        if let Some(link) = links.iter().find(|link| Some(link.id.as_str()) == entry.get("id")) {
            sheet.recoloured = beside::recoloured(package, &link.part)?;
            if has_unseen && book.may_recolour {
                sheet.recoloured.extend(ruled(package, &link.part)?);
            }
            book.read_cells(package, &link.part, &mut sheet)?;
            beside::add(
                package,
                &link.part,
                (&people, &book.colours.theme),
                &mut sheet,
                &mut book.omissions,
            )?;
            sheet.has_stale_pivot = beside::has_stale_pivot(package, &link.part)?;
            sheet.finish(reading)?;
        }
    }
    package.pictures().tell(reading, &mut book.omissions);
    book.omissions.tell(reading);
    Ok(())
}

impl Workbook {
    fn read_strings(&mut self, package: &mut Package, part: &str) -> Result<(), Unread> {
        let mut string = RichText::default();
        events::each(package.stream(part)?, |step| {
            match step {
                Step::Close("si") => self.strings.push(string.take()),
                _ => string.step(&step, &self.colours),
            }
            Ok(())
        })
    }

    fn read_cells(
        &mut self,
        package: &mut Package,
        part: &str,
        sheet: &mut Sheet,
    ) -> Result<(), Unread> {
        let (mut cell, mut inside) = (Cell::default(), Inside::Nothing);
        // Where a row or a cell is that does not say.
        let (mut next_row, mut next) = (0, (0, 0));
        events::each(package.stream(part)?, |step| {
            match step {
                Step::Close("v" | "f" | "is") => inside = Inside::Nothing,
                _ if inside == Inside::Text => cell.text.step(&step, &self.colours),
                Step::Open("c", tag) => cell.begin(tag, next),
                Step::Open("v", _) => inside = Inside::Value,
                Step::Open("is", _) => inside = Inside::Text,
                Step::Open("f", tag) => (inside, cell.shared) = (Inside::Formula, tag.number("si")),
                Step::Text(text) if inside == Inside::Value => cell.value += text,
                Step::Text(text) if inside == Inside::Formula => cell.formula += text,
                Step::Close("c") => {
                    self.add(&mut cell, sheet)?;
                    next = (cell.at.0, cell.at.1 + 1);
                }
                Step::Open("row", tag) => {
                    let row = tag.number("r").map_or(next_row, |row: u32| row.saturating_sub(1));
                    (next_row, next) = (row.saturating_add(1), (row, 0));
                    sheet.hidden_rows.extend(is_hidden(tag, "ht").then_some(row));
                    sheet.coloured_rows.extend(self.has_colour(tag.number("s")).then_some(row));
                }
                Step::Open(name, tag) => self.setting(name, tag, sheet)?,
                _ => {}
            }
            Ok(())
        })
    }

    fn has_colour(&self, style: Option<usize>) -> bool {
        style.and_then(|it| self.styles.get(it)).is_some_and(|it| it.ground.shows_on_white())
    }

    fn setting(&mut self, name: &str, tag: Tag, sheet: &mut Sheet) -> Result<(), Unread> {
        let column = |name| tag.number(name).unwrap_or(1_u32).saturating_sub(1);
        let matters = |id: usize| self.conditional.get(id) == Some(&true);
        sheet.has_coloured_column |= name == "col" && self.has_colour(tag.number("style"));
        match name {
            "col" if is_hidden(tag, "width") => sheet.hide_columns(column("min"), column("max")),
            "mergeCell" => {
                let range = tag.get("ref").unwrap_or_default();
                if let Some((first, last)) =
                    range.split_once(':').and_then(|it| at(it.0).zip(at(it.1)))
                {
                    sheet.merge(first, last)?;
                }
            }
            "cfRule" if tag.number("dxfId").is_some_and(matters) => {
                self.omissions.add(Omitted::ConditionalFormats);
            }
            "oleObject" => self.omissions.add(Omitted::Objects),
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, cell: &mut Cell, sheet: &mut Sheet) -> Result<(), Unread> {
        let has_result = match (cell.kind.as_str(), cell.value.as_str()) {
            ("inlineStr", _) => true,
            ("str", "") | ("" | "n", "0") => !self.never_calculated,
            (_, value) => !value.is_empty(),
        };
        if let Some(id) =
            cell.shared.filter(|_| self.shows_formulas || !has_result || !cell.formula.is_empty())
        {
            if !cell.formula.is_empty() {
                self.shared.insert(id, (cell.formula.clone(), cell.at));
            } else if let Some((first, from)) = self.shared.get(&id) {
                cell.formula =
                    calamine::expand_shared_formula(first, *from, cell.at).unwrap_or_default();
            }
        }
        sheet.note_sum(cell.at, &cell.formula);
        if !has_result && !cell.formula.is_empty() {
            self.omissions.add(Omitted::Results);
            return sheet.put(cell.at, || Datum::Uncalculated, || format!("={}", cell.formula));
        } else if sheet.grid.is_some() {
            let datum = self.datum(cell)?;
            return sheet.put(cell.at, || datum, String::new);
        }
        sheet.coloured_rows.extend(self.has_colour(Some(cell.style)).then_some(cell.at.0));
        let shown = self.shown(cell, sheet)?;
        sheet.write(cell.at, &shown)?;
        if self.shows_formulas && !cell.formula.is_empty() {
            sheet.formula(cell.at, &cell.formula)?;
        }
        Ok(())
    }

    fn datum(&self, cell: &mut Cell) -> Result<Datum, Unread> {
        let (style, value) =
            (self.styles.get(cell.style).unwrap_or(&self.usual), cell.value.trim());
        Ok(match cell.kind.as_str() {
            _ if value.is_empty() => Datum::text(&cell.text.take().0),
            "s" => {
                let string = value.parse().ok().and_then(|index: usize| self.strings.get(index));
                Datum::text(&string.ok_or(Unread::Damaged)?.0)
            }
            "e" => Datum::Error(value.into()),
            "b" => Datum::Truth(is_on(Some(value))),
            "d" => iso_date(value),
            "" | "n" => {
                value.parse().map_or_else(|_| Datum::text(value), |it| style.numbers.datum(it))
            }
            _ => Datum::text(&styles::unescaped(value)),
        })
    }

    fn shown(&self, cell: &mut Cell, sheet: &Sheet) -> Result<String, Unread> {
        let style = self.styles.get(cell.style).unwrap_or(&self.usual).at(cell.at, sheet);
        let value = cell.value.trim();
        Ok(match cell.kind.as_str() {
            _ if value.is_empty() => {
                let (text, runs) = cell.text.take();
                style.text(&text, &runs)
            }
            "s" => {
                let string = value.parse().ok().and_then(|index: usize| self.strings.get(index));
                string.map(|(text, runs)| style.text(text, runs)).ok_or(Unread::Damaged)?
            }
            "e" if cell.is_rich && value == "#VALUE!" => "[picture or linked data]".to_owned(),
            "b" => style.marked(if is_on(Some(value)) { "TRUE" } else { "FALSE" }.to_owned()),
            "" | "n" => {
                value.parse().map_or_else(|_| style.text(value, &[]), |it| style.number(it))
            }
            _ => style.text(&styles::unescaped(value), &[]),
        })
    }
}

impl Cell {
    fn begin(&mut self, tag: Tag, next: At) {
        (self.at, self.style, self.shared, self.is_rich) = (next, 0, None, false);
        for text in [&mut self.kind, &mut self.value, &mut self.formula] {
            text.clear();
        }
        for (name, value) in tag.attributes() {
            match name {
                "r" => self.at = at(&value).unwrap_or(next),
                "s" => self.style = value.parse().unwrap_or(0),
                "t" => self.kind += &value,
                "vm" => self.is_rich = true,
                _ => {}
            }
        }
    }
}

/// The ranges that have conditional formats, which come after the cells.
fn ruled(package: &mut Package, part: &str) -> Result<Vec<[At; 2]>, Unread> {
    let (mut all, mut in_range) = (Vec::new(), false);
    events::each(package.stream(part)?, |step| {
        match &step {
            Step::Open("conditionalFormatting", tag) => {
                all.extend(tag.get("sqref").unwrap_or_default().split_whitespace().map(area));
            }
            Step::Text(text) if in_range => all.extend(text.split_whitespace().map(area)),
            _ => {}
        }
        in_range = matches!(step, Step::Open("sqref", _));
        Ok(())
    })?;
    Ok(all)
}

/// A row or a column can also be hidden by having no `size`.
fn is_hidden(tag: Tag, size: &str) -> bool {
    let mut all = tag.attributes();
    all.any(|(name, value)| {
        (name == "hidden" && is_on(Some(&value))) || (name == size && value == "0")
    })
}
