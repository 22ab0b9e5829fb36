//! Levels the lines of a sheet that was photographed at an angle, where they fan out. Otherwise an
//! amount at the right would be level with the wrong label at the left.

use hayro::kurbo::{Point, Vec2};

use super::finding::Strip;

/// With fewer long lines than this, a fan may be chance.
const FEWEST: usize = 4;

/// How the slope of a line changes with its depth on the page.
pub struct Slant {
    pub main: Vec2,
    pivot: Vec2,
    rate: f64,
}

impl Slant {
    pub fn new(strips: &[Strip], main: Vec2) -> Self {
        let long =
            strips.iter().filter(|it| it.length > 4.0 * it.height && it.direction.dot(main) > 0.95);
        let long: Vec<_> = long.collect();
        let sum = |of: &dyn Fn(&Strip) -> f64| {
            long.iter().map(|it| it.length.powi(2) * of(it)).sum::<f64>()
        };
        let weight = sum(&|_| 1.0);
        if long.len() < FEWEST {
            return Self { main, pivot: Vec2::ZERO, rate: 0.0 };
        }
        let mut pivot = Vec2::new(sum(&|it| it.centre.x), sum(&|it| it.centre.y)) / weight;
        let mean = sum(&|it| main.cross(it.direction)) / weight;
        let depth = |it: &Strip| main.cross(it.centre.to_vec2() - pivot);
        let slope = |it: &Strip| main.cross(it.direction) - mean;
        let (both, depths) = (sum(&|it| depth(it) * slope(it)), sum(&|it| depth(it).powi(2)));
        // It counts only if it explains most of how the slopes differ.
        let is_fan = both.powi(2) > 0.6 * depths * sum(&|it| slope(it).powi(2));
        if !is_fan {
            return Self { main, pivot, rate: 0.0 };
        }
        let rate = both / depths;
        pivot -= main.turn_90() * (mean / rate);
        Self { main, pivot, rate }
    }

    pub fn levelled(&self, point: Point) -> Point {
        let offset = point.to_vec2() - self.pivot;
        point - self.main.turn_90() * (self.rate * self.main.cross(offset) * self.main.dot(offset))
    }
}
