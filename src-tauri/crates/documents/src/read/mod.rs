//! Turns the bytes of a file into passages.

mod text;

use crate::{Document, Format, MAX_FILE_BYTES, Unread};

/// Reads in this process, which a bad file can stall or end. The product uses [`crate::Parser`].
pub fn extract(format: Format, bytes: &[u8]) -> Result<Document, Unread> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Unread::TooLarge);
    }
    match format {
        Format::Csv | Format::Text => text::read(bytes),
        Format::Pdf | Format::Docx | Format::Xlsx | Format::Pptx => Err(Unread::UnknownFormat),
    }
}
