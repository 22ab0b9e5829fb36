//! Finds the letters that are struck out, by a drawn line or by a reviewer's mark.

use hayro::kurbo::Line;

use super::annotations::Annotation;
use crate::layout::{Letter, Look};

/// Where a line through a letter runs above its baseline, as parts of its size.
const THROUGH: [f64; 2] = [0.16, 0.5];
/// A line that runs on further than this past the text, in sizes, is a table's or a form's.
const OVERSHOOT: f64 = 2.0;

pub fn mark(letters: &mut [Letter], rules: &[Line], annotations: &[Annotation]) {
    let mut level: Vec<_> =
        rules.iter().filter(|rule| (rule.p0.y - rule.p1.y).abs() < 1.0).collect();
    level.sort_by(|one, other| one.p0.y.total_cmp(&other.p0.y));
    let mut crossed = vec![Vec::new(); level.len()];
    for (at, letter) in letters.iter().enumerate().filter(|(_, letter)| letter.direction.x > 0.99) {
        let [low, high] = THROUGH.map(|height| letter.at_height(height));
        let from = level.partition_point(|rule| rule.p0.y < high.y);
        for (rule, crossed) in
            level[from..].iter().zip(&mut crossed[from..]).take_while(|(rule, _)| rule.p0.y < low.y)
        {
            if (rule.p0.x < low.x) != (rule.p1.x < low.x) && !letter.is_blank() {
                crossed.push(at);
            }
        }
    }
    for (rule, crossed) in level.iter().zip(crossed) {
        let is_near = |end: f64| {
            crossed.iter().any(|at| {
                (letters[*at].middle().x - end).abs() < (OVERSHOOT + 0.5) * letters[*at].size
            })
        };
        if is_near(rule.p0.x) && is_near(rule.p1.x) {
            for at in crossed {
                letters[at].look = Look::Struck;
            }
        }
    }
    for annotation in annotations.iter().filter(|annotation| annotation.kind == "StrikeOut") {
        let spans = annotation.spans();
        for letter in
            letters.iter_mut().filter(|it| spans.iter().any(|span| span.contains(it.middle())))
        {
            letter.look = Look::Struck;
        }
    }
}
