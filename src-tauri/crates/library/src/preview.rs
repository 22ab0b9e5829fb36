//! A cited place as it reads today, with what stands around it.

use city_documents::Place;
use city_protocol::{
    Result,
    document::{Preview, Shown},
};

use crate::{Reader, citations::Span, reader::Within, trouble::Trouble};

const MAX_CITED: usize = 400;
const MAX_ROWS: usize = 100;
/// Further columns are shown only if they are cited.
const MAX_COLUMNS: usize = 30;
const MAX_CELLS: usize = 4_000;
const MAX_PASSAGE_CHARS: usize = 8_000;

impl Reader {
    pub fn preview(&self, reference: &str) -> Result<Preview> {
        let unread = |why: Trouble| why.error(reference, "read");
        let (file, span) = self.cited(reference).map_err(unread)?;
        let document = self.document_for(&file, span.as_ref()).map_err(unread)?;
        let mut notes = document.gaps.clone();
        let picked = span.as_ref().map(|span| span.pick(&document)).transpose();
        let mut picked = picked
            .unwrap_or_else(|why| {
                notes.push(format!("The cited place is not shown: {why}."));
                None
            })
            .unwrap_or_default();

        let (all, first) = (&document.passages, picked.first().copied().unwrap_or_default());
        let (around, most) = match all.get(first).map(|passage| passage.place.innermost()) {
            Some(Place::Page(_) | Place::Slide(_) | Place::Picture(_)) => (1, MAX_CITED),
            Some(Place::Paragraph(_)) => (8, MAX_CITED),
            Some(Place::Cell { .. }) => (10, MAX_ROWS),
            _ => (60, MAX_CITED),
        };
        picked.truncate(most);
        let mut passages = Vec::new();
        let shown = all.iter().enumerate().skip(first.saturating_sub(around));
        for (index, passage) in shown.take(picked.len() + 2 * around) {
            let span = span.as_ref().filter(|_| picked.contains(&index));
            for (count, (place, text)) in passage.cells().enumerate() {
                let cited = span.is_some_and(|span| span.covers_column(&place));
                if count < MAX_COLUMNS || (cited && passages.len() < MAX_CELLS) {
                    passages.push(Shown { place: place.to_string(), text: shortened(text), cited });
                }
            }
        }
        Ok(Preview { path: file.name(), file: file.real(), passages, notes })
    }

    pub(crate) fn cited(&self, reference: &str) -> Result<(Within<'_>, Option<Span>), Trouble> {
        self.find(reference).map(|file| (file, None)).or_else(|why| {
            match (self.first_citation(reference), self.find_with_member(reference)) {
                (Some((file, span)), _) => Ok((file?, Some(span))),
                (None, Ok((file, Some(name)))) => Ok((file, Some(Span::whole().within(name)))),
                _ => Err(why),
            }
        })
    }
}

pub fn shortened(text: &str) -> String {
    let mut letters = text.chars();
    let mut text: String = letters.by_ref().take(MAX_PASSAGE_CHARS).collect();
    text.extend(letters.next().and(Some('…')));
    text
}
