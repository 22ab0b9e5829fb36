//! The positions as the chair reads them: each cited passage once, under a number by which the
//! positions refer to it.

use std::cmp::Reverse;

use city_protocol::committee::{Citation, Deliberation, Position};
use serde::Serialize;

use crate::prelude::*;

const QUOTATION_MARKS: [(char, char); 5] =
    [('"', '"'), ('“', '”'), ('„', '“'), ('«', '»'), ('「', '」')];

#[derive(Serialize)]
pub struct Dossier<'a> {
    passages: Vec<Passage<'a>>,
    positions: Vec<Abridged<'a>>,
}

#[derive(Serialize)]
struct Passage<'a> {
    /// What was quoted of it, or else its excerpt.
    words: &'a str,
    #[serde(skip)]
    excerpt: &'a str,
    references: Vec<&'a str>,
    members: Vec<&'a Slug>,
    sole: bool,
}

#[derive(Serialize)]
struct Abridged<'a> {
    member: &'a Slug,
    position: Value,
    /// Its figures, and its citations that were not found.
    others: Vec<&'a Citation>,
}

/// A position's citations, each with the number of its passage if it has one.
type Numbered<'a> = [(&'a Citation, Option<usize>)];

impl<'a> Dossier<'a> {
    pub fn of(record: &'a Deliberation) -> Self {
        let mut dossier = Self { passages: Vec::new(), positions: Vec::new() };
        for (member, position) in &record.positions {
            let mut numbered = Vec::new();
            for citation in &position.citations {
                let mut sole = record.reveal.iter().flat_map(|it| &it.sole_evidence);
                let sole =
                    sole.any(|it| it.member == *member && it.reference == citation.reference);
                let is_passage = citation.found && citation.figure.is_none();
                numbered.push((citation, is_passage.then(|| dossier.note(member, citation, sole))));
            }
            let others = numbered.iter().filter(|it| it.1.is_none()).map(|it| it.0).collect();
            let position = abridged(position, &numbered);
            dossier.positions.push(Abridged { member, position, others });
        }
        dossier
    }

    /// Gives the passage's number. Two quotations of one page are one only if one holds the other.
    fn note(&mut self, member: &'a Slug, citation: &'a Citation, sole: bool) -> usize {
        let (excerpt, reference) = (citation.excerpt.as_str(), citation.reference.as_str());
        let words = quotation(citation).unwrap_or(excerpt);
        let is_same = |it: &Passage| {
            it.excerpt == excerpt && (it.words.contains(words) || words.contains(it.words))
        };
        let index = self.passages.iter().position(is_same).unwrap_or(self.passages.len());
        if index == self.passages.len() {
            let (references, members) = (Vec::new(), Vec::new());
            self.passages.push(Passage { words, excerpt, references, members, sole });
        }
        let passage = &mut self.passages[index];
        if words.len() > passage.words.len() {
            passage.words = words;
        }
        if !passage.references.contains(&reference) {
            passage.references.push(reference);
        }
        if !passage.members.contains(&member) {
            passage.members.push(member);
        }
        passage.sole &= sole;
        index + 1
    }
}

fn quotation(citation: &Citation) -> Option<&str> {
    citation.file.as_ref().map(|file| file.quotation.as_str()).filter(|it| !it.is_empty())
}

/// Every word of the member's own is kept. A piece of evidence that has none is left out.
fn abridged(position: &Position, numbered: &Numbered) -> Value {
    let short = |text: &str| shortened(text, numbered).0;
    let all = |items: &[Text]| items.iter().map(|it| short(it)).collect::<Vec<_>>();
    let facts = |items: &[Text], said: &[Text]| {
        let fresh = items.iter().filter(|it| !said.contains(it));
        let items = fresh.map(|it| shortened(it, numbered));
        items.filter_map(|(text, says_more)| says_more.then_some(text)).collect::<Vec<_>>()
    };
    json!({
        "stance": position.stance,
        "option": position.option,
        "recommendation": short(&position.recommendation),
        "reason": short(&position.reason),
        "evidence": facts(&position.evidence, &[]),
        "onlyICanSee": facts(&position.only_i_can_see, &position.evidence),
        "expectedImpact": short(&position.expected_impact),
        "visibleWhen": short(&position.visible_when),
        "withdrawIf": short(&position.withdraw_if),
        "risks": all(&position.risks),
        "unknowns": all(&position.unknowns),
    })
}

/// The text with a number for each found citation, and `…` for its quotation. Also whether it says
/// anything besides.
fn shortened(text: &str, numbered: &Numbered) -> (String, bool) {
    let mut spans = Vec::new();
    for (citation, number) in numbered.iter().filter(|it| it.0.figure.is_none()) {
        let before = spans.len();
        let mark = number.map(|number| format!("[{number}]"));
        spans.extend(citation.places_in(text).iter().map(|it| (it.start, it.end, mark.clone())));
        let is_cited_here = number.is_some() && spans.len() > before;
        let Some(words) = quotation(citation).filter(|_| is_cited_here) else { continue };
        for (open, close) in QUOTATION_MARKS {
            let quoted = format!("{open}{words}{close}");
            let span =
                |(at, _): (usize, &str)| (at, at + quoted.len(), Some(format!("{open}…{close}")));
            spans.extend(text.match_indices(quoted.as_str()).map(span));
        }
    }
    spans.sort_by_key(|(start, end, _)| (*start, Reverse(*end)));

    let (mut short, mut from, mut says_more) = (String::new(), 0, false);
    let has_words = |text: &str| text.chars().any(char::is_alphanumeric);
    for (start, end, mark) in spans {
        if start < from {
            continue;
        }
        let kept = text.get(from..if mark.is_some() { start } else { end }).unwrap_or_default();
        says_more |= has_words(kept);
        short.extend([kept, mark.as_deref().unwrap_or_default()]);
        from = end;
    }
    let rest = text.get(from..).unwrap_or_default();
    (short + rest, says_more || has_words(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_stands_only_for_the_citation_that_was_found() {
        let cited =
            |reference: &str| Citation { reference: reference.into(), ..Citation::default() };
        let (found, invented) = (cited("a.md:1"), cited("old/a.md:1"));
        let numbered = [(&found, Some(4)), (&invented, None)];
        assert_eq!(
            shortened("a.md:1, old/a.md:1, a.md:12 and a.md:1-9", &numbered),
            ("[4], old/a.md:1, a.md:12 and a.md:1-9".to_owned(), true)
        );
        assert_eq!(shortened("(a.md:1)", &numbered), ("([4])".to_owned(), false));
    }
}
