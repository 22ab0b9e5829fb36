//! Finds what looks like `path:line`, `path:page 3` or `path:Sheet!B4` in prose.
//!
//! A path may hold spaces and punctuation, so prose alone cannot say where one begins. Each place
//! is therefore offered with every reading that begins at a mount's name, for the disk to settle.

use std::{path::is_separator, sync::LazyLock};

use city_mounts::locate::{self, MountPath};
use city_protocol::agent::Mount;
use regex::Regex;

use super::span::{CELLS, NUMBERED, Span};

const MAX_PATH_BYTES: usize = 1024;
const MAX_READINGS: usize = 4;

/// Endings that make `name.ending:80` a host and port. None is a usual file extension.
const HOST_ENDINGS: &str = "ai app cloud co com corp de dev edu es eu example fr gov home info \
    internal invalid io lan local localdomain localhost me net nl org svc tech test uk us xyz";

const PUNCTUATION: &str = "!\"#$&'()*,:;<=>?[]^`{|}“”‘’«»「」『』（）【】、。，：；—…";

const OFFICE_ENDING: &str = r"\.(?i:pdf|do[ct][xm]?|xl[st][xmb]?|p(?:pt|ps|ot)[xm]?|od[tsp]|rtf|eml|msg|mbox|zip|jpe?g|png|tiff?|webp|heic)\b";
const MAIL_ENDING: &str = r"\.(?i:eml|msg|mbox|mht|mhtml)";

/// Where a path may go on into a zip or a message. One that was renamed needs the colon.
static HOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?:{MAIL_ENDING}|\.(?i:zip))(?<known>[:/#])|:"))
        .expect("the pattern is valid")
});

static OFFICE_FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(OFFICE_ENDING).expect("the pattern is valid"));

/// A place, or something that no path reaches back across.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let url = r#"://[^\s<>"`)\]，。；）]*"#;
    let sheet = r"'(?:[^'\n]|''){1,31}'|[^\s!:/\\#`(]{1,31}";
    let spaced_sheet = r"[^\n!:/\\#`(.,]{1,31}";
    let line = "[0-9]+(?:[-–][0-9]+|:[0-9]+)?";
    // After an office file's name a place is unmistakable, however it is joined on.
    let loose = format!(
        r"{OFFICE_ENDING}(?<joint>`?(?:[:#] ?|,? \(?)(?:cell |sheet )?)(?<loose>(?:{sheet})!{CELLS}|{NUMBERED})"
    );
    let sheets = format!(
        r"\.(?i:xl[st][xmb]?|ods)(?<colon>`?[:#])(?<cells>(?:{spaced_sheet})!{CELLS}|{CELLS})"
    );
    let exact = format!("`?(?::(?<exact>(?:{sheet})!{CELLS}|{NUMBERED}|{line}))");
    // A name in a zip or a message runs up to the first place. An attachment's has no slash.
    let name = |never: &str| {
        format!(
            r#"[^\s`"{never}][^\n`"{never}]*?\.[A-Za-z][A-Za-z0-9]{{0,4}}|[^\s`":.0-9{never}]+"#
        )
    };
    let (attached, packed) = (name("/"), name(""));
    let in_mailbox = format!("(?i:message) [0-9]+(?:[:/](?:{attached}))?");
    let like_a_place = format!(r"{NUMBERED}\.[A-Za-z]{{2,4}}");
    let held = format!(
        r"(?:{MAIL_ENDING}[:/#](?:{in_mailbox}|{attached})|\.(?i:zip)[:/#](?:{packed})(?::(?:{in_mailbox}|{like_a_place}))?|:{in_mailbox})"
    );
    let held = format!(
        r"{held}(?<then>`?(?:[:#] ?|,? \(?)(?<inner>{NUMBERED}|(?:{sheet})!{CELLS})|:(?<plain>(?:{spaced_sheet})!{CELLS}|{line}))"
    );
    let message = r":(?<message>(?i:message) [0-9]+)";
    // A message's own places come before its attachments, of which `page 1.jpg` may be one.
    let own = format!(r"{MAIL_ENDING}(?<before>:)(?<own>(?:paragraph|line|picture)s? {line})");
    Regex::new(&format!(r"{url}|\n|{own}|{held}|{message}|{loose}|{sheets}|{exact}"))
        .expect("the pattern is valid")
});

