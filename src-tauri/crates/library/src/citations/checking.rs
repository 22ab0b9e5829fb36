//! Whether a place holds what is quoted of it, and the excerpt that is kept.

use city_documents::{Document, Passage, Place};

use super::{
    EXCERPT_CHARS, Span,
    quotations::{self, Haystack},
};
use crate::{trouble::Trouble, words::around};

const EXCERPT_PASSAGES: usize = 6;
/// Past this much of a file, a missing quotation is looked for only letter by letter.
const MAX_FOLDED_BYTES: usize = 4 << 20;

/// Gives the excerpt.
pub fn check(document: &Document, span: &Span, quotations: &[&str]) -> Result<String, Trouble> {
    let picked = span.pick(document)?;
    let passages = || picked.iter().map(|index| &document.passages[*index]);
    let texts = || passages().flat_map(|passage| span.cells(passage)).map(|(_, text)| text);
    let overflow = picked.last().into_iter().flat_map(|last| overflow(&document.passages[*last..]));
    let mut there = None;
    for quotation in quotations {
        // Most are in one cell or passage as they stand, so a long range need not be folded.
        let is_in = |text: &str| text.contains(quotation) && Haystack::of([text]).holds(quotation);
        let all = || Haystack::of(texts().chain(overflow.clone()));
        if !texts().any(is_in) && !there.get_or_insert_with(all).holds(quotation) {
            return Err(misquoted(document, quotation));
        }
    }
    let shown: Vec<_> = texts().take(EXCERPT_PASSAGES + 1).collect();
    let quoted = quotations.first().and_then(|quotation| {
        let mut long = texts().filter(|text| text.len() > EXCERPT_CHARS);
        long.find_map(|text| {
            Some(around(text, quotations::start_in(text, quotation)?, EXCERPT_CHARS))
        })
    });
    Ok(quoted.unwrap_or_else(|| beginning(&shown)))
}

/// All the text of a place that was found.
pub fn texts<'d>(document: &'d Document, span: &'d Span) -> impl Iterator<Item = &'d str> {
    let picked = span.pick(document).unwrap_or_default().into_iter();
    picked.flat_map(move |index| span.cells(&document.passages[index])).map(|(_, text)| text)
}

/// A sentence that begins on the cited line, which comes first, may end on the next two.
pub fn overflow(passages: &[Passage]) -> impl Iterator<Item = &str> + Clone {
    let line = |passage: &Passage| match passage.place.innermost() {
        Place::Line(number) => Some(*number),
        _ => None,
    };
    let is_near = move |next: &&Passage| {
        next.place.names().eq(passages[0].place.names())
            && line(&passages[0]).zip(line(next)).is_some_and(|(end, next)| next <= end + 2)
    };
    passages.iter().skip(1).take_while(is_near).map(|passage| passage.text.as_str())
}

fn misquoted(document: &Document, quotation: &str) -> Trouble {
    let (shown, mut folded) = (around(quotation, 0, 120), 0);
    let holds = |text: &str| Haystack::of([text]).holds(quotation);
    let found = document.passages.iter().find(|passage| {
        folded += passage.text.len();
        (folded <= MAX_FOLDED_BYTES || passage.text.contains(quotation)) && holds(&passage.text)
    });
    match found {
        Some(passage) => {
            let cell = passage.cells().find(|(_, text)| holds(text));
            Trouble::Elsewhere(shown, cell.map_or(passage.place.clone(), |it| it.0).to_string())
        }
        None if folded > MAX_FOLDED_BYTES => Trouble::NotThere(shown),
        None => Trouble::Unquoted(shown),
    }
}

fn beginning(texts: &[&str]) -> String {
    let shown = texts.iter().take(EXCERPT_PASSAGES);
    let mut letters = shown.flat_map(|text| ['\n'].into_iter().chain(text.chars())).skip(1);
    let text: String = letters.by_ref().take(EXCERPT_CHARS).collect();
    if texts.len() <= EXCERPT_PASSAGES && letters.next().is_none() {
        return text;
    }
    text.chars().take(EXCERPT_CHARS - 1).chain(['…']).collect()
}
