//! The icon that a city has until its owner picks a picture: a landmark on a tile of its colour.

use std::array;

use city_protocol::CityId;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use zeno::{Cap, Fill, Stroke, Style};

use super::{
    canvas::{Canvas, Colour, PAPER, TILE},
    landmarks::{Coat, LANDMARKS},
};

const INK: Colour = Colour([16, 18, 28]);
const GOLD: Colour = Colour([255, 197, 84]);
/// Gold that can be seen on a pale tile.
const AMBER: Colour = Colour([232, 146, 30]);
const HILL: &str = "M0 46Q32 36 64 46V64H0Z";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Emblem {
    pub landmark: String,
    pub light: Light,
}

/// How the tile is lit, so that cities of one colour differ even at 16 pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Light {
    Dawn,
    Day,
    Night,
}

impl Emblem {
    /// The emblem that a city's id gives it, or else the next that its neighbours have used least.
    pub fn choose(id: &CityId, colour: Colour, neighbours: &[(Colour, Emblem)]) -> Self {
        let digest = Sha256::digest(id.as_str());
        let [landmark, light] = array::from_fn(|index| usize::from(digest[index + 1]));
        let landmark = least_used(LANDMARKS.map(|(name, _)| name), landmark, |name| {
            neighbours.iter().filter(|(_, emblem)| emblem.landmark == name).count()
        });
        let light = least_used([Light::Dawn, Light::Day, Light::Night], light, |light| {
            neighbours
                .iter()
                .filter(|(its, emblem)| *its == colour && emblem.light == light)
                .count()
        });
        Self { landmark: landmark.to_owned(), light }
    }

    pub(super) fn paint(&self, colour: Colour, canvas: &mut Canvas) {
        let (top, bottom, body, gold) = match self.light {
            Light::Dawn => {
                let pale = colour.vivid();
                (pale.mix(PAPER, 0.86), pale.mix(PAPER, 0.62), colour.mix(INK, 0.2), AMBER)
            }
            Light::Day => (colour.vivid().mix(PAPER, 0.08), colour, PAPER, GOLD),
            Light::Night => {
                let moonlit = colour.vivid().mix(PAPER, 0.68);
                (colour.mix(INK, 0.7), colour.mix(INK, 0.42), moonlit, GOLD)
            }
        };
        let sky = |height| top.mix(bottom, height);
        let fill = Style::Fill(Fill::NonZero);
        canvas.flood(sky);
        canvas.paint(HILL, fill, |height| sky(height).mix(INK, 0.07));
        // A pale tile needs an edge on a light desktop, and a dark tile on a dark one.
        canvas.paint(TILE, Stroke::new(2.0).into(), |height| sky(height).mix(body, 0.16));

        // A later release may have stored a landmark that this one lacks.
        let known = LANDMARKS.iter().find(|(name, _)| *name == self.landmark);
        for coat in known.unwrap_or(&LANDMARKS[0]).1 {
            match *coat {
                Coat::Body(path) => canvas.paint(path, fill, |_| body),
                Coat::Line(path) => {
                    canvas.paint(path, (*Stroke::new(4.0).cap(Cap::Round)).into(), |_| body);
                }
                Coat::Soft(path) => canvas.paint(path, fill, |height| sky(height).mix(body, 0.52)),
                Coat::Gold(path) => canvas.paint(path, fill, |_| gold),
                Coat::Hole(path) => canvas.paint(path, fill, sky),
            }
        }
    }
}

fn least_used<T: Copy, const N: usize>(
    mut all: [T; N],
    first: usize,
    uses: impl Fn(T) -> usize,
) -> T {
    all.rotate_left(first % N);
    all.into_iter().min_by_key(|one| uses(*one)).unwrap_or(all[0])
}
