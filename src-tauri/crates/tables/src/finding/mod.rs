//! From a sheet's cells to its tables: the header, the types, and the rows that are no data.

mod balances;
mod columns;
mod header;
mod remarks;
mod results;
mod sense;
mod totals;
mod years;

use city_documents::{Customs, Datum, Grid, Unanswered, column_letters};

use self::{columns::Column, sense::Sense, totals::Role};
pub use self::{columns::Value, sense::Kind};
use crate::{refused, store::About, unique};

const MAX_COLUMNS: usize = 600;

type Merged = [(u32, u32); 2];

struct Row {
    /// From 0.
    number: u32,
    cells: Vec<Datum>,
}

impl Row {
    fn cell(&self, column: usize) -> &Datum {
        self.cells.get(column).unwrap_or(&Datum::Blank)
    }

    fn sense(&self, column: usize) -> Sense {
        Sense::of(self.cell(column))
    }

    fn mark_used(&self, is_used: &mut Vec<bool>) {
        is_used.resize(is_used.len().max(self.cells.len()), false);
        is_used.iter_mut().zip(&self.cells).for_each(|(used, cell)| *used |= !cell.is_blank());
    }

    /// Takes its cells from that column on, which keep their columns.
    fn split_off(&mut self, column: usize) -> Self {
        let taken = self.cells.split_off(column.min(self.cells.len()));
        Self { number: self.number, cells: [vec![Datum::Blank; column], taken].concat() }
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|it| !it.is_blank()).count()
    }
}

pub struct Table {
    pub about: About,
    /// For each row of data, where it is among the values, and its number in the sheet, from 1.
    pub rows: Vec<(usize, u32)>,
    /// For each of the columns in `about`.
    pub values: Vec<Vec<Value>>,
}

/// The largest first.
pub fn tables(mut grid: Grid, customs: Customs) -> Result<Vec<Table>, Unanswered> {
    let rows = std::mem::take(&mut grid.rows).into_iter();
    let mut rows: Vec<_> = rows.map(|(number, cells)| Row { number, cells }).collect();
    let beside = if grid.name.is_some() { header::beside(&rows) } else { Vec::new() };
    let mut sides: Vec<Vec<_>> = beside
        .iter()
        .rev()
        .map(|at| rows.iter_mut().map(|row| row.split_off(*at)).collect())
        .collect();
    sides.push(rows);
    let mut parts = Vec::new();
    for mut rows in sides {
        rows.retain(|row| row.cells.iter().any(|it| !it.is_blank()));
        parts.extend(header::starts(&rows).into_iter().rev().map(|start| rows.split_off(start)));
        parts.push(rows);
    }
    let parts = parts.into_iter().rev().filter(|rows| !rows.is_empty());
    let mut tables =
        parts.map(|rows| table(rows, &grid, customs)).collect::<Result<Vec<_>, _>>()?;
    tables.sort_by_key(|table| std::cmp::Reverse(table.rows.len()));
    Ok(tables)
}

fn table(mut above: Vec<Row>, grid: &Grid, customs: Customs) -> Result<Table, Unanswered> {
    let lines = header::find(&above, &grid.merged);
    let mut rows = above.split_off(lines.end);
    let header = above.split_off(lines.start);
    // A report repeats its header on each page.
    rows.retain(|row| header.iter().all(|line| line.cells != row.cells));
    fill_merged(&mut rows, &grid.merged);

    let mut is_used = Vec::new();
    header.iter().chain(&rows).for_each(|row| row.mark_used(&mut is_used));
    if is_used.iter().filter(|it| **it).count() > MAX_COLUMNS {
        let why = format!("a table has more than {MAX_COLUMNS} columns");
        return Err(refused(why, "Read the file instead, or query a copy with fewer."));
    }
    let mut columns = Vec::<Column>::new();
    for at in (0..is_used.len()).filter(|at| is_used[*at]) {
        let name = match header::name(&header, &grid.merged, at) {
            name if name.is_empty() => column_letters(at as u32 + 1),
            name => name,
        };
        let name = unique(&name, ' ', columns.iter().map(|it| it.name.as_str()));
        columns.push(Column::new(name, at, &rows, customs));
    }
    columns::settle(&mut columns, customs, grid.point);
    let roles = totals::roles(&rows, &columns, &grid.summing);
    let draft = remarks::Draft { grid, above: &above, header: &header, rows: &rows, roles: &roles };
    Ok(draft.finish(columns))
}

/// A name or a date that is merged down belongs to each of its rows. An amount counts only once.
fn fill_merged(rows: &mut [Row], merged: &[Merged]) {
    for [(top, left), (bottom, _)] in merged {
        let Ok(first) = rows.binary_search_by_key(top, |row| row.number) else { continue };
        let (column, cell) = (*left as usize, rows[first].cell(*left as usize).clone());
        let is_key = column == 0 && rows[first].filled() > 1;
        if matches!(Sense::of(&cell), Sense::Number(..)) && !is_key {
            continue;
        }
        for row in rows[first + 1..].iter_mut().take_while(|row| row.number <= *bottom) {
            row.cells.resize(row.cells.len().max(column + 1), Datum::Blank);
            row.cells[column] = cell.clone();
        }
    }
}
