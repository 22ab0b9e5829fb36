//! A file's text as far as it is known, while its scans are recognised one by one.

use std::collections::HashMap;

use city_documents::{Document, Passage, Place, Unread};
use serde::{Deserialize, Serialize};

use crate::{cache::ContentKey, trouble::Trouble};

const MAX_GAPS: usize = 40;
const MAX_PLACES_NAMED: usize = 12;

#[derive(Clone, Serialize, Deserialize)]
pub struct Text {
    /// Its `scans` are those still to be recognised.
    pub document: Document,
    pub content: ContentKey,
    pub recognised: u32,
    pub failed: Vec<(Place, Unread)>,
}

impl Text {
    pub fn new(document: Document, content: ContentKey) -> Self {
        Self { document, content, recognised: 0, failed: Vec::new() }
    }

    /// Puts what was recognised in the place of what stood there.
    pub fn take_in(&mut self, scans: Vec<(Place, Document)>) {
        let mut scans = HashMap::<_, _>::from_iter(scans);
        let open = self.document.scans.iter().chain(self.failed.iter().map(|(place, _)| place));
        for place in open.cloned().collect::<Vec<_>>() {
            let Some(Document { passages, gaps, .. }) = scans.remove(&place) else { continue };
            self.close(&place);
            self.recognised += 1;
            let all = &mut self.document.passages;
            let at = position(all, &place);
            let old = all[at..].iter().take_while(|passage| passage.place == place).count();
            // Nothing recognised is no reason to lose the words that the page really has.
            if !passages.is_empty() {
                all.splice(at..at + old, passages);
            }
            for gap in gaps {
                if !self.document.gaps.contains(&gap) {
                    self.document.gaps.push(gap);
                }
            }
        }
    }

    pub fn fail(&mut self, place: &Place, why: Unread) {
        self.close(place);
        self.failed.push((place.clone(), why));
    }

    pub fn is_open(&self, place: &Place) -> bool {
        self.document.scans.contains(place) || self.failed.iter().any(|(failed, _)| failed == place)
    }

    fn close(&mut self, place: &Place) {
        self.document.scans.retain(|scan| scan != place);
        self.failed.retain(|(failed, _)| failed != place);
    }

    /// Why there is no text, if there may be some that is not known.
    pub fn trouble(&self, can_recognise: bool) -> Option<Trouble> {
        match (&self.document.passages[..], &self.document.scans[..], &self.failed[..]) {
            ([], [_, ..], _) if can_recognise => Some(Trouble::NotYetRecognised),
            ([], [_, ..], _) => Some(Trouble::NoScanModel),
            ([], [], [(_, why), ..]) => Some(Trouble::RecognitionFailed(*why)),
            _ => None,
        }
    }

    /// The document, with a gap for all that is not recognised.
    pub fn shown(self, can_recognise: bool) -> Result<Document, Trouble> {
        if let Some(trouble) = self.trouble(can_recognise) {
            return Err(trouble);
        }
        let Self { mut document, recognised, failed, .. } = self;
        let mut gaps = Vec::new();
        if !document.scans.is_empty() {
            let places = listed(document.scans.iter());
            gaps.push(match can_recognise {
                true => format!(
                    "Words in pictures or scans are still to be recognised at {places}. \
                     Ask for one of those places to have it read at once."
                ),
                false => format!(
                    "Words in pictures or scans are left out at {places}: {}.",
                    Trouble::NO_SCAN_MODEL
                ),
            });
        }
        if let Some((_, why)) = failed.first() {
            let places = listed(failed.iter().map(|(place, _)| place));
            gaps.push(format!("Recognition failed at {places}, so words may be missing: {why}."));
        }
        if document.passages.is_empty() && recognised > 0 {
            gaps.push("No words were recognised in it. It may show something else.".to_owned());
        }
        document.scans.extend(failed.into_iter().map(|(place, _)| place));
        let more = document.gaps.len().saturating_sub(MAX_GAPS);
        gaps.extend(document.gaps.drain(..).take(MAX_GAPS));
        gaps.extend((more > 0).then(|| format!("There are {more} more notes like these.")));
        Ok(Document { gaps, ..document })
    }
}

/// Where the passages of a place are, or belong: among those of the same attachment, if it has any.
pub fn position(all: &[Passage], place: &Place) -> usize {
    let is_beside = |it: &Passage| it.place.names().eq(place.names());
    let is_later = |it: &Passage| it.place.innermost() >= place.innermost();
    let later = all.iter().position(|it| is_beside(it) && is_later(it));
    later.or_else(|| Some(all.iter().rposition(is_beside)? + 1)).unwrap_or(all.len())
}

/// As in "page 1, page 4 to page 9".
fn listed<'p>(places: impl Iterator<Item = &'p Place>) -> String {
    let places: Vec<_> = places.collect();
    let runs = places.chunk_by(|one, next| match (one.innermost(), next.innermost()) {
        (Place::Page(a), Place::Page(b)) | (Place::Picture(a), Place::Picture(b)) => {
            a + 1 == *b && one.names().eq(next.names())
        }
        _ => false,
    });
    let mut runs = runs.map(|run| match run {
        [first, .., last] => format!("{first} to {}", last.innermost()),
        _ => run[0].to_string(),
    });
    let named = runs.by_ref().take(MAX_PLACES_NAMED).collect::<Vec<_>>().join(", ");
    if runs.next().is_some() { format!("{named} and more") } else { named }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pages(texts: &[(u32, &str)], scans: &[u32]) -> Document {
        let passage =
            |&(n, text): &(u32, &str)| Passage { place: Place::Page(n), text: text.into() };
        let scans = scans.iter().copied().map(Place::Page).collect();
        Document { passages: texts.iter().map(passage).collect(), scans, ..Document::default() }
    }

    #[test]
    fn a_recognised_page_takes_its_place_and_the_rest_are_named() {
        let mut text = Text::new(pages(&[(1, "a"), (3, "c")], &[1, 2, 3, 4, 5, 7]), [0; 32]);
        let read = |page, words: &[_]| (Place::Page(page), pages(words, &[]));
        text.take_in(vec![read(2, &[(2, "b")]), read(1, &[(1, "a logo")]), read(3, &[])]);
        text.take_in(vec![read(2, &[(2, "again")])]);
        text.fail(&Place::Page(7), Unread::Damaged);
        let shown = text.shown(true).unwrap();
        assert_eq!(shown.passages, pages(&[(1, "a logo"), (2, "b"), (3, "c")], &[]).passages);
        assert!(shown.gaps[0].contains("still to be recognised at page 4 to page 5."));
        assert!(shown.gaps[1].starts_with("Recognition failed at page 7"));
    }

    #[test]
    fn a_scan_with_no_words_yet_is_never_an_empty_file() {
        let mut text = Text::new(pages(&[], &[1]), [0; 32]);
        assert_eq!(text.clone().shown(false), Err(Trouble::NoScanModel));
        assert_eq!(text.clone().shown(true), Err(Trouble::NotYetRecognised));
        text.fail(&Place::Page(1), Unread::TooSlow);
        assert_eq!(text.shown(true), Err(Trouble::RecognitionFailed(Unread::TooSlow)));
    }
}
