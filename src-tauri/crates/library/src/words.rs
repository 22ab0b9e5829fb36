//! Text as words, so that case, accents, punctuation and line breaks never decide a match.

use std::ops::Range;

use deunicode::deunicode_char;
use unicode_normalization::char::decompose_compatible;

#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    /// Where it stands in the text.
    pub at: Range<usize>,
    pub folded: String,
}

/// In a script that is written without spaces, each character is a word. A number is one
/// too, even a footnote's that touches its text, and `1,200.50` is `1200.50`.
pub fn words(text: &str) -> impl Iterator<Item = Word> {
    let mut letters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = letters.find(|(_, letter)| letter.is_alphanumeric())?;
        let mut word = Word { at: start..start + first.len_utf8(), folded: String::new() };
        fold(first, &mut word.folded);
        while let Some(&(at, letter)) = letters.peek().filter(|_| !stands_alone(first)) {
            let end = at + letter.len_utf8();
            if letter.is_alphanumeric() && !stands_alone(letter) && sort(letter) == sort(first) {
                fold(letter, &mut word.folded);
            } else if !is_silent(letter) {
                let after_digit = word.folded.ends_with(|last: char| last.is_ascii_digit());
                let digits = text.as_bytes()[end..]
                    .iter()
                    .take(4)
                    .take_while(|it| it.is_ascii_digit())
                    .count();
                match letter {
                    ',' | '\'' | '’' | '\u{a0}' | '\u{202f}' if after_digit && digits == 3 => {}
                    '.' | ',' if after_digit && digits > 0 => word.folded.push('.'),
                    _ => break,
                }
            }
            word.at.end = end;
            letters.next();
        }
        Some(word)
    })
}

/// Letters, plain digits, or such as `²`.
fn sort(letter: char) -> (bool, bool) {
    (letter.is_numeric(), letter.is_ascii_digit())
}

/// Appends a letter or digit without its case, its accents, or the script of its digits.
pub fn fold(letter: char, folded: &mut String) {
    if letter.is_ascii() {
        return folded.push(letter.to_ascii_lowercase());
    }
    decompose_compatible(letter, |part| {
        for small in part.to_lowercase().filter(|it| it.is_alphanumeric() && !is_silent(*it)) {
            match small {
                'ς' => folded.push('σ'),
                'ة' => folded.push('ه'),
                'ى' | 'ی' => folded.push('ي'),
                'ک' => folded.push('ك'),
                // Unicode does not take `ł`, `ı`, `ø` and their like for letters with accents.
                '\u{80}'..='\u{2af}' => {
                    let plain = deunicode_char(small).unwrap_or_default().chars();
                    let plain = plain.filter(char::is_ascii_alphabetic);
                    folded.extend(plain.map(|letter| letter.to_ascii_lowercase()));
                }
                _ => folded.push(digit(small).unwrap_or(small)),
            }
        }
    });
}

/// The plain digit for one of any script. A raised or circled one is no part of a number.
pub fn digit(letter: char) -> Option<char> {
    if letter.is_ascii() || !letter.is_numeric() {
        return Some(letter).filter(char::is_ascii_digit);
    }
    let is_sign = matches!(letter, '\u{80}'..='\u{ff}' | '\u{2000}'..='\u{33ff}');
    deunicode_char(letter)?.parse().ok().filter(|it: &char| it.is_ascii_digit() && !is_sign)
}

/// Accents, the vowel points of Hebrew and Arabic, and the marks that only guide the layout.
pub fn is_silent(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{5b0}'..='\u{5bd}' | '\u{5c1}'..='\u{5c2}'
        | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

/// Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean.
pub fn stands_alone(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// The words with nothing between them, since a PDF may break one at any point. A number is fenced,
/// so that `90` is never found in `190`.
pub fn run_together(text: &str) -> String {
    let fenced = |word: Word| match word.folded.contains(|letter: char| letter.is_ascii_digit()) {
        true => format!("<{}>", word.folded),
        false => word.folded,
    };
    words(text).map(fenced).collect()
}

/// About `width` characters of `text` around the byte `at`, on one line.
pub fn around(text: &str, at: usize, width: usize) -> String {
    let (before, after) = text.split_at_checked(at).unwrap_or(("", text));
    let lead = (width / 4).max(width.saturating_sub(after.chars().take(width).count()));
    let start = before.char_indices().rev().nth(lead).map_or(0, |(start, _)| start);
    let is_whole = |index: &usize| text.get(..*index).is_some_and(|it| it.ends_with([' ', '\n']));
    let start = (start..at).take(24).find(|it| *it == 0 || is_whole(it)).unwrap_or(start);
    let mut rest = text.get(start..).unwrap_or_default().chars();
    let shown: String = rest.by_ref().take(width).collect();
    let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    let dots = |cut: bool| if cut { "…" } else { "" };
    format!("{}{shown}{}", dots(start > 0), dots(rest.any(|letter| !letter.is_whitespace())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(text: &str) -> String {
        words(text).map(|word| word.folded).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn spelling_that_a_person_would_overlook_is_folded() {
        for (text, expected) in [
            ("Résiliation, RE\u{301}SILIATION!", "resiliation resiliation"),
            ("Straße ﬁnal ΟΔΟΣ οδός", "strasse final οδοσ οδοσ"),
            ("Łódź KIRMIZI kırmızı İzmir Søren", "lodz kirmizi kirmizi izmir soren"),
            ("٩٠٠ ९०० ９００", "900 900 900"),
            ("termi\u{ad}nation", "termination"),
            ("€1,200.50 or 1\u{202f}200,50; 1,2 and 3. 4", "1200.50 or 1200.50 1.2 and 3 4"),
            ("1The rent rose in 2019², see Q3", "1 the rent rose in 2019 2 see q 3"),
            ("租金为900元", "租 金 为 900 元"),
        ] {
            assert_eq!(folded(text), expected);
        }
    }

    #[test]
    fn an_excerpt_shows_where_it_was_cut() {
        let text = format!("{}needle\nin {}", "hay ".repeat(50), "語".repeat(50));
        assert_eq!(around(&text, 200, 24), "…hay needle in 語語語語語語語語語語…");
        assert_eq!(around("short needle", 6, 24), "short needle");
    }
}
