//! The unit that is indexed and ranked: a page, a slide, or about a page of shorter passages.

use std::ops::Range;

use city_documents::{Format, Passage, Place};

use crate::terms::ends_broken;

const CHUNK_BYTES: usize = 2_000;
const SENTENCE_ENDS: [char; 8] = ['.', '?', '!', ';', '。', '？', '！', '।'];

pub fn chunks<'p>(path: &str, passages: &'p [Passage]) -> impl Iterator<Item = &'p [Passage]> {
    let (mut bytes, is_csv) = (0, Format::of(path) == Format::Csv);
    passages.chunk_by(move |one, next| {
        bytes += one.text.len() + 1;
        let most = match (one.place.innermost(), next.place.innermost()) {
            _ if !labels(&one.place).eq(labels(&next.place)) => 0,
            _ if ends_broken(&one.text) => 8 * CHUNK_BYTES,
            // A phrase is found only within a chunk.
            (Place::Line(_), _) if !is_csv && !ends_sentence(&one.text) => 2 * CHUNK_BYTES,
            (Place::Line(_) | Place::Paragraph(_) | Place::Cell { .. }, next) => {
                if matches!(next, Place::Picture(_)) { 0 } else { CHUNK_BYTES }
            }
            _ => 0,
        };
        let goes_on = bytes < most;
        bytes *= usize::from(goes_on);
        goes_on
    })
}

/// The names of the attachments and the sheet that a place is in, which are searched with its text.
pub fn labels(place: &Place) -> impl Iterator<Item = &str> {
    let sheet = match place.innermost() {
        Place::Cell { sheet, .. } => Some(sheet.as_str()),
        _ => None,
    };
    place.names().chain(sheet)
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end().ends_with(SENTENCE_ENDS)
}

/// A chunk as one text, with a line break after each passage.
pub struct Joined {
    pub text: String,
    /// Where each passage is.
    pub passages: Vec<Range<usize>>,
}

impl Joined {
    pub fn new(path: &str, chunk: &[Passage]) -> Self {
        let (mut text, mut passages) = (String::new(), Vec::new());
        let is_csv = Format::of(path) == Format::Csv;
        for passage in chunk {
            let start = text.len();
            if is_csv && !passage.text.contains([';', '\t']) {
                push_fields(&passage.text, &mut text);
            } else {
                text.push_str(&passage.text);
            }
            passages.push(start..text.len());
            text.push('\n');
        }
        Self { text, passages }
    }

    /// The number of the passage that holds this byte.
    pub fn passage_at(&self, at: usize) -> usize {
        self.passages.partition_point(|passage| passage.start <= at).saturating_sub(1)
    }
}

/// In `rent,900,120` the commas part fields, and are no part of a number.
fn push_fields(line: &str, text: &mut String) {
    let mut is_quoted = false;
    text.extend(line.chars().map(|letter| {
        is_quoted ^= letter == '"';
        if letter == ',' && !is_quoted { '\t' } else { letter }
    }));
}
