//! Takes note of what a page draws, and in what order.

use hayro::{
    hayro_interpret::{
        BlendMode, CacheKey, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint,
        SoftMask,
        font::{self, GlyphRun},
        hayro_cmap::WritingMode,
    },
    hayro_syntax::object::Dict,
    kurbo::{Affine, BezPath, Point, Rect, Shape},
};

use super::{
    annotations::text_in,
    fonts::Fonts,
    shapes::{self, Colour, Fill, Shapes},
};
use crate::layout::{Letter, Look, UNKNOWN};

/// A glyph is measured in thousandths of its font's size.
const EM: f64 = 1000.0;

pub struct Glyph {
    pub letter: Letter,
    pub ink: Ink,
    /// The part of the page that it may be drawn on.
    pub clip: Rect,
    /// How many areas were filled before it.
    pub layer: usize,
    pub font: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Solid(Colour),
    /// A pattern, or a colour that blends with what is beneath.
    Mixed,
    Clear,
}

/// What holds for all that is drawn until it is taken back.
#[derive(Clone, Copy)]
struct Clip {
    bounds: Rect,
    is_rectangle: bool,
}

pub struct Canvas {
    pub glyphs: Vec<Glyph>,
    pub shapes: Shapes,
    pub fonts: Fonts,
    /// The first glyph and the first area that an annotation drew.
    pub annotated: (usize, usize),
    clip: Clip,
    outer_clips: Vec<Clip>,
    /// The opacity of each open group, with those around it.
    groups: Vec<f32>,
    /// The open spans: where each began, and the text that it has in place of its glyphs' own.
    spans: Vec<(usize, Option<String>)>,
}

impl Canvas {
    pub fn new(page: Rect, fonts: Fonts) -> Self {
        Self {
            glyphs: Vec::with_capacity(4096),
            shapes: Shapes::new(page),
            fonts,
            annotated: (usize::MAX, usize::MAX),
            clip: Clip { bounds: page, is_rectangle: true },
            outer_clips: Vec::new(),
            groups: Vec::new(),
            spans: Vec::new(),
        }
    }

    pub fn begin_annotations(&mut self) {
        self.annotated = (self.glyphs.len(), self.shapes.areas.len());
        self.clip = Clip { bounds: self.shapes.page, is_rectangle: true };
        self.spans.clear();
    }

    /// What an annotation filled at such a point covers nothing.
    pub fn forget_marks(&mut self, is_there: impl Fn(Point) -> bool) {
        for area in self.shapes.areas.iter_mut().skip(self.annotated.1) {
            if is_there(area.bounds.center()) {
                area.fill = Fill::Mixed;
            }
        }
    }

    /// What is masked or blended counts as half opaque.
    fn opacity(&self, own: f32, is_plain: bool) -> f32 {
        own * self.groups.last().unwrap_or(&1.0) * if is_plain { 1.0 } else { 0.5 }
    }

    fn ink(&self, props: &DrawProps) -> Ink {
        let Paint::Color(colour) = &props.paint else { return Ink::Mixed };
        let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
        let is_plain = props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        match self.opacity(f32::from(alpha) / 255.0, is_plain) {
            ..0.01 => Ink::Clear,
            0.97.. => Ink::Solid([red, green, blue]),
            _ => Ink::Mixed,
        }
    }

    fn narrow(&mut self, bounds: Rect, is_rectangle: bool) {
        self.outer_clips.push(self.clip);
        self.clip.bounds = self.clip.bounds.intersect(bounds);
        self.clip.is_rectangle &= is_rectangle;
    }
}