/// Whether a text names an office file, which can take a minute to read.
pub fn cites_documents(text: &str) -> bool {
    OFFICE_FILE.is_match(text)
}

/// A quick look, which is right whenever it says no.
pub fn may_cite(text: &str) -> bool {
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        let colon = r"[^ \n0-9]:[^ \n/]|[^ \n0-9:][^ \n]*:[0-9]|[0-9]:[^ \n0-9]";
        let pattern = format!(r"{colon}|{OFFICE_ENDING}|letter_|[\[(](?: ?=|(?i:query))");
        Regex::new(&pattern.replace(r"\b", "")).expect("the pattern is valid")
    });
    text.contains(|it: char| it.is_ascii_digit()) && HINT.is_match(text)
}

/// The ways to part `papers/bundle.zip:lease.pdf` into a file and a name in it.
pub fn splits_at_member(path: &str) -> impl Iterator<Item = (&str, &str)> {
    HOLDER.captures_iter(path).take(MAX_READINGS).filter_map(|found| {
        let end = found.get(0)?.end();
        let name =
            path.get(end..).filter(|name| name.starts_with(|it: char| !it.is_whitespace()))?;
        let is_plain = extension(name).is_some() && !name.contains(char::is_whitespace);
        let is_member = found.name("known").is_some() || is_plain || name.starts_with("message ");
        path.get(..end - 1).filter(|_| is_member).map(|file| (file, name))
    })
}

/// One place, and what may stand before it.
pub struct Mention<'m, 't> {
    pub span: Span,
    /// Where in the text it ends.
    pub end: usize,
    /// Longest first.
    pub readings: Vec<Reading<'m, 't>>,
    /// The likeliest reading if none is a file. `None` if it then does not look like a citation.
    pub guess: Option<Guess<'m, 't>>,
}

#[derive(Clone, Copy)]
pub struct Reading<'m, 't> {
    pub reference: &'t str,
    pub path: &'t str,
    /// The attachment or the file in an archive, if the path goes on into one.
    pub member: &'t str,
    pub place: MountPath<'m, 't>,
}

pub struct Guess<'m, 't> {
    pub reference: &'t str,
    pub place: Option<MountPath<'m, 't>>,
}

pub fn mentions<'m, 't>(
    mounts: &'m [Mount],
    text: &'t str,
) -> impl Iterator<Item = Mention<'m, 't>> {
    let starts = starts(mounts, text);
    let mut floor = 0;
    MARKS.captures_iter(text).filter_map(move |found| {
        let any = |names: &[&str]| names.iter().find_map(|name| found.name(name));
        let whole = found.get(0)?;
        let mark = any(&["joint", "colon", "then", "before"]).unwrap_or(whole).start()..whole.end();
        let Some(place) = any(&["loose", "cells", "inner", "plain", "message", "own", "exact"])
            .map(|place| place.as_str())
        else {
            floor = mark.end;
            return None;
        };
        let after = text.get(mark.end..)?;
        if after.starts_with(|next: char| next.is_ascii_alphanumeric()) {
            return None;
        }
        let span = Span::read(place)?;

        let earliest = floor.max(mark.start.saturating_sub(MAX_PATH_BYTES));
        let nearest = starts[..starts.partition_point(|start| *start < mark.start)].iter().rev();
        let nearest = nearest.take(MAX_READINGS).take_while(|start| **start >= earliest);
        let mut readings = Vec::new();
        // Whether the path runs over a space and on into another, which no name in a zip does.
        let mut runs_on = false;
        for &start in nearest {
            let (reference, whole) = text.get(start..mark.end).zip(text.get(start..mark.start))?;
            let ways =
                [(whole, "")].into_iter().chain(splits_at_member(whole).filter(|_| !runs_on));
            let found = ways.filter_map(|(path, member)| {
                let place = locate::locate(mounts, path)?;
                let is_file = !place.within.is_empty() || locate::file_name(place.mount).is_some();
                is_file.then_some(Reading { reference, path, member, place })
            });
            readings.splice(..0, found);
            runs_on |= text.get(..start)?.ends_with(char::is_whitespace);
        }

        let word = last_word(text.get(floor..mark.start)?);
        let digits = place.bytes().take_while(u8::is_ascii_digit).count();
        let is_time = digits == 2 && word.ends_with(|c: char| c.is_ascii_digit());
        let goes_on = (after.strip_prefix(['.', '/']))
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphanumeric()));
        let guess = if (is_time || goes_on) && extension(word).is_none() {
            None
        } else {
            guess(&readings, word, text.get(mark.start - word.len()..mark.end)?)
        };
        if guess.is_some() {
            floor = mark.end;
        }
        Some(Mention { span, end: mark.end, readings, guess })
    })
}

