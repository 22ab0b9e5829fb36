//! The forms in which some texts have a word: inflected, after an article, or in a compound.
//!
//! They are sought when a search is made, so the index need not know any file's language.

use std::collections::HashMap;

use deunicode::deunicode_char;

use super::{Language, Vocabulary, is_number, numbers};

const MAX_FORMS: usize = 64;
/// The letters of the articles, prepositions and conjunctions that Arabic and Hebrew join to a word.
const CLITICS: &str = "الوبفكהובלמשכ";

/// How much a form counts, where the word itself counts for 1.
const SAME_WORD: f32 = 0.9;
const INFLECTED: f32 = 0.8;
const MAYBE_INFLECTED: f32 = 0.55;
const IN_A_COMPOUND: f32 = 0.5;
const PART_OF_IT: f32 = 0.35;

#[derive(Debug, Clone, PartialEq)]
pub struct Form {
    /// Terms that follow each other.
    pub terms: Vec<String>,
    pub weight: f32,
}

/// The closest first.
pub fn forms_of(word: &str, language: Language, vocabulary: &Vocabulary) -> Vec<Form> {
    let mut found = Found { vocabulary, forms: HashMap::new() };
    found.add(&[word], 1.0);
    if is_number(word) {
        for spelling in numbers::other_spellings(word) {
            found.add(&spelling.iter().map(String::as_str).collect::<Vec<_>>(), INFLECTED);
        }
    } else {
        found.with_clitics(word);
        found.inflected(word, language);
        found.with_other_vowels(word);
        found.compounds(word);
        found.parts(word);
    }
    let mut forms: Vec<_> =
        found.forms.into_iter().map(|(terms, weight)| Form { terms, weight }).collect();
    forms.sort_by_cached_key(|it| {
        ((-100.0 * it.weight) as i32, it.terms[0].len(), it.terms.clone())
    });
    forms.truncate(MAX_FORMS);
    forms
}

struct Found<'v> {
    vocabulary: &'v Vocabulary,
    forms: HashMap<Vec<String>, f32>,
}

