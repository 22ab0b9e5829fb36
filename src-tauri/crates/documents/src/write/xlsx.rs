//! Tables as an Excel workbook. Its formulas get their results from the worker.

use rust_xlsxwriter::{
    Chart, ChartLegendPosition, ChartType, Format, FormatAlign, FormatBorder, Workbook, Worksheet,
};
use serde_json::Value;

use super::{
    entry::{Entry, Look, Manner, WIDEST, column_width},
    fits_xml,
};
use crate::{
    Paper, Place, Unwritten, Written,
    place::{MAX_COLUMNS, MAX_ROWS, row_and_column},
};

const MAX_NAME: usize = 31;
/// A chart is in sight below a table of fewer rows, and goes beside any other.
const SHORT: usize = 20;
const MAX_SERIES: usize = 12;
/// About as many letters as fit across an upright page.
const PAGE_WIDTH: usize = 95;

#[derive(Default)]
pub struct Tab<'a> {
    pub name: &'a str,
    /// The header first.
    pub rows: &'a [Vec<Value>],
    /// Excel's code for each column. An empty one leaves it to the values.
    pub formats: &'a [String],
    /// Such as `pie`.
    pub chart: Option<&'a str>,
    /// The headings of the chart's labels, and of its values.
    pub charted: &'a [String],
}

/// A workbook of one plain sheet.
pub fn xlsx(name: &str, rows: &[Vec<Value>], formulas: bool) -> Result<Vec<u8>, Unwritten> {
    workbook(&[Tab { name, rows, ..Tab::default() }], formulas).map(|it| it.bytes)
}

/// A string that begins with `=` stays text unless `formulas`.
pub fn workbook(tabs: &[Tab], formulas: bool) -> Result<Written, Unwritten> {
    let (mut workbook, mut notes) = (Workbook::new(), Vec::new());
    for (at, tab) in tabs.iter().enumerate() {
        let sheet = workbook.add_worksheet();
        let is_taken =
            tabs[..at].iter().any(|it| it.name.to_lowercase() == tab.name.to_lowercase());
        if is_taken || !is_sheet_name(tab.name) || sheet.set_name(tab.name).is_err() {
            return Err(Unwritten::SheetName);
        }
        tab.write(sheet, formulas, &mut notes)?;
    }
    Ok(Written { bytes: workbook.save_to_buffer().map_err(Unwritten::failed)?, notes })
}

pub fn is_sheet_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.encode_utf16().count())
        && !name.eq_ignore_ascii_case("history")
        && name.trim_matches('\'') == name
        && name.chars().all(|it| fits_xml(it) && !it.is_control() && !"[]:*?/\\".contains(it))
}

