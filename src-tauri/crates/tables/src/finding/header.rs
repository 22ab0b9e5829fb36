//! Finds a table's header below its title, and where one table ends and the next begins.

use city_documents::{Amount, Datum};

use super::{
    Merged, Row,
    sense::{Kind, Sense, kind_of},
};

const SAMPLE_ROWS: usize = 200;
const MAX_ROWS_ABOVE: usize = 60;

/// What the rows of a table usually hold.
struct Shape {
    /// The columns that are filled in half of the rows or more.
    usual: Vec<usize>,
    /// Those of numbers or dates, each with whether the numbers are years.
    typed: Vec<(usize, Kind, bool)>,
}

impl Shape {
    fn of(rows: &[Row]) -> Self {
        let rows = &rows[..rows.len().min(SAMPLE_ROWS)];
        // Titles and notes have one cell, and may outnumber the rows of a short table.
        let wide: Vec<_> = rows.iter().filter(|row| row.filled() > 1).collect();
        let rows = if wide.len() < 2 { rows.iter().collect() } else { wide };
        let (mut usual, mut typed) = (Vec::new(), Vec::new());
        for column in 0..rows.iter().map(|row| row.cells.len()).max().unwrap_or(0) {
            let senses = rows.iter().map(|row| row.sense(column));
            let senses: Vec<_> = senses.filter(|it| *it != Sense::Blank).collect();
            usual.extend((senses.len() * 2 >= rows.len()).then_some(column));
            // Headings stand above the values, so the lower half tells best what those are.
            let lower = &senses[senses.len() / 2..];
            let as_number = |it: &Sense| match it {
                Sense::Code => Sense::Number([Some(0.0); 2], None),
                other => *other,
            };
            let kind = kind_of(lower.iter().map(as_number));
            let are_years = lower.iter().all(|it| it.is_year() || *it == Sense::Words);
            typed.extend((kind != Kind::Text).then_some((column, kind, are_years)));
        }
        Self { usual, typed }
    }

    fn covers(&self, row: &Row) -> bool {
        let is_filled = |column: usize| !row.cell(column).is_blank();
        self.usual.iter().filter(|it| is_filled(**it)).count() * 2 > self.usual.len()
            || (!self.typed.is_empty() && self.typed.iter().all(|it| is_filled(it.0)))
    }

    /// Whether it has no value of the kind that its column holds. Years and dates can be headings.
    fn is_labels(&self, row: &Row) -> bool {
        self.typed.iter().all(|(column, kind, are_years)| match row.sense(*column) {
            sense if sense.is_year() => !are_years,
            Sense::Number(..) | Sense::Code => false,
            sense => sense.kind() != Some(*kind),
        })
    }

    fn may_head(&self, row: &Row) -> bool {
        let texts: Vec<_> = row.cells.iter().filter(|it| !it.is_blank()).collect();
        let asks = |it: &&Datum| matches!(it, Datum::Text(text) if text.ends_with(':'));
        // As in "Client:", "Acme".
        let is_form = texts.first().is_some_and(asks) && !texts.iter().all(asks);
        self.covers(row) && self.is_labels(row) && !is_form
    }

    /// Whether the lower of two rows of labels belongs to the header, and is no row of data.
    fn goes_on(&self, upper: &Row, lower: &Row) -> bool {
        let is_heading = |column| matches!(lower.sense(column), Sense::Words | Sense::Day(_));
        let typed = || self.typed.iter().map(|it| it.0);
        let headings = typed().filter(|it| is_heading(*it) || lower.sense(*it).is_year()).count();
        let has_gap = typed().any(|it| upper.cell(it).is_blank() && !lower.cell(it).is_blank());
        lower.number == upper.number + 1
            && self.is_labels(lower)
            && (is_units(lower)
                || (headings > 0 && has_gap)
                || (headings > 1 && headings == self.typed.len()))
    }
}

/// Which of the rows are the header. None are if the table has none.
pub fn find(rows: &[Row], merged: &[Merged]) -> std::ops::Range<usize> {
    let shape = Shape::of(rows);
    let follows_blank = |at: usize| at > 0 && rows[at - 1].number + 1 < rows[at].number;
    // Facts such as "Account", "12345" are narrower than the table below them.
    let is_wide = |row: &Row| row.filled() * 4 > shape.usual.len() * 3;
    let (mut found, mut values) = (None, 0);
    for (at, row) in rows.iter().enumerate().take(MAX_ROWS_ABOVE) {
        if !shape.may_head(row) {
            values += usize::from(is_wide(row));
            if found.is_some_and(|it: usize| is_wide(&rows[it])) && shape.covers(row) {
                break;
            }
            continue;
        }
        let is_better = match found.map(|before: usize| &rows[before]) {
            None => values == 0 || follows_blank(at) || (values < 3 && row.filled() > 2),
            Some(_) if shape.typed.is_empty() && !follows_blank(at) => break,
            Some(before) if shape.typed.is_empty() => row.filled() > before.filled(),
            Some(before) => {
                let heads = shape.typed.iter().all(|it| row.sense(it.0) == Sense::Words);
                heads && (follows_blank(at) || row.filled() > before.filled())
            }
        };
        if is_better && (at + 1 < rows.len() || found.is_none()) {
            found = Some(at);
        }
    }
    let Some(mut first) = found else { return 0..0 };
    let mut last = first;
    let is_merged_down = |row: &Row| merged.iter().any(|[a, b]| a.0 == row.number && b.0 > a.0);
    while last < first + 2
        && let Some(lower) = rows.get(last + 1)
        && (shape.goes_on(&rows[last], lower)
            || (is_merged_down(&rows[last]) && shape.is_labels(lower)))
    {
        last += 1;
    }
    while first + 2 > last
        && first > 0
        && !follows_blank(first)
        && shape.is_labels(&rows[first - 1])
        && is_above_groups(&rows[first - 1], &rows[first], merged)
    {
        first -= 1;
    }
    first..last + 1
}

