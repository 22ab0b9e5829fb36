//! Takes note of what a page draws.

use encoding_rs::{Encoding, WINDOWS_1252};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
    font::{Glyph, GlyphRun},
    hayro_cmap::BfString,
    hayro_syntax::object::{self, Dict},
    kurbo::{Affine, BezPath, Point, Vec2},
};

/// A glyph is measured in thousandths of its font's size.
const EM: f64 = 1000.0;
/// More than the rules and backgrounds of an empty page have, fewer than one word in outlines.
const DRAWING_STROKES: usize = 40;

/// A glyph, or several that together stand for some text.
pub struct Letter {
    pub text: String,
    pub start: Point,
    pub end: Point,
    /// Of length 1, along the line.
    pub direction: Vec2,
    pub size: f64,
}

#[derive(Default)]
pub struct Page {
    /// In the order of drawing.
    pub letters: Vec<Letter>,
    /// How many glyphs do not say what text they are.
    pub unknown: usize,
    /// The area of its pictures.
    pub pictured: f64,
    strokes: usize,
    /// Text recognition lays invisible text over a scan.
    recognised: bool,
    /// The open spans: where each began, and the text that it has in place of its glyphs' own.
    spans: Vec<(usize, Option<String>)>,
}

impl Page {
    pub fn is_drawn_on(&self) -> bool {
        self.pictured > 0.0 || self.strokes > DRAWING_STROKES
    }

    pub fn is_unrecognised(&self, few_letters: usize) -> bool {
        !self.recognised && self.letters.len() < few_letters
    }

    fn add(&mut self, glyph: &Glyph, transform: Affine) {
        let text = match glyph.as_unicode() {
            Some(BfString::Char(letter)) => letter.to_string(),
            Some(BfString::String(letters)) => letters,
            None => String::new(),
        };
        let text = text.replace(|letter: char| letter.is_control() && !letter.is_whitespace(), "");
        if text.is_empty() && self.spans.iter().all(|(_, actual)| actual.is_none()) {
            self.unknown += 1;
        }
        let advance = match glyph {
            Glyph::Outline(glyph) => glyph.advance_width(),
            Glyph::Type3(glyph) => glyph.advance_width(),
        };
        let start = transform * Point::ZERO;
        self.letters.push(Letter {
            text,
            start,
            end: transform * Point::new(advance.map_or(EM / 2.0, f64::from), 0.0),
            direction: (transform * Point::new(EM, 0.0) - start).normalize(),
            size: (transform * Point::new(0.0, EM)).distance(start),
        });
    }
}

impl<'a> Device<'a> for Page {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        self.recognised |= matches!(mode, DrawMode::Invisible);
        for glyph in run.glyphs() {
            self.add(glyph, props.transform * glyph.transform());
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = f64::from(image.width()) * f64::from(image.height());
        self.pictured += pixels * props.transform.determinant().abs();
    }

    fn draw_path(&mut self, path: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.strokes += path.elements().len();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|found| found.get::<object::String>(b"ActualText"));
        let actual = actual.map(|text| {
            let bytes = text.as_bytes();
            let encoding = Encoding::for_bom(bytes).map_or(WINDOWS_1252, |(marked, _)| marked);
            encoding.decode(bytes).0.into_owned()
        });
        self.spans.push((self.letters.len(), actual));
    }

    fn end_marked_content(&mut self) {
        if let Some((from, Some(text))) = self.spans.pop()
            && let Some(end) = self.letters.last().map(|last| last.end)
        {
            self.letters.truncate(from + 1);
            if let Some(first) = self.letters.get_mut(from) {
                (first.text, first.end) = (text, end);
            }
        }
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
