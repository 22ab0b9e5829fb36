//! Lays Markdown out on pages. All measures are in points.

mod file;
mod fonts;
mod page;
mod shaping;
mod table;

use city_documents::{Paper, Refusal, Written};

use self::{
    fonts::Fonts,
    page::{Colour, INK, Ink, Page},
    shaping::Shaped,
};
use crate::blocks::{Block, Mark, Paragraph, Run, Text, emboldened, plain};

const MARGIN: f32 = 68.0;
const BODY: Ink = Ink { size: 10.5, colour: INK };
const HEADINGS: [f32; 6] = [21.0, 15.0, 12.5, 11.0, 10.5, 10.5];
/// From one line to the next, and from a line's top to where its letters stand, in ems.
const LEADING: f32 = 1.42;
const BASELINE: f32 = 1.05;
const GAP: f32 = 7.0;
const INDENT: f32 = 22.0;
const MAX_INDENTS: usize = 9;
const NAVY: Colour = [0x24, 0x38, 0x4f];
const GREY: Colour = [0x55, 0x50, 0x4a];
const RULE: Colour = [0xcf, 0xd4, 0xda];
const SHADE: Colour = [0xee, 0xf1, 0xf5];

struct Layout<'a> {
    fonts: Fonts<'a>,
    size: [f32; 2],
    done: Vec<Page>,
    page: Page,
    /// The top of the room that is left on the page.
    y: f32,
}

pub fn write(blocks: &[Block], paper: Paper) -> Result<Written, Refusal> {
    let texts = blocks.iter().flat_map(|block| match block {
        Block::Heading(_, text) | Block::Paragraph(Paragraph { text, .. }) => vec![text],
        Block::Table(table) => table.rows.iter().flatten().collect(),
        Block::Rule => Vec::new(),
    });
    let sources = fonts::sources(texts.flatten().flat_map(|run| run.text.chars()))?;
    let size = [paper.width, paper.height].map(|it| it as f32 / 20.0);
    let (fonts, y) = (Fonts::of(&sources), size[1] - MARGIN);
    let mut layout = Layout { fonts, size, done: Vec::new(), page: Page::new(), y };
    let mut notes = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        match block {
            Block::Heading(level, text) => layout.heading(*level, text),
            Block::Paragraph(paragraph) => {
                let is_item = matches!(blocks.get(index + 1), Some(Block::Paragraph(it)) if it.mark.is_some());
                layout.paragraph(paragraph);
                layout.y -= if is_item { GAP / 3.0 } else { GAP };
            }
            Block::Table(table) => {
                layout.table(table);
                notes.extend(
                    table.chart.as_ref().map(|_| {
                        "A chart is drawn only on slides, so this has its table.".to_owned()
                    }),
                );
            }
            Block::Rule => {
                layout.make_room(2.0 * GAP);
                layout.rule(layout.y - GAP, RULE);
                layout.y -= 3.0 * GAP;
            }
        }
    }
    layout.turn();
    layout.number_pages();
    notes.dedup();
    notes.push(format!(
        "It has {} page{}.",
        layout.done.len(),
        if layout.done.len() == 1 { "" } else { "s" }
    ));
    let title = blocks
        .iter()
        .find_map(|it| if let Block::Heading(_, text) = it { Some(plain(text)) } else { None });
    Ok(Written {
        bytes: file::write(layout.done, size, &layout.fonts, &title.unwrap_or_default())?,
        notes,
    })
}

