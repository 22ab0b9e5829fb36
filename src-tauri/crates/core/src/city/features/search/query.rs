//! The words that are looked for, and where a text has them.

use std::ops::Range;

use city_protocol::{Code, Error, Result, search::Highlight};
use regex::{Regex, RegexBuilder};

const MAX_CHARS: usize = 200;
const CHARS_BEFORE: usize = 40;
const CHARS_AFTER: usize = 140;
const ACCENTS: Range<char> = '\u{300}'..'\u{370}';

pub struct Query {
    words: Vec<Regex>,
}

impl Query {
    pub fn new(text: &str) -> Result<Self> {
        if text.chars().nth(MAX_CHARS).is_some() {
            let message = format!("A search stops at {MAX_CHARS} characters.");
            return Err(Error::new(Code::TooLarge, message, "Use a few of the words."));
        }
        let mut words: Vec<_> = text.split_whitespace().collect();
        // The longest word is the likeliest to be rare, and so the one to show.
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let words = words.into_iter().map(|word| {
            RegexBuilder::new(&pattern(word))
                .case_insensitive(true)
                .build()
                .map_err(Error::internal)
        });
        Ok(Self { words: words.collect::<Result<_>>()? })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.words.iter().all(|word| word.is_match(text))
    }

    /// The first of the passages that have most words, if they have all of them between them.
    pub fn among(&self, passages: &[String]) -> Option<Highlight> {
        let is_there = |word: &Regex| passages.iter().any(|passage| word.is_match(passage));
        let count = |passage: &&String| self.words.iter().filter(|it| it.is_match(passage)).count();
        self.words.iter().all(is_there).then_some(())?;
        self.highlight(passages.iter().rev().max_by_key(count)?)
    }

    pub fn highlight(&self, text: &str) -> Option<Highlight> {
        let found = self.words.iter().find_map(|word| word.find(text))?;
        let mut before = text.get(..found.start())?.chars().rev();
        let mut after = text.get(found.end()..)?.chars();
        Some(Highlight {
            before: one_line(&mut before, CHARS_BEFORE).chars().rev().collect(),
            found: found.as_str().to_owned(),
            after: one_line(&mut after, CHARS_AFTER),
        })
    }
}

/// Matches the word itself, with any accent or none on each Latin letter.
fn pattern(word: &str) -> String {
    let letters = word.chars().enumerate().filter(|(at, it)| *at == 0 || !ACCENTS.contains(it));
    let letters = letters.map(|(_, letter)| match unaccented(letter) {
        Some(plain) => {
            let latin = ('a'..='z').chain('À'..='ɏ').chain('Ḁ'..='ỿ');
            let kin: String = latin.filter(|other| unaccented(*other) == Some(plain)).collect();
            format!("[{kin}][\u{300}-\u{36f}]*")
        }
        None if matches!(letter, '\'' | '’') => "['’]".to_owned(),
        None => regex::escape(&letter.to_string()) + "[\u{300}-\u{36f}]*",
    });
    letters.collect()
}

fn unaccented(letter: char) -> Option<u8> {
    let is_latin = matches!(letter, 'A'..='ɏ' | 'Ḁ'..='ỿ') && letter.is_alphabetic();
    match deunicode::deunicode_char(letter).filter(|_| is_latin)?.as_bytes() {
        [plain] if plain.is_ascii_alphabetic() => Some(plain.to_ascii_lowercase()),
        _ => None,
    }
}

/// About `width` characters, up to a word's end, with single spaces and a mark if more follows.
fn one_line(letters: &mut impl Iterator<Item = char>, width: usize) -> String {
    const LONGEST_WORD: usize = 16;
    let mut line = String::new();
    for (count, letter) in letters.enumerate() {
        if count >= width + if letter.is_whitespace() { 0 } else { LONGEST_WORD } {
            return line + "…";
        }
        if !letter.is_whitespace() {
            line.push(letter);
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(query: &str, text: &str) -> bool {
        Query::new(query).unwrap().is_in(text)
    }

    #[test]
    fn case_accents_and_order_never_decide() {
        assert!(finds("LEASE resiliation", "Résiliation of the lease"));
        assert!(finds("cafe\u{301}s", "CAFES") && finds("cafés", "cafe\u{301}s"));
        assert!(finds("don't ΟΔΟΣ 租金", "don’t οδος 的租金为"));
        assert!(!finds("lease rent", "the lease"));
    }

    #[test]
    fn no_sign_has_a_meaning_of_its_own() {
        for sign in [".*", "(", "[a-z]", "\\d", "%", "_", "\"", "^", "a|b", "\u{301}"] {
            assert!(finds(sign, &format!("one {sign} two")), "{sign}");
            assert!(!finds(sign, "a plain 1"), "{sign}");
        }
    }

    #[test]
    fn an_excerpt_is_one_short_line() {
        let text = format!("{}a\n\nNeedle {}", "hay ".repeat(50), "語".repeat(500));
        let shown = Query::new("needle").unwrap().highlight(&text).unwrap();
        assert_eq!(shown.before, format!("…{}a ", "hay ".repeat(10)));
        assert_eq!(shown.found, "Needle");
        assert_eq!(shown.after, format!(" {}…", "語".repeat(155)));
    }
}
