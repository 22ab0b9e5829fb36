//! Checks evidence against its author's mounts, so that an owner can tell it from invention.

mod cells;
mod checking;
mod letters;
mod quotations;
mod references;
mod span;
mod values;

use std::{collections::HashMap, path::Path};

use city_mounts::{Problem, locate};
use city_protocol::committee::Citation;

use crate::{Reader, reader::Within, trouble::Trouble};
pub use letters::check_letters;
use quotations::Anchor;
pub use quotations::{Haystack, OMISSION};
pub use references::splits_at_member;
use references::{Mention, cites_documents};
pub use span::Span;
pub use values::read_typed;

const MAX_CITATIONS: usize = 200;
const MAX_LOOK_UPS: usize = 2_000;
/// No further file is read once those before it add up to this.
const MAX_BYTES_READ: u64 = 128 << 20;
const EXCERPT_CHARS: usize = 600;

struct Cited<'m, 't> {
    reference: &'t str,
    span: Span,
    quotations: Vec<&'t str>,
    file: Result<Within<'m>, Trouble>,
}

impl Reader {
    /// Checks each citation in the texts, with every quotation of it, once, in the order in which
    /// they first appear.
    pub fn check_citations<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Vec<Citation> {
        let cited = self.citations_in(texts);
        let mut excerpts = vec![None; cited.len()];
        let mut bytes = 0;
        let of_source =
            |it: &Cited| it.file.as_ref().is_ok_and(|file| self.is_of_source(file, &it.span));
        let of_source: Vec<_> = cited.iter().map(of_source).collect();
        for (index, Cited { file, span, .. }) in cited.iter().enumerate() {
            if excerpts[index].is_some() {
                continue;
            }
            // One file at a time is in memory, for all the citations of it.
            let document = file.clone().and_then(|file| {
                if bytes >= MAX_BYTES_READ {
                    return Err(Trouble::NotChecked);
                }
                bytes += city_mounts::stamp(&file.mount.target, &file.path)?.size;
                self.document_for(&file, Some(span))
            });
            for (other, it) in cited.iter().enumerate() {
                if it.file == *file && of_source[other] == of_source[index] {
                    let document = document.as_ref().map_err(Clone::clone);
                    excerpts[other] =
                        Some(document.and_then(|document| {
                            checking::check(document, &it.span, &it.quotations)
                        }));
                }
            }
        }
        let citations = cited.iter().zip(excerpts.into_iter().flatten());
        let citations = citations.map(|(cited, excerpt)| Citation {
            reference: cited.reference.to_owned(),
            found: excerpt.is_ok(),
            problem: excerpt
                .as_ref()
                .err()
                .map_or(String::new(), |why| format!("not found: {why}")),
            excerpt: excerpt.unwrap_or_default(),
        });
        citations.collect()
    }

    pub(crate) fn first_citation(&self, text: &str) -> Option<(Result<Within<'_>, Trouble>, Span)> {
        self.citations_in([text]).into_iter().next().map(|cited| (cited.file, cited.span))
    }

    fn citations_in<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Vec<Cited<'_, 't>> {
        let mut finder = Finder { reader: self, known: HashMap::new() };
        let (mut cited, mut seen) = (Vec::<Cited>::new(), HashMap::new());
        for text in texts {
            let (mut anchors, mut indexes) = (Vec::new(), Vec::new());
            for mention in references::mentions(&self.mounts, text) {
                let Some((reference, member, file)) = finder.settle(&mention) else { continue };
                let at = mention.end - reference.len()..mention.end;
                anchors.push(Anchor { at, loosely: cites_documents(reference) });
                indexes.push(*seen.entry(reference).or_insert_with(|| {
                    let file =
                        if cited.len() < MAX_CITATIONS { file } else { Err(Trouble::NotChecked) };
                    cited.push(Cited {
                        reference,
                        span: mention.span.within(member),
                        quotations: Vec::new(),
                        file,
                    });
                    cited.len() - 1
                }));
            }
            for (index, quotations) in indexes.into_iter().zip(quotations::attach(text, &anchors)) {
                cited[index].quotations.extend(quotations);
            }
        }
        cited
    }
}

/// Asks the disk which reading of a mention is meant.
struct Finder<'m, 't> {
    reader: &'m Reader,
    known: HashMap<(&'m Path, &'t str), Result<Within<'m>, Trouble>>,
}

impl<'m, 't> Finder<'m, 't> {
    /// Gives the reference, the name of what is cited within the file, and the file.
    fn settle(
        &mut self,
        mention: &Mention<'m, 't>,
    ) -> Option<(&'t str, &'t str, Result<Within<'m>, Trouble>)> {
        for reading in &mention.readings {
            if let Ok(file) = self.find(reading.place) {
                return Some((reading.reference, reading.member, Ok(file)));
            }
        }
        let guess = mention.guess.as_ref()?;
        let file = guess.place.map_or(Err(Problem::NoMount.into()), |place| self.find(place));
        Some((guess.reference, "", file))
    }

    fn find(&mut self, place: locate::MountPath<'m, 't>) -> Result<Within<'m>, Trouble> {
        let key = (place.mount.target.as_path(), place.within);
        if self.known.len() >= MAX_LOOK_UPS && !self.known.contains_key(&key) {
            return Err(Trouble::NotChecked);
        }
        self.known.entry(key).or_insert_with(|| self.reader.resolve(place)).clone()
    }
}
