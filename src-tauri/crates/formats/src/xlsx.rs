//! Excel: a passage for each cell, as it is displayed.

use std::{collections::BTreeMap, io::Cursor};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx, XlsxError};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::{package::Package, xml::Element};
use city_documents::{Document, MAX_PASSAGES, MAX_TEXT_BYTES, Place, Reading, Unread};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// By row and column, from 0.
type Cells = BTreeMap<(u32, u32), String>;

pub fn read(package: &mut Package, main: &str, bytes: &[u8]) -> Result<Document, Unread> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut reading = Reading::default();
    let never_calculated = package.with(main, |root| {
        let on_opening = root.child("calcPr").and_then(|settings| settings.get("fullCalcOnLoad"));
        Ok(matches!(on_opening, Some("1" | "true")))
    })?;
    let mut uncalculated = false;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut cells = values(&mut workbook, &sheet.name)?;
        uncalculated |= add_formulas(&mut workbook, &sheet.name, &mut cells, never_calculated)?;
        if sheet.visible != SheetVisible::Visible && !cells.is_empty() {
            reading.gap(&format!("The sheet “{}” is hidden in Excel.", sheet.name));
        }
        for ((row, column), text) in cells {
            let (row, column) = (row.saturating_add(1), column.saturating_add(1));
            reading.add(Place::Cell { sheet: sheet.name.clone(), row, column }, &text)?;
        }
    }
    if uncalculated {
        reading.gap("Some formulas were saved without a result, so the formula itself is shown.");
    }
    let mut drawn = Vec::new();
    for sheet in package.links(main)? {
        drawn.extend(package.links(&sheet.part)?.into_iter().map(|link| link.kind));
    }
    if drawn.iter().any(|kind| kind == "drawing" || kind == "comments") {
        if reading.is_empty() {
            return Err(Unread::Scan);
        }
        reading.gap("Its pictures, charts, text boxes and comments are not read.");
    }
    Ok(reading.finish())
}

fn damaged(_: XlsxError) -> Unread {
    Unread::Damaged
}

/// Streams the sheet, so that one far-off cell costs no more than a near one.
fn values(workbook: &mut Workbook, sheet: &str) -> Result<Cells, Unread> {
    let date_system =
        if workbook.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let mut stream = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut formats = BTreeMap::new();
    let (mut cells, mut text_bytes) = (Cells::new(), 0);
    while let Some((cell, style)) = stream.next_cell_with_style_id().map_err(damaged)? {
        let mut shown = |value| {
            let format =
                formats.entry(style).or_insert_with(|| format(stream.styles().get(style)?));
            number(value, format.as_ref(), &options)
        };
        let text = match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::Int(value) => shown(*value as f64),
            DataRef::Float(value) => shown(*value),
            DataRef::DateTime(date) => shown(date.as_f64()),
            DataRef::Bool(truth) => truth.to_string().to_uppercase(),
            DataRef::Error(error) => error.to_string(),
            DataRef::SharedString(text) => (*text).to_owned(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.clone()
            }
        };
        text_bytes += text.len();
        cells.insert(cell.get_position(), text);
        if cells.len() > MAX_PASSAGES || text_bytes > MAX_TEXT_BYTES {
            return Err(Unread::TooLarge);
        }
    }
    Ok(cells)
}

/// Libraries save formulas without calculating them. Tells whether there were any such.
fn add_formulas(
    workbook: &mut Workbook,
    sheet: &str,
    cells: &mut Cells,
    never_calculated: bool,
) -> Result<bool, Unread> {
    let mut added = false;
    let mut stream = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    while let Some(cell) = stream.next_cell_with_formula().map_err(damaged)? {
        let has_result = match &cell.value {
            DataRef::Empty => false,
            // What some libraries put in place of a result.
            DataRef::Float(0.0) => !never_calculated,
            DataRef::DateTime(date) if date.as_f64() == 0.0 => !never_calculated,
            DataRef::String(text) if text.is_empty() => !never_calculated,
            _ => true,
        };
        if let Some(formula) = cell.formula.filter(|_| !has_result) {
            cells.insert(cell.pos, format!("={formula}"));
            added = true;
        }
    }
    Ok(added)
}

fn format(style: &Style) -> Option<NumberFormat> {
    let format = style.number_format.as_ref()?;
    let code = match (format.format_id, format.format_code.as_str()) {
        // Excel shows these as the computer's region has it, so the order of day and month is open.
        (Some(14 | 27..=31 | 36 | 50..=58), _) => "yyyy-mm-dd",
        (Some(22), _) => "yyyy-mm-dd hh:mm",
        (_, code) if code.eq_ignore_ascii_case("general") || code == "@" => return None,
        (_, code) => code,
    };
    NumberFormat::parse(code).ok()
}

/// A number that its format hides or cannot show is still read.
fn number(value: f64, format: Option<&NumberFormat>, options: &FormatOptions) -> String {
    // Excel keeps 15 digits, which hides the error of binary fractions.
    let value = format!("{value:.14e}").parse().unwrap_or(value);
    if !(0.0..1e15).contains(&f64::abs(value)) {
        return format!("{value:e}");
    }
    let shown = format.map(|format| format.format(value, options)).unwrap_or_default();
    match shown.trim() {
        "" => value.to_string(),
        shown => shown.to_owned(),
    }
}
