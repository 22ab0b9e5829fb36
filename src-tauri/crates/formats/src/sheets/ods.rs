//! OpenDocument's spreadsheets, which save what each cell shows beside its value.

use std::io::BufRead;

use city_documents::{Amount, Datum, MAX_COLUMNS, MAX_ROWS, Point, Reading, Unread, is_code};

use super::{
    At, Sheet, UNDER_A_MERGE,
    events::{self, Step, Tag},
    iso_date,
    number::clock,
    ods_styles::Styles,
    value::{plain, with_date, with_value},
};
use crate::{
    omitted::{Omissions, Omitted},
    prose::{Line, Look, by},
};

const SHAPES: [&str; 6] = ["annotation", "frame", "custom-shape", "rect", "ellipse", "caption"];

#[derive(Default)]
struct Workbook {
    styles: Styles,
    shows_formulas: bool,
    as_grids: bool,
    omissions: Omissions,
    sheet: Sheet,
    /// How the cells of each column look that name no style.
    columns: Vec<Look>,
    at: At,
    /// How often the row is repeated.
    rows: u32,
    /// Its cells that hold text, by column.
    row: Vec<(u32, String, Datum)>,
    cell: Cell,
    /// The looks of the elements that are open around the text. Outside a paragraph there is none.
    looks: Vec<Look>,
    line: Line,
    /// The author of the comment or shape that is open, and its paragraphs.
    aside: Option<(String, Vec<String>)>,
    in_shape: Look,
    /// How deep in something that is not read, such as the table of a chart.
    skipped: usize,
}

#[derive(Default)]
struct Cell {
    times: u32,
    look: Look,
    number: Option<f64>,
    date: Option<String>,
    /// Any other value.
    other: Option<String>,
    formula: Option<String>,
    paragraphs: Vec<String>,
    asides: Vec<String>,
}

pub fn read(
    styles: &str,
    content: impl BufRead,
    shows_formulas: bool,
    omissions: Omissions,
    reading: &mut Reading,
) -> Result<(), Unread> {
    let as_grids = reading.grids.is_some();
    let mut book = Workbook { shows_formulas, as_grids, omissions, ..Workbook::default() };
    events::each(styles.as_bytes(), |step| {
        if let Step::Open(name, tag) = step {
            book.styles.learn(name, tag);
        }
        Ok(())
    })?;
    events::each(content, |step| {
        match step {
            Step::Open(..) if book.skipped > 0 => book.skipped += 1,
            Step::Close(_) if book.skipped > 0 => book.skipped -= 1,
            Step::Open(name, tag) => book.open(name, tag),
            Step::Close("table") => {
                let asides = std::mem::take(&mut book.cell.asides);
                book.sheet.write((0, 0), &asides.join(" "))?;
                std::mem::take(&mut book.sheet).finish(reading)?;
            }
            Step::Close(name) => book.close(name)?,
            Step::Text(text) => book.write(text),
        }
        Ok(())
    })?;
    book.omissions.tell(reading);
    Ok(())
}

impl Workbook {
    fn write(&mut self, text: &str) {
        if let Some(look) = self.looks.last() {
            self.line.push(text, look.on_page(|| false));
        }
    }

