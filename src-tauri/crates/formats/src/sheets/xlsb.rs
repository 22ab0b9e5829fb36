//! Excel's binary workbook, as [MS-XLSB] describes it. `calamine` gives the values, and the
//! records are read here for how they look.

use std::{collections::HashMap, io::Cursor};

use calamine::{Data, Reader, SheetType, Xlsb};
use city_documents::{Reading, Unread};

use super::{
    At, EVERYWHERE, Runs, Sheet, Style, beside,
    colours::{Colours, patterned},
    number::Numbers,
};
use crate::{
    bytes::Bytes,
    omitted::{Omissions, Omitted},
    package::Package,
    paint::Paint,
    prose::{Font, Look, Script},
};

#[derive(Default)]
struct Looks {
    fonts: Vec<(Look, Paint)>,
    fills: Vec<Paint>,
    colours: Colours,
    styles: Vec<Style>,
    /// Of each shared string.
    runs: Vec<Runs>,
}

/// A cell, its style, and the number of its shared string.
type Styled = (At, u32, Option<u32>);

pub fn read(
    package: &mut Package,
    main: &str,
    bytes: &[u8],
    shows_formulas: bool,
    reading: &mut Reading,
) -> Result<(), Unread> {
    let mut workbook = Xlsb::new(Cursor::new(bytes)).or(Err(Unread::Damaged))?;
    let (links, mut looks) = (package.links(main)?, Looks::default());
    looks.colours.theme = beside::theme(package, &links);
    for link in links.iter().filter(|link| link.kind == "styles") {
        looks.learn_styles(&package.bytes(&link.part)?, workbook.has_1904_epoch());
    }
    for link in links.iter().filter(|link| link.kind == "sharedStrings") {
        let strings = package.bytes(&link.part)?;
        let strings = records(&strings).filter(|(kind, _)| *kind == 19);
        looks.runs = strings.map(|(_, string)| looks.runs(string).unwrap_or_default()).collect();
    }
    let (people, mut omissions) = (beside::people(package, &links)?, Omissions::default());
    let usual = Style::default();
    for (_, entry) in records(&package.bytes(main)?).filter(|(kind, _)| *kind == 156) {
        let mut rest = entry.at(8);
        let Some((id, name)) = string(&mut rest).zip(string(&mut rest)) else { continue };
        let part = &links.iter().find(|link| link.id == id).ok_or(Unread::Damaged)?.part;
        let mut sheet = Sheet::new(&name, entry.at(0).u32() != Some(0), reading.grids.is_some());
        let is_chart = |it: &calamine::Sheet| it.name == name && it.typ == SheetType::ChartSheet;
        if workbook.sheets_metadata().iter().any(is_chart) {
            omissions.add(Omitted::Charts);
            continue;
        }
        sheet.recoloured = beside::recoloured(package, part)?;
        let (styled, merged) = layout(&package.large(part)?, &mut sheet);
        // Its empty cells are not looked at, so any colour may lie behind a box.
        sheet.has_coloured_column = looks.styles.iter().any(|it| it.ground.shows_on_white());
        let mut cells = workbook.worksheet_cells_reader(&name).or(Err(Unread::Damaged))?;
        while let Some(cell) = cells.next_cell().or(Err(Unread::Damaged))? {
            let at = cell.get_position();
            let found = styled.binary_search_by_key(&at, |it| it.0).ok();
            let (_, style, string) = found.map(|index| styled[index]).unwrap_or_default();
            let runs = string.and_then(|number| looks.runs.get(number as usize));
            let style = looks.styles.get(style as usize).unwrap_or(&usual).at(at, &sheet);
            let value = Data::from(cell.get_value().clone());
            sheet.put(
                at,
                || style.datum(&value),
                || style.value(&value, runs.map_or(&[], Vec::as_slice)),
            )?;
        }
        drop(cells);
        merged.into_iter().try_for_each(|(first, last)| sheet.merge(first, last))?;
        if shows_formulas {
            let formulas = workbook.worksheet_cells_reader(&name).and_then(|mut it| it.formulas());
            for cell in
                formulas.or(Err(Unread::Damaged))?.iter().filter(|it| !it.get_value().is_empty())
            {
                sheet.formula(cell.get_position(), cell.get_value())?;
            }
        }
        for link in package.links(part)?.iter().filter(|link| link.kind == "comments") {
            notes(&package.bytes(&link.part)?, &mut sheet)?;
        }
        beside::add(package, part, (&people, &looks.colours.theme), &mut sheet, &mut omissions)?;
        sheet.finish(reading)?;
    }
    package.pictures().tell(reading, &mut omissions);
    omissions.tell(reading);
    Ok(())
}

