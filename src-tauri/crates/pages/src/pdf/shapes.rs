//! What a page draws besides letters: filled areas, pictures, rules, small marks and outlines.

use hayro::{
    hayro_interpret::{DrawMode, FillRule},
    kurbo::{Affine, BezPath, Line, PathEl, PathSeg, Point, Rect, Shape},
};

use crate::layout::{Letter, Look};

// In points.
const THICKEST_RULE: f64 = 2.5;
pub const LARGEST_MARK: f64 = 26.0;
/// A picture has room for no word, and is no tick box, if it is narrower or lower.
const TINY: f64 = 6.0;
/// A rounded rectangle has no more parts than this, and most letters' outlines have.
const PLAIN_PARTS: usize = 11;
/// Fewer parts than one word has in outlines.
const WORD_PARTS: usize = 40;

pub type Colour = [u8; 3];
pub const PAPER: Colour = [u8::MAX; 3];

pub fn alike(one: Colour, other: Colour) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) < 12)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Solid(Colour),
    /// Shows what is beneath, or has many colours.
    Mixed,
    Picture {
        key: u128,
        is_opaque: bool,
    },
}

impl Fill {
    pub fn is_paper(self) -> bool {
        matches!(self, Self::Solid(colour) if alike(colour, PAPER))
    }
}

pub struct Area {
    pub bounds: Rect,
    /// Unless it fills its bounds.
    outline: Option<(BezPath, FillRule)>,
    pub fill: Fill,
}

impl Area {
    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && self.outline.as_ref().is_none_or(|(path, rule)| match rule {
                FillRule::NonZero => path.winding(point) != 0,
                FillRule::EvenOdd => path.winding(point) % 2 != 0,
            })
    }
}

/// A shape that is small enough to be a tick or its box.
pub struct Mark {
    pub bounds: Rect,
    pub form: Form,
    pub is_hollow: bool,
    pub is_paper: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Square,
    Round,
    Other,
}

pub struct Shapes {
    pub page: Rect,
    pub areas: Vec<Area>,
    pub rules: Vec<Line>,
    pub marks: Vec<Mark>,
    /// Of the shapes that may be letters: how many parts they have, and where they are.
    outlines: (usize, Option<Rect>),
}

impl Shapes {
    pub fn new(page: Rect) -> Self {
        Self { page, areas: Vec::new(), rules: Vec::new(), marks: Vec::new(), outlines: (0, None) }
    }

    pub fn add_picture(&mut self, bounds: Rect, key: u128, is_opaque: bool) {
        self.areas.push(Area { bounds, outline: None, fill: Fill::Picture { key, is_opaque } });
    }

