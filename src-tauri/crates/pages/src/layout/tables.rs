//! Writes rows with a tab before each further column, also an empty one, so that an amount stays
//! under its heading.

use std::cmp::Reverse;

use super::{
    pieces::{COLUMN_GAP, Piece},
    rows::{self, Row},
};

/// A blank of this height, as a part of the font's size, may end a table.
const BLANK: f64 = 0.9;
/// Past this many, what looks like columns is scattered text, as on a map.
const MOST_COLUMNS: usize = 60;

#[derive(Clone, Copy)]
struct Span {
    from: f64,
    to: f64,
}

impl Span {
    fn meets(self, other: Self) -> bool {
        self.from < other.to && other.from < self.to
    }

    fn with(self, other: Self) -> Self {
        Self { from: self.from.min(other.from), to: self.to.max(other.to) }
    }
}

struct Cell {
    text: String,
    /// Mirrored in a table that is read from the right.
    span: Span,
    is_figure: bool,
}

struct Column {
    span: Span,
    /// The rows that have a cell here.
    rows: Vec<usize>,
    has_figures: bool,
}

pub fn write(block: &[Row], text: &mut String) {
    let mirrored = rows::run_right_to_left(block);
    let groups = block.chunk_by(|above, below| rows::blank(above, below) < BLANK);
    let mut table: Vec<Vec<Cell>> = Vec::new();
    // Lines that stand alone are part of a table only if it goes on below them.
    let mut loose: Vec<Vec<Cell>> = Vec::new();
    for group in groups {
        let mut group: Vec<_> = group.iter().map(|row| cells(row, mirrored)).collect();
        if group.iter().all(|row| row.len() == 1) {
            loose.append(&mut group);
            continue;
        }
        if goes_on(&table, &loose, &group) {
            table.append(&mut loose);
        } else {
            write_table(&std::mem::take(&mut table), text);
            write_table(&std::mem::take(&mut loose), text);
        }
        table.append(&mut group);
    }
    write_table(&table, text);
    write_table(&loose, text);
}

fn cells(row: &Row, mirrored: bool) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    let mut row: Vec<&Piece> = row.clone();
    if mirrored {
        row.reverse();
    }
    for piece in row {
        let (from, to) =
            if mirrored { (-piece.right, -piece.left) } else { (piece.left, piece.right) };
        let cell =
            Cell { text: piece.text.clone(), span: Span { from, to }, is_figure: piece.is_figure };
        let Some(last) = cells.last_mut() else {
            cells.push(cell);
            continue;
        };
        let gap = (from - last.span.to) / piece.size;
        // Accounts set the currency at the left of a cell, far from its amount.
        let is_amount = cell.is_figure || matches!(cell.text.as_str(), "-" | "–" | "—");
        if is_amount && matches!(last.text.as_str(), "$" | "€" | "£" | "¥") && !last.is_figure
            || matches!(cell.text.as_str(), "%" | ")" | ")%" | ":") && gap < 2.0 * COLUMN_GAP
        {
            last.text = format!("{} {}", last.text, cell.text);
            (last.span, last.is_figure) = (last.span.with(cell.span), last.is_figure || is_amount);
        } else {
            cells.push(cell);
        }
    }
    cells
}

/// Whether the group's cells fall in the table's columns, with no paragraph between the two.
fn goes_on(table: &[Vec<Cell>], between: &[Vec<Cell>], group: &[Vec<Cell>]) -> bool {
    let columns = columns(&table[table.len().saturating_sub(40)..]);
    let met = |cell: &Cell| columns.iter().filter(|column| column.span.meets(cell.span)).count();
    let cells = || group.iter().filter(|row| row.len() > 1).flatten();
    between.iter().flatten().filter(|cell| met(cell) > 2).count() < 2
        && cells().filter(|cell| met(cell) == 1).count() * 3 >= cells().count() * 2
}

fn columns(rows: &[Vec<Cell>]) -> Vec<Column> {
    // The fullest rows show the columns best. A cell that spans several shapes none of them.
    let mut order: Vec<_> = (0..rows.len()).filter(|at| rows[*at].len() > 1).collect();
    order.sort_by_key(|at| Reverse(rows[*at].len()));
    let mut columns: Vec<Column> = Vec::new();
    for at in order {
        for (index, cell) in rows[at].iter().enumerate() {
            let from = columns.partition_point(|column| column.span.to <= cell.span.from);
            let met = columns[from..].iter().take_while(|column| column.span.meets(cell.span));
            match met.count() {
                0 => columns
                    .insert(from, Column { span: cell.span, rows: Vec::new(), has_figures: false }),
                // A heading over two columns gives way to what it heads.
                1 if columns[from].rows.contains(&at)
                    && rows[at][index - 1].span.to < cell.span.from =>
                {
                    let before = rows[at][index - 1].span.to;
                    columns[from].span.to = before.max(columns[from].span.from);
                    columns.insert(
                        from + 1,
                        Column { span: cell.span, rows: vec![at], has_figures: cell.is_figure },
                    );
                    continue;
                }
                1 => {}
                _ => continue,
            }
            let column = &mut columns[from];
            column.span = column.span.with(cell.span);
            column.rows.push(at);
            column.has_figures |= cell.is_figure;
        }
        if columns.len() > MOST_COLUMNS {
            return Vec::new();
        }
    }
    // A heading that is set to the left and figures that are set to the right are one column.
    loop {
        let one = |at: &usize| {
            let (this, next) = (&columns[at - 1], &columns[*at]);
            !(this.has_figures && next.has_figures)
                && !this.rows.iter().any(|row| next.rows.contains(row))
        };
        let gap = |at: &usize| columns[*at].span.from - columns[at - 1].span.to;
        let Some(at) = (1..columns.len()).filter(one).min_by(|a, b| gap(a).total_cmp(&gap(b)))
        else {
            return columns;
        };
        let Column { span, rows, has_figures } = columns.remove(at);
        let column = &mut columns[at - 1];
        column.span = column.span.with(span);
        column.rows.extend(rows);
        column.has_figures |= has_figures;
    }
}

fn write_table(rows: &[Vec<Cell>], text: &mut String) {
    let columns = columns(rows);
    for row in rows {
        let mut next = 0;
        for (index, cell) in row.iter().enumerate() {
            let room = columns.len().saturating_sub(row.len() - index);
            let column = column_of(cell, &columns).min(room).max(next);
            let tabs = if index == 0 { column } else { column + 1 - next };
            text.extend(std::iter::repeat_n('\t', tabs));
            text.push_str(&cell.text);
            next = column + 1;
        }
        text.push('\n');
    }
}

/// Words that span columns begin in the first, and a figure ends in the last.
fn column_of(cell: &Cell, columns: &[Column]) -> usize {
    let mut met = (0..columns.len()).filter(|at| columns[*at].span.meets(cell.span));
    let found = if cell.is_figure { met.next_back() } else { met.next() };
    let before = columns.partition_point(|column| column.span.to <= cell.span.from);
    found.unwrap_or(before.saturating_sub(1))
}
