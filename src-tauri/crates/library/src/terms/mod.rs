//! Text as the terms that a search compares. They overlook more than the words of a quotation do:
//! `4.904,94` is `4904.94`, and a word that a line's end broke is whole.

mod forms;
mod languages;
mod numbers;
mod vocabulary;

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::words::{digit, fold, is_silent, stands_alone};
pub use forms::{Form, forms_of};
pub use languages::Language;
pub use vocabulary::Vocabulary;

/// A longer run of letters is encoded data, and only its start is kept.
const MAX_TERM_BYTES: usize = 96;
const HYPHENS: [char; 4] = ['-', '\u{ad}', '\u{2010}', '\u{2011}'];

#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub at: Range<usize>,
    /// Only letters, digits and points.
    pub folded: String,
}

pub fn terms(text: &str) -> Vec<Term> {
    let mut all = Vec::new();
    each_term(text, |at, folded| all.push(Term { at, folded: folded.to_owned() }));
    all
}

/// Gives the terms in order. After them all come the halves of each word that a line's end broke,
/// since its hyphen may have been a real one, as in `pre-tax`.
pub fn each_term(text: &str, mut found: impl FnMut(Range<usize>, &str)) {
    let mut found = |at, term: &str| {
        let (term, _) = term.split_at(term.floor_char_boundary(MAX_TERM_BYTES));
        if !term.is_empty() {
            found(at, term);
        }
    };
    let (mut start, mut folded, mut halves) = (0, String::new(), Vec::new());
    while let Some(first) = letter_at(text, start) {
        let mut end = start + first.len_utf8();
        folded.clear();
        if digit(first).is_some() {
            end = numbers::read(text, start, &mut folded, &mut found);
        } else if is_letter(first) {
            end = read_letters(text, start, &mut folded);
            if let Some(next) = after_break(text, end) {
                let first_half = start..end;
                end = read_letters(text, next, &mut folded);
                halves.extend([first_half, next..end]);
            }
            found(start..end, &folded);
        } else if first.is_alphanumeric() {
            fold(first, &mut folded);
            found(start..end, &folded);
        }
        start = end;
    }
    for half in halves {
        folded.clear();
        read_letters(text, half.start, &mut folded);
        found(half, &folded);
    }
}

pub fn is_number(term: &str) -> bool {
    term.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether the next line may hold the rest of this text's last word.
pub fn ends_broken(text: &str) -> bool {
    text.trim_end().strip_suffix(HYPHENS).is_some_and(|rest| rest.ends_with(is_letter))
}

fn letter_at(text: &str, at: usize) -> Option<char> {
    match *text.as_bytes().get(at)? {
        byte @ ..128 => Some(byte.into()),
        _ => text.get(at..)?.chars().next(),
    }
}

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphabetic()
        || (letter.is_alphabetic() && !letter.is_numeric() && !stands_alone(letter))
}

fn read_letters(text: &str, mut at: usize, folded: &mut String) -> usize {
    let is_mark = |it: char| !it.is_ascii() && (is_silent(it) || is_combining_mark(it));
    while let Some(letter) = letter_at(text, at).filter(|it| is_letter(*it) || is_mark(*it)) {
        fold(letter, folded);
        at += letter.len_utf8();
    }
    at
}

/// Where the word that ends at `end` goes on, if a hyphen and a line's end broke it.
fn after_break(text: &str, end: usize) -> Option<usize> {
    let (before, after) = text.split_at_checked(end)?;
    let after = if before.ends_with(HYPHENS) { after } else { after.strip_prefix(HYPHENS)? };
    let next = after.trim_start_matches([' ', '\r']).strip_prefix('\n')?.trim_start();
    next.starts_with(is_letter).then_some(text.len() - next.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_overlook_how_a_word_or_a_number_is_written() {
        for (text, expected) in [
            ("4.904,94 4,904.94 4'904.94 4\u{202f}904,94 ٤٬٩٠٤٫٩٤", &*["4904.94"; 5].join(" ")),
            ("1.200 1,200 12,34,567.5 0,125 1234.567", "1200 1200 1234567.5 0.125 1234.567"),
            ("12.03.2024 1.2.3 192.168.1.1 1.5,2.5", "12 03 2024 1 2 3 192 168 1 1 1.5 2.5"),
            ("FY2022, 2019² and 3. 4", "fy 2022 2019 2 and 3 4"),
            ("termi-\n nation now, pre-tax", "termination now pre tax termi nation"),
            ("termi\u{ad}\nnation 2019-\n2020", "termination 2019 2020 termi nation"),
            ("الإِيجَار किराया अनुबन्ध 租金9元", "الايجار किराया अनुबनध 租 金 9 元"),
        ] {
            let folded: Vec<_> = terms(text).into_iter().map(|term| term.folded).collect();
            assert_eq!(folded.join(" "), expected);
        }
    }
}
