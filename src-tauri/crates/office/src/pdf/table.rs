//! A table on pages, each of which repeats its headings.

use std::ops::Range;

use super::{
    BASELINE, GAP, LEADING, Layout, MARGIN, NAVY, RULE, SHADE,
    page::{INK, Ink},
    shaping::Shaped,
};
use crate::blocks::{Alignment, Table, emboldened, share};

/// The first at which no word has to be broken is taken.
const SIZES: [f32; 4] = [9.5, 8.5, 7.5, 6.5];
/// Beside a cell's text, and above and below it, in ems.
const PADDING: f32 = 0.55;
const SPACING: f32 = 0.3;
/// A longer word, such as an address, is broken before the whole table gets smaller.
const LONGEST_WORD: f32 = 16.0;

struct Grid<'t> {
    alignments: &'t [Alignment],
    /// In ems.
    widths: Vec<f32>,
    size: f32,
}

/// Each cell, with its lines.
type Row = Vec<(Shaped, Vec<Range<usize>>)>;

impl Grid<'_> {
    fn height(&self, lines: usize) -> f32 {
        (lines as f32 * LEADING + 2.0 * SPACING) * self.size
    }
}

fn lines_of(row: &Row) -> usize {
    row.iter().map(|it| it.1.len()).max().unwrap_or(0).max(1)
}

impl Layout<'_> {
    pub(super) fn table(&mut self, Table { alignments, rows, .. }: &Table) {
        let (mut shaped, mut columns) = (Vec::new(), vec![(1.0_f32, 1.0_f32); alignments.len()]);
        for (index, row) in rows.iter().enumerate() {
            let texts =
                row.iter().map(|text| if index == 0 { emboldened(text) } else { text.clone() });
            let cells: Vec<_> = texts.map(|text| Shaped::of(&text, &mut self.fonts)).collect();
            for (column, (least, most)) in columns.iter_mut().zip(cells.iter().map(Shaped::widths))
            {
                column.0 = column.0.max(least.min(LONGEST_WORD) + 2.0 * PADDING);
                column.1 = column.1.max(most + 2.0 * PADDING);
            }
            shaped.push(cells);
        }
        let least: f32 = columns.iter().map(|it| it.0).sum();
        let size = SIZES.into_iter().find(|it| least * it <= self.width()).unwrap_or(SIZES[3]);
        let grid = Grid { alignments, widths: share(self.width() / size, &columns), size };
        let wrapped = |cells: Vec<Shaped>| -> Row {
            let cells = cells.into_iter().zip(&grid.widths);
            cells
                .map(|(text, width)| (text.lines(width - 2.0 * PADDING), text))
                .map(|it| (it.1, it.0))
                .collect()
        };
        let rows: Vec<_> = shaped.into_iter().map(wrapped).collect();
        let third = (self.size[1] - 2.0 * MARGIN) / 3.0;
        let start: f32 = rows.iter().take(2).map(|row| grid.height(lines_of(row)).min(third)).sum();
        self.y -= GAP / 3.0;
        self.make_room(start);
        let headings = rows.first().filter(|row| grid.height(lines_of(row)) <= third);
        for (index, row) in rows.iter().enumerate() {
            let (count, mut from) = (lines_of(row), 0);
            while from < count {
                // Only a tall row is parted.
                if self.y - grid.height(count - from).min(third) < MARGIN {
                    self.turn();
                    if let Some(headings) = headings.filter(|_| index > 0) {
                        self.row(&grid, headings, 0..lines_of(headings), true);
                    }
                }
                let fit = ((self.y - MARGIN - grid.height(0)) / (size * LEADING) + 0.01) as usize;
                let to = count.min(from + fit.max(1));
                self.row(&grid, row, std::mem::replace(&mut from, to)..to, index == 0);
            }
        }
        self.y -= 1.5 * GAP;
    }

    fn row(&mut self, grid: &Grid, row: &Row, lines: Range<usize>, is_headings: bool) {
        let (height, size, mut left) = (grid.height(lines.len()), grid.size, MARGIN);
        if is_headings {
            self.page.fill([MARGIN, self.y - height, self.width(), height], SHADE);
        }
        let ink = Ink { size, colour: if is_headings { NAVY } else { INK } };
        for (((text, own), width), alignment) in row.iter().zip(&grid.widths).zip(grid.alignments) {
            for (index, line) in own.iter().skip(lines.start).take(lines.len()).enumerate() {
                let spare = width - 2.0 * PADDING - text.width(line.clone());
                let shift = match alignment {
                    Alignment::Right => spare,
                    Alignment::None if text.is_right_to_left => spare,
                    Alignment::Center => spare / 2.0,
                    _ => 0.0,
                };
                let y = self.y - (SPACING + index as f32 * LEADING + BASELINE) * size;
                self.page.write(text, line.clone(), [left + (PADDING + shift) * size, y], ink);
            }
            left += width * size;
        }
        self.y -= height;
        self.rule(self.y, if is_headings { NAVY } else { RULE });
    }
}
