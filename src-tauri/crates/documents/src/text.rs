//! Plain text and CSV, in whatever encoding they were saved.

use std::{borrow::Cow, collections::HashSet};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::{Document, Place, Reading, Unread, region};

/// Guessing is slow, so it sees this many bytes at most.
const SAMPLE: usize = 16 << 10;

/// Text that does not say how it is encoded, unless by a byte order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample(bytes), false);
    detector.guess(Some(region().as_bytes()), Utf8Detection::Allow).decode(bytes).0
}

/// Each word that is not ASCII, once. Counted on every row, a `£` would outweigh the region.
fn sample(bytes: &[u8]) -> Vec<u8> {
    let mut seen = HashSet::new();
    // No letter of a usual encoding has a byte below `@`.
    let words =
        bytes.split(|byte| *byte < b'@').filter(|word| !word.is_ascii() && seen.insert(*word));
    words.flat_map(|word| word.iter().chain(b" ")).take(SAMPLE).copied().collect()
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
