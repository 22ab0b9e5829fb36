//! One page, from what it draws to what a person reads on it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use city_documents::Unread;
use hayro::{
    hayro_interpret::{
        Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent,
        TransformExt, interpret_page,
    },
    hayro_syntax::{object::Dict, page::Page as Source},
    kurbo::{Affine, Line, Rect, Vec2},
};
use image::RgbImage;

use super::{
    annotations::{self, Annotation},
    canvas::Canvas,
    fields,
    fonts::Fonts,
    hidden, minuses, strikes, ticks,
};
use crate::{
    Recogniser,
    layout::{self, Letter, UNKNOWN},
    recognition::Strip,
};

/// What the pages of one file share.
pub struct Pages<'a> {
    cache: InterpreterCache<'a>,
    fonts: Fonts,
    font_failed: Arc<AtomicBool>,
    /// The form asks that its fields be drawn anew from their values.
    redraws_fields: bool,
}

pub struct Page {
    letters: Vec<Letter>,
    rules: Vec<Line>,
    comments: Vec<String>,
    /// From the page as it is shown to the letters' places, in which most text is level.
    turn: Affine,
    /// A key for each picture or drawing that may show words.
    pub art: Vec<u128>,
    /// Some of its text is in a font that does not say what its letters are.
    pub is_unclear: bool,
    pub hides_text: bool,
    pub attached: Vec<String>,
}

impl<'a> Pages<'a> {
    pub fn new(catalog: &Dict) -> Self {
        let form = catalog.get::<Dict>(b"AcroForm").unwrap_or_default();
        Self {
            cache: InterpreterCache::new(),
            fonts: Fonts::default(),
            font_failed: Arc::default(),
            redraws_fields: form.get(b"NeedAppearances").unwrap_or(false),
        }
    }

    pub fn read(&mut self, source: &Source<'a>) -> Page {
        let mut turn = Affine::IDENTITY;
        let mut canvas = self.draw(source, turn);
        if let Some(direction) = sideways(&canvas) {
            turn = Affine::rotate(-direction.atan2());
            canvas = self.draw(source, turn);
        }
        let annotations = annotations::on(source, turn * source.initial_transform(true).to_kurbo());
        canvas.forget_marks(|point| {
            annotations.iter().any(|it| it.is_see_through() && it.area.contains(point))
        });
        self.fonts.blot_out_junk(&mut canvas.glyphs);
        fields::fill(&mut canvas, &annotations, self.redraws_fields);
        let seen = hidden::leave_out(&mut canvas);
        let mut letters = seen.letters;
        ticks::add(&mut letters, &mut canvas.shapes);
        minuses::add(&mut letters, &mut canvas.shapes.rules);
        strikes::mark(&mut letters, &canvas.shapes.rules, &annotations);
        Page {
            comments: annotations.iter().filter_map(|it| it.comment(&letters)).collect(),
            is_unclear: self.font_failed.swap(false, Ordering::Relaxed)
                || seen.has_clear_ink
                || letters.iter().any(|letter| letter.text == UNKNOWN),
            art: canvas.shapes.art(&letters),
            letters,
            rules: canvas.shapes.rules,
            turn,
            hides_text: seen.hides_text,
            attached: annotations.iter().filter_map(Annotation::file).collect(),
        }
    }

    /// What [`fields::fill`] gives, on the page as it is shown.
    pub fn typed(&mut self, source: &Source<'a>) -> Vec<(Rect, String)> {
        let annotations = annotations::on(source, source.initial_transform(true).to_kurbo());
        fields::fill(&mut self.draw(source, Affine::IDENTITY), &annotations, self.redraws_fields)
    }

    fn draw(&mut self, source: &Source<'a>, turn: Affine) -> Canvas {
        let (width, height) = source.render_dimensions();
        let area = turn.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
        let transform = turn * source.initial_transform(true).to_kurbo();
        let failed = Arc::clone(&self.font_failed);
        let warning_sink = Arc::new(move |warning| {
            failed.fetch_or(
                matches!(warning, InterpreterWarning::UnsupportedFont),
                Ordering::Relaxed,
            );
        });
        let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
        self.fonts.learn(source.resources());
        let mut canvas = Canvas::new(area, std::mem::take(&mut self.fonts));
        for render_content in [RenderContent::PAGE, RenderContent::ANNOTATIONS] {
            if render_content == RenderContent::ANNOTATIONS {
                if !source.raw().contains_key(b"Annots") {
                    break;
                }
                canvas.begin_annotations();
            }
            let settings = InterpreterSettings { render_content, ..settings.clone() };
            let mut context = Context::new(transform, area, &self.cache, source.xref(), settings);
            interpret_page(source, &mut context, &mut canvas);
        }
        self.fonts = std::mem::take(&mut canvas.fonts);
        canvas
    }
}

