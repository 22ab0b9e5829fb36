//! The lists of an older Word file.

use super::{
    file::{File, Table},
    styles::Styles,
};
use crate::{
    bytes::Bytes,
    prose::lists::{Level, List, Numeral},
};

/// In the order in which paragraphs refer to them.
pub fn read(file: File, styles: &Styles) -> Option<Vec<List>> {
    let mut headings = file.open_ended(Table::ListDefinitions);
    let count = headings.short()?;
    let (mut rest, mut definitions) = (headings.at(28 * count), Vec::new());
    for _ in 0..count {
        let heading = headings.take(28)?;
        let mut list = List { definition: heading.at(0).u32()?, ..List::default() };
        for own in &mut list.levels[..if heading.at(26).u8()? & 1 == 1 { 1 } else { 9 }] {
            *own = level(&mut rest, styles)?;
        }
        definitions.push(list);
    }

    let mut headings = file.open_ended(Table::Lists);
    let count = headings.long()?;
    let mut rest = headings.at(16 * count);
    let lists = (0..count).map_while(|_| {
        let heading = headings.take(16)?;
        let list = definitions.iter().find(|it| Some(it.definition) == heading.at(0).u32());
        let mut list = list.cloned().unwrap_or_default();
        rest.take(4);
        for _ in 0..heading.at(12).u8()? {
            let (start, flags) = (rest.u32()?, rest.long()?);
            let own = list.levels.get_mut(flags & 0xf)?;
            if flags & 0x20 != 0 {
                *own = level(&mut rest, styles)?;
            } else if flags & 0x10 != 0 {
                own.start = start;
            }
            own.restarts = flags & 0x10 != 0;
        }
        Some(list)
    });
    Some(lists.collect())
}

fn level(rest: &mut Bytes, styles: &Styles) -> Option<Level> {
    let heading = rest.take(28)?;
    rest.take(heading.at(25).u8()?.into())?;
    let of_runs = rest.take(heading.at(24).u8()?.into())?;
    let units = rest.short().and_then(|length| rest.take(2 * length))?.units(true);
    // The units 0 to 8 stand for the number of that level.
    let pattern = String::from_utf16_lossy(&units).chars().fold(String::new(), |text, letter| {
        text + &match u32::from(letter) {
            depth @ 0..9 => format!("%{}", depth + 1),
            _ => letter.to_string(),
        }
    });
    let numeral = match heading.at(4).u8()? {
        1 => Numeral::Roman,
        2 => Numeral::SmallRoman,
        3 => Numeral::Capitals,
        4 => Numeral::SmallLetters,
        22 => Numeral::TwoDigits,
        23 => Numeral::Bullet(styles.font(of_runs)),
        255 => Numeral::None,
        _ => Numeral::Digits,
    };
    let (start, legal) = (heading.at(0).u32()?, heading.at(5).u8()? & 4 != 0);
    Some(Level { start, restarts: false, numeral, pattern, legal })
}
