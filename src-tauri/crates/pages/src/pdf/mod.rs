//! PDF: a passage for each page.

mod layout;
mod page;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, TransformExt,
    hayro_syntax::{DecryptionError, LoadPdfError, Pdf},
    interpret_page,
    kurbo::Rect,
};

use self::page::Page;
use city_documents::{Document, Place, Reading, Unread};

/// A page that is mostly picture, with fewer letters than this, may be a scan with a stamp on it.
const STAMP_LETTERS: usize = 100;
/// How near its end a whole file says that it ends. Some programs add a little after that.
const TAIL: usize = 4096;

pub fn read(bytes: &[u8]) -> Result<Document, Unread> {
    // The library would read what is left of a file that was cut short, as if it were all.
    let unpadded = bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    if !bytes[unpadded.saturating_sub(TAIL)..unpadded].windows(5).any(|it| it == b"%%EOF") {
        return Err(Unread::Damaged);
    }
    let pdf = Pdf::new(bytes.to_vec()).map_err(|cause| match cause {
        LoadPdfError::Decryption(DecryptionError::InvalidEncryption) | LoadPdfError::Invalid => {
            Unread::Damaged
        }
        LoadPdfError::Decryption(_) => Unread::Locked,
    })?;
    let font_failed = Arc::new(AtomicBool::new(false));
    let settings = settings(Arc::clone(&font_failed));
    let cache = InterpreterCache::new();
    let mut reading = Reading::default();
    let (mut scans, mut stamped, mut garbled, mut broken) = (vec![], vec![], vec![], vec![]);
    for (number, source) in (1..).zip(pdf.pages().iter()) {
        let (width, height) = source.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let upright = source.initial_transform(true).to_kurbo();
        let mut page = Page::default();
        let mut context = Context::new(upright, area, &cache, pdf.xref(), settings.clone());
        interpret_page(source, &mut context, &mut page);
        let text = layout::text(&page.letters);
        if font_failed.swap(false, Ordering::Relaxed) || page.unknown > page.letters.len() / 10 {
            garbled.push(number);
        } else if text.is_empty() && page.is_drawn_on() {
            scans.push(number);
        } else if page.pictured > area.area() / 2.0 && page.is_unrecognised(STAMP_LETTERS) {
            stamped.push(number);
        } else if source.page_stream().is_none() && source.raw().contains_key(b"Contents") {
            broken.push(number);
        }
        reading.add(Place::Page(number), &text)?;
    }
    if reading.is_empty() && scans.len() + garbled.len() > 0 {
        return Err(Unread::Scan);
    }
    if pdf.pages().is_empty() || reading.is_empty() && !broken.is_empty() {
        return Err(Unread::Damaged);
    }
    for (pages, verb, rest) in [
        (scans, ["holds", "hold"], "pictures and no text, as a scan does"),
        (stamped, ["is", "are"], "mostly a picture, and words in a picture are not read"),
        (garbled, ["has", "have"], "text in a font that cannot be read"),
        (broken, ["is", "are"], "damaged"),
    ] {
        reading.gap_at("Page", &pages, verb, rest);
    }
    Ok(reading.finish())
}

fn settings(font_failed: Arc<AtomicBool>) -> InterpreterSettings {
    let warning_sink = Arc::new(move |warning| {
        if matches!(warning, InterpreterWarning::UnsupportedFont) {
            font_failed.store(true, Ordering::Relaxed);
        }
    });
    InterpreterSettings { warning_sink, ..InterpreterSettings::default() }
}
