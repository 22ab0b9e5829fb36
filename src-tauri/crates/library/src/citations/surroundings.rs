//! What stands around a cited passage, for a verifier that cannot open the file.

use std::ops::Range;

use city_documents::Document;
use city_protocol::{Result, citation::CitedFile};

use super::Span;
use crate::{Reader, parts, trouble::Trouble};

/// On each side, at most so many passages, and no further one after so many bytes.
const PASSAGES: usize = 5;
const BYTES: usize = 1_500;

impl Reader {
    /// The passage among its neighbours, each after its place, as the file is now.
    pub fn read_around(&self, cited: &CitedFile) -> Result<String> {
        let (document, window) =
            self.window(cited).map_err(|why| why.error(&cited.path, "read"))?;
        Ok(parts::first_part(&document.passages[window]))
    }

    /// Whether all of `span` is among what [`Self::read_around`] gives.
    pub(super) fn is_around(&self, cited: &CitedFile, span: &Span) -> bool {
        self.window(cited).is_ok_and(|(document, window)| {
            let picked = span.pick(&document).unwrap_or_default();
            !picked.is_empty() && picked.iter().all(|index| window.contains(index))
        })
    }

    fn window(&self, cited: &CitedFile) -> Result<(Document, Range<usize>), Trouble> {
        let reference = format!("{}{}", cited.path, cited.place);
        let (file, span) = self.first_citation(&reference).ok_or(Trouble::Blank)?;
        let document = self.document_for(&file?, Some(&span))?;
        let picked = span.pick(&document)?;
        let (&first, &last) = picked.first().zip(picked.last()).ok_or(Trouble::Blank)?;
        let before = reach(&document, first, (0..first).rev());
        let after = reach(&document, last, last + 1..document.passages.len());
        Ok((document, first - before..last + 1 + after))
    }
}

/// How many of the passages next to `from` are shown. None is in another message or attachment.
fn reach(document: &Document, from: usize, next: impl Iterator<Item = usize>) -> usize {
    let (own, mut bytes) = (&document.passages[from].place, 0);
    let shown = next.take(PASSAGES).map(|index| &document.passages[index]).take_while(|passage| {
        let has_room = bytes < BYTES;
        bytes += passage.text.len();
        has_room && passage.place.names().eq(own.names())
    });
    shown.count()
}
