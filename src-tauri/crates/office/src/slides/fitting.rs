//! Finds the size at which a slide's content fits, and goes on to more slides if none does. All
//! measures are in points.

use std::{ops::Range, sync::LazyLock};

use city_documents::Refusal;
use dejavu::sans_condensed;
use rustybuzz::ttf_parser::Face;
use unicode_linebreak::{BreakOpportunity, linebreaks};

use crate::blocks::{Paragraph, Run, Table, Text, emboldened, plain, share};

pub const BODY: Area = Area { x: 54.0, y: 128.0, width: 852.0, height: 366.0 };
pub const INDENT: f32 = 1.25;
/// Above a paragraph, in ems.
pub const SPACING: f32 = 0.5;
/// Beside a cell's text, and above and below it, in ems.
pub const PADDING: [f32; 2] = [0.6, 0.42];
const LEADING: f32 = 1.22;
const SIZES: [f32; 6] = [24.0, 22.0, 20.0, 18.0, 16.0, 14.0];
const SIZE_WHEN_PARTED: f32 = 18.0;
const SIZES_OF_TABLES: [f32; 6] = [18.0, 16.0, 14.0, 12.0, 11.0, 10.0];
const GAP: f32 = 16.0;
const LEAST_CHART: f32 = 240.0;
/// The slides' font is the viewer's, and is at most this much wider than the one measured.
const ALLOWANCE: f32 = 1.08;

#[derive(Clone, Copy)]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

pub enum Item {
    Paragraph(Paragraph),
    Table(Table),
}

pub enum Shape<'a> {
    Text {
        paragraphs: Vec<Paragraph>,
        size: f32,
    },
    /// Each row with its index and its height.
    Table {
        table: &'a Table,
        rows: Vec<(usize, f32)>,
        widths: Vec<f32>,
        size: f32,
    },
    Chart(&'a Table),
}

pub type Page<'a> = Vec<(Area, Shape<'a>)>;

/// In ems: each stretch that a line may end after, and whether it must.
fn words(text: &Text) -> Vec<(f32, bool)> {
    static FACES: LazyLock<[Option<Face>; 2]> = LazyLock::new(|| {
        [sans_condensed::regular(), sans_condensed::bold()].map(|it| Face::parse(it, 0).ok())
    });
    let width = |run: &Run, letter: char| {
        let face = FACES[usize::from(run.look.bold)].as_ref()?;
        let own = f32::from(face.glyph_hor_advance(face.glyph_index(letter)?)?)
            / f32::from(face.units_per_em());
        Some(if run.look.code { 0.6 } else { own * ALLOWANCE })
    };
    let mut bytes = Vec::new();
    for (run, letter) in text.iter().flat_map(|run| run.text.chars().map(move |it| (run, it))) {
        bytes.push(if letter == '\n' { 0.0 } else { width(run, letter).unwrap_or(1.05) });
        bytes.resize(bytes.len() + letter.len_utf8() - 1, 0.0);
    }
    let (whole, mut from) = (plain(text), 0);
    let word = |(to, kind): (usize, BreakOpportunity)| {
        (
            bytes[std::mem::replace(&mut from, to)..to].iter().sum(),
            kind == BreakOpportunity::Mandatory,
        )
    };
    linebreaks(&whole).map(word).collect()
}

pub fn height(text: &Text, size: f32, width: f32) -> f32 {
    let (room, mut lines, mut filled) = ((width / size).max(1.0) + 0.01, 0.0, 0.0);
    for (word, ends_line) in words(text) {
        if filled > 0.0 && filled + word > room {
            (lines, filled) = (lines + 1.0, 0.0);
        }
        lines += ((filled + word) / room).floor();
        filled = (filled + word) % room;
        if ends_line {
            (lines, filled) = (lines + 1.0, 0.0);
        }
    }
    f32::max(lines, 1.0) * size * LEADING
}

/// Deeper points are smaller.
pub fn size_at(size: f32, depth: usize) -> f32 {
    if depth > 1 { size - 2.0 } else { size }
}

pub fn indent(size: f32, paragraph: &Paragraph) -> f32 {
    (paragraph.depth + usize::from(paragraph.is_quoted)).min(8) as f32 * INDENT * size
}

pub fn pages(items: &[Item]) -> Result<Vec<Page<'_>>, Refusal> {
    let tables =
        items.iter().filter_map(|it| if let Item::Table(table) = it { Some(table) } else { None });
    if let [chart @ Table { chart: Some(_), .. }] = tables.collect::<Vec<_>>()[..]
        && items.len() > 1
    {
        let text = items.iter().filter(|it| matches!(it, Item::Paragraph(_)));
        let left = Area { width: BODY.width * 0.36, ..BODY };
        let right =
            Area { x: left.x + left.width + GAP, width: BODY.width - left.width - GAP, ..BODY };
        let mut tries = SIZES[2..].iter().filter_map(|size| stack(text.clone(), left, *size));
        if let Some(mut pages) = tries.find(|it| it.len() == 1) {
            pages[0].push((right, Shape::Chart(chart)));
            return Ok(pages);
        }
    }
    let at = |size| stack(items.iter(), BODY, size);
    let whole = SIZES.into_iter().filter_map(at).find(|it| it.len() == 1);
    whole.or_else(|| at(SIZE_WHEN_PARTED)).or_else(|| at(SIZES[5])).ok_or_else(|| {
        Refusal::new(
            "a table is too wide for a slide, or one of its rows too tall",
            "Give it fewer columns or shorter cells.",
        )
    })
}

struct Stack<'a> {
    area: Area,
    done: Vec<Page<'a>>,
    page: Page<'a>,
}

