//! Puts placed letters in the order in which a person reads them, whatever order they came in.
//!
//! Letters make pieces, and pieces make rows. Columns of prose are read one after the other. All
//! else is read across, with a tab before each further column, so a value stays by its label.

mod cells;
mod columns;
mod headings;
mod pieces;
mod placing;
mod rows;
mod spelling;
mod tables;

use city_documents::RECOGNISED;
use compact_str::CompactString;
use hayro::kurbo::{Affine, Line, Point, Rect, Vec2};

/// Stands for a letter that could not be told.
pub const UNKNOWN: &str = "\u{fffd}";
/// The cosine of the widest angle between lines that are read together.
const PARALLEL: f64 = 0.985;

/// A glyph, or several that together stand for some text. Down the page is positive.
#[derive(Clone)]
pub struct Letter {
    pub text: CompactString,
    /// On the baseline, as is `end`.
    pub start: Point,
    pub end: Point,
    /// Of length 1, along the line.
    pub direction: Vec2,
    pub size: f64,
    pub look: Look,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Plain,
    Struck,
    Recognised,
}

impl Letter {
    /// Text that is not drawn as letters, such as a tick, in the middle of a level box.
    pub fn filling(text: &str, area: Rect, size: f64) -> Self {
        let base = area.center().y + 0.33 * size;
        Self {
            text: text.into(),
            start: Point::new(area.x0, base),
            end: Point::new(area.x1, base),
            direction: Vec2::new(1.0, 0.0),
            size,
            look: Look::Plain,
        }
    }

    /// The point midway along it, this many sizes above the baseline.
    pub fn at_height(&self, height: f64) -> Point {
        self.start.midpoint(self.end) - self.direction.turn_90() * (height * self.size)
    }

    pub fn middle(&self) -> Point {
        self.at_height(0.33)
    }

    /// Whether the middle of the other lies on this one.
    pub fn holds(&self, other: &Self) -> bool {
        let offset = other.middle() - self.middle();
        self.direction.cross(offset).abs() < 0.5 * self.size
            && self.direction.dot(offset).abs() < self.start.distance(self.end) / 2.0
    }

    /// With this many sizes more at each end.
    pub fn widened(&self, more: f64) -> Self {
        let more = self.direction * (more * self.size);
        Self { start: self.start - more, end: self.end + more, ..self.clone() }
    }

    pub fn moved(&self, by: Affine) -> Self {
        let along = by * self.direction.to_point() - by * Point::ZERO;
        Self {
            start: by * self.start,
            end: by * self.end,
            direction: along.normalize(),
            size: self.size * along.length(),
            ..self.clone()
        }
    }

    pub fn is_blank(&self) -> bool {
        !self.text.as_bytes().first().is_some_and(u8::is_ascii_graphic)
            && self.text.trim().is_empty()
    }
}

/// A level or upright line: where it lies across its axis, and how far it runs along it.
#[derive(Clone, Copy)]
struct Rule {
    at: f64,
    from: f64,
    to: f64,
}

impl Rule {
    fn spans(&self, point: f64) -> bool {
        (self.from - 0.5..=self.to + 0.5).contains(&point)
    }
}

#[derive(Default)]
struct Rules {
    level: Vec<Rule>,
    upright: Vec<Rule>,
}

impl Rules {
    fn new(lines: &[Line], turn: Affine) -> Self {
        let mut rules = Self::default();
        for line in lines {
            let span = Rect::from_points(turn * line.p0, turn * line.p1);
            if span.height() < span.width() / 50.0 {
                rules.level.push(Rule { at: span.y0, from: span.x0, to: span.x1 });
            } else if span.width() < span.height() / 50.0 {
                rules.upright.push(Rule { at: span.x0, from: span.y0, to: span.y1 });
            }
        }
        rules
    }
}

/// The text that runs one way, turned so that it is level.
struct Sheet {
    turn: Affine,
    rules: Rules,
    pieces: Vec<pieces::Piece>,
}

/// Text that runs another way than most, such as a watermark or a note in the margin, comes last.
pub fn text(letters: &[Letter], lines: &[Line]) -> String {
    let mut ways: Vec<(Vec2, Vec<&Letter>)> = Vec::new();
    for run in letters.chunk_by(|this, next| this.direction == next.direction) {
        let direction = run[0].direction;
        let pull = direction * run.len() as f64;
        match ways.iter_mut().find(|(_, way)| way[0].direction.dot(direction) > PARALLEL) {
            Some((sum, way)) => {
                *sum += pull;
                way.extend(run);
            }
            None => ways.push((pull, run.iter().collect())),
        }
    }
    ways.sort_by_key(|(_, way)| std::cmp::Reverse(way.len()));
    let mut sheets: Vec<Sheet> = Vec::new();
    for (sum, way) in ways {
        let turn = Affine::rotate(-sum.atan2());
        let rules = Rules::new(lines, turn);
        let mut pieces = cells::unwrapped(pieces::of(&way, turn, &rules), &rules);
        if let Some(main) = sheets.first_mut() {
            pieces = headings::level(pieces, main.turn * turn.inverse(), &mut main.pieces);
        }
        sheets.push(Sheet { turn, rules, pieces });
    }
    let mut text = String::new();
    for sheet in &sheets {
        for block in columns::blocks(sheet.pieces.iter().collect(), &sheet.rules) {
            tables::write(&block, &mut text);
        }
    }
    let recognised = letters.iter().filter(|letter| letter.look == Look::Recognised);
    let recognised: usize = recognised.map(|letter| letter.text.len()).sum();
    let all: usize =
        letters.iter().filter(|letter| !letter.is_blank()).map(|letter| letter.text.len()).sum();
    let text = text.trim_end();
    if recognised * 10 > all * 9 && !text.is_empty() {
        format!("{RECOGNISED}\n{}", spelling::with_marks(text, false))
    } else {
        spelling::with_marks(text, true)
    }
}

/// Whether a box with this in it is a ticked one, and not a frame around a letter.
pub fn is_tick(text: &str) -> bool {
    text.chars().all(|sign| "xX×✓✔✕✖✗✘√●•■◼★◆\u{fffd}".contains(sign))
}

/// A little narrower than its box, so that it stands apart from its label.
pub fn tick_box(is_ticked: bool, area: Rect, size: f64) -> Letter {
    let area = area.inflate(-(0.2 * size).min(area.width() / 3.0), 0.0);
    Letter::filling(if is_ticked { "☒" } else { "☐" }, area, size)
}