/// Where in a text a mount is named at the start of a path.
fn starts(mounts: &[Mount], text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut in_path = false;
    for (at, c) in text.char_indices() {
        if !in_path && text.get(at..).is_some_and(|rest| locate::begins_with_mount(mounts, rest)) {
            starts.push(at);
        }
        // Only ASCII counts, since Chinese and Japanese put no space before a path.
        // `_` and `-` join a name, but on their own they are Markdown.
        if !matches!(c, '_' | '-') {
            in_path = c.is_ascii_alphanumeric() || matches!(c, '/' | '\\' | '.' | '~');
        }
    }
    starts
}

fn guess<'m, 't>(
    readings: &[Reading<'m, 't>],
    word: &str,
    reference: &'t str,
) -> Option<Guess<'m, 't>> {
    let is_one_path = |path: &str| {
        let Some((before, _)) = path.rsplit_once(char::is_whitespace) else { return true };
        let ends_phrase = |word: &str| word.ends_with(['.', ';', ':']) || extension(word).is_some();
        let mut words = before.split_whitespace().map(|word| word.trim_end_matches([',', ')']));
        is_path(word) && !path.contains('`') && !words.any(ends_phrase)
    };
    match readings.last().filter(|nearest| is_one_path(nearest.path)) {
        Some(nearest) => Some(Guess { reference: nearest.reference, place: Some(nearest.place) }),
        None => is_path(word).then_some(Guess { reference, place: None }),
    }
}

fn last_word(text: &str) -> &str {
    let ends_word = |c: char| c.is_whitespace() || PUNCTUATION.contains(c);
    text.rsplit(ends_word).next().unwrap_or_default().trim_start_matches(['_', '-'])
}

fn extension(path: &str) -> Option<&str> {
    let (_, extension) = path.rsplit_once('.')?;
    let is_plain = extension.len() <= 12 && extension.bytes().all(|b| b.is_ascii_alphanumeric());
    (is_plain && extension.starts_with(|c: char| c.is_ascii_alphabetic())).then_some(extension)
}

/// Whether a word is shaped like `a/b` or `file.ext`, and unlike a host, a date or a number.
fn is_path(word: &str) -> bool {
    let is_host = |name: &str| {
        extension(name).is_some_and(|e| HOST_ENDINGS.split(' ').any(|h| h.eq_ignore_ascii_case(e)))
    };
    match word.split_once(is_separator) {
        Some((first, _)) if is_host(first) => false,
        Some(_) => {
            word.rsplit(is_separator).next().is_some_and(|n| n.contains(char::is_alphabetic))
        }
        None => extension(word).is_some() && !is_host(word) && !word.contains('@'),
    }
}
