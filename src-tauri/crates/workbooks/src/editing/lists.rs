//! Finds where a sheet's list ends, which is above its totals.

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
        }
    }

    /// Nothing if the sheet is empty.
    pub fn of_sheet(book: &Book, sheet: &Sheet) -> Option<Self> {
        let formulas = sheet.formulas();
        let entries = |row: u32| -> Vec<_> {
            sheet
                .cells(row)
                .into_iter()
                .filter(|it| it.is_constant() || !it.formula.is_empty())
                .collect()
        };
        let filled = sheet.rows.keys().rev().copied().filter(|row| !entries(*row).is_empty());
        let foot: Vec<_> = filled.take(MAX_FOOT).collect();
        let sums: Vec<_> = formulas
            .iter()
            .filter(|it| foot.contains(&it.cell.at.0))
            .filter_map(|it| Some((it.cell.at.0, summed(it, &formulas)?)))
            .collect();
        // A grand total sums rows that end in a subtotal, above which the new rows belong.
        let is_total = |row: u32| sums.iter().any(|it| it.0 == row);
        let total = sums
            .iter()
            .rfind(|(_, area)| !is_total(area.bottom))
            .map(|(row, area)| (*row, area.bottom));
        let is_labelled = |row: &&u32| {
            let label =
                entries(**row).first().and_then(|it| text(book, &it.value)).unwrap_or_default();
            ["total", "totals", "grand total"]
                .contains(&label.trim().trim_end_matches(':').to_lowercase().as_str())
        };
        let total = total.or(foot.first().filter(is_labelled).map(|row| (*row, 0)));
        let above = sheet.rows.range(..total.map_or(u32::MAX, |it| it.0)).rev();
        let last = above.map(|it| *it.0).find(|row| entries(*row).iter().any(Cell::is_constant))?;

        let (mut top, mut left, mut right) = (last, u32::MAX, 0);
        let is_wide = entries(last).len() > 1;
        for row in (1..=last).rev() {
            let cells = entries(row);
            let Some((first, end)) = cells.first().zip(cells.last()) else { break };
            // A title has one cell.
            if cells.len() > 1 || !is_wide {
                (top, left, right) = (row, left.min(first.at.1), right.max(end.at.1));
            }
        }
        let bottom = total.map_or(last, |it| it.1.max(last));
        Some(Self {
            area: Area { top: top + 1, left, bottom, right },
            last,
            has_foot: total.is_some(),
        })
    }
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
