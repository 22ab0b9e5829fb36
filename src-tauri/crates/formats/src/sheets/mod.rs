//! Workbooks of every format: a passage for each row, as it is displayed.

mod beside;
mod colours;
mod events;
pub mod grids;
mod number;
pub mod ods;
mod ods_styles;
mod styles;
mod summing;
mod value;
pub mod xls;
pub mod xlsb;
pub mod xlsx;
pub mod xml;

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use calamine::Data;
use city_documents::{
    Datum, Day, Grid, MAX_COLUMNS, MAX_ROWS, MAX_TEXT_BYTES, Place, Reading, Unread, column_letters,
};

pub use self::number::Numbers;
use crate::{
    paint::Paint,
    prose::{Line, Look, by},
};

const UNDER_A_MERGE: &str = "[hidden under a merged cell]";

/// A row and a column, from 0.
type At = (u32, u32);

/// The look that begins at each of some positions in a text's UTF-16.
type Runs = Vec<(usize, Look)>;

/// How a cell is displayed.
#[derive(Clone, Default)]
struct Style {
    numbers: Rc<Numbers>,
    look: Look,
    /// What is behind its text.
    ground: Paint,
}

const EVERYWHERE: [At; 2] = [(0, 0), (MAX_ROWS, MAX_COLUMNS)];

#[derive(Default)]
struct Sheet {
    name: String,
    is_hidden: bool,
    has_stale_pivot: bool,
    hidden_rows: BTreeSet<u32>,
    hidden_columns: BTreeSet<u32>,
    /// The first and last cells of what a table, a rule or a picture may give other colours.
    recoloured: Vec<[At; 2]>,
    /// The rows in which a cell is known to have a colour.
    coloured_rows: BTreeSet<u32>,
    has_coloured_column: bool,
    rows: BTreeMap<u32, Row>,
    bytes: usize,
    /// Its values, if they are wanted. Then no text is kept.
    grid: Option<Grid>,
}

struct Row {
    first: u32,
    last: u32,
    /// With a tab before each further column.
    text: String,
}

impl Style {
    fn new(numbers: Numbers, (look, ink): (Look, Paint), fill: Paint) -> Self {
        let ground = fill.or(|| Paint::WHITE);
        Self {
            numbers: Rc::new(numbers),
            look: Look { remark: ink.remark_on(ground), ..look },
            ground,
        }
    }

    /// As it is in one cell.
    fn at(&self, (row, column): At, sheet: &Sheet) -> Cow<'_, Self> {
        let holds = |[first, last]: &[At; 2]| {
            (first.0..=last.0).contains(&row) && (first.1..=last.1).contains(&column)
        };
        if !sheet.recoloured.iter().any(holds) {
            return Cow::Borrowed(self);
        }
        let look = Look { remark: None, ..self.look };
        Cow::Owned(Self { look, ground: Paint::Unknown, ..self.clone() })
    }

    fn number(&self, value: f64) -> String {
        self.marked(self.numbers.number(value))
    }

    fn text(&self, text: &str, runs: &[(usize, Look)]) -> String {
        if runs.is_empty() {
            return self.marked(self.numbers.text(text.to_owned()));
        }
        let on_ground =
            |(at, it): &(usize, Look)| (*at, it.on_page(|| self.ground.shows_on_white()));
        let runs: Vec<_> = runs.iter().map(on_ground).collect();
        Line::of_runs(&text.encode_utf16().collect::<Vec<_>>(), self.look, &runs)
    }

    fn value(&self, value: &Data, runs: &[(usize, Look)]) -> String {
        match value {
            Data::Empty => String::new(),
            Data::Int(value) => self.number(*value as f64),
            Data::Float(value) => self.number(*value),
            Data::DateTime(date) => self.number(date.as_f64()),
            Data::Bool(truth) => self.marked(truth.to_string().to_uppercase()),
            Data::Error(error) => error.to_string(),
            Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
                self.text(text, runs)
            }
        }
    }

    fn datum(&self, value: &Data) -> Datum {
        match value {
            Data::Empty => Datum::Blank,
            Data::Int(value) => self.numbers.datum(*value as f64),
            Data::Float(value) => self.numbers.datum(*value),
            Data::DateTime(date) => self.numbers.datum(date.as_f64()),
            Data::Bool(truth) => Datum::Truth(*truth),
            Data::Error(error) => Datum::Error(error.to_string().into()),
            Data::DateTimeIso(text) => iso_date(text),
            Data::String(text) | Data::DurationIso(text) => Datum::text(text),
        }
    }

    fn marked(&self, text: String) -> String {
        if self.look == Look::default() { text } else { Line::of(&text, self.look) }
    }
}

impl Sheet {
    fn new(name: &str, is_hidden: bool, as_grid: bool) -> Self {
        let grid = as_grid.then(Grid::default);
        Self { name: name.replace(':', "_"), is_hidden, grid, ..Self::default() }
    }

    /// A cell's own content, as whichever is wanted.
    fn put(
        &mut self,
        at: At,
        datum: impl FnOnce() -> Datum,
        shown: impl FnOnce() -> String,
    ) -> Result<(), Unread> {
        match &mut self.grid {
            None => return self.write(at, &shown()),
            Some(_) if at.0 >= MAX_ROWS || at.1 >= MAX_COLUMNS => return Err(Unread::Damaged),
            Some(grid) => grid.put(at, datum()),
        }
        Ok(())
    }

