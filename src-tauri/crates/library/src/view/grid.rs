//! A sheet, or a file of separated values, as a grid.

use city_documents::{Document, Passage, Place, column_letters, shown::Outline};
use city_protocol::view::{Content, Row, ViewDocument};

use super::{Leaf, paged};
use crate::{
    citations::{Haystack, Span},
    preview::shortened,
};

const MAX_COLUMNS: usize = 500;
/// A page has about this many cells, within these numbers of rows.
const CELLS: (usize, usize, usize) = (4_000, 10, 200);

pub(super) fn of_sheet(
    document: &Document,
    picked: &[usize],
    span: Option<&Span>,
    input: &ViewDocument,
    notes: &mut Vec<String>,
) -> Leaf {
    let rows = document.passages.iter().enumerate().filter_map(|(at, it)| match &it.place {
        Place::Cell { sheet, row, column } => Some((at, sheet, *row, *column as usize, it)),
        _ => None,
    });
    let mut sheets: Vec<_> = rows.clone().map(|row| row.1).collect();
    sheets.dedup();
    let cited = rows.clone().find(|row| picked.first() == Some(&row.0)).map(|row| row.1);
    let asked = input.sheet.as_ref().filter(|sheet| sheets.contains(sheet));
    let sheet = asked.or(cited).or(sheets.first().copied()).cloned().unwrap_or_default();
    let rows: Vec<_> = rows.filter(|row| *row.1 == sheet).collect();

    let widths = rows.iter().map(|row| row.3 + row.4.text.matches('\t').count());
    let first = rows.iter().position(|row| picked.first() == Some(&row.0));
    let sheets = sheets.into_iter().cloned().collect();
    let size = (rows.len(), widths.max().unwrap_or(0));
    leaf((sheets, sheet), size, first, input, notes, |index| {
        let (at, sheet, number, column, Passage { text, .. }) = rows[index];
        let blanks = std::iter::repeat_n("", column.saturating_sub(1));
        let cells: Vec<_> = blanks.chain(text.split('\t')).map(shortened).collect();
        let cited = match span.filter(|span| **span != Span::whole()) {
            _ if picked.binary_search(&at).is_err() => Vec::new(),
            Some(span) => {
                let cell = |column| Place::Cell { sheet: sheet.clone(), row: number, column };
                (0..cells.len() as u32).filter(|at| span.covers_column(&cell(at + 1))).collect()
            }
            None => quoted(&cells, input),
        };
        Row { number, cells, cited }
    })
}

/// A row has the number of the line on which it begins, by which it is cited.
pub(super) fn of_records(
    Outline { document, records, .. }: &Outline,
    picked: &[usize],
    input: &ViewDocument,
    notes: &mut Vec<String>,
) -> Leaf {
    let record_of = |at: &usize| match document.passages[*at].place {
        Place::Line(line) => records.partition_point(|record| record.0 <= line).checked_sub(1),
        _ => None,
    };
    let cited: Vec<_> = picked.iter().filter_map(record_of).collect();
    let size = (records.len(), records.iter().map(|it| it.1.len()).max().unwrap_or(0));
    leaf(Default::default(), size, cited.first().copied(), input, notes, |index| {
        let (number, cells) = &records[index];
        let cells: Vec<_> = cells.iter().map(|cell| shortened(cell)).collect();
        let cited = cited.binary_search(&index).map_or(Vec::new(), |_| quoted(&cells, input));
        Row { number: *number, cells, cited }
    })
}

/// The cells that hold the quotation, or else all of them.
fn quoted(cells: &[String], input: &ViewDocument) -> Vec<u32> {
    let holds = |at: &u32| {
        let cell = Haystack::of([cells[*at as usize].as_str()]);
        input.quotation.as_ref().is_some_and(|quotation| cell.holds(quotation))
    };
    let all = 0..cells.len() as u32;
    if all.clone().any(|at| holds(&at)) { all.filter(holds).collect() } else { all.collect() }
}

fn leaf(
    (sheets, sheet): (Vec<String>, String),
    (count, width): (usize, usize),
    cited: Option<usize>,
    input: &ViewDocument,
    notes: &mut Vec<String>,
    row: impl Fn(usize) -> Row,
) -> Leaf {
    if width > MAX_COLUMNS {
        notes.push(format!("Only the first {MAX_COLUMNS} of its {width} columns are shown."));
    }
    let width = width.clamp(1, MAX_COLUMNS);
    let size = (CELLS.0 / width).clamp(CELLS.1, CELLS.2);
    let (start, page, pages) = paged(count, size, cited, input.page);
    let mut rows: Vec<_> = (start..count.min(start + size)).map(row).collect();
    rows.iter_mut().for_each(|row| row.cells.truncate(width));
    let columns = (1..=width as u32).map(column_letters).collect();
    Leaf { page, pages, content: Content::Grid { sheets, sheet, columns, rows } }
}
