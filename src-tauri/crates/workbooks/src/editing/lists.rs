//! Finds where a sheet's list ends, which is above its totals.

use std::collections::BTreeSet;

use crate::{
    area::Area,
    book::{Book, Table},
    formula::{self, Piece},
    sheet::{Cell, Formula, Sheet, Value},
};

/// How many rows with anything in them may stand below a list, from its total on.
const MAX_FOOT: usize = 15;

pub struct List {
    /// Its rows of data, with the empty ones that its total or its table has room for.
    pub area: Area,
    /// The last row in which anything has been entered.
    pub last: u32,
    /// Whether anything stands below, which must make way.
    pub has_foot: bool,
    /// Whether its total has no formula.
    pub has_typed_total: bool,
}

fn has_entry(sheet: &Sheet, row: u32, within: &Area) -> bool {
    sheet
        .cells(row)
        .iter()
        .any(|cell| cell.is_constant() && within.shares_columns(&Area::cell(cell.at)))
}

impl List {
    pub fn of_table(sheet: &Sheet, table: &Table) -> Self {
        let Table { data, area, .. } = table;
        let last = (data.top..=data.bottom)
            .rfind(|row| has_entry(sheet, *row, area))
            .unwrap_or(data.top - 1);
        let is_used = |cell: &Cell| {
            area.shares_columns(&Area::cell(cell.at))
                && (cell.is_constant() || !cell.formula.is_empty())
        };
        let mut below = sheet.rows.range(data.bottom + 1..).map(|it| *it.0);
        Self {
            area: *data,
            last,
            has_foot: area.bottom > data.bottom
                || below.any(|row| sheet.cells(row).iter().any(is_used)),
            has_typed_total: false,
        }
    }

    /// Nothing if the sheet is empty.
    pub fn of_sheet(book: &Book, sheet: &Sheet) -> Option<Self> {
        let filled = sheet.rows.keys().rev().copied().filter(|it| !entries(sheet, *it).is_empty());
        let foot: Vec<_> = filled.take(MAX_FOOT).collect();
        let is_labelled = |row: &u32| {
            let label = entries(sheet, *row).first().and_then(|it| text(book, &it.value));
            let label = label.unwrap_or_default().trim().trim_end_matches(':').to_lowercase();
            ["total", "totals", "grand total"].contains(&label.as_str())
        };
        let sum = total(sheet, &foot);
        let total = sum.map(|it| it.0).or(foot.first().copied().filter(is_labelled));
        let below = total.or_else(|| notes(sheet, &foot));
        let last = last_entered(sheet, below.unwrap_or(u32::MAX))?;
        let mut area = block(sheet, last);
        if let Some((_, summed)) = sum {
            (area.top, area.bottom) = (area.top.max(summed.top), area.bottom.max(summed.bottom));
        }
        let is_typed = |row: u32| entries(sheet, row).iter().all(Cell::is_constant);
        let has_typed_total = total.is_some_and(is_typed);
        Some(Self { area, last, has_foot: below.is_some(), has_typed_total })
    }
}

fn entries(sheet: &Sheet, row: u32) -> Vec<Cell> {
    let is_entry = |it: &Cell| it.is_constant() || !it.formula.is_empty();
    sheet.cells(row).into_iter().filter(is_entry).collect()
}

fn is_number(cell: &Cell) -> bool {
    matches!(cell.value, Value::Number(_))
}

fn is_words(cell: &Cell) -> bool {
    cell.is_constant() && !is_number(cell)
}

/// The last row above that one in which a value has been entered.
fn last_entered(sheet: &Sheet, below: u32) -> Option<u32> {
    let mut rows = sheet.rows.range(..below).map(|it| *it.0);
    rows.rfind(|row| sheet.cells(*row).iter().any(Cell::is_constant))
}

