//! The edits of a workbook: a cell, new rows, a new sheet.

mod adding;
mod appending;
mod cells;
mod entering;
mod lists;
mod moving;

use city_documents::{Entry, Place, Refusal, row_and_column};
use city_protocol::edit::Edit;
pub use entering::enter_uncalculated;

use crate::{
    area::At,
    book::{Book, same},
    formula::resolving::Resolver,
};

const FORMS: &str = "An edit of a workbook is {\"cell\": \"Costs!B2\"} with `value` or `formula`, \
    {\"sheet\": \"Costs\", \"append\": [[…]]}, or {\"addSheet\": \"Notes\"}, which may have `append` too.";

pub fn make(book: &mut Book, edit: &Edit) -> Result<(), Refusal> {
    let Edit { cell, value, formula, append, sheet, add_sheet, .. } = edit.clone();
    let own = Edit { cell, value, formula, append, sheet, add_sheet, ..Edit::default() };
    let Edit { cell, value, formula, append, sheet, add_sheet, .. } = &own;
    match (cell, value, formula, append, add_sheet) {
        _ if own != *edit => {
            Err(Refusal::new("it has a field that is for Word or PowerPoint", FORMS))
        }
        (Some(cell), value, formula, None, None) if value.is_some() != formula.is_some() => {
            let (sheet, at) = locate(book, cell, sheet.as_deref())?;
            match (value, formula) {
                (Some(value), _) => cells::set(book, sheet, at, cells::Content::Value(value)),
                (_, formula) => {
                    let entry = Entry::formula(formula.as_deref().unwrap_or_default());
                    let text = entry.map_err(|why| why(book.sheets[sheet].place(at)))?;
                    cells::set(book, sheet, at, cells::Content::Formula(&text))
                }
            }
        }
        (Some(_), None, None, None, None) => Err(Refusal::new(
            "a cell has no `value` or `formula`",
            "To empty it, give the value \"\".",
        )),
        (None, None, None, Some(rows), None) => appending::append(book, sheet.as_deref(), rows),
        (None, None, None, rows, Some(name)) => {
            adding::sheet(book, name, rows.as_deref().unwrap_or_default())
        }
        _ => Err(Refusal::new("its fields do not go together", FORMS)),
    }
}

/// A cell by its address, or by the name that the workbook gives it.
fn locate(book: &mut Book, cell: &str, sheet: Option<&str>) -> Result<(usize, At), Refusal> {
    if let Ok(Place::Cell { sheet, row, column }) = cell.parse() {
        return Ok((sheet_named(book, Some(&sheet))?, (row, column)));
    } else if let Some(at) = row_and_column(cell.trim()) {
        return Ok((sheet_named(book, sheet)?, at));
    }
    let name = book.names()?.into_iter().find(|it| same(&it.name, cell.trim()));
    let mut resolver = Resolver::of(book)?;
    let name =
        name.filter(|it| crate::formula::pieces(&it.formula).len() == 1 && !book.sheets.is_empty());
    match name.map(|it| resolver.resolve(&it.formula, 0, (1, 1)).reads).as_deref() {
        Some([(sheet, area)]) if area.is_cell() => Ok((*sheet, (area.top, area.left))),
        _ => {
            let cause = format!("“{}” is not one cell", String::from_iter(cell.chars().take(60)));
            Err(Refusal::new(cause, "Write it as Costs!B2, and give each cell an edit of its own."))
        }
    }
}

/// A workbook's only sheet need not be named.
fn sheet_named(book: &Book, name: Option<&str>) -> Result<usize, Refusal> {
    let with_cells: Vec<_> =
        (0..book.sheets.len()).filter(|it| !book.sheets[*it].part.is_empty()).collect();
    let found = match (name, &with_cells[..]) {
        (None, [only]) => Some(*only),
        (None, _) => None,
        (Some(name), _) => book.sheet_named(name).or_else(|| {
            with_cells.iter().copied().find(|it| same(book.sheets[*it].name.trim(), name.trim()))
        }),
    };
    found.filter(|it| with_cells.contains(it)).ok_or_else(|| {
        let names: Vec<_> =
            with_cells.iter().map(|it| format!("“{}”", book.sheets[*it].name)).collect();
        let cause =
            name.map_or("no sheet is named".to_owned(), |name| format!("it has no sheet “{name}”"));
        Refusal::new(cause, format!("Name one of {}.", names.join(", ")))
    })
}
