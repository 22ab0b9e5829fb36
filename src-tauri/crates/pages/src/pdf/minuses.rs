//! Makes a letter of a minus that is drawn as a line.

use std::ops::Range;

use hayro::kurbo::{Line, Point, Rect, Shape};

use crate::layout::Letter;

// As parts of the size of the number that follows.
const LENGTH: Range<f64> = 0.2..0.9;
const HEIGHT: Range<f64> = 0.18..0.5;
const GAP: Range<f64> = -0.05..0.32;
/// In points.
const LONGEST: f64 = 30.0;
/// More short lines are a drawing's.
const MOST: usize = 500;

pub fn add(letters: &mut Vec<Letter>, rules: &mut Vec<Line>) {
    let short = rules.iter().map(Line::bounding_box);
    let short: Vec<_> = short.filter(|it| it.height() < 0.3 && it.width() < LONGEST).collect();
    if short.len() > MOST {
        return;
    }
    for line in short {
        let Some(at) = letters.iter().position(|letter| is_before(line, letter)) else { continue };
        let number = &letters[at];
        // A chart's tick touches its axis, a dash has others beside it, and a strike has a letter.
        let near = Rect { x0: line.x0 - 0.6 * number.size, ..line }.inflate(0.5, 0.5);
        let is_part = |other: Rect| {
            let around = if other.height() < 0.3 { near } else { line.inflate(0.5, 0.5) };
            other != line && other.overlaps(around)
        };
        let covers =
            |it: &Letter| !it.is_blank() && line.inflate(0.0, 0.5 * it.size).contains(it.middle());
        if !rules.iter().map(Line::bounding_box).any(is_part) && !letters.iter().any(covers) {
            let start = Point::new(line.x0, number.start.y);
            let minus = Letter { text: "-".into(), start, end: number.start, ..number.clone() };
            letters.insert(at, minus);
            rules.retain(|rule| rule.bounding_box() != line);
        }
    }
}

fn is_before(line: Rect, letter: &Letter) -> bool {
    HEIGHT.contains(&((letter.start.y - line.y0) / letter.size))
        && GAP.contains(&((letter.start.x - line.x1) / letter.size))
        && LENGTH.contains(&(line.width() / letter.size))
        && letter.direction.x > 0.99
        && letter.text.starts_with(|it: char| it.is_ascii_digit() || "$£€¥".contains(it))
}
