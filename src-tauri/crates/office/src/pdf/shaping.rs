//! Text as glyphs, and glyphs as lines. All measures are in ems.

use std::ops::Range;

use rustybuzz::{BufferClusterLevel, Direction, UnicodeBuffer};
use unicode_bidi::{BidiInfo, Level};
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::fonts::{Fonts, is_unseen};
use crate::blocks::{Look, Text, plain};

#[derive(Clone)]
pub struct Glyph {
    pub font: usize,
    /// In the PDF.
    pub number: u16,
    /// What the font says, and how far the next glyph is.
    pub width: f32,
    pub advance: f32,
    pub offset: (f32, f32),
    /// The index of its run.
    pub look: usize,
    byte: usize,
    level: Level,
    is_space: bool,
}

pub struct Shaped {
    pub looks: Vec<Look>,
    pub is_right_to_left: bool,
    /// In the order of reading.
    glyphs: Vec<Glyph>,
    /// The glyphs between two places where a line may end, and whether it must end after them.
    words: Vec<(Range<usize>, bool)>,
}

impl Shaped {
    pub fn of(text: &Text, fonts: &mut Fonts) -> Self {
        let whole = plain(text);
        let order = BidiInfo::new(&whole, None);
        // Each letter's byte, and what must be the same for letters to be shaped together.
        let (mut letters, mut byte) = (Vec::<(usize, char, (usize, usize, Level))>::new(), 0);
        for (index, run) in text.iter().enumerate() {
            for letter in run.text.chars() {
                let before = letters.last().filter(|_| is_unseen(letter)).map(|it| it.2.0);
                let level = order.levels[byte];
                let font =
                    before.unwrap_or_else(|| fonts.choose(letter, &run.look, level.is_rtl()));
                letters.push((byte, letter, (font, index, level)));
                byte += letter.len_utf8();
            }
        }
        letters.retain(|it| !matches!(it.1, '\n' | '\u{2028}' | '\u{2029}'));
        let mut glyphs = Vec::new();
        for item in letters.chunk_by(|one, next| one.2 == next.2) {
            let (font, look, level) = item[0].2;
            let mut buffer = UnicodeBuffer::new();
            (0..).zip(item).for_each(|(index, it)| buffer.add(it.1, index));
            buffer.set_cluster_level(BufferClusterLevel::MonotoneCharacters);
            buffer.set_flags(rustybuzz::BufferFlags::REMOVE_DEFAULT_IGNORABLES);
            buffer.set_direction(if level.is_rtl() {
                Direction::RightToLeft
            } else {
                Direction::LeftToRight
            });
            let used = &mut fonts.0[font];
            let shaped = rustybuzz::shape(&used.face, &[], buffer);
            let mut made: Vec<_> =
                shaped.glyph_infos().iter().zip(shaped.glyph_positions()).collect();
            if level.is_rtl() {
                made.reverse();
            }
            let em = |units: i32| units as f32 / used.face.units_per_em() as f32;
            for (index, (info, place)) in made.iter().enumerate() {
                let first = info.cluster as usize;
                let end = made.get(index + 1).map_or(item.len(), |it| it.0.cluster as usize);
                let (id, number) = (info.glyph_id as u16, used.glyphs.remap(info.glyph_id as u16));
                let meaning = item[first..end.max(first)].iter().map(|it| it.1);
                let meaning: String = meaning.filter(|it| !is_unseen(*it)).collect();
                if !meaning.is_empty() {
                    used.meanings.entry(number).or_insert(meaning.replace('\u{a0}', " "));
                }
                let width = used.face.glyph_hor_advance(rustybuzz::ttf_parser::GlyphId(id));
                glyphs.push(Glyph {
                    width: em(width.unwrap_or(0).into()),
                    advance: em(place.x_advance),
                    offset: (em(place.x_offset), em(place.y_offset)),
                    byte: item[first].0,
                    is_space: item[first].1 == ' ',
                    font,
                    number,
                    look,
                    level,
                });
            }
        }
        let mut from = 0;
        let words = linebreaks(&whole).map(|(byte, kind)| {
            let to = glyphs.partition_point(|it| it.byte < byte);
            (std::mem::replace(&mut from, to)..to, kind == BreakOpportunity::Mandatory)
        });
        Self {
            words: words.collect(),
            looks: text.iter().map(|run| run.look.clone()).collect(),
            is_right_to_left: order.paragraphs.first().is_some_and(|it| it.level.is_rtl()),
            glyphs,
        }
    }

    /// Without the spaces at its end.
    fn trimmed(&self, glyphs: Range<usize>) -> &[Glyph] {
        let all = &self.glyphs[glyphs];
        &all[..all.iter().rposition(|it| !it.is_space).map_or(0, |it| it + 1)]
    }

    pub fn width(&self, glyphs: Range<usize>) -> f32 {
        self.trimmed(glyphs).iter().map(|it| it.advance).sum()
    }

    /// That of its widest word, and that of its widest line if none is wrapped.
    pub fn widths(&self) -> (f32, f32) {
        let words = self.words.iter().map(|it| self.width(it.0.clone())).fold(0.0, f32::max);
        let lines = self.words.split_inclusive(|it| it.1);
        let lines = lines.map(|line| self.width(line[0].0.start..line[line.len() - 1].0.end));
        (words, lines.fold(0.0, f32::max))
    }

    /// A word that is wider than a line is broken.
    pub fn lines(&self, room: f32) -> Vec<Range<usize>> {
        let (mut lines, mut start, room) = (Vec::new(), 0, room + 0.001);
        for (word, ends_line) in &self.words {
            if start < word.start && self.width(start..word.end) > room {
                lines.push(std::mem::replace(&mut start, word.start)..word.start);
            }
            if self.width(word.clone()) > room {
                for next in word.start + 1..word.end {
                    if self.glyphs[next].advance > 0.0 && self.width(start..next + 1) > room {
                        lines.push(std::mem::replace(&mut start, next)..next);
                    }
                }
            }
            if *ends_line {
                lines.push(std::mem::replace(&mut start, word.end)..word.end);
            }
        }
        lines
    }

    /// From left to right.
    pub fn ordered(&self, line: Range<usize>) -> Vec<&Glyph> {
        let glyphs = self.trimmed(line);
        let levels: Vec<_> = glyphs.iter().map(|it| it.level).collect();
        BidiInfo::reorder_visual(&levels).into_iter().map(|index| &glyphs[index]).collect()
    }
}