impl<'a> Stack<'a> {
    /// What is left below the last shape.
    fn rest(&self) -> Area {
        let y = self.page.last().map_or(self.area.y, |(last, _)| last.y + last.height + GAP);
        Area { y, height: self.area.y + self.area.height - y, ..self.area }
    }

    fn add(&mut self, height: f32, shape: Shape<'a>) {
        if self.rest().height < height && !self.page.is_empty() {
            self.done.push(std::mem::take(&mut self.page));
        }
        self.page.push((Area { height, ..self.rest() }, shape));
    }

    fn paragraph(&mut self, paragraph: Paragraph, size: f32) {
        let own = size_at(size, paragraph.depth);
        let needed = height(&paragraph.text, own, self.area.width - indent(size, &paragraph))
            + own * SPACING;
        if needed > self.area.height {
            return halves(paragraph).into_iter().for_each(|half| self.paragraph(half, size));
        }
        let fits = needed <= self.rest().height + GAP;
        match self.page.last_mut() {
            Some((area, Shape::Text { paragraphs, .. })) if fits => {
                area.height += needed;
                paragraphs.push(paragraph);
            }
            _ => self.add(needed, Shape::Text { paragraphs: vec![paragraph], size }),
        }
    }

    fn table(&mut self, table: &'a Table, most: f32) -> Option<()> {
        let look =
            |index: usize, text: &Text| if index == 0 { emboldened(text) } else { text.clone() };
        let mut ems = vec![(1.0_f32, 1.0_f32); table.alignments.len()];
        for (index, row) in table.rows.iter().enumerate() {
            for (column, text) in ems.iter_mut().zip(row) {
                let words = words(&look(index, text));
                let longest = words.iter().map(|it| it.0).fold(0.0, f32::max).min(14.0);
                *column = (column.0.max(longest), column.1.max(words.iter().map(|it| it.0).sum()));
            }
        }
        let at = |size: f32| {
            Vec::from_iter(
                ems.iter()
                    .map(|it| [it.0, it.1].map(|em| em * size + 2.0 * PADDING[0] * size).into()),
            )
        };
        let is_narrow = |size: &f32| {
            at(*size).iter().map(|it: &(f32, f32)| it.0).sum::<f32>() <= self.area.width
        };
        let size = SIZES_OF_TABLES.into_iter().filter(|it| *it <= most).find(is_narrow)?;
        let widths = share(self.area.width, &at(size));
        let heights = table.rows.iter().enumerate().map(|(index, row)| {
            let cells = row.iter().zip(&widths).map(|(text, width)| {
                height(&look(index, text), size, width - 2.0 * PADDING[0] * size)
            });
            (index, cells.fold(0.0, f32::max) + 2.0 * PADDING[1] * size)
        });
        let heights: Vec<_> = heights.collect();
        let mut from = 1;
        loop {
            let total = |rows: Range<usize>| {
                heights[0].1 + heights[rows].iter().map(|it| it.1).sum::<f32>()
            };
            let first = heights.len().min(from + 1);
            let room = [self.rest().height, self.area.height]
                .into_iter()
                .find(|it| total(from..first) <= *it)?;
            let to = (first..=heights.len()).take_while(|to| total(from..*to) <= room).last()?;
            let rows = [&heights[..1], &heights[from..to]].concat();
            self.add(total(from..to), Shape::Table { table, rows, widths: widths.clone(), size });
            from = to;
            if from == heights.len() {
                return Some(());
            }
        }
    }
}

fn stack<'a>(
    items: impl Iterator<Item = &'a Item>,
    area: Area,
    size: f32,
) -> Option<Vec<Page<'a>>> {
    let mut stack = Stack { area, done: Vec::new(), page: Vec::new() };
    for item in items {
        match item {
            Item::Paragraph(paragraph) => stack.paragraph(paragraph.clone(), size),
            Item::Table(table) if table.chart.is_some() => {
                stack.add(LEAST_CHART, Shape::Chart(table))
            }
            Item::Table(table) => stack.table(table, size - 2.0)?,
        }
    }
    stack.done.push(stack.page);
    for page in &mut stack.done {
        let Some(last) = page.last().map(|it| it.0) else { continue };
        let spare = area.y + area.height - last.y - last.height;
        // A chart takes the room that is left, or else the last text has it to grow into.
        let chart = page.iter().position(|it| matches!(it.1, Shape::Chart(_)));
        let text = Some(page.len() - 1).filter(|it| matches!(page[*it].1, Shape::Text { .. }));
        if let Some(index) = chart.or(text) {
            page[index].0.height += spare;
            page[index + 1..].iter_mut().for_each(|it| it.0.y += spare);
        }
    }
    Some(stack.done)
}

/// Parted at the space nearest after its middle.
fn halves(paragraph: Paragraph) -> [Paragraph; 2] {
    let letters: Vec<_> = plain(&paragraph.text).chars().collect();
    let middle = letters.len() / 2;
    let space = letters[middle..].iter().take(middle / 2).position(|it| it.is_whitespace());
    let (mut left, mut texts) = (middle + space.map_or(0, |it| it + 1), [Text::new(), Text::new()]);
    for Run { text, look } in &paragraph.text {
        let halves: [String; 2] =
            [text.chars().take(left).collect(), text.chars().skip(left).collect()];
        left = left.saturating_sub(text.chars().count());
        for (all, text) in texts.iter_mut().zip(halves).filter(|it| !it.1.is_empty()) {
            all.push(Run { text, look: look.clone() });
        }
    }
    let [first, second] = texts;
    [
        Paragraph { text: first, ..paragraph.clone() },
        Paragraph { text: second, mark: None, ..paragraph },
    ]
}
