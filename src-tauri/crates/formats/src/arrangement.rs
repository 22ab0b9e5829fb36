//! The order in which a person reads the shapes of a slide, whatever order they were drawn in.

/// A line up to this many letters long is a label or a heading, and no running text.
const LABEL: usize = 60;
/// A frame is larger than its text, so neighbours may overlap by this share at each end.
const SLACK: f64 = 0.2;
const ACROSS: usize = 0;
const DOWN: usize = 1;

/// Where a shape begins and ends, across and down, in any unit.
pub type Bounds = [[f64; 2]; 2];

pub struct Shape {
    pub bounds: Option<Bounds>,
    pub is_title: bool,
    pub lines: Vec<String>,
}

type Placed<'a> = (Bounds, &'a [String]);

pub fn bounds([left, top, width, height]: [f64; 4]) -> Bounds {
    [[left, left + width], [top, top + height]]
}

/// The title first, and those that have no place last.
pub fn lines(shapes: Vec<Shape>) -> Vec<String> {
    let (mut lines, mut placed, mut rest) = (Vec::new(), Vec::new(), Vec::new());
    for shape in shapes.iter().filter(|shape| !shape.lines.is_empty()) {
        match shape.bounds {
            _ if shape.is_title => lines.extend_from_slice(&shape.lines),
            Some(bounds) => placed.push((bounds, shape.lines.as_slice())),
            None => rest.extend_from_slice(&shape.lines),
        }
    }
    [lines, from_the_top(&placed), rest].concat()
}

/// Headings that stand side by side are each read with the text below. All else is read across.
fn from_the_top(shapes: &[Placed]) -> Vec<String> {
    let bands = cut(shapes, DOWN);
    if bands.len() < 2 {
        return from_the_left(shapes);
    }
    let width = |shapes: &[Placed]| cut(shapes, ACROSS).len();
    let grids = bands.chunk_by(|one, next| {
        let both = width(&[one.as_slice(), next].concat());
        both > 1 && [width(one), width(next)] == [both; 2]
    });
    let read = |grid: &[Vec<Placed>]| -> Vec<String> {
        let columns = cut(&grid.concat(), ACROSS);
        let has_headings = columns.len() > 1 && are_labels(&grid[0]) && !are_labels(&columns[0]);
        let parts = if has_headings { &columns } else { grid };
        parts.iter().flat_map(|part| from_the_top(part)).collect()
    };
    grids.flat_map(read).collect()
}

fn from_the_left(shapes: &[Placed]) -> Vec<String> {
    let columns = cut(shapes, ACROSS);
    if columns.len() < 2 {
        let mut shapes = shapes.to_vec();
        shapes.sort_by(|one, other| one.0[DOWN][0].total_cmp(&other.0[DOWN][0]));
        return shapes.into_iter().flat_map(|(_, lines)| lines).cloned().collect();
    }
    if columns.len() == shapes.len() && are_labels(shapes) {
        let cells = columns.iter().flatten().map(|(_, lines)| lines.concat());
        return vec![cells.collect::<Vec<_>>().join("\t")];
    }
    // Labels and their values stay in rows, also beside a tall text.
    let parts = columns.chunk_by(|one, next| are_labels(one) && are_labels(next));
    let parts: Vec<_> = parts.map(<[_]>::concat).collect();
    let parts = if parts.len() > 1 { parts } else { columns };
    parts.iter().flat_map(|part| from_the_top(part)).collect()
}

fn are_labels(shapes: &[Placed]) -> bool {
    let is_label = |line: &str| line.chars().count() <= LABEL && !line.contains('\n');
    shapes.iter().all(|(_, lines)| matches!(lines, [line] if is_label(line)))
}

/// Parts the shapes wherever a gap runs past all of them.
fn cut<'a>(shapes: &[Placed<'a>], axis: usize) -> Vec<Vec<Placed<'a>>> {
    let span = |(bounds, _): &Placed| {
        let [start, end] = bounds[axis];
        (start + SLACK * (end - start), end - SLACK * (end - start))
    };
    let mut shapes = shapes.to_vec();
    shapes.sort_by(|one, other| span(one).0.total_cmp(&span(other).0));
    let (mut parts, mut reach) = (Vec::<Vec<_>>::new(), f64::MIN);
    for shape in shapes {
        match parts.last_mut() {
            Some(part) if span(&shape).0 <= reach => part.push(shape),
            _ => parts.push(vec![shape]),
        }
        reach = reach.max(span(&shape).1);
    }
    parts
}
