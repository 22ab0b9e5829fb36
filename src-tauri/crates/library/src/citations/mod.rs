//! Checks evidence against its author's mounts, so that an owner can tell it from invention.

mod letters;
mod quotations;
mod references;
mod span;

use std::{collections::HashMap, path::Path};

use city_documents::{Document, Passage, Place};
use city_mounts::{Problem, locate};
use city_protocol::committee::Citation;

use crate::{Reader, reader::Within, trouble::Trouble, words::around};
pub use letters::check_letters;
use quotations::{Anchor, Haystack};
use references::Mention;
use references::cites_documents;
pub use span::Span;

const MAX_CITATIONS: usize = 200;
const MAX_LOOK_UPS: usize = 2_000;
/// No further file is read once those before it add up to this.
const MAX_BYTES_READ: u64 = 128 << 20;
const EXCERPT_PASSAGES: usize = 6;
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
        for (index, Cited { file, .. }) in cited.iter().enumerate() {
            if excerpts[index].is_some() {
                continue;
            }
            // One file at a time is in memory, for all the citations of it.
            let document = file.clone().and_then(|file| {
                if bytes >= MAX_BYTES_READ {
                    return Err(Trouble::NotChecked);
                }
                bytes += city_mounts::stamp(&file.mount.target, &file.path)?.size;
                self.document(&file)
            });
            for (it, excerpt) in cited.iter().zip(&mut excerpts).filter(|it| it.0.file == *file) {
                *excerpt = Some(document.as_ref().map_err(Clone::clone).and_then(|d| it.check(d)));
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
                let Some((reference, file)) = finder.settle(&mention) else { continue };
                let at = mention.end - reference.len()..mention.end;
                anchors.push(Anchor { at, loosely: cites_documents(reference) });
                indexes.push(*seen.entry(reference).or_insert_with(|| {
                    let file =
                        if cited.len() < MAX_CITATIONS { file } else { Err(Trouble::NotChecked) };
                    cited.push(Cited {
                        reference,
                        span: mention.span,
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

impl Cited<'_, '_> {
    fn check(&self, document: &Document) -> Result<String, Trouble> {
        let picked = self.span.pick(document)?;
        if !self.quotations.is_empty() {
            let there = Haystack::of(with_overflow(document, &picked));
            if let Some(absent) = self.quotations.iter().find(|quotation| !there.holds(quotation)) {
                return Err(misquoted(document, absent));
            }
        }
        Ok(excerpt(&picked, self.quotations.first().copied()))
    }
}

/// A sentence that begins on the cited line may end on the next two.
fn with_overflow<'d>(document: &'d Document, picked: &[&'d Passage]) -> Vec<&'d Passage> {
    let all = document.passages.iter();
    match picked.last().map(|last| &last.place) {
        Some(Place::Line(end)) => {
            let is_next =
                |it: &&Passage| matches!(it.place, Place::Line(n) if n > *end && n <= end + 2);
            picked.iter().copied().chain(all.filter(is_next)).collect()
        }
        _ => picked.to_vec(),
    }
}

fn misquoted(document: &Document, quotation: &str) -> Trouble {
    let shown = around(quotation, 0, 120);
    match document.passages.iter().find(|passage| Haystack::of([*passage]).holds(quotation)) {
        Some(passage) => Trouble::Elsewhere(shown, passage.place.to_string()),
        None => Trouble::Unquoted(shown),
    }
}

fn excerpt(picked: &[&Passage], quotation: Option<&str>) -> String {
    let quoted = quotation.and_then(|quotation| {
        let mut long = picked.iter().filter(|passage| passage.text.len() > EXCERPT_CHARS);
        long.find_map(|it| Some((it, quotations::start_in(&it.text, quotation)?)))
    });
    if let Some((passage, at)) = quoted {
        return around(&passage.text, at, EXCERPT_CHARS);
    }
    let shown = picked.iter().take(EXCERPT_PASSAGES);
    let mut letters =
        shown.flat_map(|passage| ['\n'].into_iter().chain(passage.text.chars())).skip(1);
    let text: String = letters.by_ref().take(EXCERPT_CHARS).collect();
    if picked.len() <= EXCERPT_PASSAGES && letters.next().is_none() {
        return text;
    }
    text.chars().take(EXCERPT_CHARS - 1).chain(['…']).collect()
}

/// Asks the disk which reading of a mention is meant.
struct Finder<'m, 't> {
    reader: &'m Reader,
    known: HashMap<(&'m Path, &'t str), Result<Within<'m>, Trouble>>,
}

impl<'m, 't> Finder<'m, 't> {
    fn settle(
        &mut self,
        mention: &Mention<'m, 't>,
    ) -> Option<(&'t str, Result<Within<'m>, Trouble>)> {
        for reading in &mention.readings {
            if let Ok(file) = self.find(reading.place) {
                return Some((reading.reference, Ok(file)));
            }
        }
        let guess = mention.guess.as_ref()?;
        let file = guess.place.map_or(Err(Problem::NoMount.into()), |place| self.find(place));
        Some((guess.reference, file))
    }

    fn find(&mut self, place: locate::MountPath<'m, 't>) -> Result<Within<'m>, Trouble> {
        let key = (place.mount.target.as_path(), place.within);
        if self.known.len() >= MAX_LOOK_UPS && !self.known.contains_key(&key) {
            return Err(Trouble::NotChecked);
        }
        self.known.entry(key).or_insert_with(|| self.reader.resolve(place)).clone()
    }
}
