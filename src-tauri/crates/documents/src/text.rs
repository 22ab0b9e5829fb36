//! Plain text and CSV, in whatever encoding they were saved.

use std::{borrow::Cow, collections::HashSet};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

use crate::{Document, Place, Reading, Unread, region};

/// Guessing is slow, so it sees this many bytes at most.
const SAMPLE: usize = 16 << 10;

/// Text that does not say how it is encoded, unless by a byte order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, is_broken) = UTF_8.decode(bytes);
    if !is_broken || is_mostly_utf_8(bytes) {
        return text;
    }
    let (mut detector, sample) = (EncodingDetector::new(Iso2022JpDetection::Deny), sample(bytes));
    detector.feed(&sample, false);
    // An empty sample would pass for UTF-8.
    let utf8 = if sample.is_empty() { Utf8Detection::Deny } else { Utf8Detection::Allow };
    detector.guess(Some(region().as_bytes()), utf8).decode(bytes).0
}

/// The detector rules UTF-8 out at one broken byte. In an older encoding, few letters pass for UTF-8.
fn is_mostly_utf_8(bytes: &[u8]) -> bool {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    2 * broken <= sound + 1
}

/// Each word that is not ASCII, once. Signs such as `£` or `–` tell nothing of a language, and
/// would outweigh the region.
fn sample(bytes: &[u8]) -> Vec<u8> {
    let mut seen = HashSet::new();
    // No letter of a usual encoding has a byte below `@`.
    let words = bytes.split(|byte| *byte < b'@');
    let words = words.filter(|word| word.len() > 2 && !word.is_ascii() && seen.insert(*word));
    words.flat_map(|word| word.iter().chain(b" ")).take(SAMPLE).copied().collect()
}

/// A passage for each line.
pub fn plain_text(bytes: &[u8]) -> Result<Document, Unread> {
    let text = decode(bytes).replace('\0', "");
    // Elsewhere a lone carriage return ends no line, so that numbers agree with other tools'.
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let mut reading = Reading::default();
    for (number, line) in (1..).zip(text.split(ending)) {
        reading.add(Place::Line(number), line.trim_end_matches('\r'))?;
    }
    Ok(reading.finish())
}
