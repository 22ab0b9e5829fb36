//! The fill of a shape in the older Office formats, as [MS-ODRAW] describes it.

use super::Paint;
use crate::{bytes::Bytes, ppt::records::Record};

pub const SHAPE: u16 = 0xf004;
const HEADING: u16 = 0xf00a;
const SETTINGS: u16 = 0xf00b;
const PICTURE: u16 = 0x104;
const FILL_KIND: u16 = 0x180;
const FILL_COLOUR: u16 = 0x181;
const FILL_OPACITY: u16 = 0x182;
const FILL_SWITCHES: u16 = 0x1bf;
/// Among the switches: that the next one is given, and that the shape is filled.
const SAYS_IF_FILLED: u32 = 0x10_0000;
const IS_FILLED: u32 = 0x10;
/// Among a shape's flags: a group, or one that was deleted.
const IS_NOT_DRAWN: u32 = 0xd;
const IS_BACKGROUND: u32 = 0x400;

/// `scheme` has the colours that a slide refers to by number.
pub fn fill(shape: Record, scheme: Bytes) -> Paint {
    let setting = |wanted: u16| {
        let all = shape.child(SETTINGS)?;
        let mut each = (0..usize::from(all.instance)).map(|index| all.body.at(6 * index));
        each.find(|it| it.at(0).u16().is_some_and(|id| id & 0x3fff == wanted))?.at(2).u32()
    };
    let switches = setting(FILL_SWITCHES).unwrap_or(0);
    match setting(FILL_COLOUR).map(u32::to_le_bytes) {
        _ if flags(shape) & IS_NOT_DRAWN != 0 => Paint::Clear,
        _ if setting(PICTURE).is_some() => Paint::Unknown,
        _ if switches & (SAYS_IF_FILLED | IS_FILLED) == SAYS_IF_FILLED => Paint::Clear,
        _ if setting(FILL_OPACITY) == Some(0) => Paint::Clear,
        _ if setting(FILL_KIND).is_some_and(|it| it != 0) => Paint::Unknown,
        _ if setting(FILL_OPACITY).is_some_and(|it| it < 0x1_0000) => Paint::Unknown,
        None => Paint::WHITE,
        Some([colour @ .., 0 | 2 | 4]) => Paint::Solid(colour),
        Some([number, _, _, 8]) => numbered(scheme, number.into()),
        Some(_) => Paint::Unknown,
    }
}

pub fn is_background(shape: Record) -> bool {
    flags(shape) & IS_BACKGROUND != 0
}

/// From a list with four bytes for each colour.
pub fn numbered(list: Bytes, number: usize) -> Paint {
    list.at(4 * number).0.first_chunk().map_or(Paint::Unknown, |it| Paint::Solid(*it))
}

fn flags(shape: Record) -> u32 {
    shape.child(HEADING).and_then(|it| it.body.at(4).u32()).unwrap_or(0)
}
