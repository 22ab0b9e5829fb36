//! Which row and column of a result a figure is about, by the words around it. "Acme was paid 500" is
//! about Acme's row, whichever other row has 500 in it.

use std::{collections::BTreeSet, sync::LazyLock};

use city_documents::{Amount, Day, Point};
use regex::Regex;
use serde_json::Value;

use crate::words::words;

/// What may stand between a column's name and its figure.
const LINKS: &str = "is was were are of at total totals sum amount eur usd gbp";

static BREAK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[,;.] |[|\n\[]| and ").expect("the pattern is valid"));

/// What ends the part of a sentence that is about something else. "Acme and BP" is one part.
static CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[,;.] |[0-9][^,;]*? and | (?:but|while|whereas) ").expect("the pattern is valid")
});

/// The words that name a row, each by its position.
pub type Naming = BTreeSet<usize>;

struct Term {
    written: String,
    folded: String,
    month: Option<i8>,
}

pub struct Subject {
    terms: Vec<Term>,
    /// How many of them stand before the figure.
    leading: usize,
    /// How many of those stand in earlier parts of the sentence.
    distant: usize,
}

impl Subject {
    /// `earlier` is the line up to the end of the mark before, and `before` the rest of it up to the
    /// figure. `after` is all that follows the figure, without its mark.
    pub fn of(earlier: &str, before: &str, after: &str) -> Self {
        // In "5 [query 1] for Acme, and 6", Acme belongs to the first.
        let own = BREAK.splitn(before, if earlier.is_empty() { 1 } else { 2 }).last();
        let first_cell = earlier.trim_start().strip_prefix('|').and_then(|it| it.split('|').next());
        let mut all: Vec<_> = [first_cell, own].into_iter().flatten().flat_map(terms).collect();
        let leading = all.len();
        let own = own.unwrap_or_default();
        let near = CLAUSE.split(own).last().filter(|it| it.len() < own.len());
        let distant = near.map_or(0, |it| leading.saturating_sub(terms(it).len()));
        all.extend(BREAK.split(after).take(1).flat_map(terms));
        Self { terms: all, leading, distant }
    }

    pub fn naming(&self, row: &[Value]) -> Naming {
        let labels = row.iter().enumerate().filter_map(|(at, cell)| match cell {
            Value::String(text) => {
                let is_amount = Amount::read(text, Point::Dot).is_some() && !is_digits(text);
                (!is_amount).then(|| text.clone())
            }
            // A year, or an invoice's number before its amounts.
            Value::Number(number) => (number.as_u64())
                .filter(|it| (1900..=2100).contains(it) || (at == 0 && row.len() > 1 && *it > 99))
                .map(|it| it.to_string()),
            _ => None,
        });
        labels.flat_map(|label| [self.by_words(&label), self.by_month(&label)].concat()).collect()
    }

    /// Whether the words may as well be about the `other` row. They are not if it is named only in
    /// an earlier part of the sentence, and the figure's `own` beside it.
    pub fn may_mean(&self, other: &Naming, own: &Naming) -> bool {
        let is_name = |at: &&usize| LINKS.split(' ').all(|it| it != self.terms[**at].folded);
        let is_near = |at: &usize| *at >= self.distant;
        let last = other.difference(own).filter(is_name).max();
        last.is_some_and(|it| is_near(it) || !own.difference(other).any(is_near))
    }

    /// Whether the figure directly follows the name of one of these columns, and not its own.
    pub fn names_other<'c>(&self, own: &str, mut others: impl Iterator<Item = &'c str>) -> bool {
        let is_name = |term: &&Term| LINKS.split(' ').all(|it| it != term.folded);
        let names = |heading: &str, term: &Term| {
            !is_digits(&term.folded) && words(heading).any(|it| it.folded == term.folded)
        };
        let nearest = self.terms.iter().take(self.leading).rfind(is_name);
        nearest.is_some_and(|term| others.any(|heading| names(heading, term)))
            && !self.terms.iter().filter(is_name).any(|term| names(own, term))
    }

    /// All of a label, or its first word as a name: "Acme" for "Acme Ltd".
    fn by_words(&self, label: &str) -> Vec<usize> {
        let own = terms(label);
        let Some(first) = own.first() else { return Vec::new() };
        // "IT" and "US" are labels, and "it" and "us" are not.
        let is_exact = label.len() < 3 || is_digits(label);
        let is_same = |one: &Term, other: &Term| match is_exact {
            true => one.written == other.written && label.len() > 1,
            false => one.folded == other.folded,
        };
        let is_name = |term: &Term| {
            term.written.starts_with(char::is_uppercase)
                && term.folded.len() > 2
                && term.folded != "the"
        };
        let each = self.terms.iter().enumerate().flat_map(|(at, term)| {
            let here = self.terms.get(at..at + own.len());
            let is_whole = here.is_some_and(|it| it.iter().zip(&own).all(|(a, b)| is_same(a, b)));
            let is_short = is_name(term) && is_same(term, first);
            at..at + if is_whole { own.len() } else { usize::from(is_short) }
        });
        each.collect()
    }

    /// "March 2025" for `2025-03`, `2025-03-14` or `03`.
    fn by_month(&self, label: &str) -> Vec<usize> {
        let parts: Vec<_> = label.split([' ', '-']).take(3).collect();
        let (year, month, day) = match parts[..] {
            [month] => ("", month, ""),
            [year, month] if year.len() == 4 => (year, month, ""),
            [year, month, day] if year.len() == 4 => (year, month, day.trim_start_matches('0')),
            _ => return Vec::new(),
        };
        let Some(month) = month.parse::<i8>().ok().filter(|_| month.len() == 2) else {
            return Vec::new();
        };
        let is_month = |at: usize| self.terms.get(at).is_some_and(|it| it.month == Some(month));
        let names = |(at, term): &(usize, &Term)| {
            let is_day =
                term.written == day && (is_month(at + 1) || is_month(at.saturating_sub(1)));
            is_month(*at) || term.written == year || is_day
        };
        self.terms.iter().enumerate().filter(names).map(|it| it.0).collect()
    }
}

fn terms(text: &str) -> Vec<Term> {
    let each = words(text).map(|word| {
        let written = text.get(word.at).unwrap_or_default().to_owned();
        // "may" and "out" are other words.
        let may_be_month = written.starts_with(char::is_uppercase) || written.len() > 3;
        let day = may_be_month.then(|| Day::certain(&format!("1 {written} 2000"))).flatten();
        Term { written, folded: word.folded, month: day.map(|it| it.0.month()) }
    });
    each.collect()
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn of_two_rows_in_a_sentence_only_the_one_in_the_figure_s_own_part_is_meant() {
        for (sentence, expected) in [
            ("Unlike BP, Acme bought #", "Acme"),
            ("Acme bought #, more than BP", "Acme"),
            ("Acme bought 500 and BP bought #", "BP"),
            ("Acme grew while BP fell to #", "BP"),
            ("Acme bought # more than BP", ""),
            ("Acme and BP bought #", ""),
            ("Acme, unlike BP, bought #", ""),
        ] {
            let (before, after) = sentence.split_once('#').unwrap();
            let subject = Subject::of("", before, after);
            let [acme, bp] = ["Acme", "BP"].map(|it| subject.naming(&[json!(it), json!(5)]));
            let meant = [!subject.may_mean(&bp, &acme), !subject.may_mean(&acme, &bp)];
            assert_eq!(meant, ["Acme", "BP"].map(|it| it == expected), "{sentence}");
        }
    }
}
