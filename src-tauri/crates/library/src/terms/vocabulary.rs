//! The words that some texts hold, to look among by their start or by any part.

use memchr::memmem;

use super::is_number;

/// It holds no numbers, of which a sheet may have millions.
#[derive(Default)]
pub struct Vocabulary {
    /// In order, each followed by a space.
    words: String,
    starts: Vec<usize>,
}

impl Vocabulary {
    /// `word` must sort after those before it.
    pub fn push(&mut self, word: &str) {
        self.starts.push(self.words.len());
        self.words.extend([word, " "]);
    }

    pub fn may_hold(&self, term: &str) -> bool {
        is_number(term) || self.beginning_with(term).next() == Some(term)
    }

    pub fn beginning_with<'a>(&'a self, start: &str) -> impl Iterator<Item = &'a str> {
        let first = self.starts.partition_point(|at| self.word_at(*at) < start);
        let words = self.starts[first..].iter().map(|at| self.word_at(*at));
        words.take_while(move |word| word.starts_with(start))
    }

    pub fn containing<'a>(&'a self, part: &'a str) -> impl Iterator<Item = &'a str> {
        memmem::find_iter(self.words.as_bytes(), part).map(|at| {
            self.word_at(self.starts[self.starts.partition_point(|start| *start <= at) - 1])
        })
    }

    fn word_at(&self, start: usize) -> &str {
        self.words.get(start..).and_then(|rest| rest.split(' ').next()).unwrap_or_default()
    }
}
