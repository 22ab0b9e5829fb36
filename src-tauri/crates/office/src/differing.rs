//! The words in which a replacement differs from what it replaces. Only those are changed.

use std::ops::Range;

use city_documents::Refusal;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::{
    finding::{fold, is_of_word},
    line::{Line, Span},
    tree::Tree,
};

/// In `text`, a line feed begins a paragraph and [`BREAK`] a line.
pub struct Change {
    pub span: Span,
    pub text: String,
}

pub const BREAK: char = '\u{b}';

/// The letters of a span, with one between each two of its paragraphs.
struct Old {
    letters: Vec<char>,
    /// For each letter and for the end: the index of its paragraph, and its offset there.
    places: Vec<(usize, usize)>,
}

/// The last first. `typed` is what was looked for.
pub fn changes(tree: &Tree, span: &Span, typed: &str, new: &str) -> Result<Vec<Change>, Refusal> {
    let (span, new) = with_spaces(tree, span, typed, new);
    let old = Old::of(tree, &span);
    let mut new: Vec<char> = new.replace("\r\n", "\n").chars().collect();
    // In an address or a verse, a new line is meant to be one more line of it.
    if span.paragraphs.len() == 1 && old.letters.contains(&BREAK) {
        new.iter_mut().filter(|it| **it == '\n').for_each(|it| *it = BREAK);
    }
    let mut found = differences(&old.letters, &new, |word| key(word, typed.contains('\n')));
    if found.is_empty() && typed.trim() != String::from_iter(&new).trim() {
        // The kind of space, quote or dash is the very thing that is to change.
        found = differences(&old.letters, &new, |word| word.iter().collect());
    } else {
        new = with_own_quotes(tree, &span, &String::from_iter(new)).chars().collect();
    }
    let change = |(gone, added): (Range<usize>, Range<usize>)| {
        let [(first, from), (last, to)] = [gone.start, gone.end].map(|at| old.places[at]);
        let paragraphs = span.paragraphs[first..=last].to_vec();
        if paragraphs.iter().any(|it| tree.parent(*it) != tree.parent(paragraphs[0])) {
            let hint = "Change one cell in each edit. To remove a whole row, set `deleteRow`.";
            return Err(Refusal::new(
                "the change runs from one cell of a table into the next",
                hint,
            ));
        }
        Ok(Change { span: Span { paragraphs, from, to }, text: tidy(&new[added]) })
    };
    found.into_iter().rev().map(change).collect()
}

/// A space that was typed at either end counts, where the paragraph has one there.
fn with_spaces<'n>(tree: &Tree, span: &Span, typed: &str, mut new: &'n str) -> (Span, &'n str) {
    let mut span = span.clone();
    let is_space = |it: &&char| it.is_whitespace() && **it != '\n';
    if typed.starts_with(char::is_whitespace) {
        match Line::of(tree, span.first()).letters[..span.from].last().filter(is_space) {
            Some(_) => span.from -= 1,
            None => new = new.trim_start(),
        }
    }
    if typed.ends_with(char::is_whitespace) {
        match Line::of(tree, span.last()).letters.get(span.to).filter(is_space) {
            Some(_) => span.to += 1,
            None => new = new.trim_end(),
        }
    }
    (span, new)
}

impl Old {
    fn of(tree: &Tree, span: &Span) -> Self {
        let (mut letters, mut places) = (Vec::new(), Vec::new());
        for (index, (paragraph, range)) in span.stretches(tree).into_iter().enumerate() {
            let line = Line::of(tree, paragraph);
            let own = line.letters[range.clone()].iter();
            letters.extend(own.map(|it| if *it == '\n' { BREAK } else { *it }));
            places.extend((range.start..=range.end).map(|offset| (index, offset)));
            if let Some(next) = span.paragraphs.get(index + 1) {
                letters.push(
                    if tree
                        .around(*next, "tc")
                        .is_some_and(|it| Some(it) != tree.around(paragraph, "tc"))
                    {
                        '\t'
                    } else {
                        '\n'
                    },
                );
            }
        }
        Self { letters, places }
    }
}

fn key(word: &[char], has_lines: bool) -> String {
    match word {
        _ if has_lines && word.iter().any(|it| matches!(*it, '\n' | BREAK)) => "\n".to_owned(),
        [first, ..] if first.is_whitespace() => " ".to_owned(),
        _ => fold(word.iter().copied()).0,
    }
}

