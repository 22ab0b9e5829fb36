//! Where in a text the words of a quotation stand.

use std::ops::Range;

use crate::{
    citations::OMISSION,
    words::{run_together, words},
};

const MAX_MARKED: usize = 50;

/// A text's words, run together as quotations are compared.
pub struct Searched {
    flat: String,
    /// Where each word begins in `flat`, and where it stands in the text.
    words: Vec<(usize, Range<usize>)>,
}

impl Searched {
    pub fn new(text: &str) -> Self {
        let mut all = Self { flat: String::new(), words: Vec::new() };
        for word in words(text) {
            all.words.push((all.flat.len(), word.at));
            all.flat += &run_together(&word.folded);
        }
        all
    }

    /// Each place where it stands. With words left out of it, the first.
    pub fn find(&self, quotation: &str) -> Vec<Range<usize>> {
        let pieces = OMISSION.split(quotation).map(run_together).filter(|it| !it.is_empty());
        let pieces: Vec<_> = pieces.collect();
        let found = match &pieces[..] {
            [whole] => Some(self.places_of(whole)),
            _ => pieces.iter().try_fold(Vec::new(), |mut all: Vec<Range<usize>>, piece| {
                let from = all.last().map_or(0, |last| last.end);
                all.push(self.places_of(piece).into_iter().find(|it| it.start >= from)?);
                Some(all)
            }),
        };
        found.into_iter().flatten().take(MAX_MARKED).map(|it| self.in_text(&it)).collect()
    }

    /// For a page that is drawn in another order than it is read: each longest stretch of the
    /// quotation, where it is nearest to the one before.
    pub fn find_scattered(&self, quotation: &str) -> Vec<Range<usize>> {
        let quotation = OMISSION.replace_all(quotation, " ");
        let wanted: Vec<_> = words(&quotation).map(|it| run_together(&it.folded)).collect();
        let (mut stretches, mut rest) = (Vec::new(), &wanted[..]);
        while !rest.is_empty() {
            let is_there = |count: &usize| self.flat.contains(&rest[..*count].concat());
            let count = (1..=rest.len()).take_while(is_there).last().unwrap_or(1);
            stretches.push(self.places_of(&rest[..count].concat()));
            rest = &rest[count..];
        }
        // The rarest stretch says best which part of the page is meant.
        let known = stretches.iter().filter(|places| !places.is_empty());
        let anchor = known.min_by_key(|places| places.len()).map_or(0, |places| places[0].start);
        let nearest = |places: &Vec<Range<usize>>| {
            places.iter().min_by_key(|it| it.start.abs_diff(anchor)).map(|it| self.in_text(it))
        };
        stretches.iter().filter_map(nearest).collect()
    }

    /// Whole words if there are any such, so that `rent` is not marked in `current`.
    fn places_of(&self, piece: &str) -> Vec<Range<usize>> {
        let is_edge = |at: usize| {
            at == self.flat.len() || self.words.binary_search_by_key(&at, |word| word.0).is_ok()
        };
        let all = self.flat.match_indices(piece).map(|(at, _)| at..at + piece.len());
        let (whole, partial): (Vec<_>, _) =
            all.partition(|it| is_edge(it.start) && is_edge(it.end));
        if whole.is_empty() { partial } else { whole }
    }

    fn in_text(&self, found: &Range<usize>) -> Range<usize> {
        let word = |at: usize| {
            let number = self.words.partition_point(|word| word.0 <= at).saturating_sub(1);
            self.words.get(number).map_or(0..0, |word| word.1.clone())
        };
        word(found.start).start..word(found.end.saturating_sub(1)).end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str, found: Vec<Range<usize>>) -> Vec<&str> {
        found.into_iter().map(|it| text.get(it).unwrap()).collect()
    }

    #[test]
    fn a_quotation_is_marked_as_it_stands_and_nothing_like_it_is() {
        let text = "The current Rént is 1,450 €, not 190. Termi- nation ends the rent.";
        let find = |quotation| cut(text, Searched::new(text).find(quotation));
        assert_eq!(find("rent"), ["Rént", "rent"]);
        assert_eq!(find("rent is 1450"), ["Rént is 1,450"]);
        assert_eq!(find("termination … rent"), ["Termi- nation", "rent"]);
        for absent in ["90", "rent is 450", "ends … current", "", "…"] {
            assert_eq!(find(absent), [""; 0], "{absent}");
        }
    }

    #[test]
    fn words_that_were_drawn_apart_are_marked_near_each_other() {
        let text = "20 Tax Net amount Grand total 100 20 120";
        let found = Searched::new(text).find_scattered("Grand total 20");
        assert_eq!(found, [18..29, 34..36]);
    }
}
