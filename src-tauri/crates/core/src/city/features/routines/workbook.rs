//! A register as a workbook.

use city_documents::{Amount, Entry, Place, Point};
use city_library::Reader;
use city_protocol::register::{Cell, CellState, Column, ColumnKind, Row, Sum, Total};
use city_rules::routine::Standing;

use super::table::{self, Table};
use crate::city::features::prelude::*;

pub const SHEET: &str = "Register";
const FIRST_HEADING: &str = "File";
const LAST_HEADING: &str = "Notes";

/// Whether a file was saved from a register. It goes by the headings, since the owner may have
/// moved or edited it since.
pub fn is_one(reader: &Reader, path: &str) -> bool {
    let is_xlsx = Path::new(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("xlsx"));
    is_xlsx
        && reader.first_passage(path).is_some_and(|first| {
            let mut headings = first.texts().map(|(_, text)| text);
            matches!(&first.place, Place::Cell { sheet, .. } if sheet == SHEET)
                && headings.next() == Some(FIRST_HEADING)
                && headings.any(|it| it == LAST_HEADING)
        })
}

/// Its rows for a workbook, and under them its totals and the files that have no row. An amount
/// that the totals leave out is text there, so that a sum in the workbook leaves it out too.
pub fn rows(city: &CityView, register: &Standing) -> Vec<Vec<Value>> {
    let (Table { rows, unread, totals, .. }, columns) =
        (table::of(city, register), &register.plan.columns);
    let number = |text: &str| Amount::with_point(text, Point::Dot).map(|it| json!(it.to_f64()));
    let line = |first: &str, cells: &dyn Fn(usize, &Column) -> [Value; 2], note: String| {
        let cells = columns.iter().enumerate().flat_map(|(index, column)| {
            let width = if column.holds == ColumnKind::Amount { 2 } else { 1 };
            cells(index, column).into_iter().take(width)
        });
        let all = [json!(first)].into_iter().chain(cells).chain([json!(note)]);
        all.map(|it| if it == "" { Value::Null } else { it }).collect::<Vec<_>>()
    };
    let heading = |_, it: &Column| [json!(it.name), json!(format!("{} currency", it.name))];
    let mut sheet = vec![line(FIRST_HEADING, &heading, LAST_HEADING.to_owned())];
    for Row { file, cells, copy_of } in &rows {
        let notes = columns.iter().zip(cells).filter_map(|(column, cell)| match cell.state {
            CellState::NotFound => {
                Some(format!("{} was not found: {}.", column.name, cell.problem))
            }
            CellState::Corrected if !cell.problem.is_empty() => Some(format!(
                "{} was corrected by the owner, and has been read as “{}” since.",
                column.name, cell.read
            )),
            CellState::Corrected => Some(format!("{} was corrected by the owner.", column.name)),
            CellState::Blank | CellState::Checked => None,
        });
        let notes = copy_of.iter().map(|it| format!("A copy of {it}.")).chain(notes);
        let value = |index: usize, column: &Column| {
            let Cell { value, currency, state, .. } = &cells[index];
            let counts = *state != CellState::NotFound && copy_of.is_none();
            let shown = match number(value).filter(|_| column.holds == ColumnKind::Amount) {
                Some(number) if counts => number,
                Some(_) => json!(format!("{value}, not counted")),
                None if column.holds == ColumnKind::Words => json!(Entry::as_text(value)),
                None => json!(value),
            };
            [shown, json!(currency)]
        };
        sheet.push(line(file, &value, notes.collect::<Vec<_>>().join(" ")));
    }
    sheet.push(Vec::new());
    for Total { column: name, sums, left_out } in &totals {
        let note = (!left_out.is_empty()).then(|| format!("Leaves out {}.", left_out.join(", ")));
        for Sum { amount, currency, .. } in sums {
            let value = |_, column: &Column| match *column.name == **name {
                true => [json!(number(amount)), json!(currency)],
                false => [Value::Null, Value::Null],
            };
            sheet.push(line("Total", &value, note.clone().unwrap_or_default()));
        }
    }
    let nothing = |_, _: &Column| [Value::Null, Value::Null];
    sheet
        .extend(unread.iter().map(|it| line(&it.file, &nothing, format!("Not read: {}.", it.why))));
    sheet
}
