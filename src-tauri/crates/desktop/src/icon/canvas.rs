//! A square of pixels, painted with shapes that are laid out on a tile of 64 by 64.

use std::array;

use zeno::{Fill, Mask, Style, Transform};

pub const PAPER: Colour = Colour([255, 253, 248]);
pub const TILE: &str =
    "M22 0H42C58 0 64 6 64 22V42C64 58 58 64 42 64H22C6 64 0 58 0 42V22C0 6 6 0 22 0Z";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// Reads `#rrggbb`. Anything else is grey.
    pub fn of(text: &str) -> Self {
        let bytes = hex::decode(text.trim_start_matches('#')).unwrap_or_default();
        Self(bytes.try_into().unwrap_or([110; 3]))
    }

    pub(super) fn mix(self, other: Self, share: f32) -> Self {
        Self(array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }

    /// The same hue, brighter and further from grey. Accents are muted, since text lies on them.
    pub(super) fn vivid(self) -> Self {
        let grey = self.0.into_iter().map(f32::from).sum::<f32>() / 3.0;
        Self(self.0.map(|channel| (grey * 1.15 + (f32::from(channel) - grey) * 1.6) as u8))
    }
}

/// It is opaque until it is cut to the tile's shape.
pub struct Canvas {
    pub side: u32,
    pub pixels: Vec<[u8; 3]>,
}

impl Canvas {
    pub fn new(side: u32) -> Self {
        Self { side, pixels: vec![[0; 3]; (side * side) as usize] }
    }

    /// `colour` is asked for each row, by its height from 0 at the top to 1 at the bottom.
    pub fn flood(&mut self, colour: impl Fn(f32) -> Colour) {
        for (height, row) in self.rows() {
            row.fill(colour(height).0);
        }
    }

    pub fn paint(&mut self, path: &str, style: Style, colour: impl Fn(f32) -> Colour) {
        let cover = self.cover(path, style);
        let covers = cover.chunks(self.side as usize);
        for ((height, row), cover) in self.rows().zip(covers) {
            let paint = colour(height);
            for (pixel, &cover) in row.iter_mut().zip(cover) {
                match cover {
                    0 => {}
                    u8::MAX => *pixel = paint.0,
                    _ => *pixel = Colour(*pixel).mix(paint, f32::from(cover) / 255.0).0,
                }
            }
        }
    }

    /// RGBA with rounded corners, and `margin` clear pixels on every side.
    pub fn cut(&self, margin: u32) -> Vec<u8> {
        let (side, margin) = (self.side as usize, margin as usize);
        let whole = side + 2 * margin;
        let cover = self.cover(TILE, Fill::NonZero.into());
        let mut rgba = vec![[0; 4]; whole * whole];
        for (index, (&[red, green, blue], alpha)) in self.pixels.iter().zip(cover).enumerate() {
            rgba[(index / side + margin) * whole + index % side + margin] =
                [red, green, blue, alpha];
        }
        rgba.into_flattened()
    }

    fn cover(&self, path: &str, style: Style) -> Vec<u8> {
        let scale = self.side as f32 / 64.0;
        let mut mask = Mask::new(path);
        mask.style(style).transform(Some(Transform::scale(scale, scale)));
        mask.size(self.side, self.side).render().0
    }

    fn rows(&mut self) -> impl Iterator<Item = (f32, &mut [[u8; 3]])> {
        let side = self.side as usize;
        let rows = self.pixels.chunks_mut(side).enumerate();
        rows.map(move |(index, row)| (index as f32 / side as f32, row))
    }
}