    fn open(&mut self, name: &str, tag: Tag) {
        let times = |name| tag.number(name).unwrap_or(1_u32).min(MAX_ROWS);
        let is_hidden = || tag.get("visibility").is_some_and(|it| it != "visible");
        match name {
            "table-cell" | "covered-table-cell" => self.begin_cell(tag),
            "p" | "h" | "creator" => {
                self.looks.push(if self.aside.is_some() { self.in_shape } else { self.cell.look });
            }
            "span" => {
                let around = self.looks.last().copied().unwrap_or_default();
                self.looks
                    .push(self.styles.look(around, &tag.get("style-name").unwrap_or_default()));
            }
            "s" | "tab" => self.write(" "),
            "line-break" => self.write("\n"),
            "table-row" => (self.rows, self.at.1) = (times("number-rows-repeated"), 0),
            "table-column" => {
                let style = tag.get("default-cell-style-name").unwrap_or_default();
                let first = self.columns.len() as u32;
                let end = (first + times("number-columns-repeated")).min(MAX_COLUMNS);
                self.columns.resize(end as usize, self.styles.look(Look::default(), &style));
                self.sheet.hidden_columns.extend((first..end).filter(|_| is_hidden()));
            }
            "table" => {
                let is_hidden = self.styles.hides(&tag.get("style-name").unwrap_or_default());
                self.sheet =
                    Sheet::new(&tag.get("name").unwrap_or_default(), is_hidden, self.as_grids);
                (self.columns, self.at) = Default::default();
            }
            "object"
            | "object-ole"
            | "control"
            | "master-styles"
            | "tracked-changes"
            | "meta"
            | "content-validations"
            | "dde-links" => {
                self.skipped = 1;
                match name {
                    "object" => self.omissions.add(Omitted::Charts),
                    "object-ole" => self.omissions.add(Omitted::Objects),
                    "control" => self.omissions.add(Omitted::Controls),
                    _ => {}
                }
            }
            "condition" => {
                let style = tag.get("apply-style-name").unwrap_or_default();
                if self.styles.look(Look::default(), &style).struck {
                    self.omissions.add(Omitted::ConditionalFormats);
                }
            }
            _ if SHAPES.contains(&name) => {
                self.aside = Some(Default::default());
                self.in_shape = self.styles.of_shape(&tag.get("style-name").unwrap_or_default());
            }
            _ => self.styles.learn(name, tag),
        }
        if name == "table-row" && is_hidden() {
            self.sheet.hidden_rows.extend(self.at.0..(self.at.0 + self.rows).min(MAX_ROWS));
        }
    }

    fn begin_cell(&mut self, tag: Tag) {
        let look = self.columns.get(self.at.1 as usize).copied().unwrap_or_default();
        // The shapes of the sheet itself come before its first cell, and are read there.
        let asides = std::mem::take(&mut self.cell.asides);
        let mut cell = Cell { times: 1, look, asides, ..Cell::default() };
        for (name, value) in tag.attributes() {
            match name {
                "number-columns-repeated" => cell.times = value.parse().unwrap_or(1),
                "style-name" => cell.look = self.styles.look(Look::default(), &value),
                "value" => cell.number = value.parse().ok(),
                "date-value" => cell.date = Some(value.into_owned()),
                "string-value" | "boolean-value" | "time-value" => cell.other = Some(value.into()),
                "formula" => cell.formula = Some(formula(&value)),
                _ => {}
            }
        }
        self.cell = cell;
        if let Some(grid) = &mut self.sheet.grid {
            let more = |name| tag.number(name).map_or(0, |it: u16| u32::from(it.saturating_sub(1)));
            let last = (
                self.at.0 + more("number-rows-spanned"),
                self.at.1 + more("number-columns-spanned"),
            );
            grid.merged.extend((last != self.at).then_some([self.at, last]));
        }
    }