/// Whether a row names groups of the headings below it, as "2025" may above "Net" and "VAT".
fn is_above_groups(upper: &Row, lower: &Row, merged: &[Merged]) -> bool {
    let start = |row: &Row| row.cells.iter().position(|it| !it.is_blank());
    let is_title = upper.filled() == 1 && start(upper) <= start(lower) && {
        start(upper).is_some_and(|column| !lower.cell(column).is_blank() || column == 0)
    };
    let fills_gap =
        (0..upper.cells.len()).any(|it| !upper.cell(it).is_blank() && lower.cell(it).is_blank());
    let is_merged = merged.iter().any(|[first, _]| first.0 == upper.number);
    !is_title && (is_merged || fills_gap || has_repeats(lower))
}

/// As `(kg)` or `EUR` below a heading, which is no part of its name.
fn is_units(row: &Row) -> bool {
    row.cells.iter().all(|cell| match cell {
        Datum::Text(text) => {
            text.starts_with(['(', '[', '%'])
                || Amount::currency(text).is_some()
                || Sense::of(cell) == Sense::Gap
        }
        other => other.is_blank(),
    })
}

fn has_repeats(row: &Row) -> bool {
    let mut cells = row.cells.iter().enumerate();
    cells.any(|(at, it)| !it.is_blank() && row.cells[..at].contains(it))
}

/// A column's heading, from each of the header's lines in turn.
pub fn name(header: &[Row], merged: &[Merged], column: usize) -> String {
    let header = match header {
        [above @ .., last] if !above.is_empty() && is_units(last) => above,
        all => all,
    };
    let mut words = Vec::new();
    for (at, row) in header.iter().enumerate() {
        let holds = |[first, last]: &&Merged| {
            first.0 == row.number && (first.1..=last.1).contains(&(column as u32))
        };
        let from = match (merged.iter().find(holds), header.get(at + 1)) {
            // A group's name is needed only to tell headings apart.
            (Some([first, last]), Some(lower))
                if first.1 < last.1 && !has_repeats(lower) && !lower.cell(column).is_blank() =>
            {
                continue;
            }
            (Some([first, _]), _) => first.1 as usize,
            // A CSV cannot merge, so there a group's name stands above its first column.
            (None, Some(lower)) if has_repeats(lower) && !lower.cell(column).is_blank() => {
                (0..=column).rfind(|it| !row.cell(*it).is_blank()).unwrap_or(column)
            }
            _ => column,
        };
        words.push(row.cell(from).to_string());
    }
    words.dedup();
    let words = words.iter().flat_map(|it| it.split(|it: char| it.is_whitespace() || it == '\0'));
    words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The first column of each table that stands beside another: after an empty column, and in other
/// rows. Columns that are only spaced apart begin and end together.
pub fn beside(rows: &[Row]) -> Vec<usize> {
    let mut is_used = Vec::new();
    rows.iter().for_each(|row| row.mark_used(&mut is_used));
    let used: Vec<_> = (0..is_used.len()).filter(|at| is_used[*at]).collect();
    let extent = |group: &[usize]| {
        let is_wide = |row: &&Row| group.iter().filter(|it| !row.cell(**it).is_blank()).count() > 1;
        Some((group[0], rows.iter().find(is_wide)?.number, rows.iter().rfind(is_wide)?.number))
    };
    let groups: Vec<_> = used.chunk_by(|one, next| one + 1 == *next).filter_map(extent).collect();
    let are_apart = |pair: &&[(usize, u32, u32)]| {
        pair[0].1.abs_diff(pair[1].1) > 2 || pair[0].2.abs_diff(pair[1].2) > 3
    };
    groups.windows(2).filter(are_apart).map(|pair| pair[1].0).collect()
}

/// Where further tables begin: after a blank row, with new headings above numbers or dates.
pub fn starts(rows: &[Row]) -> Vec<usize> {
    let (mut starts, mut headers) = (Vec::new(), Vec::<&Row>::new());
    for (at, pair) in rows.windows(2).enumerate() {
        let [row, next] = pair else { continue };
        let gap = |at: usize| if at == 0 { 0 } else { rows[at].number - rows[at - 1].number - 1 };
        let is_titled = at > 0 && gap(at) == 0 && rows[at - 1].filled() == 1;
        let start = at - usize::from(is_titled);
        if !(gap(start) > 0 || headers.is_empty() && at < MAX_ROWS_ABOVE) || row.filled() < 2 {
            continue;
        }
        let is_value = |it: &usize| matches!(next.sense(*it), Sense::Number(..) | Sense::Day(_));
        let values: Vec<_> = (0..next.cells.len()).filter(is_value).collect();
        let is_header = !values.is_empty()
            && values.iter().all(|it| row.sense(*it) == Sense::Words)
            && (0..row.cells.len()).all(|it| matches!(row.sense(it), Sense::Words | Sense::Blank));
        // One word in a column of numbers may only be a value that is missing.
        let is_apart = values.len() > 1 || is_titled || gap(start) > 1;
        if is_header && headers.last().is_none_or(|last| is_apart && last.cells != row.cells) {
            starts.extend((!headers.is_empty()).then_some(start));
            headers.push(row);
        }
    }
    starts
}
