//! Plain text and CSV, in whatever encoding they were saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::{Document, Place, Reading, Unread, region};

/// Guessing is slow, so it sees this much, from where the text stops being ASCII.
const SAMPLE: usize = 64 << 10;

/// Text that does not say how it is encoded, unless by a byte order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // The letters before the first odd one count as evidence too.
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(100)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&rest[..rest.len().min(SAMPLE)], rest.len() <= SAMPLE);
    detector.guess(Some(region().as_bytes()), Utf8Detection::Allow).decode(bytes).0
}

/// A passage for each line.
pub fn plain_text(bytes: &[u8]) -> Result<Document, Unread> {
    let text = str::from_utf8(bytes).map_or_else(|_| decode(bytes), Cow::Borrowed);
    let text = text.trim_start_matches('\u{feff}').replace('\0', "");
    // Elsewhere a lone carriage return ends no line, so that numbers agree with other tools'.
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let mut reading = Reading::default();
    for (number, line) in (1..).zip(text.split(ending)) {
        reading.add(Place::Line(number), line.trim_end_matches('\r'))?;
    }
    Ok(reading.finish())
}