    fn close(&mut self, name: &str) -> Result<(), Unread> {
        match name {
            "span" => drop(self.looks.pop()),
            "p" | "h" | "creator" => {
                self.looks.pop();
                match (&mut self.aside, self.line.take()) {
                    (Some((author, _)), text) if name == "creator" => *author = text,
                    (Some((_, paragraphs)), text) => paragraphs.push(text),
                    (None, text) => self.cell.paragraphs.push(text),
                }
            }
            "table-cell" | "covered-table-cell" => self.end_cell(name != "table-cell"),
            "table-row" => {
                let cells = std::mem::take(&mut self.row);
                let end = (self.at.0 + self.rows).min(MAX_ROWS);
                for row in (self.at.0..end).take_while(|_| !cells.is_empty()) {
                    cells.iter().try_for_each(|(column, text, datum)| {
                        self.sheet.put((row, *column), || datum.clone(), || text.clone())
                    })?;
                }
                self.at.0 = end;
            }
            _ if SHAPES.contains(&name) => {
                let (author, paragraphs) = self.aside.take().unwrap_or_default();
                let kind = if name == "annotation" { "comment" } else { "text box" };
                match paragraphs.join("\n").trim() {
                    "" => {}
                    text => self.cell.asides.push(format!("[{kind}{}: {text}]", by(&author))),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn end_cell(&mut self, is_covered: bool) {
        let datum = if self.as_grids { self.cell.datum() } else { Datum::Blank };
        let Cell { times, number, date, other, formula, paragraphs, asides, .. } =
            std::mem::take(&mut self.cell);
        self.sheet.note_sum(self.at, formula.as_deref().unwrap_or_default());
        let shown = paragraphs.join("\n");
        let mut text = match (number, date, &formula) {
            // A library saved the value alone.
            (Some(number), ..) if paragraphs.is_empty() => plain(number),
            (_, Some(date), _) if paragraphs.is_empty() => date,
            (None, None, Some(formula)) if paragraphs.is_empty() && other.is_none() => {
                self.omissions.add(Omitted::Results);
                format!("={formula}")
            }
            _ if paragraphs.is_empty() => other.unwrap_or_default(),
            (Some(number), ..)
                if !shown.starts_with('#') && !["TRUE", "FALSE"].contains(&&*shown) =>
            {
                with_value(shown.trim(), number, &['.', ','])
            }
            (_, Some(date), _) => with_date(shown.trim(), &date),
            _ => shown,
        };
        let formula = formula.filter(|_| self.shows_formulas).map(|it| format!("[formula: ={it}]"));
        let covered = (is_covered && !text.is_empty()).then(|| UNDER_A_MERGE.to_owned());
        for note in covered.into_iter().chain(formula).chain(asides) {
            text = format!("{text} {note}").trim_start().to_owned();
        }
        let end = self.at.1.saturating_add(times).min(MAX_COLUMNS);
        let columns = (self.at.1..end).take_while(|_| !text.is_empty());
        self.row.extend(columns.map(|column| (column, text.clone(), datum.clone())));
        self.at.1 = end;
    }
}

impl Cell {
    fn datum(&self) -> Datum {
        let shown = self.paragraphs.join("\n");
        let time = self.other.as_deref().and_then(|it| it.strip_prefix("PT")).map(|time| {
            let parts = time.split(['H', 'M', 'S']).map(|it| it.parse().unwrap_or(0.0));
            parts.zip([3_600.0, 60.0, 1.0]).map(|(count, each)| count * each).sum::<f64>()
        });
        match (self.number, &self.date, time) {
            _ if self.formula.is_some()
                && (shown.starts_with("Err:")
                    || shown.starts_with('#') && !shown.starts_with("##")) =>
            {
                Datum::Error(shown.into())
            }
            (Some(_), ..) if is_code(&shown) => Datum::text(&shown),
            (Some(number), ..) => {
                Datum::Number(number, Amount::read(&shown, Point::Dot).and_then(|it| it.currency))
            }
            (_, Some(date), _) => iso_date(date),
            (.., Some(seconds)) if shown.is_empty() || shown.contains(':') => {
                clock(seconds.round() as u64)
            }
            _ => match self.other.as_deref() {
                Some(truth @ ("true" | "false")) => Datum::Truth(truth == "true"),
                None if self.paragraphs.is_empty() && self.formula.is_some() => Datum::Uncalculated,
                other => Datum::text(other.filter(|_| shown.is_empty()).unwrap_or(&shown)),
            },
        }
    }
}

/// `of:=SUM([.B2:.B3];[$Costs.A1])` is shown as `SUM(B2:B3;$Costs.A1)`.
fn formula(saved: &str) -> String {
    let formula = saved.split_once('=').map_or(saved, |(_, formula)| formula);
    let pieces = formula.split('"').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.replace("[.", "").replace(":.", ":").replace(['[', ']'], ""),
        _ => piece.to_owned(),
    });
    pieces.collect::<Vec<_>>().join("\"")
}
