//! Lines that were meant as a setting and are not one. A key that resembles none of ours is the
//! owner's own, and is left in peace.

use crate::flat::KeyLine;

pub(crate) const NOT_A_KEY: &str =
    "This line is not of the form `key: value`, so it has no effect.";

/// A key without its case and punctuation: `budget-cost` and `budgetCost` are one.
pub(crate) fn squashed(key: &str) -> String {
    letters(key).collect()
}

pub(crate) fn letters(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Whether `written` is `meant`, or a slip of the hand away from it.
pub fn resembles(written: &str, meant: &str) -> bool {
    // `amount` is a word of its own, and no slip for `mount`.
    if letters(written).next() != letters(meant).next() && letters(meant).nth(7).is_none() {
        return false;
    }
    let (written, meant) = (squashed(written), squashed(meant));
    let allowed = (meant.len() / 4).min(2);
    written.len().abs_diff(meant.len()) <= allowed
        && strsim::osa_distance(&written, &meant) <= allowed
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// What stands where a line's key should, and the rest. A key that begins with `x-` gives nothing.
pub(crate) fn parts<'a>(line: &'a KeyLine) -> Option<(&'a str, &'a str)> {
    let text = line.text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (key, rest) = match &line.entry {
        Some((key, raw)) => (&**key, *raw),
        None => text.split_once([':', '=', ' ', '\t']).unwrap_or((text, "")),
    };
    (!key.starts_with("x-")).then_some((key, rest))
}

pub(crate) fn given_twice(key: &str) -> String {
    format!("`{key}` is given twice, with different values. Remove one of the lines.")
}

pub fn misspelt(written: &str, meant: &str) -> String {
    let written: String = written.chars().take(80).collect();
    format!("`{written}` is not a setting. Is it meant to be `{meant}`?")
}

/// Why a line has no effect, if it is no key, repeats one of `known`, or nearly is one.
pub(crate) fn problem(
    file: &crate::flat::FlatFile,
    line: &KeyLine,
    known: &[&str],
) -> Option<String> {
    // An indented line may go on from the one above.
    let Some((key, _)) = &line.entry else {
        return (!line.is_indented()).then(|| NOT_A_KEY.into());
    };
    if known.contains(&&**key) {
        return (!line.is_indented() && file.is_overruled(line)).then(|| given_twice(key));
    }
    let meant = known.iter().find(|known| resembles(key, known) && !file.has(known))?;
    Some(misspelt(key, meant))
}
