//! The fonts of a PDF. Ours have Latin, Greek, Cyrillic, Hebrew, Arabic and many signs; other
//! letters come from the computer's.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use city_documents::Refusal;
use dejavu::{sans_condensed, sans_mono};
use rustybuzz::{
    Face,
    ttf_parser::{self, Permissions},
};
use subsetter::GlyphRemapper;

use crate::blocks::Look;

const MAX_NAMED: usize = 10;
const CODE: usize = 4;

/// A font's file, and its index in that.
pub type Source = (Cow<'static, [u8]>, u32);

pub struct Font<'a> {
    pub source: &'a Source,
    pub face: Face<'a>,
    /// The glyphs that are used, which are numbered anew in the PDF.
    pub glyphs: GlyphRemapper,
    /// By those numbers, what each stands for.
    pub meanings: BTreeMap<u16, String>,
}

/// Each is there twice, since from right to left the glyph of `(` stands for `)`.
pub struct Fonts<'a>(pub Vec<Font<'a>>);

/// Enough fonts for these letters, or else the letters that none has.
pub fn sources(letters: impl Iterator<Item = char>) -> Result<Vec<Source>, Refusal> {
    let own = [
        sans_condensed::regular(),
        sans_condensed::bold(),
        sans_condensed::oblique(),
        sans_condensed::bold_oblique(),
        sans_mono::regular(),
    ];
    let mut sources: Vec<Source> = own.map(|it| (it.into(), 0)).into();
    let mut missing: BTreeSet<_> = letters.filter(|it| !is_unseen(*it)).collect();
    own.iter().for_each(|font| missing = &missing - &covered(font, 0, &missing));
    if missing.is_empty() {
        return Ok(sources);
    }
    let mut installed = fontdb::Database::new();
    installed.load_system_fonts();
    let upright = installed.faces().filter(|it| it.style == fontdb::Style::Normal);
    let offers = upright.filter_map(|face| {
        Some((
            face,
            installed.with_face_data(face.id, |font, index| covered(font, index, &missing))?,
        ))
    });
    let offers: Vec<_> = offers.filter(|it| !it.1.is_empty()).collect();
    while !missing.is_empty() {
        let best = offers.iter().max_by_key(|(face, has)| {
            let oddness = (face.weight.0.abs_diff(400), face.monospaced, &face.post_script_name);
            (has.intersection(&missing).count(), std::cmp::Reverse(oddness))
        });
        let Some((face, has)) = best.filter(|it| !it.1.is_disjoint(&missing)) else {
            let named =
                missing.iter().take(MAX_NAMED).map(|it| format!("{it} (U+{:04X})", *it as u32));
            return Err(Refusal::new(
                format!(
                    "no font on this computer can put these in a PDF: {}",
                    named.collect::<Vec<_>>().join(", ")
                ),
                "Write it without them, or save it as .docx, which keeps every letter.",
            ));
        };
        sources
            .extend(installed.with_face_data(face.id, |font, index| (font.to_vec().into(), index)));
        missing = &missing - has;
    }
    Ok(sources)
}

/// Those of the letters that a font has as outlines, if its maker lets it be embedded.
fn covered(font: &[u8], index: u32, letters: &BTreeSet<char>) -> BTreeSet<char> {
    let Ok(face) = ttf_parser::Face::parse(font, index) else { return BTreeSet::new() };
    let tables = face.tables();
    let is_pictures = tables.colr.is_some() || tables.sbix.is_some() || tables.cbdt.is_some();
    // macOS has a font that draws a box for every letter.
    let is_last_resort = face.glyph_index('\u{10fffd}').is_some();
    let is_usable = (tables.glyf.is_some() || tables.cff.is_some())
        && !is_pictures
        && !is_last_resort
        && face.permissions() != Some(Permissions::Restricted);
    letters.iter().copied().filter(|it| is_usable && has(&face, *it)).collect()
}

fn has(face: &ttf_parser::Face, letter: char) -> bool {
    face.glyph_index(letter).is_some_and(|it| it.0 != 0)
}

/// What steers other letters, and has no shape of its own.
pub fn is_unseen(letter: char) -> bool {
    matches!(letter, '\n' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

impl<'a> Fonts<'a> {
    pub fn of(sources: &'a [Source]) -> Self {
        let font = |source: &'a Source| {
            let face = Face::from_slice(&source.0, source.1)?;
            Some(Font { source, face, glyphs: GlyphRemapper::new(), meanings: BTreeMap::new() })
        };
        Self(sources.iter().chain(sources).filter_map(font).collect())
    }

    /// The font of that look if it has the letter, and else the nearest that does.
    pub fn choose(&self, letter: char, look: &Look, is_right_to_left: bool) -> usize {
        let weight = usize::from(look.bold);
        let wanted = if look.code { CODE } else { weight + 2 * usize::from(look.italic) };
        let mut all = [wanted, weight].into_iter().chain(0..self.0.len());
        let first = if is_right_to_left { self.0.len() / 2 } else { 0 };
        first + all.find(|it| has(&self.0[*it].face, letter)).unwrap_or(wanted)
    }
}
