//! What a search asks for.

use std::{ops::Range, sync::LazyLock};

use city_protocol::{Code, Error, Result};
use regex::Regex;

use crate::{
    terms::{Form, Language, Term, Vocabulary, forms_of, is_number, terms},
    words::stands_alone,
};

const MAX_TERMS: usize = 200;
/// A set of clues fits in a `u128`.
const MAX_CLUES: usize = 128;
/// How much a short part of a code counts alone, as the `Q` of `Q3` does.
const FRAGMENT: f32 = 0.1;

/// A mark that follows a digit stands for inches, and opens nothing.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|\D)("[^"]+"|[“„][^“”„]+[”“]|«[^«»]+»|「[^「」]+」)"#).expect("it is valid")
});

/// Some clues, by their numbers.
pub type Clues = u128;

pub struct Query {
    pub text: String,
    pub terms: Vec<Term>,
    pub language: Language,
    pub clues: Vec<Clue>,
    pub words: Vec<Word>,
    /// Clues that stand side by side, and how many terms the second is ahead.
    pub pairs: Vec<(usize, usize, u32)>,
    /// The terms of each phrase that a hit must have.
    pub phrases: Vec<Range<usize>>,
}

/// One term, or a few that follow each other, which count towards a hit.
pub struct Clue {
    pub terms: Range<usize>,
    pub weight: f32,
}

/// A word as its writer would count it, unless it is a little one such as `the`.
pub struct Word {
    pub typed: String,
    /// A text has the word if it has all the clues of any of these.
    ways: Vec<Clues>,
    /// The clue that is all of it.
    pub clue: usize,
}

impl Word {
    pub fn is_in(&self, found: Clues) -> bool {
        self.ways.iter().any(|way| found & way == *way)
    }
}

impl Query {
    pub fn new(text: &str) -> Result<Self> {
        let mut terms = terms(text);
        // The halves of a broken word come last, and are not what was asked for.
        terms.truncate(terms.chunk_by(|a, b| a.at.end <= b.at.start).next().map_or(0, <[_]>::len));
        if !(1..=MAX_TERMS).contains(&terms.len()) {
            let cause = if terms.is_empty() { "no letter or digit" } else { "more than 200 words" };
            let hint = "Ask a short question, or give a few words that the passage would have.";
            let message = format!("`text` was refused: it has {cause}.");
            return Err(Error::new(Code::InvalidInput, message, hint));
        }
        let folded: Vec<_> = terms.iter().map(|term| term.folded.as_str()).collect();
        let (language, little) = Language::of(&folded);
        let before = |at| terms.partition_point(|term| term.at.start < at);
        let quoted = QUOTED.captures_iter(text).filter_map(|found| found.get(1));
        let phrases = quoted.map(|it| before(it.start())..before(it.end()));
        let phrases = phrases.filter(|phrase| !phrase.is_empty()).collect();
        let (text, clues, words, pairs) = (text.to_owned(), Vec::new(), Vec::new(), Vec::new());
        let mut query = Self { text, terms, language, clues, words, pairs, phrases };
        query.read_words(&little);
        if query.words.is_empty() {
            query.read_words(&[]);
        }
        Ok(query)
    }

    fn read_words(&mut self, little: &[bool]) {
        let mut previous: Option<(usize, usize)> = None;
        for word in self.words_as_typed() {
            let typed = self.typed(word.clone()).to_owned();
            let is_acronym = typed.len() > 1 && !typed.contains(char::is_lowercase);
            let is_little = word.len() == 1 && little.get(word.start) == Some(&true);
            if is_little && !(is_acronym && self.text.contains(char::is_lowercase)) {
                continue;
            }
            let Some(clue) = self.clue(word.clone(), 1.0) else { break };
            if let Some((before, at)) = previous.replace((clue, word.start))
                && let pair = (before, clue, (word.start - at) as u32)
                && before != clue
                && !self.pairs.contains(&pair)
            {
                self.pairs.push(pair);
            }
            if self.words.iter().all(|known| known.clue != clue) {
                let mut ways = vec![1 << clue];
                if word.len() > 1 && !typed.starts_with(stands_alone) {
                    ways.extend(self.read_code(word));
                }
                self.words.push(Word { typed, ways, clue });
            }
        }
    }

