//! What text a glyph stands for, also where its font does not say, or says what it does not draw.

use city_documents::SymbolFont;
use compact_str::{CompactString, ToCompactString};
use hayro::{
    hayro_interpret::{InterpreterSettings, font, hayro_cmap::BfString},
    hayro_syntax::{
        object::{Dict, Name, ObjRef, Stream},
        page::Resources,
    },
    kurbo::Shape,
};
use hayro_font::{FontCache, FontGlyph};
use rustc_hash::{FxHashMap, FxHashSet};

use super::canvas::Glyph;
use crate::layout::UNKNOWN;

/// Signs whose shapes no letter has.
const TELLING: &str = ".,-\"'";

#[derive(Default)]
pub struct Fonts {
    known: Vec<Font>,
    by_key: FxHashMap<u128, usize>,
    glyphs: FxHashMap<(font::GlyphIdentifier, u32), (CompactString, Option<usize>)>,
    /// The glyphs of the symbol fonts of Type 1, which do not give their font's name.
    signs: FxHashMap<font::GlyphIdentifier, SymbolFont>,
    /// The fonts and forms that were looked at for those.
    searched: FxHashSet<ObjRef>,
}

struct Font {
    symbols: Option<SymbolFont>,
    /// For each of [`TELLING`] that was drawn, whether it has its shape.
    fits: [Option<bool>; TELLING.len()],
}

impl Fonts {
    /// Takes note of the symbol fonts that a page, or a form on it, may use.
    pub fn learn(&mut self, resources: &Resources) {
        let mut is_new =
            |all: &Dict, name: &Name| all.get_ref(name).is_none_or(|id| self.searched.insert(id));
        let Resources { fonts, x_objects, .. } = resources;
        let new_fonts: Vec<_> = fonts.keys().filter(|name| is_new(fonts, name)).collect();
        let forms: Vec<_> = x_objects.keys().filter(|name| is_new(x_objects, name)).collect();
        for font in new_fonts.iter().filter_map(|name| fonts.get::<Dict>(name)) {
            self.signs.extend(signs(&font).unwrap_or_default());
        }
        for form in forms.iter().filter_map(|name| x_objects.get::<Stream>(name)) {
            self.learn(&Resources::new(form.dict().get("Resources").unwrap_or_default()));
        }
    }

    /// The glyph's text, and its font's number.
    pub fn read(&mut self, glyph: &font::Glyph) -> (CompactString, Option<usize>) {
        let key = match glyph {
            // A font that stands in for others lacks many of their letters, and draws them alike.
            font::Glyph::Outline(glyph) if glyph.glyph_id() != font::GlyphId::NOTDEF => {
                Some((glyph.identifier(), glyph.char_code()))
            }
            _ => None,
        };
        if let Some(known) = key.as_ref().and_then(|key| self.glyphs.get(key)) {
            return known.clone();
        }
        let font = self.of(glyph);
        let read = (self.text(font, glyph), font);
        self.glyphs.extend(key.map(|key| (key, read.clone())));
        read
    }

    /// Only a font that the file holds can be wrong about its letters.
    fn of(&mut self, glyph: &font::Glyph) -> Option<usize> {
        let font::Glyph::Outline(glyph) = glyph else { return None };
        let data = glyph.font_data()?;
        Some(*self.by_key.entry(data.cache_key).or_insert_with(|| {
            let symbols = data.postscript_name.as_deref().and_then(symbol_font);
            self.known.push(Font { symbols, fits: Default::default() });
            self.known.len() - 1
        }))
    }

