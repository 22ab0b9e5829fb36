//! Plain text and CSV, in whatever encoding they were saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Document, Place, Unread, document::Reading};

/// How much is looked at to tell text from other content, and one encoding from another.
const SAMPLE: usize = 16 << 10;

pub fn plain_text(bytes: &[u8]) -> Result<Document, Unread> {
    // These can be made of letters throughout, which are not the words that they show.
    if bytes.starts_with(b"%PDF-") || bytes.starts_with(b"{\\rtf") {
        return Err(Unread::UnknownFormat);
    }
    let sample = bytes.get(..SAMPLE).unwrap_or(bytes);
    let wide =
        Encoding::for_bom(bytes).map(|(marked, _)| marked).or_else(|| unmarked_utf16(sample));
    if is_binary(&wide.unwrap_or(UTF_8).decode(sample).0) {
        return Err(Unread::UnknownFormat);
    }
    let (text, ..) = wide.unwrap_or_else(|| narrow_encoding(bytes)).decode(bytes);
    let text = text.replace('\0', "");
    // Elsewhere a lone carriage return ends no line, so that numbers agree with other tools'.
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let mut reading = Reading::default();
    for (number, line) in (1..).zip(text.split(ending)) {
        reading.add(Place::Line(number), line.trim_end_matches('\r'))?;
    }
    Ok(reading.finish())
}

fn is_binary(sample: &str) -> bool {
    let strange = |byte: &u8| matches!(byte, 0..=6 | 14..=25 | 28..=31);
    sample.bytes().filter(strange).count() > 1 + sample.len() / 50
}

/// Mostly Latin text in UTF-16 has a zero in every other byte.
fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    let zeros = |from| sample.iter().skip(from).step_by(2).filter(|byte| **byte == 0).count();
    let most = (sample.len() / 3).max(1);
    match (zeros(0) > most, zeros(1) > most) {
        (true, false) => Some(UTF_16BE),
        (false, true) => Some(UTF_16LE),
        _ => None,
    }
}

fn narrow_encoding(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    // One stray byte must not garble every accent of a UTF-8 file.
    if sound > 2 * broken {
        return UTF_8;
    }
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(100);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let end = bytes.len().min(start + SAMPLE);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}