/// The direction of most of the text, if that is up, down or backwards.
fn sideways(canvas: &Canvas) -> Option<Vec2> {
    [(0.0, 1.0), (0.0, -1.0), (-1.0, 0.0)].map(Vec2::from).into_iter().find(|way| {
        let along = canvas.glyphs.iter().filter(|glyph| glyph.letter.direction.dot(*way) > 0.9);
        along.count() * 2 > canvas.glyphs.len()
    })
}

impl Page {
    /// In the order in which they were drawn, on the page as it is shown.
    pub fn letters_as_shown(&self) -> Vec<Letter> {
        let back = self.turn.inverse();
        self.letters.iter().map(|letter| letter.moved(back)).collect()
    }

    pub fn text(&self) -> String {
        let mut text = layout::text(&self.letters, &self.rules);
        if !text.contains(char::is_alphanumeric) && text.contains(UNKNOWN) {
            text.clear();
        }
        for comment in &self.comments {
            text.extend([if text.is_empty() { "" } else { "\n" }, comment]);
        }
        text
    }

    /// Adds the words that only its picture shows. Tells whether any writing is still unread.
    pub fn complete(
        &mut self,
        picture: RgbImage,
        scale: f64,
        recogniser: &Recogniser,
    ) -> Result<bool, Unread> {
        let to_page = self.turn * Affine::scale(1.0 / scale);
        let to_picture = to_page.inverse();
        // A word with one unknown letter is recognised as a whole, if the model has its script.
        let words = self.letters.chunk_by(|this, next| {
            !this.is_blank() && !next.is_blank() && this.end.distance(next.start) < 0.15 * this.size
        });
        let (mut known, mut unclear) = (Vec::new(), Vec::new());
        for word in words {
            let is_unclear = word.iter().any(|letter| letter.text == UNKNOWN)
                && word.iter().all(|letter| {
                    letter.text.is_ascii() || !letter.text.contains(char::is_alphabetic)
                });
            if is_unclear { &mut unclear } else { &mut known }.extend_from_slice(word);
        }
        let inked = |letters: &[Letter]| -> Vec<_> {
            letters.iter().filter(|it| !it.is_blank()).map(|it| it.moved(to_picture)).collect()
        };
        let (known_ink, unclear_ink) = (inked(&known), inked(&unclear));
        let sighting = recogniser.look(picture, |strip| {
            has_room(strip, &known_ink) || unclear_ink.iter().any(|it| strip.contains(it.middle()))
        })?;
        let mut words: Vec<_> = sighting.letters.iter().map(|word| word.moved(to_page)).collect();
        words.retain(|word| {
            !known.iter().any(|it| !it.is_blank() && (word.holds(it) || it.holds(word)))
        });
        unclear.retain(|letter| !words.iter().any(|word| word.widened(0.3).holds(letter)));
        let unread = sighting.illegible > 0 || unclear.iter().any(|letter| letter.text == UNKNOWN);
        self.letters = [known, unclear, words].concat();
        Ok(unread)
    }
}

/// Whether the strip has room for a word beside the letters that are known to be in it.
fn has_room(strip: &Strip, known: &[Letter]) -> bool {
    let along = |point| strip.direction.dot(point - strip.at(0.0, 0.0));
    let inside = known.iter().filter(|letter| strip.contains(letter.middle()));
    let mut spans: Vec<_> = inside.map(|it| (along(it.start), along(it.end))).collect();
    spans.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let ends = [0.0].into_iter().chain(spans.iter().map(|(from, to)| from.max(*to)));
    let starts = spans.iter().map(|(from, to)| from.min(*to)).chain([strip.length]);
    spans.is_empty() || ends.zip(starts).any(|(end, start)| start - end > 1.2 * strip.height)
}
