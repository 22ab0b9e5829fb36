//! Finds tick boxes and radio buttons in a picture. The model that reads lines skips them, or takes
//! them for letters.

use std::f64::consts::TAU;

use hayro::kurbo::{Affine, Point, Rect, Vec2};
use image::RgbImage;

use super::{blots, finding::Strip, sampling::sample};

/// The height of a line of text in the copy that is searched, and the sides that a box has there.
const LINE: f64 = 30.0;
const SIDES: std::ops::Range<usize> = 15..80;
const MOST_PIXELS: f64 = 4_000_000.0;
/// Ink is darker than this part of the brightest pixel in its block.
const INK: f32 = 0.75;
const BLOCK: usize = 96;
/// How much of a side is inked.
const STRAIGHT: f64 = 0.92;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Empty,
    Marked,
    Filled,
}

pub struct TickBox {
    pub frame: Strip,
    /// With a tick that runs out of the frame.
    pub whole: Strip,
    pub state: State,
    pub is_round: bool,
}

struct Sheet {
    ink: Vec<bool>,
    width: usize,
    height: usize,
}

/// `line` is the usual height of a line in the picture.
pub fn find(picture: &RgbImage, direction: Vec2, line: f64) -> Vec<TickBox> {
    let turn = Affine::rotate(direction.atan2());
    let all = Rect::new(0.0, 0.0, picture.width().into(), picture.height().into());
    let all = turn.inverse().transform_rect_bbox(all);
    let scale = (LINE / line).min((MOST_PIXELS / all.area()).sqrt());
    let source = turn * Affine::translate(all.origin().to_vec2()) * Affine::scale(1.0 / scale);
    let sheet = Sheet::new(
        picture,
        source,
        [all.width(), all.height()].map(|side| (side * scale) as usize + 1),
    );
    let strip = |area: Rect| Strip {
        centre: source * area.center(),
        direction,
        length: area.width() / scale,
        height: area.height() / scale,
    };
    let found = sheet.blots().into_iter().filter_map(|blot| {
        let square = sheet.frame(blot);
        let frame = square.unwrap_or(blot);
        Some(TickBox {
            state: square.map_or_else(|| sheet.button(blot), |it| sheet.state(it))?,
            is_round: square.is_none(),
            frame: strip(frame),
            whole: strip(blot.inflate(2.0, 2.0)),
        })
    });
    let mut found: Vec<_> = found.collect();
    let all: Vec<_> = found.iter().map(|it| (it.is_round, it.state, it.frame.height)).collect();
    found.retain(|it| {
        let has_fellow = |state, within| {
            let is_like = |side: f64| (side / it.frame.height - 1.0).abs() < within;
            all.iter().any(|other| (other.0, other.1) == (it.is_round, state) && is_like(other.2))
        };
        // Alone, a ring is a letter or an ornament, and a filled square a bullet or a chart's key.
        match it.state {
            _ if it.is_round => has_fellow(State::Empty, 0.1) && has_fellow(State::Marked, 0.1),
            State::Filled => has_fellow(State::Empty, 0.2),
            _ => true,
        }
    });
    found
}

/// Paints it in the colour of the paper beside it.
pub fn erase(picture: &mut RgbImage, area: Strip) {
    let reach = area.length.hypot(area.height) / 2.0;
    let span = |middle: f64, end: u32| (middle - reach) as u32..((middle + reach) as u32).min(end);
    let (across, down) =
        (span(area.centre.x, picture.width()), span(area.centre.y, picture.height()));
    let pixels = || down.clone().flat_map(|y| across.clone().map(move |x| (x, y)));
    let Some(paper) = pixels().map(|(x, y)| picture[(x, y)]).max_by_key(|colour| colour.0[1])
    else {
        return;
    };
    for spot in pixels()
        .filter(|(x, y)| area.contains(Point::new(f64::from(*x) + 0.5, f64::from(*y) + 0.5)))
    {
        picture[spot] = paper;
    }
}

impl Sheet {
    fn new(picture: &RgbImage, source: Affine, [width, height]: [usize; 2]) -> Self {
        let planes = sample(picture, source, [width, height], [(0.0, 1.0); 3]).into_data();
        let shades = &planes[width * height..2 * width * height];
        let blocks = width.div_ceil(BLOCK);
        let mut ink = Vec::with_capacity(shades.len());
        for band in shades.chunks(width * BLOCK) {
            let mut paper = vec![0.0_f32; blocks];
            for row in band.chunks(width) {
                for (paper, part) in paper.iter_mut().zip(row.chunks(BLOCK)) {
                    *paper = part.iter().copied().fold(*paper, f32::max);
                }
            }
            for row in band.chunks(width) {
                ink.extend(
                    row.iter().enumerate().map(|(x, shade)| *shade < INK * paper[x / BLOCK]),
                );
            }
        }
        Self { ink, width, height }
    }