/// The first row that sums up the end of the list, and what it sums. `foot` are the last rows.
fn total(sheet: &Sheet, foot: &[u32]) -> Option<(u32, Area)> {
    let formulas = sheet.formulas();
    let sums: Vec<_> = formulas
        .iter()
        .filter(|it| foot.contains(&it.cell.at.0))
        .filter_map(|it| Some((it.cell.at.0, summed(it, &formulas)?)))
        .collect();
    // A grand total sums a subtotal, with its VAT or with others. The new rows belong above that.
    let is_total = |row: u32| sums.iter().any(|it| it.0 == row);
    let area = sums.iter().map(|it| it.1).rfind(|it| !is_total(it.top) && !is_total(it.bottom))?;
    let row = sums.iter().map(|it| it.0).find(|row| *row > area.bottom)?;

    // The list goes on below the subtotal of an earlier month, or beside a small summary.
    let model = last_entered(sheet, area.bottom + 1)?;
    let goes_on = |below: &u32| {
        let own: Vec<_> = sheet.cells(*below).into_iter().filter(Cell::is_constant).collect();
        let is_like = |other: u32| {
            own.iter().all(|cell| {
                let there = sheet.cell((other, cell.at.1));
                there.is_some_and(|it| it.is_constant() && is_number(&it) == is_number(cell))
            })
        };
        let is_data = own.len() > 1 && own.iter().any(is_number) && is_like(model);
        *below > row && is_data && (own.len() > 2 || is_number(&own[0]) || is_like(row))
    };
    (!foot.iter().any(goes_on)).then_some((row, area))
}

/// The first of the lines of text that stand apart below a list.
fn notes(sheet: &Sheet, foot: &[u32]) -> Option<u32> {
    let is_line = |row: &&u32| matches!(&entries(sheet, **row)[..], [only] if is_words(only));
    let count = foot.iter().take_while(is_line).count();
    let [first, last, before] = *foot.get(count.checked_sub(1)?..count + 2)? else { return None };
    let are_wide = [last, before].iter().all(|row| entries(sheet, *row).len() > 1);
    (are_wide && first > last + 1).then_some(first)
}

/// The rows of data that end with this one, without a summary that stands apart beside them.
fn block(sheet: &Sheet, last: u32) -> Area {
    let own = entries(sheet, last);
    let numbers: Vec<_> = own.iter().filter(|it| !is_words(it)).map(|it| it.at.1).collect();
    let (mut header, mut used) = (last, BTreeSet::new());
    for row in (1..=last).rev() {
        let cells = entries(sheet, row);
        if cells.is_empty() {
            break;
        }
        // A title has one cell.
        if cells.len() > 1 || own.len() == 1 {
            header = row;
            used.extend(cells.iter().map(|it| it.at.1));
        }
        let is_headed = |column: &u32| cells.iter().any(|it| it.at.1 == *column && is_words(it));
        if !numbers.is_empty() && numbers.iter().all(is_headed) {
            break;
        }
    }
    let column = |cell: Option<&Cell>| cell.map_or(1, |it| it.at.1);
    let (left, right) = (column(own.first()), column(own.last()));
    let left = (1..=left).rev().take_while(|it| used.contains(it)).last().unwrap_or(left);
    let right = (right..).take_while(|it| used.contains(it)).last().unwrap_or(right);
    Area { top: header + 1, left, bottom: last, right }
}

fn text(book: &Book, value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.clone()),
        Value::Shared(number) => book.strings.get(*number).cloned(),
        _ => None,
    }
}

/// The rows just above that a total sums. A running balance is the same in the row above, and none.
fn summed(total: &Formula, all: &[Formula]) -> Option<Area> {
    let (row, column) = total.cell.at;
    let area = formula::pieces(&total.text).iter().find_map(|piece| match piece {
        Piece::Reference(it) if it.sheet.is_empty() && it.last.is_some() => {
            Some(it.area()).filter(|it| {
                it.bottom < row
                    && row - it.bottom <= 3
                    && (it.top < it.bottom || it.left == it.right)
            })
        }
        _ => None,
    })?;
    let above = all.iter().find(|it| it.cell.at == (row - 1, column));
    above
        .is_none_or(|it| formula::copied(&it.text, it.cell.at, total.cell.at) != total.text)
        .then_some(area)
}
