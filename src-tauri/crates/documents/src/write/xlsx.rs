//! A table as an Excel workbook of one sheet.

use rust_xlsxwriter::{Format, FormatBorder, Workbook, Worksheet};
use serde_json::{Number, Value};

use super::fits_xml;
use crate::{
    Place, Unwritten,
    place::{MAX_COLUMNS, MAX_ROWS},
};

// Excel counts characters in UTF-16.
const MAX_NAME: usize = 31;
const MAX_TEXT: usize = 32_767;
const MAX_FORMULA: usize = 8_192;
/// Excel keeps 15 digits, and would turn the rest of an account number into zeros.
const MAX_WHOLE: u128 = 999_999_999_999_999;
/// From here up, Excel shows a whole number with an exponent unless it is told not to.
const LONG_WHOLE: u128 = 100_000_000_000;
const MAX_COLUMN_PIXELS: u32 = 420;
/// About as many letters as fit the widest column.
const LINE: usize = 60;

/// The first row is the header. A string that begins with `=` stays text unless `formulas`.
pub fn xlsx(sheet: &str, rows: &[Vec<Value>], formulas: bool) -> Result<Vec<u8>, Unwritten> {
    if rows.len() > MAX_ROWS as usize {
        return Err(Unwritten::TooManyRows(rows.len()));
    }
    let mut workbook = Workbook::new();
    let worksheet = workbook.add_worksheet();
    if !is_name(sheet) || worksheet.set_name(sheet).is_err() {
        return Err(Unwritten::SheetName);
    }
    // Nothing here calculates, and the usual stand-in of 0 would pass for a result.
    worksheet.set_formula_result_default("");
    let header = Format::new().set_bold().set_background_color(0xF1_EC_E2);
    let (header, body) = (header.set_border_bottom(FormatBorder::Thin), Format::new());
    for (row, values) in (1..).zip(rows) {
        if values.len() > MAX_COLUMNS as usize {
            return Err(Unwritten::TooManyColumns { row, columns: values.len() });
        }
        for (column, value) in (1..).zip(values) {
            let place = || Place::Cell { sheet: sheet.to_owned(), row, column: column.into() };
            let format = if row == 1 { &header } else { &body };
            let cell = Cell::of(value, formulas).map_err(|refusal| refusal(place()))?;
            cell.write(worksheet, row - 1, column - 1, format)?;
        }
    }
    worksheet.set_freeze_panes(1, 0).map_err(Unwritten::failed)?;
    worksheet.set_autofit_max_width(MAX_COLUMN_PIXELS).autofit();
    workbook.save_to_buffer().map_err(Unwritten::failed)
}

/// What the library does not check itself.
fn is_name(sheet: &str) -> bool {
    sheet.encode_utf16().count() <= MAX_NAME
        && !sheet.eq_ignore_ascii_case("history")
        && sheet.chars().all(|letter| fits_xml(letter) && !letter.is_control())
}

enum Cell {
    Blank,
    Boolean(bool),
    Number(f64),
    LongWhole(f64),
    Text(String),
    Formula(String),
}

impl Cell {
    fn of(value: &Value, formulas: bool) -> Result<Self, fn(Place) -> Unwritten> {
        let text = match value {
            Value::Null => return Ok(Self::Blank),
            Value::Bool(truth) => return Ok(Self::Boolean(*truth)),
            Value::Number(number) => return Ok(Self::number(number)),
            Value::Array(_) | Value::Object(_) => return Err(Unwritten::NotAValue),
            Value::String(text) => text.replace(|letter| !fits_xml(letter), "\u{fffd}"),
        };
        let length = text.encode_utf16().count();
        match formulas && text.starts_with('=') && length > 1 {
            true if length > MAX_FORMULA => Err(Unwritten::FormulaTooLong),
            true => Ok(Self::Formula(text)),
            false if length > MAX_TEXT => Err(Unwritten::CellTooLong),
            false => Ok(Self::Text(text)),
        }
    }

    fn number(number: &Number) -> Self {
        match (number.as_f64(), number.as_i128().map_or(0, i128::unsigned_abs)) {
            (Some(value), ..LONG_WHOLE) => Self::Number(value),
            (Some(value), LONG_WHOLE..=MAX_WHOLE) => Self::LongWhole(value),
            _ => Self::Text(number.to_string()),
        }
    }

    fn write(
        self,
        sheet: &mut Worksheet,
        row: u32,
        column: u16,
        format: &Format,
    ) -> Result<(), Unwritten> {
        let written = match self {
            Self::Blank => sheet.write_blank(row, column, format),
            Self::Boolean(truth) => sheet.write_boolean_with_format(row, column, truth, format),
            Self::Number(value) => sheet.write_number_with_format(row, column, value, format),
            Self::LongWhole(value) => {
                let format = format.clone().set_num_format("0");
                sheet.write_number_with_format(row, column, value, &format)
            }
            Self::Formula(formula) => {
                sheet.write_formula_with_format(row, column, formula.as_str(), format)
            }
            Self::Text(text) => {
                let format = for_text(&text, format.clone());
                sheet.write_string_with_format(row, column, text, &format)
            }
        };
        written.map(drop).map_err(Unwritten::failed)
    }
}

fn for_text(text: &str, mut format: Format) -> Format {
    // This keeps it text even after someone edits the cell.
    if text.starts_with(['=', '+', '-', '@']) {
        format = format.set_quote_prefix();
    }
    if text.contains('\n') || text.chars().count() > LINE {
        format = format.set_text_wrap();
    }
    format
}
