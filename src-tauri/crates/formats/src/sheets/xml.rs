//! Excel 2003's XML, which many programs export under the name `.xls`.

use std::collections::HashMap;

use city_documents::{Datum, MAX_COLUMNS, MAX_ROWS, Reading, Unread};
use roxmltree::Node;
use ssfmt::{DateSystem, date_serial::date_to_serial};

use super::{Sheet, Style, iso_date, number::Numbers};
use crate::{
    paint::Paint,
    prose::{Font, Line, Look, Script},
    xml::{Element, is_on},
};

pub fn read(root: Node, shows_formulas: bool, reading: &mut Reading) -> Result<(), Unread> {
    let styles = root.each("Styles").flat_map(|list| list.each("Style"));
    let styles: HashMap<_, _> = styles.filter_map(|it| Some((it.get("ID")?, style(it)))).collect();
    let usual = Style::default();
    for node in root.each("Worksheet") {
        let is_hidden = node.child("WorksheetOptions").and_then(|it| it.child("Visible")).is_some();
        let mut sheet =
            Sheet::new(node.get("Name").unwrap_or_default(), is_hidden, reading.grids.is_some());
        let Some(table) = node.child("Table") else { continue };
        let mut columns = HashMap::new();
        for (first, last, column) in numbered(table, "Column", "Span", MAX_COLUMNS) {
            columns.extend((first..=last).map(|at| (at, column.get("StyleID"))));
            sheet.hidden_columns.extend((first..=last).filter(|_| is_on(column.get("Hidden"))));
        }
        for (number, _, row) in numbered(table, "Row", "Span", MAX_ROWS) {
            sheet.hidden_rows.extend(is_on(row.get("Hidden")).then_some(number));
            for (column, _, cell) in numbered(row, "Cell", "MergeAcross", MAX_COLUMNS) {
                let id = cell.get("StyleID").or(row.get("StyleID"));
                let style = id.or_else(|| *columns.get(&column)?).and_then(|id| styles.get(id));
                let at = (number, column);
                if let Some(data) = cell.child("Data") {
                    let style = style.unwrap_or(&usual);
                    sheet.put(at, || datum(data, style), || shown(data, style))?;
                }
                let span = |name| cell.get(name).and_then(|it| it.parse().ok()).unwrap_or(0_u16);
                let [down, across] = ["MergeDown", "MergeAcross"].map(|it| u32::from(span(it)));
                if down + across > 0 {
                    sheet.merge(at, (number + down, column + across))?;
                }
                if let Some(formula) = cell.get("Formula").filter(|_| shows_formulas) {
                    sheet.formula(at, formula.trim_start_matches('='))?;
                }
                if let Some(note) = cell.child("Comment") {
                    sheet.comment(
                        at,
                        note.get("Author").unwrap_or_default(),
                        note.words().trim(),
                    )?;
                }
            }
        }
        sheet.finish(reading)?;
    }
    Ok(())
}

/// Each child with its first and last number. It follows the one before, unless it has an index.
fn numbered<'a>(
    parent: Node<'a, 'a>,
    name: &'static str,
    span: &'static str,
    most: u32,
) -> impl Iterator<Item = (u32, u32, Node<'a, 'a>)> {
    parent.each(name).scan(0, move |next, node| {
        let number = |name| Some(node.get(name)?.parse::<u32>().ok()?.min(most));
        let first = number("Index").map_or(*next, |index| index.saturating_sub(1));
        *next = (first + number(span).unwrap_or(0)).min(most) + 1;
        Some((first, *next - 1, node))
    })
}

fn style(node: Node) -> Style {
    let code = node.child("NumberFormat").and_then(|it| it.get("Format")).map(|code| match code {
        "General Number" => "General",
        "General Date" => "yyyy-mm-dd hh:mm",
        "Short Date" | "Medium Date" | "Long Date" => "yyyy-mm-dd",
        "Short Time" | "Medium Time" | "Long Time" => "hh:mm:ss",
        "Fixed" => "0.00",
        "Standard" | "Currency" => "#,##0.00",
        "Euro Currency" => "\"€\"#,##0.00",
        "Percent" => "0.00%",
        "Scientific" | "Yes/No" | "True/False" | "On/Off" => "General",
        code => code,
    });
    let font = |name| node.child("Font").and_then(|font| font.get(name));
    let look = Look {
        struck: is_on(font("StrikeThrough")),
        script: Script::at(font("VerticalAlign").unwrap_or_default()),
        font: Font::named(font("FontName").unwrap_or_default()),
        ..Look::default()
    };
    let colour = |name| Some(Paint::hex(node.child(name)?.get("Color")?));
    // A style that has a parent may have its fill.
    let usual = if node.get("Parent").is_some() { Paint::Unknown } else { Paint::Clear };
    let fill = colour("Interior").unwrap_or(usual);
    Style::new(Numbers::new(0, code, false), (look, colour("Font").unwrap_or_default()), fill)
}

fn datum(data: Node, style: &Style) -> Datum {
    let text = data.words();
    match (data.get("Type"), text.trim().parse()) {
        (Some("Number"), Ok(number)) => style.numbers.datum(number),
        (Some("DateTime"), _) => match serial(&text).filter(|_| style.numbers.is_date()) {
            Some(serial) => style.numbers.datum(serial),
            None => iso_date(&text),
        },
        (Some("Boolean"), _) => Datum::Truth(text == "1"),
        _ => Datum::text(&text),
    }
}

fn shown(data: Node, style: &Style) -> String {
    let text = data.words();
    let number = match data.get("Type") {
        Some("Number") => text.trim().parse().ok(),
        Some("DateTime") if style.numbers.is_date() => serial(&text),
        Some("Boolean") => return if text == "1" { "TRUE" } else { "FALSE" }.to_owned(),
        _ => None,
    };
    number.map(|number| style.number(number)).unwrap_or_else(|| {
        let mut line = Line::default();
        for run in data.descendants().filter(Node::is_text) {
            let is_in = |name| run.ancestors().any(|around| around.name() == name);
            let script = [("Sup", Script::Raised), ("Sub", Script::Lowered)];
            let script =
                script.into_iter().find(|it| is_in(it.0)).map_or(style.look.script, |it| it.1);
            let look = Look { struck: style.look.struck || is_in("S"), script, ..style.look };
            line.push(run.text().unwrap_or_default(), look);
        }
        line.take()
    })
}

/// Of `2025-03-14T15:30:00.000`.
fn serial(moment: &str) -> Option<f64> {
    let numbers = moment.trim().split(['-', 'T', ':']).map(|it| it.parse().ok());
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    let [year, month, day, ref time @ ..] = numbers[..] else { return None };
    let share: f64 =
        time.iter().zip([24.0, 1440.0, 86_400.0]).map(|(count, all)| count / all).sum();
    let days = date_to_serial(year as i32, month as u32, day as u32, DateSystem::Date1900);
    Some(if year < 1900.0 { 0.0 } else { days } + share)
}
