//! Finds the page, line or cell of a chunk that holds what matched, and the words to show.

use std::{collections::HashMap, ops::Range};

use city_documents::{Passage, Place, RECOGNISED};

use super::query::{Clues, Query};
use crate::{
    index::Joined,
    terms::{Form, Term, terms},
    words::around,
};

const EXCERPT_CHARS: usize = 240;
/// What matched is looked for within this much, which leaves room for the words before it.
const WINDOW_BYTES: usize = 170;

pub struct Excerpt {
    pub place: Place,
    pub text: String,
}

/// The passages of a chunk that are hits, and the share of the search that the best one has.
pub struct Excerpts {
    pub all: Vec<Excerpt>,
    pub share: f32,
}

/// Knows a mount's forms of each clue by their first term.
pub struct Marker<'a> {
    query: &'a Query,
    weights: &'a [f32],
    forms: HashMap<&'a str, Vec<(usize, &'a Form)>>,
}

/// A clue in a text. The numbers after the last clue's stand for the phrases.
struct Mark {
    at: Range<usize>,
    clue: usize,
    weight: f32,
}

impl<'a> Marker<'a> {
    pub fn new(query: &'a Query, weights: &'a [f32], all: &'a [Vec<Form>]) -> Self {
        let mut forms = HashMap::<_, Vec<_>>::new();
        for (clue, form) in
            all.iter().enumerate().flat_map(|(at, it)| it.iter().map(move |it| (at, it)))
        {
            forms.entry(form.terms[0].as_str()).or_default().push((clue, form));
        }
        Self { query, weights, forms }
    }

    /// `near` are the pieces that are near in meaning.
    pub fn excerpts(&self, path: &str, chunk: &[Passage], near: &[Range<usize>]) -> Excerpts {
        let joined = Joined::new(path, chunk);
        let marks = self.marks(&terms(&joined.text));
        let passage_of = |mark: &Mark| joined.passage_at(mark.at.start);
        let mut rows: Vec<_> = marks.chunk_by(|a, b| passage_of(a) == passage_of(b)).collect();
        let share = rows.iter().map(|row| self.worth(row)).fold(0.0, f32::max)
            / self.weights.iter().sum::<f32>();
        let is_phrase = |mark: &Mark| mark.clue >= self.weights.len();
        let is_quoted = !self.query.phrases.is_empty() && marks.iter().any(is_phrase);
        rows.retain(|row| !is_quoted || row.iter().any(is_phrase));
        rows.sort_by(|one, other| self.worth(other).total_cmp(&self.worth(one)));

        let show = |at: Range<usize>| {
            let number = joined.passage_at(at.start);
            let start = joined.passages[number].start;
            excerpt(&chunk[number..], at.start - start..at.end - start)
        };
        let whole = rows.iter().filter(|row| self.words_in(row) == self.query.words.len());
        let mut all: Vec<_> = whole.map(|row| show(self.densest(row))).collect();
        if all.is_empty() {
            // A word or two of a long question say less than its meaning does.
            let is_strong = |row: &[Mark]| 2 * self.words_in(row) >= self.query.words.len();
            let best = rows.first().filter(|row| is_quoted || near.is_empty() || is_strong(row));
            all.extend(best.map(|row| show(self.densest(row))));
            let near = near.iter().filter(|_| self.query.phrases.is_empty());
            all.extend(near.map(|piece| show(self.in_piece(&joined, &marks, piece))));
        }
        all.extend(all.is_empty().then(|| show(0..0)));
        Excerpts { all, share }
    }

    /// The words that matched in a piece's longest passage, or else where that begins.
    fn in_piece(&self, joined: &Joined, marks: &[Mark], piece: &Range<usize>) -> Range<usize> {
        let parts =
            joined.passages.iter().map(|it| it.start.max(piece.start)..it.end.min(piece.end));
        let longest =
            parts.rev().max_by_key(Range::len).filter(|it| !it.is_empty()).unwrap_or(0..0);
        let before = |at| marks.partition_point(|mark| mark.at.start < at);
        match &marks[before(longest.start)..before(longest.end)] {
            [] => longest.start..longest.start,
            inside => self.densest(inside),
        }
    }

