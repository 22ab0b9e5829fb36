//! Draws on a page. All measures are in points, from its lower left corner.

use std::ops::Range;

use pdf_writer::{Content, Name, Rect, Str};

use super::shaping::Shaped;

pub type Colour = [u8; 3];

pub const INK: Colour = [0x1f, 0x1f, 0x1f];
const LINK: Colour = [0x1a, 0x5a, 0xa6];

pub struct Page {
    pub content: Content,
    pub links: Vec<(Rect, String)>,
}

#[derive(Clone, Copy)]
pub struct Ink {
    pub size: f32,
    pub colour: Colour,
}

impl Page {
    pub fn new() -> Self {
        Self { content: Content::new(), links: Vec::new() }
    }

    pub fn fill(&mut self, [x, y, width, height]: [f32; 4], colour: Colour) {
        self.dip(colour);
        self.content.rect(x, y, width, height).fill_nonzero();
    }

    pub fn write(&mut self, text: &Shaped, line: Range<usize>, [mut x, y]: [f32; 2], ink: Ink) {
        let (glyphs, size) = (text.ordered(line), ink.size);
        for run in glyphs.chunk_by(|one, next| {
            (one.font, one.look, one.offset) == (next.font, next.look, next.offset)
        }) {
            let (first, look) = (run[0], &text.looks[run[0].look]);
            let colour = if look.link.is_some() { LINK } else { ink.colour };
            self.dip(colour);
            self.content.begin_text().set_font(Name(font_name(first.font).as_bytes()), size);
            let place = [x + first.offset.0 * size, y + first.offset.1 * size];
            self.content.set_text_matrix([1.0, 0.0, 0.0, 1.0, place[0], place[1]]);
            {
                let mut shown = self.content.show_positioned();
                let mut items = shown.items();
                for even in run.split_inclusive(|it| it.advance != it.width) {
                    let numbers: Vec<_> =
                        even.iter().flat_map(|it| it.number.to_be_bytes()).collect();
                    let last = even[even.len() - 1];
                    items.show(Str(&numbers)).adjust((last.width - last.advance) * 1000.0);
                }
            }
            self.content.end_text();
            let width = size * run.iter().map(|it| it.advance).sum::<f32>();
            if look.struck {
                self.fill([x, y + size * 0.28, width, size * 0.05], colour);
            }
            if let Some(link) = &look.link {
                self.fill([x, y - size * 0.14, width, size * 0.04], colour);
                self.links.push((
                    Rect::new(x, y - size * 0.25, x + width, y + size * 0.85),
                    link.clone(),
                ));
            }
            x += width;
        }
    }

    fn dip(&mut self, colour: Colour) {
        let [red, green, blue] = colour.map(|it| f32::from(it) / 255.0);
        self.content.set_fill_rgb(red, green, blue);
    }
}

pub fn font_name(index: usize) -> String {
    format!("F{index}")
}
