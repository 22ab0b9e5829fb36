//! Which quotations belong to which citation, and whether a passage holds them.

use std::{ops::Range, sync::LazyLock};

use regex::{Match, Regex};

use crate::words::{run_together, words};

/// What may stand between a citation and any quotation of it, however short.
const LINKS: &str = "says said reads read states shows is has gives in at on from see per of";
/// A quotation of this many words is taken for a document's, if it is this near in the sentence.
const LOOSE: (usize, usize) = (4, 60);
const MAX_QUOTATIONS: usize = 400;

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]+"|[“„][^“”„]+[”“]|«[^«»]+»|「[^「」]+」"#).expect("the pattern is valid")
});

static BLOCK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(?: *>.*\n?)+").expect("the pattern is valid"));

/// What a writer may put in a quotation for what they left out or changed.
pub static OMISSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"…|\.\.\.|\[[^\]]*\]").expect("the pattern is valid"));

/// What the readers of documents put in a text to say how it looks, or what goes with it.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = "struck|value|formula|not filled in|white text|invisible text|text box|chart|comment(?: by [^:\\]]*)?";
    Regex::new(&format!(r"\[(?:(?:{kinds}): (?:[^\[\]]|\[[^\]]*\])*|hidden row)\]"))
        .expect("the pattern is valid")
});

/// A citation's extent in a text. Prose about code quotes names and messages freely, so only a
/// document takes a quotation `loosely`.
pub struct Anchor {
    pub at: Range<usize>,
    pub loosely: bool,
}

/// The quotations of each anchor. Anchors are in order, and one quotation belongs to one at most.
pub fn attach<'t>(text: &'t str, anchors: &[Anchor]) -> Vec<Vec<&'t str>> {
    let mut attached = vec![Vec::new(); anchors.len()];
    for quoted in QUOTED.find_iter(text).take(MAX_QUOTATIONS) {
        let next = anchors.partition_point(|anchor| anchor.at.end <= quoted.start());
        if anchors.get(next).is_some_and(|anchor| anchor.at.start < quoted.end()) {
            continue;
        }
        let mut inner = quoted.as_str().chars();
        _ = (inner.next(), inner.next_back());
        let is_long = words(inner.as_str()).nth(LOOSE.0 - 1).is_some();
        let before = next.checked_sub(1).map(|it| (it, anchors[it].at.end..quoted.start()));
        let after = anchors.get(next).map(|anchor| (next, quoted.end()..anchor.at.start));
        let distances = before.into_iter().chain(after).filter_map(|(index, between)| {
            let between = text.get(between).filter(|it| it.len() <= LOOSE.1)?;
            let is_link = |word: &str| LINKS.split(' ').any(|link| link == word);
            let is_tight = words(between).all(|word| is_link(&word.folded));
            let is_apart = between.contains(['\n', ';', '"', '”', '。']) || between.contains(". ");
            // In a list, each comma parts one citation and its quotation from the next.
            let distance = (!is_tight, between.contains(','), between.len());
            let is_reported = words(between).all(|it| is_link(&it.folded) || it.folded == "that");
            (!is_apart && (is_tight || (is_long && (is_reported || anchors[index].loosely))))
                .then_some((distance, index))
        });
        if let Some((_, index)) = distances.min() {
            attached[index].push(inner.as_str());
        }
    }
    for block in BLOCK.find_iter(text).take(MAX_QUOTATIONS) {
        if let Some((index, words)) = source_of(text, block.range(), anchors) {
            let quoted: Vec<_> = QUOTED.find_iter(words).map(|it| it.as_str()).collect();
            attached[index].extend(if quoted.is_empty() { vec![words] } else { quoted });
        }
    }
    attached
}

/// The citation of a block quotation, and the words that it quotes. That is one which signs it on
/// a line of its own, or else one whose line leads into it with a colon.
fn source_of<'t>(
    text: &'t str,
    block: Range<usize>,
    anchors: &[Anchor],
) -> Option<(usize, &'t str)> {
    let next = anchors.partition_point(|anchor| anchor.at.start < block.start);
    let has_no_words =
        |range: Range<usize>| text.get(range).is_some_and(|it| words(it).next().is_none());
    let signed = anchors.get(next).and_then(|anchor| {
        let line = text.get(..anchor.at.start)?.rfind('\n')? + 1;
        let is_signature = text.get(line..anchor.at.start)?.contains(['—', '–', '('])
            && has_no_words(line.min(block.end)..anchor.at.start);
        Some((next, text.get(block.start..line.min(block.end))?))
            .filter(|_| is_signature && line > block.start)
    });
    let introduced = || {
        let index = next.checked_sub(1)?;
        let between = text.get(anchors[index].at.end..block.start)?.trim_end();
        let leads_in = between.trim_end_matches(['*', '_']).ends_with(':')
            && between.len() <= LOOSE.1
            && !between.contains('\n')
            && !between.contains(". ");
        let is_alone = anchors.get(next).is_none_or(|other| other.at.start >= block.end);
        Some((index, text.get(block.clone())?)).filter(|_| leads_in && is_alone)
    };
    signed
        .or_else(introduced)
        .map(|(index, words)| (index, words.trim_start_matches(['>', ' ']).trim()))
}

/// Some passages as one run of words, and apart from it what each mark in them says. So "Pets are
/// [struck: not] allowed" holds "Pets are allowed", and does not hold "not allowed".
pub struct Haystack {
    text: String,
    marks: Vec<String>,
}

impl Haystack {
    pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut all = Self { text: String::new(), marks: Vec::new() };
        for text in texts {
            all.text += &run_together(&MARK.replace_all(text, ""));
            all.marks.extend(MARK.find_iter(text).map(|mark| run_together(mark.as_str())));
        }
        all
    }

    pub fn holds(&self, quotation: &str) -> bool {
        let pieces: Vec<_> = OMISSION.split(quotation).map(run_together).collect();
        let is_in = |text: &String| {
            let after = |rest, piece: &String| str::split_once(rest, piece.as_str()).map(|it| it.1);
            pieces.iter().try_fold(text.as_str(), after).is_some()
        };
        let is_there = |mark: Match| {
            let quoted = run_together(mark.as_str());
            self.marks.iter().any(|own| own.contains(&quoted))
        };
        (is_in(&self.text) || self.marks.iter().any(is_in))
            && MARK.find_iter(quotation).all(is_there)
    }
}

/// The byte of `text` at which a quotation begins.
pub fn start_in(text: &str, quotation: &str) -> Option<usize> {
    let piece = OMISSION.split(quotation).map(run_together).find(|piece| !piece.is_empty())?;
    let mut left = run_together(text).find(&piece)?;
    let first = words(text).find(|word| {
        let rest = left.checked_sub(run_together(&word.folded).len());
        rest.inspect(|rest| left = *rest).is_none()
    });
    Some(first?.at.start)
}
