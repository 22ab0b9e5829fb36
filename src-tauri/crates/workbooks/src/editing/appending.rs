//! Adds rows at the end of a list, in the style and with the formulas of the row above.

use city_documents::{MAX_COLUMNS, MAX_ROWS, Manner, Refusal, Unwritten};
use serde_json::Value as Json;

use super::{cells, lists::List, moving::Growth, sheet_named};
use crate::{
    area::Area,
    book::{Book, same},
    formula,
    sheet::Value,
    styles::Styles,
    xml,
};

/// `name` is a sheet's or a table's.
pub fn append(book: &mut Book, name: Option<&str>, rows: &[Vec<Json>]) -> Result<(), Refusal> {
    let (sheet, list, is_table) = find(book, name)?;
    let Some(List { area, last, has_foot, has_typed_total }) = list else {
        return super::adding::fill(book, sheet, rows);
    };
    let width = rows.iter().map(Vec::len).max().unwrap_or(0) as u32;
    let most = if is_table { area.right } else { MAX_COLUMNS } - area.left + 1;
    let end = book.sheets[sheet]
        .rows
        .keys()
        .next_back()
        .map_or(last, |end| if has_foot { *end } else { last });
    if width == 0 {
        return Err(Refusal::new(
            "`append` has no values",
            "Give a list of rows, each a list of values.",
        ));
    } else if width > most {
        let cause = format!("a row has {width} values, and the table has {most} columns");
        return Err(Refusal::new(cause, "Give the values in the order of its header."));
    } else if end as usize + rows.len() > MAX_ROWS as usize {
        return Err(Unwritten::TooManyRows(end as usize + rows.len()).into());
    } else if cells::is_protected(book, sheet) {
        return Err(cells::protected(book, sheet));
    }
    let area = Area { right: area.right.max(area.left + width - 1), ..area };
    let new = Area { top: last + 1, bottom: last + rows.len() as u32, ..area };
    if new.bottom > area.bottom {
        Growth { sheet, list: area, count: new.bottom - area.bottom, inserts: has_foot }
            .make(book)?;
    }
    // A header is no model for a row, but the empty row below it may be.
    let model = if last >= area.top { last } else { last + 1 };
    copy_look(book, sheet, model, new);
    let formulas = book.sheets[sheet].formulas();
    let mut styles = Styles::of(book)?;
    for (index, column) in (area.left..=area.right).enumerate() {
        let own = |row: u32| {
            formulas
                .binary_search_by_key(&(row, column), |it| it.cell.at)
                .ok()
                .map(|it| &formulas[it])
        };
        let above = own(model).filter(|it| it.fills.is_none_or(|area| area.is_cell()));
        let usual = book.sheets[sheet].style((model, column));
        let manner = Manner::of_column(rows.iter().filter_map(|row| row.get(index)));
        for (row, values) in (new.top..).zip(rows) {
            let at = (row, column);
            let is_prepared = row <= area.bottom && book.sheets[sheet].cell(at).is_some();
            let style = if is_prepared { book.sheets[sheet].style(at) } else { usual };
            match (values.get(index).filter(|it| !it.is_null() && *it != ""), above) {
                (Some(value), _) => {
                    if own(row).is_some() {
                        cells::free(book, sheet, at, false)?;
                    }
                    cells::enter(book, &mut styles, (sheet, at), style, value, manner)?;
                }
                (None, _) if own(row).is_some() => {}
                (None, above) => {
                    let text = above.map(|it| formula::copied(&it.text, it.cell.at, at));
                    book.sheets[sheet].enter(at, style, text.as_deref(), &Value::Blank);
                    if above.is_some_and(|it| it.fills.is_some()) {
                        book.sheets[sheet].brace(at);
                    }
                }
            }
        }
    }
    book.sheets[sheet].reach((new.bottom, new.right));
    book.touched.push((sheet, new));
    let moved =
        if has_foot && new.bottom > area.bottom { " What was below has moved down." } else { "" };
    book.note(format!("The new rows are {new} of “{}”.{moved}", book.sheets[sheet].name));
    if has_typed_total {
        book.note("The total below them is no formula, and is as it was. Set it too.".to_owned());
    }
    Ok(styles.keep(book)?)
}

/// The sheet, its list unless it is empty, and whether that is a table.
fn find(book: &mut Book, name: Option<&str>) -> Result<(usize, Option<List>, bool), Refusal> {
    let tables = book.tables()?;
    let named = tables.iter().find(|it| name.is_some_and(|name| same(name, &it.name)));
    let sheet = sheet_named(book, name).or_else(|why| named.map(|it| it.sheet).ok_or(why))?;
    let on_sheet: Vec<_> = tables.iter().filter(|it| it.sheet == sheet).collect();
    match (named.filter(|it| it.sheet == sheet), &on_sheet[..]) {
        (Some(table), _) | (None, &[table]) => {
            Ok((sheet, Some(List::of_table(&book.sheets[sheet], table)), true))
        }
        (None, []) => Ok((sheet, List::of_sheet(book, &book.sheets[sheet]), false)),
        (None, several) => {
            let names: Vec<_> =
                several.iter().map(|it| format!("{} ({})", it.name, it.area)).collect();
            Err(Refusal::new(
                "the sheet has several tables",
                format!("Give one as `sheet`: {}.", names.join(", ")),
            ))
        }
    }
}

/// Gives new rows the height and the merged cells of the model.
fn copy_look(book: &mut Book, sheet: usize, model: u32, new: Area) {
    let sheet = &mut book.sheets[sheet];
    let (merged, look) = (sheet.merged(), sheet.rows.get(&model).cloned().unwrap_or_default());
    for row in new.top..=new.bottom {
        if let Some(look) = xml::first(&look, "row") {
            let number = row.to_string();
            sheet
                .rows
                .entry(row)
                .or_insert_with(|| look.rebuilt(&[("r", Some(&number)), ("hidden", None)], ""));
        }
        for area in merged
            .iter()
            .filter(|it| (it.top, it.bottom) == (model, model) && it.shares_columns(&new))
        {
            let area = Area { top: row, bottom: row, ..*area };
            if merged.iter().all(|it| !it.meets(&area)) {
                sheet.tail =
                    xml::add_to(&sheet.tail, "mergeCells", &format!("<mergeCell ref=\"{area}\"/>"));
            }
        }
    }
}
