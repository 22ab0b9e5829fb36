//! The text of one shape.

use super::records::Record;
use crate::{
    bytes::Bytes,
    paint::{Paint, art},
    prose::{Font, Line, Look, Remark, Script},
};

pub const HEADER: u16 = 0x0f9f;
const WIDE: u16 = 0x0fa0;
const NARROW: u16 = 0x0fa8;
const STYLES: u16 = 0x0fa1;

/// For each setting of a paragraph up to its tab stops: the bits that say it is there, and its size.
const PARAGRAPH_SETTINGS: [(u32, usize); 12] = [
    (0xf, 2),
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    (0x800, 2),
    (0x1000, 2),
    (0x2000, 2),
    (0x4000, 2),
    (0x100, 2),
    (0x400, 2),
    (0x8000, 2),
];

/// The colours that are referred to by number, and the one behind the text.
type Colours<'a> = (Bytes<'a>, Paint);

pub fn lines(records: &[Record], fonts: &[Font], colours: Colours) -> Vec<String> {
    let text = records.iter().find(|record| matches!(record.kind, WIDE | NARROW));
    let units = text.map(|text| text.body.units(text.kind == WIDE)).unwrap_or_default();
    let styles = records.iter().find(|record| record.kind == STYLES);
    let runs =
        styles.and_then(|styles| runs(styles.body, &units, fonts, colours)).unwrap_or_default();
    // A mark must end with its line.
    let look_at = |at: usize| runs[..runs.partition_point(|it| it.0 <= at)].last().map(|it| it.1);
    let breaks = units.iter().enumerate().filter(|it| matches!(it.1, 0xd | 0xb)).map(|it| it.0);
    let breaks = breaks
        .flat_map(|at| [(at, Look::default()), (at + 1, look_at(at + 1).unwrap_or_default())]);
    let mut runs: Vec<_> = runs.iter().copied().chain(breaks).collect();
    runs.sort_by_key(|it| it.0);
    let text = Line::of_runs(&units, Look::default(), &runs);
    // A lone star stands for the slide's number or the date.
    let lines = text.split(['\r', '\u{b}']).filter(|line| !matches!(line.trim(), "" | "*"));
    lines.map(str::to_owned).collect()
}

fn runs(
    mut styles: Bytes,
    units: &[u16],
    fonts: &[Font],
    (scheme, ground): Colours,
) -> Option<Vec<(usize, Look)>> {
    let mut covered = 0;
    while covered <= units.len() {
        covered += styles.long()?;
        let (_depth, mask) = (styles.u16()?, styles.u32()?);
        skip(&mut styles, mask, &PARAGRAPH_SETTINGS)?;
        if mask & 0x10_0000 != 0 {
            let stops = styles.short()?;
            styles.take(4 * stops)?;
        }
        skip(&mut styles, mask, &[(0x1_0000, 2), (0xe_0000, 2), (0x20_0000, 2)])?;
    }
    let (mut runs, mut start) = (Vec::new(), 0);
    while start < units.len() {
        let (length, mask) = (styles.long()?, styles.u32()?);
        let mut setting = |bits: u32| if mask & bits == 0 { None } else { styles.u16() };
        let (flags, font) = (setting(0xffff), setting(0x1_0000));
        let [_, _, font_of_signs] = [0x20_0000, 0x40_0000, 0x80_0000].map(&mut setting);
        // The size, both halves of the colour, and the height above the line.
        let [size, low, high, height] = [0x2_0000, 0x4_0000, 0x4_0000, 0x8_0000].map(&mut setting);
        let font = font_of_signs.filter(|_| matches!(units[start], 0xf020..=0xf0ff)).or(font);
        let ink = match [low, high].map(|it| it.map(u16::to_le_bytes)) {
            [Some([red, green]), Some([blue, 0xfe])] => Paint::Solid([red, green, blue]),
            [_, Some([_, number])] => art::numbered(scheme, number.into()),
            _ => Paint::Unknown,
        };
        let look = Look {
            remark: (size == Some(1)).then_some(Remark::Invisible).or(ink.remark_on(ground)),
            struck: mask & u32::from(flags.unwrap_or(0)) & 0x100 != 0,
            script: Script::at(&height.unwrap_or(0).cast_signed().to_string()),
            font: font.and_then(|index| fonts.get(usize::from(index)).copied()).unwrap_or_default(),
            ..Look::default()
        };
        runs.push((start, look));
        start += length;
    }
    Some(runs)
}

fn skip(bytes: &mut Bytes, mask: u32, settings: &[(u32, usize)]) -> Option<()> {
    let present = settings.iter().filter(|(bits, _)| mask & bits != 0);
    bytes.take(present.map(|(_, size)| size).sum()).map(drop)
}
