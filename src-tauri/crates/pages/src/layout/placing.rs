//! Sets letters on level lines, and finds which of them begin a word.

use hayro::kurbo::Affine;

use super::{Letter, Look};

/// As a part of the font's size.
pub const WORD_GAP: f64 = 0.15;
/// Accents that some programs draw by themselves, and the same as they follow a letter.
const ACCENTS: [(&str, &str); 9] = [
    ("`", "\u{300}"),
    ("´", "\u{301}"),
    ("ˆ", "\u{302}"),
    ("˜", "\u{303}"),
    ("¨", "\u{308}"),
    ("˚", "\u{30a}"),
    ("˝", "\u{30b}"),
    ("ˇ", "\u{30c}"),
    ("¸", "\u{327}"),
];

/// A letter on a page that is turned so that its lines are level.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub text: &'a str,
    pub look: Look,
    pub left: f64,
    pub right: f64,
    pub base: f64,
    pub size: f64,
    pub joint: Joint,
    /// When it was drawn.
    pub order: usize,
}

/// What is known of the gap to a letter's left.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Unknown,
    /// A space is drawn in it.
    Space,
    /// It is one of many alike, in a word whose letters are spread out.
    Spread,
}

impl Placed<'_> {
    /// As a part of the font's size.
    pub fn gap_to(&self, next: &Self) -> f64 {
        (next.left - self.right) / self.size.max(next.size)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let shared = self.right.min(other.right) - self.left.max(other.left);
        shared > 0.5 * (self.right - self.left).min(other.right - other.left)
    }
}

pub fn place<'a>(letters: &[&'a Letter], turn: Affine) -> Vec<Placed<'a>> {
    let mut placed: Vec<Placed> = Vec::with_capacity(letters.len());
    let mut space: Option<Placed> = None;
    for (order, letter) in letters.iter().enumerate() {
        let (start, end) = (turn * letter.start, turn * letter.end);
        let mut this = Placed {
            text: &letter.text,
            look: letter.look,
            left: start.x,
            right: end.x.max(start.x),
            base: start.y.midpoint(end.y),
            size: letter.size,
            joint: Joint::Unknown,
            order,
        };
        if letter.is_blank() {
            space = space.or(Some(this).filter(|_| !letter.text.is_empty()));
            continue;
        }
        let space = space.take();
        let Some(last) =
            placed.last_mut().filter(|last| (last.base - this.base).abs() < 0.6 * this.size)
        else {
            placed.push(this);
            continue;
        };
        if let Some(space) = space {
            // Some programs draw a space and then move back over it.
            let parts = |left: &Placed, right: &Placed| {
                (left.left..right.left).contains(&space.left) && left.gap_to(right) > 0.08
            };
            if parts(last, &this) {
                this.joint = Joint::Space;
            } else if parts(&this, last) && this.gap_to(last) < 0.5 {
                last.joint = Joint::Space;
            }
        } else if this.right - this.left < 0.01 * this.size
            && (-0.9..0.1).contains(&last.gap_to(&this))
        {
            // An accent with no width stays after its letter.
            (this.left, this.right) = (last.left, last.right);
        } else if last.overlaps(&this) {
            let accent = |it: &Placed| {
                ACCENTS.iter().find(|(alone, _)| *alone == it.text).map(|(_, it)| *it)
            };
            if let Some(text) = accent(last) {
                *last = Placed { joint: last.joint, ..this };
                this.text = text;
            } else if let Some(text) = accent(&this) {
                this = Placed { text, joint: Joint::Unknown, ..*last };
            }
        }
        placed.push(this);
    }
    mark_spread(&mut placed);
    placed
}

fn mark_spread(letters: &mut [Placed]) {
    let gap = |this: &Placed, next: &Placed| {
        let is_letter =
            |it: &Placed| it.text.chars().nth(1).is_none() && it.text.contains(char::is_alphabetic);
        let gap = this.gap_to(next);
        ((0.08..0.55).contains(&gap)
            && next.joint != Joint::Space
            && is_letter(this)
            && is_letter(next))
        .then_some(gap)
    };
    for word in
        letters.chunk_by_mut(|this, next| gap(this, next).is_some()).filter(|word| word.len() > 2)
    {
        let gaps: Vec<_> = word.array_windows().map(|[this, next]| this.gap_to(next)).collect();
        let alike = |one: f64| gaps.iter().filter(|other| (*other - one).abs() < 0.08).count();
        let widest = gaps.iter().copied().filter(|it| alike(*it) > 1).fold(0.0, f64::max);
        // Three letters may be a word of one letter, with a space on each side.
        if word.len() > 3 || word[0].joint == Joint::Space {
            for (letter, _) in
                word[1..].iter_mut().zip(&gaps).filter(|(_, gap)| **gap < widest + 0.05)
            {
                letter.joint = Joint::Spread;
            }
        }
    }
}
