//! What the settings of a run or a paragraph add up to, with those of its styles.

use super::file::{File, Table, each_setting};
use crate::{
    bytes::Bytes,
    prose::{Font, Ink, Look, Script},
    xml::MAX_ANCESTORS,
};

pub struct Styles<'a> {
    styles: Vec<Style<'a>>,
    fonts: Vec<Font>,
    data: Bytes<'a>,
}

#[derive(Default)]
struct Style<'a> {
    parent: Option<usize>,
    of_paragraphs: Bytes<'a>,
    of_runs: Bytes<'a>,
}

#[derive(Clone, Copy, Default)]
pub struct Run {
    pub look: Look,
    pub deleted: bool,
    pub inserted: bool,
    pub editor: usize,
    /// It stands in place of each letter.
    pub symbol: Option<(Font, u16)>,
    /// Where a form's field keeps its state.
    pub data: Option<usize>,
    pub is_object: bool,
}

#[derive(Default)]
pub struct Paragraph {
    pub style: usize,
    pub in_table: bool,
    pub ends_row: bool,
    /// Whether it has a colour, or ends a row in which a cell has.
    pub is_shaded: bool,
    /// From 1.
    pub list: usize,
    pub depth: usize,
}

impl<'a> Styles<'a> {
    pub fn new(file: File<'a>) -> Self {
        let mut rest = file.table(Table::Styles);
        let heading = rest.short().and_then(|size| rest.take(size)).unwrap_or_default();
        let name_at = heading.at(2).short().unwrap_or(0);
        let styles = std::iter::from_fn(|| {
            let size = rest.short()?;
            Some(style(rest.take(size)?, name_at).unwrap_or_default())
        });
        let mut rest = file.table(Table::Fonts).at(4);
        let fonts = std::iter::from_fn(|| {
            let size = rest.u8()?;
            Some(Font::named(&rest.take(size.into())?.at(39).utf16()))
        });
        Self { styles: styles.collect(), fonts: fonts.collect(), data: file.data }
    }

    /// A style and those that it is based on, from the most distant.
    fn lineage(&self, index: usize) -> impl Iterator<Item = &Style<'a>> {
        let all = std::iter::successors(self.styles.get(index), |it| self.styles.get(it.parent?));
        all.take(MAX_ANCESTORS).collect::<Vec<_>>().into_iter().rev()
    }

    pub fn paragraph(&self, [mut own, added]: [Bytes; 2]) -> Paragraph {
        let mut it = Paragraph { style: own.short().unwrap_or(0), ..Paragraph::default() };
        // Settings that are too long for their page are kept elsewhere.
        let moved = each_setting(own).find(|(code, _)| *code == 0x6646).and_then(|(_, mut at)| {
            let mut moved = self.data.at(at.long()?);
            moved.short().and_then(|size| moved.take(size))
        });
        let all = self.lineage(it.style).map(|style| style.of_paragraphs);
        for (code, value) in all.chain(moved).chain([own, added]).flat_map(each_setting) {
            let byte = value.at(0).u8().unwrap_or(0);
            match code {
                0x2416 => it.in_table = byte != 0,
                0x2417 => it.ends_row = byte != 0,
                0xc64d | 0xd60c | 0xd612 | 0xd616 | 0xd660 | 0xd670 => {
                    it.is_shaded |= value.0.chunks(10).any(|it| shade(Bytes(it)).shows_on_white());
                }
                0x442d | 0xd609 => it.is_shaded |= value.0.chunks(2).any(is_old_shade),
                0x260a => it.depth = byte.into(),
                0x460b => it.list = value.at(0).short().unwrap_or(0),
                _ => {}
            }
        }
        it
    }

    pub fn run(&self, paragraph: &Paragraph, own: [Bytes; 2]) -> Run {
        let style = each_setting(own[0]).find(|(code, _)| *code == 0x4a30);
        let style = style.and_then(|(_, mut index)| index.short());
        let styles = [paragraph.style].into_iter().chain(style).flat_map(|it| self.lineage(it));
        let mut run = Run::default();
        for (code, value) in styles.map(|style| style.of_runs).chain(own).flat_map(each_setting) {
            let (byte, number) = (value.at(0).u8().unwrap_or(0), value.at(0).short().unwrap_or(0));
            // From 0x80 on, it is as the style has it, or the opposite.
            let switch = |was: bool| (byte & 1 == 1) ^ (byte >= 0x80 && was);
            let font = || self.fonts.get(number).copied().unwrap_or_default();
            match code {
                0x0800 => run.deleted = switch(false),
                0x0801 => run.inserted = switch(false),
                0x080a => run.is_object = switch(false),
                0x0837 => run.look.struck = switch(run.look.struck),
                0x2a53 => run.look.struck |= switch(false),
                0x083c => run.look.hidden = switch(run.look.hidden),
                0x2a0c => run.look.highlight = numbered_ink(byte.into()),
                0x2a42 => run.look.ink = numbered_ink(byte.into()),
                0x6870 => run.look.ink = ink(value),
                0xca71 => run.look.shade = shade(value),
                0x4866 if is_old_shade(value.0) => run.look.shade = Ink::Other,
                // In half points.
                0x4a43 => run.look.has_no_size = matches!(number, 1 | 2),
                0x2a48 => run.look.script = Script::numbered(byte),
                0x4a4f => run.look.font = font(),
                0x4804 | 0x4863 => run.editor = number,
                0x6a03 => run.data = value.at(0).long(),
                0x6a09 => run.symbol = value.at(2).u16().map(|sign| (font(), sign)),
                _ => {}
            }
        }
        run
    }

    /// The font that some settings name.
    pub fn font(&self, settings: Bytes) -> Font {
        self.run(&Paragraph::default(), [settings, Bytes::default()]).look.font
    }
}

fn ink(mut colour: Bytes) -> Ink {
    match colour.u32() {
        Some(0) => Ink::Black,
        Some(colour) if colour & 0xfff8_f8f8 == 0x00f8_f8f8 => Ink::White,
        Some(0xff00_0000..) | None => Ink::Automatic,
        Some(_) => Ink::Other,
    }
}

/// Of the sixteen that Word 97 has.
fn numbered_ink(number: usize) -> Ink {
    match number {
        0 => Ink::Automatic,
        1 => Ink::Black,
        8 => Ink::White,
        _ => Ink::Other,
    }
}

/// It has the colour of a pattern, the colour behind that, and the pattern.
fn shade(bytes: Bytes) -> Ink {
    let (behind, has_pattern) = (ink(bytes.at(4)), matches!(bytes.at(8).u16(), Some(1..=0xfffe)));
    if has_pattern && !behind.shows_on_white() { Ink::Other } else { behind }
}

/// Whether the same three, as Word 97 packs them into two bytes, show.
fn is_old_shade(bytes: &[u8]) -> bool {
    let packed = Bytes(bytes).short().filter(|it| *it != 0xffff).unwrap_or(0);
    packed >> 10 != 0 || numbered_ink(packed >> 5 & 0x1f).shows_on_white()
}

fn style(bytes: Bytes<'_>, name_at: usize) -> Option<Style<'_>> {
    let kind_and_parent = bytes.at(2).short()?;
    let mut rest = bytes.at(name_at + 4 + 2 * bytes.at(name_at).short()?);
    let mut next = || {
        let size = rest.short()?;
        let settings = rest.take(size);
        rest.take(size % 2);
        settings
    };
    let of_paragraphs = if kind_and_parent & 0xf == 1 { next()?.at(2) } else { Bytes::default() };
    Some(Style { parent: Some(kind_and_parent >> 4), of_paragraphs, of_runs: next()? })
}
