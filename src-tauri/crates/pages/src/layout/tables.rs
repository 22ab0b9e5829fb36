//! Writes rows with a tab before each further column, also an empty one, so that an amount stays
//! under its heading.

use std::cmp::Reverse;

use super::{
    pieces::{COLUMN_GAP, Piece},
    rows::{self, Row},
    spelling::is_right_to_left,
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

    /// How nearly the two share their left edge, their right edge or their middle.
    fn offset(self, other: Self) -> f64 {
        let (from, to) = (self.from - other.from, self.to - other.to);
        from.abs().min(to.abs()).min(from.midpoint(to).abs())
    }

    fn with(self, other: Self) -> Self {
        Self { from: self.from.min(other.from), to: self.to.max(other.to) }
    }
}

struct Cell {
    text: String,
    span: Span,
    size: f64,
    is_figure: bool,
    is_right_to_left: bool,
}

struct Column {
    span: Span,
    /// The rows that have a cell here.
    rows: Vec<usize>,
    has_figures: bool,
}

pub fn write(block: &[Row], text: &mut String) {
    let groups = block.chunk_by(|above, below| rows::blank(above, below) < BLANK);
    let mut table: Vec<Vec<Cell>> = Vec::new();
    // Lines that stand alone are part of a table only if it goes on below them.
    let mut loose: Vec<Vec<Cell>> = Vec::new();
    for group in groups {
        let mut group: Vec<_> = group.iter().map(cells).collect();
        if group.iter().all(|row| row.len() == 1) {
            loose.append(&mut group);
            continue;
        }
        if goes_on(&table, &loose, &group) {
            table.append(&mut loose);
        } else {
            write_table(std::mem::take(&mut table), text);
            write_table(std::mem::take(&mut loose), text);
        }
        table.append(&mut group);
    }
    write_table(table, text);
    write_table(loose, text);
}

fn cells(row: &Row) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    for Piece { text, left: from, right: to, size, is_figure, .. } in row {
        let (span, is_right_to_left) = (Span { from: *from, to: *to }, is_right_to_left(text));
        let cell =
            Cell { text: text.clone(), span, size: *size, is_figure: *is_figure, is_right_to_left };
        let Some(last) = cells.last_mut() else {
            cells.push(cell);
            continue;
        };
        let gap = (from - last.span.to) / size;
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
    let table = &table[table.len().saturating_sub(40)..];
    let columns = columns(table);
    let met =
        |cell: &Cell| -> Vec<_> { columns.iter().filter(|it| it.span.meets(cell.span)).collect() };
    let (mut fitting, mut other) = (0, 0);
    for cell in group.iter().filter(|row| row.len() > 1).flatten() {
        let lines_up = || {
            table
                .iter()
                .flatten()
                .any(|it| it.span.meets(cell.span) && it.span.offset(cell.span) < cell.size)
        };
        let is_label =
            !cell.is_figure && columns.first().is_some_and(|first| cell.span.from < first.span.to);
        match met(cell)[..] {
            [] if is_label || cell.is_figure => {}
            [column] if is_label || cell.is_figure && !column.has_figures || lines_up() => {
                fitting += 1
            }
            _ => other += 1,
        }
    }
    fitting > 4 * other && between.iter().flatten().filter(|cell| met(cell).len() > 2).count() < 2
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
            let share_a_row = this.rows.iter().any(|row| next.rows.contains(row));
            !(share_a_row || this.has_figures && next.has_figures)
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

fn write_table(mut rows: Vec<Vec<Cell>>, text: &mut String) {
    let worded = rows.iter().flatten().filter(|cell| !cell.is_figure);
    if worded.map(|cell| if cell.is_right_to_left { 1 } else { -1 }).sum::<i64>() > 0 {
        for row in &mut rows {
            row.reverse();
            for cell in row {
                cell.span = Span { from: -cell.span.to, to: -cell.span.from };
            }
        }
    }
    let columns = columns(&rows);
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

/// A cell that spans columns is in the first, unless it is set flush with the last.
fn column_of(cell: &Cell, columns: &[Column]) -> usize {
    let mut met = (0..columns.len()).filter(|at| columns[*at].span.meets(cell.span));
    let first = met.next();
    let is_flush = |last: &usize| {
        let to_first = first.map_or(0.0, |first| (columns[first].span.from - cell.span.from).abs());
        (columns[*last].span.to - cell.span.to).abs() < to_first.min(0.3 * cell.size)
    };
    let found = met.next_back().filter(is_flush).or(first);
    let before = columns.partition_point(|column| column.span.to <= cell.span.from);
    found.unwrap_or(before.saturating_sub(1))
}
