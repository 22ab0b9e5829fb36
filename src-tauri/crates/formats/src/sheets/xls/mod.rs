//! Excel 95 to 2003, as [MS-XLS] describes it.

mod looks;
mod records;

use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible, Xls};
use city_documents::{Reading, Unread};

use self::looks::{Looks, SheetLooks};
use super::{Sheet, Style};
use crate::{
    bytes::Bytes,
    compound::Compound,
    omitted::{Omissions, Omitted},
    pictures::Pictures,
};

pub const STREAMS: [&str; 2] = ["Workbook", "Book"];

fn stream(file: &mut Compound) -> Result<Vec<u8>, Unread> {
    file.stream(STREAMS[0]).or_else(|_| file.stream(STREAMS[1]))
}

pub fn pictures(file: &mut Compound) -> Pictures<Vec<u8>> {
    Pictures::in_records(&[&Looks::read(&stream(file).unwrap_or_default()).drawings])
}

pub fn read(
    file: &mut Compound,
    bytes: &[u8],
    shows_formulas: bool,
    reading: &mut Reading,
) -> Result<(), Unread> {
    let stream = stream(file)?;
    let (looks, usual, mut omissions) =
        (Looks::read(&stream), Style::default(), Omissions::default());
    if looks.is_locked {
        return Err(Unread::Locked);
    }
    let mut workbook = Xls::new(Cursor::new(bytes)).or(Err(Unread::Damaged))?;
    for (about, offset) in workbook.sheets_metadata().to_vec().iter().zip(&looks.offsets) {
        if about.typ == SheetType::ChartSheet {
            omissions.add(Omitted::Charts);
            continue;
        }
        let mut sheet = Sheet::new(
            &about.name,
            about.visible != SheetVisible::Visible,
            reading.grids.is_some(),
        );
        let own = SheetLooks::read(Bytes(&stream).at(*offset), &mut sheet, &mut omissions);
        for (at, value) in cells(&workbook.worksheet_range(&about.name).or(Err(Unread::Damaged))?) {
            let (style, string) = own.cells.get(&at).copied().unwrap_or_default();
            let runs = string.and_then(|number| looks.runs.get(&number));
            let style = looks.styles.get(style).unwrap_or(&usual).at(at, &sheet);
            sheet.put(
                at,
                || style.datum(value),
                || style.value(value, runs.map_or(&[], Vec::as_slice)),
            )?;
        }
        own.merged.iter().try_for_each(|(first, last)| sheet.merge(*first, *last))?;
        if shows_formulas || sheet.grid.is_some() {
            let formulas = workbook.worksheet_formula(&about.name).or(Err(Unread::Damaged))?;
            for at in &own.formulas {
                sheet.formula(*at, formulas.get_value(*at).map_or("", String::as_str))?;
            }
        }
        own.notes.iter().try_for_each(|(at, author, text)| sheet.comment(*at, author, text))?;
        if own.has_text_boxes() {
            omissions.add(Omitted::TextBoxes);
        }
        sheet.finish(reading)?;
    }
    Pictures::in_records(&[&looks.drawings]).tell(reading, &mut omissions);
    omissions.tell(reading);
    Ok(())
}

fn cells<T: calamine::CellType>(
    range: &calamine::Range<T>,
) -> impl Iterator<Item = (super::At, &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, it)| ((top + row as u32, left + column as u32), it))
}
