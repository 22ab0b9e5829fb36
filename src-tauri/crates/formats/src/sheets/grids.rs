//! The sheets of a file as values. A workbook's come from its usual reader, and here are those of
//! CSV and of the web pages that programs export as `.xls`.

use std::{cell::Cell, collections::HashMap};

use city_documents::{
    Amount, Content, Datum, Format, Grid, MAX_COLUMNS, Point, Reading, Unread, decode,
};
use dom_query::{Document, NodeRef};

use crate::{html, members::Nesting, package::MAX_UNPACKED_BYTES};

/// Of two that fit as well, the later is taken: a comma is also part of numbers and sentences.
const SEPARATORS: [u8; 4] = *b",|;\t";
const SAMPLE_ROWS: usize = 200;

/// There are none in a file that is no workbook, CSV or web page.
pub fn grids(format: Format, bytes: &[u8]) -> Result<Vec<Grid>, Unread> {
    match Content::of(format, bytes) {
        Content::Text => Ok(vec![separated(&decode(bytes))?]),
        Content::Html => Ok(web_tables(&html::decode(bytes))),
        Content::Pdf | Content::Picture | Content::Mail | Content::Mailbox => Ok(Vec::new()),
        _ => {
            let (room, mut reading) = (&Cell::new(MAX_UNPACKED_BYTES), Reading::of_grids());
            let nesting = Nesting { depth: 0, in_zip: false, shows_formulas: false, room };
            crate::read_into(crate::File::open(format, bytes)?, bytes, nesting, &mut reading)?;
            Ok(reading.grids.unwrap_or_default())
        }
    }
}

fn records(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

fn separated(text: &str) -> Result<Grid, Unread> {
    let text = text.trim_end_matches(['\u{1a}', '\0']);
    let text = if text.contains('\n') { text } else { &text.replace('\r', "\n") };
    let named = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next());
    let separator = named.unwrap_or_else(|| separator(text));
    // A space after the separator would keep the quotes of `a, "b, c"` from counting.
    let mark = char::from(separator);
    let spaced = format!("{mark} \"");
    let is_spaced = text.contains(&spaced) && !text.contains(&format!("{mark}\""));
    let text = if is_spaced { &text.replace(&spaced, &format!("{mark}\"")) } else { text };
    let point = match separator {
        b';' => Some(Point::Comma),
        b',' => Some(Point::Dot),
        _ => None,
    };
    let mut grid = Grid { point, ..Grid::default() };
    let (mut reader, mut record) = (records(text, separator), csv::StringRecord::new());
    let mut last = "";
    while reader.read_record(&mut record).or(Err(Unread::Damaged))? {
        // It begins where the one before ended, which is before any blank lines.
        let Some(start) = record.position() else { continue };
        last = text.get(start.byte() as usize..).unwrap_or_default();
        let breaks = last.bytes().take_while(|it| matches!(it, b'\r' | b'\n'));
        let line = start.line() as usize - 1 + breaks.filter(|it| *it == b'\n').count();
        for (column, field) in (0..MAX_COLUMNS).zip(&record) {
            // Exports write `="007"` so that Excel keeps the zeros.
            let kept = field.strip_prefix("=\"").and_then(|it| it.strip_suffix('"'));
            grid.put((line as u32, column), Datum::text(kept.unwrap_or(field)));
        }
    }
    // A quote that is never closed has swallowed the rest of the file.
    if last.matches('"').count() % 2 == 1 && last.trim().contains('\n') {
        return Err(Unread::Damaged);
    }
    if named.is_some() {
        grid.rows.remove(&0);
    }
    Ok(grid)
}

/// The one that gives most rows the same number of cells.
fn separator(text: &str) -> u8 {
    let fit = |separator: &u8| {
        let mut widths = HashMap::<_, usize>::new();
        for record in records(text, *separator).records().take(SAMPLE_ROWS).flatten() {
            *widths.entry(record.len()).or_default() += usize::from(record.len() > 1);
        }
        widths.into_values().max()
    };
    let best = SEPARATORS.into_iter().max_by_key(fit).filter(|it| fit(it) > Some(0));
    // One column of amounts under its heading has commas too.
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_ROWS);
    let is_one_column = lines.next().is_some_and(|heading| !heading.contains(','))
        && lines.all(|line| Amount::read(line, Point::Dot).is_some());
    best.filter(|_| !is_one_column).unwrap_or(b'\t')
}

fn web_tables(page: &str) -> Vec<Grid> {
    let document = Document::from(page);
    let is_table = |node: &NodeRef| node.has_name("table");
    let root = document.root();
    let tables = root.descendants_it().filter(is_table);
    // One that holds tables only lays out the page.
    let tables = tables.filter(|table| !table.descendants_it().any(|it| is_table(&it)));
    let mut rows = 0;
    let mut grid = Grid { name: Some("sheet".to_owned()), ..Grid::default() };
    for table in tables {
        // For each column, the first row that no cell from above covers.
        let mut free = HashMap::new();
        for row in table.descendants_it().filter(|it| it.has_name("tr")) {
            let mut column = 0;
            for cell in row.element_children() {
                while free.get(&column).is_some_and(|from| *from > rows) {
                    column += 1;
                }
                let span = |name| cell.attr(name).and_then(|it| it.parse().ok()).unwrap_or(1_u32);
                let [down, across] = ["rowspan", "colspan"].map(|it| span(it).clamp(1, 1_000));
                let words = cell.text().split_whitespace().collect::<Vec<_>>().join(" ");
                grid.put((rows, column), Datum::text(&words));
                if down * across > 1 {
                    grid.merged.push([(rows, column), (rows + down - 1, column + across - 1)]);
                }
                free.extend((column..column + across).map(|covered| (covered, rows + down)));
                column += across;
            }
            rows += 1;
        }
        rows += 2;
    }
    vec![grid]
}
