//! What the model reads past with no sign of doubt: a line through a word, a blot, and letters that
//! it lacks.

use std::ops::Range;

/// Parts of a strip's height: where such a line runs, and how thick it can be.
const MIDDLE: Range<f64> = 0.42..0.62;
const THICKEST: f64 = 0.13;

/// How far each pixel of a strip is from its paper's shade, from 0 to 1.
pub struct Inks {
    inks: Vec<f32>,
    width: usize,
}

impl Inks {
    pub fn new(shades: &[f32], width: usize) -> Self {
        let mut sorted = shades.to_vec();
        let paper = *sorted.select_nth_unstable_by(shades.len() / 2, f32::total_cmp).1;
        let most = shades.iter().map(|shade| (shade - paper).abs()).fold(f32::EPSILON, f32::max);
        Self { inks: shades.iter().map(|shade| (shade - paper).abs() / most).collect(), width }
    }

    /// Whether these columns hold more than a table's rule, dots or a dash would.
    pub fn has_writing(&self, columns: Range<usize>) -> bool {
        let height = self.inks.len() / self.width;
        let columns = columns.start..columns.end.min(self.width);
        let inked = |x: usize| {
            (height * 3 / 10..height * 13 / 20)
                .filter(|y| self.inks[y * self.width + x] > 0.4)
                .count()
        };
        let counts: Vec<_> = columns.map(inked).filter(|count| *count > 0).collect();
        counts.len() > height / 5 && counts.iter().filter(|count| **count > height / 6).count() > 2
    }

    /// Whether a thin, straight line has no break in these columns, not even between letters.
    pub fn is_struck(&self, columns: Range<usize>) -> bool {
        let height = (self.inks.len() / self.width) as f64;
        let columns = columns.start..columns.end.min(self.width);
        let inked = |from: f64, to: f64, least: f32| {
            let row = |x: usize| {
                (from + (to - from) * (x - columns.start) as f64 / columns.len() as f64) as usize
            };
            let pixels = columns.clone().filter_map(|x| self.inks.get(row(x) * self.width + x));
            pixels.filter(|ink| **ink > least).count() as f64 / columns.len() as f64
        };
        let rows = || {
            ((MIDDLE.start * height) as usize..(MIDDLE.end * height) as usize).map(|row| row as f64)
        };
        let is_line = |from: f64, to: f64| {
            let is_clear = |by: f64| inked(from + by * height, to + by * height, 0.3) < 0.8;
            inked(from, to, 0.45) > 0.99 && is_clear(THICKEST) && is_clear(-THICKEST)
        };
        columns.len() as f64 > 0.5 * height
            && rows().any(|from| {
                rows().filter(|to| (to - from) % 3.0 == 0.0).any(|to| is_line(from, to))
            })
    }
}
