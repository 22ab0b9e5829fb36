//! Makes Word and Excel files.

mod docx;
mod xlsx;

pub use docx::docx;
pub use xlsx::xlsx;

/// XML has no way to write the others, not even as a reference.
fn fits_xml(letter: char) -> bool {
    !matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}