impl<'a> Device<'a> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(first) = run.glyphs().first() else { return };
        let ink = if matches!(mode, DrawMode::Invisible) { Ink::Clear } else { self.ink(&props) };
        let frame = props.transform * first.transform();
        let [across, up] =
            [(EM, 0.0), (0.0, EM)].map(|it| frame * Point::from(it) - frame * Point::ZERO);
        let is_upright = run.writing_mode() == WritingMode::Vertical;
        let direction = if is_upright { -up } else { across }.normalize();
        let mut size = across.normalize().cross(up).abs();
        if !(size.is_normal() && direction.is_finite()) {
            return;
        }

        let from = self.glyphs.len();
        for glyph in run.glyphs() {
            let advance = match &**glyph {
                font::Glyph::Outline(glyph) => glyph.advance_width(),
                font::Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let frame: Affine = props.transform * glyph.transform();
            let mut start = frame * Point::ZERO;
            let mut end = frame * Point::new(advance.map_or(EM / 2.0, f64::from), 0.0);
            if is_upright {
                (start, end) = (start + up * 0.88, start - up * 0.12);
            }
            let (text, font) = self.fonts.read(glyph);
            let letter = Letter { text, start, end, direction, size, look: Look::Plain };
            if start.is_finite() && end.is_finite() {
                self.glyphs.push(Glyph {
                    letter,
                    ink,
                    clip: self.clip.bounds,
                    layer: self.shapes.areas.len(),
                    font,
                });
            }
        }
        // A font that the file draws itself may have any scale, so its widths tell its size.
        if let (font::Glyph::Type3(_), drawn @ [_, ..]) = (&**first, &mut self.glyphs[from..]) {
            let width = drawn.iter().map(|it| it.letter.start.distance(it.letter.end)).sum::<f64>()
                / drawn.len() as f64;
            if width > 0.0 && !(0.15..1.5).contains(&(width / size)) {
                size = 2.0 * width;
                for glyph in drawn {
                    glyph.letter.size = size;
                }
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let is_plain = props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        let is_opaque = self.opacity(1.0, is_plain) > 0.97
            && self.clip.is_rectangle
            && shapes::is_level(props.transform)
            && matches!(&image, Image::Raster(raster)
                if !["SMask", "Mask", "SMaskInData"].iter().any(|key| raster.stream().dict().contains_key(key)));
        let bounds = props.transform.transform_rect_bbox(pixels).intersect(self.clip.bounds);
        self.shapes.add_picture(bounds, image.cache_key(), is_opaque);
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let fill = match self.ink(&props) {
            Ink::Clear => return,
            Ink::Solid(colour) if self.clip.is_rectangle => Fill::Solid(colour),
            _ => Fill::Mixed,
        };
        self.shapes.add_path(props.transform * path, props.transform, mode, fill, self.clip.bounds);
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|found| text_in(found, "ActualText"));
        self.spans.push((self.glyphs.len(), actual));
    }

    fn end_marked_content(&mut self) {
        let Some((from, Some(text))) = self.spans.pop() else { return };
        let Some(glyphs @ [first, ..]) = self.glyphs.get(from..) else { return };
        let (first, last) = (&first.letter, &glyphs[glyphs.len() - 1].letter);
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        let drawn: String = glyphs.iter().map(|glyph| glyph.letter.text.as_str()).collect();
        // It is for readers who cannot see, so it gives way where the glyphs plainly say otherwise.
        let stands = drawn.contains(UNKNOWN)
            || first.direction.cross(last.start - first.start).abs() < first.size
                && !text.trim_matches(['\u{ad}', '\u{200b}', ' ']).is_empty()
                && (digits(&drawn).is_empty() || !drawn.is_ascii());
        if stands {
            let ends = glyphs.iter().map(|glyph| glyph.letter.end);
            let end = ends
                .max_by(|one, other| first.direction.dot(*one - *other).total_cmp(&0.0))
                .unwrap_or(last.end);
            self.glyphs.truncate(from + 1);
            let glyph = &mut self.glyphs[from];
            (glyph.letter.text, glyph.letter.end, glyph.font) = (text.into(), end, None);
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.narrow(clip.path.bounding_box(), shapes::is_rectangle(clip.path.elements()));
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.narrow(rect.abs(), true);
    }

    fn pop_clip(&mut self) {
        self.clip = self.outer_clips.pop().unwrap_or(self.clip);
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
    ) {
        self.groups.push(self.opacity(opacity, mask.is_none() && blend == BlendMode::Normal));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }
}
