//! All that `calamine` leaves out of an older workbook: formats, fonts, hidden rows and notes.

use std::collections::HashMap;

use super::records::{Pieces, Record, records, string};
use crate::{
    bytes::Bytes,
    omitted::{Omissions, Omitted},
    paint::{Paint, art},
    prose::{Font, Look, Script},
    sheets::{
        At, EVERYWHERE, Runs, Sheet, Style,
        colours::{Colours, patterned},
        number::Numbers,
    },
};

const BEGIN: u16 = 0x809;
const END: u16 = 0x0a;
const EXCEL_97: u16 = 0x600;

#[derive(Default)]
pub(super) struct Looks {
    pub styles: Vec<Style>,
    /// Of the shared strings that have them, by number.
    pub runs: HashMap<u32, Runs>,
    /// Where the records of each sheet begin.
    pub offsets: Vec<usize>,
    pub drawings: Vec<u8>,
    pub is_locked: bool,
    fonts: Vec<(Look, Paint)>,
    colours: Colours,
    codes: HashMap<u16, String>,
    from_1904: bool,
    before_97: bool,
}

#[derive(Default)]
pub(super) struct SheetLooks {
    /// Each cell's style, and the number of its shared string.
    pub cells: HashMap<At, (usize, Option<u32>)>,
    /// The cell, the author and the text.
    pub notes: Vec<(At, String, String)>,
    /// The cells that have one.
    pub formulas: Vec<At>,
    pub merged: Vec<(At, At)>,
    /// The texts of shapes, by id.
    texts: HashMap<u16, String>,
    shape: u16,
}

impl Looks {
    pub fn read(stream: &[u8]) -> Self {
        let mut looks = Self::default();
        // The workbook's own colours, from the ninth on, come after the styles that use them.
        let mut all = records(stream).take_while(|record| record.kind != END);
        if let Some(list) = all.find(|record| record.kind == 0x92) {
            let fixed = (0..8).map(|it| looks.colours.numbered(it));
            looks.colours.listed =
                fixed.chain((0..56).map(|it| art::numbered(list.body.at(2), it))).collect();
        }
        for record in records(stream).take_while(|record| record.kind != END) {
            looks.learn(&record);
        }
        looks
    }

    fn learn(&mut self, Record { kind, body, more }: &Record) -> Option<()> {
        match *kind {
            BEGIN => self.before_97 = body.at(0).u16()? < EXCEL_97,
            0x2f => self.is_locked = true,
            0x22 => self.from_1904 = body.at(0).u16()? == 1,
            0x85 => self.offsets.push(body.at(0).long()?),
            0x31 => {
                let name = string(body.at(15), body.at(14).u8()?.into()).unwrap_or_default();
                let (struck, script) =
                    (body.at(2).u8()? & 8 != 0, Script::numbered(body.at(8).u8()?));
                // There is no font number 4.
                let times = if self.fonts.len() == 3 { 2 } else { 1 };
                let (font, ink) =
                    (Font::named(&name), self.colours.numbered(body.at(4).u16()?.into()));
                let look = Look { struck, script, font, ink: ink.ink(), ..Look::default() };
                self.fonts.extend(vec![(look, ink); times]);
            }
            0x41e => {
                let code = match self.before_97 {
                    true => city_documents::decode(body.at(3).0).into_owned(),
                    false => string(body.at(4), body.at(2).short()?)?,
                };
                self.codes.insert(body.at(0).u16()?, code);
            }
            0xe0 => {
                let id = body.at(2).u16()?;
                let code = self.codes.get(&id).map(String::as_str);
                let numbers = Numbers::new(id.into(), code, self.from_1904);
                let fill = body.at(14).u32().zip(body.at(18).u16()).filter(|_| !self.before_97);
                let fill = fill.map_or(Paint::Unknown, |(pattern, colour)| {
                    patterned(pattern >> 26, self.colours.numbered((colour & 0x7f).into()))
                });
                self.styles.push(Style::new(numbers, self.font(body.at(0).short()?), fill));
            }
            0xeb => self.drawings.extend([body].into_iter().chain(more).flat_map(|it| it.0)),
            0xfc => self.learn_runs(Pieces::new(body.at(8), more))?,
            _ => {}
        }
        Some(())
    }

    fn font(&self, number: usize) -> (Look, Paint) {
        self.fonts.get(number).copied().unwrap_or_default()
    }