    /// In the order of the text.
    fn marks(&self, terms: &[Term]) -> Vec<Mark> {
        let mut marks = Vec::new();
        let Query { terms: asked, phrases: quoted, .. } = self.query;
        let whole = (asked.len() > 1 && quoted.is_empty()).then_some(0..asked.len());
        let phrases = quoted.iter().cloned().chain(whole);
        let phrases: Vec<_> = phrases.map(|phrase| self.query.folded(phrase).concat()).collect();
        for (index, term) in terms.iter().enumerate() {
            let rest = &terms[index..];
            for (clue, form) in self.forms.get(term.folded.as_str()).into_iter().flatten() {
                if let Some(run) = rest.get(..form.terms.len())
                    && run.iter().map(|it| &it.folded).eq(&form.terms)
                {
                    let at = term.at.start..run[run.len() - 1].at.end.max(term.at.end);
                    marks.push(Mark { at, clue: *clue, weight: self.weights[*clue] * form.weight });
                }
            }
            for (clue, phrase) in (self.weights.len()..).zip(&phrases) {
                if let Some(end) = end_of_phrase(rest, phrase) {
                    let at = term.at.start..end.max(term.at.end);
                    marks.push(Mark { at, clue, weight: self.weights.iter().sum() });
                }
            }
        }
        marks.sort_by_key(|mark| mark.at.start);
        // Half of a broken word is no second match.
        marks.dedup_by(|half, word| {
            half.clue == word.clue && half.at.end <= word.at.end && half.weight <= word.weight
        });
        marks
    }

    /// Each clue counts once, in its closest form.
    fn worth(&self, marks: &[Mark]) -> f32 {
        let mut best = vec![0.0_f32; self.weights.len() + self.query.phrases.len() + 1];
        marks.iter().for_each(|mark| best[mark.clue] = best[mark.clue].max(mark.weight));
        best.iter().sum()
    }

    fn words_in(&self, marks: &[Mark]) -> usize {
        let clues = marks.iter().filter(|mark| mark.clue < self.weights.len());
        let clues: Clues = clues.fold(0, |all, mark| all | 1 << mark.clue);
        self.query.words.iter().filter(|word| word.is_in(clues)).count()
    }

    /// The first of the stretches that hold the most, from its first mark to its weightiest.
    fn densest(&self, marks: &[Mark]) -> Range<usize> {
        let windows = (0..marks.len()).rev().map(|first| {
            let (rest, start) = (&marks[first..], marks[first].at.start);
            let window = &rest[..rest.partition_point(|mark| mark.at.start < start + WINDOW_BYTES)];
            (self.worth(window), window)
        });
        let best = windows.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(marks, |it| it.1);
        let weightiest = best.iter().rev().max_by(|one, other| one.weight.total_cmp(&other.weight));
        best.first().zip(weightiest).map_or(0..0, |(first, most)| first.at.start..most.at.end)
    }
}

/// Where a phrase ends, if the terms begin with it. It is given without its spaces.
fn end_of_phrase(terms: &[Term], mut phrase: &str) -> Option<usize> {
    for term in terms {
        phrase = phrase.strip_prefix(&term.folded)?;
        if phrase.is_empty() {
            return Some(term.at.end);
        }
    }
    None
}

/// `at` begins in the first passage. Its end decides the cell of a row, and may lie in a later line.
fn excerpt(passages: &[Passage], at: Range<usize>) -> Excerpt {
    let Passage { place, text } = &passages[0];
    if matches!(place.innermost(), Place::Cell { .. }) {
        let tabs = |end: usize| text.bytes().take(end).filter(|byte| *byte == b'\t').count();
        let shown = text.replace('\t', " | ");
        let text = around(&shown, at.start + 2 * tabs(at.start), EXCERPT_CHARS);
        return Excerpt { place: place.across(tabs(at.end) as u32), text };
    }
    let shown = match passages.get(1).filter(|_| at.end > text.len()) {
        Some(next) => &format!("{text}\n{}", next.text),
        None => text,
    };
    let mut cut = around(shown, at.start, EXCERPT_CHARS);
    if text.find(RECOGNISED).is_some_and(|mark| mark < at.start) && !cut.contains(RECOGNISED) {
        cut = format!("{RECOGNISED} {cut}");
    }
    Excerpt { place: place.clone(), text: cut }
}
