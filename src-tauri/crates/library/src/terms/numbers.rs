//! Numbers, however their thousands and decimals are marked.

use std::ops::Range;

use super::letter_at;
use crate::words::digit;

/// A run of digits, and the mark that joins it to the run before.
struct Group {
    mark: char,
    at: Range<usize>,
    /// Where it is among all the digits.
    digits: Range<usize>,
}

/// Gives the numbers in the digits and marks that begin at `start`, and says where those end. A date
/// or a version is several numbers.
pub fn read(
    text: &str,
    start: usize,
    digits: &mut String,
    found: &mut impl FnMut(Range<usize>, &str),
) -> usize {
    let (mut groups, mut mark, mut from) = (Vec::new(), ' ', start);
    let end = loop {
        let (mut end, before) = (from, digits.len());
        while let Some((letter, plain)) = letter_at(text, end).and_then(|it| Some((it, digit(it)?)))
        {
            digits.push(plain);
            end += letter.len_utf8();
        }
        groups.push(Group { mark, at: from..end, digits: before..digits.len() });
        let Some(next) = letter_at(text, end).filter(|it| is_mark(*it)) else { break end };
        (mark, from) = (next, end + next.len_utf8());
        if letter_at(text, from).and_then(digit).is_none() {
            break end;
        }
    };
    let mut rest = groups.as_slice();
    while let Some(first) = rest.first() {
        let is_padded = digits.as_bytes()[first.digits.start] == b'0';
        let whole = if is_padded { 1 } else { thousands(rest) };
        let has_decimals = rest.get(whole).is_some_and(|next| {
            let mut others = rest.iter().take(whole + 2).filter(|it| it.at != next.at);
            matches!(next.mark, '.' | ',' | '٫' | '．') && others.all(|it| it.mark != next.mark)
        });
        let number;
        (number, rest) = rest.split_at(whole + usize::from(has_decimals));
        let last = number.last().unwrap_or(first);
        let mut folded = digits.get(first.digits.start..last.digits.end).unwrap_or("").to_owned();
        if has_decimals {
            folded.insert(last.digits.start - first.digits.start, '.');
        }
        found(first.at.start..last.at.end, &folded);
    }
    end
}

fn is_mark(letter: char) -> bool {
    matches!(letter, '.' | ',' | '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}' | '٫' | '٬' | '．')
}

/// How many of the groups make up the whole part of the first number. `1.200` is taken for 1200 in a
/// search and in a file alike, so they meet whichever was meant.
fn thousands(groups: &[Group]) -> usize {
    let [first, second, ..] = groups else { return 1 };
    if first.digits.len() > 3 || first.mark == second.mark || second.mark == '٫' {
        return 1;
    }
    let marked = groups[1..].iter().take_while(|group| group.mark == second.mark);
    let sizes: Vec<_> = marked.map(|group| group.digits.len()).collect();
    // India writes all groups but the last with two digits.
    let is_grouped = matches!(sizes.split_last(), Some((3, inner))
        if inner.iter().all(|size| *size == 3)
            || (second.mark == ',' && inner.iter().all(|size| *size == 2)));
    if is_grouped { 1 + sizes.len() } else { 1 }
}

/// The other ways to write the same value: with other zeros, or with spaces between its thousands.
pub fn other_spellings(number: &str) -> Vec<Vec<String>> {
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    let decimals = decimals.trim_end_matches('0');
    let mut spellings = Vec::new();
    for places in (decimals.len()..=2).chain((decimals.len() > 2).then_some(decimals.len())) {
        let tail = if places == 0 { String::new() } else { format!(".{decimals:0<places$}") };
        spellings.push(vec![format!("{whole}{tail}")]);
        if whole.len() > 3 {
            let groups = whole.as_bytes().rchunks(3).rev();
            let mut groups: Vec<_> = groups.map(|it| String::from_utf8_lossy(it).into()).collect();
            if let Some(last) = groups.last_mut() {
                *last = format!("{last}{tail}");
            }
            spellings.push(groups);
        }
    }
    match number.as_bytes() {
        [_] => spellings.push(vec![format!("0{number}")]),
        [b'0', last] => spellings.push(vec![char::from(*last).to_string()]),
        _ => {}
    }
    spellings.retain(|spelling| *spelling != [number]);
    spellings
}