    /// It follows what the cell holds already.
    fn write(&mut self, (row, column): At, text: &str) -> Result<(), Unread> {
        if self.grid.is_some() || text.trim().is_empty() {
            return Ok(());
        } else if row >= MAX_ROWS || column >= MAX_COLUMNS {
            return Err(Unread::Damaged);
        }
        let text = if text.contains('\t') { &text.replace('\t', " ") } else { text };
        let row = self.rows.entry(row).or_insert(Row {
            first: column,
            last: column,
            text: String::new(),
        });
        let before = row.text.len();
        row.write(column, text);
        self.bytes += row.text.len() - before;
        if self.bytes > MAX_TEXT_BYTES { Err(Unread::TooLarge) } else { Ok(()) }
    }

    fn formula(&mut self, at: At, formula: &str) -> Result<(), Unread> {
        self.note_sum(at, formula);
        // `calamine` gives its complaint in place of a formula that it cannot write out.
        if formula.is_empty() || formula.starts_with("Unrecognised formula") {
            return self.write(at, "[formula not read]");
        }
        self.write(at, &format!("[formula: ={formula}]"))
    }

    fn note_sum(&mut self, at: At, formula: &str) {
        if let Some(grid) = &mut self.grid {
            grid.summing.extend(summing::sums_own_column(formula, at).then_some(at));
        }
    }

    fn comment(&mut self, at: At, author: &str, text: &str) -> Result<(), Unread> {
        // Excel begins a note with its author's name.
        let own = text.strip_prefix(author).and_then(|rest| rest.strip_prefix(':'));
        self.write(at, &format!("[comment{}: {}]", by(author), own.unwrap_or(text).trim()))
    }

    /// What lies behind a box over these rows.
    fn ground(&self, top: u32, bottom: u32) -> Paint {
        let has_colour = self.has_coloured_column
            || self.coloured_rows.range(top..=bottom.max(top)).next().is_some()
            || self.recoloured.iter().any(|[first, last]| first.0 <= bottom && top <= last.0);
        if has_colour { Paint::Unknown } else { Paint::WHITE }
    }

    fn hide_columns(&mut self, first: u32, last: u32) {
        self.hidden_columns.extend(first..=last.min(MAX_COLUMNS));
    }

    /// Merging shows the first cell alone, and the others may keep what they held.
    fn merge(&mut self, (top, left): At, (bottom, right): At) -> Result<(), Unread> {
        if let Some(grid) = &mut self.grid {
            grid.merged.push([(top, left), (bottom, right)]);
        }
        let rows = self.rows.range(top..=bottom.max(top));
        let cells = rows.flat_map(|(number, row)| row.columns().map(move |it| (*number, it)));
        let is_covered = |at: &At| *at != (top, left) && (left..=right).contains(&at.1);
        let covered: Vec<_> = cells.filter(is_covered).collect();
        covered.into_iter().try_for_each(|at| self.write(at, UNDER_A_MERGE))
    }

    fn finish(self, reading: &mut Reading) -> Result<(), Unread> {
        if let Some((grid, all)) = self.grid.zip(reading.grids.as_mut()) {
            let Self { name, is_hidden, has_stale_pivot, hidden_rows, .. } = self;
            all.push(Grid { name: Some(name), is_hidden, has_stale_pivot, hidden_rows, ..grid });
            return Ok(());
        }
        let name = &self.name;
        if self.is_hidden && !self.rows.is_empty() {
            reading.gap(&format!("The sheet “{name}” is hidden in Excel."));
        }
        if self.has_stale_pivot {
            reading.gap(&format!(
                "The pivot table on “{name}” may be stale until Excel refreshes it."
            ));
        }
        if !self.hidden_columns.is_empty() {
            let used = self.rows.values().flat_map(Row::columns);
            let hidden: BTreeSet<_> = used.filter(|it| self.hidden_columns.contains(it)).collect();
            let letters: Vec<_> = hidden.iter().map(|column| column_letters(column + 1)).collect();
            match &letters[..] {
                [] => {}
                [one] => reading.gap(&format!("Column {one} of “{name}” is hidden.")),
                _ => {
                    reading.gap(&format!("Columns {} of “{name}” are hidden.", letters.join(", ")))
                }
            }
        }
        for (number, mut row) in self.rows {
            if self.hidden_rows.contains(&number) {
                row.text.insert_str(0, "[hidden row] ");
            }
            let place = Place::Cell { sheet: name.clone(), row: number + 1, column: row.first + 1 };
            reading.add(place, &row.text)?;
        }
        Ok(())
    }
}

impl Row {
    /// Those that hold text.
    fn columns(&self) -> impl Iterator<Item = u32> {
        (self.first..).zip(self.text.split('\t')).filter(|it| !it.1.is_empty()).map(|it| it.0)
    }

    fn write(&mut self, column: u32, text: &str) {
        if column < self.first {
            self.text.insert_str(0, &"\t".repeat((self.first - column) as usize));
            self.first = column;
        }
        while self.last < column {
            self.text.push('\t');
            self.last += 1;
        }
        let later = (self.last - column) as usize;
        let tab = later.checked_sub(1).and_then(|it| self.text.rmatch_indices('\t').nth(it));
        let end = tab.map_or(self.text.len(), |(at, _)| at);
        self.text.insert_str(end, text);
        if end > 0 && self.text.as_bytes()[end - 1] != b'\t' {
            self.text.insert(end, ' ');
        }
    }
}

fn iso_date(text: &str) -> Datum {
    Day::certain(text).map_or_else(|| Datum::text(text), Datum::Day)
}

/// Reads `B4:C9` or `B4`. Anything else may be anywhere.
fn area(range: &str) -> [At; 2] {
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    at(first).zip(at(last)).map_or(EVERYWHERE, Into::into)
}

/// Reads `B4`.
fn at(address: &str) -> Option<At> {
    city_documents::row_and_column(address).map(|(row, column)| (row - 1, column - 1))
}
