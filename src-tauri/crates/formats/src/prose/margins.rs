//! Word keeps the headers and footers of first and of even pages after they are switched off.

/// Whether a section's header or footer for its first page shows. Each of `sections`, from that one
/// on, says whether it has such a first page, and whether it has its own header or footer for it.
pub fn shows_on_a_first_page(sections: impl Iterator<Item = (bool, bool)>) -> bool {
    let mut heirs = sections.enumerate().take_while(|(at, (_, has_own))| *at == 0 || !has_own);
    heirs.any(|(_, (has_first_page, _))| has_first_page)
}