    /// The bounds of each connected patch of ink that has a box's size.
    fn blots(&self) -> Vec<Rect> {
        let mut found = Vec::new();
        blots::find(self.ink.clone(), self.width, |pixels| {
            let squares = pixels
                .iter()
                .map(|(x, y)| Rect::from_origin_size((*x as f64, *y as f64), (1.0, 1.0)));
            let fits = |blot: &Rect| {
                [blot.width(), blot.height()].iter().all(|it| SIDES.contains(&(*it as usize)))
            };
            found.extend(squares.reduce(|all, square| all.union(square)).filter(fits));
        });
        found
    }

    /// How much of the area is inked, from 0 to 1.
    fn inked(&self, area: Rect) -> f64 {
        let area =
            area.round().intersect(Rect::new(0.0, 0.0, self.width as f64, self.height as f64));
        let row = |y: usize| &self.ink[y * self.width..][area.x0 as usize..area.x1 as usize];
        if area.is_zero_area() {
            return 0.0;
        }
        (area.y0 as usize..area.y1 as usize).flat_map(row).filter(|ink| **ink).count() as f64
            / area.area()
    }

    /// The square in a blot: four straight sides that meet in corners, with paper around them.
    fn frame(&self, blot: Rect) -> Option<Rect> {
        let sides = |from: f64, to: f64, line: &dyn Fn(f64) -> Rect| {
            let lines: Vec<_> = (from as usize..to as usize)
                .map(|at| (at as f64, self.inked(line(at as f64))))
                .collect();
            let most = lines.iter().map(|(_, inked)| *inked).fold(0.0, f64::max);
            let mut full = lines.iter().filter(|(_, inked)| *inked > 0.75 * most);
            Some((full.next()?.0, full.next_back()?.0 + 1.0))
        };
        let (y0, y1) = sides(blot.y0, blot.y1, &|y| Rect { y0: y, y1: y + 1.0, ..blot })?;
        let (x0, x1) = sides(blot.x0, blot.x1, &|x| Rect { x0: x, x1: x + 1.0, ..blot })?;
        let frame = Rect::new(x0, y0, x1, y1);
        let side = frame.size().min_side();
        // Three pixels deep, since a side may be thick or blurred. The letter O has no such straight sides.
        let level = |y: f64| self.inked(Rect { y0: y, y1: y + 1.0, ..frame }) > STRAIGHT;
        let upright = |x: f64| self.inked(Rect { x0: x, x1: x + 1.0, ..frame }) > STRAIGHT;
        let depths = [0.0, 1.0, 2.0];
        let has_sides = depths.iter().any(|depth| level(y0 + depth))
            && depths.iter().any(|depth| level(y1 - 1.0 - depth))
            && depths.iter().any(|depth| upright(x0 + depth))
            && depths.iter().any(|depth| upright(x1 - 1.0 - depth));
        let is_square = side >= SIDES.start as f64
            && side > 0.8 * frame.size().max_side()
            && side > 0.55 * blot.size().max_side()
            && has_sides
            && self.stands_apart(blot, frame);
        is_square.then_some(frame)
    }

    fn stands_apart(&self, blot: Rect, frame: Rect) -> bool {
        let margin = 0.25 * frame.size().min_side();
        let beside = [
            self.inked(Rect { x0: blot.x0 - margin, x1: blot.x0 - 1.0, ..frame }),
            self.inked(Rect { x0: blot.x1 + 1.0, x1: blot.x1 + margin, ..frame }),
        ];
        beside.iter().any(|it| *it < 0.02) && beside.iter().all(|it| *it < 0.25)
    }

    /// A ring that is empty, or has a dot that does not touch it.
    fn button(&self, blot: Rect) -> Option<State> {
        let (side, radius) = (blot.size().min_side(), blot.size().max_side() / 2.0);
        let on_every_ray = |from: f64, to: f64, ink: f64| {
            (0..24).map(|ray| Vec2::from_angle(f64::from(ray) * TAU / 24.0)).all(|ray| {
                let points = ((from * radius) as u32..(to * radius).ceil() as u32)
                    .map(|far| blot.center() + ray * f64::from(far));
                points
                    .map(|it| self.inked(Rect::from_center_size(it, (1.0, 1.0))))
                    .any(|it| it == ink)
            })
        };
        let is_ring = side > 1.8 * radius
            && self.stands_apart(blot, blot)
            && on_every_ray(0.8, 1.0, 1.0)
            && on_every_ray(0.45, 0.85, 0.0);
        let inner = |part: f64| self.inked(blot.inflate(-part * side, -part * side));
        match is_ring.then(|| (inner(0.28), inner(0.39)))? {
            (..0.04, _) => Some(State::Empty),
            (_, 0.97..) => Some(State::Marked),
            _ => None,
        }
    }

    fn state(&self, frame: Rect) -> Option<State> {
        let inner =
            |part: f64| self.inked(frame.inflate(-part * frame.width(), -part * frame.height()));
        match (inner(0.0), inner(0.24), inner(0.33)) {
            (0.9.., ..) => Some(State::Filled),
            (_, ..0.04, _) => Some(State::Empty),
            // A solid square in a frame is the corner of a QR code.
            (.., 0.95..) => None,
            _ => Some(State::Marked),
        }
    }
}
