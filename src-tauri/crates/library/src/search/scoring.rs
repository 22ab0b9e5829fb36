//! Scores chunks by their words and their file's name, with BM25. How rare a word is is counted over
//! all the mounts that are searched, so that their scores can be compared.

use std::collections::BTreeSet;

use super::{
    query::{Clues, Query},
    source::Source,
};

/// A number or a name in no more chunks than this is what tells the hit from all others.
const RARE: usize = 5;
/// A form that is at least this close is the same name or number.
const SAME: f32 = 0.8;

/// BM25's own constants.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// How much two words count that stand together, beside what each does alone.
const PAIR: f32 = 0.4;
/// How much a word counts that the file's name has, and how much more if the text repeats it.
const IN_NAME: f32 = 0.6;
const REPEATED: f32 = 0.2;
/// A name counts in full once it tells this much of what a word in just one name would.
const TELLING_NAME: f32 = 0.7;

/// What these add to a score, where the best match of words has 1.
const BEST_NAME: f32 = 0.8;
const RARE_WORD: f32 = 2.2;
const EXACT: f32 = 1.5;

#[derive(Clone, Copy, Default)]
pub struct Score {
    /// From 0 to 1 for the words, and more for the name and for an exact match.
    pub value: f32,
    /// The part of that which the file's name gave.
    pub for_name: f32,
    pub in_text: Clues,
    pub in_name: Clues,
}

pub struct Scores {
    /// For each chunk of each source.
    pub chunks: Vec<Vec<Score>>,
    /// How much each clue tells.
    pub weights: Vec<f32>,
}

pub fn score(query: &Query, sources: &[Source]) -> Scores {
    let total = |count: &dyn Fn(&Source) -> usize| sources.iter().map(count).sum::<usize>();
    let chunks = total(&|it| it.catalogue.lengths.len());
    let files = total(&|it| it.catalogue.files.len());
    let terms = total(&|it| it.catalogue.lengths.iter().map(|length| *length as usize).sum());
    let clues = query.clues.iter().enumerate();
    let frequency = |clue: usize| total(&|it| it.clues[clue].len());
    let weights = clues.clone().map(|(at, clue)| clue.weight * rarity(frequency(at), chunks));
    let of_names = clues.map(|(at, it)| it.weight * rarity(total(&|it| it.named[at].len()), files));
    let of_pairs = (0..query.pairs.len()).map(|at| rarity(total(&|it| it.pairs[at].len()), chunks));
    let weights = Weights {
        of_clues: weights.collect(),
        of_names: of_names.collect(),
        of_pairs: of_pairs.map(|rarity| PAIR * rarity).collect(),
        mean_length: terms as f32 / chunks.max(1) as f32,
    };
    let mut all: Vec<_> = sources.iter().map(|source| weights.score(source)).collect();

    let allowed = || all.iter().zip(sources).flat_map(|(all, it)| all.iter().zip(&it.allowed));
    let best = |of: fn(&Score) -> f32| {
        allowed().filter(|it| *it.1).map(|it| of(it.0)).fold(f32::MIN_POSITIVE, f32::max)
    };
    let best_words = best(|score| score.value);
    // A name that has only what most names have says little, even if it is the best.
    let best_name = best(|score| score.for_name).max(TELLING_NAME * rarity(1, files));
    let rare = query.words.iter().filter(|word| {
        let is_name = word.typed.starts_with(char::is_uppercase) && query.words.len() <= 4;
        let is_number = word.typed.chars().filter(|it| it.is_numeric()).count() >= 3;
        (is_name || is_number)
            && (1..=RARE).contains(&frequency(word.clue))
            && query.words.len() <= 8
    });
    let rare: Vec<_> = rare.map(|word| word.clue).collect();
    for (scores, source) in all.iter_mut().zip(sources) {
        for score in scores.iter_mut() {
            score.for_name = BEST_NAME * score.for_name / best_name;
            score.value = score.value / best_words + score.for_name;
        }
        source.exact.iter().for_each(|chunk| scores[*chunk].value += EXACT);
        for clue in &rare {
            let files = source.named[*clue].iter().filter(|(_, closest)| *closest >= SAME);
            let named = files.flat_map(|(file, _)| source.catalogue.files[*file].chunks.clone());
            let in_text = source.clues[*clue].iter().filter(|(.., closest)| *closest >= SAME);
            for chunk in named.chain(in_text.map(|it| it.0)).collect::<BTreeSet<_>>() {
                scores[chunk].value += RARE_WORD;
            }
        }
    }
    Scores { chunks: all, weights: weights.of_clues }
}

fn rarity(with_it: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(with_it) as f32 + 0.5) / (with_it as f32 + 0.5)).ln()
}

struct Weights {
    of_clues: Vec<f32>,
    of_names: Vec<f32>,
    of_pairs: Vec<f32>,
    mean_length: f32,
}

impl Weights {
    fn score(&self, source: &Source) -> Vec<Score> {
        let catalogue = &source.catalogue;
        let mut scores = vec![Score::default(); catalogue.lengths.len()];
        // From 0 to 1. No number of distant forms makes up for the word itself.
        let strength = |&(chunk, count, closest): &(usize, f32, f32)| {
            let length = catalogue.lengths[chunk] as f32 / self.mean_length;
            f32::sqrt(closest) * count / (count + K1 * (1.0 - B + B * length))
        };
        for (clue, weight) in self.of_clues.iter().enumerate() {
            // What a file's name has is true of all its pages, whether they repeat it or not.
            for (file, closest) in &source.named[clue] {
                for score in &mut scores[catalogue.files[*file].chunks.clone()] {
                    score.value += weight * closest * IN_NAME;
                    score.for_name += self.of_names[clue] * closest;
                    score.in_name |= 1 << clue;
                }
            }
            for count in &source.clues[clue] {
                let score = &mut scores[count.0];
                let share = if score.in_name >> clue & 1 == 1 { REPEATED } else { 1.0 };
                score.value += weight * share * strength(count);
                score.in_text |= 1 << clue;
            }
        }
        for (counts, weight) in source.pairs.iter().zip(&self.of_pairs) {
            counts.iter().for_each(|count| scores[count.0].value += weight * strength(count));
        }
        scores
    }
}
