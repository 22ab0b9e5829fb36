//! Parts a page into blocks where texts stand side by side that are not read across.
//!
//! Parting a table would take values from their labels, while reading two texts across only puts a
//! tab between them. So a gutter parts nothing without good evidence.

use std::ops::Range;

use super::{
    Rules,
    pieces::Piece,
    rows::{self, Row},
};

// As parts of the font's size.
const GUTTER: f64 = 0.8;
const NARROWEST_PROSE: f64 = 8.0;
/// A few lines that are narrower than this are a table's heading.
const NARROWEST_PARAGRAPH: f64 = 13.0;
/// No page has more columns within columns, and each level costs time.
const DEEPEST: usize = 12;

/// A strip that some rows in succession leave empty.
#[derive(Clone)]
struct Gutter {
    rows: Range<usize>,
    left: f64,
    right: f64,
}

pub fn blocks<'a>(pieces: Vec<&'a Piece>, rules: &Rules) -> Vec<Vec<Row<'a>>> {
    let mut blocks = Vec::new();
    let mut waiting = vec![(pieces, 0)];
    while let Some((pieces, depth)) = waiting.pop() {
        let rows = rows::of(pieces);
        let found = if depth < DEEPEST { gutters(&rows) } else { Vec::new() };
        let stretches = found.iter().flat_map(|gutter| stretches(gutter, &rows, rules));
        let parting = stretches.filter(|gutter| parts_texts(gutter, &rows));
        let Some(gutter) = parting.max_by_key(|gutter| gutter.rows.len()) else {
            blocks.push(rows);
            continue;
        };
        let beside = &rows[gutter.rows.clone()];
        let [mut first, mut second] = sides(beside, &gutter);
        if rows::run_right_to_left(beside) {
            (first, second) = (second, first);
        }
        let (above, below) = (rows[..gutter.rows.start].concat(), rows[gutter.rows.end..].concat());
        waiting.extend([below, second, first, above].map(|part| (part, depth + 1)));
    }
    blocks
}

fn sides<'a>(rows: &[Row<'a>], gutter: &Gutter) -> [Vec<&'a Piece>; 2] {
    let (left, right) = rows.iter().flatten().partition(|piece| piece.left < gutter.left);
    [left, right]
}

fn gutters(rows: &[Row]) -> Vec<Gutter> {
    let mut found: Vec<Gutter> = Vec::new();
    // Two rows at a time, since the lines of two columns need not be level with each other.
    for (at, [above, below]) in rows.array_windows().enumerate() {
        let mut both = [above.as_slice(), below].concat();
        both.sort_by(|one, other| one.left.total_cmp(&other.left));
        let least = GUTTER * rows::size(&both);
        let mut left = both[0].right;
        for piece in both {
            let mut gutter = Gutter { rows: at..at + 2, left, right: piece.left };
            left = left.max(piece.right);
            let known = |it: &Gutter| {
                it.rows.end > at + 1 && it.left < gutter.right && gutter.left < it.right
            };
            if gutter.right - gutter.left < least || found.iter().any(known) {
                continue;
            }
            while rows.get(gutter.rows.end).is_some_and(|row| gutter.passes(row, least)) {
                gutter.rows.end += 1;
            }
            while gutter.rows.start > 0 && gutter.passes(&rows[gutter.rows.start - 1], least) {
                gutter.rows.start -= 1;
            }
            found.push(gutter);
        }
    }
    found
}

impl Gutter {
    /// Narrows it to pass the row, if there is a way.
    fn passes(&mut self, row: &Row, least: f64) -> bool {
        let (mut left, mut right) = (self.left, self.right);
        for piece in row {
            if piece.right > left && piece.left < right {
                if piece.left - left > right - piece.right {
                    right = piece.left;
                } else {
                    left = piece.right;
                }
            }
        }
        let passes = right - left >= least;
        if passes {
            (self.left, self.right) = (left, right);
        }
        passes
    }
}

/// A gutter may run on by chance from one part of the page into the next. It ends at a rule, and at
/// a blank, unless the order of drawing shows that the columns go on.
fn stretches(gutter: &Gutter, rows: &[Row], rules: &Rules) -> Vec<Gutter> {
    let Range { mut start, end } = gutter.rows;
    let middle = gutter.left.midpoint(gutter.right);
    let crossing: Vec<_> = rules.level.iter().filter(|rule| rule.spans(middle)).collect();
    let whole = drawn_apart(&sides(&rows[start..end], gutter));
    let mut stretches = Vec::new();
    for at in start + 1..=end {
        let ends = at == end || {
            let (above, below) = (&rows[at - 1], &rows[at]);
            let blank = rows::blank(above, below);
            crossing.iter().any(|rule| (above[0].base..below[0].base).contains(&rule.at))
                || blank > 3.0 && !whole
                || blank > 0.6
                    && drawn_before(&rows[start..at].concat(), &rows[at..end].concat())
                    && (blank > 1.6 || turns(&sides(&rows[start..end], gutter)) < end - start)
        };
        if ends {
            stretches.push(Gutter { rows: start..at, ..*gutter });
            start = at;
        }
    }
    // Prose may also follow a table, or lead into one, with nothing between them.
    for stretch in stretches.clone() {
        let has_figure = |at: &usize| rows[*at].iter().any(|piece| piece.is_figure);
        let all: Vec<_> = stretch.rows.clone().collect();
        let worded = all.split(has_figure).filter(|part| (5..all.len()).contains(&part.len()));
        stretches
            .extend(worded.map(|part| Gutter { rows: part[0]..part[0] + part.len(), ..*gutter }));
    }
    stretches.retain(|stretch| stretch.rows.len() > 1);
    stretches
}