    fn learn_runs(&mut self, mut strings: Pieces) -> Option<()> {
        for number in 0.. {
            let heading = strings.bytes()?;
            let (length, flags) = (heading.short()?, heading.u8()?);
            let runs = if flags & 8 == 0 { 0 } else { heading.short()? };
            let aids = if flags & 4 == 0 { 0 } else { heading.long()? };
            strings.letters(length, flags & 1 == 1)?;
            for _ in 0..runs {
                let run = (strings.bytes()?.short()?, self.font(strings.bytes()?.short()?).0);
                self.runs.entry(number).or_default().push(run);
            }
            strings.skip(aids)?;
        }
        Some(())
    }
}

impl SheetLooks {
    /// `stream` begins at the sheet.
    pub fn read(stream: Bytes, sheet: &mut Sheet, omissions: &mut Omissions) -> Self {
        let (mut looks, mut depth) = (Self::default(), 0);
        for record in records(stream.0) {
            match record.kind {
                BEGIN => depth += 1,
                END if depth <= 1 => break,
                END => depth -= 1,
                _ if depth == 1 => drop(looks.learn(&record, sheet, omissions)),
                _ => omissions.add(Omitted::Charts),
            }
        }
        looks
    }

    fn learn(
        &mut self,
        record: &Record,
        sheet: &mut Sheet,
        omissions: &mut Omissions,
    ) -> Option<()> {
        let body = record.body;
        let number = |at| body.at(at).u16().map(u32::from);
        let at = (number(0)?, number(2)?);
        match record.kind {
            0x06 | 0xd6 | 0xfd | 0x203..=0x205 | 0x27e => {
                let string = body.at(6).u32().filter(|_| record.kind == 0xfd);
                self.cells.insert(at, (body.at(4).short()?, string));
                self.formulas.extend((record.kind == 0x06).then_some(at));
            }
            // Several numbers side by side.
            0xbd => {
                for (column, cell) in (at.1..).zip(body.at(4).0.chunks_exact(6)) {
                    self.cells.insert((at.0, column), (Bytes(cell).short()?, None));
                }
            }
            0x208 if number(12)? & 0x20 != 0 => drop(sheet.hidden_rows.insert(at.0)),
            0x7d if number(8)? & 1 != 0 => sheet.hide_columns(at.0, at.1),
            0xe5 => {
                for range in (2..body.0.len()).step_by(8) {
                    let [top, bottom, left, right] = [0, 2, 4, 6].map(|at| number(range + at));
                    self.merged.push(((top?, left?), (bottom?, right?)));
                }
            }
            // The range of some conditional formats, and a picture behind the sheet.
            0x1b0 => sheet.recoloured.push([(number(4)?, number(8)?), (number(6)?, number(10)?)]),
            0xe9 => sheet.recoloured.push(EVERYWHERE),
            // A rule whose format has a font or a format for numbers.
            0x1b1 if body.at(6).u32()? & 0x0600_0000 != 0 && changes_meaning(body)? => {
                omissions.add(Omitted::ConditionalFormats);
            }
            0x5d => {
                self.shape = body.at(6).u16()?;
                if matches!(number(4)?, 0x0b | 0x0c | 0x12) {
                    omissions.add(Omitted::Controls);
                }
            }
            0x1b6 => {
                let text = Pieces::new(Bytes::default(), &record.more)
                    .letters(body.at(10).short()?, false);
                self.texts.insert(self.shape, text?);
            }
            0x1c => match self.texts.remove(&body.at(6).u16()?) {
                Some(text) => {
                    let author = string(body.at(10), body.at(8).short()?);
                    self.notes.push((at, author.unwrap_or_default(), text));
                }
                None => omissions.add(Omitted::Comments),
            },
            _ => {}
        }
        Some(())
    }

    /// Whether any shape but a note has text.
    pub fn has_text_boxes(&self) -> bool {
        self.texts.values().any(|text| !text.trim().is_empty())
    }
}

/// Whether a conditional format has a format for numbers, or strikes out.
fn changes_meaning(rule: Bytes) -> Option<bool> {
    let has_numbers = rule.at(6).u32()? & 0x0200_0000 != 0;
    Some(has_numbers || (rule.at(12 + 68).u8()? & 0x80 != 0 && rule.at(12 + 88).u8()? & 0x80 == 0))
}