/// The letters that go, and those that come in their place.
fn differences(
    old: &[char],
    new: &[char],
    key: impl Fn(&[char]) -> String,
) -> Vec<(Range<usize>, Range<usize>)> {
    let [old_cuts, new_cuts] = [old, new].map(cuts);
    let old_keys: Vec<_> = old_cuts.windows(2).map(|it| key(&old[it[0]..it[1]])).collect();
    let new_keys = new_cuts.windows(2).map(|it| &new[it[0]..it[1]]);
    let new_keys: Vec<_> = new_keys
        .map(|word| if word.contains(&'\n') { "\n".to_owned() } else { key(word) })
        .collect();
    let (mut found, mut at) = (Vec::<(Range<usize>, Range<usize>)>::new(), (0, 0));
    for step in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let next = (at.0 + step.old_range().len(), at.1 + step.new_range().len());
        let (gone, added) = (at.0..next.0, at.1..next.1);
        at = next;
        match found.last_mut() {
            _ if step.tag() == DiffTag::Equal => {}
            // Changed words with only a space between them read best as one change.
            Some(last) if matches!(old[old_cuts[last.0.end]..old_cuts[gone.start]], [] | [' ']) => {
                (last.0.end, last.1.end) = (gone.end, added.end);
            }
            _ => found.push((gone, added)),
        }
    }
    let letters = |(gone, added): (Range<usize>, Range<usize>)| {
        let (gone_keys, added_keys) = (&old_keys[gone.clone()], &new_keys[added.clone()]);
        let start =
            gone_keys.iter().zip(added_keys).take_while(|(one, other)| one == other).count();
        let ends = gone_keys[start..].iter().rev().zip(added_keys[start..].iter().rev());
        let end = ends.take_while(|(one, other)| one == other).count();
        (
            old_cuts[gone.start + start]..old_cuts[gone.end - end],
            new_cuts[added.start + start]..new_cuts[added.end - end],
        )
    };
    found.into_iter().map(letters).collect()
}

/// Where each word, number, address, stretch of space or sign begins, and the end.
fn cuts(text: &[char]) -> Vec<usize> {
    let at = |index: usize| text.get(index).copied().unwrap_or(' ');
    let mut is_in_address = Vec::new();
    for piece in text.split_inclusive(|it| it.is_whitespace()) {
        is_in_address
            .resize(is_in_address.len() + piece.len(), is_address(&String::from_iter(piece)));
    }
    let is_inner = |index: usize| {
        let (left, right) = (at(index.wrapping_sub(1)), at(index + 1));
        match at(index) {
            '.' | ',' if left.is_numeric() && right.is_numeric() => true,
            '\'' | '’' | '\u{ad}' => is_of_word(left) && is_of_word(right),
            '.' | '@' | ':' | '/' | '-' | '_' | '?' | '=' | '&' | '+' | '%' => {
                is_in_address[index] && !right.is_whitespace()
            }
            letter => is_of_word(letter),
        }
    };
    let goes_on = |index: usize| {
        (is_inner(index - 1) && is_inner(index))
            || (at(index - 1).is_whitespace() && at(index).is_whitespace())
    };
    (0..text.len()).filter(|it| *it == 0 || !goes_on(*it)).chain([text.len()]).collect()
}

pub fn is_address(word: &str) -> bool {
    word.contains("://") || word.starts_with("www.") || (word.contains('@') && word.contains('.'))
}

/// Markdown's blank line is one new paragraph.
fn tidy(text: &[char]) -> String {
    let mut text = text.to_vec();
    text.dedup_by(|one, other| *one == '\n' && *other == '\n');
    text.into_iter().collect()
}

/// With the kind of quotes that the document has there.
pub fn with_own_quotes(tree: &Tree, span: &Span, text: &str) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    if text.contains(['"', '\'']) && has_curly_quotes(tree, span) {
        curl(&mut letters);
    }
    letters.into_iter().collect()
}

/// By the paragraph, or else by those near it. Other languages' quotes are left as they are typed.
fn has_curly_quotes(tree: &Tree, span: &Span) -> bool {
    const NEAR: usize = 20;
    let first = span.first();
    let near = tree.preceding(first).take(NEAR).chain(tree.following(first).take(NEAR));
    let mut lines = [first].into_iter().chain(near).map(|it| Line::of(tree, it).whole());
    let telling = lines.find(|it| it.contains(['"', '\'', '“', '”', '’', '„', '«']));
    telling.is_some_and(|it| !it.contains(['"', '\'', '„', '«']))
}

fn curl(text: &mut [char]) {
    let mut is_open = false;
    for index in 0..text.len() {
        let before = index.checked_sub(1).map_or(' ', |it| text[it]);
        let opens = (before.is_whitespace() || "([“‘".contains(before))
            && text.get(index + 1).is_some_and(|it| !it.is_whitespace());
        text[index] = match text[index] {
            '"' | '\'' if opens => {
                is_open = true;
                if text[index] == '"' { '“' } else { '‘' }
            }
            // Feet and inches.
            sign @ ('"' | '\'') if before.is_numeric() && !is_open => sign,
            '"' => '”',
            '\'' => '’',
            letter => letter,
        };
    }
}