impl Tab<'_> {
    fn values(&self, column: usize) -> impl Iterator<Item = &Value> + Clone {
        self.rows.iter().map(move |row| row.get(column).unwrap_or(&Value::Null))
    }

    fn place(&self, row: usize, column: usize) -> Place {
        Place::Cell { sheet: self.name.to_owned(), row: row as u32 + 1, column: column as u32 + 1 }
    }

    /// Whether the row is labelled as a total.
    fn is_total(&self, row: usize) -> bool {
        let label = self.rows[row].iter().filter_map(Value::as_str).find(|it| !it.is_empty());
        let label = label.unwrap_or_default().trim_end_matches(':').to_lowercase();
        let sums_above = |it: &str| it.starts_with("=SUM") && it.ends_with(&format!("{row})"));
        row > 1
            && (["total", "totals", "subtotal", "grand total"].contains(&label.as_str())
                || self.rows[row].iter().filter_map(Value::as_str).any(sums_above))
    }

    fn entries(&self, column: usize, formulas: bool) -> Result<Vec<Entry>, Unwritten> {
        let is_text = self.formats.get(column).is_some_and(|code| code == "@");
        let manner = Manner {
            is_text,
            has_formulas: formulas,
            ..Manner::of_column(self.values(column).skip(1))
        };
        let entries = self.values(column).enumerate().map(|(row, value)| {
            let manner = Manner { is_text: is_text || (row == 0 && self.has_header()), ..manner };
            Entry::of(value, manner).map_err(|fault| fault(self.place(row, column)))
        });
        entries.collect()
    }

    /// Years may be headings, but a row with other numbers in it is no header.
    fn has_header(&self) -> bool {
        let is_amount = |value| match Entry::of(value, Manner::default()) {
            Ok(Entry::Number(number, look)) => {
                look != Look::default() || !(1900.0..=2100.0).contains(&number)
            }
            _ => false,
        };
        !self.rows.iter().take(1).flatten().any(is_amount)
    }

    fn write(
        &self,
        sheet: &mut Worksheet,
        formulas: bool,
        notes: &mut Vec<String>,
    ) -> Result<(), Unwritten> {
        if self.rows.len() > MAX_ROWS as usize {
            return Err(Unwritten::TooManyRows(self.rows.len()));
        } else if let Some((row, wide)) =
            (1..).zip(self.rows).find(|it| it.1.len() > MAX_COLUMNS as usize)
        {
            return Err(Unwritten::TooManyColumns { row, columns: wide.len() });
        } else if let Some(code) = self.formats.iter().find(|code| !is_format(code)) {
            return Err(Unwritten::Format(code.chars().take(40).collect()));
        }
        // The usual stand-in of 0 would pass for a result.
        sheet.set_formula_result_default("");
        let header = Format::new()
            .set_bold()
            .set_background_color(0xF1_EC_E2)
            .set_border_bottom(FormatBorder::Thin);
        let total = Format::new().set_bold().set_border_top(FormatBorder::Thin);
        let totals: Vec<_> = (0..self.rows.len()).map(|row| self.is_total(row)).collect();
        let (mut numeric, mut looks, mut across) = (Vec::new(), Vec::new(), 0);
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        for column in 0..columns {
            let entries = self.entries(column, formulas)?;
            let given = self.formats.get(column).filter(|code| !code.is_empty());
            let is_number = |it: &Entry| matches!(it, Entry::Number(..) | Entry::Formula(_));
            let is_numeric = entries.iter().skip(1).filter(|it| is_number(it)).count() * 2
                >= entries.len().max(2) - 1;
            numeric.extend(is_numeric.then_some(column));
            let usual = usual_look(&entries, &looks);
            looks.push(usual);
            notes.extend(
                entries.iter().enumerate().find_map(|(row, it)| it.doubt(&self.place(row, column))),
            );
            for (row, entry) in entries.into_iter().enumerate() {
                let mut format = match row {
                    0 if is_numeric => header.clone().set_align(FormatAlign::Right),
                    0 => header.clone(),
                    _ if totals[row] => total.clone(),
                    _ => Format::new(),
                };
                let own = match &entry {
                    Entry::Number(_, look)
                        if look.unit != usual.unit || usual == Look::default() =>
                    {
                        look.code()
                    }
                    Entry::Number(..) | Entry::Formula(_) => usual.code(),
                    Entry::Day(day) => Some(day.format_code().to_owned()),
                    _ => None,
                };
                let is_formula = matches!(entry, Entry::Formula(_));
                if let Some(code) =
                    given.filter(|code| row > 0 && !(is_formula && *code == "@")).or(own.as_ref())
                {
                    format = format.set_num_format(code);
                }
                put(sheet, (row as u32, column as u16), entry, format)?;
            }
            let width = column_width(self.values(column))
                .max(given.map_or(0, |code| code.len().min(14) + 4));
            sheet.set_column_width(column as u16, width as f64).map_err(Unwritten::failed)?;
            across += width;
        }
        if let Some(kind) = self.chart {
            let last = (1..self.rows.len())
                .take_while(|row| !totals[*row])
                .filter(|row| !self.rows[*row].is_empty())
                .last();
            let chart = self.chart(kind, &numeric, last.unwrap_or(0) as u32)?;
            let is_short = self.rows.len() < SHORT;
            let (row, column) =
                if is_short { (self.rows.len() as u32 + 1, 0) } else { (1, columns as u16) };
            sheet
                .insert_chart_with_offset(row, column, &chart, 10, 0)
                .map_err(Unwritten::failed)?;
            across += if is_short { 0 } else { PAGE_WIDTH };
        }
        if across > PAGE_WIDTH {
            sheet.set_landscape();
        }
        sheet.set_paper_size(Paper::of_region().number_in_excel()).set_print_fit_to_pages(1, 0);
        sheet
            .set_repeat_rows(0, 0)
            .and_then(|it| it.set_freeze_panes(1, 0))
            .map(drop)
            .map_err(Unwritten::failed)
    }

    /// Of the rows down to `last`. Unless it is told, it shows the columns of numbers by the first.
    fn chart(&self, kind: &str, numeric: &[usize], last: u32) -> Result<Chart, Unwritten> {
        let heading = |column| {
            self.values(column).next().map(|it| it.as_str().map_or(it.to_string(), str::to_owned))
        };
        let named = self.charted.iter().map(|name| {
            let mut all = 0..self.rows.first().map_or(0, Vec::len);
            let found = all.find(|it| {
                heading(*it).is_some_and(|it| it.trim().eq_ignore_ascii_case(name.trim()))
            });
            found.ok_or_else(|| Unwritten::Chart(format!("no column has the heading “{name}”")))
        });
        let (labels, values) = match &named.collect::<Result<Vec<_>, _>>()?[..] {
            [] => (0, numeric.iter().copied().filter(|it| *it > 0).collect()),
            [only] => (0, vec![*only]),
            [labels, values @ ..] => (*labels, values.to_vec()),
        };
        let most = if kind == "pie" { 1 } else { MAX_SERIES };
        if last == 0
            || !(1..=most).contains(&values.len())
            || values.iter().any(|it| !numeric.contains(it))
        {
            return Err(Unwritten::Chart(format!(
                "it needs rows, and from 1 to {most} columns of numbers"
            )));
        }
        let mut chart = Chart::new(match kind {
            "bar" => ChartType::Bar,
            "line" => ChartType::Line,
            "pie" => ChartType::Pie,
            _ => ChartType::Column,
        });
        for column in values.iter().map(|it| *it as u16) {
            let series = chart.add_series().set_name((self.name, 0, column));
            series.set_categories((self.name, 1, labels as u16, last, labels as u16));
            series.set_values((self.name, 1, column, last, column));
        }
        if let [only] = values[..] {
            chart.title().set_name((self.name, 0, only as u16));
        }
        match (values.len(), kind) {
            (1, "bar" | "line" | "column") => chart.legend().set_hidden(),
            _ => chart.legend().set_position(ChartLegendPosition::Bottom),
        };
        chart.set_width(560).set_height(320);
        Ok(chart)
    }
}

