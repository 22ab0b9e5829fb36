//! Turns the bytes of a file into passages.

mod docx;
mod drawing;
mod package;
mod pptx;
mod xlsx;
mod xml;

use self::package::Package;
use std::borrow::Cow;

use city_documents::{Content, Document, Format, MAX_FILE_BYTES, Place, Unread, plain_text};

/// How the old Office formats begin, and also a new one that is wrapped in a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
/// A PDF may have this much before its first line.
const PREAMBLE: usize = 1024;

/// Reads in this process, which a bad file can stall or end. The product uses [`city_documents::Worker`].
pub fn extract(format: Format, bytes: &[u8]) -> Result<Document, Unread> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Unread::TooLarge);
    }
    if Content::of(format, bytes) == Content::Text {
        return plain_text(bytes);
    }
    // Among the other formats the content decides, since people rename files.
    match bytes {
        [] => Err(Unread::Damaged),
        [b'P', b'K', ..] => office(bytes),
        _ if bytes.starts_with(COMPOUND_FILE) => {
            let name: Vec<_> =
                "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
            Err(if holds(bytes, &name) { Unread::Locked } else { Unread::UnknownFormat })
        }
        _ if holds(bytes.get(..PREAMBLE).unwrap_or(bytes), b"%PDF-") => city_pages::read(bytes),
        _ => Err(Unread::UnknownFormat),
    }
}

/// The bytes of the PDF or picture that holds a place, and the number of its page there.
pub fn inside<'a>(bytes: &'a [u8], place: &Place) -> Result<(Cow<'a, [u8]>, u32), Unread> {
    match place {
        Place::Page(number) => Ok((bytes.into(), *number)),
        _ => Err(Unread::UnknownFormat),
    }
}

fn office(bytes: &[u8]) -> Result<Document, Unread> {
    let mut package = Package::open(bytes)?;
    let main = package.main()?;
    match main.split_once('/') {
        Some(("word", _)) => docx::read(&mut package, &main),
        Some(("xl", name)) if name.ends_with(".xml") => xlsx::read(&mut package, &main, bytes),
        Some(("ppt", _)) => pptx::read(&mut package, &main),
        _ => Err(Unread::UnknownFormat),
    }
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}