/// Each record's kind and body.
fn records(part: &[u8]) -> impl Iterator<Item = (usize, Bytes<'_>)> {
    // Seven bits to a byte, for as long as the eighth is set.
    fn number(rest: &mut Bytes) -> Option<usize> {
        let last = rest.0.iter().take(4).position(|byte| *byte < 0x80)?;
        Some(
            rest.take(last + 1)?.0.iter().rfold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f)),
        )
    }
    let mut rest = Bytes(part);
    std::iter::from_fn(move || {
        let (kind, size) = (number(&mut rest)?, number(&mut rest)?);
        Some((kind, rest.take(size)?))
    })
}

fn string(rest: &mut Bytes) -> Option<String> {
    let length = rest.long()?;
    rest.wide(length)
}

impl Looks {
    fn learn_styles(&mut self, part: &[u8], from_1904: bool) {
        let (mut codes, mut of_cells) = (HashMap::new(), false);
        for (kind, body) in records(part) {
            let number = |at| body.at(at).u16().unwrap_or(0);
            match kind {
                43 => self.fonts.push((
                    Look {
                        struck: number(2) & 8 != 0,
                        script: Script::numbered(number(6) as u8),
                        font: Font::named(&string(&mut body.at(21)).unwrap_or_default()),
                        ink: self.colour(body.at(12)).ink(),
                        ..Look::default()
                    },
                    self.colour(body.at(12)),
                )),
                45 => self.fills.push(patterned(number(0).into(), self.colour(body.at(4)))),
                44 => codes.extend(string(&mut body.at(2)).map(|code| (number(0), code))),
                617 | 618 => of_cells = kind == 617,
                47 if of_cells => {
                    let code = codes.get(&number(2)).map(String::as_str);
                    let numbers = Numbers::new(number(2).into(), code, from_1904);
                    let fill =
                        self.fills.get(usize::from(number(6))).copied().unwrap_or(Paint::Clear);
                    self.styles.push(Style::new(numbers, self.font(number(4).into()), fill));
                }
                _ => {}
            }
        }
    }

    fn colour(&self, colour: Bytes) -> Paint {
        let Some([kind, number, 0, 0, red, green, blue]) = colour.0.first_chunk::<7>().copied()
        else {
            return Paint::Unknown;
        };
        match kind >> 1 {
            1 => self.colours.numbered(number.into()),
            2 => Paint::Solid([red, green, blue]),
            3 => self.colours.themed(number.into()),
            _ => Paint::Unknown,
        }
    }

    fn font(&self, number: usize) -> (Look, Paint) {
        self.fonts.get(number).copied().unwrap_or_default()
    }

    fn runs(&self, mut rest: Bytes) -> Option<Runs> {
        rest.u8().filter(|flags| flags & 1 == 1)?;
        string(&mut rest)?;
        (0..rest.long()?).map(|_| Some((rest.short()?, self.font(rest.short()?).0))).collect()
    }
}

/// Hides the sheet's rows and columns, and gives its cells in order, and its merged ranges.
fn layout(part: &[u8], sheet: &mut Sheet) -> (Vec<Styled>, Vec<(At, At)>) {
    let (mut cells, mut merged, mut row) = (Vec::new(), Vec::new(), 0);
    for (kind, body) in records(part) {
        let number = |at| body.at(at).u32().unwrap_or(0);
        match kind {
            0 => {
                row = number(0);
                sheet.hidden_rows.extend((number(11) & 0x10 != 0).then_some(row));
            }
            2..=11 | 62 => {
                cells.push((
                    (row, number(0)),
                    number(4) & 0xff_ffff,
                    (kind == 7).then(|| number(8)),
                ));
            }
            60 if body.at(16).u8().is_some_and(|flags| flags & 1 == 1) => {
                sheet.hide_columns(number(0), number(4));
            }
            // Conditional formats.
            461 if sheet.recoloured.last() != Some(&EVERYWHERE) => {
                sheet.recoloured.push(EVERYWHERE)
            }
            176 => merged.push(((number(0), number(8)), (number(4), number(12)))),
            _ => {}
        }
    }
    (cells, merged)
}

fn notes(part: &[u8], sheet: &mut Sheet) -> Result<(), Unread> {
    let (mut authors, mut author, mut at) = (Vec::new(), String::new(), (0, 0));
    for (kind, body) in records(part) {
        let number = |at| body.at(at).u32().unwrap_or(0);
        match kind {
            632 => authors.push(string(&mut body.at(0)).unwrap_or_default()),
            635 => {
                author = authors.get(number(0) as usize).cloned().unwrap_or_default();
                at = (number(4), number(12));
            }
            637 if !beside::is_thread(&author) => {
                sheet.comment(at, &author, &string(&mut body.at(1)).unwrap_or_default())?;
            }
            _ => {}
        }
    }
    Ok(())
}