fn drawn_before(first: &[&Piece], second: &[&Piece]) -> bool {
    first.iter().map(|piece| piece.order).max() < second.iter().map(|piece| piece.order).min()
}

/// How many times the drawing came to one of the sides.
fn turns([left, right]: &[Vec<&Piece>; 2]) -> usize {
    let mut all: Vec<_> = left.iter().map(|piece| (piece.order, true)).collect();
    all.extend(right.iter().map(|piece| (piece.order, false)));
    all.sort_unstable();
    all.chunk_by(|(_, this), (_, next)| this == next).count()
}

/// Whether each side was drawn in one go, give or take a heading or a page's number.
fn drawn_apart(sides: &[Vec<&Piece>; 2]) -> bool {
    let fewer = sides[0].len().min(sides[1].len());
    fewer > 1 && turns(sides) <= 2 + (fewer / 8).min(3)
}

fn parts_texts(gutter: &Gutter, rows: &[Row]) -> bool {
    let sides = sides(&rows[gutter.rows.clone()], gutter);
    if sides.iter().any(|side| side.len() < 2) {
        return false;
    }
    let apart = drawn_apart(&sides);
    let [left, right] = sides.map(Side::new);
    let (more, less) = if left.flowing > right.flowing { (&left, &right) } else { (&right, &left) };
    if left.is_prose() && right.is_prose() && (apart || less.rows.len() > 2 || more.flowing > 3) {
        return true;
    }
    let figures = |side: &Side, pick: fn(&Row) -> bool| {
        side.rows.iter().filter(|row| pick(row)).count() * 2 >= side.rows.len()
    };
    let are_values = figures(&right, |row| row[0].is_figure)
        || figures(&left, |row| row.iter().all(|piece| piece.is_figure))
        || figures(&left, |row| row[row.len() - 1].text.ends_with(':'));
    let beside_prose = more.is_prose() && more.flowing > 5 && less.rows.len() * 2 > more.rows.len();
    apart && !are_values && (beside_prose || out_of_step(&left.rows, &right.rows))
}

/// Whether the lines of one side are spaced with no regard to those of the other.
fn out_of_step(left: &[Row], right: &[Row]) -> bool {
    let (few, many) = if left.len() < right.len() { (left, right) } else { (right, left) };
    let offset = |row: &Row| {
        let offsets = many.iter().map(|other| (other[0].base - row[0].base) / rows::size(row));
        offsets.min_by(|one, other| one.abs().total_cmp(&other.abs()))
    };
    let offsets: Vec<_> = few.iter().filter_map(offset).collect();
    let alike = |one: &f64| offsets.iter().filter(|other| (*other - one).abs() < 0.08).count();
    let paired = few.len() == many.len() && offsets.iter().all(|offset| offset.abs() < 0.5);
    few.len() > 2 && !paired && offsets.iter().map(alike).all(|count| count * 2 <= few.len())
}

struct Side<'a> {
    rows: Vec<Row<'a>>,
    /// How many of its lines run on into the next.
    flowing: usize,
}

impl<'a> Side<'a> {
    fn new(pieces: Vec<&'a Piece>) -> Self {
        let rows = rows::of(pieces);
        let widest =
            |row: &Row<'a>| row.iter().copied().max_by(|a, b| a.width().total_cmp(&b.width()));
        let lines: Vec<_> = rows.iter().filter_map(widest).collect();
        let mut widths: Vec<_> = lines.iter().map(|line| line.width()).collect();
        widths.sort_by(f64::total_cmp);
        let full = widths[widths.len() * 4 / 5];
        let narrowest = if rows.len() < 7 { NARROWEST_PARAGRAPH } else { NARROWEST_PROSE };
        let flows = |[this, next]: &&[&Piece; 2]| {
            let first = next.text.chars().find(|letter| letter.is_alphanumeric());
            let filled = match first {
                Some(letter) if letter.is_lowercase() => 0.7,
                // Without capitals to go by, only a line that is filled shows that it runs on.
                Some(letter) if letter.is_alphabetic() && !letter.is_uppercase() => 0.85,
                _ if this.text.split(' ').count() > 5
                    && (this.width() - next.width()).abs() < 0.1 =>
                {
                    0.98
                }
                _ => return false,
            };
            this.width() > (filled * full).max(narrowest * this.size)
                && next.base - this.base < 2.4 * this.size
                && (this.text.split(' ').count() > 2 || !this.text.is_ascii())
        };
        Self { flowing: lines.array_windows().filter(flows).count(), rows }
    }

    fn is_prose(&self) -> bool {
        let figured = self.rows.iter().filter(|row| row.iter().any(|piece| piece.is_figure));
        self.flowing * 4 >= self.rows.len() && figured.count() * 4 <= self.rows.len()
    }
}
