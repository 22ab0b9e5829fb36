//! The colours of letters and of what lies behind them, to tell text that cannot be seen.

pub mod art;
pub mod scene;
pub mod theme;

use crate::{
    arrangement::Bounds,
    prose::{Ink, Remark},
};

/// The eye does not tell colours apart that differ by no more, of 255.
const NEAR: u8 = 7;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Paint {
    /// Also a picture, a pattern, or several colours.
    #[default]
    Unknown,
    Clear,
    Solid([u8; 3]),
    /// By its place in a list of colours that is not known.
    Numbered(u32),
}

/// Something that may lie behind text.
#[derive(Clone, Copy)]
pub struct Ground {
    pub paint: Paint,
    /// With none, it may be anywhere.
    pub bounds: Option<Bounds>,
    /// Whether it surely hides what is beneath it.
    pub is_opaque: bool,
}

impl Paint {
    pub const WHITE: Self = Self::Solid([255; 3]);
    pub const BLACK: Self = Self::Solid([0; 3]);

    /// As in `#1F4E79`, or `FF1F4E79` with its opacity first.
    pub fn hex(digits: &str) -> Self {
        let digits = digits.trim_start_matches('#');
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, colour @ ..]) if matches!(digits.len(), 6 | 8) => Self::Solid(colour),
            _ => Self::Unknown,
        }
    }

    pub fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Solid(one), Self::Solid(other)) => {
                one.into_iter().zip(other).all(|(one, other)| one.abs_diff(other) <= NEAR)
            }
            _ => self == other && self != Self::Unknown,
        }
    }

    pub fn shows_on_white(self) -> bool {
        self != Self::Clear && !self.is_like(Self::WHITE)
    }

    pub fn or(self, beneath: impl FnOnce() -> Self) -> Self {
        if self == Self::Clear { beneath() } else { self }
    }

    pub fn ink(self) -> Ink {
        if self.is_like(Self::WHITE) { Ink::White } else { Ink::Automatic }
    }

    /// What is to be said of letters in this colour, if they cannot be seen.
    pub fn remark_on(self, ground: Self) -> Option<Remark> {
        let remark = if self.is_like(Self::WHITE) { Remark::White } else { Remark::Invisible };
        (self == Self::Clear || self.is_like(ground)).then_some(remark)
    }
}

/// The one colour that shows behind a place. `grounds` go from the lowest up.
pub fn behind(place: Option<Bounds>, grounds: &[Ground], page: Paint) -> Paint {
    let mut found = None::<Paint>;
    for ground in grounds.iter().rev().filter(|it| it.paint != Paint::Clear) {
        let both = place.zip(ground.bounds);
        if both.is_some_and(|(place, its)| are_apart(place, its)) {
            continue;
        } else if !found.get_or_insert(ground.paint).is_like(ground.paint) {
            return Paint::Unknown;
        }
        let holds = |(place, its): (Bounds, Bounds)| {
            (0..2).all(|axis| its[axis][0] <= place[axis][0] && place[axis][1] <= its[axis][1])
        };
        if ground.is_opaque && both.is_some_and(holds) {
            return ground.paint;
        }
    }
    if found.is_none_or(|it| it.is_like(page)) { page } else { Paint::Unknown }
}

pub fn are_apart(one: Bounds, other: Bounds) -> bool {
    (0..2).any(|axis| one[axis][1] < other[axis][0] || other[axis][1] < one[axis][0])
}
