//! Makes letters of the tick boxes and radio buttons that a page draws with lines.

use hayro::kurbo::{Line, Rect, Shape};

use super::shapes::{Form, LARGEST_MARK, Mark, Shapes};
use crate::layout::{self, Letter};

/// In points. A smaller square or ring is a bullet.
const SMALLEST: f64 = 5.5;
/// More are a chart's points or a grid's cells.
const MOST_MARKS: usize = 1500;

pub fn add(letters: &mut Vec<Letter>, shapes: &mut Shapes) {
    let built = built_of_rules(&shapes.rules);
    shapes.marks.extend(built);
    let marks = &shapes.marks;
    if marks.len() > MOST_MARKS || !marks.iter().any(|mark| mark.is_hollow && is_frame(mark)) {
        return;
    }
    let mut frames: Vec<&Mark> = Vec::new();
    // An edge is taken before the filling of the same box.
    for is_hollow in [true, false] {
        for mark in marks.iter().filter(|mark| mark.is_hollow == is_hollow && is_frame(mark)) {
            let is_inner = |outer: &Mark| is_frame(outer) && holds(outer.bounds, mark.bounds);
            if !marks.iter().any(is_inner)
                && !frames.iter().any(|it| it.bounds.contains(mark.bounds.center()))
            {
                frames.push(mark);
            }
        }
    }
    let mut boxes = Vec::new();
    for frame in &frames {
        let bounds = frame.bounds;
        // Boxes that touch hold a letter each, as for an account's number.
        let touches = |other: &&&Mark| other.bounds.inflate(1.0, -1.0).overlaps(bounds);
        let inside = || letters.iter().filter(|it| !it.is_blank() && bounds.contains(it.middle()));
        let label = letters.iter().filter(|it| {
            !it.is_blank() && (it.middle().y - bounds.center().y).abs() < bounds.height()
        });
        let label = label.min_by(|one, other| {
            one.middle()
                .distance(bounds.center())
                .total_cmp(&other.middle().distance(bounds.center()))
        });
        let Some(label) = label else { continue };
        if frames.iter().filter(touches).count() > 1
            || inside().any(|it| !layout::is_tick(&it.text))
        {
            continue;
        }
        let within = || marks.iter().filter(|mark| bounds.contains(mark.bounds.center()));
        let is_filled = within()
            .any(|it| !it.is_hollow && !it.is_paper && is_frame(it) && !holds(bounds, it.bounds));
        let has_tick = inside().next().is_some()
            || within().any(|it| {
                it.is_paper == is_filled
                    && (it.form == Form::Other || holds(bounds, it.bounds) && !it.is_hollow)
            });
        boxes.push((*frame, label.size, is_filled, has_tick || is_filled));
    }
    let mut added = Vec::new();
    for (frame, size, is_filled, is_ticked) in &boxes {
        let has_fellow = |ticked: bool| {
            boxes.iter().any(|(other, .., other_ticked)| {
                *other_ticked == ticked
                    && other.form == frame.form
                    && (other.bounds.width() - frame.bounds.width()).abs() < 1.5
            })
        };
        // Alone, a filled square is a chart's key, and a ring is an ornament.
        if (!is_filled || has_fellow(false))
            && (frame.form == Form::Square || has_fellow(true) && has_fellow(false))
        {
            added.push((frame.bounds, layout::tick_box(*is_ticked, frame.bounds, *size)));
        }
    }
    for (bounds, letter) in added {
        letters.retain(|letter| !bounds.contains(letter.middle()));
        shapes.rules.retain(|rule| !bounds.inflate(1.5, 1.5).contains_rect(rule.bounding_box()));
        letters.push(letter);
    }
}

fn is_frame(mark: &Mark) -> bool {
    let size = mark.bounds.size();
    mark.form != Form::Other
        && !mark.is_paper
        && size.min_side() >= SMALLEST.max(0.7 * size.max_side())
}

fn holds(outer: Rect, inner: Rect) -> bool {
    outer.contains_rect(inner) && inner.width() < 0.85 * outer.width()
}

/// The squares whose four sides are each drawn by themselves.
fn built_of_rules(rules: &[Line]) -> Vec<Mark> {
    let short = rules
        .iter()
        .map(Line::bounding_box)
        .filter(|it| (SMALLEST..LARGEST_MARK).contains(&it.size().max_side()));
    let (level, upright): (Vec<_>, Vec<_>) =
        short.take(MOST_MARKS).partition(|it| it.width() > it.height());
    let near = |one: Rect, other: Rect| {
        [one.x0 - other.x0, one.y0 - other.y0, one.x1 - other.x1, one.y1 - other.y1]
            .iter()
            .all(|it| it.abs() < 1.3)
    };
    let square = |top: &Rect| {
        let left =
            upright.iter().find(|left| near(Rect::new(top.x0, top.y0, top.x0, left.y1), **left))?;
        let bounds = Rect::new(top.x0, top.y0, top.x1, left.y1);
        let is_closed = upright.iter().any(|right| near(Rect { x0: bounds.x1, ..bounds }, *right))
            && level.iter().any(|bottom| near(Rect { y0: bounds.y1, ..bounds }, *bottom));
        is_closed.then_some(Mark { bounds, form: Form::Square, is_hollow: true, is_paper: false })
    };
    level.iter().filter_map(square).collect()
}
