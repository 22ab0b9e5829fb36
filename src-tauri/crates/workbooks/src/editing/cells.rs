//! Sets one cell, which keeps its style.

use city_documents::{Entry, Manner, Refusal};

use super::entering;
use crate::{
    area::{Area, At},
    book::{Book, Table, same},
    formula::{self, Piece, resolving::Resolver},
    sheet::Value,
    styles::Styles,
    xml,
};

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Value(&'a serde_json::Value),
    /// Without its `=`.
    Formula(&'a str),
}

pub fn set(book: &mut Book, sheet: usize, at: At, content: Content) -> Result<(), Refusal> {
    let (mut styles, mut resolver) = (Styles::of(book)?, Resolver::of(book)?);
    let (place, style) = (book.sheets[sheet].place(at), book.sheets[sheet].style(at));
    if let Some(area) =
        book.sheets[sheet].merged().iter().find(|it| it.holds(at) && (it.top, it.left) != at)
    {
        let first = book.sheets[sheet].place((area.top, area.left));
        return Err(Refusal::new(
            format!("{place} is hidden under a merged cell"),
            format!("Set {first} instead."),
        ));
    } else if is_protected(book, sheet) && styles.is_locked(style) {
        return Err(protected(book, sheet));
    }
    for pivot in book.on_sheet(sheet, "pivotTable")? {
        let area =
            xml::first(&book.read(&pivot)?, "location").and_then(|it| Area::read(&it.get("ref")?));
        if area.is_some_and(|area| area.holds(at)) {
            return Err(Refusal::new(
                format!("{place} is part of a pivot table"),
                "Change its source instead.",
            ));
        }
    }
    free(book, sheet, at, matches!(content, Content::Formula(_)))?;
    match (resolver.table("", sheet, at).filter(|table| !table.data.holds(at)), content) {
        (Some(table), Content::Value(serde_json::Value::String(name))) if at.0 < table.data.top => {
            rename(book, table, at, name)?;
            book.sheets[sheet].enter(at, style, None, &Value::Text(name.clone()));
        }
        (Some(table), _) => {
            let cause =
                format!("{place} is in the header or the totals of the table {}", table.name);
            return Err(Refusal::new(
                cause,
                "A heading must be text. To change a total, change the rows above it.",
            ));
        }
        (None, Content::Formula(text)) => {
            let text = entering::stored(book, &mut resolver, text, sheet, at)?;
            book.sheets[sheet].enter(at, style, Some(&text), &Value::Blank);
            if entering::is_array(&mut resolver, &text, sheet, at) {
                book.sheets[sheet].brace(at);
            }
        }
        (None, Content::Value(value)) => enter(
            book,
            &mut styles,
            (sheet, at),
            style,
            value,
            Manner::of_column([value].into_iter()),
        )?,
    }
    book.sheets[sheet].reach(at);
    book.touched.push((sheet, Area::cell(at)));
    Ok(styles.keep(book)?)
}

/// Writes a value in this style, or in one like it that can show it.
pub fn enter(
    book: &mut Book,
    styles: &mut Styles,
    (sheet, at): (usize, At),
    style: u32,
    value: &serde_json::Value,
    manner: Manner,
) -> Result<(), Refusal> {
    let place = book.sheets[sheet].place(at);
    let manner = Manner { is_text: manner.is_text || styles.is_text(style), ..manner };
    let entry = Entry::of(value, manner).map_err(|why| why(place.clone()))?;
    if let Some(note) = entry.doubt(&place).filter(|_| !manner.is_text) {
        book.note(note);
    }
    let (style, value) = match entry {
        Entry::Blank => (style, Value::Blank),
        Entry::Truth(truth) => (style, Value::Truth(truth)),
        Entry::Number(number, look) => {
            match look.code().filter(|_| look.has_unit() && styles.is_general(style)) {
                Some(code) => (styles.with_format(style, &code), Value::Number(number)),
                None => (style, Value::Number(number)),
            }
        }
        Entry::Day(day) => match day.serial(book.from_1904) {
            Some(serial) if styles.is_date(style) => (style, Value::Number(serial)),
            Some(serial) => {
                book.sheets[sheet].widen(at.1, day.to_string().len() as u32 + 1);
                (styles.with_format(style, day.format_code()), Value::Number(serial))
            }
            None => (style, Value::Text(day.to_string())),
        },
        Entry::Text(text) if text.starts_with(['=', '+', '-', '@']) => {
            (styles.with_quote(style), Value::Text(text))
        }
        Entry::Text(text) | Entry::Formula(text) => (style, Value::Text(text)),
    };
    book.sheets[sheet].enter(at, style, None, &value);
    Ok(())
}

pub fn is_protected(book: &Book, sheet: usize) -> bool {
    xml::first(&book.sheets[sheet].tail, "sheetProtection").is_some_and(|it| it.is_on("sheet"))
}

pub fn protected(book: &Book, sheet: usize) -> Refusal {
    let cause = format!("the sheet “{}” is protected against that", book.sheets[sheet].name);
    Refusal::new(
        cause,
        "Ask the owner to unprotect it, or change only the cells that are unlocked.",
    )
}

/// Makes a cell ready to be written over: others may share its formula, or it may be an array's.
pub fn free(book: &mut Book, sheet: usize, at: At, gets_formula: bool) -> Result<(), Refusal> {
    let own = &mut book.sheets[sheet];
    let place = own.place(at);
    let is_plain = own.cell(at).is_none_or(|cell| cell.formula.is_empty());
    let may_be_filled = own
        .rows
        .range(..=at.0)
        .any(|(_, it)| it.contains("\"array\"") || it.contains("\"dataTable\""));
    if is_plain && !may_be_filled {
        return Ok(());
    }
    let formulas = own.formulas();
    if let Some(area) =
        formulas.iter().filter_map(|it| it.fills).find(|it| it.holds(at) && !it.is_cell())
    {
        let cause = format!("{place} is one of the cells {area}, which a single formula fills");
        return Err(Refusal::new(cause, "Change the cells that it reads instead."));
    }
    let Some(old) = formulas.iter().find(|it| it.cell.at == at) else { return Ok(()) };
    let is_first = xml::first(&old.cell.formula, "f").is_some_and(|it| !it.inner.is_empty());
    for other in
        formulas.iter().filter(|it| is_first && it.shared.is_some() && it.shared == old.shared)
    {
        own.rewrite(other, &other.text);
    }
    if !gets_formula {
        book.note(format!("{place} had the formula ={}, and now has a value.", old.text));
        book.drop_calculation_chain()?;
    }
    Ok(())
}

/// A table keeps its columns' names beside their cells, and formulas use them.
fn rename(book: &mut Book, table: &Table, at: At, name: &str) -> Result<(), Refusal> {
    let column = (at.1 - table.area.left) as usize;
    let old = table.columns.get(column).cloned().unwrap_or_default();
    let is_taken =
        table.columns.iter().enumerate().any(|(it, other)| it != column && same(other, name));
    if is_taken
        || name.trim().is_empty()
        || name.len() > 255
        || name.contains(|it: char| it.is_control() || "[]#'@".contains(it))
    {
        let cause = format!("a column of the table {} cannot have that name", table.name);
        return Err(Refusal::new(
            cause,
            "Give it one line that no other column has, without [ ] # ' or @.",
        ));
    }
    let renamed = |text: &str| -> String {
        let pieces = formula::pieces(text).into_iter().map(|piece| match piece {
            Piece::Table(own, inner) if same(own, &table.name) => {
                format!(
                    "{own}{}",
                    format!("[{inner}]").replace(&format!("[{old}]"), &format!("[{name}]"))
                )
            }
            other => other.to_string(),
        });
        pieces.collect()
    };
    super::moving::change_formulas(book, |text, _, _| renamed(text))?;
    Ok(book.change(&table.part, |text| {
        let mut columns = 0..;
        xml::replace(text, "tableColumn", |it| {
            (columns.next() == Some(column)).then(|| it.with(&[("name", Some(name))]))
        })
    })?)
}
