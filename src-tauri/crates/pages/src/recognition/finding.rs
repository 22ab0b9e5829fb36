//! Finds the lines of text in a picture, and which way they run.

use city_documents::Unread;
use hayro::kurbo::{Affine, Point, Rect, Vec2};
use image::RgbImage;

use super::{
    Network, blots,
    sampling::{Shades, sample},
};

const SHADES: Shades = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];
/// How many pixels the model looks at, which sets its time: A4 at about 105 dots an inch.
const PIXELS: f64 = 1_100_000.0;
/// The same, for a second look at small print.
const MOST_PIXELS: f64 = 3_000_000.0;
/// The model finds lines well from this height, in its pixels.
const LEGIBLE: f64 = 11.0;
const INK: f32 = 0.25;
/// The mean odds of a line's pixels. Below this it is a rule or a smudge.
const LIKELY: f32 = 0.45;
/// The model marks a line's core. Its margin is this times the core's area over its outline.
const MARGIN: f64 = 1.3;
/// The sine of the tilt past which a picture is levelled and looked at again.
const STEEP: f64 = 0.17;

/// The box around a line, in the picture's pixels.
#[derive(Clone, Copy)]
pub struct Strip {
    pub centre: Point,
    /// Of length 1. The text may also run the opposite way.
    pub direction: Vec2,
    pub length: f64,
    pub height: f64,
}

impl Strip {
    pub fn reversed(self) -> Self {
        Self { direction: -self.direction, ..self }
    }

    /// The point this far along from its start, and this far below its middle.
    pub fn at(&self, along: f64, down: f64) -> Point {
        self.centre + self.direction * (along - self.length / 2.0) + self.direction.turn_90() * down
    }

    pub fn contains(&self, point: Point) -> bool {
        let offset = point - self.centre;
        self.direction.dot(offset).abs() < self.length / 2.0
            && self.direction.cross(offset).abs() < self.height / 2.0
    }
}

/// The lines, and the direction that most have.
pub fn find(network: &Network, picture: &RgbImage) -> Result<(Vec<Strip>, Vec2), Unread> {
    let pixels = f64::from(picture.width()) * f64::from(picture.height());
    let scale = (PIXELS / pixels).sqrt().min(2.0);
    let level = Vec2::new(1.0, 0.0);
    let mut cores = look(network, picture, level, scale)?;
    let mut direction = main_direction(&cores);
    let strips: Vec<_> = cores.iter().map(|core| strip(core, direction)).collect();
    let height =
        usual_height(&strips).filter(|_| strips.len() > 9).map_or(LEGIBLE, |height| height * scale);
    let closer = (scale * 1.3 * LEGIBLE / height).min((MOST_PIXELS / pixels).sqrt()).min(2.0);
    let small = height < LEGIBLE && closer > 1.2 * scale;
    if small || direction.y.abs() > STEEP {
        cores = look(network, picture, direction, if small { closer } else { scale })?;
        direction = main_direction(&cores);
    }
    Ok((cores.iter().map(|core| strip(core, direction)).collect(), direction))
}

/// The pixels of a line's core, and its own direction if it is long enough to show one.
struct Core {
    points: Vec<Point>,
    direction: Option<Vec2>,
    length: f64,
    /// The size of the model's pixel, in the picture's.
    pixel: f64,
}

fn look(
    network: &Network,
    picture: &RgbImage,
    direction: Vec2,
    scale: f64,
) -> Result<Vec<Core>, Unread> {
    let turn = Affine::rotate(-direction.atan2());
    let whole = turn.transform_rect_bbox(Rect::new(
        0.0,
        0.0,
        picture.width().into(),
        picture.height().into(),
    ));
    let scale =
        scale.min((MOST_PIXELS / whole.area()).sqrt()).min(8000.0 / whole.size().max_side());
    let source =
        turn.inverse() * Affine::translate(whole.origin().to_vec2()) * Affine::scale(1.0 / scale);
    let [width, height] = [whole.width(), whole.height()]
        .map(|side| ((side * scale) as usize).max(1).next_multiple_of(32));
    let odds = network.run::<4>(sample(picture, source, [width, height], SHADES))?;
    let odds = odds.into_data();
    let mut cores = Vec::new();
    blots::find(odds.iter().map(|odds| *odds > INK).collect(), width, |pixels| {
        let count = pixels.len() as f64;
        let mean = pixels.iter().map(|(x, y)| odds[y * width + x]).sum::<f32>() / count as f32;
        if mean < LIKELY || pixels.len() < 9 {
            return;
        }
        let points: Vec<_> = pixels
            .iter()
            .map(|(x, y)| source * Point::new(*x as f64 + 0.5, *y as f64 + 0.5))
            .collect();
        let centre = points.iter().fold(Vec2::ZERO, |sum, point| sum + point.to_vec2()) / count;
        // How the pixels spread about their centre gives the long axis, and the two sides' ratio.
        let offsets = points.iter().map(|point| point.to_vec2() - centre);
        let (spread, lean) = offsets.fold((0.0, Vec2::ZERO), |(spread, lean), it| {
            (spread + it.hypot2(), lean + Vec2::new(it.x * it.x - it.y * it.y, 2.0 * it.x * it.y))
        });
        let (along, across) = (spread + lean.length(), spread - lean.length());
        cores.push(Core {
            points,
            direction: (along > 16.0 * across).then(|| Vec2::from_angle(lean.atan2() / 2.0)),
            length: (6.0 * along / count).sqrt(),
            pixel: 1.0 / scale,
        });
    });
    Ok(cores)
}

fn main_direction(cores: &[Core]) -> Vec2 {
    let lines: Vec<_> =
        cores.iter().filter_map(|core| Some((core.direction?, core.length))).collect();
    let alike = |way: Vec2| lines.iter().filter(move |(other, _)| other.cross(way).abs() < STEEP);
    let support = |way: &Vec2| alike(*way).map(|(_, length)| length).sum::<f64>();
    let ways = lines.iter().map(|(way, _)| *way);
    let Some(way) = ways.max_by(|one, other| support(one).total_cmp(&support(other))) else {
        return Vec2::new(1.0, 0.0);
    };
    // A long line shows its tilt far more exactly than a short one.
    let pulls = alike(way).map(|(other, length)| *other * other.dot(way).signum() * length.powi(3));
    let mean = pulls.fold(Vec2::ZERO, |sum, pull| sum + pull).normalize();
    if mean.x < 0.0 { -mean } else { mean }
}

pub fn usual_height(strips: &[Strip]) -> Option<f64> {
    let mut heights: Vec<_> = strips.iter().map(|strip| strip.height).collect();
    heights.sort_by(f64::total_cmp);
    heights.get(heights.len() / 3).copied()
}

fn strip(core: &Core, main: Vec2) -> Strip {
    let direction = core.direction.map_or(main, |own| if own.dot(main) < 0.0 { -own } else { own });
    let turn = Affine::rotate(-direction.atan2());
    let first = turn * core.points[0];
    let bounds = core
        .points
        .iter()
        .fold(Rect::from_points(first, first), |all, it| all.union_pt(turn * *it));
    let (length, height) = (bounds.width() + core.pixel, bounds.height() + core.pixel);
    let margin = MARGIN * length * height / (2.0 * (length + height));
    Strip {
        centre: turn.inverse() * bounds.center(),
        direction,
        length: length + 2.0 * margin,
        height: height + 2.0 * margin,
    }
}
