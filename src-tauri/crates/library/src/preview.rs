//! A cited place as it reads today, with what stands around it.

use std::path::PathBuf;

use city_documents::Place;
use city_protocol::{
    Result,
    document::{Preview, Shown},
};

use crate::{Reader, citations::Span, reader::Within, trouble::Trouble};

const MAX_CITED: usize = 400;
const MAX_PASSAGE_CHARS: usize = 8_000;

impl Reader {
    pub fn preview(&self, reference: &str) -> Result<Preview> {
        let unread = |why: Trouble| why.error(reference, "read");
        let (file, span) = self.cited(reference).map_err(unread)?;
        let document = self.document(&file).map_err(unread)?;
        let mut notes = document.gaps.clone();
        let cited = span.map(|span| span.pick(&document)).transpose().unwrap_or_else(|why| {
            notes.push(format!("The cited place is not shown: {why}."));
            None
        });
        let cited: Vec<_> = cited.into_iter().flatten().take(MAX_CITED).collect();

        let all = &document.passages;
        let first = all.iter().position(|it| cited.first() == Some(&it)).unwrap_or_default();
        let around = match all.first().map(|passage| &passage.place) {
            Some(Place::Page(_) | Place::Slide(_)) => 1,
            Some(Place::Paragraph(_)) => 8,
            _ => 60,
        };
        let shown = all.iter().skip(first.saturating_sub(around)).take(cited.len() + 2 * around);
        let passages = shown.map(|passage| {
            let mut letters = passage.text.chars();
            let mut text: String = letters.by_ref().take(MAX_PASSAGE_CHARS).collect();
            text.extend(letters.next().and(Some('…')));
            Shown { place: passage.place.to_string(), text, cited: cited.contains(&passage) }
        });
        Ok(Preview { path: file.name(), file: file.real(), passages: passages.collect(), notes })
    }

    /// Where on this computer the file of a citation or a path is.
    pub fn real_path(&self, reference: &str) -> Result<PathBuf> {
        Ok(self.cited(reference).map_err(|why| why.error(reference, "opened"))?.0.real())
    }

    fn cited(&self, reference: &str) -> Result<(Within<'_>, Option<Span>), Trouble> {
        self.find(reference).map(|file| (file, None)).or_else(|why| {
            let (file, span) = self.first_citation(reference).ok_or(why)?;
            Ok((file?, Some(span)))
        })
    }
}
