//! Leaves out the letters that a person cannot see: cut off, covered, or in the paper's colour.

use hayro::kurbo::{Line, Point, Rect};

use super::{
    canvas::{Canvas, Glyph, Ink},
    shapes::{self, Area, Fill, PAPER},
};
use crate::layout::{Letter, Look};

/// In points. No screen or printer shows a smaller letter.
const SMALLEST: f64 = 0.9;
const BANDS: usize = 128;

pub struct Seen {
    pub letters: Vec<Letter>,
    pub hides_text: bool,
    /// Text with no ink may yet be seen, as the outline through which a pattern is painted.
    pub has_clear_ink: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Shown,
    /// The recognised text that is laid over a scan, or under it.
    Layer,
    CutOff,
    BlackedOut,
    Hidden,
}

/// The areas that reach into each level band of the page, so that a letter is tried on few.
struct Layers<'a> {
    page: Rect,
    areas: &'a [Area],
    bands: Vec<Vec<usize>>,
}

pub fn leave_out(canvas: &mut Canvas) -> Seen {
    let layers = Layers::new(canvas.shapes.page, &canvas.shapes.areas);
    let mut seen = Seen {
        letters: Vec::with_capacity(canvas.glyphs.len()),
        hides_text: false,
        has_clear_ink: false,
    };
    let mut lost = Vec::new();
    let mut before = Sight::Hidden;
    let mut cut: Option<(Point, Rect)> = None;
    for glyph in canvas.glyphs.drain(..) {
        let sight = layers.sight(&glyph);
        let Glyph { mut letter, ink, clip, .. } = glyph;
        if letter.is_blank() {
            seen.letters.extend((sight != Sight::CutOff).then_some(letter));
            continue;
        }
        match sight {
            // What is left of a number must not pass for all of it.
            Sight::Shown
                if cut.is_some_and(|(end, by)| {
                    by == clip && end.distance(letter.start) < 0.15 * letter.size
                }) =>
            {
                letter.text.insert(0, '…');
            }
            Sight::Shown => {}
            Sight::Layer => letter.look = Look::Recognised,
            Sight::BlackedOut => (letter.text, seen.hides_text) = ("█".into(), true),
            Sight::CutOff | Sight::Hidden => {
                let last = seen.letters.iter_mut().rfind(|last| !last.is_blank());
                if let Some(last) =
                    last.filter(|_| before == Sight::Shown && sight == Sight::CutOff)
                    && last.end.distance(letter.start) < 0.5 * letter.size
                {
                    last.text.push('…');
                    last.end = last.start.midpoint(last.end);
                    let up = last.direction.turn_90() * last.size;
                    canvas.shapes.rules.push(Line::new(last.end, last.end - up));
                }
                (before, cut) = (sight, (sight == Sight::CutOff).then_some((letter.end, clip)));
                lost.push((letter, ink));
                continue;
            }
        }
        (before, cut) = (sight, None);
        seen.letters.push(letter);
    }
    // Text is often drawn twice, for an outline or a shadow, and then nothing is lost with one.
    let is_shown = |lost: &Letter| {
        seen.letters.iter().any(|it| it.text.contains(&*lost.text) && it.holds(lost))
    };
    if let Some((_, ink)) =
        lost.iter().step_by(1 + lost.len() / 50).find(|(letter, _)| !is_shown(letter))
    {
        (seen.hides_text, seen.has_clear_ink) = (true, *ink == Ink::Clear);
    }
    seen
}

impl<'a> Layers<'a> {
    fn new(page: Rect, areas: &'a [Area]) -> Self {
        let mut layers = Self { page, areas, bands: vec![Vec::new(); BANDS] };
        for (at, area) in areas.iter().enumerate() {
            for band in layers.band(area.bounds.y0)..=layers.band(area.bounds.y1) {
                layers.bands[band].push(at);
            }
        }
        layers
    }

    fn band(&self, y: f64) -> usize {
        (((y - self.page.y0) / self.page.height() * BANDS as f64) as usize).min(BANDS - 1)
    }

    fn sight(&self, glyph: &Glyph) -> Sight {
        let Glyph { letter, ink, clip, layer, .. } = glyph;
        let middle = letter.middle();
        // Half of a letter's height is enough to read it by.
        let body = [letter.at_height(0.15), letter.at_height(0.55)];
        if !(clip.contains(middle) || body.iter().any(|point| clip.contains(*point))) {
            return Sight::CutOff;
        }
        let mut ground = None;
        let mut on_picture = false;
        for &at in self.bands[self.band(middle.y)].iter().rev() {
            let area = &self.areas[at];
            if !area.contains(middle) {
                continue;
            }
            on_picture |= matches!(area.fill, Fill::Picture { .. });
            if at < *layer {
                ground = ground.or(Some(area.fill));
                if *ink == Ink::Clear { continue } else { break }
            }
            match area.fill {
                _ if !body.iter().all(|point| area.contains(*point)) => {}
                Fill::Solid(colour) if is_dark(colour) => return Sight::BlackedOut,
                Fill::Solid(_) => return Sight::Hidden,
                Fill::Picture { is_opaque: true, .. }
                    if area.bounds.area() > self.page.area() / 2.0 =>
                {
                    return Sight::Layer;
                }
                Fill::Picture { is_opaque: true, .. } if *ink != Ink::Clear => {
                    return Sight::Hidden;
                }
                _ => {}
            }
        }
        match (*ink, ground.unwrap_or(Fill::Solid(PAPER))) {
            (Ink::Clear, _) if on_picture => Sight::Layer,
            (Ink::Clear, _) => Sight::Hidden,
            _ if letter.size < SMALLEST => Sight::Hidden,
            (Ink::Solid(ink), Fill::Solid(ground)) if shapes::alike(ink, ground) => {
                if is_dark(ground) { Sight::BlackedOut } else { Sight::Hidden }
            }
            _ => Sight::Shown,
        }
    }
}

fn is_dark(colour: shapes::Colour) -> bool {
    colour.iter().all(|part| *part < 48)
}