    /// The parts of such as `FY2022`, `INV-0042` or `30-day` are clues too. A text has the whole if
    /// it has all of them, or all its numbers where one of those is long.
    fn read_code(&mut self, code: Range<usize>) -> Option<Clues> {
        let (mut all, mut numbers, mut longest, mut longest_number) = (0, 0, 0, 0);
        for at in code {
            let term = &self.terms[at].folded;
            let (length, is_number) = (term.chars().count(), is_number(term));
            let clue = 1 << self.clue(at..at + 1, if length < 3 { FRAGMENT } else { 1.0 })?;
            (all, longest) = (all | clue, longest.max(length));
            if is_number {
                (numbers, longest_number) = (numbers | clue, longest_number.max(length));
            }
        }
        (longest_number >= 4).then_some(numbers).or((longest >= 3).then_some(all))
    }

    /// Terms with no space between them are one word if they look like a code. In a script without
    /// spaces, any few letters in a row may be one.
    fn words_as_typed(&self) -> Vec<Range<usize>> {
        let is_alone = |term: &Term| self.slice(term.at.clone()).starts_with(stands_alone);
        let groups = self.terms.chunk_by(|one, next| {
            let between = self.slice(one.at.end..next.at.start);
            is_alone(one) == is_alone(next)
                && between.chars().all(|it| {
                    "-_/.&:#‑–".contains(it) || unicode_normalization::char::is_combining_mark(it)
                })
        });
        let (mut words, mut start) = (Vec::new(), 0);
        for group in groups {
            let is_short = |term: &Term| is_number(&term.folded) || term.folded.chars().count() < 3;
            let size = match self.slice(group[0].at.clone()).chars().next() {
                // Thai and its neighbours have letters, where Chinese has syllables.
                Some(first) if is_alone(&group[0]) => {
                    if first < '\u{2e80}' {
                        4
                    } else {
                        2
                    }
                }
                _ if group.iter().any(is_short)
                    && (group.len() == 2 || group.iter().any(|it| is_number(&it.folded))) =>
                {
                    group.len()
                }
                _ => 1,
            };
            let size = size.min(group.len());
            words.extend((start..=start + group.len() - size).map(|first| first..first + size));
            start += group.len();
        }
        words
    }

    /// The number of the clue with these terms, unless there are too many.
    fn clue(&mut self, terms: Range<usize>, weight: f32) -> Option<usize> {
        let same = |clue: &Clue| self.folded(clue.terms.clone()) == self.folded(terms.clone());
        if let Some(known) = self.clues.iter().position(same) {
            self.clues[known].weight = self.clues[known].weight.max(weight);
            return Some(known);
        }
        (self.clues.len() < MAX_CLUES).then(|| {
            self.clues.push(Clue { terms, weight });
            self.clues.len() - 1
        })
    }

    /// The model takes one code or number for any other.
    pub fn is_only_codes(&self) -> bool {
        let is_code = |word: &Word| word.typed.contains(char::is_numeric);
        self.words.iter().all(is_code)
    }

    pub fn has_no_spaces(&self) -> bool {
        self.text.contains(stands_alone)
    }

    pub fn folded(&self, terms: Range<usize>) -> Vec<String> {
        self.terms[terms].iter().map(|term| term.folded.clone()).collect()
    }

    pub fn typed(&self, terms: Range<usize>) -> &str {
        self.slice(self.terms[terms.start].at.start..self.terms[terms.end - 1].at.end)
    }

    fn slice(&self, at: Range<usize>) -> &str {
        self.text.get(at).unwrap_or_default()
    }