/// That of its finest number. Its formulas get it, and its plain numbers then line up.
/// A column of formulas alone has the look of the amounts that it adds or multiplies.
fn usual_look(entries: &[Entry], earlier: &[Look]) -> Look {
    if let Some(Entry::Formula(formula)) = entries.get(1)
        && entries.iter().all(|it| !matches!(it, Entry::Number(..)))
    {
        let words = formula.split(|it: char| !it.is_ascii_alphanumeric() && it != '$');
        let is_known = |word: &str| {
            !word.bytes().all(|it| it.is_ascii_alphabetic()) || ["", "SUM", "ROUND"].contains(&word)
        };
        let is_plain =
            !formula.contains(['/', '!', '"', '<', '>', '=']) && words.clone().all(is_known);
        let read = words.filter_map(|word| earlier.get(row_and_column(word)?.1 as usize - 1));
        return read.copied().find(|look| is_plain && look.is_amount()).unwrap_or_default();
    }
    let looks = entries
        .iter()
        .filter_map(|it| if let Entry::Number(_, look) = it { Some(*look) } else { None });
    // Among several kinds of number, as in a list of settings, a formula may be any.
    let has_one_unit =
        looks.clone().all(|it| it.has_unit()) || looks.clone().all(|it| !it.has_unit());
    let finest = looks.clone().max_by_key(|it| it.decimals).unwrap_or_default();
    // A number that came as JSON has not said how many decimals it has.
    let is_whole = |it: &Entry| !matches!(it, Entry::Number(number, look) if look.decimals == 0 && !look.has_unit() && number.fract() != 0.0);
    let mut usual = finest;
    usual.is_grouped = looks.clone().any(|it| it.is_grouped);
    match () {
        () if has_one_unit && entries.iter().all(is_whole) => usual,
        () => Look::default(),
    }
}

/// Excel calls a file damaged for a format that it cannot read, such as `EUR 0.00`.
fn is_format(code: &str) -> bool {
    let is_closed = code.matches('"').count().is_multiple_of(2)
        && code.matches('[').count() == code.matches(']').count();
    let bare: String =
        code.split('"').step_by(2).flat_map(|it| it.split(['[', ']']).step_by(2)).collect();
    let bare = ["general", "am/pm", "e+", "e-"]
        .iter()
        .fold(bare.to_lowercase(), |it, word| it.replace(word, ""));
    let pieces = bare.split(['\\', '_', '*']).enumerate();
    let letters: String = pieces
        .flat_map(|(at, it)| it.chars().skip(usize::from(at > 0)))
        .filter(char::is_ascii_alphabetic)
        .collect();
    is_closed
        && code.len() < 256
        && code.chars().all(|it| fits_xml(it) && !it.is_control())
        && bare.matches(';').count() < 4
        && letters.chars().all(|it| "dmyhs".contains(it))
        && (letters.is_empty() || !bare.contains('#'))
}

fn put(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    entry: Entry,
    mut format: Format,
) -> Result<(), Unwritten> {
    let written = match entry {
        Entry::Blank => sheet.write_blank(row, column, &format),
        Entry::Truth(truth) => sheet.write_boolean_with_format(row, column, truth, &format),
        Entry::Number(value, _) => sheet.write_number_with_format(row, column, value, &format),
        Entry::Day(day) => match day.serial(false) {
            Some(serial) => sheet.write_number_with_format(
                row,
                column,
                serial,
                &format.set_align(FormatAlign::Left),
            ),
            None => sheet.write_string_with_format(row, column, day.to_string(), &format),
        },
        Entry::Formula(formula) => {
            sheet.write_formula_with_format(row, column, formula.as_str(), &format)
        }
        Entry::Text(text) => {
            // This keeps it text even after someone edits the cell.
            if text.starts_with(['=', '+', '-', '@']) {
                format = format.set_quote_prefix();
            }
            if text.contains('\n') || text.chars().count() > WIDEST {
                format = format.set_text_wrap();
            }
            sheet.write_string_with_format(row, column, text, &format)
        }
    };
    written.map(drop).map_err(Unwritten::failed)
}