    pub fn add_path(
        &mut self,
        path: BezPath,
        transform: Affine,
        mode: &DrawMode,
        fill: Fill,
        clip: Rect,
    ) {
        let whole = path.control_box();
        if !whole.overlaps(clip) {
            return;
        }
        let (rule, stroke) = match mode {
            DrawMode::Fill(rule) => (Some(*rule), None),
            DrawMode::Stroke(stroke) => (None, Some(stroke)),
            DrawMode::FillAndStroke(rule, stroke) => (Some(*rule), Some(stroke)),
            DrawMode::Invisible => return,
        };
        let parts: Vec<_> =
            path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))).collect();
        let is_ring = matches!(parts[..], [outer, inner] if bounds(outer).center().distance(bounds(inner).center()) < 0.5);
        for part in parts.iter().take(if is_ring { 1 } else { usize::MAX }) {
            self.add_part(part, fill, stroke.is_some() || is_ring, rule.is_some() && !is_ring);
        }
        if let Some(stroke) = stroke {
            let reach = f64::from(stroke.line_width) * transform.determinant().abs().sqrt() / 2.0;
            if reach > THICKEST_RULE {
                self.areas.push(Area {
                    bounds: whole.inflate(reach, reach),
                    outline: None,
                    fill: Fill::Mixed,
                });
            }
        }
        if let Some(rule) = rule.filter(|_| whole.size().min_side() > THICKEST_RULE) {
            let outline = (!is_rectangle(path.elements())).then_some((path, rule));
            self.areas.push(Area { bounds: whole.intersect(clip), outline, fill });
        }
    }

    fn add_part(&mut self, part: &[PathEl], fill: Fill, has_edge: bool, is_filled: bool) {
        let bounds = bounds(part);
        let is_paper = fill.is_paper();
        if part.len() > PLAIN_PARTS {
            let (parts, all) = self.outlines;
            self.outlines = (parts + part.len(), Some(all.map_or(bounds, |all| all.union(bounds))));
        }
        if bounds.size().min_side() <= THICKEST_RULE {
            let Point { x, y } = bounds.center();
            let line = if bounds.width() > bounds.height() {
                Line::new((bounds.x0, y), (bounds.x1, y))
            } else {
                Line::new((x, bounds.y0), (x, bounds.y1))
            };
            self.rules.extend(
                Some(line).filter(|_| !is_paper && bounds.size().max_side() > THICKEST_RULE),
            );
            return;
        }
        if has_edge && !is_paper {
            self.rules.extend(part.path_segments(0.0).filter_map(|segment| match segment {
                PathSeg::Line(line) => Some(line),
                _ => None,
            }));
        }
        if bounds.size().max_side() <= LARGEST_MARK {
            let mut closed = BezPath::from_vec(part.to_vec());
            closed.close_path();
            let form = match closed.area().abs() / bounds.area() {
                0.9.. => Form::Square,
                0.72..0.84
                    if part
                        .iter()
                        .any(|it| matches!(it, PathEl::CurveTo(..) | PathEl::QuadTo(..))) =>
                {
                    Form::Round
                }
                _ => Form::Other,
            };
            self.marks.push(Mark { bounds, form, is_hollow: !is_filled, is_paper });
        }
    }

    /// A key for each picture and for the drawing, which is the same wherever a page repeats them.
    pub fn art(&self, letters: &[Letter]) -> Vec<u128> {
        let spot =
            |bounds: Rect| (bounds.x0 as i64 as u128) << 32 ^ (bounds.y0 as i64 as u128) << 64;
        let mut art = Vec::new();
        let mut slivers = 0.0;
        // A scan that comes with its recognised text has been read.
        let has_layer = letters.iter().any(|letter| letter.look == Look::Recognised);
        for area in &self.areas {
            let Fill::Picture { key, .. } = area.fill else { continue };
            let is_read = |letter: &&Letter| {
                letter.look == Look::Recognised && area.contains(letter.middle())
            };
            if has_layer && letters.iter().filter(is_read).nth(10).is_some() {
                continue;
            }
            // Some scanners cut a page into hundreds of strips.
            slivers += area.bounds.area();
            if area.bounds.size().min_side() >= TINY || slivers > self.page.area() / 10.0 {
                art.push(key ^ spot(area.bounds));
            }
        }
        if let (parts @ WORD_PARTS.., Some(bounds)) = self.outlines {
            art.push(parts as u128 ^ spot(bounds));
        }
        art
    }
}

fn bounds(part: &[PathEl]) -> Rect {
    let points =
        part.iter().filter_map(PathEl::end_point).map(|point| Rect::from_points(point, point));
    points.reduce(|all, point| all.union(point)).unwrap_or_default()
}

pub fn is_level(transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs().map(f64::abs);
    (b + c).min(a + d) < 0.01 * (a + b + c + d)
}

pub fn is_rectangle(path: &[PathEl]) -> bool {
    let Rect { x0, y0, x1, y1 } = bounds(path);
    let has = |corner: &(f64, f64)| {
        path.iter()
            .filter_map(PathEl::end_point)
            .any(|it| it.distance_squared((*corner).into()) < 0.01)
    };
    path.len() <= 6
        && path.iter().all(|it| !matches!(it, PathEl::CurveTo(..) | PathEl::QuadTo(..)))
        && [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].iter().all(has)
}