impl Layout<'_> {
    fn width(&self) -> f32 {
        self.size[0] - 2.0 * MARGIN
    }

    fn is_at_top(&self) -> bool {
        self.y >= self.size[1] - MARGIN
    }

    fn turn(&mut self) {
        self.done.push(std::mem::replace(&mut self.page, Page::new()));
        self.y = self.size[1] - MARGIN;
    }

    fn make_room(&mut self, height: f32) {
        if self.y - height < MARGIN && !self.is_at_top() {
            self.turn();
        }
    }

    fn rule(&mut self, y: f32, colour: Colour) {
        self.page.fill([MARGIN, y - 0.3, self.width(), 0.6], colour);
    }

    fn shape(&mut self, text: String) -> Shaped {
        Shaped::of(&vec![Run { text, ..Run::default() }], &mut self.fonts)
    }

    /// Writes a line that ends `indent` from the margin at which its text begins.
    fn line(&mut self, text: &Shaped, line: std::ops::Range<usize>, indent: f32, ink: Ink) {
        let x = match text.is_right_to_left {
            true => self.size[0] - MARGIN - indent - text.width(line.clone()) * ink.size,
            false => MARGIN + indent,
        };
        self.page.write(text, line, [x, self.y - ink.size * BASELINE], ink);
    }

    /// It stays with the first lines of what follows.
    fn heading(&mut self, level: usize, text: &Text) {
        let ink = Ink { size: HEADINGS[level - 1], colour: NAVY };
        let text = Shaped::of(&emboldened(text), &mut self.fonts);
        let (lines, leading) = (text.lines(self.width() / ink.size), ink.size * 1.3);
        if !self.is_at_top() {
            self.y -= ink.size * 0.6;
        }
        self.make_room(lines.len() as f32 * leading + 5.0 * BODY.size * LEADING);
        for line in lines {
            self.make_room(leading);
            self.line(&text, line, 0.0, ink);
            self.y -= leading;
        }
        self.y -= ink.size * 0.35;
    }

    fn paragraph(&mut self, Paragraph { text, depth, mark, is_quoted, .. }: &Paragraph) {
        let is_code = !text.is_empty() && text.iter().all(|run| run.look.code) && mark.is_none();
        let ink = Ink {
            size: if is_code { 9.0 } else { BODY.size },
            colour: if *is_quoted { GREY } else { INK },
        };
        let indent = (depth + usize::from(*is_quoted)).min(MAX_INDENTS) as f32 * INDENT;
        let text = Shaped::of(text, &mut self.fonts);
        let (lines, leading) = (text.lines((self.width() - indent) / ink.size), ink.size * LEADING);
        self.make_room(leading * lines.len().clamp(1, 2) as f32);
        if let Some(mark) = mark {
            let mut mark = self.shape(match mark {
                Mark::Bullet => ["•", "◦", "▪"][depth.saturating_sub(1) % 3].to_owned(),
                Mark::Number(number) => format!("{number}."),
            });
            mark.is_right_to_left = text.is_right_to_left;
            for line in mark.lines(f32::MAX) {
                self.line(&mark, line.clone(), indent - 6.0 - mark.width(line) * ink.size, ink);
            }
        }
        if lines.is_empty() {
            self.y -= leading;
        }
        for (index, line) in lines.iter().enumerate() {
            // The last line does not go to a new page alone.
            self.make_room(if index + 2 == lines.len() { 2.0 * leading } else { leading });
            let bottom = self.y - leading;
            if is_code {
                self.page.fill(
                    [MARGIN + indent - 4.0, bottom, self.width() - indent + 8.0, leading + 0.2],
                    SHADE,
                );
            }
            if *is_quoted {
                let x =
                    if text.is_right_to_left { self.size[0] - MARGIN - 8.0 } else { MARGIN + 6.0 };
                self.page.fill([x, bottom, 2.0, leading + 0.2], RULE);
            }
            self.line(&text, line.clone(), indent, ink);
            self.y = bottom;
        }
    }

    fn number_pages(&mut self) {
        let (count, ink) = (self.done.len(), Ink { size: 8.5, colour: GREY });
        for index in 0..count {
            let text = self.shape(format!("{} / {count}", index + 1));
            for line in text.lines(f32::MAX) {
                let x = (self.size[0] - text.width(line.clone()) * ink.size) / 2.0;
                self.done[index].write(&text, line, [x, MARGIN / 2.0], ink);
            }
        }
    }
}
