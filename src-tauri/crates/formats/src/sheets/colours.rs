//! The colours of a workbook's letters and cells.

use roxmltree::Node;

use crate::{
    paint::{Paint, theme::Theme},
    xml::Element,
};

/// In the order in which cells number them.
const THEMED: [&str; 10] =
    ["lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6"];
/// The numbers from here on are those of the system's colours.
const SYSTEM: u32 = 64;

#[derive(Default)]
pub struct Colours {
    pub theme: Theme,
    /// The workbook's own for the numbered colours, if it has any.
    pub listed: Vec<Paint>,
}

impl Colours {
    pub fn numbered(&self, number: u32) -> Paint {
        self.listed.get(number as usize).copied().unwrap_or(match number {
            0 | 8 => Paint::BLACK,
            1 | 9 => Paint::WHITE,
            SYSTEM.. => Paint::Unknown,
            _ => Paint::Numbered(number),
        })
    }

    pub fn themed(&self, number: usize) -> Paint {
        THEMED.get(number).map_or(Paint::Unknown, |name| self.theme.named(name))
    }

    /// `get` gives an attribute of an element such as `color`.
    pub fn of<T: AsRef<str>>(&self, get: impl Fn(&str) -> Option<T>) -> Paint {
        let number = |name| get(name)?.as_ref().parse::<f64>().ok();
        match (get("rgb"), number("theme"), number("indexed")) {
            _ if number("tint").is_some_and(|it| it.abs() > 0.02) => Paint::Unknown,
            (Some(digits), ..) => Paint::hex(digits.as_ref()),
            (_, Some(number), _) => self.themed(number as usize),
            (.., Some(number)) => self.numbered(number as u32),
            _ => Paint::Unknown,
        }
    }

    pub fn of_fill(&self, fill: Node) -> Paint {
        let Some(pattern) = fill.child("patternFill") else {
            return if fill.child("gradientFill").is_some() {
                Paint::Unknown
            } else {
                Paint::Clear
            };
        };
        match (pattern.get("patternType"), pattern.child("fgColor")) {
            (None | Some("none"), _) => Paint::Clear,
            (Some("solid"), Some(colour)) => self.of(|name| colour.get(name)),
            _ => Paint::Unknown,
        }
    }
}

/// By the number of its pattern, in the binary formats.
pub fn patterned(pattern: u32, colour: Paint) -> Paint {
    match pattern {
        0 => Paint::Clear,
        1 => colour,
        _ => Paint::Unknown,
    }
}
