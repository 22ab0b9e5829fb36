//! Joins letters into pieces: a line of a paragraph, a label, or what a table's cell holds.

use hayro::kurbo::Affine;

use super::{
    Letter, Look, Rule, Rules,
    placing::{Joint, Placed, WORD_GAP, place},
    spelling,
};

// Distances, as parts of the font's size.

pub const COLUMN_GAP: f64 = 1.0;
/// Two figures this far apart, with no space typed between them, are in different cells.
const FIGURE_GAP: f64 = 0.65;
/// On a page that draws its spaces, so is any text that is this far apart without one.
const UNTYPED_GAP: f64 = 0.35;
const RAISED: f64 = 0.6;
const SAME_LINE: f64 = 0.25;
const SAME_SPOT: f64 = 0.1;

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
            && (next.left >= this.left && !clash(this, next) || is_doubled(this, next))
    });
    let mut runs: Vec<_> = runs.map(|run| (baseline(run), run)).collect();
    runs.sort_by(|((one, _), _), ((other, _), _)| one.total_cmp(other));
    for at in 0..runs.len() {
        if let Some(line) = line_beside(&runs, at) {
            runs[at].0 = line;
        }
    }
    runs.sort_by(|((one, _), _), ((other, _), _)| one.total_cmp(other));
    let lines = runs.chunk_by(|((this, size), _), ((next, other), _)| {
        next - this < SAME_LINE * size.min(*other)
    });
    let draws_spaces = draws_spaces(&placed);
    let mut pieces = Vec::new();
    for line in lines {
        let ((base, size), _) = line[0];
        let walls: Vec<_> =
            rules.upright.iter().filter(|rule| rule.spans(base - 0.3 * size)).collect();
        for text in joined(line.iter().map(|(_, run)| *run)) {
            pieces.extend(
                text.chunk_by(|this, next| !parted(this, next, &walls, draws_spaces))
                    .map(Piece::new),
            );
        }
    }
    pieces
}

/// The baseline and size of the text that a footnote's mark belongs to, if it was drawn apart.
fn line_beside(runs: &[((f64, f64), &[Placed])], at: usize) -> Option<(f64, f64)> {
    let ((base, size), run) = runs[at];
    if run.len() > 8 || run[0].look == Look::Recognised {
        return None;
    }
    let mut below = runs[at..].iter().take_while(|((other, _), _)| other - base < 1.3 * size);
    let found = below.find(|((other_base, other_size), other)| {
        let reach = 0.4 * other_size;
        size < 0.9 * other_size
            && (0.15..RAISED).contains(&((other_base - base) / other_size))
            && run[0].left < other[other.len() - 1].right + reach
            && run[run.len() - 1].right > other[0].left - reach
    });
    found.map(|(line, _)| *line)
}

fn draws_spaces(letters: &[Placed]) -> bool {
    let gaps = letters
        .array_windows()
        .filter(|[this, next]| (WORD_GAP..UNTYPED_GAP).contains(&this.gap_to(next)));
    let vote = |[_, next]: &[Placed; 2]| match next.joint {
        Joint::Space => 1,
        Joint::Spread => 0,
        Joint::Unknown => -9,
    };
    gaps.map(vote).sum::<i64>() > 5
}

/// The runs of one line from left to right, as one text unless some lie over others.
fn joined<'a: 'b, 'b>(runs: impl Iterator<Item = &'b [Placed<'a>]>) -> Vec<Vec<Placed<'a>>> {
    let by_left = |one: &Placed, other: &Placed| one.left.total_cmp(&other.left);
    let mut runs: Vec<_> = runs.map(<[_]>::to_vec).collect();
    for run in &mut runs {
        run.dedup_by(|next, this| is_doubled(this, next));
    }
    runs.sort_by(|one, other| by_left(&one[0], &other[0]));
    let mut texts: Vec<Vec<Placed>> = Vec::new();
    'runs: for mut run in runs {
        for text in &mut texts {
            let from = text.partition_point(|letter| letter.right < run[0].left - run[0].size);
            let near = &text[from..];
            run.retain(|letter| !near.iter().any(|other| is_doubled(letter, other)));
            if !run.iter().any(|letter| near.iter().any(|other| clash(letter, other))) {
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

/// Two texts lie over each other. In the scripts from Hebrew on, the letters of one word may.
fn clash(one: &Placed, other: &Placed) -> bool {
    let stands_alone = |it: &Placed| {
        it.text.starts_with(|sign: char| matches!(sign, ..'\u{2b0}' | '\u{370}'..'\u{590}' | '€'))
    };
    let is_mark = [one, other].iter().any(|it| it.right - it.left < 0.01);
    !is_mark && one.overlaps(other) && stands_alone(one) && stands_alone(other)
}

fn parted(this: &Placed, next: &Placed, walls: &[&Rule], draws_spaces: bool) -> bool {
    let gap = this.gap_to(next);
    if gap < 0.1 {
        return false;
    }
    let are_figures =
        || this.text.ends_with(char::is_numeric) && next.text.starts_with(char::is_numeric);
    gap > COLUMN_GAP
        || next.joint == Joint::Unknown
            && (gap > FIGURE_GAP && are_figures()
                || gap > UNTYPED_GAP
                    && draws_spaces
                    && this.look != Look::Recognised
                    && next.look != Look::Recognised
                    && ![this, next].iter().any(|it| {
                        it.text.contains(['☐', '☒']) || spelling::is_right_to_left(it.text)
                    }))
        || walls.iter().any(|wall| (this.right - 0.5..next.left + 0.5).contains(&wall.at))
}
