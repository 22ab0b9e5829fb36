//! Finds the lines of text in a picture, and which way they run.

use city_documents::Unread;
use hayro::kurbo::{Affine, Point, Rect, Vec2};
use image::RgbImage;
use rten_imageproc::{RetrievalMode, find_contours, min_area_rect};
use rten_tensor::prelude::*;

use super::{
    Network,
    sampling::{Shades, sample},
};

const SHADES: Shades = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];
/// How many pixels the model looks at, which sets its time: A4 at about 115 dots an inch.
const PIXELS: f64 = 1_300_000.0;
/// The same, for a second look at small print.
const MOST_PIXELS: f64 = 3_000_000.0;
/// The model finds lines well from this height, in its pixels.
const LEGIBLE: f64 = 13.0;
const INK: f32 = 0.25;
/// The model marks a line's core. Its margin is this times the core's area over its outline.
const MARGIN: f64 = 1.5;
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
    let mut heights: Vec<_> = cores.iter().map(|core| strip(core, direction).height).collect();
    heights.sort_by(f64::total_cmp);
    let height = heights.get(heights.len() / 4).map_or(LEGIBLE, |height| height * scale);
    let closer = (scale * 1.3 * LEGIBLE / height).min((MOST_PIXELS / pixels).sqrt()).min(2.0);
    let small = height < LEGIBLE && closer > 1.2 * scale;
    if small || direction.y.abs() > STEEP {
        cores = look(network, picture, direction, if small { closer } else { scale })?;
        direction = main_direction(&cores);
    }
    Ok((cores.iter().map(|core| strip(core, direction)).collect(), direction))
}

/// The outline of a line's core, and its own direction if it is long enough to show one.
struct Core {
    outline: Vec<Point>,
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
    let odds = odds.slice((0, 0));
    let ink = odds.map(|odds| *odds > INK);
    let mut cores = Vec::new();
    for contour in find_contours(ink.view(), RetrievalMode::List).iter() {
        let points: Vec<_> = contour.iter().map(|point| point.to_f32()).collect();
        let Some(fitted) = min_area_rect(&points) else { continue };
        let (across, up) = (f64::from(fitted.width()) + 1.0, f64::from(fitted.height()) + 1.0);
        let centre = fitted.center();
        let is_solid =
            ink.get([centre.y.round() as usize, centre.x.round() as usize]) == Some(&true);
        if across.min(up) < 3.0 || !is_solid && across.max(up) < 4.0 * across.min(up) {
            continue;
        }
        let axis = Vec2::new(fitted.up_axis().x.into(), fitted.up_axis().y.into());
        let long = if up > across { axis } else { axis.turn_90() };
        let outline = points
            .iter()
            .map(|it| source * Point::new(f64::from(it.x) + 0.5, f64::from(it.y) + 0.5));
        cores.push(Core {
            outline: outline.collect(),
            direction: (across.max(up) > 4.0 * across.min(up))
                .then(|| (turn.inverse() * long.to_point()).to_vec2().normalize()),
            length: across.max(up),
            pixel: 1.0 / scale,
        });
    }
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

fn strip(core: &Core, main: Vec2) -> Strip {
    let direction = core.direction.map_or(main, |own| if own.dot(main) < 0.0 { -own } else { own });
    let turn = Affine::rotate(-direction.atan2());
    let first = turn * core.outline[0];
    let bounds = core
        .outline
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
