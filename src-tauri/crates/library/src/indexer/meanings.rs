//! Divides a file's text into pieces of a few sentences, and has each turned into a vector.

use std::{ops::Range, time::Instant};

use city_documents::{Format, Place, Unread};
use city_protocol::Result;

use super::Indexer;
use crate::{
    cache::piece_key,
    index::{Joined, Piece, Signs, ToEmbed, chunk_id, ends_sentence},
    locked,
    trouble::Trouble,
};

/// A piece ends with a paragraph once it has the first of these, with a sentence once it has the
/// second, and with any word at the third, which is about what the model takes in at once.
const PIECE_BYTES: [usize; 3] = [50, 300, 560];
/// Some 1,500 pages.
const MAX_PIECES: usize = 12_000;
/// The rows of a long table are much alike, and are found by their words.
const MAX_PIECES_OF_A_TABLE: usize = 100;
const BATCH: usize = 16;

/// A piece, with its chunk's number.
type Numbered = (usize, Piece);

impl Indexer {
    /// Says whether there was a file to work on. One that is not done by `until` is taken up again.
    pub(super) fn embed_next(&self, can_recognise: bool, until: Instant) -> Result<bool> {
        let Some(file) = self.with_index(|it| it.to_embed(can_recognise))? else {
            return Ok(false);
        };
        let (pieces, texts) = self.pieces_of(&file)?;
        locked(&self.cache).borrow(&file.content, &self.folder);
        let mut vectors: Vec<_> = self.with_cache(|cache| {
            pieces.iter().map(|(_, piece)| cache.vector(&piece.key)).collect()
        })?;
        let missing: Vec<_> = (0..pieces.len()).filter(|it| vectors[*it].is_none()).collect();
        for (number, batch) in missing.chunks(BATCH).enumerate() {
            if number > 0 && (Instant::now() > until || locked(&self.state).closed) {
                return Ok(true);
            }
            match self.parser.embed(&batch.iter().map(|it| &texts[*it]).collect::<Vec<_>>()) {
                Ok(made) => {
                    let keyed: Vec<_> =
                        batch.iter().map(|it| pieces[*it].1.key).zip(made).collect();
                    self.with_cache(|cache| cache.put_vectors(&file.content, &keyed))?;
                    batch.iter().zip(keyed).for_each(|(it, (_, made))| vectors[*it] = Some(made));
                }
                Err(why @ (Unread::Unavailable | Unread::WrongModel | Unread::TooSlow)) => {
                    return Err(Trouble::from(why).error(&file.path, "indexed by meaning"));
                }
                // These pieces are still found by their words, and must not hold up all others.
                Err(why) => tracing::warn!("Part of a file was not indexed by meaning: {why}."),
            }
        }
        let (mut keyed, mut signed) = (Vec::new(), Vec::new());
        for ((chunk, piece), vector) in pieces.into_iter().zip(vectors) {
            if let Some(vector) = vector {
                signed.push((chunk, piece.clone(), Signs::of(&vector)));
                keyed.push((piece.key, vector));
            }
        }
        self.with_cache(|cache| cache.put_vectors(&file.content, &keyed))?;
        self.with_index(|index| index.put_meanings(file.id, &signed)).and(Ok(true))
    }

    /// The pieces, and the text that stands for each.
    fn pieces_of(&self, file: &ToEmbed) -> Result<(Vec<Numbered>, Vec<String>)> {
        let (mut pieces, mut texts, mut of_tables) = (Vec::new(), Vec::new(), 0);
        for number in 0.. {
            let chunk = self.with_index(|index| index.chunk(chunk_id(file.id, number)))?;
            let Some(chunk) = chunk.filter(|_| pieces.len() < MAX_PIECES) else { break };
            let is_table = Format::of(&file.path) == Format::Csv
                || chunk.iter().any(|it| matches!(it.place.innermost(), Place::Cell { .. }));
            if is_table && of_tables >= MAX_PIECES_OF_A_TABLE {
                continue;
            }
            let joined = Joined::new(&file.path, &chunk);
            for at in divide(&joined).into_iter().take(MAX_PIECES) {
                if let Some(text) = joined.text.get(at.clone()).and_then(without_numbers) {
                    of_tables += usize::from(is_table);
                    pieces.push((number, Piece { at, key: piece_key(&text) }));
                    texts.push(text);
                }
            }
        }
        Ok((pieces, texts))
    }
}

/// What the model is shown of a text, unless nothing is left. It cannot tell one number from
/// another, and would spend most of its time on those of a table.
pub fn without_numbers(text: &str) -> Option<String> {
    let words: Vec<_> = text.split_whitespace().filter(|word| has_meaning(word)).collect();
    Some(words.join(" ")).filter(|text| !text.is_empty())
}

fn has_meaning(word: &str) -> bool {
    let count = |is: fn(char) -> bool| word.chars().filter(|it| is(*it)).count();
    count(char::is_alphabetic) > count(char::is_numeric)
}

fn divide(joined: &Joined) -> Vec<Range<usize>> {
    let (mut pieces, mut start, mut end, mut bytes) = (Vec::<Range<usize>>::new(), 0, 0, 0);
    for word in joined.text.split_inclusive([' ', '\n', '\t', '。', '？', '！']) {
        end += word.len();
        bytes += if has_meaning(word) { word.len() } else { 0 };
        let ends_passage = joined.passages[joined.passage_at(end - 1)].end == end - 1;
        let enough = match (ends_sentence(word), ends_passage) {
            (true, true) => PIECE_BYTES[0],
            (true, false) if word.ends_with('\n') => 2 * PIECE_BYTES[0],
            (true, false) => PIECE_BYTES[1],
            (false, _) => PIECE_BYTES[2],
        };
        if bytes >= enough {
            pieces.push(start..end);
            (start, bytes) = (end, 0);
        }
    }
    // A few words alone, such as a page's footer, are near to all too many questions.
    match pieces.last_mut() {
        Some(last) if bytes < PIECE_BYTES[0] / 2 => last.end = end,
        _ => pieces.push(start..end),
    }
    pieces
}
