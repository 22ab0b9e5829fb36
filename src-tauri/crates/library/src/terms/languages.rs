//! The languages whose endings and little words are known.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};

use super::terms;

#[derive(Clone, Copy, PartialEq)]
pub struct Language {
    code: &'static str,
    stemmer: Option<Algorithm>,
    /// The first letter of its script.
    script: char,
}

const fn latin(code: &'static str, stemmer: Algorithm) -> Language {
    Language { code, stemmer: Some(stemmer), script: 'a' }
}

/// Of two that fit a question equally, the earlier is taken.
const LANGUAGES: [Language; 19] = [
    Language::ENGLISH,
    latin("de", Algorithm::German),
    latin("fr", Algorithm::French),
    latin("es", Algorithm::Spanish),
    latin("pt", Algorithm::Portuguese),
    latin("it", Algorithm::Italian),
    latin("nl", Algorithm::Dutch),
    latin("sv", Algorithm::Swedish),
    latin("da", Algorithm::Danish),
    latin("no", Algorithm::Norwegian),
    latin("fi", Algorithm::Finnish),
    latin("hu", Algorithm::Hungarian),
    latin("ro", Algorithm::Romanian),
    latin("tr", Algorithm::Turkish),
    Language { code: "el", stemmer: Some(Algorithm::Greek), script: 'α' },
    Language { code: "ru", stemmer: Some(Algorithm::Russian), script: 'а' },
    Language { code: "ar", stemmer: Some(Algorithm::Arabic), script: 'ء' },
    Language { code: "ta", stemmer: Some(Algorithm::Tamil), script: 'அ' },
    Language { code: "he", stemmer: None, script: 'א' },
];

impl Language {
    pub const ENGLISH: Self = latin("en", Algorithm::English);

    /// The language with the most little words among these, and which of them are such words.
    pub fn of(words: &[&str]) -> (Self, Vec<bool>) {
        let fitting = LANGUAGES.iter().filter(|it| words.iter().any(|word| it.writes(word)));
        let votes = fitting.map(|language| {
            let little = stop_words::lookup(language.code).unwrap_or_default().iter();
            let (plain, accented): (Vec<&str>, Vec<&str>) = little.partition(|it| it.is_ascii());
            let folded = terms(&accented.join(" "));
            let is_little =
                |word: &&str| plain.contains(word) || folded.iter().any(|it| it.folded == *word);
            (*language, words.iter().map(is_little).collect::<Vec<_>>())
        });
        let count = |little: &[bool]| little.iter().filter(|it| **it).count();
        // One short word may be a little one in some language by chance: `war`, `son`, `van`.
        let votes = votes.filter(|(language, little)| {
            count(little) > 1 || *language == Self::ENGLISH || language.script != 'a'
        });
        let best = votes.rev().max_by_key(|(_, little)| count(little));
        best.unwrap_or((Self::ENGLISH, vec![false; words.len()]))
    }

    /// The languages with a stemmer that this word may be in.
    pub fn all_for(word: &str) -> impl Iterator<Item = Self> {
        LANGUAGES.into_iter().filter(|language| language.stemmer.is_some() && language.writes(word))
    }

    pub fn stem(self, word: &str) -> Cow<'_, str> {
        match self.stemmer {
            Some(turkish @ Algorithm::Turkish) => {
                // Its endings are known by their vowels, and folding has made an `i` of each `ı`.
                let mut is_back = false;
                let unfolded = word.chars().map(|letter| {
                    is_back = letter == 'a' || (is_back && !"eou".contains(letter));
                    if letter == 'i' && is_back { 'ı' } else { letter }
                });
                Stemmer::create(turkish).stem(&String::from_iter(unfolded)).replace('ı', "i").into()
            }
            Some(other) => Stemmer::create(other).stem(word),
            None => word.into(),
        }
    }

    /// Each script has a block of 128 letters.
    fn writes(self, word: &str) -> bool {
        word.starts_with(|first| u32::from(first) / 128 == u32::from(self.script) / 128)
    }
}
