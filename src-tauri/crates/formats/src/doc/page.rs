//! What shows on the page: which headers and footers, and the colours of shapes.

use super::file::{File, Table, each_setting, ranges};
use crate::{
    bytes::Bytes, paint::art, ppt::records::Record, prose::margins::shows_on_a_first_page,
};

const HAS_FIRST_PAGE: u16 = 0x300a;
/// Each section has a header for even and for odd pages, the same footers, and both for its first.
pub const MARGINS: usize = 6;

/// For each of the sections' headers and footers, whether it is switched on. `are_given` says
/// whether each has any text, or is that of the section before.
pub fn used_margins(file: File, are_given: &[bool]) -> Vec<bool> {
    let has_even_pages = file.table(Table::Settings).u8().is_some_and(|flags| flags & 1 == 1);
    let sections = ranges(file.table(Table::Sections), 12).map(|(_, section)| {
        let mut rest = file.main.at(section.at(2).long()?);
        let size = rest.short()?;
        each_setting(rest.take(size)?).find(|it| it.0 == HAS_FIRST_PAGE)?.1.u8()
    });
    let first_pages: Vec<_> = sections.map(|it| it == Some(1)).collect();
    let is_used = |index: usize| match index % MARGINS {
        0 | 2 => has_even_pages,
        1 | 3 => true,
        _ => {
            let own = are_given.iter().copied().skip(index).step_by(MARGINS);
            shows_on_a_first_page(first_pages.iter().copied().skip(index / MARGINS).zip(own))
        }
    };
    (0..are_given.len()).map(is_used).collect()
}

/// Whether a text box has a colour, or could lie on a shape or a picture that has.
pub fn has_coloured_shape(file: File) -> bool {
    let mut rest = file.table(Table::Drawings);
    // What all drawings share comes first, and a byte before each.
    Record::read(&mut rest);
    let drawings = std::iter::from_fn(|| rest.u8().and_then(|_| Record::read(&mut rest)));
    let shapes: Vec<_> = drawings.flat_map(|it| it.within(art::SHAPE)).collect();
    shapes.is_empty() || shapes.iter().any(|it| art::fill(*it, Bytes::default()).shows_on_white())
}
