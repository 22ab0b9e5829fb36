//! Adds a sheet after the others.

use city_documents::{
    MAX_COLUMNS, MAX_ROWS, Manner, Paper, Refusal, Unread, Unwritten, column_width, is_sheet_name,
    package::{CONTENT_TYPES, DECLARATION, content_type, links_of, relationship},
};
use serde_json::Value as Json;

use super::cells;
use crate::{area::Area, book::Book, sheet::Sheet, styles::Styles, xml};

pub fn sheet(book: &mut Book, name: &str, rows: &[Vec<Json>]) -> Result<(), Refusal> {
    let workbook = book.workbook()?;
    if !is_sheet_name(name) {
        return Err(Unwritten::SheetName.into());
    } else if book.sheet_named(name).is_some() {
        let hint = "Choose another name, or append to that one.";
        return Err(Refusal::new(format!("it has a sheet “{name}” already"), hint));
    } else if xml::first(&workbook, "workbookProtection")
        .is_some_and(|it| it.is_on("lockStructure"))
    {
        return Err(Refusal::new(
            "it is protected against new sheets",
            "Ask the owner to unprotect it.",
        ));
    }
    let links = book.read(&links_of(&book.main))?;
    let target = |number| format!("worksheets/sheet{number}.xml");
    let is_free = |number: &usize| {
        !book.has(&format!("xl/{}", target(*number)))
            && !links.contains(&format!("\"added{number}\""))
    };
    let number = (book.sheets.len() + 1..).find(is_free).unwrap_or_default();
    let (part, id) = (format!("xl/{}", target(number)), format!("added{number}"));

    // Copied from those that are there, since Excel's strict format has namespaces of its own.
    let last = xml::each(&workbook, "sheet")
        .max_by_key(|it| it.number("sheetId"))
        .ok_or(Unread::Damaged)?;
    let sheet_id = last.number("sheetId").unwrap_or(0).saturating_add(1).to_string();
    let entry = last.with(&[
        ("name", Some(name)),
        ("sheetId", Some(&sheet_id)),
        ("id", Some(&id)),
        ("state", None),
    ]);
    let kind = xml::each(&links, "Relationship")
        .filter_map(|it| it.get("Type"))
        .find(|it| it.ends_with("/worksheet"));
    let link = relationship(&id, "worksheet", &target(number));
    let link = xml::replace(&link, "Relationship", |it| {
        Some(it.with(&[("Type", Some(kind.as_deref()?))]))
    });
    let root = xml::first(&workbook, "workbook").ok_or(Unread::Damaged)?;
    let space = root.get(root.prefix().strip_suffix(':').unwrap_or("xmlns")).unwrap_or_default();

    book.change(&book.main.clone(), |text| xml::add_to(text, "sheets", &entry))?;
    book.change(&links_of(&book.main), |text| xml::add_to(text, "Relationships", &link))?;
    let kind = content_type(&part, "spreadsheetml.worksheet+xml");
    book.change(CONTENT_TYPES, |text| xml::add_to(text, "Types", &kind))?;

    let widths = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(|at| {
        let width = column_width(rows.iter().filter_map(|row| row.get(at)));
        format!("<col min=\"{0}\" max=\"{0}\" width=\"{width}\" customWidth=\"1\"/>", at + 1)
    });
    let widths = Some(widths.collect::<String>()).filter(|it| !it.is_empty());
    let text = format!(
        "{DECLARATION}<worksheet xmlns=\"{space}\">{}<sheetData/><pageSetup paperSize=\"{}\"/></worksheet>",
        widths.map(|it| format!("<cols>{it}</cols>")).unwrap_or_default(),
        Paper::of_region().number_in_excel(),
    );
    let mut sheet = Sheet::read(name.to_owned(), part, &text)?;
    sheet.is_changed = true;
    book.sheets.push(sheet);
    book.note(format!("The sheet “{name}” is added."));
    fill(book, book.sheets.len() - 1, rows)
}

/// Writes rows into an empty sheet. The first is their header.
pub fn fill(book: &mut Book, sheet: usize, rows: &[Vec<Json>]) -> Result<(), Refusal> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    if rows.len() > MAX_ROWS as usize {
        return Err(Unwritten::TooManyRows(rows.len()).into());
    } else if columns > MAX_COLUMNS as usize {
        return Err(Unwritten::TooManyColumns { row: 1, columns }.into());
    } else if columns == 0 {
        return Ok(());
    }
    let mut styles = Styles::of(book)?;
    let bold = styles.bold();
    for index in 0..columns {
        let manner = Manner::of_column(rows.iter().skip(1).filter_map(|row| row.get(index)));
        for (row, value) in
            (1..).zip(rows).filter_map(|(row, values)| Some((row, values.get(index)?)))
        {
            let (style, manner) = if row == 1 { (bold, Manner::TEXT) } else { (0, manner) };
            cells::enter(
                book,
                &mut styles,
                (sheet, (row, index as u32 + 1)),
                style,
                value,
                manner,
            )?;
        }
    }
    let end = (rows.len() as u32, columns as u32);
    book.sheets[sheet].reach(end);
    book.touched.push((sheet, Area::between((1, 1), end)));
    Ok(styles.keep(book)?)
}