    fn text(&mut self, font: Option<usize>, glyph: &font::Glyph) -> CompactString {
        let letter = match glyph.as_unicode() {
            Some(BfString::Char(letter)) => Some(letter),
            Some(BfString::String(letters)) => {
                let letters = letters.chars().map(|it| if it.is_whitespace() { ' ' } else { it });
                return letters.filter(|letter| !letter.is_control()).collect();
            }
            None => None,
        };
        let font = font.map(|at| &mut self.known[at]);
        let symbols = font.as_ref().and_then(|font| font.symbols).or_else(|| match glyph {
            font::Glyph::Outline(glyph) => self.signs.get(&glyph.identifier()).copied(),
            font::Glyph::Type3(_) => None,
        });
        let sign = |symbols: Option<SymbolFont>, code: u32| symbols?.sign(code as u8);
        let letter = match letter.map(u32::from) {
            // With no name to go by, the bullet is Symbol's and the boxes and ticks are Wingdings'.
            Some(0xf0b7) => Some('•'),
            Some(code @ (0xf020 | 0xf06f | 0xf0a7 | 0xf0a8 | 0xf0d8 | 0xf0fb..=0xf0fe)) => {
                sign(symbols.or(Some(SymbolFont::Wingdings)), code)
            }
            Some(code @ 0xf020..=0xf0ff) => sign(symbols, code),
            Some(0xe000..=0xf8ff) => None,
            Some(code @ 0x21..=0xff) if symbols.is_some_and(|it| it != SymbolFont::Symbol) => {
                sign(symbols, code)
            }
            // Symbol has no Latin letters, whatever the file says.
            Some(code @ (0x41..=0x5a | 0x61..=0x7a)) if symbols.is_some() => sign(symbols, code),
            Some(code @ 0xa1..=0xff)
                if symbols.zip(letter).is_some_and(|(font, it)| !font.has(it)) =>
            {
                sign(symbols, code)
            }
            None if (0x20..=0xff).contains(&glyph.char_code()) => sign(symbols, glyph.char_code()),
            _ => letter.filter(|letter| !letter.is_control() || letter.is_whitespace()),
        };
        match (letter, glyph) {
            (Some('\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'), _) => {
                CompactString::default()
            }
            (Some(letter), font::Glyph::Outline(glyph)) => {
                if let Some((font, at)) =
                    font.zip(TELLING.bytes().position(|it| char::from(it) == letter))
                {
                    font.fits[at].get_or_insert_with(|| has_shape(letter, glyph));
                }
                letter.to_compact_string()
            }
            (Some(letter), _) => letter.to_compact_string(),
            (None, font::Glyph::Outline(glyph))
                if glyph.font_data().is_some() && glyph.outline().is_empty() =>
            {
                " ".into()
            }
            (None, _) => UNKNOWN.into(),
        }
    }

    /// A font that draws a letter where it claims a full stop is wrong about its other glyphs too.
    pub fn blot_out_junk(&self, glyphs: &mut [Glyph]) {
        let count = |font: &Font, fits| font.fits.iter().filter(|it| **it == Some(fits)).count();
        let junk: Vec<_> =
            self.known.iter().map(|font| count(font, false) > count(font, true)).collect();
        for glyph in glyphs.iter_mut().filter(|glyph| glyph.font.is_some_and(|font| junk[font])) {
            glyph.letter.text = UNKNOWN.into();
        }
    }
}

fn symbol_font(postscript_name: &str) -> Option<SymbolFont> {
    let family = postscript_name.split(['-', ',']).next()?;
    let font = SymbolFont::named(&family.replace("Wingdings2", "Wingdings 2"));
    (!matches!(font, SymbolFont::Ordinary | SymbolFont::Ornaments)).then_some(font)
}

/// The glyphs of a symbol font of Type 1 that the file holds.
fn signs(dict: &Dict) -> Option<Vec<(font::GlyphIdentifier, SymbolFont)>> {
    let symbols = symbol_font(dict.get::<Name>("BaseFont")?.as_str().rsplit('+').next()?)?;
    let about = dict.get::<Dict>("FontDescriptor")?;
    let is_held = about.contains_key("FontFile") || about.contains_key("FontFile3");
    dict.get::<Name>("Subtype").filter(|kind| is_held && kind.as_str() == "Type1")?;
    let InterpreterSettings { font_resolver, cmap_resolver, .. } = InterpreterSettings::default();
    let font = FontCache::new().font(dict, &font_resolver, &cmap_resolver)?;
    let signs = (0..=255).filter_map(|code| match font.glyph(font.map_code(code), code) {
        FontGlyph::Outline(glyph) => Some((glyph.identifier(), symbols)),
        FontGlyph::Type3(_) => None,
    });
    Some(signs.collect())
}

fn has_shape(sign: char, glyph: &font::OutlineGlyph) -> bool {
    let bounds = glyph.outline().bounding_box();
    match sign {
        '"' | '\'' => bounds.y0 > 150.0 || bounds.is_zero_area(),
        _ => bounds.height() < 420.0,
    }
}
