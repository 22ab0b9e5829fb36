//! What reading a file gives.

use serde::{Deserialize, Serialize};

use crate::{Grid, Place, Unread};

/// A larger file is [`Unread::TooLarge`].
pub const MAX_FILE_BYTES: u64 = 100 << 20;
pub const MAX_PASSAGES: usize = 1_000_000;
pub const MAX_TEXT_BYTES: usize = 128 << 20;
/// Stands first on a page that is nearly all recognised. Elsewhere the words are in brackets.
pub const RECOGNISED: &str = "[Recognised from a picture]";
/// An archive may give a sentence for each of thousands of files.
const MAX_GAPS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// In reading order, one for each place that holds text.
    pub passages: Vec<Passage>,
    /// Sentences on what the passages do not show, such as which pages are scans.
    pub gaps: Vec<String>,
    /// The pages and pictures that may show words which only recognising them can find.
    pub scans: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub place: Place,
    pub text: String,
}

impl Passage {
    /// Each cell of a sheet's row that holds text, with its place. Any other passage is one whole.
    pub fn cells(&self) -> impl Iterator<Item = (Place, &str)> {
        self.texts().map(|(across, text)| (self.place.across(across), text))
    }

    /// The same, with how many columns each is to the right of the first.
    pub fn texts(&self) -> impl Iterator<Item = (u32, &str)> {
        let is_row = matches!(self.place.innermost(), Place::Cell { .. });
        let all = self.text.splitn(if is_row { usize::MAX } else { 1 }, '\t');
        (0..).zip(all).filter(|(_, text)| !text.is_empty())
    }
}

/// A document being read, which refuses to outgrow the limits.
#[derive(Default)]
pub struct Reading {
    document: Document,
    text_bytes: usize,
    /// A workbook's sheets as values, if those are wanted in place of its passages.
    pub grids: Option<Vec<Grid>>,
}

impl Reading {
    pub fn of_grids() -> Self {
        Self { grids: Some(Vec::new()), ..Self::default() }
    }

    /// Blank text is left out.
    pub fn add(&mut self, place: Place, text: &str) -> Result<(), Unread> {
        if text.trim().is_empty() {
            return Ok(());
        }
        self.text_bytes += text.len();
        if self.text_bytes > MAX_TEXT_BYTES || self.document.passages.len() == MAX_PASSAGES {
            return Err(Unread::TooLarge);
        }
        self.document.passages.push(Passage { place, text: text.to_owned() });
        Ok(())
    }

    /// Adds all that was read of an attachment, a message or a file in an archive.
    pub fn add_within(&mut self, name: &str, inner: Document) -> Result<(), Unread> {
        for Passage { place, text } in inner.passages {
            self.add(place.within(name), &text)?;
        }
        self.document.scans.extend(inner.scans.into_iter().map(|place| place.within(name)));
        self.document.gaps.extend(inner.gaps.iter().map(|gap| format!("In “{name}”: {gap}")));
        Ok(())
    }

    pub fn scan(&mut self, place: Place) {
        self.document.scans.push(place);
    }

    pub fn gap(&mut self, sentence: &str) {
        self.document.gaps.push(sentence.to_owned());
    }

    /// A sentence on some pages or slides, as in "Pages 2, 5-9 are damaged."
    pub fn gap_at(&mut self, noun: &str, numbers: &[u32], [one, many]: [&str; 2], rest: &str) {
        let spans = numbers.chunk_by(|this, next| this + 1 == *next).map(|span| match span {
            [first, .., last] => format!("{first}-{last}"),
            _ => span[0].to_string(),
        });
        let list = spans.collect::<Vec<_>>().join(", ");
        match numbers.len() {
            0 => {}
            1 => self.gap(&format!("{noun} {list} {one} {rest}.")),
            _ => self.gap(&format!("{noun}s {list} {many} {rest}.")),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.document.passages.is_empty()
    }

    pub fn finish(mut self) -> Document {
        let more = self.document.gaps.len().saturating_sub(MAX_GAPS);
        if more > 1 {
            self.document.gaps.truncate(MAX_GAPS);
            self.gap(&format!("There are {more} more notes like these."));
        }
        self.document
    }
}