impl Found<'_> {
    fn add(&mut self, terms: &[&str], weight: f32) {
        if terms.iter().all(|term| self.vocabulary.may_hold(term)) {
            let terms = terms.iter().map(|term| (*term).to_owned()).collect();
            let best = self.forms.entry(terms).or_default();
            *best = best.max(weight);
        }
    }

    fn inflected(&mut self, word: &str, asked_in: Language) {
        for language in Language::all_for(word) {
            let is_likely = [asked_in, Language::ENGLISH].contains(&language) || !word.is_ascii();
            let (weight, shortest) = if is_likely { (INFLECTED, 3) } else { (MAYBE_INFLECTED, 4) };
            let stem = language.stem(word);
            if letters(&stem) < shortest {
                continue;
            }
            // A stem's last letter may be one that the stemmer put there: `pai`, for `pays`.
            let start = if letters(&stem) > 3 { without_last(&stem) } else { &stem };
            let others = self.vocabulary.beginning_with(start);
            for other in others.filter(|other| language.stem(other) == stem) {
                // In some language or other, `lease` and `least` have one stem.
                if is_likely || letters(&stem) > shortest || [word, other].contains(&&*stem) {
                    self.add(&[other], weight);
                }
            }
        }
    }

    /// For languages that have no stemmer: `umowa` and `umowie`, or `smlouva` and `smlouvách`.
    fn with_other_vowels(&mut self, word: &str) {
        let is_ending = |it: &str| letters(it) <= 3 && (it.is_empty() || it.starts_with(is_vowel));
        for (root, own) in splits(word).filter(|(root, end)| letters(root) >= 4 && is_ending(end)) {
            // Longer endings make another word too often: `contr-act` and `contr-ast`.
            let most = if letters(root) > 4 { 4 } else { 3 };
            let fits = |ending: &str| is_ending(ending) && letters(own) + letters(ending) <= most;
            let others = self.vocabulary.beginning_with(root);
            for other in others.filter(|other| other.strip_prefix(root).is_some_and(fits)) {
                self.add(&[other], IN_A_COMPOUND);
            }
        }
    }

    fn with_clitics(&mut self, word: &str) {
        if !word.starts_with(|first| matches!(first, '\u{5d0}'..='\u{6ff}')) {
            return;
        }
        let is_clitic = |it: &str| letters(it) <= 4 && it.chars().all(|it| CLITICS.contains(it));
        let bare = splits(word).filter(|(front, rest)| is_clitic(front) && letters(rest) >= 3);
        for (front, bare) in bare {
            // Without an article, a first letter may be the word's own.
            let is_sure = front.is_empty() || front.ends_with(['ل', 'ה']);
            if !is_sure && letters(bare) < 4 {
                continue;
            }
            let root = bare.strip_suffix(['ه', 'ה']).filter(|it| letters(it) > 3).unwrap_or(bare);
            for other in self.vocabulary.containing(root) {
                let (before, after) = other.split_once(root).unwrap_or_default();
                if is_clitic(before) && letters(after) <= 3 {
                    let is_same = is_sure && other.ends_with(bare);
                    self.add(&[other], if is_same { SAME_WORD } else { MAYBE_INFLECTED });
                }
            }
        }
    }

    /// The longer words that begin with this one, or that hold it or an inflection of it.
    fn compounds(&mut self, word: &str) {
        if letters(word) >= 4 {
            for other in self.vocabulary.beginning_with(word) {
                self.add(&[other], IN_A_COMPOUND);
            }
        }
        let mut roots: Vec<_> = Language::all_for(word).map(|it| it.stem(word)).collect();
        roots.retain(|root| letters(root) >= 4 && letters(word) <= letters(root) + 2);
        roots.push(word.into());
        roots.sort();
        roots.dedup();
        for root in roots.iter().filter(|root| letters(root) >= 4) {
            for other in self.vocabulary.containing(root) {
                let (before, after) = other.split_once(&**root).unwrap_or_default();
                let rest = if before.is_empty() { after } else { before };
                // `rent` is in `current`, and `lease` in `please`, by chance.
                let is_compound = match (letters(root), letters(rest)) {
                    (_, ..=2) => false,
                    (6.., _) | (5, 4..) => *root == word || letters(rest) >= 4,
                    _ => letters(other) >= 12 || self.is_word(rest),
                };
                if is_compound {
                    self.add(&[other], if *root == word { IN_A_COMPOUND } else { PART_OF_IT });
                }
            }
        }
    }

    /// The shorter words that this one is made of.
    fn parts(&mut self, word: &str) {
        for (front, back) in
            splits(word).filter(|(front, back)| !front.is_empty() && back.len() > 1)
        {
            if letters(word) >= 5 {
                self.add(&[front, back], SAME_WORD);
            }
            let are_words = self.is_word(front) && self.is_word(back);
            for (part, rest) in [(unlinked(front), back), (front, back), (back, front)] {
                // `termination` ends in `nation` by chance.
                let is_long =
                    matches!((letters(part), letters(rest)), (6, 6..) | (7.., 4..) | (9.., 3));
                if is_long || (are_words && letters(part) >= 4) {
                    let share = letters(part) as f32 / letters(word) as f32;
                    self.add(&[part], PART_OF_IT * (0.5 + share));
                }
            }
        }
    }

    fn is_word(&self, part: &str) -> bool {
        letters(part) >= 4 && [part, unlinked(part)].iter().any(|it| self.vocabulary.may_hold(it))
    }
}

/// Without the letter that joins the parts of a compound, as in `Wohnung-s-miete`.
fn unlinked(part: &str) -> &str {
    part.strip_suffix(['s', 'n']).unwrap_or(part)
}

fn splits(word: &str) -> impl Iterator<Item = (&str, &str)> {
    (0..=word.len()).filter_map(|at| word.split_at_checked(at))
}

fn letters(word: &str) -> usize {
    word.chars().count()
}

fn without_last(word: &str) -> &str {
    word.strip_suffix(|_| true).unwrap_or(word)
}

fn is_vowel(letter: char) -> bool {
    deunicode_char(letter).is_some_and(|it| it.starts_with(['a', 'e', 'i', 'o', 'u', 'y']))
}
