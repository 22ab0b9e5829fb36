//! Joins letters into pieces: a line of a paragraph, a label, or what a table's cell holds.

use hayro::kurbo::Affine;

use super::{Letter, Look, Rule, Rules, spelling};

// Distances, as parts of the font's size.
pub const WORD_GAP: f64 = 0.15;
pub const COLUMN_GAP: f64 = 1.0;
/// Two figures this far apart, with no space typed between them, are in different cells.
const FIGURE_GAP: f64 = 0.65;
const RAISED: f64 = 0.6;
const SAME_LINE: f64 = 0.25;
const SAME_SPOT: f64 = 0.1;

/// A letter on a page that is turned so that its lines are level.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub text: &'a str,
    pub look: Look,
    pub left: f64,
    pub right: f64,
    pub base: f64,
    pub size: f64,
    /// Whether a space was drawn just to its left.
    pub spaced: bool,
    order: usize,
}

pub struct Piece {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub base: f64,
    pub size: f64,
    /// When it was drawn.
    pub order: usize,
    /// An amount, a date or the like: more digits than letters.
    pub is_figure: bool,
}

impl Piece {
    fn new(letters: &[Placed]) -> Self {
        let (base, size) = baseline(letters);
        let text = spelling::spelled(letters, base, size);
        let digits = text.chars().filter(|letter| letter.is_numeric()).count();
        Self {
            is_figure: digits > 0
                && text.chars().filter(|letter| letter.is_alphabetic()).nth(digits).is_none(),
            text,
            left: letters[0].left,
            right: right_of(letters),
            base,
            size,
            order: letters[0].order,
        }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }
}

fn right_of(letters: &[Placed]) -> f64 {
    letters.iter().map(|letter| letter.right).fold(f64::MIN, f64::max)
}

/// The baseline and size that most of the letters have, or that of the larger if it is a close call.
fn baseline(letters: &[Placed]) -> (f64, f64) {
    let (first, middle) = (&letters[0], &letters[letters.len() / 2]);
    let main = if letters.len() < 12 {
        letters.iter().fold(first, |main, next| if next.size > main.size { next } else { main })
    } else {
        let mut some = [&letters[letters.len() / 4], middle, &letters[letters.len() * 3 / 4]];
        some.sort_by(|one, other| one.size.total_cmp(&other.size));
        some[1]
    };
    (main.base, main.size)
}

pub fn of(letters: &[&Letter], turn: Affine, rules: &Rules) -> Vec<Piece> {
    let placed = place(letters, turn);
    // What was drawn in one go stays together, so that texts which overlap are not shuffled.
    let runs = placed.chunk_by(|this, next| {
        let size = this.size.max(next.size);
        (next.base - this.base).abs() < RAISED * size
            && next.left - this.right < COLUMN_GAP * size
            && next.left > this.left - COLUMN_GAP * size
    });
    let mut runs: Vec<_> = runs.map(|run| (baseline(run), run)).collect();
    runs.sort_by(|((one, _), _), ((other, _), _)| one.total_cmp(other));
    let lines = runs.chunk_by(|((this, size), _), ((next, other), _)| {
        next - this < SAME_LINE * size.min(*other)
    });
    let mut pieces = Vec::new();
    for line in lines {
        let ((base, size), _) = line[0];
        let walls: Vec<_> =
            rules.upright.iter().filter(|rule| rule.spans(base - 0.3 * size)).collect();
        for text in joined(line.iter().map(|(_, run)| *run)) {
            pieces.extend(text.chunk_by(|this, next| !parted(this, next, &walls)).map(Piece::new));
        }
    }
    pieces
}

fn place<'a>(letters: &[&'a Letter], turn: Affine) -> Vec<Placed<'a>> {
    let mut placed: Vec<Placed> = Vec::with_capacity(letters.len());
    let mut space: Option<(f64, f64)> = None;
    for (order, letter) in letters.iter().enumerate() {
        let (start, end) = (turn * letter.start, turn * letter.end);
        if letter.is_blank() {
            space = Some((start.x, end.x)).filter(|_| !letter.text.is_empty()).or(space);
            continue;
        }
        let mut spaced = false;
        if let (Some((from, to)), Some(last)) = (space.take(), placed.last_mut()) {
            // Some programs draw a space and then move back over it.
            spaced =
                start.x > last.left && start.x - last.right > 0.25 * (to - from).min(last.size);
            last.spaced |= end.x <= from + 0.1 && to <= last.left + 0.1;
        }
        let Letter { text, look, size, .. } = letter;
        let (left, right, base) = (start.x, end.x.max(start.x), start.y.midpoint(end.y));
        placed.push(Placed { text, look: *look, left, right, base, size: *size, spaced, order });
    }
    placed
}

/// The runs of one line from left to right, as one text unless some lie over others.
fn joined<'a: 'b, 'b>(runs: impl Iterator<Item = &'b [Placed<'a>]>) -> Vec<Vec<Placed<'a>>> {
    let by_left = |one: &Placed, other: &Placed| one.left.total_cmp(&other.left);
    let mut runs: Vec<_> = runs.map(<[_]>::to_vec).collect();
    for run in &mut runs {
        // An accent has no width, and stays after the letter that it was drawn after.
        for at in 1..run.len() {
            if run[at].right - run[at].left < 0.01 * run[at].size {
                (run[at].left, run[at].right) = (run[at - 1].left, run[at - 1].right);
            }
        }
        run.sort_by(by_left);
        run.dedup_by(|next, this| is_doubled(this, next));
    }
    runs.sort_by(|one, other| by_left(&one[0], &other[0]));
    let mut texts: Vec<Vec<Placed>> = Vec::new();
    'runs: for mut run in runs {
        for text in &mut texts {
            let from = text.partition_point(|letter| letter.right < run[0].left - run[0].size);
            let near = &text[from..];
            run.retain(|letter| !near.iter().any(|other| is_doubled(letter, other)));
            let clashes = run.iter().filter(|letter| near.iter().any(|it| overlap(letter, it)));
            if run.is_empty() || clashes.count() <= usize::from(run.len() == 1) {
                text.append(&mut run);
                text[from..].sort_by(by_left);
                continue 'runs;
            }
        }
        texts.push(run);
    }
    texts
}

/// Bold and shadows are often faked by drawing the same text again, a hair to the side.
fn is_doubled(one: &Placed, other: &Placed) -> bool {
    (one.left - other.left).abs() < SAME_SPOT * one.size && one.text == other.text
}

fn overlap(one: &Placed, other: &Placed) -> bool {
    let shared = one.right.min(other.right) - one.left.max(other.left);
    shared > 0.5 * (one.right - one.left).min(other.right - other.left)
}

fn parted(this: &Placed, next: &Placed, walls: &[&Rule]) -> bool {
    let gap = (next.left - this.right) / this.size.max(next.size);
    if gap < WORD_GAP {
        return false;
    }
    gap > COLUMN_GAP
        || gap > FIGURE_GAP
            && !next.spaced
            && this.text.ends_with(char::is_numeric)
            && next.text.starts_with(char::is_numeric)
        || walls.iter().any(|wall| (this.right - 0.5..next.left + 0.5).contains(&wall.at))
}
