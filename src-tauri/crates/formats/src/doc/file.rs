//! Where things are in an older Word file: its tables, its text, and the settings of each letter.

use std::ops::Range;

use crate::bytes::Bytes;

const PAGE: usize = 512;

/// By their position in the file's heading.
#[derive(Clone, Copy)]
pub enum Table {
    Styles = 1,
    FootnoteMarks = 2,
    Footnotes = 3,
    CommentMarks = 4,
    Comments = 5,
    Sections = 6,
    Headers = 11,
    Runs = 12,
    Paragraphs = 13,
    Fonts = 15,
    Settings = 31,
    Pieces = 33,
    Commenters = 36,
    EndnoteMarks = 46,
    Endnotes = 47,
    Drawings = 50,
    Editors = 51,
    ListDefinitions = 73,
    Lists = 74,
}

/// The parts of the text, in the order in which they are stored.
#[derive(Clone, Copy)]
pub enum Part {
    Body = 0,
    Footnotes = 1,
    Headers = 2,
    Comments = 4,
    Endnotes = 5,
    TextBoxes = 6,
    TextBoxesOfHeaders = 7,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub main: Bytes<'a>,
    pub tables: Bytes<'a>,
    pub data: Bytes<'a>,
}

/// All the text, with where each stretch of it is stored.
pub struct Text<'a> {
    pub units: Vec<u16>,
    pieces: Vec<Piece<'a>>,
}

struct Piece<'a> {
    start: usize,
    offset: usize,
    width: usize,
    /// Those that a quick save added.
    settings: Bytes<'a>,
}

/// The settings of runs or of paragraphs, each with the offset at which it ends.
pub struct Settings<'a>(Vec<(usize, Bytes<'a>)>);

impl<'a> File<'a> {
    /// From the table's start to the end of the stream, since some go on past their stated size.
    pub fn open_ended(self, table: Table) -> Bytes<'a> {
        let mut entry = self.main.at(0x9a + 8 * table as usize);
        match (entry.long(), entry.long()) {
            (Some(offset), Some(1..)) => self.tables.at(offset),
            _ => Bytes::default(),
        }
    }

    pub fn table(self, table: Table) -> Bytes<'a> {
        let size = self.main.at(0x9e + 8 * table as usize).long();
        size.and_then(|size| self.open_ended(table).take(size)).unwrap_or_default()
    }

    pub fn part(self, part: Part) -> Range<usize> {
        let length = |index: usize| self.main.at(0x4c + 4 * index).long().unwrap_or(0);
        let start = (0..part as usize).map(length).sum();
        start..start + length(part as usize)
    }

    pub fn text(self) -> Option<Text<'a>> {
        let (mut rest, mut added) = (self.table(Table::Pieces), Vec::new());
        while rest.u8()? == 1 {
            let size = rest.short()?;
            added.push(rest.take(size)?);
        }
        let size = rest.long()?;
        let mut text = Text { units: Vec::new(), pieces: Vec::new() };
        for (range, piece) in ranges(rest.take(size)?, 8) {
            let (place, more) = (piece.at(2).long()?, piece.at(6).short()?);
            let (offset, width) =
                if place & 1 << 30 == 0 { (place, 2) } else { ((place & !(1 << 30)) / 2, 1) };
            let settings = added.get(more >> 1).filter(|_| more & 1 == 1).copied();
            let (start, settings) = (text.units.len(), settings.unwrap_or_default());
            text.pieces.push(Piece { start, offset, width, settings });
            text.units.extend(self.main.at(offset).take(range.len() * width)?.units(width == 2));
        }
        Some(text)
    }

    /// `Runs` or `Paragraphs`. A paragraph's begin with its style.
    pub fn settings(self, table: Table) -> Option<Settings<'a>> {
        let mut all = Vec::new();
        let of_runs = matches!(table, Table::Runs);
        for (_, mut number) in ranges(self.table(table), 4) {
            let page = self.main.at((number.long()? & 0x3f_ffff) * PAGE).take(PAGE)?;
            let count = usize::from(page.at(PAGE - 1).u8()?);
            for index in 0..count {
                let entry = 4 * (count + 1) + index * if of_runs { 1 } else { 13 };
                let offset = 2 * usize::from(page.at(entry).u8()?);
                let mut rest = page.at(offset);
                let size = match usize::from(rest.u8()?) {
                    _ if offset == 0 => 0,
                    size if of_runs => size,
                    0 => 2 * usize::from(rest.u8()?),
                    size => 2 * size - 1,
                };
                all.push((page.at(4 * (index + 1)).long()?, rest.take(size).unwrap_or_default()));
            }
        }
        Some(Settings(all))
    }
}

impl<'a> Text<'a> {
    /// The settings at a position of the text, and those that were added to them.
    pub fn settings_at(&self, position: usize, all: &Settings<'a>) -> [Bytes<'a>; 2] {
        let before = self.pieces.partition_point(|piece| piece.start <= position);
        let Some(piece) = self.pieces[..before].last() else { return Default::default() };
        let offset = piece.offset + (position - piece.start) * piece.width;
        let own = all.0.get(all.0.partition_point(|(end, _)| *end <= offset));
        [own.map(|(_, settings)| *settings).unwrap_or_default(), piece.settings]
    }
}

/// Reads a list of positions that is followed by an entry of `size` bytes for each gap between them.
pub fn ranges(list: Bytes<'_>, size: usize) -> impl Iterator<Item = (Range<usize>, Bytes<'_>)> {
    let count = list.0.len().saturating_sub(4) / (4 + size);
    (0..count).filter_map(move |index| {
        let mut ends = list.at(4 * index);
        Some((ends.long()?..ends.long()?, list.at(4 * (count + 1) + size * index).take(size)?))
    })
}

/// Each setting's code and value.
pub fn each_setting(mut rest: Bytes<'_>) -> impl Iterator<Item = (u16, Bytes<'_>)> {
    std::iter::from_fn(move || {
        let code = rest.u16()?;
        let size = match code >> 13 {
            0 | 1 => 1,
            2 | 4 | 5 => 2,
            3 => 4,
            7 => 3,
            // A table's cells, which take more room than one byte can say.
            _ if code == 0xd608 => rest.short()?.saturating_sub(1),
            _ => usize::from(rest.u8()?),
        };
        Some((code, rest.take(size)?))
    })
}

/// A string with its length before it.
pub fn string(rest: &mut Bytes) -> Option<String> {
    let length = rest.short()?;
    rest.wide(length)
}

/// Reads a list of strings that has a heading.
pub fn strings(list: Bytes) -> Vec<String> {
    let (count, mut rest) = (list.at(2).short().unwrap_or(0), list.at(6));
    (0..count).map_while(|_| string(&mut rest)).collect()
}