    /// The forms in which texts with this vocabulary may have a clue.
    pub fn forms(&self, clue: &Clue, vocabulary: &Vocabulary) -> Vec<Form> {
        let mut forms = match &self.terms[clue.terms.clone()] {
            [term] => {
                let spellings = other_spellings(self.slice(term.at.clone()), &term.folded);
                let others =
                    spellings.iter().flat_map(|it| forms_of(it, self.language, vocabulary));
                let others = others.map(|form| Form { weight: 0.9 * form.weight, ..form });
                forms_of(&term.folded, self.language, vocabulary)
                    .into_iter()
                    .chain(others)
                    .collect()
            }
            _ => self.phrase_forms(clue.terms.clone(), vocabulary),
        };
        // `cash flow` may be written `cashflow`, and `4 904,94` is `4904.94`.
        for size in 2..=4 {
            let firsts = clue.terms.end.saturating_sub(size)..=clue.terms.start;
            let runs = firsts.filter_map(|first| self.terms.get(first..first + size));
            // `a long` is not `along`.
            let is_article = |it: &Term| it.folded.len() == 1 && !is_number(&it.folded);
            let runs = runs.filter(|run| clue.terms.len() > 1 || !run.iter().any(is_article));
            for joined in runs.filter_map(joined).filter(|it| size == 2 || is_number(it)) {
                let found = forms_of(&joined, self.language, vocabulary).into_iter();
                forms.extend(found.filter(|form| form.terms.len() == 1 && form.weight > 0.7));
            }
        }
        forms.sort_by(|a, b| a.terms.cmp(&b.terms).then(b.weight.total_cmp(&a.weight)));
        forms.dedup_by(|one, kept| one.terms == kept.terms);
        forms
    }

    /// These terms in a row, also where two of them are joined or a number is written otherwise.
    pub fn phrase_forms(&self, terms: Range<usize>, vocabulary: &Vocabulary) -> Vec<Form> {
        let folded = self.folded(terms.clone());
        let with = |at: Range<usize>, others: &[String]| {
            [&folded[..at.start], others, &folded[at.end..]].concat()
        };
        let mut all = vec![folded.clone()];
        for (at, pair) in self.terms[terms].windows(2).enumerate() {
            all.extend(joined(pair).map(|joined| with(at..at + 2, &[joined])));
        }
        for (at, number) in folded.iter().enumerate().filter(|(_, term)| is_number(term)) {
            let others = forms_of(number, self.language, vocabulary).into_iter().skip(1);
            let others = others.filter(|other| number.len() > 2 || other.terms[0].len() <= 2);
            all.extend(others.map(|other| with(at..at + 1, &other.terms)));
        }
        all.retain(|terms| terms.iter().all(|term| vocabulary.may_hold(term)));
        let weight = |terms: &[String]| if terms == folded { 1.0 } else { 0.9 };
        all.into_iter().map(|terms| Form { weight: weight(&terms), terms }).collect()
    }
}

/// The one term that these may be: words, or a number with spaces between its thousands.
fn joined(terms: &[Term]) -> Option<String> {
    let whole = |term: &Term| term.folded.split('.').next().map_or(0, str::len);
    let (first, rest) = terms.split_first()?;
    let fits = match is_number(&first.folded) {
        true => {
            let are_thousands = rest.iter().all(|it| is_number(&it.folded) && whole(it) == 3);
            are_thousands && first.folded.len() <= 3 && whole(first) == first.folded.len()
        }
        false => rest.iter().all(|term| !is_number(&term.folded)),
    };
    fits.then(|| terms.iter().map(|term| term.folded.as_str()).collect())
}

/// `Müller` is also spelt `Mueller`, and `Ålborg` `Aalborg`.
fn other_spellings(typed: &str, folded: &str) -> Vec<String> {
    const LONG: [(&str, &str); 5] =
        [("ä", "ae"), ("ö", "oe"), ("ø", "oe"), ("ü", "ue"), ("å", "aa")];
    let long = LONG.iter().fold(typed.to_lowercase(), |word, (one, two)| word.replace(one, two));
    let short =
        LONG.iter().fold(folded.to_owned(), |word, (_, two)| word.replace(two, two.split_at(1).0));
    let long = terms(&long).into_iter().next().map(|term| term.folded);
    // At the end of a word, or after `q`, those letters are their own: `due`, `quest`.
    let is_own =
        folded.len() < 5 || ["ue", "ues", "ued", "oes"].iter().any(|end| folded.ends_with(end));
    long.into_iter()
        .chain((!is_own && !folded.contains("que")).then_some(short))
        .filter(|it| it != folded)
        .collect()
}
